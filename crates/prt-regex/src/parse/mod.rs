//! Parses a pattern: sequences, alternations and quantifiers here; groups, escapes and classes in the submodules.

mod bracket;
mod diagnostics;
mod escape;
mod group;
mod number;
mod set;
mod verb;

use alloc::{boxed::Box, string::String, vec, vec::Vec};

use crate::ast::{Assertion, GroupRef, Node, Pattern, Quantifier, UNBOUNDED};
use crate::class::{Charset, Class};
use crate::unicode::Property;
use crate::{Category, Error, Flags, Resolver, utf8};

/// Every pass over the tree recurses, so this bounds the Rust stack.
const MAX_NESTING: usize = 500;
const MAX_REPEAT: usize = i32::MAX as usize - 1;

type Parsed<T> = Result<T, Error>;

/// What a `|` means in a group.
#[derive(Clone, Copy)]
enum Branching {
    Plain,
    /// Each branch numbers its groups from the same start.
    Reset,
    Conditional,
    Define,
}

struct Parser<'a> {
    source: &'a [u8],
    utf8: bool,
    pos: usize,
    flags: Flags,
    resolver: &'a dyn Resolver,
    depth: usize,
    look_depth: usize,
    /// Under `use re 'strict'`, or inside `(?[ ])`.
    strict: bool,
    in_set: bool,
    is_locale_utf8: bool,
    /// The number of the group opened last, which a branch reset winds back.
    last_group: usize,
    /// Each mention of a group with its offset, to be checked once all groups are known.
    references: Vec<(GroupRef, usize)>,
    pattern: Pattern,
}

pub fn parse(source: &[u8], utf8: bool, flags: Flags, resolver: &dyn Resolver) -> Parsed<Pattern> {
    let pattern = Pattern {
        forces_unicode: utf8 && !source.is_empty(),
        uses_locale: flags.contains(Flags::LOCALE),
        ..Pattern::default()
    };
    let references = Vec::new();
    let mut parser = Parser {
        source,
        utf8,
        pos: 0,
        flags,
        resolver,
        depth: 0,
        look_depth: 0,
        strict: flags.contains(Flags::STRICT),
        in_set: false,
        is_locale_utf8: flags.contains(Flags::UTF8_LOCALE),
        last_group: 0,
        references,
        pattern,
    };
    parser.pattern.root = one_of(parser.branches(Branching::Plain)?);
    if parser.eat(b')') {
        return parser.fail("Unmatched )");
    }
    parser.check_references()?;
    if parser.pattern.uses_gpos {
        parser.pattern.gpos_lead = parser.pattern.root.gpos_lead().unwrap_or(0);
    }
    Ok(parser.pattern)
}

fn one_of(mut branches: Vec<Node>) -> Node {
    if branches.len() > 1 { Node::Alternation(branches) } else { branches.pop().unwrap_or_default() }
}

/// Adds `node` to a sequence, flattening it and joining neighbouring text.
fn append(sequence: &mut Vec<Node>, node: Node) {
    match (sequence.last_mut(), node) {
        (_, Node::Empty) => {}
        (_, Node::Concat(nodes)) => nodes.into_iter().for_each(|node| append(sequence, node)),
        (Some(Node::Text(text, fold)), Node::Text(more, same)) if *fold == same => text.extend(more),
        (_, node) => sequence.push(node),
    }
}

/// `.` without `/s`, and `\N`.
fn not_newline() -> Node {
    Node::Class(Box::new(Class { negated: true, ..Class::of(b'\n'.into(), None) }))
}

