//! Character classes: as written ([`Class`]), and as a table for one subject encoding ([`ClassTable`]).

use alloc::{boxed::Box, vec::Vec};
use core::cell::Cell;

use crate::ast::UNBOUNDED;
use crate::byte_set::ByteSet;
use crate::unicode::{Folding, Property};
use crate::{Flags, utf8};

/// Whose rules hold for characters beyond ASCII: perlre's "Character set modifiers".
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Charset {
    /// `/d`: Unicode's if the subject or the pattern calls for them.
    #[default]
    Depends,
    Unicode,
    Ascii,
    AsciiMore,
    /// `/l` in the C locale: ASCII's up to 255, and Unicode's beyond.
    Locale,
}

impl Charset {
    pub fn from_flags(flags: Flags) -> Self {
        [
            (Flags::ASCII_MORE, Self::AsciiMore),
            (Flags::ASCII, Self::Ascii),
            (Flags::UNICODE, Self::Unicode),
            (Flags::LOCALE, Self::Locale),
        ]
        .into_iter()
        .find_map(|(flag, charset)| flags.contains(flag).then_some(charset))
        .unwrap_or_default()
    }

    /// Whether `\w` and its kin reach beyond ASCII, when `/d` does (`unicode`) or does not.
    pub fn has_wide_classes(self, unicode: bool) -> bool {
        matches!(self, Self::Unicode | Self::Locale) || (self == Self::Depends && unicode)
    }

    pub fn folding(self, unicode: bool) -> Folding {
        match self {
            Self::Depends if !unicode => Folding::Ascii,
            Self::AsciiMore => Folding::AsciiApart,
            Self::Locale => Folding::Locale,
            _ => Folding::Unicode,
        }
    }
}

/// A named part of a class, such as `\d`, `[:^alpha:]` or `\p{Lu}`.
#[derive(Clone)]
pub struct Named {
    pub property: Property,
    pub negated: bool,
    pub charset: Charset,
}

impl Named {
    fn applies(&self, code: u32, unicode: bool) -> bool {
        code < 0x80 || (self.charset.has_wide_classes(unicode) && (code > 0xFF || self.charset != Charset::Locale))
    }

    fn contains(&self, code: u32, unicode: bool) -> bool {
        (self.applies(code, unicode) && self.property.contains(code)) != self.negated
    }

    /// `contains` for each of the first `count` code points.
    fn tabulate(&self, count: usize, unicode: bool) -> [bool; 256] {
        let Some(ranges) = self.property.latin1_ranges() else {
            return core::array::from_fn(|code| code < count && self.contains(code as u32, unicode));
        };
        let mut members = [self.negated; 256];
        for &(low, high) in ranges.iter().filter(|range| self.applies(range.0.into(), unicode)) {
            members[low.into()..=high.into()].fill(!self.negated);
        }
        members
    }
}

/// How `(?[ ])` joins a class to what stands before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetOperator {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

impl SetOperator {
    pub fn apply(self, left: bool, right: bool) -> bool {
        match self {
            Self::Union => left | right,
            Self::Intersection => left & right,
            Self::Difference => left & !right,
            Self::SymmetricDifference => left ^ right,
        }
    }
}

#[derive(Clone, Default)]
pub struct Class {
    pub ranges: Vec<(u32, u32)>,
    pub named: Vec<Named>,
    pub negated: bool,
    /// Under `/i`, the rules to fold the ranges by.
    pub fold: Option<Charset>,
}

impl Class {
    pub fn of(code: u32, fold: Option<Charset>) -> Self {
        Self { ranges: [(code, code)].into(), fold, ..Self::default() }
    }

    pub fn named(named: Named) -> Self {
        Self { named: [named].into(), ..Self::default() }
    }

    fn lists(&self, code: u32) -> bool {
        self.ranges.iter().any(|&(low, high)| (low..=high).contains(&code))
    }

    /// The same class, with its ranges sorted if they are many.
    fn searchable(&self) -> Self {
        let mut class = self.clone();
        if class.ranges.len() > 16 && class.fold.is_none() {
            let property = Property::from_ranges(core::mem::take(&mut class.ranges));
            class.named.push(Named { property, negated: false, charset: Charset::Unicode });
        }
        class
    }

    /// Whether a character is a member, in a UTF-8 subject.
    pub fn contains(&self, code: u32) -> bool {
        let found = self.lists(code)
            || self.named.iter().any(|named| named.contains(code, true))
            || self.fold.is_some_and(|charset| charset.folding(true).any_other_case(code, &|code| self.lists(code)));
        found != self.negated
    }

    /// `contains` for each of the first code points, part by part: far quicker than asking one by one.
    fn tabulate(&self, verdicts: &mut [Verdict], unicode: bool) {
        let (found, missed) = if self.negated { (Verdict::Out, Verdict::In) } else { (Verdict::In, Verdict::Out) };
        verdicts.fill(missed);
        for &(low, high) in &self.ranges {
            verdicts.iter_mut().take((high as usize).saturating_add(1)).skip(low as usize).for_each(|v| *v = found);
        }
        for named in &self.named {
            let members = named.tabulate(verdicts.len(), unicode);
            verdicts.iter_mut().zip(&members).for_each(|(v, &is_member)| *v = if is_member { found } else { *v });
        }
        if let Some(folding) = self.fold.map(|charset| charset.folding(unicode)) {
            let folds_in = |code| folding.any_other_case(code, &|code| self.lists(code));
            (0..).zip(verdicts).filter(|(code, _)| folds_in(*code)).for_each(|(_, v)| *v = found);
        }
    }

