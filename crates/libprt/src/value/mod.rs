//! Perl's values, and the counted objects that they point to.
//!
//! Invariants:
//! - A [`Value`] whose tag is counted owns one count of the object at its `body`, and the tag names that object's type.
//! - Nothing in this module runs Perl code or touches the interpreter, `Drop` included.

mod array;
mod buffer;
mod code;
mod counting;
pub(crate) mod exact;
mod from;
mod glob;
mod hash;
mod instance;
mod mutable;
mod nested;
mod number;
mod opaque;
mod place;
mod scalar;
mod scratch;
mod shared;
mod string;
pub(crate) mod tag;

pub use array::Array;
pub use buffer::{Buffer, Growth};
pub use code::Code;
pub(crate) use code::Implementation;
pub use glob::Glob;
pub(crate) use glob::Slots;

pub use hash::{Hash, Key};
pub use mutable::Mutable;
pub use number::{Number, Numeral};
pub use opaque::{Dual, Io, Native, Pattern};
pub use scalar::{Position, Scalar};
pub use scratch::{Scratch, Space};
pub use shared::{Flags, Header, Kind, Shared};
pub use string::Str;

use core::{marker::PhantomData, mem, num::NonZeroU64};
use prt_bytecode::pmc;

/// A scalar value in two machine words.
///
/// A value is *plain* unless it stands for a variable (a cell) or is [`Value::ABSENT`]. Containers and the list stack
/// may hold values that are not plain; [`crate::Interp::load`] turns any value into a plain one.
#[repr(C)]
pub struct Value {
    /// Never zero, so that `Option<Value>` and `Res<Value>` are two words as well.
    head: NonZeroU64,
    body: u64,
    single_threaded: PhantomData<*const ()>,
}

const _: () = assert!(size_of::<Option<Value>>() == 16 && cfg!(target_endian = "little"));

impl Value {
    pub const ABSENT: Self = Self::immediate(tag::ABSENT, 0);
    pub const UNDEF: Self = Self::immediate(tag::UNDEF, 0);
    pub const TRUE: Self = Self::immediate(tag::BOOL, 1);
    pub const FALSE: Self = Self::immediate(tag::BOOL, 0);
    /// What an op returns after it has pushed its results.
    pub const PUSHED: Self = Self::ABSENT;

    /// Undef, for code that needs a reference.
    #[inline(always)]
    pub(crate) fn undefined<'a>() -> &'a Self {
        const { &Self::UNDEF }
    }

    #[inline(always)]
    const fn immediate(tag: u8, body: u64) -> Self {
        Self::from_words(tag as u64, body)
    }

    #[inline(always)]
    const fn from_words(head: u64, body: u64) -> Self {
        // SAFETY: every caller puts a tag in the low byte, and no tag is zero.
        Self { head: unsafe { NonZeroU64::new_unchecked(head) }, body, single_threaded: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn tag(&self) -> u8 {
        self.head.get() as u8
    }

    #[inline(always)]
    pub(crate) fn is_counted(&self) -> bool {
        self.tag() >= tag::STRING
    }

    /// Whether copying it is all that reading it takes. The tags that are not plain wrap around zero.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.tag().wrapping_sub(tag::UNDEF) < tag::CELL - tag::UNDEF
    }

    #[inline(always)]
    pub(crate) fn is_defined_and_plain(&self) -> bool {
        self.tag().wrapping_sub(tag::BOOL) < tag::CELL - tag::BOOL
    }

    #[inline(always)]
    pub fn is_absent(&self) -> bool {
        self.tag() == tag::ABSENT
    }

    /// Whether it is a string that is inline and not flagged as UTF-8.
    #[inline(always)]
    pub(crate) fn is_short_bytes(&self) -> bool {
        self.tag() & 0xF0 == tag::INLINE
    }

    /// Whether a plain value is undef.
    #[inline(always)]
    pub fn is_undef(&self) -> bool {
        self.tag() <= tag::UNDEF
    }

    #[inline(always)]
    pub fn as_int(&self) -> Option<i64> {
        // The whole word, so that the optimiser does not merge this with tests for rarer tags, and then try those first.
        if self.head.get() == tag::INT as u64 { Some(self.body as i64) } else { None }
    }

    #[inline(always)]
    pub fn as_float(&self) -> Option<f64> {
        if self.tag() == tag::FLOAT { Some(f64::from_bits(self.body)) } else { None }
    }

    /// The 64 bits of a signed or unsigned integer.
    #[inline(always)]
    pub(crate) fn as_bits(&self) -> Option<u64> {
        (self.tag() | 1 == tag::UINT).then_some(self.body)
    }

    /// The body of an integer, a boolean or undef, which is zero just if the value is false.
    #[inline(always)]
    pub(crate) fn as_word(&self) -> Option<u64> {
        (tag::UNDEF..=tag::UINT).contains(&self.tag()).then_some(self.body)
    }

    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        (self.tag() == tag::BOOL).then_some(self.body != 0)
    }

    /// The number, if it was made as one.
    #[inline(always)]
    pub fn as_number(&self) -> Option<Number> {
        match self.tag() {
            tag::INT => Some(Number::Int(self.body as i64)),
            tag::FLOAT => Some(Number::Float(f64::from_bits(self.body))),
            tag::UINT => Some(Number::Uint(self.body)),
            _ => None,
        }
    }

    /// The string, if it was made as one.
    #[inline(always)]
    pub fn as_str(&self) -> Option<&Str> {
        Str::view(self)
    }

