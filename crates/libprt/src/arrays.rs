//! What Perl does to an array, magic and negative indices included.

use crate::{Array, ContainerMagic, Flags, Interp, Op, Res, Scalar, Value, Want, die, magic::read_only};
use alloc::{rc::Rc, vec::Vec};
use prt_bytecode::Missing;

/// Prepares for a change to the array, and gives its magic if that is to make the change.
pub(crate) fn for_change(ip: &mut Interp, array: &Array) -> Res<Option<Rc<dyn ContainerMagic>>> {
    if array.has(Flags::READ_ONLY) {
        return read_only(ip);
    }
    if array.has(Flags::WATCHED) {
        ip.mailbox.invalidate_methods();
    }
    Ok(array.magic())
}

pub(crate) fn len(ip: &mut Interp, array: &Array) -> Res<usize> {
    let Some(magic) = array.magic() else { return Ok(array.elements().len()) };
    let size = magic.size(ip)?;
    usize::try_from(ip.int(&size)?).map_err(|_| ip.die(format_args!("FETCHSIZE returned a negative value")))
}

/// The position that `index` means, unless it lies before the start.
fn position(ip: &mut Interp, array: &Array, index: i64) -> Res<Option<usize>> {
    let from_start = if index < 0 { index + len(ip, array)? as i64 } else { index };
    Ok(from_start.try_into().ok())
}

/// The array's magic, if `index` is negative and is to reach it as it is.
#[inline]
fn negative_handler(ip: &mut Interp, array: &Array, index: i64) -> Option<Rc<dyn ContainerMagic>> {
    (index < 0).then(|| array.magic()).flatten().filter(|magic| magic.takes_negative_indices(ip))
}

fn position_for_store(ip: &mut Interp, array: &Array, index: i64) -> Res<usize> {
    let Some(at) = position(ip, array, index)? else {
        die!(ip, "Modification of non-creatable array value attempted, subscript {index}")
    };
    check_len(ip, at).map(|()| at)
}

pub(crate) fn index_for_store(ip: &mut Interp, array: &Array, key: &Value) -> Res<usize> {
    let index = ip.int(key)?;
    position_for_store(ip, array, index)
}

pub(crate) fn check_len(ip: &mut Interp, len: usize) -> Res<()> {
    if len >= Array::MAX_LEN {
        die!(ip, "Out of memory during array extend");
    }
    Ok(())
}

/// The element at `at` of an array without magic, which grows to hold it.
pub(crate) fn grown_to(array: &Array, at: usize) -> &mut Value {
    if at >= array.elements().len() {
        array.elements().resize(at + 1);
    }
    &mut array.elements().as_mut_slice()[at]
}

pub(crate) fn get(ip: &mut Interp, array: &Array, index: i64) -> Res<Value> {
    if let Some(magic) = negative_handler(ip, array, index) {
        return magic.fetch(ip, &index.into());
    }
    let Some(at) = position(ip, array, index)? else { return Ok(Value::UNDEF) };
    match array.magic() {
        Some(magic) => magic.fetch(ip, &at.into()),
        None => ip.load(&array.elements().as_slice().get(at).cloned().unwrap_or_default()),
    }
}

pub(crate) fn set(ip: &mut Interp, array: &Array, index: i64, value: Value) -> Res<()> {
    if let Some(magic) = negative_handler(ip, array, index) {
        return magic.store(ip, &index.into(), value);
    }
    let at = position_for_store(ip, array, index)?;
    if let Some(magic) = for_change(ip, array)? {
        return magic.store(ip, &at.into(), value);
    }
    let element = grown_to(array, at);
    match element.as_cell().cloned() {
        Some(cell) => return ip.set(&cell, value),
        None => *element = value,
    }
    Ok(())
}

pub(crate) fn exchange(ip: &mut Interp, array: &Array, key: &Value, stored: Value) -> Res<Value> {
    let at = index_for_store(ip, array, key)?;
    for_change(ip, array)?;
    Ok(core::mem::replace(grown_to(array, at), stored))
}

pub(crate) fn alias(ip: &mut Interp, array: &Array, key: &Value, missing: Missing) -> Res<Value> {
    let index = ip.int(key)?;
    let is_missing = array.elements().at(index).is_none_or(|element| element.is_absent());
    if is_missing && missing == Missing::Ignore {
        return get(ip, array, index);
    }
    if array.has(Flags::MAGIC) || (is_missing && missing == Missing::Defer) {
        let at = if negative_handler(ip, array, index).is_some() { None } else { position(ip, array, index)? };
        let key = at.map_or(index.into(), Value::from);
        return Ok(Scalar::for_element(&array.clone().into_thing(), &key).into_thing());
    }
    let cell = grown_to(array, position_for_store(ip, array, index)?).make_cell();
    cell.set_flag(Flags::WATCHED, array.has(Flags::WATCHED));
    Ok(cell.into_thing())
}

