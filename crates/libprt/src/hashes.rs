//! What Perl does to a hash, magic and stashes included.

use crate::{ContainerMagic, Flags, Hash, Interp, Key, Res, Scalar, Value, Warning, die};
use alloc::{rc::Rc, vec::Vec};
use prt_bytecode::{HashPart, Missing};

#[inline]
fn key_of(ip: &mut Interp, key: &Value) -> Res<Key> {
    Key::view(key).map_or_else(|| ip.string(key).map(Key::from), |key| Ok(key.clone()))
}

/// Prepares for a change to the hash, and gives its magic if that is to make the change.
fn for_change(ip: &mut Interp, hash: &Hash) -> Option<Rc<dyn ContainerMagic>> {
    if hash.has(Flags::WATCHED) {
        ip.mailbox.invalidate_methods();
    }
    hash.magic()
}

/// The entry under `key` of a hash without magic, added if need be.
pub(crate) fn entry<'h>(ip: &mut Interp, hash: &'h Hash, key: &Value) -> Res<&'h mut Value> {
    let key = allowed_key(ip, hash, key, "access")?;
    Ok(hash.table().entry(&key))
}

/// The key, unless the hash is restricted to others.
fn allowed_key(ip: &mut Interp, hash: &Hash, key: &Value, action: &str) -> Res<Key> {
    let key = key_of(ip, key)?;
    if hash.has(Flags::READ_ONLY) && hash.stored(&key).or_else(|| hash.placeholders().stored(&key)).is_none() {
        let place = if action == "delete" { "from" } else { "in" };
        die!(ip, "Attempt to {action} disallowed key '{}' {place} a restricted hash", key.as_value().describe());
    }
    Ok(key)
}

/// Lets a key that is about to leave a restricted hash come back later.
#[cold]
fn leave_placeholder(ip: &mut Interp, hash: &Hash, key: &Key) -> Res<()> {
    if hash.stored(key).is_some_and(|value| value.as_cell().is_some_and(|cell| cell.has(Flags::READ_ONLY))) {
        die!(ip, "Attempt to delete readonly key '{}' from a restricted hash", key.as_value().describe());
    }
    hash.placeholders().insert(key, Value::UNDEF);
    Ok(())
}

pub(crate) fn get(ip: &mut Interp, hash: &Hash, key: &Value) -> Res<Value> {
    if let Some(magic) = hash.magic() {
        return magic.fetch(ip, key);
    }
    let stored = hash.stored(&allowed_key(ip, hash, key, "access")?);
    ip.load(&stored.unwrap_or_default())
}

pub(crate) fn set(ip: &mut Interp, hash: &Hash, key: &Value, value: Value) -> Res<()> {
    if let Some(magic) = for_change(ip, hash) {
        return magic.store(ip, key, value);
    }
    let element = entry(ip, hash, key)?;
    if let Some(glob) = element.peek().as_thing().filter(|_| hash.has(Flags::WATCHED)).cloned() {
        if value.is_undef() {
            glob.replace_slots(crate::value::Slots::empty());
            return Ok(());
        }
        return ip.assign_glob(&glob, &value);
    }
    match element.as_cell().cloned() {
        Some(cell) => return ip.set(&cell, value),
        None => *element = value,
    }
    Ok(())
}

pub(crate) fn exchange(ip: &mut Interp, hash: &Hash, key: &Value, stored: Value) -> Res<Value> {
    for_change(ip, hash);
    Ok(core::mem::replace(entry(ip, hash, key)?, stored))
}

pub(crate) fn alias(ip: &mut Interp, hash: &Hash, key: &Value, missing: Missing) -> Res<Value> {
    let key = if hash.has(Flags::MAGIC) { key.clone() } else { key_of(ip, key)?.as_value().clone() };
    let is_missing = hash.has(Flags::MAGIC) || hash.table().get(&key_of(ip, &key)?).is_none();
    if is_missing && missing == Missing::Ignore {
        get(ip, hash, &key)
    } else if hash.has(Flags::MAGIC) || (is_missing && missing == Missing::Defer) {
        Ok(Scalar::for_element(&hash.clone().into_thing(), &key).into_thing())
    } else {
        for_change(ip, hash);
        Ok(entry(ip, hash, &key)?.make_cell().into_thing())
    }
}

pub(crate) fn exists(ip: &mut Interp, hash: &Hash, key: &Value) -> Res<bool> {
    match hash.magic() {
        Some(magic) => magic.exists(ip, key),
        None => key_of(ip, key).map(|key| hash.table().get(&key).is_some()),
    }
}

