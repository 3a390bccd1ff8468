//! Finds and reads the source that `require` or `do` names (perlfunc, "require").

use crate::{
    hooks::{self, Answer},
    os,
};
use alloc::{borrow::Cow, format, string::String, vec::Vec};
use libprt::{Interp, Res, Scalar, Str, Value, Warning, die};
use prt_os::{
    Errno,
    bundled::{self, Bundled},
    read_file,
};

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

/// Looks among our own modules and then through `@INC`. If there is no such file, that sets `$!`, and a `require` dies.
pub fn find(ip: &mut Interp, name: &Str, done: Option<&Value>) -> Res<Option<Found>> {
    let wanted = name.bytes();
    if let Ok(at) = OWN_MODULES.binary_search_by_key(&wanted, |module| module.0.as_bytes()) {
        return Ok(Some(Found::at(wanted, OWN_MODULES[at].1.into())));
    }
    let is_path = matches!(wanted, [b'/', ..] | [b'.', b'/', ..] | [b'.', b'.', b'/', ..]);
    let mut search = Search {
        name,
        operand: done.unwrap_or(name.as_value()),
        is_required: done.is_none(),
        is_path,
        checked: Vec::new(),
        obstacle: None,
    };
    let found = if search.has_nul(ip, name, "pathname")? {
        search.obstacle = Some((Str::EMPTY, libc::ENOENT));
        None
    } else {
        search.run(ip)?
    };
    if found.is_none() {
        search.report(ip)?;
    }
    Ok(found)
}

struct Search<'a> {
    name: &'a Str,
    operand: &'a Value,
    is_required: bool,
    /// It starts at the root or the current folder, so of `@INC` only the hooks are asked.
    is_path: bool,
    checked: Vec<Value>,
    /// The path and the error that ended the search, since going on could load another version than was meant.
    obstacle: Option<(Str, i32)>,
}

impl Search<'_> {
    fn run(&mut self, ip: &mut Interp) -> Res<Option<Found>> {
        if let Some(found) = self.is_path.then(|| self.read(ip, self.name.bytes())).flatten() {
            return Ok(Some(found));
        }
        // A hook may change the array, and say in `$INC` where to go on.
        let (glob, mut index, mut added) = (ip.glob("INC"), 0, Vec::new());
        while self.obstacle.is_none() && (!added.is_empty() || index < ip.array_len(&glob.array())? as i64) {
            let place = match added.pop() {
                Some(place) => place,
                None => {
                    index += 1;
                    ip.array_get(&glob.array(), index - 1)?
                }
            };
            let answer = if !place.is_reference() {
                Answer::IsFolder
            } else {
                ip.scoped(|ip| {
                    ip.save_scalar(&glob);
                    glob.replace_scalar(Scalar::new((index - 1).into()));
                    let answer = hooks::ask(ip, &place, self.name, self.operand)?;
                    let last = ip.get(&glob.scalar())?;
                    index = if last.looks_like_number() { ip.int(&last)?.saturating_add(1).max(0) } else { 0 };
                    Ok(answer)
                })?
            };
            let found = match answer {
                Answer::IsFolder if !self.is_path => self.read_under(ip, &place)?,
                Answer::Source(found) => Some(found),
                Answer::Folders(folders) => {
                    for folder in folders.iter().rev().filter(|folder| !folder.is_undef()) {
                        added.push(ip.string(folder)?.into());
                    }
                    None
                }
                Answer::IsFolder | Answer::Nothing => None,
            };
            if found.is_some() {
                return Ok(found);
            }
            self.checked.push(place);
        }
        Ok(None)
    }

    fn read_under(&mut self, ip: &mut Interp, folder: &Value) -> Res<Option<Found>> {
        let folder = ip.string(folder)?;
        if self.has_nul(ip, &folder, "@INC entry")? {
            return Ok(None);
        }
        let path = [folder.bytes().strip_suffix(b"/").unwrap_or(folder.bytes()), b"/", self.name.bytes()].concat();
        Ok(self.read(ip, path.strip_prefix(b"./").unwrap_or(&path)))
    }

    /// A `.pmc` file stands in for the `.pm` file of the same name.
    fn read(&mut self, ip: &mut Interp, path: &[u8]) -> Option<Found> {
        if let Some(Bundled::File(asset)) = bundled::find(ip, path) {
            return Some(Found::at(path, asset.content(ip.services.unpack).ok()?.into_owned().into()));
        }
        let compiled = path.ends_with(b".pm").then(|| read_file(&[path, b"c"].concat()).ok()).flatten();
        let text = compiled.map_or_else(|| read_file(path), Ok).inspect_err(|&Errno(errno)| {
            ip.errno = errno;
            self.obstacle = matches!(errno, libc::EACCES | libc::EMFILE).then(|| (Str::new(path, false), errno));
        });
        text.ok().map(|text| Found::at(path, text.into()))
    }

    fn has_nul(&self, ip: &mut Interp, text: &Str, what: &str) -> Res<bool> {
        let has_nul = text.bytes().split_last().is_some_and(|(_, front)| front.contains(&0));
        if has_nul {
            let (user, shown) = (if self.is_required { "require" } else { "do" }, text.to_text().replace('\0', "\\0"));
            ip.warn(Warning::Syscalls, format_args!("Invalid \\0 character in {what} for {user}: {shown}"))?;
        }
        Ok(has_nul)
    }

    /// Says why nothing was found.
    fn report(self, ip: &mut Interp) -> Res<()> {
        let (name, text) = (self.name, self.name.to_text());
        if (!self.is_path && ip.errno != libc::EISDIR) || self.obstacle.is_some() {
            ip.errno = self.obstacle.as_ref().map_or(libc::ENOENT, |(_, errno)| *errno);
        }
        let errno = ip.errno;
        if !self.is_required {
            if !self.is_path && errno == libc::ENOENT && os::exists(name.bytes()) {
                ip.warn(
                    Warning::DotInInc,
                    format_args!("do \"{name}\" failed, '.' is no longer in @INC; did you mean do \"./{name}\"?"),
                )?;
            }
            ip.errno = errno;
            return Ok(());
        }
        match self.obstacle {
            Some((path, errno)) if path.is_empty() => {
                die!(ip, "Can't locate {}:   {}", text.replace('\0', "\\0"), Errno(errno))
            }
            Some((path, errno)) => die!(ip, "Can't locate {name}:   {path}: {}", Errno(errno)),
            None if self.is_path => die!(ip, "Can't locate {name}"),
            None => {}
        }
        let mut checked = Str::EMPTY;
        for place in &self.checked {
            checked.push_bytes(b" ");
            checked.push_str(&if place.is_undef() { Str::EMPTY } else { ip.string(place)? });
        }
        die!(ip, "Can't locate {name} in @INC{} (@INC entries checked:{checked})", advice(&text))
    }
}

/// What may be the reason that the file of this name is missing.
fn advice(name: &str) -> String {
    let is_word = |part: &str| !part.is_empty() && part.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    match name.rsplit_once('.') {
        Some((stem, "pm")) if stem.split('/').all(is_word) && !stem.starts_with(char::is_numeric) => {
            format!(" (you may need to install the {} module)", stem.replace('/', "::"))
        }
        Some((_, "h")) => " (change .h to .ph maybe?) (did you run h2ph?)".into(),
        Some((_, "ph")) => " (did you run h2ph?)".into(),
        _ => String::new(),
    }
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
