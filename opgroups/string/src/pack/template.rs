//! A `pack` template, parsed into a tree of items.

use alloc::vec::Vec;
use core::cell::Cell;
use libprt::{Interp, Res, Str, Warning, die};

const MAX_NESTING: usize = 100;

pub struct Template {
    pub source: Str,
    pub items: Vec<Item>,
    /// It starts with `U`, which implies `U0`.
    pub starts_in_utf8: bool,
    /// `U0` applies somewhere in it.
    pub needs_utf8: bool,
    /// The size of what it describes, if that is only single numbers and strings of fixed width.
    pub record_size: Option<usize>,
    /// The length of the last packed string.
    pub last_len: Cell<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Absent,
    Star,
    Exactly(usize),
}

impl Count {
    /// The count, with `all` standing for `*`.
    #[inline(always)]
    pub fn or_all(self, all: usize) -> usize {
        match self {
            Self::Absent => 1,
            Self::Star => all,
            Self::Exactly(count) => count,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Signed,
    Unsigned,
    Float,
}

/// How a number of fixed size is stored.
#[derive(Clone, Copy)]
pub struct Layout {
    pub number: Number,
    /// In bytes: 1, 2, 4 or 8.
    pub size: usize,
    pub is_big_endian: bool,
}

pub struct Item {
    /// `(` for a group.
    pub code: u8,
    pub count: Count,
    /// It has the `!` modifier.
    pub is_native: bool,
    /// A `/` follows, so it holds the count of the next item.
    pub counts_next: bool,
    pub layout: Option<Layout>,
    pub group: Vec<Item>,
}

impl Item {
    /// The size of a single number, or of a string of fixed width.
    #[inline(always)]
    pub fn field_size(&self) -> Option<usize> {
        match (self.code, self.count, self.layout) {
            _ if self.counts_next => None,
            (b'a' | b'A', Count::Exactly(width), _) => Some(width),
            (b'p' | b'P', ..) => None,
            (_, Count::Absent, Some(layout)) => Some(layout.size),
            _ => None,
        }
    }
}

impl Template {
    #[cold]
    pub fn parse(ip: &mut Interp, source: Str, op: &str) -> Res<Self> {
        let mut parser = Parser { ip, op, rest: source.bytes(), depth: 0, has_u0: false, has_seen_comma: false };
        let items = parser.items(None, None)?;
        let starts_in_utf8 = items.first().is_some_and(|item| item.code == b'U');
        let needs_utf8 = starts_in_utf8 || parser.has_u0;
        let record_size = items.iter().try_fold(0, |sum: usize, item| sum.checked_add(item.field_size()?));
        Ok(Self { source, items, record_size, starts_in_utf8, needs_utf8, last_len: Cell::new(0) })
    }
}

fn layout(code: u8, is_native: bool, order: Option<u8>) -> Option<Layout> {
    let size = match code {
        b'c' | b'C' => 1,
        b's' | b'S' | b'n' | b'v' => 2,
        b'l' | b'L' if is_native => size_of::<core::ffi::c_long>(),
        b'l' | b'L' | b'i' | b'I' | b'N' | b'V' | b'f' => 4,
        b'q' | b'Q' | b'j' | b'J' | b'd' | b'F' | b'p' | b'P' => 8,
        _ => return None,
    };
    let number = match code {
        b'f' | b'd' | b'F' => Number::Float,
        b'n' | b'N' | b'v' | b'V' if is_native => Number::Signed,
        b'c' | b's' | b'l' | b'i' | b'q' | b'j' => Number::Signed,
        _ => Number::Unsigned,
    };
    let is_big_endian = matches!(code, b'n' | b'N') || (order == Some(b'>') && !matches!(code, b'v' | b'V'));
    Some(Layout { number, size, is_big_endian })
}

struct Parser<'a> {
    ip: &'a mut Interp,
    op: &'a str,
    rest: &'a [u8],
    depth: usize,
    has_u0: bool,
    has_seen_comma: bool,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, wanted: &[u8]) -> Option<u8> {
        let (&byte, rest) = self.rest.split_first().filter(|(byte, _)| wanted.contains(byte))?;
        self.rest = rest;
        Some(byte)
    }

