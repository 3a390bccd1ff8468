//! `prt groups`: which op groups a program needs, and why.

use super::{
    input::{self, Options},
    kilobytes,
};
use anyhow::{Context, Result};
use clap::Args;
use libprt::{
    Group, Op,
    bytecode::image::{Image, Need},
};
use prt_build::{Artifact, Cache, Executable, FileKind, write_whole};
use prt_host::process::Process;
use serde_json::{Value, json};
use std::{
    cmp::Reverse,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// How many of a group's reasons the text shows. JSON has them all.
const REASONS_SHOWN: usize = 8;
/// How many op names go on a line of the list.
const OPS_PER_LINE: usize = 9;

#[derive(Args)]
pub struct Groups {
    /// A script, an image or a built executable
    #[arg(required_unless_present = "list")]
    file: Option<PathBuf>,
    /// Print an array with an object for each group
    #[arg(long)]
    json: bool,
    /// Show every group with its ops
    #[arg(long, conflicts_with = "file")]
    list: bool,
    /// Write the shared libraries of the program's groups into DIR
    #[arg(long, value_name = "DIR", conflicts_with_all = ["list", "json"])]
    export: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

/// How a group gets into a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Carriage {
    /// The program is not built yet.
    Needed,
    Linked,
    Embedded,
    Dynamic,
}

impl Carriage {
    fn name(self) -> &'static str {
        ["needed", "linked", "embedded", "dynamic"][self as usize]
    }
}

/// One of a program's groups.
pub struct Entry<'a> {
    group: Group,
    pub carriage: Carriage,
    /// Of its shared library, if that is at hand. Making one only to measure it would take too long.
    size: Option<u64>,
    needs: Vec<&'a Need>,
}

impl Entry<'_> {
    pub fn summary(&self) -> String {
        let carriage = (self.carriage != Carriage::Needed).then(|| self.carriage.name().into());
        let details: Vec<String> = carriage.into_iter().chain(self.size.map(kilobytes)).collect();
        if details.is_empty() {
            self.group.name().into()
        } else {
            format!("{} ({})", self.group.name(), details.join(", "))
        }
    }

    fn json(&self) -> Value {
        let needs: Vec<_> = self
            .needs
            .iter()
            .map(|need| json!({ "cause": need.cause, "file": need.file, "line": need.line }))
            .collect();
        json!({ "name": self.group.name(), "status": self.carriage.name(), "size": self.size, "needs": needs })
    }
}

/// The groups of `image`, and any more that are present in the executable which holds it.
pub fn entries<'a>(image: &'a Image, executable: Option<&Executable>) -> Vec<Entry<'a>> {
    let linked = executable.map(|executable| executable.stamp.linked_groups()).unwrap_or_default();
    let present = (image.groups() | linked).groups().filter(|group| !image.excluded.contains(group));
    let cache = Cache::open().ok();
    let entry = |group| {
        let cached = cache.as_ref().and_then(|cache| cache.size(Artifact::Library(group)));
        let (carriage, size) = match executable.map(|executable| executable.payload?.library(group)) {
            None => (Carriage::Needed, cached),
            Some(_) if linked.has(group) => (Carriage::Linked, None),
            Some(Some(library)) => (Carriage::Embedded, Some(library.len() as u64)),
            Some(None) => (Carriage::Dynamic, cached),
        };
        Entry { group, carriage, size, needs: image.needs.iter().filter(|need| need.group == group).collect() }
    };
    present.map(entry).collect()
}

impl Groups {
    pub fn run(self, process: &Process) -> Result<()> {
        let out = &mut io::stdout().lock();
        let Some(path) = &self.file else { return Ok(list(out, self.json)?) };
        let file = input::read(path)?;
        let (image, executable) = (self.options.image(process, path, &file)?, Executable::parse(&file));
        let entries = entries(&image, executable.as_ref());
        match self.export {
            Some(folder) => export(out, &folder, &entries),
            None if self.json => Ok(writeln!(out, "{:#}", entries.iter().map(Entry::json).collect::<Value>())?),
            None => Ok(explain(out, &image, &entries)?),
        }
    }
}

fn explain(out: &mut impl Write, image: &Image, entries: &[Entry]) -> io::Result<()> {
    if entries.is_empty() {
        writeln!(out, "No op group is needed: the core is enough.")?;
    }
    for entry in entries {
        writeln!(out, "{}", entry.summary())?;
        for Need { cause, file, line, .. } in entry.needs.iter().take(REASONS_SHOWN) {
            if file.is_empty() {
                writeln!(out, "    {cause}")
            } else {
                writeln!(out, "    {cause} at {file} line {line}")
            }?;
        }
        if entry.needs.len() > REASONS_SHOWN {
            writeln!(out, "    and {} more", entry.needs.len() - REASONS_SHOWN)?;
        }
    }
    for group in Group::optional().filter(|group| image.excluded.contains(group)) {
        writeln!(out, "{} is left out on purpose", group.name())?;
    }
    let mut modules: Vec<_> = image.modules.iter().collect();
    modules.sort_by_key(|module| Reverse(module.size()));
    if !modules.is_empty() {
        writeln!(out, "\nModules")?;
    }
    modules.iter().try_for_each(|module| {
        writeln!(out, "{:>10}  {}", kilobytes(module.size() as u64), String::from_utf8_lossy(&module.name))
    })
}

fn list(out: &mut impl Write, as_json: bool) -> io::Result<()> {
    let ops = |group| Op::ALL.iter().filter(|op| op.group() == group).map(|op| op.name()).collect::<Vec<_>>();
    if as_json {
        let object = |&group: &Group| json!({ "name": group.name(), "summary": group.summary(), "ops": ops(group) });
        return writeln!(out, "{:#}", Group::ALL.iter().map(object).collect::<Value>());
    }
    for &group in Group::ALL {
        writeln!(out, "{}: {}", group.name(), group.summary())?;
        ops(group).chunks(OPS_PER_LINE).try_for_each(|names| writeln!(out, "    {}", names.join(" ")))?;
    }
    Ok(())
}

fn export(out: &mut impl Write, folder: &Path, entries: &[Entry]) -> Result<()> {
    let loaded = entries.iter().filter(|entry| entry.carriage != Carriage::Linked);
    let libraries: Vec<_> = loaded.map(|entry| Artifact::Library(entry.group)).collect();
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (library, bytes) in libraries.iter().zip(Cache::open()?.get(&libraries)?) {
        let path = folder.join(library.file_name());
        write_whole(&path, &bytes, FileKind::Executable)?;
        writeln!(out, "{}", path.display())?;
    }
    Ok(())
}
