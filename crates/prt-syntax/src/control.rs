//! Compound statements: conditionals, loops and `try` (perlsyn).

use crate::declaration::Declarator;
use crate::keyword::Keyword;
use crate::nodes::{assign, is_list_target, reference, unary, unparenthesized};
use crate::parser::{Parsed, Parser};
use crate::tree::{Block, Branch, Expr, StatementKind, UnaryOp};
use alloc::{boxed::Box, vec, vec::Vec};
use prt_bytecode::{Op, Sigil};

/// Makes a loop that reads from an iterator test for `undef`, and assign to `$_` by default (perlop, "I/O Operators").
pub fn loop_condition(parser: &mut Parser, condition: Expr) -> Expr {
    let iterates = |expr: &Expr| {
        matches!(expr, Expr::Builtin(Op::Readline | Op::ReadNamedFiles | Op::Readdir | Op::Glob | Op::Each, _))
    };
    let mut inner = &condition;
    while let Expr::List(items) = inner
        && let [only] = &items[..]
    {
        inner = only;
    }
    match inner {
        Expr::Assign { target, value } if iterates(value) && !is_list_target(target) => {
            Expr::Defined(Box::new(unparenthesized(condition)))
        }
        _ if iterates(inner) => Expr::Defined(Box::new(assign(parser.topic(), unparenthesized(condition)))),
        _ => condition,
    }
}

impl Parser<'_> {
    /// Runs `read` in the scope that holds the variables of a statement's head.
    pub fn with_head_scope<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.state.scopes.open();
        let result = read(self);
        self.state.scopes.close(outer);
        result
    }

    /// An optional expression and then `end`. Its variables come into sight.
    fn head_part(&mut self, end: &str) -> Parsed<Option<Expr>> {
        let expr = if self.starts_term() { Some(self.expression()?) } else { None };
        self.expect(end)?;
        self.state.scopes.introduce();
        Ok(expr)
    }

    /// Steps over `word` if it goes on with the statement whose block has just closed.
    fn eat_clause(&mut self, word: &str) -> bool {
        let mut ahead = self.src;
        ahead.next_term();
        ahead.take("CORE::");
        let found = ahead.eat_word(word);
        if found {
            self.src = ahead;
        }
        found
    }

    fn clause(&mut self, word: &str) -> Parsed<Option<Block>> {
        self.eat_clause(word).then(|| self.block()).transpose()
    }

    pub fn continuation(&mut self) -> Parsed<Option<Block>> {
        // Without a block it is the `continue` of a `when`.
        let mut ahead = self.src;
        ahead.next_term();
        if ahead.eat_word("continue") && ahead.next() != b'{' { Ok(None) } else { self.clause("continue") }
    }

    pub fn if_statement(&mut self, negated: bool) -> Parsed<StatementKind> {
        self.with_head_scope(|parser| {
            let mut branches = vec![parser.branch(negated)?];
            while parser.eat_clause("elsif") {
                branches.push(parser.branch(false)?);
            }
            Ok(StatementKind::If { branches, otherwise: parser.clause("else")? })
        })
    }

    pub fn branch(&mut self, negated: bool) -> Parsed<Branch> {
        let site = self.site();
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")")?;
        self.check_condition(&condition)?;
        self.state.scopes.introduce();
        Ok(Branch { site, condition, negated, body: self.block()? })
    }

    pub fn while_statement(&mut self, negated: bool) -> Parsed<StatementKind> {
        self.with_head_scope(|parser| {
            parser.expect("(")?;
            let condition = match parser.head_part(")")? {
                Some(condition) if negated => Some(unary(UnaryOp::Not, condition)),
                None if negated => return Err(parser.syntax_error()),
                condition => condition.map(|condition| loop_condition(parser, condition)),
            };
            let (body, continuation) = (parser.block()?, parser.continuation()?);
            Ok(StatementKind::While { init: None, condition, step: None, body, continuation })
        })
    }

    pub fn for_statement(&mut self) -> Parsed<StatementKind> {
        self.with_head_scope(|parser| {
            let mut variables = if parser.src.next() == b'(' { Vec::new() } else { parser.loop_variables()? };
            parser.expect("(")?;
            let first = if parser.starts_term() { Some(parser.expression()?) } else { None };
            parser.state.scopes.introduce();
            if variables.is_empty() {
                if parser.src.eat(";") {
                    return parser.three_part_loop(first);
                }
                variables.push(parser.topic());
            }
            parser.expect(")")?;
            let list = first.unwrap_or(Expr::List(Vec::new()));
            Ok(StatementKind::Foreach { variables, list, body: parser.block()?, continuation: parser.continuation()? })
        })
    }

    fn three_part_loop(&mut self, init: Option<Expr>) -> Parsed<StatementKind> {
        let condition = self.head_part(";")?.map(|condition| loop_condition(self, condition));
        let step = self.head_part(")")?;
        Ok(StatementKind::While { init, condition, step, body: self.block()?, continuation: None })
    }

    fn loop_variables(&mut self) -> Parsed<Vec<Expr>> {
        let aliased = self.src.eat("\\");
        self.src.next();
        let word = self.bare_name();
        let variable = match (self.keyword(word), self.src.next()) {
            (Some(Keyword::Declare(Declarator::Our | Declarator::State)), b'(') => {
                return Err(self.fatal("Missing $ on loop variable"));
            }
            (Some(Keyword::Declare(declarator)), _) => self.declaration(declarator)?,
            (_, b'$') if word.is_empty() => self.plain_variable(Sigil::Scalar)?,
            (_, b'@') if aliased => self.plain_variable(Sigil::Array)?,
            (_, b'%') if aliased => self.plain_variable(Sigil::Hash)?,
            (_, b'&') if aliased => self.plain_variable(Sigil::Code)?,
            _ => return Err(self.fatal("Missing $ on loop variable")),
        };
        let variables = match variable {
            Expr::List(variables) if !aliased => variables,
            variable if aliased => vec![reference(variable)],
            variable => vec![variable],
        };
        for variable in &variables {
            match variable {
                Expr::Reference(_) => self.check_refaliasing()?,
                Expr::Lexical(scalar) | Expr::Declare(scalar) if scalar.sigil == Sigil::Scalar => {}
                Expr::Global(Sigil::Scalar, _) | Expr::Deref(Sigil::Scalar, _) => {}
                _ => return Err(self.syntax_error()),
            }
        }
        if variables.is_empty() { Err(self.syntax_error()) } else { Ok(variables) }
    }

    pub fn try_statement(&mut self) -> Parsed<StatementKind> {
        let body = self.block()?;
        let catch = self.eat_clause("catch").then(|| {
            self.with_head_scope(|parser| {
                if !parser.src.eat("(") {
                    return Err(parser.fatal("catch block requires a (VAR)"));
                }
                parser.expect("$")?;
                let name = parser.src.word();
                let variable = parser.declare_lexical(Declarator::My, Sigil::Scalar, name)?;
                parser.expect(")")?;
                parser.state.scopes.introduce();
                Ok((variable, parser.block()?))
            })
        });
        let catch = catch.unwrap_or_else(|| Err(self.syntax_error()))?;
        let has_finally = self.eat_clause("finally");
        if has_finally {
            self.warn_experimental("try", "try/catch/finally")?;
        }
        Ok(StatementKind::Try { body, catch: Some(catch), finally: has_finally.then(|| self.block()).transpose()? })
    }
}
