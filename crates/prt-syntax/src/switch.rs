//! `given`, `when` and the operands of `~~` (perlsyn, "Switch Statements").

use crate::nodes::{reference, sigil_of, unparenthesized};
use crate::parser::{Parsed, Parser};
use crate::tree::{BinaryOp, Expr, LogicalOp, StatementKind, UnaryOp};
use alloc::vec;
use prt_bytecode::{Op, Sigil};

/// An array, a hash or a slice stands for a reference to it.
fn by_reference(expr: Expr) -> Expr {
    match unparenthesized(expr) {
        slice @ Expr::Slice { .. } => Expr::AnonArray(vec![slice]),
        container if matches!(sigil_of(&container), Some(Sigil::Array | Sigil::Hash)) => reference(container),
        other => other,
    }
}

pub fn smartmatch(left: Expr, right: Expr) -> Expr {
    let operand = |expr| match by_reference(expr) {
        Expr::Match { target, pattern } if matches!(*target, Expr::Global(..)) => Expr::QuotePattern(pattern),
        other => other,
    };
    Expr::Builtin(Op::Smartmatch, vec![operand(left), operand(right)])
}

/// Whether `when` takes it as a test, and not as something to match `$_` against.
fn is_test(expr: &Expr) -> bool {
    use BinaryOp::*;
    match expr {
        Expr::List(items) => matches!(&items[..], [only] if is_test(only)),
        Expr::Logical(LogicalOp::And, left, right) => is_test(left) && is_test(right),
        Expr::Logical(_, left, _) => is_test(left),
        Expr::Binary(op, ..) => {
            matches!(op, Lt | Gt | Le | Ge | Eq | Ne | StrLt | StrGt | StrLe | StrGe | StrEq | StrNe | Xor | Isa)
        }
        Expr::Builtin(op, _) => {
            let is_measure = matches!(op, Op::FtSize | Op::FtModified | Op::FtAccessed | Op::FtChanged);
            matches!(op, Op::Smartmatch | Op::Eof | Op::EofAll) || (op.keyword().starts_with('-') && !is_measure)
        }
        _ => matches!(
            expr,
            Expr::Call { .. }
                | Expr::MethodCall { .. }
                | Expr::Match { .. }
                | Expr::Chain(..)
                | Expr::Range { .. }
                | Expr::Defined(_)
                | Expr::Exists(_)
                | Expr::Unary(UnaryOp::Not, _)
                | Expr::Each { kind: crate::tree::EachKind::Grep, .. }
        ),
    }
}

impl Parser<'_> {
    pub fn given_statement(&mut self) -> Parsed<StatementKind> {
        self.with_head_scope(|parser| {
            let branch = parser.branch(false)?;
            Ok(StatementKind::Given { topic: by_reference(branch.condition), body: branch.body })
        })
    }

    pub fn when_statement(&mut self) -> Parsed<StatementKind> {
        self.with_head_scope(|parser| {
            let branch = parser.branch(false)?;
            Ok(StatementKind::When { condition: Some(parser.when_condition(branch.condition)), body: branch.body })
        })
    }

    pub fn when_condition(&mut self, condition: Expr) -> Expr {
        if is_test(&condition) { condition } else { smartmatch(self.topic(), condition) }
    }
}
