//! Attribute lists (`perldoc attributes`). Those that the language does not know become calls of the `attributes` module.

use crate::nodes::{call, deref, method_call, reference, sigil_of, string, unary};
use crate::parser::{Parsed, Parser};
use crate::tree::{Expr, Sub, UnaryOp};
use alloc::{format, string::String, vec, vec::Vec};
use prt_bytecode::{Op, Sigil};

pub struct Attribute {
    pub name: String,
    pub argument: Option<String>,
}

impl Attribute {
    fn spelling(&self) -> Expr {
        string(&self.argument.as_ref().map_or(self.name.clone(), |argument| format!("{}({argument})", self.name)))
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name && self.argument.is_none()
    }
}

fn import_arguments(package: &str, referent: Expr, attributes: &[Attribute]) -> Vec<Expr> {
    [string(package), referent].into_iter().chain(attributes.iter().map(Attribute::spelling)).collect()
}

fn load_module() -> Expr {
    Expr::Builtin(Op::Require, vec![string("attributes.pm")])
}

impl Parser<'_> {
    /// The attributes that come next, if any do.
    pub fn attribute_list(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        if self.src.next() != b':' {
            return Ok(attributes);
        }
        loop {
            let is_separated = crate::cursor::is_space(self.src.peek()) | self.src.eat(":");
            self.src.next();
            let start = self.src.pos;
            let name = if is_separated { self.src.word() } else { "" };
            if name.is_empty()
                || (!attributes.is_empty() && self.keyword(name).is_some_and(|keyword| !keyword.starts_term()))
            {
                self.src.pos = start;
                return match self.src.peek() {
                    b';' | b'{' | b'}' | b'(' | b')' | b'=' | b'/' | b'|' | b',' => Ok(attributes),
                    0 if self.src.at_end() => Ok(attributes),
                    _ if !name.is_empty() => Ok(attributes),
                    other => Err(self
                        .fatal_near(&format!("Invalid separator character '{}' in attribute list", char::from(other)))),
                };
            }
            let unterminated = "Unterminated attribute parameter in attribute list";
            let argument = (self.src.peek() == b'(').then(|| self.parenthesized_text(unterminated)).transpose()?;
            attributes.push(Attribute { name: name.into(), argument });
        }
    }

    /// Reads a sub's attributes, keeps in `sub` those that shape its code, and gives the others.
    pub fn sub_attributes(&mut self, sub: &mut Sub) -> Parsed<Vec<Attribute>> {
        let (mut others, mut prototype) = (Vec::new(), None);
        for attribute in self.attribute_list()? {
            match attribute {
                _ if attribute.is("lvalue") || attribute.is("method") => sub.attributes.push(attribute.name),
                Attribute { name, argument: Some(text) } if name == "prototype" => {
                    if prototype.replace(text.clone()).is_some() {
                        self.warn(
                            "misc",
                            &format!("Attribute prototype({text}) discards earlier prototype attribute in same sub"),
                        )?;
                    }
                }
                _ => others.push(attribute),
            }
        }
        if let Some(new) = prototype {
            self.check_prototype(&sub.name, &new)?;
            if let Some(old) = sub.prototype.replace(new.clone()) {
                self.warn(
                    "prototype",
                    &format!("Prototype '{old}' overridden by attribute 'prototype({new})' in {}", sub.name),
                )?;
            }
        }
        Ok(others)
    }

    /// Applies attributes to a package variable or a named sub, now.
    pub fn apply_attributes(&mut self, package: &str, thing: Expr, attributes: &[Attribute]) -> Parsed<()> {
        if attributes.is_empty() {
            return Ok(());
        }
        let args = import_arguments(package, reference(thing), attributes);
        self.begin(|_| Ok(vec![load_module(), method_call(string("attributes"), "import", args)]))
    }

    /// An expression that applies attributes to what `referent` refers to each time it runs, and gives that reference.
    fn applying(&mut self, package: &str, referent: Expr, attributes: &[Attribute]) -> Parsed<Expr> {
        self.begin(|_| Ok(vec![load_module()]))?;
        Ok(call(self.global(Sigil::Code, "attributes::_applied"), import_arguments(package, referent, attributes)))
    }

    pub fn with_variable_attributes(
        &mut self,
        package: &str,
        declared: Expr,
        attributes: &[Attribute],
    ) -> Parsed<Expr> {
        // Without threads, `shared` means nothing.
        if attributes.iter().all(|attribute| attribute.is("shared")) {
            return Ok(declared);
        }
        Ok(match (sigil_of(&declared), declared) {
            (_, Expr::List(items)) => Expr::List(
                items
                    .into_iter()
                    .map(|item| self.with_variable_attributes(package, item, attributes))
                    .collect::<Parsed<_>>()?,
            ),
            (_, Expr::Reference(inner)) => reference(self.with_variable_attributes(package, *inner, attributes)?),
            (_, Expr::Global(sigil, glob)) => {
                self.apply_attributes(package, Expr::Global(sigil, glob), attributes)?;
                Expr::Global(sigil, glob)
            }
            (Some(sigil), variable) => deref(sigil, self.applying(package, reference(variable), attributes)?),
            (None, placeholder) => placeholder,
        })
    }

    /// The expression for an anonymous sub with these attributes. With `const`, it runs once to make a constant.
    pub fn with_closure_attributes(&mut self, mut closure: Expr, mut attributes: Vec<Attribute>) -> Parsed<Expr> {
        let is_constant = attributes.extract_if(.., |attribute| attribute.is("const")).count() > 0;
        if !attributes.is_empty() {
            closure = unary(UnaryOp::Scalar, self.applying(&self.state.package.clone(), closure, &attributes)?);
        }
        if is_constant {
            let value = unary(UnaryOp::Scalar, call(deref(Sigil::Code, closure), Vec::new()));
            let args = vec![string(&self.qualified("__ANON__")), value];
            closure = unary(UnaryOp::Scalar, call(self.global(Sigil::Code, "Internals::constant_sub"), args));
        }
        Ok(closure)
    }
}
