//! Reads and writes an element of a PMC's typed array in place of the op that would, if the element is there.

use super::{Cursor, elements::plain_array, ops::push_operands};
use crate::{Interp, Res, value::Buffer};
use prt_bytecode::{Insn, Opcode};

/// Does the work of `push` and of the `CallOp` after it, and gives that.
#[inline(always)]
fn access<'a>(ip: &mut Interp, push: &'a Insn, buffer: &Buffer) -> Option<&'a Insn> {
    let (index, call) = (ip.slot(push.a).value().as_int()?, Cursor::following(push));
    if push.opcode == Opcode::PushForSet {
        buffer.set(index, ip.slot(push.b).value())?;
        ip.release(push.b);
    } else {
        let destination = ip.slot(call.a).edit();
        if destination.is_counted() {
            return None;
        }
        destination.overwrite(buffer.get(index)?);
    }
    Some(call)
}

/// `PushForGet` and `PushForSet`.
#[inline(always)]
pub(super) fn in_operand(ip: &mut Interp, push: &Insn) -> Res<Cursor> {
    let operand = if push.opcode == Opcode::PushForSet { push.c } else { push.b };
    if let Some(buffer) = ip.slot(operand).value().as_thing()
        && let Some(call) = access(ip, push, buffer)
    {
        ip.release(operand);
        return Ok(Cursor::after(call));
    }
    push_operands(ip, push)
}

/// `ArrayGetBuffer`, and the two instructions after it.
#[inline(always)]
pub(super) fn in_attribute(ip: &mut Interp, insn: &Insn) -> Option<Cursor> {
    let attribute = plain_array(ip, ip.slot(insn.b).value())?.elements().at(insn.x.into())?;
    Some(Cursor::after(access(ip, Cursor::following(insn), attribute.as_thing()?)?))
}
