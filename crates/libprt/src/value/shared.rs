//! Counted objects: their common header, weak references, and how they are freed.
//!
//! Invariant: freeing never recurses without bound and never runs Perl. An object whose class may have a `DESTROY` is
//! handed to its interpreter's mailbox instead, alive.

use super::{Value, array, buffer, code, glob, hash, opaque, scalar, string, tag};
use crate::Class;
use alloc::{boxed::Box, vec::Vec};
use core::{cell::Cell, marker::PhantomData, mem::ManuallyDrop, num::NonZeroU64, ops::Deref, ptr};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        const READ_ONLY = 1;
        /// Reads and writes go through a vtable.
        const MAGIC = 1 << 1;
        /// A scalar has a `pos`, which assignment must forget.
        const POSITIONED = 1 << 2;
        /// A stash or an `@ISA`: a change can alter what methods resolve to.
        const WATCHED = 1 << 3;
        /// `\` has shown a cell's address, so it must stay a cell.
        const EXPOSED = 1 << 4;
        /// `DESTROY` has run.
        const DESTROYED = 1 << 5;
        /// The search for objects that outlive the program has been here.
        const SURVIVOR = 1 << 10;
        /// A sub that is a format.
        const FORMAT = 1 << 15;
        /// A sub has the attribute `lvalue`.
        const LVALUE = 1 << 14;
        /// A sub has the attribute `method`.
        const METHOD = 1 << 13;
        /// Any of these takes a write off the fast path.
        const GUARDED = Self::READ_ONLY.bits() | Self::MAGIC.bits() | Self::POSITIONED.bits() | Self::WATCHED.bits();
    }
}

/// What all referents have in common.
#[repr(C)]
pub struct Header {
    count: Cell<u32>,
    /// Weak references keep the allocation, but not its content. At the maximum the count sticks.
    weak_count: Cell<u16>,
    flags: Cell<Flags>,
    class: Cell<Option<&'static Class>>,
}

impl Header {
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.count.get()
    }

    #[inline(always)]
    pub fn has(&self, any: Flags) -> bool {
        self.flags.get().intersects(any)
    }

    #[inline(always)]
    pub fn set_flag(&self, flag: Flags, on: bool) {
        self.flags.set(if on { self.flags.get() | flag } else { self.flags.get() - flag });
    }

    /// The class that it is blessed into.
    #[inline(always)]
    pub fn class(&self) -> Option<&'static Class> {
        self.class.get()
    }

    pub(crate) fn set_class(&self, class: &'static Class) {
        self.class.set(Some(class));
    }

    #[inline(always)]
    pub(crate) fn may_overload(&self) -> bool {
        self.class().is_some_and(Class::may_overload)
    }

    /// What `refaddr` gives.
    #[inline]
    pub fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}

/// The content of a counted object.
pub trait Kind: Sized + 'static {
    #[doc(hidden)]
    const TAG: u8;

    /// Drops the content, passing the values in it to `reaper`.
    #[doc(hidden)]
    fn dispose(self, _reaper: &mut Reaper) {}
}

#[repr(C)]
struct Object<T> {
    header: Header,
    body: ManuallyDrop<T>,
}

/// A counted pointer to a `T`. It dereferences to the object's [`Header`].
#[repr(transparent)]
pub struct Shared<T: Kind>(NonZeroU64, PhantomData<*const T>);

impl<T: Kind> Shared<T> {
    #[inline]
    pub(super) fn allocate(body: T) -> Self {
        let header = Header { count: 1.into(), weak_count: 0.into(), flags: Cell::default(), class: None.into() };
        let object = Box::into_raw(Box::new(Object { header, body: ManuallyDrop::new(body) }));
        // SAFETY: a box is never null.
        Self(unsafe { NonZeroU64::new_unchecked(object.expose_provenance() as u64) }, PhantomData)
    }

