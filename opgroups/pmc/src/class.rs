//! Declares an NQP class to Perl: its `new`, its methods, its destructor, and how its instances convert.

use crate::{
    container::Instance,
    vtable::{Member, Vtable},
};
use alloc::{rc::Rc, vec::Vec};
use libprt::{
    Args, Array, Class, Code, Hash, Interp, Native, NativeSub, Res, Scalar, Str, Value,
    bytecode::pmc::{Action, Entry, Key, Type},
    die,
    value::{Buffer, Growth},
};

struct Definition {
    class: &'static Class,
    vtable: Rc<Vtable>,
    key: Key,
    /// A sigil and a type's letter for each attribute.
    attributes: Str,
}

/// What a sub that Perl calls knows: its class, and which member it stands for.
struct Binding(Rc<Definition>, Option<Rc<Member>>);

static NEW: NativeSub = NativeSub::new("new", new);
static METHOD: NativeSub = NativeSub::new("method", |ip, args| call_member(ip, args, args.len()));
/// For overloads and `DESTROY`, whose further arguments mean nothing here.
static HOOK: NativeSub = NativeSub::new("hook", |ip, args| call_member(ip, args, 1));

/// The arguments are the name, what it provides and its attributes, and then for each member its name, whether it is
/// a vtable entry, the letters of its parameters' types, and its sub.
pub fn declare(ip: &mut Interp, args: Args) -> Res<Value> {
    let (name, provides, attributes) = (ip.arg_str(args, 0)?, ip.arg_str(args, 1)?, ip.arg_str(args, 2)?);
    let member = |[name, is_vtable, parameters, code]: &[Value; 4]| {
        let (name, parameters) =
            (name.describe(), parameters.describe().bytes().iter().copied().map(Type::from_letter).collect());
        let entry = Entry::from_name(&name.to_text()).filter(|_| is_vtable.truth() == Some(true));
        Some(Rc::new(Member { name, entry, parameters, code: code.as_code()?.clone() }))
    };
    let members: Vec<_> = ip.args(args.skip(3)).as_chunks().0.iter().filter_map(member).collect();
    let key = match provides.bytes() {
        b"array" => Key::Int,
        b"hash" => Key::Str,
        _ => Key::None,
    };
    let definition = Rc::new(Definition {
        class: ip.class(&name),
        vtable: Rc::new(Vtable::new(name, key, &members)),
        key,
        attributes,
    });
    let define = |ip: &mut Interp, name: &str, sub, member: Option<&Rc<Member>>| {
        let (glob, code) = (
            definition.class.glob(ip, name),
            Code::native(sub, Native::wrap(Binding(definition.clone(), member.cloned()))),
        );
        code.relabel(glob.full_name(), None);
        glob.set_code(Some(code));
    };
    let exact =
        |action, value| members.iter().find(|member| member.entry == Some(Entry { action, value, key: Key::None }));
    define(ip, "new", &NEW, exact(Action::Init, None));
    // With a destructor, even one that does nothing, a long chain of instances is freed without recursion.
    define(ip, "DESTROY", &HOOK, exact(Action::Destroy, None));
    for member in members
        .iter()
        .filter(|member| !member.entry.is_some_and(|entry| matches!(entry.action, Action::Init | Action::Destroy)))
    {
        define(ip, &member.name.to_text(), &METHOD, Some(member));
    }
    let getter = |value| exact(Action::Get, Some(value));
    // The size of a container is no stand-in for it, so only a scalar converts to its number.
    let number = getter(Type::Num).or(getter(Type::Int)).filter(|_| key == Key::None);
    let conversions = [("(bool", getter(Type::Bool)), ("(\"\"", getter(Type::Str)), ("(0+", number)];
    for (operator, member) in conversions.into_iter().filter(|(_, member)| member.is_some()) {
        define(ip, operator, &HOOK, member);
        define(ip, "()", &HOOK, None);
        let fallback = definition.class.glob(ip, "()").scalar();
        ip.set(&fallback, 1.into())?;
    }
    if getter(Type::Bool).is_some() && getter(Type::Str).is_none() && number.is_none() {
        for (operator, sub) in [("(\"\"", &DESCRIBE), ("(0+", &ADDRESS)] {
            define(ip, operator, sub, None);
        }
    }
    Ok(Value::TRUE)
}

