//! The commonest cases of the smallest ops: on bytes, with integer positions that lie inside the string.

use libprt::{Interp, Op, Str, Value};

pub fn install(ip: &mut Interp) {
    ip.add_shortcut(Op::Substr, substr);
    ip.add_shortcut(Op::Index, index);
    ip.add_shortcut(Op::Ord, |operands| {
        Some(bytes(operands.first()?)?.first().map_or(0, |&byte| u32::from(byte)).into())
    });
    ip.add_shortcut(Op::Chr, |operands| {
        Some(Str::new(&[u8::try_from(operands.first()?.as_int()?).ok()?], false).into())
    });
}

#[inline(always)]
fn bytes(operand: &Value) -> Option<&[u8]> {
    operand.as_str().filter(|text| !text.is_utf8()).map(Str::bytes)
}

fn substr(operands: &[&Value]) -> Option<Value> {
    let (text, offset) = (bytes(operands.first()?)?, operands.get(1)?.as_int()?);
    let rest = text.get(usize::try_from(if offset < 0 { offset + text.len() as i64 } else { offset }).ok()?..)?;
    let len = operands.get(2).map_or(Some(usize::MAX), |len| usize::try_from(len.as_int()?).ok())?;
    Some(rest[..len.min(rest.len())].into())
}

/// A search for one byte.
fn index(operands: &[&Value]) -> Option<Value> {
    let (text, &[wanted]) = (bytes(operands.first()?)?, bytes(operands.get(1)?)?) else { return None };
    let start = operands.get(2).map_or(Some(0), |start| usize::try_from(start.as_int()?).ok())?;
    Some(memchr::memchr(wanted, text.get(start..)?).map_or(-1, |found| (start + found) as i64).into())
}
