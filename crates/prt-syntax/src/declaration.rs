//! `my`, `state`, `our` and `local` (perlsub).

use crate::names::is_qualified;
use crate::nodes::{UNDEF, reference};
use crate::operator::Level;
use crate::parser::{Parsed, Parser};
use crate::tree::{Expr, Var, Visible};
use alloc::{boxed::Box, format, vec::Vec};
use prt_bytecode::{Constant, Features, Sigil};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declarator {
    My,
    State,
    Our,
}

impl Declarator {
    const fn word(self) -> &'static str {
        ["my", "state", "our"][self as usize]
    }
}

impl Parser<'_> {
    /// What follows `my`, `state` or `our`.
    pub fn declaration(&mut self, declarator: Declarator) -> Parsed<Expr> {
        self.src.next();
        if self.src.name_starts() {
            let class = self.src.name();
            if class != "__PACKAGE__" && !self.is_class(class) && self.find_sub(class).is_none() {
                self.complain_near(&format!("No such class {class}"))?;
            }
        }
        let declared = self.declared_item(declarator)?;
        let mut ahead = self.src;
        if ahead.eat(":") && ahead.next() != b':' {
            // In `$test ? my $x : other`, what follows is not an attribute.
            let word = ahead.word();
            if !word.is_empty() && self.keyword(word).is_none() && self.find_sub(word).is_none() {
                return Err(self.unsupported("An attribute on a variable"));
            }
        }
        Ok(declared)
    }

    fn declared_item(&mut self, declarator: Declarator) -> Parsed<Expr> {
        let sigil = match self.src.next_term() {
            b'$' => Sigil::Scalar,
            b'@' => Sigil::Array,
            b'%' => Sigil::Hash,
            b'(' => return self.deeper(|parser| parser.declared_list(declarator)),
            b'\\' if self.feature(Features::DECLARED_REFS) => {
                self.src.pos += 1;
                return self.deeper(|parser| parser.declared_item(declarator)).map(reference);
            }
            b'\\' => return Err(self.fatal("The experimental declared_refs feature is not enabled")),
            _ => return Err(self.syntax_error()),
        };
        self.src.pos += 1;
        self.src.next();
        let Some(name) = self.variable_name() else { return Err(self.syntax_error()) };
        if declarator != Declarator::Our {
            return self.declare_lexical(declarator, sigil, &name).map(Expr::Declare);
        }
        if is_qualified(&name) {
            self.complain_near(&format!("No package name allowed for variable {}{name} in \"our\"", sigil.symbol()))?;
        }
        self.warn_if_masking(declarator, sigil, &name)?;
        let package = (*self.state.package).into();
        let global = self.global(sigil, &name);
        if !matches!(global, Expr::Args) {
            self.state.scopes.declare(Visible::Our { sigil, name: name.into(), package });
        }
        Ok(global)
    }

    fn declared_list(&mut self, declarator: Declarator) -> Parsed<Expr> {
        self.src.pos += 1;
        let mut items = Vec::new();
        while self.src.next_term() != b')' {
            items.push(if self.src.eat_word("undef") { UNDEF } else { self.declared_item(declarator)? });
            if !self.eat_commas() {
                break;
            }
        }
        self.expect(")")?;
        Ok(Expr::List(items))
    }

    /// Makes a variable, which comes into sight when the statement ends.
    pub fn declare_lexical(&mut self, declarator: Declarator, sigil: Sigil, name: &str) -> Parsed<Var> {
        let (word, symbol) = (declarator.word(), sigil.symbol());
        if name.is_empty() {
            return Err(self.syntax_error());
        } else if is_qualified(name) {
            self.complain_near(&format!("\"{word}\" variable {symbol}{name} can't be in a package"))?;
        } else if name == "_" || !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            self.complain_near(&format!("Can't use global {symbol}{name} in \"{word}\""))?;
        }
        self.warn_if_masking(declarator, sigil, name)?;
        let variable = self.state.scopes.new_variable(sigil, name, self.state.depth, declarator == Declarator::State);
        self.state.scopes.declare(Visible::Lexical(variable.clone()));
        Ok(variable)
    }

    fn warn_if_masking(&mut self, declarator: Declarator, sigil: Sigil, name: &str) -> Parsed<()> {
        let problem = match self.state.scopes.find_here(sigil, name) {
            None => return Ok(()),
            Some(Visible::Our { package, .. }) if declarator == Declarator::Our => {
                if **package != *self.state.package {
                    return Ok(());
                }
                "redeclared"
            }
            Some(_) => "masks earlier declaration in same scope",
        };
        self.warn("shadow", &format!("\"{}\" variable {}{name} {problem}", declarator.word(), sigil.symbol()))
    }

    /// What follows `local`.
    pub fn local(&mut self) -> Parsed<Expr> {
        let operand = self.operators(Level::Step)?;
        self.check_localizable(&operand)?;
        Ok(Expr::Local(Box::new(operand)))
    }

    fn check_localizable(&mut self, expr: &Expr) -> Parsed<()> {
        match expr {
            Expr::Lexical(variable) | Expr::Declare(variable) => Err(self.fatal(&format!(
                "Can't localize lexical variable {}{}",
                variable.sigil.symbol(),
                variable.name
            ))),
            Expr::Const(Constant::Undef) => Ok(()),
            Expr::List(items) => items.iter().try_for_each(|item| self.check_localizable(item)),
            _ => self.check_assignable(expr, "local"),
        }
    }
}
