//! Parses what follows an opening parenthesis: perlre's "Extended Patterns".

use alloc::{boxed::Box, string::String, vec, vec::Vec};

use super::{Branching, MAX_NESTING, Parsed, Parser, one_of};
use crate::ast::{Condition, GroupRef, Look, Node, Site};
use crate::{Category, Error, Flags, utf8};

const MAX_LOOKBEHIND: usize = 255;
const CHARSETS: Flags = Flags::UNICODE.union(Flags::ASCII).union(Flags::ASCII_MORE).union(Flags::LOCALE);

/// Each kind of lookaround, with the ways to open it.
const LOOKS: [(Look, [&str; 3]); 4] = [
    (Look { behind: false, negated: false }, ["?=", "*pla:", "*positive_lookahead:"]),
    (Look { behind: false, negated: true }, ["?!", "*nla:", "*negative_lookahead:"]),
    (Look { behind: true, negated: false }, ["?<=", "*plb:", "*positive_lookbehind:"]),
    (Look { behind: true, negated: true }, ["?<!", "*nlb:", "*negative_lookbehind:"]),
];

impl Parser<'_> {
    pub(super) fn group(&mut self) -> Parsed<Option<Node>> {
        let open = self.pos;
        let node = if let Some((look, body)) = self.lookaround(open)? {
            Node::Look(look, body)
        } else if self.eat_text("?>") {
            Node::Atomic(Box::new(self.body(open)?))
        } else if self.eat_text("?{") || self.eat_text("*{") {
            Node::Code(self.code_block()?)
        } else if self.eat(b'?') {
            return self.extended_group(open);
        } else if self.eat(b'*') {
            self.starred(open)?
        } else if self.flags.contains(Flags::NO_CAPTURE) {
            self.body(open)?
        } else {
            self.capture(open, None)?
        };
        Ok(Some(node))
    }

    fn extended_group(&mut self, open: usize) -> Parsed<Option<Node>> {
        let start = self.pos;
        Ok(Some(match self.next_byte() {
            None => return self.fail("Sequence (? incomplete"),
            Some(b'|') => one_of(self.enclosed_branches(open, Branching::Reset)?),
            Some(b'<') => self.named_capture(open, "(?<", b'>')?,
            Some(b'\'') => self.named_capture(open, "(?'", b'\'')?,
            Some(b'P') if self.eat(b'<') => self.named_capture(open, "(?P<", b'>')?,
            Some(b'P') if self.eat(b'=') => self.named_reference("?P=", b')').map(|group| self.backref(group))?,
            Some(b'P') if self.eat(b'>') => self.named_reference("(?P>", b')').map(|group| self.recurse(group, 0))?,
            Some(b'P') => {
                self.next_code();
                return self.fail_at(self.pos, &["Sequence (", &self.since(open), "...) not recognized"]);
            }
            Some(b'&') => self.named_reference("(?&", b')').map(|group| self.recurse(group, 0))?,
            Some(b'R') if self.eat(b')') => self.recurse(GroupRef::Number(0), 0),
            Some(b'R') => return self.fail_unmarked("Sequence (?R) not terminated"),
            Some(b'?') if self.eat(b'{') => Node::Postponed(self.code_block()?),
            Some(b'(') => self.conditional(open)?,
            Some(b'[') => self.set_node()?,
            Some(b'@' | b'$') => {
                return self.fail_at(self.pos, &["Sequence (", &self.since(open), "...) not implemented"]);
            }
            Some(b'?') => {
                self.next_code();
                return self.fail_at(self.pos, &["Sequence (", &self.since(open), "...) not recognized"]);
            }
            Some(b'+') if !self.peek().is_some_and(|byte| matches!(byte, b'1'..=b'9')) => {
                return self.fail_at(self.pos + 1, &["Illegal pattern"]);
            }
            Some(sign @ (b'+' | b'-')) if self.peek().is_some_and(|byte| byte.is_ascii_digit()) => {
                self.numbered_recursion(Some(sign))?
            }
            Some(byte) => {
                self.pos = start;
                if !byte.is_ascii_digit() {
                    return self.modified_group(open);
                }
                self.numbered_recursion(None)?
            }
        }))
    }

    /// Reads up to and past the closing parenthesis, which ends the effect of any `(?i)` inside.
    fn enclosed_branches(&mut self, open: usize, kind: Branching) -> Parsed<Vec<Node>> {
        if self.depth >= MAX_NESTING {
            return self.fail_at(open, &["Too many nested open parens"]);
        }
        let flags = self.flags;
        self.depth += 1;
        let branches = self.branches(kind)?;
        self.depth -= 1;
        self.flags = flags;
        match kind {
            _ if self.eat(b')') => Ok(branches),
            Branching::Conditional | Branching::Define => self.fail("Switch (?(condition)... not terminated"),
            _ if self.source.get(open) == Some(&b'*') => self.fail("Unterminated '(*...' argument"),
            _ => self.fail_at(open, &["Unmatched ("]),
        }
    }

    pub(super) fn body(&mut self, open: usize) -> Parsed<Node> {
        self.enclosed_branches(open, Branching::Plain).map(one_of)
    }

    fn named_capture(&mut self, open: usize, opener: &str, closer: u8) -> Parsed<Node> {
        let name = self.delimited_name(opener, closer)?;
        self.capture(open, Some(name))
    }

    fn capture(&mut self, open: usize, name: Option<String>) -> Parsed<Node> {
        self.last_group += 1;
        let group = self.last_group;
        if group >= usize::from(u16::MAX) {
            return self.fail("Too many capture groups");
        }
        self.pattern.group_count = self.pattern.group_count.max(group);
        let site = Site { group, index: self.pattern.sites.len() };
        self.pattern.sites.push((group, name.clone()));
        if let Some(name) = name {
            match self.pattern.names.iter_mut().find(|(known, _)| *known == name) {
                Some((_, groups)) if groups.contains(&group) => {}
                Some((_, groups)) => groups.push(group),
                None => self.pattern.names.push((name, vec![group])),
            }
        }
        Ok(Node::Capture(site, Box::new(self.body(open)?)))
    }

    fn lookaround(&mut self, open: usize) -> Parsed<Option<(Look, Box<Node>)>> {
        if !matches!(self.peek(), Some(b'?' | b'*')) {
            return Ok(None);
        }
        let opened = LOOKS.iter().find(|(_, openers)| openers.iter().any(|opener| self.eat_text(opener)));
        let Some(&(look, _)) = opened else { return Ok(None) };
        if self.peek().is_none() && self.source[open] == b'?' {
            return self.fail_at(self.pos, &["Sequence (", &self.since(open), "... not terminated"]);
        }
        self.look_depth += 1;
        let body = self.body(open)?;
        self.look_depth -= 1;
        if look.behind {
            let width = body.width();
            if width.max > MAX_LOOKBEHIND {
                return self.fail_unmarked("Lookbehind longer than 255 not implemented");
            }
            if width.min != width.max && body.group_span().is_some() {
                let kind = if look.negated { "negative" } else { "positive" };
                self.warn_at(
                    Category::VariableLookbehind,
                    self.source.len(),
                    &["Variable length ", kind, " lookbehind with capturing is experimental"],
                );
            }
        }
        Ok(Some((look, Box::new(body))))
    }

    fn recurse(&mut self, reference: GroupRef, from_site: usize) -> Node {
        self.pattern.has_recursion = true;
        self.pattern.callees.push(reference.clone());
        Node::Recurse(reference, from_site)
    }

    fn numbered_recursion(&mut self, sign: Option<u8>) -> Parsed<Node> {
        let number = self.number().unwrap_or(0);
        if !self.eat(b')') {
            return self.fail("Expecting close bracket");
        }
        let sites = &self.pattern.sites;
        // A negative number counts parentheses, which is not the same as counting groups under a branch reset.
        let (group, from_site) = match sign {
            None => (number, 0),
            Some(b'+') if number > 0 => (self.last_group.saturating_add(number), 0),
            _ if (1..=sites.len()).contains(&number) => (sites[sites.len() - number].0, sites.len() - number),
            _ => return self.fail("Reference to nonexistent group"),
        };
        let reference = self.refer(GroupRef::Number(group), self.pos);
        Ok(self.recurse(reference, from_site))
    }

    fn code_block(&mut self) -> Parsed<usize> {
        let rest = &self.source[self.pos..];
        let Some(length) = self.resolver.code_length(rest).filter(|&length| length < rest.len()) else {
            return Err(Error::new(&[b"Missing right curly or square bracket"], self.utf8));
        };
        self.pattern.code_blocks.push(self.pos..self.pos + length);
        self.pos += length + 1;
        if !self.eat(b')') {
            return Err(Error::new(&[b"Sequence (?{...}) not terminated with ')'"], self.utf8));
        }
        Ok(self.pattern.code_blocks.len() - 1)
    }

    fn conditional(&mut self, open: usize) -> Parsed<Node> {
        let condition = self.condition()?;
        let kind = if matches!(condition, Condition::Define) { Branching::Define } else { Branching::Conditional };
        let mut branches = self.enclosed_branches(open, kind)?.into_iter();
        Ok(Node::Conditional(condition, Box::new([(); 2].map(|()| branches.next().unwrap_or_default()))))
    }

    fn condition(&mut self) -> Parsed<Condition> {
        if let Some((look, body)) = self.lookaround(self.pos)? {
            return Ok(Condition::Look(look, body));
        }
        let condition = if self.eat_text("?{") || self.eat_text("*{") {
            return self.code_block().map(Condition::Code);
        } else if self.eat_text("DEFINE") {
            Condition::Define
        } else if self.eat_text("R&") {
            let name = self.group_name()?;
            Condition::Recursing(Some(self.refer(GroupRef::Name(name), self.pos)))
        } else if self.eat(b'R') {
            Condition::Recursing(self.number().map(GroupRef::Number))
        } else if self.eat(b'<') {
            Condition::Matched(self.named_reference("(?(<", b'>')?)
        } else if self.eat(b'\'') {
            Condition::Matched(self.named_reference("(?('", b'\'')?)
        } else if matches!(self.peek(), Some(b'1'..=b'9')) {
            Condition::Matched(GroupRef::Number(self.number().unwrap_or(0)))
        } else {
            self.next_code();
            return self.fail("Unknown switch condition (?(...))");
        };
        if self.next_code() == Some(b')'.into()) { Ok(condition) } else { self.fail("Switch condition not recognized") }
    }

    /// `(?i)`, `(?^x-s:...)` and `(?:...)`.
    fn modified_group(&mut self, open: usize) -> Parsed<Option<Node>> {
        if self.strict && self.peek() == Some(b')') {
            self.warn_at(Category::Regexp, self.pos + 1, &["Empty (?) without any modifiers"]);
        }
        let outer = self.flags;
        if self.modifiers(open)? == ')' {
            return Ok(None);
        }
        let body = self.body(open)?;
        self.flags = outer;
        Ok(Some(body))
    }

    /// Applies the modifiers, and yields the `:` or `)` that ends them.
    pub(super) fn modifiers(&mut self, open: usize) -> Parsed<char> {
        let reset = self.eat(b'^');
        if reset {
            self.flags = Flags::empty();
        }
        let (mut on, mut seen_x, mut charset) = (true, false, None);
        let mut useless = String::new();
        loop {
            let start = self.pos;
            let Some(letter) = self.next_code().map(utf8::to_char) else {
                return self.fail("Sequence (?... not terminated");
            };
            match letter {
                ':' | ')' => return Ok(letter),
                'm' => self.flags.set(Flags::MULTILINE, on),
                's' => self.flags.set(Flags::SINGLE_LINE, on),
                'i' => self.flags.set(Flags::IGNORE_CASE, on),
                'n' => self.flags.set(Flags::NO_CAPTURE, on),
                'x' => {
                    self.flags.set(Flags::EXTENDED, on);
                    self.flags.set(Flags::EXTENDED_MORE, on && seen_x);
                    seen_x = true;
                }
                'p' if on => self.pattern.keeps_copy = true,
                'p' => self.warn(&["Useless use of (?-p)"]),
                'o' | 'g' | 'c' if useless.contains(letter) => {}
                'o' | 'g' | 'c' => {
                    let (name, flags) =
                        (self.since(start), if letter == 'c' { "gc".into() } else { self.since(start) });
                    let (sign, advice) = if on { ("", "use") } else { ("-", "don't use") };
                    self.warn(&["Useless (?", sign, &name, ") - ", advice, " /", &flags, " modifier"]);
                    useless += &flags;
                }
                '-' if on && !reset => (on, useless) = (false, String::new()),
                'a' | 'u' | 'l' | 'd' if !(reset && letter == 'd') => self.charset_modifier(start, on, &mut charset)?,
                _ => return self.fail_at(self.pos, &["Sequence (", &self.since(open), "...) not recognized"]),
            }
        }
    }

    fn charset_modifier(&mut self, start: usize, on: bool, earlier: &mut Option<String>) -> Parsed<()> {
        let letter = self.since(start);
        let complain = |fault| self.fail_at(self.pos, &["Regexp modifier \"", &letter, "\" may ", fault]);
        let flag = match (earlier.as_deref(), letter.as_str()) {
            _ if !on => return complain("not appear after the \"-\""),
            (None, "a") => Flags::ASCII,
            (None, "u") => Flags::UNICODE,
            (None, "l") => Flags::LOCALE,
            (None, _) => Flags::empty(),
            (Some("a"), "a") if self.flags.contains(Flags::ASCII) => Flags::ASCII_MORE,
            (Some("a"), "a") => return complain("appear a maximum of twice"),
            (Some(first), second) if first == second => return complain("not appear twice"),
            (Some(first), second) => {
                let message = ["Regexp modifiers \"", first, "\" and \"", second, "\" are mutually exclusive"];
                return self.fail_at(self.pos, &message);
            }
        };
        self.flags = self.flags.difference(CHARSETS) | flag;
        self.pattern.uses_locale |= flag == Flags::LOCALE;
        *earlier = Some(letter);
        Ok(())
    }
}