/// These keep Perl from making a string or a number out of `get_bool`.
static DESCRIBE: NativeSub = NativeSub::new("describe", |ip, args| Ok(ip.arg(args, 0).describe_reference().into()));
static ADDRESS: NativeSub =
    NativeSub::new("address", |ip, args| Ok(ip.arg(args, 0).referent().map(|header| header.address()).into()));

fn initial_value(&[sigil, letter]: &[u8; 2]) -> Value {
    match (sigil, Type::from_letter(letter)) {
        (b'@', element) => Buffer::empty(element, Growth::OnStore).into_thing(),
        (b'%', _) => Hash::new().into_reference(),
        (_, Type::Int | Type::Num) => 0.into(),
        (_, Type::Str) => Str::EMPTY.into(),
        (_, Type::Bool) => Value::FALSE,
        (_, Type::Pmc) => Value::UNDEF,
    }
}

fn new(ip: &mut Interp, args: Args) -> Res<Value> {
    let (cached, given) = (args.cache().get(), ip.take_args(args.skip(1)));
    let Some(Binding(definition, init)) = cached.as_native() else { die!(ip, "Not a PMC class") };
    // The first attribute is `$this`, and the last says whose the others are.
    let this = Scalar::new(Value::UNDEF);
    let own = definition.attributes.bytes().as_chunks().0.iter().map(initial_value);
    let all: Vec<_> =
        [this.clone().into_thing()].into_iter().chain(own).chain([Native::wrap(definition.clone())]).collect();
    let attributes = Array::from(all).into_reference();
    let instance = Instance { vtable: definition.vtable.clone(), key: definition.key, attributes: attributes.clone() };
    let object = match definition.key {
        Key::None => Scalar::magical(instance).into_reference(),
        Key::Int => {
            let array = Array::new();
            array.set_magic(Some(Rc::new(instance)));
            array.into_reference()
        }
        Key::Str => {
            let hash = Hash::new();
            hash.set_magic(Some(Rc::new(instance)));
            hash.into_reference()
        }
    };
    ip.set(&this, object.clone())?;
    this.set_weak(true);
    let class = ip.arg(args, 0).as_str().map_or(definition.class, |name| ip.class(name));
    ip.bless(&object, class);
    match init {
        Some(init) => drop(init.call(ip, &attributes, &given.iter().collect::<Vec<_>>())?),
        None if !given.is_empty() => die!(ip, "{} has no vtable entry init to take arguments", definition.vtable.class),
        None => {}
    }
    Ok(object)
}

/// The attributes of `object`, if it is an instance of the class.
fn attributes_of(object: &Value, definition: &Rc<Definition>) -> Option<Value> {
    let attributes = match (object.as_array(), object.as_hash()) {
        (Some(array), _) => array.magic()?.hidden_contents(),
        (_, Some(hash)) => hash.magic()?.hidden_contents(),
        _ => Scalar::magic(object.as_ref()?)?.hidden_contents(),
    };
    let owner = attributes.as_array()?.stored(definition.attributes.len() / 2 + 1)?;
    Rc::ptr_eq(owner.as_native()?, definition).then_some(attributes)
}

/// Calls the sub's member with the first `count` arguments, of which the first is the object.
fn call_member(ip: &mut Interp, args: Args, count: usize) -> Res<Value> {
    let (cached, given) = (args.cache().get(), ip.take_args(args));
    let Some(Binding(definition, Some(member))) = cached.as_native() else { return Ok(Value::UNDEF) };
    let Some(attributes) = given.first().and_then(|object| attributes_of(object, definition)) else {
        die!(ip, "Cannot invoke method \"{}\" except on an instance of {}", member.name, definition.vtable.class)
    };
    member.call(ip, &attributes, &given[1..count].iter().collect::<Vec<_>>())
}
