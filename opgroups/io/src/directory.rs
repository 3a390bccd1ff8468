//! Directory handles.

use crate::target::Target;
use alloc::vec::Vec;
use core::{ffi::CStr, ptr::NonNull};
use libprt::{Args, Interp, Res, Str, Value, Want, Warning, die};
use prt_os::{
    CText, Compact, Errno, Os, OsInterp,
    bundled::{self, Bundled},
};

/// An open directory, which gives the names in it.
pub enum Directory {
    OnDisk(Stream),
    /// The names in a folder of the program's image, and how many have been given.
    Bundled(Vec<Str>, usize),
}

impl Directory {
    pub fn open(ip: &Interp, path: &CText) -> Os<Self> {
        match bundled::find(ip, path.bytes()) {
            Some(Bundled::Folder(names)) => Ok(Self::Bundled(names, 0)),
            _ => Stream::open(path).map(Self::OnDisk),
        }
    }

    pub fn fd(&self) -> i32 {
        if let Self::OnDisk(stream) = self { stream.fd() } else { -1 }
    }

    fn position(&self) -> i64 {
        match self {
            Self::OnDisk(stream) => stream.position(),
            Self::Bundled(_, given) => *given as i64,
        }
    }

    fn set_position(&mut self, position: i64) {
        match self {
            Self::OnDisk(stream) => stream.set_position(position),
            Self::Bundled(_, given) => *given = position as usize,
        }
    }
}

impl Iterator for Directory {
    type Item = Str;

    fn next(&mut self) -> Option<Str> {
        match self {
            Self::OnDisk(stream) => stream.next(),
            Self::Bundled(names, given) => names.get(*given).cloned().inspect(|_| *given += 1),
        }
    }
}

/// The C library's. Invariant: the pointer is valid until this is dropped.
pub struct Stream(NonNull<libc::DIR>);

impl Stream {
    fn open(path: &CText) -> Os<Self> {
        // SAFETY: the path is a C string.
        NonNull::new(unsafe { libc::opendir(path.as_ptr()) }).map(Self).ok_or_else(Errno::last)
    }

    pub fn fd(&self) -> i32 {
        // SAFETY: the type's invariant.
        unsafe { libc::dirfd(self.0.as_ptr()) }
    }

    fn position(&self) -> i64 {
        // SAFETY: the type's invariant.
        unsafe { libc::telldir(self.0.as_ptr()) }
    }

    fn set_position(&mut self, position: i64) {
        // SAFETY: the type's invariant. A position that it never gave only makes reading fail.
        unsafe { libc::seekdir(self.0.as_ptr(), position) }
    }
}

impl Iterator for Stream {
    type Item = Str;

    fn next(&mut self) -> Option<Str> {
        // SAFETY: the type's invariant. An entry holds a C string, which is copied before the next call.
        unsafe {
            let entry = NonNull::new(libc::readdir(self.0.as_ptr()))?;
            Some(Str::new(CStr::from_ptr((&raw const (*entry.as_ptr()).d_name).cast()).to_bytes(), false))
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the pointer is valid, and not used again.
        unsafe { libc::closedir(self.0.as_ptr()) };
    }
}

pub fn opendir(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = Target::to_open(ip, args, 0)?;
    if target.handle.is_open() {
        die!(ip, "Cannot open {} as a dirhandle: it is already open as a filehandle", target.name());
    }
    let opened = ip.arg_path(args, 1, "opendir")?.and_then(|path| Directory::open(ip, &path));
    let directory = ip.settle(opened);
    let result = directory.as_ref().map(|_| true).into();
    target.handle.directory.replace(directory);
    Ok(result)
}

/// Runs `action` on the op's directory, which it closes by taking. Gives nothing if there is none.
fn with_directory(
    ip: &mut Interp,
    args: Args,
    user: &str,
    action: &dyn Fn(&mut Interp, &mut Option<Directory>) -> Value,
) -> Res<Value> {
    let target = Target::first(ip, args)?;
    if ip.args(args).first().is_some_and(Value::is_undef) {
        die!(ip, "Bad symbol for dirhandle");
    }
    let mut directory = target.handle.directory.take();
    if directory.is_none() {
        ip.warn(Warning::Io, format_args!("{user}() attempted on invalid dirhandle{}", target.spaced_name()))?;
        ip.errno = libc::EBADF;
        return Ok(if user == "readdir" { Value::PUSHED } else { Value::UNDEF });
    }
    let result = action(ip, &mut directory);
    target.handle.directory.replace(directory);
    Ok(result)
}

pub fn readdir(ip: &mut Interp, args: Args) -> Res<Value> {
    let limit = if args.want == Want::List { usize::MAX } else { 1 };
    with_directory(ip, args, "readdir", &|ip, directory| {
        ip.push_all(directory.iter_mut().flatten().take(limit).map(Value::from))
    })
}

pub fn closedir(ip: &mut Interp, args: Args) -> Res<Value> {
    with_directory(ip, args, "closedir", &|_, directory| directory.take().is_some().into())
}

pub fn telldir(ip: &mut Interp, args: Args) -> Res<Value> {
    with_directory(ip, args, "telldir", &|_, directory| directory.as_ref().map(Directory::position).into())
}

fn move_to(ip: &mut Interp, args: Args, user: &str, position: i64) -> Res<Value> {
    with_directory(ip, args, user, &|_, directory| {
        directory.as_mut().map(|open| open.set_position(position)).is_some().into()
    })
}

pub fn seekdir(ip: &mut Interp, args: Args) -> Res<Value> {
    let position = ip.operand_int(args, 1)?;
    move_to(ip, args, "seekdir", position)
}

pub fn rewinddir(ip: &mut Interp, args: Args) -> Res<Value> {
    move_to(ip, args, "rewinddir", 0)
}
