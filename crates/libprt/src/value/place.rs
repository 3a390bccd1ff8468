//! Values that stand for a variable: cells, and on the list stack, the addresses of registers and literals.

use super::{Flags, Scalar, Value, tag};

impl Value {
    /// Looks through a cell at what it holds, which may itself not be plain.
    ///
    /// The result must be dropped before anything could assign to the cell.
    #[inline(always)]
    pub(crate) fn peek(&self) -> &Self {
        match self.as_cell() {
            Some(cell) => {
                // As a branch it costs nothing once predicted, while a conditional move delays every load after it.
                core::hint::cold_path();
                cell.stored()
            }
            None => self,
        }
    }

    /// What `view` makes of this, or of what it holds as a cell. `view` must decline a cell.
    ///
    /// The result must be dropped before anything could assign to the cell.
    #[inline(always)]
    pub(crate) fn peek_as<'a, T>(&'a self, view: impl Fn(&'a Self) -> Option<T>) -> Option<T> {
        match view(self) {
            Some(seen) => Some(seen),
            None => {
                core::hint::cold_path();
                view(self.as_cell()?.stored())
            }
        }
    }

    #[inline(always)]
    pub(crate) fn as_plain(&self) -> Option<&Self> {
        if self.is_plain() { Some(self) } else { None }
    }

    #[inline(always)]
    pub(crate) fn as_defined(&self) -> Option<&Self> {
        if self.is_defined_and_plain() { Some(self) } else { None }
    }

    /// The plain value that this is, or that it holds as a cell, unless reading it takes more than a copy.
    #[inline(always)]
    pub(crate) fn plain(&self) -> Option<&Self> {
        self.peek_as(Self::as_plain)
    }

    /// A stand-in for a register, or for a literal, that the list stack can hold without reading it yet.
    ///
    /// # Safety
    /// `place` must stay valid for as long as the result or a copy of it exists.
    #[inline(always)]
    pub(crate) unsafe fn pointing_at(place: *mut Self, is_literal: bool) -> Self {
        Self::immediate(tag::REGISTER + u8::from(is_literal), place.expose_provenance() as u64)
    }

    /// The place that [`Self::pointing_at`] was given.
    #[inline(always)]
    pub(crate) fn pointee(&self) -> Option<*mut Self> {
        (self.tag() | 1 == tag::LITERAL).then(|| self.address())
    }

    /// Whether it stands in for a literal.
    pub(crate) fn is_literal(&self) -> bool {
        self.tag() == tag::LITERAL
    }

    /// The register or literal that this stands in for, or else itself.
    #[inline(always)]
    pub(crate) fn place(&self) -> &Self {
        // SAFETY: `pointing_at` requires the place to outlive this value.
        self.pointee().map_or(self, |place| unsafe { &*place })
    }

    /// Like `peek`, for a value on the list stack.
    #[inline(always)]
    pub(crate) fn peek_place(&self) -> &Self {
        self.place().peek()
    }

    /// Where the variable that a value on the list stack is or stands in for keeps its value, unless it is guarded.
    /// The borrow falls under the rule of `Mutable::view`.
    #[inline(always)]
    pub(crate) fn writable_place<'a>(&self) -> Option<&'a mut Self> {
        let place = match self.place().as_cell() {
            Some(cell) => Some(core::ptr::from_mut(cell.content().edit())).filter(|_| !cell.has(Flags::GUARDED)),
            None => self.pointee().filter(|_| self.tag() == tag::REGISTER),
        };
        // SAFETY: `pointing_at` requires a register to outlive this value, and a cell is owned by it or by that register.
        place.map(|place| unsafe { &mut *place })
    }

    /// A cell for the variable that a value on the list stack is or stands in for.
    pub(crate) fn place_cell(&mut self) -> Scalar {
        match self.pointee() {
            Some(_) if self.is_literal() => Scalar::read_only(self.place().clone()),
            // SAFETY: `pointing_at` requires the place to outlive this value, and no borrow of a register is held
            // while the list stack is worked on.
            Some(register) => unsafe { (*register).make_cell() },
            None => self.make_cell(),
        }
    }
}
