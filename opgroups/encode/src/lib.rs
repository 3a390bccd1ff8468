//! The `encode` op group: Encode, with the Unicode encodings and the common older character sets.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod catalog;
mod faults;
mod multi_byte;
mod single_byte;
mod subs;
mod unicode;

use libprt::{Group, NativeModule, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Encode,
    ops: &[],
    modules: &[NativeModule { name: "Encode", subs: subs::SUBS, boot: |_| Ok(()) }],
    install: |_| Ok(()),
    special: |_, _, _| {},
};
