//! The subcommands. A script starts without any of this being set up.

mod build;
mod dump;
mod groups;
mod input;
mod package;
mod runtime;

use anyhow::Result;
use clap::Parser;
use libprt::Group;
use prt_build::Failed;
use prt_host::process::Process;

const USAGE: &str = "prt [SWITCHES] [SCRIPT | IMAGE | -] [ARGUMENTS]...
       prt <COMMAND> [OPTIONS]";

const AFTER_SWITCHES: &str = "Setting up:
  --completions SHELL    Print completions for bash, zsh, fish, elvish or powershell
  --write-support DIR    Write manual pages, completions, runtimes and groups under the prefix DIR

Examples:
  prt -lane 'print $F[0]' access.log
  prt build report.pl -o report
  prt groups report";

fn after_help() -> String {
    format!("Switches, as in perl:\n{}\n\n{AFTER_SWITCHES}", crate::perl::SWITCHES)
}

/// Perl 5 on a small core: runs Perl, and builds it into slim executables
#[derive(Parser)]
#[command(name = "prt", version, override_usage = USAGE, after_help = after_help(), disable_help_subcommand = true)]
enum Command {
    /// Write a program and its modules as one bytecode image
    #[command(after_help = "Example:\n  prt compile app.pl -o app.pbc && prt app.pbc")]
    Compile(build::Compile),
    /// Write a program as one executable, with only the op groups that it needs
    #[command(after_help = "Example:\n  prt build app.pl -o app --without net && ./app")]
    Build(build::Build),
    /// Show which op groups a script, image or executable needs, and why
    #[command(
        after_help = "Examples:\n  prt groups app.pl\n  prt groups --list\n  prt groups --export lib/groups app\n  prt groups --crate my-group --export lib/groups"
    )]
    Groups(groups::Groups),
    /// Link a custom runtime, in which the given op groups are always present
    #[command(after_help = "Example:\n  prt runtime --groups io,string -o rt && ./rt app.pbc")]
    Runtime(runtime::Runtime),
    /// Show a compiled program
    #[command(after_help = "Example:\n  prt dump --exec -e 'print $_ * 2 for 1 .. 3'")]
    Dump(dump::Dump),
    /// Print a script that completes prt's commands in a shell
    #[command(name = "--completions", hide = true)]
    Completions(package::Completions),
    /// Write the manual pages, completions, runtimes and op groups of an installation under a folder
    #[command(name = "--write-support", hide = true)]
    Support(package::Support),
}

/// Whether a command line that starts with `word` is for [`main`], rather than for running Perl.
pub fn is_subcommand(word: &[u8]) -> bool {
    matches!(word, b"compile" | b"build" | b"groups" | b"runtime" | b"dump")
        || matches!(word, b"--help" | b"--version" | b"--completions" | b"--write-support")
}

/// Gives the exit status.
pub fn main(process: &Process) -> u8 {
    let outcome = match Command::parse() {
        Command::Compile(command) => command.run(process),
        Command::Build(command) => command.run(process),
        Command::Groups(command) => command.run(process),
        Command::Runtime(command) => command.run(),
        Command::Dump(command) => command.run(process),
        Command::Completions(command) => command.run(),
        Command::Support(command) => command.run(),
    };
    let Err(error) = outcome else { return 0 };
    eprintln!("prt: {error:#}");
    error.downcast_ref().map_or(1, |&Failed(status)| status.max(1))
}

fn parse_group(name: &str) -> Result<Group, String> {
    let known = || Group::optional().map(Group::name).collect::<Vec<_>>().join(", ");
    Group::from_name(name).ok_or_else(|| format!("there is no such op group; there are {}", known()))
}

fn kilobytes(bytes: u64) -> String {
    format!("{} KB", bytes.div_ceil(1024))
}
