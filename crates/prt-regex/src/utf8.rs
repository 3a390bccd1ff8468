//! Steps through a Perl string: Latin-1, or UTF-8 that may hold surrogates, huge code points or garbage.
//!
//! A flagged character is a byte and, unless that is ASCII, the continuation bytes after it, however many.

use alloc::{string::String, vec::Vec};

/// The most bytes that a well-formed character takes.
pub const LONGEST: usize = 13;

#[inline]
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The character at `pos`, and the offset after it. Code points past 32 bits saturate.
#[inline]
pub fn decode(text: &[u8], pos: usize, utf8: bool) -> Option<(u32, usize)> {
    let lead = *text.get(pos)?;
    Some(if lead < 0x80 || !utf8 { (lead.into(), pos + 1) } else { decode_wide(text, lead, pos + 1) })
}

fn decode_wide(text: &[u8], lead: u8, mut end: usize) -> (u32, usize) {
    let mut code = u32::from(lead) & (0x7F >> lead.leading_ones());
    while let Some(&byte) = text.get(end).filter(|&&byte| is_continuation(byte)) {
        code = code.saturating_mul(64) | u32::from(byte & 0x3F);
        end += 1;
    }
    (code, end)
}

/// The offset after the character at `pos`; past the end of `text` if there is none.
#[inline]
pub fn next(text: &[u8], pos: usize, utf8: bool) -> usize {
    decode(text, pos, utf8).map_or(pos + 1, |(_, end)| end)
}

/// The offset of the character that ends at `pos`.
#[inline]
pub fn previous(text: &[u8], pos: usize, utf8: bool) -> Option<usize> {
    let mut start = pos.checked_sub(1)?;
    while utf8 && start > 0 && text.get(start).is_some_and(|&byte| is_continuation(byte)) {
        start -= 1;
    }
    Some(start)
}

/// `codes` as a subject would hold them; `None` if Latin-1 cannot.
pub fn encode(codes: &[u32], utf8: bool) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(codes.len());
    for &code in codes {
        if code < 0x80 || !utf8 {
            bytes.push(u8::try_from(code).ok()?);
            continue;
        }
        let tail = (code.ilog2() - 1) / 5;
        let sextet = |index: u32| (u64::from(code) >> (6 * index)) as u8 & 0x3F;
        bytes.push(!(0x7F >> tail) | sextet(tail));
        bytes.extend((0..tail).rev().map(|index| 0x80 | sextet(index)));
    }
    Some(bytes)
}

pub fn to_char(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

pub fn to_string(text: &[u8], utf8: bool) -> String {
    let (mut string, mut pos) = (String::new(), 0);
    while let Some((code, end)) = decode(text, pos, utf8) {
        string.push(to_char(code));
        pos = end;
    }
    string
}
