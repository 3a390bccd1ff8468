//! `glob`: expanding braces, `~` and wildcards into file names, as csh does.

use crate::{assets, directory::Directory, ffi};
use alloc::{vec, vec::Vec};
use core::{cell::RefCell, ffi::c_void};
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
        for word in &split_words(pattern.bytes()) {
            expand(ip, word.bytes(), CSH, &mut names)?;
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
fn split_words(mut text: &[u8]) -> Vec<Str> {
    let (mut words, mut word, mut quote) = (Vec::new(), Str::EMPTY, None);
    loop {
        let byte = text.split_off_first().copied();
        match byte {
            Some(b'\\') => {
                append(&mut word, b"\\");
                append(&mut word, text.split_off(..1).unwrap_or_default());
            }
            Some(_) if quote == byte => quote = None,
            Some(mark @ (b'"' | b'\'')) if quote.is_none() && text.contains(&mark) => quote = byte,
            Some(byte) if quote.is_some() || !byte.is_ascii_whitespace() => append(&mut word, &[byte]),
            _ if !word.is_empty() => words.push(core::mem::take(&mut word)),
            Some(_) => {}
            None => return words,
        }
    }
}

#[inline(never)]
fn append(text: &mut Str, bytes: &[u8]) {
    text.push_chars(bytes, false);
}

#[inline(never)]
fn joined(parts: &[&[u8]]) -> Str {
    let mut text = Str::EMPTY;
    for part in parts {
        append(&mut text, part);
    }
    text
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

/// Appends the pattern without its escapes.
fn append_literal(text: &mut Str, mut pattern: &[u8]) {
    while let [b'\\', byte, rest @ ..] | [byte, rest @ ..] = pattern {
        append(text, &[*byte]);
        pattern = rest;
    }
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
            expand(ip, joined(&[before, &pattern[pair[0] + 1..pair[1]], after]).bytes(), flags, names)?;
        }
        return Ok(());
    }
    let at_home = if flags & TILDE != 0 { with_home(ip, pattern)? } else { None };
    let pattern = at_home.as_ref().map_or(pattern, Str::bytes);
    let (mut paths, first) = (candidates(ip, pattern, flags), names.len());
    sort(&mut paths, flags & (ALPHABETIC | NO_CASE) != 0);
    for path in &mut paths {
        let name = CText::new(path.bytes());
        if path.bytes().contains(&0) || assets::status(ip, &name, true).is_err() {
            continue;
        }
        let is_directory = |status| ffi::is_kind(&status, libc::S_IFDIR);
        if flags & MARK != 0 && !path.bytes().ends_with(b"/") && ffi::stat(&name).is_ok_and(is_directory) {
            append(path, b"/");
        }
        names.push(core::mem::take(path).into());
    }
    if names.len() == first && (flags & NO_CHECK != 0 || (flags & NO_MAGIC != 0 && !has_wildcard(pattern))) {
        let mut name = Str::EMPTY;
        append_literal(&mut name, pattern);
        names.push(name.into());
    }
    Ok(())
}

/// The C library's sort adds nothing to the size of a built program.
fn sort(paths: &mut [Str], ignores_case: bool) {
    unsafe extern "C" fn compare(left: *const c_void, right: *const c_void, ignores_case: *mut c_void) -> i32 {
        // SAFETY: `qsort_r` passes two of the paths.
        let (left, right) = unsafe { ((*left.cast::<Str>()).bytes(), (*right.cast::<Str>()).bytes()) };
        let letters = |path| <[u8]>::iter(path).map(u8::to_ascii_lowercase);
        let by_letter = if ignores_case.is_null() { 0 } else { letters(left).cmp(letters(right)) as i32 };
        if by_letter == 0 { left.cmp(right) as i32 } else { by_letter }
    }
    let context = core::ptr::without_provenance_mut(ignores_case.into());
    // SAFETY: the count and size are the slice's, and a Rust value may be moved as bytes.
    unsafe { libc::qsort_r(paths.as_mut_ptr().cast(), paths.len(), size_of::<Str>(), Some(compare), context) }
}

/// The pattern with a leading `~` or `~user` replaced by that home directory.
fn with_home(ip: &mut Interp, pattern: &[u8]) -> Res<Option<Str>> {
    let Some(rest) = pattern.strip_prefix(b"~") else { return Ok(None) };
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
    let (Some(home), mut escaped) = (home, Str::EMPTY) else { return Ok(None) };
    for &byte in home.bytes() {
        append(&mut escaped, &[b'\\', byte][usize::from(byte == b'/')..]);
    }
    append(&mut escaped, rest);
    Ok(Some(escaped))
}

/// The paths that fit the pattern, if they exist.
fn candidates(ip: &Interp, pattern: &[u8], flags: i32) -> Vec<Str> {
    let match_flags = libc::FNM_PERIOD | if flags & NO_CASE != 0 { libc::FNM_CASEFOLD } else { 0 };
    let (mut paths, mut separator) = (vec![Str::EMPTY], &b""[..]);
    for part in pattern.split(|&byte| byte == b'/') {
        let (is_wild, wanted) = (has_wildcard(part), CText::new(part));
        for parent in &mut core::mem::take(&mut paths) {
            append(parent, separator);
            if !is_wild {
                append_literal(parent, part);
                paths.push(core::mem::take(parent));
            } else if let Ok(directory) = Directory::open(ip, &CText::joined(&[parent.bytes(), b"."])) {
                for name in directory {
                    if ffi::fnmatch(wanted.pointer(), CText::new(name.bytes()).pointer(), match_flags) == 0 {
                        paths.push(joined(&[parent.bytes(), name.bytes()]));
                    }
                }
            }
        }
        separator = b"/";
    }
    paths
}
