//! The ops that go straight to a descriptor: `sysread`, `syswrite`, `sysseek`, `fcntl`, `ioctl` and four-argument `select`.

use crate::{
    ffi,
    handle::pad,
    read::{ReadRequest, argument_or_last_read},
    target::{Target, delegate_if_tied},
};
use alloc::vec::Vec;
use core::ptr;
use libprt::{Args, Interp, Res, Str, Value, Want, die};
use prt_os::{Compact, OsInterp, check};

/// The most that Linux moves in one call.
const MAX_TRANSFER: usize = 0x7FFF_F000;

fn refuse_characters(ip: &mut Interp, target: &Target, user: &str) -> Res<()> {
    if target.handle.stream().layers().utf8 {
        die!(ip, "{user}() isn't allowed on :utf8 handles");
    }
    Ok(())
}

pub fn sysread(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = Target::first(ip, args)?;
    delegate_if_tied!(ip, target, "READ", args);
    let request = ReadRequest::of(ip, args)?;
    if !target.check_readable(ip, "sysread")? {
        return Ok(Value::UNDEF);
    }
    refuse_characters(ip, &target, "sysread")?;
    let mut bytes = Vec::new();
    match ip.settle(target.fd().and_then(|fd| prt_os::read(fd, &mut bytes, request.length.min(MAX_TRANSFER)))) {
        Some(_) => request.fulfil(ip, Str::new(&bytes, false)),
        None => Ok(Value::UNDEF),
    }
}

pub fn syswrite(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = Target::first(ip, args)?;
    if target.is_tied() {
        let mut rest = ip.take_args(args.skip(1));
        if let [text] = rest.as_slice() {
            rest.push(ip.to_str(text)?.char_len().into());
        }
        return target.call(ip, "WRITE", rest, Want::Scalar);
    }
    if !target.check_writable(ip, "syswrite")? {
        return Ok(Value::UNDEF);
    }
    refuse_characters(ip, &target, "syswrite")?;
    let text = ip.arg_bytes(args, 1, "syswrite")?;
    let length = if ip.operand(args, 2).is_undef() { text.len() as i64 } else { ip.operand_int(args, 2)? };
    let offset = if args.len() > 3 { ip.operand_int(args, 3)? } else { 0 };
    if length < 0 {
        die!(ip, "Negative length");
    }
    let start = usize::try_from(if offset < 0 { offset + text.len() as i64 } else { offset });
    let Some(bytes) = start.ok().and_then(|start| text.bytes().get(start..)) else { die!(ip, "Offset outside string") };
    Ok(ip.or_undef(target.fd().and_then(|fd| prt_os::write(fd, &bytes[..bytes.len().min(length as usize)]))))
}

pub fn sysseek(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = argument_or_last_read(ip, args)?;
    delegate_if_tied!(ip, target, "SEEK", args);
    let (offset, whence) = (ip.operand_int(args, 1)?, ip.arg_c_int(args, 2)?);
    let position = target.checked_fd(ip, "sysseek")?.and_then(|fd| check(ffi::lseek(fd, offset, whence)));
    Ok(ip.or_undef_with_true_zero(position))
}

pub fn fcntl(ip: &mut Interp, args: Args) -> Res<Value> {
    control(ip, args, libc::SYS_fcntl, "fcntl")
}

pub fn ioctl(ip: &mut Interp, args: Args) -> Res<Value> {
    control(ip, args, libc::SYS_ioctl, "ioctl")
}

/// A call whose last argument is a number, or a string that it may fill in.
fn control(ip: &mut Interp, args: Args, call: i64, user: &str) -> Res<Value> {
    let (target, command, variable) = (Target::first(ip, args)?, ip.operand_int(args, 1)?, ip.operand_cell(args, 2));
    let (fd, argument) = (target.checked_fd(ip, user)?, ip.fetch(&variable)?);
    let Some(fd) = ip.settle(fd) else { return Ok(Value::UNDEF) };
    let mut buffer = Str::EMPTY;
    let is_buffer = !argument.is_numeric();
    let word = if is_buffer {
        buffer = argument.describe();
        buffer.downgrade();
        // An `ioctl` command holds the size of its structure, except for old ones, which are all small.
        pad(&mut buffer, (command as usize >> 16 & 0x3FFF).max(256));
        buffer.bytes_mut().as_mut_ptr().expose_provenance() as i64
    } else {
        ip.number(&argument)?.to_int()
    };
    // SAFETY: as under perl, the program answers for the command suiting its argument. The buffer outlives the call.
    let result = check(unsafe { libc::syscall(call, i64::from(fd), command, word) });
    if is_buffer && result.is_ok() && !variable.has(libprt::Flags::READ_ONLY) {
        ip.store(&variable, buffer.into())?;
    }
    Ok(ip.or_undef_with_true_zero(result))
}

pub fn select(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut masks = [const { None::<Str> }; 3];
    for (index, mask) in masks.iter_mut().enumerate() {
        if !ip.load(&ip.arg(args, index))?.is_undef() {
            *mask = Some(ip.arg_bytes(args, index, "select")?).filter(|mask| !mask.is_empty());
        }
    }
    let seconds =
        if ip.operand(args, 3).is_undef() { None } else { Some(ip.arg_number(args, 3)?.to_float().clamp(0.0, 1e15)) };
    let mut timeout = seconds.map(|seconds| libc::timeval {
        tv_sec: seconds as i64,
        tv_usec: ((seconds - seconds as i64 as f64) * 1e6) as i64,
    });
    let longest = masks.iter().flatten().map(Str::len).max().unwrap_or(0).min(i32::MAX as usize / 16);
    let mut sets = masks.each_ref().map(|mask| {
        let mut set = mask.as_ref()?.bytes().to_vec();
        set.resize(set.len().max(longest).next_multiple_of(8), 0);
        Some(set)
    });
    let [read, write, except] =
        sets.each_mut().map(|set| set.as_mut().map_or(ptr::null_mut(), |set| set.as_mut_ptr().cast()));
    let timeout_pointer = timeout.as_mut().map_or(ptr::null_mut(), ptr::from_mut);
    // SAFETY: each set is null, or has whole words for as many bits as the call is told of.
    let found = check(unsafe { libc::select(longest as i32 * 8, read, write, except, timeout_pointer) });
    for (index, (mask, set)) in masks.iter().zip(&sets).enumerate() {
        if let (Some(mask), Some(set)) = (mask, set) {
            let variable = ip.operand_cell(args, index);
            ip.store(&variable, set[..mask.len()].into())?;
        }
    }
    let found = Value::from(ip.settle(found).unwrap_or(-1));
    Ok(match timeout {
        Some(left) if args.want == Want::List => {
            ip.push_all([found, (left.tv_sec as f64 + left.tv_usec as f64 / 1e6).into()])
        }
        _ => found,
    })
}
