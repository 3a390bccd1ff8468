//! Checks and lowers variables, attributes, elements and assignment.

use crate::{
    Checked,
    ast::{self, ExprKind},
    fail,
    operators::{infix, on_integers},
    statements::Lowering,
    types::{BOOL, INT, NUM, PMC, STR, Type, Typed, integer},
};
use alloc::{boxed::Box, format, vec};
use prt_bytecode::{BinaryOp, Constant, Op, Sigil};
use prt_syntax::{
    nodes::{UNDEF, assign, deref, string},
    tree::{Expr, LogicalOp},
};

pub fn element(sigil: Sigil, reference: Expr, key: Expr) -> Expr {
    Expr::Element { container: Box::new(deref(sigil, reference)), key: Box::new(key) }
}

/// Whether evaluating it a second time changes nothing.
fn is_repeatable(expr: &ast::Expr) -> bool {
    match &*expr.kind {
        ExprKind::Member(object, _, arguments) => arguments.is_none() && is_repeatable(object),
        ExprKind::Element(left, _, right) | ExprKind::Infix(_, left, right) => {
            is_repeatable(left) && is_repeatable(right)
        }
        ExprKind::Prefix(_, operand) => is_repeatable(operand),
        kind => !matches!(
            kind,
            ExprKind::Call(..) | ExprKind::Conditional(..) | ExprKind::Assign(..) | ExprKind::Postfix(..)
        ),
    }
}

impl<'a> Lowering<'a> {
    pub fn expect(&mut self, expr: &'a ast::Expr, wanted: Type) -> Checked<Expr> {
        self.expr(expr, Some(wanted))?.into(wanted, expr.at)
    }

    /// Any scalar can be tested.
    pub fn condition(&mut self, expr: &'a ast::Expr) -> Checked<Expr> {
        self.expect(expr, PMC)
    }

    /// An expression whose value is not used.
    pub fn effect(&mut self, expr: &'a ast::Expr) -> Checked<Expr> {
        match &*expr.kind {
            ExprKind::Postfix(operator, target) => self.modify(expr.at, operator, target, Typed(integer(1), INT)),
            _ => self.expr(expr, None),
        }
        .map(|typed| typed.0)
    }

    /// `wanted` decides what `+` and an allocation give. It is not checked here.
    pub fn expr(&mut self, expr: &'a ast::Expr, wanted: Option<Type>) -> Checked<Typed> {
        let at = expr.at;
        Ok(match &*expr.kind {
            ExprKind::Int(number) => Typed(integer(*number), INT),
            ExprKind::Num(number) => Typed(Expr::Const(Constant::Float(*number)), NUM),
            ExprKind::Str(text) => Typed(string(text), STR),
            ExprKind::Bool(truth) => Typed(Expr::Const(Constant::Bool(*truth)), BOOL),
            ExprKind::Null => Typed(UNDEF, Type::Null),
            ExprKind::Variable("$this") => Typed(element(Sigil::Array, self.attributes(), integer(0)), PMC),
            ExprKind::Variable("$INTERP") => {
                return fail(at, "$INTERP can only be the first argument of a Parrot:: or C:: function");
            }
            ExprKind::Variable(name) => match self.variables.iter().rfind(|(own, ..)| own == name) {
                Some((_, variable, own)) => Typed(Expr::Lexical(variable.clone()), *own),
                None => return fail(at, format!("The variable {name} is not declared")),
            },
            ExprKind::Member(..) if let Some(attribute) = self.attribute(expr) => attribute,
            ExprKind::Member(object, name, arguments) => {
                self.method_call(at, object, name, arguments.as_deref().unwrap_or_default())?
            }
            ExprKind::Call(name, arguments) => self.function_call(at, name, arguments, wanted)?,
            ExprKind::Element(container, bracket, key) => match self.subscript(container, bracket, key)? {
                (array, index, Type::Array(own)) => {
                    Typed(Expr::Builtin(Op::BufferGet, vec![index, array]), Type::Scalar(own))
                }
                (hash, key, own) => {
                    let (stored, own) = (element(Sigil::Hash, hash, key), own.element());
                    Typed(Expr::Logical(LogicalOp::DefinedOr, Box::new(stored), Box::new(own.initial())), own)
                }
            },
            ExprKind::Prefix(operator, operand) => self.prefix(operator, operand, wanted)?,
            ExprKind::Infix(operator, left, right) => {
                let wanted = wanted.filter(|&wanted| wanted == INT);
                infix(at, operator, self.expr(left, wanted)?, self.expr(right, wanted)?)?
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let (condition, first, second) =
                    (self.condition(condition)?, self.expr(then, wanted)?, self.expr(otherwise, wanted)?);
                let own = wanted.filter(|_| first.1 != second.1).unwrap_or(first.1);
                let [first, second] = [first.into(own, then.at)?, second.into(own, otherwise.at)?].map(Box::new);
                Typed(Expr::Conditional(Box::new(condition), first, second), own)
            }
            ExprKind::Assign(None, target, value) => self.store(target, |this, own| this.expect(value, own))?,
            ExprKind::Assign(Some(operator), target, value) => {
                self.expr(value, None).and_then(|value| self.modify(at, operator, target, value))?
            }
            ExprKind::Postfix(operator, target) => {
                let new = self.modify(at, operator, target, Typed(integer(1), INT))?.into(INT, at)?;
                Typed(
                    on_integers(if *operator == "+" { BinaryOp::Subtract } else { BinaryOp::Add }, new, integer(1)),
                    INT,
                )
            }
        })
    }

