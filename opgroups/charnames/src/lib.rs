//! The `charnames` op group: the names of Unicode's characters, for `\N{...}` and the charnames module.
//!
//! The compiler resolves the names in literals, so few built programs need this table, which is the largest of all.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod names;

use libprt::{CharnamesService, Group, NativeModule, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Charnames,
    ops: &[],
    modules: &[NativeModule { name: "charnames", subs: names::SUBS, boot: |_| Ok(()) }],
    install: |ip| {
        ip.services.charnames = Some(&CharnamesService { character: names::character });
        Ok(())
    },
    special: |_, _, _| {},
};
