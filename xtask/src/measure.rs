//! Runs a program to its end, and says what it printed and what it cost.

use anyhow::{Context, Result, ensure};
use std::{
    fs::File,
    io::{Read, Seek},
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Command, ExitStatus, Stdio},
    time::Instant,
};

/// Keeps a runaway program from filling the machine's memory or disk.
const LIMITS: [(libc::__rlimit_resource_t, u64); 3] =
    [(libc::RLIMIT_AS, 8 << 30), (libc::RLIMIT_FSIZE, 1 << 30), (libc::RLIMIT_CORE, 0)];

pub struct Run {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub peak_kilobytes: f64,
}

/// The program and whatever it has started are killed after `seconds`, or when it ends.
pub fn run(command: &mut Command, seconds: u16) -> Result<Run> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).process_group(0);
    let start = Instant::now();
    let id = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?.id() as i32;
    let mut status = 0;
    // SAFETY: the process and its group are ours until `wait4` reaps it, and each pointer is to a local of the right type.
    let (waited, usage) = unsafe {
        for (resource, most) in LIMITS {
            libc::prlimit(id, resource, &libc::rlimit { rlim_cur: most, rlim_max: most }, std::ptr::null_mut());
        }
        let mut end =
            libc::pollfd { fd: libc::syscall(libc::SYS_pidfd_open, id, 0) as i32, events: libc::POLLIN, revents: 0 };
        ensure!(end.fd >= 0, "cannot watch a process: {}", std::io::Error::last_os_error());
        libc::poll(&mut end, 1, i32::from(seconds) * 1000);
        libc::close(end.fd);
        libc::kill(-id, libc::SIGKILL);
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(id, &mut status, 0, &mut usage), usage)
    };
    let wall_seconds = start.elapsed().as_secs_f64();
    ensure!(waited == id, "lost track of {}", command.get_program().display());
    Ok(Run {
        status: ExitStatus::from_raw(status),
        stdout: content(stdout)?,
        stderr: content(stderr)?,
        wall_seconds,
        cpu_seconds: [usage.ru_utime, usage.ru_stime]
            .iter()
            .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
            .sum(),
        peak_kilobytes: usage.ru_maxrss as f64,
    })
}

fn content(mut file: File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
    Ok(bytes)
}
