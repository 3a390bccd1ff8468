//! Loads op groups from shared libraries, embedded or on disk.
//!
//! A library exports two C functions, which [`crate::bare_group!`] defines. `prt_fingerprint` is checked before any
//! Rust type crosses the boundary. `prt_group` then takes the host's heap and gives the group. It is never unloaded.

use crate::{
    Heap,
    payload::Payload,
    process::{self, Process},
};
use alloc::{format, string::String, vec::Vec};
use core::{error::Error, mem};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use libprt::{Group, OpGroup, Str, bytecode::GroupSet};
use prt_os::{Errno, Fd};

/// The variable that lists folders of groups, with colons between them.
pub const SEARCH_PATH: &str = "PRT_GROUP_PATH";

pub fn file_name(group: Group) -> String {
    format!("libprt_{}.so", group.name())
}

/// What a runtime has in common with the groups that it loads.
pub struct Loader {
    pub fingerprint: u64,
    pub heap: &'static Heap,
}

impl Loader {
    /// Loads each of `groups` from the payload, or else from disk. An error is a message that names the group.
    pub fn load(
        &self,
        groups: GroupSet,
        payload: Option<Payload>,
        process: &Process,
    ) -> Result<Vec<&'static OpGroup>, Str> {
        // The dynamic linker knows a library by its path, so no descriptor's number may be reused until all are loaded.
        let mut memory_files = Vec::new();
        let mut loaded = Vec::new();
        for group in groups.groups() {
            let result = match payload.and_then(|payload| payload.library(group)) {
                Some(library) => self.load_embedded(group, library, &mut memory_files),
                None => self.load_from_disk(group, process),
            };
            let name = group.name();
            loaded.push(result.map_err(|why| Str::from(format_args!("cannot load the op group '{name}': {why}")))?);
        }
        Ok(loaded)
    }

    fn load_embedded(&self, group: Group, library: &[u8], files: &mut Vec<Fd>) -> Result<&'static OpGroup, Str> {
        // SAFETY: the name ends in a NUL.
        let file = Fd::adopt(unsafe { libc::memfd_create(c"prt-group".as_ptr(), libc::MFD_CLOEXEC) });
        let file = file.and_then(|file| process::write_all(file.number(), library).map(|()| file));
        let file = file.map_err(|errno| Str::from(format_args!("{errno}")))?;
        let path = format!("/proc/self/fd/{}", file.number());
        files.push(file);
        let advice = "Embedded groups need /proc; a program built with --static does not";
        self.open(group, path.as_bytes()).map_err(|why| format_args!("{why}. {advice}").into())
    }

    fn load_from_disk(&self, group: Group, process: &Process) -> Result<&'static OpGroup, Str> {
        let name = file_name(group);
        // SAFETY: `getauxval` takes any key.
        let is_privileged = unsafe { libc::getauxval(libc::AT_SECURE) } != 0;
        let listed = process.variable(SEARCH_PATH).filter(|_| !is_privileged).unwrap_or_default();
        let executable = process::executable().unwrap_or_default();
        let beside = executable.iter().rposition(|&byte| byte == b'/').map(|slash| &executable[..=slash]);
        // An empty entry does not mean the current directory, as it would in `PATH`.
        for folder in listed.split(|&byte| byte == b':').filter(|folder| !folder.is_empty()).chain(beside) {
            let path = [folder.strip_suffix(b"/").unwrap_or(folder), b"/", name.as_bytes()].concat();
            let shown = Str::new(&path, false);
            match process::read_file(&path) {
                Ok(library) if is_whole_elf(&library) => return self.open(group, &path),
                Ok(_) => return Err(format_args!("{shown} is truncated, or is not a shared library").into()),
                Err(Errno(libc::ENOENT | libc::ENOTDIR)) => {}
                Err(errno) => return Err(format_args!("{shown}: {errno}").into()),
            }
        }
        Err(format_args!("{name} is neither in {SEARCH_PATH} nor beside the executable (see 'prt groups --export')")
            .into())
    }

    fn open(&self, group: Group, path: &[u8]) -> Result<&'static OpGroup, Str> {
        let shown = Str::new(path, false);
        let refuse = |why: &str| Str::from(format_args!("{shown} {why}"));
        let name = str::from_utf8(path).map_err(|_| refuse("cannot be loaded from a path that is not UTF-8"))?;
        // SAFETY: loading runs the library's own code, which is as trusted as the program that asks for it.
        let library = unsafe { Library::open(Some(name), RTLD_NOW | RTLD_LOCAL) };
        let library = library.map_err(|error| Str::from(format_args!("{}", error.source().unwrap_or(&error))))?;
        // SAFETY: these are the signatures that `bare_group!` gives the two names. The second is called only once the
        // fingerprint shows that both sides lay out their types alike.
        let loaded = unsafe {
            let fingerprint = library.get::<extern "C" fn() -> u64>(c"prt_fingerprint");
            let entry = library.get::<extern "C" fn(&'static Heap) -> &'static OpGroup>(c"prt_group");
            let (Ok(fingerprint), Ok(entry)) = (fingerprint, entry) else { return Err(refuse("is not an op group")) };
            if fingerprint() != self.fingerprint {
                return Err(refuse("comes from another build of prt"));
            }
            entry(self.heap)
        };
        if loaded.group != group {
            return Err(refuse("holds another group"));
        }
        mem::forget(library);
        Ok(loaded)
    }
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
