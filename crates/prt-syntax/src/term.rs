//! Terms, with the prefix operators before them and the `++` or `--` after.

use crate::cursor::is_word_byte;
use crate::expression::HandlePlaces;
use crate::lvalue::step_name;
use crate::nodes::{one_or_list, reference, string, unary};
use crate::parser::{Parsed, Parser};
use crate::precedence::Level;
use crate::subscript::Place;
use crate::tree::{Expr, UnaryOp};
use alloc::boxed::Box;
use prt_bytecode::Features;

impl Parser<'_> {
    /// Whether a term comes next, where one may but need not.
    pub fn starts_term(&mut self) -> bool {
        match (self.src.next_term(), self.src.at(1)) {
            (b'-', b'>') | (b'&', b'&') | (b'!', b'=' | b'~') | (b'<' | b'+' | b'-', b'=') => false,
            (b'$' | b'@' | b'%' | b'&' | b'*' | b'"' | b'\'' | b'`' | b'(' | b'[' | b'{' | b'0'..=b'9', _) => true,
            (b'\\' | b'!' | b'~' | b'+' | b'-' | b'/' | b'<' | 128.., _) => true,
            (b'.', second) => second.is_ascii_digit(),
            (b':', _) => self.src.name_starts(),
            // Only these letters start a keyword that ends an expression.
            (b'a' | b'c' | b'e' | b'f' | b'g' | b'i' | b'l' | b'n' | b'o' | b'u' | b'w' | b'x' | b'_' | b'C', _) => {
                let start = self.src.pos;
                let word = self.bare_name();
                let starts =
                    self.keyword(word).is_none_or(|keyword| keyword.starts_term()) || self.src.followed_by("=>");
                self.src.pos = start;
                starts
            }
            (first, _) => first.is_ascii_alphabetic(),
        }
    }

    pub fn term(&mut self) -> Parsed<Expr> {
        let mut term = match self.src.next_term() {
            b'!' | b'~' | b'\\' | b'+' | b'-' => return self.prefixed(),
            b'$' | b'@' | b'%' | b'&' | b'*' => self.variable(Place::Code),
            b'(' | b'[' | b'{' => self.bracketed(),
            _ if self.src.name_starts() => self.word_term(),
            _ => self.literal(),
        }?;
        if matches!(self.src.next(), b'-' | b'+' | b'[' | b'{' | b'(') {
            self.postfix(&mut term)?;
        }
        Ok(term)
    }

    #[inline(never)]
    fn postfix(&mut self, term: &mut Expr) -> Parsed<()> {
        self.subscripts(term, Place::Code)?;
        let up = self.src.eat("++");
        if up || self.src.take("--") {
            *term = self.step(core::mem::replace(term, crate::nodes::UNDEF), up, true)?;
        }
        Ok(())
    }

    fn step(&mut self, target: Expr, up: bool, postfix: bool) -> Parsed<Expr> {
        self.check_modifiable(&target, step_name(up, postfix))?;
        Ok(Expr::Step { target: Box::new(target), up, postfix })
    }

    #[inline(never)]
    fn literal(&mut self) -> Parsed<Expr> {
        match self.src.peek() {
            b'0'..=b'9' => self.numeric_literal(),
            b'.' if self.src.at(1).is_ascii_digit() => self.numeric_literal(),
            b'\'' => self.quote_like("q"),
            b'"' => self.quote_like("qq"),
            b'`' => self.quote_like("qx"),
            b'/' => self.quote_like("m"),
            b'<' if self.src.at(1) == b'<' && !self.src.looking_at("<<>>") => self.heredoc(),
            b'<' => self.angle_brackets(),

            _ => Err(self.syntax_error()),
        }
    }

    #[inline(never)]
    fn bracketed(&mut self) -> Parsed<Expr> {
        let open = self.src.peek();
        self.src.pos += 1;
        match open {
            b'[' => self.items_until("]", HandlePlaces::default()).map(Expr::AnonArray),
            b'{' => self.items_until("}", HandlePlaces::default()).map(Expr::AnonHash),
            _ => {
                let items = self.items_until(")", HandlePlaces::default())?;
                self.maybe_sliced(Expr::List(items))
            }
        }
    }

    /// The list, or its slice if `[` comes next.
    #[inline(never)]
    pub fn maybe_sliced(&mut self, list: Expr) -> Parsed<Expr> {
        if !self.src.eat("[") {
            return Ok(list);
        }
        let indices = Box::new(one_or_list(self.items_until("]", HandlePlaces::default())?));
        Ok(Expr::ListSlice { list: Box::new(list), indices })
    }

    #[inline(never)]
    fn prefixed(&mut self) -> Parsed<Expr> {
        let (first, second) = (self.src.peek(), self.src.at(1));
        if first == b'-'
            && let Some(term) = self.dashed_word()?
        {
            return Ok(term);
        }
        self.src.pos += 1;
        let op = match first {
            b'+' | b'-' if second == first => {
                self.src.pos += 1;
                let target = self.operators(Level::Step)?;
                return self.step(target, first == b'+', false);
            }
            b'+' => return self.operators(Level::Power),
            b'\\' => return self.operators(Level::Power).map(reference),
            b'-' => UnaryOp::Negate,
            b'!' => UnaryOp::Not,
            _ if !self.feature(Features::BITWISE) => UnaryOp::Complement,
            _ if self.src.take(".") => UnaryOp::StringComplement,
            _ => UnaryOp::NumericComplement,
        };
        Ok(unary(op, self.operators(Level::Power)?))
    }

    /// A file test or `-bareword`, if the `-` here starts one.
    #[inline(never)]
    fn dashed_word(&mut self) -> Parsed<Option<Expr>> {
        let mut ahead = self.src;
        ahead.pos += 1;
        ahead.next();
        let word = ahead.word();
        if word.is_empty() {
            return Ok(None);
        }
        if !ahead.followed_by("=>") {
            if let Some(op) = self.peek_file_test() {
                return self.file_test(op).map(Some);
            }
            let start = self.src.pos;
            self.src.pos = ahead.pos - word.len();
            let bareword = self.bareword_handle();
            if bareword.is_none() {
                self.src.pos = start;
            }
            return Ok(bareword.map(|name| string(&["-", name].concat())));
        }
        self.src = ahead;
        Ok(Some(string(&["-", word].concat())))
    }

    /// The file test that starts here.
    pub fn peek_file_test(&self) -> Option<prt_bytecode::Op> {
        let is_letter =
            self.src.peek() == b'-' && self.src.at(1).is_ascii_alphabetic() && !is_word_byte(self.src.at(2));
        is_letter.then(|| prt_bytecode::Op::from_keyword(str::from_utf8(&self.src.rest()[..2]).ok()?))?
    }
}
