//! `POSIX`'s calls on processes, descriptors and signal masks.

use crate::{clock, signals};
use alloc::vec::Vec;
use libprt::{Args, Interp, NativeSub, Res, Value};
use prt_os::{Errno, Fd, OsInterp, Plain, TextPointer, c_bytes, check};

mod c {
    use prt_os::TextPointer;

    unsafe extern "C" {
        pub safe fn _exit(status: i32) -> !;
        pub safe fn abort() -> !;
        pub safe fn access(path: TextPointer, mode: u32) -> i32;
        pub safe fn close(fd: i32) -> i32;
        pub safe fn dup(fd: i32) -> i32;
        pub safe fn dup2(from: i32, to: i32) -> i32;
        pub safe fn fpathconf(fd: i32, name: i32) -> i64;
        pub safe fn lchown(path: TextPointer, user: u32, group: u32) -> i32;
        pub safe fn nice(change: i32) -> i32;
        pub safe fn tcdrain(fd: i32) -> i32;
        pub safe fn tcflow(fd: i32, action: i32) -> i32;
        pub safe fn tcflush(fd: i32, queue: i32) -> i32;
        pub safe fn tcsendbreak(fd: i32, duration: i32) -> i32;
        pub safe fn sigaddset(set: &mut libc::sigset_t, signal: i32) -> i32;
        pub safe fn sigismember(set: &libc::sigset_t, signal: i32) -> i32;
        pub safe fn sigpending(set: &mut libc::sigset_t) -> i32;
        pub safe fn sigsuspend(set: &libc::sigset_t) -> i32;
        pub safe fn lseek(fd: i32, offset: i64, whence: i32) -> i64;
        pub safe fn mkfifo(path: TextPointer, mode: u32) -> i32;
        pub safe fn pathconf(path: TextPointer, name: i32) -> i64;
        pub safe fn setgid(id: u32) -> i32;
        pub safe fn setpgid(process: i32, group: i32) -> i32;
        pub safe fn setsid() -> i32;
        pub safe fn setuid(id: u32) -> i32;
        pub safe fn tcgetpgrp(fd: i32) -> i32;
        pub safe fn tcsetpgrp(fd: i32, group: i32) -> i32;
        pub safe fn uname(names: &mut libc::utsname) -> i32;
    }
}

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("POSIX::_exit", |ip, args| c::_exit(ip.arg_c_int(args, 0)?)),
    NativeSub::new("POSIX::abort", |_, _| c::abort()),
    NativeSub::new("POSIX::access", |ip, args| on_path(ip, args, |path, mode| c::access(path, mode as u32).into())),
    NativeSub::new("POSIX::mkfifo", |ip, args| on_path(ip, args, |path, mode| c::mkfifo(path, mode as u32).into())),
    NativeSub::new("POSIX::pathconf", |ip, args| on_path(ip, args, |path, name| c::pathconf(path, name))),
    NativeSub::new("POSIX::close", |ip, args| on_numbers(ip, args, |[fd, ..]| c::close(fd as i32).into())),
    NativeSub::new("POSIX::dup", |ip, args| on_numbers(ip, args, |[fd, ..]| c::dup(fd as i32).into())),
    NativeSub::new("POSIX::dup2", |ip, args| {
        on_numbers(ip, args, |[from, to, _]| c::dup2(from as i32, to as i32).into())
    }),
    NativeSub::new("POSIX::lseek", |ip, args| {
        on_numbers(ip, args, |[fd, to, whence]| c::lseek(fd as i32, to, whence as i32))
    }),
    NativeSub::new("POSIX::setgid", |ip, args| on_numbers(ip, args, |[id, ..]| c::setgid(id as u32).into())),
    NativeSub::new("POSIX::setuid", |ip, args| on_numbers(ip, args, |[id, ..]| c::setuid(id as u32).into())),
    NativeSub::new("POSIX::setpgid", |ip, args| {
        on_numbers(ip, args, |[id, to, _]| c::setpgid(id as i32, to as i32).into())
    }),
    NativeSub::new("POSIX::setsid", |ip, args| on_numbers(ip, args, |_| c::setsid().into())),
    NativeSub::new("POSIX::sysconf", |ip, args| on_numbers(ip, args, |[name, ..]| clock::sysconf(name as i32))),
    NativeSub::new("POSIX::tcgetpgrp", |ip, args| on_numbers(ip, args, |[fd, ..]| c::tcgetpgrp(fd as i32).into())),
    NativeSub::new("POSIX::tcsetpgrp", |ip, args| {
        on_numbers(ip, args, |[fd, to, _]| c::tcsetpgrp(fd as i32, to as i32).into())
    }),
    NativeSub::new("POSIX::fpathconf", |ip, args| {
        on_numbers(ip, args, |[fd, how, _]| c::fpathconf(fd as i32, how as i32))
    }),
    NativeSub::new("POSIX::tcflow", |ip, args| {
        on_numbers(ip, args, |[fd, how, _]| c::tcflow(fd as i32, how as i32).into())
    }),
    NativeSub::new("POSIX::tcflush", |ip, args| {
        on_numbers(ip, args, |[fd, how, _]| c::tcflush(fd as i32, how as i32).into())
    }),
    NativeSub::new("POSIX::tcsendbreak", |ip, args| {
        on_numbers(ip, args, |[fd, how, _]| c::tcsendbreak(fd as i32, how as i32).into())
    }),
    NativeSub::new("POSIX::tcdrain", |ip, args| on_numbers(ip, args, |[fd, ..]| c::tcdrain(fd as i32).into())),
    NativeSub::new("POSIX::lchown", change_link_owner),
    NativeSub::new("POSIX::nice", nice),
    NativeSub::new("POSIX::_pending_signals", pending_signals),
    NativeSub::new("POSIX::_await_signal", await_signal),
    NativeSub::new("POSIX::open", open),
    NativeSub::new("POSIX::pipe", pipe),
    NativeSub::new("POSIX::read", read).aliasing(),
    NativeSub::new("POSIX::write", write),
    NativeSub::new("POSIX::times", |ip, _| Ok(ip.push_all(clock::ticks().map(Value::from)))),
    NativeSub::new("POSIX::ttyname", ttyname),
    NativeSub::new("POSIX::uname", |ip, _| Ok(ip.push_all(system_names()))),
    NativeSub::new("POSIX::_change_mask", change_mask),
    NativeSub::new("POSIX::_signal_name", |ip, args| Ok(signals::name_of(ip.arg_c_int(args, 0)?).as_str().into())),
];

