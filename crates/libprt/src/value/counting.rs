//! Copying, replacing and dropping values, which is where counts change.

use super::{Value, shared, tag};
use core::mem;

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

impl Value {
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
    pub(super) fn count(&self) -> &core::cell::Cell<u32> {
        debug_assert!(self.is_counted());
        // SAFETY: callers have checked the tag, and every counted object starts with its count.
        unsafe { &*self.address() }
    }
}
