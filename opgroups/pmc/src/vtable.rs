//! A class's vtable: which of its subs serves each entry, with the fallbacks worked out once.

use alloc::{rc::Rc, vec::Vec};
use libprt::{
    Access, Code, Interp, Res, Str, Value, Want,
    bytecode::pmc::{Action, Entry, Key, Type},
    die,
};

/// A vtable entry or a method.
pub struct Member {
    pub name: Str,
    pub entry: Option<Entry>,
    pub parameters: Vec<Type>,
    pub code: Code,
}

impl Member {
    /// Calls it with each argument converted to its parameter's type, which its code then relies on.
    pub fn call(&self, ip: &mut Interp, attributes: &Value, args: &[&Value]) -> Res<Value> {
        if args.len() != self.parameters.len() {
            die!(ip, "{} takes {} argument(s), not {}", self.name, self.parameters.len(), args.len());
        }
        let base = ip.height();
        ip.push(attributes.clone());
        for (&value, &parameter) in args.iter().zip(&self.parameters) {
            let argument = converted(ip, value, parameter)?;
            ip.push(argument);
        }
        ip.call_pushed(&self.code, base, Want::Scalar)
    }
}

pub fn converted(ip: &mut Interp, value: &Value, wanted: Type) -> Res<Value> {
    Ok(match wanted {
        Type::Int => ip.number(value)?.to_int().into(),
        Type::Num => ip.number(value)?.into(),
        Type::Str => ip.string(value)?.into(),
        Type::Bool => ip.is_true(value)?.into(),
        Type::Pmc => value.clone(),
    })
}

/// The type whose entry suits `value` best.
#[inline(always)]
pub fn type_of(value: &Value) -> Type {
    if value.as_int().is_some() {
        Type::Int
    } else if value.as_number().is_some() {
        Type::Num
    } else if value.as_str().is_some() {
        Type::Str
    } else if value.as_bool().is_some() {
        Type::Bool
    } else {
        Type::Pmc
    }
}

/// Each with its action and whether it has a key.
const ACCESSES: [(Access, Action, bool); 5] = [
    (Access::Fetch, Action::Get, true),
    (Access::Store, Action::Set, true),
    (Access::Append, Action::Push, false),
    (Access::Shift, Action::Shift, false),
    (Access::Pop, Action::Pop, false),
];

pub struct Vtable {
    pub class: Str,
    /// By action, key and type.
    slots: Vec<Option<Rc<Member>>>,
    /// By access and by the type of what is stored, the sub that serves it without any argument being converted.
    pub delegates: [[Option<Code>; Type::ALL.len()]; ACCESSES.len()],
}

impl Vtable {
    /// `own_key` is the kind of key that its instances have.
    pub fn new(class: Str, own_key: Key, members: &[Rc<Member>]) -> Self {
        let best = |action, key: Key, value: Type| {
            // An entry for another type serves, the one that loses least first. Keys convert as values do.
            let types = [
                Some(value),
                Some(Type::Pmc),
                None,
                Some(Type::Str),
                Some(Type::Num),
                Some(Type::Int),
                Some(Type::Bool),
            ];
            let is_keyless_enough = matches!(action, Action::Exists | Action::Delete);
            let keys = [key].into_iter().chain(
                Key::ALL.into_iter().filter(|&other| key != Key::None && (other != Key::None || is_keyless_enough)),
            );
            let mut entries = keys.flat_map(|key| types.map(|value| Entry { action, value, key }));
            entries.find_map(|entry| members.iter().find(|member| member.entry == Some(entry))).cloned()
        };
        let slots = Action::ALL
            .into_iter()
            .flat_map(|action| Key::ALL.map(|key| Type::ALL.map(|value| best(action, key, value))));
        let mut vtable = Self { class, slots: slots.flatten().collect(), delegates: Default::default() };
        for (access, action, is_keyed) in ACCESSES {
            vtable.delegates[access as usize] = Type::ALL.map(|value| {
                let member = vtable.find(action, if is_keyed { own_key } else { Key::None }, value)?;
                let key = is_keyed.then_some(if own_key == Key::Int { Type::Int } else { Type::Str });
                let given: Vec<_> = key.into_iter().chain(action.stores().then_some(value)).collect();
                let fits = |(&given, &wanted): (&Type, &Type)| {
                    wanted == given || wanted == Type::Pmc || (given, wanted) == (Type::Int, Type::Num)
                };
                (given.len() == member.parameters.len() && given.iter().zip(&member.parameters).all(fits))
                    .then(|| member.code.clone())
            });
        }
        vtable
    }

    #[inline(always)]
    pub fn find(&self, action: Action, key: Key, value: Type) -> Option<&Member> {
        self.slots[(action as usize * Key::ALL.len() + key as usize) * Type::ALL.len() + value as usize].as_deref()
    }

    /// The entry that takes no key and no value.
    #[inline(always)]
    pub fn plain(&self, action: Action) -> Option<&Member> {
        self.find(action, Key::None, Type::Pmc)
    }

    #[inline(always)]
    pub fn require(&self, ip: &mut Interp, action: Action, key: Key, value: Type) -> Res<&Member> {
        match self.find(action, key, value) {
            Some(member) => Ok(member),
            None => Err(self.missing(ip, action, key, value)),
        }
    }

    #[cold]
    pub fn missing(&self, ip: &mut Interp, action: Action, key: Key, value: Type) -> libprt::Unwind {
        let is_typed = action.stores() || matches!(action, Action::Get | Action::Pop | Action::Shift);
        let (gap, noun) = if is_typed { ("_", value.noun()) } else { ("", "") };
        let suffix =
            if action == Action::Set && key == Key::None && value != Type::Pmc { "_native" } else { key.suffix() };
        ip.die(format_args!("{} has no vtable entry {}{gap}{noun}{suffix}", self.class, action.name()))
    }
}
