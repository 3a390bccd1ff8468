//! `prt compile` and `prt build`.

use super::{
    groups::{self, Carriage},
    input::{self, Options},
    kilobytes,
};
use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use prt_build::{Cache, Executable, FileKind, Linking, link, write_whole};
use prt_host::{library::SEARCH_PATH, process::Process};
use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

#[derive(Args)]
pub struct Compile {
    script: PathBuf,
    /// The image to write [default: the script's name with .pbc, in the current folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Compile {
    pub fn run(self, process: &Process) -> Result<()> {
        let output = output_path(self.output, &self.script, "pbc")?;
        let image = self.options.image(process, &self.script, &input::read(&self.script)?)?;
        write_whole(&output, &image.to_bytes(), FileKind::Data)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Placement {
    /// Inside the executable
    Embed,
    /// In shared libraries, in PRT_GROUP_PATH or beside the executable
    Dynamic,
}

#[derive(Args)]
pub struct Build {
    /// A script or an image
    script: PathBuf,
    /// The executable to write [default: the script's name without its extension, in the current folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where the executable finds the op groups that its runtime lacks
    #[arg(long, value_name = "WHERE", default_value = "embed")]
    groups: Placement,
    /// Build on a runtime that "prt runtime" made
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,
    /// Link the groups and the C library in, so that the executable needs no other file
    #[arg(long = "static", conflicts_with_all = ["groups", "runtime"])]
    is_static: bool,
    #[command(flatten)]
    options: Options,
}

impl Build {
    pub fn run(self, process: &Process) -> Result<()> {
        let output = output_path(self.output, &self.script, "")?;
        self.runtime.iter().try_for_each(|runtime| ensure_distinct(&output, runtime))?;
        let custom = self.runtime.as_deref().map(input::read).transpose()?;
        let mut image = self.options.image(process, &self.script, &input::read(&self.script)?)?;
        let linking = match self.groups {
            _ if self.is_static => Linking::Static,
            Placement::Embed => Linking::Embedded { runtime: custom.as_deref() },
            Placement::Dynamic => Linking::Dynamic { runtime: custom.as_deref() },
        };
        let file = link(&mut image, linking, &Cache::open(), prt_runtime::LINKED, &groups::outside_library)?;
        write_whole(&output, &file, FileKind::Executable)?;

        let entries = groups::entries(&image, Executable::parse(&file).as_ref());
        let names: Vec<_> = entries.iter().map(|entry| entry.name).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        let (name, size, modules) = (output.display(), kilobytes(file.len() as u64), image.modules.len());
        let assets = if image.assets.is_empty() { String::new() } else { format!("; files: {}", image.assets.len()) };
        eprintln!("{name}: {size}; op groups: {names}; modules: {modules}{assets}");
        if let count @ 1.. = groups::blind_spots(&image).count() {
            eprintln!(
                "Places that load or compile code which analysis cannot see: {count}. 'prt groups {name}' lists them."
            );
        }
        if entries.iter().any(|entry| entry.carriage == Carriage::Dynamic) {
            eprintln!("'prt groups --export DIR {name}' writes the libraries to put beside it or in {SEARCH_PATH}.");
        }
        Ok(())
    }
}

fn output_path(chosen: Option<PathBuf>, script: &Path, extension: &str) -> Result<PathBuf> {
    let output = chosen.unwrap_or_else(|| Path::new(script.file_name().unwrap_or_default()).with_extension(extension));
    ensure_distinct(&output, script)?;
    Ok(output)
}

fn ensure_distinct(output: &Path, input: &Path) -> Result<()> {
    let identity = |path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    let is_same = identity(output).is_some_and(|output| Some(output) == identity(input));
    ensure!(!is_same, "the output would overwrite {}: name another with -o", input.display());
    Ok(())
}
