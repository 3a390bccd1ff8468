//! Gets source, or more folders, from a sub, an array or an object in `@INC` (perlfunc, "require").

use crate::source::Found;
use alloc::{format, vec, vec::Vec};
use libprt::{Code, Interp, Op, OpSite, Res, Scalar, Str, Value, Want, die};

pub enum Answer {
    /// It is an object that stringifies, as a path object does.
    IsFolder,
    Nothing,
    Source(Found),
    Folders(Vec<Value>),
}

pub fn ask(ip: &mut Interp, hook: &Value, name: &Str) -> Res<Answer> {
    let class_of = |value: &Value| value.referent().and_then(|header| header.class());
    let is_array = hook.as_array().is_some() && class_of(hook).is_none();
    let callee = match hook.as_array() {
        Some(array) if is_array => ip.array_get(array, 0)?,
        _ => hook.clone(),
    };
    if let Some(class) = class_of(&callee) {
        for method in ["INC", "INCDIR"] {
            if let Some(code) = ip.find_method(class, &method.into())? {
                let args = [callee.clone(), name.clone().into()].into_iter().chain(is_array.then(|| hook.clone()));
                let answer = call(ip, &code, args.collect(), &format!("{method} method"))?;
                return if method == "INC" { read(ip, hook, name, answer) } else { Ok(Answer::Folders(answer)) };
            }
        }
        if callee.as_code().is_none() {
            if !is_array && ip.string(&callee)? != callee.describe() {
                return Ok(Answer::IsFolder);
            }
            let (class, place) = (class.name(), if is_array { "object in ARRAY" } else { "object" });
            die!(
                ip,
                "Can't locate object method \"INC\", nor \"INCDIR\" nor string overload via package \"{class}\" in {place} hook in @INC"
            );
        }
    }
    let code = ip.dereference(&callee, libprt::Sigil::Code)?;
    let Some(code) = code.as_code() else { die!(ip, "Not a CODE reference in @INC") };
    let answer = call(ip, code, vec![hook.clone(), name.clone().into()], "INC sub")?;
    read(ip, hook, name, answer)
}

fn call(ip: &mut Interp, code: &Code, args: Vec<Value>, kind: &str) -> Res<Vec<Value>> {
    let base = ip.height();
    let error = ip.catch(&mut |ip| {
        ip.push_all(args.iter().cloned());
        ip.call_pushed(code, base, Want::List).map(drop)
    })?;
    if let Some(error) = error {
        let Some(message) = error.as_str() else { return Err(ip.throw(error)) };
        die!(ip, "{message}{kind} hook died--halting @INC search.\nCompilation failed in require");
    }
    let answer = ip.pushed_since(base).to_vec();
    ip.truncate(base);
    answer.iter().map(|item| ip.load(item)).collect()
}

/// The source that a hook has given as a prefix, a handle, a filter and the filter's state, each of them optional.
fn read(ip: &mut Interp, hook: &Value, name: &Str, answer: Vec<Value>) -> Res<Answer> {
    let mut answer = answer.into_iter().peekable();
    let prefix = answer.next_if(|item| matches!(item.type_name(), Some("SCALAR" | "REF" | "REGEXP" | "LVALUE")));
    let handle = answer.next_if(|item| matches!(item.type_name(), Some("GLOB" | "IO")));
    let filter = answer.next_if(|item| item.as_code().is_some());
    if prefix.is_none() && handle.is_none() && filter.is_none() {
        return Ok(Answer::Nothing);
    }
    let mut text = prefix.map_or(Ok(Str::EMPTY), |prefix| ip.string(&prefix.into_thing()))?.bytes().to_vec();
    let filter_args: Vec<_> = [0.into()].into_iter().chain(answer.next()).collect();
    read_lines(ip, handle, filter.as_ref().and_then(Value::as_code), &filter_args, &mut text)?;
    // The hook may have said what the file is called.
    let loaded = ip.glob("INC").hash();
    let entry = ip.hash_get(&loaded, name.as_value())?;
    let made_up = || format!("/loader/{:#x}/{name}", hook.referent().map_or(0, |header| header.address())).into_bytes();
    let path = entry.as_str().map_or_else(made_up, |path| path.bytes().into());
    Ok(Answer::Source(Found { path, origin: if entry.is_undef() { hook.clone() } else { entry }, text: text.into() }))
}

/// Appends the handle's lines to `text`. The filter sees each in `$_`, or with no handle, makes them there.
fn read_lines(
    ip: &mut Interp,
    handle: Option<Value>,
    filter: Option<&Code>,
    args: &[Value],
    text: &mut Vec<u8>,
) -> Res<()> {
    let (topic, separator) = (ip.topic().clone(), ip.glob("/"));
    ip.scoped(|ip| {
        ip.save_scalar(&topic);
        ip.save_scalar(&separator);
        separator.replace_scalar(Scalar::new("\n".into()));
        loop {
            let base = ip.height();
            let line = handle.clone().map_or(Ok(Value::UNDEF), |handle| {
                ip.push(handle);
                ip.call_op(Op::Readline, &OpSite::default(), base, Want::Scalar)
            })?;
            let mut has_more = !line.is_undef();
            topic.replace_scalar(Scalar::new(if has_more { line } else { Str::EMPTY.into() }));
            if let Some(filter) = filter {
                let status = ip.call(filter, args)?;
                has_more |= !status.is_undef() && ip.int(&status)? > 0;
            }
            let line = ip.get(&topic.scalar())?;
            if !line.is_undef() {
                text.extend_from_slice(ip.string(&line)?.bytes());
            }
            if !has_more {
                return Ok(());
            }
        }
    })
}
