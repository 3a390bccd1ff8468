//! What modules need from the interpreter's insides.
//!
//! Those in lower case are for prt's own pragmas. `split_on` and `code_point` spare them the `string` and `regex`
//! groups, which every program that uses a pragma would otherwise carry.

use super::arguments::{argument, check_usage, is_true, slice, text};
use crate::{Args, Code, Flags, Interp, NativeSub, Res, Str, Value, value::Implementation};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Internals::SvREADONLY", read_only).prototype("\\[$%@];$"),
    NativeSub::new("Internals::SvREFCNT", reference_count).prototype("\\[$%@];$").aliasing(),
    NativeSub::new("Internals::hv_clear_placeholders", clear_placeholders).prototype("\\%"),
    NativeSub::new("Internals::constant_sub", constant_sub),
    NativeSub::new("Internals::split_on", split_on),
    NativeSub::new("Internals::sub_attribute", sub_attribute),
    NativeSub::new("Internals::code_point", |ip, args| Ok(text(ip, args, 0)?.chars().next().into())),
    NativeSub::new("Internals::input_position", input_position),
    // Arguments and lists hold counts of what is in them.
    NativeSub::new("Internals::stack_refcounted", |_, _| Ok(1.into())),
    // Programs look for this sub to learn whether modules with native parts can be loaded.
    NativeSub::new("DynaLoader::boot_DynaLoader", |_, _| Ok(Value::TRUE)),
    NativeSub::new("overload::StrVal", plain_string),
    NativeSub::new("Internals::sub_name", |ip, args| Ok(argument(ip, args, 0).as_code().map(Code::name).into())),
];

fn read_only(ip: &mut Interp, args: Args) -> Res<Value> {
    check_usage(ip, args, 1, "Internals::SvREADONLY(SCALAR[, ON])")?;
    let (variable, on) = (argument(ip, args, 0), is_true(ip, args, 1)?);
    let header = variable.referent();
    header.filter(|_| args.len() > 1).inspect(|header| header.set_flag(Flags::READ_ONLY, on));
    Ok(header.is_some_and(|header| header.has(Flags::READ_ONLY)).into())
}

fn clear_placeholders(ip: &mut Interp, args: Args) -> Res<Value> {
    check_usage(ip, args, 1, "Internals::hv_clear_placeholders(hv)")?;
    argument(ip, args, 0).as_hash().inspect(|hash| hash.placeholders().table().reset(0));
    Ok(Value::PUSHED)
}

fn reference_count(ip: &mut Interp, args: Args) -> Res<Value> {
    // The argument's own reference does not count.
    Ok(ip
        .args(args)
        .first()
        .and_then(|reference| reference.peek().referent())
        .map(|header| header.count() as usize - 1)
        .into())
}

/// `constant_sub(NAME, LIST)`: a reference to a new sub that returns the list.
fn constant_sub(ip: &mut Interp, args: Args) -> Res<Value> {
    let name = text(ip, args, 0)?;
    let implementation = match ip.args(args.skip(1)) {
        [value] => Implementation::Constant(value.clone()),
        values => Implementation::ConstantList(values.into()),
    };
    Ok(Code::labelled(implementation, name, Some(Str::EMPTY)).into_reference())
}

/// `split_on(SEPARATOR, TEXT)`: all the pieces between an ASCII separator, or if that is empty, the characters.
fn split_on(ip: &mut Interp, args: Args) -> Res<Value> {
    let (mut separator, text) = (text(ip, args, 0)?, text(ip, args, 1)?);
    if text.is_utf8() {
        separator.upgrade()
    } else {
        _ = separator.downgrade()
    }
    let (mut start, mut at) = (0, 0);
    while let Some(rest @ [first, ..]) = text.bytes().get(at..) {
        let is_inside = text.is_utf8() && prt_bytecode::utf8::is_continuation(*first);
        if rest.starts_with(separator.bytes()) && !is_inside && (at > start || !separator.is_empty()) {
            ip.push(slice(&text, start..at).into());
            start = at + separator.len();
        }
        at = start.max(at + 1);
    }
    if !(separator.is_empty() && text.is_empty()) {
        ip.push(slice(&text, start..text.len()).into());
    }
    Ok(Value::PUSHED)
}

/// What messages say of the handle that was read last, as in `, <$fh> line 3`.
fn input_position(ip: &mut Interp, _: Args) -> Res<Value> {
    Ok(ip.services.io.and_then(|io| (io.input_position)(ip)).unwrap_or_default().into())
}

fn plain_string(ip: &mut Interp, args: Args) -> Res<Value> {
    let value = argument(ip, args, 0);
    Ok(if value.is_reference() { value.describe_reference() } else { value.describe() }.into())
}

/// `sub_attribute(CODE, NAME, VALUE)`: gives the attribute `lvalue`, `method` or `prototype`, and sets it to any value.
fn sub_attribute(ip: &mut Interp, args: Args) -> Res<Value> {
    let (name, is_on) = (text(ip, args, 1)?, is_true(ip, args, 2)?);
    let Some(code) = argument(ip, args, 0).as_code().cloned() else { crate::die!(ip, "Not a CODE reference") };
    if name.bytes() == b"prototype" {
        code.relabel(code.name(), Some(text(ip, args, 2)?));
        return Ok(Value::UNDEF);
    }
    let flag = if name.bytes() == b"lvalue" { Flags::LVALUE } else { Flags::METHOD };
    let was_on = code.has(flag);
    code.set_flag(flag, if args.len() > 2 { is_on } else { was_on });
    Ok(was_on.into())
}
