//! List operators whose first argument is special: `print` and its kin, `map`, `grep`, `sort` and `split`.

use crate::cursor::is_space;
use crate::nodes::{UNDEF, block_value, reference, string, unparenthesized};
use crate::parser::{Parsed, Parser};
use crate::tree::{EachKind, Expr, Order};
use alloc::{boxed::Box, format, vec::Vec};
use prt_bytecode::{Op, PatternFlags, Sigil};

impl Parser<'_> {
    /// The rest of a list operator's arguments, and its closing parenthesis if it has one.
    fn remaining_arguments(&mut self, parenthesized: bool) -> Parsed<Vec<Expr>> {
        if parenthesized { self.items_until(")", Default::default()) } else { self.optional_items() }
    }

    #[inline(never)]
    pub fn with_indirect_object(&mut self, op: Op) -> Parsed<Expr> {
        let parenthesized = self.src.eat("(");
        let prints = !matches!(op, Op::System | Op::Exec);
        let object = match self.src.next_term() {
            b'{' => Some(self.braced_object()?),
            b'$' => self.scalar_object()?,
            _ if prints => self.bareword_object()?,
            _ => None,
        };
        let mut args = self.remaining_arguments(parenthesized)?;
        if args.is_empty() && prints {
            args.push(self.topic());
        }
        args.insert(0, object.unwrap_or(UNDEF));
        Ok(Expr::Builtin(op, args))
    }

    fn braced_object(&mut self) -> Parsed<Expr> {
        let start = self.src.pos;
        self.src.pos += 1;
        if let Some(name) = self.bareword_handle()
            && self.src.eat("}")
        {
            return self.handle(name);
        }
        self.src.pos = start;
        self.block().map(block_value)
    }

    fn bareword_object(&mut self) -> Parsed<Option<Expr>> {
        let start = self.src.pos;
        let name = if self.src.name_starts() { self.bare_name() } else { return Ok(None) };
        let goes_on = self.src.peek() == b'(' || self.src.followed_by("->") || self.src.followed_by("=>");
        let is_version = name.starts_with('v') && name[1..].starts_with(|next: char| next.is_ascii_digit());
        if goes_on
            || is_version
            || name.ends_with("::")
            || self.keyword(name).is_some()
            || self.find_sub(name).is_some()
        {
            self.src.pos = start;
            return Ok(None);
        } else if self.src.next() == b',' {
            return Err(self.fatal("No comma allowed after filehandle"));
        }
        // In `print new Class`, the word is a method.
        let mut ahead = self.src;
        let class = if ahead.name_starts() { ahead.name() } else { "" };
        if name.starts_with(char::is_lowercase) && !class.is_empty() && !ahead.followed_by("->") && self.is_class(class)
        {
            self.src.pos = start;
            return Ok(None);
        }
        self.handle(name).map(Some)
    }

    /// The scalar here, if a term and not an operator follows it, as in `print $out "text"`.
    fn scalar_object(&mut self) -> Parsed<Option<Expr>> {
        let start = self.src.pos;
        self.src.take_while(|byte| byte == b'$');
        let is_named = match self.src.peek() {
            b'{' => self.src.delimited().is_some(),
            _ => self.src.name_starts() && !self.src.name().is_empty(),
        };
        let is_object = is_named && self.term_follows_scalar();
        self.src.pos = start;
        is_object.then(|| self.plain_variable(Sigil::Scalar)).transpose()
    }

    /// Where a character could start a term or an operator, perl goes by the spaces around it.
    fn term_follows_scalar(&mut self) -> bool {
        let spaced = is_space(self.src.peek());
        let is_tight = |byte| spaced && !is_space(byte) && byte != b'=';
        match (self.src.next(), self.src.at(1)) {
            (b'$' | b'@' | b'"' | b'\'' | b'`' | b'\\' | b'(' | b'0'..=b'9', _) => true,
            (b'!' | b'~', second) => !matches!(second, b'=' | b'~'),
            (b'<', b'<') => is_tight(self.src.at(2)),
            (b'&' | b'*' | b'<' | b'%', _) => spaced && self.src.word_starts(1),
            (b'.', second) => spaced && second.is_ascii_digit(),
            (b'-', b'>') | (b'/', b'/') => false,
            (first @ (b'+' | b'-'), second) if first == second => spaced && matches!(self.src.at(2), b'$'),
            (b'+' | b'-' | b'/', second) => is_tight(second),
            _ => self.src.name_starts() && self.peek_operator().is_none() && self.starts_term(),
        }
    }

    /// `map`, `grep`, `any` or `all`.
    #[inline(never)]
    pub fn each(&mut self, kind: EachKind, word: &str) -> Parsed<Expr> {
        let parenthesized = self.src.eat("(");
        let needs_block = matches!(kind, EachKind::Any | EachKind::All);
        if needs_block {
            self.warn_experimental(&format!("keyword_{word}"), word)?;
        }
        if needs_block || (self.src.next_term() == b'{' && !self.looks_like_hash()) {
            let body = Box::new(Expr::Do(self.value_block()?));
            return Ok(Expr::Each { kind, body, list: self.remaining_arguments(parenthesized)? });
        }
        let mut list = self.remaining_arguments(parenthesized)?;
        if list.is_empty() {
            return self.complain_near(&format!("Not enough arguments for {word}")).map(|()| UNDEF);
        }
        Ok(Expr::Each { kind, body: Box::new(list.remove(0)), list })
    }

    #[inline(never)]
    pub fn sort(&mut self) -> Parsed<Expr> {
        let parenthesized = self.src.eat("(");
        let order = match self.src.next_term() {
            b'{' => Order::Block(self.block()?),
            b'$' => self.scalar_object()?.map_or(Order::Default, |sub| Order::Sub(Box::new(sub))),
            _ => self.named_order(parenthesized)?,
        };
        let list = self.remaining_arguments(parenthesized)?;
        if list.is_empty() && matches!(order, Order::Default) {
            self.complain_near("Not enough arguments for sort")?;
        }
        Ok(Expr::Sort { order, list })
    }

    /// `sort NAME LIST`. Only in `sort(NAME(LIST))` is the name a call.
    fn named_order(&mut self, parenthesized: bool) -> Parsed<Order> {
        let start = self.src.pos;
        let name = if self.src.name_starts() { self.bare_name() } else { return Ok(Order::Default) };
        if self.keyword(name).is_some() || (parenthesized && self.src.peek() == b'(') || !self.starts_term() {
            self.src.pos = start;
            return Ok(Order::Default);
        }
        Ok(Order::Sub(Box::new(reference(self.resolve(Sigil::Code, name)?))))
    }

    #[inline(never)]
    pub fn split(&mut self) -> Parsed<Expr> {
        let parenthesized = self.src.eat("(");
        let args = self.remaining_arguments(parenthesized)?;
        if args.len() > 3 {
            self.complain_near("Too many arguments for split")?;
        }
        let mut args = args.into_iter();
        let pattern = match args.next().map_or_else(|| string(" "), unparenthesized) {
            Expr::Match { pattern, target } if matches!(*target, Expr::Global(..)) => pattern,
            other => self.expression_pattern(other, PatternFlags::SPLIT_EXPRESSION)?,
        };
        let subject = Box::new(args.next().unwrap_or_else(|| self.topic()));
        Ok(Expr::Split { pattern, subject, limit: args.next().map(Box::new) })
    }
}
