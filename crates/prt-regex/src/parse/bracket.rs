//! Parses a bracketed character class (perlrecharclass).

use alloc::{boxed::Box, format, string::String, vec, vec::Vec};

use super::{Parsed, Parser, escape::Item, one_of};
use crate::ast::Node;
use crate::class::{Class, Named};
use crate::unicode::{Folding, Property};
use crate::{Category, Flags, utf8};

const HYPHEN: u32 = b'-' as u32;

/// A class as written between brackets.
pub struct Bracket {
    pub class: Class,
    /// The members that are several characters long.
    sequences: Vec<Vec<u32>>,
}

impl Parser<'_> {
    pub(super) fn bracketed_class(&mut self) -> Parsed<Node> {
        self.check_bare_posix_class();
        let Bracket { class, mut sequences } = self.bracket()?;
        // Members that match several characters become alternatives to the class, the longest first.
        let mut branches = Vec::new();
        while let Some(longest) = (0..sequences.len()).max_by_key(|&at| sequences[at].len()) {
            branches.push(self.text(sequences.swap_remove(longest)));
        }
        branches.push(match *class.ranges {
            [(low, high)] if low == high && class.named.is_empty() && !class.negated => self.text(vec![low]),
            _ => Node::Class(Box::new(class)),
        });
        Ok(one_of(branches))
    }

    /// Reads what follows `[`, up to and past the `]`.
    pub(super) fn bracket(&mut self) -> Parsed<Bracket> {
        let open = self.pos;
        self.skip_class_blanks();
        let class = Class { negated: self.eat(b'^'), fold: self.fold(), ..Class::default() };
        let mut bracket = Bracket { class, sequences: Vec::new() };
        self.skip_class_blanks();
        let first = self.pos;
        while self.pos == first || !self.eat(b']') {
            self.member(open, &mut bracket)?;
            self.skip_class_blanks();
        }
        Ok(bracket)
    }

    /// Reads a character, a range or a named class.
    fn member(&mut self, open: usize, Bracket { class, sequences }: &mut Bracket) -> Parsed<()> {
        let start = self.pos;
        let low = match self.class_item(open)? {
            Item::Char(low) => low,
            Item::Named(named) => {
                class.named.push(named);
                if self.eat_range_hyphen() {
                    self.false_range(start)?;
                    class.ranges.push((HYPHEN, HYPHEN));
                }
                return Ok(());
            }
            Item::Sequence(codes) if codes.is_empty() && self.strict => return self.fail("Zero length \\N{}"),
            Item::Sequence(codes) if codes.is_empty() => {
                self.warn(&["Ignoring zero length \\N{} in character class"]);
                return Ok(());
            }
            Item::Sequence(codes) if class.negated || self.in_set || self.peek() == Some(b'-') => {
                self.first_of(&codes)?
            }
            Item::Sequence(codes) => {
                sequences.push(codes);
                return Ok(());
            }
        };
        let mut second = start;
        let high = if self.eat_range_hyphen() {
            self.skip_class_blanks();
            second = self.pos;
            match self.class_item(open)? {
                Item::Char(high) => high,
                Item::Sequence(codes) => self.first_of(&codes)?,
                Item::Named(named) => {
                    class.ranges.extend([(low, low), (HYPHEN, HYPHEN)]);
                    class.named.push(named);
                    return self.false_range(start);
                }
            }
        } else {
            low
        };
        if high < low {
            return self.fail_at(self.pos, &["Invalid [] range \"", &self.since(start), "\""]);
        }
        if self.strict {
            self.skip_class_blanks();
            self.check_range_strictly([(start, low), (second, high)]);
        }
        class.ranges.push((low, high));
        if low == high && class.fold.is_some() && !class.negated && Folding::Unicode.fold(low).len() > 1 {
            sequences.push(vec![low]);
        }
        Ok(())
    }

    /// Steps over a `-`, unless it is the class's last character.
    fn eat_range_hyphen(&mut self) -> bool {
        let start = self.pos;
        self.skip_class_blanks();
        let (found, after) = (self.eat(b'-'), self.pos);
        self.skip_class_blanks();
        let is_range = found && self.peek().is_some_and(|byte| byte != b']');
        self.pos = if is_range { after } else { start };
        is_range
    }

    fn false_range(&mut self, start: usize) -> Parsed<()> {
        let message = ["False [] range \"", &self.since(start), "\""];
        if self.strict {
            return self.fail_at(self.pos, &message);
        }
        self.warn(&message);
        Ok(())
    }

    /// What a named sequence means where only one character can stand.
    pub(super) fn first_of(&mut self, codes: &[u32]) -> Parsed<u32> {
        let Some(&first) = codes.first().filter(|_| !self.strict) else {
            return self.fail_at(self.pos - 1, &["\\N{} here is restricted to one character"]);
        };
        self.warn(&["Using just the first character returned by \\N{} in character class"]);
        Ok(first)
    }

    fn class_item(&mut self, open: usize) -> Parsed<Item> {
        match self.next_code() {
            Some(0x5B) => Ok(self.posix_class()?.map_or(Item::Char(0x5B), Item::Named)),
            Some(0x5C) if self.peek().is_some() => self.escaped_item(true),
            Some(code) if self.strict && !self.has_class_blanks() && Property::Vertical.contains(code) => {
                self.fail("Literal vertical space in [] is illegal except under /x")
            }
            Some(code) => Ok(Item::Char(code)),
            None if self.in_set => self.fail("Syntax error in (?[...])"),
            None => self.fail_at(open, &["Unmatched ["]),
        }
    }

    /// Reads the rest of `[:name:]`, if that is what the bracket just read began.
    pub(super) fn posix_class(&mut self) -> Parsed<Option<Named>> {
        let start = self.pos;
        if let Some(mark @ (b':' | b'=' | b'.')) = self.next_byte() {
            let (negated, name) = (self.eat(b'^'), self.posix_name());
            let (property, has_mark) = (Property::posix(&name), self.eat(mark));
            let is_whole = has_mark && self.eat(b']');
            match property {
                _ if is_whole && mark != b':' => {
                    let form = if mark == b'=' { "[= =]" } else { "[. .]" };
                    return self.fail_at(self.pos, &["POSIX syntax ", form, " is reserved for future extensions"]);
                }
                Some(property) if is_whole => {
                    let property = if self.fold().is_some() { property.ignoring_case() } else { property };
                    return Ok(Some(Named { property, negated, charset: self.charset() }));
                }
                None if is_whole && name.len() > 2 && !name.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                    return self.fail_at(self.pos, &["POSIX class [", &self.since(start), " unknown"]);
                }
                _ if mark == b':' && Property::posix(&name.to_ascii_lowercase()).is_some() => {
                    let preamble = "Assuming NOT a POSIX class since ";
                    if property.is_none() {
                        self.warn(&[preamble, "the name must be all lowercase letters"]);
                    }
                    if !is_whole {
                        self.warn(&[preamble, "there is no terminating '", if has_mark { "]'" } else { ":'" }]);
                    }
                }
                _ => {}
            }
        }
        self.pos = start;
        Ok(None)
    }

    fn posix_name(&mut self) -> String {
        let start = self.pos;
        while self.peek().is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            self.pos += 1;
        }
        self.since(start)
    }

    /// Warns of `[:alpha:]` where `[[:alpha:]]` was meant.
    fn check_bare_posix_class(&mut self) {
        let start = self.pos;
        if let Some(mark @ (b':' | b'=' | b'.')) = self.next_byte() {
            self.eat(b'^');
            let name = self.posix_name();
            let (is_known, is_whole) = (Property::posix(&name).is_some(), self.eat(mark) && self.eat(b']'));
            let (form, remark) = match mark {
                b':' if is_known && is_whole => ("[: :]", ""),
                b':' => ("[: :]", " (but this one isn't fully valid)"),
                _ => (if mark == b'=' { "[= =]" } else { "[. .]" }, " (but this one isn't implemented)"),
            };
            if (is_whole && name.len() > 2) || (is_known && mark == b':') {
                self.warn(&["POSIX syntax ", form, " belongs inside character classes", remark]);
            }
        }
        self.pos = start;
    }

    /// Warns of a range that is unclear, or would mean something else on another platform. Each end comes with the
    /// offset of its spelling.
    #[cold]
    fn check_range_strictly(&mut self, ends @ [(start, low), (_, high)]: [(usize, u32); 2]) {
        let escape = |&(at, _): &(usize, u32)| if let [b'\\', letter, ..] = self.source[at..] { letter } else { 0 };
        let has_number =
            ends.iter().any(|end| end.1 < 0x100 && matches!(escape(end), b'x' | b'o' | b'c' | b'0'..=b'7'));
        let has_name = ends.iter().any(|end| escape(end) == b'N');
        let both = |test: fn(&char) -> bool| ends.iter().all(|end| test(&utf8::to_char(end.1)));
        let is_printable = |code| matches!(code, 0x20..0x7F);
        // Every script has its ten digits in a row, so the run of digits before one tells its value.
        let zero =
            |code: u32| code - (0..code).rev().take_while(|&code| Property::Digit.contains(code)).count() as u32 % 10;
        let message = if has_number && has_name && high < 0x100 {
            "Both or neither range ends should be Unicode".into()
        } else if low == high {
            let clearer = match low as u8 {
                _ if !has_number => return,
                byte @ (b'-' | b'[' | b'\\' | b']' | b'^') => format!("\\{}", char::from(byte)),
                byte @ (b' '..=b'~') => char::from(byte).into(),
                byte @ (b'\t' | b'\n' | b'\r') => format!("{}", byte.escape_ascii()),
                _ => return,
            };
            format!("\"{}\" is more clearly written simply as \"{clearer}\"", self.since(start))
        } else if is_printable(low) || is_printable(high) {
            if !has_number
                && [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase].into_iter().any(both)
            {
                return;
            }
            "Ranges of ASCII printables should be some subset of \"0-9\", \"A-Z\", or \"a-z\"".into()
        } else {
            match [low, high].map(|code| Property::Digit.contains(code).then(|| zero(code))) {
                [first, last] if first == last => return,
                _ => "Ranges of digits should be from the same group of 10".into(),
            }
        };
        self.warn_at(Category::Regexp, self.pos, &[&message]);
    }

    fn has_class_blanks(&self) -> bool {
        self.in_set || self.flags.contains(Flags::EXTENDED_MORE)
    }

    fn skip_class_blanks(&mut self) {
        if self.has_class_blanks() {
            self.skip_blanks();
        }
    }
}
