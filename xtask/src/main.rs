//! The project's chores, run as `cargo xtask`.

mod bench;
mod conformance;
mod dist;
mod measure;

use anyhow::{Result, ensure};
use clap::Parser;
use prt_tests::{Case, prt, repository};
use std::{
    ffi::OsString,
    fs,
    path::{self, Path, PathBuf},
    process::Command,
};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Time the benchmarks beside a perl, and print ratios for time, memory and start-up
    Bench(bench::Bench),
    /// Run perl's own tests, and name what has been fixed or broken since the recorded run
    Conformance(conformance::Conformance),
    /// Keep an image from this version in tests/images, which every later one must run
    Fixture,
    /// Make the archive that installs prt where there is no Rust
    Dist(dist::Dist),
    /// Link a custom runtime from this checkout; takes the options of "prt runtime"
    #[command(disable_help_flag = true)]
    Runtime {
        #[arg(allow_hyphen_values = true)]
        options: Vec<OsString>,
    },
    /// Write each case's .out file from what a real perl prints
    Record {
        /// A perl 5.44
        #[arg(long, default_value = "perl")]
        perl: PathBuf,
        /// Only the cases whose AREA/NAME has one of these in it
        filters: Vec<String>,
    },
}

fn main() -> Result<()> {
    match Chore::parse() {
        Chore::Bench(chore) => chore.run(),
        Chore::Conformance(chore) => chore.run(),
        Chore::Dist(chore) => chore.run(),
        Chore::Fixture => {
            let args = ["compile", "tour.pl", "-o", concat!("tour-", env!("CARGO_PKG_VERSION"), ".pbc")];
            let status = Command::new(prt()).current_dir(repository().join("tests/images")).args(args).status()?;
            ensure!(status.success(), "no image was made");
            Ok(())
        }
        Chore::Runtime { options } => {
            ensure!(Command::new(prt()).arg("runtime").args(options).status()?.success(), "no runtime was made");
            Ok(())
        }
        Chore::Record { perl, filters } => record(&perl, &filters),
    }
}

/// The name of a program, in a form that holds in any folder.
fn program(name: &Path) -> Result<PathBuf> {
    Ok(if name.components().count() > 1 { path::absolute(name)? } else { name.into() })
}

fn record(perl: &Path, filters: &[String]) -> Result<()> {
    let perl = program(perl)?;
    let is_reference = Command::new(&perl).args(["-e", "use v5.44"]).status().is_ok_and(|status| status.success());
    ensure!(is_reference, "{} is not perl 5.44 or later: name one with --perl", perl.display());
    let mut cases = Case::all();
    cases.retain(|case| filters.is_empty() || filters.iter().any(|filter| case.name.contains(filter)));
    ensure!(!cases.is_empty(), "no case matches");
    for case in cases {
        let outcome = case.run(&perl);
        ensure!(outcome.status.success(), "{} ends with {} under perl:\n{}", case.name, outcome.status, outcome.stderr);
        if !fs::read(&case.expected).is_ok_and(|old| old == outcome.stdout) {
            fs::write(&case.expected, outcome.stdout)?;
            println!("recorded {}", case.name);
        }
    }
    Ok(())
}
