//! `lc`, `uc`, `fc`, `lcfirst` and `ucfirst`.
//!
//! Title case and folding are derived from the two mappings that `core::char` has.

use crate::{
    operand::{Rules, rules_for, take_str},
    state::State,
};
use alloc::{boxed::Box, format, string::String};
use core::cell::{Cell, OnceCell};
use libprt::{Args, Interp, Res, Str, Value, Warning, bytecode::utf8};

const IOTA_SUBSCRIPT: u64 = 0x345;

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Lower,
    Upper,
    Title,
    Fold,
}

/// For each [`Case`], what the characters of one or two bytes of UTF-8 have been found to turn into.
/// Text keeps to a few letters, and a look in Unicode's tables is slow.
#[derive(Default)]
pub struct Mappings([OnceCell<Box<[Cell<u16>]>>; 4]);

/// In [`Mappings`]: the character has not been met, or it turns into something of another length.
const UNKNOWN: u16 = u16::MAX - 1;
const IRREGULAR: u16 = u16::MAX;

pub fn lc(ip: &mut Interp, args: Args) -> Res<Value> {
    map_all(ip, args, Case::Lower, "lc")
}

pub fn uc(ip: &mut Interp, args: Args) -> Res<Value> {
    map_all(ip, args, Case::Upper, "uc")
}

pub fn fc(ip: &mut Interp, args: Args) -> Res<Value> {
    map_all(ip, args, Case::Fold, "fc")
}

pub fn lcfirst(ip: &mut Interp, args: Args) -> Res<Value> {
    map_first(ip, args, Case::Lower, "lcfirst")
}

pub fn ucfirst(ip: &mut Interp, args: Args) -> Res<Value> {
    map_first(ip, args, Case::Title, "ucfirst")
}

fn map_all(ip: &mut Interp, args: Args, case: Case, op: &str) -> Res<Value> {
    let mut text = take_str(ip, args, 0)?;
    case.map_ascii(text.bytes_mut());
    let rules = if text.bytes().is_ascii() { Rules::Ascii } else { rules_for(ip, &mut text) };
    if rules == Rules::Ascii {
        return Ok(text.into());
    }
    let done = if rules == Rules::Unicode { case.map_in_place(&State::of(ip).cases, &mut text) } else { 0 };
    if done == text.len() {
        return Ok(text.into());
    }
    let mut mapped = Str::with_capacity(text.len(), text.is_utf8());
    let (front, mut rest) = text.bytes().split_at(done);
    mapped.push_bytes(front);
    loop {
        let (ascii, others) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii()).count());
        mapped.push_bytes(ascii);
        let Some((code, len)) = first_char(others, text.is_utf8()) else { return Ok(mapped.into()) };
        rest = &others[len..];
        if code == IOTA_SUBSCRIPT && case == Case::Upper {
            // It becomes a letter, so the accents after it must first go to the letter that they belong to.
            while let Some((accent @ 0x300..=0x36F, len)) =
                utf8::decode(rest).filter(|&(code, _)| code != IOTA_SUBSCRIPT)
            {
                mapped.push_char(accent);
                rest = &rest[len..];
            }
        }
        case.push_under(rules, ip, code, &mut mapped, op)?;
    }
}

fn map_first(ip: &mut Interp, args: Args, case: Case, op: &str) -> Res<Value> {
    let mut text = take_str(ip, args, 0)?;
    if text.bytes().first().is_some_and(u8::is_ascii) {
        case.map_ascii(&mut text.bytes_mut()[..1]);
    } else if let Some((code, len)) = first_char(text.bytes(), text.is_utf8())
        && let rules @ (Rules::Locale | Rules::Unicode) = rules_for(ip, &mut text)
    {
        if rules == Rules::Unicode {
            let mut first = text.slice(0..len);
            if case.map_in_place(&State::of(ip).cases, &mut first) == len {
                text.bytes_mut()[..len].copy_from_slice(first.bytes());
                return Ok(text.into());
            }
        }
        let mut mapped = Str::with_capacity(text.len(), text.is_utf8());
        case.push_under(rules, ip, code, &mut mapped, op)?;
        mapped.push_chars(&text.bytes()[len..], text.is_utf8());
        return Ok(mapped.into());
    }
    Ok(text.into())
}

fn first_char(bytes: &[u8], is_utf8: bool) -> Option<(u64, usize)> {
    if is_utf8 { utf8::decode(bytes) } else { Some((u64::from(*bytes.first()?), 1)) }
}

impl Case {
    #[inline]
    fn map_ascii(self, bytes: &mut [u8]) {
        match self {
            Self::Upper | Self::Title => bytes.make_ascii_uppercase(),
            Self::Lower | Self::Fold => bytes.make_ascii_lowercase(),
        }
    }

    /// Maps the characters beyond ASCII up to the first whose length would change, and gives how many bytes are done.
    fn map_in_place(self, mappings: &Mappings, text: &mut Str) -> usize {
        let known =
            &mappings.0[self as usize].get_or_init(|| (0..0x800).map(|_| Cell::new(UNKNOWN)).collect())[..0x800];
        let mapping = |code: u16| {
            let slot = &known[usize::from(code)];
            if slot.get() == UNKNOWN {
                slot.set(self.regular_mapping(code));
            }
            slot.get()
        };
        let (is_utf8, bytes, mut at) = (text.is_utf8(), text.bytes_mut(), 0);
        if !is_utf8 {
            let is_irregular = |byte: &mut u8| u8::try_from(mapping((*byte).into())).map(|new| *byte = new).is_err();
            return bytes.iter_mut().position(is_irregular).unwrap_or(bytes.len());
        }
        loop {
            at += match &mut bytes[at..] {
                rest @ [..0x80, ..] => rest.first_chunk().map_or(1, |&word| {
                    (u64::from_le_bytes(word) & 0x8080_8080_8080_8080).trailing_zeros() as usize / 8
                }),

                [lead @ 0xC2..0xE0, last @ 0x80..0xC0, ..] => {
                    let new @ ..0x800 = mapping(u16::from(*lead & 0x1F) << 6 | u16::from(*last & 0x3F)) else {
                        return at;
                    };
                    (*lead, *last) = (0xC0 | (new >> 6) as u8, 0x80 | new as u8 & 0x3F);
                    2
                }
                // Dashes, quotation marks, kana and ideographs.
                [0xE2, 0x80, 0x80..0xC0, ..] | [0xE3..=0xE9, 0x80..0xC0, 0x80..0xC0, ..] => 3,
                _ => return at,
            };
        }
    }

