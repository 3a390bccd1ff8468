//! Instructions that build, reshape and take apart lists on the list stack.

use super::{
    access::{is_container, is_temporary},
    elements::{self, container, locate},
    variables::glob_in,
};
use crate::{
    Array, Hash, Interp, Number, Res, Scalar, Str, Value, arrays, die, hashes, operators, scope, tie::Element,
};
use alloc::vec::Vec;
use core::mem;
use prt_bytecode::{HashPart, Insn, MARKED, Missing, Opcode, SliceAction, flag};

#[inline(always)]
pub(super) fn push_each(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (mut operand, mut next, mut left) = (insn.a, insn.b, insn.x);
    loop {
        let value = ip.read(operand)?;
        ip.push(value);
        if left <= 1 {
            return Ok(());
        }
        (operand, next, left) = (next, insn.c, left - 1);
    }
}

/// Whether the operand that chooses between aliases and values asks for aliases.
#[inline(always)]
pub(super) fn wants_aliases(ip: &Interp, operand: u32) -> bool {
    ip.slot(operand).value().is_identical(&Value::TRUE)
}

#[inline(always)]
pub(super) fn push_either(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[inline(never)]
    fn value_or_alias(ip: &mut Interp, insn: &Insn) -> Res<Value> {
        match (insn.flags & flag::LVALUE != 0, wants_aliases(ip, insn.b)) {
            (true, _) => glob_in(ip, insn.a).and_then(|glob| ip.get(&glob.scalar())),
            (false, true) => Ok(ip.alias(insn.a)),
            (false, false) => ip.read(insn.a),
        }
    }
    let item = if insn.flags & flag::LVALUE != 0 && wants_aliases(ip, insn.b) {
        glob_in(ip, insn.a)?.scalar().into_thing()
    } else {
        value_or_alias(ip, insn)?
    };
    ip.push(item);
    Ok(())
}

#[inline(always)]
pub(super) fn push_element(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, insn: &Insn) -> Res<Value> {
        let only_copies = ip.slot(insn.c).value().is_identical(&Value::FALSE);
        let missing = if only_copies { Missing::Ignore } else { Missing::from_id(insn.x) };
        if missing == Missing::Defer
            && !ip.overloads_deref
            && let (container, key) = (ip.peek(insn.a), ip.peek(insn.b))
            && container.as_hash().is_some() == (insn.flags & flag::HASH != 0)
            && let Some(None) = elements::look_up(container, key)
        {
            let stand_in = Scalar::for_element(&container.clone().into_thing(), key);
            ip.release(insn.a);
            ip.release(insn.b);
            return Ok(stand_in.into_thing());
        }
        let (container, key) = locate(ip, insn, insn.a, insn.b)?;
        fetch_or_alias(ip, &container, &key, wants_aliases(ip, insn.c), missing)
    }
    let found = elements::existing(ip, insn, insn.flags & flag::HASH != 0, ip.slot(insn.a).value(), insn.b);
    let item = match found {
        Some(element) if !element.is_undef() => {
            let item = if wants_aliases(ip, insn.c) { element.make_cell().into_thing() } else { element.clone() };
            ip.release(insn.a);
            ip.release(insn.b);
            item
        }
        _ => in_general(ip, insn)?,
    };
    ip.push(item);
    Ok(())
}

/// A sub that only copies its arguments may still vivify one, and then an undefined element is passed as an alias.
fn fetch_or_alias(ip: &mut Interp, container: &Value, key: &Value, as_alias: bool, missing: Missing) -> Res<Value> {
    match elements::look_up(container, key) {
        Some(None) if missing == Missing::Ignore => return Ok(Value::UNDEF),
        Some(None) if missing == Missing::Defer => {
            return Ok(Scalar::for_element(container, key).into_thing());
        }
        _ => {}
    }
    let is_magical = container.header().is_some_and(|header| header.has(crate::Flags::MAGIC));
    if !as_alias && (!is_magical || missing == Missing::Ignore) {
        let value = elements::fetch(ip, container, key)?;
        if !value.is_undef() || missing == Missing::Ignore {
            return Ok(value);
        }
    }
    scope::alias_element(ip, container, key, missing)
}

