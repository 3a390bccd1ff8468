//! `tie`, and the scalars that stand in for an element which is tied or does not exist yet.

use crate::{
    Args, ContainerMagic, Flags, Interp, Op, Res, Scalar, ScalarMagic, Value, Want, arrays, hashes, scope,
    value::Mutable,
};
use alloc::{rc::Rc, vec, vec::Vec};
use core::cell::Cell;
use prt_bytecode::Missing;

/// One element of an array or a hash, named by its key.
pub(crate) struct Element {
    container: Value,
    key: Value,
}

impl Element {
    pub fn new(container: &Value, key: &Value) -> Self {
        Self { container: container.clone(), key: key.clone() }
    }

    fn visit<T: Default>(
        &self,
        ip: &mut Interp,
        of_array: impl FnOnce(&mut Interp, &crate::Array, i64) -> Res<T>,
        of_hash: impl FnOnce(&mut Interp, &crate::Hash, &Value) -> Res<T>,
    ) -> Res<T> {
        match (self.container.as_array(), self.container.as_hash()) {
            (Some(array), _) => ip.int(&self.key).and_then(|index| of_array(ip, array, index)),
            (_, Some(hash)) => of_hash(ip, hash, &self.key),
            _ => Ok(T::default()),
        }
    }

    pub fn exists(&self, ip: &mut Interp) -> Res<bool> {
        self.visit(ip, arrays::exists, hashes::exists)
    }

    pub fn delete(&self, ip: &mut Interp) -> Res<Value> {
        self.visit(ip, arrays::delete, hashes::delete)
    }
}

impl ScalarMagic for Element {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        self.visit(ip, arrays::get, hashes::get)
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let copy = value.clone();
        self.visit(
            ip,
            |ip, array, index| arrays::set(ip, array, index, copy),
            |ip, hash, key| hashes::set(ip, hash, key, value),
        )
    }

    fn realize(&self, ip: &mut Interp) -> Res<Option<Scalar>> {
        if self.container.header().is_some_and(|header| header.has(Flags::MAGIC)) {
            return Ok(None);
        }
        Ok(scope::alias_element(ip, &self.container, &self.key, Missing::Create)?.as_cell().cloned())
    }
}

/// Passes each access on to a method of the object.
struct Tied {
    /// Weak if the object is the tied variable itself.
    object: Value,
    is_array: bool,
    /// A scalar's last value, which is all that it is while its own `FETCH` or `STORE` runs.
    last: Mutable<Value>,
    is_busy: Cell<bool>,
}

impl Tied {
    fn new(object: Value, is_array: bool) -> Self {
        Self { object, is_array, last: Mutable::default(), is_busy: Cell::new(false) }
    }

    fn call_without_magic(&self, ip: &mut Interp, method: &str, args: &[&Value]) -> Res<Value> {
        if self.is_busy.replace(true) {
            return Ok(self.last.get());
        }
        let result = self.call(ip, method, args);
        self.is_busy.set(false);
        result
    }

    fn object(&self) -> Value {
        self.object.upgrade().unwrap_or_else(|| self.object.clone())
    }

    fn call(&self, ip: &mut Interp, method: &str, args: &[&Value]) -> Res<Value> {
        let args: Vec<_> = [self.object()].into_iter().chain(args.iter().map(|&arg| arg.clone())).collect();
        Ok(ip.call_method(method, &args, Want::Scalar)?.pop().unwrap_or_default())
    }

    fn can(&self, ip: &mut Interp, method: &str) -> Res<bool> {
        let Some(class) = self.object().referent().and_then(|header| header.class()) else { return Ok(false) };
        Ok(ip.find_method(class, &method.into())?.is_some())
    }
}

impl ScalarMagic for Tied {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        self.call_without_magic(ip, "FETCH", &[]).inspect(|value| self.last.set(value.clone()))
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        self.last.set(value.clone());
        self.call_without_magic(ip, "STORE", &[&value]).map(drop)
    }

    fn last_value(&self) -> Value {
        self.last.get()
    }

    fn tied_object(&self) -> Option<Value> {
        Some(self.object())
    }
}

impl ContainerMagic for Tied {
    fn fetch(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        self.call(ip, "FETCH", &[key])
    }

    fn exists(&self, ip: &mut Interp, key: &Value) -> Res<bool> {
        self.call(ip, "EXISTS", &[key]).and_then(|answer| ip.is_true(&answer))
    }

    fn size(&self, ip: &mut Interp) -> Res<Value> {
        if self.is_array || self.can(ip, "SCALAR")? {
            return self.call(ip, if self.is_array { "FETCHSIZE" } else { "SCALAR" }, &[]);
        }
        Ok(i64::from(!self.next_key(ip, None)?.is_undef()).into())
    }