pub const HOSTNAME: &[NativeSub] =
    &[NativeSub::new("Sys::Hostname::hostname", |_, _| Ok(system_names().into_iter().nth(1).into()))];

fn on_numbers(ip: &mut Interp, args: Args, call: fn([i64; 3]) -> i64) -> Res<Value> {
    let mut numbers = [-1; 3];
    for (index, number) in numbers.iter_mut().take(args.len()).enumerate() {
        *number = ip.arg_int(args, index)?;
    }
    Ok(ip.or_undef_with_true_zero(check(call(numbers))))
}

fn on_path(ip: &mut Interp, args: Args, call: fn(TextPointer, i32) -> i64) -> Res<Value> {
    let (path, number) = (ip.arg_path(args, 0, "POSIX")?, ip.arg_c_int(args, 1)?);
    Ok(ip.or_undef_with_true_zero(path.and_then(|path| check(call(path.pointer(), number)))))
}

fn open(ip: &mut Interp, args: Args) -> Res<Value> {
    let path = ip.arg_path(args, 0, "open")?;
    let flags = if args.len() > 1 { ip.arg_c_int(args, 1)? } else { libc::O_RDONLY };
    let permissions = if args.len() > 2 { ip.arg_c_int(args, 2)? } else { 0o666 };
    // SAFETY: the path is a C string, and the one optional argument is given.
    let fd = path.and_then(|path| check(unsafe { libc::open(path.as_ptr(), flags, permissions) }));
    Ok(ip.or_undef_with_true_zero(fd.map(i64::from)))
}