impl Parser<'_> {
    fn branches(&mut self, kind: Branching) -> Parsed<Vec<Node>> {
        let (first_group, mut highest_group) = (self.last_group, self.last_group);
        let mut branches = Vec::new();
        loop {
            branches.push(self.sequence()?);
            highest_group = highest_group.max(self.last_group);
            if !self.eat(b'|') {
                self.last_group = highest_group;
                return Ok(branches);
            }
            match (kind, branches.len()) {
                (Branching::Reset, _) => self.last_group = first_group,
                (Branching::Define, _) => return self.fail("(?(DEFINE)...) does not allow branches"),
                (Branching::Conditional, 2) => return self.fail("Switch (?(condition)... contains too many branches"),
                _ => {}
            }
        }
    }

    fn sequence(&mut self) -> Parsed<Node> {
        let mut nodes = Vec::new();
        loop {
            self.skip_ignored()?;
            if matches!(self.peek(), None | Some(b'|' | b')')) {
                return Ok(if nodes.len() > 1 { Node::Concat(nodes) } else { nodes.pop().unwrap_or_default() });
            }
            if let Some(text) = self.plain_letters() {
                append(&mut nodes, text);
            }
            let start = self.pos;
            if let Some(atom) = self.atom()? {
                append(&mut nodes, self.quantified(atom, start)?);
            }
        }
    }

    /// Takes a row of ASCII letters and digits at once, but for the last, which a quantifier may follow.
    fn plain_letters(&mut self) -> Option<Node> {
        let rest = &self.source[self.pos..];
        let length = rest
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count()
            .checked_sub(1)
            .filter(|&length| length > 0)?;
        self.pos += length;
        Some(self.text(rest[..length].iter().map(|&byte| byte.into()).collect()))
    }

    /// Yields nothing for `(?i)` and its kin, which take no quantifier.
    fn atom(&mut self) -> Parsed<Option<Node>> {
        let Some(code) = self.next_code() else { return Ok(None) };
        let multiline = self.flags.contains(Flags::MULTILINE);
        Ok(Some(match utf8::to_char(code) {
            '(' => return self.group(),
            '[' => self.bracketed_class()?,
            '\\' => self.escape()?,
            '.' if self.flags.contains(Flags::SINGLE_LINE) => {
                Node::Class(Box::new(Class { negated: true, ..Class::default() }))
            }
            '.' => not_newline(),
            '^' => Node::Assert(if multiline { Assertion::LineStart } else { Assertion::Caret }),
            '$' => Node::Assert(if multiline { Assertion::LineEnd } else { Assertion::LastLineEnd }),
            '*' | '+' | '?' => return self.fail("Quantifier follows nothing"),
            bracket @ (']' | '}') if self.strict && self.pos > 1 => {
                self.warn(&["Unescaped literal '", if bracket == ']' { "]" } else { "}" }, "'"]);
                self.text(vec![code])
            }
            _ => self.text(vec![code]),
        }))
    }

    fn text(&self, codes: Vec<u32>) -> Node {
        Node::Text(codes, self.fold())
    }

    /// `atom`, which began at `start`, with any quantifier that follows.
    fn quantified(&mut self, atom: Node, start: usize) -> Parsed<Node> {
        self.skip_ignored()?;
        let Some((min, max)) = self.bounds()? else {
            return self.check_literal_brace(&atom, start).map(|()| atom);
        };
        if min > max {
            self.warn(&["Quantifier {n,m} with n > m can't match"]);
        } else if max > 1 && !matches!(atom, Node::Text(..) | Node::Class(_)) && atom.width().max == 0 {
            self.warn_of_empty_repeat(&atom, max, start);
        }
        self.skip_ignored()?;
        let greedy = !self.eat(b'?');
        if !greedy && min == max {
            self.warn(&["Useless use of greediness modifier '?'"]);
        }
        let possessive = greedy && self.eat(b'+');
        self.skip_ignored()?;
        let next = self.pos;
        if self.bounds()?.is_some() {
            return self.fail_at(next + 1, &["Nested quantifiers"]);
        }
        if min > max {
            // The atom stays, as recursion may call its groups.
            return Ok(Node::Concat(vec![Node::Fail, atom]));
        }
        let repeat = Node::Repeat(Box::new(atom), Quantifier { min, max, greedy });
        Ok(if possessive { Node::Atomic(Box::new(repeat)) } else { repeat })
    }

    /// A brace that is no quantifier stands for itself, except where a later perl may want it.
    fn check_literal_brace(&mut self, atom: &Node, start: usize) -> Parsed<()> {
        if self.peek() != Some(b'{') || (self.source[start] == b'^' && matches!(atom, Node::Assert(Assertion::Caret))) {
            return Ok(());
        }
        if self.strict || matches!(self.source[start..self.pos], [b'\\', letter] if letter.is_ascii_alphabetic()) {
            return self.fail_at(self.pos + 1, &["Unescaped left brace in regex is illegal here"]);
        }
        self.warn_at(Category::Regexp, self.pos + 1, &["Unescaped left brace in regex is passed through"]);
        Ok(())
    }

    #[cold]
    fn warn_of_empty_repeat(&mut self, atom: &Node, max: usize, start: usize) {
        if max == UNBOUNDED {
            self.warn(&[&self.since(start), " matches null string many times"]);
        } else if atom.group_span().is_none() && !self.pattern.has_effects() {
            self.warn_unmarked("Quantifier unexpected on zero-length expression");
        }
    }

    /// Reads a quantifier, if one is next.
    fn bounds(&mut self) -> Parsed<Option<(usize, usize)>> {
        let start = self.pos;
        let bounds = match self.next_byte() {
            Some(b'*') => Some((0, UNBOUNDED)),
            Some(b'+') => Some((1, UNBOUNDED)),
            Some(b'?') => Some((0, 1)),
            Some(b'{') => self.counted_bounds()?,
            _ => None,
        };
        if bounds.is_none() {
            self.pos = start;
        }
        Ok(bounds)
    }

    fn counted_bounds(&mut self) -> Parsed<Option<(usize, usize)>> {
        self.skip_blanks();
        let (min_start, min, min_end) = (self.pos, self.number(), self.pos);
        self.skip_blanks();
        let has_comma = self.eat(b',');
        self.skip_blanks();
        let (max_start, max, max_end) = (self.pos, if has_comma { self.number() } else { min }, self.pos);
        self.skip_blanks();
        if min.or(max).is_none() || !self.eat(b'}') {
            return Ok(None);
        }
        for (start, bound, end) in [(min_start, min, min_end), (max_start, max, max_end)] {
            if end > start + 1 && self.source[start] == b'0' {
                return self.fail_at(end, &["Invalid quantifier in {,}"]);
            }
            if bound > Some(MAX_REPEAT) {
                return self.fail_at(end, &["Quantifier in {,} bigger than 2147483646"]);
            }
        }
        Ok(Some((min.unwrap_or(0), max.unwrap_or(UNBOUNDED))))
    }

    /// Skips `(?#...)`, and white space and comments under `/x`.
    fn skip_ignored(&mut self) -> Parsed<()> {
        let extended = self.in_set || self.flags.intersects(Flags::EXTENDED | Flags::EXTENDED_MORE);
        loop {
            if self.eat_text("(?#") {
                if self.until(b')').is_none() {
                    return self.fail_unmarked("Sequence (?#... not terminated");
                }
                continue;
            }
            match utf8::decode(self.source, self.pos, self.utf8).filter(|_| extended) {
                Some((0x09..=0x0D | 0x20 | 0x85 | 0x200E | 0x200F | 0x2028 | 0x2029, end)) => self.pos = end,
                Some((0x23, _)) => {
                    if self.until(b'\n').is_none() {
                        self.pos = self.source.len();
                        self.pattern.ends_in_comment = true;
                    }
                }
                _ => return Ok(()),
            }
        }
    }

    fn refer(&mut self, reference: GroupRef, at: usize) -> GroupRef {
        self.references.push((reference.clone(), at));
        reference
    }

    fn check_references(&self) -> Parsed<()> {
        for (reference, at) in &self.references {
            match reference {
                GroupRef::Number(group) if *group > self.pattern.group_count => {
                    return self.fail_at(*at, &["Reference to nonexistent group"]);
                }
                GroupRef::Name(name) if self.pattern.groups_named(name).is_empty() => {
                    return self.fail_at(*at, &["Reference to nonexistent named group"]);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn charset(&self) -> Charset {
        match Charset::from_flags(self.flags) {
            Charset::Locale if self.is_locale_utf8 || self.in_set => Charset::Unicode,
            charset => charset,
        }
    }

    fn fold(&self) -> Option<Charset> {
        self.flags.contains(Flags::IGNORE_CASE).then(|| self.charset())
    }

    fn peek(&self) -> Option<u8> {
        self.source.get(self.pos).copied()
    }

    fn next_byte(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.pos += 1)
    }

    fn next_code(&mut self) -> Option<u32> {
        let (code, end) = utf8::decode(self.source, self.pos, self.utf8)?;
        self.pos = end;
        Some(code)
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.pos += usize::from(found);
        found
    }

    fn eat_text(&mut self, text: &str) -> bool {
        let found = self.source[self.pos..].starts_with(text.as_bytes());
        self.pos += if found { text.len() } else { 0 };
        found
    }

    fn skip_blanks(&mut self) {
        while self.eat(b' ') || self.eat(b'\t') {}
    }

    /// Takes the text up to `delimiter`, and that too. Stays put if there is none.
    fn until(&mut self, delimiter: u8) -> Option<String> {
        let start = self.pos;
        self.pos += self.source[start..].iter().position(|&byte| byte == delimiter)?;
        let text = self.since(start);
        self.pos += 1;
        Some(text)
    }

    fn since(&self, start: usize) -> String {
        utf8::to_string(&self.source[start..self.pos], self.utf8)
    }

    /// Reads up to `limit` digits. The value saturates.
    fn digits(&mut self, radix: u32, limit: usize) -> Option<usize> {
        let mut value = None;
        for _ in 0..limit {
            let Some(digit) = self.peek().and_then(|byte| char::from(byte).to_digit(radix)) else { break };
            value = Some(value.unwrap_or(0_usize).saturating_mul(radix as usize).saturating_add(digit as usize));
            self.pos += 1;
        }
        value
    }

    fn number(&mut self) -> Option<usize> {
        self.digits(10, usize::MAX)
    }

    fn group_name(&mut self) -> Parsed<String> {
        let start = self.pos;
        while let Some((code, end)) = utf8::decode(self.source, self.pos, self.utf8) {
            let is_word = Property::Word.contains(code) && (self.utf8 || code < 0x80);
            if self.pos == start && (!is_word || Property::Digit.contains(code)) {
                return self.fail_at(end, &["Group name must start with a non-digit word character"]);
            }
            if !is_word {
                break;
            }
            self.pos = end;
        }
        Ok(self.since(start))
    }

    /// Reads a group's name and the `closer` after it; `opener` is how the construct shows in a message.
    fn delimited_name(&mut self, opener: &str, closer: u8) -> Parsed<String> {
        if closer == b'}' {
            self.skip_blanks();
        }
        let name = self.group_name()?;
        if closer == b'}' {
            self.skip_blanks();
        }
        if self.eat(closer) { Ok(name) } else { self.fail_at(self.pos, &["Sequence ", opener, "... not terminated"]) }
    }

    fn named_reference(&mut self, opener: &str, closer: u8) -> Parsed<GroupRef> {
        let name = self.delimited_name(opener, closer)?;
        Ok(self.refer(GroupRef::Name(name), self.pos - 1))
    }
}
