//! Has cargo build bare artifacts, from the source that prt carries and a generated wrapper for each.
//!
//! They get a workspace of their own, in which nothing turns on `std`. A file is rewritten only if it has changed, so
//! that after an upgrade of prt, cargo rebuilds no more than it must.

use anyhow::{Context, Result, ensure};
use libprt::{Group, bytecode::GroupSet};
use std::{
    collections::BTreeMap,
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};
use walkdir::WalkDir;
use xxhash_rust::xxh64::xxh64;

/// Each file's path in the repository, and its bytes.
static SOURCE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/source.rs"));
pub const SOURCE_HASH: &str = env!("PRT_SOURCE_HASH");
pub const TARGET: &str = env!("PRT_TARGET");

/// Nothing unwinds, and the tables for it would be a tenth of each file.
const DISCARD_SCRIPT: &str = "SECTIONS { /DISCARD/ : { *(.eh_frame .gcc_except_table*) } } INSERT AFTER .text;";

const NEEDS_RUST: &str = "prt needs Rust to make its runtime and op groups, once";

/// A part of executables that takes a compiler and a linker to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Artifact {
    /// An executable of libprt and the `linked` groups. A static one needs no shared library, and can load none.
    Runtime { linked: GroupSet, is_static: bool },
    /// A group as a shared library.
    Library(Group),
}

impl Artifact {
    pub fn file_name(self) -> String {
        match self {
            Self::Runtime { .. } => self.package(),
            Self::Library(group) => prt_host::library::file_name(group),
        }
    }

    fn package(self) -> String {
        match self {
            Self::Runtime { linked, is_static } => {
                let parts = linked.groups().map(Group::name).chain(is_static.then_some("static"));
                ["runtime"].into_iter().chain(parts).collect::<Vec<_>>().join("-")
            }
            Self::Library(group) => format!("group-{}", group.name()),
        }
    }

    fn is_static(self) -> bool {
        matches!(self, Self::Runtime { is_static: true, .. })
    }

    /// The name and text of each file of its wrapper.
    fn wrapper(self, fingerprint: u64) -> [(&'static str, String); 3] {
        let name = self.package();
        let (target, dependency, code) = match self {
            Self::Runtime { linked, .. } => {
                let (features, bits): (Vec<_>, _) = (linked.groups().map(Group::name).collect(), linked.bits());
                (
                    format!("[[bin]]\nname = '{name}'"),
                    format!("prt-runtime = {{ workspace = true, features = {features:?} }}"),
                    format!(
                        "#![no_main]\nprt_host::bare_runtime!(prt_runtime::main, fingerprint: {fingerprint}, linked: {bits});"
                    ),
                )
            }
            Self::Library(group) => (
                format!("[lib]\nname = 'prt_{}'\ncrate-type = ['cdylib']", group.name()),
                format!("group = {{ package = '{}', path = '../../opgroups/{}' }}", package_of(group), group.name()),
                format!("prt_host::bare_group!(group::GROUP, fingerprint: {fingerprint});"),
            ),
        };
        let package = format!("[package]\nname = '{name}'\nedition.workspace = true");
        let manifest = format!(
            "{package}\n{target}\npath = 'wrapper.rs'\n[dependencies]\nprt-host.workspace = true\n{dependency}\n"
        );
        let directives = self.linker_args().iter().map(|arg| format!("println!(\"cargo::rustc-link-arg={arg}\");"));
        let script = format!("fn main() {{ {} }}\n", directives.collect::<String>());
        [("Cargo.toml", manifest), ("build.rs", script), ("wrapper.rs", format!("#![no_std]\n{code}\n"))]
    }

    fn linker_args(self) -> &'static [&'static str] {
        const DISCARD: &str = "-Wl,--no-eh-frame-hdr,--script=discard.ld";
        match self {
            // A fixed address spares the relocations of its tables: 5% of the file, and work at each start.
            Self::Runtime { is_static: false, .. } => &[DISCARD, "-no-pie"],
            // The C library names a routine for unwinding, which only a cancelled thread would run.
            Self::Runtime { is_static: true, .. } => &["-lgcc", "-Wl,--defsym=__gcc_personality_v0=abort"],
            Self::Library(_) => &[DISCARD],
        }
    }
}

