//! File descriptors, and the calls on them that more than one group makes.

use crate::{Errno, Os, check};
use alloc::{ffi::CString, vec::Vec};
use core::mem::ManuallyDrop;

unsafe extern "C" {
    safe fn close(fd: i32) -> i32;
    safe fn dup2(from: i32, to: i32) -> i32;
    safe fn lseek(fd: i32, offset: i64, whence: i32) -> i64;
    safe fn pipe2(ends: &mut [i32; 2], flags: i32) -> i32;
    safe fn waitpid(child: i32, status: &mut i32, flags: i32) -> i32;
}

/// A descriptor that is closed when it is dropped.
pub struct Fd(i32);

impl Fd {
    /// Takes over the descriptor that a system call gave, or its error.
    pub fn adopt(result: i32) -> Os<Self> {
        check(result).map(Self)
    }

    /// A file that has no name and holds `content`, open at its start.
    pub fn in_memory(content: &[u8]) -> Os<Self> {
        // SAFETY: the name ends in a NUL.
        let file = Self::adopt(unsafe { libc::memfd_create(c"prt".as_ptr(), libc::MFD_CLOEXEC) })?;
        write_all(file.0, content)?;
        check(lseek(file.0, 0, libc::SEEK_SET)).map(|_| file)
    }

    /// The reading and the writing end of a new pipe. Programs that are run do not inherit them.
    pub fn pipe() -> Os<(Self, Self)> {
        let mut ends = [0; 2];
        check(pipe2(&mut ends, libc::O_CLOEXEC)).map(|_| (Self(ends[0]), Self(ends[1])))
    }

    #[inline]
    pub fn number(&self) -> i32 {
        self.0
    }

    /// Gives up the descriptor without closing it.
    pub fn release(self) -> i32 {
        ManuallyDrop::new(self).0
    }

    pub fn close(self) -> Os<()> {
        // Linux has closed the descriptor even if a signal interrupts the call.
        check(close(self.release()))
            .map(drop)
            .or_else(|errno| if errno == Errno::INTERRUPTED { Ok(()) } else { Err(errno) })
    }

    /// Says whether programs that are run inherit it.
    pub fn set_inherited(&self, inherited: bool) {
        // SAFETY: this command takes a number.
        unsafe { libc::fcntl(self.0, libc::F_SETFD, if inherited { 0 } else { libc::FD_CLOEXEC }) };
    }

    /// Makes `number` another descriptor for the same file, which programs that are run inherit.
    pub fn copy_to(&self, number: i32) -> Os<()> {
        if number == self.0 {
            self.set_inherited(true);
        }
        check(dup2(self.0, number)).map(drop)
    }
}

impl Drop for Fd {
    fn drop(&mut self) {
        close(self.0);
    }
}

/// Appends up to `limit` bytes to `buffer`, and gives their count.
pub fn read(fd: i32, buffer: &mut Vec<u8>, limit: usize) -> Os<usize> {
    buffer.try_reserve(limit).or(Err(Errno(libc::ENOMEM)))?;
    // SAFETY: the buffer has room for `limit` more bytes, of which the call fills as many as it says.
    unsafe {
        let count = check(libc::read(fd, buffer.spare_capacity_mut().as_mut_ptr().cast(), limit))? as usize;
        buffer.set_len(buffer.len() + count);
        Ok(count)
    }
}

/// Writes some of `bytes`, and gives their count.
pub fn write(fd: i32, bytes: &[u8]) -> Os<usize> {
    // SAFETY: the pointer and the length are those of a slice.
    check(unsafe { libc::write(fd, bytes.as_ptr().cast(), bytes.len()) }).map(|count| count as usize)
}

pub fn write_all(fd: i32, mut bytes: &[u8]) -> Os<()> {
    while !bytes.is_empty() {
        match write(fd, bytes) {
            Err(Errno::INTERRUPTED) => {}
            written => bytes = bytes.get(written?..).unwrap_or_default(),
        }
    }
    Ok(())
}

/// `waitpid`: gives the child's id and its status.
pub fn wait_for(child: i32, flags: i32) -> Os<(i32, i32)> {
    let mut status = 0;
    check(waitpid(child, &mut status, flags)).map(|child| (child, status))
}

/// The whole content of the file at `path`.
pub fn read_file(path: &[u8]) -> Os<Vec<u8>> {
    let path = CString::new(path).or(Err(Errno::NOT_FOUND))?;
    // SAFETY: the path ends in a NUL.
    let file = Fd::adopt(unsafe { libc::open(path.as_ptr(), libc::O_RDONLY | libc::O_CLOEXEC) })?;
    // One byte more than its size leaves room to find the end. A pipe or a file under /proc has no size.
    let size = lseek(file.0, 0, libc::SEEK_END).clamp(1 << 12, 1 << 24) as usize + 1;
    lseek(file.0, 0, libc::SEEK_SET);
    let mut content = Vec::new();
    loop {
        let room = content.capacity() - content.len();
        match read(file.0, &mut content, if room == 0 { size } else { room }) {
            Ok(0) => return Ok(content),
            Ok(_) | Err(Errno::INTERRUPTED) => {}
            Err(errno) => return Err(errno),
        }
    }
}
