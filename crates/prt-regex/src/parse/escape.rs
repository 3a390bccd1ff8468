//! Parses what follows a backslash (perlrebackslash).

use alloc::{boxed::Box, vec, vec::Vec};

use super::{Parsed, Parser, not_newline};
use crate::ast::{Assertion, GroupRef, Node};
use crate::class::{Charset, Class, Named};
use crate::unicode::Property;
use crate::utf8;

/// An escape that means the same inside brackets and outside.
pub enum Item {
    Char(u32),
    /// A `\N{...}` of several characters.
    Sequence(Vec<u32>),
    Named(Named),
}

fn class_node(named: Named) -> Node {
    Node::Class(Box::new(Class { named: vec![named], ..Class::default() }))
}

/// `\R`
fn line_break() -> Node {
    let vertical = class_node(Named { property: Property::Vertical, negated: false, charset: Charset::Unicode });
    Node::Atomic(Box::new(Node::Alternation(vec![Node::Text(vec![0x0D, 0x0A], None), vertical])))
}

/// The value of the digits that `text` starts with, underscores allowed. It saturates.
fn leading_number(text: &str, radix: u32) -> usize {
    let digits = text.trim_ascii().chars().filter(|&c| c != '_').map_while(|c| c.to_digit(radix));
    digits.fold(0, |value: usize, digit| value.saturating_mul(radix as usize).saturating_add(digit as usize))
}