#[inline(always)]
pub(super) fn push_container(ip: &mut Interp, insn: &Insn) -> Res<()> {
    if insn.opcode == Opcode::PushArray
        && !wants_aliases(ip, insn.b)
        && let Some(array) = elements::plain_array(ip, ip.slot(insn.a).value())
        && arrays::push_copies(ip, array)
    {
        ip.release(insn.a);
        return Ok(());
    }
    push_any_container(ip, insn)
}

#[inline(never)]
fn push_any_container(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (as_aliases, container) = (wants_aliases(ip, insn.b), container(ip, insn, insn.a)?);
    match (container.as_array(), container.as_hash()) {
        (Some(array), _) => arrays::push_elements(ip, array, as_aliases),
        (_, hash) => hash.map_or(Ok(()), |hash| hashes::push_entries(ip, hash, HashPart::from_id(insn.x), as_aliases)),
    }
}

/// The bounds of `from .. to` as integers, unless it is a range of strings.
#[inline(always)]
pub(super) fn integer_range(ip: &mut Interp, from: &Value, to: &Value) -> Res<Option<(i64, i64)>> {
    match (from.as_int(), to.as_int()) {
        (Some(from), Some(to)) => Ok(Some((from, to))),
        _ => converted_range(ip, from, to),
    }
}

#[inline(never)]
fn converted_range(ip: &mut Interp, from: &Value, to: &Value) -> Res<Option<(i64, i64)>> {
    let counts = |text: &Str| Number::parse(text.bytes()).is_clean;
    let is_textual = match (from.as_str(), to.as_str()) {
        _ if from.is_numeric() || to.is_numeric() => false,
        (Some(from), to) => {
            !counts(from) || (from.len() > 1 && from.bytes()[0] == b'0') || to.is_some_and(|to| !counts(to))
        }
        (None, text) => from.is_undef() && text.map_or(to.is_undef(), |to| !counts(to)),
    };
    if is_textual {
        return Ok(None);
    }
    let (from, to) = (ip.number(from)?, ip.number(to)?);
    let is_outside = |bound: Number| !matches!(bound, Number::Int(_)) && bound.to_float().abs() >= i64::MAX as f64;
    if is_outside(from) || is_outside(to) {
        die!(ip, "Range iterator outside integer range");
    }
    Ok(Some((from.to_clamped(), to.to_clamped())))
}

#[inline(never)]
pub(super) fn push_range(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (from, to) = (ip.fetch(insn.a)?, ip.fetch(insn.b)?);
    let Some((from, to)) = integer_range(ip, &from, &to)? else {
        push_string_range(ip, &from, &to);
        return Ok(());
    };
    if to.saturating_sub(from) >= Array::MAX_LEN as i64 {
        die!(ip, "Out of memory during list extend");
    }
    ip.stack.extend((from..=to).map(Value::from));
    Ok(())
}

pub(super) fn push_string_range(ip: &mut Interp, from: &Value, to: &Value) {
    let (mut next, last) = (Some(from.describe()), to.describe());
    while let Some(text) = next.filter(|text| text.char_len() <= last.char_len()) {
        next = operators::magic_successor(&text).filter(|_| text != last);
        ip.push(text.into());
    }
}

