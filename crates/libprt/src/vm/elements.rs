//! Instructions on one element of an array or a hash, or on its length.

use super::Cursor;
use super::{
    access::{is_constant, is_temporary, writable},
    concat, delegation, scalars,
    variables::{referent, vivified, vivify_of, vivify_place},
};
use crate::{
    Access, Array, ContainerMagic, Flags, Hash, Interp, Key, Op, Res, Scalar, ScalarMagic, Sigil, Value, arrays,
    hashes, operators, scope, tie::Element, value::Header,
};

use prt_bytecode::{BinaryOp, Insn, Missing, Opcode, Vivify, flag};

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
    #[inline(never)]
    fn by_other<'a>(hash: &'a Hash, key: &Value) -> Option<&'a mut Value> {
        match Key::view(key) {
            Some(key) => hash.table().get(key),
            None => hash.table().get_inline(&Key::of_number(key)?),
        }
    }
    match Key::view(key) {
        Some(short) if key.is_short_bytes() => hash.table().get_inline(short),
        _ => by_other(hash, key),
    }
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
pub(super) fn look_up<'a>(container: &'a Value, key: &Value) -> Option<Option<&'a Value>> {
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
        (_, hash) => hash.map(|hash| hashes::entry(ip, hash, key)).transpose(),
    }
}

/// The value that `ArrayGet` or `HashGet` reads, if finding it runs nothing and vivifies nothing.
#[inline(always)]
pub(super) fn seen<'a, const HASH: bool>(ip: &Interp, insn: &Insn) -> Option<&'a Value> {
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
        element => seen_otherwise(ip, insn, header, element.map(|element| &*element)),
    }
}