pub(crate) fn exists(ip: &mut Interp, array: &Array, index: i64) -> Res<bool> {
    if let Some(magic) = negative_handler(ip, array, index) {
        return magic.exists(ip, &index.into());
    }
    let Some(at) = position(ip, array, index)? else { return Ok(false) };
    match array.magic() {
        Some(magic) => magic.exists(ip, &at.into()),
        None => Ok(array.elements().as_slice().get(at).is_some_and(|element| !element.is_absent())),
    }
}

pub(crate) fn delete(ip: &mut Interp, array: &Array, index: i64) -> Res<Value> {
    if let Some(magic) = negative_handler(ip, array, index) {
        return magic.delete(ip, &index.into());
    }
    let Some(at) = position(ip, array, index)? else { return Ok(Value::UNDEF) };
    if let Some(magic) = for_change(ip, array)? {
        return magic.delete(ip, &at.into());
    }
    let elements = array.elements();
    let old = elements.as_mut_slice().get_mut(at).map_or(Value::UNDEF, |slot| core::mem::replace(slot, Value::ABSENT));
    if at + 1 == elements.len() {
        elements
            .resize(elements.as_slice().iter().rposition(|element| !element.is_absent()).map_or(0, |last| last + 1));
    }
    ip.load(&old)
}

pub(crate) fn resize(ip: &mut Interp, array: &Array, len: usize) -> Res<()> {
    check_len(ip, len)?;
    match for_change(ip, array)? {
        Some(magic) => return magic.resize(ip, len),
        None => array.elements().resize(len),
    }
    Ok(())
}

/// Pushes the elements onto the list stack: their values, or with `as_aliases`, themselves.
pub(crate) fn push_elements(ip: &mut Interp, array: &Array, as_aliases: bool) -> Res<()> {
    let base = ip.height();
    if as_aliases || array.has(Flags::MAGIC) {
        for at in 0..len(ip, array)? {
            let element = match array.elements().at(at as i64).filter(|element| !element.is_absent()) {
                Some(element) => element.make_cell().into_thing(),
                None => alias(ip, array, &at.into(), if as_aliases { Missing::Defer } else { Missing::Ignore })?,
            };
            ip.push(element);
        }
        ip.temporaries.extend((as_aliases && ip.height() > base).then(|| array.clone().into_thing()));
        return Ok(());
    }
    if push_copies(ip, array) {
        return Ok(());
    }
    ip.stack.extend_from_slice(array.elements().as_slice());
    ip.settle(base)
}

/// Pushes the values of the elements, if copying is all that this takes. Otherwise it pushes nothing.
#[inline(never)]
pub(crate) fn push_copies(ip: &mut Interp, array: &Array) -> bool {
    let (base, elements) = (ip.height(), array.elements().as_slice());
    let is_whole = ip.push_while(elements, Value::copy) == elements.len() && !array.has(Flags::MAGIC);
    if !is_whole {
        ip.truncate(base);
    }
    is_whole
}

pub(crate) fn values(ip: &mut Interp, array: &Array) -> Res<Vec<Value>> {
    let base = ip.height();
    push_elements(ip, array, false)?;
    Ok(ip.take_pushed(base))
}

/// `@array = ` the plain values in `range` of the list stack, which are moved out.
pub(crate) fn assign(ip: &mut Interp, array: &Array, range: core::ops::Range<usize>) -> Res<()> {
    let magic = for_change(ip, array)?;
    let values = ip.stack.get_mut(range).unwrap_or_default().iter_mut().map(Value::take);
    let Some(magic) = magic else {
        array.elements().clear();
        array.elements().extend(values);
        return Ok(());
    };
    let values: Vec<_> = values.collect();
    magic.clear(ip, values.len())?;
    values.into_iter().enumerate().try_for_each(|(at, value)| magic.store(ip, &at.into(), value))
}

pub(crate) fn splice(ip: &mut Interp, array: &Array, at: usize, count: usize, values: Vec<Value>) -> Res<Vec<Value>> {
    for_change(ip, array)?;
    Ok(array.elements().splice(at, count, values))
}

/// `push`, `unshift`, `pop` or `shift`, with any values to add in `range` of the list stack.
pub(crate) fn edit(ip: &mut Interp, array: &Array, op: Op, range: core::ops::Range<usize>) -> Res<Value> {
    let adds_nothing = range.is_empty() && matches!(op, Op::Push | Op::Unshift);
    let magic = if adds_nothing { array.magic() } else { for_change(ip, array)? };
    let values = ip.stack.get_mut(range).unwrap_or_default().iter_mut().map(Value::take);
    if let Some(magic) = magic {
        if matches!(op, Op::Pop | Op::Shift) {
            return magic.remove_end(ip, op);
        }
        let values = values.collect();
        let result = magic.edit(ip, op, values, Want::Scalar)?.pop().unwrap_or_default();
        return Ok(result);
    }
    let elements = array.elements();
    match op {
        Op::Pop => return ip.load(&elements.pop().unwrap_or_default()),
        Op::Shift => return ip.load(&elements.shift().unwrap_or_default()),
        Op::Unshift if values.len() == 1 => values.into_iter().for_each(|value| elements.unshift(value)),
        Op::Unshift => drop(elements.splice(0, 0, values.collect())),
        _ => elements.extend(values),
    }
    Ok(elements.len().into())
}
