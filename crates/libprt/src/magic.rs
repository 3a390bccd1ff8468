//! The vtables behind tied, special and native variables.

use crate::{Code, Interp, Op, Res, Scalar, Value, Want, die};
use alloc::vec::Vec;

/// A scalar whose reads and writes run code. Values that pass through here are plain.
pub trait ScalarMagic {
    fn get(&self, ip: &mut Interp) -> Res<Value>;

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()>;

    /// `local`: gives what `restore` is to get at the scope's end. The variable keeps its magic meanwhile.
    fn localize(&self, ip: &mut Interp) -> Res<Value> {
        self.get(ip)
    }

    fn restore(&self, ip: &mut Interp, saved: Value) -> Res<()> {
        self.set(ip, saved)
    }

    /// Whether [`Self::realize`] would find its variable, and need not make it.
    fn stands_for_element(&self, _ip: &mut Interp) -> Res<bool> {
        Ok(false)
    }

    /// The real variable, for one that only stands in for it until `\` asks.
    fn realize(&self, _ip: &mut Interp) -> Res<Option<Scalar>> {
        Ok(None)
    }

    /// What `tied` gives.
    fn tied_object(&self) -> Option<Value> {
        None
    }

    /// What lies behind the magic: for a tied variable, the value that it keeps when it is untied.
    fn hidden_contents(&self) -> Value {
        Value::UNDEF
    }

    /// What `ref` calls a reference to it.
    fn type_name(&self) -> &'static str {
        "SCALAR"
    }
}

/// What an instruction does to one element. The key comes first among its arguments, and then any value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Fetch,
    Store,
    Append,
    Shift,
    Pop,
}

/// An array or a hash whose elements are kept by code. An array's keys are integers from 0.
pub trait ContainerMagic {
    fn fetch(&self, ip: &mut Interp, key: &Value) -> Res<Value>;

    fn exists(&self, ip: &mut Interp, key: &Value) -> Res<bool>;

    /// A sub that does all of `access`, if it is called with the value beside it and then with `arguments` as they are.
    /// The interpreter may then run it in line, which is far quicker. The sub must start by copying all its arguments,
    /// and finds `@_` empty after that.
    fn delegate(&self, _access: Access, _arguments: &[&Value]) -> Option<(&Code, &Value)> {
        None
    }

    /// The number of elements; for a hash, what it gives in scalar context.
    fn size(&self, ip: &mut Interp) -> Res<Value>;

    /// Hashes only: the key after `previous`, or the first; undef after the last.
    fn next_key(&self, _ip: &mut Interp, _previous: Option<&Value>) -> Res<Value> {
        Ok(Value::UNDEF)
    }

    fn store(&self, ip: &mut Interp, _key: &Value, _value: Value) -> Res<()> {
        read_only(ip)
    }

    fn delete(&self, ip: &mut Interp, _key: &Value) -> Res<Value> {
        read_only(ip)
    }

    /// Empties it, ahead of `expected` new elements of an array.
    fn clear(&self, ip: &mut Interp, _expected: usize) -> Res<()> {
        read_only(ip)
    }

    /// What lies behind the magic: for a tied container, the plain one whose elements come back when it is untied.
    fn hidden_contents(&self) -> Value {
        Value::UNDEF
    }

    /// Arrays only: whether a negative index reaches it as it is.
    fn takes_negative_indices(&self, _ip: &mut Interp) -> bool {
        false
    }

    /// Arrays only.
    fn resize(&self, ip: &mut Interp, _len: usize) -> Res<()> {
        read_only(ip)
    }

    /// Arrays only: `push`, `pop`, `shift`, `unshift` or `splice`, with the arguments after the array.
    fn edit(&self, ip: &mut Interp, _op: Op, _args: Vec<Value>, _want: Want) -> Res<Vec<Value>> {
        read_only(ip)
    }

    /// Arrays only: `push` of one value in void context.
    fn append(&self, ip: &mut Interp, value: Value) -> Res<()> {
        self.edit(ip, Op::Push, [value].into(), Want::Void).map(drop)
    }

    /// Arrays only: `pop` or `shift`.
    fn remove_end(&self, ip: &mut Interp, op: Op) -> Res<Value> {
        Ok(self.edit(ip, op, Vec::new(), Want::Scalar)?.pop().unwrap_or_default())
    }

    /// What `tied` gives.
    fn tied_object(&self) -> Option<Value> {
        None
    }
}

#[cold]
pub(crate) fn read_only<T>(ip: &mut Interp) -> Res<T> {
    die!(ip, "Modification of a read-only value attempted")
}
