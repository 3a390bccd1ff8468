//! `class`, `field`, `method` and `ADJUST` (perlclass).
//!
//! Each declaration becomes a `BEGIN` block around an op of the `lang` group. A method declares its own variable for
//! each field in sight, which its start binds to the invocant's.

use crate::attribute::Attribute;
use crate::modules::module_file;
use crate::names::modernized;
use crate::nodes::{UNDEF, assign, statement, string};
use crate::parser::{Parsed, Parser};
use crate::subs::Definition;
use crate::tree::{Expr, MethodHead, Parameter, StatementKind, Sub, Var, Variable, Visible};
use alloc::{boxed::Box, format, rc::Rc, string::String, vec, vec::Vec};
use prt_bytecode::{Op, Sigil};

pub struct OpenClass {
    name: Rc<str>,
    fields: Vec<Field>,
}

struct Field {
    declared: Var,
    /// The ids of the declared variable and of the methods' own.
    ids: Vec<u32>,
}

impl Parser<'_> {
    fn declare_in_class(
        &mut self,
        op: Op,
        class: &str,
        read: impl FnOnce(&mut Self) -> Parsed<Vec<Expr>>,
    ) -> Parsed<()> {
        self.begin(|parser| Ok(vec![Expr::Builtin(op, [string(class)].into_iter().chain(read(parser)?).collect())]))
    }

    pub fn class_statement(&mut self) -> Parsed<StatementKind> {
        self.warn_experimental("class", "class")?;
        self.src.next();
        let name = modernized(self.src.name());
        if name.is_empty() {
            return Err(self.syntax_error());
        }
        self.declare_in_class(Op::DeclareClass, &name, |_| Ok(Vec::new()))?;
        self.package_version(&name)?;
        for attribute in self.attribute_list()? {
            let Some(mut words) =
                attribute.argument.as_deref().filter(|_| attribute.name == "isa").map(str::split_whitespace)
            else {
                return Err(self.fatal(&format!("Unrecognized class attribute {}", attribute.name)));
            };
            let parent = words.next().unwrap_or_default();
            let args = [string(parent), module_file(parent)].into_iter().chain(words.map(string)).collect();
            self.declare_in_class(Op::Inherit, &name, |_| Ok(args))?;
        }
        let (outer, has_block) = (self.state.classes.len(), self.src.next() == b'{');
        self.state.classes.push(OpenClass { name: (*name).into(), fields: Vec::new() });
        let body = self.package_body(&name)?;
        if has_block {
            self.seal_classes(outer)?;
        }
        Ok(body)
    }

    /// Ends the declarations of all but the first `kept` open classes.
    pub fn seal_classes(&mut self, kept: usize) -> Parsed<()> {
        while self.state.classes.len() > kept
            && let Some(class) = self.state.classes.pop()
        {
            if self.state.complaints.is_empty() {
                self.declare_in_class(Op::SealClass, &class.name, |_| Ok(Vec::new()))?;
            }
        }
        Ok(())
    }

    /// Which of the open classes the `keyword` just read belongs to.
    fn enclosing_class(&mut self, keyword: &str) -> Parsed<usize> {
        let found = self.state.classes.iter().rposition(|class| class.name == self.state.package);
        found.ok_or_else(|| self.fatal(&format!("Cannot '{keyword}' outside of a 'class'")))
    }

    fn start_member(&mut self, keyword: &str) -> Parsed<usize> {
        self.warn_experimental("class", keyword)?;
        self.enclosing_class(keyword)
    }

    /// Makes a method whose invocant is called `invocant`, and lets `fill` read it.
    fn method(
        &mut self,
        class: usize,
        name: String,
        invocant: &str,
        fill: impl FnOnce(&mut Self, &mut Sub) -> Parsed<()>,
    ) -> Parsed<Box<Sub>> {
        self.nested_sub(name, true, |parser, sub| {
            let (state, mut fields) = (&mut *parser.state, Vec::new());
            let field_scope = state.scopes.open();
            for (field, number) in state.classes[class].fields.iter_mut().zip(0..) {
                let Variable { sigil, name, .. } = &*field.declared;
                let in_sight = state.scopes.find(*sigil, name).map(|entry| &entry.visible);
                if matches!(in_sight, Some(Visible::Lexical(variable)) if field.ids.contains(&variable.id)) {
                    let own = state.scopes.new_variable(*sigil, name, state.depth, false);
                    state.scopes.add(Visible::Lexical(own.clone()), None);
                    field.ids.push(own.id);
                    fields.push((own, number));
                }
            }
            let (body_scope, invocant) =
                (state.scopes.open(), state.scopes.new_variable(Sigil::Scalar, invocant, state.depth, false));
            state.scopes.add(Visible::Lexical(invocant.clone()), None);
            let outer = state.invocant.replace(invocant.clone());
            sub.method = Some(MethodHead { class: (*state.classes[class].name).into(), invocant, fields: Vec::new() });
            fill(parser, sub)?;
            parser.state.invocant = outer;
            [body_scope, field_scope].into_iter().for_each(|scope| parser.state.scopes.close(scope));
            // With its scope closed, only the tree can still hold a variable.
            fields.retain(|(variable, _)| Rc::strong_count(variable) > 1);
            sub.method.iter_mut().for_each(|head| head.fields = core::mem::take(&mut fields));
            Ok(())
        })
    }

    fn method_definition(&mut self, class: usize, name: String) -> Parsed<Definition> {
        let mut rest = (false, Vec::new());
        let sub =
            self.method(class, name, "self", |parser, sub| parser.head_and_body(sub).map(|found| rest = found))?;
        Ok(Definition { sub, has_body: rest.0, attributes: rest.1 })
    }

    pub fn named_method(&mut self) -> Parsed<()> {
        let (class, name) = (self.start_member("method")?, self.src.name());
        if name == "new" {
            return Err(self.fatal("Method new is reserved for the constructor of a class"));
        }
        self.method_definition(class, self.qualified(name)).and_then(|definition| self.submit_sub(definition))
    }

    pub fn anonymous_method(&mut self) -> Parsed<Expr> {
        let class = self.start_member("method")?;
        match self.method_definition(class, self.qualified("__ANON__"))? {
            Definition { sub, has_body: true, attributes } => {
                self.with_closure_attributes(Expr::AnonSub(sub), attributes)
            }
            _ => Err(self.syntax_error()),
        }
    }

    /// What follows `my method`. Named methods call it, so it exists from compile time on, as a `state sub` does.
    pub fn lexical_method(&mut self) -> Parsed<StatementKind> {
        let class = self.start_member("method")?;
        self.src.next();
        let name = self.src.word();
        let variable = self.state.scopes.new_variable(Sigil::Code, name, self.state.depth, true);
        self.state.scopes.add(Visible::Lexical(variable.clone()), None);
        self.define_now(variable, |parser| {
            parser.method_definition(class, name.into()).map(|definition| definition.sub)
        })?;
        Ok(StatementKind::Empty)
    }

    pub fn adjust_block(&mut self) -> Parsed<()> {
        let (class, package) = (self.start_member("ADJUST")?, self.state.package.clone());
        self.declare_in_class(Op::DeclareAdjust, &package, |parser| {
            let read = |parser: &mut Self, sub: &mut Sub| parser.braced_statements(false).map(|body| sub.body = body);
            Ok(vec![Expr::AnonSub(parser.method(class, parser.qualified("ADJUST"), "self", read)?)])
        })
    }

    /// `__CLASS__`
    pub fn current_class(&mut self) -> Parsed<Expr> {
        self.warn_experimental("class", "__CLASS__")?;
        self.eat_empty_parentheses();
        match self.state.invocant.clone() {
            Some(invocant) => Ok(Expr::Builtin(Op::Ref, vec![Expr::Lexical(invocant)])),
            None => Err(self.fatal("Cannot use __CLASS__ outside of a method or field initializer expression")),
        }
    }

    pub fn field_statement(&mut self) -> Parsed<()> {
        let (class, package) = (self.start_member("field")?, self.state.package.clone());
        let first = self.src.next();
        let Some(sigil) = Sigil::ALL[..3].iter().copied().find(|sigil| sigil.symbol() as u8 == first) else {
            return Err(self.syntax_error());
        };
        self.src.pos += 1;
        let (name, attributes) = (self.src.word(), self.attribute_list()?);
        let mut parameter = UNDEF;
        for Attribute { name: kind, argument } in &attributes {
            match &**kind {
                "param" if sigil != Sigil::Scalar => {
                    return Err(self.fatal("Only scalar fields can take a :param attribute"));
                }
                "writer" if sigil != Sigil::Scalar => {
                    return Err(self.fatal("Cannot apply a :writer attribute to a non-scalar field"));
                }
                "param" => parameter = string(given_name(argument.as_deref()).unwrap_or(name)),
                "reader" | "writer" => {}
                _ => return Err(self.fatal(&format!("Unrecognized field attribute {kind}"))),
            }
        }
        self.declare_in_class(Op::DeclareField, &package, |parser| {
            let mut args = vec![string(&format!("{}{name}", sigil.symbol())), parameter];
            if let Some(operator) = ["=", "//=", "||="].into_iter().find(|operator| parser.src.eat(operator)) {
                args.extend([string(operator), parser.field_default(class)?]);
            }
            parser.end_statement().map(|()| args)
        })?;
        let declared = self.state.scopes.new_variable(sigil, name, Variable::FIELD_DEPTH, false);
        self.state.scopes.add(Visible::Lexical(declared.clone()), None);
        self.state.classes[class].fields.push(Field { ids: vec![declared.id], declared });
        attributes
            .iter()
            .filter(|attribute| attribute.name != "param")
            .try_for_each(|attribute| self.accessor(class, sigil, name, attribute))
    }

    /// A literal, or else a method that computes the value.
    fn field_default(&mut self, class: usize) -> Parsed<Expr> {
        let method = self.method(class, self.qualified("__FIELDINIT__"), "(invocant)", |parser, sub| {
            sub.body.statements = vec![statement(sub.site, parser.expression()?)];
            Ok(())
        })?;
        Ok(match method.body.statements.first().map(|only| &only.kind) {
            Some(StatementKind::Expr(Expr::Const(literal))) => Expr::Const(literal.clone()),
            _ => Expr::AnonSub(method),
        })
    }

    /// Defines the method that `:reader` or `:writer` asks for.
    fn accessor(&mut self, class: usize, sigil: Sigil, field: &str, attribute: &Attribute) -> Parsed<()> {
        let writes = attribute.name == "writer";
        let name = given_name(attribute.argument.as_deref())
            .map_or(format!("{}{field}", if writes { "set_" } else { "" }), String::from);
        let sub = self.method(class, self.qualified(&name), "(invocant)", |parser, sub| {
            let (field, mut parameters) = (parser.resolve(sigil, field)?, Vec::new());
            let body = match parser.state.invocant.clone().filter(|_| writes) {
                Some(invocant) => {
                    let value = parser.state.scopes.new_variable(Sigil::Scalar, "value", sub.depth, false);
                    parameters.push(Parameter { sigil, variable: Some(value.clone()), default: None });
                    vec![assign(field, Expr::Lexical(value)), Expr::Lexical(invocant)]
                }
                None => vec![field],
            };
            sub.signature = Some(parameters);
            sub.body.statements = body.into_iter().map(|expr| statement(sub.site, expr)).collect();
            Ok(())
        })?;
        self.submit_sub(Definition { sub, has_body: true, attributes: Vec::new() })
    }

    /// The error for a field that is named where no method of its class has bound it.
    #[cold]
    pub fn inaccessible_field(&mut self, field: &Variable) -> Box<crate::Error> {
        let name = format!("{}{}", field.sigil.symbol(), field.name);
        let owner = self.state.classes.iter().find(|class| class.fields.iter().any(|own| own.declared.id == field.id));
        let message = match owner.filter(|_| self.state.invocant.is_some()) {
            Some(owner) => format!(
                "Field {name} of \"{}\" is not accessible in a method of \"{}\"",
                owner.name, self.state.package
            ),
            None => format!("Field {name} is not accessible outside a method"),
        };
        self.fatal(&message)
    }
}

/// The name in an attribute's parentheses, unless they are empty.
fn given_name(argument: Option<&str>) -> Option<&str> {
    argument.map(str::trim).filter(|name| !name.is_empty())
}
