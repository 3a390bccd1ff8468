//! Scalar::Util.

use crate::sub_util;
use libprt::{Args, Flags, Glob, Interp, NativeSub, Op, OpFn, OpSite, Res, Value, Want, Warning, die, value::Dual};

const fn unary(name: &'static str, run: OpFn) -> NativeSub {
    NativeSub::new(name, run).prototype("$")
}

pub const SUBS: &[NativeSub] = &[
    unary("Scalar::Util::blessed", blessed),
    unary("Scalar::Util::reftype", reftype),
    unary("Scalar::Util::refaddr", refaddr),
    unary("Scalar::Util::weaken", weaken).aliasing(),
    unary("Scalar::Util::unweaken", unweaken).aliasing(),
    unary("Scalar::Util::isweak", |ip, args| Ok(ip.arg_cell(args, 0).is_weak().into())).aliasing(),
    unary("Scalar::Util::readonly", readonly).aliasing(),
    unary("Scalar::Util::isdual", isdual),
    unary("Scalar::Util::isvstring", isvstring),
    unary("Scalar::Util::looks_like_number", looks_like_number),
    unary("Scalar::Util::openhandle", openhandle),
    // There is no taint mode, and without it nothing is tainted.
    unary("Scalar::Util::tainted", |_, _| Ok(0.into())),
    NativeSub::new("Scalar::Util::dualvar", dualvar).prototype("$$"),
    NativeSub::new("Scalar::Util::set_prototype", set_prototype).prototype("&$"),
];

fn reference_arg<'a>(ip: &'a Interp, args: Args) -> Option<&'a Value> {
    ip.args(args).first().filter(|value| value.is_reference())
}

fn blessed(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(reference_arg(ip, args).and_then(|value| Some(value.header()?.class()?.name().clone())).into())
}

fn reftype(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(reference_arg(ip, args).and_then(Value::type_name).into())
}

fn refaddr(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(reference_arg(ip, args).and_then(|value| Some(value.header()?.address())).into())
}

fn weaken(ip: &mut Interp, args: Args) -> Res<Value> {
    set_weak(ip, args, true)
}

fn unweaken(ip: &mut Interp, args: Args) -> Res<Value> {
    set_weak(ip, args, false)
}

fn set_weak(ip: &mut Interp, args: Args, weak: bool) -> Res<Value> {
    let cell = ip.arg_cell(args, 0);
    let value = ip.get(&cell)?;
    if value.is_undef() {
        return Ok(Value::PUSHED);
    } else if !value.is_reference() {
        die!(ip, "Can't {}weaken a nonreference", if weak { "" } else { "un" });
    } else if cell.is_weak() == weak {
        ip.warn(Warning::Misc, format_args!("Reference is {} weak", if weak { "already" } else { "not" }))?;
    } else if cell.has(Flags::READ_ONLY) {
        die!(ip, "Modification of a read-only value attempted");
    }
    cell.set_weak(weak);
    Ok(Value::PUSHED)
}

fn readonly(ip: &mut Interp, args: Args) -> Res<Value> {
    // What perl returns is its own flag bit.
    Ok(if ip.arg_cell(args, 0).has(Flags::READ_ONLY) { 0x800_0000 } else { 0 }.into())
}

fn dualvar(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(Dual::pair(ip.arg_number(args, 0)?, ip.arg_str(args, 1)?))
}

fn isdual(ip: &mut Interp, args: Args) -> Res<Value> {
    let value = ip.take_arg(args, 0);
    Ok((value.as_bool().is_some() || value.as_dual().is_some_and(|dual| dual.number().is_some())).into())
}

fn isvstring(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(ip.take_arg(args, 0).as_dual().is_some_and(|dual| dual.version_literal().is_some()).into())
}

fn looks_like_number(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut value = ip.take_arg(args, 0);
    if value.is_reference() {
        for conversion in ["0+", "\"\"", "bool"] {
            if let Some(converted) = ip.overloaded(&value, conversion, Value::UNDEF)? {
                value = converted;
                break;
            }
        }
    }
    Ok(value.looks_like_number().into())
}

fn openhandle(ip: &mut Interp, args: Args) -> Res<Value> {
    let handle = ip.take_arg(args, 0);
    let referred = handle.as_ref().map_or(Ok(handle.clone()), |cell| ip.get(cell))?;
    let Some(io) = referred.as_glob().map_or(handle.as_io().cloned(), Glob::io) else { return Ok(Value::UNDEF) };
    if io.tied_to().is_some() {
        return Ok(handle);
    }
    // Without the `io` group, no handle has a state.
    if io.state().get().is_undef() {
        return Ok(Value::UNDEF);
    }
    let base = ip.height();
    ip.push(io.into_reference());
    let descriptor = ip.call_op(Op::Fileno, &OpSite::default(), base, Want::Scalar)?;
    Ok(if descriptor.is_undef() { descriptor } else { handle })
}

fn set_prototype(ip: &mut Interp, args: Args) -> Res<Value> {
    sub_util::change_prototype(ip, ip.arg(args, 0), &ip.arg(args, 1))
}
