//! Case folding for `/i`, derived from the case mappings in `core::char`.

use alloc::vec::Vec;
use core::ops::Deref;

use crate::utf8;

const DOTLESS_I: u32 = 0x131;
const LONG_S: u32 = 0x17F;
const KELVIN: u32 = 0x212A;

/// Characters that share a fold with others, yet are neither the upper nor the lower case of that fold.
const THIRD_CASES: [u32; 38] = [
    0x390, 0x3B0, 0x1FD3, 0x1FE3, 0xFB05, 0xFB06, 0x1C80, 0x1C81, 0x1C82, 0x1C83, 0x1C84, 0x1C85, 0x1C86, 0x1C87,
    0x1C88, 0xDF, 0xB5, LONG_S, 0x1C5, 0x1C8, 0x1CB, 0x1F2, 0x345, 0x3C2, 0x3D0, 0x3D1, 0x3D5, 0x3D6, 0x3F0, 0x3F1,
    0x3F4, 0x3F5, 0x1E9B, 0x1E9E, 0x1FBE, 0x2126, KELVIN, 0x212B,
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Folding {
    /// Only ASCII letters have case.
    Ascii,
    Unicode,
    /// `/aa`: Unicode's rules, but nothing beyond ASCII matches anything in it.
    AsciiApart,
    /// The C locale: the same, but nothing from 128 to 255 has case.
    Locale,
}

/// The fold of one character: one to three of them.
#[derive(PartialEq, Eq)]
pub struct Folded {
    codes: [u32; 3],
    len: usize,
}

impl Deref for Folded {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.codes[..self.len]
    }
}

/// Whether these two folded characters could come from a single one, as `ss` does from `ß`.
pub fn may_fold_from_one(first: u32, second: u32) -> bool {
    matches!((utf8::to_char(first), utf8::to_char(second)), ('s', 's' | 't') | ('f', 'f' | 'i' | 'l'))
        || first.max(second) >= 0x80
}

/// The first bytes, in either encoding, of the characters beyond ASCII whose fold begins with `letter`.
pub fn leads_folding_to(letter: u8) -> &'static [u8] {
    match letter {
        b's' => &[0xC3, 0xC5, 0xDF, 0xE1, 0xEF],
        b'k' => &[0xE2],
        b'f' => &[0xEF],
        b'i' => &[0xC4],
        b'j' => &[0xC7],
        b'a' | b'h' | b't' | b'w' | b'y' => &[0xE1],
        _ => &[],
    }
}

impl Folding {
    #[inline]
    pub fn fold(self, code: u32) -> Folded {
        let single = |code| Folded { codes: [code, 0, 0], len: 1 };
        match char::from_u32(code) {
            Some(c) if c.is_ascii() => single(c.to_ascii_lowercase().into()),
            Some(c) if self != Self::Ascii && code != DOTLESS_I => self.fold_wide(c).unwrap_or(single(code)),
            _ => single(code),
        }
    }

    #[inline(never)]
    fn fold_wide(self, c: char) -> Option<Folded> {
        let apart_below = match self {
            Self::AsciiApart => '\u{80}',
            Self::Locale => '\u{100}',
            _ => '\0',
        };
        if c < apart_below {
            return None;
        }
        let c = if c == 'ẞ' { 'ß' } else { c };
        match c {
            'ß' if self != Self::Unicode => return Some(Folded { codes: [LONG_S, LONG_S, 0], len: 2 }),
            'ﬅ' if self != Self::Unicode => return Some(Folded { codes: ['ﬆ'.into(), 0, 0], len: 1 }),
            _ => {}
        }
        let mut folded = Folded { codes: [0; 3], len: 0 };
        for upper in c.to_uppercase() {
            for lower in upper.to_lowercase() {
                if lower < apart_below {
                    return Some(Folded { codes: [c.into(), 0, 0], len: 1 });
                }
                *folded.codes.get_mut(folded.len)? = lower.into();
                folded.len += 1;
            }
        }
        Some(folded)
    }

    pub fn fold_all(self, codes: &[u32]) -> Vec<u32> {
        let mut folded = Vec::with_capacity(codes.len());
        for &code in codes {
            folded.extend_from_slice(&self.fold(code));
        }
        folded
    }

    /// Whether `wanted` holds for some character with the same fold as `code`.
    pub fn any_other_case(self, code: u32, wanted: &dyn Fn(u32) -> bool) -> bool {
        let c = utf8::to_char(code);
        if c.is_ascii() {
            let third = match c.to_ascii_lowercase() {
                'k' if self == Self::Unicode => KELVIN,
                's' if self == Self::Unicode => LONG_S,
                _ => code,
            };
            return c.is_ascii_alphabetic() && (wanted(code ^ 0x20) || wanted(third));
        }
        if self == Self::Ascii {
            return false;
        }
        let folded = self.fold(code);
        let fold = if let [single] = *folded { utf8::to_char(single) } else { c };
        let cases = [Some(fold), fold.to_uppercase().next(), c.to_lowercase().next()];
        let mut others = cases.into_iter().flatten().map(u32::from).chain(THIRD_CASES);
        others.any(|other| wanted(other) && self.fold(other) == folded)
    }

    /// Whether only ASCII text can match `folded`, in a subject of the given encoding.
    pub fn stays_ascii(self, folded: &[u32], utf8: bool) -> bool {
        let has = |letter: u8| folded.contains(&letter.into());
        let mut pairs = folded.windows(2);
        folded.iter().all(|&code| code < 0x80)
            && match self {
                Self::Unicode if utf8 => !has(b'k') && !has(b's') && !pairs.any(|p| may_fold_from_one(p[0], p[1])),
                Self::Unicode => !pairs.any(|pair| pair == [u32::from(b's'); 2]),
                _ => true,
            }
    }

    /// Where the text at `pos` that folds to `folded` ends, if there is such text.
    pub fn match_at(self, mut folded: &[u32], subject: &[u8], mut pos: usize, utf8: bool) -> Option<usize> {
        while !folded.is_empty() {
            let (code, end) = utf8::decode(subject, pos, utf8)?;
            // A folded character folds to itself.
            if code == folded[0] {
                folded = &folded[1..];
            } else {
                folded = folded.strip_prefix(&*self.fold(code))?;
            }
            pos = end;
        }
        Some(pos)
    }

    /// Like `match_at`, for `text` that is encoded as the subject is and not folded yet.
    pub fn match_text_at(self, text: &[u8], subject: &[u8], pos: usize, utf8: bool) -> Option<usize> {
        let rest = subject.get(pos..)?;
        let same = text.iter().zip(rest).take_while(|(a, b)| a.is_ascii() && a.eq_ignore_ascii_case(b)).count();
        match (text.get(same), rest.get(same)) {
            (None, _) => return Some(pos + same),
            (Some(a), Some(b)) if !(a | b).is_ascii() => {}
            _ => return None,
        }
        let (mut folded, mut at) = (Vec::new(), same);
        while let Some((code, end)) = utf8::decode(text, at, utf8) {
            folded.extend_from_slice(&self.fold(code));
            at = end;
        }
        self.match_at(&folded, subject, pos + same, utf8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fold_into_ascii_has_its_lead() {
        for c in '\u{80}'..=char::MAX {
            if let Ok(letter @ ..0x80) = u8::try_from(Folding::Unicode.fold(c.into())[0]) {
                assert!(leads_folding_to(letter).contains(&c.encode_utf8(&mut [0; 4]).as_bytes()[0]), "{c}");
            }
        }
    }
}