#[inline(never)]
pub(super) fn slice(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (action, as_aliases) = (SliceAction::from_id(insn.x), wants_aliases(ip, insn.b));
    let (container, start) = (container(ip, insn, insn.a)?, ip.list_start(MARKED));
    let missing = if insn.flags & flag::CREATE != 0 { Missing::Create } else { Missing::Ignore };
    let (end, with_keys) = (ip.height(), matches!(action, SliceAction::FetchPairs | SliceAction::DeletePairs));
    for at in start..end {
        if action == SliceAction::Fetch
            && !as_aliases
            && let Some(key) = ip.stack.get_mut(at)
            && let Some(Some(element)) = elements::look_up(&container, key)
            && let Some(value) = element.peek_as(Value::as_defined)
        {
            *key = value.clone();
            continue;
        }
        let key = ip.stack.get_mut(at).map(Value::take).unwrap_or_default();
        let item = match action {
            SliceAction::Fetch | SliceAction::FetchPairs => fetch_or_alias(ip, &container, &key, as_aliases, missing)?,
            SliceAction::Delete | SliceAction::DeletePairs => Element::new(&container, &key).delete(ip)?,
            SliceAction::Localize => {
                scope::localize_element(ip, &container, &key, insn.flags & flag::ASSIGN != 0)?.into_thing()
            }
        };
        if with_keys { ip.stack.extend([key, item]) } else { ip.replace_pushed(at, item) }
    }
    if with_keys {
        ip.drop_range(start, end);
    }
    Ok(())
}

#[inline(never)]
pub(super) fn list_slice(ip: &mut Interp) -> Res<()> {
    let (items, indices) = (ip.list_start(MARKED), ip.list_start(MARKED));
    let (len, end) = ((ip.height() - items) as i64, ip.height());
    for at in indices..items {
        let index = ip.int(&ip.stack.get(at).cloned().unwrap_or_default())?;
        let position = Some(if index < 0 { index + len } else { index }).filter(|position| (0..len).contains(position));
        let item = position.and_then(|position| ip.stack.get(items + position as usize)).cloned().unwrap_or_default();
        ip.replace_pushed(at, item);
    }
    ip.drop_range(if len == 0 { indices } else { items }, end);
    Ok(())
}

#[inline(never)]
pub(super) fn repeat(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let count = ip.fetch(insn.a).and_then(|count| ip.number(&count))?;
    let (count, start) = (ip.repeat_count(count)?, ip.list_start(MARKED));
    let len = ip.height() - start;
    let Some(total) = len.checked_mul(count).filter(|&total| total < Array::MAX_LEN) else {
        die!(ip, "Out of memory in list extend")
    };
    ip.truncate(start + total);
    while ip.height() < start + total {
        let done = ip.height() - start;
        ip.stack.extend_from_within(start..start + done.min(total - done));
    }
    Ok(())
}

#[inline(never)]
pub(super) fn make_cells(ip: &mut Interp, start: usize) {
    for place in ip.pushed_since(start).iter_mut().filter(|item| item.pointee().is_some()) {
        *place = place.place_cell().into_thing();
    }
}

/// `LastOfList` and `EndList`.
#[inline(never)]
pub(super) fn end(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let start = ip.list_start(MARKED);
    let result = match insn.opcode {
        Opcode::EndList => (ip.height() - start).into(),
        _ => {
            ip.pushed_since(start).last_mut().map(Value::take).map_or(Ok(Value::UNDEF), |last| ip.load(last.place()))?
        }
    };
    ip.truncate(start);
    ip.write(insn.a, result)
}

fn finish(ip: &mut Interp, insn: &Insn) -> Res<()> {
    if insn.flags & flag::FINISH != 0 {
        let start = ip.list_start(MARKED);
        ip.truncate(start);
    }
    ip.poll_if_needed()
}

#[inline]
pub(super) fn unpack(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let first = ip.open_list_start(MARKED) + usize::from(insn.x);
    let (mut target, mut next) = (insn.a, insn.b);
    for at in first..first + usize::from(insn.flags & 3) {
        let value = ip.stack.get_mut(at).map_or(Value::UNDEF, Value::take);
        ip.write(target, value)?;
        (target, next) = (next, insn.c);
    }
    finish(ip, insn)
}

