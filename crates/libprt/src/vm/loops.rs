//! `foreach`, `map` and `grep`: binding a variable to each item in turn.
//!
//! A loop's two registers hold the next and the last integer of a range; or an array, and in one integer the next
//! index and the index to stop at. A reference there is the loop's own list, and the array itself is the program's.

use super::{Slot, lists, variables};
use crate::{Array, Flags, Interp, Res, Scalar, Sigil, Value, arrays};

use core::mem;
use prt_bytecode::{Insn, MARKED, Missing, flag};

const UNLIMITED: i64 = -1 << 32;

fn start(state: Slot, source: Value, progress: i64) {
    (*state.edit(), *state.second().edit()) = (source, progress.into());
}

#[inline(never)]
pub(super) fn over_array(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let source = variables::referent(ip, insn.b, Sigil::Array, true)?;
    let fixed =
        source.as_array().filter(|_| insn.flags & flag::FIXED != 0).map(|array| arrays::len(ip, array)).transpose()?;
    start(ip.slot(insn.a), source, fixed.map_or(UNLIMITED, |len| (len as i64) << 32));
    Ok(())
}

#[inline(never)]
pub(super) fn over_list(ip: &mut Interp, insn: &Insn) {
    let base = ip.list_start(MARKED);
    lists::make_cells(ip, base);
    let items = ip.take_pushed(base);
    start(ip.slot(insn.a), Array::from(items).into_reference(), UNLIMITED);
}

#[inline(never)]
pub(super) fn over_range(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (from, to) = (ip.read(insn.b)?, ip.read(insn.c)?);
    match from
        .as_int()
        .zip(to.as_int())
        .map_or_else(|| lists::integer_range(ip, &from, &to), |range| Ok(Some(range)))?
    {
        Some((from, to)) => start(ip.slot(insn.a), if from <= to { from.into() } else { Value::UNDEF }, to),
        None => {
            ip.marks.push(ip.height());
            lists::push_string_range(ip, &from, &to);
            over_list(ip, insn);
        }
    }
    Ok(())
}

enum Step {
    Done,
    /// A plain value or a cell.
    Item(Value),
    /// The variable's own cell now stands for the next element.
    Rebound,
}

#[inline(always)]
fn next_integer(state: Slot) -> Option<i64> {
    let current = state.value().as_int()?;
    let is_last = state.second().value().as_int().is_none_or(|last| current >= last);
    state.edit().overwrite(if is_last { Value::UNDEF } else { (current + 1).into() });
    Some(current)
}

/// `bound` is the cell of the loop's variable. One cell moves along the array for as long as nothing else aliases it.
#[inline(always)]
fn next_element(ip: &mut Interp, state: Slot, bound: Option<&Scalar>) -> Res<Step> {
    let (Some(array), Some(progress)) = (state.value().as_array(), state.second().value().as_int()) else {
        return Ok(Step::Done);
    };
    let (at, limit) = (progress as u32 as usize, (progress as u64 >> 32) as usize);
    state.second().edit().overwrite(progress.wrapping_add(1).into());
    let elements = array.elements().as_mut_slice();
    if state.value().is_reference() {
        return Ok(elements.get(at).map_or(Step::Done, |item| Step::Item(item.clone())));
    }
    let mut spare = None;
    if let Some(cell) = bound.filter(|cell| cell.is_disposable(2))
        && let Some(previous) = elements.get_mut(at.wrapping_sub(1))
        && previous.as_cell().is_some_and(|holder| holder.is(cell))
    {
        spare = Some((cell, mem::replace(previous, cell.content().replace(Value::UNDEF))));
    }
    match (elements.get_mut(at).filter(|_| at < limit), spare) {
        (Some(element), Some((cell, holder))) if element.is_plain() => {
            cell.content().edit().overwrite(mem::replace(element, holder));
            Ok(Step::Rebound)
        }
        (Some(element), _) if !element.is_absent() && !array.has(Flags::WATCHED) => {
            Ok(Step::Item(element.make_cell().into_thing()))
        }
        (None, _) if !array.has(Flags::MAGIC) => Ok(Step::Done),
        _ => alias_element(ip, &array.clone(), at, limit),
    }
}

#[inline(never)]
fn alias_element(ip: &mut Interp, array: &Array, at: usize, limit: usize) -> Res<Step> {
    if at >= limit || at >= arrays::len(ip, array)? {
        return Ok(Step::Done);
    }
    arrays::alias(ip, array, &at.into(), Missing::Defer).map(Step::Item)
}

#[inline(always)]
pub(super) fn next(ip: &mut Interp, insn: &Insn) -> Res<bool> {
    #[inline(never)]
    fn in_list(ip: &mut Interp, state: Slot, variable: Slot) -> Res<bool> {
        match next_element(ip, state, variable.value().as_cell())? {
            Step::Done => return Ok(false),
            Step::Item(item) => *variable.edit() = item,
            Step::Rebound => {}
        }
        Ok(true)
    }
    let (state, variable) = (ip.slot(insn.a), ip.slot(insn.b));
    let Some(current) = next_integer(state) else { return in_list(ip, state, variable) };
    *variable.edit() = current.into();
    Ok(true)
}

#[inline(never)]
pub(super) fn next_global(ip: &mut Interp, insn: &Insn) -> Res<bool> {
    let (state, glob) = (ip.slot(insn.a), variables::glob_in(ip, insn.b)?);
    let step = match next_integer(state) {
        Some(current) => Step::Item(current.into()),
        None => next_element(ip, state, Some(glob.slots().scalar.view()))?,
    };
    if let Step::Item(item) = &step {
        glob.bind_scalar(item);
    }
    Ok(!matches!(step, Step::Done))
}
