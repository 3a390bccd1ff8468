//! The symbol table: stashes are hashes of globs, nested under `%main::`.

use crate::{
    Class, Code, Flags, Glob, Interp, Io, NativeSub, Res, Scalar, Sigil, Str, Value, Warning, class, specials,
    value::Implementation, warnings,
};

pub(crate) fn plant_main(ip: &mut Interp) {
    let own = Glob::new(ip.main, "main::".into());
    own.replace_hash(Some(ip.main_stash.clone()));
    ip.error.scalar().content().set(Str::EMPTY.into());
    for glob in [own, ip.topic.clone(), ip.error.clone()] {
        ip.main_stash.insert(&glob.name().clone().into(), glob.into_thing());
    }
}

pub(crate) fn glob(ip: &mut Interp, name: &str) -> Glob {
    lookup(ip, name, true).unwrap_or_else(|| Glob::new(ip.main, name.into()))
}

pub(crate) fn find_glob(ip: &mut Interp, name: &str) -> Option<Glob> {
    lookup(ip, name, false)
}

/// The glob of a full name. In `Foo::Bar::`, the glob `Bar::` of `Foo` is meant.
pub(crate) fn lookup(ip: &mut Interp, name: &str, create: bool) -> Option<Glob> {
    let name = if name == "main:::" { ":" } else { name };
    let (package, leaf) = match prt_bytecode::name::split(name.strip_suffix("::").unwrap_or(name)) {
        Some((package, _)) => (class::named(ip, &package.into()), &name[package.len() + 2..]),
        None => (ip.main, if name == "::" { "main::" } else { name }),
    };
    // Each package in the name takes a level of recursion.
    if name.len() > 256 && ip.is_stack_exhausted() {
        return None;
    }
    member(ip, package, leaf.into(), create)
}

/// The glob that a name computed at run time means: in the current package, unless it has its own or belongs to `main`.
pub(crate) fn lookup_here(ip: &mut Interp, name: &str, create: bool) -> Option<Glob> {
    let name = name.strip_prefix('*').filter(|rest| rest.len() > 1).unwrap_or(name);
    let is_global = !name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_' || !first.is_ascii())
        || matches!(name, "_" | "ENV" | "INC" | "SIG" | "ARGV" | "ARGVOUT" | "STDIN" | "STDOUT" | "STDERR");
    if name.len() > 2 && name.contains('\'') {
        return lookup(ip, &name.replace('\'', "::"), create);
    }
    if is_global || prt_bytecode::name::split(name).is_some() {
        return lookup(ip, name, create);
    }
    let package = ip.context().package;
    member(ip, package, name.into(), create)
}

/// The glob called `name` in `package`. A plain reference that a module stored there becomes a glob now.
pub(crate) fn member(ip: &mut Interp, package: &'static Class, name: Str, create: bool) -> Option<Glob> {
    let (stash, key) = (class::stash(ip, package, create)?, name.clone().into());
    let stored = stash.table().get(&key).map(|stored| stored.peek());
    if let Some(glob) = stored.and_then(Value::as_thing) {
        return Some(Glob::clone(glob));
    }
    let stored = stored.cloned();
    let is_core = package.name().bytes() == b"CORE";
    if stored.is_none() && !create && !is_core {
        return None;
    }
    let glob = Glob::new(package, name);
    stash.insert(&key, glob.clone().into_thing());
    if let Some(stored) = stored.filter(|stored| !stored.is_undef()) {
        let implementation = match (stored.as_array(), stored.as_ref()) {
            (Some(list), _) => Implementation::ConstantList(
                list.elements().as_slice().iter().map(|item| item.peek().clone()).collect(),
            ),
            (_, Some(cell)) => Implementation::Constant(Scalar::stored(cell).clone()),
            _ => Implementation::Declared,
        };
        let prototype = if stored.is_reference() { Some(Str::EMPTY) } else { stored.as_str().cloned() };
        glob.set_code(
            stored.as_code().cloned().or_else(|| Some(Code::labelled(implementation, glob.full_name(), prototype))),
        );
    }
    if is_core {
        glob.set_code(crate::builtins::keywords::as_sub(&glob));
    }
    ip.overloads_deref |= glob.name().bytes().starts_with(b"(") && glob.name().bytes().ends_with(b"{}");
    if core::ptr::eq(package, ip.main) && !glob.name().bytes().iter().any(u8::is_ascii_lowercase) {
        specials::initialize(ip, &glob);
    }
    Some(glob)
}

