//! Parses the escapes that give a character by its number: `\x`, `\o`, octal and `\N{U+...}`.

use alloc::{format, string::String, vec::Vec};

use super::{Parsed, Parser};
use crate::{Category, utf8};

pub struct Base {
    radix: u32,
    name: &'static str,
    escape: &'static str,
    /// How many digits a message pads a number to.
    width: usize,
}

pub const HEX: Base = Base { radix: 16, name: "hex", escape: "\\x", width: 2 };
pub const OCTAL: Base = Base { radix: 8, name: "octal", escape: "\\o", width: 3 };

impl Parser<'_> {
    /// Reads digits, each of which may have one underscore before it. The value saturates.
    fn spaced_digits(&mut self, radix: u32) -> usize {
        let mut value = 0_usize;
        while let [b'_', byte, ..] | [byte, ..] = self.source[self.pos..]
            && let Some(digit) = char::from(byte).to_digit(radix)
        {
            self.eat(b'_');
            self.pos += 1;
            value = value.saturating_mul(radix as usize).saturating_add(digit as usize);
        }
        value
    }

    /// What follows `\x{` or `\o{`.
    pub(super) fn braced_number(&mut self, base: &Base) -> Parsed<u32> {
        let close = self.source[self.pos..].iter().position(|&byte| byte == b'}').map(|offset| self.pos + offset);
        self.skip_blanks();
        let (start, value, end) = (self.pos, self.spaced_digits(base.radix), self.pos);
        let Some(close) = close else { return self.fail_at(end, &["Missing right brace on ", base.escape, "{}"]) };
        let digits = self.since(start);
        self.skip_blanks();
        if start == close && (self.strict || base.radix == 8) {
            return self.fail_at(close + 1, &["Empty ", base.escape, "{}"]);
        }
        if self.pos < close {
            self.pos = end;
            let resolved = format!("{}{{{digits:0>width$}}}", base.escape, width = base.width);
            self.stray_digit(base, &resolved, close + 1)?;
        }
        self.pos = close + 1;
        self.code_point(value)
    }

    /// What follows `\x`, if not a brace.
    pub(super) fn short_hex(&mut self) -> Parsed<u32> {
        let (start, value) = (self.pos, self.digits(16, if self.strict { 3 } else { 2 }).unwrap_or(0));
        match (self.pos - start, self.peek()) {
            (3, _) => return self.fail("Use \\x{...} for more than two hex characters"),
            (0, None) if self.strict => return self.fail("Empty \\x"),
            (1, None) if self.strict => return self.fail("Non-hex character"),
            (2, _) | (_, None) => {}
            _ => {
                let resolved = format!("\\x{:0>2}{}", self.since(start), self.shown_character());
                self.stray_digit(&HEX, &resolved, self.pos)?;
            }
        }
        Ok(value as u32)
    }

    /// An escape such as `\012`, if its first digit is next.
    pub(super) fn short_octal(&mut self, in_class: bool) -> Parsed<Option<u32>> {
        let (start, is_exact) = (self.pos, self.strict && in_class);
        let Some(value) = self.digits(8, if is_exact { 4 } else { 3 }) else { return Ok(None) };
        if is_exact && self.pos - start != 3 {
            self.next_code();
            return self.fail("Need exactly 3 octal digits");
        }
        if self.pos - start < 3 && matches!(self.peek(), Some(b'8' | b'9')) {
            let (stray, digits) = (self.shown_character(), self.since(start));
            let message =
                format!("Non-octal character '{stray}' terminates \\0 early.  Resolved as \"\\{digits:0>3}{stray}\"");
            self.warn_at(Category::Regexp, self.pos + 1, &[&message]);
        }
        self.code_point(value).map(Some)
    }

    /// Reports that the next character is no digit. A warning has its mark at `mark`.
    #[cold]
    fn stray_digit(&mut self, base: &Base, resolved: &str, mark: usize) -> Parsed<()> {
        if self.strict {
            self.next_code();
            return self.fail_at(self.pos, &["Non-", base.name, " character"]);
        }
        let (name, escape, stray) = (base.name, base.escape, self.shown_character());
        let message = format!("Non-{name} character '{stray}' terminates {escape} early.  Resolved as \"{resolved}\"");
        self.warn_at(Category::Digit, mark, &[&message]);
        Ok(())
    }

    fn shown_character(&self) -> String {
        match utf8::decode(self.source, self.pos, self.utf8).map_or(0, |(code, _)| code) {
            code @ 0x20..0x7F => utf8::to_char(code).into(),
            code => format!("\\x{{{code:02x}}}"),
        }
    }

    /// What follows `\N{U+`: numbers with dots between them, and the brace at `close`.
    pub(super) fn unicode_numbers(&mut self, close: usize) -> Parsed<Vec<u32>> {
        let mut codes = Vec::new();
        // How the Perl parser spells a name that stands for nothing.
        if self.eat_text("_}") {
            return Ok(codes);
        }
        loop {
            let is_number = self.peek().is_some_and(|byte| byte.is_ascii_hexdigit());
            let value = self.spaced_digits(16);
            codes.push(self.code_point(value)?);
            if is_number && self.eat(b'.') {
                continue;
            }
            self.skip_blanks();
            let is_complete = is_number && self.pos == close;
            self.next_code();
            return if is_complete { Ok(codes) } else { self.fail("Invalid hexadecimal number in \\N{U+...}") };
        }
    }

    fn code_point(&mut self, value: usize) -> Parsed<u32> {
        self.pattern.forces_unicode |= value > 0xFF;
        // A subject's larger code points decode to `u32::MAX`, so no pattern may name that one.
        let code = u32::try_from(value).ok().filter(|&code| code < u32::MAX);
        code.map_or_else(|| self.unsupported("Code points above 0xFFFFFFFE are not supported"), Ok)
    }
}
