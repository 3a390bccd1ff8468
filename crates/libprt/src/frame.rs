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
use alloc::{rc::Rc, vec::Vec};
use core::{ops::Deref, ptr::NonNull};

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
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Delivery: u16 {
        const PUSH = 1;
        const TO_RUST = 2;
        /// An lvalue sub's result stays an alias.
        const LVALUE = prt_bytecode::flag::LVALUE as u16;
/// The result is the target of an assignment.
const ASSIGNED = prt_bytecode::flag::ASSIGNED as u16;
    }
}

/// What a caller asks of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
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

/// The frames of the running subs, oldest first.
pub(crate) struct FrameStack {
    frames: Vec<Frame>,
    /// Just past the last of them, since nearly every instruction that needs a frame needs that one.
    top: *mut Frame,
}

impl Default for FrameStack {
    fn default() -> Self {
        let mut frames = Vec::new();
        Self { top: frames.as_mut_ptr(), frames }
    }
}

impl Deref for FrameStack {
    type Target = [Frame];

    #[inline(always)]
    fn deref(&self) -> &[Frame] {
        &self.frames
    }
}

impl FrameStack {
    #[cold]
    fn grow(&mut self) {
        self.frames.reserve(16);
        self.top = self.frames.as_mut_ptr().wrapping_add(self.frames.len());
    }

    /// Makes room first, so that `make` can build the frame where it is to stay.
    #[inline(always)]
    fn push(&mut self, make: impl FnOnce() -> Frame) {
        if self.frames.len() == self.frames.capacity() {
            self.grow();
        }
        // SAFETY: `top` is the first free place, and there is room.
        unsafe {
            self.top.write(make());
            self.frames.set_len(self.frames.len() + 1);
        }
        self.top = self.top.wrapping_add(1);
    }

    /// There must be a frame. Instructions run only while theirs is on the stack, and the other callers check.
    #[inline(always)]
    fn newest(&mut self) -> &mut Frame {
        debug_assert!(!self.frames.is_empty());
        // SAFETY: see above.
        unsafe { &mut *self.top.sub(1) }
    }

    /// There must be a frame, as for `newest`. Its sub is all that it may still own.
    #[inline(always)]
    fn pop(&mut self) -> Code {
        self.top = self.newest();
        // SAFETY: its sub is read once, since the frame is no longer part of the vector.
        unsafe {
            self.frames.set_len(self.frames.len() - 1);
            (&raw const (*self.top).code).read()
        }
    }
}

impl Interp {
    /// Starts running `code` on the arguments above `base`, or gives it back if it has no linked bytecode.
    #[inline(always)]
    pub(crate) fn push_frame(&mut self, code: Code, base: usize, request: Request) -> Option<Code> {
        let Some((linked, captures)) = code.linked() else { return Some(code) };
        self.enter(code, linked, captures, base.min(self.stack.len()), request);
        None
    }

    /// Starts running `code`, whose parts `linked` and `captures` are, and runs its prologue if nothing there is unusual.
    /// The list stack must reach `base`.
    #[inline(always)]
    pub(crate) fn enter(&mut self, code: Code, linked: &Linked, captures: &[Value], base: usize, request: Request) {
        let (registers, end) = (self.registers.push(linked.chunk.registers as usize), self.stack.len());
        self.frames.push(|| Frame {
            code,
            linked: NonNull::from(linked),
            caller_cursor: self.cursor,
            caller_operands: self.operands,
            args: None,
            base: base as u32,
            next_arg: base as u32,
            end_arg: end as u32,
            saves: self.saves.len() as u32,
            marks: self.marks.len() as u32,
            caller_floor: self.temporaries_floor as u32,
            request,
        });
        (self.operands, self.temporaries_floor) =
            (Operands::new(registers, &linked.constants, captures), self.temporaries.len());
        self.cursor = Cursor::start_of(linked);
        let prologue = &linked.prologue;
        if ((end - base) as u32).wrapping_sub(prologue.fewest) > prologue.optional {
            return;
        }
        for at in 0..prologue.copied as usize {
            // SAFETY: there are at least `fewest` arguments.
            let seen = unsafe { self.stack.get_unchecked(base + at) }.peek_place();
            if !seen.is_plain() {
                return;
            }
            // SAFETY: the verifier has checked that the prologue's registers exist, and new registers own nothing.
            unsafe { registers.add(at).write(seen.clone()) };
        }
        self.frame().next_arg += prologue.shifted;
        self.cursor = self.cursor.jumped(prologue.len);
    }