impl Parser<'_> {
    pub(super) fn escape(&mut self) -> Parsed<Node> {
        let start = self.pos;
        let Some(letter) = self.next_byte() else { return self.fail_unmarked("Trailing \\") };
        Ok(match letter {
            b'A' => Node::Assert(Assertion::Start),
            b'z' => Node::Assert(Assertion::End),
            b'Z' => Node::Assert(Assertion::LastLineEnd),
            b'G' => {
                self.pattern.uses_gpos = true;
                Node::Assert(Assertion::Gpos)
            }
            b'b' | b'B' if self.peek() == Some(b'{') => return self.fail("Unicode boundary types are not supported"),
            b'b' | b'B' => Node::Boundary { negated: letter == b'B', charset: self.charset() },
            b'K' if self.look_depth > 0 => return self.fail_unmarked("\\K not permitted in lookahead/lookbehind"),
            b'K' => Node::Keep,
            b'C' => return self.fail("\\C no longer supported"),
            b'R' => line_break(),
            b'X' => Node::Grapheme,
            b'N' if !self.at_character_name()? => not_newline(),
            b'g' => self.g_reference().map(|reference| self.backref(reference))?,
            b'k' => self.k_reference().map(|reference| self.backref(reference))?,
            _ => {
                self.pos = start;
                if let Some(reference) = self.numbered_reference() {
                    return Ok(self.backref(reference));
                }
                match self.escaped_item()? {
                    Item::Char(code) => self.text(vec![code]),
                    Item::Sequence(codes) => self.text(codes),
                    Item::Named(named) => class_node(named),
                }
            }
        })
    }

    pub(super) fn backref(&mut self, reference: GroupRef) -> Node {
        self.pattern.has_backrefs = true;
        Node::Backref(reference, self.fold())
    }

    /// Whether a brace comes next that is not a quantifier's.
    fn at_character_name(&mut self) -> Parsed<bool> {
        let start = self.pos;
        self.skip_ignored()?;
        let adjacent = self.pos == start;
        let is_name = self.peek() == Some(b'{') && self.bounds()?.is_none();
        self.pos = start;
        if is_name && !adjacent { self.fail("Missing braces on \\N{}") } else { Ok(is_name) }
    }

    /// `\1`. With two digits or more it is octal, unless that many groups have been opened.
    fn numbered_reference(&mut self) -> Option<GroupRef> {
        let (start, first) = (self.pos, self.peek().filter(|digit| (b'1'..=b'9').contains(digit))?);
        let group = self.number()?;
        if group > 9 && group > self.last_group && first < b'8' {
            self.pos = start;
            return None;
        }
        Some(self.refer(GroupRef::Number(group), self.pos))
    }

    fn g_reference(&mut self) -> Parsed<GroupRef> {
        let start = self.pos;
        let braced = self.eat(b'{');
        if braced {
            self.skip_blanks();
        }
        let relative = self.eat(b'-');
        let digits = self.pos;
        let Some(number) = self.number() else {
            if !braced {
                return self.fail_at(start, &["Unterminated \\g... pattern"]);
            }
            self.pos = start + 1;
            return self.named_reference("\\g{", b'}');
        };
        if braced {
            self.skip_blanks();
            if !self.eat(b'}') {
                return self.fail("Unterminated \\g{...} pattern");
            }
        }
        if number == 0 {
            return self.fail_at(digits, &["Reference to invalid group 0"]);
        }
        if relative && number > self.last_group {
            return self.fail_at(digits, &["Reference to nonexistent or unclosed group"]);
        }
        Ok(self.refer(GroupRef::Number(if relative { self.last_group + 1 - number } else { number }), self.pos))
    }

    fn k_reference(&mut self) -> Parsed<GroupRef> {
        for (opener, closer) in [("\\k<", b'>'), ("\\k'", b'\''), ("\\k{", b'}')] {
            if self.eat(opener.as_bytes()[2]) {
                return self.named_reference(opener, closer);
            }
        }
        self.fail("Sequence \\k... not terminated")
    }

    pub(super) fn escaped_item(&mut self) -> Parsed<Item> {
        if let Some(octal) = self.digits(8, 3) {
            return self.code_point(octal).map(Item::Char);
        }
        let Some(code) = self.next_code() else { return self.fail_unmarked("Trailing \\") };
        let letter = utf8::to_char(code);
        let negated = letter.is_ascii_uppercase();
        let named = |property, charset| Ok(Item::Named(Named { property, negated, charset }));
        Ok(Item::Char(match letter {
            'd' | 'D' => return named(Property::Digit, self.charset()),
            's' | 'S' => return named(Property::Space, self.charset()),
            'w' | 'W' => return named(Property::Word, self.charset()),
            'h' | 'H' => return named(Property::Blank, Charset::Unicode),
            'v' | 'V' => return named(Property::Vertical, Charset::Unicode),
            'p' | 'P' => return self.property(negated).map(Item::Named),
            'N' => return self.named_character(),
            'a' => 0x07,
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0A,
            'f' => 0x0C,
            'r' => 0x0D,
            'e' => 0x1B,
            'c' => match self.next_byte() {
                Some(b'{') => return self.fail("Use \";\" instead of \"\\c{\""),
                Some(byte @ b' '..=b'~') => (byte.to_ascii_uppercase() ^ 0x40).into(),
                _ => return self.fail("Character following \"\\c\" must be printable ASCII"),
            },
            'x' if self.eat(b'{') => self.braced_code_point(16, "\\x{}")?,
            'x' => self.digits(16, 2).unwrap_or(0) as u32,
            'o' if self.eat_text("{}") => return self.fail("Empty \\o{}"),
            'o' if self.eat(b'{') => self.braced_code_point(8, "\\o{}")?,
            'o' => return self.fail("Missing braces on \\o{}"),
            _ => code,
        }))
    }

    fn braced_code_point(&mut self, radix: u32, form: &str) -> Parsed<u32> {
        let Some(digits) = self.until(b'}') else {
            self.digits(radix, usize::MAX);
            return self.fail_at(self.pos, &["Missing right brace on ", form]);
        };
        self.code_point(leading_number(&digits, radix))
    }

    fn code_point(&mut self, value: usize) -> Parsed<u32> {
        self.pattern.forces_unicode |= value > 0xFF;
        // A subject's larger code points decode to `u32::MAX`, so no pattern may name that one.
        let code = u32::try_from(value).ok().filter(|&code| code < u32::MAX);
        code.map_or_else(|| self.fail("Code points above 0xFFFFFFFE are not supported"), Ok)
    }

    fn named_character(&mut self) -> Parsed<Item> {
        if !self.eat(b'{') {
            return self.fail("\\N in a character class must be a named character: \\N{...}");
        }
        let Some(name) = self.until(b'}') else { return self.fail("Missing right brace on \\N{}") };
        let name = name.trim_ascii();
        self.pattern.forces_unicode = true;
        let mut codes = Vec::new();
        if let Some(numbers) = name.strip_prefix("U+") {
            for number in numbers.split('.') {
                if number.is_empty() || !number.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'_') {
                    return self.fail("Invalid hexadecimal number in \\N{U+...}");
                }
                codes.push(self.code_point(leading_number(number, 16))?);
            }
        } else {
            codes = self.resolver.character(name).unwrap_or_default();
        }
        match *codes {
            [] => self.fail_at(self.pos - 1, &["Unknown charname '", name, "'"]),
            [code] => Ok(Item::Char(code)),
            _ => Ok(Item::Sequence(codes)),
        }
    }

    fn property(&mut self, negated: bool) -> Parsed<Named> {
        let (start, form) = (self.pos, if negated { "\\P" } else { "\\p" });
        let text = match self.next_code() {
            None => return self.fail_at(start, &["Empty ", form]),
            Some(0x7B) => self
                .until(b'}')
                .ok_or_else(|| self.marked_error(start + 1, &["Missing right brace on ", form, "{}"]))?,
            Some(code) if utf8::to_char(code).is_ascii_alphabetic() => self.since(start),
            Some(_) => {
                let expected = " must be '{' or a single-character Unicode property name";
                return self.fail_at(self.pos, &["Character following ", form, expected]);
            }
        };
        let text = text.trim_ascii();
        let (name, negated) = text.strip_prefix('^').map_or((text, negated), |name| (name.trim_ascii(), !negated));
        if name.is_empty() {
            return self.fail_at(self.pos - 1, &["Empty ", form, "{}"]);
        }
        self.pattern.forces_unicode = true;
        let ignore_case = self.fold().is_some();
        let resolved = self.resolver.property(name, ignore_case).map(|ranges| (Property::from_ranges(ranges), false));
        let Some((property, ascii_only)) = resolved.or_else(|| Property::named(name)) else {
            return self.fail_at(self.pos, &["Can't find Unicode property definition \"", name, "\""]);
        };
        let property = if ignore_case { property.ignoring_case() } else { property };
        Ok(Named { property, negated, charset: if ascii_only { Charset::Ascii } else { Charset::Unicode } })
    }
}
