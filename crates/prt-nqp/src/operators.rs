//! Checks and lowers operators and coercions. Arithmetic on two ints stays an int, and wraps at 64 bits.

use crate::{
    Checked, ast, fail,
    statements::Lowering,
    types::{BOOL, INT, NUM, PMC, STR, Type, Typed, integer},
};
use alloc::{boxed::Box, format, vec};
use prt_bytecode::{BinaryOp, Op, Sigil};
use prt_syntax::{
    nodes::{deref, unary},
    tree::{Expr, LogicalOp, UnaryOp},
};

fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    Expr::Binary(op, Box::new(left), Box::new(right))
}

pub fn on_integers(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    unary(UnaryOp::Integer, binary(op, left, right))
}

pub fn not(operand: Expr) -> Expr {
    unary(UnaryOp::Not, operand)
}

pub fn is_null(operand: Expr) -> Expr {
    not(Expr::Defined(Box::new(operand)))
}

fn truth(operand: Typed, at: usize) -> Checked<Expr> {
    if operand.1 == BOOL { Ok(operand.0) } else { operand.into(PMC, at).map(|scalar| not(not(scalar))) }
}

pub fn infix(at: usize, operator: &str, left: Typed, right: Typed) -> Checked<Typed> {
    use BinaryOp::*;
    let op = match operator {
        "&&" | "||" => {
            let op = if operator == "&&" { LogicalOp::And } else { LogicalOp::Or };
            return Ok(Typed(Expr::Logical(op, Box::new(truth(left, at)?), Box::new(truth(right, at)?)), BOOL));
        }
        "~" => return Ok(Typed(binary(Concat, left.into(PMC, at)?, right.into(PMC, at)?), STR)),
        _ => BinaryOp::ALL
            .iter()
            .copied()
            .find(|op| op.symbol() == operator)
            .map_or_else(|| fail(at, "Syntax error: unknown operator"), Ok)?,
    };
    let are_integers = [left.1, right.1].iter().all(|own| matches!(*own, INT | BOOL));
    Ok(match (op, left, right) {
        (Eq | Ne, Typed(other, PMC | Type::Array(_)), Typed(_, Type::Null))
        | (Eq | Ne, Typed(_, Type::Null), Typed(other, PMC | Type::Array(_))) => {
            Typed(if op == Eq { is_null(other) } else { Expr::Defined(Box::new(other)) }, BOOL)
        }
        (StrEq | StrNe | StrLt | StrGt | StrLe | StrGe, left, right) => {
            Typed(binary(op, left.into(STR, at)?, right.into(STR, at)?), BOOL)
        }
        (Eq | Ne | Lt | Gt | Le | Ge, left, right) => {
            Typed(binary(op, left.into(NUM, at)?, right.into(NUM, at)?), BOOL)
        }
        (Add | Subtract | Multiply | Divide, left, right) if !are_integers => {
            Typed(binary(op, left.into(NUM, at)?, right.into(NUM, at)?), NUM)
        }
        (_, left, right) => Typed(on_integers(op, left.into(INT, at)?, right.into(INT, at)?), INT),
    })
}

impl<'a> Lowering<'a> {
    pub fn prefix(&mut self, operator: &str, operand: &'a ast::Expr, wanted: Option<Type>) -> Checked<Typed> {
        let (at, typed) = (operand.at, self.expr(operand, wanted.filter(|_| operator == "-"))?);
        Ok(match (operator, typed) {
            ("+", Typed(array, Type::Array(_))) => Typed(Expr::Builtin(Op::BufferLength, vec![array]), INT),
            ("+", Typed(hash, Type::Hash(_))) => Typed(unary(UnaryOp::Scalar, deref(Sigil::Hash, hash)), INT),
            ("+", typed @ Typed(_, INT | BOOL)) => Typed(typed.into(INT, at)?, INT),
            ("+", typed) if wanted == Some(INT) => {
                Typed(on_integers(BinaryOp::Add, typed.into(PMC, at)?, integer(0)), INT)
            }
            ("+", typed) => Typed(binary(BinaryOp::Add, typed.into(PMC, at)?, integer(0)), NUM),
            ("-", typed) => infix(at, "-", Typed(integer(0), INT), typed)?,
            ("~", typed) => Typed(Expr::Interpolate(vec![typed.into(PMC, at)?]), STR),
            ("!", typed) => Typed(not(typed.into(PMC, at)?), BOOL),
            ("?", typed) => Typed(truth(typed, at)?, BOOL),
            _ => return fail(at, format!("Syntax error: unknown operator {operator}")),
        })
    }
}
