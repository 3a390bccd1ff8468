//! What the `class` feature declares, and how a method finds its fields (perlclass).
//!
//! An instance keeps the fields of all its classes in one row, those of the base class first.

use crate::constructor;
use alloc::{rc::Rc, vec::Vec};
use core::{
    cell::{Cell, RefCell},
    ptr,
};
use libprt::{Args, Class, Code, Flags, Group, Hash, Interp, Native, Res, Sigil, Str, Value, Want, die};

pub struct Definition {
    pub class: &'static Class,
    pub parent: RefCell<Option<Rc<Definition>>>,
    pub fields: RefCell<Vec<Rc<Field>>>,
    pub adjusts: RefCell<Vec<Code>>,
    /// Its declaration has ended, so it gains no more fields.
    pub is_sealed: Cell<bool>,
}

pub struct Field {
    pub sigil: Sigil,
    /// The name by which the constructor takes it.
    pub parameter: Option<Str>,
    /// A literal or a method that gives the default, and the operator that was written before it.
    pub default: Option<(Value, Fallback)>,
}

#[derive(Clone, Copy)]
pub enum Fallback {
    Missing,
    Undefined,
    False,
}

impl Definition {
    /// This class and its ancestors, the base class first.
    pub fn lineage(self: &Rc<Self>) -> Vec<Rc<Self>> {
        let mut all: Vec<_> =
            core::iter::successors(Some(self.clone()), |child| child.parent.borrow().clone()).collect();
        all.reverse();
        all
    }

    fn inherited_field_count(&self) -> usize {
        self.parent.borrow().as_ref().map_or(0, |parent| parent.inherited_field_count() + parent.fields.borrow().len())
    }
}

fn definitions(ip: &mut Interp) -> Hash {
    let state = ip.group_state(Group::Lang);
    if state.is_undef() {
        *state = Hash::new().into_reference();
    }
    state.as_hash().cloned().unwrap_or_default()
}

fn find(ip: &mut Interp, name: &Str) -> Option<Rc<Definition>> {
    definitions(ip).stored(&name.clone().into())?.as_native().cloned()
}

/// The class that the first argument names.
fn named(ip: &mut Interp, args: Args) -> Res<Rc<Definition>> {
    let name = ip.arg_str(args, 0)?;
    find(ip, &name).ok_or_else(|| ip.die(format_args!("\"{name}\" is not a class")))
}

/// `class NAME`
pub fn declare(ip: &mut Interp, args: Args) -> Res<Value> {
    let name = ip.arg_str(args, 0)?;
    if find(ip, &name).is_some() {
        die!(ip, "Cannot reopen existing class \"{name}\"");
    }
    let class = ip.class(&name);
    let parents = class.glob(ip, "ISA").array();
    if ip.array_len(&parents)? > 0 {
        die!(ip, "Cannot create class {name} as it already has a non-empty @ISA");
    }
    parents.set_flag(Flags::READ_ONLY, true);
    class.refuse_blessing();
    let (parent, fields, adjusts, is_sealed) = Default::default();
    let definition = Native::wrap(Rc::new(Definition { class, parent, fields, adjusts, is_sealed }));
    definitions(ip).insert(&name.into(), definition.clone());
    let (glob, new) = (class.glob(ip, "new"), Code::native(&constructor::NEW, definition));
    new.relabel(glob.full_name(), None);
    glob.set_code(Some(new));
    Ok(Value::UNDEF)
}

