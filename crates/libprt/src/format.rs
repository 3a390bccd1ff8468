//! Gives a format the lexicals that it sees when it is written.
//!
//! A format is compiled as a named sub is. Unlike one, it sees the variables of the newest call of the code around it.

use crate::{Code, Interp, Value, frame::Frame, unit::Unit, value::Implementation, vm::Cursor};
use alloc::rc::Rc;
use prt_bytecode::{CaptureSource, Opcode};

impl Interp {
    /// A closure of `format` over the variables that are live now, and otherwise over those that it was compiled with.
    pub fn close_format(&self, format: &Code) -> Code {
        let Implementation::Perl { sub, unit, captures } = format.implementation() else { return format.clone() };
        let captures = sub.captures.iter().zip(captures).map(|(capture, original)| match capture.source {
            CaptureSource::Static(id) if !capture.weak => {
                self.live_variable(unit, id).unwrap_or_else(|| original.clone())
            }
            _ => original.clone(),
        });
        Code::new(Implementation::Perl { sub: sub.clone(), unit: unit.clone(), captures: captures.collect() })
    }

    fn live_variable(&self, unit: &Rc<Unit>, id: u32) -> Option<Value> {
        let mut position = self.cursor;
        self.frames.iter().find_map(|frame| {
            let cursor = core::mem::replace(&mut position, frame.caller_cursor);
            Rc::ptr_eq(frame.parts()?.1, unit).then(|| declared_in(frame, cursor, id))?
        })
    }
}

/// The variable with this id, if the frame has passed its declaration and has not given its register to another.
fn declared_in(frame: &Frame, cursor: Cursor, id: u32) -> Option<Value> {
    let (chunk, now) = (&frame.linked().chunk, cursor.index_in(frame.linked()));
    let declared = chunk.insns.get(..now)?.iter().rposition(|insn| insn.opcode == Opcode::Adopt && insn.b == id)?;
    let register = chunk.insns[declared].a;
    if chunk.names.iter().any(|name| name.operand == register && (declared + 2..now).contains(&(name.start as usize))) {
        return None;
    }
    crate::vm::shared_variable(frame, register)
}
