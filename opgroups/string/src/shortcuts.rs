//! The commonest cases of the smallest ops: outside `use bytes`, with integer positions that lie inside the string.

use crate::{index, quotemeta, substr, vec};
use libprt::{Interp, Op, Str, Value, bytecode::utf8};

pub fn install(ip: &mut Interp) {
    ip.add_shortcut(Op::Substr, substr::shortcut);
    ip.add_shortcut(Op::Vec, vec::shortcut);
    ip.add_shortcut(Op::Quotemeta, quotemeta::shortcut);
    ip.add_shortcut(Op::Index, |operands| {
        let (text, wanted) = (bytes(operands.first()?)?, bytes(operands.get(1)?)?);
        let start = operands.get(2).map_or(Some(0), |start| usize::try_from(start.as_int()?).ok())?;
        Some(index::find(text.get(start..)?, wanted).map_or(-1, |found| (start + found) as i64).into())
    });
    ip.add_shortcut(Op::Rindex, |operands| {
        let &[text, wanted] = operands else { return None };
        Some(index::find_last(bytes(text)?, bytes(wanted)?).map_or(-1, |found| found as i64).into())
    });
    ip.add_shortcut(Op::Ord, |operands| {
        let text = operands.first()?.as_str()?;
        Some(utf8::chars(text.bytes(), text.is_utf8()).next().unwrap_or(0).into())
    });
    ip.add_shortcut(Op::Chr, |operands| {
        Some(Str::new(&[u8::try_from(operands.first()?.as_int()?).ok()?], false).into())
    });
    ip.add_shortcut(Op::Hex, |operands| {
        let digits = bytes(operands.first()?).filter(|digits| digits.len() <= 8)?;
        digits.iter().try_fold(0, |sum, &digit| Some(sum << 4 | char::from(digit).to_digit(16)?)).map(Value::from)
    });
    ip.add_shortcut(Op::Lc, |operands| map_all_ascii(operands, false));
    ip.add_shortcut(Op::Uc, |operands| map_all_ascii(operands, true));
    ip.add_shortcut(Op::Ucfirst, |operands| map_ascii(operands, true, 1));
}

#[inline(always)]
pub fn bytes(operand: &Value) -> Option<&[u8]> {
    operand.as_str().filter(|text| !text.is_utf8()).map(Str::bytes)
}

/// Maps the first `count` characters of a short string of ASCII.
#[inline(always)]
fn map_ascii(operands: &[&Value], to_upper: bool, count: usize) -> Option<Value> {
    operands.first()?.as_str()?.map_short_ascii(to_upper, count).map(Value::from)
}

#[inline(always)]
fn map_all_ascii(operands: &[&Value], to_upper: bool) -> Option<Value> {
    #[inline(never)]
    fn of_any_length(text: &Str, to_upper: bool) -> Option<Value> {
        let mut text = text.bytes().is_ascii().then(|| text.clone())?;
        if to_upper {
            text.bytes_mut().make_ascii_uppercase()
        } else {
            text.bytes_mut().make_ascii_lowercase()
        }
        Some(text.into())
    }
    map_ascii(operands, to_upper, 15).or_else(|| of_any_length(operands.first()?.as_str()?, to_upper))
}