    /// Gives the frame that has just been pushed a real array as `@_`, which its prologue must then read.
    pub(crate) fn start_with_args(&mut self, args: Array) {
        let frame = self.frame();
        (frame.args, frame.next_arg) = (Some(args), frame.base);
        self.cursor = Cursor::start_of(self.frame().linked());
    }

    /// Ends the newest frame. The values on the list stack above `results` take the place of its arguments.
    #[inline(always)]
    pub(crate) fn pop_frame(&mut self, results: Option<usize>) -> Res<Request> {
        let &mut Frame { saves, marks, base, request, .. } = self.frame();
        if self.saves.len() > saves as usize {
            self.restore_to(saves as usize)?;
        }
        self.frame().args = None;
        self.marks.truncate(marks as usize);
        self.pop_tidy_frame();
        match results {
            Some(results) => self.retire_range(base as usize, results.min(self.stack.len())),
            None => self.retire_from(base as usize),
        }
        Ok(request)
    }

    /// Whether the newest frame has no saves, marks or `@_` of its own.
    #[inline(always)]
    pub(crate) fn is_frame_tidy(&mut self) -> bool {
        let (saves, marks, frame) = (self.saves.len(), self.marks.len(), self.frame());
        frame.saves == saves as u32 && frame.marks == marks as u32 && frame.args.is_none()
    }

    /// Ends the newest frame, which must be tidy, but leaves its arguments.
    #[inline(always)]
    pub(crate) fn pop_tidy_frame(&mut self) {
        self.registers.pop(self.operands.registers());
        let frame = self.frames.newest();
        (self.cursor, self.temporaries_floor) = (frame.caller_cursor, frame.caller_floor as usize);
        self.operands = frame.caller_operands;
        drop(self.frames.pop());
    }

    /// Retires the values above `base`.
    #[inline(always)]
    pub(crate) fn retire_from(&mut self, base: usize) {
        #[inline(never)]
        fn one_by_one(ip: &mut Interp, base: usize) {
            while ip.stack.len() > base
                && let Some(argument) = ip.stack.pop()
            {
                ip.retire(argument);
            }
        }
        let mut len = self.stack.len();
        // SAFETY: the index is below the length, and what is forgotten owns nothing.
        unsafe {
            while len > base && !self.stack.get_unchecked(len - 1).is_counted() {
                len -= 1;
            }
            self.stack.set_len(len);
        }
        if len > base {
            one_by_one(self, base);
        }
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
        if let Some(last) = value.release_unless_last() {
            self.retire_last(last)
        }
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
        self.frames.newest()
    }

    /// The running sub's arguments that are not yet shifted, while `@_` is not a real array.
    #[inline(always)]
    pub(crate) fn stacked_args(&mut self) -> Option<&mut [Value]> {
        let &mut Frame { next_arg, end_arg, args: None, .. } = self.frame() else { return None };
        self.stack.get_mut(next_arg as usize..end_arg as usize)
    }

    pub(crate) fn replace_args(&mut self, args: Array) {
        if self.frames.is_empty() { self.outer_args = args } else { self.frame().args = Some(args) }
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
pub(crate) fn pop(ip: &mut Interp, results: Option<usize>) -> Res<Request> {
    ip.pop_frame(results)
}

/// The context and line of the running statement.
pub(crate) fn position(ip: &Interp) -> Option<(Rc<Context>, u32)> {
    match &ip.compiling_at {
        Some((frames, context, line)) if *frames == ip.frames.len() => Some((context.clone(), *line)),
        _ => ip.frames.last()?.position(ip.cursor),
    }
}

pub(crate) fn context(ip: &mut Interp) -> Rc<Context> {
    // Most subs stand in one context throughout, which spares the search.
    if let Some(only) = ip.frames.last().and_then(|frame| frame.linked().only_context.clone())
        && ip.compiling_at.is_none()
    {
        return only;
    }
    let outside = || Rc::new(Context { file: Str::EMPTY, package: ip.main, pragmas: ip.compiling.clone() });
    position(ip).map_or_else(outside, |(context, _)| context)
}
