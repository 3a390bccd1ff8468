//! The operators that see their operands as strings.

use super::holds;
use crate::{Interp, Number, Res, Str, Value, Warning, die};
use prt_bytecode::BinaryOp::{self, *};

pub(super) fn apply(ip: &mut Interp, op: BinaryOp, left: &Value, right: &Value) -> Res<Value> {
    // `0 + $n eq $n` is how modules know a number. In perl the sum leaves a long float spelled as an integer too.
    if let (StrEq | StrNe, Some(whole), Some(float)) = (op, left.as_int(), right.as_float())
        && whole as f64 == float
        && whole.unsigned_abs() < 1 << 53
    {
        return Ok((op == StrEq).into());
    }
    let (mut left, right) = (ip.string(left)?, ip.string(right)?);
    Ok(match op {
        Concat => {
            left.push_str(&right);
            left.into()
        }
        StrCompare => (left.cmp(&right) as i64).into(),
        StrLt | StrGt | StrLe | StrGe | StrEq | StrNe => holds(op, Some(left.cmp(&right))).into(),
        _ => {
            let (left, right) = (as_bytes(ip, left, op.description())?, as_bytes(ip, right, op.description())?);
            let (short, long) = if left.len() < right.len() { (left, right) } else { (right, left) };
            let (mut result, other) = if matches!(op, BitAnd | StringAnd) { (short, long) } else { (long, short) };
            // As masks, the choice of operator leaves one loop that can be vectorised.
            let (if_both, if_one) = match op {
                BitAnd | StringAnd => (0xFF, 0),
                BitOr | StringOr => (0xFF, 0xFF),
                _ => (0, 0xFF),
            };
            for (byte, other) in result.bytes_mut().iter_mut().zip(other.bytes()) {
                *byte = (*byte & other & if_both) | ((*byte ^ other) & if_one);
            }
            result.into()
        }
    })
}

fn as_bytes(ip: &mut Interp, mut text: Str, operator: &str) -> Res<Str> {
    if !text.downgrade() {
        die!(ip, "Use of strings with code points over 0xFF as arguments to {operator} operator is not allowed");
    }
    Ok(text)
}

pub(super) fn complement(ip: &mut Interp, operand: &Value) -> Res<Value> {
    let text = ip.string(operand)?;
    let mut text = as_bytes(ip, text, "1's complement (~)")?;
    text.bytes_mut().iter_mut().for_each(|byte| *byte = !*byte);
    Ok(text.into())
}

/// `-"word"`, if the text is one that minus treats as text.
pub(super) fn negate(text: &Str) -> Option<Str> {
    let (sign, skipped) = match *text.bytes().first()? {
        b'_' | b'a'..=b'z' | b'A'..=b'Z' => ("-", 0),
        b'+' => ("-", 1),
        b'-' if !Number::parse(text.bytes()).is_clean => ("+", 1),
        _ => return None,
    };
    let mut negated = Str::from(sign);
    negated.push_chars(&text.bytes()[skipped..], text.is_utf8());
    Some(negated)
}

pub(super) fn repeat(ip: &mut Interp, text: &Str, count: Number) -> Res<Value> {
    let count = ip.repeat_count(count)?;
    let Some(len) = text.len().checked_mul(count).filter(|&len| len <= Str::MAX_LEN) else {
        die!(ip, "Out of memory in perl:repeat:string")
    };
    let mut result = Str::with_capacity(len, text.is_utf8());
    result.push_repeated(text.bytes().first().copied().unwrap_or(0), len);
    if (2..=len).contains(&text.len()) {
        let (bytes, mut done) = (result.bytes_mut(), text.len());
        bytes[..done].copy_from_slice(text.bytes());
        while done < len {
            bytes.copy_within(..done.min(len - done), done);
            done *= 2;
        }
    }
    Ok(result.into())
}

impl Interp {
    /// The right operand of `x`.
    pub(crate) fn repeat_count(&mut self, count: Number) -> Res<usize> {
        let problem = match usize::try_from(count.to_clamped()) {
            _ if !count.to_float().is_finite() => "Non-finite",
            Ok(count) => return Ok(count),
            Err(_) => "Negative",
        };
        self.warn(Warning::Numeric, format_args!("{problem} repeat count does nothing")).map(|()| 0)
    }
}
