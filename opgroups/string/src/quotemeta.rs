//! `quotemeta`.

use crate::operand::{Rules, build, rules_for, take_str};
use libprt::{
    Args, Interp, Res, Str, Value,
    bytecode::{HintBits, utf8},
};

/// What is quoted above ASCII under Unicode's rules: pattern syntax, spaces, controls and ignorable characters.
#[rustfmt::skip]
const QUOTED: [(u32, u32); 35] = [
    (0x80, 0xA7), (0xA9, 0xA9), (0xAB, 0xAE), (0xB0, 0xB1), (0xB6, 0xB6), (0xBB, 0xBB), (0xBF, 0xBF), (0xD7, 0xD7),
    (0xF7, 0xF7), (0x34F, 0x34F), (0x61C, 0x61C), (0x115F, 0x1160), (0x1680, 0x1680), (0x17B4, 0x17B5),
    (0x180B, 0x180F), (0x2000, 0x203E), (0x2041, 0x2053), (0x2055, 0x206F), (0x2190, 0x245F), (0x2500, 0x2775),
    (0x2794, 0x2BFF), (0x2E00, 0x2E7F), (0x3000, 0x3003), (0x3008, 0x3020), (0x3030, 0x3030), (0x3164, 0x3164),
    (0xFD3E, 0xFD3F), (0xFE00, 0xFE0F), (0xFE45, 0xFE46), (0xFEFF, 0xFEFF), (0xFFA0, 0xFFA0), (0xFFF0, 0xFFF8),
    (0x1_BCA0, 0x1_BCA3), (0x1_D173, 0x1_D17A), (0xE_0000, 0xE_0FFF),
];

pub fn quotemeta(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut text = take_str(ip, args, 0)?;

    let rules = if text.bytes().is_ascii() { Rules::Ascii } else { rules_for(ip, &mut text) };
    // Any locale may make the characters up to 255 special.
    let in_locale = rules != Rules::Ascii && ip.context().pragmas.hints.bits.contains(HintBits::LOCALE);
    let (bytes, is_utf8) = (text.bytes(), text.is_utf8());
    let is_listed = |code: u64| {
        let range = QUOTED.get(QUOTED.partition_point(|&(_, high)| u64::from(high) < code));
        (in_locale && code <= 0xFF) || range.is_some_and(|&(low, _)| u64::from(low) <= code)
    };
    let quoted = if rules == Rules::Ascii {
        quote_bytes(&text)
    } else {
        quote(&text, |at, byte| match byte {
            ..0x80 => IS_NOT_WORD[usize::from(byte)],
            _ if is_utf8 && utf8::is_continuation(byte) => false,
            _ => utf8::chars(&bytes[at..], is_utf8).next().is_some_and(is_listed),
        })
    };
    Ok(quoted.into())
}

/// See [`libprt::Shortcut`].
pub fn shortcut(operands: &[&Value]) -> Option<Value> {
    Some(quote_bytes(operands.first()?.as_str().filter(|text| text.bytes().is_ascii())?).into())
}

fn quote_bytes(text: &Str) -> Str {
    let is_not_word = |byte: u8| IS_NOT_WORD[usize::from(byte)];
    if text.bytes().iter().copied().any(is_not_word) { quote(text, |_, byte| is_not_word(byte)) } else { text.clone() }
}

/// `needs_quoting` is given each byte and its offset.
#[inline(always)]
fn quote(text: &Str, needs_quoting: impl Fn(usize, u8) -> bool) -> Str {
    build(2 * text.len(), text.is_utf8(), |out| {
        text.bytes().iter().enumerate().fold(0, |len, (at, &byte)| {
            if needs_quoting(at, byte) {
                out[len..len + 2].copy_from_slice(&[b'\\', byte]);
                return len + 2;
            }
            out[len] = byte;
            len + 1
        })
    })
}

static IS_NOT_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0_u8);
    while byte < 0x80 {
        table[byte as usize] = !byte.is_ascii_alphanumeric() && byte != b'_';
        byte += 1;
    }
    table
};
