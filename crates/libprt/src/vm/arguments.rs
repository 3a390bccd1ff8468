//! Instructions that read a sub's arguments: from the list stack, unless `@_` has become a real array.

use super::{
    Cursor, Run, lists,
    variables::{vivified, vivify_of},
};
use crate::{Array, Interp, Op, Res, Str, Value, arrays, frame::Call, scope::Save};
use prt_bytecode::{Insn, Missing, Vivify, flag};

/// Argument `index`, if there is one and `@_` is not a real array.
#[inline(always)]
fn stacked<'a>(ip: &mut Interp, index: usize) -> Option<&'a Value> {
    let Call { next_arg, end_arg, args: None, .. } = **ip.frame() else { return None };
    if index < (end_arg - next_arg) as usize { Some(ip.stacked(next_arg as usize + index)?.place()) } else { None }
}

/// Its value, if copying is all that reading it takes.
#[inline(always)]
fn plain<'a>(ip: &mut Interp, index: usize) -> Option<&'a Value> {
    stacked(ip, index)?.plain()
}

/// `$_[index]`
#[inline(never)]
fn argument(ip: &mut Interp, index: i64) -> Res<Value> {
    let Some(args) = ip.stacked_args() else {
        let args = ip.args_array();
        return arrays::get(ip, &args, index);
    };
    let at = if index < 0 { index + args.len() as i64 } else { index };
    args.get(at as usize).cloned().map_or(Ok(Value::UNDEF), |place| ip.load(place.place()))
}

#[inline(always)]
pub(super) fn shift(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[inline(never)]
    fn in_general(ip: &mut Interp) -> Res<Value> {
        if ip.stacked_args().is_some_and(|args| args.is_empty()) {
            return Ok(Value::UNDEF);
        }
        let args = ip.args_array();
        arrays::edit(ip, &args, Op::Shift, 0..0)
    }
    let value = match plain(ip, 0) {
        Some(first) => {
            ip.frame().next_arg += 1;
            first.clone()
        }
        None => in_general(ip)?,
    };
    ip.write(insn.a, value)
}

/// The defined value that `ArgGet` reads, if that runs nothing.
#[inline(always)]
pub(super) fn seen<'a>(ip: &mut Interp, insn: &Insn) -> Option<&'a Value> {
    let index = ip.slot(insn.b).value().peek_as(Value::as_int)?;
    stacked(ip, index as usize)?.peek_as(Value::as_defined)
}

#[inline(never)]
pub(super) fn get_in_general(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
    if let Some(index) = ip.slot(insn.b).value().as_int()
        && vivify_of(insn) == Vivify::No
        && let Some(argument) = stacked(ip, index as usize)
    {
        let value = ip.load(&argument.clone())?;
        return ip.assign(insn.a, value).map(|()| Cursor::after(insn));
    }
    let (index, vivify) = (ip.fetch(insn.b)?, vivify_of(insn));
    let mut value = ip.int(&index).and_then(|at| argument(ip, at))?;
    if vivify != Vivify::No && value.is_undef() {
        let args = ip.args_array();
        let cell = arrays::alias(ip, &args, &index, Missing::Create)?.make_cell();
        value = vivified(ip, &cell, vivify)?;
    }
    ip.assign(insn.a, value).map(|()| Cursor::after(insn))
}

#[inline(never)]
pub(super) fn unpack(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let registers = Run(ip.slot(insn.a), insn.b);
    for index in 0..insn.b as usize {
        let value = match plain(ip, index) {
            Some(value) => value.clone(),
            None => argument(ip, index as i64)?,
        };
        registers.registers()[index] = value;
    }
    Ok(())
}

#[inline(always)]
fn len(ip: &mut Interp) -> Res<usize> {
    #[inline(never)]
    fn of_array(ip: &mut Interp) -> Res<usize> {
        let args = ip.args_array();
        arrays::len(ip, &args)
    }
    match **ip.frame() {
        Call { args: None, next_arg, end_arg, .. } => Ok(end_arg.saturating_sub(next_arg) as usize),
        _ => of_array(ip),
    }
}

#[inline(always)]
pub(super) fn count(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let count = len(ip)?;
    ip.write(insn.a, (count as i64).into())
}

#[inline(never)]
pub(super) fn push(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (base, as_aliases, skipped) = (ip.height(), lists::wants_aliases(ip, insn.a), insn.b as usize);
    let is_one = insn.flags & flag::FIXED != 0;
    let Some(len) = ip.stacked_args().map(|args| args.len()).filter(|&len| !is_one || skipped < len) else {
        let args = ip.args_array();
        if is_one {
            return arrays::alias(ip, &args, &skipped.into(), Missing::Defer).map(|alias| ip.push(alias));
        }
        arrays::push_elements(ip, &args, as_aliases)?;
        ip.drop_range(base, base + skipped);
        return Ok(());
    };
    let (first, mut all_plain) = (ip.frame().next_arg as usize, true);
    for at in first + skipped..first + if is_one { skipped + 1 } else { len } {
        let argument = &mut ip.stack[at];
        if as_aliases && argument.is_plain() {
            argument.make_cell();
        }
        let seen = Some(argument.peek_place()).filter(|seen| !as_aliases && seen.is_plain());
        all_plain &= seen.is_some();
        let item = seen.unwrap_or(argument).clone();
        ip.push(item);
    }
    if as_aliases || all_plain { Ok(()) } else { ip.settle(base) }
}

/// `local @_`
pub(super) fn localize(ip: &mut Interp) {
    let old = ip.args_array();
    ip.saves.push(Save::Args(old));
    ip.frame().args = Some(Array::new());
}

#[inline(never)]
pub(super) fn array(ip: &mut Interp, insn: &Insn) -> Res<()> {
    if insn.flags & flag::LVALUE != 0 {
        localize(ip);
    }
    let args = ip.args_array();
    ip.write(insn.a, args.into_thing())
}

#[inline(never)]
pub(super) fn check_arity(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[cold]
    fn refuse(ip: &mut Interp, insn: &Insn, count: usize) -> Res<()> {
        let (name, [least, most]) = (ip.frame().code().name(), [insn.a, insn.b].map(|bound| bound as usize));
        let (too, bound, at) = if count < least { ("few", least, "at least ") } else { ("many", most, "at most ") };
        let at = if least == most { "" } else { at };
        let mut message: Str = match (least..=most).contains(&count) {
            true => format_args!("Odd name/value argument for subroutine '{name}'").into(),
            false => {
                format_args!("Too {too} arguments for subroutine '{name}' (got {count}; expected {at}{bound})").into()
            }
        };
        if let Some((context, line)) = crate::builtins::caller::site(ip, 0) {
            message.push_str(&format_args!(" at {} line {line}.\n", context.file).into());
        }
        Err(ip.throw(message.into()))
    }
    let count = len(ip)?;
    let is_odd = insn.flags & flag::HASH != 0 && count.saturating_sub(insn.c as usize) % 2 == 1;
    if count < insn.a as usize || count > insn.b as usize || is_odd { refuse(ip, insn, count) } else { Ok(()) }
}
