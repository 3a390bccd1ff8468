//! The keywords that have syntax or tree nodes of their own: `do`, `eval`, `return`, `defined` and the like.

use crate::expression::HandlePlaces;
use crate::keyword::Keyword;
use crate::nodes::{UNDEF, one_or_list, reference, sigil_of, string, unary, uncalled, unparenthesized};
use crate::parser::{Parsed, Parser};
use crate::precedence::Level;
use crate::tree::{Expr, LoopControl, UnaryOp};
use alloc::{boxed::Box, format, vec};
use prt_bytecode::{Constant, Op, Sigil, Text};

impl Parser<'_> {
    /// The term that `keyword`, just read at `start` and spelled `word`, introduces.
    pub fn keyword_term(&mut self, keyword: Keyword, word: &str, start: usize) -> Parsed<Expr> {
        match keyword {
            Keyword::Op(op) => self.builtin(op),
            Keyword::Quote => self.quote_word(word),
            Keyword::Sub => self.anonymous_sub(),
            Keyword::Declare(declarator) => self.declaration(declarator),
            Keyword::Local => self.local(),
            Keyword::Each(kind) => self.each(kind, word),
            Keyword::Do if self.src.next() == b'{' => self.block().map(Expr::Do),
            Keyword::Eval if self.src.next() == b'{' => self.block().map(Expr::EvalBlock),
            Keyword::Loop(control @ (LoopControl::Break | LoopControl::Continue)) => {
                self.eat_empty_parentheses();
                Ok(Expr::LoopControl(control, None))
            }
            Keyword::Return | Keyword::Loop(_) | Keyword::Goto => self.jump(keyword),
            Keyword::Do | Keyword::Require => self.load(keyword, word, start),
            Keyword::Not => self.not(),
            Keyword::File | Keyword::Line | Keyword::CurrentPackage => self.compile_time_constant(keyword),
            Keyword::Eval | Keyword::EvalBytes | Keyword::Defined => self.with_topic(keyword, word),
            Keyword::Exists | Keyword::Delete | Keyword::Undef | Keyword::Scalar => self.with_operand(keyword, word),
            Keyword::Method => self.anonymous_method(),
            Keyword::CurrentClass => self.current_class(),
            Keyword::Dump => Ok(Expr::Builtin(Op::Die, vec![string("dump is not supported")])),
            _ => {
                self.src.pos = start;
                Err(self.syntax_error())
            }
        }
    }

    /// The operand of a named unary operator.
    fn operand(&mut self, word: &str) -> Parsed<Option<Expr>> {
        let mut args = self.unary_arguments(HandlePlaces::default(), word == "undef")?;
        if args.len() > 1 {
            if word == "scalar" {
                return Ok(Some(Expr::List(args)));
            }
            self.complain_near(&format!("Too many arguments for {word}"))?;
        }
        Ok(args.pop())
    }

    pub fn operand_or_topic(&mut self, word: &str) -> Parsed<Expr> {
        Ok(self.operand(word)?.unwrap_or_else(|| self.topic()))
    }

    #[inline(never)]
    fn with_topic(&mut self, keyword: Keyword, word: &str) -> Parsed<Expr> {
        let operand = self.operand_or_topic(word)?;
        if keyword != Keyword::Defined {
            let (visible, bytes) = (self.state.scopes.visible(), keyword == Keyword::EvalBytes);
            return Ok(Expr::EvalString { source: Box::new(operand), visible, bytes });
        }
        let operand = uncalled(unparenthesized(operand));
        let aggregate = match sigil_of(&operand) {
            Some(Sigil::Array) => "@array",
            Some(Sigil::Hash) => "%hash",
            _ => return Ok(Expr::Defined(Box::new(operand))),
        };
        Err(self.fatal(&format!("Can't use 'defined({aggregate})' (Maybe you should just omit the defined()?)")))
    }

    #[inline(never)]
    fn with_operand(&mut self, keyword: Keyword, word: &str) -> Parsed<Expr> {
        let Some(operand) = self.operand(word)? else {
            if keyword != Keyword::Undef {
                self.complain_near(&format!("Not enough arguments for {word}"))?;
            }
            return Ok(UNDEF);
        };
        if keyword == Keyword::Scalar {
            return Ok(unary(UnaryOp::Scalar, operand));
        }
        let operand = uncalled(unparenthesized(operand));
        let is_part = |expr: &Expr| matches!(expr, Expr::Element { .. } | Expr::Slice { .. });
        match (keyword, operand) {
            (Keyword::Undef, operand) => {
                self.check_assignable(&operand, "undef operator")?;
                Ok(Expr::Undefine(Box::new(operand)))
            }
            (Keyword::Exists, operand)
                if matches!(operand, Expr::Element { .. }) || sigil_of(&operand) == Some(Sigil::Code) =>
            {
                Ok(Expr::Exists(Box::new(operand)))
            }
            (Keyword::Exists, Expr::Call { .. }) => Err(self.fatal("exists argument is not a subroutine name")),
            (Keyword::Exists, _) => Err(self.fatal("exists argument is not a HASH or ARRAY element or a subroutine")),
            (_, Expr::Local(inner)) => match unparenthesized(*inner) {
                inner if is_part(&inner) => Ok(Expr::Delete(Box::new(Expr::Local(Box::new(inner))))),
                _ => Err(self.fatal("delete argument is not a HASH or ARRAY element or slice")),
            },
            (_, operand) if is_part(&operand) => Ok(Expr::Delete(Box::new(operand))),
            _ => Err(self.fatal("delete argument is not a HASH or ARRAY element or slice")),
        }
    }

    #[inline(never)]
    fn not(&mut self) -> Parsed<Expr> {
        let operand = if self.src.next() == b'(' { self.arguments() } else { self.optional_items() }?;
        Ok(unary(UnaryOp::Not, one_or_list(operand)))
    }

    /// Whether `NAME(` comes next, as in the `do NAME(LIST)` that Perl no longer has.
    fn old_style_call_follows(&self) -> bool {
        let mut ahead = self.src;
        let name = ahead.name();
        name != "CORE" && self.keyword(name).is_none() && ahead.followed_by("(")
    }

    /// `do FILE` and `require`.
    #[inline(never)]
    fn load(&mut self, keyword: Keyword, word: &str, start: usize) -> Parsed<Expr> {
        let (op, file) = match keyword {
            Keyword::Require => (Op::Require, self.required_file()?),
            _ if self.src.name_starts() && self.old_style_call_follows() => return Err(self.syntax_error()),
            _ => (Op::DoFile, self.operand(word)?.ok_or_else(|| self.syntax_error())?),
        };
        let is_core = self.src.text[start..].starts_with(b"CORE::");
        Ok(if is_core { Expr::Builtin(op, vec![file]) } else { self.overridable(op, word, file) })
    }

    #[inline(never)]
    fn jump(&mut self, keyword: Keyword) -> Parsed<Expr> {
        if !self.starts_term() {
            return match keyword {
                Keyword::Return => Ok(Expr::Return(None)),
                Keyword::Loop(control) => Ok(Expr::LoopControl(control, None)),
                // This fails only if it runs.
                _ => Ok(Expr::Builtin(Op::Die, vec![string("goto must have label")])),
            };
        } else if keyword == Keyword::Return {
            return self.comma_expression().map(|value| Expr::Return(Some(Box::new(value))));
        }
        let target = match self.label() {
            Some(label) => label,
            None => unparenthesized(self.operators(Level::Assign)?),
        };
        Ok(match (keyword, target) {
            (Keyword::Loop(control), Expr::List(items)) if items.is_empty() => Expr::LoopControl(control, None),
            (Keyword::Loop(control), target) => Expr::LoopControl(control, Some(Box::new(target))),
            (_, target @ Expr::Call { args: None, .. }) => Expr::Goto(Box::new(reference(target))),
            (_, target) => Expr::Goto(Box::new(target)),
        })
    }

    /// A label that is written out, perhaps in parentheses.
    fn label(&mut self) -> Option<Expr> {
        let mut ahead = self.src;
        let parenthesized = ahead.eat("(");
        ahead.next();
        let word = ahead.word();
        let goes_on = ahead.followed_by("(") || ahead.followed_by("->") || ahead.looking_at("::");
        let is_label =
            !word.is_empty() && !goes_on && self.keyword(word).is_none() && (!parenthesized || ahead.eat(")"));
        is_label.then(|| {
            self.src = ahead;
            string(word)
        })
    }

    #[inline(never)]
    fn compile_time_constant(&mut self, keyword: Keyword) -> Parsed<Expr> {
        let value = match keyword {
            Keyword::File => Expr::Const(Constant::Str(Text { bytes: self.src.file.into(), utf8: false })),
            Keyword::Line => Expr::Const(Constant::Int(self.src.line().into())),
            _ => string(&self.state.package),
        };
        if self.src.eat("(") {
            self.expect(")")?;
        }
        Ok(value)
    }
}
