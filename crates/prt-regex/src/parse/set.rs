//! Parses `(?[ ])`: perlrecharclass's "Extended Bracketed Character Classes".

use alloc::{boxed::Box, vec, vec::Vec};
use core::mem::replace;

use super::{MAX_NESTING, Parsed, Parser, escape::Item};
use crate::ast::Node;
use crate::class::{Charset, Class, Named, SetOperator};
use crate::unicode::Property;

const INCOMPLETE: &str = "Incomplete expression within '(?[ ])'";

fn operator(byte: u8) -> Option<SetOperator> {
    Some(match byte {
        b'+' | b'|' => SetOperator::Union,
        b'&' => SetOperator::Intersection,
        b'-' => SetOperator::Difference,
        b'^' => SetOperator::SymmetricDifference,
        _ => return None,
    })
}

fn combined(mut terms: Vec<(SetOperator, Class)>) -> Class {
    if terms.len() == 1 {
        return terms.remove(0).1;
    }
    Class::named(Named { property: Property::Combined(terms.into()), negated: false, charset: Charset::Unicode })
}

impl Parser<'_> {
    /// What follows `(?[`.
    pub(super) fn set_node(&mut self) -> Parsed<Node> {
        self.set().map(|class| Node::Class(Box::new(class)))
    }

    fn set(&mut self) -> Parsed<Class> {
        let outer = (replace(&mut self.strict, true), replace(&mut self.in_set, true));
        self.pattern.forces_unicode = true;
        let class = self.set_expression(false)?;
        match self.next_byte() {
            Some(b']') if self.eat(b')') => {}
            Some(b']') => return self.fail("Unexpected ']' with no following ')' in (?[..."),
            Some(_) => return self.fail("Unexpected ')'"),
            None => return self.fail("Syntax error in (?[...])"),
        }
        (self.strict, self.in_set) = outer;
        Ok(class)
    }

    /// Reads operands and operators up to a closing bracket. `&` binds tightest, and `is_tight` takes only that.
    fn set_expression(&mut self, is_tight: bool) -> Parsed<Class> {
        let next_term = |parser: &mut Self| if is_tight { parser.set_operand() } else { parser.set_expression(true) };
        let mut terms = vec![(SetOperator::Union, next_term(self)?)];
        loop {
            self.skip_ignored()?;
            match self.peek() {
                None | Some(b']' | b')') => return Ok(combined(terms)),
                Some(byte) if let Some(operator) = operator(byte) => {
                    if is_tight && operator != SetOperator::Intersection {
                        return Ok(combined(terms));
                    }
                    self.pos += 1;
                    terms.push((operator, next_term(self)?));
                }
                Some(b'(') => return self.fail_at(self.pos + 1, &["Unexpected '(' with no preceding operator"]),
                Some(first) => {
                    self.set_operand()?;
                    return self
                        .fail_at(self.pos - usize::from(first == b'['), &["Operand with no preceding operator"]);
                }
            }
        }
    }

    fn set_operand(&mut self) -> Parsed<Class> {
        let mut negated = false;
        self.skip_ignored()?;
        while self.eat(b'!') {
            negated = !negated;
            self.skip_ignored()?;
        }
        let start = self.pos;
        let class = match self.next_code() {
            None => return self.fail("Syntax error in (?[...])"),
            Some(0x5D) => return self.fail_at(start, &[INCOMPLETE]),
            Some(0x29) => return self.fail("Unexpected ')'"),
            Some(0x28) => self.parenthesized_set()?,
            Some(0x5B) => match self.posix_class()? {
                Some(named) => Class::named(named),
                None => self.bracket()?.class,
            },
            Some(0x5C) => match self.escaped_item(true)? {
                Item::Char(code) => Class::of(code, self.fold()),
                Item::Sequence(codes) => Class::of(self.first_of(&codes)?, self.fold()),
                Item::Named(named) => Class::named(named),
            },
            Some(code) if u8::try_from(code).ok().and_then(operator).is_some() => {
                return self.fail_at(
                    self.pos,
                    &["Unexpected binary operator '", &self.since(start), "' with no preceding operand"],
                );
            }
            Some(_) => return self.fail("Unexpected character"),
        };
        Ok(Class { negated: class.negated != negated, ..class })
    }

    fn parenthesized_set(&mut self) -> Parsed<Class> {
        // A level here takes several frames to match, so it counts double.
        if self.depth >= MAX_NESTING {
            return self.fail("Too many nested open parens");
        }
        self.depth += 2;
        let class = if self.peek() == Some(b'?') {
            self.interpolated_set()?
        } else {
            self.skip_ignored()?;
            if self.eat(b')') {
                return self.fail(INCOMPLETE);
            }
            let class = self.set_expression(false)?;
            if !self.eat(b')') {
                return self.fail(if self.peek().is_some() { "Unmatched (" } else { "Syntax error in (?[...])" });
            }
            class
        };
        self.depth -= 2;
        Ok(class)
    }

    /// `(?^u:(?[ ... ]))`, which is how another set comes to stand inside this one. It keeps its own modifiers.
    fn interpolated_set(&mut self) -> Parsed<Class> {
        let (open, outer) = (self.pos, self.flags);
        self.pos += 1;
        if self.eat(b'[') {
            return self.set();
        }
        if !self.peek().is_some_and(|byte| byte == b'^' || byte.is_ascii_lowercase()) {
            return self.fail("Unexpected character");
        }
        if self.modifiers(open)? != ':' || !self.source[self.pos..].starts_with(b"(?") {
            return self.fail("Expecting interpolated extended charclass");
        }
        self.pos += 1;
        let class = self.parenthesized_set()?;
        self.skip_ignored()?;
        if !self.eat(b')') {
            return self.fail("Expecting interpolated extended charclass");
        }
        self.flags = outer;
        Ok(class)
    }
}
