//! Instructions that call, return, and make closures.

use super::access::{is_container, is_temporary};
use crate::{
    Array, Code, Interp, Res, Value, Want, arrays, call, die,
    frame::{self, Delivery, FrameKind, Request},
    load, methods, unit,
};
use prt_bytecode::{Class, EvalBinding, Insn, MARKED, Opcode, Operand, flag};

/// Where the dispatch loop goes on after an instruction that may have changed frames. `None` ends the loop, with its
/// result in `Interp::returned`.
type Flow = Option<super::Cursor>;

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

/// Hands the result of the call that the cursor has just passed to its caller.
#[inline(always)]
fn deliver(ip: &mut Interp, request: Request, result: Value) -> Res<Flow> {
    let is_pushed = request.delivery.contains(Delivery::PUSH);
    ip.returned.overwrite(if is_pushed && !result.is_absent() {
        ip.stack.push(result);
        Value::PUSHED
    } else {
        result
    });
    if ip.mailbox.has_mail() {
        poll_holding_result(ip)?;
    }
    if request.delivery.contains(Delivery::TO_RUST) {
        return Ok(None);
    }
    let result = ip.returned.take();
    if request.want != Want::Void && !result.is_absent() {
        ip.write(ip.cursor.previous().a, result)?;
    }
    Ok(Some(ip.cursor))
}

#[cold]
pub(super) fn poll_holding_result(ip: &mut Interp) -> Res<()> {
    let result = ip.returned.take();
    ip.poll().map(|()| ip.returned = result)
}

#[inline(never)]
pub(super) fn deliver_now(ip: &mut Interp, request: Request, result: Value) -> Res<Flow> {
    deliver(ip, request, result)
}

/// Runs a call whose callee is known and linked. Gives the cursor, which is the callee's unless it needs no frame.
#[inline(always)]
pub(super) fn start(ip: &mut Interp, insn: &Insn, callee: Callee, base: usize) -> Res<super::Cursor> {
    let Callee { code, ready } = callee;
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

/// A sub that is ready to run. It is borrowed under the rule of `Mutable::view`.
pub(super) struct Callee<'a> {
    code: &'a Code,
    ready: frame::Ready,
}

/// The callee of a `Call` or a `CallMethod`, if finding and starting it runs nothing.
#[inline(always)]
pub(super) fn ready_callee<'a>(ip: &mut Interp, insn: &Insn, base: usize) -> Option<Callee<'a>> {
    let code = match insn.opcode {
        Opcode::CallMethod => known_method(ip, insn, base)?,
        _ if insn.flags & flag::SHARE_ARGS == 0 => known_callee(ip, insn.b)?,
        _ => return None,
    };
    Some(Callee { code, ready: code.idle_frames().first()? })
}

