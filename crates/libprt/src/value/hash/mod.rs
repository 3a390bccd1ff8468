//! Hashes, as storage. Ties and other magic are honoured one level up, by the interpreter's hash methods.

mod key;
mod table;

use super::{Flags, Kind, Mutable, Shared, Value, shared::Reaper, tag};
use crate::{ContainerMagic, Delegation, magic::Magic};
use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::mem;
pub use key::Key;
use table::Table;

pub type Hash = Shared<Body>;

pub struct Body {
    table: Mutable<Table>,
    extra: Mutable<Option<Box<Extra>>>,
}

/// What few hashes need.
#[derive(Default)]
struct Extra {
    magic: Option<Magic>,
    /// The keys that were deleted while it was restricted. Some may have been stored again.
    placeholders: Option<Hash>,
    /// The key that `each` gave last.
    previous_key: Option<Value>,
}

impl Kind for Body {
    const TAG: u8 = tag::HASH;

    #[inline(always)]
    fn dispose(self, reaper: &mut Reaper) {
        self.table.into_inner().consume(
            #[inline(always)]
            |value| reaper.take(value),
        );
        if let Some(extra) = self.extra.into_inner() {
            super::nested::drop_nested(extra);
        }
    }
}

impl Hash {
    #[inline]
    pub fn new() -> Self {
        Self::allocate(Body { table: Mutable::default(), extra: Mutable::default() })
    }

    #[inline(always)]
    pub(crate) fn table(&self) -> &mut Table {
        self.body().table.edit()
    }

    /// See [`Table::from_few_pairs`].
    #[inline(always)]
    pub(crate) fn from_few_pairs(items: &mut Vec<Value>, at: usize) -> Option<Self> {
        let table = Table::from_few_pairs(items, at)?;
        Some(Self::allocate(Body { table: Mutable::new(table), extra: Mutable::default() }))
    }

    /// What is stored under `key`, which may be a cell. Magic is ignored, so this is for hashes of one's own.
    pub fn stored(&self, key: &Key) -> Option<Value> {
        self.table().get(key).cloned()
    }

    /// Replaces what is stored under `key`. Magic is ignored, so this is for hashes of one's own.
    #[inline(never)]
    pub fn insert(&self, key: &Key, value: Value) {
        *self.table().entry(key) = value;
    }

    /// Each key and what is stored under it, which may be a cell. Magic is ignored.
    #[inline]
    pub fn stored_entries(&self) -> Vec<(Value, Value)> {
        let mut entries = Vec::with_capacity(self.table().len());
        entries.extend(self.table().iter().map(|entry| (entry.key.clone(), entry.value.clone())));
        entries
    }

    /// How many entries it has room for.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.table().capacity()
    }

    /// A hash with the same values, and with no magic or aliases.
    pub(crate) fn snapshot(&self) -> Self {
        let copy = Self::new();
        for entry in self.table().iter() {
            copy.insert(&Key(entry.key.clone()), entry.value.peek().clone());
        }
        copy
    }

    #[inline]
    pub fn magic(&self) -> Option<Rc<dyn ContainerMagic>> {
        Some(self.body().extra.view().as_ref()?.magic.as_ref()?.vtable.clone())
    }

    /// The borrow falls under the rule of `Mutable::view`.
    #[inline(always)]
    pub(crate) fn delegation(&self) -> Option<&Delegation> {
        self.body().extra.view().as_ref()?.magic.as_ref()?.delegation.as_ref()
    }

    /// Hands the hash over to `magic`, dropping its entries so that every fast path misses.
    pub fn set_magic(&self, magic: Option<Rc<dyn ContainerMagic>>) {
        self.set_flag(Flags::MAGIC, magic.is_some());
        self.body().table.set(Table::default());
        self.body().extra.set(magic.map(|vtable| Box::new(Extra { magic: Some(vtable.into()), ..Extra::default() })));
    }

    /// Has as its keys those that a restricted hash allows besides the ones that it holds.
    #[inline(never)]
    pub fn placeholders(&self) -> Self {
        self.body().extra.edit().get_or_insert_default().placeholders.get_or_insert_default().clone()
    }

    /// Notes how far `each` has gone in a magical hash, and returns the last note.
    pub(crate) fn replace_previous_key(&self, key: Option<Value>) -> Option<Value> {
        mem::replace(&mut self.body().extra.edit().as_mut()?.previous_key, key)
    }
}

impl Default for Hash {
    fn default() -> Self {
        Self::new()
    }
}
