//! The `format` op group: `write`, `formline` and their variables (perlform).
//!
//! A format is a sub that fills `$^A` one picture line at a time. `write` runs it, and breaks the result into pages.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod fill;
mod picture;
mod variables;
mod write;

use libprt::{Group, Op, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Format,
    ops: &[(Op::Write, write::write), (Op::Formline, fill::formline), (Op::PictureLine, fill::picture_line)],
    modules: &[],
    install: |_| Ok(()),
    special: variables::set_up,
};
