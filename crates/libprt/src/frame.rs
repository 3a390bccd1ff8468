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

    /// There must be a frame, as for `newest`.
    #[inline(always)]
    fn pop(&mut self) -> Frame {
        self.top = self.newest();
        // SAFETY: the frame is read once, and is no longer part of the vector.
        unsafe {
            self.frames.set_len(self.frames.len() - 1);
            self.top.read()
        }
    }
}

impl Interp {
    /// Starts running `code` on the arguments above `base`, or gives it back if it has no linked bytecode.
    #[inline(always)]
    pub(crate) fn push_frame(&mut self, code: Code, base: usize, request: Request) -> Option<Code> {
        let Implementation::Perl { sub, captures, .. } = code.implementation() else { return Some(code) };
        let Some(linked) = sub.linked.get() else { return Some(code) };
        let (linked, start) = (NonNull::from(linked), Cursor::start_of(linked));
        // SAFETY: it belongs to `code`.
        let Linked { chunk, constants, .. } = unsafe { linked.as_ref() };
        let operands = Operands::new(self.registers.push(chunk.registers as usize), constants, captures);
        self.frames.push(|| Frame {
            code,
            linked,
            caller_cursor: self.cursor,
            caller_operands: self.operands,
            args: None,
            base: base as u32,
            next_arg: base as u32,
            end_arg: self.stack.len() as u32,
            saves: self.saves.len() as u32,
            marks: self.marks.len() as u32,
            caller_floor: self.temporaries_floor as u32,
            request,
        });
        (self.cursor, self.operands, self.temporaries_floor) = (start, operands, self.temporaries.len());
        None
    }

    /// Ends the newest frame. The values on the list stack above `results` take the place of its arguments.
    #[inline(always)]
    pub(crate) fn pop_frame(&mut self, results: Option<usize>) -> Res<Request> {
        let saves = self.frame().saves as usize;
        if self.saves.len() > saves {
            self.restore_to(saves)?;
        }
        self.registers.pop(self.operands.registers());
        let Frame { code, args, base, marks, caller_floor, caller_cursor, caller_operands, request, .. } =
            self.frames.pop();
        (self.cursor, self.operands, self.temporaries_floor) = (caller_cursor, caller_operands, caller_floor as usize);
        self.marks.truncate(marks as usize);
        drop((code, args));
        match results {
            Some(results) => self.retire_range(base as usize, results.min(self.stack.len())),
            None if self.stack.get(base as usize..).is_some_and(|args| !args.iter().any(Value::is_counted)) => {
                // SAFETY: it is no longer than it was, and what is forgotten owns nothing.
                unsafe { self.stack.set_len(base as usize) }
            }
            None => self.retire_from(base as usize),
        }
        Ok(request)
    }

    #[inline(never)]
    fn retire_from(&mut self, base: usize) {
        while self.stack.len() > base
            && let Some(argument) = self.stack.pop()
        {
            self.retire(argument);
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