pub(crate) fn glob_io(ip: &mut Interp, glob: &Glob) -> Io {
    glob.io().unwrap_or_else(|| {
        let io = Io::unblessed();
        io.set_class(class::named(ip, &"IO::File".into()));
        glob.set_io(Some(io.clone()));
        io
    })
}

pub(crate) fn define_natives(ip: &mut Interp, subs: &'static [NativeSub]) {
    for sub in subs {
        define(&glob(ip, sub.name), Code::native(sub, Value::UNDEF));
    }
}

/// Makes `code` the glob's sub. If one was only declared there, references to that one get the body too.
pub(crate) fn define(glob: &Glob, code: Code) {
    let stub = glob.code().filter(|old| !old.is_defined());
    stub.as_ref().inspect(|stub| stub.take_body_of(&code));
    glob.set_code(stub.or(Some(code)));
}

/// Warns that `new` replaces the sub `old`, which is called `name`.
pub(crate) fn report_redefinition(ip: &mut Interp, name: &Str, old: &Code, new: &Code) -> Res<()> {
    let values = old.constant_value().zip(new.constant_value());
    if values.is_some_and(|(old, new)| old.is_identical(new) || old.describe() == new.describe()) {
        Ok(())
    } else if old.is_constant() {
        warnings::warn_by_default(ip, Warning::Redefine, format_args!("Constant subroutine {name} redefined"))
    } else if old.is_defined() {
        ip.warn(Warning::Redefine, format_args!("Subroutine {name} redefined"))
    } else {
        Ok(())
    }
}

pub(crate) fn report_prototype_change(ip: &mut Interp, glob: &Glob, old: &Code, new: Option<Str>) -> Res<()> {
    let significant = |text: &Option<Str>| text.as_ref().map(|text| text.to_text().replace(char::is_whitespace, ""));
    let was = old.prototype();
    // A stub that `\&name` made has promised nothing.
    if significant(&was) == significant(&new) || (was.is_none() && !old.is_defined()) {
        return Ok(());
    }
    let show = |text: Option<Str>| text.map_or("none".into(), |text| Str::from(format_args!("({text})")));
    let (name, colon) = (glob.full_name(), if was.is_none() { ":" } else { "" });
    let (was, new) = (show(was), show(new));
    warnings::warn_by_default(
        ip,
        Warning::Prototype,
        format_args!("Prototype mismatch: sub {name}{colon} {was} vs {new}"),
    )
}

pub(crate) fn assign_glob(ip: &mut Interp, glob: &Glob, value: &Value) -> Res<()> {
    let held = value.as_ref().map(Scalar::stored).filter(|held| held.as_glob().is_some() && !held.is_reference());
    let sigil = if let Some(source) = held.unwrap_or(value).as_glob() {
        glob.replace_slots(source.share_slots());
        ip.has_aliased_stashes |= glob.shapes_classes();
        Sigil::Glob
    } else if let Some(format) = value.as_code().filter(|code| code.has(Flags::FORMAT)) {
        glob.slots().format.set(Some(format.clone()));
        return Ok(());
    } else if let Some(code) = value.as_code() {
        if let Some(old) = glob.code().filter(|old| !old.is(code)) {
            report_redefinition(ip, &glob.full_name(), &old, code)?;
            report_prototype_change(ip, glob, &old, code.prototype())?;
        }
        glob.set_code(Some(code.clone()));
        Sigil::Code
    } else if let Some(array) = value.as_array() {
        if glob.is(&ip.topic) {
            ip.replace_args(array.clone());
        }
        glob.replace_array(Some(array.clone()));
        Sigil::Array
    } else if let Some(hash) = value.as_hash() {
        ip.has_aliased_stashes |= glob.shapes_classes();
        glob.replace_hash(Some(hash.clone()));
        Sigil::Hash
    } else if let Some(io) = value.as_io() {
        glob.set_io(Some(io.clone()));
        return Ok(());
    } else if value.is_reference() {
        let cell = value.clone().into_thing().make_cell();
        cell.set_flag(Flags::EXPOSED, true);
        glob.replace_scalar(cell);
        Sigil::Scalar
    } else if value.is_undef() {
        return ip.warn(Warning::Misc, format_args!("Undefined value assigned to typeglob"));
    } else {
        let source = lookup_here(ip, &value.describe().to_text(), true);
        return source.map_or(Ok(()), |source| assign_glob(ip, glob, &source.into_thing()));
    };
    if !core::ptr::eq(ip.context().package, glob.package()) {
        glob.mark_imported(sigil);
    }
    Ok(())
}
