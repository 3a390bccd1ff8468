//! The ops that change the file system: names, links, directories, permissions and times.

use crate::{ffi, target::Target};
use libprt::{Args, Interp, Res, Value};
use prt_os::{Compact, Os, OsInterp, TextPointer, check};

/// 1 or 0, as these ops give it.
fn count_of(ip: &mut Interp, outcome: Os<i32>) -> Value {
    i32::from(ip.settle(outcome).is_some()).into()
}

fn on_two_paths(
    ip: &mut Interp,
    args: Args,
    user: &str,
    call: extern "C" fn(TextPointer, TextPointer) -> i32,
) -> Res<Value> {
    let (first, second) = (ip.arg_path(args, 0, user)?, ip.arg_path(args, 1, user)?);
    Ok(count_of(ip, first.and_then(|first| check(call(first.pointer(), second?.pointer())))))
}

pub fn rename(ip: &mut Interp, args: Args) -> Res<Value> {
    on_two_paths(ip, args, "rename", ffi::rename)
}

pub fn link(ip: &mut Interp, args: Args) -> Res<Value> {
    on_two_paths(ip, args, "link", ffi::link)
}

pub fn symlink(ip: &mut Interp, args: Args) -> Res<Value> {
    on_two_paths(ip, args, "symlink", ffi::symlink)
}

pub fn readlink(ip: &mut Interp, args: Args) -> Res<Value> {
    let path = ip.arg_path(args, 0, "readlink")?;
    Ok(ip.or_undef(path.and_then(|path| ffi::read_link(&path))))
}

pub fn mkdir(ip: &mut Interp, args: Args) -> Res<Value> {
    let path = ip.arg_path(args, 0, "mkdir")?;
    let permissions = if args.len() > 1 { ip.arg_c_int(args, 1)? as u32 } else { 0o777 };
    Ok(count_of(ip, path.and_then(|path| check(ffi::mkdir(path.pointer(), permissions)))))
}

pub fn rmdir(ip: &mut Interp, args: Args) -> Res<Value> {
    let path = ip.arg_path(args, 0, "rmdir")?;
    Ok(count_of(ip, path.and_then(|path| check(ffi::rmdir(path.pointer())))))
}

/// Acts on each of `files`, a name or a handle, and gives the number for which that worked.
fn on_each(
    ip: &mut Interp,
    files: &[Value],
    user: &str,
    by_name: &dyn Fn(TextPointer) -> i32,
    by_fd: &dyn Fn(i32) -> i32,
) -> Res<Value> {
    let mut count = 0;
    for file in files {
        let outcome = match Target::unless_name(ip, file)? {
            Some(target) if user == "chdir" => target.checked_fd(ip, user)?.and_then(|fd| check(by_fd(fd))),
            Some(target) => target.fd().and_then(|fd| check(by_fd(fd))),
            None => ip.path(file, user)?.and_then(|path| check(by_name(path.pointer()))),
        };
        count += usize::from(ip.settle(outcome).is_some());
    }
    Ok(count.into())
}

pub fn unlink(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut count = 0;
    for index in 0..args.len() {
        let path = ip.arg_path(args, index, "unlink")?;
        count += usize::from(ip.settle(path.and_then(|path| check(ffi::unlink(path.pointer())))).is_some());
    }
    Ok(count.into())
}

pub fn chdir(ip: &mut Interp, args: Args) -> Res<Value> {
    let directory = match ip.take_args(args).pop() {
        Some(directory) => directory,
        None => match ip.environment_variable("HOME")?.or(ip.environment_variable("LOGDIR")?) {
            Some(home) => home.into(),
            None => return Ok(count_of(ip, Err(prt_os::Errno::INVALID))),
        },
    };
    on_each(ip, &[directory], "chdir", &|path| ffi::chdir(path), &|fd| ffi::fchdir(fd))
}

pub fn chmod(ip: &mut Interp, args: Args) -> Res<Value> {
    let (mode, files) = (ip.arg_c_int(args, 0)? as u32, ip.take_args(args.skip(1)));
    on_each(ip, &files, "chmod", &|path| ffi::chmod(path, mode), &|fd| ffi::fchmod(fd, mode))
}

pub fn chown(ip: &mut Interp, args: Args) -> Res<Value> {
    let (user, group) = (ip.arg_c_int(args, 0)? as u32, ip.arg_c_int(args, 1)? as u32);
    let files = ip.take_args(args.skip(2));
    on_each(ip, &files, "chown", &|path| ffi::chown(path, user, group), &|fd| ffi::fchown(fd, user, group))
}

/// With a flag of 1, as `Time::HiRes` asks, the times keep their fractions.
pub fn utime(ip: &mut Interp, args: Args) -> Res<Value> {
    let means_now = ip.operand(args, 0).is_undef() && ip.operand(args, 1).is_undef();
    let mut time = |index| {
        let time = ip.arg_number(args, index)?;
        let fraction = if args.flags() == 1 { (time.to_float() - time.to_clamped() as f64).max(0.0) } else { 0.0 };
        Ok(libc::timespec { tv_sec: time.to_clamped(), tv_nsec: (fraction * 1e9) as i64 })
    };
    let times = if means_now { None } else { Some([time(0)?, time(1)?]) };
    let (times, files) = (times.as_ref(), ip.take_args(args.skip(2)));
    on_each(ip, &files, "utime", &|path| ffi::utimensat(libc::AT_FDCWD, path, times, 0), &|fd| ffi::futimens(fd, times))
}

pub fn umask(ip: &mut Interp, args: Args) -> Res<Value> {
    let new = if ip.operand(args, 0).is_undef() { None } else { Some(ip.arg_c_int(args, 0)? as u32) };
    // The only way to read the mask is to set it.
    let old = ffi::umask(0o022);
    ffi::umask(new.unwrap_or(old));
    Ok(old.into())
}
