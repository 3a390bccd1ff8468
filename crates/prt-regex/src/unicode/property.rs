//! The properties behind `\w`, POSIX classes and the common `\p{...}`, from `core::char` and small tables.

use alloc::{rc::Rc, string::String, vec::Vec};

use super::tables::{self, listed};
use crate::class::{Class, SetOperator};

#[derive(Clone)]
pub enum Property {
    Any,
    Ascii,
    Alpha,
    Alnum,
    Blank,
    Cased,
    Control,
    Digit,
    Graph,
    HexDigit,
    Lower,
    Print,
    PosixPunct,
    Space,
    Upper,
    Vertical,
    Word,
    Letter,
    CasedLetter,
    LowercaseLetter,
    UppercaseLetter,
    Mark,
    Number,
    Punctuation,
    /// From the resolver: the sorted starts and ends of its ranges, as in `tables`.
    Listed(Rc<[u32]>),
    /// From `(?[ ])`: each class is joined to those before it, and the first to the empty set.
    Combined(Rc<[(SetOperator, Class)]>),
}

/// Whether the engine knows `\p{name}` without a resolver.
pub fn has_built_in_property(name: &str) -> bool {
    Property::named(name).is_some()
}

/// The inclusive ranges of such a property. It tries every code point, so it is slow.
pub fn built_in_property(name: &str, ignore_case: bool) -> Option<Vec<(u32, u32)>> {
    let (property, ascii_only) = Property::named(name)?;
    let property = if ignore_case { property.ignoring_case() } else { property };
    let mut ranges: Vec<(u32, u32)> = Vec::new();
    for code in (0..=if ascii_only { 0x7F } else { char::MAX.into() }).filter(|&code| property.contains(code)) {
        match ranges.last_mut() {
            Some((_, last)) if *last + 1 == code => *last = code,
            _ => ranges.push((code, code)),
        }
    }
    Some(ranges)
}

impl Property {
    pub fn from_ranges(mut ranges: Vec<(u32, u32)>) -> Self {
        // A heap sorts in far less code than `sort` does.
        ranges = alloc::collections::BinaryHeap::from(ranges).into_sorted_vec();
        let mut edges = Vec::new();
        for (low, high) in ranges {
            let after = high.saturating_add(1);
            match edges.last_mut() {
                Some(end) if low <= *end => *end = after.max(*end),
                _ => edges.extend([low, after]),
            }
        }
        Self::Listed(edges.into())
    }

    /// The property of `[:name:]`.
    pub fn posix(name: &str) -> Option<Self> {
        Some(match name {
            "alpha" => Self::Alpha,
            "alnum" => Self::Alnum,
            "ascii" => Self::Ascii,
            "blank" => Self::Blank,
            "cntrl" => Self::Control,
            "digit" => Self::Digit,
            "graph" => Self::Graph,
            "lower" => Self::Lower,
            "print" => Self::Print,
            "punct" => Self::PosixPunct,
            "space" => Self::Space,
            "upper" => Self::Upper,
            "word" => Self::Word,
            "xdigit" => Self::HexDigit,
            _ => return None,
        })
    }

    /// The property of `\p{name}`, matched loosely, and whether it is cut down to ASCII.
    pub fn named(name: &str) -> Option<(Self, bool)> {
        let loose: String = name.chars().filter(|c| !matches!(c, ' ' | '\t'..='\r' | '_' | '-')).collect();
        let loose = loose.to_ascii_lowercase();
        let bare = loose.strip_prefix("is").unwrap_or(&loose);
        if let Some(name) = bare.strip_prefix("posix") {
            return Some((Self::posix(name)?, true));
        }
        let property = match bare {
            "perlword" => return Some((Self::Word, true)),
            "perlspace" => return Some((Self::Space, true)),
            "ahex" | "asciihexdigit" => return Some((Self::HexDigit, true)),
            "l" if name.ends_with('_') => Self::CasedLetter,
            "l" | "letter" => Self::Letter,
            "lc" | "l&" | "casedletter" => Self::CasedLetter,
            "lu" | "uppercaseletter" => Self::UppercaseLetter,
            "ll" | "lowercaseletter" => Self::LowercaseLetter,
            "m" | "mark" => Self::Mark,
            "n" | "number" => Self::Number,
            "nd" | "decimalnumber" => Self::Digit,
            "p" | "punct" | "punctuation" => Self::Punctuation,
            "cc" | "control" => Self::Control,
            "any" => Self::Any,
            "alphabetic" => Self::Alpha,
            "cased" => Self::Cased,
            "uppercase" => Self::Upper,
            "lowercase" => Self::Lower,
            "whitespace" | "wspace" | "spaceperl" | "xperlspace" => Self::Space,
            "horizspace" => Self::Blank,
            "vertspace" => Self::Vertical,
            "hex" | "hexdigit" => Self::HexDigit,
            "combiningmark" => Self::Mark,
            _ => Self::posix(bare.strip_prefix("xposix").unwrap_or(bare))?,
        };
        Some((property, false))
    }

