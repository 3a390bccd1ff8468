//! Instructions that find a sub and call it.

use super::returns::{Flow, deliver, deliver_now};
use crate::{
    Array, Code, Interp, Res, Value, Want, arrays, call, die,
    frame::{self, Delivery, FrameKind, Request},
    methods,
    value::Implementation,
};
use prt_bytecode::{Insn, Opcode, flag};

/// By an instruction's flags. Those of a call that inherits its context have that context, and this bit.
const INHERITED: u8 = 8;
static REQUESTS: [Request; 64] = {
    let mut all = [Request { want: Want::Void, delivery: Delivery::empty(), kind: FrameKind::Sub }; 64];
    let mut flags = 0u8;
    while flags < 64 {
        let want = [Want::Void, Want::Scalar, Want::List, Want::List][(flags & flag::WANT) as usize];
        let is_pushed = matches!(want, Want::List) || flags & (INHERITED | flag::TAIL) == INHERITED;
        let bits = (flags & (flag::LVALUE | flag::ASSIGNED)) as u16 | if is_pushed { Delivery::PUSH.bits() } else { 0 };
        all[flags as usize] = Request { want, delivery: Delivery::from_bits_retain(bits), kind: FrameKind::Sub };
        flags += 1;
    }
    all
};

#[inline(always)]
pub(super) fn request_of(ip: &mut Interp, insn: &Insn) -> Request {
    let inherits = insn.flags & flag::WANT == Want::Inherit as u8;
    let flags =
        if inherits { insn.flags & !flag::WANT | INHERITED | ip.frame().request.want as u8 } else { insn.flags };
    REQUESTS[usize::from(flags & 63)]
}

/// Runs a call whose callee is known and linked. Gives the cursor, which is the callee's unless it needs no frame.
#[inline(always)]
pub(super) fn start(ip: &mut Interp, insn: &Insn, code: &Code, ready: frame::Ready, base: usize) -> Res<super::Cursor> {
    if ready.entrance().has_getter
        && let Some(getter) = &ready.linked().getter
        && ip.height() == base + 1
        && let Some(argument) = ip.stacked(base)
        && let Some(result) = getter.get(argument.place(), ip.overloads_deref)
    {
        let result = result.clone();
        ip.retire_from(base);
        ip.release(insn.b);
        hand_over(ip, insn, result)?;
        return Ok(super::Cursor::after(insn));
    }
    let code = code.clone();
    ip.release(insn.b);
    let request = request_of(ip, insn);
    Ok(ip.enter(code, ready, base, request))
}

/// Gives one plain value to the instruction that made a call.
#[inline(always)]
fn hand_over(ip: &mut Interp, call: &Insn, result: Value) -> Res<()> {
    let request = request_of(ip, call);
    if request.delivery.contains(Delivery::PUSH) {
        ip.push(result);
    } else if request.want != Want::Void {
        return ip.write(call.a, result);
    }
    Ok(())
}

/// The sub in `operand`, if finding it runs nothing.
#[inline(always)]
fn known_callee<'a>(ip: &Interp, operand: u32) -> Option<&'a Code> {
    let callee = ip.slot(operand).value();
    if let Some(glob) = callee.as_thing() {
        return crate::Glob::slots(glob).code.view().as_ref();
    }
    let code = callee.peek_as(Value::as_code)?;
    if is_plain_sub(ip, code) { Some(code) } else { None }
}

/// The callee of a `Call` or a `CallMethod`, if finding it runs nothing. It is borrowed under the rule of `Mutable::view`.
#[inline(always)]
pub(super) fn known<'a>(ip: &mut Interp, insn: &Insn, base: usize) -> Option<&'a Code> {
    match insn.opcode {
        Opcode::CallMethod => known_method(ip, insn, base),
        _ if insn.flags & flag::SHARE_ARGS == 0 => known_callee(ip, insn.b),
        _ => None,
    }
}

/// A frame for `code`, if it is written in Perl and has been linked.
#[inline(always)]
pub(super) fn frame_for(code: &Code) -> Option<frame::Ready> {
    #[inline]
    fn another(code: &Code) -> Option<frame::Ready> {
        let Implementation::Perl { sub, captures, .. } = code.implementation() else { return None };
        Some(code.idle_frames().add(code, sub.linked.get()?, captures))
    }
    match code.idle_frames().first() {
        Some(ready) => Some(ready),
        None => {
            core::hint::cold_path();
            another(code)
        }
    }
}

/// Calls a known sub that can have no frame as it is: it is native, or is yet to be linked.
#[inline(never)]
pub(super) fn call_unready(ip: &mut Interp, insn: &Insn, code: &Code, base: usize) -> Res<Flow> {
    let (code, request) = (code.clone(), request_of(ip, insn));
    ip.release(insn.b);
    let result = match code.implementation() {
        Implementation::Native(sub, site) => Some(call::run_native_sub(ip, sub, site.clone(), base, request.want)?),
        _ => call::invoke_other(ip, code, base, request)?,
    };
    match result {
        Some(result) => deliver(ip, request, result),
        None => Ok(Some(ip.cursor)),
    }
}

