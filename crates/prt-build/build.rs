//! Lists the source that the runtime and the op groups are built from, so that an installed prt carries it.

use anyhow::{Context, Result};
use std::{
    env,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::Command,
};
use walkdir::WalkDir;
use xxhash_rust::xxh64::Xxh64;

const CARRIED: [&str; 5] = ["Cargo.toml", "Cargo.lock", "bin/prt-runtime", "crates", "opgroups"];
const NOT_CARRIED: [&str; 6] = ["prt-build", "prt-embed", "tests", "benches", "examples", "target"];
/// What decides how the source is built, and so counts towards its hash.
const RECIPE: [&[u8]; 3] =
    [include_bytes!("src/wrapper.rs"), include_bytes!("src/workspace.rs"), include_bytes!("src/profile.toml")];

fn main() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let mut hash = Xxh64::new(0);
    RECIPE.iter().for_each(|file| hash.update(file));
    let mut rows = String::new();
    for carried in CARRIED.map(|name| root.join(name)) {
        println!("cargo::rerun-if-changed={}", carried.display());
        let is_carried = |name: &str| !name.starts_with('.') && !NOT_CARRIED.contains(&name);
        let entries = WalkDir::new(carried).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name().to_str().is_some_and(is_carried)) {
            let path = entry?.into_path();
            if !path.is_file() {
                continue;
            }
            let name = path.strip_prefix(&root)?.to_string_lossy();
            let (bytes, expression) = if path.ends_with("Cargo.toml") {
                let manifest = trim_manifest(&fs::read_to_string(&path)?).with_context(|| name.to_string())?;
                (manifest.clone().into_bytes(), format!("{manifest:?}.as_bytes()"))
            } else {
                (fs::read(&path)?, format!("include_bytes!({path:?})"))
            };
            hash.update(format!("{name} {}\n", bytes.len()).as_bytes());
            hash.update(&bytes);
            writeln!(rows, "({name:?}, {expression}),")?;
        }
    }
    println!("cargo::rustc-env=PRT_SOURCE_HASH={:016x}", hash.digest());
    println!("cargo::rustc-env=PRT_TARGET={}", env::var("TARGET")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("compiler"), Command::new(env::var("RUSTC")?).arg("-vV").output()?.stdout)?;
    Ok(fs::write(out.join("source.rs"), format!("&[{rows}]"))?)
}

/// Drops what refers to files that are not carried, and makes the wrappers the workspace's members.
fn trim_manifest(text: &str) -> Result<String> {
    let mut manifest: toml::Table = text.parse()?;
    manifest.retain(|key, _| !["dev-dependencies", "test", "bench", "example", "profile"].contains(&key));
    if let Some(toml::Value::Table(workspace)) = manifest.get_mut("workspace") {
        workspace.remove("default-members");
        workspace.insert("members".into(), vec!["wrappers/*"].into());
        manifest.extend(include_str!("src/profile.toml").parse::<toml::Table>()?);
    }
    Ok(manifest.to_string())
}
