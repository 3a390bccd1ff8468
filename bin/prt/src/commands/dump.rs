//! `prt dump`.

use super::input::{self, Options};
use anyhow::Result;
use clap::Args;
use libprt::{Group, bytecode::disassemble::Listing};
use prt_host::process::Process;
use std::{
    ffi::OsString,
    io::{self, BufWriter, Write},
    os::unix::ffi::OsStringExt,
    path::PathBuf,
};

#[derive(Args)]
pub struct Dump {
    /// Show the compile-time steps, and each sub's instructions with their lines and op groups
    #[arg(long, required = true)]
    bytecode: bool,
    /// Show the program's modules too
    #[arg(long)]
    all: bool,
    /// The program itself, instead of a file
    #[arg(short = 'e', conflicts_with = "file", allow_hyphen_values = true)]
    code: Option<OsString>,
    /// A script, an image or a built executable
    #[arg(required_unless_present = "code")]
    file: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Dump {
    pub fn run(self, process: &Process) -> Result<()> {
        let image = match &self.file {
            Some(path) => self.options.image(process, path, &input::read(path)?)?,
            None => self.options.image(process, "-e".as_ref(), &self.code.unwrap_or_default().into_vec())?,
        };
        let mut out = BufWriter::new(io::stdout().lock());
        let groups: Vec<_> = [Group::Core].into_iter().chain(image.groups().groups()).map(Group::name).collect();
        writeln!(out, "groups {}", groups.join(" "))?;
        for unit in [&image.program].into_iter().chain(image.modules.iter().filter(|_| self.all)) {
            write!(out, "\n{}", Listing(unit, Some(prt_codec::unpack)))?;
        }
        Ok(out.flush()?)
    }
}
