//! Call frames: their registers, their arguments, and where in the source they stand.
//!
//! A frame's arguments stay on the list stack, where its caller pushed them, and are read from there. `@_` becomes a
//! real array only when a sub asks for more than that.

use crate::{
    Array, Code, Context, Interp, Res, Str, Value, Want,
    link::Linked,
    unit::{Sub, Unit},
    value::Implementation,
    vm::{Cursor, Operands, Slot},
};
use alloc::{boxed::Box, rc::Rc, vec, vec::Vec};
use core::{mem, ptr, ptr::NonNull};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FrameKind {
    Sub,
    /// `&f;`
    SubSharingArgs,
    Eval,
    /// `require` or `do`.
    File,
    Program,
}

bitflags::bitflags! {
    /// Where a call's result goes. With neither `PUSH` nor `TO_RUST`, to the calling instruction's register.
    #[derive(Clone, Copy)]
    pub(crate) struct Delivery: u8 {
        const PUSH = 1;
        const TO_RUST = 2;
        /// An lvalue sub's result stays an alias.
        const LVALUE = prt_bytecode::flag::LVALUE;
    }
}

/// What a caller asks of a call.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(crate) struct Request {
    pub want: Want,
    pub delivery: Delivery,
    pub kind: FrameKind,
}

pub(crate) struct Frame {
    pub code: Code,
    /// Belongs to `code`, whose body stays while it runs.
    linked: NonNull<Linked>,
    pub caller_cursor: Cursor,
    pub caller_operands: Operands,
    /// `@_`, once it is a real array.
    pub args: Option<Array>,
    /// The arguments on the list stack, of which those before `next_arg` have been shifted.
    pub base: u32,
    pub next_arg: u32,
    pub end_arg: u32,
    pub saves: u32,
    pub marks: u32,
    caller_floor: u32,
    pub request: Request,
}

impl Frame {
    #[inline(always)]
    pub fn linked(&self) -> &Linked {
        // SAFETY: see the field.
        unsafe { self.linked.as_ref() }
    }

    /// The same, for an instruction of this frame, which ends before the frame does.
    #[inline(always)]
    pub fn running<'a>(&self) -> &'a Linked {
        // SAFETY: see the field.
        unsafe { self.linked.as_ref() }
    }

    /// Its sub, the unit that it came from, and its captured variables.
    #[inline(always)]
    pub fn parts(&self) -> Option<(&Rc<Sub>, &Rc<Unit>, &[Value])> {
        match self.code.implementation() {
            Implementation::Perl { sub, unit, captures } => Some((sub, unit, captures)),
            _ => None,
        }
    }

    /// The place of an operand that comes from a side table, which the verifier has not seen.
    pub fn checked_slot(&self, operands: Operands, operand: u32) -> Option<Slot> {
        // SAFETY: the operand is checked against this frame's code, and `operands` are this frame's.
        self.linked().chunk.has_operand(operand, self.parts()?.2.len()).then(|| unsafe { operands.slot(operand) })
    }

    /// The context and line of the instruction before `cursor`.
    pub fn position(&self, cursor: Cursor) -> Option<(Rc<Context>, u32)> {
        let (sub, unit, _) = self.parts()?;
        let (sites, next) = (&self.linked().chunk.sites, cursor.index_in(self.linked()));
        let site =
            sites[..sites.partition_point(|&(start, _)| (start as usize) < next)].last().map_or(sub.site, |at| at.1);
        Some((unit.context(site.context)?, site.line))
    }
}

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
    #[inline(always)]
    fn push(&mut self, count: usize) -> *mut Value {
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
    fn pop(&mut self, first: *mut Value) {
        let mut register = mem::replace(&mut self.top, first);
        while register > first {
            register = register.wrapping_sub(1);
            // SAFETY: it lies in the newest segment, and its frame is over.
            unsafe { *register = Value::UNDEF };
        }
        if first == self.start {
            self.depth -= 1;
            [self.start, self.top, self.end] = self.segments[self.depth].previous;
        }
    }
}

impl Drop for RegisterStack {
    fn drop(&mut self) {
        // SAFETY: each came from `Box::into_raw`, and is freed only here.
        self.segments.iter().for_each(|segment| drop(unsafe { Box::from_raw(segment.registers) }));
    }
}

