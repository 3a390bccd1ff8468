//! `stat`, `lstat`, the file tests, and the `_` handle that remembers their last file.

use crate::{assets, ffi, state::State, target::Target};
use libc::stat as Stat;
use libprt::{Args, Interp, Res, Value, Want, Warning, die};
use prt_os::{CText, Compact, Errno, Os, OsInterp};

pub struct LastStat {
    status: Os<Stat>,
    path: Option<CText>,
    was_lstat: bool,
    /// The object whose overloading answered the last test, and so answers those that are stacked on it.
    overloader: Option<Value>,
}

impl Default for LastStat {
    fn default() -> Self {
        Self { status: Err(Errno::BAD_HANDLE), path: None, was_lstat: false, overloader: None }
    }
}

/// The status of a handle, a named file or `_`. Gives `None` after setting `$!`.
fn status_of(ip: &mut Interp, file: &Value, of_link: bool, user: &str) -> Res<Option<Stat>> {
    let state = State::of(ip);
    let mut target = Target::unless_name(ip, file)?;
    if let Some(handle) = target.as_ref().filter(|handle| of_link && !handle.is_named(b"_")) {
        state.last_stat.replace(LastStat::default());
        ip.warn(
            Warning::Io,
            format_args!(
                "{} on filehandle{}",
                if user == "-l" { "Use of -l" } else { "lstat()" },
                handle.spaced_name()
            ),
        )?;
        // To `-l`, a handle is only a strange name.
        target = target.filter(|_| user != "-l");
    }
    let last = match target {
        Some(target) if target.is_named(b"_") => {
            let LastStat { status, was_lstat, .. } = *state.last_stat.borrow();
            if of_link && !was_lstat {
                die!(ip, "The stat preceding {} wasn't an lstat", if user == "-l" { "-l _" } else { "lstat()" });
            }
            return Ok(ip.settle(status.or(Err(Errno::BAD_HANDLE))));
        }
        Some(target) => LastStat { status: target.checked_fd(ip, user)?.and_then(ffi::fstat), ..LastStat::default() },
        None => {
            let path = ip.path(file, user)?;
            let status = path.as_ref().map_err(|&errno| errno).and_then(|path| assets::status(ip, path, of_link));
            if status.is_err() && path.as_ref().is_ok_and(|path| path.bytes().ends_with(b"\n")) {
                let call = if of_link { "lstat" } else { "stat" };
                ip.warn(Warning::Newline, format_args!("Unsuccessful {call} on filename containing newline"))?;
            }
            LastStat { status, path: path.ok(), was_lstat: of_link, overloader: None }
        }
    };
    let status = ip.settle(last.status);
    state.last_stat.replace(last);
    Ok(status)
}

pub fn stat(ip: &mut Interp, args: Args) -> Res<Value> {
    list_status(ip, args, false)
}

pub fn lstat(ip: &mut Interp, args: Args) -> Res<Value> {
    list_status(ip, args, true)
}

/// With a flag of 1, as `Time::HiRes` asks, the times have fractions.
fn list_status(ip: &mut Interp, args: Args, of_link: bool) -> Res<Value> {
    let status = status_of(ip, &ip.arg(args, 0), of_link, if of_link { "lstat" } else { "stat" })?;
    if args.want != Want::List {
        return Ok(status.is_some().into());
    }
    let Some(file) = status else { return Ok(Value::PUSHED) };
    let (mode, user, group) = (file.st_mode.into(), file.st_uid.into(), file.st_gid.into());
    ip.push_all(
        [file.st_dev, file.st_ino, mode, file.st_nlink as _, user, group, file.st_rdev, file.st_size as u64]
            .map(Value::from),
    );
    for (seconds, nanoseconds) in
        [(file.st_atime, file.st_atime_nsec), (file.st_mtime, file.st_mtime_nsec), (file.st_ctime, file.st_ctime_nsec)]
    {
        ip.push(if args.flags() == 1 { (seconds as f64 + nanoseconds as f64 / 1e9).into() } else { seconds.into() });
    }
    Ok(ip.push_all([Value::from(file.st_blksize), file.st_blocks.into()]))
}

/// The file test `-LETTER`.
pub fn test<const LETTER: u8>(ip: &mut Interp, args: Args) -> Res<Value> {
    run_test(ip, args, LETTER)
}

