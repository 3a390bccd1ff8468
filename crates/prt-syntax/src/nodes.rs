//! Short ways to make and inspect tree nodes.

use crate::tree::{Block, Expr, Method, Site, Statement, StatementKind, UnaryOp};
use alloc::{boxed::Box, vec, vec::Vec};
use prt_bytecode::{Constant, Sigil};

pub const UNDEF: Expr = Expr::Const(Constant::Undef);

pub fn string(text: &str) -> Expr {
    Expr::Const(Constant::Str(text.into()))
}

pub fn unary(op: UnaryOp, operand: Expr) -> Expr {
    Expr::Unary(op, Box::new(operand))
}

pub fn deref(sigil: Sigil, reference: Expr) -> Expr {
    Expr::Deref(sigil, Box::new(reference))
}

pub fn assign(target: Expr, value: Expr) -> Expr {
    Expr::Assign { target: Box::new(target), value: Box::new(value) }
}

pub fn call(callee: Expr, args: Vec<Expr>) -> Expr {
    Expr::Call { callee: Box::new(callee), args: Some(args) }
}

pub fn method_call(invocant: Expr, name: &str, args: Vec<Expr>) -> Expr {
    Expr::MethodCall { invocant: Box::new(invocant), method: Method::Named(name.into()), args }
}

/// `\operand`, under which `&f` is not a call.
pub fn reference(operand: Expr) -> Expr {
    Expr::Reference(Box::new(uncalled(operand)))
}

/// Makes `&f` name the sub rather than call it.
pub fn uncalled(expr: Expr) -> Expr {
    match expr {
        Expr::Call { callee, args: None } => *callee,
        Expr::List(items) => Expr::List(items.into_iter().map(uncalled).collect()),
        other => other,
    }
}

/// The only item, or else a list of them all.
pub fn one_or_list(items: Vec<Expr>) -> Expr {
    <[Expr; 1]>::try_from(items).map_or_else(Expr::List, |[only]| only)
}

/// Takes the parentheses off a single item.
pub fn unparenthesized(mut expr: Expr) -> Expr {
    loop {
        match expr {
            Expr::List(items) if items.len() == 1 => expr = one_or_list(items),
            other => return other,
        }
    }
}

pub fn statement(site: Site, expr: Expr) -> Statement {
    Statement { site, labels: Vec::new(), kind: StatementKind::Expr(expr) }
}

pub fn block_of(site: Site, expr: Expr) -> Block {
    vec![statement(site, expr)].into()
}

/// The value of a block: its only expression, or else a `Do`.
pub fn block_value(mut block: Block) -> Expr {
    if let [Statement { kind: StatementKind::Expr(only), labels, .. }] = &mut block.statements[..]
        && labels.is_empty()
    {
        return core::mem::replace(only, UNDEF);
    }
    Expr::Do(block)
}

/// The kind of variable that `expr` is, if it is one.
pub fn sigil_of(expr: &Expr) -> Option<Sigil> {
    match expr {
        Expr::Lexical(variable) | Expr::Declare(variable) => Some(variable.sigil),
        Expr::Global(sigil, _) | Expr::Deref(sigil, _) => Some(*sigil),
        Expr::Args => Some(Sigil::Array),
        Expr::Capture(_) | Expr::Element { .. } | Expr::LastIndex(_) => Some(Sigil::Scalar),
        Expr::Local(inner) => sigil_of(inner),
        _ => None,
    }
}

/// Whether assigning to `target` is a list assignment.
pub fn is_list_target(target: &Expr) -> bool {
    match target {
        Expr::List(_) | Expr::Slice { .. } => true,
        Expr::Local(inner) => is_list_target(inner),
        Expr::Conditional(_, then, _) => is_list_target(then),
        Expr::Reference(inner) => is_list_target(inner) && sigil_of(inner).is_none(),
        _ => matches!(sigil_of(target), Some(Sigil::Array | Sigil::Hash)),
    }
}