impl Interp {
    /// Starts running `code` on the arguments above `base`, or gives it back if it has no linked bytecode.
    #[inline(always)]
    pub(crate) fn push_frame(&mut self, code: Code, base: usize, request: Request) -> Option<Code> {
        let Implementation::Perl { sub, captures, .. } = code.implementation() else { return Some(code) };
        let Some(linked) = sub.linked.get() else { return Some(code) };
        // At least one register, so that each frame starts at its own address.
        let registers = self.registers.push(linked.chunk.registers as usize | 1);
        if self.frames.len() == self.frames.capacity() {
            core::hint::cold_path();
            self.frames.reserve(1);
        }
        let frame = Frame {
            linked: linked.into(),
            caller_cursor: mem::replace(&mut self.cursor, Cursor::start_of(linked)),
            caller_operands: mem::replace(&mut self.operands, Operands::new(registers, &linked.constants, captures)),
            args: None,
            base: base as u32,
            next_arg: base as u32,
            end_arg: self.stack.len() as u32,
            saves: self.saves.len() as u32,
            marks: self.marks.len() as u32,
            caller_floor: mem::replace(&mut self.temporaries_floor, self.temporaries.len()) as u32,
            request,
            code,
        };
        // SAFETY: there is room, and writing in place spares the frame a detour by way of the Rust stack.
        unsafe {
            self.frames.as_mut_ptr().add(self.frames.len()).write(frame);
            self.frames.set_len(self.frames.len() + 1);
        }
        None
    }

    /// Ends the newest frame. The values on the list stack above `results` take the place of its arguments.
    #[inline(always)]
    pub(crate) fn pop_frame(&mut self, results: usize) -> Res<Request> {
        let saves = self.frame().saves as usize;
        if self.saves.len() > saves {
            self.restore_to(saves)?;
        }
        let &mut Frame { base, marks, caller_floor, caller_cursor, caller_operands, request, .. } = self.frame();
        self.registers.pop(self.operands.registers());
        self.frames.pop();
        (self.cursor, self.operands, self.temporaries_floor) = (caller_cursor, caller_operands, caller_floor as usize);
        self.marks.truncate(marks as usize);
        if results < self.stack.len() {
            self.retire_range(base as usize, results);
        } else {
            while self.stack.len() > base as usize {
                let argument = self.stack.pop().unwrap_or_default();
                self.retire(argument);
            }
        }
        Ok(request)
    }

    #[inline(never)]
    fn retire_range(&mut self, start: usize, end: usize) {
        for at in start..end {
            let argument = self.stack[at].take();
            self.retire(argument);
        }
        self.drop_range(start, end);
    }

    /// Lets go of a temporary value. An object that would die with it lasts to the end of the statement.
    #[inline(always)]
    pub(crate) fn retire(&mut self, value: Value) {
        if value.is_last_owner() { self.retire_last(value) } else { drop(value) }
    }

    #[inline(never)]
    fn retire_last(&mut self, value: Value) {
        if value.peek().referent().and_then(|header| header.class()).is_some_and(crate::Class::may_destroy) {
            self.temporaries.push(value);
        }
    }

    /// The newest frame. Only for code that the dispatch loop runs, since there is none outside it.
    #[inline(always)]
    pub(crate) fn frame(&mut self) -> &mut Frame {
        debug_assert!(!self.frames.is_empty());
        // SAFETY: instructions run only while their frame is on the stack, and the other callers check.
        unsafe { self.frames.last_mut().unwrap_unchecked() }
    }

    /// The running sub's arguments that are not yet shifted, while `@_` is not a real array.
    #[inline(always)]
    pub(crate) fn stacked_args(&mut self) -> Option<&mut [Value]> {
        let &mut Frame { next_arg, end_arg, args: None, .. } = self.frame() else { return None };
        self.stack.get_mut(next_arg as usize..end_arg as usize)
    }

    /// `@_`, as a real array whose elements alias the arguments.
    pub(crate) fn args_array(&mut self) -> Array {
        if self.frames.is_empty() {
            return self.outer_args.clone();
        }
        let alias = |argument: &mut Value| {
            *argument = argument.place_cell().into_thing();
            argument.clone()
        };
        if let Some(stacked) = self.stacked_args() {
            self.frame().args = Some(stacked.iter_mut().map(alias).collect::<Vec<_>>().into());
        }
        self.frame().args.clone().unwrap_or_default()
    }
}

/// [`Interp::pop_frame`], out of line.
#[inline(never)]
pub(crate) fn pop(ip: &mut Interp, results: usize) -> Res<Request> {
    ip.pop_frame(results)
}

/// The context and line of the running statement.
pub(crate) fn position(ip: &Interp) -> Option<(Rc<Context>, u32)> {
    ip.frames.last()?.position(ip.cursor)
}

pub(crate) fn context(ip: &mut Interp) -> Rc<Context> {
    // Most subs stand in one context throughout, which spares the search.
    if let Some(only) = ip.frames.last().and_then(|frame| frame.linked().only_context.clone()) {
        return only;
    }
    let outside = || Rc::new(Context { file: Str::EMPTY, package: ip.main, pragmas: ip.compiling.clone() });
    position(ip).map_or_else(outside, |(context, _)| context)
}
