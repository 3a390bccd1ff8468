//! The stack of registers.

use crate::Value;
use alloc::{boxed::Box, vec, vec::Vec};
use core::{mem, ptr};

/// The registers of all frames, in segments that never move or shrink. Those above the top are undef.
pub(crate) struct RegisterStack {
    top: *mut Value,
    end: *mut Value,
    segments: Vec<Segment>,
    /// How many segments are in use.
    depth: usize,
    /// The start of the newest segment in use.
    start: *mut Value,
}

struct Segment {
    registers: *mut [Value],
    /// The start, top and end to go back to when it is empty.
    previous: [*mut Value; 3],
}

impl Default for RegisterStack {
    fn default() -> Self {
        let none = ptr::null_mut();
        Self { top: none, end: none, segments: Vec::new(), depth: 0, start: none }
    }
}

impl RegisterStack {
    /// `count` must not be zero, so that each frame starts at its own address.
    #[inline(always)]
    pub fn push(&mut self, count: usize) -> *mut Value {
        if self.top.wrapping_add(count) >= self.end {
            self.open_segment(count);
        }
        let first = self.top;
        self.top = first.wrapping_add(count);
        first
    }

    #[cold]
    fn open_segment(&mut self, count: usize) {
        if self.segments.get(self.depth).is_none_or(|segment| segment.registers.len() <= count) {
            let registers = vec![Value::UNDEF; (count + 1).max(256 << self.depth.min(8))].into_boxed_slice();
            self.segments
                .insert(self.depth, Segment { registers: Box::into_raw(registers), previous: [ptr::null_mut(); 3] });
        }
        let segment = &mut self.segments[self.depth];
        segment.previous = [self.start, self.top, self.end];
        self.start = segment.registers.cast();
        (self.top, self.end) = (self.start, self.start.wrapping_add(segment.registers.len()));
        self.depth += 1;
    }

    /// Clears and gives back the registers from `first` up, which must be those of the newest `push`.
    #[inline(always)]
    pub fn pop(&mut self, first: *mut Value) {
        let mut register = mem::replace(&mut self.top, first);
        loop {
            register = register.wrapping_sub(1);
            // SAFETY: it lies in the newest segment, and its frame is over.
            let value = unsafe { &mut *register };
            if value.is_counted() {
                drop(value.take())
            } else {
                value.overwrite(Value::UNDEF)
            }
            if register == first {
                break;
            }
        }
        if first == self.start {
            self.close_segment();
        }
    }

    #[cold]
    fn close_segment(&mut self) {
        self.depth -= 1;
        [self.start, self.top, self.end] = self.segments[self.depth].previous;
    }
}

impl Drop for RegisterStack {
    fn drop(&mut self) {
        // SAFETY: each came from `Box::into_raw`, and is freed only here.
        self.segments.iter().for_each(|segment| drop(unsafe { Box::from_raw(segment.registers) }));
    }
}
