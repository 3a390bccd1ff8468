//! The `warnings` pragma, and the functions by which a module warns on its caller's terms (`perldoc warnings`).

use super::arguments::{argument, check_usage, integer, slice, text};
use crate::{
    Args, Context, Interp, NativeSub, Res, Str, Value,
    builtins::caller,
    warnings::{self, Warnings},
};
use alloc::rc::Rc;

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("warnings::import", |ip, args| pragma(ip, args, true)),
    NativeSub::new("warnings::unimport", |ip, args| pragma(ip, args, false)),
    NativeSub::new("warnings::bits", |ip, args| {
        Ok(apply(ip, args, Warnings { on: 0, fatal: 0, is_default: false }, true)?.to_value())
    }),
    NativeSub::new("warnings::enabled", |ip, args| consult(ip, args, Ask::Enabled, false)),
    NativeSub::new("warnings::enabled_at_level", |ip, args| consult(ip, args, Ask::Enabled, true)),
    NativeSub::new("warnings::fatal_enabled", |ip, args| consult(ip, args, Ask::Fatal, false)),
    NativeSub::new("warnings::fatal_enabled_at_level", |ip, args| consult(ip, args, Ask::Fatal, true)),
    NativeSub::new("warnings::warn", |ip, args| consult(ip, args, Ask::Warn, false)),
    NativeSub::new("warnings::warn_at_level", |ip, args| consult(ip, args, Ask::Warn, true)),
    NativeSub::new("warnings::warnif", |ip, args| consult(ip, args, Ask::WarnIfEnabled, false)),
    NativeSub::new("warnings::warnif_at_level", |ip, args| consult(ip, args, Ask::WarnIfEnabled, true)),
    NativeSub::new("warnings::register_categories", |ip, args| register(ip, args, &Str::EMPTY)),
];

pub const REGISTER: &[NativeSub] = &[NativeSub::new("warnings::register::import", |ip, args| {
    let package = ip.context().package.name();
    warnings::register_category(ip, package.clone());
    register(ip, args.skip(1), &format_args!("{package}::").into())
})];

fn register(ip: &mut Interp, args: Args, prefix: &Str) -> Res<Value> {
    for index in 0..args.len() {
        let name = format_args!("{prefix}{}", text(ip, args, index)?).into();
        warnings::register_category(ip, name);
    }
    Ok(Value::UNDEF)
}

fn mask(ip: &mut Interp, name: &Str) -> Res<u128> {
    warnings::category_mask(ip, name).ok_or_else(|| ip.die(format_args!("Unknown warnings category '{name}'")))
}

fn pragma(ip: &mut Interp, args: Args, on: bool) -> Res<Value> {
    let mut state = ip.compiling.warnings;
    if state.is_default && ip.warn_everywhere {
        state.on = u128::MAX;
    }
    ip.compiling.warnings = apply(ip, args.skip(1), Warnings { is_default: false, ..state }, on)?;
    Ok(Value::UNDEF)
}

/// `state` after switching the categories in `args`, or all of them if it names none.
fn apply(ip: &mut Interp, args: Args, mut state: Warnings, on: bool) -> Res<Warnings> {
    let (mut fatality, mut has_category) = (None, false);
    for index in 0..=args.len() {
        let name = match index < args.len() {
            true => text(ip, args, index)?,
            false if has_category => break,
            false => "all".into(),
        };
        if let word @ (b"FATAL" | b"NONFATAL") = name.bytes() {
            fatality = Some(word == b"FATAL");
            continue;
        }
        has_category = true;
        let is_negated = name.bytes().starts_with(b"-");
        let (bits, on) = (mask(ip, &slice(&name, usize::from(is_negated)..name.len()))?, on && !is_negated);
        state.on = if on { state.on | bits } else { state.on & !bits };
        match if on { fatality } else { Some(false) } {
            Some(true) => state.fatal |= bits,
            Some(false) => state.fatal &= !bits,
            None => {}
        }
    }
    Ok(state)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ask {
    Enabled,
    Fatal,
    Warn,
    WarnIfEnabled,
}

/// The arguments are a category or an object, which may be left out; a level, if `has_level`; and a message, for warning.
fn consult(ip: &mut Interp, args: Args, ask: Ask, has_level: bool) -> Res<Value> {
    let has_message = matches!(ask, Ask::Warn | Ask::WarnIfEnabled);
    let others = usize::from(has_level) + usize::from(has_message);
    check_usage(ip, args, others, "warnings::warn([category,] 'message')")?;
    let category = match argument(ip, args, 0).referent().and_then(|header| header.class()) {
        _ if args.len() == others => ip.context().package.name().clone(),
        Some(class) => class.name().clone(),
        None => text(ip, args, 0)?,
    };
    let bits = mask(ip, &category)?;
    let own_bit = bits & bits.wrapping_neg();
    let site = if has_level {
        integer(ip, args, 1).map(|level| caller::site(ip, level as usize))?
    } else {
        outside_caller(ip)?
    };
    let state = site.as_ref().map(|site| site.0.pragmas.warnings).unwrap_or_default();
    let (is_on, is_fatal) = (state.covers(ip, own_bit), state.fatal & own_bit != 0);
    if ask == Ask::Warn || (ask == Ask::WarnIfEnabled && is_on) {
        let mut message = text(ip, args, args.len() - 1)?;
        let place = site.map(|(context, line)| format_args!(" at {} line {line}.\n", context.file).into());
        message.push_str(&place.unwrap_or_else(|| ip.place()));
        warnings::give(ip, message.into(), is_fatal)?;
    }
    Ok(usize::from(if ask == Ask::Fatal { is_fatal } else { is_on }).into())
}

/// The nearest call from a package that is unrelated to the running one, or else the outermost call.
fn outside_caller(ip: &mut Interp) -> Res<Option<(Rc<Context>, u32)>> {
    let (mut called, mut last) = (ip.context().package, None);
    for level in 0.. {
        let Some(site) = caller::site(ip, level) else { break };
        let package = site.0.package;
        last = Some(site);
        if !ip.inherits(package, called.name())? && !ip.inherits(called, package.name())? {
            break;
        }
        called = package;
    }
    Ok(last)
}
