//! The `io` op group: handles, files and directories.
//!
//! A glob's `Io` holds a `Handle`, which outlives each `Stream` that is opened on it. A stream moves bytes and never
//! sees the interpreter. Its handle adds what can run Perl code: signal handlers, warnings and in-memory files.
#![no_std]

extern crate alloc;

mod argv;
mod assets;
mod control;
mod directory;
mod ffi;
mod glob;
mod handle;
mod in_place;
mod layer_stack;
mod layers;
mod modules;
mod open;
mod paths;
mod print;
mod read;
mod services;
mod specials;
mod stat;
mod state;
mod stream;
mod target;
mod unbuffered;

use libprt::{Group, Op, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Io,
    ops: &[
        (Op::Print, print::print),
        (Op::Say, print::say),
        (Op::Printf, print::printf),
        (Op::Select, print::select),
        (Op::Open, open::open),
        (Op::Sysopen, open::sysopen),
        (Op::Pipe, open::pipe),
        (Op::Close, control::close),
        (Op::Binmode, control::binmode),
        (Op::Fileno, control::fileno),
        (Op::Seek, control::seek),
        (Op::Tell, control::tell),
        (Op::Truncate, control::truncate),
        (Op::Flock, control::flock),
        (Op::Eof, read::eof),
        (Op::EofAll, argv::eof_all),
        (Op::Readline, read::readline),
        (Op::ReadNamedFiles, read::read_named_files),
        (Op::RecordSeparator, read::check_separator),
        (Op::Getc, read::getc),
        (Op::Read, read::read),
        (Op::Sysread, unbuffered::sysread),
        (Op::Syswrite, unbuffered::syswrite),
        (Op::Sysseek, unbuffered::sysseek),
        (Op::Fcntl, unbuffered::fcntl),
        (Op::Ioctl, unbuffered::ioctl),
        (Op::SelectReady, unbuffered::select),
        (Op::Glob, glob::glob),
        (Op::Unlink, paths::unlink),
        (Op::Rename, paths::rename),
        (Op::Link, paths::link),
        (Op::Symlink, paths::symlink),
        (Op::Readlink, paths::readlink),
        (Op::Mkdir, paths::mkdir),
        (Op::Rmdir, paths::rmdir),
        (Op::Chdir, paths::chdir),
        (Op::Chmod, paths::chmod),
        (Op::Chown, paths::chown),
        (Op::Utime, paths::utime),
        (Op::Umask, paths::umask),
        (Op::Opendir, directory::opendir),
        (Op::Readdir, directory::readdir),
        (Op::Closedir, directory::closedir),
        (Op::Rewinddir, directory::rewinddir),
        (Op::Telldir, directory::telldir),
        (Op::Seekdir, directory::seekdir),
        (Op::Stat, stat::stat),
        (Op::Lstat, stat::lstat),
        (Op::FtReadable, stat::test::<b'r'>),
        (Op::FtWritable, stat::test::<b'w'>),
        (Op::FtExecutable, stat::test::<b'x'>),
        (Op::FtOwned, stat::test::<b'o'>),
        (Op::FtReallyReadable, stat::test::<b'R'>),
        (Op::FtReallyWritable, stat::test::<b'W'>),
        (Op::FtReallyExecutable, stat::test::<b'X'>),
        (Op::FtReallyOwned, stat::test::<b'O'>),
        (Op::FtExists, stat::test::<b'e'>),
        (Op::FtEmpty, stat::test::<b'z'>),
        (Op::FtSize, stat::test::<b's'>),
        (Op::FtFile, stat::test::<b'f'>),
        (Op::FtDirectory, stat::test::<b'd'>),
        (Op::FtLink, stat::test::<b'l'>),
        (Op::FtPipe, stat::test::<b'p'>),
        (Op::FtSocket, stat::test::<b'S'>),
        (Op::FtBlock, stat::test::<b'b'>),
        (Op::FtCharacter, stat::test::<b'c'>),
        (Op::FtTerminal, stat::test::<b't'>),
        (Op::FtSetuid, stat::test::<b'u'>),
        (Op::FtSetgid, stat::test::<b'g'>),
        (Op::FtSticky, stat::test::<b'k'>),
        (Op::FtText, stat::test::<b'T'>),
        (Op::FtBinary, stat::test::<b'B'>),
        (Op::FtModified, stat::test::<b'M'>),
        (Op::FtAccessed, stat::test::<b'A'>),
        (Op::FtChanged, stat::test::<b'C'>),
    ],
    modules: modules::MODULES,
    install: services::install,
    special: specials::set_up,
};
