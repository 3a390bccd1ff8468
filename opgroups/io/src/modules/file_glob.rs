//! `File::Glob`: one pattern at a time, with flags.

use crate::glob;
use alloc::vec::Vec;
use libprt::{Args, Interp, NativeSub, Res, Value};
use prt_os::{Compact, OsInterp};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("File::Glob::bsd_glob", bsd_glob),
    NativeSub::new("File::Glob::bsd_glob_override", |ip, args| glob::give_names(ip, args, &|ip| names(ip, args))),
    NativeSub::new("File::Glob::csh_glob", glob::glob),
];

pub fn boot(ip: &mut Interp) -> Res<()> {
    glob::FLAGS.define(ip, "File::Glob", "bsd_glob")
}

fn names(ip: &mut Interp, args: Args) -> Res<Vec<Value>> {
    let (pattern, mut names) = (ip.operand_str(args, 0)?, Vec::new());
    let flags = if args.len() > 1 { ip.arg_c_int(args, 1)? } else { glob::CSH };
    glob::expand(ip, pattern.bytes(), flags, &mut names).map(|()| names)
}

fn bsd_glob(ip: &mut Interp, args: Args) -> Res<Value> {
    let names = names(ip, args)?;
    Ok(ip.push_all(names))
}
