//! A parsed pattern, with its modifiers already applied. It holds for either subject encoding.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::Range;

use crate::class::{Charset, Class};
use crate::unicode::Folding;
use crate::{Segment, Warning};

/// The upper bound of `*`, and the width of what has none.
pub const UNBOUNDED: usize = usize::MAX;

#[derive(Default)]
pub struct Pattern {
    pub root: Node,
    pub group_count: usize,
    pub names: Vec<(String, Vec<usize>)>,
    /// Each capturing parenthesis in order, with its group and name. Under a branch reset a group has several.
    pub sites: Vec<(usize, Option<String>)>,
    pub marks: Vec<String>,
    pub code_blocks: Vec<Range<usize>>,
    pub forces_unicode: bool,
    pub ends_in_comment: bool,
    pub uses_gpos: bool,
    pub gpos_lead: usize,
    pub has_backrefs: bool,
    pub has_recursion: bool,
    /// The groups that recursion enters.
    pub callees: Vec<GroupRef>,
    pub has_verbs: bool,
    pub has_then: bool,
    pub uses_locale: bool,
    pub keeps_copy: bool,
    pub has_script_runs: bool,
    pub needs_unicode_data: bool,
    pub warnings: Vec<Warning>,
}

impl Pattern {
    pub fn groups_named(&self, name: &str) -> &[usize] {
        self.names.iter().find(|(known, _)| known == name).map_or(&[], |(_, groups)| groups)
    }

    pub fn groups<'a>(&'a self, reference: &'a GroupRef) -> &'a [usize] {
        match reference {
            GroupRef::Number(group) => core::slice::from_ref(group),
            GroupRef::Name(name) => self.groups_named(name),
        }
    }

    /// The site that a `Node::Recurse` calls; none for the whole pattern.
    pub fn callee(&self, reference: &GroupRef, from: usize) -> Option<Site> {
        let mut sites = self.sites.iter().enumerate().skip(from);
        let (index, &(group, _)) = sites.find(|(_, (group, name))| match reference {
            GroupRef::Number(wanted) => group == wanted,
            GroupRef::Name(wanted) => name.as_ref() == Some(wanted),
        })?;
        Some(Site { group, index })
    }

    /// Whether a path that ends in failure can still be noticed, so that it must not be skipped.
    pub fn has_effects(&self) -> bool {
        self.has_verbs || !self.code_blocks.is_empty()
    }

    /// Whether the rest of a match can be told from the place in the pattern and in the subject, loop state, and the
    /// recursion that it is in.
    pub fn may_remember_failures(&self) -> bool {
        self.code_blocks.is_empty() && self.marks.is_empty() && !(self.has_backrefs || self.has_script_runs)
    }

    /// The same without verbs or recursion.
    pub fn is_context_free(&self) -> bool {
        self.may_remember_failures() && !(self.has_verbs || self.has_recursion)
    }
}

