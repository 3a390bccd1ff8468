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
    match lists::integer_range(ip, &from, &to)? {
        Some((from, to)) => start(ip.slot(insn.a), if from <= to { from.into() } else { Value::UNDEF }, to),
        None => {
            ip.marks.push(ip.height());
            lists::push_string_range(ip, &from, &to);
            over_list(ip, insn);
        }
    }
    Ok(())
}

#[inline(always)]
fn next_integer(state: Slot) -> Option<i64> {
    let current = state.value().as_int()?;
    match state.second().value().as_int() {
        Some(last) if current < last => state.edit().set_int(current + 1),
        _ => {
            core::hint::cold_path();
            state.edit().overwrite(Value::UNDEF)
        }
    }
    Some(current)
}

/// The loop's array, its next index, and the index to stop at.
#[inline(always)]
fn position<'a>(state: Slot) -> Option<(&'a Array, usize, usize)> {
    let progress = state.second().value().as_int()? as u64;
    Some((state.value().as_array()?, progress as u32 as usize, (progress >> 32) as usize))
}

#[inline(always)]
fn advance(state: Slot, at: usize, limit: usize) {
    state.second().edit().set_int((limit << 32 | at).wrapping_add(1) as i64);
}

/// Whether `element` is the loop variable's `cell`, and nothing else has come to alias it.
#[inline(always)]
fn is_only_borrowed(element: &Value, cell: &Scalar) -> bool {
    matches!(element.as_cell(), Some(holder) if holder.is(cell)) && cell.is_disposable(2)
}

/// Moves the loop variable's `cell` on to the next element, so that one cell serves for a whole array.
#[inline(always)]
fn slide(state: Slot, cell: &Scalar) -> Option<()> {
    let (array, (_, at, limit)): (&Array, _) = (state.value().as_thing()?, position(state)?);
    let [previous, element] = array.elements().pair_ending_at(at)?;
    if at >= limit || !element.is_plain() || !is_only_borrowed(previous, cell) {
        return None;
    }
    let finished = cell.content().replace(element.take());
    element.overwrite(mem::replace(previous, finished));
    advance(state, at, limit);
    Some(())
}

/// The next item of a loop over its own list, if there is one and it is no alias.
#[inline(always)]
fn next_plain_item(state: Slot) -> Option<Value> {
    let (list, (_, at, limit)) = (state.value().as_ref()?, position(state)?);
    let item = Array::elements(list).at(at as i64)?.as_plain()?.clone();
    advance(state, at, limit);
    Some(item)
}

/// The next item, plain or a cell. `bound` is the loop variable's cell, which the last element gives back.
#[inline(always)]
fn next_element(ip: &mut Interp, state: Slot, bound: Option<&Scalar>) -> Res<Option<Value>> {
    let Some((array, at, limit)) = position(state) else { return Ok(None) };
    advance(state, at, limit);
    let elements = array.elements().as_mut_slice();
    if state.value().is_reference() {
        return Ok(elements.get(at).cloned());
    }
    if let Some((previous, cell)) = elements.get_mut(at.wrapping_sub(1)).zip(bound)
        && is_only_borrowed(previous, cell)
    {
        *previous = cell.content().replace(Value::UNDEF);
    }
    match elements.get_mut(at).filter(|_| at < limit) {
        Some(element) if !element.is_absent() && !array.has(Flags::WATCHED) => {
            Ok(Some(element.make_cell().into_thing()))
        }
        None if !array.has(Flags::MAGIC) => Ok(None),
        _ => alias_element(ip, &array.clone(), at, limit),
    }
}

#[inline(never)]
fn alias_element(ip: &mut Interp, array: &Array, at: usize, limit: usize) -> Res<Option<Value>> {
    if at >= limit || at >= arrays::len(ip, array)? {
        return Ok(None);
    }
    arrays::alias(ip, array, &at.into(), Missing::Defer).map(Some)
}

#[inline(always)]
pub(super) fn next(ip: &mut Interp, insn: &Insn) -> Res<bool> {
    #[inline(never)]
    fn in_list(ip: &mut Interp, state: Slot, variable: Slot) -> Res<bool> {
        if let Some(item) = next_plain_item(state) {
            *variable.edit() = item;
            return Ok(true);
        }
        Ok(next_element(ip, state, variable.value().as_cell())?.map(|item| *variable.edit() = item).is_some())
    }
    let (state, variable) = (ip.slot(insn.a), ip.slot(insn.b));
    match next_integer(state) {
        Some(current) => *variable.edit() = current.into(),
        None if let Some(cell) = variable.value().as_cell()
            && slide(state, cell).is_some() => {}
        None => return in_list(ip, state, variable),
    }
    Ok(true)
}

#[inline(always)]
pub(super) fn next_global(ip: &mut Interp, insn: &Insn) -> Res<bool> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, insn: &Insn) -> Res<bool> {
        let (state, glob) = (ip.slot(insn.a), variables::glob_in(ip, insn.b)?);
        let item = match next_integer(state) {
            Some(current) => Some(current.into()),
            None => next_element(ip, state, Some(glob.slots().scalar.view()))?,
        };
        Ok(item.map(|item| glob.bind_scalar(&item)).is_some())
    }
    #[inline(never)]
    fn in_own_list(ip: &mut Interp, insn: &Insn, state: Slot, cell: &Scalar) -> Res<bool> {
        if cell.is_disposable(1)
            && let Some(item) = next_plain_item(state)
        {
            cell.content().set(item);
            return Ok(true);
        }
        in_general(ip, insn)
    }
    let (state, cell) = (ip.slot(insn.a), variables::glob_in(ip, insn.b)?.slots().scalar.view());
    if cell.is_disposable(1)
        && !cell.stored().is_counted()
        && let Some(current) = next_integer(state)
    {
        cell.content().edit().overwrite(current.into());
        return Ok(true);
    }
    if slide(state, cell).is_some() { Ok(true) } else { in_own_list(ip, insn, state, cell) }
}
