//! Opening and examining a named file, which may be one that the program's image carries.

use crate::ffi;
use libc::stat as Stat;
use libprt::Interp;
use prt_os::{
    CText, Errno, Fd, Os, OsInterp, Plain,
    bundled::{self, Bundled},
};

/// A bundled file opens as a copy in memory, so that every op works on its handle. It cannot be written.
pub fn open(ip: &mut Interp, path: &CText, flags: i32, permissions: u32) -> libprt::Res<Os<Fd>> {
    match bundled::find(ip, path.bytes()) {
        Some(Bundled::File(file)) if flags & (libc::O_ACCMODE | libc::O_CREAT) == libc::O_RDONLY => {
            Ok(file.content(ip.services.unpack).or(Err(Errno(libc::EIO))).and_then(|content| Fd::in_memory(&content)))
        }
        _ => ip.restarting(|| ffi::open(path, flags, permissions)),
    }
}

/// `stat`, or with `of_link`, `lstat`.
pub fn status(ip: &Interp, path: &CText, of_link: bool) -> Os<Stat> {
    let on_disk = if of_link { ffi::lstat(path) } else { ffi::stat(path) };
    let Some(found) = bundled::find(ip, path.bytes()).filter(|_| on_disk.is_err()) else { return on_disk };
    let mut status = Stat::zeroed();
    (status.st_mode, status.st_size) = match found {
        Bundled::File(file) => (libc::S_IFREG | 0o444, file.content_len() as i64),
        Bundled::Folder(_) => (libc::S_IFDIR | 0o555, 0),
    };
    // File::Find tells folders apart by their inodes.
    status.st_ino = path.bytes().iter().fold(0, |sum: u64, &byte| sum.wrapping_mul(257).wrapping_add(byte.into()));
    status.st_nlink = 1;
    Ok(status)
}
