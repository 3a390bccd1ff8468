//! The `pmc` op group: makes a compiled NQP class act as an array, a hash or a scalar, and holds its typed arrays.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod buffer;
mod class;
mod container;
mod vtable;

use libprt::{Group, Op, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Pmc,
    ops: &[
        (Op::DeclarePmc, class::declare),
        (Op::NewBuffer, buffer::new),
        (Op::BufferGet, buffer::get),
        (Op::BufferSet, buffer::set),
        (Op::BufferLength, buffer::length),
        (Op::BufferResize, buffer::resize),
        (Op::BufferFree, buffer::free),
    ],
    modules: &[],
    install: |_| Ok(()),
    special: |_, _, _| {},
};
