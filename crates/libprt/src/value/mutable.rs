//! A field that can change through a shared pointer, with no borrow flag to check.

use core::{cell::UnsafeCell, mem};

/// Like `Cell`, but its content can be cloned out. Meant for values and counted pointers.
#[derive(Default)]
pub struct Mutable<T>(UnsafeCell<T>);

impl<T> Mutable<T> {
    pub const fn new(content: T) -> Self {
        Self(UnsafeCell::new(content))
    }

    #[inline(always)]
    pub fn get(&self) -> T
    where
        T: Clone,
    {
        self.view().clone()
    }

    #[inline(always)]
    pub fn replace(&self, content: T) -> T {
        mem::replace(self.edit(), content)
    }

    #[inline(always)]
    pub fn set(&self, content: T) {
        self.replace(content);
    }

    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }

    /// Borrows the content. The borrow must end before any call that takes the interpreter, or that changes this field.
    #[inline(always)]
    pub(crate) fn view(&self) -> &T {
        // SAFETY: values never cross threads, and this crate keeps the rule above. Dropping a value runs no Perl code,
        // so only a call that takes the interpreter could reach this field behind the borrower's back.
        unsafe { &*self.0.get() }
    }

    /// Borrows the content to change it, under the same rule as `view`.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "this type exists to change data behind a shared pointer")]
    pub(crate) fn edit(&self) -> &mut T {
        // SAFETY: as for `view`.
        unsafe { &mut *self.0.get() }
    }
}
