//! Sub::Util.

use libprt::{Args, Code, Interp, NativeSub, Res, Str, Value, die};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Sub::Util::subname", subname),
    NativeSub::new("Sub::Util::set_subname", set_subname),
    NativeSub::new("Sub::Util::set_prototype", |ip, args| change_prototype(ip, ip.arg(args, 1), &ip.arg(args, 0))),
];

fn code_of(ip: &mut Interp, value: &Value) -> Res<Code> {
    match value.as_code().cloned().or_else(|| value.as_glob()?.code()) {
        Some(code) => Ok(code),
        None => die!(ip, "Not a subroutine reference"),
    }
}

fn subname(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(code_of(ip, &ip.arg(args, 0))?.name().into())
}

fn set_subname(ip: &mut Interp, args: Args) -> Res<Value> {
    let (given, sub) = (ip.arg_str(args, 0)?, ip.take_arg(args, 1));
    let code = code_of(ip, &sub)?;
    let is_qualified = given.bytes().contains(&b'\'') || given.bytes().windows(2).any(|pair| pair == b"::");
    let mut name = Str::new(if is_qualified { b"" } else { b"main::" }, given.is_utf8());
    for (position, part) in given.bytes().split(|&byte| byte == b'\'').enumerate() {
        name.push_bytes(if position > 0 { b"::" } else { b"" });
        name.push_bytes(part);
    }
    code.relabel(name, code.prototype());
    Ok(sub)
}

/// Gives `sub` the prototype, or none if that is undef, and returns it.
pub fn change_prototype(ip: &mut Interp, sub: Value, prototype: &Value) -> Res<Value> {
    let Some(code) = sub.as_code() else {
        die!(ip, "set_prototype: not a {}reference", if sub.is_reference() { "subroutine " } else { "" })
    };
    let prototype = if prototype.is_undef() { None } else { Some(ip.string(prototype)?) };
    code.relabel(code.name(), prototype);
    Ok(sub)
}