    /// The answer for every character beyond ASCII, if it is plain that they all get the same.
    fn beyond_ascii(&self) -> Option<bool> {
        let ascii_only = |named: &Named| !named.negated && !named.charset.has_wide_classes(true);
        let narrow = self.fold.is_none() && self.ranges.iter().all(|range| range.1 < 0x80);
        (narrow && self.named.iter().all(ascii_only)).then_some(self.negated)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Out,
    In,
    /// The byte begins a UTF-8 sequence, which has to be decoded.
    Decode,
}

/// How the end of a run is found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scan {
    Table,
    Until(u8),
    Everything,
}

pub struct ClassTable {
    verdicts: [Verdict; 256],
    scan: Scan,
    utf8: bool,
    /// Decides decoded characters, unless they are all members.
    wide: Option<Box<WideClass>>,
}

/// A class with its recent answers, since text keeps to a few letters and a look in Unicode's tables is slow.
struct WideClass {
    class: Class,
    /// By the low byte of a code point: the rest of it, and in the low byte whether it is a member.
    recent: [Cell<u32>; 256],
}

impl WideClass {
    #[inline]
    fn contains(&self, code: u32) -> bool {
        let slot = &self.recent[code as usize % 256];
        if slot.get() | 1 != code & !0xFF | 3 {
            slot.set(code & !0xFF | 2 | u32::from(self.class.contains(code)));
        }
        slot.get() & 1 != 0
    }
}

impl ClassTable {
    /// `unicode` is whether `/d` means `/u`.
    pub fn new(class: &Class, utf8: bool, unicode: bool) -> Self {
        let uniform = class.beyond_ascii();
        let mut verdicts = [Verdict::Out; 256];
        let (narrow, sequences) = verdicts.split_at_mut(if utf8 { 0x80 } else { 0x100 });
        class.tabulate(narrow, unicode);
        sequences.fill(if uniform == Some(false) { Verdict::Out } else { Verdict::Decode });
        let wide = (utf8 && uniform.is_none())
            .then(|| Box::new(WideClass { class: class.searchable(), recent: [const { Cell::new(0) }; 256] }));
        let mut outside = (0..=255).filter(|&byte| verdicts[usize::from(byte)] == Verdict::Out);
        let scan = match (&wide, outside.next(), outside.next()) {
            (None, None, _) => Scan::Everything,
            (None, Some(byte), None) => Scan::Until(byte),
            _ => Scan::Table,
        };
        Self { verdicts, scan, utf8, wide }
    }

    /// The bytes that can occur in a member.
    #[inline(never)] // It unrolls into kilobytes.
    pub fn bytes(&self) -> ByteSet {
        ByteSet::from_fn(|byte| self.verdicts[byte] != Verdict::Out)
    }

    /// Whether `byte` is a member all by itself.
    #[inline]
    pub fn has_byte(&self, byte: u8) -> bool {
        self.verdicts[usize::from(byte)] == Verdict::In
    }

    /// The offset after the character at `pos`, if that is a member.
    #[inline]
    pub fn step(&self, subject: &[u8], pos: usize) -> Option<usize> {
        match self.verdicts[usize::from(*subject.get(pos)?)] {
            Verdict::In => Some(pos + 1),
            Verdict::Out => None,
            Verdict::Decode => self.step_wide(subject, pos),
        }
    }

    #[inline(never)]
    fn step_wide(&self, subject: &[u8], pos: usize) -> Option<usize> {
        let (code, end) = utf8::decode(subject, pos, true)?;
        self.wide.as_ref().is_none_or(|class| class.contains(code)).then_some(end)
    }

    /// Takes as many members as it can, `min` to `max`: the offsets after the first `min`, and after all.
    #[inline(always)]
    pub fn run(&self, subject: &[u8], pos: usize, min: usize, max: usize) -> Option<(usize, usize)> {
        if self.scan != Scan::Table && max == UNBOUNDED {
            return self.run_by_search(subject, pos, min);
        }
        let window = &subject[..subject.len().min(pos.saturating_add(max))];
        let mut end = pos;
        while let Some(&byte) = window.get(end) {
            let verdict = self.verdicts[usize::from(byte)];
            if verdict != Verdict::In {
                if verdict == Verdict::Decode {
                    return self.run_by_character(subject, pos, min, max);
                }
                break;
            }
            end += 1;
        }
        (end - pos >= min).then_some((pos + min, end))
    }

    fn run_by_search(&self, subject: &[u8], pos: usize, min: usize) -> Option<(usize, usize)> {
        let floor = (0..min).try_fold(pos, |pos, _| self.step(subject, pos))?;
        let stop = if let Scan::Until(byte) = self.scan { memchr::memchr(byte, subject.get(floor..)?) } else { None };
        Some((floor, stop.map_or(subject.len(), |offset| floor + offset)))
    }

    #[inline(never)]
    fn run_by_character(&self, subject: &[u8], pos: usize, min: usize, max: usize) -> Option<(usize, usize)> {
        let floor = (0..min).try_fold(pos, |pos, _| self.step(subject, pos))?;
        let mut end = floor;
        for _ in min..max {
            let Some(next) = self.step(subject, end) else { break };
            end = next;
        }
        Some((floor, end))
    }

    /// Whether the character that ends at `pos` is a member.
    #[inline]
    pub fn precedes(&self, subject: &[u8], pos: usize) -> bool {
        utf8::previous(subject, pos, self.utf8).and_then(|start| self.step(subject, start)).is_some()
    }

    /// Whether just one of the characters around `pos` is a member.
    #[inline]
    pub fn has_edge_at(&self, subject: &[u8], pos: usize) -> bool {
        self.precedes(subject, pos) != self.step(subject, pos).is_some()
    }

    pub fn holds_everything(&self) -> bool {
        self.scan == Scan::Everything
    }
}
