//! The `regex` op group: `m//`, `s///`, `qr//` and `split` (perlop), and the variables that describe a match (perlvar).
//!
//! The matching itself is `prt-regex`'s. This crate finds an op's compiled pattern (`site`, `source`, `program`), runs it over a
//! Perl string (`search`), and keeps the interpreter's last match current.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod host;
mod introspect;
mod matching;
mod named_capture;
mod program;
mod properties;
mod reset;
mod resolver;
mod search;
mod site;
mod source;
mod split;
mod subst;
mod variables;

use libprt::{Group, NativeModule, Op, OpGroup, RegexService};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Regex,
    ops: &[
        (Op::Match, matching::match_op),
        (Op::Subst, subst::subst),
        (Op::SubstResume, subst::resume),
        (Op::Qr, matching::qr),
        (Op::Split, split::split),
        (Op::Study, matching::study),
        (Op::Reset, reset::reset),
        (Op::PatternCode, source::code_part),
        (Op::PatternJoin, source::array_part),
        (Op::KeepLocals, host::keep_locals),
    ],
    modules: &[NativeModule { name: "Tie::Hash::NamedCapture", subs: named_capture::SUBS, boot: |_| Ok(()) }],
    install: |ip| {
        ip.define_natives(introspect::SUBS);
        ip.services.regex = Some(&RegexService { check: program::check });
        Ok(())
    },
    special: variables::attach,
};
