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
        pop_each(&mut self.stack, height, Value::drop_in_line);
    }

    /// Pushes what `copy` makes of each of `items`, until it declines one. Gives how many that was.
    #[inline(always)]
    pub(crate) fn push_while(&mut self, items: &[Value], copy: impl Fn(&Value) -> Option<Value>) -> usize {
        let (base, mut copied) = (self.height(), 0);
        if self.stack.capacity() - base < items.len() {
            self.stack.reserve(items.len());
        }
        for (room, item) in self.stack.spare_capacity_mut().iter_mut().zip(items) {
            let Some(value) = copy(item) else { break };
            room.write(value);
            copied += 1;
        }
        // SAFETY: that many have been written.
        unsafe { self.stack.set_len(base + copied) };
        copied
    }

    /// Runs `call` with `value` pushed as a literal, whose alias is read-only and takes no cell unless one is asked for.
    #[inline(always)]
    pub(crate) fn with_literal<T>(&mut self, mut value: Value, call: impl FnOnce(&mut Self, usize) -> T) -> T {
        let base = self.height();
        // SAFETY: the stand-in leaves the stack before `value` goes.
        self.push(unsafe { Value::pointing_at(&raw mut value, true) });
        let outcome = call(self, base);
        self.truncate_inline(base);
        outcome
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

/// Takes the values above `height` off `stack`, newest first, and gives each to `visit`.
#[inline(always)]
pub(crate) fn pop_each(stack: &mut Vec<Value>, height: usize, mut visit: impl FnMut(Value)) {
    let (first, mut len) = (stack.as_ptr(), stack.len());
    while len > height {
        len -= 1;
        // SAFETY: each value is read once, and `visit` cannot reach the vector before its length leaves them out.
        visit(unsafe { first.add(len).read() });
    }
    // SAFETY: the same.
    unsafe { stack.set_len(len) };
}
