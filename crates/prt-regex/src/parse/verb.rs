//! Parses what follows `(*`: perlre's "Special Backtracking Control Verbs", and the assertions that have long names.

use alloc::{boxed::Box, vec};

use super::{Parsed, Parser};
use crate::ast::{Node, Verb};

/// The constructs that take a pattern after a colon.
const ENCLOSING: &str = "atomic sr script_run asr atomic_script_run pla positive_lookahead nla negative_lookahead \
    plb positive_lookbehind nlb negative_lookbehind";

impl Parser<'_> {
    pub(super) fn starred(&mut self, open: usize) -> Parsed<Node> {
        if self.eat_text("atomic:") {
            return Ok(Node::Atomic(Box::new(self.body(open)?)));
        }
        let is_atomic = self.eat_text("asr:") || self.eat_text("atomic_script_run:");
        if is_atomic || self.eat_text("sr:") || self.eat_text("script_run:") {
            let pattern = &mut self.pattern;
            (pattern.has_script_runs, pattern.needs_unicode_data, pattern.forces_unicode) = (true, true, true);
            let body = Box::new(self.body(open)?);
            return Ok(Node::ScriptRun(if is_atomic { Box::new(Node::Atomic(body)) } else { body }));
        }
        self.verb()
    }

    fn verb(&mut self) -> Parsed<Node> {
        let looks_like_verb = self.peek().is_none_or(|byte| byte.is_ascii_uppercase() || matches!(byte, b':' | b')'));
        let Some(text) = self.until(b')') else {
            let message = match (looks_like_verb, self.source[self.pos..].contains(&b':')) {
                (true, false) => "Unterminated verb pattern",
                (true, true) => "Unterminated verb pattern argument",
                (false, false) => "Unterminated '(*...' construct",
                (false, true) => "Unterminated '(*...' argument",
            };
            return self.fail_at(self.source.len(), &[message]);
        };
        let (name, argument) = text.split_once(':').map_or((&*text, None), |(name, argument)| (name, Some(argument)));
        let verb = match name {
            "F" | "FAIL" if argument.is_none() => return Ok(Node::Fail),
            "F" | "FAIL" | "ACCEPT" => None,
            "COMMIT" => Some(Verb::Commit),
            "PRUNE" => Some(Verb::Prune),
            "SKIP" => Some(Verb::Skip),
            "THEN" => Some(Verb::Then),
            "MARK" | "" if argument.is_some() => Some(Verb::Mark),
            "MARK" => return self.fail_at(self.pos - 1, &["Verb pattern 'MARK' has a mandatory argument"]),
            _ if ENCLOSING.split(' ').any(|known| known == name) => {
                return self.fail_at(self.pos - 1, &["'(*", name, "' requires a terminating ':'"]);
            }
            _ if looks_like_verb => return self.fail_at(self.pos, &["Unknown verb pattern '", name, "'"]),
            _ => return self.fail_at(self.pos, &["Unknown '(*...)' construct '", name, "'"]),
        };
        let marks = &mut self.pattern.marks;
        let mark = argument.map(|argument| {
            marks.iter().position(|known| known == argument).unwrap_or_else(|| {
                marks.push(argument.into());
                marks.len() - 1
            })
        });
        self.pattern.has_verbs = true;
        self.pattern.has_then |= verb == Some(Verb::Then);
        let end = if name == "ACCEPT" { Node::Accept } else { Node::Fail };
        Ok(match (verb, mark) {
            (Some(verb), _) => Node::Verb(verb, mark),
            (None, Some(_)) => Node::Concat(vec![Node::Verb(Verb::Mark, mark), end]),
            (None, None) => end,
        })
    }
}
