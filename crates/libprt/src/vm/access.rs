//! The raw pointers of the dispatch loop: to instructions, and to the values that operands name.
//!
//! These skip bounds checks because the verifier has made them. A [`Slot`] is borrowed under the rule of
//! `Mutable::view`: never across a call that could run Perl or write the same place.

use crate::{Flags, Interp, Res, Value, frame::Frame, link::Linked};
use core::ptr;
use prt_bytecode::{Chunk, Class, Insn, Opcode, Operand, flag};

/// A position between two of a running sub's instructions, held as the address of the one before, so that the dispatch
/// loop needs one machine register for both. Invariant: it is null, or those are verified and outlive its use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cursor(*const Insn);

impl Default for Cursor {
    fn default() -> Self {
        Self::NOWHERE
    }
}

impl Cursor {
    pub const NOWHERE: Self = Self(ptr::null());

    #[inline(always)]
    pub fn start_of(linked: &Linked) -> Self {
        Self(linked.chunk.insns.as_ptr().wrapping_sub(1))
    }

    pub fn at(chunk: &Chunk, index: usize) -> Option<Self> {
        (index < chunk.insns.len()).then(|| Self(chunk.insns.as_ptr().wrapping_add(index).wrapping_sub(1)))
    }

    pub fn is_nowhere(self) -> bool {
        self.0.is_null()
    }

    /// The index in `linked` of the next instruction; 0 if it is nowhere.
    pub fn index_in(self, linked: &Linked) -> usize {
        self.0.addr().saturating_sub(Self::start_of(linked).0.addr()) / size_of::<Insn>()
    }

    /// Where the code goes on after `insn`, which came from `fetch`.
    #[inline(always)]
    pub(super) fn after(insn: &Insn) -> Self {
        Self(insn)
    }

    /// The instruction after `insn`, which the verifier has seen is there.
    #[inline(always)]
    pub(super) fn following<'a>(insn: &Insn) -> &'a Insn {
        Self::after(insn).skipping(1).previous()
    }

    /// Takes the next instruction.
    #[inline(always)]
    pub(super) fn fetch<'a>(&mut self) -> &'a Insn {
        *self = self.skipping(1).opaque();
        self.previous()
    }

    /// The same cursor, as a value that the optimiser cannot work out earlier or from another. Without this it keeps two
    /// copies of the dispatch loop's cursor, and every instruction pays for moving one to the other.
    #[inline(always)]
    pub(super) fn opaque(mut self) -> Self {
        #[expect(clippy::pointers_in_nomem_asm_block, reason = "nothing is read through it")]
        // SAFETY: the block is empty.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) self.0, options(nomem, nostack, preserves_flags))
        };
        self
    }

    /// The instruction that was fetched last. Only for a cursor that was stored after a fetch.
    #[inline(always)]
    pub(super) fn previous<'a>(self) -> &'a Insn {
        // SAFETY: the verifier has checked that no jump or fall-through leaves the code.
        unsafe { &*self.0 }
    }

    /// The opcode of that instruction.
    #[inline(always)]
    pub(super) fn opcode(self) -> Opcode {
        // SAFETY: it is read through a reference. As a volatile read, it is not kept in a register for later tests.
        unsafe { ptr::read_volatile(&self.previous().opcode) }
    }

    /// The `Operands` instructions that come next, and carry `count` operands.
    #[inline(always)]
    pub(super) fn carriers<'a>(self, count: u32) -> &'a [Insn] {
        // SAFETY: the verifier has checked that they follow.
        unsafe { core::slice::from_raw_parts(self.0.wrapping_add(1), count.div_ceil(3) as usize) }
    }

    /// Where the relocated jump field `distance` of the instruction just fetched leads.
    #[inline(always)]
    pub fn jumped(self, distance: u32) -> Self {
        Self(self.0.wrapping_byte_offset(distance as i32 as isize))
    }

    #[inline(always)]
    pub(super) fn skipping(self, count: u32) -> Self {
        Self(self.0.wrapping_add(count as usize))
    }

    /// Whether this is where a `Try` was entered for an `eval` block.
    pub fn is_in_eval_block(self) -> bool {
        !self.is_nowhere() && self.previous().opcode == Opcode::EnterTry && self.previous().flags & flag::ASSIGN != 0
    }
}

/// A register, constant or captured variable of a running frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot(*mut Value);

