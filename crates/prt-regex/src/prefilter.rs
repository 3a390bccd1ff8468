//! Finds the places where a match could begin, much faster than trying each.

use alloc::{boxed::Box, vec::Vec};

use memchr::{memchr, memchr2, memchr3};

use crate::ast::{Assertion, Node, Pattern, UNBOUNDED, Width};
use crate::byte_set::{ByteSet, END, next_byte};
use crate::class::ClassTable;
use crate::compile::Target;
use crate::needle::{Needle, WordStarts};
use crate::program::{Inst, Pc};
use crate::{Input, utf8};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Anchor {
    None,
    Start,
    LineStart,
    Gpos,
}

pub struct Prefilter {
    anchor: Anchor,
    /// What a match can begin with, by byte and for the subject's end.
    first: [bool; END + 1],
    /// The same, if it is at most three bytes.
    few_first: Vec<u8>,
    min_length: usize,
    /// The same, but also for a pattern with code, which perl tries at every start of a subject that is long enough.
    shortest_subject: usize,
    /// Of an alternation of words that opens the pattern.
    word_starts: Option<Box<WordStarts>>,
    /// If every match ends where the subject does: the bytes that it can hold, and how many at most.
    tail: Option<(ByteSet, usize)>,
    required: Option<Required>,
    /// Whether the program opens with `\b`.
    at_boundary: bool,
    /// An unbounded run that opens the program. Having failed, it would fail from anywhere inside itself.
    leading_run: Option<Pc>,
}

/// Text that every match holds.
struct Required {
    needle: Needle,
    /// How many bytes of the match come before it.
    offset: Width,
    /// What those bytes can be.
    before: ByteSet,
}

fn anchor(node: &Node) -> Anchor {
    match node {
        Node::Assert(Assertion::Start | Assertion::Caret) => Anchor::Start,
        Node::Assert(Assertion::LineStart) => Anchor::LineStart,
        Node::Assert(Assertion::Gpos) => Anchor::Gpos,
        Node::Concat(nodes) => anchor(&nodes[0]),
        Node::Capture(_, body) | Node::Atomic(body) => anchor(body),
        Node::Alternation(branches) => {
            branches.iter().map(anchor).reduce(|a, b| if a == b { a } else { Anchor::None }).unwrap_or(Anchor::None)
        }
        _ => Anchor::None,
    }
}

/// Every byte that `node` can consume.
fn consumable(node: &Node, target: Target) -> ByteSet {
    match node {
        Node::Text(codes, fold) => match target.text(codes, *fold) {
            Inst::Byte(byte) => ByteSet::of([byte.into()]),
            Inst::Bytes(bytes) | Inst::Caseless(bytes) => {
                bytes.iter().fold(ByteSet::EMPTY, |set, &byte| set | ByteSet::either_case(byte))
            }
            _ => ByteSet::ANYTHING,
        },
        Node::Class(class) => target.table(class).bytes(),
        Node::Look(..) => ByteSet::EMPTY,
        Node::Grapheme | Node::Backref(..) | Node::Recurse(..) | Node::Postponed(_) => ByteSet::ANYTHING,
        _ => node.children().iter().fold(ByteSet::EMPTY, |set, child| set | consumable(child, target)),
    }
}

/// Lists the nodes that every match passes through, in order.
fn spine<'a>(node: &'a Node, nodes: &mut Vec<&'a Node>) {
    match node {
        Node::Concat(_) | Node::Capture(..) | Node::Atomic(_) => {
            node.children().iter().for_each(|child| spine(child, nodes));
        }
        _ => nodes.push(node),
    }
}

impl Required {
    fn new(nodes: &[&Node], target: Target) -> Option<Self> {
        let needles = nodes.iter().enumerate().rev().filter_map(|(index, node)| match node {
            Node::Text(codes, fold) => Some((index, Needle::new(target.text(codes, *fold))?)),
            _ => None,
        });
        let (index, needle) = needles.max_by_key(|(_, needle)| needle.worth())?;
        let (mut offset, mut before) = (Width::default(), ByteSet::EMPTY);
        for node in &nodes[..index] {
            offset = offset.then(node.width());
            before = before | consumable(node, target);
        }
        if target.utf8 && before.intersects(&ByteSet::NON_ASCII) {
            offset.max = UNBOUNDED;
        }
        Some(Self { needle, offset, before })
    }