    #[cold]
    fn regular_mapping(self, code: u16) -> u16 {
        let (mut count, mut last) = (0, 0);
        if let Some(letter) = char::from_u32(code.into()).filter(|_| u64::from(code) != IOTA_SUBSCRIPT) {
            self.map(letter, &mut |new| (count, last) = (count + 1, u32::from(new)));
        }
        if count == 1 && last < 0x800 && (last < 0x80) == (code < 0x80) { last as u16 } else { IRREGULAR }
    }

    fn map(self, letter: char, push: &mut dyn FnMut(char)) {
        match self {
            // The CJK blocks are common, large and without case.
            _ if ('\u{2E00}'..'\u{A640}').contains(&letter) => push(letter),
            Self::Lower => letter.to_lowercase().for_each(push),
            Self::Upper => letter.to_uppercase().for_each(push),
            Self::Title => title(letter, push),
            Self::Fold => fold(letter, push),
        }
    }

    #[inline]
    fn push_under(self, rules: Rules, ip: &mut Interp, code: u64, out: &mut Str, op: &str) -> Res<()> {
        if rules == Rules::Locale { self.push_in_locale(ip, code, out, op) } else { self.push(ip, code, out, op) }
    }

    /// The locale decides the characters up to 255, so no other may turn into one of those.
    #[cold]
    fn push_in_locale(self, ip: &mut Interp, code: u64, out: &mut Str, op: &str) -> Res<()> {
        let mut mapped = Str::EMPTY;
        if code > 0xFF {
            self.push(ip, code, &mut mapped, op)?;
        } else {
            mapped.push_char(code);
        }
        if code > 0xFF && mapped.chars().any(|code| code <= 0xFF) {
            let kept: &[u64] = match (self, code) {
                (Self::Fold, 0x1E9E) => &[0x17F, 0x17F],
                (Self::Fold, 0xFB05) => &[0xFB06],
                _ => &[code],
            };
            let shown: String = kept.iter().map(|code| format!("\\x{{{code:X}}}")).collect();
            kept.iter().for_each(|&code| out.push_char(code));
            return ip.warn(
                Warning::Locale,
                format_args!("Can't do {op}(\"\\x{{{code:X}}}\") on non-UTF-8 locale; resolved to \"{shown}\"."),
            );
        }
        out.push_str(&mapped);
        Ok(())
    }

    fn push(self, ip: &mut Interp, code: u64, out: &mut Str, op: &str) -> Res<()> {
        let Some(letter) = u32::try_from(code).ok().and_then(char::from_u32) else {
            out.push_char(code);
            return warn_caseless(ip, code, op);
        };
        self.map(letter, &mut |letter| out.push_char(letter.into()));
        Ok(())
    }
}

#[cold]
fn warn_caseless(ip: &mut Interp, code: u64, op: &str) -> Res<()> {
    let (category, kind) = match code {
        ..0x11_0000 => (Warning::Surrogate, "UTF-16 surrogate U+"),
        _ => (Warning::NonUnicode, "non-Unicode code point 0x"),
    };
    ip.warn(category, format_args!("Operation \"{op}\" returns its argument for {kind}{code:04X}"))
}

fn title(letter: char, push: &mut dyn FnMut(char)) {
    let code = u32::from(letter);
    let single = match code {
        // Digraphs such as `dž` come in threes: upper, title and lower.
        0x1C4..=0x1CC => 0x1C5 + (code - 0x1C4) / 3 * 3,
        0x1F1..=0x1F3 => 0x1F2,
        // Georgian has capitals, but not at the start of a word.
        0x10D0..=0x10FF => code,
        // Greek vowels keep an iota that is written beneath them.
        0x1F80..=0x1FAF => code | 8,
        0x1FB3 | 0x1FBC | 0x1FC3 | 0x1FCC | 0x1FF3 | 0x1FFC => code & !0xF | 0xC,
        0x149 => return letter.to_uppercase().for_each(push),
        _ => {
            for (position, upper) in letter.to_uppercase().enumerate() {
                match upper {
                    _ if position == 0 => push(upper),
                    '\u{399}' => push('\u{345}'),
                    _ => upper.to_lowercase().for_each(&mut *push),
                }
            }
            return;
        }
    };
    push(char::from_u32(single).unwrap_or(letter));
}

fn fold(letter: char, push: &mut dyn FnMut(char)) {
    match letter {
        'ı' => push(letter),
        'ẞ' => "ss".chars().for_each(push),
        // Cherokee folds to its capitals, which were encoded first.
        '\u{13A0}'..='\u{13FD}' | '\u{AB70}'..='\u{ABBF}' => letter.to_uppercase().for_each(push),
        _ => letter.to_uppercase().for_each(|upper| upper.to_lowercase().for_each(&mut *push)),
    }
}
