//! The subs in `re::` that are there without `use re`.

use crate::{named_capture::Names, program::Compiled};
use libprt::{Args, Interp, NativeSub, Res, Value, Want};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("re::is_regexp", |ip, args| Ok(ip.arg(args, 0).as_pattern().is_some().into())).prototype("$"),
    NativeSub::new("re::regexp_pattern", regexp_pattern).prototype("$"),
    NativeSub::new("re::regname", regname).prototype(";$$"),
    NativeSub::new("re::regnames", regnames).prototype(";$"),
    NativeSub::new("re::regnames_count", regnames_count).prototype(""),
];

fn regexp_pattern(ip: &mut Interp, args: Args) -> Res<Value> {
    let value = ip.take_arg(args, 0);
    Ok(match value.as_pattern().and_then(|pattern| Compiled::inside(pattern.program())) {
        Some(compiled) if args.want == Want::List => {
            ip.push_all([compiled.source.clone().into(), compiled.modifiers().into()])
        }
        Some(compiled) => compiled.stringified().into(),
        None if args.want == Want::List => Value::PUSHED,
        None => Value::FALSE,
    })
}

/// The hash that an `$all` argument chooses.
fn chosen_names(ip: &mut Interp, args: Args, index: usize) -> Res<Names> {
    Ok(if ip.is_true(&ip.arg(args, index))? { Names::All } else { Names::Matched })
}

fn regname(ip: &mut Interp, args: Args) -> Res<Value> {
    chosen_names(ip, args, 1)?.fetch(ip, &ip.arg(args, 0))
}

fn regnames(ip: &mut Interp, args: Args) -> Res<Value> {
    let names = chosen_names(ip, args, 0)?.keys(ip);
    Ok(ip.push_all(names))
}

fn regnames_count(ip: &mut Interp, _: Args) -> Res<Value> {
    Ok(Some(Names::All.keys(ip).len()).filter(|&count| count > 0).into())
}
