//! Parses a bracketed character class (perlrecharclass).

use alloc::{boxed::Box, vec, vec::Vec};

use super::{Parsed, Parser, escape::Item, one_of};
use crate::Flags;
use crate::ast::Node;
use crate::class::{Class, Named};
use crate::unicode::{Folding, Property};

const HYPHEN: u32 = b'-' as u32;

impl Parser<'_> {
    pub(super) fn bracketed_class(&mut self) -> Parsed<Node> {
        let open = self.pos;
        self.skip_class_blanks();
        let mut class = Class { negated: self.eat(b'^'), fold: self.fold(), ..Class::default() };
        // Members that match several characters become alternatives to the class.
        let mut branches = Vec::new();
        self.skip_class_blanks();
        let first = self.pos;
        while self.pos == first || !self.eat(b']') {
            let start = self.pos;
            match self.class_item(open)? {
                Item::Named(named) => class.named.push(named),
                Item::Sequence(codes) => branches.push(self.text(codes)),
                Item::Char(low) => match self.range_end(open)? {
                    Some(Item::Char(high)) if high < low => {
                        return self.fail_at(self.pos, &["Invalid [] range \"", &self.since(start), "\""]);
                    }
                    Some(Item::Char(high)) => class.ranges.push((low, high)),
                    Some(Item::Named(named)) => {
                        class.ranges.extend([(low, low), (HYPHEN, HYPHEN)]);
                        class.named.push(named);
                    }
                    Some(Item::Sequence(_)) => return self.fail("\\N{} here is restricted to one character"),
                    None => {
                        class.ranges.push((low, low));
                        if class.fold.is_some() && Folding::Unicode.fold(low).len() > 1 {
                            branches.push(self.text(vec![low]));
                        }
                    }
                },
            }
            self.skip_class_blanks();
        }
        if class.negated {
            branches.clear();
        }
        branches.push(match *class.ranges {
            [(low, high)] if low == high && class.named.is_empty() && !class.negated && class.fold.is_none() => {
                self.text(vec![low])
            }
            _ => Node::Class(Box::new(class)),
        });
        Ok(one_of(branches))
    }

    /// Reads `-` and the item after it, unless the hyphen is the class's last character.
    fn range_end(&mut self, open: usize) -> Parsed<Option<Item>> {
        self.skip_class_blanks();
        let start = self.pos;
        if self.eat(b'-') {
            self.skip_class_blanks();
            if self.peek() != Some(b']') {
                return self.class_item(open).map(Some);
            }
        }
        self.pos = start;
        Ok(None)
    }

    fn class_item(&mut self, open: usize) -> Parsed<Item> {
        match self.next_code() {
            Some(0x5B) => Ok(self.posix_class()?.map_or(Item::Char(0x5B), Item::Named)),
            Some(0x5C) if self.peek().is_some() => self.escaped_item(),
            Some(code) => Ok(Item::Char(code)),
            None => self.fail_at(open, &["Unmatched ["]),
        }
    }

    /// Reads the rest of `[:name:]`, if that is what the bracket just read began.
    fn posix_class(&mut self) -> Parsed<Option<Named>> {
        let start = self.pos;
        if let Some(mark @ (b':' | b'=' | b'.')) = self.next_byte() {
            let negated = self.eat(b'^');
            let name_start = self.pos;
            while self.peek().is_some_and(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
                self.pos += 1;
            }
            let name = self.since(name_start);
            if !name.is_empty() && self.eat(mark) && self.eat(b']') {
                if mark != b':' {
                    let form = if mark == b'=' { "[= =]" } else { "[. .]" };
                    return self.fail_at(self.pos, &["POSIX syntax ", form, " is reserved for future extensions"]);
                }
                let Some(property) = Property::posix(&name) else {
                    return self.fail_at(self.pos, &["POSIX class [", &self.since(start), " unknown"]);
                };
                let property = if self.fold().is_some() { property.ignoring_case() } else { property };
                return Ok(Some(Named { property, negated, charset: self.charset() }));
            }
        }
        self.pos = start;
        Ok(None)
    }

    fn skip_class_blanks(&mut self) {
        if self.flags.contains(Flags::EXTENDED_MORE) {
            self.skip_blanks();
        }
    }
}
