//! Instructions that change, alias or remove one element.

use super::{changeable, created, delegation_and_key, existing, fetch, is_hash, locate, plain_hash, set};
use crate::vm::Cursor;
use crate::vm::{access::writable, concat, delegation, scalars};
use crate::{Access, Flags, Interp, Key, Res, Value, operators, scope, tie::Element};
use prt_bytecode::{BinaryOp, Insn, Missing, flag};

#[inline(always)]
pub(in crate::vm) fn store<const HASH: bool>(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
    let value = ip.read(insn.c)?;
    let Some(element) = changeable(ip, insn, HASH, insn.a, insn.b) else { return store_in_general(ip, insn, value) };
    element.shed_cell();
    ip.assign_to(element, value)?;
    ip.release(insn.a);
    if HASH {
        ip.release(insn.b);
    }
    Ok(Cursor::after(insn))
}

#[inline(never)]
fn store_in_general(ip: &mut Interp, insn: &Insn, value: Value) -> Res<Cursor> {
    if let Some((subs, key)) = delegation_and_key(ip, insn, insn.a, insn.b)
        && let Some(start) = delegation::start(ip, subs, Access::Store, [key, &value], [insn.a, insn.b])
    {
        return Ok(start);
    }
    let (container, key) = locate(ip, insn, insn.a, insn.b)?;
    set(ip, &container, &key, value)?;
    Ok(Cursor::after(insn))
}

/// Applies `op=` to an element in place, if that needs no conversion.
#[inline(always)]
fn modify_simply(element: &mut Value, insn: &Insn, operand: &Value) -> Option<()> {
    if insn.x == BinaryOp::Concat as u16 {
        return append_simply(element, operand);
    }
    let place = writable(element)?;
    let result = match insn.x {
        _ if insn.flags & flag::INTEGER != 0 => None,
        x if x == BinaryOp::Add as u16 => operators::quick(BinaryOp::Add, place, operand),
        x if x == BinaryOp::Subtract as u16 => operators::quick(BinaryOp::Subtract, place, operand),
        _ => scalars::quick(insn, place, operand),
    };
    place.overwrite(result?);
    Some(())
}

#[inline(never)]
fn append_simply(element: &mut Value, operand: &Value) -> Option<()> {
    (!core::ptr::eq(element.peek(), operand) && concat::appendable(element)?.push_simple(operand)).then_some(())
}

#[inline(always)]
pub(in crate::vm) fn modify(ip: &mut Interp, insn: &Insn) -> Res<()> {
    if let Some(element) = changeable(ip, insn, is_hash(insn), insn.a, insn.b)
        && modify_simply(element, insn, ip.peek(insn.c)).is_some()
    {
        ip.release_all(insn);
        return Ok(());
    }
    modify_in_general(ip, insn)
}

#[inline(never)]
fn modify_in_general(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let ((container, key), operand) = (locate(ip, insn, insn.a, insn.b)?, ip.fetch(insn.c)?);
    let old = match created(ip, &container, &key)? {
        Some(element) => {
            if insn.x == BinaryOp::Concat as u16 && append_simply(element, &operand).is_some() {
                return Ok(());
            }
            ip.load(&element.clone())?
        }
        None => fetch(ip, &container, &key)?,
    };
    let new = operators::apply(ip, scalars::operator(insn), &old, &operand, insn.flags)?;
    drop(old);
    set(ip, &container, &key, new)
}

#[inline(never)]
pub(in crate::vm) fn increment(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let stepped = match changeable(ip, insn, is_hash(insn), insn.b, insn.c) {
        Some(element) => scalars::step_integer(element, insn.x),
        None => None,
    };
    let old = match stepped {
        Some(old) => {
            ip.release(insn.b);
            ip.release(insn.c);
            old.into()
        }
        None => increment_in_general(ip, insn)?,
    };
    if insn.flags & flag::UNUSED == 0 { ip.write(insn.a, old) } else { Ok(()) }
}

#[inline(never)]
fn increment_in_general(ip: &mut Interp, insn: &Insn) -> Res<Value> {
    let (container, key) = locate(ip, insn, insn.b, insn.c)?;
    if let Some(old) = created(ip, &container, &key)?.and_then(|element| scalars::step_integer(element, insn.x)) {
        return Ok(old.into());
    }
    let old = fetch(ip, &container, &key)?;
    let new = operators::step(ip, &old, insn.x == 1)?;
    set(ip, &container, &key, new).map(|()| scalars::old_value(old, insn.x))
}

#[inline(always)]
fn is_guarded(ip: &Interp, container: u32) -> bool {
    ip.peek(container).header().is_none_or(|header| header.has(Flags::GUARDED))
}

#[inline(never)]
pub(in crate::vm) fn alias(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let alias = match existing(ip, insn, is_hash(insn), ip.slot(insn.b).value(), insn.c) {
        Some(element) if element.peek().is_defined_and_plain() && !is_guarded(ip, insn.b) => {
            let alias = element.make_cell().into_thing();
            ip.release(insn.b);
            ip.release(insn.c);
            alias
        }
        _ => {
            let (container, key) = locate(ip, insn, insn.b, insn.c)?;
            scope::alias_element(ip, &container, &key, Missing::from_id(insn.x))?
        }
    };
    ip.write(insn.a, alias)
}

#[inline(never)]
pub(in crate::vm) fn local(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (container, key) = locate(ip, insn, insn.b, insn.c)?;
    let cell = scope::localize_element(ip, &container, &key, insn.flags & flag::ASSIGN != 0)?;
    ip.write(insn.a, cell.into_thing())
}

#[inline(never)]
pub(in crate::vm) fn delete(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let old = match (plain_hash(ip, ip.slot(insn.b).value()), Key::view(ip.peek(insn.c))) {
        (Some(hash), Some(key)) if is_hash(insn) && !hash.has(Flags::GUARDED) => {
            let old = hash.table().remove(key).unwrap_or_default();
            ip.release(insn.b);
            ip.release(insn.c);
            if old.is_plain() { old } else { ip.load_slow(&old)? }
        }
        _ => {
            let (container, key) = locate(ip, insn, insn.b, insn.c)?;
            Element::new(&container, &key).delete(ip)?
        }
    };
    ip.write(insn.a, old)
}
