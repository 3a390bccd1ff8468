//! What the engine asks of the world: a [`Resolver`] while it compiles, a [`Host`] while it matches.

use alloc::{rc::Rc, vec::Vec};
use core::ops::Range;

use crate::{Input, Interrupted, Regex};

/// Knowledge that is too big for the engine to carry.
pub trait Resolver {
    /// The code points of `\p{name}`, as inclusive ranges. Asked before the built-in properties.
    fn property(&self, _name: &str, _ignore_case: bool) -> Option<Vec<(u32, u32)>> {
        None
    }

    /// The code points of `\N{name}` or `\p{name=name}`.
    fn character(&self, _name: &str) -> Option<Vec<u32>> {
        None
    }

    /// The offset of the `}` that ends the code block at the start of `text`, which is the rest of the pattern.
    /// Only a Perl parser can know; the default counts unescaped braces.
    fn code_length(&self, text: &[u8]) -> Option<usize> {
        let (mut depth, mut at) = (0_usize, 0);
        loop {
            match text.get(at)? {
                b'\\' => at += 1,
                b'{' => depth += 1,
                b'}' if depth == 0 => return Some(at),
                b'}' => depth -= 1,
                _ => {}
            }
            at += 1;
        }
    }
}

/// Leaves the engine with its built-in properties, and no character names.
pub struct NoResolver;

impl Resolver for NoResolver {}

/// The state of a match that has reached a code block.
pub struct CodeCall<'a> {
    /// The pattern that holds the block: 0, or the [`Postponed::id`] of an inner one.
    pub pattern: usize,
    /// An index into [`Regex::code_blocks`].
    pub block: usize,
    /// It decides a `(?(?{ })yes|no)`.
    pub is_condition: bool,
    pub input: &'a Input<'a>,
    /// The groups so far, laid out as in [`crate::Captures`]. The whole match ends at `pos()`.
    pub offsets: &'a [usize],
    pub last_closed: usize,
    /// The [token](CodeResult::token) of the last block that has not been backtracked over: `$^R`.
    pub last_result: Option<usize>,
    /// The name of the last `(*MARK)` on this path.
    pub mark: Option<&'a str>,
}

/// The value of a `(?{ })` block.
pub struct CodeResult {
    /// Decides a `(?(?{ })yes|no)`.
    pub truth: bool,
    /// The host's own handle on the value.
    pub token: usize,
}

/// The value of a `(??{ })` block.
pub struct Postponed {
    pub regex: Rc<Regex>,
    /// What the host calls it, in the [`CodeCall`]s of its own blocks.
    pub id: usize,
}

/// What `\b{...}` separates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    Grapheme,
    Word,
    Sentence,
    Line,
}

/// The interpreter, as a running match sees it.
pub trait Host {
    /// Called now and then during a long match, so that a signal can end it.
    fn poll(&mut self) -> Result<(), Interrupted> {
        Ok(())
    }

    /// Runs a `(?{ })` block.
    fn run_code(&mut self, _call: &CodeCall) -> Result<CodeResult, Interrupted> {
        Err(Interrupted::Unsupported)
    }

    /// Runs a `(??{ })` block, and yields its value as a pattern.
    fn run_postponed(&mut self, _call: &CodeCall) -> Result<Postponed, Interrupted> {
        Err(Interrupted::Unsupported)
    }

    /// Whether a segment of the subject begins or ends at `pos`.
    fn is_boundary(&mut self, _segment: Segment, _pos: usize) -> Result<bool, Interrupted> {
        Err(Interrupted::Unsupported)
    }

    /// Whether this part of the subject is all of one script.
    fn is_script_run(&mut self, _span: Range<usize>) -> Result<bool, Interrupted> {
        Err(Interrupted::Unsupported)
    }
}

/// A host that never interrupts and runs no code.
pub struct NoHost;

impl Host for NoHost {}
