//! Reading arguments and cutting names, out of line, since size counts for more than speed in most of these subs.

use crate::{Args, Interp, Res, Str, Value, die};

#[inline(never)]
pub fn argument(ip: &Interp, args: Args, index: usize) -> Value {
    ip.arg(args, index)
}

#[inline(never)]
pub fn text(ip: &mut Interp, args: Args, index: usize) -> Res<Str> {
    ip.arg_str(args, index)
}

#[inline(never)]
pub fn integer(ip: &mut Interp, args: Args, index: usize) -> Res<i64> {
    ip.arg_int(args, index)
}

#[inline(never)]
pub fn is_true(ip: &mut Interp, args: Args, index: usize) -> Res<bool> {
    ip.is_true(&argument(ip, args, index))
}

/// Dies if there are fewer than `least` arguments.
#[inline(never)]
pub fn check_usage(ip: &mut Interp, args: Args, least: usize, usage: &str) -> Res<()> {
    if args.len() < least {
        die!(ip, "Usage: {usage}");
    }
    Ok(())
}

#[inline(never)]
pub fn slice(text: &Str, range: core::ops::Range<usize>) -> Str {
    text.slice(range)
}

/// The package and the rest of a qualified name.
#[inline(never)]
pub fn split_package(name: &Str) -> Option<(Str, Str)> {
    let at = name.bytes().windows(2).rposition(|pair| pair == b"::")?;
    Some((slice(name, 0..at), slice(name, at + 2..name.len())))
}
