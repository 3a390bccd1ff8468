//! The ops that act on an open handle without reading or writing: closing, layers, position, size and locks.

use crate::{
    ffi,
    handle::memory_content,
    in_place, layer_stack,
    read::argument_or_last_read,
    state::State,
    target::{Target, delegate_if_tied},
};
use libprt::{Args, Interp, Res, Str, Value};
use prt_os::{Compact, Errno, OsInterp, check};

pub fn close(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = if args.is_empty() { Target::of_glob(State::of(ip).selected.get()) } else { Target::first(ip, args)? };
    delegate_if_tied!(ip, target, "CLOSE", args);
    target.handle.records.set(0);
    target.io.as_ref().inspect(|io| io.page().get().as_native().into_iter().for_each(prt_os::Page::restart));
    let closed = target.handle.close(ip)?;
    in_place::finish(ip, &target.handle, closed)?;
    Ok(closed.into())
}

pub fn binmode(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = Target::first(ip, args)?;
    delegate_if_tied!(ip, target, "BINMODE", args);
    let list = if args.len() > 1 { ip.operand_str(args, 1)? } else { Str::from("raw") };
    if !target.check_open(ip, "binmode")? {
        return Ok(Value::UNDEF);
    }
    let checked = layer_stack::check(ip, list.bytes())?;
    let is_applied = ip.settle(checked).is_some() && layer_stack::apply(ip, &target.handle, list.bytes())?;
    Ok(is_applied.then_some(true).into())
}

pub fn fileno(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = Target::first(ip, args)?;
    delegate_if_tied!(ip, target, "FILENO", args);
    Ok(target.fd().ok().or(target.handle.is_open().then_some(-1)).into())
}

pub fn seek(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = argument_or_last_read(ip, args)?;
    delegate_if_tied!(ip, target, "SEEK", args);
    let (offset, whence) = (ip.operand_int(args, 1)?, ip.arg_c_int(args, 2)?);
    if !target.check_open(ip, "seek")? {
        return Ok(Value::FALSE);
    }
    if let Some(layer) = target.handle.layer() {
        let unread = target.handle.stream().unread().into();
        target.handle.stream().drop_input();
        return layer.call(ip, "_seek", &[unread, offset.into(), whence.into()]);
    }
    let memory = target.handle.stream().memory().filter(|_| whence == libc::SEEK_END);
    let size = match memory {
        Some((variable, _)) => memory_content(ip, &variable)?.map_or(0, |content| content.len()),
        None => 0,
    };
    let moved = ip.restarting(|| target.handle.stream().seek(offset, whence, size))?;
    Ok(ip.succeeded(moved))
}

pub fn tell(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = argument_or_last_read(ip, args)?;
    delegate_if_tied!(ip, target, "TELL", args);
    if !args.is_empty() {
        target.check_open(ip, "tell")?;
    }
    if let Some(layer) = target.handle.layer() {
        let unread = target.handle.stream().unread().into();
        return layer.call(ip, "_tell", &[unread]);
    }
    let position = target.handle.stream().tell();
    Ok(ip.settle(position).unwrap_or(-1).into())
}

pub fn truncate(ip: &mut Interp, args: Args) -> Res<Value> {
    let (file, length) = (ip.operand(args, 0), ip.operand_int(args, 1)?);
    let outcome = match Target::unless_name(ip, &file)? {
        Some(target) if !target.handle.flush(ip)? => Err(Errno(ip.errno)),
        Some(target) => target.fd().and_then(|fd| check(ffi::ftruncate(fd, length))),
        None => ip.path(&file, "truncate")?.and_then(|path| check(ffi::truncate(path.pointer(), length))),
    };
    Ok(ip.or_undef(outcome.map(|_| true)))
}

pub fn flock(ip: &mut Interp, args: Args) -> Res<Value> {
    let (target, operation) = (Target::first(ip, args)?, ip.arg_c_int(args, 1)?);
    target.handle.flush(ip)?;
    let locked = target.checked_fd(ip, "flock")?.and_then(|fd| check(ffi::flock(fd, operation)));
    Ok(i32::from(ip.settle(locked).is_some()).into())
}
