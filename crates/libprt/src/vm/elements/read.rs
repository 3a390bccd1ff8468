//! Instructions that read one element.

use super::{
    created, delegation_and_key, entry_of, existing, fetch, index_in, is_hash, locate, plain_array, plain_hash,
};
use crate::vm::Cursor;
use crate::vm::{
    access::{is_constant, is_temporary},
    delegation,
    variables::{vivified, vivify_of, vivify_place},
};
use crate::{Access, Flags, Interp, Key, Res, Value, hashes, scope, tie::Element, value::Header};
use prt_bytecode::{Insn, Missing, Opcode, Vivify, flag};

/// The value that `ArrayGet` or `HashGet` reads, if finding it runs nothing and vivifies nothing.
#[inline(always)]
pub(in crate::vm) fn seen<'a, const HASH: bool>(ip: &Interp, insn: &Insn) -> Option<&'a Value> {
    let container = ip.slot(insn.b).value();
    let (header, element): (&Header, _) = if HASH {
        let hash = plain_hash(ip, container)?;
        (hash, entry_of(ip, insn, hash, insn.c))
    } else {
        let array = plain_array(ip, container)?;
        (array, array.elements().at(index_in(ip, insn.c)?))
    };
    match element {
        Some(element) if element.is_defined_and_plain() => Some(element),
        None if header.has(Flags::MAGIC) => None,
        element => seen_otherwise(ip, insn, header, element.map(|element| &*element)),
    }
}

/// `ArrayGetAt`, if the element is defined and the destination owns nothing.
#[inline(always)]
pub(in crate::vm) fn copy_at(ip: &mut Interp, insn: &Insn) -> Option<()> {
    let element = plain_array(ip, ip.slot(insn.b).value())?.elements().at(insn.x.into())?.as_defined()?;
    let destination = ip.slot(insn.a).edit();
    if destination.is_counted() {
        return None;
    }
    destination.overwrite(element.clone());
    Some(())
}

/// The same as `seen`, for an element that is a cell, is undefined, or was not found.
#[inline(never)]
fn seen_otherwise<'a>(ip: &Interp, insn: &Insn, container: &Header, element: Option<&'a Value>) -> Option<&'a Value> {
    let value = match element {
        Some(element) if !element.is_absent() => element.plain()?,
        _ if container.has(Flags::READ_ONLY) => return None,
        // Only such a key has been searched for.
        _ if is_hash(insn)
            && Key::view(ip.peek(insn.c)).is_none()
            && (is_constant(insn.c) || ip.peek(insn.c).as_number().is_none()) =>
        {
            return None;
        }
        _ => Value::undefined(),
    };
    if value.is_undef() && insn.flags & flag::VIVIFY != 0 { None } else { Some(value) }
}

/// Ends an instruction that has seen `value`, unless that takes `follow`.
#[inline(always)]
pub(in crate::vm) fn copy_directly(ip: &mut Interp, insn: &Insn, value: &Value) -> Option<()> {
    let destination = ip.slot(insn.a).edit();
    if insn.flags & flag::DIRECT == 0 || destination.is_counted() {
        return None;
    }
    destination.overwrite(value.clone());
    Some(())
}

/// Ends `first`, an instruction that has seen `value`. That goes through the subscripts that are chained to it, as in
/// `$x->[0]{key}`, for as long as each is there, so that the references on the way are never copied.
#[inline(always)]
pub(in crate::vm) fn follow(ip: &mut Interp, first: &Insn, mut value: &Value) -> Res<Cursor> {
    let (container, key, mut last) = (first.b, first.c, first);
    while last.flags & flag::CHAINED != 0 {
        let next = Cursor::following(last);
        let element = match next.opcode {
            Opcode::ArrayGet => existing(ip, next, false, value, next.c),
            Opcode::HashGet => existing(ip, next, true, value, next.c),
            _ => break,
        };
        let Some(element) = element else { break };
        let Some(inner) = element.peek_as(Value::as_defined) else { break };
        (last, value) = (next, inner);
    }
    let value = value.clone();
    if is_temporary(container | key) {
        ip.release(container);
        ip.release(key);
    }
    ip.write(last.a, value)?;
    Ok(Cursor::after(last))
}

#[inline(never)]
pub(in crate::vm) fn get_in_general(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
    if insn.flags & flag::VIVIFY == 0
        && let Some((subs, key)) = delegation_and_key(ip, insn, insn.b, insn.c)
        && let Some(start) = delegation::start(ip, subs, Access::Fetch, [key], [insn.b, insn.c])
    {
        return Ok(start);
    }
    get_converted(ip, insn)?;
    Ok(Cursor::after(insn))
}

#[inline(never)]
fn get_converted(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let ((container, key), vivify) = (locate(ip, insn, insn.b, insn.c)?, vivify_of(insn));
    let mut value = fetch(ip, &container, &key)?;
    if value.is_undef() && vivify != Vivify::No {
        value = match created(ip, &container, &key)?.filter(|element| element.is_undef()) {
            Some(element) => vivify_place(element, vivify),
            None => scope::alias_element(ip, &container, &key, Missing::Create)
                .and_then(|mut alias| vivified(ip, &alias.make_cell(), vivify))?,
        };
    }
    ip.write(insn.a, value)
}

#[inline(never)]
pub(in crate::vm) fn exists(ip: &mut Interp, insn: &Insn) -> Res<()> {
    if let Some(hash) = plain_hash(ip, ip.slot(insn.b).value()).filter(|hash| is_hash(insn) && !hash.has(Flags::MAGIC))
        && let Some(key) = Key::view(ip.peek(insn.c))
    {
        let exists = hash.table().get(key).is_some();
        ip.release(insn.b);
        ip.release(insn.c);
        return ip.write(insn.a, exists.into());
    }
    let (container, key) = locate(ip, insn, insn.b, insn.c)?;
    let exists = match container.as_hash() {
        Some(hash) => hashes::exists(ip, hash, &key)?,
        None => Element::new(&container, &key).exists(ip)?,
    };
    ip.write(insn.a, exists.into())
}
