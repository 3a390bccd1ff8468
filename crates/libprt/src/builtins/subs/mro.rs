//! Method resolution orders, and `next::method` (`perldoc mro`).

use super::{
    arguments::{argument, check_usage, split_package, text},
    universal,
};
use crate::{Args, Class, Code, Interp, NativeSub, Res, Str, Value, class, die, symbols};
use alloc::vec::Vec;
use core::ptr;

/// Those that need no `use mro`.
pub const ALWAYS: &[NativeSub] =
    &[NativeSub::new("mro::method_changed_in", invalidate), NativeSub::new("mro::get_linear_isa", linear_isa)];

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("mro::import", |ip, args| {
        let package = ip.context().package;
        set_order(ip, package, args)
    }),
    NativeSub::new("mro::set_mro", |ip, args| named_class(ip, args).and_then(|class| set_order(ip, class, args))),
    NativeSub::new("mro::get_mro", |ip, args| {
        Ok(if named_class(ip, args)?.uses_c3.get() { "c3" } else { "dfs" }.into())
    }),
    NativeSub::new("mro::get_isarev", descendants),
    NativeSub::new("mro::is_universal", |ip, args| {
        let (name, universal) = (text(ip, args, 0)?, ip.class(&"UNIVERSAL".into()));
        ip.inherits(universal, &name).map(Value::from)
    }),
    // One generation serves all packages, so it moves on at least as often as a package's own would.
    NativeSub::new("mro::get_pkg_gen", |ip, args| {
        let class = named_class(ip, args)?;
        Ok(class::stash(ip, class, false)
            .map_or(0, |stash| if stash.table().len() == 0 { 1 } else { ip.mailbox.generation() })
            .into())
    }),
    NativeSub::new("mro::invalidate_all_method_caches", invalidate),
    NativeSub::new("next::can", |ip, args| Ok(find_next(ip, args, false)?.map(Code::into_reference).into())),
    NativeSub::new("next::method", |ip, args| call_next(ip, args, true)).aliasing(),
    NativeSub::new("maybe::next::method", |ip, args| call_next(ip, args, false)).aliasing(),
];

pub fn invalidate(ip: &mut Interp, _: Args) -> Res<Value> {
    ip.mailbox.invalidate_methods();
    Ok(Value::PUSHED)
}

fn named_class(ip: &mut Interp, args: Args) -> Res<&'static Class> {
    check_usage(ip, args, 1, "mro::function(classname, ...)")?;
    text(ip, args, 0).map(|name| ip.class(&name))
}

/// Whether the second argument names C3, or `default` if there is none.
fn is_c3(ip: &mut Interp, args: Args, default: bool) -> Res<bool> {
    if args.len() < 2 {
        return Ok(default);
    }
    let name = text(ip, args, 1)?;
    if !matches!(name.bytes(), b"c3" | b"dfs") {
        die!(ip, "Invalid mro name: '{name}'");
    }
    Ok(name.bytes() == b"c3")
}

fn set_order(ip: &mut Interp, class: &'static Class, args: Args) -> Res<Value> {
    class.uses_c3.set(is_c3(ip, args, false)?);
    invalidate(ip, args)
}

fn names(classes: &[&'static Class]) -> Value {
    crate::Array::from(classes.iter().map(|class| class.name().clone().into()).collect::<Vec<_>>()).into_reference()
}

fn linear_isa(ip: &mut Interp, args: Args) -> Res<Value> {
    let class = named_class(ip, args)?;
    let c3 = is_c3(ip, args, class.uses_c3.get())?;
    Ok(names(&class::linearize(ip, class, c3, 0)?))
}

fn descendants(ip: &mut Interp, args: Args) -> Res<Value> {
    let (ancestor, mut found) = (named_class(ip, args)?, Vec::new());
    for class in ip.classes.clone() {
        if ip.inherits(class, ancestor.name())? && !found.iter().chain([&ancestor]).any(|&seen| ptr::eq(seen, class)) {
            found.push(class);
        }
    }
    Ok(names(&found))
}

/// The method that follows the running one in the invocant's C3 order.
fn find_next(ip: &mut Interp, args: Args, must_exist: bool) -> Res<Option<Code>> {
    let is_named = |name: &Str| !name.is_empty() && !name.bytes().ends_with(b"__ANON__");
    let running = ip.frames.iter().map(|frame| frame.code().name()).find(is_named).unwrap_or_default();
    let Some((package, method)) = split_package(&running) else {
        die!(ip, "next::method/next::can/maybe::next::method must be used in method context")
    };
    let invocant = ip.load(&argument(ip, args, 0))?;
    let Some(class) = universal::class_of(ip, &invocant) else { return Ok(None) };
    let order =
        if class.uses_c3.get() { class::ancestry(ip, class)? } else { class::linearize(ip, class, true, 0)?.into() };
    let mut later = order.iter().skip_while(|class| *class.name() != package).skip(1);
    let found = later.find_map(|class| symbols::member(ip, class, method.clone(), false)?.code());
    if found.is_none() && must_exist {
        die!(ip, "No next::method '{method}' found for {}", class.name());
    }
    Ok(found)
}

fn call_next(ip: &mut Interp, args: Args, must_exist: bool) -> Res<Value> {
    let Some(code) = find_next(ip, args, must_exist)? else { return Ok(Value::PUSHED) };
    let base = ip.height();
    (0..args.len()).for_each(|index| ip.push(argument(ip, args, index)));
    ip.call_pushed(&code, base, args.want)
}
