//! Who and where this process is: its ids, user and groups, process group, priority and root.

use alloc::{vec, vec::Vec};
use libprt::{Args, Interp, Number, Res, Scalar, ScalarMagic, Str, Value, value::Dual};
use prt_os::{Errno, OsInterp, check};

mod c {
    unsafe extern "C" {
        pub safe fn chroot(path: prt_os::TextPointer) -> i32;
        pub safe fn getegid() -> u32;
        pub safe fn geteuid() -> u32;
        pub safe fn getgid() -> u32;
        pub safe fn getpgid(process: i32) -> i32;
        pub safe fn getpid() -> i32;
        pub safe fn getppid() -> i32;
        pub safe fn getpriority(kind: i32, who: i32) -> i32;
        pub safe fn getuid() -> u32;
        pub safe fn setpgid(process: i32, group: i32) -> i32;
        pub safe fn setpriority(kind: i32, who: i32, priority: i32) -> i32;
        pub safe fn setresgid(real: u32, effective: u32, saved: u32) -> i32;
        pub safe fn setresuid(real: u32, effective: u32, saved: u32) -> i32;
    }
}

/// The special variable of this name, if it is one of ours.
pub fn variable(name: &str) -> Option<Scalar> {
    Some(match name {
        "$" => Scalar::magical(ProcessId::default()),
        "<" | ">" => Scalar::magical(UserId { is_effective: name == ">" }),
        "(" | ")" => Scalar::magical(GroupIds { is_effective: name == ")" }),
        _ => return None,
    })
}

/// `$$`. A value that is assigned to it lasts until the next `fork`.
#[derive(Default)]
struct ProcessId(core::cell::Cell<Option<(i32, i64)>>);

impl ScalarMagic for ProcessId {
    fn get(&self, _: &mut Interp) -> Res<Value> {
        let id = c::getpid();
        Ok(self.0.get().filter(|&(owner, _)| owner == id).map_or(id.into(), |(_, assigned)| assigned.into()))
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        self.0.set(Some((c::getpid(), ip.int(&value)?)));
        Ok(())
    }
}

/// What `setresuid` and `setresgid` take for an id that stays as it is.
const UNCHANGED: u32 = u32::MAX;

/// `$<` and `$>`
struct UserId {
    is_effective: bool,
}

impl ScalarMagic for UserId {
    fn get(&self, _: &mut Interp) -> Res<Value> {
        Ok(if self.is_effective { c::geteuid() } else { c::getuid() }.into())
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let id = ip.int(&value)? as u32;
        let (real, effective) = if self.is_effective { (UNCHANGED, id) } else { (id, UNCHANGED) };
        ip.settle(check(c::setresuid(real, effective, UNCHANGED)));
        Ok(())
    }
}

/// `$(` and `$)`: the group's id, which as a string is followed by the supplementary ones.
struct GroupIds {
    is_effective: bool,
}

impl ScalarMagic for GroupIds {
    fn get(&self, _: &mut Interp) -> Res<Value> {
        let id = Number::Int(if self.is_effective { c::getegid() } else { c::getgid() }.into());
        // SAFETY: a size of zero only counts the groups.
        let mut groups = vec![0; unsafe { libc::getgroups(0, core::ptr::null_mut()) }.max(0) as usize];
        // SAFETY: at most the buffer's length is written.
        unsafe { libc::getgroups(groups.len() as i32, groups.as_mut_ptr()) };
        let mut text = Str::from(id);
        for group in groups {
            text.push_bytes(b" ");
            text.push_number(Number::Int(group.into()));
        }
        Ok(Dual::pair(id, text))
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let text = ip.string(&value)?;
        let ids: Result<Vec<u32>, _> = text.to_text().split_ascii_whitespace().map(str::parse).collect();
        let outcome = match ids.as_deref() {
            Ok([real, ..]) if !self.is_effective => check(c::setresgid(*real, UNCHANGED, UNCHANGED)),
            Ok([effective, others @ ..]) => {
                if !others.is_empty() {
                    // SAFETY: the pointer and the length are those of a slice.
                    ip.settle(check(unsafe { libc::setgroups(others.len(), others.as_ptr()) }));
                }
                check(c::setresgid(UNCHANGED, *effective, UNCHANGED))
            }
            _ => Err(Errno::INVALID),
        };
        ip.settle(outcome);
        Ok(())
    }
}

fn optional_int(ip: &mut Interp, args: Args, index: usize) -> Res<i32> {
    if index < args.len() { ip.arg_c_int(args, index) } else { Ok(0) }
}

fn one_if_done(ip: &mut Interp, result: i32) -> Value {
    i32::from(ip.settle(check(result)).is_some()).into()
}

pub fn getppid(_: &mut Interp, _: Args) -> Res<Value> {
    Ok(c::getppid().into())
}

pub fn getpgrp(ip: &mut Interp, args: Args) -> Res<Value> {
    let process = optional_int(ip, args, 0)?;
    Ok(ip.settle(check(c::getpgid(process))).unwrap_or(-1).into())
}

pub fn setpgrp(ip: &mut Interp, args: Args) -> Res<Value> {
    let (process, group) = (optional_int(ip, args, 0)?, optional_int(ip, args, 1)?);
    Ok(one_if_done(ip, c::setpgid(process, group)))
}

pub fn getpriority(ip: &mut Interp, args: Args) -> Res<Value> {
    let (kind, who) = (ip.arg_c_int(args, 0)?, ip.arg_c_int(args, 1)?);
    Errno::clear();
    let priority = c::getpriority(kind, who);
    if Errno::last().0 != 0 {
        ip.errno = Errno::last().0;
    }
    Ok(priority.into())
}

pub fn setpriority(ip: &mut Interp, args: Args) -> Res<Value> {
    let (kind, who, priority) = (ip.arg_c_int(args, 0)?, ip.arg_c_int(args, 1)?, ip.arg_c_int(args, 2)?);
    Ok(one_if_done(ip, c::setpriority(kind, who, priority)))
}

pub fn chroot(ip: &mut Interp, args: Args) -> Res<Value> {
    let path = ip.arg_path(args, 0, "chroot")?;
    Ok(ip.settle(path).map_or(0.into(), |path| one_if_done(ip, c::chroot(path.pointer()))))
}
