//! Instructions that end a call, and how its result reaches the caller.

use super::access::{is_container, is_temporary};
use crate::{
    Interp, Res, Value, Want, die,
    frame::{self, Delivery, Request},
};
use prt_bytecode::{Insn, MARKED, flag};

/// Where the dispatch loop goes on after an instruction that may have changed frames. `None` ends the loop, with its
/// result in `Interp::returned`.
pub(super) type Flow = Option<super::Cursor>;

/// Hands the result of the call that the cursor has just passed to its caller.
#[inline(always)]
pub(super) fn deliver(ip: &mut Interp, request: Request, result: Value) -> Res<Flow> {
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

/// Where a result went.
pub(super) enum Returned {
    ToPerl,
    ToRust,
}

/// Ends a frame that has nothing to undo, if its result is plain, and replaces nothing that is counted.
#[inline(always)]
pub(super) fn leave_quickly(ip: &mut Interp, insn: &Insn) -> Option<Returned> {
    if !ip.is_frame_tidy() {
        return None;
    }
    let request = ip.frame().request;
    if request.is_for_register() {
        let call = ip.frame().caller_cursor.previous();
        let destination = ip.callers_slot(call.a).edit();
        if destination.is_counted() {
            return None;
        }
        destination.overwrite(ip.read_quickly(insn.a)?);
    } else if request.delivery == Delivery::TO_RUST {
        let result = ip.read_quickly(insn.a)?;
        ip.returned.overwrite(result);
    } else if request.delivery - Delivery::LVALUE == Delivery::PUSH && (insn.flags == 0 || request.want != Want::List) {
        let result = ip.read_quickly(insn.a)?;
        let base = ip.pop_tidy_frame(insn.b);
        ip.retire_from(base);
        ip.push(result);
        return Some(Returned::ToPerl);
    } else if !request.delivery.is_empty() || ip.slot(insn.a).value().is_counted() {
        return None;
    }
    let base = ip.pop_tidy_frame(insn.b);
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
        let base = ip.pop_tidy_frame(insn.b);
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
