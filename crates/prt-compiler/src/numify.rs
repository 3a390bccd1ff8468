//! Finds the variables that must remember being used as numbers.
//!
//! Perl notes that on every string, and `&`, `|`, `^` and `~` then treat the string as a number. Noting it everywhere
//! would slow all arithmetic on text, so it is done only for the variables that such an operator in the same sub reads.

use crate::draft::{Arg, Draft, DraftInsn, Loc};
use alloc::vec::Vec;
use prt_bytecode::{BinaryOp, Constant, Opcode, PoolEntry, Unary, flag};

fn chooses_by_kind(insn: &DraftInsn, constants: &[PoolEntry]) -> bool {
    let is_number = |arg: &Arg| match arg {
        Arg::Loc(Loc::Constant(index)) => !matches!(constants[*index as usize], PoolEntry::Literal(Constant::Str(_))),
        _ => false,
    };
    let is_either = [BinaryOp::BitAnd, BinaryOp::BitOr, BinaryOp::BitXor].iter().any(|&op| insn.x == op as u16);
    match insn.opcode {
        Opcode::BitAnd | Opcode::BitOr | Opcode::BitXor => is_either && !insn.args.iter().any(is_number),
        Opcode::Unary => insn.x == Unary::Complement as u16,
        _ => false,
    }
}

pub fn mark(drafts: &mut [Draft], constants: &[PoolEntry]) {
    use Opcode::*;
    let mut variables = Vec::new();
    for draft in &*drafts {
        if let Draft::Insn(insn) = draft
            && chooses_by_kind(insn, constants)
        {
            variables.extend(
                insn.args[1..].iter().filter(|arg| matches!(arg, Arg::Loc(Loc::Variable(_) | Loc::Capture(_)))),
            );
            variables.dedup();
            // Past this many, looking each one up would cost more than the difference is worth.
            variables.truncate(64);
        }
    }
    for draft in drafts.iter_mut().filter(|_| !variables.is_empty()) {
        if let Draft::Insn(insn) = draft
            && matches!(
                insn.opcode,
                Add | Subtract | Multiply | Divide | Modulo | JumpLt | JumpGt | JumpLe | JumpGe | JumpEq | JumpNe
            )
            && insn.args.iter().any(|arg| variables.contains(arg))
        {
            insn.flags |= flag::NUMIFY;
        }
    }
}
