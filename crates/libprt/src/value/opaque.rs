//! The values whose content belongs to an op group, and dualvars.

use super::{Kind, Mutable, Number, Shared, Str, Value, nested::drop_nested, shared::Reaper, tag};
use alloc::boxed::Box;
use core::{any::type_name, ptr};

/// Any Rust value, carried in a [`Value`]: a compiled pattern, an open file, an op's cache.
pub type Native = Shared<NativeBody>;

pub struct NativeBody {
    /// Each loaded group has its own `TypeId`s and vtables, so a type is known by its full name.
    type_name: &'static str,
    content: Box<dyn Content>,
}

pub(super) trait Content {}
impl<T> Content for T {}

impl Kind for NativeBody {
    const TAG: u8 = tag::NATIVE;

    fn dispose(self, _: &mut Reaper) {
        drop_nested(self.content);
    }
}

impl Native {
    /// Get the content back with [`Value::as_native`]. Dropping it must not need the interpreter.
    pub fn wrap<T: 'static>(content: T) -> Value {
        Self::allocate(NativeBody { type_name: type_name::<T>(), content: Box::new(content) }).into_thing()
    }

    #[inline]
    pub(super) fn downcast<T: 'static>(&self) -> Option<&T> {
        let NativeBody { type_name: name, content } = self.body();
        let is_same_type = ptr::eq(*name, type_name::<T>()) || *name == type_name::<T>();
        // SAFETY: the name includes the crate and module, and all groups are built from the same sources by one rustc.
        is_same_type.then(|| unsafe { &*ptr::from_ref(&**content).cast() })
    }
}

/// A file or directory handle: what `*name{IO}` refers to.
pub type Io = Shared<IoBody>;

#[derive(Default)]
pub struct IoBody {
    state: Mutable<Value>,
    tied_to: Mutable<Option<Value>>,
    page: Mutable<Value>,
}

impl Kind for IoBody {
    const TAG: u8 = tag::IO;

    fn dispose(self, reaper: &mut Reaper) {
        reaper.take(self.tied_to.into_inner().unwrap_or_default());
    }
}

impl Io {
    /// Use [`crate::Interp::glob_io`], which also blesses it.
    pub(crate) fn unblessed() -> Self {
        Self::allocate(IoBody::default())
    }

    /// Undef, or whatever the `io` group keeps there.
    #[inline]
    pub fn state(&self) -> &Mutable<Value> {
        &self.body().state
    }

    /// Undef, or whatever the `format` group keeps there.
    #[inline]
    pub fn page(&self) -> &Mutable<Value> {
        &self.body().page
    }

    /// False if [`Self::tied_to`] is sure to give `None`.
    #[inline(always)]
    pub fn may_be_tied(&self) -> bool {
        self.body().tied_to.view().is_some()
    }

    /// The object behind a tied handle.
    #[inline]
    pub fn tied_to(&self) -> Option<Value> {
        let held = self.body().tied_to.view().as_ref()?;
        Some(held.upgrade().unwrap_or_else(|| held.clone())).filter(|object| !object.is_undef())
    }

    /// Takes a reference, which may be weak.
    pub(crate) fn tie_to(&self, object: Option<Value>) {
        self.body().tied_to.set(object);
    }
}

/// What `qr//` refers to.
pub type Pattern = Shared<PatternBody>;

pub struct PatternBody {
    text: Str,
    program: Value,
}

impl Kind for PatternBody {
    const TAG: u8 = tag::PATTERN;
}

impl Pattern {
    /// `text` is how it stringifies, as in `(?^i:x)`. `program` belongs to the `regex` group.
    pub fn new(text: Str, program: Value) -> Self {
        Self::allocate(PatternBody { text, program })
    }

    pub fn text(&self) -> &Str {
        &self.body().text
    }

    #[inline]
    pub fn program(&self) -> &Value {
        &self.body().program
    }
}

/// A string with a second face: an unrelated number, as `$!` has, or the literal that made a v-string.
pub type Dual = Shared<DualBody>;

pub struct DualBody {
    text: Str,
    other: Value,
}

impl Kind for DualBody {
    const TAG: u8 = tag::DUAL;
}

impl Dual {
    pub fn pair(number: Number, text: Str) -> Value {
        Self::allocate(DualBody { text, other: number.into() }).into_thing()
    }

    pub fn version_string(text: Str, literal: Str) -> Value {
        Self::allocate(DualBody { text, other: literal.into() }).into_thing()
    }

    pub fn text(&self) -> &Str {
        &self.body().text
    }

    pub fn number(&self) -> Option<Number> {
        self.body().other.as_number()
    }

    pub fn version_literal(&self) -> Option<&Str> {
        self.body().other.as_str()
    }
}