    /// Its truth, unless that takes loading it or calling an overload.
    #[inline(always)]
    pub fn truth(&self) -> Option<bool> {
        match self.tag() {
            tag::BOOL | tag::INT | tag::UINT => Some(self.body != 0),
            tag::UNDEF => Some(false),
            tag::FLOAT => Some(f64::from_bits(self.body) != 0.0),
            _ => match self.as_str() {
                Some(text) => Some(text.is_true()),
                None => self.referent().is_some_and(|header| !header.may_overload()).then_some(true),
            },
        }
    }

    #[inline(always)]
    pub fn is_reference(&self) -> bool {
        self.tag() >= tag::FIRST_REFERENCE && self.tag() < tag::CELL && self.tag() & 1 == 0
    }

    /// The header of what it refers to.
    #[inline(always)]
    pub fn referent(&self) -> Option<&Header> {
        self.header().filter(|_| self.is_reference())
    }

    /// The header of the variable or other object that it is or refers to.
    #[inline(always)]
    pub fn header(&self) -> Option<&Header> {
        // SAFETY: each of these tags counts an object that starts with a header.
        (tag::FIRST_REFERENCE..=tag::CELL).contains(&self.tag()).then(|| unsafe { &*self.address::<Header>() })
    }

    /// The object, if this is the object itself: a cell for a [`Scalar`], `*name` for a [`Glob`].
    #[inline(always)]
    pub fn as_thing<T: Kind>(&self) -> Option<&Shared<T>> {
        Shared::view(self, self.tag() == T::TAG)
    }

    /// The object, if this is a reference to it. No overloading is consulted.
    #[inline(always)]
    pub fn as_ref<T: Kind>(&self) -> Option<&Shared<T>> {
        Shared::view(self, T::TAG > tag::FIRST_REFERENCE && self.tag() == T::TAG - 1)
    }

    /// The object, if this is either it or a reference to it.
    #[inline(always)]
    pub fn as_either<T: Kind>(&self) -> Option<&Shared<T>> {
        Shared::view(self, T::TAG > tag::FIRST_REFERENCE && self.tag() | 1 == T::TAG)
    }

    #[inline(always)]
    pub fn as_cell(&self) -> Option<&Scalar> {
        self.as_thing()
    }

    #[inline(always)]
    pub fn as_array(&self) -> Option<&Array> {
        self.as_either()
    }

    #[inline(always)]
    pub fn as_hash(&self) -> Option<&Hash> {
        self.as_either()
    }

    #[inline(always)]
    pub fn as_code(&self) -> Option<&Code> {
        self.as_either()
    }

    #[inline(always)]
    pub fn as_glob(&self) -> Option<&Glob> {
        self.as_either()
    }

    #[inline]
    pub fn as_io(&self) -> Option<&Io> {
        self.as_either()
    }

    #[inline]
    pub fn as_pattern(&self) -> Option<&Pattern> {
        self.as_either()
    }

    #[inline]
    pub fn as_dual(&self) -> Option<&Dual> {
        self.as_thing()
    }

    /// The Rust value inside, if [`Native::wrap`] was given a `T`.
    #[inline]
    pub fn as_native<T: 'static>(&self) -> Option<&T> {
        Native::downcast(self.as_thing()?)
    }

    /// A reference to the object that this is. Other values stay as they are.
    #[inline]
    pub fn into_reference(self) -> Self {
        let tag = self.tag();
        if self.header().is_some() { self.retagged(tag & !1) } else { self }
    }

    /// The object that this refers to. Other values stay as they are.
    #[inline]
    pub fn into_thing(self) -> Self {
        let tag = self.tag();
        if self.header().is_some() { self.retagged(tag | 1) } else { self }
    }

    /// The type that suits a plain value best, of those that a PMC class can declare.
    #[inline(always)]
    pub fn pmc_type(&self) -> pmc::Type {
        if self.as_int().is_some() {
            return pmc::Type::Int;
        }
        match self.tag() {
            tag::UINT | tag::FLOAT => pmc::Type::Num,
            tag::BOOL => pmc::Type::Bool,
            _ if self.as_str().is_some() => pmc::Type::Str,
            _ => pmc::Type::Pmc,
        }
    }

    /// What `reftype` calls the object that this is or refers to.
    pub fn type_name(&self) -> Option<&'static str> {
        self.header()?;
        Some(match self.tag() | 1 {
            tag::ARRAY => "ARRAY",
            tag::HASH => "HASH",
            tag::CODE if self.header()?.has(Flags::FORMAT) => "FORMAT",
            tag::CODE => "CODE",
            tag::GLOB => "GLOB",
            tag::IO => "IO",
            tag::PATTERN => "REGEXP",
            _ => Scalar::type_name(self.as_either()?),
        })
    }

    /// Whether both are the same bits: the same number, the same short string, or the same object.
    #[inline(always)]
    pub fn is_identical(&self, other: &Self) -> bool {
        self.head == other.head && self.body == other.body
    }

    /// A new variable of this kind, as a register or a closure holds it.
    pub fn new_variable(sigil: prt_bytecode::Sigil) -> Self {
        match sigil {
            prt_bytecode::Sigil::Array => Array::new().into_thing(),
            prt_bytecode::Sigil::Hash => Hash::new().into_thing(),
            _ => Scalar::new(Self::UNDEF).into_thing(),
        }
    }

    #[inline(always)]
    fn retagged(self, tag: u8) -> Self {
        Self::immediate(tag, mem::ManuallyDrop::new(self).body)
    }

    #[inline(always)]
    fn address<T>(&self) -> *mut T {
        core::ptr::with_exposed_provenance_mut(self.body as usize)
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::UNDEF
    }
}
