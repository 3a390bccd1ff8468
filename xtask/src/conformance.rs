//! `cargo xtask conformance`: runs perl's own tests, and compares the result with the recorded one.

use crate::{
    measure::{self, Run},
    program,
};
use anyhow::{Context, Result, ensure};
use clap::Args;
use prt_tests::{Outcome, Sandbox, release_prt, repository};
use std::{
    collections::{BTreeMap, HashSet},
    fmt::Write,
    fs,
    os::unix::{fs::symlink, process::ExitStatusExt},
    path::{Path, PathBuf},
    sync::Mutex,
    thread,
};
use walkdir::WalkDir;

/// Each line has a test file, how many of its assertions perl passes, and how many prt did when this was recorded.
const LIST: &str = "tests/conformance.tsv";
const SECONDS_PER_FILE: u16 = 60;

#[derive(Args)]
pub struct Conformance {
    /// The t folder of perl's source, at the tag v5.40.0
    #[arg(long, value_name = "DIR")]
    tests: PathBuf,
    /// A perl 5.44, whose pure-Perl library the tests use
    #[arg(long, default_value = "perl")]
    perl: PathBuf,
    /// Write prt's new counts into the list, and fail for nothing that broke
    #[arg(long)]
    record: bool,
    /// How many files run at once [default: one for each core]
    #[arg(short, long)]
    jobs: Option<usize>,
    /// Only the files whose path starts with one of these, such as op/sort or re/
    prefixes: Vec<String>,
}

struct Row {
    file: String,
    possible: usize,
    recorded: usize,
    run: Option<Run>,
}

impl Conformance {
    pub fn run(self) -> Result<()> {
        let list = fs::read_to_string(repository().join(LIST))?;
        let mut rows = list
            .lines()
            .map(|line| parse_row(line).with_context(|| format!("{LIST} has {line:?}")))
            .collect::<Result<Vec<_>>>()?;
        let is_chosen =
            |row: &Row| self.prefixes.is_empty() || self.prefixes.iter().any(|prefix| row.file.starts_with(prefix));
        ensure!(rows.iter().any(is_chosen), "no file in {LIST} matches");
        let sandbox = self.lay_out()?;
        let queue = Mutex::new(rows.iter_mut().filter(|row| is_chosen(row)));
        let work = || {
            while let Some(row) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                row.run = Some(run_file(&sandbox, &row.file)?);
            }
            Ok(())
        };
        let jobs = self.jobs.unwrap_or(thread::available_parallelism()?.get()).max(1);
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| -> Result<()> { worker.join().expect("a worker does not panic") })
        })?;
        let broken = report(&rows);
        if self.record {
            let mut list = String::new();
            for row in &rows {
                writeln!(list, "{}\t{}\t{}", row.file, row.possible, row.passed().unwrap_or(row.recorded))?;
            }
            return Ok(fs::write(repository().join(LIST), list)?);
        }
        ensure!(broken == 0, "{broken} files pass fewer assertions than {LIST} records");
        Ok(())
    }

    /// A copy of the tests, with the `perl` and the `lib` around it that they expect of a source tree.
    fn lay_out(&self) -> Result<Sandbox> {
        ensure!(self.tests.join("test.pl").is_file(), "{} is not the t folder of perl's source", self.tests.display());
        let sandbox = Sandbox::default();
        mirror(&self.tests, &sandbox.path("t"), |from, to| fs::copy(from, to).map(drop))?;
        for place in ["perl", "t/perl"].map(|name| sandbox.path(name)) {
            let _ = fs::remove_file(&place);
            symlink(release_prt(), place)?;
        }
        let ask = ["-MConfig", "-le", "print for @Config{qw(archlibexp privlibexp)}"];
        for library in Outcome::of(sandbox.command(program(&self.perl)?).args(ask), "").ok().lines() {
            mirror(
                Path::new(library),
                &sandbox.path("lib"),
                |from, to| if to.exists() { Ok(()) } else { symlink(from, to) },
            )?;
        }
        Ok(sandbox)
    }
}

