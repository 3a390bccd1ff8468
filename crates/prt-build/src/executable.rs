//! Puts a runtime, an image and op groups together as one executable, and finds them in one again.

use crate::{Artifact, Cache, elf, own_fingerprint};
use anyhow::{Context, Result, ensure};
use libprt::{
    Group, Op, OpGroup,
    bytecode::{
        GroupSet,
        image::{Image, Need},
    },
};
use prt_host::{
    Stamp,
    payload::{self, Packed, Payload},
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

/// The groups of each runtime that `prt build` chooses from: for a program that only computes, one that prints, one that
/// works on text, and one that runs computed code. Linked in, a group shares the core's helpers and takes no time to load.
pub fn stock_runtimes() -> [GroupSet; 4] {
    let text = GroupSet::IO | GroupSet::STRING | GroupSet::REGEX | GroupSet::LIST;
    let general: GroupSet = Group::optional().filter(|group| group.is_general()).collect();
    [GroupSet::empty(), GroupSet::IO, text, general | GroupSet::EVAL]
}

/// The parts of a runtime or of a built program.
pub struct Executable<'a> {
    pub stamp: Stamp,
    /// The names of the outside groups that are linked in.
    pub outside_groups: Vec<&'a str>,
    pub payload: Option<Payload<'a>>,
}

impl<'a> Executable<'a> {
    pub fn parse(file: &'a [u8]) -> Option<Self> {
        let (stamp, names) = Stamp::parse(elf::section(file, Stamp::SECTION)?)?;
        let payload = elf::section(file, payload::SECTION).and_then(Payload::parse);
        Some(Self { stamp, outside_groups: names.collect(), payload })
    }

    /// Whether it is linked with the C library, and so can load no group.
    fn is_static(file: &[u8]) -> bool {
        elf::section(file, ".interp").is_none()
    }
}

/// The bytes of an executable that runs `image`. `find_outside` gives the shared library of an outside group.
pub fn link(
    image: &mut Image,
    linking: Linking,
    cache: &Cache,
    all_groups: &[&OpGroup],
    find_outside: &dyn Fn(&str) -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let (custom, stock_groups) = match linking {
        Linking::Embedded { runtime } => {
            (runtime, stock_runtimes().into_iter().rfind(|&linked| image.groups().contains(linked)).unwrap_or_default())
        }
        Linking::Dynamic { runtime } => (runtime, GroupSet::empty()),
        Linking::Static => (None, image.groups()),
    };
    let parts = custom.map(custom_parts).transpose()?;
    let linked = parts.as_ref().map_or(stock_groups, |parts| parts.stamp.linked_groups());
    let may_pack = matches!(linking, Linking::Embedded { .. }) && !image.excluded.contains(&Group::Codec);
    let sleeping: GroupSet =
        (image.groups() - linked).groups().filter(|&group| may_pack && may_sleep(image, group)).collect();
    if !sleeping.is_empty() {
        image.needs.push(Need { group: Group::Codec, cause: "compressed groups".into(), file: String::new(), line: 0 });
    }
    let lacking = image.groups() - linked;
    let mut outside = image.outside_names();
    outside.retain(|name| parts.as_ref().is_none_or(|parts| !parts.outside_groups.contains(name)));
    let is_static = matches!(linking, Linking::Static);
    if is_static || custom.is_some_and(Executable::is_static) {
        let names =
            lacking.groups().map(|group| group.name()).chain(outside.iter().copied()).collect::<Vec<_>>().join(", ");
        ensure!(
            names.is_empty(),
            "a static runtime cannot load {names}: link all the program's groups in with 'prt runtime --static', \
             and build on that with --runtime"
        );
    }
    let (lacking, outside) =
        if matches!(linking, Linking::Embedded { .. }) { (lacking, outside) } else { Default::default() };

    // One request lets cargo build all the missing libraries side by side.
    let stock = custom.is_none().then_some(Artifact::Runtime { linked: stock_groups, outside: &[], is_static });
    let wanted: Vec<_> = lacking.groups().map(Artifact::Library).chain(stock).collect();
    let fingerprint = parts.map(|parts| parts.stamp.fingerprint);
    let made = cache.get(&wanted, fingerprint)?;
    let fingerprint = fingerprint.unwrap_or(made.fingerprint);
    ensure!(
        lacking.is_empty() || fingerprint == made.fingerprint,
        "the runtime comes from another build of prt, and cannot load this one's groups: make it again with 'prt runtime'"
    );
    // prt has loaded these itself, to compile the program.
    ensure!(
        outside.is_empty() || fingerprint == own_fingerprint(),
        "the runtime was made by another Rust than prt and its outside groups were: install prt again"
    );
    let mut files = made.files.into_iter();
    let mut libraries: Vec<_> = lacking.groups().map(|group| group.name()).zip(&mut files).collect();
    for (group, (_, library)) in lacking.groups().zip(&mut libraries).filter(|(group, _)| sleeping.has(*group)) {
        let modules = all_groups.iter().filter(|other| other.group == group).flat_map(|other| other.modules);
        let modules = modules.map(|module| module.name).collect::<Vec<_>>().join(" ");
        *library =
            Packed { len: library.len(), modules: modules.as_bytes(), stream: &prt_codec::pack(library) }.encode();
    }
    for name in outside {
        libraries.push((name, find_outside(name)?));
    }
    let stock = files.next().unwrap_or_default();
    elf::with_section(custom.unwrap_or(&stock), payload::SECTION, &Payload::encode(&image.to_bytes(), &libraries))
        .context("the runtime is damaged, or its linker left no program header to spare")
}

/// Whether a group is better carried compressed, and loaded at its first use.
fn may_sleep(image: &Image, group: Group) -> bool {
    let loads_late =
        |file: &str| image.modules.iter().any(|module| module.path == file.as_bytes() && module.content.is_packed());
    let has_only_modules =
        ![Group::Codec, Group::Eval].contains(&group) && Op::ALL.iter().all(|op| op.group() != group);
    // Unicode's tables are large, and a pattern that is built at run time brings them although it seldom uses them.
    matches!(group, Group::Unicode | Group::Charnames)
        || (has_only_modules
            && image
                .needs
                .iter()
                .filter(|need| need.group == group)
                .all(|need| need.cause == "use opgroup" && loads_late(&need.file)))
}

fn custom_parts(runtime: &[u8]) -> Result<Executable<'_>> {
    let parts = Executable::parse(runtime).context("the runtime is not one that 'prt runtime' made")?;
    ensure!(parts.payload.is_none(), "the runtime already holds a program");
    Ok(parts)
}
