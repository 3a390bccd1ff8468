//! Perl's extension of UTF-8, which also encodes surrogates and code points beyond Unicode.
//!
//! Malformed bytes never fail here: each one reads as the character with its own value.

use alloc::vec::Vec;

/// Appends the encoding of `code`.
pub fn encode(code: u64, out: &mut Vec<u8>) {
    let (lead, continuations): (u8, u32) = match code {
        0..0x80 => return out.push(code as u8),
        0x80..0x800 => (0xC0, 1),
        0x800..0x1_0000 => (0xE0, 2),
        0x1_0000..0x20_0000 => (0xF0, 3),
        0x20_0000..0x400_0000 => (0xF8, 4),
        0x400_0000..0x8000_0000 => (0xFC, 5),
        0x8000_0000..0x10_0000_0000 => (0xFE, 6),
        _ => (0xFF, 12),
    };
    let bits_from = |position: u32| code.checked_shr(6 * position).unwrap_or(0) as u8;
    out.push(lead | bits_from(continuations));
    out.extend((0..continuations).rev().map(|position| 0x80 | (bits_from(position) & 0x3F)));
}

/// The first character of `bytes` and its length, or `None` at the end.
#[inline]
pub fn decode(bytes: &[u8]) -> Option<(u64, usize)> {
    let (&lead, rest) = bytes.split_first()?;
    if lead < 0xC0 {
        return Some((lead.into(), 1));
    }
    let count = if lead == 0xFF { 12 } else { lead.leading_ones() as usize - 1 };
    match rest.get(..count) {
        Some(tail) if tail.iter().all(|&byte| is_continuation(byte)) => {
            let first = u64::from(lead) & (0x3F >> count);
            Some((tail.iter().fold(first, |code, &byte| code << 6 | u64::from(byte & 0x3F)), count + 1))
        }
        _ => Some((lead.into(), 1)),
    }
}

#[inline]
pub const fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// How many characters start in `bytes`.
#[inline]
pub fn count(bytes: &[u8]) -> usize {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    let (words, rest) = bytes.as_chunks();
    let starts_in = |word: u64| (((!word >> 7 | word >> 6) & LOW_BITS).wrapping_mul(LOW_BITS) >> 56) as usize;
    words.iter().map(|&word| starts_in(u64::from_le_bytes(word))).sum::<usize>()
        + rest.iter().filter(|&&byte| !is_continuation(byte)).count()
}

/// The characters of a string, whichever way it is stored.
pub fn chars(mut bytes: &[u8], utf8: bool) -> impl Iterator<Item = u64> + Clone {
    core::iter::from_fn(move || {
        let (code, length) = if utf8 { decode(bytes)? } else { (u64::from(*bytes.first()?), 1) };
        bytes = &bytes[length..];
        Some(code)
    })
}

/// Appends Latin-1 characters as UTF-8.
pub fn upgrade(latin1: &[u8], out: &mut Vec<u8>) {
    let mut len = out.len();
    out.resize(len + 2 * latin1.len(), 0);
    let room = &mut out[..];
    for &byte in latin1 {
        let Some([lead, last]) = room[len..].first_chunk_mut() else { break };
        if byte < 0x80 {
            (*lead, len) = (byte, len + 1);
        } else {
            (*lead, *last, len) = (0xC0 | byte >> 6, byte & 0xBF, len + 2);
        }
    }
    out.truncate(len);
}

/// The same characters as Latin-1, unless one is above 255 or malformed.
pub fn downgrade(mut bytes: &[u8]) -> Option<Vec<u8>> {
    let mut latin1 = Vec::with_capacity(bytes.len());
    loop {
        let byte;
        (byte, bytes) = match *bytes {
            [] => return Some(latin1),
            [ascii @ ..0x80, ref rest @ ..] => (ascii, rest),
            [lead @ (0xC2 | 0xC3), last @ 0x80..0xC0, ref rest @ ..] => (lead << 6 | last & 0x3F, rest),
            _ => return None,
        };
        latin1.push(byte);
    }
}

/// Whether every character is encoded, and in its shortest form.
pub fn is_well_formed(mut bytes: &[u8]) -> bool {
    const SMALLEST: [u64; 8] = [0, 0, 0x80, 0x800, 0x1_0000, 0x20_0000, 0x400_0000, 0x8000_0000];
    bytes = &bytes[str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len)..];
    while let Some((code, length)) = decode(bytes) {
        if (length == 1 && code >= 0x80) || code < SMALLEST.get(length).copied().unwrap_or(1 << 36) {
            return false;
        }
        bytes = &bytes[length..];
    }
    true
}
