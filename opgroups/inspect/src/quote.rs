//! B's subs that write a string as a literal of Perl or C.

use core::fmt::Write;
use libprt::{Args, Interp, NativeSub, Res, Str, Value};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("B::perlstring", |ip, args| literal(ip, args, Style::Perl)),
    NativeSub::new("B::cstring", |ip, args| literal(ip, args, Style::C)),
    NativeSub::new("B::cchar", |ip, args| literal(ip, args, Style::Character)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Perl,
    C,
    Character,
}

fn literal(ip: &mut Interp, args: Args, style: Style) -> Res<Value> {
    if ip.arg(args, 0).is_undef() && style != Style::Character {
        return Ok("0".into());
    }
    let mut text = ip.arg_str(args, 0)?;
    let quote = if style == Style::Character { b'\'' } else { b'"' };
    if style == Style::Character {
        text = Str::new(&[text.bytes().first().copied().unwrap_or(0)], false);
    } else if style == Style::C {
        text.set_utf8(false);
    }
    let (mut out, mut rest) = (Str::new(&[quote], false), text.chars());
    while let Some(code) = rest.next() {
        // Writing to a `Str` cannot fail.
        let _ = match u8::try_from(code).unwrap_or(0xFF) {
            0x80.. if text.is_utf8() => write!(out, "\\x{{{code:x}}}"),
            byte @ (b'$' | b'@') if style == Style::Perl => write!(out, "\\{}", char::from(byte)),
            byte if byte == quote || byte == b'\\' => write!(out, "\\{}", char::from(byte)),
            // Two question marks and any character could be a trigraph.
            b'?' if style == Style::C && rest.clone().next() == Some(b'?'.into()) && rest.clone().nth(1).is_some() => {
                out.write_str("\\077")
            }
            byte @ b' '..=b'~' => out.write_char(byte.into()),
            byte @ 7..=13 if byte != 11 || style != Style::Perl => {
                write!(out, "\\{}", &"abtnvfr"[usize::from(byte - 7)..][..1])
            }
            _ => write!(out, "\\{code:03o}"),
        };
    }
    out.push_bytes(&[quote]);
    Ok(out.into())
}