    /// Borrows the pointer inside `value`, if `has_tag` says that it is one to a `T`.
    #[inline(always)]
    pub(super) fn view(value: &Value, has_tag: bool) -> Option<&Self> {
        // SAFETY: with such a tag the body is a counted address of an `Object<T>`, which is all that `Self` is.
        has_tag.then(|| unsafe { &*ptr::from_ref(&value.body).cast() })
    }

    #[inline(always)]
    fn object(&self) -> &Object<T> {
        // SAFETY: this pointer's count keeps the object alive.
        unsafe { &*ptr::with_exposed_provenance(self.0.get() as usize) }
    }

    #[inline(always)]
    pub(super) fn body(&self) -> &T {
        &self.object().body
    }

    /// The object itself as a value: for a scalar, an alias.
    #[inline(always)]
    pub fn into_thing(self) -> Value {
        Value::immediate(T::TAG, ManuallyDrop::new(self).0.get())
    }

    /// A reference to the object.
    #[inline(always)]
    pub fn into_reference(self) -> Value {
        self.into_thing().into_reference()
    }

    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Kind> Deref for Shared<T> {
    type Target = Header;

    #[inline(always)]
    fn deref(&self) -> &Header {
        &self.object().header
    }
}

impl<T: Kind> Clone for Shared<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.count.set(self.count.get() + 1);
        Self(self.0, PhantomData)
    }
}

impl<T: Kind> Drop for Shared<T> {
    #[inline(always)]
    fn drop(&mut self) {
        drop(Value::immediate(T::TAG, self.0.get()));
    }
}

/// The target of a weak reference. It holds one weak count of the object.
pub struct WeakTarget {
    tag: u8,
    address: u64,
}

impl Kind for WeakTarget {
    const TAG: u8 = tag::WEAK;
}

impl WeakTarget {
    fn header(&self) -> &Header {
        // SAFETY: the weak count keeps the allocation, and the header is never dropped.
        unsafe { &*ptr::with_exposed_provenance(self.address as usize) }
    }
}

impl Drop for WeakTarget {
    fn drop(&mut self) {
        if release_weak(self.header()) {
            // SAFETY: both counts are zero, so the content is gone and nothing else points here.
            unsafe { Reaper::default().reap(self.tag, self.address, Remains::Allocation) }
        }
    }
}

/// Gives up a weak count, and says whether the allocation is now unused.
fn release_weak(header: &Header) -> bool {
    if header.weak_count.get() != u16::MAX {
        header.weak_count.set(header.weak_count.get() - 1);
    }
    header.weak_count.get() == 0 && header.count() == 0
}

impl Value {
    /// A stand-in for this reference or object that does not keep the object alive.
    pub(crate) fn downgrade(&self) -> Self {
        let Some(header) = self.header() else { return self.clone() };
        header.weak_count.set(header.weak_count.get().saturating_add(1));
        Shared::allocate(WeakTarget { tag: self.tag(), address: self.body }).into_thing()
    }

    /// What a weak stand-in stands for, or undef if that is gone. `None` if this is not weak.
    #[inline]
    pub(crate) fn upgrade(&self) -> Option<Self> {
        let target = self.as_thing::<WeakTarget>()?.body();
        if target.header().count() == 0 {
            return Some(Self::UNDEF);
        }
        Some((*ManuallyDrop::new(Self::immediate(target.tag, target.address))).clone())
    }
}

