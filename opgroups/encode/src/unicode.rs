//! UTF-8, UTF-16, UTF-32 and UCS-2.

use crate::faults::Fault;
use libprt::{Str, bytecode::utf8};

const MARK: u32 = 0xFEFF;

/// Whether Unicode allows the character in text that is exchanged.
fn is_for_interchange(code: u64) -> bool {
    code <= 0x10_FFFF && !matches!(code, 0xD800..=0xDFFF | 0xFDD0..=0xFDEF) && code & 0xFFFE != 0xFFFE
}

/// How many of `bytes` are whole characters of UTF-8: perl's wider kind, or if `is_strict`, only those for interchange.
pub fn valid_utf8_len(bytes: &[u8], is_strict: bool) -> usize {
    let mut at = 0;
    loop {
        // A piece at a time, or each of many noncharacters would have all the rest checked again.
        let piece = &bytes[at..bytes.len().min(at + 2048)];
        let standard = &piece[..encoding_rs::Encoding::utf8_valid_up_to(piece)];
        if is_strict {
            // Each noncharacter has one of these bytes second to last.
            let suspects = memchr::memchr2_iter(0xB7, 0xBF, standard);
            let starts = suspects.filter_map(|suspect| standard[..suspect].iter().rposition(|&byte| byte >= 0xC0));
            let mut refused = starts
                .filter(|&start| utf8::decode(&standard[start..]).is_some_and(|(code, _)| !is_for_interchange(code)));
            if let Some(start) = refused.next() {
                return at + start;
            }
        }
        at += standard.len();
        match utf8::decode(&bytes[at..]) {
            Some(_) if !standard.is_empty() => {}
            Some((_, len)) if !is_strict && utf8::is_well_formed(&bytes[at..at + len]) => at += len,
            _ => return at,
        }
    }
}

pub fn decode_utf8(bytes: &[u8], out: &mut Str, is_strict: bool) -> (usize, Option<Fault>) {
    let (valid, rest) = bytes.split_at(valid_utf8_len(bytes, is_strict));
    out.push_bytes(valid);
    let fault = rest.first().map(|&lead| {
        let expected = if lead == 0xFF { 13 } else { lead.leading_ones() as usize };
        let present = 1 + rest[1..]
            .iter()
            .take(expected.saturating_sub(1))
            .take_while(|&&byte| utf8::is_continuation(byte))
            .count();
        let could_go_on = matches!(lead, 0xC2..=0xF4) || (lead > 0xF4 && !is_strict);
        if present == rest.len() && present < expected && could_go_on {
            Fault::Partial
        } else {
            Fault::Malformed(present)
        }
    });
    (valid.len(), fault)
}

pub fn encode_strict_utf8(text: &[u8], out: &mut Str) -> (usize, Option<Fault>) {
    let (valid, rest) = text.split_at(valid_utf8_len(text, true));
    out.push_bytes(valid);
    (valid.len(), utf8::decode(rest).map(|(code, len)| Fault::Unmappable(code, len)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Big,
    Little,
    /// As a byte-order mark at the start says.
    Marked,
}

/// An encoding whose units are wider than a byte.
#[derive(Clone, Copy)]
pub struct Units {
    pub width: usize,
    pub order: Order,
    pub has_surrogates: bool,
}

impl Units {
    fn read(self, bytes: &[u8]) -> Option<u32> {
        let (unit, add) = (bytes.get(..self.width)?.iter(), |sum: u32, &byte: &u8| sum << 8 | u32::from(byte));
        Some(if self.order == Order::Little { unit.rev().fold(0, add) } else { unit.fold(0, add) })
    }

    #[inline(always)]
    fn write(self, unit: u32, out: &mut Str) {
        let ordered = if self.order == Order::Little { unit } else { unit.swap_bytes() >> (32 - 8 * self.width) };
        out.push_word(ordered.into(), self.width);
    }

    pub fn write_mark(self, out: &mut Str) {
        self.write(MARK, out);
    }

    /// The order that the mark at the start of `bytes` shows, if there is one.
    pub fn marked_order(self, bytes: &[u8]) -> Option<Order> {
        [Order::Big, Order::Little].into_iter().find(|&order| Self { order, ..self }.read(bytes) == Some(MARK))
    }

    pub fn decode(self, bytes: &[u8], out: &mut Str) -> (usize, Option<Fault>) {
        let mut at = 0;
        while at < bytes.len() {
            let Some(unit) = self.read(&bytes[at..]) else { return (at, Some(Fault::Partial)) };
            let (code, len) = match (unit, self.has_surrogates.then(|| self.read(&bytes[at + 2..]))) {
                (0xD800..=0xDBFF, Some(None)) => return (at, Some(Fault::Partial)),
                (0xD800..=0xDBFF, Some(Some(low @ 0xDC00..=0xDFFF))) => {
                    (0x1_0000 + ((unit & 0x3FF) << 10 | low & 0x3FF), 4)
                }
                _ => (unit, self.width),
            };
            if !is_for_interchange(code.into()) {
                return (at, Some(Fault::Malformed(len)));
            }
            out.push_char(code.into());
            at += len;
        }
        (at, None)
    }

    pub fn encode(self, text: &[u8], out: &mut Str) -> (usize, Option<Fault>) {
        let mut at = 0;
        while let Some((code, len)) = utf8::decode(&text[at..]) {
            if !is_for_interchange(code) || (code > 0xFFFF && self.width == 2 && !self.has_surrogates) {
                return (at, Some(Fault::Unmappable(code, len)));
            }
            match code as u32 {
                code @ 0x1_0000.. if self.has_surrogates => {
                    self.write(0xD800 | (code - 0x1_0000) >> 10, out);
                    self.write(0xDC00 | code & 0x3FF, out);
                }
                code => self.write(code, out),
            }
            at += len;
        }
        (at, None)
    }
}
