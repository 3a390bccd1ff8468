//! Perl's operators on plain values (perlop).

mod arithmetic;
mod increment;
mod strings;

pub(crate) use arithmetic::{
    compared, float_order, holds, on_other_numbers, on_small_integers, on_unsigned, quick, wrapping,
};
pub(crate) use increment::{magic_successor, step};

use crate::{Interp, Number, Res, Str, Value, overload};
use prt_bytecode::{BinaryOp, Unary, flag};

#[inline(never)]
pub(crate) fn binary(ip: &mut Interp, op: BinaryOp, left: &Value, right: &Value) -> Res<Value> {
    apply(ip, op, left, right, 0)
}

/// `flags` may have [`flag::ASSIGN`] and [`flag::INTEGER`].
#[inline(always)]
pub(crate) fn apply(ip: &mut Interp, op: BinaryOp, left: &Value, right: &Value, flags: u8) -> Res<Value> {
    if (left.is_reference() || right.is_reference())
        && !matches!(op, BinaryOp::Xor | BinaryOp::Isa)
        && let Some(result) = overload::binary(ip, op, left, right, flags & flag::ASSIGN != 0)?
    {
        return Ok(result);
    }
    without_overloading(ip, op, left, right, flags)
}

#[inline(never)]
fn without_overloading(ip: &mut Interp, op: BinaryOp, left: &Value, right: &Value, flags: u8) -> Res<Value> {
    use BinaryOp::*;
    let is_assignment = flags & flag::ASSIGN != 0;
    let (zero, empty) = (Value::from(0), Value::from(Str::EMPTY));
    let is_textual = matches!(op, BitAnd | BitOr | BitXor) && !left.is_numeric() && !right.is_numeric();
    let left = match op {
        _ if !(is_assignment && left.is_undef()) => left,
        Concat | StringOr | StringXor => &empty,
        BitOr | BitXor if is_textual => &empty,
        Add | Subtract | BitOr | BitXor | NumericOr | NumericXor => &zero,
        _ => left,
    };
    match op {
        Xor => Ok((ip.is_true(left)? != ip.is_true(right)?).into()),
        Isa => isa(ip, left, right),
        Repeat => {
            let (count, text) = (ip.number(right)?, ip.string(left)?);
            strings::repeat(ip, &text, count)
        }
        Concat | StrLt | StrGt | StrLe | StrGe | StrEq | StrNe | StrCompare | StringAnd | StringOr | StringXor => {
            strings::apply(ip, op, left, right)
        }
        _ if is_textual => strings::apply(ip, op, left, right),
        _ => {
            let (right, left) = (ip.number(right)?, ip.number(left)?);
            on_numbers(ip, op, left, right, flags)
        }
    }
}

#[inline]
pub(crate) fn on_numbers(ip: &mut Interp, op: BinaryOp, left: Number, right: Number, flags: u8) -> Res<Value> {
    if flags & flag::INTEGER != 0 {
        arithmetic::on_integers(ip, op, left, right)
    } else {
        arithmetic::on_numbers(ip, op, left, right)
    }
}

fn isa(ip: &mut Interp, object: &Value, class: &Value) -> Res<Value> {
    if object.referent().and_then(|header| header.class()).is_none() {
        return Ok(Value::FALSE);
    }
    let answer =
        ip.call_method("isa", &[object.clone(), class.clone()], crate::Want::Scalar)?.pop().unwrap_or_default();
    ip.is_true(&answer).map(Value::from)
}

#[inline(never)]
pub(crate) fn unary(ip: &mut Interp, op: Unary, operand: &Value, flags: u8) -> Res<Value> {
    let symbol = match op {
        Unary::Defined => return Ok(operand.as_thing().map_or(!operand.is_undef(), crate::Code::is_defined).into()),
        Unary::Stringify => return ip.string(operand).map(Value::from),
        Unary::Bytes => return Ok(operand.as_str().map_or_else(|| operand.clone(), |text| text.bytes().into())),
        Unary::Not => "!",
        Unary::Negate => "neg",
        Unary::Complement | Unary::NumericComplement => "~",
        Unary::StringComplement => "~.",
    };
    if operand.is_reference()
        && let Some(result) = overload::unary(ip, symbol, operand)?
    {
        return Ok(result);
    }
    let is_integer = flags & flag::INTEGER != 0;
    Ok(match op {
        Unary::Not => (!ip.is_true(operand)?).into(),
        Unary::Negate => match operand.as_str().and_then(strings::negate) {
            Some(text) => text.into(),
            None if is_integer => ip.number(operand)?.to_int().wrapping_neg().into(),
            None => arithmetic::negate(ip.number(operand)?).into(),
        },
        Unary::StringComplement => strings::complement(ip, operand)?,
        Unary::Complement if operand.as_str().is_some() => strings::complement(ip, operand)?,
        _ if is_integer => (!ip.number(operand)?.to_int()).into(),
        _ => (!ip.number(operand).map(Number::to_uint)?).into(),
    })
}
