//! Reads a compiled file's strings for the names of modules that it may load under a computed name.
//!
//! A name counts if the file is likely to load it: a library mentions many classes only to recognise their objects.

use libprt::{
    Group,
    bytecode::{Body, Constant, PoolEntry, Step},
};
use prt_eval::Record;

#[derive(Debug, PartialEq)]
pub enum Mention {
    /// What `require` would ask for.
    File(Vec<u8>),
    /// Any module under this folder of a library.
    Namespace(Vec<u8>),
    /// A Perl file, from the script's folder.
    Nearby(Vec<u8>),
}

/// What surrounds a string.
#[derive(Clone, Copy)]
struct Setting<'a> {
    /// The first part of the name of the file's module.
    family: &'a [u8],
    /// The file is the module at the top of that family.
    is_head: bool,
    /// The file is the script, or a module of its own.
    is_own: bool,
    /// The file has a computed `require` or a string `eval`.
    loads: bool,
    /// The string is in a `use` statement or at the file's top level, where `parent` and `extends` are.
    is_declaration: bool,
}

/// Calls `report` with each mention, and whether it counts even in a program that computes no `require`.
pub fn scan(record: &Record, is_own: bool, report: &mut dyn FnMut(Mention, bool)) {
    let name = record.name.as_deref().unwrap_or_default();
    let family = name.split(|&byte| byte == b'/' || byte == b'.').next().unwrap_or_default();
    // The namespaces of prt's own modules, such as `IO` and `B`, are shared by many that have nothing to do with them.
    let is_built_in = prt_eval::own_modules().any(|(module, _)| module.as_bytes() == name);
    let is_head = name.strip_suffix(b".pm") == Some(family) && (!is_built_in || family == b"Encode");
    let loads = record.needs.iter().any(|need| need.group == Group::Eval);
    // Encode loads its tables by name without the compiler, and `open` loads what its arguments call for.
    let (loads_quietly, names_layers) = (family == b"Encode", name != b"open.pm");
    for step in &record.steps {
        let Step::Sub(sub) = step else { continue };
        let Body::Ready(chunk) = &sub.body else { continue };
        let is_use = sub.name.ends_with("BEGIN");
        let setting = Setting { family, is_head, is_own, loads, is_declaration: is_use || sub.name.is_empty() };
        for entry in &chunk.constants {
            if let PoolEntry::Literal(Constant::Str(text)) = entry {
                mentions(&text.bytes, setting).into_iter().for_each(|mention| report(mention, is_use || loads_quietly));
                layer_modules(&text.bytes)
                    .into_iter()
                    .filter(|_| names_layers)
                    .for_each(|file| report(Mention::File(file.into()), true));
            }
        }
    }
}

fn mentions(text: &[u8], setting: Setting) -> Vec<Mention> {
    let Ok(text) = str::from_utf8(text) else { return Vec::new() };
    let text = ["require ", "use "].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
    let is_word =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if text.ends_with(".pm") || text.ends_with(".pl") {
        return match text.strip_prefix('/') {
            _ if text.contains(char::is_whitespace) => Vec::new(),
            Some(rest) if setting.is_own => vec![Mention::Nearby(rest.into())],
            None if text[..text.len() - 3].split('/').all(is_word) => vec![Mention::File(text.into())],
            _ => Vec::new(),
        };
    }
    let path = text.replace("::", "/");
    let (is_prefix, parts) =
        (path.ends_with('/'), path.strip_suffix('/').unwrap_or(&path).split('/').collect::<Vec<_>>());
    if !parts.iter().all(|part| is_word(part)) || !text.starts_with(|first: char| first.is_ascii_uppercase()) {
        return Vec::new();
    }
    let is_kin = setting.is_own || parts[0].as_bytes() == setting.family;
    let file = |parts: &[&str]| Mention::File((parts.join("/") + ".pm").into());
    let namespace = Mention::Namespace(parts.join("/").into());
    match parts.len() {
        1 if is_prefix && is_kin && (setting.is_own || setting.is_head) => vec![namespace],
        _ if is_prefix && parts.len() > 1 && (is_kin || setting.loads) => vec![namespace],
        _ if is_prefix || text.contains('/') => Vec::new(),
        1 if text.len() > 2 && setting.is_declaration && setting.is_own => vec![file(&parts)],
        1 => Vec::new(),
        // The last part may name a sub or a variable.
        len if is_kin => {
            let is_plug_ins = parts[len - 1].starts_with("Plugin") || parts[len - 1].starts_with("Command");
            let owner = (len > 2).then(|| file(&parts[..len - 1]));
            [file(&parts)].into_iter().chain(owner).chain(is_plug_ins.then_some(namespace)).collect()
        }
        _ if setting.loads || setting.is_declaration => vec![file(&parts)],
        _ => Vec::new(),
    }
}

/// The modules behind the I/O layers in `text`. The usual encodings need none, but one that is computed may.
fn layer_modules(text: &[u8]) -> Vec<String> {
    const USUAL: [&str; 8] = ["utf-8", "utf8", "utf-8-strict", "latin1", "latin-1", "iso-8859-1", "ascii", "us-ascii"];
    let mut files = Vec::new();
    for layer in str::from_utf8(text).unwrap_or_default().split(':').filter(|layer| layer.contains('(')) {
        let argument = |name: &str| Some(layer.trim().strip_prefix(name)?.trim_end_matches(')').trim());
        if argument("encoding(").is_some_and(|name| !USUAL.contains(&&*name.to_lowercase())) {
            files.push("PerlIO/encoding.pm".into());
        }
    }
    if let Some((_, rest)) = str::from_utf8(text).unwrap_or_default().split_once(":via(") {
        let class = rest.split(')').next().unwrap_or_default().replace("::", "/");
        files.extend(["PerlIO/via.pm".into(), format!("PerlIO/via/{class}.pm"), format!("{class}.pm")]);
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_counts_its_kin_and_what_it_declares() {
        let inside = Setting { family: b"URI", is_head: true, is_own: false, loads: false, is_declaration: false };
        let file = |name: &str| Mention::File(name.into());
        assert_eq!(mentions(b"URI::", inside), [Mention::Namespace("URI".into())]);
        assert_eq!(mentions(b"URI::file::new", inside), [file("URI/file/new.pm"), file("URI/file.pm")]);
        assert_eq!(mentions(b"IO::Socket", Setting { is_declaration: true, ..inside }), [file("IO/Socket.pm")]);
        assert_eq!(mentions(b"lib/util.pl", inside), [file("lib/util.pl")]);
        for text in ["IO::Socket", "Test::", "Socket", "main::", "see a.pm", "/x.pl", ""] {
            assert_eq!(mentions(text.as_bytes(), inside), [], "{text}");
        }
    }
}