/// Assigns the values in `range` of the list stack to an array or a hash.
pub(crate) fn fill_from(ip: &mut Interp, container: &Value, range: core::ops::Range<usize>) -> Res<()> {
    match (container.as_array(), container.as_hash()) {
        (Some(array), _) => arrays::assign(ip, array, range),
        (_, hash) => hash.map_or(Ok(()), |hash| hashes::assign(ip, hash, range, "hash assignment")),
    }
}

#[inline(never)]
pub(super) fn fill(ip: &mut Interp, insn: &Insn) -> Res<()> {
    // A new array takes the list as it is.
    if insn.flags & (flag::FINISH | flag::HASH) == flag::FINISH
        && insn.b == 0
        && !is_temporary(insn.a)
        && let Some(array) = ip.slot(insn.a).value().as_thing()
        && Array::is_untouched(array)
    {
        let start = ip.list_start(MARKED);
        array.elements().adopt(ip.take_pushed(start));
        return Ok(());
    }
    let container = container(ip, insn, insn.a)?;
    fill_from(ip, &container, (ip.open_list_start(MARKED) + insn.b as usize).min(ip.height())..ip.height())?;
    finish(ip, insn)
}

#[inline(never)]
pub(super) fn store_slice(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (container, keys) = (container(ip, insn, insn.a)?, ip.list_start(MARKED));
    let (values, end) = (ip.open_list_start(MARKED), ip.height());
    container.as_hash().filter(|hash| hash.table().len() == 0).inspect(|hash| hash.table().reserve(end - keys));
    for (key, value) in (keys..end).zip(values..) {
        let mut take =
            |at: usize, limit: usize| ip.stack.get_mut(at).filter(|_| at < limit).map_or(Value::UNDEF, Value::take);
        let (key, value) = (take(key, end), take(value, keys));
        elements::set(ip, &container, &key, value)?;
    }
    ip.truncate(keys);
    finish(ip, insn)
}

/// The general list assignment. An array or hash among the targets is there itself, and takes all that is left.
#[inline(never)]
pub(super) fn assign(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (end, start) = (ip.list_start(MARKED), ip.list_start(MARKED));
    let (mut targets, mut next): (Vec<Value>, _) = (ip.stack.split_off(end), start);
    for target in &mut targets {
        if is_container(target) {
            fill_from(ip, target, mem::replace(&mut next, end).min(end)..end)?;
            continue;
        }
        let value = ip.stack.get_mut(next).map_or(Value::UNDEF, Value::take);
        match target.as_thing().cloned() {
            Some(glob) => ip.assign_glob(&glob, &value)?,
            None if target.is_identical(&Value::UNDEF) => {}
            None => ip.set(&target.place_cell(), value)?,
        }
        next += 1;
    }
    ip.truncate(start);
    for target in targets.into_iter().filter(|_| insn.flags & flag::LIST != 0) {
        match (target.as_thing(), target.as_thing()) {
            (Some(array), _) => arrays::push_elements(ip, array, true)?,
            (_, Some(hash)) => hashes::push_entries(ip, hash, HashPart::Pairs, true)?,
            _ => ip.push(target),
        }
    }
    if insn.flags & flag::LVALUE == 0 {
        ip.settle(start)?;
    }
    ip.write(insn.a, end.saturating_sub(start).into())?;
    ip.poll_if_needed()
}

#[inline(always)]
pub(super) fn anonymous_array(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let start = ip.list_start(insn.b);
    let items = ip.take_pushed(start);
    ip.write(insn.a, Array::from(items).into_reference())
}

#[inline(always)]
pub(super) fn anonymous_hash(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, start: usize) -> Res<Hash> {
        let hash = Hash::new();
        hashes::assign(ip, &hash, start..ip.height(), "anonymous hash")?;
        ip.truncate(start);
        Ok(hash)
    }
    let start = ip.list_start(insn.b);
    let hash = match Hash::from_few_pairs(&mut ip.stack, start) {
        Some(hash) => hash,
        None => in_general(ip, start)?,
    };
    ip.write(insn.a, hash.into_reference())
}
