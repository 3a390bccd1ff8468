//! Perl's values, and the counted objects that they point to.
//!
//! Invariants:
//! - A [`Value`] whose tag is counted owns one count of the object at its `body`, and the tag names that object's type.
//! - Nothing in this module runs Perl code or touches the interpreter, `Drop` included.

mod array;
mod buffer;
mod code;
pub(crate) mod exact;
mod glob;
mod hash;
mod instance;
mod mutable;
mod nested;
mod number;
mod opaque;
mod scalar;
mod scratch;
mod shared;
mod string;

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

/// The low byte of a value's first word.
pub(crate) mod tag {
    /// A hole in an array, or a deleted hash entry.
    pub const ABSENT: u8 = 1;
    /// On the list stack only: the address of a register that is yet to be read or aliased.
    pub const REGISTER: u8 = 2;
    /// On the list stack only: the address of a literal, whose alias is read-only.
    pub const LITERAL: u8 = 3;
    pub const UNDEF: u8 = 4;
    pub const BOOL: u8 = 5;
    pub const INT: u8 = 6;
    pub const UINT: u8 = 7;
    pub const FLOAT: u8 = 8;
    /// Plus the length, and `UTF8`. The other 15 bytes of the value are the text, padded with zeros.
    pub const INLINE: u8 = 0x40;
    pub const UTF8: u8 = 0x10;
    /// This tag and all above it are counted.
    pub const STRING: u8 = 0x80;
    pub const DUAL: u8 = 0x81;
    pub const NATIVE: u8 = 0x82;
    pub const BUFFER: u8 = 0x83;
    /// From here to `CELL`, an odd tag is the object itself and the even one below is a reference to it.
    pub const FIRST_REFERENCE: u8 = 0xF0;
    pub const PATTERN: u8 = 0xF1;
    pub const IO: u8 = 0xF3;
    pub const GLOB: u8 = 0xF5;
    pub const CODE: u8 = 0xF7;
    pub const HASH: u8 = 0xF9;
    pub const ARRAY: u8 = 0xFB;
    pub const CELL: u8 = 0xFD;
    /// Inside a cell, or among a closure's captures.
    pub const WEAK: u8 = 0xFE;
    /// Inside a cell only.
    pub const MAGIC: u8 = 0xFF;
}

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

    /// Replaces a value that the caller has seen is not counted, without looking at it again.
    #[inline(always)]
    pub(crate) fn overwrite(&mut self, value: Self) {
        debug_assert!(!self.is_counted());
        mem::forget(mem::replace(self, value));
    }

    /// Changes a value that the caller has seen is a signed integer.
    #[inline(always)]
    pub(crate) fn set_int(&mut self, number: i64) {
        debug_assert!(self.as_int().is_some());
        self.body = number as u64;
    }

    /// Makes it undef.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.take().drop_in_line();
    }

    /// Moves the value out, leaving undef.
    #[inline(always)]
    pub fn take(&mut self) -> Self {
        mem::replace(self, Self::UNDEF)
    }

    /// Looks through a cell at what it holds, which may itself not be plain.
    ///
    /// The result must be dropped before anything could assign to the cell.
    #[inline(always)]
    pub(crate) fn peek(&self) -> &Self {
        match self.as_cell() {
            Some(cell) => {
                // As a branch it costs nothing once predicted, while a conditional move delays every load after it.
                core::hint::cold_path();
                cell.stored()
            }
            None => self,
        }
    }

    /// What `view` makes of this, or of what it holds as a cell. `view` must decline a cell.
    ///
    /// The result must be dropped before anything could assign to the cell.
    #[inline(always)]
    pub(crate) fn peek_as<'a, T>(&'a self, view: impl Fn(&'a Self) -> Option<T>) -> Option<T> {
        match view(self) {
            Some(seen) => Some(seen),
            None => {
                core::hint::cold_path();
                view(self.as_cell()?.stored())
            }
        }
    }

    #[inline(always)]
    pub(crate) fn as_plain(&self) -> Option<&Self> {
        if self.is_plain() { Some(self) } else { None }
    }

    #[inline(always)]
    pub(crate) fn as_defined(&self) -> Option<&Self> {
        if self.is_defined_and_plain() { Some(self) } else { None }
    }

    /// The plain value that this is, or that it holds as a cell, unless reading it takes more than a copy.
    #[inline(always)]
    pub(crate) fn plain(&self) -> Option<&Self> {
        self.peek_as(Self::as_plain)
    }

    /// A copy, if it is plain and not counted. As signed numbers, the tags of all other values are the lowest.
    #[inline(always)]
    pub(crate) fn copy_immediate(&self) -> Option<Self> {
        if self.tag() as i8 >= tag::UNDEF as i8 { Some(Self::from_words(self.head.get(), self.body)) } else { None }
    }

    /// A copy of what [`Self::plain`] gives.
    #[inline(always)]
    pub(crate) fn copy(&self) -> Option<Self> {
        match self.copy_immediate() {
            Some(copy) => Some(copy),
            None => Some(self.plain()?.clone()),
        }
    }

    /// A stand-in for a register, or for a literal, that the list stack can hold without reading it yet.
    ///
    /// # Safety
    /// `place` must stay valid for as long as the result or a copy of it exists.
    #[inline(always)]
    pub(crate) unsafe fn pointing_at(place: *mut Self, is_literal: bool) -> Self {
        Self::immediate(tag::REGISTER + u8::from(is_literal), place.expose_provenance() as u64)
    }

    /// The place that [`Self::pointing_at`] was given.
    #[inline(always)]
    pub(crate) fn pointee(&self) -> Option<*mut Self> {
        (self.tag() | 1 == tag::LITERAL).then(|| self.address())
    }

    /// Whether it stands in for a literal.
    pub(crate) fn is_literal(&self) -> bool {
        self.tag() == tag::LITERAL
    }

    /// The register or literal that this stands in for, or else itself.
    #[inline(always)]
    pub(crate) fn place(&self) -> &Self {
        // SAFETY: `pointing_at` requires the place to outlive this value.
        self.pointee().map_or(self, |place| unsafe { &*place })
    }

    /// Like `peek`, for a value on the list stack.
    #[inline(always)]
    pub(crate) fn peek_place(&self) -> &Self {
        self.place().peek()
    }

    /// Where the variable that a value on the list stack is or stands in for keeps its value, unless it is guarded.
    /// The borrow falls under the rule of `Mutable::view`.
    #[inline(always)]
    pub(crate) fn writable_place<'a>(&self) -> Option<&'a mut Self> {
        let place = match self.place().as_cell() {
            Some(cell) => Some(core::ptr::from_mut(cell.content().edit())).filter(|_| !cell.has(Flags::GUARDED)),
            None => self.pointee().filter(|_| self.tag() == tag::REGISTER),
        };
        // SAFETY: `pointing_at` requires a register to outlive this value, and a cell is owned by it or by that register.
        place.map(|place| unsafe { &mut *place })
    }

    /// A cell for the variable that a value on the list stack is or stands in for.
    pub(crate) fn place_cell(&mut self) -> Scalar {
        match self.pointee() {
            Some(_) if self.is_literal() => Scalar::read_only(self.place().clone()),
            // SAFETY: `pointing_at` requires the place to outlive this value, and no borrow of a register is held
            // while the list stack is worked on.
            Some(register) => unsafe { (*register).make_cell() },
            None => self.make_cell(),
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

    /// The same as `drop`, but with no call unless something is freed.
    #[inline(always)]
    pub(crate) fn drop_in_line(self) {
        let this = mem::ManuallyDrop::new(self);
        if this.is_counted() {
            this.count().set(this.count().get().wrapping_sub(1));
            if this.count().get() == 0 {
                // SAFETY: this value owned the last count, and is never used again.
                unsafe { shared::release(this.tag(), this.body) }
            }
        }
    }

    /// Drops it, unless that would free what it points to.
    #[inline(always)]
    pub(crate) fn release_unless_last(self) -> Option<Self> {
        if self.is_counted() {
            if self.count().get() == 1 {
                return Some(self);
            }
            self.count().set(self.count().get() - 1);
        }
        mem::forget(self);
        None
    }

    /// The count of a value that is counted.
    #[inline(always)]
    fn count(&self) -> &core::cell::Cell<u32> {
        debug_assert!(self.is_counted());
        // SAFETY: callers have checked the tag, and every counted object starts with its count.
        unsafe { &*self.address() }
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        if self.is_counted() {
            self.count().set(self.count().get() + 1);
        }
        Self::from_words(self.head.get(), self.body)
    }
}

impl Drop for Value {
    #[inline(always)]
    fn drop(&mut self) {
        /// There are over a thousand drops in a runtime, so this is most of each.
        #[inline(never)]
        fn give_up(counted: Value) {
            counted.drop_in_line();
        }
        if self.is_counted() {
            give_up(Self::from_words(self.head.get(), self.body));
        }
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::UNDEF
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        Self::immediate(tag::BOOL, truth.into())
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(number: f64) -> Self {
        Self::immediate(tag::FLOAT, number.to_bits())
    }
}

impl From<u64> for Value {
    #[inline(always)]
    fn from(number: u64) -> Self {
        Self::immediate(tag::INT + (number >> 63) as u8, number)
    }
}

impl From<usize> for Value {
    #[inline(always)]
    fn from(number: usize) -> Self {
        (number as u64).into()
    }
}

macro_rules! from_signed {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from(number: $type) -> Self {
                Self::immediate(tag::INT, i64::from(number) as u64)
            }
        }
    )*};
}
from_signed!(i64, i32, u32);

impl From<&str> for Value {
    #[inline]
    fn from(text: &str) -> Self {
        Str::from(text).into()
    }
}

impl From<&[u8]> for Value {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        Str::new(bytes, false).into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::UNDEF, Into::into)
    }
}

impl From<&prt_bytecode::Constant> for Value {
    fn from(constant: &prt_bytecode::Constant) -> Self {
        use prt_bytecode::{Constant, Text};
        let text = |text: &Text| Str::new(&text.bytes, text.utf8);
        match constant {
            Constant::Undef => Self::UNDEF,
            Constant::Bool(truth) => (*truth).into(),
            Constant::Int(number) => (*number).into(),
            Constant::Uint(number) => (*number).into(),
            Constant::Float(number) => (*number).into(),
            Constant::Str(string) => text(string).into(),
            Constant::VString { value, literal } => Dual::version_string(text(value), text(literal)),
        }
    }
}
