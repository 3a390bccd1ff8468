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

pub use prt_alloc::{Heap, HostHeap};
pub use prt_os::read_file;

/// What an executable says of the runtime in it, in the section named [`Stamp::SECTION`]. The names of the
/// outside groups that are linked in follow it there, each with a space after it.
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

    pub fn parse(section: &[u8]) -> Option<(Self, impl Iterator<Item = &str>)> {
        let (fingerprint, rest) = section.split_first_chunk()?;
        let (linked, names) = rest.split_first_chunk()?;
        let stamp = Self { fingerprint: u64::from_ne_bytes(*fingerprint), linked: u64::from_ne_bytes(*linked) };
        Some((stamp, str::from_utf8(names).ok()?.trim_end_matches('\0').split_ascii_whitespace()))
    }

    pub fn linked_groups(self) -> libprt::bytecode::GroupSet {
        libprt::bytecode::GroupSet::from_bits_truncate(self.linked as u32)
    }
}
