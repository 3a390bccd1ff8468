//! What the pure-Perl `IO::Poll` expects the `IO` module to define.

use alloc::vec::Vec;
use libprt::{Args, Interp, NativeSub, Res, Value};
use prt_os::{Compact, Constants, OsInterp, check, constants};

const EVENTS: Constants =
    constants!(POLLIN POLLPRI POLLOUT POLLRDNORM POLLWRNORM POLLRDBAND POLLWRBAND POLLERR POLLHUP POLLNVAL);
const SUBS: &[NativeSub] = &[NativeSub::new("IO::Poll::_poll", poll).aliasing()];

pub fn boot(ip: &mut Interp) -> Res<()> {
    ip.define_natives(SUBS);
    EVENTS.iter().for_each(|(name, value)| Constants::define_one(ip, "IO::Poll", name, value.into()));
    Ok(())
}

/// Takes a timeout in milliseconds, and pairs of a descriptor and its events, which it replaces by those that occurred.
fn poll(ip: &mut Interp, args: Args) -> Res<Value> {
    let (timeout, mut watched) = (ip.arg_c_int(args, 0)?, Vec::new());
    let masks = (2..args.len()).step_by(2);
    for index in masks.clone() {
        watched.push(libc::pollfd {
            fd: ip.arg_c_int(args, index - 1)?,
            events: ip.arg_c_int(args, index)? as i16,
            revents: 0,
        });
    }
    // SAFETY: the pointer and the length are those of a slice.
    let ready = check(unsafe { libc::poll(watched.as_mut_ptr(), watched.len() as libc::nfds_t, timeout) });
    let Some(ready) = ip.settle(ready) else { return Ok((-1).into()) };
    for (index, entry) in masks.zip(watched) {
        let variable = ip.operand_cell(args, index);
        ip.store(&variable, i32::from(entry.revents).into())?;
    }
    Ok(ready.into())
}
