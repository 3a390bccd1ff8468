//! Classes: packages as objects see them, with their method resolution order and method cache.
//!
//! Invariant: everything that a class caches is good for one generation of its mailbox, which moves on whenever a sub,
//! a stash or an `@ISA` changes.

use crate::{
    Code, Glob, Hash, Interp, Key, Mailbox, Res, Sigil, Str, Value, arrays, die, overload::Fallback, symbols,
    value::Mutable,
};
use alloc::{boxed::Box, rc::Rc, vec, vec::Vec};
use core::{cell::Cell, ptr};

/// A package's name, interned. Objects can outlive their interpreter, so it is never freed.
pub struct Class {
    name: Str,
    mailbox: &'static Mailbox,
    cached_at: Cell<u64>,
    stash: Mutable<Option<Hash>>,
    stash_cached_at: Cell<u64>,
    ancestry: Mutable<Option<Rc<[&'static Class]>>>,
    /// Maps a name to its sub, or to undef.
    methods: Hash,
    hints: [Cell<u8>; 32],
    /// The generation in which it was found to have no `DESTROY`.
    lacks_destructor_at: Cell<u64>,
    /// The generation in which it was found to have no overloading.
    pub(crate) lacks_overloads_at: Cell<u64>,
    /// The generation in which its name was found not to be a handle's.
    pub(crate) is_no_handle_at: Cell<u64>,
    pub(crate) fallback: Cell<Option<Fallback>>,
    /// The handlers of the binary operators and then of their assignment forms: a sub, undef, or absent if not yet known.
    pub(crate) operators: Mutable<Vec<Value>>,
    /// Its own or inherited `DESTROY`, once that has been found.
    destructor: Mutable<Option<Code>>,
    pub(crate) uses_c3: Cell<bool>,
    /// `class` declared it, so only its constructor makes its objects.
    pub(crate) refuses_blessing: Cell<bool>,
}

impl Class {
    pub(crate) fn leak(name: Str, mailbox: &'static Mailbox) -> &'static Self {
        let (cached_at, lacks_destructor_at, lacks_overloads_at, is_no_handle_at, fallback, uses_c3) =
            Default::default();
        let (stash, ancestry, methods, hints, operators) = Default::default();
        Box::leak(Box::new(Self {
            name,
            mailbox,
            cached_at,
            stash,
            stash_cached_at: Cell::new(0),
            ancestry,
            methods,
            hints,
            operators,
            lacks_destructor_at,
            lacks_overloads_at,
            is_no_handle_at,
            fallback,
            uses_c3,
            destructor: Mutable::default(),
            refuses_blessing: Cell::new(false),
        }))
    }

    #[inline]
    pub fn name(&self) -> &Str {
        &self.name
    }

    /// Has `bless` refuse this class from now on.
    pub fn refuse_blessing(&self) {
        self.refuses_blessing.set(true);
    }

    /// The glob called `name` in this package, made if need be.
    pub fn glob(&self, ip: &mut Interp, name: &str) -> Glob {
        ip.glob(&[&self.name.to_text(), "::", name].concat())
    }

    #[inline(always)]
    pub(crate) fn mailbox(&self) -> &'static Mailbox {
        self.mailbox
    }

    #[inline(always)]
    pub(crate) fn may_destroy(&self) -> bool {
        self.lacks_destructor_at.get() != self.mailbox.generation()
    }

    /// False if it is known to overload nothing.
    #[inline(always)]
    pub fn may_overload(&self) -> bool {
        self.lacks_overloads_at.get() != self.mailbox.generation()
    }

    #[inline(always)]
    pub(crate) fn takes_objects_simply(&self) -> bool {
        !self.refuses_blessing.get() && self.stash.view().is_some() && self.is_fresh()
    }

    /// Whether what it has cached still holds.
    #[inline(always)]
    pub(crate) fn is_fresh(&self) -> bool {
        self.cached_at.get() == self.mailbox.generation()
    }

    #[inline]
    pub(crate) fn refresh(&self) {
        if !self.is_fresh() {
            self.forget();
        }
    }

    #[cold]
    fn forget(&self) {
        self.cached_at.set(self.mailbox.generation());
        if self.stash_cached_at.replace(self.mailbox.stash_generation()) != self.mailbox.stash_generation() {
            self.stash.set(None);
        }
        self.ancestry.set(None);
        self.fallback.set(None);
        self.destructor.set(None);
        self.operators.set(Vec::new());
        *self.methods.table() = Default::default();
    }