#[inline(never)]
pub(super) fn call_in_general(ip: &mut Interp, insn: &Insn, base: usize) -> Res<Flow> {
    let (is_method, request) = (insn.opcode == Opcode::CallMethod, request_of(ip, insn));
    let known = if is_method { known_method(ip, insn, base) } else { known_callee(ip, insn.b) };
    let code = match known.cloned() {
        Some(code) => {
            ip.release(insn.b);
            code
        }
        None if is_method => {
            let (name, cache) = (ip.fetch(insn.b)?, method_cache(ip, insn));
            methods::resolve_at_site(ip, base, &name, cache)?
        }
        None => ip.fetch(insn.b).and_then(|callee| call::resolve(ip, &callee))?,
    };
    if insn.flags & flag::SHARE_ARGS != 0 {
        let shared = ip.args_array();
        return start_with(ip, code, base, Request { kind: FrameKind::SubSharingArgs, ..request }, Some(shared));
    }
    match call::invoke_other(ip, code, base, request)? {
        Some(result) => deliver(ip, request, result),
        None => Ok(Some(ip.cursor)),
    }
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

#[cold]
pub(super) fn is_assigned(ip: &mut Interp) -> bool {
    ip.frame().request.delivery.contains(Delivery::ASSIGNED)
}

/// Dies unless what an lvalue sub returns from `results` on can be assigned to.
#[cold]
fn check_assignable(ip: &mut Interp, results: usize, want: Want) -> Res<()> {
    let first = if want == Want::List { results } else { ip.height().saturating_sub(1).max(results) };
    let unfit = |result: &Value| match result.place() {
        container if is_container(container) => container.type_name().filter(|_| want != Want::List).map(|kind| {
            if kind == "HASH" { "hash to lvalue scalar context" } else { "array to lvalue scalar context" }
        }),
        _ if result.is_undef() && result.pointee().is_none() => {
            (want != Want::List).then_some("undef from lvalue subroutine")
        }
        place if result.is_literal() || place.as_cell().is_some_and(|cell| cell.has(crate::Flags::READ_ONLY)) => {
            Some("a readonly value from lvalue subroutine")
        }
        _ => (result.is_plain() && result.as_glob().is_none()).then_some("a temporary from lvalue subroutine"),
    };
    let returned = ip.stack.get(first..).filter(|all| want == Want::List || !all.is_empty());
    match returned.map_or(unfit(&Value::UNDEF), |all| all.iter().find_map(unfit)) {
        Some(problem) => die!(ip, "Can't return {problem}"),
        None => Ok(()),
    }
}

/// `PeekCall` and `PeekMethod`.
#[inline(never)]
pub(super) fn peek(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let callee = match insn.opcode {
        Opcode::PeekCall => known_callee(ip, insn.b),
        _ => known_method(ip, insn, ip.open_list_start(insn.c)),
    };
    ip.write(insn.a, callee.map_or(Value::TRUE, Code::argument_needs))
}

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

#[inline(never)]
pub(super) fn closure(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let frame = &*ip.frame();
    let variable = |operand| shared_variable(frame, operand);
    let Some(code) = frame.parts().and_then(|(_, unit)| unit::instantiate(unit, insn.b, variable)) else {
        die!(ip, "The compiled code is damaged: no such sub")
    };

    ip.write(insn.a, code.into_reference())
}

/// Where a result went.
pub(super) enum Returned {
    ToPerl,
    ToRust,
}

/// Ends a frame that has nothing to undo, if its result is plain, and goes to Rust, nowhere, or an empty register.
#[inline(always)]
pub(super) fn leave_quickly(ip: &mut Interp, insn: &Insn) -> Option<Returned> {
    if !ip.is_frame_tidy() {
        return None;
    }
    let (result, request) = (ip.slot(insn.a).value().plain()?, ip.frame().request);
    if request.is_for_register() {
        let call = ip.frame().caller_cursor.previous();
        let destination = ip.callers_slot(call.a).edit();
        if destination.is_counted() {
            return None;
        }
        destination.overwrite(result.clone());
    } else if request.delivery == Delivery::TO_RUST {
        ip.returned.overwrite(result.clone());
    } else if !request.delivery.is_empty() || result.is_counted() {
        return None;
    }
    let base = ip.pop_tidy_frame();
    ip.retire_from(base);
    Some(if request.delivery.is_empty() { Returned::ToPerl } else { Returned::ToRust })
}

#[inline(never)]
pub(super) fn leave(ip: &mut Interp, insn: &Insn) -> Res<Flow> {
    let request = ip.frame().request;
    if insn.flags != 0 && request.want == Want::List && is_temporary(insn.a) {
        let results = ip.frame().end_arg as usize;
        // One result, which is usual, returns as a scalar does.
        if ip.height() != results + 1 {
            ip.marks.push(results);
            return leave_with_list(ip, insn);
        }
        *ip.slot(insn.a).edit() = ip.stack.pop().unwrap_or_default();
    }
    let result = ip.read(insn.a)?;
    if ip.is_frame_tidy() {
        let base = ip.pop_tidy_frame();
        ip.retire_from(base);
    } else {
        frame::pop(ip, None)?;
    }
    deliver(ip, request, result)
}

/// With `LVALUE` the list holds variables, which stay aliases if the caller is going to change them.
#[inline(never)]
pub(super) fn leave_with_list(ip: &mut Interp, insn: &Insn) -> Res<Flow> {
    let (results, request) = (ip.list_start(MARKED), ip.frame().request);
    if insn.flags & flag::LVALUE != 0 && request.delivery.contains(Delivery::LVALUE) {
        if request.delivery.contains(Delivery::ASSIGNED) {
            check_assignable(ip, results, request.want)?;
        }
        ip.pushed_since(results)
            .iter_mut()
            .filter(|result| !result.is_plain())
            .for_each(|result| *result = result.place_cell().into_thing());
    } else if insn.flags & flag::LVALUE != 0 {
        ip.settle(results)?;
    }
    let last =
        (request.want != Want::List).then(|| ip.pushed_since(results).last_mut().map_or(Value::UNDEF, Value::take));
    frame::pop(ip, last.is_none().then_some(results))?;
    deliver_now(ip, request, last.unwrap_or(Value::PUSHED))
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
