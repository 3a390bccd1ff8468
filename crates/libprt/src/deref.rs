//! From a reference or a name to the variable, sub or glob that it means (perlref).

use crate::{Glob, Interp, Res, Scalar, Sigil, Value, die, overload, symbols};
use prt_bytecode::HintBits;

fn noun(sigil: Sigil) -> &'static str {
    ["a SCALAR", "an ARRAY", "a HASH", "a subroutine", "a symbol"][sigil as usize]
}

/// The object that `value` directly is or refers to, if that is of the right kind.
fn direct(value: &Value, sigil: Sigil) -> Option<Value> {
    let fits = match sigil {
        Sigil::Scalar => value.as_ref().map(Scalar::stored).is_some() && value.instance_fields().is_none(),
        Sigil::Array => value.as_array().is_some(),
        Sigil::Hash => value.as_hash().is_some(),
        Sigil::Code => value.type_name() == Some("CODE"),
        Sigil::Glob => value.as_glob().is_some(),
    };
    fits.then(|| value.clone().into_thing())
}

pub(crate) fn dereference(ip: &mut Interp, value: &Value, sigil: Sigil) -> Res<Value> {
    find(ip, value, sigil, true)
}

/// Without `create`, a name or a glob that has no such thing gives undef, and `strict refs` guards only scalars.
pub(crate) fn find(ip: &mut Interp, value: &Value, sigil: Sigil, create: bool) -> Res<Value> {
    let value = overload::dereference(ip, value.clone(), sigil)?;
    if let Some(thing) = direct(&value, sigil) {
        return Ok(thing);
    }
    let held = value.as_ref().map_or(&value, Scalar::stored);
    let glob = match held.as_glob() {
        Some(_) if sigil == Sigil::Scalar && value.is_reference() => {
            return Ok(value.into_thing().make_cell().into_thing());
        }
        Some(glob) if !value.is_reference() || matches!(sigil, Sigil::Glob | Sigil::Code) => Some(glob.clone()),
        _ if sigil == Sigil::Scalar && value.as_pattern().is_some() => {
            return Ok(value.into_thing().make_cell().into_thing());
        }
        _ if sigil == Sigil::Glob && value.as_io().is_some() => Some(glob_around(ip, &value)),
        _ if value.is_reference() => {
            die!(ip, "Not {} reference", ["a SCALAR", "an ARRAY", "a HASH", "a CODE", "a GLOB"][sigil as usize])
        }
        _ => by_name(ip, &value, sigil, create)?,
    };
    Ok(match glob {
        Some(glob) => slot(ip, &glob, sigil, create),
        None if create => Value::new_variable(sigil),
        None => Value::UNDEF,
    })
}

/// What the glob holds for `sigil`. The array of `*_` is the running sub's own.
#[inline]
pub(crate) fn slot(ip: &mut Interp, glob: &Glob, sigil: Sigil, create: bool) -> Value {
    match sigil {
        Sigil::Array if glob.is(&ip.topic) => ip.args_array().into_thing(),
        _ if create => glob.make_slot(sigil),
        _ => glob.slot(sigil).unwrap_or_default(),
    }
}

fn by_name(ip: &mut Interp, name: &Value, sigil: Sigil, create: bool) -> Res<Option<Glob>> {
    let is_strict =
        (create || sigil == Sigil::Scalar) && ip.context().pragmas.hints.bits.contains(HintBits::STRICT_REFS);
    if name.is_undef() {
        if create && (is_strict || matches!(sigil, Sigil::Code | Sigil::Glob)) {
            die!(ip, "Can't use an undefined value as {} reference", noun(sigil));
        }
        return if create { ip.warn_undefined().map(|()| None) } else { Ok(None) };
    }
    let name = name.describe();
    if is_strict {
        let (shown, more) = (name.slice(0..name.byte_offset(32)), if name.char_len() > 32 { "..." } else { "" });
        die!(ip, "Can't use string (\"{shown}\"{more}) as {} ref while \"strict refs\" in use", noun(sigil));
    }
    // Special variables exist whether or not a program has named them.
    let is_special = !name.bytes().iter().any(u8::is_ascii_alphabetic);
    Ok(symbols::lookup_here(ip, &name.to_text(), create || is_special))
}

/// `\&{...}`, which `strict refs` allows for a name.
pub(crate) fn named_sub(ip: &mut Interp, value: &Value) -> Res<Value> {
    match value.as_str().and_then(|name| symbols::lookup_here(ip, &name.to_text(), true)) {
        Some(glob) => Ok(glob.make_slot(Sigil::Code)),
        None => dereference(ip, value, Sigil::Code),
    }
}

fn glob_around(ip: &mut Interp, io: &Value) -> Glob {
    let glob = Glob::new(ip.main, "$__ANONIO__".into());
    glob.slots().io.set(io.as_io().cloned());
    glob
}

pub(crate) fn handle_glob(ip: &mut Interp, handle: &Value) -> Res<Option<Glob>> {
    glob_of_handle(ip, handle, true)
}

pub(crate) fn find_handle_glob(ip: &mut Interp, handle: &Value) -> Res<Option<Glob>> {
    glob_of_handle(ip, handle, false)
}

fn glob_of_handle(ip: &mut Interp, handle: &Value, create: bool) -> Res<Option<Glob>> {
    let handle = ip.load(handle)?;
    if handle.header().is_some() {
        return Ok(find(ip, &handle, Sigil::Glob, true)?.as_glob().cloned());
    }
    Ok(Some(handle)
        .filter(|name| !name.is_undef())
        .and_then(|name| symbols::lookup_here(ip, &name.describe().to_text(), create)))
}

/// `*glob{THING}`
pub(crate) fn glob_thing(ip: &mut Interp, glob: &Glob, which: &[u8]) -> Value {
    let sigil = match which {
        b"SCALAR" => Sigil::Scalar,
        b"ARRAY" => Sigil::Array,
        b"HASH" => Sigil::Hash,
        b"CODE" => Sigil::Code,
        b"GLOB" => Sigil::Glob,
        b"IO" | b"FILEHANDLE" => return glob.io().map(crate::Io::into_reference).into(),
        b"FORMAT" => return glob.format().map(crate::Code::into_reference).into(),
        b"NAME" => return glob.name().clone().into(),
        b"PACKAGE" => return glob.package().name().clone().into(),
        _ => return Value::UNDEF,
    };
    slot(ip, glob, sigil, false).into_reference()
}
