//! The `inspect` op group: B, which shows values and subs from the inside.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod flags;
mod object;
mod quote;

use libprt::{Group, NativeModule, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Inspect,
    ops: &[],
    modules: &[NativeModule {
        name: "B",
        subs: object::SUBS,
        boot: |ip| {
            ip.define_natives(quote::SUBS);
            flags::define(ip)
        },
    }],
    install: |_| Ok(()),
    special: |_, _, _| {},
};
