//! Globs: a name, and a set of slots that several globs may share.

use super::{Array, Code, Hash, Io, Kind, Mutable, Scalar, Shared, Str, Value, tag};
use crate::Class;
use alloc::rc::Rc;
use core::cell::Cell;
use prt_bytecode::Sigil;

pub type Glob = Shared<Body>;

pub struct Body {
    slots: Mutable<Rc<Slots>>,
    package: &'static Class,
    name: Str,
    /// One bit for each sigil whose slot was assigned from another package.
    imported: Cell<u8>,
}

impl Kind for Body {
    const TAG: u8 = tag::GLOB;

    fn dispose(self, _: &mut super::shared::Reaper) {
        super::nested::drop_nested(self.slots);
    }
}

pub(crate) struct Slots {
    pub scalar: Mutable<Scalar>,
    pub array: Mutable<Option<Array>>,
    pub hash: Mutable<Option<Hash>>,
    pub code: Mutable<Option<Code>>,
    pub io: Mutable<Option<Io>>,
    /// Once several globs share these, the full name of the one that had them first.
    first_name: Mutable<Option<Str>>,
    pub format: Mutable<Option<Code>>,
}

impl Slots {
    pub fn empty() -> Rc<Self> {
        let (array, hash, code, io, format) = Default::default();
        Rc::new(Self {
            scalar: Mutable::new(Scalar::new(Value::UNDEF)),
            first_name: Mutable::default(),
            array,
            hash,
            code,
            io,
            format,
        })
    }
}

impl Glob {
    /// A glob that is in no stash.
    pub fn new(package: &'static Class, name: Str) -> Self {
        Self::allocate(Body { slots: Mutable::new(Slots::empty()), package, name, imported: Cell::new(0) })
    }

    /// What `*name` gives as a value: another glob with the same name and slots.
    pub fn copy(&self) -> Self {
        let Body { slots, package, name, .. } = self.body();
        Self::allocate(Body { slots: Mutable::new(slots.get()), package, name: name.clone(), imported: Cell::new(0) })
    }

