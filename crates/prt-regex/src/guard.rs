//! Works out which bytes a match can go on with at each instruction, and uses that to avoid choices.
//!
//! Invariant: where the next byte is outside an instruction's set, running from there fails with no effect. So a
//! `Cut`, a verb or code lets anything through.

use alloc::{boxed::Box, vec, vec::Vec};

use crate::ast::Assertion;
use crate::byte_set::{ByteSet, END};
use crate::program::{Inst, Pc, Switch};
use crate::unicode::leads_folding_to;

/// Fills in the guards of forks, switches and runs, and yields what the whole program can begin with.
pub fn add_guards(insts: &mut [Inst]) -> ByteSet {
    let firsts = first_sets(insts);
    for pc in 0..insts.len() {
        let [inst, rest @ ..] = &mut insts[pc..] else { break };
        match inst {
            Inst::Fork(fork) => fork.guards = fork.targets.map(|target| firsts[target]),
            Inst::Switch(switch) => fill_switch(switch, &firsts),
            Inst::Greedy(run) | Inst::Lazy(run) => {
                (run.follow, run.follow_text) = (firsts[pc + 1], leading_text(rest));
                // Any shorter run is followed by a member, so only the longest can lead to a match.
                if !run.class.bytes().intersects(&run.follow)
                    && let Inst::Greedy(run) | Inst::Lazy(run) = core::mem::replace(inst, Inst::Fail)
                {
                    *inst = Inst::Possessive(run);
                }
            }
            _ => {}
        }
    }
    firsts[0]
}

fn leading_text(insts: &[Inst]) -> Box<[u8]> {
    match insts.iter().find(|inst| !matches!(inst, Inst::Open { .. } | Inst::Close { .. })) {
        Some(Inst::Byte(byte)) => [*byte].into(),
        Some(Inst::Bytes(bytes)) => bytes.clone(),
        _ => Box::default(),
    }
}

fn fill_switch(switch: &mut Switch, firsts: &[ByteSet]) {
    for &(fork, body) in switch.branches.iter().rev() {
        for byte in firsts[body].members() {
            let target = &mut switch.targets[byte];
            // The last branch that fits needs no way on to the others.
            *target = if *target == 0 { body } else { fork } as u32;
        }
    }
}

/// The bytes that `inst` can consume first.
fn consumed_first(inst: &Inst) -> ByteSet {
    match inst {
        Inst::Byte(byte) => ByteSet::of([usize::from(*byte)]),
        Inst::Bytes(bytes) => ByteSet::of([usize::from(bytes[0])]),
        Inst::Caseless(bytes) => ByteSet::either_case(bytes[0]),
        Inst::Folded(codes, _) => match u8::try_from(codes[0]) {
            Ok(byte @ ..0x80) => {
                ByteSet::either_case(byte) | ByteSet::of(leads_folding_to(byte).iter().map(|&lead| lead.into()))
            }
            _ => ByteSet::NON_ASCII,
        },
        Inst::Class(class) => class.bytes(),
        Inst::Greedy(run) | Inst::Possessive(run) | Inst::Lazy(run) => run.class.bytes(),
        _ => ByteSet::EMPTY,
    }
}

fn first_sets(insts: &[Inst]) -> Vec<ByteSet> {
    let mut firsts = vec![ByteSet::EMPTY; insts.len()];
    for (first, inst) in firsts.iter_mut().zip(insts) {
        *first = consumed_first(inst);
    }
    // One pass backwards settles all but loops.
    loop {
        let mut changed = false;
        for (pc, inst) in insts.iter().enumerate().rev() {
            let first = firsts[pc] | passed_through(inst, pc, &firsts);
            changed |= first != firsts[pc];
            firsts[pc] = first;
        }
        if !changed {
            return firsts;
        }
    }
}

/// The next bytes with which `inst` can lead to a match without consuming them itself.
fn passed_through(inst: &Inst, pc: Pc, firsts: &[ByteSet]) -> ByteSet {
    match inst {
        Inst::Byte(_) | Inst::Bytes(_) | Inst::Caseless(_) | Inst::Folded(..) | Inst::Class(_) | Inst::Fail => {
            ByteSet::EMPTY
        }
        Inst::Greedy(run) | Inst::Possessive(run) | Inst::Lazy(run) if run.min > 0 => ByteSet::EMPTY,
        Inst::Assert(Assertion::End) => ByteSet::of([END]),
        Inst::Assert(Assertion::LastLineEnd | Assertion::LineEnd) => ByteSet::of([b'\n'.into(), END]),
        Inst::Peek { class, behind: false, negated: false } => class.bytes(),
        Inst::Jump(target) | Inst::Enter { resume: Some(target), .. } => firsts[*target],
        Inst::Fork(fork) => firsts[fork.targets[0]] | firsts[fork.targets[1]],
        Inst::Count(count) => firsts[count.body] | firsts[count.exit],
        Inst::IfStalled(_, target) | Inst::UnlessMatched(_, target) | Inst::UnlessRecursing(_, target) => {
            firsts[pc + 1] | firsts[*target]
        }
        Inst::Match
        | Inst::Grapheme
        | Inst::Backref(..)
        | Inst::Cut { .. }
        | Inst::Behind { .. }
        | Inst::Call { .. }
        | Inst::Return(_)
        | Inst::Code { .. }
        | Inst::Postponed(_)
        | Inst::Verb(..) => ByteSet::ANYTHING,
        _ => firsts[pc + 1],
    }
}
