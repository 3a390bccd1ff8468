//! The `inspect` op group: B, which shows values, subs and op trees from the inside, and the deparser.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod deparse;
mod flags;
mod object;
mod ops;
mod peek;
mod quote;
mod trees;

use libprt::{Group, NativeModule, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Inspect,
    ops: &[],
    modules: &[
        NativeModule {
            name: "B",
            subs: object::SUBS,
            boot: |ip| {
                [quote::SUBS, ops::SUBS, trees::SUBS].into_iter().for_each(|subs| ip.define_natives(subs));
                flags::define(ip)
            },
        },
        NativeModule { name: "B::Deparse", subs: deparse::SUBS, boot: trees::keep },
        NativeModule { name: "Devel::Peek", subs: peek::SUBS, boot: |_| Ok(()) },
    ],
    install: |_| Ok(()),
    special: |_, _, _| {},
};
