//! The `sys` op group: processes, signals, users and time.
//!
//! `%ENV` is a plain hash, so whatever depends on the environment here reads that hash, not the process's own.
#![no_std]

extern crate alloc;

mod accounts;
mod clock;
mod command;
mod dbm;
mod identity;
mod ipc;
mod modules;
mod process;
mod signals;
mod title;

use libprt::{Glob, Group, Interp, Op, OpGroup, Res, SysService};
use prt_os::OsInterp;

pub static GROUP: OpGroup = OpGroup {
    group: Group::Sys,
    ops: &[
        (Op::Fork, process::fork),
        (Op::Wait, process::wait),
        (Op::Waitpid, process::waitpid),
        (Op::System, process::system),
        (Op::Exec, process::exec),
        (Op::Backtick, process::backtick),
        (Op::Syscall, process::syscall),
        (Op::Kill, signals::kill),
        (Op::Alarm, signals::alarm),
        (Op::Sleep, clock::sleep),
        (Op::Time, clock::time),
        (Op::Times, clock::times),
        (Op::Localtime, clock::localtime),
        (Op::Gmtime, clock::gmtime),
        (Op::Getppid, identity::getppid),
        (Op::Getpgrp, identity::getpgrp),
        (Op::Setpgrp, identity::setpgrp),
        (Op::Getpriority, identity::getpriority),
        (Op::Setpriority, identity::setpriority),
        (Op::Chroot, identity::chroot),
        (Op::Msgctl, ipc::msgctl),
        (Op::Msgget, ipc::msgget),
        (Op::Msgrcv, ipc::msgrcv),
        (Op::Msgsnd, ipc::msgsnd),
        (Op::Semctl, ipc::semctl),
        (Op::Semget, ipc::semget),
        (Op::Semop, ipc::semop),
        (Op::Shmctl, ipc::shmctl),
        (Op::Shmget, ipc::shmget),
        (Op::Shmread, ipc::shmread),
        (Op::Shmwrite, ipc::shmwrite),
        (Op::Dbmopen, dbm::dbmopen),
        (Op::Dbmclose, dbm::dbmclose),
        (Op::Getlogin, accounts::getlogin),
        (Op::Getpwnam, accounts::getpwnam),
        (Op::Getpwuid, accounts::getpwuid),
        (Op::Getpwent, accounts::getpwent),
        (Op::Setpwent, accounts::setpwent),
        (Op::Endpwent, accounts::endpwent),
        (Op::Getgrnam, accounts::getgrnam),
        (Op::Getgrgid, accounts::getgrgid),
        (Op::Getgrent, accounts::getgrent),
        (Op::Setgrent, accounts::setgrent),
        (Op::Endgrent, accounts::endgrent),
    ],
    modules: modules::MODULES,
    install,
    special,
};

static SERVICE: SysService = SysService { deliver_signals: signals::deliver, open_pipe: process::open_pipe };

fn install(ip: &mut Interp) -> Res<()> {
    ip.services.sys = Some(&SERVICE);
    title::set_up(ip)?;
    ip.set_global("\x14", clock::now(libc::CLOCK_REALTIME).map(|now| now.tv_sec).ok().into())
}

fn special(ip: &mut Interp, name: &str, glob: &Glob) {
    if name == "SIG" {
        signals::set_up(ip, glob);
    } else if let Some(variable) = identity::variable(name) {
        glob.replace_scalar(variable);
    }
}
