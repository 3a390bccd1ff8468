//! The methods of `IO::Handle` that no op provides, and `PerlIO::get_layers`.

use crate::{
    ffi::{self, Control},
    layer_stack,
    target::Target,
};
use libprt::{Args, Interp, NativeSub, Op, OpSite, Res, Scalar, Str, Value, Want, die};
use prt_os::{Compact, Errno, OsInterp, check};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("IO::Handle::blocking", blocking),
    NativeSub::new("IO::Handle::clearerr", clearerr),
    NativeSub::new("IO::Handle::error", error),
    NativeSub::new("IO::Handle::flush", flush),
    NativeSub::new("IO::Handle::_formline", |ip, args| call_format_op(ip, Op::Formline, args)).aliasing(),
    NativeSub::new("IO::Handle::_write_format", |ip, args| call_format_op(ip, Op::Write, args)),
    NativeSub::new("IO::Handle::_read_some", read_some),
    NativeSub::new("IO::Handle::sync", sync),
    NativeSub::new("IO::Handle::ungetc", ungetc),
];

/// Written in Perl, this would make every user of `IO::Handle` carry the `format` group.
fn call_format_op(ip: &mut Interp, op: Op, args: Args) -> Res<Value> {
    let (base, values) = (ip.height(), ip.take_args(args));
    ip.push_all(values);
    ip.call_op(op, &OpSite::default(), base, Want::Scalar)
}

fn blocking(ip: &mut Interp, args: Args) -> Res<Value> {
    let fd = Target::first(ip, args)?.fd();
    let wanted = if args.len() > 1 { Some(ip.is_true(&ip.arg(args, 1))?) } else { None };
    Ok(ip.or_undef(fd.and_then(|fd| {
        let flags = ffi::control(fd, Control::GetFlags, 0)?;
        if let Some(blocks) = wanted {
            ffi::control(
                fd,
                Control::SetFlags,
                if blocks { flags & !libc::O_NONBLOCK } else { flags | libc::O_NONBLOCK },
            )?;
        }
        Ok(i32::from(flags & libc::O_NONBLOCK == 0))
    })))
}

fn clearerr(ip: &mut Interp, args: Args) -> Res<Value> {
    let handle = Target::first(ip, args)?.handle;
    handle.stream().error = None;
    Ok(if handle.is_open() { 0 } else { -1 }.into())
}

fn error(ip: &mut Interp, args: Args) -> Res<Value> {
    let handle = Target::first(ip, args)?.handle;
    Ok(i32::from(!handle.is_open() || handle.stream().error.is_some()).into())
}

fn flush(ip: &mut Interp, args: Args) -> Res<Value> {
    let handle = Target::first(ip, args)?.handle;
    let writes = handle.stream().access.writes;
    let flushed = if !writes { Err(Errno::INVALID) } else { handle.flush(ip)?.then_some(0).ok_or(Errno(ip.errno)) };
    Ok(ip.or_undef_with_true_zero(flushed))
}

fn sync(ip: &mut Interp, args: Args) -> Res<Value> {
    let synced = Target::first(ip, args)?.fd().and_then(|fd| check(ffi::fsync(fd)));
    Ok(ip.or_undef_with_true_zero(synced.map(i64::from)))
}

fn ungetc(ip: &mut Interp, args: Args) -> Res<Value> {
    let (handle, code) = (Target::first(ip, args)?.handle, ip.operand_int(args, 1)?);
    let Ok(character) = u64::try_from(code) else { die!(ip, "Negative character number in ungetc") };
    let is_multibyte = handle.stream().layers().is_multibyte();
    if character > 0xFF && !is_multibyte {
        die!(ip, "Wide character number in ungetc");
    }
    let mut bytes = alloc::vec::Vec::new();
    if is_multibyte {
        libprt::bytecode::utf8::encode(character, &mut bytes)
    } else {
        bytes.push(character as u8)
    }
    handle.stream().push_back(&bytes);
    Ok(code.into())
}

pub fn get_layers(ip: &mut Interp, args: Args) -> Res<Value> {
    let file = ip.operand(args, 0);
    let file = match file.as_ref().filter(|_| file.type_name() == Some("SCALAR")) {
        Some(variable) => ip.fetch(variable)?,
        None => file,
    };
    let handle = if file.is_undef() { return Ok(Value::PUSHED) } else { Target::of_value(ip, &file)?.handle };
    let base: &[&str] = match handle.fd() {
        _ if !handle.is_open() => return Ok(Value::PUSHED),
        Ok(_) if handle.stream().layers().is_bare => &["unix"],
        Ok(_) => &["unix", "perlio"],
        Err(_) => &["scalar"],
    };
    base.iter().for_each(|&name| ip.push(name.into()));
    layer_stack::names(&handle).into_iter().for_each(|name| ip.push(name.into()));
    Ok(Value::PUSHED)
}

/// `PerlIO::Layer->find(NAME)`
pub fn find_layer(ip: &mut Interp, args: Args) -> Res<Value> {
    let name = ip.operand_str(args, 1)?;
    let layer: Value = layer_stack::is_known(name.bytes()).then(|| Scalar::new(name.into()).into_reference()).into();
    let class = ip.class(&"PerlIO::Layer".into());
    ip.bless(&layer, class);
    Ok(layer)
}

/// For a layer written in Perl: what the handle below has ready, after waiting only if that is nothing.
fn read_some(ip: &mut Interp, args: Args) -> Res<Value> {
    let (handle, mut text) = (Target::first(ip, args)?.handle, Str::EMPTY);
    let layers = handle.stream().layers();
    crate::read::take_lines(ip, &handle, layers, &mut text, &mut |bytes| Some(bytes.len().min(1 << 16)))?;
    Ok(text.into())
}
