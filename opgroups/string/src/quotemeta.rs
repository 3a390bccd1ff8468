//! `quotemeta`.

use crate::operand::{Rules, build, rules_for, take_str};
use libprt::{
    Args, Interp, Res, Value,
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
        (in_locale && code <= 0xFF) || QUOTED.iter().any(|&(low, high)| (low.into()..=high.into()).contains(&code))
    };
    let needs_quoting = |at: usize| match bytes[at] {
        byte @ ..0x80 => !(byte.is_ascii_alphanumeric() | (byte == b'_')),
        _ if rules == Rules::Ascii => true,
        byte if is_utf8 && utf8::is_continuation(byte) => false,
        _ => utf8::chars(&bytes[at..], is_utf8).next().is_some_and(is_listed),
    };
    let quoted = build(2 * bytes.len(), is_utf8, |out| {
        (0..bytes.len()).fold(0, |len, at| {
            let place = len + usize::from(needs_quoting(at));
            out[len] = b'\\';
            out[place] = bytes[at];
            place + 1
        })
    });
    Ok(quoted.into())
}