    /// The first and last start, from `pos` on, that the needle's next occurrence serves.
    #[inline]
    fn window(&self, subject: &[u8], pos: usize) -> Option<(usize, usize)> {
        let found = self.needle.find(subject, pos.saturating_add(self.offset.min))?;
        let floor = pos.max(found.saturating_sub(self.offset.max));
        let foreign = subject[floor..found].iter().rposition(|&byte| !self.before.contains(byte.into()));
        Some((foreign.map_or(floor, |index| floor + index + 1), found - self.offset.min))
    }
}

impl Prefilter {
    /// Lets every position through.
    pub fn none() -> Self {
        Self {
            anchor: Anchor::None,
            first: [true; END + 1],
            few_first: Vec::new(),
            min_length: 0,
            shortest_subject: 0,
            word_starts: None,
            tail: None,
            required: None,
            at_boundary: false,
            leading_run: None,
        }
    }

    pub fn new(pattern: &Pattern, target: Target, insts: &[Inst], first: ByteSet) -> Self {
        let mut filter = Self { anchor: anchor(&pattern.root), ..Self::none() };
        filter.first = core::array::from_fn(|byte| first.contains(byte));
        if first.len() <= 3 && !first.contains(END) {
            filter.few_first = first.members().map(|byte| byte as u8).collect();
        }
        if !pattern.has_verbs {
            filter.shortest_subject = pattern.root.width().min;
        }
        if pattern.has_effects() {
            return filter;
        }
        filter.min_length = filter.shortest_subject;
        if matches!(filter.anchor, Anchor::None | Anchor::LineStart) {
            let mut nodes = Vec::new();
            spine(&pattern.root, &mut nodes);
            if let [.., Node::Assert(Assertion::End | Assertion::LastLineEnd)] = nodes[..] {
                let longest = pattern.root.width().max.saturating_mul(if target.utf8 { utf8::LONGEST } else { 1 });
                filter.tail = Some((consumable(&pattern.root, target), longest))
                    .filter(|(bytes, _)| longest != UNBOUNDED || bytes.len() <= 200);
            }
            if filter.tail.is_none() {
                filter.required = Required::new(&nodes, target);
            }
            if let Some(Node::Alternation(branches)) =
                nodes.iter().find(|node| !matches!(node, Node::Assert(_) | Node::Boundary { .. } | Node::Look(..)))
            {
                filter.word_starts = WordStarts::new(branches, target);
            }
        }
        filter.at_boundary = matches!(insts[0], Inst::Boundary { negated: false, .. });
        let mut opening = insts.iter().enumerate().skip(filter.at_boundary.into());
        if let Some((pc, Inst::Greedy(run) | Inst::Possessive(run) | Inst::Lazy(run))) =
            opening.find(|(_, inst)| !matches!(inst, Inst::Open { .. }))
        {
            filter.leading_run = (run.max == UNBOUNDED && pattern.is_context_free()).then_some(pc);
        }
        filter
    }

    /// The one place to try, if the pattern is anchored to it.
    #[inline]
    pub fn only_start(&self, input: &Input) -> Option<usize> {
        // Comparisons are quicker here than the table of jumps that a `match` becomes.
        let is_gpos = self.anchor == Anchor::Gpos;
        (is_gpos | (self.anchor == Anchor::Start)).then_some(input.gpos * usize::from(is_gpos))
    }

    /// The tests that are cheap enough to inline into the caller.
    #[inline(always)]
    pub fn rejects_at_once(&self, input: &Input) -> bool {
        let length = input.subject.len();
        self.only_start(input)
            .is_some_and(|pos| !self.first[next_byte(input.subject, pos)] || pos < input.start || pos > length)
            || length.checked_sub(input.start).is_none_or(|left| left < self.shortest_subject)
    }

    #[inline(always)]
    pub fn rejects_all(&self, subject: &[u8]) -> bool {
        match &self.required {
            Some(required) => required.needle.find(subject, 0).is_none(),
            None => (self.anchor == Anchor::Start) & !self.first[next_byte(subject, 0)],
        }
    }

