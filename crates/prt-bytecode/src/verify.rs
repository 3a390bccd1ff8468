//! Checks that a chunk cannot make the interpreter leave its registers, constants or instructions.
//!
//! The dispatch loop relies on this instead of checking bounds. Everything else (a value's type, the depth of the list
//! stack, an index into a side table) is checked as it is used.

use crate::{Chunk, Class, Field, Opcode, Operand};

/// What is wrong with a chunk.
pub type Fault = &'static str;

impl Chunk {
    /// Whether `operand` lies within this chunk's registers, constants or `captures`.
    pub fn has_operand(&self, operand: u32, captures: usize) -> bool {
        let limit = match Operand(operand).class() {
            Class::Variable | Class::Temporary => self.registers as usize,
            Class::Constant => self.constants.len(),
            Class::Capture => captures,
        };
        operand & 0b1100 == 0 && (Operand(operand).index() as usize) < limit
    }

    pub fn verify(&self, captures: usize) -> Result<(), Fault> {
        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let is_run = |first: u32, count: u32| {
            first & 0b1110 == 0 && Operand(first).index().checked_add(count).is_some_and(|end| end <= self.registers)
        };
        require(self.registers < Operand::LIMIT && self.method_caches <= 1 << 16, "too many registers")?;
        let last = self.insns.last().map(|insn| insn.opcode);
        require(matches!(last, Some(Opcode::Return | Opcode::ReturnList | Opcode::Jump)), "code runs off its end")?;
        for (at, insn) in self.insns.iter().enumerate() {
            for (field, value) in insn.opcode.fields().into_iter().zip([insn.a, insn.b, insn.c]) {
                let holds = match field {
                    Field::Unused | Field::Number => true,
                    Field::In => self.has_operand(value, captures),
                    Field::Out => self.has_operand(value, captures) && Operand(value).class() != Class::Constant,
                    Field::Run => is_run(value, insn.b),
                    Field::Pair => is_run(value, 2),
                    Field::Jump => {
                        (at + 1).checked_add_signed(value as i32 as isize).is_some_and(|to| to < self.insns.len())
                    }
                };
                require(holds, "operand or jump out of range")?;
            }
            let is_call = |next: &crate::Insn| matches!(next.opcode, Opcode::Call | Opcode::CallMethod);
            require(insn.opcode != Opcode::PushForCall || self.insns.get(at + 1).is_some_and(is_call), "call missing")?;
            let is_op = |next: &crate::Insn| next.opcode == Opcode::CallOp;
            let is_for_op = matches!(insn.opcode, Opcode::PushForOp | Opcode::PushForGet | Opcode::PushForSet);
            require(!is_for_op || self.insns.get(at + 1).is_some_and(is_op), "op missing")?;
            require(
                !matches!(insn.opcode, Opcode::ArrayGetAt | Opcode::ArrayGetBuffer),
                "an opcode that only linking makes",
            )?;
            if insn.opcode == Opcode::Concat {
                let rest = self.insns.get(at + 1..at + 1 + insn.b.div_ceil(3) as usize);
                require(
                    rest.is_some_and(|rest| rest.iter().all(|next| next.opcode == Opcode::Operands)),
                    "operands missing",
                )?;
            }
        }
        Ok(())
    }
}
