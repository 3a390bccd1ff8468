//! `prt groups`: which op groups a program needs, and why.

use super::{
    input::{self, Options},
    kilobytes,
};
use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use libprt::{
    Group, Op,
    bytecode::image::{Blob, Image, Need},
};
use prt_build::{Artifact, Cache, Executable, FileKind, OutsideCrate, own_fingerprint, write_whole};
use prt_host::{
    library::{self, SEARCH_PATH},
    process::Process,
};
use serde_json::{Value, json};
use std::{
    cmp::Reverse,
    fmt, fs,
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
    #[arg(required_unless_present_any = ["list", "source"])]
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
    /// Build the op group in this folder, a crate from outside prt, for --export to write
    #[arg(long = "crate", value_name = "DIR", requires = "export", conflicts_with = "file")]
    source: Option<PathBuf>,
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

/// A place in a program that needs a group.
struct Reason<'a> {
    cause: &'a str,
    file: &'a str,
    line: u32,
}

impl<'a> From<&'a Need> for Reason<'a> {
    fn from(need: &'a Need) -> Self {
        Self { cause: &need.cause, file: &need.file, line: need.line }
    }
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { cause, file, line } = self;
        if file.is_empty() { f.write_str(cause) } else { write!(f, "{cause} at {file} line {line}") }
    }
}

/// One of a program's groups.
pub struct Entry<'a> {
    pub name: &'a str,
    pub carriage: Carriage,
    /// Of its shared library, if that is at hand. Making one only to measure it would take too long.
    size: Option<u64>,
    reasons: Vec<Reason<'a>>,
}

impl Entry<'_> {
    fn summary(&self) -> String {
        let carriage = (self.carriage != Carriage::Needed).then(|| self.carriage.name().into());
        let details: Vec<String> = carriage.into_iter().chain(self.size.map(kilobytes)).collect();
        if details.is_empty() { self.name.into() } else { format!("{} ({})", self.name, details.join(", ")) }
    }

    fn json(&self) -> Value {
        let reason = |Reason { cause, file, line }: &Reason| json!({ "cause": cause, "file": file, "line": line });
        let needs: Vec<_> = self.reasons.iter().map(reason).collect();
        json!({ "name": self.name, "status": self.carriage.name(), "size": self.size, "needs": needs })
    }
}

/// The groups of `image`, and any more that are present in the executable which holds it.
pub fn entries<'a>(image: &'a Image, executable: Option<&Executable>) -> Vec<Entry<'a>> {
    let entry = |name: &'a str, is_linked, on_disk: Option<u64>, reasons| {
        let (carriage, size) = match executable.map(|executable| executable.payload?.library(name)) {
            None => (Carriage::Needed, on_disk),
            Some(_) if is_linked => (Carriage::Linked, None),
            Some(Some(library)) => (Carriage::Embedded, Some(library.len() as u64)),
            Some(None) => (Carriage::Dynamic, on_disk),
        };
        Entry { name, carriage, size, reasons }
    };
    let (linked, cache) =
        (executable.map(|executable| executable.stamp.linked_groups()).unwrap_or_default(), Cache::open());
    let own = (image.groups() | linked).groups().filter(|group| !image.excluded.contains(group)).map(|group| {
        let reasons = image.needs.iter().filter(|need| need.group == group).map(Reason::from).collect();
        entry(group.name(), linked.has(group), cache.size(Artifact::Library(group)), reasons)
    });
    let outside = image.outside_names().into_iter().map(|name| {
        let requests = image.outside_groups.iter().filter(|group| group.name == name);
        let reasons = requests.map(|group| Reason { cause: "use opgroup", file: &group.file, line: group.line });
        let is_linked = executable.is_some_and(|executable| executable.outside_groups.contains(&name));
        entry(name, is_linked, outside_library(name).ok().map(|library| library.len() as u64), reasons.collect())
    });
    own.chain(outside).collect()
}

