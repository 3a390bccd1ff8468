//! Decides what a word in term position is: a string, a keyword, a call, a class or a handle.

use crate::SubInfo;
use crate::names::{is_always_global, modernized};
use crate::nodes::{block_value, call, method_call, string};
use crate::parser::{Parsed, Parser};
use crate::tree::Expr;
use alloc::{format, vec::Vec};
use prt_bytecode::{Features, HintBits, Op, Sigil};

/// A bareword as a string. `Foo::` is the class `Foo`.
pub fn class_name(name: &str) -> Expr {
    let name = modernized(name);
    string(name.strip_suffix("::").unwrap_or(&name))
}

fn takes_handle(sub: &SubInfo) -> bool {
    sub.prototype.as_ref().is_some_and(|prototype| prototype.trim_start_matches([' ', ';']).starts_with('*'))
}

impl<'a> Parser<'a> {
    #[inline(never)]
    pub fn word_term(&mut self) -> Parsed<Expr> {
        let start = self.src.pos;
        let name = self.bare_name();
        if self.fat_comma_follows(name) {
            return Ok(string(name));
        }
        if self.is_version(name) {
            self.src.pos = start;
            return self.number().map(Expr::Const);
        }
        match self.keyword(name) {
            Some(keyword) if self.state.scopes.find(Sigil::Code, name).is_none() => {
                if keyword.is_overridable()
                    && !name.starts_with("CORE::")
                    && let Some(replacement) = self.find_override(name)
                {
                    return self.bareword(&replacement);
                }
                self.keyword_term(keyword, name.strip_prefix("CORE::").unwrap_or(name), start)
            }
            _ => self.bareword(name),
        }
    }

    /// Whether `=>` quotes the word just read. After `s` and its kin, `#` is a delimiter and not a comment.
    fn fat_comma_follows(&self, name: &str) -> bool {
        self.src.peek() != b'#' && self.src.followed_by("=>") && !name.contains(':')
    }

    /// Whether the word just read starts a v-string.
    fn is_version(&mut self, name: &str) -> bool {
        let digits = name.strip_prefix('v').unwrap_or_default().as_bytes();
        digits.first().is_some_and(u8::is_ascii_digit)
            && digits.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'_'))
            && ((self.src.peek() == b'.' && self.src.at(1).is_ascii_digit()) || self.find_sub(name).is_none())
    }

    /// What a word that is no keyword means, given what follows it.
    #[inline(never)]
    fn bareword(&mut self, name: &str) -> Parsed<Expr> {
        if name.ends_with("::") {
            return Ok(class_name(name));
        } else if name.strip_prefix("CORE::").is_some_and(|rest| !rest.contains(':')) {
            return Err(self.fatal(&format!("{name} is not a keyword")));
        }
        let (sub, end) = (self.find_callee(name, self.src.followed_by("(")), self.src.pos);
        if self.src.next() != b'('
            && self.feature(Features::INDIRECT)
            && let Some(invocant) = self.indirect_invocant(sub.as_ref())?
        {
            let args = if self.src.next() == b'(' { self.arguments() } else { self.optional_items() }?;
            return Ok(method_call(invocant, &modernized(name), args));
        }
        match sub {
            Some(sub) => self.call_declared(name, &sub),
            None if self.src.peek() == b'(' => {
                let callee = self.resolve(Sigil::Code, name)?;
                self.arguments().map(|args| call(callee, args))
            }
            None => {
                if !self.src.looking_at("->") && !self.src.looking_at("=>") && self.hint(HintBits::STRICT_SUBS) {
                    self.strict_bareword(name, end)?;
                }
                Ok(class_name(name))
            }
        }
    }

    #[cold]
    fn strict_bareword(&mut self, name: &str, end: usize) -> Parsed<()> {
        // Before another term, the syntax error to come says more.
        if self.peek_operator().is_none() && self.starts_term() {
            return Ok(());
        }
        self.src.pos = end;
        self.complain(&format!("Bareword \"{name}\" not allowed while \"strict subs\" in use"))
    }

    /// The invocant, if the word just read is a method in `new Class`, `method $object` or `method {BLOCK}` (perlobj).
    fn indirect_invocant(&mut self, sub: Option<&SubInfo>) -> Parsed<Option<Expr>> {
        match self.src.peek() {
            b'$' if sub.is_none() => return self.plain_variable(Sigil::Scalar).map(Some),
            b'{' if sub.is_none() => return self.block().map(|block| Some(block_value(block))),
            _ if !self.src.name_starts() || sub.is_some_and(takes_handle) => return Ok(None),
            _ => {}
        }
        let start = self.src.pos;
        let is_operator = self.peek_operator().is_some();
        let class = self.bare_name();
        let is_class = !is_operator
            && self.keyword(class).is_none()
            && !self.src.followed_by("=>")
            && self.find_sub(class).is_none()
            && (sub.is_none() || self.is_class(class));
        if !is_class {
            self.src.pos = start;
        }
        Ok(is_class.then(|| class_name(class)))
    }

    /// Reads the word that comes next, if it is neither a keyword, a call nor the start of a longer term.
    pub fn bareword_handle(&mut self) -> Option<&'a str> {
        self.src.next_term();
        let start = self.src.pos;
        let name = self.src.name_starts().then(|| self.bare_name())?;
        let mut ahead = self.src;
        let goes_on = ahead.eat("(") || ahead.take("->");
        if goes_on
            || self.keyword(name).is_some()
            || self.is_version(name)
            || (name != "_" && self.find_sub(name).is_some())
        {
            self.src.pos = start;
            return None;
        }
        Some(name)
    }

    /// The glob that a bareword handle names.
    pub fn handle(&mut self, name: &str) -> Parsed<Expr> {
        let plain = name.strip_prefix("main::").unwrap_or(name);
        if !self.feature(Features::BAREWORD_FILEHANDLES) && !is_always_global(plain) && !name.ends_with("DATA") {
            self.complain(&format!(
                "Bareword filehandle \"{name}\" not allowed under 'no feature \"bareword_filehandles\"'"
            ))?;
        }
        Ok(self.global(Sigil::Glob, name))
    }

    /// The op with one argument, or a call of the sub that overrides it.
    pub fn overridable(&mut self, op: Op, keyword: &str, argument: Expr) -> Expr {
        let args = Vec::from([argument]);
        match self.find_override(keyword) {
            Some(name) => call(self.global(Sigil::Code, &name), args),
            None => Expr::Builtin(op, args),
        }
    }
}
