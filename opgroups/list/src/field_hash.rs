//! Hash::Util::FieldHash: hashes that are keyed by objects, and forget those that have died.
//!
//! A hash holds a weak reference to each of its objects, so no other object can get that address meanwhile. It drops
//! the dead ones before anything could see them, and whenever it has doubled.

use alloc::rc::Rc;
use core::cell::Cell;
use libprt::{Args, ContainerMagic, Hash, Interp, Key, NativeSub, Res, Scalar, Str, Value};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Hash::Util::FieldHash::id", |ip, args| Ok(id(&ip.arg(args, 0)))).prototype("$"),
    NativeSub::new("Hash::Util::FieldHash::_convert", convert),
];

#[derive(Default)]
struct Fields {
    values: Hash,
    /// A weak reference, by id, to each object whose death removes an entry.
    owners: Hash,
    /// Whether storing under an object makes it an owner.
    registers: bool,
    stores_until_sweep: Cell<usize>,
    /// The keys that `each` is yet to give, last first.
    unvisited: libprt::value::Mutable<alloc::vec::Vec<Value>>,
}

fn id(key: &Value) -> Value {
    key.referent().map_or_else(|| key.clone(), |header| header.address().into())
}

/// `_convert(\%hash, REGISTERS)`: gives a reference to the hash's table of owners.
fn convert(ip: &mut Interp, args: Args) -> Res<Value> {
    let Some(hash) = ip.arg(args, 0).as_hash().cloned() else { return Ok(Value::UNDEF) };
    let fields = Fields { registers: ip.is_true(&ip.arg(args, 1))?, ..Fields::default() };
    for (key, value) in hash.stored_entries() {
        fields.values.insert(&key.describe().into(), value);
    }
    let owners = fields.owners.clone();
    hash.set_magic(Some(Rc::new(fields)));
    Ok(owners.into_reference())
}

impl Fields {
    /// The key under which `key` is kept. An entry there whose owner has died is dropped first.
    fn current(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        let key: Str = ip.string(&id(key))?;
        if let Some(owner) = self.owners.stored(&key.clone().into())
            && ip.load(&owner)?.is_undef()
        {
            ip.hash_delete(&self.owners, key.as_value())?;
            ip.hash_delete(&self.values, key.as_value())?;
        }
        Ok(key.into())
    }

    fn sweep(&self, ip: &mut Interp) -> Res<()> {
        let keys = ip.hash_keys(&self.owners)?;
        self.stores_until_sweep.set(keys.len() / 2);
        keys.iter().try_for_each(|key| self.current(ip, key).map(drop))
    }
}

impl ContainerMagic for Fields {
    fn fetch(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        let key = self.current(ip, key)?;
        ip.hash_get(&self.values, &key)
    }

    fn exists(&self, ip: &mut Interp, key: &Value) -> Res<bool> {
        let key = self.current(ip, key)?;
        ip.hash_exists(&self.values, &key)
    }

    fn size(&self, ip: &mut Interp) -> Res<Value> {
        self.sweep(ip)?;
        Ok(self.values.stored_entries().len().into())
    }

    fn next_key(&self, ip: &mut Interp, previous: Option<&Value>) -> Res<Value> {
        let mut keys = self.unvisited.replace(alloc::vec::Vec::new());
        if previous.is_none() {
            self.sweep(ip)?;
            keys = ip.hash_keys(&self.values)?;
            keys.reverse();
        }
        let next = keys.pop();
        self.unvisited.set(keys);
        Ok(next.into())
    }

    fn store(&self, ip: &mut Interp, key: &Value, value: Value) -> Res<()> {
        match self.stores_until_sweep.get().checked_sub(1) {
            Some(left) => self.stores_until_sweep.set(left),
            None => self.sweep(ip)?,
        }
        let id = self.current(ip, key)?;
        if self.registers && key.is_reference() {
            let owner = Scalar::new(key.clone());
            owner.set_weak(true);
            self.owners.insert(&Key::from(id.describe()), owner.into_thing());
        }
        ip.hash_set(&self.values, &id, value)
    }

    fn delete(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        let key = self.current(ip, key)?;
        ip.hash_delete(&self.values, &key)
    }

    fn clear(&self, _: &mut Interp, _: usize) -> Res<()> {
        self.values.set_magic(None);
        Ok(())
    }
}
