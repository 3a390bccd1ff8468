//! Sub definitions: named, anonymous and lexical subs, special blocks, attributes and signatures (perlsub).

use crate::declaration::Declarator;
use crate::operator::Level;
use crate::parser::{Parsed, Parser};
use crate::tree::{DefaultWhen, Expr, Parameter, StatementKind, Sub, Var, Visible};
use alloc::{boxed::Box, format, string::String, vec::Vec};
use prt_bytecode::{Features, Phase, Sigil};

impl Parser<'_> {
    pub fn sub_name_follows(&mut self) -> bool {
        self.src.next() == b'\'' || self.src.name_starts()
    }

    /// Makes a sub, one depth down, and lets `fill` read it in a scope of its own. With `has_args`, a bare `shift` in
    /// it means `@_`.
    pub fn nested_sub(
        &mut self,
        name: String,
        has_args: bool,
        fill: impl FnOnce(&mut Self, &mut Sub) -> Parsed<()>,
    ) -> Parsed<Box<Sub>> {
        let in_sub = core::mem::replace(&mut self.state.in_sub, has_args);
        self.state.depth += 1;
        let mut sub = Box::new(self.new_sub(name));
        let result = self.scoped(|parser| fill(parser, &mut sub));
        self.state.depth -= 1;
        self.state.in_sub = in_sub;
        result.map(|()| sub)
    }

    /// All that follows a sub's name, and whether it has a body.
    fn sub_definition(&mut self, name: String, has_args: bool) -> Parsed<(Box<Sub>, bool)> {
        let mut has_body = false;
        let sub = self.nested_sub(name, has_args, |parser, sub| {
            parser.sub_head(sub)?;
            has_body = parser.src.next_term() == b'{' || sub.signature.is_some();
            if has_body {
                sub.body = parser.braced_statements(false)?;
            }
            Ok(())
        })?;
        Ok((sub, has_body))
    }

    #[inline(never)]
    fn sub_head(&mut self, sub: &mut Sub) -> Parsed<()> {
        if self.src.next() == b'(' && !self.feature(Features::SIGNATURES) {
            sub.prototype = Some(self.parenthesized_text("Prototype not terminated")?);
        }
        self.attributes(sub)?;
        if self.feature(Features::SIGNATURES) && self.src.eat("(") {
            sub.signature = Some(self.signature()?);
            if self.src.next() == b':' {
                return Err(self.fatal("Subroutine attributes must come before the signature"));
            }
        }
        Ok(())
    }

    fn parenthesized_text(&mut self, unterminated: &str) -> Parsed<String> {
        match self.src.delimited() {
            Some(quoted) => Ok(String::from_utf8_lossy(&quoted.text).into()),
            None => Err(self.fatal(unterminated)),
        }
    }

    fn attributes(&mut self, sub: &mut Sub) -> Parsed<()> {
        if self.src.next() != b':' {
            return Ok(());
        }
        loop {
            self.src.eat(":");
            self.src.next();
            let name = self.src.word();
            if name.is_empty() {
                return Ok(());
            } else if self.src.peek() != b'(' {
                sub.attributes.push(name.into());
                continue;
            }
            let argument = self.parenthesized_text("Unterminated attribute parameter in attribute list")?;
            if name == "prototype" {
                sub.prototype = Some(argument);
            } else {
                sub.attributes.push(format!("{name}({argument})"));
            }
        }
    }

    fn signature(&mut self) -> Parsed<Vec<Parameter>> {
        let mut parameters: Vec<Parameter> = Vec::new();
        while self.src.next() != b')' {
            let parameter = self.parameter()?;
            let is_slurpy = parameter.sigil != Sigil::Scalar;
            let problem = match parameters.last() {
                _ if is_slurpy && parameter.default.is_some() => "A slurpy parameter may not have a default value",
                Some(last) if last.sigil != Sigil::Scalar && is_slurpy => "Multiple slurpy parameters not allowed",
                Some(last) if last.sigil != Sigil::Scalar => "Slurpy parameter not last",
                Some(last) if last.default.is_some() && parameter.default.is_none() && !is_slurpy => {
                    "Mandatory parameter follows optional parameter"
                }
                _ => "",
            };
            if !problem.is_empty() {
                self.complain_near(problem)?;
            }
            parameters.push(parameter);
            if !self.eat_commas() {
                break;
            }
        }
        self.expect(")")?;
        Ok(parameters)
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let sigil = match self.src.peek() {
            b'$' => Sigil::Scalar,
            b'@' => Sigil::Array,
            b'%' => Sigil::Hash,
            b':' => return Err(self.unsupported("A named parameter")),
            _ => return Err(self.fatal_near("A signature parameter must start with '$', '@' or '%'")),
        };
        self.src.pos += 1;
        self.src.next();
        let name = self.src.word();
        let variable = (!name.is_empty()).then(|| self.declare_lexical(Declarator::My, sigil, name)).transpose()?;
        let forms = [("=", DefaultWhen::Missing), ("//=", DefaultWhen::Undefined), ("||=", DefaultWhen::False)];
        let default = match forms.into_iter().find(|(operator, _)| self.src.eat(operator)) {
            Some((_, when)) if self.starts_term() => Some((when, self.operators(Level::Assign)?)),
            Some((_, when)) if variable.is_none() => Some((when, crate::nodes::UNDEF)),
            Some(_) => return Err(self.fatal_near("Optional parameter lacks default expression")),
            None => None,
        };
        self.state.scopes.introduce();
        Ok(Parameter { sigil, variable, default })
    }

    /// What follows `sub` in an expression.
    pub fn anonymous_sub(&mut self) -> Parsed<Expr> {
        match self.sub_definition(self.qualified("__ANON__"), true)? {
            (sub, true) => Ok(Expr::AnonSub(sub)),
            _ => Err(self.fatal("Illegal declaration of anonymous subroutine")),
        }
    }

    /// A block as an anonymous sub.
    pub fn block_sub(&mut self) -> Parsed<Box<Sub>> {
        self.nested_sub(self.qualified("__ANON__"), true, |parser, sub| {
            parser.braced_statements(false).map(|body| sub.body = body)
        })
    }

    /// What follows `sub` in a statement.
    pub fn named_sub(&mut self) -> Parsed<StatementKind> {
        let name = self.src.name();
        match self.state.scopes.find(Sigil::Code, name).map(|entry| entry.visible.clone()) {
            Some(Visible::Lexical(variable)) => {
                let (kind, prototype) = self.lexical_definition(variable)?;
                if let Some(entry) = self.state.scopes.find_mut(Sigil::Code, name) {
                    entry.prototype = prototype;
                }
                return Ok(if matches!(kind, StatementKind::LexicalSub(..)) { kind } else { StatementKind::Empty });
            }
            Some(Visible::Our { package, .. }) => self.package_sub(&format!("{package}::{name}"))?,
            None => self.package_sub(name)?,
        }
        Ok(StatementKind::Empty)
    }

    pub fn package_sub(&mut self, name: &str) -> Parsed<()> {
        let phase = Phase::ALL.into_iter().find(|phase| phase.name() == name);
        let (sub, has_body) = self.sub_definition(self.qualified(name), phase.is_none())?;
        if !has_body {
            self.end_forward_declaration(&sub)?;
            self.world.declare_sub(&sub.name, sub.prototype.as_deref())?;
        } else if let Some(phase) = phase {
            self.submit_special_block(phase, *sub)?;
        } else if self.state.complaints.is_empty() {
            self.world.define_sub(*sub)?;
        }
        Ok(())
    }

    fn end_forward_declaration(&mut self, sub: &Sub) -> Parsed<()> {
        if self.src.eat(";") || self.src.peek() == b'}' || self.at_end_of_code() {
            return Ok(());
        }
        Err(self.fatal(&format!("Illegal declaration of subroutine {}", sub.name)))
    }

    /// What follows `my sub`, `state sub` or `our sub`.
    pub fn lexical_sub(&mut self, declarator: Declarator) -> Parsed<StatementKind> {
        self.src.next();
        let name = self.src.word();
        if name.is_empty() {
            return Err(self.syntax_error());
        }
        if declarator == Declarator::Our {
            let package = (*self.state.package).into();
            self.state.scopes.add(Visible::Our { sigil: Sigil::Code, name: name.into(), package }, None);
            return self.package_sub(name).map(|()| StatementKind::Empty);
        }
        let is_state = declarator == Declarator::State;
        let variable = self.state.scopes.new_variable(Sigil::Code, name, self.state.depth, is_state);
        let (kind, prototype) = self.lexical_definition(variable.clone())?;
        self.state.scopes.add(Visible::Lexical(variable), prototype);
        Ok(kind)
    }

    /// The statement that defines or merely declares a lexical sub, and its prototype.
    fn lexical_definition(&mut self, variable: Var) -> Parsed<(StatementKind, Option<String>)> {
        let (sub, has_body) = self.sub_definition(variable.name.clone(), true)?;
        let prototype = sub.prototype.clone();
        if has_body {
            return Ok((StatementKind::LexicalSub(variable, sub), prototype));
        }
        self.end_forward_declaration(&sub)?;
        Ok((StatementKind::Expr(Expr::Declare(variable)), prototype))
    }

    /// The block after `BEGIN`, `END` and their kin.
    pub fn special_block(&mut self, phase: Phase) -> Parsed<()> {
        let sub = self.nested_sub(self.qualified(phase.name()), false, |parser, sub| {
            parser.braced_statements(false).map(|body| sub.body = body)
        })?;
        self.submit_special_block(phase, *sub)
    }

    /// Hands the world a special block that ends here. A `BEGIN` block runs now, and may change the pragmas.
    pub fn submit_special_block(&mut self, phase: Phase, sub: Sub) -> Parsed<()> {
        if !self.state.complaints.is_empty() {
            return match phase {
                Phase::Begin => Err(self.fatal("BEGIN not safe after errors--compilation aborted")),
                _ => Ok(()),
            };
        }
        let end = self.site();
        self.world.special_block(phase, sub, end.line)?;
        if self.host.is_none() {
            let line_end = self.src.line_end();
            let next_line = if line_end == self.src.gap.newline { self.src.gap.resume } else { line_end + 1 };
            self.src.text = self.world.refiltered(self.src.text, next_line)?.unwrap_or(self.src.text);
        }
        self.refresh_hints();
        Ok(())
    }
}
