//! The named ops that the core itself provides. They fill their slots as any group's ops do.

pub(crate) mod caller;
mod collections;
mod control;
pub(crate) mod keywords;
mod maths;
pub(crate) mod scalars;
mod subs;

pub(crate) use maths::quick as quick_maths;
pub(crate) use subs::provide_module;

use crate::{Group, Op, OpGroup, tie};

pub(crate) static GROUP: OpGroup = OpGroup {
    group: Group::Core,
    ops: &[
        (Op::Abs, |ip, args| maths::function(ip, args, Op::Abs)),
        (Op::Int, |ip, args| maths::function(ip, args, Op::Int)),
        (Op::Sqrt, |ip, args| maths::function(ip, args, Op::Sqrt)),
        (Op::Sin, |ip, args| maths::function(ip, args, Op::Sin)),
        (Op::Cos, |ip, args| maths::function(ip, args, Op::Cos)),
        (Op::Exp, |ip, args| maths::function(ip, args, Op::Exp)),
        (Op::Log, |ip, args| maths::function(ip, args, Op::Log)),
        (Op::Atan2, maths::atan2),
        (Op::Rand, maths::rand),
        (Op::Srand, maths::srand),
        (Op::Length, scalars::length),
        (Op::Join, scalars::join),
        (Op::Ref, |ip, args| Ok(scalars::reference_type(&ip.arg(args, 0)))),
        (Op::Bless, scalars::bless),
        (Op::Pos, scalars::pos),
        (Op::PosAlias, scalars::pos_alias),
        (Op::Prototype, scalars::prototype),
        (Op::Reverse, collections::reverse),
        (Op::Push, |ip, args| collections::edit_array(ip, args, Op::Push)),
        (Op::Unshift, |ip, args| collections::edit_array(ip, args, Op::Unshift)),
        (Op::Pop, |ip, args| collections::edit_array(ip, args, Op::Pop)),
        (Op::Shift, |ip, args| collections::edit_array(ip, args, Op::Shift)),
        (Op::Keys, |ip, args| collections::keys_or_values(ip, args, Op::Keys)),
        (Op::Values, |ip, args| collections::keys_or_values(ip, args, Op::Values)),
        (Op::Each, collections::each),
        (Op::Tie, tie::tie),
        (Op::Tied, |ip, args| Ok(tie::tied_object(&ip.arg(args, 0)).into())),
        (Op::Untie, tie::untie),
        (Op::Die, control::die),
        (Op::Warn, control::warn),
        (Op::Exit, control::exit),
        (Op::Require, control::require),
        (Op::DoFile, |ip, args| ip.arg_str(args, 0).and_then(|name| crate::load::do_file(ip, &name, args.want))),
        (Op::UseVersion, subs::use_version),
        (Op::Caller, caller::caller),
        (Op::WantArray, caller::wantarray),
        (Op::CurrentSub, caller::current_sub),
    ],
    modules: &[],
    install: |ip| {
        subs::install(ip);
        Ok(())
    },
    special: |_, _, _| {},
};
