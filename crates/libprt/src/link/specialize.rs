//! Rewrites instructions by what is known once their constants exist.

use crate::{Code, Value, value::Implementation};
use prt_bytecode::{Chunk, Class, Insn, Opcode, Operand, Want, flag};

/// Turns each call of a sub that gives one fixed value into a copy of that value. Its operands stay valid.
pub(super) fn fold_constant_subs(chunk: &mut Chunk, constants: &mut [Value]) {
    let value_of = |callee: &Value| match Code::implementation(callee.as_thing()?) {
        Implementation::Constant(value) => Some(value.clone()),
        _ => None,
    };
    for insn in
        chunk.insns.iter_mut().filter(|insn| insn.opcode == Opcode::Call && Operand(insn.b).class() == Class::Constant)
    {
        if value_of(&constants[Operand(insn.b).index() as usize]).is_some() {
            *insn = match Want::from_id(insn.flags & flag::WANT) {
                Want::Void | Want::Scalar => Insn { opcode: Opcode::Move, ..*insn },
                Want::List | Want::Inherit => Insn { opcode: Opcode::Push, x: 1, a: insn.b, c: insn.b, ..*insn },
            };
        }
    }
    for at in 1..chunk.insns.len() {
        if let [before, Insn { opcode: Opcode::Move | Opcode::Push, .. }] = &mut chunk.insns[at - 1..=at]
            && before.opcode == Opcode::PushForCall
        {
            before.opcode = Opcode::PushPlace;
        }
    }
    for constant in constants {
        value_of(constant).into_iter().for_each(|value| *constant = value);
    }
}

/// What is done after the operands are relocated.
pub(super) fn relocated(chunk: &mut Chunk, constants: &[Value]) {
    for insn in &mut chunk.insns {
        match insn.opcode {
            Opcode::ArrayGet | Opcode::HashGet | Opcode::Global | Opcode::ArgGet => {
                specialize_read(insn, constants, chunk.registers)
            }
            Opcode::Return => insn.b = chunk.registers.saturating_sub(insn.b),
            _ => {}
        }
    }
    join_attributes_to_their_use(&mut chunk.insns);
}

/// Notes what a relocated instruction that reads a value can skip. `constants` start after that many `registers`.
fn specialize_read(insn: &mut Insn, constants: &[Value], registers: u32) {
    let (container, key) = (Operand(insn.b), Operand(insn.c));
    let is_direct =
        insn.flags & flag::CHAINED == 0 && container.class() != Class::Temporary && key.class() != Class::Temporary;
    insn.flags = insn.flags & !flag::DIRECT | if is_direct { flag::DIRECT } else { 0 };
    let literal = constants.get(key.index().wrapping_sub(registers) as usize).and_then(Value::as_int);
    if is_direct
        && insn.opcode == Opcode::ArrayGet
        && let Some(Ok(index)) = literal.map(u16::try_from)
    {
        (insn.opcode, insn.x) = (Opcode::ArrayGetAt, index);
    }
}

fn join_attributes_to_their_use(mut insns: &mut [Insn]) {
    while let [read, later @ ..] = insns {
        let buffer = later.first().and_then(|next| match next.opcode {
            Opcode::PushForGet => Some(next.b),
            Opcode::PushForSet => Some(next.c),
            _ => None,
        });
        if read.opcode == Opcode::ArrayGetAt && buffer == Some(read.a) && Operand(read.a).class() == Class::Temporary {
            read.opcode = Opcode::ArrayGetBuffer;
        }
        insns = later;
    }
}
