//! The strings whose addresses `p` and `P` have packed.
//!
//! They are kept alive here, so that a system call can use the address. `unpack` follows no other address.

use crate::state::State;
use libprt::{Interp, Str};

/// How many of the most recent strings are kept.
const LIMIT: usize = 1024;

/// Keeps `text` and gives the address of its bytes. A long string that needs no NUL still shares its variable's buffer.
pub fn pin(ip: &mut Interp, text: Str, needs_nul: bool) -> usize {
    const MIN_ON_HEAP: usize = 16;
    let mut kept = text.clone();
    if needs_nul || text.len() < MIN_ON_HEAP {
        kept = Str::with_capacity(text.len() + MIN_ON_HEAP, false);
        kept.push_bytes(text.bytes());
        kept.push_bytes(b"\0");
    }
    let (address, state) = (kept.bytes().as_ptr().expose_provenance(), State::of(ip));
    let mut strings = state.pinned.borrow_mut();
    strings.truncate(LIMIT - 1);
    strings.push_front(kept);
    address
}

/// The bytes from `address` to the end of the kept string that it points into.
pub fn follow(ip: &mut Interp, address: usize) -> Option<Str> {
    State::of(ip)
        .pinned
        .borrow()
        .iter()
        .find_map(|text| Some(Str::new(text.bytes().get(address.checked_sub(text.bytes().as_ptr().addr())?..)?, false)))
}
