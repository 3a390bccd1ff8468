//! The instructions that the matcher runs, for one subject encoding.
//!
//! State lives in numbered registers: the fixed ones below, two for each group, then those that `compile` hands out.

use alloc::{boxed::Box, vec::Vec};

use crate::Segment;
use crate::ast::{Assertion, Verb};
use crate::byte_set::{ByteSet, next_byte};
use crate::class::ClassTable;
use crate::prefilter::Prefilter;
use crate::unicode::Folding;

pub type Pc = usize;
pub type Register = usize;

/// The name of the last `(*MARK)`.
pub const MARK: Register = 0;
/// The host's token for the last code block.
pub const CODE_RESULT: Register = 1;
/// The innermost recursion, as an index into the matcher's calls.
pub const CALL: Register = 2;
pub const LAST_CLOSED: Register = 3;
/// Where the match began, or `\K` last stood.
pub const MATCH_START: Register = 4;

/// The register for the start of a group; the next holds its end.
pub const fn group_register(group: usize) -> Register {
    MATCH_START + 2 * group
}

pub struct Program {
    pub insts: Vec<Inst>,
    pub register_count: usize,
    /// How many of them are fixed or hold groups.
    pub group_registers: usize,
    pub prefilter: Prefilter,
    /// Present if a failure may be remembered.
    pub contexts: Option<Contexts>,
    /// As [`crate::Options::patience`].
    pub patience: usize,
}

impl Program {
    /// The text to find, if that is all there is to do.
    #[inline]
    pub fn literal(&self) -> Option<&[u8]> {
        match &*self.insts {
            [Inst::Byte(byte), Inst::Match] => Some(core::slice::from_ref(byte)),
            [Inst::Bytes(bytes), Inst::Match] => Some(bytes),
            _ => None,
        }
    }
}

/// One step of a match. Unless it says otherwise it goes on to the next, or fails.
#[repr(u8)] // A plain tag is quicker to dispatch on than one packed into a niche.
pub enum Inst {
    Byte(u8),
    Bytes(Box<[u8]>),
    /// Lower-case ASCII, to match in either case.
    Caseless(Box<[u8]>),
    Folded(Box<[u32]>, Folding),
    Class(Box<ClassTable>),
    /// As many of a class as possible, giving them back one by one.
    Greedy(Box<Run>),
    /// As many of a class as possible, for good.
    Possessive(Box<Run>),
    Lazy(Box<Run>),
    Grapheme,
    /// The text of the first of the groups that has matched.
    Backref(Box<[usize]>, Option<Folding>),

    Assert(Assertion),
    Boundary {
        word: Box<ClassTable>,
        negated: bool,
    },
    SegmentEdge {
        segment: Segment,
        negated: bool,
    },
    /// Fails unless all since the position in the register is of one script.
    ScriptRun(Register),
    /// A lookaround of one character.
    Peek {
        class: Box<ClassTable>,
        behind: bool,
        negated: bool,
    },

    Jump(Pc),
    Fork(Box<Fork>),
    /// Jumps by the next byte to the first branch of an alternation that can begin with it.
    Switch(Box<Switch>),
    Fail,
    Match,

    /// Notes where a group begins. It need not be undone unless it can run twice on one path.
    Open {
        register: Register,
        undo: bool,
    },
    Close {
        group: u16,
        opened: Register,
    },
    /// Unsets the groups `first..=last`.
    Forget {
        first: u16,
        last: u16,
    },
    SavePos(Register),
    Set(Register, usize),
    Increment(Register),
    /// Jumps to `body` below `min` iterations, and to `exit` at `max`.
    Count(Box<Count>),
    /// Jumps if nothing has been matched since the `SavePos`: an empty iteration is a loop's last.
    IfStalled(Register, Pc),
    /// Jumps if none of the groups has matched.
    UnlessMatched(Box<[usize]>, Pc),
    /// Jumps unless directly inside a recursion into the group, or into any.
    UnlessRecursing(Option<u16>, Pc),

    /// Saves the stack's height in a register, and the position in the next.
    /// A lookaround whose body says nothing about the next byte names where the match goes on.
    Enter {
        register: Register,
        resume: Option<Pc>,
    },
    /// Drops the choices made since the `Enter`, and may return to its position.
    Cut {
        register: Register,
        rewind: bool,
    },
    /// Steps back `max` characters, and then fewer, down to `min`.
    Behind {
        min: usize,
        max: usize,
    },
    /// Fails unless at the position in the register.
    At(Register),

    Call {
        group: u16,
        target: Pc,
    },
    /// Returns, if the innermost recursion is into this group.
    Return(u16),
    /// Runs a code block, and jumps if there is an `otherwise` and its value is false.
    Code {
        block: usize,
        otherwise: Option<Pc>,
    },
    Postponed(usize),
    /// Names the path, for `$REGMARK`.
    Mark(usize),
    /// Acts when it is backtracked into. The operand is a mark's name, or the `Enter` register of `(*THEN)`'s branch.
    Verb(Verb, Option<usize>),
}

impl Inst {
    pub fn exact(bytes: Vec<u8>) -> Self {
        if let [byte] = *bytes { Self::Byte(byte) } else { Self::Bytes(bytes.into()) }
    }
}

/// A repeated class.
pub struct Run {
    pub class: ClassTable,
    pub min: usize,
    pub max: usize,
    /// What the rest of the pattern can begin with.
    pub follow: ByteSet,
    /// The text that it must begin with, if any.
    pub follow_text: Box<[u8]>,
}

impl Run {
    /// Its first end, from `pos`.
    #[inline]
    pub fn floor(&self, subject: &[u8], pos: usize) -> Option<usize> {
        (0..self.min).try_fold(pos, |pos, _| self.class.step(subject, pos))
    }

    /// Whether the rest of the pattern has a chance at `pos`.
    #[inline]
    pub fn can_end_at(&self, subject: &[u8], pos: usize) -> bool {
        self.follow.contains(next_byte(subject, pos))
            && (pos..).zip(&self.follow_text).all(|(pos, byte)| subject.get(pos) == Some(byte))
    }
}

/// Goes to the first target, and to the second on backtracking. A target whose guard lacks the next byte is skipped.
pub struct Fork {
    pub targets: [Pc; 2],
    pub guards: [ByteSet; 2],
}

pub struct Switch {
    /// Each branch's `Fork`, and its first instruction after that.
    pub branches: Vec<(Pc, Pc)>,
    /// By next byte; 0 if no branch can match.
    pub targets: [u32; 257],
}

pub struct Count {
    pub register: Register,
    pub min: usize,
    pub max: usize,
    pub body: Pc,
    pub exit: Pc,
}

/// The registers that decide, besides the position, whether a match can go on from each instruction.
#[derive(Default)]
pub struct Contexts {
    /// By instruction: the innermost entry in `links`.
    pub innermost: Vec<Option<usize>>,
    /// Each with the one that encloses it.
    pub links: Vec<(Context, Option<usize>)>,
    /// The groups that conditionals test, which count everywhere.
    pub tested_groups: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum Context {
    /// A loop's counter; all values from `limit` up behave alike.
    Counter { register: Register, limit: usize },
    /// How far a saved position lies ahead (a lookbehind's target), if not behind (where an iteration began).
    Distance { register: Register, limit: usize },
}
