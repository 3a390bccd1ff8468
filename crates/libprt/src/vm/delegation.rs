//! Runs the sub that stands behind an access to a magical container in the same dispatch loop.

use super::Cursor;
use crate::{
    Access, ContainerMagic, Interp, Value, Want,
    frame::{Delivery, FrameKind, Request},
};

/// Starts the sub that `magic` names for `access` with `arguments`, if it names one. `operands` are then used up, and
/// any result goes to the running instruction's first operand.
#[inline(always)]
pub(super) fn start<const N: usize>(
    ip: &mut Interp,
    magic: &dyn ContainerMagic,
    access: Access,
    arguments: [&Value; N],
    operands: [u32; 2],
) -> Option<Cursor> {
    let (code, state) = magic.delegate(access, &arguments)?;
    let want = if matches!(access, Access::Store | Access::Append) { Want::Void } else { Want::Scalar };
    let request = Request { want, delivery: Delivery::empty(), kind: FrameKind::Sub };
    let ready = code.idle_frames().first()?.with_parameters(state, arguments)?;
    let code = code.clone();
    ip.release(operands[0]);
    ip.release(operands[1]);
    Some(ip.enter_without_arguments(code, ready, request))
}
