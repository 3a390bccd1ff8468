//! `tie`, and the scalars that stand in for an element which is tied or does not exist yet.

use crate::{
    Args, Array, ContainerMagic, Flags, Hash, Interp, Op, Res, Scalar, ScalarMagic, Value, Want, Warning, arrays, die,
    hashes, scope, value::Mutable,
};
use alloc::{rc::Rc, vec, vec::Vec};
use core::{cell::Cell, mem};
use prt_bytecode::Missing;

/// One element of an array or a hash, named by its key.
#[derive(Clone)]
pub struct Element {
    pub container: Value,
    pub key: Value,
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

    /// Whether it is plainly not there, so that reading it gives undef.
    #[inline(always)]
    pub fn is_missing(&self) -> bool {
        matches!(crate::vm::look_up(&self.container, &self.key), Some(None))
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

    fn stands_for_element(&self, ip: &mut Interp) -> Res<bool> {
        Ok(!self.container.header().is_some_and(|header| header.has(Flags::MAGIC)) && self.exists(ip)?)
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
    /// A scalar's last value, which is all that it is while its own `FETCH` or `STORE` runs; or what a container held.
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

    fn hidden_contents(&self) -> Value {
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

    fn hidden_contents(&self) -> Value {
        self.last.get()
    }

    fn takes_negative_indices(&self, ip: &mut Interp) -> bool {
        let class = self.object().referent().and_then(|header| header.class());
        class
            .and_then(|class| crate::symbols::member(ip, class, "NEGATIVE_INDICES".into(), false))
            .is_some_and(|glob| glob.scalar().stored().truth() == Some(true))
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
    let held = object.clone().map(|object| if is_itself(variable, &object) { object.downgrade() } else { object });
    let tied = held.map(|object| Rc::new(Tied::new(object, variable.as_array().is_some())));
    // What a container held stays out of sight while it is tied.
    let hide = |contents: &Value| tied.iter().for_each(|tied| tied.last.set(contents.clone()));
    if let Some(array) = variable.as_array() {
        let contents = array.magic().map_or_else(|| Array::new().into_thing(), |magic| magic.hidden_contents());
        let swap = || contents.as_array().inspect(|hidden| mem::swap(hidden.elements(), array.elements()));
        if !array.has(Flags::MAGIC) {
            swap();
        }
        hide(&contents);
        array.set_magic(tied.map(|tied| tied as _));
        if !array.has(Flags::MAGIC) {
            swap();
        }
    } else if let Some(hash) = variable.as_hash() {
        let contents = hash.magic().map_or_else(|| Hash::new().into_thing(), |magic| magic.hidden_contents());
        let swap = || contents.as_hash().inspect(|hidden| mem::swap(hidden.table(), hash.table()));
        if !hash.has(Flags::MAGIC) {
            swap();
        }
        hide(&contents);
        hash.set_magic(tied.map(|tied| tied as _));
        if !hash.has(Flags::MAGIC) {
            swap();
        }
        hashes::rewind(hash);
    } else if let Some(glob) = glob_of(variable) {
        let io = ip.glob_io(glob);
        // A handle that is tied to its own glob must not keep that alive.
        let is_own = |object: &Value| {
            let glob = object.as_ref().map_or(object, Scalar::stored).as_glob();
            glob.and_then(crate::Glob::io).is_some_and(|own| own.is(&io))
        };
        io.tie_to(object.map(|object| if is_own(&object) { object.downgrade() } else { object }));
    } else if let Some(cell) = variable.as_cell() {
        let value = cell.magic().map_or_else(|| cell.stored().clone(), |magic| magic.hidden_contents());
        hide(&value.upgrade().unwrap_or_else(|| value.clone()));
        cell.set_magic(tied.map(|tied| tied as _));
        if !cell.has(Flags::MAGIC) {
            cell.content().set(value);
        }
    }
}

fn is_itself(variable: &Value, object: &Value) -> bool {
    object.header().map(|header| header.address()) == variable.header().map(|own| own.address())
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
    let (class, name) = rest.first().map(|class| (class.clone(), class.describe())).unwrap_or_default();
    if name.is_empty()
        && let Some(first) = rest.first_mut()
    {
        *first = "main".into();
    } else if class.as_glob().is_some() && !class.is_reference()
        || class.referent().is_some_and(|header| header.class().is_none())
    {
        die!(ip, "Can't locate object method \"{constructor}\" via package \"{name}\"");
    }
    let object = ip.call_method(constructor, &rest, Want::Scalar)?.pop().unwrap_or_default();
    if is_itself(&variable, &object) && matches!(constructor, "TIEARRAY" | "TIEHASH") {
        die!(ip, "Self-ties of arrays and hashes are not supported");
    }
    attach(
        ip,
        &variable,
        Some(object.clone()).filter(|object| object.referent().is_some_and(|header| header.class().is_some())),
    );
    Ok(object)
}

pub(crate) fn tied_object(variable: &Value) -> Option<Value> {
    match (variable.as_array(), variable.as_hash(), variable.as_cell()) {
        (Some(array), ..) => array.magic()?.tied_object(),
        (_, Some(hash), _) => hash.magic()?.tied_object(),
        (.., Some(cell)) if cell.has(Flags::MAGIC) => cell.magic()?.tied_object(),
        // `$$reference` gives a glob in a cell of its own.
        _ => glob_of(variable.peek())?.io()?.tied_to(),
    }
}

pub(crate) fn untie(ip: &mut Interp, args: Args) -> Res<Value> {
    let variable = ip.arg(args, 0);
    if let Some(object) = tied_object(&variable) {
        // The tie and this copy do not count.
        let others = object.referent().map_or(0, |header| header.count().saturating_sub(2) as usize);
        let tied = Tied::new(object, false);
        if tied.can(ip, "UNTIE")? {
            tied.call(ip, "UNTIE", (others > 0).then_some(&others.into()).as_slice())?;
        } else if others > 0 {
            ip.warn(Warning::Untie, format_args!("untie attempted while {others} inner references still exist"))?;
        }
        attach(ip, &variable, None);
    }
    Ok(Value::TRUE)
}
