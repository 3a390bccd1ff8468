//! Finds the files that an image carries, at the paths where its program looks for them.
//!
//! An asset's name is relative to the script's folder. That folder is now wherever the program is, and is also
//! [`Asset::HOME`], under which its modules believe they are. A file that exists on disk is never hidden, but for the
//! program's own: reading that gives the script, if the image has it.

use crate::{CText, OsInterp, Plain, c_bytes};
use alloc::{vec, vec::Vec};
use libprt::{
    Interp, Str, Value,
    bytecode::image::{Asset, Blob},
};

pub enum Bundled<'a> {
    File(&'a Blob),
    /// The names in it.
    Folder(Vec<Str>),
}

/// Notes where the program is, before it can change its directory or `$0`.
pub fn locate_program(ip: &mut Interp) {
    if ip.assets.is_empty() {
        return;
    }
    let mut name = ip.global("0").unwrap_or_default().describe();
    if !name.bytes().contains(&b'/') && !exists(name.bytes()) {
        // It was found through `PATH`.
        // SAFETY: this entry is null or a C string.
        name = unsafe { c_bytes(libc::getauxval(libc::AT_EXECFN) as *const _) }.describe();
    }
    let (folder, leaf) =
        name.bytes().split_at(name.bytes().iter().rposition(|&byte| byte == b'/').map_or(0, |at| at + 1));
    let as_called = [real_path(&[folder, b".".as_slice()].concat()).as_slice(), b"/", leaf].concat();
    ip.program_paths = vec![as_called, real_path(name.bytes()), [Asset::HOME.as_bytes(), b"/-"].concat()];
    if named(&ip.assets, &[Asset::LIBRARY.as_bytes()], false).is_some() {
        let (folders, library) =
            (ip.glob("INC").array(), Str::from(format_args!("{}/{}", Asset::HOME, Asset::LIBRARY)));
        // Nothing has had the chance to tie the array.
        let _ = ip.array_splice(&folders, 0, 0, vec![library.into()]);
    }
}

/// What the image has at `path`.
#[inline]
pub fn find<'a>(ip: &'a Interp, path: &[u8]) -> Option<Bundled<'a>> {
    if ip.assets.is_empty() || path.is_empty() { None } else { search(ip, path) }
}

/// The absolute name of something that only the image has.
pub fn real_name(ip: &Interp, path: &[u8]) -> Option<Vec<u8>> {
    find(ip, path).filter(|_| !exists(path))?;
    let mut name = Vec::new();
    components(&absolute(path)).iter().for_each(|step| name.extend([b"/", *step].concat()));
    Some(name)
}

fn absolute(path: &[u8]) -> Vec<u8> {
    if path.starts_with(b"/") { path.into() } else { [&real_path(b"."), &b"/"[..], path].concat() }
}

#[cold]
fn search<'a>(ip: &'a Interp, path: &[u8]) -> Option<Bundled<'a>> {
    let is_relative = !path.starts_with(b"/");
    let absolute = absolute(path);
    let wanted = components(&absolute);
    if ip.program_paths.iter().any(|program| components(program) == wanted) {
        return named(&ip.assets, &[Asset::SCRIPT.as_bytes()], false);
    }
    let mut found = None;
    for program in &ip.program_paths {
        let mut home = components(program);
        home.pop();
        let shared = home.iter().zip(&wanted).take_while(|(ours, theirs)| ours == theirs).count();
        let mut name = vec![&b".."[..]; home.len() - shared];
        name.extend(&wanted[shared..]);
        found = found.or_else(|| named(&ip.assets, &name, false));
    }
    found.or_else(|| named(&ip.assets, &components(path), true).filter(|_| is_relative)).filter(|_| !exists(path))
}

/// The asset, or the folder of assets, whose name has these components. `assets` are sorted.
fn named<'a>(assets: &'a [Asset], name: &[&[u8]], only_portable: bool) -> Option<Bundled<'a>> {
    let mut prefix = Vec::new();
    name.iter().for_each(|part| prefix.extend([part, &b"/"[..]].concat()));
    let from = |start: &[u8]| {
        let later = assets.get(assets.partition_point(|asset| *asset.name < *start)..).unwrap_or_default();
        later.iter().filter(move |asset| asset.follows_current_folder || !only_portable)
    };
    let exact = prefix.strip_suffix(b"/").unwrap_or_default();
    if let Some(asset) = from(exact).next().filter(|asset| asset.name == exact) {
        return Some(Bundled::File(&asset.content));
    }
    let mut names: Vec<Str> = Vec::new();
    for inner in from(&prefix).map_while(|asset| asset.name.strip_prefix(prefix.as_slice())) {
        let first = inner.split(|&byte| byte == b'/').next().unwrap_or_default();
        let is_hidden = first == b".." || (prefix.is_empty() && first.starts_with(b"."));
        if !is_hidden && names.last().is_none_or(|last| last.bytes() != first) {
            names.push(Str::new(first, false));
        }
    }
    (!names.is_empty()).then_some(Bundled::Folder(names))
}

/// The steps of a path, with `.` and as many `..` as possible taken out.
#[inline(never)]
pub fn components(path: &[u8]) -> Vec<&[u8]> {
    let mut steps: Vec<&[u8]> = Vec::new();
    for step in path.split(|&byte| byte == b'/') {
        match step {
            b"" | b"." => {}
            b".." if path.starts_with(b"/") || steps.last().is_some_and(|&last| last != b"..") => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps
}

fn exists(path: &[u8]) -> bool {
    // SAFETY: the path is a C string, and the structure is writable.
    unsafe { libc::lstat(CText::new(path).as_ptr(), &mut libc::stat::zeroed()) == 0 }
}

/// Empty if there is no such file.
#[inline(never)]
fn real_path(path: &[u8]) -> Vec<u8> {
    let mut buffer = [0u8; libc::PATH_MAX as usize];
    // SAFETY: the buffer has the size that the call requires, and the result is null or a C string within it.
    let resolved: Value = unsafe { c_bytes(libc::realpath(CText::new(path).as_ptr(), buffer.as_mut_ptr().cast())) };
    resolved.as_str().map_or(&[][..], Str::bytes).into()
}
