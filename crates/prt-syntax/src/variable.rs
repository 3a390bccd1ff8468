//! What follows a sigil: a name or a reference, and the first subscript, which decides the variable's kind (perldata).

use crate::cursor::is_word_byte;
use crate::expression::HandlePlaces;
use crate::nodes::{block_value, deref};
use crate::parser::{Parsed, Parser};
use crate::subscript::Place;
use crate::tree::Expr;
use alloc::{borrow::Cow, boxed::Box, format};
use prt_bytecode::Sigil;

/// A variable without its sigil.
enum Base<'a> {
    Named(Cow<'a, str>),
    Reference(Box<Expr>),
}

impl<'a> Parser<'a> {
    /// The variable that starts here, with its first subscript, or in a quote with them all. With `&`, a call.
    #[inline(never)]
    pub fn variable(&mut self, place: Place) -> Parsed<Expr> {
        let sigil = match self.src.peek() {
            b'$' => Sigil::Scalar,
            b'@' => Sigil::Array,
            b'%' => Sigil::Hash,
            b'&' => return self.ampersand_call(),
            _ => Sigil::Glob,
        };
        self.src.pos += 1;
        if sigil == Sigil::Scalar && self.src.peek() == b'#' && self.array_follows_hash_mark() {
            return self.plain_variable(Sigil::Array).map(|array| Expr::LastIndex(Box::new(array)));
        }
        if let Some(variable) = self.braced_variable(sigil, place)? {
            return Ok(variable);
        }
        let base = self.base()?;
        let mut variable = self.subscripted(sigil, base, place)?;
        if place != Place::Code && sigil == Sigil::Scalar {
            self.subscripts(&mut variable, place)?;
        }
        Ok(variable)
    }

    fn array_follows_hash_mark(&self) -> bool {
        self.src.word_starts(1) || matches!(self.src.at(1), b'{' | b'$' | b':' | b'+' | b'-')
    }

    /// The variable after the one-character sigil here, without a subscript.
    pub fn plain_variable(&mut self, sigil: Sigil) -> Parsed<Expr> {
        self.src.pos += 1;
        let base = self.base()?;
        self.whole(sigil, base)
    }

    #[inline(never)]
    fn ampersand_call(&mut self) -> Parsed<Expr> {
        let callee = Box::new(self.plain_variable(Sigil::Code)?);
        let args = self.src.eat("(").then(|| self.items_until(")", HandlePlaces::default())).transpose()?;
        Ok(Expr::Call { callee, args })
    }

    fn whole(&mut self, sigil: Sigil, base: Base) -> Parsed<Expr> {
        match base {
            Base::Named(name) if name.len() > 1 && name.starts_with('0') => {
                Err(self.fatal("Numeric variables with more than one digit may not start with '0'"))
            }
            Base::Named(name) => self.resolve(sigil, &name),
            Base::Reference(reference) => Ok(Expr::Deref(sigil, reference)),
        }
    }

    #[inline(never)]
    fn subscripted(&mut self, sigil: Sigil, base: Base, place: Place) -> Parsed<Expr> {
        let end = self.src.pos;
        let container = match self.subscript_bracket(place) {
            Some(b'{') if sigil == Sigil::Glob => Sigil::Glob,
            Some(b'[') if sigil != Sigil::Glob => Sigil::Array,
            Some(b'{') => Sigil::Hash,
            _ => {
                self.src.pos = end;
                return self.whole(sigil, base);
            }
        };
        let container = self.whole(container, base)?;
        self.subscript(sigil, container)
    }

