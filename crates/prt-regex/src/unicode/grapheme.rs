//! Finds the end of `\X`, by the rules of UAX #29 .

use super::tables::{self, listed};
use crate::utf8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Return,
    Newline,
    Control,
    Extend,
    Joiner,
    SpacingMark,
    Prepend,
    Regional,
    Pictograph,
    /// An Indic consonant, and the mark that joins it to the next.
    Consonant,
    Linker,
    /// The parts of a Hangul syllable, and the two kinds of whole one.
    Leading,
    Vowel,
    Trailing,
    OpenSyllable,
    ClosedSyllable,
    Other,
}

fn kind(code: u32) -> Kind {
    match code {
        0x0D => Kind::Return,
        0x0A => Kind::Newline,
        0x20..0x7F | 0xAF..0x300 | 0x370..0x483 | 0x3400..0xA66F => Kind::Other,
        0x200D => Kind::Joiner,
        0x1F1E6..=0x1F1FF => Kind::Regional,
        0x1100..=0x115F | 0xA960..=0xA97C => Kind::Leading,
        0x1160..=0x11A7 | 0xD7B0..=0xD7C6 | 0x16D63 | 0x16D67..=0x16D6A => Kind::Vowel,
        0x11A8..=0x11FF | 0xD7CB..=0xD7FB => Kind::Trailing,
        0xAC00..=0xD7A3 if (code - 0xAC00).is_multiple_of(28) => Kind::OpenSyllable,
        0xAC00..=0xD7A3 => Kind::ClosedSyllable,
        _ if listed(tables::LINKER, code) => Kind::Linker,
        _ if listed(tables::SPACING_MARK, code) => Kind::SpacingMark,
        _ if listed(tables::MARK, code) != listed(tables::ODD_EXTENDERS, code) => Kind::Extend,
        _ if listed(tables::CONSONANT, code) => Kind::Consonant,
        _ if listed(tables::CLUSTER_CONTROL, code) => Kind::Control,
        _ if listed(tables::PICTOGRAPH, code) => Kind::Pictograph,
        _ if listed(tables::PREPEND, code) => Kind::Prepend,
        _ => Kind::Other,
    }
}

pub fn grapheme_end(subject: &[u8], pos: usize, utf8: bool) -> Option<usize> {
    use Kind::*;
    let (code, mut end) = utf8::decode(subject, pos, utf8)?;
    // `base` is the last character that extends nothing, and `is_linked` whether a linker has come since.
    let (mut last, mut base, mut is_linked) = (kind(code), kind(code), false);
    while let Some((code, after)) = utf8::decode(subject, end, utf8) {
        let next = kind(code);
        last = match (last, next) {
            (Return, Newline) => next,
            (Return | Newline | Control, _) | (_, Return | Newline | Control) => break,
            (_, Extend | Joiner | Linker | SpacingMark)
            | (Prepend, _)
            | (Leading, Leading | Vowel | OpenSyllable | ClosedSyllable)
            | (Vowel | OpenSyllable, Vowel | Trailing)
            | (Trailing | ClosedSyllable, Trailing) => next,
            (Joiner, Pictograph) if base == Pictograph => next,
            (_, Consonant) if base == Consonant && is_linked => next,
            // A flag is two indicators, and takes no third.
            (Regional, Regional) => Other,
            _ => break,
        };
        match next {
            Linker => is_linked = true,
            // The zero-width non-joiner keeps consonants apart.
            Extend if code == 0x200C && base == Consonant => base = Other,
            Extend | Joiner => {}
            _ => (base, is_linked) = (next, false),
        }
        end = after;
    }
    Some(end)
}
