//! What an installation has beside the executable: completions, manual pages, and ready-made runtimes and groups.

use super::Command;
use anyhow::{Context, Result};
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use prt_build::{Cache, FileKind, write_whole};
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        Ok(io::stdout().write_all(&completions(self.shell))?)
    }
}

/// The subcommands that users type, without the hidden ones that look like options.
fn public_command() -> clap::Command {
    let all = Command::command();
    let about = all.get_about().cloned().unwrap_or_default();
    let command =
        clap::Command::new("prt").version(env!("CARGO_PKG_VERSION")).about(about).after_help(super::after_help());
    command.disable_help_subcommand(true).subcommands(all.get_subcommands().filter(|command| !command.is_hide_set()))
}

fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut public_command(), "prt", &mut script);
    script
}

#[derive(Args)]
pub struct Support {
    /// The folder above the one that has prt in it, such as ~/.local
    prefix: PathBuf,
}

impl Support {
    pub fn run(self) -> Result<()> {
        let folder = |name: &str| {
            let folder = self.prefix.join(name);
            fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display())).map(|()| folder)
        };
        clap_mangen::generate_to(public_command(), folder("share/man/man1")?).context("cannot write the manual")?;
        for (shell, place, name) in [
            (Shell::Bash, "share/bash-completion/completions", "prt"),
            (Shell::Zsh, "share/zsh/site-functions", "_prt"),
            (Shell::Fish, "share/fish/vendor_completions.d", "prt.fish"),
        ] {
            write_whole(&folder(place)?.join(Path::new(name)), &completions(shell), FileKind::Data)?;
        }
        Cache::open().write_prebuilt(&self.prefix)
    }
}
