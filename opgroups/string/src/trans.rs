//! `tr///` (perlop). Its two lists are compiled into a table once for each site.

use crate::operand::{load_str, rewrite, take_str};
use alloc::vec::Vec;
use libprt::{
    Args, Flags, Interp, Native, Res, Str, Value,
    bytecode::{TransFlags, utf8},
    die,
};

const MAX_CODE: u64 = i64::MAX as u64;

pub fn trans(ip: &mut Interp, args: Args) -> Res<Value> {
    let cached = args.cache().get();
    match cached.as_native::<Table>() {
        Some(table) => table.run(ip, args),
        None => {
            let (search, replace) = (ranges(&take_str(ip, args, 1)?), ranges(&take_str(ip, args, 2)?));
            args.cache().set(Native::wrap(Table::new(search, replace, TransFlags::from_bits_retain(args.flags()))));
            trans(ip, args)
        }
    }
}

/// Inclusive ranges of characters.
type Ranges = Vec<(u64, u64)>;

fn ranges(list: &Str) -> Ranges {
    let pairs = list.bytes().as_chunks::<8>().0.as_chunks::<2>().0.iter();
    let code = |bytes| u64::from_le_bytes(bytes).min(MAX_CODE);
    pairs.map(|&[low, high]| (code(low), code(high))).filter(|(low, high)| low <= high).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    /// Adds this to the character, with wrapping.
    Shift(u64),
    Become(u64),
    Delete,
}

impl Action {
    /// What `code` turns into, unless it is deleted.
    #[inline]
    fn apply(self, code: u64) -> Option<u64> {
        match self {
            Self::Shift(distance) => Some(code.wrapping_add(distance)),
            Self::Become(other) => Some(other),
            Self::Delete => None,
        }
    }
}

/// What to do with the characters from `low` to `high`. Rules are kept sorted, and do not overlap.
#[derive(Clone, Copy)]
struct Rule {
    low: u64,
    high: u64,
    action: Action,
}

/// Adds those parts of `rule` that no earlier rule covers.
fn add_rule(rules: &mut Vec<Rule>, mut rule: Rule) {
    let mut at = rules.partition_point(|earlier| earlier.high < rule.low);
    while let Some(&next) = rules.get(at).filter(|next| next.low <= rule.high) {
        if rule.low < next.low {
            rules.insert(at, Rule { high: next.low - 1, ..rule });
            at += 1;
        }
        rule.low = next.high + 1;
        at += 1;
    }
    if rule.low <= rule.high {
        rules.insert(at, rule);
    }
}

fn complement(ranges: Ranges) -> Ranges {
    let mut rules = Vec::new();
    ranges.into_iter().for_each(|(low, high)| add_rule(&mut rules, Rule { low, high, action: Action::Delete }));
    add_rule(&mut rules, Rule { low: 0, high: MAX_CODE, action: Action::Shift(0) });
    rules.iter().filter(|rule| rule.action != Action::Delete).map(|rule| (rule.low, rule.high)).collect()
}

/// Pairs the characters of the two lists.
fn pair_up(search: Ranges, mut replace: Ranges, flags: TransFlags) -> Vec<Rule> {
    let when_exhausted = match replace.last() {
        _ if flags.contains(TransFlags::DELETE) => Action::Delete,
        Some(&(_, last)) => Action::Become(last),
        None => Action::Shift(0),
    };
    let mut rules = Vec::new();
    replace.reverse();
    for (mut low, high) in search {
        while low <= high
            && let Some((first, last)) = replace.pop()
        {
            let span = (high - low).min(last - first);
            add_rule(&mut rules, Rule { low, high: low + span, action: Action::Shift(first.wrapping_sub(low)) });
            replace.extend((first + span < last).then_some((first + span + 1, last)));
            low += span + 1;
        }
        if low <= high {
            add_rule(&mut rules, Rule { low, high, action: when_exhausted });
        }
    }
    rules
}

fn may_start_hit(rules: &[Rule], byte: u64) -> bool {
    let (low, high) = match byte {
        ..0x80 => (byte, byte),
        0x80..0xC0 => return false,
        0xC0..0xE0 => ((byte & 0x1F) << 6, (byte & 0x1F) << 6 | 0x3F),
        _ => (0x800, MAX_CODE),
    };
    rules.get(rules.partition_point(|rule| rule.high < low)).is_some_and(|rule| rule.low <= high)
}

struct Table {
    rules: Vec<Rule>,
    flags: TransFlags,
    /// For each byte, 1 if a rule covers it.
    hits: [u8; 256],
    /// For each byte, 1 unless it is deleted.
    survives: [u8; 256],
    /// For each byte, what it becomes, if that is a byte.
    becomes: [u8; 256],
    /// Whether these three tables say all that is needed: for a byte string, and for a UTF-8 one.
    works_on_bytes: [bool; 2],
    /// For each byte of UTF-8, whether a character that starts with it may be covered.
    may_start_hit: [bool; 256],
    only_counts: bool,
    keeps_length: bool,
}

impl Table {
    #[cold]
    fn new(search: Ranges, replace: Ranges, flags: TransFlags) -> Self {
        let search = if flags.contains(TransFlags::COMPLEMENT) { complement(search) } else { search };
        let rules = pair_up(search, replace, flags);
        let squeezes = flags.contains(TransFlags::SQUEEZE);
        let mut table = Self {
            hits: [0; 256],
            survives: [1; 256],
            becomes: core::array::from_fn(|byte| byte as u8),
            works_on_bytes: [true, rules.last().is_none_or(|rule| rule.high < 0x80)],
            may_start_hit: core::array::from_fn(|byte| may_start_hit(&rules, byte as u64)),
            only_counts: !squeezes && rules.iter().all(|rule| rule.action == Action::Shift(0)),
            keeps_length: !squeezes && rules.iter().all(|rule| rule.action != Action::Delete),
            rules,
            flags,
        };
        for byte in 0..256 {
            let Some(action) = table.action(byte as u64) else { continue };
            let result = action.apply(byte as u64);
            let code = result.unwrap_or(0);
            (table.hits[byte], table.survives[byte], table.becomes[byte]) = (1, result.is_some().into(), code as u8);
            table.works_on_bytes[0] &= code < 0x100;
            table.works_on_bytes[1] &= code < 0x80;
        }
        table
    }

