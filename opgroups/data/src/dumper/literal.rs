//! Strings, keys, globs and patterns as Perl source.

use super::Style;
use core::fmt::Write;
use libprt::{Glob, Str};

/// Whether Perl reads these digits back as the same text, on any machine.
pub fn is_small_integer(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    text == b"0" || (matches!(digits, [b'1'..=b'9', ..]) && digits.len() <= 9 && digits.iter().all(u8::is_ascii_digit))
}

fn is_identifier(text: &[u8]) -> bool {
    text.first().is_some_and(|first| !first.is_ascii_digit())
        && text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

pub fn string(out: &mut Str, text: &Str, style: &Style) {
    if style.double_quotes || (text.is_utf8() && !text.bytes().is_ascii()) {
        double_quoted(out, text, style.double_quotes);
    } else {
        single_quoted(out, text);
    }
}

pub fn key(out: &mut Str, key: &Str, style: &Style) {
    if !style.quote_keys && (is_small_integer(key.bytes()) || is_identifier(key.bytes())) {
        out.push_bytes(key.bytes());
    } else {
        string(out, key, style);
    }
}

pub fn single_quoted(out: &mut Str, text: &Str) {
    out.push_bytes(b"'");
    let is_utf8 = text.is_utf8() && !text.bytes().is_ascii();
    for piece in text.bytes().split_inclusive(|byte| matches!(byte, b'\'' | b'\\')) {
        match piece {
            [plain @ .., special @ (b'\'' | b'\\')] => {
                out.push_chars(plain, is_utf8);
                out.push_bytes(&[b'\\', *special]);
            }
            _ => out.push_chars(piece, is_utf8),
        }
    }
    out.push_bytes(b"'");
}

pub fn double_quoted(out: &mut Str, text: &Str, escapes_controls: bool) {
    out.push_bytes(b"\"");
    let mut codes = text.chars().peekable();
    while let Some(code) = codes.next() {
        let digit_follows = codes.peek().is_some_and(|next| (0x30..=0x39).contains(next));
        // Writing to a `Str` cannot fail.
        let _ = match u8::try_from(code).unwrap_or(0xFF) {
            0x80.. if text.is_utf8() => write!(out, "\\x{{{code:x}}}"),
            byte @ (b'"' | b'\\' | b'$' | b'@') => write!(out, "\\{}", char::from(byte)),
            byte if !escapes_controls || matches!(byte, b' '..=b'~') => out.write_char(byte.into()),
            byte @ (7..=10 | 12 | 13) => write!(out, "\\{}", &"abtn fr"[usize::from(byte - 7)..][..1]),
            27 => out.write_str("\\e"),
            _ if digit_follows => write!(out, "\\{code:03o}"),
            _ => write!(out, "\\{code:o}"),
        };
    }
    out.push_bytes(b"\"");
}

pub fn glob(glob: &Glob, style: &Style) -> Str {
    let full_name = glob.full_name();
    let start = if full_name.bytes().starts_with(b"main::") { 4 } else { 0 };
    let (name, mut out) = (full_name.slice(start..full_name.len()), Str::from("*"));
    let text = name.to_text();
    let words = text.strip_prefix("::").unwrap_or(&text);
    if words.strip_suffix("::").unwrap_or(words).split("::").all(|word| is_identifier(word.as_bytes())) {
        out.push_str(&name);
    } else {
        out.push_bytes(b"{");
        string(&mut out, &name, style);
        out.push_bytes(b"}");
    }
    out
}

/// `qr/.../flags`, from the pattern's source and modifiers.
pub fn pattern(out: &mut Str, source: &Str, modifiers: &Str) {
    out.push_bytes(b"qr/");
    let mut is_escaped = false;
    for code in source.chars() {
        if code > 0x7F && source.is_utf8() {
            out.truncate(out.len() - usize::from(is_escaped));
            let _ = write!(out, "\\x{{{code:x}}}");
        } else {
            out.push_bytes(if code == b'/'.into() && !is_escaped { b"\\" } else { b"" });
            out.push_char(code);
        }
        is_escaped = code == b'\\'.into() && !is_escaped;
    }
    out.push_bytes(b"/");
    out.push_str(modifiers);
}