    pub fn package(&self) -> &'static Class {
        self.body().package
    }

    pub fn name(&self) -> &Str {
        &self.body().name
    }

    /// `package::name`
    pub fn full_name(&self) -> Str {
        let mut name = self.package().name().clone();
        name.push_bytes(b"::");
        name.push_str(self.name());
        name
    }

    #[inline(always)]
    pub(crate) fn slots(&self) -> &Slots {
        self.body().slots.view()
    }

    /// The name by which it stringifies: after `*a = *b`, that of `b`.
    pub fn shown_name(&self) -> Str {
        self.slots().first_name.get().unwrap_or_else(|| self.full_name())
    }

    pub(crate) fn share_slots(&self) -> Rc<Slots> {
        self.slots().first_name.set(Some(self.shown_name()));
        self.body().slots.get()
    }

    pub(crate) fn replace_slots(&self, slots: Rc<Slots>) -> Rc<Slots> {
        let holds_symbols = |slots: &Slots| slots.code.view().is_some() || self.shapes_classes();
        if holds_symbols(&slots) || holds_symbols(self.slots()) {
            self.package().mailbox().invalidate_methods();
        }
        self.body().slots.replace(slots)
    }

    /// Whether it is an `ISA` or a stash's glob.
    pub(crate) fn shapes_classes(&self) -> bool {
        self.name().bytes() == b"ISA" || self.name().bytes().ends_with(b"::")
    }

    #[inline(always)]
    pub fn scalar(&self) -> Scalar {
        self.slots().scalar.get()
    }

    /// Whether its scalar has no magic and is this very `value`.
    #[inline(always)]
    pub fn holds(&self, value: &Value) -> bool {
        self.slots().scalar.view().stored().is_identical(value)
    }

    /// Makes the glob's scalar another name for `cell`, and returns the old one.
    #[inline(always)]
    pub fn replace_scalar(&self, cell: Scalar) -> Scalar {
        self.slots().scalar.replace(cell)
    }

    /// Makes the glob's scalar stand for `item`, as `$_` or `$a` does for a block: an alias of a cell, and otherwise a
    /// variable that holds the value. Call [`crate::Interp::save_scalar`] first.
    #[inline(always)]
    pub fn bind_scalar(&self, item: &Value) {
        let scalar = &self.slots().scalar;
        match item.as_cell() {
            Some(cell) => scalar.set(cell.clone()),
            None if scalar.view().is_disposable(1) => scalar.view().content().set(item.clone()),
            None => scalar.set(Scalar::new(item.clone())),
        }
    }

    /// Its array, made if need be.
    pub fn array(&self) -> Array {
        self.slots().array.get().unwrap_or_else(|| {
            let array = Array::new();
            self.replace_array(Some(array.clone()));
            array
        })
    }

    pub(crate) fn replace_array(&self, array: Option<Array>) -> Option<Array> {
        self.watch(array.as_deref());
        self.slots().array.replace(array)
    }

    /// Its hash, made if need be.
    pub fn hash(&self) -> Hash {
        self.slots().hash.get().unwrap_or_else(|| {
            let hash = Hash::new();
            self.replace_hash(Some(hash.clone()));
            hash
        })
    }

    pub(crate) fn replace_hash(&self, hash: Option<Hash>) -> Option<Hash> {
        self.watch(hash.as_deref());
        self.slots().hash.replace(hash)
    }

    fn watch(&self, container: Option<&super::Header>) {
        if self.shapes_classes() {
            container.inspect(|header| header.set_flag(super::Flags::WATCHED, true));
            self.package().mailbox().invalidate_methods();
        }
    }

    #[inline]
    pub fn code(&self) -> Option<Code> {
        self.slots().code.get()
    }

    pub fn set_code(&self, code: Option<Code>) {
        self.package().mailbox().invalidate_subs();
        self.slots().code.set(code);
    }

    #[inline]
    pub fn io(&self) -> Option<Io> {
        self.slots().io.get()
    }

    pub fn set_io(&self, io: Option<Io>) {
        // A bareword invocant may now mean this handle, unless the glob was made for a variable.
        if !self.name().bytes().starts_with(b"$") {
            self.package().mailbox().invalidate_methods();
        }
        self.slots().io.set(io);
    }

    pub fn format(&self) -> Option<Code> {
        self.slots().format.get()
    }

    /// The variable or sub itself in the slot for `sigil`, if there is one.
    pub fn slot(&self, sigil: Sigil) -> Option<Value> {
        match sigil {
            Sigil::Scalar => Some(self.scalar().into_thing()),
            Sigil::Array => self.slots().array.get().map(Array::into_thing),
            Sigil::Hash => self.slots().hash.get().map(Hash::into_thing),
            Sigil::Code => self.code().map(Code::into_thing),
            Sigil::Glob => Some(self.clone().into_thing()),
        }
    }

    /// The same, made if need be. A sub is made as one that is declared but not defined.
    pub fn make_slot(&self, sigil: Sigil) -> Value {
        self.slot(sigil).unwrap_or_else(|| match sigil {
            Sigil::Array => self.array().into_thing(),
            Sigil::Hash => self.hash().into_thing(),
            _ => {
                let stub = Code::labelled(super::Implementation::Declared, self.full_name(), None);
                self.set_code(Some(stub.clone()));
                stub.into_thing()
            }
        })
    }

    pub fn is_imported(&self, sigil: Sigil) -> bool {
        self.body().imported.get() & 1 << sigil as u8 != 0
    }

    pub(crate) fn mark_imported(&self, sigil: Sigil) {
        let bits = if sigil == Sigil::Glob { u8::MAX } else { 1 << sigil as u8 };
        self.body().imported.set(self.body().imported.get() | bits);
    }
}
