//! Operators and tests on scalar operands.

use super::access::{is_constant, is_temporary, writable};
use crate::{Interp, Key, Number, Res, Value, operators, value::Dual};
use core::cmp::Ordering;
use prt_bytecode::{BinaryOp, Insn, Unary, flag};

#[inline(always)]
pub(super) fn operator(insn: &Insn) -> BinaryOp {
    BinaryOp::from_id(insn.x as u8).unwrap_or(BinaryOp::Add)
}

/// Replaces one of the two with what it holds, if either is a cell.
#[inline(always)]
fn look_through_cell(left: &mut &Value, right: &mut &Value) -> bool {
    if let Some(cell) = left.as_cell() {
        *left = cell.stored();
    } else if let Some(cell) = right.as_cell() {
        *right = cell.stored();
    } else {
        return false;
    }
    true
}

/// An instruction that is only ever the operator `op`.
#[inline(always)]
pub(super) fn arithmetic(ip: &mut Interp, insn: &Insn, op: BinaryOp) -> Res<()> {
    let (mut left, mut right) = (ip.slot(insn.b).value(), ip.slot(insn.c).value());
    let result = loop {
        if let Some(a) = left.as_int()
            && let Some(b) = right.as_int()
        {
            return match operators::on_small_integers(op, a, b) {
                Some(result) => ip.write(insn.a, result),
                None => binary(ip, insn),
            };
        }
        core::hint::cold_path();
        if let Some(result) = operators::on_other_numbers(op, left, right) {
            break if insn.flags & flag::INTEGER == 0 { Some(result) } else { None };
        }
        if !look_through_cell(&mut left, &mut right) {
            break None;
        }
    };
    match result {
        Some(result) => ip.write(insn.a, result),
        None => binary(ip, insn),
    }
}

/// The same for the test of a jump.
#[inline(always)]
pub(super) fn compare_numbers(ip: &mut Interp, insn: &Insn, op: BinaryOp) -> Res<bool> {
    let (mut left, mut right) = (ip.slot(insn.a).value(), ip.slot(insn.b).value());
    loop {
        if let Some(a) = left.as_int()
            && let Some(b) = right.as_int()
        {
            return Ok(operators::holds(op, Some(a.cmp(&b))));
        }
        core::hint::cold_path();
        if let Some(order) = operators::float_order(left, right)
            && insn.flags & flag::INTEGER == 0
        {
            return Ok(operators::holds(op, Some(order)));
        }
        if !look_through_cell(&mut left, &mut right) {
            return compare(ip, insn);
        }
    }
}

#[inline(never)]
fn apply_in_general(ip: &mut Interp, insn: &Insn, left: u32, right: u32) -> Res<Value> {
    let values = (ip.read(left)?, ip.read(right)?);
    ip.met_non_numeric = false;
    let result = operators::apply(ip, operator(insn), &values.0, &values.1, insn.flags)?;
    if insn.flags & flag::NUMIFY != 0 || ip.met_non_numeric {
        [left, right].into_iter().for_each(|operand| numify(ip, insn, operand));
    }
    Ok(result)
}

/// Has a lexical string remember that it was used as a number, where that shows: in `&` and `++`, and in warning once.
#[cold]
fn numify(ip: &mut Interp, insn: &Insn, operand: u32) {
    if is_temporary(operand) || is_constant(operand) || operator(insn) == BinaryOp::Repeat {
        return;
    }
    let Some(place) = writable(ip.slot(operand).edit()) else { return };
    if let Some((text, numeral)) = place.as_str().map(|text| (text.clone(), Number::parse(text.bytes())))
        && (insn.flags & flag::NUMIFY != 0 || !numeral.is_clean)
    {
        *place = Dual::pair(numeral.number, text);
    }
}

/// `operators::quick` for the instruction's operator, out of line.
#[inline(never)]
pub(super) fn quick(insn: &Insn, left: &Value, right: &Value) -> Option<Value> {
    operators::quick(operator(insn), left, right)
}

/// The operand as a number, if reading it as one has no effect.
#[inline(always)]
fn number_in(value: &Value, insn: &Insn) -> Option<Number> {
    if let Some(number) = value.as_number() {
        return Some(number);
    }
    match value.as_str() {
        Some(text) if insn.flags & flag::NUMIFY == 0 => Number::parse_plain(text.bytes()),
        _ => Some(Number::Int(value.as_bool()?.into())),
    }
}

