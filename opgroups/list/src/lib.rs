//! The `list` op group: `sort`, `splice`, and the native halves of List::Util and its kin.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod field_hash;
mod hash_util;
mod list_util;
mod operand_pair;
mod scalar_util;
mod sort;
mod splice;
mod sub_util;

use libprt::{Group, NativeModule, Op, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::List,
    ops: &[(Op::Sort, sort::sort), (Op::Splice, splice::splice)],
    modules: &[
        NativeModule { name: "Hash::Util", subs: hash_util::SUBS, boot: |_| Ok(()) },
        NativeModule { name: "Hash::Util::FieldHash", subs: field_hash::SUBS, boot: |_| Ok(()) },
        NativeModule { name: "List::Util", subs: list_util::SUBS, boot: |_| Ok(()) },
        NativeModule { name: "Scalar::Util", subs: scalar_util::SUBS, boot: |_| Ok(()) },
        NativeModule { name: "Sub::Util", subs: sub_util::SUBS, boot: |_| Ok(()) },
    ],
    install: |_| Ok(()),
    special: |_, _, _| {},
};