    /// What the cache has under `key`: a sub, or undef if there is none.
    #[inline]
    pub(crate) fn cached_method(&self, key: &Key) -> Option<&Value> {
        self.refresh();
        self.methods.table().get_hinted(key.as_value(), key.pick(&self.hints)).map(|code| &*code)
    }
}

#[inline]
pub(crate) fn named(ip: &mut Interp, name: &Str) -> &'static Class {
    Key::view(name.as_value()).and_then(|key| interned(ip, key)).unwrap_or_else(|| intern(ip, name))
}

#[inline(always)]
pub(crate) fn interned(ip: &Interp, key: &Key) -> Option<&'static Class> {
    ip.classes
        .get(ip.class_names.table().get_hinted(key.as_value(), key.pick(&ip.key_hints))?.as_int()? as usize)
        .copied()
}

#[inline(never)]
fn intern(ip: &mut Interp, name: &Str) -> &'static Class {
    let key = name.clone().into();
    if let Some(&class) = ip.class_names.stored(&key).and_then(|index| ip.classes.get(index.as_int()? as usize)) {
        return class;
    }
    let text = name.to_text();
    let class = match text.strip_prefix("main::").or_else(|| text.strip_prefix("::")) {
        Some(shorter) => named(ip, &shorter.into()),
        None if text.is_empty() || text == "main" => ip.main,
        // An apostrophe separates names too, but a new package keeps the spelling that made it.
        None if text.contains('\'')
            && symbols::lookup(ip, &[&text.replace('\'', "::"), "::"].concat(), false).is_some() =>
        {
            named(ip, &text.replace('\'', "::").as_str().into())
        }
        None => Class::leak(name.clone(), ip.mailbox),
    };
    ip.class_names.insert(&key, ip.classes.len().into());
    ip.classes.push(class);
    class
}

/// The class's stash, if it has one or `create` is set.
pub(crate) fn stash(ip: &mut Interp, class: &'static Class, create: bool) -> Option<Hash> {
    if ptr::eq(class, ip.main) {
        return Some(ip.main_stash.clone());
    }
    class.refresh();
    if let Some(stash) = class.stash.get() {
        return Some(stash);
    }
    let stash = symbols::lookup(ip, &[&class.name.to_text(), "::"].concat(), create)?.hash();
    class.refresh();
    class.stash.set(Some(stash.clone()));
    Some(stash)
}

/// The class and then its ancestors, in method resolution order.
pub(crate) fn ancestry(ip: &mut Interp, class: &'static Class) -> Res<Rc<[&'static Class]>> {
    ancestry_at(ip, class, class.uses_c3.get(), 0)
}

/// The same in either order. Remembering it keeps a ladder of diamonds from taking exponential time.
fn ancestry_at(ip: &mut Interp, class: &'static Class, c3: bool, depth: u32) -> Res<Rc<[&'static Class]>> {
    let is_own_order = c3 == class.uses_c3.get();
    class.refresh();
    if let Some(known) = class.ancestry.get().filter(|_| is_own_order) {
        return Ok(known);
    }
    let order: Rc<[_]> = linearize(ip, class, c3, depth)?.into();
    class.refresh();
    if is_own_order {
        class.ancestry.set(Some(order.clone()));
    }
    Ok(order)
}

