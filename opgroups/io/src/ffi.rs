//! The C library's file calls. Those whose parameter types rule out misuse are declared `safe`.

use alloc::vec;
use libc::{stat as Stat, timespec};
use libprt::Value;
use prt_os::{CText, Errno, Fd, Os, Plain, TextPointer, c_bytes, check};

unsafe extern "C" {
    pub safe fn chdir(path: TextPointer) -> i32;
    pub safe fn chmod(path: TextPointer, mode: u32) -> i32;
    pub safe fn chown(path: TextPointer, user: u32, group: u32) -> i32;
    pub safe fn fchdir(fd: i32) -> i32;
    pub safe fn fchmod(fd: i32, mode: u32) -> i32;
    pub safe fn fchown(fd: i32, user: u32, group: u32) -> i32;
    pub safe fn flock(fd: i32, operation: i32) -> i32;
    pub safe fn fnmatch(pattern: TextPointer, name: TextPointer, flags: i32) -> i32;
    safe fn fstatat(directory: i32, path: TextPointer, status: &mut Stat, flags: i32) -> i32;
    pub safe fn fsync(fd: i32) -> i32;
    pub safe fn ftruncate(fd: i32, length: i64) -> i32;
    pub safe fn futimens(fd: i32, times: Option<&[timespec; 2]>) -> i32;
    pub safe fn getegid() -> u32;
    pub safe fn geteuid() -> u32;
    pub safe fn getgid() -> u32;
    pub safe fn getpid() -> i32;
    pub safe fn getuid() -> u32;
    pub safe fn isatty(fd: i32) -> i32;
    pub safe fn link(old: TextPointer, new: TextPointer) -> i32;
    pub safe fn lseek(fd: i32, offset: i64, whence: i32) -> i64;
    pub safe fn mkdir(path: TextPointer, mode: u32) -> i32;
    pub safe fn rename(old: TextPointer, new: TextPointer) -> i32;
    pub safe fn rmdir(path: TextPointer) -> i32;
    pub safe fn symlink(target: TextPointer, path: TextPointer) -> i32;
    pub safe fn time(copy: Option<&mut i64>) -> i64;
    pub safe fn truncate(path: TextPointer, length: i64) -> i32;
    pub safe fn umask(mask: u32) -> u32;
    pub safe fn unlink(path: TextPointer) -> i32;
    pub safe fn utimensat(directory: i32, path: TextPointer, times: Option<&[timespec; 2]>, flags: i32) -> i32;
}

const PATH_MAX: usize = libc::PATH_MAX as usize;

pub fn open(path: &CText, flags: i32, permissions: u32) -> Os<Fd> {
    // SAFETY: the path is a C string, and the one optional argument is given.
    Fd::adopt(unsafe { libc::open(path.as_ptr(), flags | libc::O_CLOEXEC, permissions) })
}

/// Makes a new file in `directory`, which ends in a slash or is empty. Gives it and its path.
pub fn create_unique(directory: &[u8]) -> Os<(Fd, CText)> {
    let mut path = [directory, b"prtXXXXXX\0"].concat();
    // SAFETY: the template is a C string, which the call changes in place.
    let fd = Fd::adopt(unsafe { libc::mkostemp(path.as_mut_ptr().cast(), libc::O_CLOEXEC) })?;
    path.pop();
    Ok((fd, CText::new(&path)))
}

/// The `fcntl` commands that take a number.
#[derive(Clone, Copy)]
#[repr(i32)]
pub enum Control {
    Duplicate = libc::F_DUPFD_CLOEXEC,
    GetFlags = libc::F_GETFL,
    SetFlags = libc::F_SETFL,
}

pub fn control(fd: i32, command: Control, argument: i32) -> Os<i32> {
    // SAFETY: each of these commands takes a number.
    check(unsafe { libc::fcntl(fd, command as i32, argument) })
}

fn status_at(directory: i32, path: TextPointer, flags: i32) -> Os<Stat> {
    let mut status = Stat::zeroed();
    check(fstatat(directory, path, &mut status, flags)).map(|_| status)
}

pub fn stat(path: &CText) -> Os<Stat> {
    status_at(libc::AT_FDCWD, path.pointer(), 0)
}

pub fn lstat(path: &CText) -> Os<Stat> {
    status_at(libc::AT_FDCWD, path.pointer(), libc::AT_SYMLINK_NOFOLLOW)
}

pub fn fstat(fd: i32) -> Os<Stat> {
    status_at(fd, c"".into(), libc::AT_EMPTY_PATH)
}

/// Whether the file is of the kind that an `S_IF` constant names.
pub fn is_kind(status: &Stat, kind: u32) -> bool {
    status.st_mode & libc::S_IFMT == kind
}

/// Fills `buffer` from `offset` without moving the descriptor's position, and gives what was read.
pub fn read_at(fd: i32, buffer: &mut [u8], offset: i64) -> Os<&[u8]> {
    // SAFETY: the pointer and the length are those of a slice.
    let count = check(unsafe { libc::pread(fd, buffer.as_mut_ptr().cast(), buffer.len(), offset) })?;
    Ok(&buffer[..count as usize])
}

pub fn read_link(path: &CText) -> Os<Value> {
    let mut buffer = vec![0u8; PATH_MAX];
    // SAFETY: the path is a C string, and at most the buffer's length is written.
    let count = check(unsafe { libc::readlink(path.as_ptr(), buffer.as_mut_ptr().cast(), buffer.len()) })?;
    Ok(buffer[..count as usize].into())
}

/// The absolute name of an existing file, without links or dots.
pub fn real_path(path: &CText) -> Os<Value> {
    let mut buffer = vec![0u8; PATH_MAX];
    // SAFETY: the buffer has the size that the call requires, and the result is null or a C string within it.
    let resolved = unsafe { c_bytes(libc::realpath(path.as_ptr(), buffer.as_mut_ptr().cast())) };
    if resolved.is_undef() { Err(Errno::last()) } else { Ok(resolved) }
}

pub fn is_in_extra_group(group: u32) -> bool {
    // SAFETY: a size of zero only counts the groups.
    let mut groups = vec![0; unsafe { libc::getgroups(0, core::ptr::null_mut()) }.max(0) as usize];
    // SAFETY: at most the buffer's length is written.
    unsafe { libc::getgroups(groups.len() as i32, groups.as_mut_ptr()) > 0 && groups.contains(&group) }
}
