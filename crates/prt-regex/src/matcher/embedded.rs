//! What a pattern can call: its own groups, code blocks, and the patterns that `(??{ })` yields.

use alloc::boxed::Box;

use super::{Frame, Matcher, Outcome, POLL_INTERVAL, Scratch};
use crate::program::{CALL, CODE_RESULT, LAST_CLOSED, MATCH_START, Pc, group_register};
use crate::{CodeCall, Host, Interrupted, Postponed};

/// Each `(??{ })` inside another takes a matcher on the Rust stack.
const MAX_POSTPONED_DEPTH: usize = 1000;

/// A recursion into a group. It outlives its return, since backtracking can go back inside.
pub struct Call {
    /// Unlike its index, this is never reused. It counts from 1.
    pub serial: usize,
    group: u16,
    return_to: Pc,
    pos: usize,
    caller_registers: Box<[usize]>,
}

/// The match of a `(??{ })` pattern, kept so that backtracking can ask it for another.
pub struct Suspended {
    pattern: Postponed,
    scratch: Scratch,
}

impl Matcher<'_> {
    pub(super) fn innermost_call(&self) -> Option<&Call> {
        self.scratch.calls.get(self.scratch.registers[CALL])
    }

    pub(super) fn is_recursing(&self, group: Option<u16>) -> bool {
        self.innermost_call().is_some_and(|call| group.is_none_or(|group| group == call.group))
    }

    #[inline(never)]
    pub(super) fn call(&mut self, group: u16, return_to: Pc, pos: usize) -> Result<(), Interrupted> {
        let caller = |call: &&Call| self.scratch.calls.get(call.caller_registers[CALL]);
        let mut stalled = core::iter::successors(self.innermost_call(), caller).take_while(|call| call.pos >= pos);
        if stalled.any(|call| call.group == group && call.pos == pos) {
            return Err(Interrupted::InfiniteRecursion);
        }
        let caller_registers = self.scratch.registers[..self.program.register_count].into();
        self.scratch.calls_made += 1;
        self.scratch.calls.push(Call { serial: self.scratch.calls_made, group, return_to, pos, caller_registers });
        self.scratch.stack.push(Frame::Uncall);
        self.set(CALL, self.scratch.calls.len() - 1);
        self.tick(pos).map(drop)
    }

    /// Ends the innermost recursion if it is into `group`: the caller gets back its groups and loops.
    #[inline(never)]
    pub(super) fn return_from(&mut self, group: u16) -> Option<Pc> {
        let return_to = self.innermost_call().filter(|call| call.group == group)?.return_to;
        let call = self.scratch.registers[CALL];
        for register in CALL..self.program.register_count {
            let saved = self.scratch.calls[call].caller_registers[register];
            if register != MATCH_START && saved != self.scratch.registers[register] {
                self.set(register, saved);
            }
        }
        Some(return_to)
    }

    fn with_host<T>(
        &mut self,
        (block, is_condition): (usize, bool),
        pos: usize,
        ask: impl FnOnce(&mut dyn Host, &CodeCall) -> T,
    ) -> T {
        self.scratch.registers[MATCH_START + 1] = pos;
        let registers = &self.scratch.registers;
        let call = CodeCall {
            pattern: self.id,
            block,
            is_condition,
            mark: self.regex.mark(self.scratch),
            input: self.input,
            offsets: &registers[MATCH_START..group_register(self.regex.group_count() + 1)],
            last_closed: registers[LAST_CLOSED],
            last_result: self.scratch.code_result(),
        };
        ask(self.host, &call)
    }

    /// Runs a block, and yields its truth. Its value becomes `$^R` unless it is a condition.
    #[inline(never)]
    pub(super) fn run_code(&mut self, block: usize, is_condition: bool, pos: usize) -> Result<bool, Interrupted> {
        let result = self.with_host((block, is_condition), pos, |host, call| host.run_code(call))?;
        if !is_condition {
            self.set(CODE_RESULT, result.token);
        }
        Ok(result.truth)
    }

    #[inline(never)]
    pub(super) fn start_postponed(&mut self, block: usize, pc: Pc, pos: usize) -> Outcome {
        if self.depth == MAX_POSTPONED_DEPTH {
            return Err(Interrupted::TooDeep);
        }
        let pattern = self.with_host((block, false), pos, |host, call| host.run_postponed(call))?;
        let mut scratch = Scratch::default();
        scratch.reset(pattern.regex.program(self.input.utf8));
        scratch.registers[MATCH_START] = self.scratch.registers[MATCH_START];
        scratch.registers[CODE_RESULT] = self.scratch.registers[CODE_RESULT];
        // The inner match begins as it later resumes: from a choice.
        scratch.stack.push(Frame::Choice { pc: 0, pos });
        self.scratch.suspended.push(Suspended { pattern, scratch });
        self.resume_postponed(pc, self.scratch.suspended.len() - 1)
    }

    /// Asks a suspended match for its next end.
    #[inline(never)]
    pub(super) fn resume_postponed(&mut self, pc: Pc, index: usize) -> Outcome {
        self.scratch.suspended.truncate(index + 1);
        let Suspended { pattern: Postponed { regex, id }, scratch } = &mut self.scratch.suspended[index];
        let (program, input, depth) = (regex.program(self.input.utf8), self.input, self.depth + 1);
        let host = &mut *self.host;
        let mut inner = Matcher {
            regex,
            program,
            input,
            scratch,
            host,
            countdown: POLL_INTERVAL,
            is_memoizing: false,
            skip_to: 0,
            depth,
            id: *id,
        };
        let end = inner.backtrack()?.map_or(Ok(None), |(pc, pos)| inner.run(pc, pos))?;
        let result = inner.scratch.registers[CODE_RESULT];
        self.skip_to = self.skip_to.max(inner.skip_to);
        if end.is_some() {
            self.scratch.stack.push(Frame::Postponed { pc: pc as u32, index });
            self.set(CODE_RESULT, result);
        } else {
            self.scratch.suspended.truncate(index);
        }
        Ok(end)
    }
}
