//! Concatenation and interpolation: one allocation for any number of parts, and none when appending fits.

use super::access::{is_temporary, writable};
use crate::{
    Interp, Res, Str, Value, operators, overload,
    value::{Scratch, Space},
};
use alloc::vec::Vec;
use prt_bytecode::{BinaryOp, Insn, flag};

/// Calls `visit` with each operand but the first `skipped`, until it gives false.
#[inline(always)]
fn all_operands(carriers: &[Insn], mut skipped: u16, mut visit: impl FnMut(u32) -> bool) -> bool {
    carriers.iter().all(|carrier| {
        let operands = [carrier.a, carrier.b, carrier.c];
        operands[..carrier.x.min(3).into()]
            .iter()
            .skip(core::mem::take(&mut skipped).into())
            .all(|&operand| visit(operand))
    })
}

#[inline(never)]
pub(super) fn concat(ip: &mut Interp, insn: &Insn, carriers: &[Insn]) -> Res<()> {
    let (mut space, is_append) = (Space::default(), insn.flags & flag::ASSIGN != 0);
    let (mut scratch, mut owns_parts) = (Scratch::new(&mut space), false);
    for carrier in carriers {
        let (mut operand, mut next, mut left) = (carrier.a, carrier.b, carrier.x);
        loop {
            let part = ip.slot(operand).value();
            owns_parts |= part.is_counted() && is_temporary(operand);
            if !scratch.push(part.peek()) {
                return at_length(ip, insn, carriers);
            }
            if left <= 1 {
                break;
            }
            (operand, next, left) = (next, carrier.c, left - 1);
        }
    }
    let Some((bytes, is_utf8)) = scratch.text() else { return at_length(ip, insn, carriers) };
    if is_append {
        let Some(text) = appendable(ip.slot(insn.a).edit()) else { return in_general(ip, insn, carriers) };
        text.push_chars(bytes, is_utf8);
    }
    if owns_parts {
        all_operands(carriers, 0, |operand| {
            ip.release(operand);
            true
        });
    }
    if is_append { Ok(()) } else { ip.write(insn.a, Str::new(bytes, is_utf8).into()) }
}

/// Strings and numbers that are too long for a [`Scratch`], or in different encodings.
#[inline(never)]
fn at_length(ip: &mut Interp, insn: &Insn, carriers: &[Insn]) -> Res<()> {
    let (target, is_append) = (ip.peek(insn.a), insn.flags & flag::ASSIGN != 0);
    // `$x = $x . ...` appends as well.
    let continues = !is_append
        && !is_temporary(insn.a)
        && carriers.first().is_some_and(|first| first.a == insn.a)
        && target.as_str().is_some();
    let (in_place, mut len) = (is_append || continues, 0);
    let changing = if in_place { core::ptr::from_ref(target) } else { core::ptr::null() };
    let is_simple = all_operands(carriers, continues.into(), |operand| {
        let part = ip.peek(operand);
        part.as_str()
            .map(Str::len)
            .or_else(|| part.as_number().map(|_| 4))
            .inspect(|part_len| len += part_len)
            .is_some()
            && !core::ptr::eq(part, changing)
    });
    // A long result gets room for a whole short string past its end, which makes each append two stores.
    let mut fresh = if in_place || len <= 15 { Str::EMPTY } else { Str::with_capacity(len + 12, false) };
    let text = if in_place && is_simple { appendable(ip.slot(insn.a).edit()) } else { Some(&mut fresh) };
    let Some(text) = text.filter(|_| is_simple) else { return in_general(ip, insn, carriers) };
    all_operands(carriers, continues.into(), |operand| {
        text.push_simple(ip.peek(operand));
        ip.release(operand);
        true
    });
    if in_place { Ok(()) } else { ip.write(insn.a, fresh.into()) }
}

/// The variable's string, if changing it in place is all that `.=` takes.
#[inline(always)]
pub(super) fn appendable(variable: &mut Value) -> Option<&mut Str> {
    variable.as_cell().inspect(|cell| cell.set_position(None));
    let place = writable(variable)?;
    if place.is_undef() {
        *place = Str::EMPTY.into();
    }
    Str::view_mut(place)
}

#[inline(never)]
fn in_general(ip: &mut Interp, insn: &Insn, carriers: &[Insn]) -> Res<()> {
    let operands = carriers.iter().flat_map(|carrier| [carrier.a, carrier.b, carrier.c]).take(insn.b as usize);
    let parts = operands.map(|operand| ip.fetch(operand));
    let mut parts = parts.collect::<Res<Vec<_>>>()?.into_iter();
    let mut result = parts.next().unwrap_or_default();
    for next in parts {
        if !Str::view_mut(&mut result).is_some_and(|text| text.push_simple(&next)) {
            result = operators::binary(ip, BinaryOp::Concat, &result, &next)?;
        }
    }
    if insn.flags & flag::ASSIGN != 0 {
        if !overload::is_overloaded(ip, &result)? && !ip.peek(insn.a).is_reference() {
            result = ip.string(&result)?.into();
            if appendable(ip.slot(insn.a).edit()).is_some_and(|text| text.push_simple(&result)) {
                return Ok(());
            }
        }
        let old = ip.fetch(insn.a)?;
        result = operators::apply(ip, BinaryOp::Concat, &old, &result, flag::ASSIGN)?;
    }
    ip.assign(insn.a, result)
}
