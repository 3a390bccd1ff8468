//! The `unicode` op group: the large tables. It has no ops, but serves the `regex` group, and has the native half of
//! Unicode::Normalize.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod boundaries;

mod normalize;
mod properties;
mod script_run;

use libprt::{Group, NativeModule, OpGroup, UnicodeService};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Unicode,
    ops: &[],
    modules: &[NativeModule { name: "Unicode::Normalize", subs: normalize::SUBS, boot: |_| Ok(()) }],
    install: |ip| {
        ip.services.unicode = Some(&SERVICE);
        Ok(())
    },
    special: |_, _, _| {},
};

static SERVICE: UnicodeService = UnicodeService {
    property: properties::find,

    is_boundary: boundaries::is_boundary,
    is_script_run: script_run::is_script_run,
};

/// The character with this code, if Unicode has one.
fn to_char(code: u64) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}
