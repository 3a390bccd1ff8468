//! A backtracking engine for Perl's regular expressions (perlre).
//!
//! A pattern is parsed once (`parse`, into an `ast`). For each subject encoding that it meets, it is lowered to a
//! `program` (`compile`), given next-byte guards (`guard`) and a way to find candidates (`prefilter`), and run by the
//! `matcher`, whose stack is on the heap.
//!
//! Strings are Perl's: Latin-1 bytes, or lax UTF-8 when flagged. Every offset is in bytes.
//! The crate knows no interpreter: embedded code and signals go through [`Host`], Unicode data through [`Resolver`].

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod ast;
mod byte_set;
mod class;
mod compile;
mod error;
mod guard;
mod host;
mod matcher;
mod needle;
mod parse;
mod prefilter;
mod program;
mod trie;
mod unicode;
mod utf8;

use alloc::{boxed::Box, string::String, vec::Vec};
use core::{cell::OnceCell, ops::Range};

use ast::{Assertion, Node, Pattern};
pub use error::{Category, Error, Interrupted, Warning};
pub use host::{CodeCall, CodeResult, Host, NoHost, NoResolver, Postponed, Resolver, Segment};
pub use matcher::Scratch;
use program::Program;
pub use unicode::{built_in_property, has_built_in_property};

/// The offset of a group that took no part in the match.
pub const UNSET: usize = usize::MAX;

bitflags::bitflags! {
    /// A pattern's modifiers. With no character set among them, `/d` applies.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// `/m`
        const MULTILINE = 1;
        /// `/s`
        const SINGLE_LINE = 1 << 1;
        /// `/i`
        const IGNORE_CASE = 1 << 2;
        /// `/x`
        const EXTENDED = 1 << 3;
        /// `/xx`
        const EXTENDED_MORE = 1 << 4;
        /// `/n`
        const NO_CAPTURE = 1 << 5;
        /// `/u`
        const UNICODE = 1 << 6;
        /// `/a`
        const ASCII = 1 << 7;
        /// `/aa`
        const ASCII_MORE = 1 << 8;
        /// `/l`
        const LOCALE = 1 << 9;
        /// `use re 'strict'`
        const STRICT = 1 << 10;
        /// `/p`, which only the caller heeds.
        const KEEP_COPY = 1 << 11;
        /// `/l` means `/u`, and not the rules of the C locale.
        const UTF8_LOCALE = 1 << 12;
    }
}

/// How to compile a pattern, beyond its modifiers.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Off, the matcher tries every position and every choice: the reference that the optimisations are tested against.
    pub optimize: bool,
    /// How many backtracks for each byte passed are allowed before failures are remembered.
    pub patience: usize,
    pub resolver: &'a dyn Resolver,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { optimize: true, patience: 8, resolver: &NoResolver }
    }
}

/// What to search, and from where.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input<'a> {
    pub subject: &'a [u8],
    pub utf8: bool,
    /// No match begins before this offset, though lookbehind and `\b` see what is there.
    pub start: usize,
    /// Where `\G` matches.
    pub gpos: usize,
    /// The match must end after `start`: perl's rule after an empty `/g` match.
    pub not_empty_at_start: bool,
}

impl<'a> Input<'a> {
    pub fn new(subject: &'a [u8], utf8: bool) -> Self {
        Self { subject, utf8, ..Self::default() }
    }
}

/// The groups of a match. A failed search leaves them as they were, as perl leaves `$1`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Captures {
    /// Start and end of the match, then of each group; [`UNSET`] for a group that did not match.
    pub offsets: Vec<usize>,
    /// The group of `$^N`, or 0.
    pub last_closed: usize,
}

impl Captures {
    #[inline]
    pub fn get(&self, group: usize) -> Option<Range<usize>> {
        let &[start, end] = self.offsets.as_chunks().0.get(group)?;
        (end != UNSET).then_some(start..end)
    }

    /// The highest group that matched (that of `$+`), or 0.
    pub fn highest(&self) -> usize {
        self.offsets.as_chunks().0.iter().rposition(|&[_, end]| end != UNSET).unwrap_or(0)
    }
}

/// A compiled pattern.
pub struct Regex {
    pattern: Pattern,
    optimize: bool,
    patience: usize,
    /// For Latin-1 subjects, then for UTF-8 ones.
    programs: [OnceCell<Box<Program>>; 2],
}

impl Regex {
    pub fn new(pattern: &[u8], utf8: bool, flags: Flags) -> Result<Self, Error> {
        Self::with_options(pattern, utf8, flags, Options::default())
    }

    pub fn with_options(pattern: &[u8], utf8: bool, flags: Flags, options: Options) -> Result<Self, Error> {
        let pattern = parse::parse(pattern, utf8, flags, options.resolver)?;
        Ok(Self { pattern, optimize: options.optimize, patience: options.patience, programs: Default::default() })
    }