/// The string `eval`s and computed `require`s, which may reach what the image lacks.
pub fn blind_spots(image: &Image) -> impl Iterator<Item = &Need> {
    let is_asked_for = |need: &Need| need.file.is_empty() || need.cause == "use opgroup";
    image.needs.iter().filter(move |need| need.group == Group::Eval && !is_asked_for(need))
}

pub fn outside_library(name: &str) -> Result<Vec<u8>> {
    let found = library::find(name).map_err(|why| anyhow!("{why}"))?;
    Ok(found.with_context(|| format!("{} is neither in {SEARCH_PATH} nor beside prt", library::file_name(name)))?.1)
}

impl Groups {
    pub fn run(self, process: &Process) -> Result<()> {
        let out = &mut io::stdout().lock();
        if let (Some(source), Some(folder)) = (&self.source, &self.export) {
            let group = OutsideCrate::open(source)?;
            let made = Cache::open().get(&[Artifact::OutsideLibrary(&group)], None)?;
            ensure!(
                made.fingerprint == own_fingerprint(),
                "this prt was built by another Rust than is installed now, and could not load the group: install prt again"
            );
            return write_library(out, folder, &group.name, &made.files.concat());
        }
        let Some(path) = &self.file else { return Ok(list(out, self.json)?) };
        let file = input::read(path)?;
        let (image, executable) = (self.options.image(process, path, &file)?, Executable::parse(&file));
        let entries = entries(&image, executable.as_ref());
        match self.export {
            Some(folder) => export(out, &folder, &entries, executable.map(|executable| executable.stamp.fingerprint)),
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
        entry.reasons.iter().take(REASONS_SHOWN).try_for_each(|reason| writeln!(out, "    {reason}"))?;
        if entry.reasons.len() > REASONS_SHOWN {
            writeln!(out, "    and {} more", entry.reasons.len() - REASONS_SHOWN)?;
        }
    }
    for group in &image.excluded {
        writeln!(out, "{} is left out on purpose", group.name())?;
    }
    by_size(out, "Modules", image.modules.iter().map(|module| (&module.name, &module.content)).collect())?;
    by_size(out, "Files", image.assets.iter().map(|asset| (&asset.name, &asset.content)).collect())?;
    if blind_spots(image).next().is_some() {
        writeln!(out, "\nAnalysis cannot see what these load or run")?;
    }
    blind_spots(image).try_for_each(|need| writeln!(out, "    {}", Reason::from(need)))
}

fn by_size(out: &mut impl Write, title: &str, mut files: Vec<(&Vec<u8>, &Blob)>) -> io::Result<()> {
    files.sort_by_key(|file| Reverse(file.1.stored_len()));
    if !files.is_empty() {
        writeln!(out, "\n{title}")?;
    }
    files.iter().try_for_each(|(name, content)| {
        writeln!(out, "{:>10}  {}", kilobytes(content.stored_len() as u64), String::from_utf8_lossy(name))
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

/// `fingerprint` is that of the executable which is to load them.
fn export(out: &mut impl Write, folder: &Path, entries: &[Entry], fingerprint: Option<u64>) -> Result<()> {
    let names = entries.iter().filter(|entry| entry.carriage != Carriage::Linked).map(|entry| entry.name);
    let own: Vec<_> = names.clone().filter_map(Group::from_name).map(Artifact::Library).collect();
    let made = Cache::open().get(&own, fingerprint)?;
    ensure!(
        own.is_empty() || fingerprint.is_none_or(|wanted| wanted == made.fingerprint),
        "the program comes from another build of prt, and could not load this one's groups: build it again"
    );
    // prt's own groups come first.
    let mut files = made.files.into_iter();
    for name in names {
        write_library(out, folder, name, &files.next().map_or_else(|| outside_library(name), Ok)?)?;
    }
    Ok(())
}

fn write_library(out: &mut impl Write, folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let path = folder.join(library::file_name(name));
    write_whole(&path, bytes, FileKind::Executable)?;
    Ok(writeln!(out, "{}", path.display())?)
}
