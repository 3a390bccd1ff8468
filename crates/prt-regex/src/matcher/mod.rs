//! Runs a program: the search for a start, and the forward path of an attempt.
//!
//! Invariant: a register that can matter after backtracking is changed only through the undo log on the stack, so a
//! failed attempt leaves the registers ready for the next.

mod backtrack;
mod embedded;
mod memo;

use alloc::vec::Vec;

use crate::ast::{Assertion, UNBOUNDED};
use crate::byte_set::next_byte;
use crate::program::{self, Inst, LAST_CLOSED, MATCH_START, Pc, Program, Register, Run, group_register};
use crate::unicode::{Folding, grapheme_end};
use crate::{Captures, Host, Input, Interrupted, Regex, UNSET, utf8};
use backtrack::Frame;
use embedded::{Call, Suspended};
use memo::Memo;

/// Backtracks between polls of the host.
const POLL_INTERVAL: u32 = 1024;

/// A search's working memory. Reuse it, and searches do not allocate; a search inside a code block needs its own.
#[derive(Default)]
pub struct Scratch {
    registers: Vec<usize>,
    stack: Vec<Frame>,
    calls: Vec<Call>,
    calls_made: usize,
    suspended: Vec<Suspended>,
    memo: Memo,
    /// The last name that a verb gave, even if that has been undone.
    pub(crate) last_mark: Option<usize>,
}

impl Scratch {
    pub(crate) fn mark(&self) -> usize {
        self.registers.get(program::MARK).copied().unwrap_or(UNSET)
    }

    /// Forgets what the verbs of earlier searches have named.
    pub fn clear_last_mark(&mut self) {
        self.last_mark = None;
    }

    /// The [token](crate::CodeResult::token) of the last code block on the path that matched.
    pub fn code_result(&self) -> Option<usize> {
        self.registers.get(program::CODE_RESULT).copied().filter(|&token| token != UNSET)
    }

    #[inline]
    fn reset(&mut self, program: &Program) {
        if self.registers.len() < program.register_count {
            self.registers.resize(program.register_count, UNSET);
        }
        // The others are written before they are read.
        self.registers[..program.group_registers].fill(UNSET);
        self.registers[LAST_CLOSED] = 0;
        self.stack.clear();
        if !(self.calls_made == 0 && self.suspended.is_empty() && self.memo.is_unused()) {
            self.release();
        }
    }

    #[cold]
    fn release(&mut self) {
        (self.calls, self.calls_made, self.suspended, self.memo) = Default::default();
    }
}

/// The end of a match, the offset after an instruction, or neither.
type Outcome = Result<Option<usize>, Interrupted>;

struct Matcher<'a> {
    regex: &'a Regex,
    program: &'a Program,
    input: &'a Input<'a>,
    scratch: &'a mut Scratch,
    host: &'a mut dyn Host,
    /// Backtracks left before the next poll, or the next look in the memo.
    countdown: u32,
    is_memoizing: bool,
    /// No attempt may begin before this offset: the doing of `(*SKIP)` and `(*COMMIT)`.
    skip_to: usize,
    /// How many `(??{ })` this pattern is inside.
    depth: usize,
    /// What the host calls this pattern.
    id: usize,
}

pub fn search(
    regex: &Regex,
    program: &Program,
    scratch: &mut Scratch,
    input: &Input,
    captures: &mut Captures,
    host: &mut dyn Host,
) -> Result<bool, Interrupted> {
    let (filter, insts) = (&program.prefilter, &*program.insts);
    let only_start = filter.only_start(input);
    let mut window_end = 0;
    let Some(mut start) =
        only_start.or_else(|| filter.candidate(insts, input, filter.earliest_start(input), &mut window_end))
    else {
        return Ok(false);
    };
    scratch.reset(program);
    let is_memoizing = program.patience == 0;
    let countdown = if is_memoizing { 1 } else { POLL_INTERVAL };
    let mut matcher =
        Matcher { regex, program, input, scratch, host, countdown, is_memoizing, skip_to: 0, depth: 0, id: 0 };
    loop {
        matcher.scratch.registers[MATCH_START] = start;
        if let Some(end) = matcher.run(0, start)? {
            captures.offsets.clear();
            captures.offsets.extend_from_slice(matcher.offsets(end));
            captures.last_closed = matcher.scratch.registers[LAST_CLOSED];
            return Ok(true);
        }
        if only_start.is_some() {
            return Ok(false);
        }
        matcher.tick(start)?;
        let from = filter.after_failure(insts, input.subject, start).max(matcher.skip_to);
        let Some(next) = filter.candidate(insts, input, from, &mut window_end) else { return Ok(false) };
        start = next;
    }
}

