//! The few calls to the system that finding source takes.

use alloc::{ffi::CString, vec::Vec};
use core::ffi::CStr;

fn errno() -> i32 {
    // SAFETY: the C library gives each thread a valid `errno`.
    unsafe { *libc::__errno_location() }
}

/// The file's content, or the error number.
pub fn read_file(path: &[u8]) -> Result<Vec<u8>, i32> {
    let path = CString::new(path).map_err(|_| libc::ENOENT)?;
    // SAFETY: `path` ends in a zero.
    let file = unsafe { libc::open(path.as_ptr(), libc::O_RDONLY | libc::O_CLOEXEC) };
    if file < 0 {
        return Err(errno());
    }
    let content = read_to_end(file);
    // SAFETY: the descriptor was opened above, and nothing else has it.
    unsafe { libc::close(file) };
    content
}

fn read_to_end(file: i32) -> Result<Vec<u8>, i32> {
    // SAFETY: all zeros is a valid `stat`, which `fstat` only writes to.
    let size = unsafe {
        let mut status: libc::stat = core::mem::zeroed();
        libc::fstat(file, &mut status);
        status.st_size as usize
    };
    let mut content = Vec::new();
    loop {
        if content.len() == content.capacity() {
            content.try_reserve(size.clamp(1 << 12, 1 << 30) + 1).map_err(|_| libc::ENOMEM)?;
        }
        let spare = content.spare_capacity_mut();
        // SAFETY: `spare` is writable for its length.
        match usize::try_from(unsafe { libc::read(file, spare.as_mut_ptr().cast(), spare.len()) }) {
            Ok(0) => return Ok(content),
            // SAFETY: `read` has filled that much of the spare capacity.
            Ok(count) => unsafe { content.set_len(content.len() + count) },
            Err(_) if errno() == libc::EINTR => {}
            Err(_) => return Err(errno()),
        }
    }
}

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
