//! Turns operands into distances from the start of a frame, and jumps into distances in bytes.

use prt_bytecode::{Chunk, Class, Field, Insn, Operand};

/// Where in a frame each class of operand starts, and how many it has, by the class's number.
pub(crate) struct Layout([(u32, u32); 4]);

impl Layout {
    pub(super) fn of(chunk: &Chunk, captures: usize) -> Option<Self> {
        let (registers, constants) = (chunk.registers, chunk.constants.len());
        ((registers as usize + constants + captures).max(chunk.insns.len()) < Operand::LIMIT as usize).then(|| {
            let (constants, captures) = (constants as u32, captures as u32);
            Self([(0, registers), (0, registers), (registers, constants), (registers + constants, captures)])
        })
    }

    /// The operand with its index counted from the frame's first register, if its class has that many. In a frame, a
    /// capture is a variable like any other.
    #[inline]
    pub fn relocate(&self, operand: u32) -> Option<u32> {
        let (class, index) = (Operand(operand).class(), Operand(operand).index());
        let (start, count) = self.0[class as usize];
        (index < count)
            .then(|| Operand::new(if class == Class::Capture { Class::Variable } else { class }, start + index).0)
    }

    pub(super) fn relocate_all(&self, insns: &mut [Insn]) {
        for insn in insns {
            for (field, operand) in insn.opcode.fields().into_iter().zip([&mut insn.a, &mut insn.b, &mut insn.c]) {
                match field {
                    Field::In | Field::Out => *operand = self.relocate(*operand).unwrap_or(0),
                    Field::Jump => *operand = operand.wrapping_mul(size_of::<Insn>() as u32),
                    // As the first register, it is harmless to code that instructions share.
                    Field::Unused => *operand = 0,
                    _ => {}
                }
            }
        }
    }
}
