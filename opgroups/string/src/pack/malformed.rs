//! Decodes UTF-8 that may be malformed, and says what is wrong with it.

use alloc::{format, string::String, vec::Vec};
use libprt::{Interp, Res, Warning, bytecode::utf8};

/// The first character of `bytes`, which must not be empty, and its length. A malformed one warns, and is U+FFFD.
pub fn decode_or_warn(ip: &mut Interp, bytes: &[u8], user: &str) -> Res<(u64, usize)> {
    let lead = bytes[0];
    let needed = match lead {
        ..0x80 => return Ok((lead.into(), 1)),
        0xFF => 13,
        _ => lead.leading_ones() as usize,
    };
    let available = &bytes[..needed.min(bytes.len())];
    let got = 1 + available[1..].iter().take_while(|&&byte| utf8::is_continuation(byte)).count();
    // The largest character that starts so shows whether all that do are overlong.
    let mut largest = [0xBF; 13];
    largest[..got].copy_from_slice(&available[..got]);
    let is_overlong = needed > 1 && !utf8::is_well_formed(&largest[..needed]);
    let overflows = lead == 0xFF && available[1..got] > [0x80, 0x87, 0xC0][..];
    if needed > 1 && got == needed && !is_overlong && !overflows {
        return Ok((utf8::decode(available).map_or(0, |(code, _)| code), got));
    }
    let mut problems = Vec::new();
    problems.extend(overflows.then(|| "overflows".into()));
    if needed == 1 {
        problems.push(format!("unexpected continuation byte {lead:#04x}, with no preceding start byte"));
    }
    let len = available.len();
    if len < needed {
        problems.push(format!("too short; {len} byte{} available, need {needed}", if len == 1 { "" } else { "s" }));
    }
    if let Some(stray) = available.get(got) {
        let distance = if got == 1 { "immediately".into() } else { format!("{got} bytes") };
        problems.push(format!("unexpected non-continuation byte {stray:#04x}, {distance} after start byte {lead:#04x}; need {needed} bytes, got {got}"));
    }
    problems.extend(is_overlong.then(|| "overlong; it has a shorter form".into()));
    let shown: String = available.iter().map(|byte| format!("\\x{byte:02x}")).collect();
    for problem in problems {
        ip.warn(Warning::Utf8, format_args!("Malformed UTF-8 character: {shown} ({problem}) in {user}"))?;
    }
    Ok((char::REPLACEMENT_CHARACTER.into(), got))
}