/// `ArrayGetAt`, if the element is defined and the destination owns nothing.
#[inline(always)]
pub(super) fn copy_at(ip: &mut Interp, insn: &Insn) -> Option<()> {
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
        _ if container.has(Flags::MAGIC | Flags::READ_ONLY) => return None,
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
pub(super) fn copy_directly(ip: &mut Interp, insn: &Insn, value: &Value) -> Option<()> {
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
pub(super) fn follow(ip: &mut Interp, first: &Insn, mut value: &Value) -> Res<Cursor> {
    let mut last = first;
    while last.flags & flag::CHAINED != 0 {
        let next = Cursor::after(last).fetch();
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
    if is_temporary(first.b | first.c) {
        ip.release(first.b);
        ip.release(first.c);
    }
    ip.write(last.a, value)?;
    Ok(Cursor::after(last))
}

/// The value of an element of any container.
#[inline(never)]
pub(super) fn fetch(ip: &mut Interp, container: &Value, key: &Value) -> Res<Value> {
    match (container.as_array(), container.as_hash()) {
        (Some(array), _) => ip.int(key).and_then(|index| arrays::get(ip, array, index)),
        (_, hash) => hash.map_or(Ok(Value::UNDEF), |hash| hashes::get(ip, hash, key)),
    }
}

#[inline(never)]
pub(super) fn get_in_general(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
    if insn.flags & flag::VIVIFY == 0
        && let Some((magic, key)) = magic_and_key(ip, insn, insn.b, insn.c)
        && let Some(start) = delegation::start(ip, magic, Access::Fetch, [key], [insn.b, insn.c])
    {
        return Ok(start);
    }
    get_converted(ip, insn)?;
    Ok(Cursor::after(insn))
}

/// The magic of an array that nothing else guards.
#[inline(always)]
fn array_magic<'a>(ip: &Interp, operand: u32) -> Option<&'a dyn ContainerMagic> {
    let array = plain_array(ip, ip.slot(operand).value())?;
    if array.has(Flags::READ_ONLY | Flags::WATCHED) { None } else { array.view_magic() }
}

/// The same for either container, with a key that reaches it as it is.
#[inline(always)]
fn magic_and_key<'a>(
    ip: &Interp,
    insn: &Insn,
    container: u32,
    key: u32,
) -> Option<(&'a dyn ContainerMagic, &'a Value)> {
    let key = ip.slot(key).value().plain()?;
    if is_hash(insn) {
        let hash = plain_hash(ip, ip.slot(container).value())?;
        return if hash.has(Flags::READ_ONLY | Flags::WATCHED) { None } else { Some((hash.view_magic()?, key)) };
    }
    if key.as_int()? < 0 { None } else { Some((array_magic(ip, container)?, key)) }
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

#[inline(always)]
pub(super) fn store<const HASH: bool>(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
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
    if let Some((magic, key)) = magic_and_key(ip, insn, insn.a, insn.b)
        && let Some(start) = delegation::start(ip, magic, Access::Store, [key, &value], [insn.a, insn.b])
    {
        return Ok(start);
    }
    let (container, key) = locate(ip, insn, insn.a, insn.b)?;
    set(ip, &container, &key, value)?;
    Ok(Cursor::after(insn))
}

#[inline(never)]
pub(super) fn set(ip: &mut Interp, container: &Value, key: &Value, value: Value) -> Res<()> {
    match created(ip, container, key)? {
        Some(element) => ip.assign_to(element, value),
        None => Element::new(container, key).set(ip, value),
    }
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

#[inline(never)]
pub(super) fn modify(ip: &mut Interp, insn: &Insn) -> Res<()> {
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
pub(super) fn increment(ip: &mut Interp, insn: &Insn) -> Res<()> {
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
    ip.write(insn.a, old)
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
pub(super) fn alias(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let alias = match existing(ip, insn, is_hash(insn), ip.slot(insn.b).value(), insn.c) {
        Some(element) if element.is_defined_and_plain() && !is_guarded(ip, insn.b) => {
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
pub(super) fn local(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (container, key) = locate(ip, insn, insn.b, insn.c)?;
    let cell = scope::localize_element(ip, &container, &key, insn.flags & flag::ASSIGN != 0)?;
    ip.write(insn.a, cell.into_thing())
}

#[inline(never)]
pub(super) fn exists(ip: &mut Interp, insn: &Insn) -> Res<()> {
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

#[inline(never)]
pub(super) fn delete(ip: &mut Interp, insn: &Insn) -> Res<()> {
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

#[inline(always)]
pub(super) fn count(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, insn: &Insn) -> Res<Value> {
        let container = container(ip, insn, insn.b)?;
        match (container.as_array(), container.as_hash()) {
            (Some(array), _) => arrays::len(ip, array).map(Value::from),
            (_, hash) => hash.map_or(Ok(Value::UNDEF), |hash| hashes::size(ip, hash)),
        }
    }
    let count =
        match plain_array(ip, ip.slot(insn.b).value()).filter(|array| !is_hash(insn) && !array.has(Flags::MAGIC)) {
            Some(array) => {
                let len = array.elements().len() as i64;
                ip.release(insn.b);
                len.into()
            }
            None => in_general(ip, insn)?,
        };
    ip.write(insn.a, count)
}

/// `$#array` as a variable.
struct LastIndex(Array);

impl ScalarMagic for LastIndex {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        arrays::len(ip, &self.0).map(|len| (len as i64 - 1).into())
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let last = ip.int(&value)?;
        arrays::resize(ip, &self.0, last.saturating_add(1).max(0) as usize)
    }
}

#[inline(always)]
fn array_in(ip: &mut Interp, operand: u32) -> Res<Array> {
    if !is_temporary(operand)
        && let Some(array) = plain_array(ip, ip.slot(operand).value())
    {
        return Ok(array.clone());
    }
    Ok(referent(ip, operand, Sigil::Array, true)?.as_array().cloned().unwrap_or_default())
}

#[inline(never)]
pub(super) fn last_index(ip: &mut Interp, insn: &Insn) -> Res<()> {
    if let Some(array) = plain_array(ip, ip.slot(insn.b).value())
        && !array.has(Flags::MAGIC)
        && insn.flags & flag::LVALUE == 0
    {
        let last = array.elements().len() as i64 - 1;
        ip.release(insn.b);
        return ip.write(insn.a, last.into());
    }
    let variable = LastIndex(array_in(ip, insn.b)?);
    let result =
        if insn.flags & flag::LVALUE != 0 { Scalar::magical(variable).into_thing() } else { variable.get(ip)? };
    ip.write(insn.a, result)
}

#[inline(never)]
pub(super) fn append(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, insn: &Insn, value: Value) -> Res<()> {
        let (array, base) = (array_in(ip, insn.a)?, ip.height());
        if let Some(magic) = arrays::for_change(ip, &array)? {
            return magic.append(ip, value);
        }
        ip.push(value);
        arrays::edit(ip, &array, Op::Push, base..base + 1)?;
        ip.truncate(base);
        Ok(())
    }
    let value = ip.read(insn.b)?;
    if let Some(array) = plain_array(ip, ip.slot(insn.a).value())
        && !array.has(Flags::GUARDED)
    {
        array.elements().push(value);
        ip.release(insn.a);
    } else if let Some(magic) = array_magic(ip, insn.a)
        && let Some(start) = delegation::start(ip, magic, Access::Append, [&value], [insn.a; 2])
    {
        return Ok(start);
    } else {
        in_general(ip, insn, value)?;
    }
    Ok(Cursor::after(insn))
}

/// `shift` and `pop`. With `LVALUE`, an element that is an alias stays one.
#[inline(never)]
pub(super) fn remove_end(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
    let is_shift = insn.opcode == Opcode::Shift;
    let access = if is_shift { Access::Shift } else { Access::Pop };
    if let Some(magic) = array_magic(ip, insn.b)
        && let Some(start) = delegation::start(ip, magic, access, [], [insn.b; 2])
    {
        return Ok(start);
    }
    let array = array_in(ip, insn.b)?;
    let value = if array.has(Flags::GUARDED) {
        arrays::edit(ip, &array, if is_shift { Op::Shift } else { Op::Pop }, 0..0)?
    } else {
        let removed = if is_shift { array.elements().shift() } else { array.elements().pop() }.unwrap_or_default();
        let stays = removed.is_plain() || (insn.flags & flag::LVALUE != 0 && !removed.is_absent());
        if stays { removed } else { ip.load(&removed)? }
    };
    ip.write(insn.a, value)?;
    Ok(Cursor::after(insn))
}