/// The offset after `text`, if the subject has it at `pos`. A loop beats a call to `memcmp` on short text.
#[inline]
fn match_bytes(subject: &[u8], pos: usize, text: &[u8], normalize: impl Fn(&u8) -> u8) -> Option<usize> {
    let end = pos + text.len();
    let found = subject.get(pos..end)?;
    (0..text.len()).all(|at| normalize(&found[at]) == text[at]).then_some(end)
}

impl Matcher<'_> {
    /// Runs from `pc` until the pattern matches, or every choice on the stack has failed.
    fn run(&mut self, mut pc: Pc, mut pos: usize) -> Outcome {
        let (insts, subject) = (&*self.program.insts, self.input.subject);
        loop {
            macro_rules! jump {
                ($target:expr) => {{
                    pc = $target;
                    continue;
                }};
            }
            macro_rules! act {
                ($effect:expr) => {{
                    $effect;
                    jump!(pc + 1)
                }};
            }
            let after = match &insts[pc] {
                Inst::Byte(byte) => (subject.get(pos) == Some(byte)).then_some(pos + 1),
                Inst::Bytes(text) if text.len() > 16 => {
                    subject.get(pos..pos + text.len()).filter(|found| *found == &**text).map(|_| pos + text.len())
                }
                Inst::Bytes(text) => match_bytes(subject, pos, text, |&byte| byte),
                Inst::Caseless(text) => match_bytes(subject, pos, text, u8::to_ascii_lowercase),
                Inst::Folded(folded, folding) => folding.match_at(folded, subject, pos, self.input.utf8),
                Inst::Class(class) => class.step(subject, pos),
                Inst::Possessive(run) | Inst::Greedy(run) | Inst::Lazy(run) if self.is_memoizing => {
                    self.start_remembered_run(pc, run, pos)
                }
                Inst::Possessive(run) => self.scan(run, pos)?.map(|(_, end)| end),
                Inst::Greedy(run) => self.scan(run, pos)?.and_then(|(floor, end)| self.shrink(pc, run, floor, end)),
                Inst::Lazy(run) => self.start_lazy(pc, run, pos)?,
                Inst::Grapheme => grapheme_end(subject, pos, self.input.utf8),
                Inst::Backref(groups, folding) => self.backref(groups, *folding, pos),

                Inst::Assert(assertion) => self.holds(*assertion, pos).then_some(pos),
                Inst::Boundary { word, negated } => (word.has_edge_at(subject, pos) != *negated).then_some(pos),
                Inst::Peek { class, behind, negated } => {
                    let found = if *behind { class.precedes(subject, pos) } else { class.step(subject, pos).is_some() };
                    (found != *negated).then_some(pos)
                }

                Inst::SegmentEdge { segment, negated } => {
                    (self.host.is_boundary(*segment, pos)? != *negated).then_some(pos)
                }
                Inst::ScriptRun(start) => self.host.is_script_run(self.scratch.registers[*start]..pos)?.then_some(pos),
                Inst::Mark(name) => act!(self.mark(*name)),
                Inst::Jump(target) => jump!(*target),
                Inst::Fork(fork) => {
                    let next = next_byte(subject, pos);
                    match (fork.guards[0].contains(next), fork.guards[1].contains(next)) {
                        (true, true) => {
                            self.scratch.stack.push(Frame::Choice { pc: fork.targets[1] as u32, pos });
                            jump!(fork.targets[0])
                        }
                        (true, false) => jump!(fork.targets[0]),
                        (false, true) => jump!(fork.targets[1]),
                        (false, false) => None,
                    }
                }
                Inst::Switch(switch) => match switch.targets[next_byte(subject, pos)] {
                    0 => None,
                    target => jump!(target as Pc),
                },
                Inst::Fail => None,
                Inst::Match if self.input.not_empty_at_start && pos <= self.input.start && self.depth == 0 => None,
                Inst::Match => return Ok(Some(pos)),

                Inst::Open { register, undo: false } => act!(self.scratch.registers[*register] = pos),
                Inst::Open { register, undo: true } | Inst::SavePos(register) => act!(self.set(*register, pos)),
                Inst::Close { group, opened } => act!(self.close(*group, self.scratch.registers[*opened], pos)),
                Inst::Forget { first, last } => act!(self.forget(*first, *last)),
                Inst::Set(register, value) => act!(self.set(*register, *value)),
                Inst::Increment(register) => {
                    act!(self.set(*register, self.scratch.registers[*register].wrapping_add(1)))
                }
                Inst::Count(count) => match self.scratch.registers[count.register] {
                    done if done < count.min => jump!(count.body),
                    done if done >= count.max => jump!(count.exit),
                    _ => Some(pos),
                },
                Inst::IfStalled(began, exit) if self.scratch.registers[*began] == pos => jump!(*exit),
                Inst::UnlessMatched(groups, target) if self.first_matched(groups).is_none() => jump!(*target),
                Inst::UnlessRecursing(group, target) if !self.is_recursing(*group) => jump!(*target),
                Inst::IfStalled(..) | Inst::UnlessMatched(..) | Inst::UnlessRecursing(..) => Some(pos),

                Inst::Enter { register, .. } => act!(self.enter(*register, pos)),
                Inst::Cut { register, rewind } => {
                    self.cut(self.scratch.registers[*register]);
                    Some(if *rewind { self.scratch.registers[*register + 1] } else { pos })
                }
                Inst::Behind { min, max } => self.step_behind(pc, pos, *min, *max),
                Inst::At(register) => (self.scratch.registers[*register] == pos).then_some(pos),

                Inst::Call { group, target } => {
                    self.call(*group, pc + 1, pos)?;
                    jump!(*target)
                }
                Inst::Return(group) => jump!(self.return_from(*group).unwrap_or(pc + 1)),
                Inst::Code { block, otherwise } => {
                    let truth = self.run_code(*block, otherwise.is_some(), pos)?;
                    jump!(otherwise.filter(|_| !truth).unwrap_or(pc + 1))
                }
                Inst::Postponed(block) => self.start_postponed(*block, pc, pos)?,
                Inst::Verb(..) => act!(self.scratch.stack.push(Frame::Verb { pc: pc as u32, pos })),
            };
            (pc, pos) = match after {
                Some(after) => (pc + 1, after),
                None if self.scratch.stack.is_empty() => return Ok(None),
                None => match self.backtrack()? {
                    Some(resumed) => resumed,
                    None => return Ok(None),
                },
            };
        }
    }

    #[inline]
    fn holds(&self, assertion: Assertion, pos: usize) -> bool {
        let subject = self.input.subject;
        match assertion {
            Assertion::Start | Assertion::Caret => pos == 0,
            Assertion::LineStart => pos == 0 || (pos < subject.len() && subject[pos - 1] == b'\n'),
            Assertion::End => pos == subject.len(),
            Assertion::LastLineEnd => matches!(subject.get(pos..), Some([] | [b'\n'])),
            Assertion::LineEnd => matches!(subject.get(pos), None | Some(b'\n')),
            Assertion::Gpos => pos == self.input.gpos,
        }
    }

    /// The first and the last end of a run.
    #[inline(always)]
    fn scan(&mut self, run: &Run, pos: usize) -> Result<Option<(usize, usize)>, Interrupted> {
        let Some((floor, end)) = run.class.run(self.input.subject, pos, run.min, run.max) else { return Ok(None) };
        self.charge(pos, end).map(|()| Some((floor, end)))
    }

    /// Ends a greedy run at the last place in `floor..=end` that the rest can follow, and leaves the others as a choice.
    #[inline]
    fn shrink(&mut self, pc: Pc, run: &Run, floor: usize, mut end: usize) -> Option<usize> {
        let Input { subject, utf8, .. } = *self.input;
        while end > floor {
            if run.can_end_at(subject, end)
                && !(utf8 && subject.get(end).is_some_and(|&byte| utf8::is_continuation(byte)))
            {
                self.scratch.stack.push(Frame::Shrink { pc: pc as u32, floor, end });
                return Some(end);
            }
            end -= 1;
        }
        run.can_end_at(subject, floor).then_some(floor)
    }

    fn start_lazy(&mut self, pc: Pc, run: &Run, pos: usize) -> Outcome {
        let subject = self.input.subject;
        let Some(floor) = run.floor(subject, pos) else { return Ok(None) };
        let end = self.grow(pc, run, floor, run.max - run.min);
        // A run that has found no end was scanned whole, and measuring it costs no more than that did.
        let reached = end.or_else(|| Some(run.class.run(subject, pos, 0, run.max)?.1));
        self.charge(pos, reached.unwrap_or(pos))?;
        Ok(end)
    }

    /// Ends a lazy run at the first place, at most `spare` characters on, that the rest can follow.
    fn grow(&mut self, pc: Pc, run: &Run, mut end: usize, mut spare: usize) -> Option<usize> {
        let subject = self.input.subject;
        let stop = run.follow_text.first().filter(|_| run.max == UNBOUNDED && run.class.holds_everything());
        while !run.can_end_at(subject, end) {
            spare = spare.checked_sub(1)?;
            end = run.class.step(subject, end)?;
            if let Some(&stop) = stop {
                end += memchr::memchr(stop, &subject[end..])?;
            }
        }
        if spare > 0 {
            self.scratch.stack.push(Frame::Grow { pc: pc as u32, end, spare });
        }
        Some(end)
    }

    /// Begins a lookbehind as far back as it can reach.
    fn step_behind(&mut self, pc: Pc, pos: usize, min: usize, max: usize) -> Option<usize> {
        let back = |pos| utf8::previous(self.input.subject, pos, self.input.utf8);
        let last = (0..min).try_fold(pos, |pos, _| back(pos))?;
        let start = (min..max).fold(last, |pos, _| back(pos).unwrap_or(pos));
        Some(self.try_behind(pc, start, last))
    }

    fn try_behind(&mut self, pc: Pc, start: usize, last: usize) -> usize {
        if start < last {
            self.scratch.stack.push(Frame::Behind { pc: pc as u32, start, last });
        }
        start
    }

    fn first_matched(&self, groups: &[usize]) -> Option<Register> {
        groups.iter().map(|&group| group_register(group)).find(|&start| self.scratch.registers[start + 1] != UNSET)
    }

    fn backref(&self, groups: &[usize], folding: Option<Folding>, pos: usize) -> Option<usize> {
        let (subject, register) = (self.input.subject, self.first_matched(groups)?);
        let text = subject.get(self.scratch.registers[register]..self.scratch.registers[register + 1])?;
        match folding {
            None => match_bytes(subject, pos, text, |&byte| byte),
            Some(folding) => folding.match_text_at(text, subject, pos, self.input.utf8),
        }
    }

    /// The groups as they stand, with the whole match ending at `end`.
    #[inline]
    fn offsets(&mut self, end: usize) -> &[usize] {
        let offsets = &mut self.scratch.registers[MATCH_START..group_register(self.regex.group_count() + 1)];
        (offsets[0], offsets[1]) = (offsets[0].min(end), end);
        offsets
    }
}