    /// `${name[0]}`, and in a quote `${name}`, whose braces keep what follows from being a subscript.
    #[inline(never)]
    fn braced_variable(&mut self, sigil: Sigil, place: Place) -> Parsed<Option<Expr>> {
        let start = self.src.pos;
        if self.src.take("{")
            && let Some(name) = self.name_in_braces()
        {
            let subscripted = matches!(self.src.next(), b'[' | b'{') && name.starts_with(|first| first != '$');
            if (subscripted && !matches!(&*name, "sub" | "do" | "eval") && !crate::keyword::is_quote_word(&name))
                || (place != Place::Code && self.src.peek() == b'}')
            {
                let mut variable = self.subscripted(sigil, Base::Named(name), Place::Code)?;
                self.subscripts(&mut variable, Place::Code)?;
                return self.close("}").map(|()| Some(variable));
            }
        }
        self.src.pos = start;
        Ok(None)
    }

    /// The name after a `{`, if it may be one. There a caret starts a whole word, and punctuation stands alone.
    fn name_in_braces(&mut self) -> Option<Cow<'a, str>> {
        let first = if self.src.peek() == b'#' && self.src.at(1) == b'}' { b'#' } else { self.src.next() };
        if first == b'^' && is_word_byte(self.src.at(1)) {
            let control = char::from(self.src.at(1).to_ascii_uppercase() ^ 0x40);
            self.src.pos += 2;
            let start = self.src.pos;
            self.src.take_while(is_word_byte);
            return Some(format!("{control}{}", self.src.since(start)).into());
        }
        let stands_alone = first.is_ascii_punctuation() && self.src.at(1) == b'}' && first != b'{';
        let may_be_name =
            stands_alone || self.src.word_starts(0) || first.is_ascii_digit() || self.src.looking_at("::");
        may_be_name.then(|| self.variable_name())?
    }

    fn base(&mut self) -> Parsed<Base<'a>> {
        if crate::cursor::is_space(self.src.peek()) {
            self.src.next();
        }
        match self.src.peek() {
            b'{' => self.braced_base(),
            b'$' if self.reference_follows() => self.deeper(|parser| {
                parser.src.pos += 1;
                Ok(Base::Reference(Box::new(match parser.base()? {
                    Base::Named(name) => parser.resolve(Sigil::Scalar, &name)?,
                    Base::Reference(reference) => deref(Sigil::Scalar, *reference),
                })))
            }),
            _ => self.variable_name().map(Base::Named).ok_or_else(|| self.syntax_error()),
        }
    }

    /// Whether the `$` here starts a scalar, and is not the name in `$$`.
    fn reference_follows(&self) -> bool {
        self.src.word_starts(1) || matches!(self.src.at(1), b'$' | b'{' | b'0'..=b'9') || self.src.looking_at("$::")
    }

    #[inline(never)]
    fn braced_base(&mut self) -> Parsed<Base<'a>> {
        let start = self.src.pos;
        self.src.pos += 1;
        if let Some(name) = self.name_in_braces()
            && self.src.eat("}")
        {
            return Ok(Base::Named(name));
        }
        self.src.pos = start;
        Ok(Base::Reference(Box::new(block_value(self.value_block()?))))
    }

    /// An identifier with its package, a number, a caret and a letter, or one punctuation character.
    pub fn variable_name(&mut self) -> Option<Cow<'a, str>> {
        let start = self.src.pos;
        match (self.src.peek(), self.src.at(1)) {
            _ if self.src.word_starts(0) => return Some(self.src.name().into()),
            (b':', b':') => return Some(self.src.name().into()),
            (b'\'', _) if self.src.apostrophes && self.src.word_starts(1) => return Some(self.src.name().into()),
            (b'0'..=b'9', _) => _ = self.src.take_while(|byte| byte.is_ascii_digit()),
            (b'^', letter @ (b'A'..=b'_' | b'?')) => {
                self.src.pos += 2;
                return Some(format!("{}", char::from(letter ^ 0x40)).into());
            }
            (first, _) if first.is_ascii_punctuation() => self.src.pos += 1,
            (first @ (0xA1..=0xAC | 0xAE..), _) if !self.src.utf8 => {
                self.src.pos += 1;
                return Some(format!("main::{}", char::from(first)).into());
            }
            _ => return None,
        }
        Some(self.src.since(start).into())
    }
}
