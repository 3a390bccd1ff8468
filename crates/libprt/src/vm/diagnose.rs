//! What warnings say of the running instruction: the op's name, and which variable was undefined.

use super::scalars;
use crate::{Interp, Op, Str};
use alloc::vec::Vec;
use prt_bytecode::{Class, Field, Insn, Opcode, Operand, flag};

/// The running sub's instructions, and the position of the running one.
fn running(ip: &Interp) -> Option<(&[Insn], usize)> {
    let linked = ip.frames.last()?.linked();
    Some((&linked.chunk.insns, ip.cursor.index_in(linked).checked_sub(1)?))
}

pub(crate) fn running_op(ip: &Interp) -> &'static str {
    use Opcode::*;
    let Some(insn) = running(ip).and_then(|(insns, at)| insns.get(at)) else { return "unknown op" };
    let by_container = |array, hash| if insn.flags & flag::HASH != 0 { hash } else { array };
    match insn.opcode {
        Add | Subtract | Multiply | Divide | Modulo | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | Binary
        | JumpLt | JumpGt | JumpLe | JumpGe | JumpEq | JumpNe | JumpCompare | ElementModify => {
            scalars::operator(insn).description()
        }
        CallOp | Function => Op::from_id(insn.x).map_or("unknown op", Op::description),
        Unary => match prt_bytecode::Unary::from_id(insn.x) {
            prt_bytecode::Unary::Negate => "negation (-)",
            prt_bytecode::Unary::Stringify => "string",
            _ => "1's complement (~)",
        },
        Concat => "concatenation (.) or string",
        Increment | PostIncrement => {
            if insn.x == 1 {
                "preincrement (++)"
            } else {
                "predecrement (--)"
            }
        }
        ArrayGet | HashGet | ArrayStore | HashStore | ElementIncrement | ElementAlias | PushElement | LocalElement
        | ArgGet => by_container("array element", "hash element"),
        Slice | StoreSlice => by_container("array slice", "hash slice"),
        Exists => "exists",
        Delete => "delete",
        ListSlice => "list slice",
        PushRange => "range (or flop)",
        LoopRange => "foreach loop entry",
        Repeat => "repeat (x)",
        AnonHash => "anonymous hash ({})",
        Fill | AssignList => "list assignment",
        Deref => "scalar dereference",
        PushArray | PushHash | Count => by_container("array dereference", "hash dereference"),
        CallMethod => "method lookup",
        EvalString => "eval \"string\"",
        _ => "subroutine entry",
    }
}

/// A space and the name of an undefined variable that the running instruction reads, if it has one.
pub(crate) fn undefined_operand(ip: &mut Interp) -> Str {
    ip.undefined_warnings += 1;
    let (Some((insns, at)), Some(frame)) = (running(ip), ip.frames.last()) else { return Str::EMPTY };
    let range = match insns.get(at).map(|insn| (insn.opcode, insn.b)) {
        Some((Opcode::Concat, count)) => at + 1..at + 1 + count.div_ceil(3) as usize,
        Some((Opcode::CallOp, _)) => {
            at - insns[..at].iter().rev().take_while(|insn| insn.opcode == Opcode::Push).count()..at
        }
        _ => at..at + 1,
    };
    let mut candidates = Vec::new();
    for insn in insns.get(range).unwrap_or_default() {
        let used = if matches!(insn.opcode, Opcode::Push | Opcode::Operands) { insn.x.into() } else { 3 };
        for (field, operand) in insn.opcode.fields().into_iter().zip([insn.a, insn.b, insn.c]).take(used) {
            let is_variable =
                field == Field::In && matches!(Operand(operand).class(), Class::Variable | Class::Capture);
            if is_variable && ip.peek(operand).is_undef() {
                let names = &frame.linked().chunk.names;
                candidates.extend(names.iter().rfind(|name| name.operand == operand && name.start as usize <= at));
            }
        }
    }
    let chosen = (ip.undefined_warnings - 1).checked_rem(candidates.len()).map(|index| candidates[index]);
    let name = chosen.map_or(Str::EMPTY, |chosen| format_args!(" {}", chosen.name).into());
    if ip.undefined_warnings >= candidates.len() {
        ip.undefined_warnings = 0;
    }
    name
}