/// The result of an arithmetic operator or a numeric comparison, in the cases that cannot fail.
#[inline(always)]
fn on_numbers(insn: &Insn, op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    use BinaryOp::*;
    let is_integer = insn.flags & flag::INTEGER != 0;
    match (op, left.as_int(), right.as_int()) {
        (Lt | Gt | Le | Ge | Eq | Ne | Compare, Some(a), Some(b)) => Some(operators::compared(op, Some(a.cmp(&b)))),
        (_, a, b) if is_integer => Some(operators::wrapping(op, a?, b?)?.into()),
        (Lt | Gt | Le | Ge | Eq | Ne | Compare, ..) => {
            Some(operators::compared(op, Some(operators::float_order(left, right)?)))
        }
        (Modulo, Some(a), Some(b @ 1..)) => Some(a.rem_euclid(b).into()),
        _ => operators::quick(op, left, right),
    }
}

/// Any binary operator on two operands, which are used up.
#[inline(never)]
fn apply(ip: &mut Interp, insn: &Insn, left: u32, right: u32) -> Res<Value> {
    use BinaryOp::*;
    let (op, a, b) = (operator(insn), ip.peek(left), ip.peek(right));
    let result = match op {
        StrEq | StrNe | StrLt | StrGt | StrLe | StrGe | StrCompare
            if let (Some(a), Some(b)) = (a.as_str(), b.as_str()) =>
        {
            let order = if matches!(op, StrEq | StrNe) {
                if a == b { Ordering::Equal } else { Ordering::Less }
            } else {
                a.cmp(b)
            };
            operators::compared(op, Some(order))
        }
        BitAnd | BitOr | BitXor | NumericAnd | NumericOr | NumericXor | ShiftLeft | ShiftRight
            if let Some(result) = on_bits(insn, op, a, b) =>
        {
            result
        }
        Add | Subtract | Multiply | Divide | Modulo | Power | Lt | Gt | Le | Ge | Eq | Ne | Compare
            if let Some(a) = number_in(a, insn)
                && let Some(b) = number_in(b, insn) =>
        {
            match on_numbers(insn, op, &a.into(), &b.into()) {
                Some(result) => result,
                None => operators::on_numbers(ip, op, a, b, insn.flags)?,
            }
        }
        _ => return apply_in_general(ip, insn, left, right),
    };
    if is_temporary(left | right) {
        ip.release(left);
        ip.release(right);
    }
    Ok(result)
}

/// The dispatch loop has done these itself, unless they are under `use integer`.
#[inline(always)]
fn on_bits(insn: &Insn, op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    if insn.flags & flag::INTEGER == 0 {
        None
    } else {
        Some(operators::wrapping(op, left.as_int()?, right.as_int()?)?.into())
    }
}

#[inline(never)]
pub(super) fn binary(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let unsigned = operators::on_unsigned(operator(insn), ip.peek(insn.b), ip.peek(insn.c));
    let result = match unsigned {
        Some(result) if insn.flags & flag::INTEGER == 0 => result.into(),
        _ => apply(ip, insn, insn.b, insn.c)?,
    };
    ip.write(insn.a, result)
}

/// `Binary`, whose commonest use is to compare integers.
#[inline(always)]
pub(super) fn any_operator(ip: &mut Interp, insn: &Insn) -> Res<()> {
    use BinaryOp::*;
    match (ip.slot(insn.b).value().as_int(), ip.slot(insn.c).value().as_int()) {
        (Some(a), Some(b)) if let op @ (Lt | Gt | Le | Ge | Eq | Ne | Compare) = operator(insn) => {
            ip.write(insn.a, operators::compared(op, Some(a.cmp(&b))))
        }
        _ => binary(ip, insn),
    }
}

#[inline(never)]
pub(super) fn compare(ip: &mut Interp, insn: &Insn) -> Res<bool> {
    let result = apply(ip, insn, insn.a, insn.b)?;
    match result.as_bool() {
        Some(holds) => Ok(holds),
        None => ip.truth_slow(&result),
    }
}

