//! Entries in insertion order, searched linearly while few and through an index when many.

use super::{Key, key::hash_of};
use crate::{Str, Value, value::exact};
use alloc::{boxed::Box, vec, vec::Vec};
use core::{cell::Cell, mem};

/// A deleted entry has an absent key. A value is plain or a cell.
#[repr(C)]
pub(crate) struct Entry {
    pub key: Value,
    pub value: Value,
}

#[derive(Default)]
pub(crate) struct Table {
    entries: Vec<Entry>,
    /// Open addressing, at most half full. A slot is zero, or an entry's position plus one below the hash's high bits.
    index: Box<[u32]>,
    live: u32,
    /// The entries before this are all deleted.
    first: u32,
    /// Where `each` goes on.
    pub cursor: u32,
    /// Where `each` stops, so that a loop which adds keys comes to an end. The top bit is [`Self::HAS_UTF8`].
    end: u32,
}

impl Table {
    const MAX_UNINDEXED: usize = 8;
    /// Some key has been stored as UTF-8.
    const HAS_UTF8: u32 = 1 << 31;

    /// Moves the items from `at` on into a new table, if they are a few pairs whose keys are short and all different.
    #[inline(always)]
    pub fn from_few_pairs(items: &mut Vec<Value>, at: usize) -> Option<Self> {
        let (mut pairs, []) = items.get(at..)?.as_chunks::<2>() else { return None };
        let live = pairs.len();
        if live > Self::MAX_UNINDEXED {
            return None;
        }
        while let [[key, _], later @ ..] = pairs {
            if !key.is_short_bytes() || later.iter().any(|[other, _]| other.is_identical(key)) {
                return None;
            }
            pairs = later;
        }
        let mut moved = mem::ManuallyDrop::new(exact::split_off(items, at));
        // SAFETY: an entry is laid out as two values, and the vector has no room to spare.
        let entries = unsafe { Vec::from_raw_parts(moved.as_mut_ptr().cast(), live, live) };
        Some(Self { entries, index: Box::new([]), live: live as u32, first: 0, cursor: 0, end: 0 })
    }

    /// Gives each value to `visit`.
    #[inline(always)]
    pub fn consume(self, mut visit: impl FnMut(Value)) {
        exact::consume::<false, _>(
            self.entries,
            #[inline(always)]
            |entry| visit(entry.value),
        );
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.entries.capacity()
    }

    /// Empties it, leaving room for exactly `capacity` entries.
    #[inline]
    pub fn reset(&mut self, capacity: usize) {
        (self.entries, self.index) = (Vec::with_capacity(capacity), Box::default());
        (self.live, self.first, self.cursor, self.end) = (0, 0, 0, 0);
        self.reindex();
    }

    /// Stores `value` under `key`.
    #[inline(always)]
    pub fn put(&mut self, key: &Key, value: Value) {
        let has_room = self.index.is_empty() && self.entries.len() < self.entries.capacity();
        if has_room && !key.is_utf8() && self.position(key).is_none() {
            self.entries.push(Entry { key: key.0.clone(), value });
            self.live += 1;
        } else {
            *self.entry(key) = value;
        }
    }

    #[inline(always)]
    fn reindex(&mut self) {
        if self.entries.capacity() > Self::MAX_UNINDEXED {
            self.build_index();
        }
    }

    #[inline(never)]
    fn build_index(&mut self) {
        self.index = Box::default();
        self.index = vec![0; (self.entries.capacity() * 2).next_power_of_two()].into();
        self.entries.iter().enumerate().for_each(|(at, entry)| Self::enter(&mut self.index, &[], &entry.key, at));
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.live as usize
    }

    #[inline(always)]
    fn position(&self, key: &Key) -> Option<usize> {
        if self.index.is_empty() && !key.0.is_counted() {
            self.find(key, |stored| key.0.is_identical(stored)).or_else(|| self.after_miss(key))
        } else {
            self.search(key)
        }
    }

    #[inline(never)]
    fn search(&self, key: &Key) -> Option<usize> {
        self.search_this_form(key).or_else(|| self.after_miss(key))
    }

    #[inline(always)]
    fn after_miss(&self, key: &Key) -> Option<usize> {
        if key.is_utf8() | (self.end & Self::HAS_UTF8 != 0) { self.search_other_form(key) } else { None }
    }

    #[cold]
    fn search_other_form(&self, key: &Key) -> Option<usize> {
        self.search_this_form(&key.other_form()?)
    }

    #[inline(always)]
    fn search_this_form(&self, key: &Key) -> Option<usize> {
        if key.0.is_counted() {
            return self.search_long(key);
        }
        self.find(key, |stored| key.0.is_identical(stored))
    }

    #[inline(never)]
    fn search_long(&self, key: &Key) -> Option<usize> {
        let bytes = key.0.as_str().map(Str::bytes);
        self.find(key, |stored| key.0.tag() == stored.tag() && bytes == stored.as_str().map(Str::bytes))
    }

