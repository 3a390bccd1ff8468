//! What a process needs to host an interpreter: its arguments and stack, the payload in its own executable, and op
//! groups as shared libraries.
//!
//! Invariant: no `std`, and no op group's crate. Both sides of the loading protocol are here, in [`library`].
#![no_std]

extern crate alloc;

mod bare;
pub mod library;
pub mod payload;
pub mod process;

pub use libprt::OpGroup;
pub use prt_alloc::{Heap, HostHeap};

/// What an executable says of the runtime in it, in the section named [`Stamp::SECTION`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Stamp {
    /// Rust has no stable ABI, so a runtime loads only groups made by the same compiler from the same source.
    pub fingerprint: u64,
    /// The bits of the `GroupSet` that is linked in.
    pub linked: u64,
}

impl Stamp {
    /// [`bare_runtime!`] has to spell this name out again, as an attribute takes only a literal.
    pub const SECTION: &str = ".prt.runtime";

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[fingerprint, linked], []) = bytes.as_chunks() else { return None };
        Some(Self { fingerprint: u64::from_ne_bytes(fingerprint), linked: u64::from_ne_bytes(linked) })
    }

    pub fn linked_groups(self) -> libprt::bytecode::GroupSet {
        libprt::bytecode::GroupSet::from_bits_truncate(self.linked as u32)
    }
}
