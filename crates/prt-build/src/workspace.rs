//! Has cargo build bare artifacts, from the source that prt carries and a generated wrapper for each.
//!
//! They get a workspace of their own, in which nothing turns on `std`. A file is rewritten only if it has changed, so
//! that after an upgrade of prt, cargo rebuilds no more than it must.

use crate::Artifact;
use anyhow::{Context, Result, ensure};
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

const NEEDS_RUST: &str = "prt needs Rust to make this runtime or op group, once";

/// The fingerprint of what the compiler that built this prt makes, which is what this prt itself can load.
pub fn own_fingerprint() -> u64 {
    fingerprint(include_bytes!(concat!(env!("OUT_DIR"), "/compiler")))
}

/// `compiler` is what `rustc -vV` prints.
fn fingerprint(compiler: &[u8]) -> u64 {
    xxh64(&[compiler, TARGET.as_bytes(), SOURCE_HASH.as_bytes()].concat(), 0)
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
        Ok(Self { source, target, fingerprint: fingerprint(&compiler.stdout) })
    }

    /// Builds `artifacts`, with cargo's progress on standard error, and gives their paths.
    pub fn build(&self, artifacts: &[Artifact]) -> Result<Vec<PathBuf>> {
        self.unpack(artifacts).with_context(|| format!("cannot unpack source into {}", self.source.display()))?;
        let (runtimes, libraries): (Vec<_>, Vec<_>) =
            artifacts.iter().copied().partition(|artifact| matches!(artifact, Artifact::Runtime { .. }));
        for runtime in runtimes {
            // It is linked at a fixed address. Only its last crate becomes machine code, so the others are shared with libraries.
            self.cargo("rustc", &[runtime], &["--", "-Crelocation-model=static"])?;
        }
        if !libraries.is_empty() {
            self.cargo("build", &libraries, &[])?;
        }
        let built =
            |artifact: &Artifact| self.target_of(*artifact).join(TARGET).join("bare").join(artifact.file_name());
        Ok(artifacts.iter().map(built).collect())
    }

    fn target_of(&self, artifact: Artifact) -> PathBuf {
        if artifact.is_static() { self.target.join("static") } else { self.target.clone() }
    }

    fn cargo(&self, command: &str, artifacts: &[Artifact], last_args: &[&str]) -> Result<()> {
        let mut cargo = tool("CARGO", "cargo", &self.source);
        cargo
            .args([command, "--profile", "bare", "--target", TARGET, "--target-dir"])
            .arg(self.target_of(artifacts[0]));
        cargo.args(artifacts.iter().map(|artifact| format!("--package={}", artifact.package()))).args(last_args);
        cargo
            .env("CARGO_ENCODED_RUSTFLAGS", compiler_flags(artifacts[0].is_static()).join("\x1f"))
            .env("CARGO_INCREMENTAL", "0");
        let status =
            cargo.stdout(io::stderr()).status().with_context(|| format!("{NEEDS_RUST}, and cannot run cargo"))?;
        ensure!(status.success(), "cargo could not build the runtime or an op group");
        Ok(())
    }

    /// Makes the source folder hold the carried files, the wrappers of `artifacts`, and nothing else.
    fn unpack(&self, artifacts: &[Artifact]) -> Result<()> {
        let mut files: BTreeMap<_, _> =
            SOURCE.iter().map(|&(name, bytes)| (self.source.join(name), bytes.to_vec())).collect();
        let wrappers = artifacts.iter().flat_map(|artifact| artifact.files(self.fingerprint));
        files.extend(wrappers.map(|(name, bytes)| (self.source.join(name), bytes)));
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
