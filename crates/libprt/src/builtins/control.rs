//! The ops that raise, report or end: `die`, `warn`, `exit` and `require`.

use super::subs;
use crate::{Args, Interp, Res, Str, Value, Want, die, error, frame};

/// What `die` or `warn` makes of its arguments: one object as it is, and anything else as text.
fn message(ip: &mut Interp, args: Args) -> Res<Value> {
    if let [object] = ip.args(args)
        && object.is_reference()
    {
        return Ok(object.clone());
    }
    let mut text = Str::EMPTY;
    for index in 0..args.len() {
        text.push_str(&ip.arg_str(args, index)?);
    }
    Ok(if text.is_empty() { Value::UNDEF } else { error::located(ip, text) })
}

/// What an empty `die` or `warn` says: `$@` and a `remark`, or else `nothing`.
fn previous_error(ip: &mut Interp, remark: &str, nothing: &str) -> Res<Value> {
    let previous = ip.get(&ip.error.scalar())?;
    if previous.is_reference() {
        return Ok(previous);
    }
    let mut text = previous.describe();
    text.push_bytes(if text.is_empty() { nothing } else { remark }.as_bytes());
    Ok(error::located(ip, text))
}

pub(super) fn die(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut error = message(ip, args)?;
    if error.is_undef() {
        error = previous_error(ip, "\t...propagated", "Died")?;
        if let Some(class) = error.referent().and_then(|header| header.class())
            && ip.find_method(class, &"PROPAGATE".into())?.is_some()
            && let Some((context, line)) = frame::position(ip)
        {
            let args = [error, context.file.clone().into(), line.into()];
            error = ip.call_method("PROPAGATE", &args, Want::Scalar)?.pop().unwrap_or_default();
        }
    }
    Err(ip.throw(error))
}

pub(super) fn warn(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut warning = message(ip, args)?;
    if warning.is_undef() {
        warning = previous_error(ip, "\t...caught", "Warning: something's wrong")?;
    }
    ip.warn_with(warning).map(|()| 1.into())
}

pub(super) fn exit(ip: &mut Interp, args: Args) -> Res<Value> {
    let status = if args.is_empty() { 0 } else { ip.arg_int(args, 0)? };
    Err(ip.exit(status as i32))
}

pub(super) fn require(ip: &mut Interp, args: Args) -> Res<Value> {
    let wanted = ip.arg(args, 0);
    if wanted.as_number().is_some()
        || wanted.as_dual().is_some_and(|dual| dual.version_literal().is_some() || wanted.looks_like_number())
    {
        return subs::require_version(ip, &wanted);
    }
    let name = if wanted.is_undef() { Str::EMPTY } else { ip.string(&wanted)? };
    if name.is_empty() {
        die!(ip, "Missing or undefined argument to require");
    }
    ip.require(&name)
}
