//! What the engine asks of the world: a [`Resolver`] while it compiles, a [`Host`] while it matches.

use alloc::{rc::Rc, vec::Vec};

use crate::{Input, Interrupted, Regex};

/// Knowledge that is too big for the engine to carry.
pub trait Resolver {
    /// The code points of `\p{name}`, as inclusive ranges. Asked before the built-in properties.
    fn property(&self, _name: &str, _ignore_case: bool) -> Option<Vec<(u32, u32)>> {
        None
    }

    /// The code points of `\N{name}`.
    fn character(&self, _name: &str) -> Option<Vec<u32>> {
        None
    }

    /// The offset of the `}` that ends the code block at the start of `text`.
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
    /// The pattern that holds the block: an inner one, under `(??{ })`.
    pub regex: &'a Regex,
    /// An index into [`Regex::code_blocks`].
    pub block: usize,
    pub input: &'a Input<'a>,
    /// The groups so far, laid out as in [`crate::Captures`]. The whole match ends at `pos()`.
    pub offsets: &'a [usize],
    pub last_closed: usize,
    /// The [token](CodeResult::token) of the last block that has not been backtracked over: `$^R`.
    pub last_result: Option<usize>,
}

/// The value of a `(?{ })` block.
pub struct CodeResult {
    /// Decides a `(?(?{ })yes|no)`.
    pub truth: bool,
    /// The host's own handle on the value.
    pub token: usize,
}

/// The interpreter, as a running match sees it.
pub trait Host {
    /// Called now and then during a long match, so that a signal can end it.
    fn poll(&mut self) -> Result<(), Interrupted> {
        Ok(())
    }

    /// Runs a `(?{ })` block.
    fn run_code(&mut self, _call: &CodeCall) -> Result<CodeResult, Interrupted> {
        Err(Interrupted::CodeUnsupported)
    }

    /// Runs a `(??{ })` block, and yields its value as a pattern.
    fn run_postponed(&mut self, _call: &CodeCall) -> Result<Rc<Regex>, Interrupted> {
        Err(Interrupted::CodeUnsupported)
    }
}

/// A host that never interrupts and runs no code.
pub struct NoHost;

impl Host for NoHost {}