    fn next_key(&self, ip: &mut Interp, previous: Option<&Value>) -> Res<Value> {
        self.call(ip, if previous.is_some() { "NEXTKEY" } else { "FIRSTKEY" }, previous.as_slice())
    }

    fn store(&self, ip: &mut Interp, key: &Value, value: Value) -> Res<()> {
        self.call(ip, "STORE", &[key, &value]).map(drop)
    }

    fn delete(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        self.call(ip, "DELETE", &[key])
    }

    fn clear(&self, ip: &mut Interp, expected: usize) -> Res<()> {
        self.call(ip, "CLEAR", &[])?;
        if expected > 0 { self.call(ip, "EXTEND", &[&expected.into()]).map(drop) } else { Ok(()) }
    }

    fn resize(&self, ip: &mut Interp, len: usize) -> Res<()> {
        self.call(ip, "STORESIZE", &[&len.into()]).map(drop)
    }

    fn edit(&self, ip: &mut Interp, op: Op, mut args: Vec<Value>, want: Want) -> Res<Vec<Value>> {
        args.insert(0, self.object());
        let results = ip.call_method(
            &op.name().to_ascii_uppercase(),
            &args,
            if want == Want::List { want } else { Want::Scalar },
        )?;
        if matches!(op, Op::Push | Op::Unshift) && want != Want::Void { Ok(vec![self.size(ip)?]) } else { Ok(results) }
    }

    fn tied_object(&self) -> Option<Value> {
        Some(self.object())
    }
}

fn glob_of(variable: &Value) -> Option<&crate::Glob> {
    variable.as_thing()
}

/// Ties `variable` to `object`, or unties it.
fn attach(ip: &mut Interp, variable: &Value, object: Option<Value>) {
    let is_itself =
        |object: &Value| object.header().map(|header| header.address()) == variable.header().map(|own| own.address());
    let held = object.clone().map(|object| if is_itself(&object) { object.downgrade() } else { object });
    let tied = held.map(|object| Rc::new(Tied::new(object, variable.as_array().is_some())));
    if let Some(array) = variable.as_array() {
        array.set_magic(tied.map(|tied| tied as _));
    } else if let Some(hash) = variable.as_hash() {
        hash.set_magic(tied.map(|tied| tied as _));
    } else if let Some(glob) = glob_of(variable) {
        ip.glob_io(glob).tied_to().set(object);
    } else if let Some(cell) = variable.as_cell() {
        let value = cell.magic().map_or_else(|| cell.stored().clone(), |magic| magic.last_value());
        match tied {
            Some(tied) => {
                tied.last.set(value.upgrade().unwrap_or(value));
                cell.set_magic(Some(tied));
            }
            None => {
                cell.set_magic(None);
                cell.content().set(value);
            }
        }
    }
}

pub(crate) fn tie(ip: &mut Interp, args: Args) -> Res<Value> {
    let variable = ip.arg(args, 0);
    if variable.header().is_some_and(|header| header.has(Flags::READ_ONLY)) {
        return crate::magic::read_only(ip);
    }
    let constructor = match variable.type_name() {
        Some("ARRAY") => "TIEARRAY",
        Some("HASH") => "TIEHASH",
        _ if glob_of(&variable).is_some() => "TIEHANDLE",
        _ => "TIESCALAR",
    };
    let mut rest = ip.take_args(args.skip(1));
    if let Some(class) =
        rest.first_mut().filter(|class| class.is_undef() || class.as_str().is_some_and(crate::Str::is_empty))
    {
        *class = "main".into();
    }
    let object = ip.call_method(constructor, &rest, Want::Scalar)?.pop().unwrap_or_default();
    attach(ip, &variable, Some(object.clone()));
    Ok(object)
}

pub(crate) fn tied_object(variable: &Value) -> Option<Value> {
    match (variable.as_array(), variable.as_hash(), variable.as_cell()) {
        (Some(array), ..) => array.magic()?.tied_object(),
        (_, Some(hash), _) => hash.magic()?.tied_object(),
        (.., Some(cell)) => cell.magic()?.tied_object(),
        _ => glob_of(variable)?.io()?.tied_to().get(),
    }
}

pub(crate) fn untie(ip: &mut Interp, args: Args) -> Res<Value> {
    let variable = ip.arg(args, 0);
    if let Some(object) = tied_object(&variable) {
        let tied = Tied::new(object, false);
        if tied.can(ip, "UNTIE")? {
            tied.call(ip, "UNTIE", &[])?;
        }
        attach(ip, &variable, None);
    }
    Ok(Value::TRUE)
}
