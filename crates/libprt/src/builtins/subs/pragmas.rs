//! The pragmas that only switch hints: `strict`, `feature`, `integer`, `bytes` and `utf8`.

use super::{
    arguments::{argument, integer, text},
    versions,
};
use crate::{Args, Interp, NativeSub, Op, OpSite, Res, Str, Value, Want, die};
use prt_bytecode::{Features, HintBits};

pub const STRICT: &[NativeSub] = &[
    NativeSub::new("strict::import", |ip, args| strict(ip, args, true)),
    NativeSub::new("strict::unimport", |ip, args| strict(ip, args, false)),
    NativeSub::new("strict::bits", |ip, args| Ok((strictures(ip, args)?.0.bits() as usize).into())),
];

pub const FEATURE: &[NativeSub] = &[
    NativeSub::new("feature::import", |ip, args| feature(ip, args, true)),
    NativeSub::new("feature::unimport", |ip, args| feature(ip, args, false)),
];

pub const INTEGER: &[NativeSub] = &[
    NativeSub::new("integer::import", |ip, _| switch(ip, HintBits::INTEGER, true)),
    NativeSub::new("integer::unimport", |ip, _| switch(ip, HintBits::INTEGER, false)),
];

pub const UTF8: &[NativeSub] = &[
    NativeSub::new("utf8::import", |ip, _| switch(ip, HintBits::UTF8, true)),
    NativeSub::new("utf8::unimport", |ip, _| switch(ip, HintBits::UTF8, false)),
];

pub const BYTES: &[NativeSub] = &[
    NativeSub::new("bytes::import", |ip, _| switch(ip, HintBits::BYTES, true)),
    NativeSub::new("bytes::unimport", |ip, _| switch(ip, HintBits::BYTES, false)),
    NativeSub::new("bytes::length", |ip, args| on_bytes(ip, args, Op::Length)).prototype("_"),
    NativeSub::new("bytes::ord", |ip, args| on_bytes(ip, args, Op::Ord)).prototype("_"),
    NativeSub::new("bytes::substr", |ip, args| on_bytes(ip, args, Op::Substr)).prototype("$$;$$"),
    NativeSub::new("bytes::index", |ip, args| on_bytes(ip, args, Op::Index)).prototype("$$;$"),
    NativeSub::new("bytes::rindex", |ip, args| on_bytes(ip, args, Op::Rindex)).prototype("$$;$"),
    NativeSub::new("bytes::chr", |ip, args| Ok([integer(ip, args, 0)? as u8].as_slice().into())).prototype("_"),
];

/// The name of each stricture, its hint, and the hint which says that a pragma, not `use VERSION`, has set it.
pub const STRICTURES: [(&str, HintBits, HintBits); 3] = [
    ("refs", HintBits::STRICT_REFS, HintBits::EXPLICIT_STRICT_REFS),
    ("subs", HintBits::STRICT_SUBS, HintBits::EXPLICIT_STRICT_SUBS),
    ("vars", HintBits::STRICT_VARS, HintBits::EXPLICIT_STRICT_VARS),
];

fn switch(ip: &mut Interp, bits: HintBits, on: bool) -> Res<Value> {
    ip.compiling.hints.bits.set(bits, on);
    Ok(Value::UNDEF)
}

/// Both hints of the strictures that `args` names, or of all.
fn strictures(ip: &mut Interp, args: Args) -> Res<(HintBits, HintBits)> {
    let mut chosen = [args.is_empty(); STRICTURES.len()];
    for index in 0..args.len() {
        let name = text(ip, args, index)?;
        match STRICTURES.iter().position(|known| known.0.as_bytes() == name.bytes()) {
            Some(at) => chosen[at] = true,
            None => die!(ip, "Unknown 'strict' tag(s) '{name}'"),
        }
    }
    let strictures = STRICTURES.iter().zip(chosen).filter(|(_, is_chosen)| *is_chosen);
    Ok(strictures.fold(Default::default(), |(bits, explicit), (one, _)| (bits | one.1, explicit | one.2)))
}

fn strict(ip: &mut Interp, args: Args, on: bool) -> Res<Value> {
    let (bits, explicit) = strictures(ip, args.skip(1))?;
    ip.compiling.hints.bits |= explicit;
    switch(ip, bits, on)
}

fn feature(ip: &mut Interp, args: Args, on: bool) -> Res<Value> {
    if args.len() < 2 {
        if on {
            die!(ip, "No features specified");
        }
        ip.compiling.hints.features = Features::default();
    }
    for index in 1..args.len() {
        let name = text(ip, args, index)?;
        let features = match name.bytes() {
            b":all" => Some(Features::all()),
            b":default" => Some(Features::default()),
            [b':', version @ ..] => bundle(version),
            single => Features::named(single),
        };
        let Some(features) = features else {
            let bundle = name.bytes().strip_prefix(b":").map(|version| Str::new(version, false));
            let (kind, name) = bundle.map_or(("", name), |version| (" bundle", version));
            die!(ip, "Feature{kind} \"{name}\" is not supported by Perl 5.44.0")
        };
        ip.compiling.hints.features.set(features, on);
    }
    Ok(Value::UNDEF)
}

fn bundle(version: &[u8]) -> Option<Features> {
    match versions::dotted(version)?[..] {
        [5, minor @ 9..=versions::MINOR, ..] => Some(versions::features(minor)),
        _ => None,
    }
}

/// Runs `op` on the bytes that hold its string arguments.
fn on_bytes(ip: &mut Interp, args: Args, op: Op) -> Res<Value> {
    let base = ip.height();
    for index in 0..args.len() {
        let value = argument(ip, args, index);
        let bytes = if value.is_undef() { value } else { text(ip, args, index)?.bytes().into() };
        ip.push(bytes);
    }
    ip.call_op(op, &OpSite::default(), base, Want::Scalar)
}