pub(crate) fn delete(ip: &mut Interp, hash: &Hash, key: &Value) -> Res<Value> {
    if let Some(magic) = for_change(ip, hash) {
        return magic.delete(ip, key);
    }
    let key = allowed_key(ip, hash, key, "delete")?;
    if hash.has(Flags::READ_ONLY) {
        leave_placeholder(ip, hash, &key)?;
    }
    ip.load(&hash.table().remove(&key).unwrap_or_default())
}

/// What the hash gives in scalar context.
pub(crate) fn size(ip: &mut Interp, hash: &Hash) -> Res<Value> {
    hash.magic().map_or(Ok(hash.table().len().into()), |magic| magic.size(ip))
}

pub(crate) fn rewind(hash: &Hash) {
    hash.table().cursor = 0;
    hash.replace_previous_key(None);
}

/// The next key for `each`, and its value unless the hash has magic.
pub(crate) fn next(ip: &mut Interp, hash: &Hash) -> Res<Option<(Value, Option<Value>)>> {
    let Some(magic) = hash.magic() else {
        return Ok(hash.table().next().map(|entry| (entry.key.clone(), Some(entry.value.clone()))));
    };
    let key = Some(magic.next_key(ip, hash.replace_previous_key(None).as_ref())?).filter(|key| !key.is_undef());
    hash.replace_previous_key(key.clone());
    Ok(key.map(|key| (key, None)))
}

pub(crate) fn keys(ip: &mut Interp, hash: &Hash) -> Res<Vec<Value>> {
    rewind(hash);
    let mut keys = Vec::with_capacity(hash.table().len());
    while let Some((key, _)) = next(ip, hash)? {
        keys.push(key);
    }
    Ok(keys)
}

/// Pushes keys, values or both onto the list stack. With `as_aliases`, the values are the elements themselves.
pub(crate) fn push_entries(ip: &mut Interp, hash: &Hash, part: HashPart, as_aliases: bool) -> Res<()> {
    let (base, with_keys, with_values) = (ip.height(), part != HashPart::Values, part != HashPart::Keys);
    if hash.has(Flags::MAGIC) {
        for key in keys(ip, hash)? {
            let value = with_values.then(|| alias(ip, hash, &key, Missing::Defer)).transpose()?;
            ip.stack.extend(with_keys.then_some(key).into_iter().chain(value));
        }
    } else {
        rewind(hash);
        ip.stack.reserve(hash.table().len() << usize::from(part == HashPart::Pairs));
        for entry in hash.table().iter() {
            if with_keys {
                ip.push(entry.key.clone());
            }
            if with_values {
                ip.push(if as_aliases { entry.value.make_cell().into_thing() } else { entry.value.clone() });
            }
        }
        ip.temporaries.extend((as_aliases && with_values).then(|| hash.clone().into_thing()));
    }
    if as_aliases || !with_values { Ok(()) } else { ip.settle(base) }
}

/// `%hash = ` the plain values in `range` of the list stack, which are moved out. `op` is what a warning calls this.
pub(crate) fn assign(ip: &mut Interp, hash: &Hash, range: core::ops::Range<usize>, op: &str) -> Res<()> {
    if range.len() == 1
        && op != "anonymous hash"
        && ip.stack.get(range.start).is_some_and(|only| only.as_array().is_some() || only.as_hash().is_some())
    {
        ip.warn(Warning::Misc, format_args!("Reference found where even-sized list expected"))?;
    } else if range.len() % 2 == 1 {
        ip.warn(Warning::Misc, format_args!("Odd number of elements in {op}"))?;
    }
    match for_change(ip, hash) {
        Some(magic) => magic.clear(ip, 0)?,
        None if hash.has(Flags::READ_ONLY) => {
            for key in keys(ip, hash)? {
                delete(ip, hash, &key)?;
            }
        }
        None => hash.table().reset(range.len().div_ceil(2)),
    }
    let mut done = 0;
    if !hash.has(Flags::GUARDED) {
        for [key, value] in ip.stack.get_mut(range.clone()).unwrap_or_default().as_chunks_mut().0 {
            let Some(key) = Key::view(key) else { break };
            hash.table().put(key, value.take());
            done += 2;
        }
    }
    for at in (range.start + done..range.end).step_by(2) {
        let mut take = |at| ip.stack.get_mut(at).filter(|_| at < range.end).map_or(Value::UNDEF, Value::take);
        let (key, value) = (take(at), take(at + 1));
        set(ip, hash, &key, value)?;
    }
    Ok(())
}
