//! `glob`: expanding braces, `~` and wildcards into file names, as csh does.

use crate::{assets, directory::Directory, ffi};
use alloc::{collections::BinaryHeap, vec, vec::Vec};
use core::cell::RefCell;
use libprt::{Args, Interp, Native, Op, OpSite, Res, Str, Value, Want};
use prt_os::{CText, Compact, Constants, OsInterp, constants};

pub const MARK: i32 = 0x8;
pub const NO_CHECK: i32 = 0x10;
pub const BRACE: i32 = 0x80;
pub const NO_MAGIC: i32 = 0x200;
pub const TILDE: i32 = 0x800;
pub const NO_CASE: i32 = 0x1000;
pub const ALPHABETIC: i32 = 0x2000;
pub const CSH: i32 = 0x2E80;

/// The same flags, as `File::Glob` names them.
pub const FLAGS: Constants = constants! {
    GLOB_ERR = 0x4 GLOB_MARK = 0x8 GLOB_NOCHECK = 0x10 GLOB_NOSORT = 0x20 GLOB_BRACE = 0x80 GLOB_NOMAGIC = 0x200
    GLOB_QUOTE = 0x400 GLOB_TILDE = 0x800 GLOB_NOCASE = 0x1000 GLOB_ALPHASORT = 0x2000 GLOB_CSH = 0x2E80
    GLOB_LIMIT = 0x4000 GLOB_ERROR = 0
};

pub fn glob(ip: &mut Interp, args: Args) -> Res<Value> {
    let pattern = ip.operand(args, 0);
    if pattern.is_reference()
        && let Some(name) = ip.overloaded(&pattern, "<>", Value::UNDEF)?
    {
        return Ok(name);
    }
    give_names(ip, args, &|ip| {
        let mut names = Vec::new();
        let pattern = ip.to_str(&pattern)?;
        if let Some(at) = memchr::memchr(0, pattern.bytes()) {
            let (before, after) = (pattern.slice(0..at), pattern.slice(at + 1..pattern.len()));
            ip.errno = libc::ENOENT;
            return ip
                .warn(
                    libprt::Warning::Syscalls,
                    format_args!("Invalid \\0 character in pattern for glob: {before}\\0{after}"),
                )
                .map(|()| names);
        }
        for word in split_words(pattern.bytes()) {
            expand(ip, &word, CSH, &mut names)?;
        }
        Ok(names)
    })
}

/// Gives all the names in list context. Otherwise each call gives the next, and then undef.
pub fn give_names(ip: &mut Interp, args: Args, find: &dyn Fn(&mut Interp) -> Res<Vec<Value>>) -> Res<Value> {
    let pending = args.cache().replace(Value::UNDEF);
    let mut names = match pending.as_native::<RefCell<vec::IntoIter<Value>>>() {
        Some(names) => names.take(),
        None => find(ip)?.into_iter(),
    };
    if args.want == Want::List {
        return Ok(ip.push_all(names));
    }
    Ok(names.next().inspect(|_| args.cache().set(Native::wrap(RefCell::new(names)))).into())
}

