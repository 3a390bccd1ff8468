//! Instructions that run a named op: by its shortcut where that serves, and otherwise through its group's handler.

use super::{Cursor, calls, lists, returns};
use crate::{Interp, Op, OpSite, Res, Str, Value, Want, builtins, die, group};
use prt_bytecode::Insn;

#[inline(always)]
pub(super) fn call(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (site, handler) = (ip.frame().linked().op_sites.get(insn.b as usize), ip.ops.get(usize::from(insn.x)));
    let want = match insn.flags {
        0 => Want::Void,
        1 => Want::Scalar,
        2 => Want::List,
        _ => return call_in_general(ip, insn),
    };
    let (Some(&Some(handler)), Some(site)) = (handler, site) else { return call_in_general(ip, insn) };
    let base = ip.list_start(insn.c);
    let result = ip.run_native(handler, site, base, want)?;
    if want == Want::Scalar {
        ip.write(insn.a, result)?;
    }
    ip.poll_if_needed()
}

#[inline(never)]
fn call_in_general(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (Some(op), Some(site)) = (Op::from_id(insn.x), ip.frame().linked().op_sites.get(insn.b as usize)) else {
        die!(ip, "The compiled code is damaged: no such op")
    };
    let (base, request) = (ip.list_start(insn.c), calls::request_of(ip, insn));
    let result = group::call_op(ip, op, site, base, request.want)?;
    returns::deliver_now(ip, request, result).map(drop)
}

/// `PushForOp`, and with a shortcut, the `CallOp` after it.
#[inline(always)]
pub(super) fn push_or_shorten(ip: &mut Interp, push: &Insn) -> Res<Cursor> {
    #[inline(never)]
    fn by_shortcut(ip: &mut Interp, push: &Insn, shortcut: crate::Shortcut) -> Option<Value> {
        shortcut([ip.peek(push.a), ip.peek(push.b), ip.peek(push.c)].get(..push.x.into())?)
    }
    let call = Cursor::following(push);
    let result = match ip.shortcuts.get(usize::from(call.x)) {
        Some(&Some(shortcut)) => by_shortcut(ip, push, shortcut),
        _ if call.x == Op::Bless as u16 && push.x == 2 => {
            builtins::scalars::bless_simply(ip, ip.slot(push.a).value(), ip.slot(push.b).value())
        }
        _ => None,
    };
    let Some(result) = result else { return push_operands(ip, push) };
    ip.release_all(push);
    if call.flags != Want::Void as u8 {
        ip.write(call.a, result)?;
    }
    Ok(Cursor::after(call))
}

#[inline(never)]
pub(super) fn push_operands(ip: &mut Interp, push: &Insn) -> Res<Cursor> {
    lists::push_each(ip, push)?;
    Ok(Cursor::after(push))
}

/// An op of one value.
#[inline(always)]
pub(super) fn function(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, insn: &Insn, op: Op) -> Res<()> {
        let (operand, base) = (ip.fetch(insn.b)?, ip.height());
        ip.push(operand);
        let result = group::call_op(ip, op, &OpSite::default(), base, Want::Scalar)?;
        ip.assign(insn.a, result)
    }
    let (op, operand) = (Op::from_id(insn.x).unwrap_or(Op::Abs), ip.peek(insn.b));
    let quick = match op {
        Op::Length => match operand.as_str() {
            Some(text) => Some(text.char_len().into()),
            None => operand.as_number().map(|number| Str::from(number).len().into()),
        },
        Op::Ref if operand.is_plain() => Some(builtins::scalars::reference_type(operand)),
        _ if let Some(shortcut) = ip.shortcuts[op as usize] => shortcut(&[operand]),
        _ if let Some(number) = operand.as_number() => builtins::quick_maths(op, number),
        _ => None,
    };
    let Some(result) = quick else { return in_general(ip, insn, op) };
    ip.release(insn.b);
    ip.write(insn.a, result)
}
