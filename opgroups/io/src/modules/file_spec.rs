//! The methods of `File::Spec::Unix` that programs call all the time.

use libprt::{Args, Interp, NativeSub, Res, Str, Value, Want};
use prt_os::Compact;

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("File::Spec::Unix::canonpath", canonpath),
    NativeSub::new("File::Spec::Unix::catdir", catdir),
    NativeSub::new("File::Spec::Unix::catfile", catfile),
];

/// The path without repeated slashes, `.` steps, a slash at the end, or `..` straight after the root.
fn canonical(path: &Str) -> Str {
    let root = usize::from(path.bytes().starts_with(b"/"));
    let mut tidy = path.slice(0..root);
    for step in path.bytes().split(|&byte| byte == b'/') {
        if !(step.is_empty() || step == b"." || (step == b".." && root == 1 && tidy.len() == 1)) {
            tidy.push_bytes(if tidy.len() > root { b"/" } else { b"" });
            tidy.push_bytes(step);
        }
    }
    tidy.push_bytes(if tidy.is_empty() && !path.is_empty() { b"." } else { b"" });
    tidy
}

fn canonpath(ip: &mut Interp, args: Args) -> Res<Value> {
    if ip.operand(args, 1).is_undef() {
        return Ok(Value::UNDEF);
    }
    Ok(canonical(&ip.operand_str(args, 1)?).into())
}

/// Calls a method that a subclass may have overridden.
fn call(ip: &mut Interp, method: &str, args: &[Value]) -> Res<Str> {
    let result = ip.call_method(method, args, Want::Scalar)?.pop();
    ip.to_str(&result.unwrap_or_default())
}

fn catdir(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut joined = Str::EMPTY;
    for index in 1..args.len() {
        joined.push_str(&ip.operand_str(args, index)?);
        joined.push_bytes(b"/");
    }
    let class = ip.operand(args, 0);
    call(ip, "canonpath", &[class, joined.into()]).map(Value::from)
}

fn catfile(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut folders = ip.take_args(args);
    let Some(file) = folders.pop().filter(|_| !folders.is_empty()) else { return Ok(Value::UNDEF) };
    let file = call(ip, "canonpath", &[folders[0].clone(), file])?;
    if folders.len() == 1 {
        return Ok(file.into());
    }
    let mut path = call(ip, "catdir", &folders)?;
    path.push_bytes(if path.bytes().ends_with(b"/") { b"" } else { b"/" });
    path.push_str(&file);
    Ok(path.into())
}
