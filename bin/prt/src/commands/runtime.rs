//! `prt runtime`.

use super::{kilobytes, parse_group};
use anyhow::{Error, Result};
use clap::Args;
use libprt::bytecode::GroupSet;
use prt_build::{Artifact, Cache, FileKind, OutsideCrate, write_whole};
use std::path::PathBuf;

#[derive(Args)]
pub struct Runtime {
    /// The op groups to link in, with commas between them [default: none]
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    groups: Vec<String>,
    /// Link in an op group from outside prt, by the folder of its crate
    #[arg(long = "crate", value_name = "DIR")]
    crates: Vec<PathBuf>,
    /// Link the C library in too. Such a runtime cannot load further groups
    #[arg(long = "static")]
    is_static: bool,
    /// The executable to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Runtime {
    pub fn run(self) -> Result<()> {
        let names = self.groups.iter().filter(|name| !name.is_empty());
        let linked = names.map(|name| parse_group(name).map_err(|why| Error::msg(why).context(name.clone())));
        let linked = linked.collect::<Result<GroupSet>>()?;
        let outside = self.crates.iter().map(|folder| OutsideCrate::open(folder)).collect::<Result<Vec<_>>>()?;
        let runtime = Artifact::Runtime { linked, outside: &outside, is_static: self.is_static };
        let file = Cache::open().get(&[runtime], None)?.files.concat();
        write_whole(&self.output, &file, FileKind::Executable)?;
        eprintln!("{}: {}", self.output.display(), kilobytes(file.len() as u64));
        Ok(())
    }
}
