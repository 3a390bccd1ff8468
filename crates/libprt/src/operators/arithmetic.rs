//! Arithmetic, bit operations and comparison on numbers. Integers stay integers for as long as 64 bits hold them.

use crate::{Interp, Number, Res, Value, clib, die};
use core::cmp::Ordering;
use prt_bytecode::BinaryOp::{self, *};

/// Both as floats, if one is a float and the other a float or an integer.
#[inline(always)]
fn floats(left: &Value, right: &Value) -> Option<(f64, f64)> {
    let Some(a) = left.as_float() else { return Some((left.as_int()? as f64, right.as_float()?)) };
    match right.as_float() {
        Some(b) => Some((a, b)),
        None => Some((a, right.as_int()? as f64)),
    }
}

/// From 1e15 up it shows whether a whole float was taken as an integer, so the general path decides.
#[inline(always)]
fn small(result: f64) -> Option<Value> {
    if result.abs() < 1e15 { Some(result.into()) } else { None }
}

/// The common cases of an operator, which need no conversion and cannot fail. With a constant `op`, it inlines to a
/// few instructions.
#[inline(always)]
pub(crate) fn quick(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    if let Some(a) = left.as_int()
        && let Some(b) = right.as_int()
    {
        return on_small_integers(op, a, b);
    }
    on_other_numbers(op, left, right)
}

/// The same for operands that are not both signed integers.
#[inline(always)]
pub(crate) fn on_other_numbers(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    if !matches!(op, Add | Subtract | Multiply | Divide) {
        return on_bits(op, left.as_bits()?, right.as_bits()?);
    }
    let (a, b) = floats(left, right)?;
    small(match op {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        _ => a / b,
    })
}

#[inline(always)]
pub(crate) fn on_small_integers(op: BinaryOp, a: i64, b: i64) -> Option<Value> {
    match op {
        Add => a.checked_add(b).map(Value::from),
        Subtract => a.checked_sub(b).map(Value::from),
        Multiply => a.checked_mul(b).map(Value::from),
        Divide if b != 0 && a.unsigned_abs() < 1 << 49 => {
            let quotient = a as f64 / b as f64;
            Some(if quotient as i64 as f64 == quotient { (quotient as i64).into() } else { quotient.into() })
        }
        Modulo if b > 0 && a >= 0 => Some(((a as u64 % b as u64) as i64).into()),

        _ => on_bits(op, a as u64, b as u64),
    }
}

#[inline(always)]
fn on_bits(op: BinaryOp, a: u64, b: u64) -> Option<Value> {
    Some(Value::from(match op {
        BitAnd | NumericAnd => a & b,
        BitOr | NumericOr => a | b,
        BitXor | NumericXor => a ^ b,
        ShiftLeft if b < 64 => a << b,
        ShiftRight if b < 64 => a >> b,
        _ => return None,
    }))
}

/// The order of two numbers that are not both integers.
#[inline(always)]
pub(crate) fn float_order(left: &Value, right: &Value) -> Option<Ordering> {
    let (a, b) = floats(left, right)?;
    a.partial_cmp(&b)
}

/// Whether the comparison `op` holds of operands in this order. NaN has no order.
#[inline(always)]
pub(crate) fn holds(op: BinaryOp, order: Option<Ordering>) -> bool {
    let Some(order) = order else { return op == Ne };
    match op {
        Lt | StrLt => order.is_lt(),
        Gt | StrGt => order.is_gt(),
        Le | StrLe => order.is_le(),
        Ge | StrGe => order.is_ge(),
        Eq | StrEq => order.is_eq(),
        _ => order.is_ne(),
    }
}

#[inline(always)]
pub(crate) fn compared(op: BinaryOp, order: Option<Ordering>) -> Value {
    if matches!(op, Compare | StrCompare) { order.map(|order| order as i64).into() } else { holds(op, order).into() }
}

pub(super) fn negate(number: Number) -> Number {
    let exact = if let Number::Float(_) = number { None } else { number.to_exact() };
    exact.and_then(|exact| Number::from_exact(-exact)).unwrap_or(Number::Float(-number.to_float()))
}

pub(super) fn on_numbers(ip: &mut Interp, op: BinaryOp, left: Number, right: Number) -> Res<Value> {
    let (exact, a, b) = (left.to_exact().zip(right.to_exact()), left.to_float(), right.to_float());
    let (integer, float) = match op {
        Add => (exact.map(|(a, b)| a + b), a + b),
        Subtract => (exact.map(|(a, b)| a - b), a - b),
        Multiply => (exact.and_then(|(a, b)| a.checked_mul(b)), a * b),
        Divide if b == 0.0 => die!(ip, "Illegal division by zero"),
        Divide => (exact.and_then(|(a, b)| exact_quotient(a, b)), a / b),
        Modulo => return modulo(ip, left, right),
        Power => return Ok(power(left, right).into()),
        ShiftLeft | ShiftRight => return Ok(shift(op, left.to_uint(), right.to_clamped(), false).into()),
        BitAnd | NumericAnd => return Ok((left.to_uint() & right.to_uint()).into()),
        BitOr | NumericOr => return Ok((left.to_uint() | right.to_uint()).into()),
        BitXor | NumericXor => return Ok((left.to_uint() ^ right.to_uint()).into()),
        _ => return Ok(compared(op, exact.map_or(a.partial_cmp(&b), |(a, b)| Some(a.cmp(&b))))),
    };
    Ok(integer.and_then(Number::from_exact).unwrap_or(Number::Float(float)).into())
}