/// `:isa(PARENT VERSION)`. The arguments are the class, the parent, its file, and any version.
pub fn inherit(ip: &mut Interp, args: Args) -> Res<Value> {
    let (child, name, file) = (named(ip, args)?, ip.arg_str(args, 1)?, ip.arg_str(args, 2)?);
    if child.parent.borrow().is_some() {
        die!(ip, "Class already has a superclass, cannot add another");
    }
    if find(ip, &name).is_none() {
        ip.require(&file)?;
    }
    let Some(parent) = find(ip, &name) else { die!(ip, ":isa attribute requires a class but \"{name}\" is not one") };
    if parent.lineage().iter().any(|ancestor| Rc::ptr_eq(ancestor, &child)) {
        die!(ip, "Cannot inherit from incomplete class \"{name}\"");
    }
    if args.len() > 3 {
        ip.call_method("VERSION", &[name.clone().into(), ip.arg(args, 3)], Want::Void)?;
    }
    child.parent.replace(Some(parent));
    let parents = child.class.glob(ip, "ISA").array();
    parents.set_flag(Flags::READ_ONLY, false);
    ip.array_set(&parents, 0, name.into())?;
    parents.set_flag(Flags::READ_ONLY, true);
    Ok(Value::UNDEF)
}

/// `field`. The arguments are the class, the variable, the parameter's name or undef, and any operator and default.
pub fn declare_field(ip: &mut Interp, args: Args) -> Res<Value> {
    let (definition, variable) = (named(ip, args)?, ip.arg_str(args, 1)?);
    let parameter = ip.arg(args, 2).as_str().cloned();
    let is_taken = |class: &Rc<Definition>| class.fields.borrow().iter().any(|field| field.parameter == parameter);
    if let Some(name) = parameter.as_ref().filter(|_| definition.lineage().iter().any(is_taken)) {
        die!(ip, "Cannot assign :param({name}) to field {variable} because that name is already in use");
    }
    let sigil = Sigil::ALL.into_iter().find(|sigil| variable.bytes().starts_with(&[sigil.symbol() as u8]));
    let fallback = ip.arg(args, 3).as_str().map(|operator| match operator.bytes() {
        b"//=" => Fallback::Undefined,
        b"||=" => Fallback::False,
        _ => Fallback::Missing,
    });
    let default = fallback.map(|fallback| (ip.arg(args, 4), fallback));
    definition.fields.borrow_mut().push(Rc::new(Field { sigil: sigil.unwrap_or(Sigil::Scalar), parameter, default }));
    Ok(Value::UNDEF)
}

/// `ADJUST BLOCK`
pub fn declare_adjust(ip: &mut Interp, args: Args) -> Res<Value> {
    named(ip, args)?.adjusts.borrow_mut().extend(ip.arg(args, 1).as_code().cloned());
    Ok(Value::UNDEF)
}

pub fn seal(ip: &mut Interp, args: Args) -> Res<Value> {
    named(ip, args)?.is_sealed.set(true);
    Ok(Value::UNDEF)
}

/// What one method's start remembers.
struct MethodSite {
    class: &'static Class,
    /// Where in an instance the fields that it uses are.
    positions: Vec<usize>,
}

/// Checks a method's invocant, and pushes the fields that the method uses. The arguments are the class, the invocant,
/// the method's name, and a string whose characters are the numbers of those fields within the class.
pub fn method_start(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.cache().get().is_undef() {
        let (definition, numbers) = (named(ip, args)?, ip.arg_str(args, 3)?);
        let first = definition.inherited_field_count();
        let positions = numbers.chars().map(|number| first + number as usize).collect();
        args.cache().set(Native::wrap(MethodSite { class: definition.class, positions }));
    }
    let (invocant, cached) = (ip.take_arg(args, 1), args.cache().get());
    let class = invocant.referent().and_then(|header| header.class());
    let (Some(fields), Some(class), Some(site)) = (invocant.instance_fields(), class, cached.as_native::<MethodSite>())
    else {
        let name = ip.arg_str(args, 2)?;
        die!(ip, "Cannot invoke method \"{name}\" on a non-instance")
    };
    if !ptr::eq(class, site.class) && !ip.inherits(class, site.class.name())? {
        die!(ip, "Cannot invoke a method of \"{}\" on an instance of \"{}\"", site.class.name(), class.name());
    }
    for &at in &site.positions {
        let Some(field) = fields.stored(at) else { die!(ip, "An instance of \"{}\" lacks a field", class.name()) };
        ip.push(field);
    }
    Ok(Value::PUSHED)
}
