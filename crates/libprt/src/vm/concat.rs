//! Concatenation and interpolation: one allocation for any number of parts, and none when appending fits.

use super::access::{is_temporary, writable};
use crate::{Interp, Res, Str, Value, operators, overload};
use alloc::vec::Vec;
use prt_bytecode::{BinaryOp, Insn, flag};

#[inline(always)]
fn carried(carriers: &[Insn], index: usize) -> u32 {
    let carrier = &carriers[index / 3];
    [carrier.a, carrier.b, carrier.c][index % 3]
}

#[inline(never)]
pub(super) fn concat(ip: &mut Interp, insn: &Insn, carriers: &[Insn]) -> Res<()> {
    let (target, count, is_append) = (ip.peek(insn.a), insn.b as usize, insn.flags & flag::ASSIGN != 0);
    // `$x = $x . ...` appends as well.
    let continues = !is_append
        && !is_temporary(insn.a)
        && carriers.first().is_some_and(|first| first.a == insn.a)
        && target.as_str().is_some();
    let (in_place, mut len) = (is_append || continues, 0);
    for index in continues.into()..count {
        let part = ip.peek(carried(carriers, index));
        match part.as_str().map(Str::len).or_else(|| part.as_number().map(|_| 4)) {
            Some(part_len) if !(in_place && core::ptr::eq(part, target)) => len += part_len,
            _ => return in_general(ip, insn, carriers),
        }
    }
    let mut fresh = if in_place { Str::EMPTY } else { Str::with_capacity(len, false) };
    let Some(text) = (if in_place { appendable(ip.slot(insn.a).edit()) } else { Some(&mut fresh) }) else {
        return in_general(ip, insn, carriers);
    };
    for index in continues.into()..count {
        let operand = carried(carriers, index);
        text.push_simple(ip.peek(operand));
        ip.release(operand);
    }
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
    let parts = (0..insn.b as usize).map(|index| ip.fetch(carried(carriers, index)));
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