fn exact_quotient(a: i128, b: i128) -> Option<i128> {
    let (dividend, divisor) = (a.unsigned_abs() as u64, b.unsigned_abs() as u64);
    // Perl divides as floats where that is exact, which shows once the quotient is long enough to print with an exponent.
    (dividend.checked_rem(divisor)? == 0 && (dividend > 1 << 53 || dividend / divisor < 1_000_000_000_000_000))
        .then(|| i128::from(dividend / divisor) * a.signum() * b.signum())
}

/// The result has the sign of the right operand.
fn modulo(ip: &mut Interp, left: Number, right: Number) -> Res<Value> {
    let split = |number: Number| match number {
        Number::Float(float) => (float.abs() < u64::MAX as f64).then(|| (float.abs() as u64, float < 0.0)),
        Number::Int(integer) => Some((integer.unsigned_abs(), integer < 0)),
        Number::Uint(integer) => Some((integer, false)),
    };
    if split(right).is_some_and(|(size, _)| size == 0) {
        die!(ip, "Illegal modulus zero");
    }
    let Some(((a, a_is_negative), (b, b_is_negative))) = split(left).zip(split(right)) else {
        let (a, b) = (clib::trunc(left.to_float()), clib::trunc(right.to_float()));
        let rest = clib::fmod(a, b);
        return Ok(if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }.into());
    };
    let rest = a.checked_rem(b).unwrap_or(0);
    let size = Number::from_exact(if rest != 0 && a_is_negative != b_is_negative { b - rest } else { rest }.into());
    Ok(size.map(|size| if b_is_negative { negate(size) } else { size }).into())
}

/// Exact where the base's bit length shows that the result fits; otherwise only as exact as a float.
fn power(base: Number, exponent: Number) -> Number {
    let exact = base.to_exact().zip(exponent.to_exact().and_then(|exponent| u32::try_from(exponent).ok()));
    let fits = |&(base, exponent): &(i128, u32)| {
        let size = base.unsigned_abs() as u64;
        !size.is_power_of_two() && u64::from(64 - size.leading_zeros()) * u64::from(exponent) <= 64
    };
    if let Some(result) =
        exact.filter(fits).and_then(|(base, exponent)| Number::from_exact(base.checked_pow(exponent)?))
    {
        return result;
    }
    let (x, y) = (base.to_float(), exponent.to_float());
    let result = Number::Float(if y == 2.0 { x * x } else { clib::pow(x, y) });
    exact.and(result.to_exact()).and_then(Number::from_exact).unwrap_or(result)
}

fn shift(op: BinaryOp, bits: u64, count: i64, is_signed: bool) -> u64 {
    let distance = count.unsigned_abs().min(64) as u32;
    if (op == ShiftLeft) == (count >= 0) {
        bits.checked_shl(distance).unwrap_or(0)
    } else if is_signed {
        (bits as i64 >> distance.min(63)) as u64
    } else {
        bits.checked_shr(distance).unwrap_or(0)
    }
}

/// Under `use integer`.
pub(super) fn on_integers(ip: &mut Interp, op: BinaryOp, left: Number, right: Number) -> Res<Value> {
    let (a, b) = (left.to_int(), right.to_int());
    match (wrapping(op, a, b), op) {
        (Some(result), _) => Ok(result.into()),
        (_, Divide) => die!(ip, "Illegal division by zero"),
        (_, Modulo) => die!(ip, "Illegal modulus zero"),
        (_, Power) => Ok(power(left, right).into()),
        _ => Ok(compared(op, Some(a.cmp(&b)))),
    }
}

/// The operators that give an integer under `use integer`, unless they divide by zero.
#[inline(always)]
pub(crate) fn wrapping(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    Some(match op {
        Add => a.wrapping_add(b),
        Subtract => a.wrapping_sub(b),
        Multiply => a.wrapping_mul(b),
        Divide if b != 0 => a.wrapping_div(b),
        Modulo if b != 0 => a.wrapping_rem(b),
        ShiftLeft | ShiftRight => shift(op, a as u64, b, true) as i64,
        BitAnd | NumericAnd => a & b,
        BitOr | NumericOr => a | b,
        BitXor | NumericXor => a ^ b,
        _ => return None,
    })
}

/// Arithmetic that needs all 64 bits and no sign, as hash functions and random generators do.
#[inline(always)]
pub(crate) fn on_unsigned(op: BinaryOp, left: &Value, right: &Value) -> Option<u64> {
    let unsigned = |value: &Value| value.as_bits().filter(|_| value.as_int().is_none_or(|signed| signed >= 0));
    match op {
        Add => unsigned(left)?.checked_add(unsigned(right)?),
        Subtract => unsigned(left)?.checked_sub(unsigned(right)?),
        Multiply => unsigned(left)?.checked_mul(unsigned(right)?),
        Modulo => unsigned(left)?.checked_rem(unsigned(right)?),
        _ => None,
    }
}
