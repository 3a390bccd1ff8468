//! Finds the sub that `$invocant->name` calls, and remembers it at the call site.

use crate::{Class, Code, Interp, Res, Str, Value, call, class, die, symbols, value::Mutable};
use alloc::vec::Vec;
use core::{cell::Cell, ptr};

/// What a call site has found in one generation, for the first few classes that it has seen.
#[derive(Default)]
pub(crate) struct MethodCache {
    generation: Cell<u64>,
    found: Mutable<Vec<(&'static Class, Code)>>,
    /// The last invocant that was a class's name, and its method.
    by_name: Mutable<Option<(Value, Code)>>,
}

impl MethodCache {
    const MAX_CLASSES: usize = 8;

    #[inline(always)]
    fn is_current(&self, generation: u64) -> bool {
        self.generation.get() == generation
    }

    /// The borrow falls under the rule of `Mutable::view`.
    #[inline(always)]
    pub fn find(&self, invocant: &Value, generation: u64) -> Option<&Code> {
        if !self.is_current(generation) {
            return None;
        }
        match (invocant.referent(), self.by_name.view()) {
            (Some(header), _) => self.get(header.class()?),
            (None, Some((name, code))) if name.is_identical(invocant) => Some(code),
            _ => None,
        }
    }

    #[inline(always)]
    fn get(&self, class: &'static Class) -> Option<&Code> {
        let mut unseen = self.found.view().as_slice();
        while let [(cached, code), rest @ ..] = unseen {
            if ptr::eq(*cached, class) {
                return Some(code);
            }
            unseen = rest;
        }
        None
    }

    fn fill(&self, class: &'static Class, code: &Code, generation: u64) {
        if self.generation.replace(generation) != generation {
            self.found.edit().clear();
            self.by_name.set(None);
        }
        if self.found.view().len() < Self::MAX_CLASSES && self.get(class).is_none() {
            self.found.edit().push((class, code.clone()));
        }
    }
}

/// The method `name` of the plain value `invocant`, by way of the caches alone.
#[inline(never)]
pub(crate) fn known_method<'a>(
    ip: &mut Interp,
    invocant: &Value,
    name: &Value,
    cache: Option<&'a MethodCache>,
) -> Option<&'a Code> {
    let generation = ip.mailbox.generation();
    let class = match invocant.as_str() {
        Some(name) => class::interned(ip, crate::Key::view(name.as_value())?)
            .filter(|class| class.is_no_handle_at.get() == generation && !name.is_empty())?,
        None => invocant.referent()?.class().or_else(|| invocant.as_glob()?.io()?.class())?,
    };
    let code = cache.filter(|cache| cache.is_current(generation)).and_then(|cache| cache.get(class)).or_else(|| {
        let code = class.cached_method(crate::Key::view(name)?)?.as_code().filter(|code| code.is_defined())?;
        cache.inspect(|cache| cache.fill(class, code, generation));
        Some(code)
    })?;
    if let Some(cache) = cache.filter(|_| !invocant.is_reference()) {
        cache.by_name.set(Some((invocant.clone(), code.clone())));
    }
    Some(code)
}

/// The method `name` of the value at `base` on the list stack.
pub(crate) fn resolve(ip: &mut Interp, base: usize, name: &Value) -> Res<Code> {
    resolve_at_site(ip, base, name, None)
}