    /// The array of the running object's attributes.
    pub fn attributes(&self) -> Expr {
        Expr::Lexical(self.variables[0].1.clone())
    }

    fn attribute(&self, expr: &ast::Expr) -> Option<Typed> {
        let ExprKind::Member(object, name, None) = &*expr.kind else { return None };
        let index = self.class.attributes.iter().position(|attribute| attribute.bare_name() == *name)?;
        let place = element(Sigil::Array, self.attributes(), integer(index as i64 + 1));
        matches!(*object.kind, ExprKind::Variable("$this"))
            .then(|| Typed(place, self.class.attributes[index].declared_type()))
    }

    /// The container, the key, and the container's type.
    fn subscript(
        &mut self,
        container: &'a ast::Expr,
        bracket: &str,
        key: &'a ast::Expr,
    ) -> Checked<(Expr, Expr, Type)> {
        match (self.expr(container, None)?, bracket) {
            (Typed(array, own @ Type::Array(_)), "[") => Ok((array, self.expect(key, INT)?, own)),
            (Typed(hash, own @ Type::Hash(_)), "{") => Ok((hash, self.expect(key, STR)?, own)),
            (Typed(_, own), _) => fail(
                container.at,
                format!("Type error: expected {} but found {own}", if bracket == "[" { "an array" } else { "a hash" }),
            ),
        }
    }

    /// Assigns what `value` makes, given the target's type.
    fn store(&mut self, target: &'a ast::Expr, value: impl FnOnce(&mut Self, Type) -> Checked<Expr>) -> Checked<Typed> {
        let Typed(place, own) = match &*target.kind {
            ExprKind::Element(container, bracket, key) => match self.subscript(container, bracket, key)? {
                (array, index, own @ Type::Array(_)) => {
                    return Ok(Typed(
                        Expr::Builtin(Op::BufferSet, vec![index, value(self, own.element())?, array]),
                        own.element(),
                    ));
                }
                (hash, key, own) => Typed(element(Sigil::Hash, hash, key), own.element()),
            },
            ExprKind::Variable(name) if *name != "$this" => self.expr(target, None)?,
            _ => self.attribute(target).map_or_else(|| fail(target.at, "This cannot be assigned to"), Ok)?,
        };
        Ok(Typed(assign(place, value(self, own)?), own))
    }

    fn modify(&mut self, at: usize, operator: &str, target: &'a ast::Expr, operand: Typed) -> Checked<Typed> {
        if !is_repeatable(target) {
            return fail(target.at, "The subscript here is read twice, so it may not call or assign");
        }
        self.store(target, |this, own| infix(at, operator, this.expr(target, None)?, operand)?.into(own, at))
    }
}
