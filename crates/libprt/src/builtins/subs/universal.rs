//! The methods that every class has (`perldoc UNIVERSAL`).

use super::{
    arguments::{argument, check_usage, split_package, text},
    versions,
};
use crate::{Args, Class, Code, Interp, NativeSub, Res, Value, Want, class, die};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("UNIVERSAL::isa", isa),
    NativeSub::new("UNIVERSAL::can", can),
    NativeSub::new("UNIVERSAL::DOES", does),
    NativeSub::new("UNIVERSAL::import", |ip, args| missing_import(ip, args, "import")),
    NativeSub::new("UNIVERSAL::unimport", |ip, args| missing_import(ip, args, "unimport")),
    NativeSub::new("UNIVERSAL::VERSION", versions::module_version),
];

/// The class of an object, or the package that a string names.
pub fn class_of(ip: &mut Interp, invocant: &Value) -> Option<&'static Class> {
    if let Some(header) = invocant.referent() {
        return header.class();
    }
    let name = invocant.describe();
    // Programs ask this of arbitrary data, and a class is never freed, so none is made here.
    let position = ip.class_names.stored(&name.clone().into()).filter(|_| !name.is_empty())?.as_int()?;
    let class = *ip.classes.get(position as usize)?;
    class::stash(ip, class, false).map(|_| class)
}

fn is_blank(invocant: &Value) -> bool {
    invocant.is_undef() || invocant.as_str().is_some_and(|name| name.is_empty())
}

fn isa(ip: &mut Interp, args: Args) -> Res<Value> {
    check_usage(ip, args, 2, "UNIVERSAL::isa(reference, kind)")?;
    let (invocant, kind) = (argument(ip, args, 0), text(ip, args, 1)?);
    if is_blank(&invocant) {
        return Ok(Value::UNDEF);
    }
    if let Some(class) = class_of(ip, &invocant)
        && (ip.inherits(class, &kind)? || kind.bytes() == b"UNIVERSAL")
    {
        return Ok(Value::TRUE);
    }
    Ok((invocant.is_reference() && invocant.type_name().map(str::as_bytes) == Some(kind.bytes())).into())
}

fn can(ip: &mut Interp, args: Args) -> Res<Value> {
    check_usage(ip, args, 2, "UNIVERSAL::can(object-ref, method)")?;
    let (invocant, mut name) = (argument(ip, args, 0), text(ip, args, 1)?);
    let handle_class = |ip: &mut Interp| {
        invocant
            .as_glob()
            .cloned()
            .or_else(|| crate::symbols::lookup_here(ip, &invocant.as_str()?.to_text(), false))?
            .io()?
            .class()
    };
    let mut class = match class_of(ip, &invocant).or_else(|| handle_class(ip)) {
        Some(class) => class,
        None if invocant.is_reference() || is_blank(&invocant) => return Ok(Value::UNDEF),
        None => ip.class(&"UNIVERSAL".into()),
    };
    if let Some((package, method)) = split_package(&name) {
        name = method;
        if package.bytes() == b"SUPER" {
            let here = ip.context().package;
            let classes = class::ancestry(ip, here)?;
            return Ok(class::search(ip, &classes[1..], &name)?
                .and_then(|glob| glob.code())
                .map(Code::into_reference)
                .into());
        }
        class = ip.class(&package);
    }
    Ok(ip.find_method(class, &name)?.map(Code::into_reference).into())
}

fn does(ip: &mut Interp, args: Args) -> Res<Value> {
    check_usage(ip, args, 2, "invocant->DOES(kind)")?;
    let (invocant, role) = (argument(ip, args, 0), argument(ip, args, 1));
    if invocant.referent().is_some_and(|header| header.class().is_none()) {
        die!(ip, "Can't call method \"DOES\" on unblessed reference");
    }
    Ok(ip.call_method("isa", &[invocant, role], Want::Scalar)?.pop().into())
}

fn missing_import(ip: &mut Interp, args: Args, method: &str) -> Res<Value> {
    if args.len() > 1 {
        let (package, first) = (argument(ip, args, 0).describe(), argument(ip, args, 1).describe());
        if package.bytes() == b"UNIVERSAL" {
            die!(ip, "UNIVERSAL does not export anything");
        }
        let more = if args.len() > 2 { " ..." } else { "" };
        ip.warn(
            crate::Warning::MissingImport,
            format_args!(
                "Attempt to call missing {method} method with arguments (\"{first}\"{more}) via package \"{package}\" \
             (Perhaps you forgot to load the package?)"
            ),
        )?;
    }
    Ok(Value::PUSHED)
}