fn parse_row(line: &str) -> Option<Row> {
    let [file, possible, recorded] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
    Some(Row { file: file.into(), possible: possible.parse().ok()?, recorded: recorded.parse().ok()?, run: None })
}

/// Gives `to` the folders of `from`, and has `place` put each file there.
fn mirror(from: &Path, to: &Path, place: fn(&Path, &Path) -> std::io::Result<()>) -> Result<()> {
    for entry in WalkDir::new(from) {
        let path = entry?.into_path();
        let target = to.join(path.strip_prefix(from)?);
        if path.is_dir() {
            fs::create_dir_all(target)
        } else if path.exists() {
            place(&path, &target)
        } else {
            Ok(())
        }?;
    }
    Ok(())
}

fn run_file(sandbox: &Sandbox, file: &str) -> Result<Run> {
    let mut command = sandbox.command(release_prt());
    command.current_dir(sandbox.path("t")).env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.envs([("PERL_CORE", "1"), ("LC_ALL", "C.UTF-8"), ("TZ", "UTC")]).env("HOME", sandbox.path("t"));
    measure::run(command.args(["-I.", file]), SECONDS_PER_FILE)
}

impl Row {
    fn passed(&self) -> Option<usize> {
        self.run.as_ref().map(|run| count_passes(&String::from_utf8_lossy(&run.stdout)).min(self.possible))
    }
}

/// The distinct assertions that pass in this TAP. Those that are skipped or marked TODO do not count.
fn count_passes(tap: &str) -> usize {
    let is_excused =
        |comment: &str| ["skip", "todo"].iter().any(|word| comment.trim_start().to_lowercase().starts_with(word));
    let passes =
        tap.lines().filter_map(|line| line.strip_prefix("ok")).filter(|rest| !rest.starts_with(char::is_alphanumeric));
    let passes = passes.enumerate().filter(|(_, rest)| !rest.split('#').skip(1).any(is_excused));
    let number =
        |rest: &str| rest.trim_start().split(|letter: char| !letter.is_ascii_digit()).next()?.parse::<usize>().ok();
    passes.map(|(index, rest)| number(rest).ok_or(index)).collect::<HashSet<_>>().len()
}

/// Prints the files that fall short, the folders and the changes. Gives how many files broke.
fn report(rows: &[Row]) -> usize {
    let (mut folders, mut fixed, mut broke) = (BTreeMap::<_, Vec<f64>>::new(), Vec::new(), Vec::new());
    for (row, run, passed) in rows.iter().filter_map(|row| Some((row, row.run.as_ref()?, row.passed()?))) {
        let Row { file, possible, recorded, .. } = row;
        for folder in [file.split('/').next().unwrap_or_default(), "~all"] {
            folders.entry(folder).or_default().push(passed as f64 / *possible as f64);
        }
        if passed < *possible || run.status.signal().is_some() {
            let errors = String::from_utf8_lossy(&run.stderr);
            let why = run
                .status
                .signal()
                .map_or(errors.lines().last().unwrap_or_default().into(), |signal| format!("signal {signal}"));
            println!("{file:28} {passed:6} of {possible:<6} {why:.100}");
        }
        if passed != *recorded {
            if passed > *recorded { &mut fixed } else { &mut broke }.push(format!("{file:28} {recorded} -> {passed}"));
        }
    }
    println!();
    for (folder, shares) in folders {
        let (mean, whole) =
            (shares.iter().sum::<f64>() / shares.len() as f64, shares.iter().filter(|&&share| share == 1.0).count());
        println!(
            "{:8} {:5.1}%   {whole} of {} files whole",
            folder.trim_start_matches('~'),
            mean * 100.0,
            shares.len()
        );
    }
    for (title, changes) in
        [("Fixed", &fixed), ("Broke", &broke)].into_iter().filter(|(_, changes)| !changes.is_empty())
    {
        println!("\n{title}\n{}", changes.join("\n"));
    }
    broke.len()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_distinct_real_passes_count() {
        assert_eq!(
            super::count_passes(
                "1..7\nok 1\nok 1 - again\nnot ok 2\nok 3 # SKIP no\nok 4 #todo\nokay\nok\nok 6 - a # b\n"
            ),
            3
        );
    }
}