/// The outcome of `eq` or `ne` on two strings of bytes, which are used up, if no bytes in a buffer need comparing.
#[inline(always)]
pub(super) fn compare_short(ip: &mut Interp, insn: &Insn) -> Option<bool> {
    let (left, right, is_eq) = (ip.peek(insn.a), ip.peek(insn.b), insn.x == BinaryOp::StrEq as u16);
    if !(is_eq || insn.x == BinaryOp::StrNe as u16) || !right.is_short_bytes() {
        return None;
    }
    // In a key's form, a string of bytes that is short enough to be equal is inline too.
    let is_same = Key::view(left)?.as_value().is_identical(right);
    if is_temporary(insn.a | insn.b) {
        ip.release(insn.a);
        ip.release(insn.b);
    }
    Some(is_same == is_eq)
}

#[inline(always)]
pub(super) fn is_true(ip: &mut Interp, operand: u32) -> Res<bool> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, operand: u32) -> Res<bool> {
        if let Some(truth) = Some(ip.peek(operand)).filter(|value| value.is_plain()).and_then(Value::truth) {
            ip.release(operand);
            return Ok(truth);
        }

        let value = ip.read(operand)?;
        let truth = ip.is_true(&value);
        ip.retire(value);
        truth
    }
    let value = ip.slot(operand).value();
    match value.as_word() {
        Some(word) => Ok(word != 0),
        None if matches!(value.referent(), Some(header) if header.class().is_none()) => {
            ip.release(operand);
            Ok(true)
        }
        None => in_general(ip, operand),
    }
}

#[inline(always)]
pub(super) fn is_defined(ip: &mut Interp, operand: u32) -> Res<bool> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, operand: u32) -> Res<bool> {
        ip.read(operand).map(|value| !value.is_undef())
    }
    let value = ip.slot(operand).value();
    let Some(value) = value.plain() else { return in_general(ip, operand) };
    let is_defined = !value.is_undef();
    if is_temporary(operand) {
        ip.slot(operand).edit().clear();
    }
    Ok(is_defined)
}

#[inline(never)]
pub(super) fn unary(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, insn: &Insn) -> Res<()> {
        let operand = ip.fetch(insn.b)?;
        let result = operators::unary(ip, Unary::from_id(insn.x), &operand, insn.flags)?;
        ip.assign(insn.a, result)
    }
    let (operand, is_integer) = (ip.peek(insn.b), insn.flags & flag::INTEGER != 0);
    let result = match (Unary::from_id(insn.x), operand.as_int()) {
        (Unary::Not, _) if let Some(truth) = operand.truth() => (!truth).into(),
        (Unary::Defined, _) if operand.is_plain() && operand.as_code().is_none() => (!operand.is_undef()).into(),
        (Unary::Negate, Some(number)) if number != i64::MIN => (-number).into(),
        (Unary::Negate, None) if !is_integer && let Some(number) = operand.as_float() => (-number).into(),
        (Unary::Complement | Unary::NumericComplement, Some(number)) if !is_integer => (!number as u64).into(),
        _ => return in_general(ip, insn),
    };
    ip.release(insn.b);
    ip.write(insn.a, result)
}

/// Adds `step`, which is 1 or -1, to a variable that holds an integer or undef, and gives the old value.
#[inline(always)]
pub(super) fn step_integer(variable: &mut Value, step: u16) -> Option<i64> {
    let place = if variable.as_int().is_some() { variable } else { writable(variable)? };
    let old = match place.as_int() {
        Some(old) => old,
        None if step == 1 && place.is_undef() => 0,
        None => return None,
    };
    place.overwrite(old.checked_add((step as i16).into())?.into());
    Some(old)
}

/// Gives the old value.
#[inline(never)]
pub(super) fn increment(ip: &mut Interp, operand: u32, step: u16) -> Res<Value> {
    let old = ip.fetch(operand)?;
    let new = operators::step(ip, &old, step == 1)?;
    ip.assign(operand, new).map(|()| old_value(old, step))
}

/// What a postfix step gives: undef counts as 0 for `++`, but not for `--`.
pub(super) fn old_value(old: Value, step: u16) -> Value {
    if old.is_undef() && step == 1 { 0.into() } else { old }
}

#[inline(always)]
pub(super) fn post_increment(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let old = match step_integer(ip.slot(insn.b).edit(), insn.x) {
        Some(old) => old.into(),
        None => increment(ip, insn.b, insn.x)?,
    };
    ip.write(insn.a, old)
}
