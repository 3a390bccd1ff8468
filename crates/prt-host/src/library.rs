//! Loads op groups from shared libraries, embedded or on disk.
//!
//! A library exports two C functions, which [`crate::bare_group!`] defines. `prt_fingerprint` is checked before any
//! Rust type crosses the boundary. `prt_group` then takes the host's heap and gives the group. It is never unloaded.

use crate::{Heap, payload::Payload, process};
use alloc::{format, string::String, vec::Vec};
use core::{ffi::CStr, mem};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use libprt::{OpGroup, Str};
use prt_os::{Errno, Fd};

/// The variable that lists folders of groups, with colons between them.
pub const SEARCH_PATH: &str = "PRT_GROUP_PATH";

/// A group, and what `use opgroup` calls it.
pub type Named = (&'static str, &'static OpGroup);

pub fn is_group_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

pub fn file_name(group: &str) -> String {
    format!("libprt_{group}.so")
}

/// What a runtime has in common with the groups that it loads.
#[derive(Clone, Copy)]
pub struct Loader {
    pub fingerprint: u64,
    pub heap: &'static Heap,
    /// The outside groups that are linked in.
    pub linked: &'static [Named],
}

impl Loader {
    /// Loads each of `groups` that is not linked in: from the payload, or else from disk. An error names the group.
    pub fn load(&self, groups: &[&str], payload: Option<Payload>) -> Result<Vec<Named>, Str> {
        // The dynamic linker knows a library by its path, so no descriptor's number may be reused until all are loaded.
        let mut memory_files = Vec::new();
        let mut loaded = Vec::from(self.linked);
        for &name in groups.iter().filter(|&&name| self.linked.iter().all(|linked| linked.0 != name)) {
            let result = match payload.and_then(|payload| payload.library(name)) {
                Some(library) => self.load_embedded(name, library, 0, &mut memory_files),
                None => self.load_from_disk(name),
            };
            loaded.push(result.map_err(|why| Str::from(format_args!("cannot load the op group '{name}': {why}")))?);
        }
        Ok(loaded)
    }

    /// Loads a library from its bytes, by way of a descriptor that it adds to `files`.
    /// Libraries whose descriptors are not open together need different `turn`s, to tell their paths apart.
    pub fn load_embedded(&self, name: &str, library: &[u8], turn: usize, files: &mut Vec<Fd>) -> Result<Named, Str> {
        let file = Fd::in_memory(library).map_err(|errno| Str::from(format_args!("{errno}")))?;
        let path = format!("/proc/self/fd/{}{}", "./".repeat(turn), file.number());
        files.push(file);
        let advice = "Embedded groups need /proc; a program built with --static does not";
        self.open(name, path.as_bytes()).map_err(|why| format_args!("{why}. {advice}").into())
    }

    fn load_from_disk(&self, name: &str) -> Result<Named, Str> {
        let advice = "nor beside the executable (see 'prt groups --export')";
        let (path, _) = find(name)?
            .ok_or_else(|| Str::from(format_args!("libprt_{name}.so is neither in {SEARCH_PATH} {advice}")))?;
        self.open(name, &path)
    }

    fn open(&self, name: &str, path: &[u8]) -> Result<Named, Str> {
        let shown = Str::new(path, false);
        let refuse = |why: &str| Str::from(format_args!("{shown} {why}"));
        let path = str::from_utf8(path).map_err(|_| refuse("cannot be loaded from a path that is not UTF-8"))?;
        // SAFETY: loading runs the library's own code, which is as trusted as the program that asks for it.
        let library = match unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) } {
            Ok(library) => library,
            Err(libloading::Error::DlOpen { source }) => return Err(format_args!("{source}").into()),
            Err(_) => return Err(refuse("cannot be loaded")),
        };
        // SAFETY: these are the signatures that `bare_group!` gives the two names. The second is called only once the
        // fingerprint shows that both sides lay out their types alike.
        let loaded = unsafe {
            let fingerprint = library.get::<extern "C" fn() -> u64>(c"prt_fingerprint");
            let entry = library.get::<extern "C" fn(&'static Heap) -> &'static Named>(c"prt_group");
            let (Ok(fingerprint), Ok(entry)) = (fingerprint, entry) else { return Err(refuse("is not an op group")) };
            if fingerprint() != self.fingerprint {
                return Err(refuse("comes from another build of prt"));
            }
            *entry(self.heap)
        };
        if loaded.0 != name {
            return Err(refuse("holds another group"));
        }
        mem::forget(library);
        Ok(loaded)
    }
}

/// The path and the bytes of a library.
pub type OnDisk = (Vec<u8>, Vec<u8>);

/// Looks for a group's library in [`SEARCH_PATH`], and then beside the executable.
pub fn find(group: &str) -> Result<Option<OnDisk>, Str> {
    unsafe extern "C" {
        /// Gives null in a program that runs with privileges which its user lacks.
        fn secure_getenv(name: *const core::ffi::c_char) -> *const core::ffi::c_char;
    }
    // SAFETY: the name ends in a NUL, and the result is null or a C string that stays while this runs.
    let listed =
        unsafe { secure_getenv(c"PRT_GROUP_PATH".as_ptr()).as_ref().map(|text| CStr::from_ptr(text).to_bytes()) };
    let executable = process::executable().unwrap_or_default();
    let beside = executable.iter().rposition(|&byte| byte == b'/').map(|slash| &executable[..=slash]);
    // An empty entry does not mean the current directory, as it would in `PATH`.
    let folders = listed.unwrap_or_default().split(|&byte| byte == b':').filter(|folder| !folder.is_empty());
    for folder in folders.chain(beside).filter(|_| is_group_name(group)) {
        let path = [folder.strip_suffix(b"/").unwrap_or(folder), b"/", file_name(group).as_bytes()].concat();
        let shown = Str::new(&path, false);
        match prt_os::read_file(&path) {
            Ok(library) if is_whole_elf(&library) => return Ok(Some((path, library))),
            Ok(_) => return Err(format_args!("{shown} is truncated, or is not a shared library").into()),
            Err(Errno(libc::ENOENT | libc::ENOTDIR)) => {}
            Err(errno) => return Err(format_args!("{shown}: {errno}").into()),
        }
    }
    Ok(None)
}

/// Whether a 64-bit ELF file reaches the end of its section table, which linkers put last. The dynamic linker does not
/// check, and touching a page that is missing from the file is fatal.
fn is_whole_elf(file: &[u8]) -> bool {
    let end = || {
        let header: &[u8; 64] = file.first_chunk().filter(|header| header.starts_with(b"\x7fELF"))?;
        let (table, count) = (u64::from_ne_bytes(*header[40..].first_chunk()?), [header[60], header[61]]);
        table.checked_add(64 * u64::from(u16::from_ne_bytes(count)))
    };
    end().is_some_and(|end| end <= file.len() as u64)
}
