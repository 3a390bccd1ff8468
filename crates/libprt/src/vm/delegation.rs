//! Runs the sub that stands behind an access to a magical container in the same dispatch loop.

use super::Cursor;
use crate::{
    Access, Code, Delegation, Interp, Value, Want,
    frame::{Delivery, FrameKind, Ready, Request},
};
use prt_bytecode::pmc::Type;

/// Starts the sub that `delegation` names for `access` with `arguments`, if it names one. `operands` are then used up, and
/// any result goes to the running instruction's first operand.
#[inline(always)]
pub(super) fn start<const N: usize>(
    ip: &mut Interp,
    delegation: &Delegation,
    access: Access,
    arguments: [&Value; N],
    operands: [u32; 2],
) -> Option<Cursor> {
    let (want, stored) = match access {
        Access::Store | Access::Append => (Want::Void, arguments.last()?.pmc_type()),
        _ => (Want::Scalar, Type::Pmc),
    };
    let code = delegation.subs[access as usize][stored as usize].as_ref()?;
    let ready = code.idle_frames().first()?.with_parameters(&delegation.state, arguments)?;
    Some(enter(ip, code.clone(), ready, want, operands[0], operands[1]))
}

#[inline]
fn enter(ip: &mut Interp, code: Code, ready: Ready, want: Want, container: u32, key: u32) -> Cursor {
    ip.release(container);
    ip.release(key);
    ip.enter_without_arguments(code, ready, Request { want, delivery: Delivery::empty(), kind: FrameKind::Sub })
}
