//! `cargo xtask bench`: runs `tests/bench` under a perl and under prt in turn, and prints ratios.

use crate::{
    measure::{self, Run},
    program,
};
use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use prt_tests::{Sandbox, release_prt, repository};
use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

/// Starting takes about a millisecond, so it needs more runs for the best to be steady.
const START_UP_RUNS: usize = 20;

#[derive(Clone, Copy, ValueEnum)]
enum Way {
    Source,
    Image,
    Built,
}

#[derive(Args)]
pub struct Bench {
    /// The perl to compare with
    #[arg(long, default_value = "perl")]
    perl: PathBuf,
    /// How prt runs the benchmarks. Start-up is always measured both from source and built
    #[arg(long, default_value = "source")]
    way: Way,
    /// Multiplies each benchmark's work
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The best of this many runs counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Only the benchmarks whose name has one of these in it
    filters: Vec<String>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let mut scripts: Vec<_> =
            fs::read_dir(repository().join("tests/bench"))?.flatten().map(|entry| entry.path()).collect();
        scripts.retain(|script| {
            self.filters.is_empty() || self.filters.iter().any(|filter| name(script).contains(filter))
        });
        scripts.retain(|script| script.is_file());
        scripts.sort();
        ensure!(!scripts.is_empty(), "no benchmark matches");
        println!("Each ratio is perl's figure over prt's, so more is better.");
        let mut ratios: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
        for script in &scripts {
            let kind = name(script).split('-').next().unwrap_or_default();
            let ratio = if kind == "start" { self.start_up(script)? } else { self.work(script, kind)? };
            ratios.entry(kind).or_default().push(ratio);
        }
        let speeds =
            ratios.iter().filter(|(kind, _)| !["memory", "pmc", "start"].contains(kind)).flat_map(|(_, ratios)| ratios);
        let speeds: Vec<f64> = speeds.copied().collect();
        ratios.extend((!speeds.is_empty()).then_some(("all CPU time", speeds)));
        println!("\nGeometric means");
        for (kind, ratios) in ratios {
            println!(
                "{kind:22} {:5.2}x",
                (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
            );
        }
        Ok(())
    }

    /// Gives the ratio of memory for that kind of benchmark, and otherwise of CPU time.
    fn work(&self, script: &Path, kind: &str) -> Result<f64> {
        let sandbox = Sandbox::default();
        let runs = self.in_turn(&sandbox, script, &[prepare(&sandbox, script, self.way)], self.runs.into())?;
        let (time, memory) = (best(&runs, |run| run.cpu_seconds), best(&runs, |run| run.peak_kilobytes / 1024.0));
        let (time_ratio, memory_ratio) = (time[0] / time[1], memory[0] / memory[1]);
        println!(
            "{:22} CPU time {time_ratio:5.2}x ({:.2} s, {:.2} s)   peak memory {memory_ratio:5.2}x ({:.0} MB, {:.0} MB)",
            name(script),
            time[0],
            time[1],
            memory[0],
            memory[1]
        );
        Ok(if kind == "memory" { memory_ratio } else { time_ratio })
    }

    /// Gives the ratio of wall time for the built program.
    fn start_up(&self, script: &Path) -> Result<f64> {
        let sandbox = Sandbox::default();
        let ways = [Way::Source, Way::Built].map(|way| prepare(&sandbox, script, way));
        let time = best(&self.in_turn(&sandbox, script, &ways, START_UP_RUNS * usize::from(self.runs))?, |run| {
            run.wall_seconds
        });
        let (from_source, built, size) = (time[0] / time[1], time[0] / time[2], sandbox.read("app").len() >> 10);
        println!(
            "{:22} from source {from_source:5.2}x   built {built:5.2}x ({:.2} ms, {size} KB)",
            name(script),
            time[2] * 1e3
        );
        Ok(built)
    }

    /// The runs of perl and then those of each of `ways`, all of which must print the same.
    fn in_turn(
        &self,
        sandbox: &Sandbox,
        script: &Path,
        ways: &[Vec<OsString>],
        rounds: usize,
    ) -> Result<Vec<Vec<Run>>> {
        let commands = [&[vec![program(&self.perl)?.into(), script.into()]], ways].concat();
        let mut runs: Vec<Vec<Run>> = commands.iter().map(|_| Vec::new()).collect();
        for (index, words) in commands.iter().enumerate().cycle().take(rounds * commands.len()) {
            let run = measure::run(sandbox.command(&words[0]).args(&words[1..]).arg(self.scale.to_string()), 3600)?;
            let (who, errors) = (words[0].display(), String::from_utf8_lossy(&run.stderr));
            ensure!(run.status.success(), "{} ends with {} under {who}:\n{errors}", name(script), run.status);
            let agrees = runs[0].first().is_none_or(|perl| perl.stdout == run.stdout);
            ensure!(agrees, "{} does not print under {who} what it first printed under perl", name(script));
            runs[index].push(run);
        }
        Ok(runs)
    }
}

fn name(script: &Path) -> &str {
    script.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// The command that runs `script` this way.
fn prepare(sandbox: &Sandbox, script: &Path, way: Way) -> Vec<OsString> {
    let convert = |subcommand: &str| {
        prt_tests::Outcome::of(sandbox.command(release_prt()).arg(subcommand).arg(script).args(["-o", "app"]), "").ok();
        sandbox.path("app").into()
    };
    match way {
        Way::Source => vec![release_prt().into(), script.into()],
        Way::Image => vec![release_prt().into(), convert("compile")],
        Way::Built => vec![convert("build")],
    }
}

fn best(runs: &[Vec<Run>], cost: fn(&Run) -> f64) -> Vec<f64> {
    runs.iter().map(|runs| runs.iter().map(cost).fold(f64::INFINITY, f64::min)).collect()
}
