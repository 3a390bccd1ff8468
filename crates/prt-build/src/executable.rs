//! Puts a runtime, an image and op groups together as one executable, and finds them in one again.

use crate::{Artifact, Cache, elf};
use anyhow::{Context, Result, ensure};
use libprt::bytecode::{GroupSet, image::Image};
use prt_host::{
    Stamp,
    payload::{self, Payload},
};

/// Which runtime an executable is built on, and where it finds the groups which that runtime lacks.
#[derive(Clone, Copy)]
pub enum Linking<'a> {
    /// They are in the file.
    Embedded { runtime: Option<&'a [u8]> },
    /// They are found on disk at each start.
    Dynamic { runtime: Option<&'a [u8]> },
    /// The runtime is linked for the program's groups, with the C library in it.
    Static,
}

/// The parts of a runtime or of a built program.
pub struct Executable<'a> {
    pub stamp: Stamp,
    pub payload: Option<Payload<'a>>,
}

impl<'a> Executable<'a> {
    pub fn parse(file: &'a [u8]) -> Option<Self> {
        let stamp = Stamp::from_bytes(elf::section(file, Stamp::SECTION)?)?;
        Some(Self { stamp, payload: elf::section(file, payload::SECTION).and_then(Payload::parse) })
    }
}

/// The bytes of an executable that runs `image`.
pub fn link(image: &Image, linking: Linking, cache: &Cache) -> Result<Vec<u8>> {
    let (custom, linked) = match linking {
        // Nearly every program prints. Linked in, `io` shares the core's helpers and takes no time to load.
        Linking::Embedded { runtime } => (runtime, image.groups() & GroupSet::IO),
        Linking::Dynamic { runtime } => (runtime, GroupSet::empty()),
        Linking::Static => (None, image.groups()),
    };
    let stock = Artifact::Runtime { linked, is_static: matches!(linking, Linking::Static) };
    let stamp = custom.map(custom_stamp).transpose()?;
    let embedded = match linking {
        Linking::Embedded { .. } => image.groups() - stamp.map_or(linked, Stamp::linked_groups),
        Linking::Dynamic { .. } | Linking::Static => GroupSet::empty(),
    };
    // One request lets cargo build all that is missing side by side.
    let wanted: Vec<_> = embedded.groups().map(Artifact::Library).chain(custom.is_none().then_some(stock)).collect();
    let mut files = cache.get(&wanted)?.into_iter();
    let libraries: Vec<_> = embedded.groups().zip(&mut files).collect();
    ensure!(
        libraries.is_empty() || stamp.is_none_or(|stamp| Some(stamp.fingerprint) == cache.fingerprint()),
        "the runtime comes from another build of prt, and cannot load this one's groups: make it again with 'prt runtime'"
    );
    let stock = files.next().unwrap_or_default();
    elf::with_section(custom.unwrap_or(&stock), payload::SECTION, &Payload::encode(&image.to_bytes(), &libraries))
        .context("the runtime is damaged, or its linker left no program header to spare")
}

fn custom_stamp(runtime: &[u8]) -> Result<Stamp> {
    let parts = Executable::parse(runtime).context("the runtime is not one that 'prt runtime' made")?;
    ensure!(parts.payload.is_none(), "the runtime already holds a program");
    Ok(parts.stamp)
}
