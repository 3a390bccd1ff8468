//! `my sub`, `state sub` and `our sub` (perlsub, "Lexical Subroutines").
//!
//! One that is made only once is made at compile time, like a named sub. The others are statements.

use crate::declaration::Declarator;
use crate::parser::{Parsed, Parser};
use crate::subs::{Definition, Enclosing};
use crate::tree::{Statement, StatementKind, Sub, Var, Visible};
use alloc::{boxed::Box, format, string::String, vec::Vec};
use prt_bytecode::{Phase, Sigil};

impl Parser<'_> {
    /// What follows `my sub`, `state sub` or `our sub`.
    pub fn lexical_sub(&mut self, declarator: Declarator) -> Parsed<StatementKind> {
        self.src.next();
        let name = self.src.name();
        if name.is_empty() {
            return Err(self.fatal(&format!("Missing name in \"{} sub\"", declarator.word())));
        } else if crate::names::is_qualified(name) {
            return Err(self.fatal(&match declarator {
                Declarator::Our => format!("No package name allowed for subroutine &{name} in \"our\""),
                _ => format!("\"{}\" subroutine &{name} can't be in a package", declarator.word()),
            }));
        } else if declarator == Declarator::Our {
            self.package_sub(name)?;
            let package = (*self.state.package).into();
            self.state.scopes.add(Visible::Our { sigil: Sigil::Code, name: name.into(), package }, None);
            return Ok(StatementKind::Empty);
        }
        self.warn_if_masking(declarator, Sigil::Code, name)?;
        let is_state = declarator == Declarator::State || self.is_at_top_level();
        let variable = self.state.scopes.new_variable(Sigil::Code, name, self.state.depth, is_state);
        let is_static = is_state && !self.state.enclosing.contains(&Enclosing::Closure);
        let (kind, prototype) = self.lexical_definition(variable.clone(), is_static)?;
        self.state.scopes.add(Visible::Lexical(variable), prototype);
        Ok(kind)
    }

    /// What follows `sub NAME`, where the name is that of a lexical sub.
    pub fn define_declared_sub(&mut self, variable: Var) -> Parsed<StatementKind> {
        if self.src.next() == b';' {
            return Ok(StatementKind::Empty);
        } else if self.state.scopes.find(Sigil::Code, &variable.name).is_some_and(|entry| entry.has_body) {
            self.warn("redefine", &format!("Subroutine {} redefined", variable.name))?;
        }
        let (kind, prototype) =
            self.lexical_definition(variable.clone(), variable.is_state && variable.is_static.get())?;
        if let Some(entry) = self.state.scopes.find_mut(Sigil::Code, &variable.name) {
            (entry.prototype, entry.has_body) = (prototype, true);
        }
        Ok(kind)
    }

    /// The statement that defines or merely declares a lexical sub, and its prototype.
    fn lexical_definition(&mut self, variable: Var, is_static: bool) -> Parsed<(StatementKind, Option<String>)> {
        let (name, mut prototype) = (variable.name.clone(), None);
        let mut read = |parser: &mut Self| {
            let Definition { mut sub, has_body, .. } = parser.sub_definition(name.clone(), true)?;
            if !has_body {
                parser.end_forward_declaration(&sub)?;
            }
            (sub.is_stub, prototype) = (!has_body, sub.prototype.clone());
            Ok(sub)
        };
        let kind = match is_static {
            true => self.define_now(variable, read).map(|()| StatementKind::Empty)?,
            false => StatementKind::LexicalSub(variable, read(self)?),
        };
        Ok((kind, prototype))
    }

    /// Gives the lexical sub `variable` the body that `read` makes, at compile time.
    pub fn define_now(&mut self, variable: Var, read: impl FnOnce(&mut Self) -> Parsed<Box<Sub>>) -> Parsed<()> {
        let block = self.nested_sub(self.qualified("BEGIN"), false, |parser, block| {
            let kind = StatementKind::LexicalSub(variable, read(parser)?);
            block.body.statements.push(Statement { site: block.site, labels: Vec::new(), kind });
            Ok(())
        })?;
        if self.state.complaints.is_empty() { self.submit_special_block(Phase::Begin, *block) } else { Ok(()) }
    }
}
