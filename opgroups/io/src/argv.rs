//! `<>`: moving from one file in `@ARGV` to the next, and rewriting each in place if `$^I` is set.

use crate::{
    ffi,
    layers::Layers,
    open,
    state::State,
    stream::{Access, Device, Stream},
    target::Target,
};
use alloc::{rc::Rc, vec, vec::Vec};
use libprt::{Args, Interp, Op, OpSite, Res, Str, Value, Want, Warning, die};
use prt_os::{CText, Compact, Errno, Os, OsInterp, check};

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
    finish_in_place(ip, true)?;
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
        let opened = if is_in_place || kind == Names::Files {
            open::open_with_mode(ip, argv, b"<", &[name.clone().into()])?
        } else {
            open::open_by_spec(ip, argv, name.bytes())?
        };
        if opened.is_undef() {
            let errno = Errno(ip.errno);
            ip.warn(Warning::Inplace, format_args!("Can't open {name}: {errno}"))?;
        } else if !is_in_place || start_in_place(ip, argv, &name)? {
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

/// Selects `ARGVOUT`, on a new file beside the one that `argv` has just opened.
fn start_in_place(ip: &mut Interp, argv: &Target, name: &Str) -> Res<bool> {
    let Some(status) = argv.fd().and_then(ffi::fstat).ok().filter(|status| ffi::is_kind(status, libc::S_IFREG)) else {
        ip.warn(Warning::Inplace, format_args!("Can't do inplace edit: {name} is not a regular file"))?;
        return Ok(false);
    };
    let directory = &name.bytes()[..memchr::memrchr(b'/', name.bytes()).map_or(0, |slash| slash + 1)];
    let (fd, replacement) = match ffi::create_unique(directory) {
        Ok(created) => created,
        Err(errno) => return ip.warn(Warning::Inplace, format_args!("Cannot make temp name: {errno}")).map(|()| false),
    };
    // Only root may give a file away, and others keep the new one as their own.
    ffi::fchown(fd.number(), status.st_uid, status.st_gid);
    ffi::fchmod(fd.number(), status.st_mode);
    let (state, output) = (State::of(ip), Target::named(ip, "ARGVOUT"));
    let layers = Layers::lexical(ip, false)?.unwrap_or_default();
    open::attach(ip, &output, Stream::new(Device::Descriptor(Rc::new(fd)), Access::WRITE, layers))?;
    // The program may change directory before the file is finished.
    let here = ffi::real_path(&CText::new(b".")).unwrap_or_default().describe();
    let anchored = |path: &[u8]| CText::joined(&[if path.starts_with(b"/") { b"" } else { here.bytes() }, b"/", path]);
    state.in_place.set(Some((anchored(name.bytes()), anchored(replacement.bytes()), name.clone())));
    state.selected.set(ip.glob("ARGVOUT"));
    Ok(true)
}

/// Has the rewritten file replace the original, or else discards it.
pub fn finish_in_place(ip: &mut Interp, keep: bool) -> Res<()> {
    let state = State::of(ip);
    let Some((original, replacement, name)) = state.in_place.take() else { return Ok(()) };
    state.selected.set(ip.glob("STDOUT"));
    let output = Target::named(ip, "ARGVOUT").handle;
    let closed = if output.is_open() { output.stream().close() } else { Ok(()) };
    let suffix = ip.global("\t")?.describe();
    let replaced = closed.and_then(|()| {
        if keep {
            back_up(&original, name.bytes(), suffix.bytes())?;
            check(ffi::rename(replacement.pointer(), original.pointer()))?;
        }
        Ok(())
    });
    if !keep || replaced.is_err() {
        ffi::unlink(replacement.pointer());
    }
    match replaced {
        Ok(()) => Ok(()),
        Err(errno) => die!(ip, "Cannot complete in-place edit of {name}: {errno}"),
    }
}

/// `pattern` is a suffix, or a name in which `*` stands for the file's own.
fn back_up(original: &CText, name: &[u8], pattern: &[u8]) -> Os<()> {
    let backup = match pattern {
        b"" | b"*" => return Ok(()),
        _ if pattern.contains(&b'*') => CText::new(&pattern.split(|&byte| byte == b'*').collect::<Vec<_>>().join(name)),
        _ => CText::joined(&[original.bytes(), pattern]),
    };
    check(ffi::rename(original.pointer(), backup.pointer())).map(drop)
}