    /// Finds the leftmost match, and writes `captures` only if there is one.
    #[inline]
    pub fn search(
        &self,
        scratch: &mut Scratch,
        input: &Input,
        captures: &mut Captures,
        host: &mut dyn Host,
    ) -> Result<bool, Interrupted> {
        let program = self.program(input.utf8);
        if program.prefilter.rejects_at_once(input) {
            return Ok(false);
        }
        if let Some(text) = program.literal().filter(|_| program.prefilter.has_required()) {
            let Some(start) = program.prefilter.find_required(input.subject, input.start) else { return Ok(false) };
            captures.offsets.clear();
            captures.offsets.extend_from_slice(&[start, start + text.len()]);
            captures.last_closed = 0;
            return Ok(true);
        }
        matcher::search(self, program, scratch, input, captures, host)
    }

    /// Whether the cheapest tests show that a search would fail.
    #[inline(always)]
    pub fn rules_out(&self, input: &Input) -> bool {
        self.programs[usize::from(input.utf8)].get().is_some_and(|program| program.prefilter.rejects_at_once(input))
            && self.pattern.gpos_lead == 0
    }

    /// Whether a search of all of `subject` would fail, by its first byte or for lack of the text that every match holds.
    #[inline(always)]
    pub fn rules_out_all(&self, subject: &[u8], utf8: bool) -> bool {
        let Some(Program { prefilter, .. }) = self.programs[usize::from(utf8)].get().map(|program| &**program) else {
            return false;
        };
        prefilter.rejects_all(subject)
    }

    /// The number of capture groups, not counting the whole match.
    pub fn group_count(&self) -> usize {
        self.pattern.group_count
    }

    /// Each group name with the groups that bear it, in order of first appearance.
    pub fn names(&self) -> &[(String, Vec<usize>)] {
        &self.pattern.names
    }

    /// The groups called `name`, leftmost first.
    pub fn groups_named(&self, name: &str) -> &[usize] {
        self.pattern.groups_named(name)
    }

    /// Where the source of each `(?{ })` and `(??{ })` lies in the pattern, braces excluded.
    pub fn code_blocks(&self) -> &[Range<usize>] {
        &self.pattern.code_blocks
    }

    /// `$REGMARK` after a successful search with `scratch`, for a pattern with [verbs](Self::has_verbs).
    pub fn mark(&self, scratch: &Scratch) -> Option<&str> {
        self.pattern.marks.get(scratch.mark()).map(String::as_str)
    }

    /// `$REGERROR` after a failed search: the last name that a verb gave, on any path.
    pub fn last_mark(&self, scratch: &Scratch) -> Option<&str> {
        self.pattern.marks.get(scratch.last_mark?).map(String::as_str)
    }

    /// Whether it matters that the locale is or is not UTF-8.
    pub fn uses_locale(&self) -> bool {
        self.pattern.uses_locale
    }

    /// Whether it has `(?p)`.
    pub fn keeps_copy(&self) -> bool {
        self.pattern.keeps_copy
    }

    pub fn warnings(&self) -> &[Warning] {
        &self.pattern.warnings
    }

    /// Whether matching asks the host about boundaries or scripts.
    pub fn needs_unicode_data(&self) -> bool {
        self.pattern.needs_unicode_data
    }

    pub fn has_verbs(&self) -> bool {
        self.pattern.has_verbs
    }

    /// How many characters of a match can come before its `\G`; `usize::MAX` if there is no limit.
    #[inline]
    pub fn gpos_lead(&self) -> usize {
        self.pattern.gpos_lead
    }

    pub fn uses_gpos(&self) -> bool {
        self.pattern.uses_gpos
    }

    /// Whether the pattern itself turns `/d` into `/u`, as its stringified form must show.
    pub fn forces_unicode(&self) -> bool {
        self.pattern.forces_unicode
    }

    /// Whether the pattern ends inside a `/x` comment, so that its stringified form needs a newline.
    pub fn ends_in_comment(&self) -> bool {
        self.pattern.ends_in_comment
    }

    /// If the pattern is one plain, non-empty literal: its bytes in the given subject encoding.
    pub fn as_literal(&self, utf8: bool) -> Option<&[u8]> {
        self.program(utf8).literal()
    }

    /// Whether the pattern is `^` alone, which `split` reads as `/^/m`.
    pub fn is_caret(&self) -> bool {
        matches!(self.pattern.root, Node::Assert(Assertion::Caret | Assertion::LineStart))
    }

    /// Whether the pattern has nothing in it to match, like `(?:)`.
    pub fn is_empty(&self) -> bool {
        matches!(self.pattern.root, Node::Empty)
    }

    #[inline]
    fn program(&self, utf8: bool) -> &Program {
        self.programs[usize::from(utf8)]
            .get_or_init(|| compile::compile(&self.pattern, utf8, self.optimize, self.patience))
    }
}
