//! The few calls to the system that finding source takes.

use alloc::{ffi::CString, vec::Vec};
use core::ffi::CStr;

pub fn exists(path: &[u8]) -> bool {
    // SAFETY: `path` ends in a zero.
    CString::new(path).is_ok_and(|path| unsafe { libc::access(path.as_ptr(), libc::F_OK) } == 0)
}

/// The path without symbolic links.
pub fn real_path(path: &[u8]) -> Option<Vec<u8>> {
    let (path, mut buffer) = (CString::new(path).ok()?, [0u8; libc::PATH_MAX as usize]);
    // SAFETY: `path` ends in a zero, and the buffer has the size that `realpath` asks for.
    let is_resolved = !unsafe { libc::realpath(path.as_ptr(), buffer.as_mut_ptr().cast()) }.is_null();
    CStr::from_bytes_until_nul(&buffer).ok().filter(|_| is_resolved).map(|real| real.to_bytes().into())
}

/// The names in a folder; none if it cannot be read.
pub fn folder_entries(path: &[u8]) -> Vec<Vec<u8>> {
    let mut names = Vec::new();
    let Ok(path) = CString::new(path) else { return names };
    // SAFETY: `path` ends in a zero; the stream is used only while open; each name is copied before the next is read.
    unsafe {
        let folder = libc::opendir(path.as_ptr());
        if folder.is_null() {
            return names;
        }
        while let Some(entry) = core::ptr::NonNull::new(libc::readdir(folder)) {
            names.push(CStr::from_ptr((&raw const (*entry.as_ptr()).d_name).cast()).to_bytes().into());
        }
        libc::closedir(folder);
    }
    names
}

/// A variable of the process's environment.
pub fn variable(name: &CStr) -> Option<Vec<u8>> {
    // SAFETY: `name` ends in a zero, and the value is copied before anything can change the environment.
    unsafe { libc::getenv(name.as_ptr()).as_ref().map(|value| CStr::from_ptr(value).to_bytes().into()) }
}