pub(crate) fn linearize(ip: &mut Interp, class: &'static Class, c3: bool, depth: u32) -> Res<Vec<&'static Class>> {
    if depth > 100 {
        die!(ip, "Recursive inheritance detected in package '{}'", class.name);
    }
    let isa = symbols::member(ip, class, "ISA".into(), false).and_then(|glob| glob.slot(Sigil::Array));
    let names =
        isa.as_ref().and_then(Value::as_array).map(|isa| arrays::values(ip, isa)).transpose()?.unwrap_or_default();
    let parents: Vec<_> = names.iter().map(|name| named(ip, &name.describe())).collect();
    let mut lines =
        parents.iter().map(|parent| Ok(ancestry_at(ip, parent, c3, depth + 1)?.to_vec())).collect::<Res<Vec<_>>>()?;
    if let [only] = &lines[..] {
        return Ok([&[class], &only[..]].concat());
    }
    lines.push(parents);
    let has = |line: &[&Class], wanted: &Class| line.iter().any(|&member| ptr::eq(member, wanted));
    let mut order = vec![class];
    loop {
        lines.retain(|line| !line.is_empty());
        // C3 takes the first head that no line has in its tail. Depth-first order takes the first head.
        let Some(next) =
            lines.iter().map(|line| line[0]).find(|head| !c3 || !lines.iter().any(|line| has(&line[1..], head)))
        else {
            if lines.is_empty() {
                return Ok(order);
            }
            die!(ip, "Inconsistent hierarchy during C3 merge of class '{}'", class.name);
        };
        order.push(next);
        lines.iter_mut().for_each(|line| line.retain(|&member| !ptr::eq(member, next)));
    }
}

/// The first glob called `name` that holds a sub, in `classes` and then in `UNIVERSAL`.
pub(crate) fn search(ip: &mut Interp, classes: &[&'static Class], name: &Str) -> Res<Option<Glob>> {
    let universal = named(ip, &"UNIVERSAL".into());
    let last_resort = ancestry(ip, universal)?;
    let mut globs =
        classes.iter().chain(&*last_resort).filter_map(|class| symbols::member(ip, class, name.clone(), false));
    Ok(globs.find(|glob| glob.code().is_some()))
}

#[inline]
pub(crate) fn find_method(ip: &mut Interp, class: &'static Class, name: &Str) -> Res<Option<Code>> {
    match Key::view(name.as_value()).and_then(|key| class.cached_method(key)) {
        Some(known) => Ok(known.as_code().cloned()),
        None => look_up_method(ip, class, name),
    }
}

#[inline(never)]
fn look_up_method(ip: &mut Interp, class: &'static Class, name: &Str) -> Res<Option<Code>> {
    let key = name.clone().into();
    class.refresh();
    if let Some(known) = class.methods.stored(&key) {
        return Ok(known.as_code().cloned());
    }
    let classes = ancestry(ip, class)?;
    let found = search(ip, &classes, name)?.and_then(|glob| glob.code());
    class.refresh();
    class.methods.insert(&key, found.clone().map(Code::into_thing).into());
    Ok(found)
}

pub(crate) fn inherits(ip: &mut Interp, class: &'static Class, ancestor: &Str) -> Res<bool> {
    let ancestor = if ancestor.bytes().starts_with(b"main::") || ancestor.bytes().starts_with(b"::") {
        named(ip, ancestor).name()
    } else {
        ancestor
    };
    let members = ancestry(ip, class)?;
    Ok(members.iter().any(|member| member.name == *ancestor)
        || (ip.has_aliased_stashes && shares_stash(ip, &members, ancestor)))
}

#[cold]
fn shares_stash(ip: &mut Interp, classes: &[&'static Class], name: &Str) -> bool {
    let wanted = symbols::lookup(ip, &[&name.to_text(), "::"].concat(), false).map(|glob| glob.hash());
    wanted.is_some_and(|wanted| classes.iter().any(|class| stash(ip, class, false).is_some_and(|own| own.is(&wanted))))
}

/// The sub to call when an object of `class` dies.
#[inline(always)]
pub(crate) fn destructor(ip: &mut Interp, class: &'static Class) -> Res<Option<Code>> {
    match class.destructor.view() {
        Some(code) if class.is_fresh() && code.is_defined() => Ok(Some(code.clone())),
        _ => find_destructor(ip, class),
    }
}

#[inline(never)]
fn find_destructor(ip: &mut Interp, class: &'static Class) -> Res<Option<Code>> {
    if let Some(code) = find_method(ip, class, &"DESTROY".into())? {
        class.destructor.set(Some(code.clone()));
        return Ok(Some(code).filter(Code::is_defined));
    }
    // Were an `AUTOLOAD` asked to destroy patterns, one that makes a pattern would never end.
    let is_pattern = class.name.bytes() == b"Regexp";
    let autoload = if is_pattern { None } else { crate::methods::autoloader(ip, class, &"DESTROY".into())? };
    if autoload.is_none() {
        class.lacks_destructor_at.set(ip.mailbox.generation());
    }
    Ok(autoload)
}

pub(crate) fn has_destructor(ip: &mut Interp, class: &'static Class) -> bool {
    class.may_destroy() && destructor(ip, class).is_ok_and(|found| found.is_some())
}

impl Interp {
    /// Blesses what `reference` refers to. Anything else is left alone.
    pub fn bless(&mut self, reference: &Value, class: &'static Class) {
        reference.header().inspect(|header| header.set_class(class));
    }
}
