//! The program that a subcommand works on: a script, an image or a built executable.

use super::parse_group;
use crate::perl::{self, Script, Switches};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use libprt::{
    Group,
    bytecode::image::{self, Image},
};
use prt_build::{Executable, Program};
use prt_host::process::Process;
use std::{
    fs,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

/// How a script is compiled.
#[derive(Args)]
pub struct Options {
    /// Look for modules in DIR first
    #[arg(short = 'I', value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// Carry a module that the program loads under a computed name; Name::* is every module under Name
    #[arg(long = "module", value_name = "NAME")]
    modules: Vec<String>,
    /// Carry a file, or the files in a folder, for the program to read at their usual paths
    #[arg(long = "asset", value_name = "PATH")]
    assets: Vec<PathBuf>,
    /// Carry an op group that analysis cannot see the need for
    #[arg(long, value_name = "GROUP", value_delimiter = ',', value_parser = parse_group)]
    with: Vec<Group>,
    /// Leave an op group out, so that its ops die
    #[arg(long, value_name = "GROUP", value_delimiter = ',', value_parser = parse_group)]
    without: Vec<Group>,
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

impl Options {
    /// The image that `file` is, holds or compiles to.
    pub fn image(&self, process: &Process, path: &Path, file: &[u8]) -> Result<Image> {
        let name = path.display();
        let stored = match Executable::parse(file).map(|executable| executable.payload) {
            Some(Some(payload)) => payload.image(),
            Some(None) => bail!("{name} is a runtime with no program in it"),
            None if file.starts_with(b"\x7fELF") => {
                bail!("{name} is an executable that prt did not build, or is damaged")
            }
            None if file.starts_with(image::MAGIC) => file,
            None => return self.compile(process, path.as_os_str().as_bytes(), file),
        };
        let has_options =
            self.folders.len() + self.modules.len() + self.assets.len() + self.with.len() + self.without.len() > 0;
        ensure!(
            !has_options,
            "{name} is compiled already, so -I, --module, --asset, --with and --without cannot apply"
        );
        Image::from_bytes(stored).with_context(|| name.to_string())
    }

    fn compile(&self, process: &Process, path: &[u8], source: &[u8]) -> Result<Image> {
        if let Some(group) = self.with.iter().find(|group| self.without.contains(group)) {
            bail!("the op group '{}' is given to both --with and --without", group.name());
        }
        let mut switches = Switches::default();
        let script = Script::new(path, source.into(), &mut switches)?;
        if let Some([other, ..]) = script.other_interpreter.as_deref() {
            let [name, other] = [path, other].map(String::from_utf8_lossy);
            bail!("{name} is not Perl: its #! line names {other}");
        }
        let folders: Vec<_> = self.folders.iter().map(|folder| folder.as_os_str().as_bytes().into()).collect();
        let program = Program {
            path,
            text: &script.text,
            modules: &self.modules,
            assets: &self.assets,
            with: &self.with,
            without: &self.without,
        };
        prt_build::bundle(&program, || perl::interpreter(process, path, &[], &folders))
    }
}
