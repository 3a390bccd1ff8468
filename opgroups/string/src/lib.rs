//! The `string` op group: the ops that take strings apart and build them (perlfunc).
//!
//! Each op treats byte strings and UTF-8 strings alike, as sequences of characters. The pragmas that can change a
//! result (`bytes`, `unicode_strings`) are looked up only once an operand has shown that they matter.
#![no_std]

extern crate alloc;

mod case;
mod chomp;
mod codes;
mod crypt;
mod index;
mod operand;
mod pack;
mod quotemeta;
mod shortcuts;
mod sprintf;
mod state;
mod substr;
mod trans;
mod vec;

use libprt::{Group, Op, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::String,
    ops: &[
        (Op::Substr, substr::substr),
        (Op::SubstrReplace, substr::replace),
        (Op::SubstrAlias, substr::alias),
        (Op::Vec, vec::vec),
        (Op::VecAlias, vec::alias),
        (Op::Index, index::index),
        (Op::Rindex, index::rindex),
        (Op::Lc, case::lc),
        (Op::Uc, case::uc),
        (Op::Fc, case::fc),
        (Op::Lcfirst, case::lcfirst),
        (Op::Ucfirst, case::ucfirst),
        (Op::Quotemeta, quotemeta::quotemeta),
        (Op::Chr, codes::chr),
        (Op::Ord, codes::ord),
        (Op::Hex, codes::hex),
        (Op::Oct, codes::oct),
        (Op::Crypt, crypt::crypt),
        (Op::Chomp, chomp::chomp),
        (Op::Chop, chomp::chop),
        (Op::Sprintf, sprintf::sprintf),
        (Op::Pack, pack::pack),
        (Op::Unpack, pack::unpack),
        (Op::Trans, trans::trans),
    ],
    modules: &[],
    install: |ip| {
        shortcuts::install(ip);
        Ok(())
    },
    special: |_, _, _| {},
};
