//! `Cwd`: the current directory, and absolute names.

use crate::ffi;
use libprt::{Args, Interp, NativeSub, Res, Value};
use prt_os::{CText, Compact, Errno, Os, OsInterp, bundled};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Cwd::getcwd", |ip, _| Ok(ip.or_undef(ffi::real_path(&CText::new(b"."))))),
    NativeSub::new("Cwd::abs_path", abs_path),
];

fn abs_path(ip: &mut Interp, args: Args) -> Res<Value> {
    let path = if ip.operand(args, 0).is_undef() { Ok(CText::new(b".")) } else { ip.arg_path(args, 0, "abs_path")? };
    if let Some(name) = path.as_ref().ok().and_then(|path| bundled::real_name(ip, path.bytes())) {
        return Ok(name.as_slice().into());
    }
    Ok(ip.or_undef(path.and_then(|path| resolve(&path))))
}

/// The real name of a file, which need not exist as long as its directory does.
fn resolve(path: &CText) -> Os<Value> {
    match ffi::real_path(path) {
        Err(Errno::NOT_FOUND) => {}
        outcome => return outcome,
    }
    let whole = path.bytes().strip_suffix(b"/").unwrap_or(path.bytes());
    let (directory, name) = whole.split_at(memchr::memrchr(b'/', whole).map_or(0, |slash| slash + 1));
    if let Ok(link) = ffi::read_link(&CText::new(whole)) {
        // A loop of links would have failed with another error.
        let link = link.describe();
        return resolve(&CText::joined(&[if link.bytes().starts_with(b"/") { b"" } else { directory }, link.bytes()]));
    }
    let mut resolved = ffi::real_path(&CText::joined(&[directory, b"."]))?.describe();
    if resolved.bytes() != b"/" && !name.is_empty() {
        resolved.push_bytes(b"/");
    }
    resolved.push_bytes(name);
    Ok(resolved.into())
}