fn pipe(ip: &mut Interp, _: Args) -> Res<Value> {
    let ends = ip.settle(Fd::pipe()).into_iter().flat_map(<[Fd; 2]>::from);
    Ok(ip.push_all(ends.inspect(|end| end.set_inherited(true)).map(|end| end.release().into())))
}

fn read(ip: &mut Interp, args: Args) -> Res<Value> {
    let (fd, length, mut bytes) = (ip.arg_c_int(args, 0)?, ip.arg_int(args, 2)?, Vec::new());
    let count = usize::try_from(length).or(Err(Errno::INVALID)).and_then(|length| prt_os::read(fd, &mut bytes, length));
    if count.is_ok() {
        ip.set(&ip.arg_cell(args, 1), bytes.as_slice().into())?;
    }
    Ok(ip.or_undef_with_true_zero(count.map(|count| count as i64)))
}

fn write(ip: &mut Interp, args: Args) -> Res<Value> {
    let (fd, text) = (ip.arg_c_int(args, 0)?, ip.arg_str(args, 1)?);
    let length = if args.len() > 2 { (ip.arg_int(args, 2)? as usize).min(text.len()) } else { text.len() };
    Ok(ip.or_undef_with_true_zero(prt_os::write(fd, &text.bytes()[..length]).map(|count| count as i64)))
}

fn ttyname(ip: &mut Interp, args: Args) -> Res<Value> {
    let fd = ip.arg_c_int(args, 0)?;
    // SAFETY: the result is null or a C string.
    Ok(unsafe { c_bytes(libc::ttyname(fd)) })
}

fn system_names() -> [Value; 5] {
    let mut names = libc::utsname::zeroed();
    c::uname(&mut names);
    // SAFETY: each field ends in a NUL.
    [&names.sysname, &names.nodename, &names.release, &names.version, &names.machine]
        .map(|name| unsafe { c_bytes(name.as_ptr()) })
}

fn change_mask(ip: &mut Interp, args: Args) -> Res<Value> {
    let (how, mask) = (ip.arg_c_int(args, 0)?, ip.arg_number(args, 1)?.to_uint());
    let old = ip.or_undef(signals::change_mask(how, mask));
    ip.poll().map(|()| old)
}

fn change_link_owner(ip: &mut Interp, args: Args) -> Res<Value> {
    let (user, group, path) =
        (ip.arg_c_int(args, 0)? as u32, ip.arg_c_int(args, 1)? as u32, ip.arg_path(args, 2, "lchown")?);
    Ok(ip.or_undef_with_true_zero(path.and_then(|path| check(c::lchown(path.pointer(), user, group).into()))))
}

fn nice(ip: &mut Interp, args: Args) -> Res<Value> {
    let change = ip.arg_c_int(args, 0)?;
    Errno::clear();
    let niceness = c::nice(change);
    Ok(ip.or_undef_with_true_zero(if niceness == -1 && Errno::last().0 != 0 {
        Err(Errno::last())
    } else {
        Ok(niceness.into())
    }))
}

/// A mask whose bit 0 is signal 1, as `POSIX::SigSet` has it.
fn pending_signals(_: &mut Interp, _: Args) -> Res<Value> {
    let mut set = libc::sigset_t::zeroed();
    c::sigpending(&mut set);
    Ok((0..64).filter(|bit| c::sigismember(&set, bit + 1) == 1).map(|bit| 1u64 << bit).sum::<u64>().into())
}

fn await_signal(ip: &mut Interp, args: Args) -> Res<Value> {
    let (mask, mut set) = (ip.arg_number(args, 0)?.to_uint(), libc::sigset_t::zeroed());
    for bit in (0..64).filter(|bit| mask >> bit & 1 == 1) {
        c::sigaddset(&mut set, bit + 1);
    }
    ip.settle(check(c::sigsuspend(&set)));
    ip.poll().map(|()| Value::UNDEF)
}