    #[inline]
    pub fn has_required(&self) -> bool {
        self.required.is_some()
    }

    /// The next occurrence of the text that every match holds.
    #[inline]
    pub fn find_required(&self, subject: &[u8], from: usize) -> Option<usize> {
        self.required.as_ref()?.needle.find(subject, from)
    }

    /// No match begins before this.
    #[inline]
    pub fn earliest_start(&self, input: &Input) -> usize {
        let Some((bytes, longest)) = &self.tail else { return input.start };
        let end = input.subject.strip_suffix(b"\n").unwrap_or(input.subject).len();
        let floor = end.saturating_sub(*longest).max(input.start);
        let foreign =
            input.subject.get(floor..end).and_then(|last| last.iter().rposition(|&byte| !bytes.contains(byte.into())));
        foreign.map_or(floor, |index| floor + index + 1)
    }

    /// The first place from `pos` on where a match could begin.
    /// `window_end` starts at 0, and remembers how far the required text has been vouched for.
    #[inline]
    pub fn candidate(&self, insts: &[Inst], input: &Input, mut pos: usize, window_end: &mut usize) -> Option<usize> {
        let subject = input.subject;
        let word = match &insts[0] {
            Inst::Boundary { word, .. } if self.at_boundary => Some(&**word),
            _ => None,
        };
        loop {
            if let Some(required) = &self.required
                && pos >= *window_end
            {
                let (first, last) = required.window(subject, pos)?;
                (pos, *window_end) = (first, last + 1);
            }
            if self.anchor == Anchor::LineStart && pos > 0 && *subject.get(pos - 1)? != b'\n' {
                pos += memchr(b'\n', &subject[pos..])? + 1;
                continue;
            }
            if self.anchor != Anchor::LineStart {
                pos = self.find_first(subject, pos, word)?;
            }
            if subject.len() - pos < self.min_length {
                return None;
            }
            let inside_character = input.utf8 && subject.get(pos).is_some_and(|&byte| utf8::is_continuation(byte));
            if inside_character || !self.first[next_byte(subject, pos)] {
                pos += 1;
            } else if let Some(word) = word.filter(|word| !word.has_edge_at(subject, pos)) {
                pos = skip_run(word, subject, pos);
            } else {
                return Some(pos);
            }
        }
    }

    #[inline]
    fn find_first(&self, subject: &[u8], pos: usize, word: Option<&ClassTable>) -> Option<usize> {
        if let Some(starts) = &self.word_starts {
            return starts.find(subject, pos);
        }
        let rest = subject.get(pos..)?;
        if self.first[next_byte(rest, 0)] {
            return Some(pos);
        }
        let offset = match (&*self.few_first, word) {
            (&[a], _) => memchr(a, rest),
            (&[a, b], _) => memchr2(a, b, rest),
            (&[a, b, c], _) => memchr3(a, b, c, rest),
            // One branch for both tests, as a first byte in the middle of a word is hard to predict.
            (_, Some(word)) => rest
                .windows(2)
                .position(|pair| self.first[usize::from(pair[1])] & !(word.has_byte(pair[0]) & word.has_byte(pair[1])))
                .map(|offset| offset + 1),
            _ => rest.iter().position(|&byte| self.first[usize::from(byte)]),
        };
        let offset = offset.or(self.first[END].then_some(rest.len()));

        Some(pos + offset?)
    }

    /// Where to look next when the attempt at `pos` has failed.
    #[inline]
    pub fn after_failure(&self, insts: &[Inst], subject: &[u8], pos: usize) -> usize {
        match self.leading_run.map(|pc| &insts[pc]) {
            Some(Inst::Greedy(run) | Inst::Possessive(run) | Inst::Lazy(run)) => skip_run(&run.class, subject, pos),
            _ => pos + 1,
        }
    }
}

/// The end of the run of `class` at `pos`, but at least one byte on.
#[inline]
fn skip_run(class: &ClassTable, subject: &[u8], pos: usize) -> usize {
    class.run(subject, pos, 1, UNBOUNDED).map_or(pos + 1, |(_, end)| end)
}
