//! Backslash escapes that stand for one character (perlop, "Quote and Quote-like Operators").

use crate::parser::{Parsed, Parser};
use alloc::format;
use prt_bytecode::utf8;

/// A character, and whether its string must be in UTF-8 even if the character fits a byte.
pub struct Escaped {
    pub code: u64,
    pub is_unicode: bool,
}

/// The number that `text` starts with.
fn leading_number(text: &[u8], radix: u32) -> u64 {
    let digits =
        text.trim_ascii().iter().filter(|&&byte| byte != b'_').map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold(0, |value, digit| value.saturating_mul(radix.into()).saturating_add(digit.into()))
}

impl<'a> Parser<'a> {
    /// The character of the source that is here.
    pub fn source_character(&mut self) -> Escaped {
        let wide = utf8::decode(self.src.rest()).filter(|_| self.src.utf8);
        let (code, length) = wide.unwrap_or((self.src.peek().into(), 1));
        self.src.pos += length;
        Escaped { code, is_unicode: length > 1 }
    }

    /// The escape whose backslash is here.
    pub fn escape(&mut self) -> Parsed<Escaped> {
        if self.src.rest().len() < 2 {
            return Ok(self.source_character());
        }
        let letter = self.src.at(1);
        self.src.pos += 2;
        let code = match letter {
            b'n' => 10,
            b't' => 9,
            b'r' => 13,
            b'f' => 12,
            b'b' => 8,
            b'a' => 7,
            b'e' => 27,
            b'0'..=b'7' => {
                self.src.pos -= 1;
                self.short_number(8, 3)
            }
            b'x' if self.src.peek() != b'{' => self.short_number(16, 2),
            b'x' => leading_number(self.braced_argument('x')?, 16),
            b'o' => leading_number(self.braced_argument('o')?, 8),
            b'c' if self.src.at_end() => return Err(self.fatal("Missing control char name in string")),
            b'c' if !matches!(self.src.peek(), b' '..=b'~') => {
                return Err(self.fatal("Character following \"\\c\" must be printable ASCII"));
            }
            b'c' => u64::from((self.source_character().code as u8).to_ascii_uppercase() ^ 0x40),
            b'N' => {
                return match self.braced_argument('N')?.trim_ascii().strip_prefix(b"U+") {
                    Some(digits) => Ok(Escaped { code: leading_number(digits, 16), is_unicode: true }),
                    None => Err(self.unsupported("\\N{name}")),
                };
            }
            _ => {
                self.src.pos -= 1;
                return Ok(self.source_character());
            }
        };
        if i64::try_from(code).is_err() {
            return Err(self.fatal("Use of a code point above 0x7FFFFFFFFFFFFFFF is not allowed"));
        }
        Ok(Escaped { code, is_unicode: false })
    }

    fn short_number(&mut self, radix: u32, most: usize) -> u64 {
        let rest = self.src.rest();
        let length = rest.iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
        self.src.pos += length;
        leading_number(&rest[..length], radix)
    }

    fn braced_argument(&mut self, letter: char) -> Parsed<&'a [u8]> {
        if !self.src.take("{") {
            return Err(self.fatal(&format!("Missing braces on \\{letter}{{}}")));
        }
        let argument = self.src.take_while(|byte| byte != b'}');
        if !self.src.take("}") {
            return Err(self.fatal(&format!("Missing right brace on \\{letter}{{}}")));
        }
        Ok(argument)
    }
}
