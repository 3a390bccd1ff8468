//! The functions that change how a string is stored (`perldoc utf8`). They exist without `use utf8`.

use super::arguments::{argument, check_usage, integer, is_true};
use crate::{Args, Interp, NativeSub, Res, Str, Value, die};
use prt_bytecode::utf8;

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("utf8::is_utf8", is_utf8),
    NativeSub::new("utf8::valid", valid),
    NativeSub::new("utf8::upgrade", upgrade).aliasing(),
    NativeSub::new("utf8::downgrade", downgrade).aliasing(),
    NativeSub::new("utf8::encode", encode).aliasing(),
    NativeSub::new("utf8::decode", decode).aliasing(),
    NativeSub::new("utf8::native_to_unicode", same_code_point),
    NativeSub::new("utf8::unicode_to_native", same_code_point),
];

fn is_utf8(ip: &mut Interp, args: Args) -> Res<Value> {
    let value = argument(ip, args, 0);
    Ok(value.as_str().or_else(|| value.as_dual().map(|dual| dual.text())).is_some_and(Str::is_utf8).into())
}

fn valid(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = argument(ip, args, 0).describe();
    Ok((!text.is_utf8() || utf8::is_well_formed(text.bytes())).into())
}

fn same_code_point(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(integer(ip, args, 0)?.into())
}

/// Applies `change` to the first argument, and gives its result. Undef is left alone. With `keeps_characters`, so is a
/// constant, without an error.
#[inline(never)]
fn edit(ip: &mut Interp, args: Args, keeps_characters: bool, change: fn(&mut Str) -> Value) -> Res<Value> {
    check_usage(ip, args, 1, "utf8::function(sv)")?;
    let cell = ip.arg_cell(args, 0);
    let value = ip.get(&cell)?;
    if value.is_undef() || (keeps_characters && cell.has(crate::Flags::READ_ONLY)) {
        return Ok(change(&mut value.describe()));
    }
    drop(value);
    ip.edit_string(&cell, change)
}

fn upgrade(ip: &mut Interp, args: Args) -> Res<Value> {
    edit(ip, args, true, |text| {
        text.upgrade();
        text.len().into()
    })
}

fn downgrade(ip: &mut Interp, args: Args) -> Res<Value> {
    // A reference or a number must stay one.
    if !args.is_empty() && !ip.get(&ip.arg_cell(args, 0))?.describe().is_utf8() {
        return Ok(Value::TRUE);
    }
    let result = edit(ip, args, true, |text| text.downgrade().into())?;
    if result.truth() == Some(false) && !is_true(ip, args, 1)? {
        die!(ip, "Wide character in subroutine entry");
    }
    Ok(result)
}

fn encode(ip: &mut Interp, args: Args) -> Res<Value> {
    edit(ip, args, false, |text| {
        text.upgrade();
        text.set_utf8(false);
        Value::PUSHED
    })
}

fn decode(ip: &mut Interp, args: Args) -> Res<Value> {
    edit(ip, args, false, |text| {
        let is_valid = text.downgrade() && utf8::is_well_formed(text.bytes());
        if is_valid && !text.bytes().is_ascii() {
            text.set_utf8(true);
        }
        is_valid.into()
    })
}
