//! Remembers where a match has failed, once a search backtracks heavily, so that it cannot take exponential time.
//!
//! Only resumed choices are looked up and recorded, so the forward path pays nothing. A failure is recorded when
//! backtracking reaches its frame, which a `Cut` removes: what led to the end of an atomic group is not a failure.
//!
//! An unbounded run that has failed would fail from anywhere inside itself too. Remembering that keeps a search that
//! rescans one long run from taking quadratic time.

use core::ops::RangeInclusive;

use hashbrown::{HashMap, HashTable};

use super::{Frame, Matcher, POLL_INTERVAL};
use crate::ast::UNBOUNDED;
use crate::program::{Context, Inst, Pc, Run, group_register};
use crate::{Interrupted, UNSET};

/// A run is counted as work from this length on.
const LONG_RUN: usize = 256;
/// How many bytes of a run count as much as one backtrack.
const BYTES_PER_STEP: usize = 4;

/// A state, and a block of 64 positions.
type Key = (u64, usize);

#[derive(Default)]
pub struct Memo {
    /// Backtracks so far, counted in batches.
    steps: usize,
    /// How far into the subject the search is known to have come.
    furthest: usize,
    /// By the state of a run, the starts from which it has failed.
    exhausted: HashMap<u64, RangeInclusive<usize>>,
    /// A bit for each position that has failed.
    failures: HashTable<(Key, u64)>,
}

fn hash((state, block): Key) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let mixed = (state.wrapping_mul(GOLDEN_RATIO) ^ block as u64).wrapping_mul(GOLDEN_RATIO);
    mixed ^ (mixed >> 32)
}

impl Memo {
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.steps == 0 && self.exhausted.is_empty()
    }

    #[inline(never)]
    pub fn record(&mut self, state: u64, pos: usize) {
        let key = (state, pos / 64);
        let entry = self.failures.entry(hash(key), |entry| entry.0 == key, |entry| hash(entry.0));
        entry.or_insert((key, 0)).get_mut().1 |= 1 << (pos % 64);
    }

    fn contains(&self, state: u64, pos: usize) -> bool {
        let key = (state, pos / 64);
        self.failures.find(hash(key), |entry| entry.0 == key).is_some_and(|entry| entry.1 >> (pos % 64) & 1 != 0)
    }
}

impl Matcher<'_> {
    /// Counts a backtrack to `pos`, and says whether there has been so much work that the memo is in use.
    #[inline]
    pub(super) fn tick(&mut self, pos: usize) -> Result<bool, Interrupted> {
        self.countdown -= 1;
        if self.countdown == 0 {
            self.take_stock(if self.is_memoizing { 1 } else { POLL_INTERVAL as usize }, pos)?;
        }
        Ok(self.is_memoizing)
    }

    /// Counts the scan of a run, if it was long.
    #[inline]
    pub(super) fn charge(&mut self, start: usize, end: usize) -> Result<(), Interrupted> {
        if end - start < LONG_RUN { Ok(()) } else { self.take_stock((end - start) / BYTES_PER_STEP, end) }
    }

    #[cold]
    fn take_stock(&mut self, steps: usize, pos: usize) -> Result<(), Interrupted> {
        let (memo, interval) = (&mut self.scratch.memo, POLL_INTERVAL as usize);
        let is_poll_due = memo.steps % interval + steps >= interval;
        (memo.steps, memo.furthest) = (memo.steps + steps, memo.furthest.max(pos));
        let allowance = self.program.patience * memo.furthest.saturating_sub(self.input.start);
        self.is_memoizing = self.program.contexts.is_some() && memo.steps > allowance;
        self.countdown = if self.is_memoizing { 1 } else { POLL_INTERVAL };
        if is_poll_due { self.host.poll() } else { Ok(()) }
    }

    /// Starts the run at `pc`, but leaves out the ends that are known to fail.
    #[cold]
    pub(super) fn start_remembered_run(&mut self, pc: Pc, run: &Run, pos: usize) -> Option<usize> {
        let subject = self.input.subject;
        let floor = run.floor(subject, pos)?;
        let state = self.state(pc, pos).filter(|_| run.max == UNBOUNDED);
        let known = state.and_then(|state| self.scratch.memo.exhausted.get(&state)).cloned();
        if known.as_ref().is_some_and(|known| known.contains(&pos)) {
            return None;
        }
        self.scratch.stack.extend(state.map(|state| Frame::Exhausted { pc: pc as u32, state, pos }));
        // If the run gets as far as those starts, it has no new ends past the first of theirs.
        let last_new =
            known.as_ref().filter(|known| pos < *known.start()).and_then(|known| run.floor(subject, *known.start()));
        let limit = last_new.unwrap_or(subject.len());
        let scan = || run.class.run(&subject[..limit], pos, run.min, run.max).map(|(_, end)| end);
        match self.program.insts[pc] {
            Inst::Greedy(_) => self.shrink(pc, run, floor, scan()?),
            Inst::Lazy(_) => self.grow(pc, run, floor, (run.max - run.min).min(limit.checked_sub(floor)?)),
            _ => scan().map(|end| known.filter(|_| last_new == Some(end)).map_or(end, |known| *known.end())),
        }
    }

    /// Notes that no end of the run that began at `pos` leads to a match.
    #[cold]
    pub(super) fn record_exhausted(&mut self, pc: Pc, state: u64, pos: usize) {
        let (Inst::Greedy(run) | Inst::Lazy(run) | Inst::Possessive(run)) = &self.program.insts[pc] else { return };
        let (subject, exhausted) = (self.input.subject, &mut self.scratch.memo.exhausted);
        let later = exhausted.get(&state).filter(|known| pos <= *known.end());
        let limit = later.map_or(subject.len(), |known| pos.max(*known.start()));
        let end = run.class.run(&subject[..limit], pos, 0, UNBOUNDED).map_or(pos, |(_, end)| end);
        let span = later.filter(|_| end == limit).map_or(pos..=end, |known| pos.min(*known.start())..=*known.end());
        exhausted.insert(state, span);
    }

    /// Whether going on from here is known to fail. If not, arranges to learn it.
    #[cold]
    pub(super) fn has_failed_before(&mut self, pc: Pc, pos: usize) -> bool {
        let Some(state) = self.state(pc, pos) else { return false };
        let failed = self.scratch.memo.contains(state, pos);
        if !failed {
            self.scratch.stack.push(Frame::Failed { state, pos });
        }
        failed
    }

    /// All that the future depends on besides `pos`, as the digits of one number, if that fits.
    fn state(&self, pc: Pc, pos: usize) -> Option<u64> {
        let (contexts, registers) = (self.program.contexts.as_ref()?, &self.scratch.registers);
        let append =
            |state: u64, digit: usize, radix: usize| state.checked_mul(radix as u64)?.checked_add(digit as u64);
        let mut state = self.innermost_call().map_or(0, |call| call.serial as u64);
        for &group in &contexts.tested_groups {
            state = append(state, (registers[group_register(group) + 1] != UNSET).into(), 2)?;
        }
        let mut link = contexts.innermost[pc];
        while let Some(index) = link {
            let (context, outer) = contexts.links[index];
            let (value, limit) = match context {
                Context::Counter { register, limit } => (registers[register], limit),
                Context::Distance { register, limit } => {
                    (registers[register].saturating_add(1).saturating_sub(pos), limit + 1)
                }
            };
            state = append(state, value.min(limit), limit + 1)?;
            link = outer;
        }
        append(state, pc, self.program.insts.len())
    }
}
