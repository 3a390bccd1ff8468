//! `prt dump`.

use super::input::{self, Options};
use anyhow::{Result, ensure};
use clap::Args;
use libprt::{
    Group,
    bytecode::{disassemble::Listing, image},
};
use prt_host::process::Process;
use std::{
    env,
    ffi::OsString,
    io::{self, BufWriter, IsTerminal, Write},
    os::unix::{ffi::OsStringExt, process::CommandExt},
    path::PathBuf,
    process::Command,
};

#[derive(Args)]
#[group(required = true, multiple = false)]
struct View {
    /// Show the op tree, with each op's group and line
    #[arg(long)]
    tree: bool,
    /// Show the ops in the order in which they run
    #[arg(long)]
    exec: bool,
    /// Draw the tree and that order for Graphviz
    #[arg(long)]
    dot: bool,
    /// Turn the tree back into Perl
    #[arg(long)]
    deparse: bool,
    /// Show the compile-time steps, and each sub's instructions with their lines and op groups
    #[arg(long)]
    bytecode: bool,
}

#[derive(Args)]
pub struct Dump {
    #[command(flatten)]
    view: View,
    /// Show this sub's ops instead of the main program's
    #[arg(long = "sub", value_name = "NAME", conflicts_with_all = ["deparse", "bytecode"], value_parser = sub_name)]
    subs: Vec<String>,
    /// Show the program's modules too
    #[arg(long, conflicts_with_all = ["tree", "exec", "dot", "deparse"])]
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
        if self.view.bytecode { self.bytecode(process) } else { self.tree(process) }
    }

    /// Becomes `prt -MO=BACKEND`, since the trees are shown by Perl modules.
    fn tree(self, process: &Process) -> Result<()> {
        let View { exec, dot, deparse, .. } = self.view;
        let options = [(true, "-groups"), (exec, "-exec"), (dot, "-dot"), (io::stdout().is_terminal(), "-colour")];
        let options =
            options.iter().filter(|option| option.0).map(|option| option.1).chain(self.subs.iter().map(String::as_str));
        let backend =
            if deparse { "Deparse".into() } else { format!("Concise,{}", options.collect::<Vec<_>>().join(",")) };
        let mut prt =
            Command::new(env::current_exe().unwrap_or_else(|_| OsString::from_vec(process.name.into()).into()));
        prt.arg(format!("-MO=-qq,{backend}"))
            .args(self.options.folders.iter().flat_map(|folder| ["-I".as_ref(), folder.as_os_str()]));
        match &self.file {
            Some(path) => {
                let file = input::read(path)?;
                let is_compiled = file.starts_with(image::MAGIC) || file.starts_with(b"\x7fELF");
                ensure!(
                    !is_compiled,
                    "{} is compiled, and has no op tree: use --bytecode, or its source",
                    path.display()
                );
                prt.arg("--").arg(path)
            }
            None => prt.arg("-e").args(self.code),
        };
        Err(prt.exec().into())
    }

    fn bytecode(self, process: &Process) -> Result<()> {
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

fn sub_name(name: &str) -> Result<String, &'static str> {
    let is_name =
        !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | ':'));
    is_name.then(|| name.into()).ok_or("it is not the name of a sub")
}
