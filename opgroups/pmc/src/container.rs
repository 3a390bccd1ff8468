//! An instance as Perl sees it: each thing that Perl does to an array, a hash or a scalar, in terms of the vtable.

use crate::vtable::{Vtable, type_of};
use alloc::{rc::Rc, vec, vec::Vec};
use libprt::{
    Access, Code, ContainerMagic, Interp, Op, Res, ScalarMagic, Value, Want,
    bytecode::pmc::{Action, Key, Type},
    die,
};

pub struct Instance {
    pub vtable: Rc<Vtable>,
    /// `Int` for an array, `Str` for a hash, and `None` for a scalar.
    pub key: Key,
    /// A reference to the array of its attributes.
    pub attributes: Value,
}

impl Instance {
    /// Calls an entry that takes no key. Its type is that of the value that it is given, if any.
    #[inline]
    fn unkeyed(&self, ip: &mut Interp, action: Action, value: Option<&Value>) -> Res<Value> {
        self.vtable.require(ip, action, Key::None, value.map_or(Type::Pmc, type_of))?.call(
            ip,
            &self.attributes,
            value.as_slice(),
        )
    }

    fn len(&self, ip: &mut Interp) -> Res<usize> {
        self.size(ip).and_then(|size| ip.int(&size)).map(|size| size.max(0) as usize)
    }

    fn keys(&self, ip: &mut Interp) -> Res<Vec<Value>> {
        let mut keys = Vec::new();
        while let Some(key) = Some(self.next_key(ip, keys.last())?).filter(|key| !key.is_undef()) {
            keys.push(key);
        }
        Ok(keys)
    }

    /// Takes every element out, and puts them back around the change.
    fn splice(&self, ip: &mut Interp, args: Vec<Value>, want: Want) -> Res<Vec<Value>> {
        let (copy, base) = (libprt::Array::new(), ip.height());
        for at in 0..self.len(ip)? {
            copy.push_stored(self.fetch(ip, &at.into())?);
        }
        ip.push_all([copy.clone().into_thing()].into_iter().chain(args));
        let last =
            ip.call_op(Op::Splice, &Default::default(), base, if want == Want::List { want } else { Want::Scalar })?;
        let removed = if want == Want::List { ip.pushed_since(base).to_vec() } else { vec![last] };
        ip.truncate(base);
        self.clear(ip, 0)?;
        ip.array_values(&copy)?.into_iter().try_for_each(|value| self.append(ip, value)).map(|()| removed)
    }
}

impl ScalarMagic for Instance {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        self.unkeyed(ip, Action::Get, None)
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        self.unkeyed(ip, Action::Set, Some(&value)).map(drop)
    }

    fn hidden_contents(&self) -> Value {
        self.attributes.clone()
    }
}

impl ContainerMagic for Instance {
    fn delegate(&self, access: Access, arguments: &[&Value]) -> Option<(&Code, &Value)> {
        // The core has seen that an array's key is an integer.
        if self.key == Key::Str && arguments.first()?.as_str().is_none() {
            return None;
        }
        let stored = match (access, arguments) {
            (Access::Store, [_, value]) | (Access::Append, [value]) => type_of(value),
            _ => Type::Pmc,
        };
        Some((self.vtable.delegates[access as usize][stored as usize].as_ref()?, &self.attributes))
    }

    fn fetch(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        self.vtable.require(ip, Action::Get, self.key, Type::Pmc)?.call(ip, &self.attributes, &[key])
    }

    fn store(&self, ip: &mut Interp, key: &Value, value: Value) -> Res<()> {
        self.vtable
            .require(ip, Action::Set, self.key, type_of(&value))?
            .call(ip, &self.attributes, &[key, &value])
            .map(drop)
    }

    fn exists(&self, ip: &mut Interp, key: &Value) -> Res<bool> {
        match self.vtable.find(Action::Exists, self.key, Type::Pmc) {
            Some(entry) => entry.call(ip, &self.attributes, &[key]).and_then(|answer| ip.is_true(&answer)),
            None if self.key == Key::Int => Ok((ip.int(key)? as usize) < self.len(ip)?),
            None => Err(self.vtable.missing(ip, Action::Exists, self.key, Type::Pmc)),
        }
    }

    fn delete(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        self.vtable.require(ip, Action::Delete, self.key, Type::Pmc)?.call(ip, &self.attributes, &[key])
    }

    fn size(&self, ip: &mut Interp) -> Res<Value> {
        match self.vtable.plain(Action::Elements) {
            None if self.key == Key::Str => self.keys(ip).map(|keys| keys.len().into()),
            _ => self.unkeyed(ip, Action::Elements, None),
        }
    }

    fn next_key(&self, ip: &mut Interp, previous: Option<&Value>) -> Res<Value> {
        self.unkeyed(ip, if previous.is_some() { Action::NextKey } else { Action::FirstKey }, previous)
    }

    fn clear(&self, ip: &mut Interp, _expected: usize) -> Res<()> {
        match self.vtable.plain(Action::Clear) {
            Some(entry) => entry.call(ip, &self.attributes, &[]).map(drop),
            None if self.key == Key::Int => self.resize(ip, 0),
            None => self.keys(ip)?.iter().try_for_each(|key| self.delete(ip, key).map(drop)),
        }
    }

    fn resize(&self, ip: &mut Interp, len: usize) -> Res<()> {
        if self.len(ip)? != len {
            self.unkeyed(ip, Action::Set, Some(&len.into()))?;
        }
        if self.len(ip)? != len {
            die!(ip, "The set_integer_native of {} did not change its size to {len}", self.vtable.class);
        }
        Ok(())
    }

    fn append(&self, ip: &mut Interp, value: Value) -> Res<()> {
        match self.vtable.find(Action::Push, Key::None, type_of(&value)) {
            Some(entry) => entry.call(ip, &self.attributes, &[&value]).map(drop),
            None => self.len(ip).and_then(|len| self.store(ip, &len.into(), value)),
        }
    }

    fn remove_end(&self, ip: &mut Interp, op: Op) -> Res<Value> {
        if op == Op::Shift || self.vtable.plain(Action::Pop).is_some() {
            return self.unkeyed(ip, if op == Op::Shift { Action::Shift } else { Action::Pop }, None);
        }
        let Some(last) = self.len(ip)?.checked_sub(1) else { return Ok(Value::UNDEF) };
        self.fetch(ip, &last.into()).and_then(|value| self.resize(ip, last).map(|()| value))
    }

    fn edit(&self, ip: &mut Interp, op: Op, args: Vec<Value>, want: Want) -> Res<Vec<Value>> {
        match op {
            Op::Push => args.into_iter().try_for_each(|value| self.append(ip, value))?,
            Op::Unshift => {
                args.iter().rev().try_for_each(|value| self.unkeyed(ip, Action::Unshift, Some(value)).map(drop))?
            }
            Op::Splice => return self.splice(ip, args, want),
            _ => return self.remove_end(ip, op).map(|value| vec![value]),
        }
        self.size(ip).map(|size| vec![size])
    }

    fn hidden_contents(&self) -> Value {
        self.attributes.clone()
    }
}
