//! Arrays, as storage. Ties and other magic are honoured one level up, by the interpreter's array methods.

use super::{Flags, Kind, Mutable, Shared, Value, exact, shared::Reaper, tag};
use crate::{ContainerMagic, Delegation, magic::Magic};
use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::{iter, mem};

pub type Array = Shared<Body>;

pub struct Body {
    elements: Mutable<Elements>,
    magic: Mutable<Option<Box<Magic>>>,
}

impl Kind for Body {
    const TAG: u8 = tag::ARRAY;

    #[inline(always)]
    fn dispose(self, reaper: &mut Reaper) {
        exact::consume::<true, _>(
            self.elements.into_inner().items,
            #[inline(always)]
            |value| reaper.take(value),
        );
        if let Some(magic) = self.magic.into_inner() {
            super::nested::drop_nested(magic);
        }
    }
}

/// A vector that also shifts and unshifts in constant time. Elements are plain, cells, or absent.
#[derive(Default)]
pub(crate) struct Elements {
    items: Vec<Value>,
    /// The items before this are absent padding.
    start: u32,
    /// Where `each` goes on.
    pub cursor: u32,
}

impl Elements {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.items.len() - self.start as usize
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Value] {
        self.items.get(self.start as usize..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [Value] {
        self.items.get_mut(self.start as usize..).unwrap_or_default()
    }

    /// The element at a Perl index, which counts from the end if it is negative.
    #[inline(always)]
    pub fn at(&mut self, index: i64) -> Option<&mut Value> {
        if index < 0 {
            core::hint::cold_path();
            let at = self.items.len().wrapping_add(index as usize);
            return if at < self.start as usize { None } else { self.items.get_mut(at) };
        }
        self.items.get_mut(index as usize + self.start as usize)
    }

    /// The element at `index` and the one before it.
    #[inline(always)]
    pub fn pair_ending_at(&mut self, index: usize) -> Option<&mut [Value; 2]> {
        let first = self.start as usize + (index as u32).checked_sub(1)? as usize;
        self.items.get_mut(first..first + 2)?.first_chunk_mut()
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        if self.items.len() == self.items.capacity() {
            self.reserve(1);
        }
        self.items.push(value);
    }

    /// Makes room at the end, from the padding if that is at least as long as what would move.
    #[inline(never)]
    pub fn reserve(&mut self, extra: usize) {
        if self.items.capacity() - self.items.len() < extra && self.start as usize > self.len() {
            self.drop_padding();
        }
        if self.items.capacity() == 0 { self.items.reserve_exact(extra.max(2)) } else { self.items.reserve(extra) }
    }

    fn drop_padding(&mut self) {
        self.items.drain(..mem::take(&mut self.start) as usize);
    }

    #[inline]
    pub fn extend(&mut self, values: impl ExactSizeIterator<Item = Value>) {
        self.reserve(values.len());
        self.items.extend(values);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Value> {
        if self.len() == 0 { None } else { self.items.pop() }
    }

    #[inline(always)]
    pub fn shift(&mut self) -> Option<Value> {
        let first = mem::replace(self.items.get_mut(self.start as usize)?, Value::ABSENT);
        self.start += 1;
        if self.start == u32::MAX {
            self.drop_padding();
        }
        Some(first)
    }

    #[inline]
    pub fn unshift(&mut self, value: Value) {
        match self.start.checked_sub(1) {
            Some(start) => (self.items[start as usize], self.start) = (value, start),
            None => drop(self.splice(0, 0, [value].into())),
        }
    }

    /// Replaces `count` elements from `at` with `values`, moving whichever side is shorter, and returns the old ones.
    pub fn splice(&mut self, at: usize, count: usize, values: Vec<Value>) -> Vec<Value> {
        let at = at.min(self.len());
        let count = count.min(self.len() - at);
        let take = |slot: &mut Value| mem::replace(slot, Value::ABSENT);
        let removed = self.as_mut_slice()[at..at + count].iter_mut().map(take).collect();
        let (start, added) = (self.start as usize, values.len());
        let front_is_shorter = at < self.len() - at - count && start + self.len() + added < u32::MAX as usize / 2;
        if added > count && front_is_shorter {
            let padding = if start < added - count { added + self.len() / 2 } else { 0 };
            self.open_gap(0, padding);
            let (old, new) = (start + padding, start + padding - (added - count));
            (0..at).for_each(|index| self.items.swap(old + index, new + index));
            self.start = new as u32;
        } else if added > count {
            self.open_gap(start + at, added - count);
        } else if front_is_shorter {
            (0..at).rev().for_each(|index| self.items.swap(start + index, start + count - added + index));
            self.start += (count - added) as u32;
        } else {
            self.items.drain(start + at + added..start + at + count);
        }
        self.as_mut_slice()[at..].iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        removed
    }

    fn open_gap(&mut self, at: usize, len: usize) {
        if len > 0 {
            self.items.splice(at..at, iter::repeat_n(Value::ABSENT, len));
        }
    }

    #[inline(never)]
    pub fn resize(&mut self, len: usize) {
        self.reserve(len.saturating_sub(self.len()));
        self.items.resize(self.start as usize + len, Value::ABSENT);
    }

    /// Takes these as its elements. It must have no room for any.
    #[inline(always)]
    pub fn adopt(&mut self, items: Vec<Value>) {
        mem::forget(mem::replace(&mut self.items, items));
    }

    pub fn clear(&mut self) {
        while self.items.pop().is_some() {}
        (self.start, self.cursor) = (0, 0);
    }
}

impl Array {
    /// The most elements that an op may make from a count or an index.
    pub const MAX_LEN: usize = 1 << 32;

    #[inline]
    pub fn new() -> Self {
        Vec::new().into()
    }

    #[inline(always)]
    pub(crate) fn elements(&self) -> &mut Elements {
        self.body().elements.edit()
    }

    /// Whether it is an ordinary array that has never had room for an element.
    #[inline(always)]
    pub(crate) fn is_untouched(&self) -> bool {
        self.elements().items.capacity() == 0 && !self.has(Flags::GUARDED)
    }

    /// What is stored at `index`, which may be a cell or absent. Magic is ignored, as by the next two.
    #[inline]
    pub fn stored(&self, index: usize) -> Option<Value> {
        self.elements().as_slice().get(index).cloned()
    }

    #[inline]
    pub fn push_stored(&self, value: Value) {
        self.elements().push(value);
    }

    #[inline]
    pub fn replace_stored(&self, index: usize, value: Value) {
        if let Some(element) = self.elements().as_mut_slice().get_mut(index) {
            *element = value;
        }
    }

    #[inline(always)]
    pub fn magic(&self) -> Option<Rc<dyn ContainerMagic>> {
        Some(self.body().magic.view().as_ref()?.vtable.clone())
    }

    /// The borrow falls under the rule of `Mutable::view`.
    #[inline(always)]
    pub(crate) fn delegation(&self) -> Option<&Delegation> {
        self.body().magic.view().as_ref()?.delegation.as_ref()
    }

    /// Hands the array over to `magic`, dropping its elements so that every fast path misses.
    pub fn set_magic(&self, magic: Option<Rc<dyn ContainerMagic>>) {
        self.set_flag(Flags::MAGIC, magic.is_some());
        self.elements().clear();
        self.body().magic.set(magic.map(|vtable| Box::new(vtable.into())));
    }
}

impl Default for Array {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Vec<Value>> for Array {
    /// An array of these values. A cell among them becomes an element that aliases it.
    #[inline]
    fn from(items: Vec<Value>) -> Self {
        Self::allocate(Body {
            elements: Mutable::new(Elements { items, start: 0, cursor: 0 }),
            magic: Mutable::default(),
        })
    }
}
