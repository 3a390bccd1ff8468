//! Instructions that share a frame's variables with other code: closures, and string `eval`.

use super::access::is_container;
use super::{calls::request_of, returns::deliver_now};
use crate::{
    Interp, Res, Value, die,
    frame::{self},
    load, unit,
};
use prt_bytecode::{Class, EvalBinding, Insn, Operand, flag};

#[inline(never)]
pub(super) fn eval_string(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let mut source = ip.fetch(insn.b).and_then(|source| ip.string(&source))?;
    if insn.flags & flag::BYTES != 0 && !source.downgrade() {
        die!(ip, "Wide character in evalbytes");
    }
    let request = request_of(ip, insn);
    let frame = ip.frame();
    let names = frame.linked().chunk.eval_scopes.get(insn.c as usize).into_iter().flatten();
    let visible = names.map(|name| match name.binding {
        EvalBinding::Operand(operand) => (name.clone(), shared_variable(frame, operand).unwrap_or_default()),
        EvalBinding::Our { .. } => (name.clone(), Value::UNDEF),
    });
    let visible = visible.map(|(name, variable)| (name, variable.upgrade().unwrap_or(variable))).collect();
    let result = load::eval_string(ip, source, visible, request.want)?;
    deliver_now(ip, request, result).map(drop)
}

/// The variable in `operand` as a closure holds it: a cell, an array, a hash, or a weak stand-in for one.
#[inline]
pub(crate) fn shared_variable(frame: &frame::Frame, operand: u32) -> Option<Value> {
    let slot = frame.checked_slot(operand).filter(|_| Operand(operand).class() != Class::Constant)?;
    Some(if !slot.value().is_plain() || is_container(slot.value()) {
        slot.value().clone()
    } else {
        slot.edit().make_cell().into_thing()
    })
}

#[inline]
pub(super) fn closure(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let frame = &*ip.frame();
    let variable = |operand| shared_variable(frame, operand);
    let Some(code) = frame.parts().and_then(|(_, unit)| unit::instantiate(unit, insn.b, variable)) else {
        die!(ip, "The compiled code is damaged: no such sub")
    };

    ip.write(insn.a, code.into_reference())
}