pub(crate) fn resolve_at_site(ip: &mut Interp, base: usize, name: &Value, cache: Option<&MethodCache>) -> Res<Code> {
    if let Some(code) = name.as_code() {
        return Ok(code.clone());
    }
    let name = ip.string(name)?;
    let Some(place) = ip.stack.get(base).cloned() else {
        die!(ip, "Can't call method \"{name}\" without a package or object reference")
    };
    let invocant = ip.load(place.place())?;
    // Programs ask `isa` and `can` of arbitrary data, and a class is never freed, so none is made for that.
    if matches!(name.bytes(), b"isa" | b"can") && invocant.as_str().is_some_and(|text| is_unknown(ip, text)) {
        let universal = class::named(ip, &"UNIVERSAL".into());
        if let Some(code) = class::find_method(ip, universal, &name)? {
            return Ok(code);
        }
    }
    let own_class = class_of(ip, &invocant, base, &name)?;
    let text = name.to_text();
    let (class, method, is_super) = match prt_bytecode::name::split(&text) {
        None => (own_class, name.clone(), false),
        Some(("SUPER", method)) => (ip.context().package, method.into(), true),
        Some((package, method)) => {
            let base_name = package.strip_suffix("::SUPER");
            (class::named(ip, &base_name.unwrap_or(package).into()), method.into(), base_name.is_some())
        }
    };
    let find = |ip: &mut Interp, name: &Str| {
        if !is_super {
            return class::find_method(ip, class, name);
        }
        let classes = class::ancestry(ip, class)?;
        Ok(class::search(ip, &classes[1..], name)?.and_then(|glob| glob.code()))
    };
    let mut found = find(ip, &method)?;
    if found.is_none()
        && let Some(file) = implicit_module(class)
    {
        ip.require(&file.into())?;
        found = find(ip, &method)?;
    }
    if let Some(code) = found.as_ref().filter(|code| code.is_defined()) {
        cache.inspect(|cache| cache.fill(own_class, code, ip.mailbox.generation()));
        return Ok(code.clone());
    }
    if let Some(stub) = found {
        let stub_name = stub.name();
        let owner = prt_bytecode::name::split(&stub_name.to_text())
            .map_or(class, |(package, _)| class::named(ip, &package.into()));
        return Ok(autoloader(ip, owner, &method)?.unwrap_or(stub));
    }

    if let Some(autoload) = find(ip, &"AUTOLOAD".into())?.filter(Code::is_defined) {
        let infix = if is_super { "::SUPER::" } else { "::" };
        return call::announce_autoload(ip, autoload, format_args!("{}{infix}{method}", class.name()).into());
    }
    let package = class.name();
    if class::stash(ip, class, false).is_some() {
        die!(ip, "Can't locate object method \"{method}\" via package \"{package}\"");
    }
    die!(
        ip,
        "Can't locate object method \"{method}\" via package \"{package}\" (perhaps you forgot to load \"{package}\"?)"
    )
}

/// Whether `name` is neither a class's nor a handle's.
fn is_unknown(ip: &mut Interp, name: &Str) -> bool {
    let text = name.to_text();
    !text.is_empty()
        && ip.class_names.stored(&name.clone().into()).is_none()
        && [&text, &[&text, "::"].concat()[..]].iter().all(|glob| symbols::lookup_here(ip, glob, false).is_none())
}

/// The file of a class that programs use without loading it.
fn implicit_module(class: &Class) -> Option<&'static str> {
    match class.name().bytes() {
        b"IO::File" => Some("IO/File.pm"),
        b"version" => Some("version.pm"),
        _ => None,
    }
}

/// The class's `AUTOLOAD`, told that it stands in for `method`.
pub(crate) fn autoloader(ip: &mut Interp, class: &'static Class, method: &Str) -> Res<Option<Code>> {
    let autoload = class::find_method(ip, class, &"AUTOLOAD".into())?.filter(Code::is_defined);
    autoload
        .map(|code| call::announce_autoload(ip, code, format_args!("{}::{method}", class.name()).into()))
        .transpose()
}

/// The class of an object, a handle or a name. A handle at `base` is replaced by a reference to its glob.
fn class_of(ip: &mut Interp, invocant: &Value, base: usize, method: &Str) -> Res<&'static Class> {
    if let Some(class) = invocant.referent().and_then(|header| header.class()) {
        return Ok(class);
    }
    if invocant.is_undef() {
        die!(ip, "Can't call method \"{method}\" on an undefined value");
    }
    let held = invocant.as_ref().map_or(invocant, crate::Scalar::stored);
    let name = invocant.describe();
    let glob = match held.as_glob() {
        Some(glob) => Some(glob.clone()),
        None if invocant.is_reference() => None,
        None if name.is_empty() => die!(ip, "Can't call method \"{method}\" without a package or object reference"),
        None => symbols::lookup_here(ip, &name.to_text(), false),
    };
    if let Some((class, glob)) = glob.and_then(|glob| Some((glob.io()?.class()?, glob))) {
        if let Some(slot) = ip.stack.get_mut(base).filter(|_| !invocant.is_reference()) {
            *slot = glob.into_reference();
        }
        return Ok(class);
    }
    if invocant.is_reference() {
        die!(ip, "Can't call method \"{method}\" on unblessed reference");
    }
    let class = class::named(ip, &name);
    class.is_no_handle_at.set(ip.mailbox.generation());
    Ok(class)
}
