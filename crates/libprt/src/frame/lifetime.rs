//! Starting and ending frames, and letting go of what their calls left on the list stack.

use super::{Call, Frame, Ready, Request};
use crate::{Array, Code, Interp, Res, Value, list_stack::pop_each, vm::Cursor};
use alloc::vec::Vec;

impl Interp {
    /// Starts running `code` in its `ready` frame, on the arguments above `base`, which the list stack must reach. Runs
    /// its prologue if nothing there is unusual, and gives where it goes on.
    #[inline(always)]
    pub(crate) fn enter(&mut self, code: Code, ready: Ready, base: usize, request: Request) -> Cursor {
        let (entrance, end, resume) = (ready.entrance(), self.stack.len(), code.idle_frames().after_prologue());
        self.push_frame(code, ready, base, request);
        let prologue = &entrance.prologue;
        if ((end - base) as u32).wrapping_sub(prologue.fewest) > prologue.optional {
            return Cursor::start_of(ready.linked());
        }
        let (arguments, registers) = (self.stack.as_ptr().wrapping_add(base), self.frames.operand_at(0));
        let mut offset = 0;
        let (copied, shifted) = (prologue.copied as usize * size_of::<Value>(), prologue.shifted);
        while offset != copied {
            // SAFETY: there are at least `fewest` arguments.
            let argument = unsafe { &*arguments.byte_add(offset) };
            let Some(copy) = argument.place().copy() else { return Cursor::start_of(ready.linked()) };
            // SAFETY: the verifier has checked that the prologue's registers exist, and new registers own nothing.
            unsafe { registers.byte_add(offset).write(copy) };
            offset += size_of::<Value>();
        }
        self.frame().next_arg += shifted;
        resume
    }

    /// The same for a frame whose parameters are filled in.
    #[inline(always)]
    pub(crate) fn enter_without_arguments(&mut self, code: Code, ready: Ready, request: Request) -> Cursor {
        let resume = code.idle_frames().after_prologue();
        self.push_frame(code, ready, self.stack.len(), request);
        resume
    }

    #[inline(always)]
    fn push_frame(&mut self, code: Code, ready: Ready, base: usize, request: Request) {
        let call = self.frames.push(code, ready);
        (call.caller_cursor, call.request) = (self.cursor, request);
        (call.base, call.next_arg, call.end_arg) = (base as u32, base as u32, self.stack.len() as u32);
        (call.saves, call.marks) = (self.saves.len() as u32, self.marks.len() as u32);
        call.caller_floor = core::mem::replace(&mut self.temporaries_floor, self.temporaries.len()) as u32;
    }

    /// Gives the frame that has just been pushed a real array as `@_`, which its prologue must then read.
    pub(crate) fn start_with_args(&mut self, args: Array) {
        let call: &mut Call = self.frame();
        (call.args, call.next_arg) = (Some(args), call.base);
        self.cursor = Cursor::start_of(self.frame().linked());
    }

    /// Whether the newest frame has no saves, marks or `@_` of its own.
    #[inline(always)]
    pub(crate) fn is_frame_tidy(&mut self) -> bool {
        let (saves, marks, frame) = (self.saves.len(), self.marks.len(), self.frame());
        frame.saves == saves as u32 && frame.marks == marks as u32 && frame.args.is_none()
    }

    /// Ends the newest frame, which must be tidy, and goes back to its caller's cursor. Only its first `live`
    /// registers may hold an object. Gives where its arguments start.
    #[inline(always)]
    pub(crate) fn pop_tidy_frame(&mut self, live: u32) -> usize {
        self.frames.clear_registers(live);
        let Call { caller_cursor, caller_floor, base, .. } = **self.frame();
        (self.cursor, self.temporaries_floor) = (caller_cursor, caller_floor as usize);
        self.frames.pop();
        base as usize
    }

    /// Retires the values above `base`.
    #[inline(always)]
    pub(crate) fn retire_from(&mut self, base: usize) {
        pop_each(&mut self.stack, base, |value| retire(&mut self.temporaries, value));
    }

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
        retire(&mut self.temporaries, value);
    }

    /// The newest frame. Only for code that the dispatch loop runs, since there is none outside it.
    #[inline(always)]
    pub(crate) fn frame(&mut self) -> &mut Frame {
        self.frames.newest()
    }
}

#[inline(always)]
fn retire(temporaries: &mut Vec<Value>, value: Value) {
    #[inline(never)]
    fn keep_if_object(temporaries: &mut Vec<Value>, value: Value) {
        if value.peek().referent().and_then(|header| header.class()).is_some_and(crate::Class::may_destroy) {
            temporaries.push(value);
        }
    }
    if let Some(last) = value.release_unless_last() {
        keep_if_object(temporaries, last);
    }
}

/// Ends the newest frame. The values on the list stack above `results` take the place of its arguments.
#[inline(never)]
pub(crate) fn pop(ip: &mut Interp, results: Option<usize>) -> Res<Request> {
    let Call { saves, marks, request, .. } = **ip.frame();
    if ip.saves.len() > saves as usize {
        ip.restore_to(saves as usize)?;
    }
    ip.frame().args = None;
    ip.marks.truncate(marks as usize);
    let all = ip.frame().linked().chunk.registers;
    let base = ip.pop_tidy_frame(all);
    match results {
        Some(results) => ip.retire_range(base, results.min(ip.stack.len())),
        None => ip.retire_from(base),
    }
    Ok(request)
}