    #[inline]
    fn action(&self, code: u64) -> Option<Action> {
        let rule = self.rules.get(self.rules.partition_point(|rule| rule.high < code))?;
        (rule.low <= code).then_some(rule.action)
    }

    fn run(&self, ip: &mut Interp, args: Args) -> Res<Value> {
        let target = ip.take_arg(args, 0);
        let mut text = load_str(ip, &target)?;
        if self.flags.contains(TransFlags::RETURN_COPY) {
            self.translate(&mut text);
            return Ok(text.into());
        }
        match target.as_cell() {
            Some(cell) if !self.only_counts && cell.has(Flags::READ_ONLY) => {
                die!(ip, "Modification of a read-only value attempted")
            }
            Some(cell) if !self.only_counts && !text.is_empty() => {
                rewrite(ip, cell, text, |text| self.translate(text).into())
            }
            _ => Ok(self.count(&text).into()),
        }
    }

    fn count(&self, text: &Str) -> usize {
        match self.rules[..] {
            _ if text.is_utf8() && !self.works_on_bytes[1] => {
                text.chars().filter(|&code| self.action(code).is_some()).count()
            }
            [Rule { low, high, .. }] if high < 0x100 => {
                // Tallies that fit in a byte let the comparison be vectorised.
                let (low, span) = (low as u8, (high - low) as u8);
                let tally =
                    |block: &[u8]| block.iter().map(|byte| u8::from(byte.wrapping_sub(low) <= span)).sum::<u8>();
                text.bytes().chunks(224).map(|block| usize::from(tally(block))).sum()
            }
            _ => text.bytes().iter().map(|&byte| usize::from(self.hits[usize::from(byte)])).sum(),
        }
    }

    /// Changes `text`, and gives how many of its characters the search list holds.
    fn translate(&self, text: &mut Str) -> usize {
        if !self.works_on_bytes[usize::from(text.is_utf8())] {
            return self.translate_chars(text);
        }
        if let [Rule { low, high: high @ ..0x100, action: Action::Shift(distance) }] = self.rules[..]
            && self.keeps_length
        {
            // Without a table, both passes are vectorised.
            let (count, low, span) = (self.count(text), low as u8, (high - low) as u8);
            let shift = |byte: u8| byte.wrapping_add(if byte.wrapping_sub(low) <= span { distance as u8 } else { 0 });
            text.bytes_mut().iter_mut().for_each(|byte| *byte = shift(*byte));
            return count;
        }
        let (bytes, mut count) = (text.bytes_mut(), 0);
        if self.keeps_length {
            for byte in bytes {
                count += usize::from(self.hits[usize::from(*byte)]);
                *byte = self.becomes[usize::from(*byte)];
            }
            return count;
        }
        let mut len = 0;
        if self.flags.contains(TransFlags::SQUEEZE) {
            // The last byte that was kept, and 1 if a rule covered it.
            let mut previous = (0, 0);
            for at in 0..bytes.len() {
                let old = usize::from(bytes[at]);
                let next = (self.becomes[old], self.hits[old]);
                count += usize::from(next.1);
                if self.survives[old] != 0 && (next.0 != previous.0 || next.1 & previous.1 == 0) {
                    (bytes[len], previous, len) = (next.0, next, len + 1);
                }
            }
        } else {
            for at in 0..bytes.len() {
                let old = usize::from(bytes[at]);
                bytes[len] = self.becomes[old];
                len += usize::from(self.survives[old]);
                count += usize::from(self.hits[old]);
            }
        }
        text.truncate(len);
        count
    }

    fn translate_chars(&self, text: &mut Str) -> usize {
        let (old, squeezes) = (text.clone(), self.flags.contains(TransFlags::SQUEEZE));
        *text = Str::with_capacity(old.len(), old.is_utf8());
        let (bytes, mut count, mut previous) = (old.bytes(), 0, None);
        // The characters from `copied` to `at` are untouched, and yet to be copied.
        let (mut copied, mut at) = (0, 0);
        let highest = self.rules.last().map_or(0, |rule| rule.high);
        let may_hit = |&byte: &u8| !old.is_utf8() || self.may_start_hit[usize::from(byte)];
        while let Some(skipped) = bytes[at..].iter().position(may_hit) {
            at += skipped;
            let byte = bytes[at];
            let wide = if old.is_utf8() && byte >= 0x80 { utf8::decode(&bytes[at..]) } else { None };
            let (code, len) = wide.unwrap_or((byte.into(), 1));
            if self.hits.get(code as usize).map_or(code <= highest, |&hit| hit != 0)
                && let Some(action) = self.action(code)
            {
                if copied < at {
                    text.push_chars(&bytes[copied..at], old.is_utf8());
                    previous = None;
                }
                if let Some(new) = action.apply(code).filter(|&new| !squeezes || Some(new) != previous) {
                    text.push_char(new);
                    previous = Some(new);
                }
                count += 1;
                copied = at + len;
            }
            at += len;
        }
        text.push_chars(&bytes[copied..], old.is_utf8());
        count
    }
}
