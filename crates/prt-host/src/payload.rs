//! What `prt build` adds to a runtime: the program's image, and the shared libraries of its embedded groups.
//!
//! A payload is [`MAGIC`] and then parts, each a group's name, a NUL, a little-endian `u64` length, and that many
//! bytes. The part with no name is the image. The payload is the executable's last loadable segment, so the kernel has
//! already mapped it when the runtime starts.

use alloc::vec::Vec;
use core::{ffi::c_void, slice};

const MAGIC: &[u8; 8] = b"\x89PRTAPP\n";

/// Starts a part that is a compressed library.
const PACKED: &[u8] = b"zlib";

/// The name of the ELF section that covers the segment, without which `strip` would drop it.
pub const SECTION: &str = ".prt.payload";

/// A library that is stored compressed.
pub struct Packed<'a> {
    pub len: usize,
    /// The names of its native modules, with spaces between them.
    pub modules: &'a [u8],
    /// In zlib's format.
    pub stream: &'a [u8],
}

impl Packed<'_> {
    pub fn encode(&self) -> Vec<u8> {
        [PACKED, &(self.len as u32).to_le_bytes(), self.modules, b"\0", self.stream].concat()
    }
}

#[derive(Clone, Copy)]
pub struct Payload<'a> {
    parts: &'a [u8],
}

impl<'a> Payload<'a> {
    pub fn encode(image: &[u8], libraries: &[(&str, Vec<u8>)]) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        let libraries = libraries.iter().map(|(group, library)| (*group, library.as_slice()));
        for (group, part) in [("", image)].into_iter().chain(libraries) {
            bytes.extend(group.bytes().chain([0]));
            bytes.extend((part.len() as u64).to_le_bytes());
            bytes.extend(part);
        }
        bytes
    }

    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        bytes.strip_prefix(MAGIC).map(|parts| Self { parts })
    }

    /// Empty if the payload is damaged.
    pub fn image(self) -> &'a [u8] {
        self.library("").unwrap_or_default()
    }

    pub fn packed_library(self, group: &str) -> Option<Packed<'a>> {
        let (len, rest) = self.library(group)?.strip_prefix(PACKED)?.split_first_chunk()?;
        let (modules, stream) = rest.split_at(rest.iter().position(|&byte| byte == 0)?);
        Some(Packed { len: u32::from_le_bytes(*len) as usize, modules, stream: stream.get(1..)? })
    }

    pub fn library(self, group: &str) -> Option<&'a [u8]> {
        let mut rest = self.parts;
        loop {
            let (name, after) = rest.split_at(rest.iter().position(|&byte| byte == 0)?);
            let (&[_, len @ ..], after) = after.split_first_chunk::<9>()?;
            let part;
            (part, rest) = after.split_at_checked(usize::try_from(u64::from_le_bytes(len)).ok()?)?;
            if name == group.as_bytes() {
                return Some(part);
            }
        }
    }
}

impl Payload<'static> {
    /// The payload of the running executable, if it has one.
    pub fn own() -> Option<Self> {
        unsafe extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, found: *mut c_void) -> i32 {
            // SAFETY: the C library describes a loaded object, whose segments stay mapped and whose read-only ones never
            // change. `found` is the variable below.
            unsafe {
                let headers = slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
                let last = headers.iter().rfind(|header| header.p_type == libc::PT_LOAD);
                if let Some(header) = last.filter(|header| header.p_flags == libc::PF_R) {
                    let start = ((*object).dlpi_addr + header.p_vaddr) as *const u8;
                    *found.cast::<&[u8]>() = slice::from_raw_parts(start, header.p_filesz as usize);
                }
            }
            // The executable comes first, so the walk ends here.
            1
        }

        let mut segment: &'static [u8] = &[];
        // SAFETY: `visit` takes its last argument for what it is.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut segment).cast()) };
        Self::parse(segment)
    }
}
