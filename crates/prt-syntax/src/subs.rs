//! Sub definitions: named and anonymous subs, special blocks and signatures (perlsub).

use crate::attribute::Attribute;
use crate::declaration::Declarator;
use crate::parser::{Parsed, Parser};
use crate::precedence::Level;
use crate::tree::{DefaultWhen, Expr, Parameter, StatementKind, Sub, Visible};
use alloc::{boxed::Box, format, string::String, vec::Vec};
use prt_bytecode::{Features, Phase, Sigil};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enclosing {
    Named,
    /// An anonymous or a lexical sub, which captures anew each time it is made.
    Closure,
    SpecialBlock,
}

pub struct Definition {
    pub sub: Box<Sub>,
    pub has_body: bool,
    /// Those that are yet to be applied.
    pub attributes: Vec<Attribute>,
}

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
        let leaf = prt_bytecode::name::split(&name).map(|(_, leaf)| leaf);
        let is_closure = matches!(leaf, None | Some("__ANON__"));
        let is_special = Phase::ALL.iter().any(|phase| leaf == Some(phase.name()));
        self.state.enclosing.push(if is_closure {
            Enclosing::Closure
        } else if is_special {
            Enclosing::SpecialBlock
        } else {
            Enclosing::Named
        });
        let mut sub = Box::new(self.new_sub(name));
        let result = self.scoped(|parser| fill(parser, &mut sub));
        self.state.depth -= 1;
        self.state.enclosing.pop();
        self.state.in_sub = in_sub;
        result.map(|()| sub)
    }

    /// All that follows a sub's name.
    pub fn sub_definition(&mut self, name: String, has_args: bool) -> Parsed<Definition> {
        let mut rest = (false, Vec::new());
        let sub = self.nested_sub(name, has_args, |parser, sub| parser.head_and_body(sub).map(|found| rest = found))?;
        Ok(Definition { sub, has_body: rest.0, attributes: rest.1 })
    }

    /// Says whether there is a body, and gives the attributes that are yet to be applied.
    pub fn head_and_body(&mut self, sub: &mut Sub) -> Parsed<(bool, Vec<Attribute>)> {
        let attributes = self.sub_head(sub)?;
        let has_body = self.src.next_term() == b'{' || sub.signature.is_some();
        if has_body {
            sub.body = self.braced_statements(false)?;
        }
        Ok((has_body, attributes))
    }

    #[inline(never)]
    fn sub_head(&mut self, sub: &mut Sub) -> Parsed<Vec<Attribute>> {
        let has_signatures = self.feature(Features::SIGNATURES) || sub.method.is_some();
        if self.src.next() == b'(' && !has_signatures {
            let prototype = self.parenthesized_text("Prototype not terminated")?;
            self.check_prototype(&sub.name, &prototype)?;
            sub.prototype = Some(prototype);
        }
        let attributes = self.sub_attributes(sub)?;
        if has_signatures && self.src.eat("(") {
            sub.signature = Some(self.signature()?);
            if self.src.next() == b':' {
                return Err(self.fatal("Subroutine attributes must come before the signature"));
            }
        }
        Ok(attributes)
    }

    pub fn parenthesized_text(&mut self, unterminated: &str) -> Parsed<String> {
        match self.src.delimited() {
            Some(quoted) => Ok(crate::text::characters(&quoted.text, self.src.utf8)),
            None => Err(self.fatal(unterminated)),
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
            Definition { sub, has_body: true, attributes } => {
                self.with_closure_attributes(Expr::AnonSub(sub), attributes)
            }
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
            Some(Visible::Lexical(variable)) => return self.define_declared_sub(variable),
            Some(Visible::Our { package, .. }) => self.package_sub(&format!("{package}::{name}"))?,
            None => self.package_sub(name)?,
        }
        Ok(StatementKind::Empty)
    }

    pub fn package_sub(&mut self, name: &str) -> Parsed<()> {
        let leaf = prt_bytecode::name::leaf(name);
        let phase = Phase::ALL.into_iter().find(|phase| leaf == phase.name());
        let definition = self.sub_definition(self.qualified(name), phase.is_none())?;
        let Some(phase) = phase.filter(|_| definition.has_body) else { return self.submit_sub(definition) };
        if phase == Phase::Begin && definition.sub.prototype.is_some() {
            self.warn("debugging", "Prototype on BEGIN block ignored")?;
        }
        if phase == Phase::Begin && !definition.attributes.is_empty() {
            self.warn("debugging", "Attribute on BEGIN block ignored")?;
        }
        self.submit_special_block(phase, *definition.sub)
    }

    /// Declares or defines a named sub.
    pub fn submit_sub(&mut self, Definition { mut sub, has_body, mut attributes }: Definition) -> Parsed<()> {
        if attributes.iter().any(|attribute| attribute.is("const")) {
            self.complain_near(":const is not permitted on named subroutines")?;
        }
        let name = sub.name.clone();
        if !has_body {
            self.end_forward_declaration(&sub)?;
            self.world.declare_sub(&name, sub.prototype.as_deref(), sub.site)?;
            attributes.extend(sub.attributes.drain(..).map(|name| Attribute { name, argument: None }));
        } else if self.state.complaints.is_empty() {
            self.world.define_sub(*sub)?;
        }
        if attributes.is_empty() || !self.state.complaints.is_empty() {
            return Ok(());
        }
        let defined = self.global(Sigil::Code, &name);
        self.apply_attributes(
            prt_bytecode::name::split(&name).map_or("main", |(package, _)| package),
            defined,
            &attributes,
        )
    }

    pub fn end_forward_declaration(&mut self, sub: &Sub) -> Parsed<()> {
        if self.src.eat(";") || self.src.peek() == b'}' || self.at_end_of_code() {
            return Ok(());
        }
        Err(self.fatal(&format!("Illegal declaration of subroutine {}", sub.name)))
    }

    /// The block after `BEGIN`, `END` and their kin.
    pub fn special_block(&mut self, phase: Phase) -> Parsed<()> {
        let sub = self.nested_sub(self.qualified(phase.name()), false, |parser, sub| {
            parser.braced_statements(false).map(|body| sub.body = body)
        })?;
        self.submit_special_block(phase, *sub)
    }

    /// Hands the world a special block that ends here. A `BEGIN` block runs now, and may change the pragmas.
    pub fn submit_special_block(&mut self, phase: Phase, mut sub: Sub) -> Parsed<()> {
        if !self.state.complaints.is_empty() {
            return match phase {
                Phase::Begin => Err(self.fatal("BEGIN not safe after errors--compilation aborted")),
                _ => Ok(()),
            };
        }
        let end = self.site();
        // That is the place from which `caller` says that it was called.
        sub.site = end;
        self.world.special_block(phase, sub, end.line)?;
        if self.host.is_none() {
            let line_end = self.src.line_end();
            let next_line = if line_end == self.src.gap.newline { self.src.gap.resume } else { line_end + 1 };
            if let Some(text) = self.world.refiltered(self.src.text, next_line)? {
                self.src.replace_text(text);
            }
        }
        self.refresh_hints();
        Ok(())
    }
}
