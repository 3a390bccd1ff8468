//! The crate of an op group that is not one of prt's own, made ready to be built among prt's source.

use anyhow::{Context, Result, ensure};
use libprt::Group;
use std::{
    fs,
    path::{Path, PathBuf},
};
use toml::{Table, Value};
use walkdir::WalkDir;

/// The crates of prt that a group may use. Whichever copy its manifest names, it gets the one that prt carries.
const OURS: [&str; 2] = ["libprt", "prt-os"];

pub struct OutsideCrate {
    /// What `use opgroup` calls it.
    pub name: String,
    pub(crate) package: String,
    /// By their paths in the crate.
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
}

impl OutsideCrate {
    pub fn open(folder: &Path) -> Result<Self> {
        Self::read(folder).with_context(|| format!("{} is not the crate of an op group", folder.display()))
    }

    fn read(folder: &Path) -> Result<Self> {
        let text = fs::read_to_string(folder.join("Cargo.toml")).context("cannot read its Cargo.toml")?;
        let (mut manifest, folder): (Table, _) = (text.parse()?, folder.canonicalize()?);
        let package = manifest.get("package").and_then(|package| package.get("name")?.as_str());
        let package = package.context("it has no package name")?.to_string();
        let name = package.strip_prefix("prt-").unwrap_or(&package).replace('-', "_");
        ensure!(prt_host::library::is_group_name(&name), "'{name}' has more than lower-case letters, digits and '_'");
        ensure!(Group::from_name(&name).is_none() && name != "core", "prt has a group called '{name}' already");

        manifest
            .retain(|key, _| !["workspace", "dev-dependencies", "test", "bench", "example", "profile"].contains(&key));
        let dependencies = manifest.get_mut("dependencies").and_then(Value::as_table_mut);
        let dependencies =
            dependencies.filter(|table| table.contains_key("libprt")).context("it does not use libprt")?;
        for (dependency, details) in dependencies {
            if OURS.contains(&dependency.as_str()) {
                *details = Table::from_iter([("workspace".into(), true.into())]).into();
            } else if let Some(Value::String(path)) = details.get_mut("path") {
                *path = folder.join(&*path).to_string_lossy().into();
            }
        }
        let mut files = vec![("Cargo.toml".into(), manifest.to_string().into_bytes())];
        let is_source = |name: &str| !name.starts_with('.') && !["target", "Cargo.toml", "Cargo.lock"].contains(&name);
        let entries = WalkDir::new(&folder).min_depth(1).follow_links(true).into_iter();
        for entry in
            entries.filter_entry(|entry| entry.depth() > 1 || entry.file_name().to_str().is_some_and(is_source))
        {
            let path = entry?.into_path();
            if path.is_file() {
                files.push((path.strip_prefix(&folder)?.into(), fs::read(&path)?));
            }
        }
        Ok(Self { name, package, files })
    }
}
