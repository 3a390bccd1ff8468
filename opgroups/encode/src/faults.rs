//! Runs a conversion, and does what Encode's `CHECK` argument asks wherever a character does not convert.

use core::fmt::Write;
use libprt::{Code, Interp, Res, Str, Value, Warning, die};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Check: u32 {
        const DIE = 1;
        const WARN = 2;
        const RETURN = 4;
        const LEAVE_SOURCE = 8;
        const ONLY_PRAGMA_WARNINGS = 0x10;
        const PERL_ESCAPE = 0x100;
        const HTML_ESCAPE = 0x200;
        const XML_ESCAPE = 0x400;
        const STOP_AT_PARTIAL = 0x800;
    }
}

/// Why a converter stopped before the end of its input.
pub enum Fault {
    /// This many bytes are no character.
    Malformed(usize),
    /// The input ends inside a character.
    Partial,
    /// The encoding lacks this character, which takes so many bytes of the input.
    Unmappable(u64, usize),
}

/// Converts as much as it can into the output, and gives how many bytes that took and why it stopped, if it did.
pub type Converter<'a> = &'a mut dyn FnMut(&[u8], &mut Str) -> (usize, Option<Fault>);

pub struct Policy {
    /// What messages call the encoding.
    pub name: &'static str,
    pub drops_partial: bool,
    pub check: Check,
    pub fallback: Option<Code>,
    /// What an encoder writes for a character that it lacks.
    pub substitute: char,
}

impl Policy {
    /// Gives the output, and how much of the input was used.
    pub fn convert(&self, ip: &mut Interp, input: &[u8], mut out: Str, converter: Converter) -> Res<(Str, usize)> {
        let mut at = 0;
        loop {
            let (used, fault) = converter(&input[at..], &mut out);
            at += used;
            let len = match fault {
                None => break,
                Some(Fault::Partial) if self.check.contains(Check::STOP_AT_PARTIAL) || self.drops_partial => break,
                Some(Fault::Partial) => input.len() - at,
                Some(Fault::Malformed(len) | Fault::Unmappable(_, len)) => len,
            };
            let goes_on = match fault {
                Some(Fault::Unmappable(code, _)) => self.unmappable(ip, code, &mut out, converter)?,
                _ => self.malformed(ip, &input[at..at + len], &mut out)?,
            };
            if !goes_on {
                break;
            }
            at += len;
        }
        Ok((out, at))
    }

    /// Dies or warns if it is asked to, and says whether the conversion is to go on.
    fn report(&self, ip: &mut Interp, message: core::fmt::Arguments) -> Res<bool> {
        if self.check.contains(Check::DIE) {
            return Err(ip.die(message));
        } else if self.check.contains(Check::WARN | Check::ONLY_PRAGMA_WARNINGS) {
            ip.warn(Warning::Utf8, message)?;
        } else if self.check.contains(Check::WARN) {
            let place = ip.place();
            ip.warn_with(Str::from(format_args!("{message}{place}")).into())?;
        }
        Ok(!self.check.contains(Check::RETURN))
    }

    fn malformed(&self, ip: &mut Interp, bytes: &[u8], out: &mut Str) -> Res<bool> {
        let mut escaped = Str::EMPTY;
        // Writing to a `Str` cannot fail.
        let _ = bytes.iter().try_for_each(|byte| write!(escaped, "\\x{byte:02X}"));
        if !self.report(ip, format_args!("{} \"{escaped}\" does not map to Unicode", self.name))? {
            return Ok(false);
        }
        if let Some(fallback) = &self.fallback {
            let codes: alloc::vec::Vec<_> = bytes.iter().map(|&byte| Value::from(u32::from(byte))).collect();
            out.push_str(&ip.call(fallback, &codes)?.describe());
        } else if self.substitute != '?' && self.check.intersects(Check::HTML_ESCAPE | Check::XML_ESCAPE) {
            let is_hex = self.check.contains(Check::XML_ESCAPE);
            let _ = bytes
                .iter()
                .try_for_each(|byte| if is_hex { write!(out, "&#x{byte:02X};") } else { write!(out, "&#{byte};") });
        } else if self.check.intersects(Check::PERL_ESCAPE | Check::HTML_ESCAPE | Check::XML_ESCAPE) {
            out.push_str(&escaped);
        } else {
            out.push_char(char::REPLACEMENT_CHARACTER.into());
        }
        Ok(true)
    }

    fn unmappable(&self, ip: &mut Interp, code: u64, out: &mut Str, encoder: Converter) -> Res<bool> {
        if !self.report(ip, format_args!("\"\\x{{{code:04x}}}\" does not map to {}", self.name))? {
            return Ok(false);
        }
        if let Some(fallback) = &self.fallback {
            let mut bytes = ip.call(fallback, &[code.into()])?.describe();
            if !bytes.downgrade() {
                die!(ip, "Wide character");
            }
            out.push_bytes(bytes.bytes());
            return Ok(true);
        }
        let text = match self.check {
            check if check.contains(Check::PERL_ESCAPE) => alloc::format!("\\x{{{code:04x}}}"),
            check if check.contains(Check::HTML_ESCAPE) => alloc::format!("&#{code};"),
            check if check.contains(Check::XML_ESCAPE) => alloc::format!("&#x{code:x};"),
            _ => self.substitute.into(),
        };
        encoder(text.as_bytes(), out);
        Ok(true)
    }
}

/// Encodes UTF-8 `text`. ASCII stays as it is, and `encode` writes any other character or says that it cannot.
pub fn encode_each(
    text: &[u8],
    out: &mut Str,
    mut encode: impl FnMut(u64, &mut Str) -> bool,
) -> (usize, Option<Fault>) {
    let mut at = 0;
    loop {
        at += copy_ascii(&text[at..], out);
        let Some((code, len)) = libprt::bytecode::utf8::decode(&text[at..]) else { return (at, None) };
        if !encode(code, out) {
            return (at, Some(Fault::Unmappable(code, len)));
        }
        at += len;
    }
}

/// Copies the ASCII that `bytes` start with, and gives its length.
#[inline]
pub fn copy_ascii(bytes: &[u8], out: &mut Str) -> usize {
    if !bytes.first().is_some_and(u8::is_ascii) {
        return 0;
    }
    let len = encoding_rs::Encoding::ascii_valid_up_to(bytes);
    out.push_bytes(&bytes[..len]);
    len
}
