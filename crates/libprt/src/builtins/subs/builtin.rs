//! The functions of `perldoc builtin`.
//!
//! Importing one adds its name to `$^H{builtin}`, where the compiler looks for it, so the import is lexical.

use super::arguments::{argument, check_usage, slice, text};
use crate::{Args, Flags, Interp, NativeSub, Number, OpFn, Res, Str, Value, Want, clib, die};

/// What `use v5.40` imports.
pub const BUNDLE: &str = "true false weaken unweaken is_weak blessed refaddr reftype ceil floor is_tainted stringify trim created_as_string \
    created_as_number indexed";

pub const IMPORT: &[NativeSub] = &[NativeSub::new("builtin::import", import)];

const fn unary(name: &'static str, run: OpFn) -> NativeSub {
    NativeSub::new(name, run).prototype("$")
}

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("builtin::true", |_, _| Ok(Value::TRUE)).prototype(""),
    NativeSub::new("builtin::false", |_, _| Ok(Value::FALSE)).prototype(""),
    NativeSub::new("builtin::inf", |_, _| Ok(f64::INFINITY.into())).prototype(""),
    NativeSub::new("builtin::nan", |_, _| Ok(f64::NAN.into())).prototype(""),
    NativeSub::new("builtin::indexed", indexed).prototype("@"),
    unary("builtin::is_bool", |ip, args| inspect(ip, args, |value| value.as_bool().is_some().into())),
    unary("builtin::created_as_number", |ip, args| inspect(ip, args, |value| value.as_number().is_some().into())),
    unary("builtin::created_as_string", |ip, args| {
        inspect(ip, args, |value| (value.as_str().is_some() || value.as_dual().is_some()).into())
    }),
    unary("builtin::blessed", |ip, args| {
        inspect(ip, args, |value| value.referent().and_then(|header| Some(header.class()?.name().clone())).into())
    }),
    unary("builtin::refaddr", |ip, args| {
        inspect(ip, args, |value| value.referent().map(|header| header.address()).into())
    }),
    unary("builtin::reftype", |ip, args| inspect(ip, args, |value| value.referent().and(value.type_name()).into())),
    // There is no taint mode.
    unary("builtin::is_tainted", |_, _| Ok(Value::FALSE)),
    unary("builtin::weaken", |ip, args| set_weak(ip, args, true)).aliasing(),
    unary("builtin::unweaken", |ip, args| set_weak(ip, args, false)).aliasing(),
    unary("builtin::is_weak", |ip, args| Ok(ip.arg_cell(args, 0).is_weak().into())).aliasing(),
    unary("builtin::ceil", |ip, args| round(ip, args, 1.0)),
    unary("builtin::floor", |ip, args| round(ip, args, -1.0)),
    unary("builtin::stringify", |ip, args| text(ip, args, 0).map(Value::from)),
    unary("builtin::trim", trim),
    unary("builtin::load_module", load_module),
];

#[inline(never)]
fn inspect(ip: &mut Interp, args: Args, property: fn(&Value) -> Value) -> Res<Value> {
    Ok(ip.args(args).first().map(property).into())
}

fn import(ip: &mut Interp, args: Args) -> Res<Value> {
    for index in 1..args.len() {
        let name = text(ip, args, index)?;
        if let Some(version) = name.bytes().strip_prefix(b":") {
            match super::versions::dotted(version).as_deref() {
                Some([5, 39..=super::versions::MINOR, ..]) => bring_into_scope(ip, BUNDLE.as_bytes())?,
                Some([5, ..39, ..]) => {}
                _ => die!(ip, "Invalid version bundle \"{}\"", slice(&name, 1..name.len())),
            }
        } else if SUBS.iter().any(|sub| sub.name.as_bytes().strip_prefix(b"builtin::") == Some(name.bytes())) {
            bring_into_scope(ip, name.bytes())?;
        } else {
            die!(ip, "'{name}' is not recognised as a builtin function");
        }
    }
    Ok(Value::UNDEF)
}

pub fn bring_into_scope(ip: &mut Interp, names: &[u8]) -> Res<()> {
    let (hints, key) = (ip.glob("\x08").hash(), "builtin".into());
    let mut all = ip.hash_get(&hints, &key)?.describe();
    all.push_bytes(b" ");
    all.push_bytes(names);
    ip.hash_set(&hints, &key, all.into())
}

fn indexed(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.want != Want::List {
        return Ok((2 * args.len()).into());
    }
    for index in 0..args.len() {
        let item = ip.take_arg(args, index);
        ip.push(index.into());
        ip.push(item);
    }
    Ok(Value::PUSHED)
}

fn set_weak(ip: &mut Interp, args: Args, weak: bool) -> Res<Value> {
    let cell = ip.arg_cell(args, 0);
    if weak && !cell.is_weak() && !cell.stored().is_reference() && !cell.stored().is_undef() {
        die!(ip, "Can't weaken a nonreference");
    } else if cell.has(Flags::READ_ONLY) {
        die!(ip, "Modification of a read-only value attempted");
    }
    cell.set_weak(weak);
    Ok(Value::PUSHED)
}

/// To the next whole number in the direction of `step`.
fn round(ip: &mut Interp, args: Args, step: f64) -> Res<Value> {
    let number = ip.arg_number(args, 0)?;
    let Number::Float(exact) = number else { return Ok(number.into()) };
    let whole = clib::trunc(exact);
    Ok(if (exact - whole) * step > 0.0 { whole + step } else { whole }.into())
}

fn trim(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = text(ip, args, 0)?;
    let is_kept = |code: u64| !u32::try_from(code).ok().and_then(char::from_u32).is_some_and(char::is_whitespace);
    let (mut start, mut end) = (None, 0);
    for (index, _) in text.chars().enumerate().filter(|&(_, code)| is_kept(code)) {
        (start, end) = (start.or(Some(index)), index + 1);
    }
    Ok(slice(&text, text.byte_offset(start.unwrap_or(0))..text.byte_offset(end)).into())
}

fn load_module(ip: &mut Interp, args: Args) -> Res<Value> {
    let name = argument(ip, args, 0);
    check_usage(ip, args, if name.is_undef() { usize::MAX } else { 1 }, "builtin::load_module(defined string)")?;
    let (module, mut file) = (text(ip, args, 0)?, Str::EMPTY);
    for part in module.bytes().split(|&byte| byte == b':').filter(|part| !part.is_empty()) {
        file.push_bytes(if file.is_empty() { b"" } else { b"/" });
        file.push_chars(part, module.is_utf8());
    }
    // A module's name must not lead out of the folders in `@INC`.
    if matches!(file.bytes(), [] | [b'.' | b'/', ..]) || file.bytes().windows(2).any(|pair| pair == b"/.") {
        die!(ip, "Bareword in require maps to disallowed filename \"{file}.pm\"");
    }
    file.push_bytes(b".pm");
    ip.require(&file).map(|_| name)
}