#[derive(Default)]
pub enum Node {
    #[default]
    Empty,
    Fail,
    /// Characters in a row, with the rules to fold them by under `/i`.
    Text(Vec<u32>, Option<Charset>),
    Class(Box<Class>),
    Grapheme,
    Assert(Assertion),
    Boundary {
        negated: bool,
        charset: Charset,
    },
    /// `\b{...}`
    SegmentEdge {
        segment: Segment,
        negated: bool,
    },
    Keep,
    Concat(Vec<Node>),
    Alternation(Vec<Node>),
    Capture(Site, Box<Node>),
    Repeat(Box<Node>, Quantifier),
    Atomic(Box<Node>),
    ScriptRun(Box<Node>),
    Look(Look, Box<Node>),
    Backref(GroupRef, Option<Charset>),
    /// Calls the first site of the group from this index on.
    Recurse(GroupRef, usize),
    /// A condition, and the branches for true and false.
    Conditional(Condition, Box<[Node; 2]>),
    Code(usize),
    Postponed(usize),
    Accept,
    /// A verb, and the index of its argument in `Pattern::marks`.
    Verb(Verb, Option<usize>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assertion {
    /// `\A`
    Start,
    /// `^` without `/m`, which only `split` tells from `\A`.
    Caret,
    LineStart,
    /// `\z`
    End,
    /// `\Z`, and `$` without `/m`.
    LastLineEnd,
    LineEnd,
    Gpos,
}

#[derive(Clone, Copy)]
pub struct Quantifier {
    pub min: usize,
    pub max: usize,
    pub greedy: bool,
}

#[derive(Clone, Copy)]
pub struct Site {
    pub group: usize,
    /// Into `Pattern::sites`.
    pub index: usize,
}

#[derive(Clone, Copy)]
pub struct Look {
    pub behind: bool,
    pub negated: bool,
}

#[derive(Clone)]
pub enum GroupRef {
    Number(usize),
    Name(String),
}

pub enum Condition {
    Matched(GroupRef),
    /// Directly inside a recursion into the group, or into any.
    Recursing(Option<GroupRef>),
    Define,
    Look(Look, Box<Node>),
    Code(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Commit,
    Prune,
    Skip,
    Then,
    Mark,
}

/// The fewest and the most characters that something matches.
#[derive(Clone, Copy, Default)]
pub struct Width {
    pub min: usize,
    pub max: usize,
}

impl Width {
    pub fn then(self, next: Self) -> Self {
        Self { min: self.min.saturating_add(next.min), max: self.max.saturating_add(next.max) }
    }

    fn or(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

impl Node {
    pub fn children(&self) -> &[Node] {
        match self {
            Self::Concat(nodes) | Self::Alternation(nodes) => nodes,
            Self::Capture(_, node)
            | Self::Repeat(node, _)
            | Self::Atomic(node)
            | Self::ScriptRun(node)
            | Self::Look(_, node) => core::slice::from_ref(node),
            Self::Conditional(_, branches) => &branches[..],
            _ => &[],
        }
    }

    /// The nodes that it matches one after another.
    pub fn sequence(&self) -> &[Node] {
        if let Self::Concat(nodes) = self { nodes } else { core::slice::from_ref(self) }
    }

    /// The lowest and highest group in this node.
    pub fn group_span(&self) -> Option<(usize, usize)> {
        let own = if let Self::Capture(Site { group, .. }, _) = *self { Some((group, group)) } else { None };
        self.children().iter().filter_map(Self::group_span).chain(own).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The most characters that it matches before a `\G`, if it has one.
    pub fn gpos_lead(&self) -> Option<usize> {
        match self {
            Self::Assert(Assertion::Gpos) => Some(0),
            Self::Look(Look { behind: true, .. }, _) => None,
            Self::Concat(nodes) => {
                let (last, lead) =
                    nodes.iter().enumerate().rev().find_map(|(at, node)| Some((at, node.gpos_lead()?)))?;
                Some(nodes[..last].iter().fold(lead, |sum, node| sum.saturating_add(node.width().max)))
            }
            _ => self.children().iter().filter_map(Self::gpos_lead).max(),
        }
    }

    /// Takes no account of `(*ACCEPT)`.
    pub fn width(&self) -> Width {
        let widths = self.children().iter().map(Self::width);
        match self {
            Self::Text(codes, None) => Width { min: codes.len(), max: codes.len() },
            Self::Text(codes, Some(_)) => {
                let folded = Folding::Unicode.fold_all(codes);
                let can_shrink = folded.windows(2).any(|pair| crate::unicode::may_fold_from_one(pair[0], pair[1]));
                Width { min: folded.len().div_ceil(if can_shrink { 3 } else { 1 }), max: folded.len() }
            }
            Self::Class(_) => Width { min: 1, max: 1 },
            Self::Grapheme => Width { min: 1, max: UNBOUNDED },
            Self::Backref(..) | Self::Recurse(..) | Self::Postponed(_) => Width { min: 0, max: UNBOUNDED },
            Self::Look(..) | Self::Conditional(Condition::Define, _) => Width::default(),
            Self::Alternation(_) | Self::Conditional(..) => widths.reduce(Width::or).unwrap_or_default(),
            Self::Repeat(body, times) => {
                let Width { min, max } = body.width();
                Width { min: min.saturating_mul(times.min), max: max.saturating_mul(times.max) }
            }
            _ => widths.fold(Width::default(), Width::then),
        }
    }
}
