//! `++` and `--`.

use super::arithmetic;
use crate::{Interp, Number, Res, Str, Value, Warning, overload};
use prt_bytecode::BinaryOp;

/// What a variable that holds the plain value `old` becomes.
pub(crate) fn step(ip: &mut Interp, old: &Value, is_up: bool) -> Res<Value> {
    if old.is_reference()
        && let Some(result) = overload::step(ip, old, is_up)?
    {
        return Ok(result);
    }
    if let Some(next) = old.as_str().filter(|_| is_up).and_then(magic_successor) {
        return Ok(next.into());
    }
    let number =
        if old.is_undef() || old.as_str().is_some_and(Str::is_empty) { Number::Int(0) } else { ip.number(old)? };
    let result = arithmetic::on_numbers(ip, BinaryOp::Add, number, Number::Int(if is_up { 1 } else { -1 }))?;
    if result.as_float().is_some_and(|float| float.is_finite() && float == number.to_float())
        && matches!(number, Number::Float(_))
    {
        ip.warn(
            Warning::Imprecision,
            format_args!(
                "Lost precision when {}crementing {} by 1",
                if is_up { "in" } else { "de" },
                Str::from(number)
            ),
        )?;
    }
    Ok(result)
}

/// The string after one made of letters and then digits: `az` gives `ba`, and `Zz` gives `AAa`.
pub(crate) fn magic_successor(text: &Str) -> Option<Str> {
    let letters = text.bytes().iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    if text.is_empty() || !text.bytes()[letters..].iter().all(u8::is_ascii_digit) {
        return None;
    }
    let mut next = text.clone();
    for byte in next.bytes_mut().iter_mut().rev() {
        *byte = match *byte {
            b'z' => b'a',
            b'Z' => b'A',
            b'9' => b'0',
            _ => {
                *byte += 1;
                return Some(next);
            }
        };
    }
    let mut longer = Str::new(&[next.bytes()[0].max(b'1')], false);
    longer.push_str(&next);
    Some(longer)
}