    fn skip_blanks(&mut self) {
        while let Some(byte) = self.eat(b" \t\n\r\x0B\x0C#") {
            if byte == b'#' {
                self.rest = &self.rest[self.rest.iter().take_while(|&&byte| byte != b'\n').count()..];
            }
        }
    }

    /// Takes the text up to the bracket that closes an open one.
    fn enclosed(&mut self, closer: u8) -> Res<&'a [u8]> {
        let (start, mut closers) = (self.rest, alloc::vec![closer]);
        while let Some(&expected) = closers.last() {
            self.skip_blanks();
            let Some((&byte, rest)) = self.rest.split_first() else {
                die!(self.ip, "No group ending character '{}' found in template", char::from(expected))
            };
            match byte {
                b'(' => closers.push(b')'),
                b'[' => closers.push(b']'),
                _ if byte == expected => closers.truncate(closers.len() - 1),
                b')' | b']' => die!(self.ip, "Mismatched brackets in template"),
                _ => {}
            }
            self.rest = rest;
        }
        Ok(&start[..start.len() - self.rest.len() - 1])
    }

    /// Parses `text`, or else all that is left. `order` is the byte order of an enclosing group.
    fn items(&mut self, text: Option<&'a [u8]>, order: Option<u8>) -> Res<Vec<Item>> {
        if self.depth > MAX_NESTING {
            die!(self.ip, "Too deeply nested ()-groups in {}", self.op);
        }
        let outer = text.map(|text| core::mem::replace(&mut self.rest, text));
        self.depth += 1;
        let mut items: Vec<Item> = Vec::new();
        self.skip_blanks();
        while let Some((&code, rest)) = self.rest.split_first() {
            self.rest = rest;
            if code != b',' {
                let mut item = self.item(code, order)?;
                if item.count == Count::Absent && items.last().is_some_and(|previous| previous.counts_next) {
                    item.count = Count::Star;
                }
                items.push(item);
            } else if !core::mem::replace(&mut self.has_seen_comma, true) {
                self.ip.warn(Warning::Unpack, format_args!("Invalid type ',' in {}", self.op))?;
            }
            self.skip_blanks();
        }
        if items.last().is_some_and(|item| item.counts_next) {
            die!(self.ip, "Code missing after '/' in {}", self.op);
        }
        self.depth -= 1;
        self.rest = outer.unwrap_or(self.rest);
        Ok(items)
    }

    fn item(&mut self, code: u8, outer_order: Option<u8>) -> Res<Item> {
        let (op, letter) = (self.op, char::from(code));
        let inner = if code == b'(' { Some(self.enclosed(b')')?) } else { None };
        if inner.is_some_and(|text| matches!(text.first(), Some(b'0'..=b'9' | b'*' | b'['))) {
            die!(self.ip, "()-group starts with a count in {op}");
        }
        let (is_native, order) = self.modifiers(code)?;
        if order.is_some() && outer_order.is_some() && order != outer_order {
            die!(
                self.ip,
                "Can't use '{}' in a group with different byte-order in {op}",
                char::from(order.unwrap_or(0))
            );
        }
        let (order, count) = (order.or(outer_order), self.count()?);
        let layout = layout(code, is_native, order);
        match code {
            b'/' if op == "unpack" => die!(self.ip, "'/' must follow a numeric type in unpack"),
            b'%' if op == "pack" => die!(self.ip, "'%' may not be used in pack"),
            _ if layout.is_some() || b"(aAZbBhHWUwuxX@.%".contains(&code) => {}
            _ if code.is_ascii_graphic() => die!(self.ip, "Invalid type '{letter}' in {op}"),
            _ => die!(self.ip, "Invalid type '\\x{code:02x}' in {op}"),
        }
        self.has_u0 |= code == b'U' && count == Count::Exactly(0);
        self.skip_blanks();
        let counts_next = self.eat(b"/").is_some();
        if counts_next && self.eat(b"0123456789*[").is_some() {
            die!(self.ip, "'/' does not take a repeat count in {op}");
        }
        let group = if inner.is_some() { self.items(inner, order)? } else { Vec::new() };
        Ok(Item { code, count, is_native, counts_next, layout, group })
    }

    /// Whether `!` follows, and which of `<` and `>`.
    fn modifiers(&mut self, code: u8) -> Res<(bool, Option<u8>)> {
        let (op, letter, mut is_native, mut order) = (self.op, char::from(code), false, None);
        while let Some(modifier) = self.eat(b"!<>") {
            let (shown, allowed) =
                (char::from(modifier), if modifier == b'!' { "sSiIlLxXnNvV@." } else { "sSiIlLqQjJfFdDpP(" });
            if !allowed.as_bytes().contains(&code) {
                die!(self.ip, "'{shown}' allowed only after types {allowed} in {op}");
            }
            let is_repeated = match modifier {
                b'!' => core::mem::replace(&mut is_native, true),
                _ if order.is_some_and(|earlier| earlier != modifier) => {
                    die!(self.ip, "Can't use both '<' and '>' after type '{letter}' in {op}")
                }
                _ => order.replace(modifier).is_some(),
            };
            if is_repeated {
                self.ip.warn(Warning::Unpack, format_args!("Duplicate modifier '{shown}' after '{letter}' in {op}"))?;
            }
        }
        Ok((is_native, order))
    }

    fn count(&mut self) -> Res<Count> {
        let digits = match self.eat(b"*[") {
            Some(b'*') => return Ok(Count::Star),
            Some(_) => match self.enclosed(b']')? {
                text if text.iter().all(u8::is_ascii_digit) => text,
                [b'0'..=b'9', ..] => die!(self.ip, "Malformed integer in [] in {}", self.op),
                text => {
                    let items = self.items(Some(text), None)?;
                    return Ok(Count::Exactly(self.measure(&items)?));
                }
            },
            None => {
                let (digits, rest) =
                    self.rest.split_at(self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
                self.rest = rest;
                if digits.is_empty() {
                    return Ok(Count::Absent);
                }
                digits
            }
        };
        match digits.iter().try_fold(0_i64, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into())) {
            Some(count) => Ok(Count::Exactly(count as usize)),
            None => die!(self.ip, "pack/unpack repeat count overflow"),
        }
    }

    /// The length of what `items` would pack, for `[template]`.
    fn measure(&mut self, items: &[Item]) -> Res<usize> {
        let (op, mut total) = (self.op, 0_usize);
        for item in items {
            if item.count == Count::Star {
                die!(self.ip, "Within []-length '*' not allowed in {op}");
            }
            let count = item.count.or_all(0);
            let len = match item.code {
                b'(' => self.measure(&item.group)?.saturating_mul(count),
                b'X' => {
                    let back = if item.is_native { total.checked_rem(count).unwrap_or(0) } else { count };
                    let Some(shorter) = total.checked_sub(back) else { die!(self.ip, "'X' outside of string in {op}") };
                    total = shorter;
                    0
                }
                b'x' if item.is_native => padding_to_align(total, count),
                b'x' | b'a' | b'A' | b'Z' | b'W' => count,
                b'b' | b'B' => count.div_ceil(8),
                b'h' | b'H' => count.div_ceil(2),
                b'P' => size_of::<usize>(),
                b'%' => 0,
                code => match item.layout {
                    Some(layout) => layout.size.saturating_mul(count),
                    None => die!(self.ip, "Within []-length '{}' not allowed in {op}", char::from(code)),
                },
            };
            total = total.saturating_add(len);
            if total > i64::MAX as usize {
                die!(self.ip, "Pack template structure size too large");
            }
        }
        Ok(total)
    }
}

/// How far it is from `position` up to a multiple of `alignment`.
pub fn padding_to_align(position: usize, alignment: usize) -> usize {
    position.checked_next_multiple_of(alignment).map_or(0, |aligned| aligned - position)
}