/// Frees the object behind a value that held its last count.
///
/// # Safety
/// `tag` and `address` must be those of such a value, which must not be used again.
#[inline(never)]
pub(super) unsafe fn release(tag: u8, address: u64) {
    if tag & !tag::UTF8 == tag::STRING {
        // SAFETY: the caller's promise.
        return unsafe { string::release(address) };
    }
    // The count is the reaper's until it knows that no `DESTROY` is due.
    ManuallyDrop::new(Value::immediate(tag, address)).count().set(1);
    let mut reaper = ManuallyDrop::new(Reaper::default());
    // SAFETY: the caller's promise.
    unsafe { reaper.reap(tag, address, Remains::Everything) };
    if reaper.postponed.capacity() != 0 {
        reaper.finish();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Remains {
    Everything,
    Allocation,
}

/// Frees nested data, setting aside whatever lies too deep for the Rust stack.
#[derive(Default)]
pub struct Reaper {
    depth: u32,
    postponed: Vec<Value>,
}

impl Reaper {
    const MAX_DEPTH: u32 = 64;

    #[cold]
    fn finish(&mut self) {
        while let Some(value) = self.postponed.pop() {
            self.take(value);
        }
        self.postponed = Vec::new();
    }

    #[inline(always)]
    pub(super) fn take(&mut self, value: Value) {
        let value = ManuallyDrop::new(value);
        if value.is_counted() {
            match value.count().get() {
                // SAFETY: the value owned the last count, and is forgotten.
                1 if value.tag() & !tag::UTF8 == tag::STRING => unsafe { string::release(value.body) },
                // SAFETY: the same.
                1 => unsafe { self.reap(value.tag(), value.body, Remains::Everything) },
                count => value.count().set(count - 1),
            }
        }
    }

    /// # Safety
    /// The caller must own the last count of the object, or for `Allocation`, have seen both counts reach zero.
    #[inline(never)]
    unsafe fn reap(&mut self, tag: u8, address: u64, remains: Remains) {
        if self.depth > Self::MAX_DEPTH {
            return self.postponed.push(Value::immediate(tag, address));
        }
        let kind = if (tag::FIRST_REFERENCE..tag::CELL).contains(&tag) { tag | 1 } else { tag };
        // SAFETY: the caller's promise, and each arm names the type that its tag stands for.
        unsafe {
            match kind {
                tag::CELL => self.free::<scalar::Body>(address, remains),
                tag::ARRAY => self.free::<array::Body>(address, remains),
                tag::HASH => self.free::<hash::Body>(address, remains),
                tag::CODE => self.free::<code::Body>(address, remains),
                tag::GLOB => self.free::<glob::Body>(address, remains),
                tag::IO => self.free::<opaque::IoBody>(address, remains),
                tag::PATTERN => self.free::<opaque::PatternBody>(address, remains),
                tag::DUAL => self.free::<opaque::DualBody>(address, remains),
                tag::NATIVE => self.free::<opaque::NativeBody>(address, remains),
                tag::BUFFER => self.free::<buffer::Body>(address, remains),
                tag::WEAK => self.free::<WeakTarget>(address, remains),
                tag::MAGIC => self.free::<scalar::MagicBody>(address, remains),
                _ => string::release(address),
            }
        }
    }

    /// # Safety
    /// As for `reap`, and the object must be a `T`.
    #[inline(always)]
    unsafe fn free<T: Kind>(&mut self, address: u64, remains: Remains) {
        let object: *mut Object<T> = ptr::with_exposed_provenance_mut(address as usize);
        // SAFETY: the caller's promise. The content is taken once, when the count reaches zero, and the allocation is
        // freed once, by whoever sees both counts at zero: the extra weak count stops the content from being that one.
        unsafe {
            let header = &(*object).header;
            if remains == Remains::Everything {
                if T::TAG > tag::FIRST_REFERENCE
                    && let Some(class) = header.class()
                    && class.may_destroy()
                    && !header.has(Flags::DESTROYED)
                {
                    return class.mailbox().post_dying(Value::immediate(T::TAG, address));
                }
                header.count.set(0);
                let is_watched = header.weak_count.get() != 0;
                if is_watched {
                    header.weak_count.set(header.weak_count.get().saturating_add(1));
                }
                self.depth += 1;
                ManuallyDrop::take(&mut (*object).body).dispose(self);
                self.depth -= 1;
                if is_watched && !release_weak(header) {
                    return;
                }
            }
            drop(Box::from_raw(object));
        }
    }
}
