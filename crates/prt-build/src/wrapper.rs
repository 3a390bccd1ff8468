//! The few lines that make a bare executable or shared library out of prt's crates.

use crate::OutsideCrate;
use libprt::{Group, bytecode::GroupSet};
use prt_host::library;
use std::path::PathBuf;

/// Nothing unwinds, and the tables for it would be a tenth of each file.
const DISCARD_SCRIPT: &str =
    "SECTIONS { /DISCARD/ : { *(.eh_frame .gcc_except_table* .comment) } } INSERT AFTER .text;";

/// A part of executables that takes a compiler and a linker to make.
#[derive(Clone, Copy)]
pub enum Artifact<'a> {
    /// An executable of libprt and the `linked` and `outside` groups. A static one needs no shared library, and can
    /// load none.
    Runtime {
        linked: GroupSet,
        outside: &'a [OutsideCrate],
        is_static: bool,
    },
    /// One of prt's groups as a shared library.
    Library(Group),
    OutsideLibrary(&'a OutsideCrate),
}

impl<'a> Artifact<'a> {
    pub fn file_name(self) -> String {
        match self {
            Self::Runtime { .. } => self.package(),
            Self::Library(group) => library::file_name(group.name()),
            Self::OutsideLibrary(group) => library::file_name(&group.name),
        }
    }

    pub(crate) fn package(self) -> String {
        match self {
            Self::Runtime { linked, outside, is_static } => {
                let mut parts = vec!["runtime"];
                parts.extend(linked.groups().map(|group| -> &str { group.name() }));
                parts.extend(outside.iter().map(|group| group.name.as_str()).chain(is_static.then_some("static")));
                parts.join("-")
            }
            Self::Library(group) => format!("group-{}", group.name()),
            Self::OutsideLibrary(group) => format!("group-{}", group.name),
        }
    }

    pub(crate) fn is_static(self) -> bool {
        matches!(self, Self::Runtime { is_static: true, .. })
    }

    /// The crates in it whose source prt does not carry.
    pub(crate) fn outside_crates(self) -> &'a [OutsideCrate] {
        match self {
            Self::Runtime { outside, .. } => outside,
            Self::Library(_) => &[],
            Self::OutsideLibrary(group) => std::slice::from_ref(group),
        }
    }

    /// Each file that it adds to the workspace.
    pub(crate) fn files(self, fingerprint: u64) -> Vec<(PathBuf, Vec<u8>)> {
        let (package, outside) = (self.package(), self.outside_crates());
        let dependency = |name: &str, package: &str, folder: &str| {
            format!("group_{name} = {{ package = '{package}', path = '../../{folder}/{name}' }}\n")
        };
        let mut dependencies: String =
            outside.iter().map(|group| dependency(&group.name, &group.package, "outside")).collect();
        let library = |name: &str| {
            let code = format!("prt_host::bare_group!({name:?}, group_{name}::GROUP, fingerprint: {fingerprint});");
            (format!("[lib]\nname = 'prt_{name}'\ncrate-type = ['cdylib']"), code)
        };
        let (target, code) = match self {
            Self::Runtime { linked, .. } => {
                let (features, bits): (Vec<_>, _) = (linked.groups().map(Group::name).collect(), linked.bits());
                dependencies += &format!("prt-runtime = {{ workspace = true, features = {features:?} }}\n");
                let outside: String =
                    outside.iter().map(|group| format!("{0:?} => group_{0}::GROUP,", group.name)).collect();
                let arguments =
                    format!("prt_runtime::main, fingerprint: {fingerprint}, linked: {bits}, outside: [{outside}]");
                (format!("[[bin]]\nname = '{package}'"), format!("#![no_main]\nprt_host::bare_runtime!({arguments});"))
            }
            Self::Library(group) => {
                dependencies += &dependency(group.name(), &package_of(group), "opgroups");
                library(group.name())
            }
            Self::OutsideLibrary(group) => library(&group.name),
        };
        let manifest = format!(
            "[package]\nname = '{package}'\nedition.workspace = true\n{target}\npath = 'wrapper.rs'\n\
             [dependencies]\nprt-host.workspace = true\n{dependencies}"
        );
        let directives = self.linker_args().iter().map(|arg| format!("println!(\"cargo::rustc-link-arg={arg}\");"));
        let script = format!("fn main() {{ {} }}\n", directives.collect::<String>());
        let wrapper = [("Cargo.toml", manifest), ("build.rs", script), ("wrapper.rs", format!("#![no_std]\n{code}\n"))];
        let mut files = vec![("discard.ld".into(), DISCARD_SCRIPT.into())];
        files.extend(wrapper.map(|(name, text)| (format!("wrappers/{package}/{name}").into(), text.into())));
        for group in outside {
            let folder = PathBuf::from("outside").join(&group.name);
            files.extend(group.files.iter().map(|(path, bytes)| (folder.join(path), bytes.clone())));
        }
        files
    }

    fn linker_args(self) -> &'static [&'static str] {
        const DISCARD: &str = "-Wl,--no-eh-frame-hdr,--script=discard.ld";
        match self {
            // A fixed address spares the relocations of its tables: 5% of the file, and work at each start.
            Self::Runtime { is_static: false, .. } => &[DISCARD, "-no-pie"],
            // The C library names a routine for unwinding, which only a cancelled thread would run.
            Self::Runtime { is_static: true, .. } => &["-lgcc", "-Wl,--defsym=__gcc_personality_v0=abort"],
            Self::Library(_) | Self::OutsideLibrary(_) => &[DISCARD],
        }
    }
}

fn package_of(group: Group) -> String {
    // `prt-regex` is the engine.
    if group == Group::Regex { "prt-regex-ops".into() } else { format!("prt-{}", group.name()) }
}
