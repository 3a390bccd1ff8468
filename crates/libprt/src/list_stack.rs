//! The list stack, on which arguments and results travel.

use crate::{Interp, Value};
use alloc::vec::Vec;

impl Interp {
    /// Pushes one result of an op, or one argument for [`Self::call_pushed`] or [`Self::call_op`].
    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        self.stack.push(value);
    }

    /// Pushes `values`, and gives what the op must then return.
    pub fn push_all(&mut self, values: impl IntoIterator<Item = Value>) -> Value {
        self.stack.extend(values);
        Value::PUSHED
    }

    /// How many values the list stack holds.
    #[inline(always)]
    pub fn height(&self) -> usize {
        self.stack.len()
    }

    /// The values above `height`.
    #[inline(always)]
    pub fn pushed_since(&mut self, height: usize) -> &mut [Value] {
        self.stack.get_mut(height..).unwrap_or_default()
    }

    /// Replaces the value at position `at`, if the stack still reaches that far.
    #[inline]
    pub(crate) fn replace_pushed(&mut self, at: usize, value: Value) {
        if let Some(slot) = self.stack.get_mut(at) {
            *slot = value;
        }
    }

    /// Moves the values above `height` out, into a vector with no room to spare.
    #[inline(always)]
    pub(crate) fn take_pushed(&mut self, height: usize) -> Vec<Value> {
        crate::value::exact::split_off(&mut self.stack, height)
    }

    /// Drops the values above `height`.
    #[inline(never)]
    pub fn truncate(&mut self, height: usize) {
        self.truncate_inline(height);
    }

    #[inline(always)]
    pub(crate) fn truncate_inline(&mut self, height: usize) {
        let (first, mut len) = (self.stack.as_ptr(), self.stack.len());
        while len > height {
            len -= 1;
            // SAFETY: the value is read once, and the length leaves it out before anything else can look, since dropping does not.
            unsafe { first.add(len).read() }.drop_in_line();
        }
        // SAFETY: the same.
        unsafe { self.stack.set_len(len) };
    }

    /// Drops the values from `start` to `end`, and moves those above them down.
    #[inline(never)]
    pub(crate) fn drop_range(&mut self, start: usize, end: usize) {
        let Some(values) = self.stack.get_mut(start..) else { return };
        let (len, gap) = (values.len(), end.saturating_sub(start).min(values.len()));
        values[..gap].iter_mut().for_each(Value::clear);
        // SAFETY: what is overwritten owns nothing, and the length leaves out the places that were moved from.
        unsafe {
            let first = values.as_mut_ptr();
            first.copy_from(first.add(gap), len - gap);
            self.stack.set_len(start + len - gap);
        }
    }
}
