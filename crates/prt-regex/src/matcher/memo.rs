//! Remembers where a match has failed, once a search backtracks heavily, so that it cannot take exponential time.
//!
//! Only resumed choices are looked up and recorded, so the forward path pays nothing. A failure is recorded when
//! backtracking reaches its frame, which a `Cut` removes: what led to the end of an atomic group is not a failure.

use hashbrown::HashTable;

use super::{Frame, Matcher};
use crate::program::{Context, Pc, Program, group_register};
use crate::{Input, UNSET};

/// Backtracks for each byte of the subject before the memo starts.
const PATIENCE: usize = 8;

/// A state, and a block of 64 positions.
type Key = (u64, usize);

#[derive(Default)]
pub struct Memo {
    /// Backtracks so far, counted in batches.
    pub steps: usize,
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
        self.steps == 0
    }

    pub fn is_active(&self, program: &Program, input: &Input) -> bool {
        program.contexts.is_some() && self.steps / PATIENCE > input.subject.len().saturating_sub(input.start)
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
        let mut state = 0;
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