fn package_of(group: Group) -> String {
    // `prt-regex` is the engine.
    if group == Group::Regex { "prt-regex-ops".into() } else { format!("prt-{}", group.name()) }
}

/// A folder to build in. Only one process may use it at a time.
pub struct Workspace {
    source: PathBuf,
    target: PathBuf,
    /// Of the compiler, the target and the source.
    pub fingerprint: u64,
}

impl Workspace {
    pub fn open(folder: &Path) -> Result<Self> {
        let (source, target) = (folder.join("source"), folder.join("target"));
        fs::create_dir_all(&source)?;
        let compiler = tool("RUSTC", "rustc", &source).arg("-vV").output();
        let compiler = compiler.with_context(|| format!("{NEEDS_RUST}, and cannot run rustc"))?;
        ensure!(compiler.status.success(), "{NEEDS_RUST}: {}", String::from_utf8_lossy(&compiler.stderr).trim());
        let fingerprint = xxh64(&[&compiler.stdout, TARGET.as_bytes(), SOURCE_HASH.as_bytes()].concat(), 0);
        Ok(Self { source, target, fingerprint })
    }

    /// Builds `artifacts`, with cargo's progress on standard error, and gives their paths.
    pub fn build(&self, artifacts: &[Artifact]) -> Result<Vec<PathBuf>> {
        self.unpack(artifacts).with_context(|| format!("cannot unpack source into {}", self.source.display()))?;
        let is_static = artifacts.iter().any(|artifact| artifact.is_static());
        let target = if is_static { self.target.join("static") } else { self.target.clone() };
        let mut cargo = tool("CARGO", "cargo", &self.source);
        cargo.args(["build", "--profile", "bare", "--target", TARGET, "--target-dir"]).arg(&target);
        cargo.args(artifacts.iter().map(|artifact| format!("--package={}", artifact.package())));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", compiler_flags(is_static).join("\x1f")).env("CARGO_INCREMENTAL", "0");
        let status =
            cargo.stdout(io::stderr()).status().with_context(|| format!("{NEEDS_RUST}, and cannot run cargo"))?;
        ensure!(status.success(), "cargo could not build the runtime or an op group");
        Ok(artifacts.iter().map(|artifact| target.join(TARGET).join("bare").join(artifact.file_name())).collect())
    }

    /// Makes the source folder hold the carried files, the wrappers of `artifacts`, and nothing else.
    fn unpack(&self, artifacts: &[Artifact]) -> Result<()> {
        let mut files: BTreeMap<_, _> =
            SOURCE.iter().map(|&(name, bytes)| (self.source.join(name), bytes.to_vec())).collect();
        files.insert(self.source.join("discard.ld"), DISCARD_SCRIPT.into());
        for artifact in artifacts {
            let folder = self.source.join("wrappers").join(artifact.package());
            files.extend(artifact.wrapper(self.fingerprint).map(|(name, text)| (folder.join(name), text.into())));
        }
        for entry in WalkDir::new(&self.source).min_depth(1).contents_first(true) {
            let entry = entry?;
            if !files.keys().any(|file| file.starts_with(entry.path())) {
                if entry.file_type().is_dir() { fs::remove_dir(entry.path()) } else { fs::remove_file(entry.path()) }?;
            }
        }
        for (path, bytes) in files.iter().filter(|(path, bytes)| !fs::read(path).is_ok_and(|old| old == **bytes)) {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            fs::write(path, bytes)?;
        }
        Ok(())
    }
}

/// Hot paths are `inline(always)`. Inlining the rest as eagerly as usual costs more room than it saves time.
const SIZE_FLAGS: [&str; 1] = ["-Cllvm-args=-inlinehint-threshold=50"];

fn compiler_flags(is_static: bool) -> Vec<String> {
    let mut flags = Vec::from(SIZE_FLAGS.map(String::from));
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cargo")));
    flags.extend(cargo_home.map(|home| format!("--remap-path-prefix={}=cargo", home.display())));
    if is_static {
        flags.extend(["-Ctarget-feature=+crt-static", "-Crelocation-model=static"].map(String::from));
    }
    flags
}

/// A Rust tool, from the environment variable by which cargo itself would be told of it.
fn tool(variable: &str, default: &str, folder: &Path) -> Command {
    let mut command = Command::new(env::var_os(variable).unwrap_or_else(|| default.into()));
    command.current_dir(folder).stdin(Stdio::null());
    command
}
