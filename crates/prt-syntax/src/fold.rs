//! Works out arithmetic on integer literals, for the compiler and for whatever shows its work.

use crate::tree::{BinaryOp, Expr};
use prt_bytecode::Constant;

/// Looking no deeper keeps a long chain from being walked once for each of its links.
const DEEPEST: u32 = 16;

/// The value of an operator whose operands are literals, if no pragma could change it.
pub fn folded(expr: &Expr) -> Option<Constant> {
    matches!(expr, Expr::Binary(..)).then(|| integer(expr, DEEPEST)).flatten().map(Constant::Int)
}

fn integer(expr: &Expr, depth: u32) -> Option<i64> {
    let depth = depth.checked_sub(1)?;
    match expr {
        Expr::Const(Constant::Int(number)) => Some(*number),
        Expr::List(items) if items.len() == 1 => integer(&items[0], depth),
        Expr::Binary(op, left, right) => {
            let (right, left) = (integer(right, depth)?, integer(left, depth)?);
            let result = match op {
                BinaryOp::Add => left.checked_add(right),
                BinaryOp::Subtract => left.checked_sub(right),
                BinaryOp::Multiply => left.checked_mul(right),
                BinaryOp::Divide if left.checked_rem(right) == Some(0) => left.checked_div(right),
                BinaryOp::Power if left > 0 => left.checked_pow(right.try_into().ok()?),
                _ => None,
            };
            // Larger results, and zeros that might be negative, may be floats when they are computed at run time.
            result.filter(|&result| result.unsigned_abs() < 1 << 48 && (result != 0 || (left >= 0 && right >= 0)))
        }
        _ => None,
    }
}
