//! `my`, `state`, `our` and `local` (perlsub).

use crate::names::is_qualified;
use crate::nodes::{UNDEF, reference};
use crate::parser::{Parsed, Parser};
use crate::precedence::Level;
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
    pub const fn word(self) -> &'static str {
        ["my", "state", "our"][self as usize]
    }
}

impl Parser<'_> {
    /// What follows `my`, `state` or `our`.
    pub fn declaration(&mut self, declarator: Declarator) -> Parsed<Expr> {
        let mut package = self.state.package.clone();
        self.src.next();
        if self.src.name_starts() {
            let class = self.src.name();
            if class != "__PACKAGE__" {
                package = class.into();
            }
            if class != "__PACKAGE__" && !self.is_class(class) && self.find_sub(class).is_none() {
                self.complain_near(&format!("No such class {class}"))?;
            }
        }
        let declared = self.declared_item(declarator)?;
        let mut ahead = self.src;
        if !ahead.eat(":") || ahead.peek() == b':' {
            return Ok(declared);
        }
        // In `$test ? my $x : other`, what follows is not an attribute.
        let (first, word) = (ahead.next(), ahead.word());
        if !matches!(first, b'=' | b';')
            && (word.is_empty()
                || self.keyword(word).is_some()
                || (self.find_sub(word).is_some()
                    && self.src.text[..self.src.pos]
                        .rsplit(|byte| b";{}".contains(byte))
                        .next()
                        .is_some_and(|before| before.contains(&b'?')))
                || ahead.followed_by("->"))
        {
            return Ok(declared);
        }
        if self.src.followed_by(":=") {
            return Err(self.fatal("Use of := for an empty attribute list is not allowed"));
        }
        let attributes = self.attribute_list()?;
        self.with_variable_attributes(&package, declared, &attributes)
    }

    fn declared_item(&mut self, declarator: Declarator) -> Parsed<Expr> {
        let sigil = match self.src.next_term() {
            b'$' => Sigil::Scalar,
            b'@' => Sigil::Array,
            b'%' => Sigil::Hash,
            b'(' => return self.deeper(|parser| parser.declared_list(declarator)),
            b'\\' if self.feature(Features::DECLARED_REFS) => {
                self.warn_experimental("declared_refs", "Declaring references")?;
                self.src.pos += 1;
                return self.deeper(|parser| parser.declared_item(declarator)).map(reference);
            }
            b'\\' => return Err(self.fatal("The experimental declared_refs feature is not enabled")),
            _ => return Err(self.syntax_error()),
        };
        self.src.pos += 1;
        if self.src.next() == b'$' || self.src.looking_at("{\"") || self.src.looking_at("{$") {
            return Err(self.fatal_near(&format!(
                "Can't declare {} in \"{}\"",
                crate::lvalue::dereference_name(sigil),
                declarator.word()
            )));
        }
        let is_braced = self.src.take("{");
        let Some(name) = self.variable_name().filter(|_| !is_braced || self.src.eat("}")) else {
            return Err(self.syntax_error());
        };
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
            self.world.note_our(sigil, &name, &self.state.package);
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

    pub fn warn_if_masking(&mut self, declarator: Declarator, sigil: Sigil, name: &str) -> Parsed<()> {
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
        let noun = if sigil == Sigil::Code { "subroutine" } else { "variable" };
        self.warn("shadow", &format!("\"{}\" {noun} {}{name} {problem}", declarator.word(), sigil.symbol()))
    }

    /// What follows `local`.
    pub fn local(&mut self) -> Parsed<Expr> {
        if self.src.next() == b'\\' || self.src.looking_at("(\\") {
            if !self.feature(Features::DECLARED_REFS) {
                return Err(self.fatal("The experimental declared_refs feature is not enabled"));
            }
            self.warn_experimental("declared_refs", "Declaring references")?;
        }
        let operand = self.operators(Level::Step)?;
        self.localized(operand)
    }

    /// `local \$x` means `\local $x`.
    fn localized(&mut self, operand: Expr) -> Parsed<Expr> {
        fn has_reference(expr: &Expr) -> bool {
            matches!(expr, Expr::Reference(_)) || matches!(expr, Expr::List(items) if items.iter().any(has_reference))
        }
        match operand {
            Expr::Reference(inner) => self.localized(*inner).map(reference),
            Expr::List(items) if items.iter().any(has_reference) => {
                items.into_iter().map(|item| self.localized(item)).collect::<Parsed<_>>().map(Expr::List)
            }
            _ => {
                self.check_localizable(&operand)?;
                Ok(Expr::Local(Box::new(operand)))
            }
        }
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
