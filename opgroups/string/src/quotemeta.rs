//! `quotemeta`.

use crate::operand::{follows_unicode, take_str};
use libprt::{Args, Interp, Res, Str, Value};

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
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let clean = text.bytes().iter().take_while(|&&byte| is_word(byte)).count();
    if clean == text.len() {
        return Ok(text.into());
    }
    let is_unicode = !text.bytes().is_ascii() && follows_unicode(ip, &mut text);
    let mut quoted = Str::with_capacity(text.len() + (text.len() - clean).div_ceil(4), text.is_utf8());
    for code in text.chars() {
        let needs_quoting = match code {
            ..0x80 => !is_word(code as u8),
            _ => !is_unicode || QUOTED.iter().any(|&(low, high)| (low.into()..=high.into()).contains(&code)),
        };
        if needs_quoting {
            quoted.push_bytes(b"\\");
        }
        quoted.push_char(code);
    }
    Ok(quoted.into())
}