#[inline(never)]
fn run_test(ip: &mut Interp, args: Args, letter: u8) -> Res<Value> {
    let (mut file, name, state) = (ip.operand(args, 0), [b'-', letter], State::of(ip));
    if file.as_glob().is_some_and(|glob| glob.name().bytes() == b"_") {
        file = state.last_stat.borrow().overloader.clone().unwrap_or(file);
    }
    let user = str::from_utf8(&name).unwrap_or_default();
    if file.referent().is_some_and(|object| object.class().is_some())
        && let Some(answer) = ip.overloaded(&file, "-X", name[1..].into())?
    {
        state.last_stat.borrow_mut().overloader = Some(file);
        return Ok(answer);
    }
    if letter == b't' {
        return is_terminal(ip, args);
    }
    let Some(status) = status_of(ip, &file, letter == b'l', user)? else { return Ok(Value::UNDEF) };
    let is_kind = |kind| ffi::is_kind(&status, kind);
    Ok(Value::from(match letter {
        b'e' => true,
        b'z' => status.st_size == 0,

        b's' => return Ok(status.st_size.into()),
        b'f' => is_kind(libc::S_IFREG),
        b'd' => is_kind(libc::S_IFDIR),
        b'l' => is_kind(libc::S_IFLNK),
        b'p' => is_kind(libc::S_IFIFO),
        b'S' => is_kind(libc::S_IFSOCK),
        b'b' => is_kind(libc::S_IFBLK),
        b'c' => is_kind(libc::S_IFCHR),
        b'u' => status.st_mode & libc::S_ISUID != 0,
        b'g' => status.st_mode & libc::S_ISGID != 0,
        b'k' => status.st_mode & libc::S_ISVTX != 0,
        b'o' => status.st_uid == ffi::geteuid(),
        b'O' => status.st_uid == ffi::getuid(),
        b'M' => return age_in_days(ip, status.st_mtime),
        b'A' => return age_in_days(ip, status.st_atime),
        b'C' => return age_in_days(ip, status.st_ctime),
        b'T' | b'B' if is_kind(libc::S_IFDIR) => letter == b'B',
        b'T' | b'B' => return guess_content(ip, &file, letter == b'T'),
        _ => permits(&status, letter),
    }))
}

fn is_terminal(ip: &mut Interp, args: Args) -> Res<Value> {
    let fd = match ip.operand(args, 0) {
        _ if args.is_empty() => Target::named(ip, "STDIN").fd(),
        object if object.is_reference() && object.as_glob().is_none() && object.as_io().is_none() => {
            let name = ip.to_str(&object)?;
            Target::of_value(ip, name.as_value())?.fd()
        }
        number if number.looks_like_number() => Ok(ip.arg_c_int(args, 0)?),
        handle => Target::of_value(ip, &handle)?.fd(),
    };
    Ok(ip.or_undef(fd.map(|fd| ffi::isatty(fd) == 1)))
}

/// `-r`, `-w` and `-x`, whose capitals ask about the real user, not the effective one.
fn permits(status: &Stat, letter: u8) -> bool {
    let (user, group) =
        if letter.is_ascii_uppercase() { (ffi::getuid(), ffi::getgid()) } else { (ffi::geteuid(), ffi::getegid()) };
    let bit = match letter.to_ascii_lowercase() {
        b'r' => libc::S_IROTH,
        b'w' => libc::S_IWOTH,
        _ => libc::S_IXOTH,
    };
    if user == 0 {
        return bit != libc::S_IXOTH || ffi::is_kind(status, libc::S_IFDIR) || status.st_mode & 0o111 != 0;
    }
    let shift = match () {
        () if status.st_uid == user => 6,
        () if status.st_gid == group || ffi::is_in_extra_group(status.st_gid) => 3,
        () => 0,
    };
    status.st_mode & bit << shift != 0
}

fn age_in_days(ip: &mut Interp, time: i64) -> Res<Value> {
    let base = ip.global("\x14")?;
    let started = if base.is_undef() { State::of(ip).started } else { ip.to_int(&base)? };
    Ok(((started as f64 - time as f64) / 86_400.0).into())
}

/// `-T` and `-B`, by the start of the file. An empty one is both.
fn guess_content(ip: &mut Interp, file: &Value, wants_text: bool) -> Res<Value> {
    let mut buffer = [0; 512];
    let state = State::of(ip);
    state.last_stat.borrow_mut().was_lstat = false;
    let path = state.last_stat.borrow().path.clone();
    let sample = match path {
        Some(path) => {
            assets::open(ip, &path, libc::O_NONBLOCK, 0)?.and_then(|fd| ffi::read_at(fd.number(), &mut buffer, 0))
        }
        None => {
            let handle = Target::of_value(ip, file)?.handle;
            let position = handle.stream().tell();
            handle.fd().and_then(|fd| ffi::read_at(fd, &mut buffer, position?))
        }
    };
    Ok(ip.or_undef(sample.map(|sample| sample.is_empty() || looks_like_text(sample) == wants_text)))
}

fn looks_like_text(sample: &[u8]) -> bool {
    // The sample may end in the middle of a character.
    if !sample.is_ascii() && str::from_utf8(sample).err().is_none_or(|error| error.error_len().is_none()) {
        return true;
    }
    let odd = sample.iter().filter(|byte| !matches!(byte, b' '..=b'~' | 8..=10 | 12 | 13 | 27)).count();
    !sample.contains(&0) && odd * 3 <= sample.len()
}
