//! The backtrack stack: the choices still open, and the log that undoes what was done since each.

use super::Matcher;
use crate::ast::Verb;
use crate::program::{Inst, LAST_CLOSED, MARK, Pc, Register, group_register};
use crate::{Interrupted, UNSET, utf8};

#[derive(Clone, Copy)]
pub enum Frame {
    Restore {
        register: u32,
        value: usize,
    },
    RestoreGroup {
        group: u16,
        last_closed: u16,
        start: usize,
        end: usize,
    },
    /// Drops the newest recursion.
    Uncall,

    Choice {
        pc: u32,
        pos: usize,
    },
    /// A greedy run that can end before `end`.
    Shrink {
        pc: u32,
        floor: usize,
        end: usize,
    },
    /// A lazy run that can take `spare` more characters.
    Grow {
        pc: u32,
        end: usize,
        spare: usize,
    },
    /// A lookbehind that can begin after `start`.
    Behind {
        pc: u32,
        start: usize,
        last: usize,
    },
    /// A `(??{ })` whose pattern may match another way.
    Postponed {
        pc: u32,
        index: usize,
    },
    Verb {
        pc: u32,
        pos: usize,
    },
    /// Reaching this proves that no match goes on from `state` at `pos`.
    Failed {
        state: u64,
        pos: usize,
    },
    /// The same for every end of the run that began at `pos`.
    Exhausted {
        pc: u32,
        state: u64,
        pos: usize,
    },
}

impl Matcher<'_> {
    #[inline]
    pub(super) fn set(&mut self, register: Register, value: usize) {
        let value = core::mem::replace(&mut self.scratch.registers[register], value);
        self.scratch.stack.push(Frame::Restore { register: register as u32, value });
    }

    #[inline]
    pub(super) fn close(&mut self, group: u16, start: usize, end: usize) {
        let (registers, first) = (&mut self.scratch.registers[..], group_register(group.into()));
        let frame = Frame::RestoreGroup {
            group,
            end: core::mem::replace(&mut registers[first + 1], end),
            start: core::mem::replace(&mut registers[first], start),
            last_closed: core::mem::replace(&mut registers[LAST_CLOSED], group.into()) as u16,
        };
        self.scratch.stack.push(frame);
    }

    #[inline(never)]
    pub(super) fn forget(&mut self, first: u16, last: u16) {
        for register in group_register(first.into())..group_register(usize::from(last) + 1) {
            if self.scratch.registers[register] != UNSET {
                self.set(register, UNSET);
            }
        }
    }

    #[inline(never)]
    pub(super) fn enter(&mut self, register: Register, pos: usize) {
        self.set(register, self.scratch.stack.len());
        self.set(register + 1, pos);
    }

    /// Drops the choices above `height`, and keeps the undo log.
    #[inline(never)]
    pub(super) fn cut(&mut self, height: usize) {
        let stack = &mut self.scratch.stack;
        let mut kept = height;
        for index in height..stack.len() {
            if matches!(stack[index], Frame::Restore { .. } | Frame::RestoreGroup { .. } | Frame::Uncall) {
                stack[kept] = stack[index];
                kept += 1;
            }
        }
        stack.truncate(kept);
    }

    /// Undoes everything back to the newest choice, and yields where that goes on.
    pub(super) fn backtrack(&mut self) -> Result<Option<(Pc, usize)>, Interrupted> {
        let (insts, subject) = (&*self.program.insts, self.input.subject);
        while let Some(frame) = self.scratch.stack.pop() {
            let after = |pc: u32, end: Option<usize>| Some((pc as Pc + 1, end?));
            let resumed = match frame {
                Frame::Restore { register, value } => {
                    self.scratch.registers[register as Register] = value;
                    continue;
                }
                Frame::RestoreGroup { group, last_closed, start, end } => {
                    let (registers, first) = (&mut self.scratch.registers[..], group_register(group.into()));
                    (registers[first + 1], registers[first], registers[LAST_CLOSED]) = (end, start, last_closed.into());
                    continue;
                }
                Frame::Uncall => {
                    self.scratch.calls.pop();
                    continue;
                }
                Frame::Failed { state, pos } => {
                    self.scratch.memo.record(state, pos);
                    continue;
                }
                Frame::Exhausted { pc, state, pos } => {
                    self.record_exhausted(pc as Pc, state, pos);
                    continue;
                }
                Frame::Verb { pc, pos } => {
                    self.trigger(&insts[pc as Pc], pos);
                    continue;
                }
                Frame::Choice { pc, pos } => Some((pc as Pc, pos)),
                Frame::Shrink { pc, floor, end } => {
                    let Inst::Greedy(run) = &insts[pc as Pc] else { continue };
                    after(pc, self.shrink(pc as Pc, run, floor, end - 1))
                }
                Frame::Grow { pc, end, spare } => {
                    let Inst::Lazy(run) = &insts[pc as Pc] else { continue };
                    after(pc, run.class.step(subject, end).and_then(|end| self.grow(pc as Pc, run, end, spare - 1)))
                }
                Frame::Behind { pc, start, last } => {
                    after(pc, Some(self.try_behind(pc as Pc, utf8::next(subject, start, self.input.utf8), last)))
                }
                Frame::Postponed { pc, index } => after(pc, self.resume_postponed(pc as Pc, index)?),
            };
            if let Some((pc, pos)) = resumed
                && !(self.tick(pos)? && self.has_failed_before(pc, pos))
            {
                return Ok(resumed);
            }
        }
        Ok(None)
    }

    #[cold]
    pub(super) fn mark(&mut self, name: usize) {
        self.set(MARK, name);
        self.scratch.last_mark = Some(name);
    }

    /// Does what a verb does when it is backtracked into.
    #[cold]
    fn trigger(&mut self, inst: &Inst, pos: usize) {
        let &Inst::Verb(verb, operand) = inst else { return };
        match (verb, operand) {
            (Verb::Mark, _) => return,
            (Verb::Then, Some(branch)) => return self.cut(self.scratch.registers[branch]),
            (Verb::Prune | Verb::Then, _) => {}
            (Verb::Commit, _) => self.skip_to = self.input.subject.len() + 1,
            (Verb::Skip, None) => self.skip_to = pos,
            (Verb::Skip, Some(name)) => match self.marked_position(name) {
                Some(pos) => (self.skip_to, self.scratch.last_mark) = (pos, Some(name)),
                None => return,
            },
        }
        self.cut(0);
    }

    fn marked_position(&self, name: usize) -> Option<usize> {
        let is_mark = |pc| matches!(self.program.insts[pc as Pc], Inst::Verb(Verb::Mark, Some(mark)) if mark == name);
        self.scratch.stack.iter().rev().find_map(|frame| match *frame {
            Frame::Verb { pc, pos } if is_mark(pc) => Some(pos),
            _ => None,
        })
    }
}
