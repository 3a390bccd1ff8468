//! Runs every Perl case from source, from an image, built, and built on a custom runtime that loads every group.
//!
//! `cargo test --test cases -- source/regex` picks cases by way and name.

use libtest_mimic::{Arguments, Failed, Trial};
use prt_tests::{Case, Outcome, Sandbox, prt};
use similar::TextDiff;
use std::{fs, process::ExitCode, sync::LazyLock};

type Way = fn(&Case) -> Outcome;

const WAYS: [(&str, Way); 4] =
    [("source", |case| case.run(prt())), ("image", from_image), ("built", built), ("runtime", on_custom_runtime)];

fn main() -> ExitCode {
    let cases = Case::all();
    let trials = WAYS.into_iter().flat_map(|(way, run)| {
        cases
            .iter()
            .cloned()
            .map(move |case| Trial::test(format!("{way}/{}", case.name), move || check(&case, &run(&case))))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn from_image(case: &Case) -> Outcome {
    let sandbox = converted(case, &["compile"]);
    Outcome::of(sandbox.wrapped(prt()).arg(case.file_name()), "")
}

fn built(case: &Case) -> Outcome {
    run_built(case, &["build"])
}

fn on_custom_runtime(case: &Case) -> Outcome {
    static RUNTIME: LazyLock<String> = LazyLock::new(|| {
        let path = format!("{}/case-runtime", env!("CARGO_TARGET_TMPDIR"));
        Sandbox::default().prt(&["runtime", "-o", &path]).ok();
        path
    });
    run_built(case, &["build", "--runtime", &RUNTIME])
}

fn run_built(case: &Case, subcommand: &[&str]) -> Outcome {
    let sandbox = converted(case, subcommand);
    Outcome::of(&mut sandbox.wrapped(sandbox.path(case.file_name())), "")
}

/// A fresh folder, where the subcommand's output stands in for the script.
fn converted(case: &Case, subcommand: &[&str]) -> Sandbox {
    let sandbox = Sandbox::default();
    let output = sandbox.path(case.file_name());
    let options = fs::read_to_string(case.script.with_extension("options")).unwrap_or_default();
    let args = subcommand
        .iter()
        .copied()
        .chain([case.file_name(), "-o", output.to_str().unwrap()])
        .chain(options.split_whitespace());
    case.sandbox().prt(&args.collect::<Vec<_>>()).ok();
    sandbox
}

fn check(case: &Case, outcome: &Outcome) -> Result<(), Failed> {
    let expected = fs::read(&case.expected).map_err(|error| format!("{}: {error}", case.expected.display()))?;
    if outcome.status.success() && outcome.stdout == expected {
        return Ok(());
    }
    let [expected, actual] = [&expected, &outcome.stdout].map(|bytes| String::from_utf8_lossy(bytes));
    let diff =
        TextDiff::from_lines(&expected, &actual).unified_diff().context_radius(1).header("perl", "prt").to_string();
    Err(format!("{}\n{diff}{}", outcome.status, outcome.stderr).into())
}
