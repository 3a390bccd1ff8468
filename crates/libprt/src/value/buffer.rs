//! The typed arrays of PMC classes, as storage. The `pmc` group makes and resizes them, and reports their misuse.

use super::{Kind, Mutable, Shared, Str, Value, tag};
use alloc::vec::Vec;
use core::cell::Cell;
use prt_bytecode::pmc::Type;

pub type Buffer = Shared<Body>;

/// Numbers and truths are packed into `words`, and the other types lie in `values`. The other vector stays empty.
pub struct Body {
    words: Mutable<Vec<u64>>,
    values: Mutable<Vec<Value>>,
    /// A new element. Its tag is that of all the words.
    blank: Value,
    element: Type,
    growth: Cell<Growth>,
}

impl Kind for Body {
    const TAG: u8 = tag::BUFFER;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    OnStore,
    /// It came from `mem_sys_allocate`.
    Never,
    Freed,
}

impl Buffer {
    #[inline]
    pub fn empty(element: Type, growth: Growth) -> Self {
        let blank = match element {
            Type::Int => 0.into(),
            Type::Num => 0.0.into(),
            Type::Str => Str::EMPTY.into(),
            Type::Bool => Value::FALSE,
            Type::Pmc => Value::UNDEF,
        };
        let (words, values) = Default::default();
        Self::allocate(Body { words, values, blank, element, growth: growth.into() })
    }

    #[inline]
    pub fn element(&self) -> Type {
        self.body().element
    }

    #[inline]
    pub fn growth(&self) -> Growth {
        self.body().growth.get()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.body().words.view().len() + self.body().values.view().len()
    }

    #[inline(always)]
    pub fn get(&self, index: i64) -> Option<Value> {
        let Body { words, values, blank, .. } = self.body();
        match words.view().get(index as usize) {
            Some(&word) => Some(Value::from_words(blank.head.get(), word)),
            None => Some(values.view().get(index as usize)?.clone()),
        }
    }

    /// Stores a plain value, unless the index is outside, or the value would need converting to be packed.
    #[inline(always)]
    pub fn set(&self, index: i64, value: &Value) -> Option<()> {
        let Body { words, values, blank, .. } = self.body();
        match words.edit().get_mut(index as usize) {
            Some(word) if value.head == blank.head => *word = value.body,
            _ => *values.edit().get_mut(index as usize)? = value.as_plain()?.clone(),
        }
        Some(())
    }

    /// False if there is no memory for that.
    #[inline]
    pub fn resize(&self, len: usize) -> bool {
        /// Growth by an eighth keeps storing linear, and wastes little.
        fn fill<T: Clone>(items: &mut Vec<T>, len: usize, blank: T) -> bool {
            let has_room = len <= items.capacity()
                || items.try_reserve_exact((len - items.len()).max(items.len() / 8 + 4)).is_ok();
            has_room.then(|| items.resize(len, blank)).is_some()
        }
        match self.element() {
            Type::Str | Type::Pmc => fill(self.body().values.edit(), len, self.body().blank.clone()),
            Type::Int | Type::Num | Type::Bool => fill(self.body().words.edit(), len, 0),
        }
    }

    #[inline]
    pub fn free(&self) {
        self.body().growth.set(Growth::Freed);
        self.body().words.set(Vec::new());
        self.body().values.set(Vec::new());
    }
}
