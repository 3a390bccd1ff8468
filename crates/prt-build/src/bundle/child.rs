//! Runs compile-time Perl in a child process, where it can print, read, `chdir` or exit without disturbing the build.

use anyhow::{Context, Result, bail};
use std::{
    fmt,
    fs::File,
    io::{self, Read, Seek, Write},
    os::{
        fd::{AsFd, AsRawFd},
        unix::process::ExitStatusExt,
    },
    process::{self, ExitStatus},
};

/// The program did not compile. Perl's own message is already on standard error, and this is perl's exit status.
#[derive(Debug)]
pub struct Failed(pub u8);

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the program did not compile")
    }
}

impl std::error::Error for Failed {}

/// Gives the bytes that `job` made. Its input is empty, and what it prints goes to standard error.
///
/// The process must have one thread, as any does that uses prt's allocator: a child has none of the others.
pub fn run(job: impl FnOnce() -> Result<Vec<u8>, Failed>) -> Result<Vec<u8>> {
    let mut result = tempfile::tempfile().context("cannot make a temporary file")?;
    let nothing = File::open("/dev/null")?;
    // SAFETY: with one thread, no lock can be held by a thread that the child lacks.
    let child = checked(unsafe { libc::fork() })?;
    if child == 0 {
        // SAFETY: these replace the standard streams, which nothing owns.
        unsafe {
            libc::dup2(nothing.as_raw_fd(), libc::STDIN_FILENO);
            libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO);
        }
        let own_id = process::id();
        let status = match job() {
            // A `BEGIN` block may have forked again.
            Ok(_) if process::id() != own_id => 0,
            Ok(bytes) => result
                .write_all(&bytes)
                .inspect_err(|error| eprintln!("prt: cannot keep the image: {error}"))
                .map_or(1, |()| 0),
            Err(Failed(status)) => status,
        };
        // SAFETY: `_exit` has no preconditions, and keeps the child out of the parent's clean-up.
        unsafe { libc::_exit(status.into()) }
    }
    let mut status = 0;
    // SAFETY: `status` is writable.
    checked(unsafe { libc::waitpid(child, &mut status, 0) })?;
    let (status, mut bytes) = (ExitStatus::from_raw(status), Vec::new());
    result.rewind().and_then(|()| result.read_to_end(&mut bytes))?;
    match status.code() {
        Some(0) if bytes.is_empty() => bail!("the program exited before it was fully compiled"),
        Some(0) => Ok(bytes),
        Some(code) => Err(Failed(code as u8).into()),
        None => bail!("the program was ended while it was being compiled, by {status}"),
    }
}

fn checked(result: i32) -> Result<i32> {
    if result < 0 { Err(io::Error::last_os_error()).context("cannot compile in a child process") } else { Ok(result) }
}

/// Runs `job` with its output and errors thrown away.
pub fn quietly<T>(job: impl FnOnce() -> T) -> T {
    let redirect = |to: &dyn AsRawFd| {
        for stream in [libc::STDOUT_FILENO, libc::STDERR_FILENO] {
            // SAFETY: this replaces a standard stream, which nothing owns.
            unsafe { libc::dup2(to.as_raw_fd(), stream) };
        }
    };
    let (Ok(errors), Ok(nowhere)) = (io::stderr().as_fd().try_clone_to_owned(), File::create("/dev/null")) else {
        return job();
    };
    redirect(&nowhere);
    let result = job();
    redirect(&errors);
    result
}
