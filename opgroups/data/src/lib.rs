//! The `data` op group: the modules that walk a whole data structure, to print, store or copy it.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod clone;
mod contents;
mod dumper;
mod storable;

use libprt::{Group, NativeModule, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Data,
    ops: &[],
    modules: &[
        NativeModule { name: "Data::Dumper", subs: dumper::SUBS, boot: |_| Ok(()) },
        NativeModule { name: "Storable", subs: storable::SUBS, boot: |_| Ok(()) },
        NativeModule { name: "Clone", subs: clone::SUBS, boot: |_| Ok(()) },
    ],
    install: |_| Ok(()),
    special: |_, _, _| {},
};