    #[inline(always)]
    fn find(&self, key: &Key, is_match: impl Fn(&Value) -> bool) -> Option<usize> {
        if self.index.is_empty() {
            return self.entries.iter().position(|entry| is_match(&entry.key));
        }
        let (hash, mask) = (hash_of(&key.0), self.index.len() as u32 - 1);
        let mut at = hash;
        loop {
            let slot = *self.index.get((at & mask) as usize).filter(|&&slot| slot != 0)?;
            let position = (slot & mask) as usize - 1;
            if (slot ^ hash) & !mask == 0 && is_match(&self.entries.get(position)?.key) {
                return Some(position);
            }
            at = at.wrapping_add(1);
        }
    }

    #[inline(always)]
    pub fn get(&mut self, key: &Key) -> Option<&mut Value> {
        let position = self.position(key)?;
        Some(&mut self.entries.get_mut(position)?.value)
    }

    /// The same with the whole search in line, for the dispatch loop's own use.
    #[inline(always)]
    pub fn get_inline(&mut self, key: &Key) -> Option<&mut Value> {
        let position = match self.search_this_form(key) {
            Some(position) => position,
            None => self.after_miss(key)?,
        };
        Some(&mut self.entries.get_mut(position)?.value)
    }

    /// The same, trying first the position in `hint`, which is then kept up to date. It finds only what is in a key's form.
    #[inline(always)]
    pub fn get_hinted(&mut self, key: &Value, hint: &Cell<u8>) -> Option<&mut Value> {
        let position = usize::from(hint.get());
        if position < self.entries.len() && key.is_identical(&self.entries[position].key) {
            return Some(&mut self.entries[position].value);
        }
        self.get_and_hint(key, hint)
    }

    #[inline(never)]
    fn get_and_hint(&mut self, key: &Value, hint: &Cell<u8>) -> Option<&mut Value> {
        let position = self.position(Key::view(key)?)?;
        hint.set(position as u8);
        Some(&mut self.entries.get_mut(position)?.value)
    }

    /// The value under `key`, which is added as undef if it is missing.
    #[inline(always)]
    pub fn entry(&mut self, key: &Key) -> &mut Value {
        let position = self.position(key).unwrap_or_else(|| self.add(key));
        &mut self.entries[position].value
    }

    #[inline(never)]
    fn add(&mut self, key: &Key) -> usize {
        if self.entries.len() == self.entries.capacity() {
            self.reserve(if self.len() < Self::MAX_UNINDEXED {
                (self.len() + 1).next_multiple_of(4) - self.len()
            } else {
                self.len()
            });
        }
        let position = self.entries.len();
        Self::enter(&mut self.index, &self.entries, &key.0, position);
        self.entries.push(Entry { key: key.0.clone(), value: Value::UNDEF });
        self.live += 1;
        self.end |= if key.is_utf8() { Self::HAS_UTF8 } else { 0 };
        position
    }

    /// A key takes the slot that it left when it was deleted from `entries`, or coming and going would grow its chain.
    #[inline(always)]
    fn enter(index: &mut [u32], entries: &[Entry], key: &Value, position: usize) {
        let Some(mask) = index.len().checked_sub(1) else { return };
        let hash = hash_of(key);
        let mut at = hash as usize & mask;
        let was_own = |slot: u32| {
            (slot ^ hash) as usize & !mask == 0
                && entries.get((slot as usize & mask) - 1).is_some_and(|entry| entry.key.is_absent())
        };
        while index[at] != 0 && !was_own(index[at]) {
            at = (at + 1) & mask;
        }
        index[at] = hash & !(mask as u32) | (position as u32 + 1);
    }

    /// Makes room for `extra` more entries, and drops the deleted ones.
    #[inline(never)]
    pub fn reserve(&mut self, extra: usize) {
        if self.entries.capacity() - self.entries.len() >= extra {
            return;
        }
        if self.len() < self.entries.len() {
            let kept =
                |end: u32| self.entries.iter().take(end as usize).filter(|it| !it.key.is_absent()).count() as u32;
            (self.cursor, self.end) = (kept(self.cursor), self.end & Self::HAS_UTF8 | kept(self.end & !Self::HAS_UTF8));
            self.entries.retain(|entry| !entry.key.is_absent());
            self.first = 0;
        }
        self.entries.reserve_exact(extra);
        self.reindex();
    }

    pub fn remove(&mut self, key: &Key) -> Option<Value> {
        let position = self.position(key)?;
        let old = mem::replace(&mut self.entries[position], Entry { key: Value::ABSENT, value: Value::UNDEF });
        self.live -= 1;
        while self.entries.get(self.first as usize).is_some_and(|entry| entry.key.is_absent()) {
            self.first += 1;
        }
        Some(old.value)
    }

    #[inline]
    pub fn iter(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.entries.iter_mut().skip(self.first as usize).filter(|entry| !entry.key.is_absent())
    }

    /// The entry at the cursor, which moves on; after the last, it starts again.
    pub fn next(&mut self) -> Option<&Entry> {
        if self.cursor == 0 {
            self.end = self.end & Self::HAS_UTF8 | self.entries.len() as u32;
        }
        let (from, end) = (self.cursor.max(self.first) as usize, (self.end & !Self::HAS_UTF8) as usize);
        let found = self.entries.iter().enumerate().take(end).skip(from).find(|(_, entry)| !entry.key.is_absent());
        self.cursor = found.map_or(0, |(at, _)| at as u32 + 1);
        found.map(|(_, entry)| entry)
    }
}