    /// What the property means under `/i`.
    pub fn ignoring_case(self) -> Self {
        match self {
            Self::Upper | Self::Lower => Self::Cased,
            Self::UppercaseLetter | Self::LowercaseLetter => Self::CasedLetter,
            other => other,
        }
    }

    /// The members up to 255 of the three properties that nearly every pattern uses.
    pub fn latin1_ranges(&self) -> Option<&'static [(u8, u8)]> {
        match self {
            Self::Digit => Some(&[(b'0', b'9')]),
            Self::Space => Some(&[(b'\t', b'\r'), (b' ', b' '), (0x85, 0x85), (0xA0, 0xA0)]),
            #[rustfmt::skip]
Self::Word => Some(&[
                (b'0', b'9'), (b'A', b'Z'), (b'_', b'_'), (b'a', b'z'),
                (0xAA, 0xAA), (0xB5, 0xB5), (0xBA, 0xBA), (0xC0, 0xD6), (0xD8, 0xF6), (0xF8, 0xFF),
            ]),
            _ => None,
        }
    }

    pub fn contains(&self, code: u32) -> bool {
        let c = match (self, char::from_u32(code)) {
            (_, Some(c)) => c,
            (Self::Listed(_) | Self::Combined(_), None) => char::REPLACEMENT_CHARACTER,
            _ => return matches!(self, Self::Any) && code <= 0x10FFFF,
        };
        let wide = |table| !c.is_ascii() && listed(table, code);
        match self {
            Self::Any => true,
            Self::Ascii => c.is_ascii(),
            Self::Alpha => c.is_alphabetic(),
            Self::Alnum => c.is_alphabetic() || Self::Digit.contains(code),
            Self::Blank => c.is_whitespace() && !Self::Vertical.contains(code),
            Self::Cased => c.is_lowercase() || c.is_uppercase() || wide(tables::TITLECASE),
            Self::Control => c.is_control(),
            Self::Digit => c.is_ascii_digit() || wide(tables::DIGIT),
            Self::Graph => !c.is_whitespace() && !c.is_control() && !wide(tables::UNASSIGNED),
            Self::HexDigit => {
                c.is_ascii_hexdigit() || matches!(code, 0xFF10..=0xFF19 | 0xFF21..=0xFF26 | 0xFF41..=0xFF46)
            }
            Self::Lower => c.is_lowercase(),
            Self::Print => !c.is_control() && !matches!(code, 0x2028 | 0x2029) && !wide(tables::UNASSIGNED),
            Self::PosixPunct => c.is_ascii_punctuation() || wide(tables::PUNCTUATION),
            Self::Space => c.is_whitespace(),
            Self::Upper => c.is_uppercase(),
            Self::Vertical => matches!(code, 0x0A..=0x0D | 0x85 | 0x2028 | 0x2029),
            Self::Word if c.is_ascii() => c == '_' || c.is_ascii_alphanumeric(),
            Self::Word => Self::Alnum.contains(code) || wide(tables::MARK) || wide(tables::CONNECTOR),
            Self::Letter => {
                c.is_alphabetic() && !c.is_numeric() && !wide(tables::MARK) && !wide(tables::ALPHABETIC_SYMBOL)
            }
            Self::CasedLetter => Self::Cased.contains(code) && !wide(tables::OTHER_CASED),
            Self::LowercaseLetter => c.is_lowercase() && !wide(tables::OTHER_CASED),
            Self::UppercaseLetter => c.is_uppercase() && !wide(tables::OTHER_CASED),
            Self::Mark => wide(tables::MARK),
            Self::Number => c.is_numeric(),
            Self::Punctuation => listed(tables::PUNCTUATION, code),
            Self::Combined(terms) => {
                terms.iter().fold(false, |left, (operator, class)| operator.apply(left, class.contains(code)))
            }
            Self::Listed(edges) => listed(edges, code),
        }
    }
}
