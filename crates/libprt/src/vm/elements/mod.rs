//! Instructions on one element of an array or a hash, or on its length, and how they all find the element.

mod length;
mod read;
mod write;

pub(super) use length::{append, count, last_index, remove_end};
pub(super) use read::{copy_at, copy_directly, exists, follow, get_in_general, seen};
pub(super) use write::{alias, delete, increment, local, modify, store};

use super::{
    access::{is_constant, is_temporary},
    variables::referent,
};
use crate::{
    Array, Delegation, Flags, Hash, Interp, Key, Res, ScalarMagic, Sigil, Value, arrays, hashes, tie::Element,
    value::Header,
};

use prt_bytecode::{Insn, flag};

#[inline(always)]
fn is_hash(insn: &Insn) -> bool {
    insn.flags & flag::HASH != 0
}

/// The container in `operand`, itself. An undefined operand gets a new one if the instruction has `LVALUE`.
#[inline(always)]
pub(super) fn container(ip: &mut Interp, insn: &Insn, operand: u32) -> Res<Value> {
    if !is_hash(insn)
        && !is_temporary(operand)
        && let Some(array) = plain_array(ip, ip.slot(operand).value())
    {
        return Ok(array.clone().into_thing());
    }
    referent(ip, operand, if is_hash(insn) { Sigil::Hash } else { Sigil::Array }, insn.flags & flag::LVALUE != 0)
}

/// The container and the key of an element, whose container is always vivified.
#[inline(never)]
pub(super) fn locate(ip: &mut Interp, insn: &Insn, container: u32, key: u32) -> Res<(Value, Value)> {
    let container = referent(ip, container, if is_hash(insn) { Sigil::Hash } else { Sigil::Array }, true)?;
    Ok((container, ip.read(key)?))
}

/// The array that `value` is or refers to, if no class could have a say in reaching it.
#[inline(always)]
pub(super) fn plain_array<'a>(ip: &Interp, value: &'a Value) -> Option<&'a Array> {
    let array = value.peek_as(Value::as_array)?;
    if ip.overloads_deref && may_overload(array) { None } else { Some(array) }
}

#[inline(always)]
fn plain_hash<'a>(ip: &Interp, value: &'a Value) -> Option<&'a Hash> {
    let hash = value.peek_as(Value::as_hash)?;
    if ip.overloads_deref && may_overload(hash) { None } else { Some(hash) }
}

#[inline(always)]
fn may_overload(header: &Header) -> bool {
    core::hint::cold_path();
    header.may_overload()
}

#[inline(always)]
fn index_in(ip: &Interp, operand: u32) -> Option<i64> {
    ip.slot(operand).value().peek_as(Value::as_int)
}

/// The element of `hash` under the operand `key` of `insn`. Objects made alike have a constant key in the same place.
#[inline(always)]
fn entry_of<'a>(ip: &Interp, insn: &Insn, hash: &'a Hash, key: u32) -> Option<&'a mut Value> {
    if is_constant(key) {
        let hint = &ip.key_hints[core::ptr::from_ref(insn).addr() / size_of::<Insn>() % ip.key_hints.len()];
        hash.table().get_hinted(ip.slot(key).value(), hint)
    } else {
        entry_by_value(hash, ip.peek(key))
    }
}

#[inline(never)]
fn entry_by_value<'a>(hash: &'a Hash, key: &Value) -> Option<&'a mut Value> {
    let digits;
    let key = match Key::view(key) {
        Some(key) => key,
        None => {
            digits = Key::of_number(key)?;
            &digits
        }
    };
    hash.table().get_inline(key)
}

/// The element, if it exists and finding it runs nothing. A container with magic has none.
#[inline(always)]
pub(super) fn existing<'a>(
    ip: &Interp,
    insn: &Insn,
    is_hash: bool,
    container: &'a Value,
    key: u32,
) -> Option<&'a mut Value> {
    if is_hash {
        entry_of(ip, insn, plain_hash(ip, container)?, key)
    } else {
        plain_array(ip, container)?.elements().at(index_in(ip, key)?)
    }
}

