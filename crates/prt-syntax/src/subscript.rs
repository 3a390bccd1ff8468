//! Subscripts, and all that `->` introduces: elements, calls, methods and postfix dereference (perlref).

use crate::cursor::is_word_byte;
use crate::expression::HandlePlaces;
use crate::names::modernized;
use crate::nodes::{UNDEF, call, deref, one_or_list, reference, string};
use crate::parser::{Parsed, Parser};
use crate::tree::{Expr, Method};
use alloc::{boxed::Box, vec::Vec};
use core::mem;
use prt_bytecode::{Features, Op, Sigil};

/// Where a variable stands. In a quote, a subscript must touch it, and there are no calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Code,
    String,
    Pattern,
}

/// Whether a pattern's text after `{` makes a quantifier.
fn is_quantifier(rest: &[u8]) -> bool {
    let length = rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b',' | b' ' | b'\t')).count();
    rest.get(length) == Some(&b'}') && rest[..length].iter().any(u8::is_ascii_digit)
}

/// Guesses whether a pattern's text after `[` is an index and not a character class.
fn is_index(rest: &[u8]) -> bool {
    let Some(length) = rest.iter().take(256).position(|&byte| byte == b']') else { return false };
    let inside = &rest[..length];
    match inside.strip_prefix(b"-").unwrap_or(inside) {
        [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'] => true,
        [b'$', next, ..] => (is_word_byte(*next) || b"#{$".contains(next)) && !inside.contains(&b'\\'),
        _ => false,
    }
}

impl Parser<'_> {
    /// The `[` or `{` that comes next, if it opens a subscript.
    pub fn subscript_bracket(&mut self, place: Place) -> Option<u8> {
        let bracket = if place == Place::Code { self.src.next() } else { self.src.peek() };
        let opens = match (bracket, place) {
            (b'[', Place::Pattern) => is_index(&self.src.rest()[1..]),
            (b'{', Place::Pattern) => !is_quantifier(&self.src.rest()[1..]),
            _ => matches!(bracket, b'[' | b'{'),
        };
        opens.then_some(bracket)
    }

    /// Reads the subscript whose bracket is here. `sigil` chooses between an element and the slices.
    pub fn subscript(&mut self, sigil: Sigil, container: Expr) -> Parsed<Expr> {
        let (container, is_hash) = (Box::new(container), self.src.peek() == b'{');
        self.src.pos += 1;
        let key = match is_hash.then(|| self.bareword_key()).flatten() {
            Some(key) => key,
            None => self.keys(sigil, is_hash)?,
        };
        Ok(match sigil {
            Sigil::Scalar => Expr::Element { container, key },
            Sigil::Glob => Expr::GlobSlot { glob: container, slot: key },
            _ => Expr::Slice { container, keys: key, pairs: sigil == Sigil::Hash },
        })
    }

    /// `word}` or `-word}`
    #[inline(never)]
    fn bareword_key(&mut self) -> Option<Box<Expr>> {
        let mut ahead = self.src;
        ahead.next();
        let start = ahead.pos;
        ahead.take("-");
        let (word, key) = (ahead.word(), ahead.since(start));
        (!word.is_empty() && ahead.eat("}")).then(|| {
            self.src = ahead;
            Box::new(string(key))
        })
    }

    #[inline(never)]
    fn keys(&mut self, sigil: Sigil, is_hash: bool) -> Parsed<Box<Expr>> {
        if sigil == Sigil::Scalar && !self.starts_term() {
            return Err(self.syntax_error());
        }
        let keys = one_or_list(self.items_until(if is_hash { "}" } else { "]" }, HandlePlaces::default())?);
        Ok(Box::new(match keys {
            Expr::List(mut items) if is_hash && sigil == Sigil::Scalar && items.len() > 1 => {
                if !self.feature(Features::MULTIDIMENSIONAL) {
                    self.complain_near("Multi-dimensional hash lookup is disabled")?;
                }
                items.insert(0, self.global(Sigil::Scalar, ";"));
                Expr::Builtin(Op::Join, items)
            }
            keys => keys,
        }))
    }

    /// Applies to `term` the subscripts and arrows that follow it.
    pub fn subscripts(&mut self, term: &mut Expr, place: Place) -> Parsed<()> {
        // Between subscripts the arrow may be left out.
        let mut is_subscripted = matches!(term, Expr::Element { .. } | Expr::ListSlice { .. } | Expr::GlobSlot { .. });
        loop {
            let arrow = if place == Place::Code { self.src.eat("->") } else { self.quoted_arrow() };
            let bracket = self.subscript_bracket(if (arrow || is_subscripted) && place == Place::Pattern {
                Place::String
            } else {
                place
            });
            let is_call = place == Place::Code && self.src.peek() == b'(';
            if !(arrow || (is_subscripted && (is_call || bracket.is_some()))) {
                return Ok(());
            }
            let operand = mem::replace(term, UNDEF);
            match crate::nodes::sigil_of(&operand).filter(|_| bracket.is_some()) {
                Some(Sigil::Array) => return Err(self.fatal("Can't use an array as a reference")),
                Some(Sigil::Hash) => return Err(self.fatal("Can't use a hash as a reference")),
                _ => {}
            }
            *term = match bracket {
                Some(b'[') => self.subscript(Sigil::Scalar, deref(Sigil::Array, operand)),
                Some(_) => self.subscript(Sigil::Scalar, deref(Sigil::Hash, operand)),
                None if is_call => self.arguments().map(|args| call(deref(Sigil::Code, operand), args)),
                None => self.after_arrow(operand, place),
            }?;
            is_subscripted = is_call || bracket.is_some();
            self.lengthen_chain()?;
        }
    }

    /// Steps over an arrow in a quote, if what follows it interpolates.
    fn quoted_arrow(&mut self) -> bool {
        let interpolates = match self.src.rest() {
            [b'-', b'>', b'[' | b'{', ..] => true,
            [b'-', b'>', b'$', b'*', ..]
            | [b'-', b'>', b'$', b'#', b'*', ..]
            | [b'-', b'>', b'@', b'*' | b'[' | b'{', ..] => self.feature(Features::POSTDEREF_QQ),
            _ => false,
        };
        interpolates && self.src.take("->")
    }

    /// The arguments in parentheses that come next, or none.
    pub fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        if self.src.eat("(") { self.items_until(")", HandlePlaces::default()) } else { Ok(Vec::new()) }
    }

    /// A method call or a postfix dereference.
    #[inline(never)]
    fn after_arrow(&mut self, operand: Expr, place: Place) -> Parsed<Expr> {
        let sigil = Sigil::ALL.into_iter().find(|sigil| sigil.symbol() as u8 == self.src.peek());
        let method = match (sigil, self.src.at(1)) {
            (Some(Sigil::Scalar), b'#') if self.src.take("$#*") => {
                return Ok(Expr::LastIndex(Box::new(deref(Sigil::Array, operand))));
            }
            (Some(sigil), b'*') => {
                self.src.pos += 2;
                let whole = deref(sigil, operand);
                return Ok(if sigil == Sigil::Code {
                    Expr::Call { callee: Box::new(whole), args: None }
                } else {
                    whole
                });
            }
            (Some(sigil @ (Sigil::Array | Sigil::Hash | Sigil::Glob)), _) => {
                self.src.pos += 1;
                let container =
                    match (self.subscript_bracket(if place == Place::Code { place } else { Place::String }), sigil) {
                        (Some(b'{'), Sigil::Glob) => Sigil::Glob,
                        (Some(b'{'), _) => Sigil::Hash,
                        (Some(_), Sigil::Array | Sigil::Hash) => Sigil::Array,
                        _ => return Err(self.syntax_error()),
                    };
                return self.subscript(sigil, deref(container, operand));
            }
            (Some(Sigil::Scalar), _) => Method::Computed(Box::new(self.plain_variable(Sigil::Scalar)?)),
            (Some(Sigil::Code), _) => Method::Computed(Box::new(reference(self.plain_variable(Sigil::Code)?))),
            (None, _) if self.src.name_starts() => Method::Named(modernized(self.src.name()).into()),
            (None, _) => return Err(self.syntax_error()),
        };
        Ok(Expr::MethodCall { invocant: Box::new(operand), method, args: self.arguments()? })
    }
}
