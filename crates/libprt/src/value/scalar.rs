//! Cells: scalar variables that have an identity, because something aliases them.

use super::{Flags, Kind, Mutable, Shared, Str, Value, nested::drop_nested, shared::Reaper, tag};
use crate::{ScalarMagic, tie::Element};
use alloc::rc::Rc;
use core::cell::Cell;

/// A scalar variable. Read and write it with [`crate::Interp::get`] and [`crate::Interp::set`].
pub type Scalar = Shared<Body>;

pub struct Body {
    /// A plain value, a weak reference, or the cell's magic.
    value: Mutable<Value>,
    position: Cell<u64>,
}

impl Kind for Body {
    const TAG: u8 = tag::CELL;

    fn dispose(self, reaper: &mut Reaper) {
        reaper.take(self.value.into_inner());
    }
}

pub enum MagicBody {
    Other(Rc<dyn ScalarMagic>),
    /// The commonest, since a call makes one for each argument that is a missing element.
    Element(Element),
}

impl Kind for MagicBody {
    const TAG: u8 = tag::MAGIC;

    fn dispose(self, reaper: &mut Reaper) {
        match self {
            Self::Other(magic) => drop_nested(magic),
            Self::Element(Element { container, key }) => {
                reaper.take(container);
                reaper.take(key);
            }
        }
    }
}

/// Where the last `m//g` on a scalar ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// In bytes. It may lie past the end of a string that was since shortened in place.
    pub offset: usize,
    /// That match was empty, so the next must not be empty here again.
    pub after_empty_match: bool,
}

impl Scalar {
    /// A new variable that holds the plain `value`.
    #[inline]
    pub fn new(value: Value) -> Self {
        Self::allocate(Body { value: Mutable::new(value), position: Cell::new(0) })
    }

    pub fn read_only(value: Value) -> Self {
        let cell = Self::new(value);
        cell.set_flag(Flags::READ_ONLY, true);
        cell
    }

    pub fn magical(magic: impl ScalarMagic + 'static) -> Self {
        let cell = Self::new(Value::UNDEF);
        cell.set_magic(Some(Rc::new(magic)));
        cell
    }

    /// Replaces the value with magic, or the magic with undef.
    pub fn set_magic(&self, magic: Option<Rc<dyn ScalarMagic>>) {
        self.set_flag(Flags::MAGIC, magic.is_some());
        self.content().set(magic.map_or(Value::UNDEF, |magic| Shared::allocate(MagicBody::Other(magic)).into_thing()));
    }

    pub fn magic(&self) -> Option<Rc<dyn ScalarMagic>> {
        Some(match self.stored().as_thing::<MagicBody>()?.body() {
            MagicBody::Other(magic) => magic.clone(),
            MagicBody::Element(element) => Rc::new(element.clone()),
        })
    }

    /// A variable that stands in for the element of `container` under `key`, which is tied or does not exist yet.
    pub(crate) fn for_element(container: &Value, key: &Value) -> Self {
        let cell = Self::new(Shared::allocate(MagicBody::Element(Element::new(container, key))).into_thing());
        cell.set_flag(Flags::MAGIC, true);
        cell
    }

    /// The element that it stands in for, under the rule of `Mutable::view`.
    #[inline(always)]
    pub(crate) fn element(&self) -> Option<&Element> {
        match self.stored().as_thing::<MagicBody>()?.body() {
            MagicBody::Element(element) => Some(element),
            MagicBody::Other(_) => None,
        }
    }

    #[inline(always)]
    pub(crate) fn stored(&self) -> &Value {
        self.content().view()
    }

    #[inline(always)]
    pub(crate) fn content(&self) -> &Mutable<Value> {
        &self.body().value
    }

    /// Whether `owners` are all that know this cell, and it is nothing more than its value.
    #[inline(always)]
    pub(crate) fn is_disposable(&self, owners: u32) -> bool {
        self.count() == owners && !self.has(Flags::all()) && self.stored().is_plain()
    }

    #[inline]
    pub fn position(&self) -> Option<Position> {
        let bits = self.body().position.get();
        self.has(Flags::POSITIONED)
            .then_some(Position { offset: (bits >> 1) as usize, after_empty_match: bits & 1 != 0 })
    }

    #[inline]
    pub fn set_position(&self, position: Option<Position>) {
        self.set_flag(Flags::POSITIONED, position.is_some());
        if let Some(Position { offset, after_empty_match }) = position {
            self.body().position.set((offset as u64) << 1 | u64::from(after_empty_match));
        }
    }

    /// Runs `edit` on the variable's string, if it has one and no magic or other guard. `edit` must leave the cell alone.
    #[inline(always)]
    pub fn edit_text<T>(&self, edit: impl FnOnce(&mut Str) -> T) -> Option<T> {
        Str::view_mut(self.content().edit()).filter(|_| !self.has(Flags::GUARDED)).map(edit)
    }

    pub fn is_weak(&self) -> bool {
        self.stored().upgrade().is_some_and(|target| !target.is_undef())
    }

    /// Makes the reference that it holds weak, or strong again.
    pub fn set_weak(&self, weak: bool) {
        match self.stored().upgrade() {
            Some(strong) if !weak => self.content().set(strong),
            None if weak && self.stored().is_reference() => self.content().set(self.stored().downgrade()),
            _ => {}
        }
    }

    pub(super) fn type_name(&self) -> &'static str {
        let value = self.stored();
        if value.is_reference() || self.is_weak() {
            "REF"
        } else if value.as_array().is_some() {
            "OBJECT"
        } else if value.as_glob().is_some() {
            "GLOB"
        } else if value.as_pattern().is_some() {
            "REGEXP"
        } else if value.as_dual().is_some_and(|dual| dual.version_literal().is_some()) {
            "VSTRING"
        } else {
            self.magic().map_or("SCALAR", |magic| magic.type_name())
        }
    }
}

impl Value {
    /// The cell of the variable that is stored here, made now if this is its first alias.
    #[inline]
    pub(crate) fn make_cell(&mut self) -> Scalar {
        if let Some(cell) = self.as_cell() {
            return cell.clone();
        }
        let cell = Scalar::new(if self.is_absent() { Self::UNDEF } else { self.take() });
        *self = cell.clone().into_thing();
        cell
    }

    /// Goes back to holding the value directly, if the last alias has ended.
    #[inline]
    pub(crate) fn shed_cell(&mut self) {
        if let Some(cell) = self.as_cell().filter(|cell| cell.is_disposable(1)) {
            *self = cell.content().replace(Self::UNDEF);
        }
    }
}
