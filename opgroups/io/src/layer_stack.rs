//! Pushing and popping layers by name, and the layers that are written in Perl.
//!
//! Pushing one of those moves the handle's stream to a hidden handle below it. The handle then reads and writes by
//! calling the layer's object, whose methods `lib/PerlIO/via.pm` describes.

use crate::{
    handle::Handle,
    layers::{Encoding, Layers},
    state::State,
    stream::{Buffering, Device, Stream},
    target::Target,
};
use alloc::{rc::Rc, vec, vec::Vec};
use libprt::{Glob, Interp, Res, Str, Value, Want, Warning};
use prt_os::{Errno, Os, OsInterp};

pub struct PerlLayer {
    object: Value,
    name: Str,
    pub below: Rc<Handle>,
}

impl PerlLayer {
    #[inline(never)]
    pub fn call(&self, ip: &mut Interp, method: &str, args: &[Value]) -> Res<Value> {
        Ok(ip.call_method(method, &[core::slice::from_ref(&self.object), args].concat(), Want::Scalar)?.pop().into())
    }
}

/// What `use open` asks for in the running statement.
pub fn lexical(ip: &mut Interp, for_input: bool) -> Str {
    ip.hint(if for_input { "open<" } else { "open>" }).unwrap_or_default()
}

pub fn is_known(name: &[u8]) -> bool {
    matches!(
        name,
        b"perlio"
            | b"stdio"
            | b"scalar"
            | b"raw"
            | b"unix"
            | b"bytes"
            | b"utf8"
            | b"crlf"
            | b"pop"
            | b"encoding"
            | b"via"
    )
}

/// Takes the first name and argument off a list such as `:raw :encoding(UTF-16)`. The name is empty if there is none.
fn next_layer<'a>(list: &mut &'a [u8]) -> (&'a [u8], &'a [u8]) {
    let mut take = |wanted: &dyn Fn(&u8) -> bool| {
        list.split_off(..list.iter().take_while(|byte| wanted(byte)).count()).unwrap_or_default()
    };
    take(&|byte| *byte == b':' || byte.is_ascii_whitespace());
    let name = take(&|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let end = list.iter().position(|&byte| byte == b')').filter(|_| list.starts_with(b"("));
    let argument = end.and_then(|end| list.split_off(..=end)?.get(1..end));
    (name, argument.unwrap_or_default())
}

/// Warns of a list that is malformed or names an unknown layer, before anything has been changed.
pub fn check(ip: &mut Interp, mut list: &[u8]) -> Res<Os<()>> {
    loop {
        match (next_layer(&mut list).0, list.first()) {
            ([], None) => return Ok(Ok(())),
            ([], Some(&stray)) => {
                let (stray, list) = (char::from(stray), Str::new(list, false));
                ip.warn(
                    Warning::Layer,
                    format_args!("Invalid separator character '{stray}' in PerlIO layer specification {list}"),
                )?;
                return Ok(Err(Errno::INVALID));
            }
            (name, _) if is_known(name) => {}
            (name, _) => {
                ip.warn(Warning::Layer, format_args!("Unknown PerlIO layer \"{}\"", Str::new(name, false)))?;
                return Ok(Err(Errno::NOT_FOUND));
            }
        }
    }
}

/// Applies a list that has passed [`check`] to an open handle. Gives false after setting `$!`.
pub fn apply(ip: &mut Interp, handle: &Handle, mut list: &[u8]) -> Res<bool> {
    loop {
        let ((name, argument), mut layers) = (next_layer(&mut list), handle.stream().layers());
        match name {
            b"" => return Ok(true),
            b"raw" | b"unix" => {
                while pop(ip, handle)? {}
                layers = Layers { is_bare: layers.is_bare || name == b"unix", ..Layers::default() };
            }
            b"perlio" => layers.is_bare = false,
            b"bytes" | b"utf8" => layers.utf8 = name == b"utf8",
            b"crlf" => layers.crlf = true,
            b"pop" if layers.encoding.is_some() => (layers.encoding, layers.utf8) = (None, false),
            b"pop" if layers.crlf => layers.crlf = false,
            b"pop" if pop(ip, handle)? => continue,
            b"pop" => layers.is_bare = true,
            b"encoding" if Encoding::named(argument).is_some() => {
                (layers.encoding, layers.utf8) = (Encoding::named(argument), true)
            }
            b"encoding" | b"via" if push(ip, handle, name, argument)? => continue,
            b"encoding" | b"via" => return Ok(false),
            _ => {}
        }
        handle.stream().set_layers(layers);
    }
}

#[cold]
fn push(ip: &mut Interp, handle: &Handle, kind: &[u8], argument: &[u8]) -> Res<bool> {
    let (kind, error) = (Str::new(kind, false), ip.global("@")?);
    ip.require(&format_args!("PerlIO/{kind}.pm").into())?;
    ip.set_error(error)?;
    let glob = Glob::new(ip.context().package, handle.stream().name.clone());
    let (below, access) = (Target::vivified(ip, &glob).handle, handle.stream().access);
    State::of(ip).register(&below);
    core::mem::swap(&mut *handle.stream(), &mut *below.stream());
    let mode = if access.appends {
        "a"
    } else if access.reads {
        if access.writes { "r+" } else { "r" }
    } else {
        "w"
    };
    let args = [Str::from(format_args!("PerlIO::{kind}")).into(), argument.into(), glob.into_reference(), mode.into()];
    let pushed = ip.call_method("_push", &args, Want::List);
    let Ok([object, name, is_utf8]) = pushed.as_deref() else {
        core::mem::swap(&mut *handle.stream(), &mut *below.stream());
        return pushed.map(|_| false);
    };
    let layer = PerlLayer { object: object.clone(), name: name.describe(), below };
    let mut stream = Stream::new(Device::Layer(Rc::new(layer)), access);
    stream.buffering = Buffering::None;
    stream.set_layers(Layers { utf8: is_utf8.truth() == Some(true), ..Layers::default() });
    *handle.stream() = stream;
    Ok(true)
}

/// Removes the top layer if it is written in Perl, and says whether it was.
pub fn pop(ip: &mut Interp, handle: &Handle) -> Res<bool> {
    let Some(layer) = handle.layer() else { return Ok(false) };
    let unread = handle.stream().unread().into();
    let raw = layer.call(ip, "_pop", &[unread])?.describe();
    let mut below = core::mem::take(&mut *layer.below.stream());
    below.push_back(raw.bytes());
    *handle.stream() = below;
    Ok(true)
}

/// The layers above the file itself, lowest first.
pub fn names(handle: &Handle) -> Vec<Str> {
    let layers = handle.stream().layers();
    let mut names = handle.layer().map_or(vec![], |layer| {
        let mut names = names(&layer.below);
        names.push(layer.name.clone());
        names.extend((layers.utf8 && layers.crlf).then(|| "utf8".into()));
        names
    });
    names.extend(layers.names());
    names
}
