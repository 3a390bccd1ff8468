//! MIME::Base64 and MIME::QuotedPrint (RFC 2045).

use crate::arguments;
use alloc::vec::Vec;
use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose},
};
use libprt::{Args, Interp, NativeSub, Res, Str, Value};

const HEX: &[u8; 16] = b"0123456789ABCDEF";
const LINE_LEN: usize = 76;
const BYTES_PER_LINE: usize = LINE_LEN / 4 * 3;

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("MIME::Base64::encode_base64", encode_base64).prototype("$;$"),
    NativeSub::new("MIME::Base64::decode_base64", decode_base64).prototype("$"),
    NativeSub::new("MIME::Base64::encoded_base64_length", |ip, args| {
        let (len, line_end) = (arguments::bytes(ip, args, 0)?.len(), line_end(ip, args)?);
        Ok((len.div_ceil(3) * 4 + len.div_ceil(BYTES_PER_LINE) * line_end.len()).into())
    })
    .prototype("$;$"),
    NativeSub::new("MIME::Base64::decoded_base64_length", |ip, args| {
        Ok((digits(&ip.arg_str(args, 0)?).len() * 3 / 4).into())
    })
    .prototype("$"),
    NativeSub::new("MIME::QuotedPrint::encode_qp", encode_quoted).prototype("$;$$"),
    NativeSub::new("MIME::QuotedPrint::decode_qp", decode_quoted).prototype("$"),
];

fn line_end(ip: &mut Interp, args: Args) -> Res<Str> {
    if ip.arg(args, 1).is_undef() { Ok("\n".into()) } else { ip.arg_str(args, 1) }
}

fn encode_base64(ip: &mut Interp, args: Args) -> Res<Value> {
    let (bytes, line_end) = (arguments::bytes(ip, args, 0)?, line_end(ip, args)?);
    let digits = general_purpose::STANDARD.encode(bytes.bytes());
    let mut out = Str::with_capacity(digits.len() + digits.len().div_ceil(LINE_LEN) * line_end.len(), false);
    for line in digits.as_bytes().chunks(LINE_LEN) {
        out.push_bytes(line);
        out.push_bytes(line_end.bytes());
    }
    Ok(out.into())
}

/// The Base64 digits before any padding, without a last one that makes no byte.
fn digits(text: &Str) -> Vec<u8> {
    let is_digit = |byte: &u8| (byte | 0x20).is_ascii_lowercase() | (b'/'..=b'9').contains(byte) | (*byte == b'+');
    let body = &text.bytes()[..memchr::memchr(b'=', text.bytes()).unwrap_or(text.len())];
    let mut digits = Vec::with_capacity(body.len());
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', body).chain([body.len()]) {
        let line = body[start..end].trim_ascii_end();
        // Without an early exit, this is checked many bytes at a time.
        if line.iter().fold(true, |all, byte| all & is_digit(byte)) {
            digits.extend_from_slice(line)
        } else {
            digits.extend(line.iter().filter(|byte| is_digit(byte)))
        }
        start = end + 1;
    }
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    digits
}

fn decode_base64(ip: &mut Interp, args: Args) -> Res<Value> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&alphabet::STANDARD, general_purpose::NO_PAD.with_decode_allow_trailing_bits(true));
    Ok(LENIENT.decode(digits(&ip.arg_str(args, 0)?)).unwrap_or_default().as_slice().into())
}

fn encode_quoted(ip: &mut Interp, args: Args) -> Res<Value> {
    let (text, line_end) = (arguments::bytes(ip, args, 0)?, line_end(ip, args)?);
    let (text, line_end) = (text.bytes(), line_end.bytes());
    let is_binary = line_end.is_empty() || ip.is_true(&ip.arg(args, 2))?;
    let is_printable = |byte: u8| matches!(byte, b'\t' | b' '..=b'~') && byte != b'=';
    let (mut out, mut column, mut blanks_end, mut next) =
        (Vec::with_capacity(text.len() + text.len() / 8 + 8), 0, 0, 0);
    loop {
        // What is printable, fits on the line and ends in no blank is copied in one piece.
        let fitting = &text[next..text.len().min(next + (LINE_LEN - 1).saturating_sub(column))];
        let run = fitting[..fitting.iter().take_while(|&&byte| is_printable(byte)).count()].trim_ascii_end();
        out.extend_from_slice(run);
        let at = next + run.len();
        (column, next) = (column + run.len(), at + 1);
        let Some(&byte) = text.get(at) else { break };
        if byte == b'\n' && !is_binary {
            out.extend(line_end);
            column = 0;
            continue;
        }
        if at >= blanks_end {
            blanks_end = at + text[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        }
        let is_trailing_blank = at < blanks_end && matches!(text.get(blanks_end), None | Some(b'\n'));
        let is_plain = is_printable(byte) && !is_trailing_blank;
        let width = if is_plain { 1 } else { 3 };
        // The last column is for the `=` of a soft break, unless the line ends there anyway.
        let room = LINE_LEN - usize::from(is_binary || text.get(at + 1) != Some(&b'\n'));
        if column + width > room && !line_end.is_empty() {
            out.extend(b"=".iter().chain(line_end));
            column = 0;
        }
        if is_plain {
            out.push(byte)
        } else {
            out.extend([b'=', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]])
        }
        column += width;
    }
    if column > 0 && !line_end.is_empty() {
        out.extend(b"=".iter().chain(line_end));
    }
    Ok(out.as_slice().into())
}

fn decode_quoted(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = ip.arg_str(args, 0)?;
    let (mut out, mut start) = (Vec::with_capacity(text.len()), 0);
    for end in memchr::memchr_iter(b'\n', text.bytes()).map(|at| at + 1).chain([text.len()]) {
        let line = &text.bytes()[core::mem::replace(&mut start, end)..end];
        let ended = line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n"));
        let mut rest = ended.unwrap_or(line);
        while let ([shorter @ .., b' ' | b'\t'], Some(_)) = (rest, ended) {
            rest = shorter;
        }
        let continued = ended.and(rest.strip_suffix(b"="));
        rest = continued.unwrap_or(rest);
        while let Some(at) = memchr::memchr(b'=', rest) {
            let digit = |offset: usize| char::from(*rest.get(at + offset)?).to_digit(16);
            let escaped = digit(1).zip(digit(2));
            out.extend_from_slice(&rest[..at]);
            out.push(escaped.map_or(b'=', |(high, low)| (high << 4 | low) as u8));
            rest = &rest[at + escaped.map_or(1, |_| 3)..];
        }
        out.extend_from_slice(rest);
        out.extend((ended.is_some() && continued.is_none()).then_some(b'\n'));
    }
    Ok(out.as_slice().into())
}