#[inline(never)]
pub(super) fn call_in_general(ip: &mut Interp, insn: &Insn, base: usize) -> Res<Flow> {
    let (callee, request) = (ip.fetch(insn.b)?, request_of(ip, insn));
    let code = match insn.opcode {
        Opcode::CallMethod => {
            let cache = method_cache(ip, insn);
            methods::resolve_at_site(ip, base, &callee, cache)?
        }
        _ => call::resolve(ip, &callee)?,
    };
    drop(callee);
    if insn.flags & flag::SHARE_ARGS != 0 {
        let shared = ip.args_array();
        return start_with(ip, code, base, Request { kind: FrameKind::SubSharingArgs, ..request }, Some(shared));
    }
    start_with(ip, code, base, request, None)
}

#[inline(always)]
fn is_plain_sub(ip: &Interp, code: &Code) -> bool {
    (!ip.overloads_deref || !code.may_overload()) && !code.has(crate::Flags::FORMAT)
}

/// Starts `code` with `args` as its `@_`, or without that, with the values above `base`.
#[inline(never)]
fn start_with(ip: &mut Interp, code: Code, base: usize, request: Request, args: Option<Array>) -> Res<Flow> {
    if let Some(args) = args.as_ref().filter(|_| code.is_native() || request.kind == FrameKind::Sub) {
        arrays::push_elements(ip, args, true)?;
    }
    match ip.invoke(code, base, request)? {
        Some(result) => return deliver_now(ip, request, result),
        None => args.into_iter().for_each(|args| ip.start_with_args(args)),
    }
    Ok(Some(ip.cursor))
}

/// The method that the instruction names, for the invocant at `base`, if the caches have it.
#[inline(always)]
fn known_method<'a>(ip: &mut Interp, insn: &Insn, base: usize) -> Option<&'a Code> {
    let (invocant, cache) = (ip.stacked(base)?.peek_place(), method_cache(ip, insn));
    if let Some(cache) = cache
        && let Some(code) = cache.find(invocant, ip.mailbox.generation())
    {
        return Some(code);
    }
    methods::known_method(ip, invocant, ip.peek(insn.b), cache)
}

/// Only a method whose name is a constant has a cache.
#[inline(always)]
fn method_cache<'a>(ip: &mut Interp, insn: &Insn) -> Option<&'a methods::MethodCache> {
    ip.frame().linked().method_caches.get(usize::from(insn.x))
}

#[cold]
pub(super) fn check_lvalue(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let callee = ip.fetch(insn.a)?;
    let code = match insn.flags & flag::METHOD {
        0 => call::resolve(ip, &callee)?,
        _ => methods::resolve(ip, ip.open_list_start(insn.b), &callee)?,
    };
    if code.is_defined() && !code.is_lvalue() {
        die!(ip, "Can't modify non-lvalue subroutine call of &{}", code.name());
    }
    Ok(())
}

/// `PeekCall` and `PeekMethod`.
#[inline(always)]
pub(super) fn peek(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let callee = match insn.opcode {
        Opcode::PeekCall => known_callee(ip, insn.b),
        _ => known_method(ip, insn, ip.open_list_start(insn.c)),
    };
    ip.write(insn.a, callee.map_or(Value::TRUE, Code::argument_needs))
}

#[inline(never)]
pub(super) fn tail_call(ip: &mut Interp, insn: &Insn) -> Res<Flow> {
    let target = ip.fetch(insn.a)?;
    let Some(mut code) = target.as_code().cloned() else { return Err(super::unwind::jump_far(ip, None, &target)?) };
    let depth = ip.frames.len();
    if ip.tries.last().is_some_and(|entered| entered.heights.frames == depth) {
        die!(ip, "Can't goto subroutine from an eval-block");
    }
    match ip.frame().request.kind {
        FrameKind::Sub | FrameKind::SubSharingArgs => {}
        FrameKind::Eval => die!(ip, "Can't goto subroutine from an eval-string"),
        FrameKind::File | FrameKind::Program => die!(ip, "Can't goto subroutine outside a subroutine"),
    }
    if !code.is_defined() {
        code = call::find_stand_in(ip, &code.name())?
            .ok_or_else(|| ip.die(format_args!("Goto undefined subroutine &{}", code.name())))?;
    }
    drop(target);
    let args = ip.args_array();
    let request = frame::pop(ip, None)?;
    ip.poll_if_needed()?;
    start_with(ip, code, ip.height(), request, Some(args))
}
