//! Finds the end of `\X`, by the rules of UAX #29 save those for prepended marks and Indic conjuncts.

use super::Property;
use crate::utf8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Return,
    Newline,
    Control,
    Extend,
    Joiner,
    Regional,
    Pictograph,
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
        0..=0x1F | 0x7F..=0x9F | 0xAD | 0x200B | 0x200E | 0x200F | 0x2028..=0x202E | 0xFEFF => Kind::Control,
        0x200D => Kind::Joiner,
        0xE33 | 0xEB3 | 0x200C | 0xFF9E | 0xFF9F | 0x1F3FB..=0x1F3FF | 0xE0020..=0xE007F => Kind::Extend,
        0x1F1E6..=0x1F1FF => Kind::Regional,
        0xA9 | 0xAE | 0x2600..=0x27BF | 0x2B05..=0x2B55 | 0x1F000..=0x1FAFF => Kind::Pictograph,
        0x1100..=0x115F | 0xA960..=0xA97C => Kind::Leading,
        0x1160..=0x11A7 | 0xD7B0..=0xD7C6 => Kind::Vowel,
        0x11A8..=0x11FF | 0xD7CB..=0xD7FB => Kind::Trailing,
        0xAC00..=0xD7A3 if (code - 0xAC00).is_multiple_of(28) => Kind::OpenSyllable,
        0xAC00..=0xD7A3 => Kind::ClosedSyllable,
        _ if Property::Mark.contains(code) => Kind::Extend,
        _ => Kind::Other,
    }
}

pub fn grapheme_end(subject: &[u8], pos: usize, utf8: bool) -> Option<usize> {
    use Kind::*;
    let (code, mut end) = utf8::decode(subject, pos, utf8)?;
    let first = kind(code);
    let mut last = first;
    while let Some((code, after)) = utf8::decode(subject, end, utf8) {
        let next = kind(code);
        last = match (last, next) {
            (Return, Newline) => next,
            (Return | Newline | Control, _) => break,
            (_, Extend | Joiner)
            | (Leading, Leading | Vowel | OpenSyllable | ClosedSyllable)
            | (Vowel | OpenSyllable, Vowel | Trailing)
            | (Trailing | ClosedSyllable, Trailing) => next,
            (Joiner, Pictograph) if first == Pictograph => next,
            // A flag is two indicators, and takes no third.
            (Regional, Regional) => Other,
            _ => break,
        };
        end = after;
    }
    Some(end)
}
