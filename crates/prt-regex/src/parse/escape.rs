//! Parses what follows a backslash (perlrebackslash).

use alloc::{boxed::Box, string::ToString, vec, vec::Vec};

use super::number::{HEX, OCTAL};
use super::{Parsed, Parser, not_newline};
use crate::ast::{Assertion, GroupRef, Node};
use crate::class::{Charset, Class, Named};
use crate::unicode::Property;
use crate::{Category, Segment, utf8};

/// An escape that means the same inside brackets and outside.
pub enum Item {
    Char(u32),
    /// A `\N{...}` of several characters.
    Sequence(Vec<u32>),
    Named(Named),
}

impl From<Vec<u32>> for Item {
    fn from(codes: Vec<u32>) -> Self {
        if let [code] = *codes { Self::Char(code) } else { Self::Sequence(codes) }
    }
}

fn class_node(named: Named) -> Node {
    Node::Class(Box::new(Class::named(named)))
}

/// `\R`
fn line_break() -> Node {
    let vertical = class_node(Named { property: Property::Vertical, negated: false, charset: Charset::Unicode });
    Node::Atomic(Box::new(Node::Alternation(vec![Node::Text(vec![0x0D, 0x0A], None), vertical])))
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
            b'b' | b'B' if self.eat(b'{') => self.segment_edge(letter == b'B')?,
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
                match self.escaped_item(false)? {
                    Item::Sequence(codes) if codes.is_empty() => Node::Empty,
                    Item::Char(code) => self.text(vec![code]),
                    Item::Sequence(codes) => self.text(codes),
                    Item::Named(named) => class_node(named),
                }
            }
        })
    }

    /// What follows `\b{`.
    fn segment_edge(&mut self, negated: bool) -> Parsed<Node> {
        let (start, form) = (self.pos - 3, if negated { "\\B{}" } else { "\\b{}" });
        let Some(text) = self.until(b'}') else { return self.fail_at(self.pos, &["Missing right brace on ", form]) };
        let segment = match text.trim_ascii() {
            "g" | "gcb" => Segment::Grapheme,
            "wb" => Segment::Word,
            "sb" => Segment::Sentence,
            "lb" => Segment::Line,
            "" => return self.fail_at(self.pos, &["Empty ", form]),
            name => {
                let end = self.pos - 1 - (text.len() - text.trim_ascii_end().len());
                return self.fail_at(end, &["'", name, "' is an unknown bound type"]);
            }
        };
        if matches!(self.charset(), Charset::Ascii | Charset::AsciiMore) {
            self.warn(&["Using /u for '", &self.since(start), "' instead of /a"]);
        }
        (self.pattern.forces_unicode, self.pattern.needs_unicode_data) = (true, true);
        Ok(Node::SegmentEdge { segment, negated })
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
        if self.source[digits] == b'0' && number > 0 {
            return self.fail_at(self.pos, &["Reference to nonexistent group"]);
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

    pub(super) fn escaped_item(&mut self, in_class: bool) -> Parsed<Item> {
        if let Some(octal) = self.short_octal(in_class)? {
            return Ok(Item::Char(octal));
        }
        let start = self.pos;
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
            'p' | 'P' => return self.property(negated),
            'N' => return self.named_character(),
            'a' => 0x07,
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0A,
            'f' => 0x0C,
            'r' => 0x0D,
            'e' => 0x1B,
            'c' => self.control_character()?,
            'x' if self.eat(b'{') => self.braced_number(&HEX)?,
            'x' => self.short_hex()?,
            'o' if self.eat(b'{') => self.braced_number(&OCTAL)?,
            'o' => return self.fail("Missing braces on \\o{}"),
            _ if letter.is_ascii_alphanumeric() => {
                let (shown, place) = (self.since(start), if in_class { " in character class" } else { "" });
                if in_class && self.strict {
                    return self.fail_at(self.pos, &["Unrecognized escape \\", &shown, place]);
                }
                if in_class || self.peek() != Some(b'{') {
                    self.warn(&["Unrecognized escape \\", &shown, place, " passed through"]);
                }
                code
            }
            _ => code,
        }))
    }

    /// What follows `\c`.
    fn control_character(&mut self) -> Parsed<u32> {
        let start = self.pos - 2;
        let code = match self.next_code() {
            Some(0x7B) => return self.fail("Use \";\" instead of \"\\c{\""),
            Some(code @ 0x20..0x7F) => (code as u8).to_ascii_uppercase() ^ 0x40,
            _ => return self.fail("Character following \"\\c\" must be printable ASCII"),
        };
        if matches!(code, b' '..=b'~') {
            let (backslash, plain) =
                (if code.is_ascii_alphanumeric() { "" } else { "\\" }, char::from(code).to_string());
            let message =
                ["\"", &self.since(start), "\" is more clearly written simply as \"", backslash, &plain, "\""];
            self.warn_at(Category::Syntax, self.pos, &message);
        }
        Ok(code.into())
    }

    fn named_character(&mut self) -> Parsed<Item> {
        if !self.eat(b'{') {
            return self.fail("\\N in a character class must be a named character: \\N{...}");
        }
        let start = self.pos;
        let Some(name) = self.until(b'}') else { return self.fail("Missing right brace on \\N{}") };
        let (name, close) = (name.trim_ascii(), self.pos - 1);
        self.pattern.forces_unicode = true;
        let codes = if name.starts_with("U+") {
            self.pos = start;
            self.skip_blanks();
            self.pos += 2;
            self.unicode_numbers(close)?
        } else {
            self.resolver.character(name).ok_or_else(|| self.marked_error(close, &["Unknown charname '", name, "'"]))?
        };
        Ok(Item::from(codes))
    }

    fn property(&mut self, negated: bool) -> Parsed<Item> {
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
        if let Some((key, character)) = name.split_once(['=', ':'])
            && ["na", "name"].iter().any(|spelling| key.trim_ascii().eq_ignore_ascii_case(spelling))
            && let Some(codes) = self.resolver.character(&character.trim_ascii().to_ascii_uppercase())
        {
            let property = match *codes {
                [code] => Property::from_ranges(vec![(code, code)]),
                _ => return Ok(Item::Sequence(codes)),
            };
            return Ok(Item::Named(Named { property, negated, charset: Charset::Unicode }));
        }
        let ignore_case = self.fold().is_some();
        let resolved = self.resolver.property(name, ignore_case).map(|ranges| (Property::from_ranges(ranges), false));
        let Some((property, ascii_only)) = resolved.or_else(|| Property::named(name)) else {
            return self.fail_at(self.pos, &["Can't find Unicode property definition \"", name, "\""]);
        };
        let property = if ignore_case { property.ignoring_case() } else { property };
        Ok(Item::Named(Named {
            property,
            negated,
            charset: if ascii_only { Charset::Ascii } else { Charset::Unicode },
        }))
    }
}
