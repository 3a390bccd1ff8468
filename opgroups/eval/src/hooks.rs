//! Gets source from a sub, an array or an object in `@INC` (perlfunc, "require").

use crate::source::Found;
use alloc::{format, vec, vec::Vec};
use libprt::{Code, Interp, Op, OpSite, Res, Scalar, Str, Value, Want};

/// An object that only stringifies, as a path object does, is a folder.
pub fn is_hook(ip: &mut Interp, place: &Value) -> Res<bool> {
    match place.referent().map(|header| header.class()) {
        Some(Some(class)) if place.as_code().is_none() => {
            Ok(ip.find_method(class, &"INC".into())?.is_some() || ip.find_method(class, &"(\"\"".into())?.is_none())
        }
        other => Ok(other.is_some()),
    }
}

pub fn ask(ip: &mut Interp, hook: Value, name: &Str) -> Res<Option<Found>> {
    let mut answer = call(ip, &hook, name)?.into_iter().peekable();
    let prefix = answer.next_if(|item| item.type_name() == Some("SCALAR"));
    let handle = answer.next_if(|item| matches!(item.type_name(), Some("GLOB" | "IO")));
    let filter = answer.next_if(|item| item.as_code().is_some());
    if prefix.is_none() && handle.is_none() && filter.is_none() {
        return Ok(None);
    }
    let mut text = prefix.map_or(Ok(Str::EMPTY), |prefix| ip.string(&prefix.into_thing()))?.bytes().to_vec();
    let filter_args: Vec<_> = [0.into()].into_iter().chain(answer.next()).collect();
    read_lines(ip, handle, filter.as_ref().and_then(Value::as_code), &filter_args, &mut text)?;
    // The hook may have said what the file is called.
    let loaded = ip.glob("INC").hash();
    let entry = ip.hash_get(&loaded, name.as_value())?;
    let made_up = || format!("/loader/{:#x}/{name}", hook.referent().map_or(0, |header| header.address())).into_bytes();
    let path = entry.as_str().map_or_else(made_up, |path| path.bytes().into());
    Ok(Some(Found { path, origin: if entry.is_undef() { hook } else { entry }, text: text.into() }))
}

fn call(ip: &mut Interp, hook: &Value, name: &Str) -> Res<Vec<Value>> {
    let mut args = vec![hook.clone(), name.clone().into()];
    let is_object = |value: &Value| value.referent().is_some_and(|header| header.class().is_some());
    let callee = match hook.as_array() {
        Some(array) if !is_object(hook) => ip.array_get(array, 0)?,
        _ => hook.clone(),
    };
    if is_object(&callee) && callee.as_code().is_none() {
        args[0] = callee;
        return ip.call_method("INC", &args, Want::List);
    }
    let Some(code) = callee.as_code() else { libprt::die!(ip, "Not a CODE reference in @INC") };
    let base = ip.height();
    ip.push_all(args);
    ip.call_pushed(code, base, Want::List)?;
    let answer = ip.pushed_since(base).to_vec();
    ip.truncate(base);
    answer.iter().map(|item| ip.load(item)).collect()
}

/// Appends the handle's lines to `text`. The filter sees each in `$_`, or with no handle, makes them there.
fn read_lines(
    ip: &mut Interp,
    handle: Option<Value>,
    filter: Option<&Code>,
    args: &[Value],
    text: &mut Vec<u8>,
) -> Res<()> {
    let topic = ip.topic().clone();
    ip.scoped(|ip| {
        ip.save_scalar(&topic);
        loop {
            let base = ip.height();
            let line = handle.clone().map_or(Ok(Value::UNDEF), |handle| {
                ip.push(handle);
                ip.call_op(Op::Readline, &OpSite::default(), base, Want::Scalar)
            })?;
            let mut has_more = !line.is_undef();
            topic.replace_scalar(Scalar::new(if has_more { line } else { Str::EMPTY.into() }));
            if let Some(filter) = filter.filter(|_| has_more || handle.is_none()) {
                let status = ip.call(filter, args)?;
                has_more = ip.is_true(&status)?;
            }
            text.extend_from_slice(ip.get(&topic.scalar())?.describe().bytes());
            if !has_more {
                return Ok(());
            }
        }
    })
}