/// The element under a plain key or that there is none, if the container is an ordinary one and the key needs no work.
#[inline(always)]
pub(crate) fn look_up<'a>(container: &'a Value, key: &Value) -> Option<Option<&'a Value>> {
    if container.header()?.has(Flags::GUARDED) {
        return None;
    }
    let element = match container.as_array() {
        Some(array) => {
            array.elements().at(key.as_int().filter(|&index| index >= 0)?).filter(|element| !element.is_absent())
        }
        None => Hash::table(container.as_hash()?).get(Key::view(key)?),
    };
    Some(element.map(|element| &*element))
}

/// The element of an ordinary container, ready to be changed: a hash's is added if need be.
#[inline(always)]
fn changeable<'a>(ip: &Interp, insn: &Insn, is_hash: bool, container: u32, key: u32) -> Option<&'a mut Value> {
    let container = ip.slot(container).value();
    if !is_hash {
        let array = plain_array(ip, container)?;
        return if array.has(Flags::GUARDED) { None } else { array.elements().at(index_in(ip, key)?) };
    }
    let hash = plain_hash(ip, container)?;
    if hash.has(Flags::GUARDED) {
        return None;
    }
    if is_constant(key)
        && let Some(element) = entry_of(ip, insn, hash, key)
    {
        return Some(element);
    }
    added(hash, ip.peek(key))
}

#[inline(never)]
fn added<'a>(hash: &'a Hash, key: &Value) -> Option<&'a mut Value> {
    Some(match Key::view(key) {
        Some(key) => hash.table().entry(key),
        None => hash.table().entry(&Key::of_number(key)?),
    })
}

/// The same for any key, and for an array that must grow. `None` if the container is not an ordinary one.
#[inline(never)]
fn created<'a>(ip: &mut Interp, container: &'a Value, key: &Value) -> Res<Option<&'a mut Value>> {
    match (container.as_array(), container.as_hash()) {
        _ if container.header().is_some_and(|header| header.has(Flags::GUARDED)) => Ok(None),
        (Some(array), _) => arrays::index_for_store(ip, array, key).map(|at| Some(arrays::grown_to(array, at))),
        (_, Some(hash)) if let Some(key) = Key::view(key) => Ok(Some(hash.table().entry(key))),
        (_, hash) => hash.map(|hash| hashes::entry(ip, hash, key)).transpose(),
    }
}

/// The value of an element of any container.
#[inline(never)]
pub(super) fn fetch(ip: &mut Interp, container: &Value, key: &Value) -> Res<Value> {
    match (container.as_array(), container.as_hash()) {
        (Some(array), _) => ip.int(key).and_then(|index| arrays::get(ip, array, index)),
        (_, hash) => hash.map_or(Ok(Value::UNDEF), |hash| hashes::get(ip, hash, key)),
    }
}

/// The delegation of an array that nothing else guards.
#[inline(always)]
fn array_delegation<'a>(ip: &Interp, operand: u32) -> Option<&'a Delegation> {
    let array = plain_array(ip, ip.slot(operand).value())?;
    if array.has(Flags::READ_ONLY | Flags::WATCHED) { None } else { array.delegation() }
}

/// The same for either container, with a key that reaches it as it is.
#[inline(always)]
fn delegation_and_key<'a>(ip: &Interp, insn: &Insn, container: u32, key: u32) -> Option<(&'a Delegation, &'a Value)> {
    let key = ip.slot(key).value().plain()?;
    if is_hash(insn) {
        let hash = plain_hash(ip, ip.slot(container).value())?;
        return if hash.has(Flags::READ_ONLY | Flags::WATCHED) || key.as_str().is_none() {
            None
        } else {
            Some((hash.delegation()?, key))
        };
    }
    if key.as_int()? < 0 { None } else { Some((array_delegation(ip, container)?, key)) }
}

#[inline(never)]
pub(super) fn set(ip: &mut Interp, container: &Value, key: &Value, value: Value) -> Res<()> {
    match created(ip, container, key)? {
        Some(element) => ip.assign_to(element, value),
        None => Element::new(container, key).set(ip, value),
    }
}