impl Slot {
    /// The place of a relocated operand in a running frame, if it has one.
    #[inline]
    pub fn checked(frame: &Frame, operand: u32) -> Option<Self> {
        frame.checked_operand_at(offset_of(operand)).map(Self)
    }

    #[inline(always)]
    pub fn value<'a>(self) -> &'a Value {
        // SAFETY: slots come from checked operands of a frame that is still running.
        unsafe { &*self.0 }
    }

    /// Not for a constant.
    #[inline(always)]
    pub(super) fn edit<'a>(self) -> &'a mut Value {
        // SAFETY: as for `value`, under this module's rule.
        unsafe { &mut *self.0 }
    }

    /// The second register of a `Pair`.
    #[inline(always)]
    pub(super) fn second(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

/// Consecutive registers of a running frame.
#[derive(Clone, Copy)]
pub(crate) struct Run(pub(super) Slot, pub(super) u32);

impl Run {
    #[inline(always)]
    pub(super) fn registers<'a>(self) -> &'a mut [Value] {
        // SAFETY: the verifier has checked the run, and its frame is still running.
        unsafe { core::slice::from_raw_parts_mut(self.0.0, self.1 as usize) }
    }

    /// Ends the variables, newest first.
    #[inline(always)]
    pub fn clear(self) {
        let mut registers = self.registers();
        while let [older @ .., newest] = registers {
            newest.clear();
            registers = older;
        }
    }
}

/// A relocated operand's distance in bytes from its frame's first register.
#[inline(always)]
fn offset_of(operand: u32) -> u32 {
    operand & !0b1111
}

/// This and the next are for a relocated operand, whose class is never `Capture`.
#[inline(always)]
pub(super) fn is_temporary(operand: u32) -> bool {
    operand & Class::Temporary as u32 != 0
}

#[inline(always)]
pub(super) fn is_constant(operand: u32) -> bool {
    operand & Class::Constant as u32 != 0
}

/// Whether this is an array or a hash itself, not a scalar.
#[inline]
pub(super) fn is_container(value: &Value) -> bool {
    !value.is_reference() && (value.as_array().is_some() || value.as_hash().is_some())
}

/// The place of a variable's value, if writing there is all that assigning to it takes.
#[inline(always)]
pub(super) fn writable(variable: &mut Value) -> Option<&mut Value> {
    if variable.as_cell().is_none() {
        return Some(variable);
    }
    let cell = variable.as_cell()?;
    if cell.has(Flags::GUARDED) { None } else { Some(cell.content().edit()) }
}

/// Each `operand` here is a field of the running instruction that the verifier has checked as one.
impl Interp {
    #[inline(always)]
    pub(super) fn slot(&self, operand: u32) -> Slot {
        Slot(self.frames.operand_at(offset_of(operand) as usize))
    }

    /// The same for an operand of the instruction that called the running sub, which Perl code must have done.
    #[inline(always)]
    pub(super) fn callers_slot(&mut self, operand: u32) -> Slot {
        Slot(self.frames.caller_operand_at(offset_of(operand) as usize))
    }

    /// What the operand holds, seen through a cell. It stays where it is.
    #[inline(always)]
    pub(super) fn peek<'a>(&self, operand: u32) -> &'a Value {
        self.slot(operand).value().peek()
    }

    /// What the operand holds, cell and all. A temporary is used up.
    #[inline(always)]
    pub(super) fn raw(&mut self, operand: u32) -> Value {
        let slot = self.slot(operand);
        if is_temporary(operand) { slot.edit().take() } else { slot.value().clone() }
    }

    /// The operand's plain value. A temporary is used up.
    #[inline(always)]
    pub(super) fn read(&mut self, operand: u32) -> Res<Value> {
        match self.read_quickly(operand) {
            Some(value) => Ok(value),
            None => self.fetch(operand),
        }
    }

    /// The same, unless that could run Perl.
    #[inline(always)]
    pub(super) fn read_quickly(&mut self, operand: u32) -> Option<Value> {
        let slot = self.slot(operand);
        if let Some(value) = slot.value().copy_immediate() {
            Some(value)
        } else if !is_temporary(operand) {
            Some(slot.value().plain()?.clone())
        } else if slot.value().is_plain() {
            Some(slot.edit().take())
        } else {
            None
        }
    }

    /// `read`, out of line.
    #[inline(never)]
    pub(super) fn fetch(&mut self, operand: u32) -> Res<Value> {
        match self.read_quickly(operand) {
            Some(value) => Ok(value),
            None => {
                let raw = self.raw(operand);
                self.load_slow(&raw)
            }
        }
    }

    /// Uses up a temporary that was only peeked at.
    #[inline(always)]
    pub(super) fn release(&mut self, operand: u32) {
        if is_temporary(operand) && self.slot(operand).value().is_counted() {
            let value = self.slot(operand).edit().take();
            self.retire(value);
        }
    }

    /// The same for three.
    #[inline(always)]
    pub(super) fn release_all(&mut self, insn: &Insn) {
        self.release(insn.a);
        self.release(insn.b);
        self.release(insn.c);
    }

    /// Stores a plain value, or in a temporary, anything.
    #[inline(always)]
    pub(super) fn write(&mut self, operand: u32, value: Value) -> Res<()> {
        let place = self.slot(operand).edit();
        if place.is_counted() {
            return self.assign(operand, value);
        }
        place.overwrite(value);
        Ok(())
    }

    /// `write`, out of line.
    #[inline(never)]
    pub(super) fn assign(&mut self, operand: u32, value: Value) -> Res<()> {
        let place = self.slot(operand).edit();
        if is_temporary(operand) {
            *place = value;
            return Ok(());
        }
        self.assign_to(place, value)
    }

    /// Assigns to a register or an element.
    #[inline(always)]
    pub(super) fn assign_to(&mut self, variable: &mut Value, value: Value) -> Res<()> {
        match writable(variable) {
            Some(place) if !place.is_counted() => {
                place.overwrite(value);
                return Ok(());
            }
            Some(place) => core::mem::replace(place, value).drop_in_line(),
            None => self.set_slow(&variable.make_cell(), value)?,
        }
        self.poll_if_needed()
    }

    /// The variable that the operand is. A temporary is used up, and a constant is read-only.
    #[inline(never)]
    pub(super) fn alias(&mut self, operand: u32) -> Value {
        let value = self.slot(operand).value();
        if is_container(value) {
            return self.raw(operand);
        }
        let cell = match Operand(operand).class() {
            Class::Constant => crate::Scalar::read_only(value.clone()),
            Class::Temporary => self.raw(operand).make_cell(),
            Class::Variable | Class::Capture => self.slot(operand).edit().make_cell(),
        };
        cell.into_thing()
    }

    /// The operand itself as the list stack holds it, to be read or aliased later.
    #[inline(always)]
    pub(super) fn operand_place(&mut self, operand: u32) -> Value {
        if is_temporary(operand) {
            return self.slot(operand).edit().take();
        }
        // SAFETY: a frame's lists are dropped before it ends, and registers and constants last that long.
        unsafe { Value::pointing_at(self.slot(operand).0, is_constant(operand)) }
    }

    /// Pushes the first `x` operands, as `operand_place` gives them.
    #[inline(always)]
    pub(super) fn push_places(&mut self, insn: &Insn) {
        let len = self.stack.len();
        if self.stack.capacity() - len < 3 {
            self.grow_stack();
        }
        // SAFETY: there is room for three, and the length covers just those that are written.
        unsafe {
            let top = self.stack.as_mut_ptr().add(len);
            top.write(self.operand_place(insn.a));
            self.stack.set_len(len + 1);
            if insn.x > 1 {
                top.add(1).write(self.operand_place(insn.b));
                self.stack.set_len(len + 2);
                if insn.x > 2 {
                    top.add(2).write(self.operand_place(insn.c));
                    self.stack.set_len(len + 3);
                }
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn grow_stack(&mut self) {
        self.stack.reserve(3);
    }

    /// The value at position `at` of the list stack, borrowed as a slot is.
    #[inline(always)]
    pub(super) fn stacked<'a>(&self, at: usize) -> Option<&'a Value> {
        Some(Slot(ptr::from_ref(self.stack.get(at)?).cast_mut()).value())
    }

    /// Where the list with this count starts. A mark is dropped.
    #[inline(always)]
    pub(super) fn list_start(&mut self, count: u32) -> usize {
        // `MARKED` is more than any stack holds.
        match self.stack.len().checked_sub(count as usize) {
            Some(start) => start,
            None => self.marks.pop().unwrap_or(0).min(self.stack.len()),
        }
    }

    /// The same, but the mark stays.
    #[inline(always)]
    pub(super) fn open_list_start(&self, count: u32) -> usize {
        self.stack
            .len()
            .checked_sub(count as usize)
            .unwrap_or_else(|| self.marks.last().map_or(0, |&mark| mark.min(self.stack.len())))
    }
}
