//! The `lang` op group: the parts of the language that few programs use. Classes, smartmatch and aliasing by reference.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod class;
mod constructor;
mod refalias;
mod smartmatch;

use libprt::{Group, Op, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Lang,
    ops: &[
        (Op::Smartmatch, smartmatch::smartmatch),
        (Op::CheckReferent, refalias::check_referent),
        (Op::ElementTargets, refalias::element_targets),
        (Op::AliasElements, refalias::alias_elements),
        (Op::DeclareClass, class::declare),
        (Op::Inherit, class::inherit),
        (Op::DeclareField, class::declare_field),
        (Op::DeclareAdjust, class::declare_adjust),
        (Op::SealClass, class::seal),
        (Op::MethodStart, class::method_start),
    ],
    modules: &[],
    install: |_| Ok(()),
    special: |_, _, _| {},
};
