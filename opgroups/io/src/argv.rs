//! `<>`: moving from one file in `@ARGV` to the next.

use crate::{in_place, open, state::State, target::Target};
use alloc::vec;
use libprt::{Args, Interp, Op, OpSite, Res, Value, Want, Warning};
use prt_os::{Compact, Errno, OsInterp};

/// What the items of `@ARGV` are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// What a two-argument `open` takes, pipes included.
    OpenSpecs,
    Files,
}

/// Opens `ARGV` on its next file. After the last it closes the handle and gives false.
#[cold]
pub fn advance(ip: &mut Interp, argv: &Target, kind: Names) -> Res<bool> {
    let (handle, names) = (&argv.handle, ip.glob("ARGV").array());
    let output = Target::named(ip, "ARGVOUT");
    in_place::finish(ip, &output.handle, true)?;
    if !handle.is_within_argv.replace(true) && !handle.is_open() {
        handle.records.set(0);
        if ip.array_len(&names)? == 0 {
            ip.set_global("ARGV", "-".into())?;
            return Ok(!open::open_by_spec(ip, argv, b"-")?.is_undef());
        }
    }
    while ip.array_len(&names)? > 0 {
        let base = ip.height();
        ip.push(names.clone().into_thing());
        let name = ip.call_op(Op::Shift, &OpSite::default(), base, Want::Scalar)?;
        let name = ip.to_str(&name)?;
        ip.set_global("ARGV", name.clone().into())?;
        let is_in_place = !ip.global("\t")?.is_undef();
        if kind == Names::OpenSpecs
            && !is_in_place
            && matches!(name.bytes().trim_ascii(), b"|-" | b"-|" | b"| -" | b"- |")
        {
            ip.warn(Warning::Inplace, format_args!("Forked open '{name}' not meaningful in <>"))?;
            continue;
        }
        let opened = if is_in_place || kind == Names::Files {
            open::open_with_mode(ip, argv, b"<", &[name.clone().into()])?
        } else {
            open::open_by_spec(ip, argv, name.bytes())?
        };
        if opened.is_undef() {
            let errno = Errno(ip.errno);
            ip.warn(Warning::Inplace, format_args!("Can't open {name}: {errno}"))?;
        } else if !is_in_place || in_place::start(ip, argv, &output, &name)? {
            return Ok(true);
        }
    }
    if handle.is_open() {
        handle.close(ip)?;
    }
    handle.is_within_argv.set(false);
    Ok(false)
}

/// `eof()`
pub fn eof_all(ip: &mut Interp, _: Args) -> Res<Value> {
    let argv = Target::named(ip, "ARGV");
    State::of(ip).last_read.note(ip, &argv)?;
    if argv.is_tied() {
        return argv.call(ip, "EOF", vec![2.into()], Want::Scalar);
    }
    while argv.handle.is_at_end(ip)? {
        if !advance(ip, &argv, Names::OpenSpecs)? {
            return Ok(Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}
