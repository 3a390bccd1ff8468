//! Backslash escapes that stand for characters (perlop, "Quote and Quote-like Operators").

use crate::parser::{Parsed, Parser};
use crate::text::{TextExt, source_text};
use alloc::{format, string::String};
use prt_bytecode::{Text, utf8};

/// The number that `text` starts with, if it fits, and how many bytes it takes. An underscore may precede a digit.
fn leading_number(text: &[u8], radix: u32) -> (Option<u64>, usize) {
    let (mut value, mut rest) = (Some(0_u64), text);
    while let [b'_', byte, after @ ..] | [byte, after @ ..] = rest
        && let Some(digit) = char::from(*byte).to_digit(radix)
    {
        value = value.and_then(|value| value.checked_mul(radix.into())?.checked_add(digit.into()));
        rest = after;
    }
    (value, text.len() - rest.len())
}

fn shown(byte: u8) -> String {
    if matches!(byte, b' '..=b'~') { char::from(byte).into() } else { format!("\\x{{{byte:02x}}}") }
}

impl<'a> Parser<'a> {
    /// The character of the source that is here.
    pub fn source_character(&mut self) -> u64 {
        let wide = utf8::decode(self.src.rest()).filter(|_| self.src.utf8);
        let (code, length) = wide.unwrap_or((self.src.peek().into(), 1));
        self.src.pos += length;
        code
    }

    /// Appends what the escape whose backslash is here stands for.
    pub fn push_escape(&mut self, text: &mut Text) -> Parsed<()> {
        if self.src.at(1) == b'N' {
            let named = self.named_characters("string")?;
            text.upgrade();
            text.push_source(&named.bytes, named.utf8);
            return Ok(());
        }
        if self.src.utf8 && !self.src.at(1).is_ascii() {
            text.upgrade();
        }
        self.escape().map(|code| text.push_char(code))
    }

    /// The escape whose backslash is here, other than `\N`.
    pub fn escape(&mut self) -> Parsed<u64> {
        if self.src.rest().len() < 2 {
            return Ok(self.source_character());
        }
        let letter = self.src.at(1);
        self.src.pos += 2;
        Ok(match letter {
            b'n' => 10,
            b't' => 9,
            b'r' => 13,
            b'f' => 12,
            b'b' => 8,
            b'a' => 7,
            b'e' => 27,
            b'0'..=b'7' => {
                self.src.pos -= 1;
                self.short_number(8, 3)?
            }
            b'x' if self.src.peek() != b'{' => self.short_number(16, 2)?,
            b'x' => self.braced_number('x', 16)?,
            b'o' => self.braced_number('o', 8)?,
            b'c' => self.control_character()?,
            _ => {
                if letter.is_ascii_alphanumeric() {
                    self.warn("misc", &format!("Unrecognized escape \\{} passed through", char::from(letter)))?;
                }
                self.src.pos -= 1;
                self.source_character()
            }
        })
    }

    fn control_character(&mut self) -> Parsed<u64> {
        let letter = match self.src.peek() {
            _ if self.src.at_end() => return Err(self.fatal("Missing control char name in string")),
            b'{' => return Err(self.fatal("Use \";\" instead of \"\\c{\"")),
            letter @ b' '..=b'~' => letter,
            _ => return Err(self.fatal("Character following \"\\c\" must be printable ASCII")),
        };
        self.src.pos += 1;
        let code = letter.to_ascii_uppercase() ^ 0x40;
        if !code.is_ascii_control() {
            let (letter, backslash) = (char::from(letter), if code.is_ascii_alphanumeric() { "" } else { "\\" });
            self.warn(
                "syntax",
                &format!("\"\\c{letter}\" is more clearly written simply as \"{backslash}{}\"", char::from(code)),
            )?;
        }
        Ok(code.into())
    }

    fn short_number(&mut self, radix: u32, most: usize) -> Parsed<u64> {
        let rest = self.src.rest();
        let length = rest.iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
        self.src.pos += length;
        let value = leading_number(&rest[..length], radix).0.unwrap_or(0);
        match rest.get(length).filter(|_| length < most).map(|&stray| (stray, shown(stray))) {
            Some((_, stray)) if radix == 16 => self.warn(
                "digit",
                &format!("Non-hex character '{stray}' terminates \\x early.  Resolved as \"\\x{value:02X}{stray}\""),
            )?,
            Some((b'8' | b'9', stray)) => self.warn(
                "misc",
                &format!("Non-octal character '{stray}' terminates \\0 early.  Resolved as \"\\{value:03o}{stray}\""),
            )?,
            _ => {}
        }
        Ok(value)
    }

    fn braced_number(&mut self, letter: char, radix: u32) -> Parsed<u64> {
        let digits = self.braced_argument(letter)?;
        let (value, length) = leading_number(digits, radix);
        if digits.is_empty() && radix == 8 {
            return Err(self.fatal("Empty \\o{}"));
        }
        if let Some(&stray) = digits.get(length) {
            let (base, width) = if radix == 8 { ("octal", 3) } else { ("hex", 2) };
            let (stray, read) = (shown(stray), String::from_utf8_lossy(&digits[..length]));
            self.warn("digit", &format!("Non-{base} character '{stray}' terminates \\{letter} early.  Resolved as \"\\{letter}{{{read:0>width$}}}\""))?;
        }
        self.permitted_code(value, &digits[..length], radix)
    }

    fn permitted_code(&mut self, value: Option<u64>, digits: &[u8], radix: u32) -> Parsed<u64> {
        value.filter(|&code| i64::try_from(code).is_ok()).ok_or_else(|| {
            let (digits, max) = (String::from_utf8_lossy(digits), i64::MAX);
            self.fatal(&match radix {
                8 => format!("Use of code point 0{digits} is not allowed; the permissible max is 0{max:o} (0x{max:X})"),
                _ => {
                    format!("Use of code point 0x{digits} is not allowed; the permissible max is 0x{max:X} (0x{max:X})")
                }
            })
        })
    }

    /// The text of the `\N{...}` that is here, within a `place` that is "string" or "pattern".
    pub fn named_characters(&mut self, place: &str) -> Parsed<Text> {
        self.src.pos += 2;
        let name = self.braced_argument('N')?;
        let mut text = Text::default();
        if let Some(digits) = name.strip_prefix(b"U+") {
            let (value, length) = leading_number(digits, 16);
            if digits.is_empty() || length < digits.len() {
                self.complain_within("Invalid hexadecimal number in \\N{U+...}", place)?;
            }
            text.push_char(self.permitted_code(value, digits, 16)?);
        } else if let Some(found) = self.world.named_characters(&source_text(name, self.src.utf8))? {
            text = found;
        } else {
            self.complain_within(&format!("Unknown charname '{}'", String::from_utf8_lossy(name)), place)?;
            text.push_char(char::REPLACEMENT_CHARACTER.into());
        }
        Ok(text)
    }

    /// What is between the braces here, without the blanks at its ends.
    fn braced_argument(&mut self, letter: char) -> Parsed<&'a [u8]> {
        if !self.src.take("{") {
            return Err(self.fatal(&format!("Missing braces on \\{letter}{{}}")));
        }
        let argument = self.src.take_while(|byte| byte != b'}');
        if !self.src.take("}") {
            return Err(self.fatal(&format!("Missing right brace on \\{letter}{{}}")));
        }
        Ok(argument.trim_ascii())
    }
}