/// The patterns in `text`, which white space separates unless it is quoted.
fn split_words(text: &[u8]) -> Vec<Vec<u8>> {
    let (mut words, mut word, mut quote) = (Vec::new(), Vec::new(), None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => word.extend([byte].into_iter().chain(bytes.next())),
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() && bytes.clone().any(|later| later == byte) => quote = Some(byte),
            _ if quote.is_none() && byte.is_ascii_whitespace() => words.push(core::mem::take(&mut word)),
            _ => word.push(byte),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// The bytes of a pattern that no backslash escapes, with their positions.
fn unescaped(pattern: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut is_escaped = false;
    pattern.iter().copied().enumerate().filter(move |&(_, byte)| {
        let was_escaped = core::mem::replace(&mut is_escaped, false);
        is_escaped = !was_escaped && byte == b'\\';
        !was_escaped && !is_escaped
    })
}

fn has_wildcard(pattern: &[u8]) -> bool {
    unescaped(pattern).any(|(at, byte)| matches!(byte, b'*' | b'?') || (byte == b'[' && pattern[at..].contains(&b']')))
}

fn literal(pattern: &[u8]) -> Vec<u8> {
    let mut bytes = pattern.iter().copied();
    core::iter::from_fn(|| bytes.next().map(|byte| if byte == b'\\' { bytes.next().unwrap_or(byte) } else { byte }))
        .collect()
}

/// The positions of the first opening brace, of its own commas, and of its closing brace.
fn first_alternatives(pattern: &[u8]) -> Option<Vec<usize>> {
    let (mut marks, mut depth) = (Vec::new(), 0);
    for (at, byte) in unescaped(pattern) {
        depth += usize::from(byte == b'{');
        if depth == 1 && matches!(byte, b'{' | b',' | b'}') {
            marks.push(at);
            if byte == b'}' {
                return Some(marks);
            }
        }
        depth -= usize::from(byte == b'}' && depth > 0);
    }
    None
}

/// Adds the names for one pattern.
pub fn expand(ip: &mut Interp, pattern: &[u8], flags: i32, names: &mut Vec<Value>) -> Res<()> {
    ip.check_depth()?;
    if let Some(marks) = first_alternatives(pattern).filter(|_| flags & BRACE != 0 && pattern != b"{}") {
        let (before, after) = (&pattern[..marks[0]], &pattern[marks[marks.len() - 1] + 1..]);
        for pair in marks.windows(2) {
            expand(ip, &[before, &pattern[pair[0] + 1..pair[1]], after].concat(), flags, names)?;
        }
        return Ok(());
    }
    let pattern = if flags & TILDE != 0 { with_home(ip, pattern)? } else { pattern.to_vec() };
    let paths = matching_paths(ip, &pattern, flags);
    if paths.is_empty() && (flags & NO_CHECK != 0 || (flags & NO_MAGIC != 0 && !has_wildcard(&pattern))) {
        names.push(literal(&pattern).as_slice().into());
    }
    let sort_key =
        |path: &Vec<u8>| if flags & (ALPHABETIC | NO_CASE) != 0 { path.to_ascii_lowercase() } else { Vec::new() };
    // A heap sorts in a fraction of the code that a slice does.
    let mut sorted = BinaryHeap::new();
    paths.into_iter().for_each(|path| sorted.push((sort_key(&path), path)));
    for (_, mut path) in sorted.into_sorted_vec() {
        let is_directory = |status| ffi::is_kind(&status, libc::S_IFDIR);
        if flags & MARK != 0 && !path.ends_with(b"/") && ffi::stat(&CText::new(&path)).is_ok_and(is_directory) {
            path.push(b'/');
        }
        names.push(path.as_slice().into());
    }
    Ok(())
}

/// The pattern with a leading `~` or `~user` replaced by that home directory.
fn with_home(ip: &mut Interp, pattern: &[u8]) -> Res<Vec<u8>> {
    let Some(rest) = pattern.strip_prefix(b"~") else { return Ok(pattern.to_vec()) };
    let (user, rest) = rest.split_at(memchr::memchr(b'/', rest).unwrap_or(rest.len()));
    let home = if user.is_empty() {
        ip.environment_variable("HOME")?
    } else {
        const HOME_FIELD: usize = 7;
        let base = ip.height();
        ip.push(user.into());
        ip.call_op(Op::Getpwnam, &OpSite::default(), base, Want::List)?;
        let home = ip.pushed_since(base).get(HOME_FIELD).map(Value::describe);
        ip.truncate(base);
        home
    };
    let escaped = |home: Str| {
        home.bytes().iter().flat_map(|&byte| [b'\\', byte].into_iter().skip((byte == b'/').into())).collect()
    };
    Ok(home.map_or_else(|| pattern.to_vec(), |home| [escaped(home), rest.to_vec()].concat()))
}

fn matching_paths(ip: &Interp, pattern: &[u8], flags: i32) -> Vec<Vec<u8>> {
    let match_flags = libc::FNM_PERIOD | if flags & NO_CASE != 0 { libc::FNM_CASEFOLD } else { 0 };
    let mut paths = vec![Vec::new()];
    for (index, part) in pattern.split(|&byte| byte == b'/').enumerate() {
        if index > 0 {
            paths.iter_mut().for_each(|path| path.push(b'/'));
        }
        if !has_wildcard(part) {
            paths.iter_mut().for_each(|path| path.extend(literal(part)));
            continue;
        }
        let part = CText::new(part);
        for parent in core::mem::take(&mut paths) {
            for name in Directory::open(ip, &CText::joined(&[&parent, b"."])).into_iter().flatten() {
                if ffi::fnmatch(part.pointer(), CText::new(name.bytes()).pointer(), match_flags) == 0 {
                    paths.push([&parent, name.bytes()].concat());
                }
            }
        }
    }
    paths.retain(|path| !path.contains(&0) && assets::status(ip, &CText::new(path), true).is_ok());
    paths
}
