//! Finds and reads the source that `require` or `do` names (perlfunc, "require").

use crate::{hooks, os};
use alloc::{borrow::Cow, string::String, vec::Vec};
use libprt::{Interp, Res, Str, Value};
use prt_os::bundled::{self, Bundled};

/// The files under `opgroups/*/lib`, sorted by name.
static OWN_MODULES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// The `require` name and the source of each Perl module that prt carries.
pub fn own_modules() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    OWN_MODULES.iter().copied()
}

pub struct Found {
    /// What messages call it.
    pub path: Vec<u8>,
    /// Its entry in `%INC`.
    pub origin: Value,
    pub text: Cow<'static, [u8]>,
}

impl Found {
    fn at(path: &[u8], text: Cow<'static, [u8]>) -> Self {
        Self { path: path.into(), origin: path.into(), text }
    }
}

/// Looks among our own modules and then through `@INC`. Sets `$!` if there is no such file.
pub fn find(ip: &mut Interp, name: &Str) -> Res<Option<Found>> {
    let wanted = name.bytes();
    if let Ok(at) = OWN_MODULES.binary_search_by_key(&wanted, |module| module.0.as_bytes()) {
        return Ok(Some(Found::at(wanted, OWN_MODULES[at].1.into())));
    }
    if matches!(wanted, [b'/', ..] | [b'.', b'/', ..] | [b'.', b'.', b'/', ..]) {
        return Ok(read(ip, wanted));
    }
    let places = ip.glob("INC").array();
    // A hook may change the array.
    let mut index = 0;
    while index < ip.array_len(&places)? {
        let place = ip.array_get(&places, index as i64)?;
        let found =
            if hooks::is_hook(ip, &place)? { hooks::ask(ip, place, name)? } else { read_under(ip, &place, wanted)? };
        if found.is_some() {
            return Ok(found);
        }
        index += 1;
    }
    ip.errno = libc::ENOENT;
    Ok(None)
}

fn read_under(ip: &mut Interp, folder: &Value, name: &[u8]) -> Res<Option<Found>> {
    let folder = ip.string(folder)?;
    let path = [folder.bytes().strip_suffix(b"/").unwrap_or(folder.bytes()), b"/", name].concat();
    let path = path.strip_prefix(b"./").unwrap_or(&path);
    let found = read(ip, path);
    if found.is_none() && ip.errno == libc::EACCES {
        // Going on could load another version than the one that was meant.
        let (name, path) = (Str::new(name, false), Str::new(path, false));
        libprt::die!(ip, "Can't locate {name}:   {path}: Permission denied");
    }
    Ok(found)
}

fn read(ip: &mut Interp, path: &[u8]) -> Option<Found> {
    if let Some(Bundled::File(asset)) = bundled::find(ip, path) {
        return Some(Found::at(path, asset.content().ok()?.into_owned().into()));
    }
    os::read_file(path).map(|text| Found::at(path, text.into())).map_err(|errno| ip.errno = errno).ok()
}

/// The text, if it is in UTF-16: with a byte-order mark, or starting with two ASCII characters.
pub fn from_utf16(text: &[u8]) -> Option<String> {
    let (unit, body): (fn([u8; 2]) -> u16, _) = match text {
        // UTF-32, which the parser refuses.
        [0xFF, 0xFE, 0, 0, ..] => return None,
        [0xFF, 0xFE, body @ ..] => (u16::from_le_bytes, body),
        [0xFE, 0xFF, body @ ..] => (u16::from_be_bytes, body),
        [1..=0xFF, 0, 1..=0xFF, 0, ..] => (u16::from_le_bytes, text),
        [0, 1..=0xFF, 0, 1..=0xFF, ..] => (u16::from_be_bytes, text),
        _ => return None,
    };
    let characters = char::decode_utf16(body.as_chunks().0.iter().copied().map(unit));
    Some(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}
