//! `prt runtime`, and building on what it writes.

use crate::{HELLO, built, report, with_another_fingerprint};
use prt_tests::{Outcome, Sandbox};

fn with_runtime(groups: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("hello.pl", HELLO), ("shout.pl", "print uc shift")]);
    sandbox.prt(&["runtime", "--groups", groups, "-o", "rt"]).ok();
    sandbox
}

#[test]
fn a_runtime_runs_images() {
    let sandbox = with_runtime("io");
    sandbox.prt(&["compile", "hello.pl"]).ok();
    assert_eq!(sandbox.run("rt", &["hello.pbc", "you"]).ok(), "Hello, you!\n");

    sandbox.prt(&["compile", "shout.pl"]).ok();
    sandbox.run("rt", &["shout.pbc", "a"]).fails("cannot load the op group 'string'");
    sandbox.prt(&["groups", "--export", ".", "shout.pbc"]).ok();
    assert_eq!(sandbox.run("rt", &["shout.pbc", "a"]).ok(), "A");
}

#[test]
fn a_runtime_refuses_what_is_no_image() {
    let sandbox = with_runtime("");
    sandbox.run("rt", &[]).fails("holds no program");
    sandbox.run("rt", &["hello.pl"]).fails("hello.pl: not a prt image");
    sandbox.run("rt", &["absent.pbc"]).fails("absent.pbc: No such file or directory");
    sandbox.prt(&["runtime", "--groups", "io,nets", "-o", "rt"]).fails("nets: there is no such op group");
}

#[test]
fn a_build_adds_only_the_groups_that_its_runtime_lacks() {
    let sandbox = with_runtime("io");
    sandbox.prt(&["build", "shout.pl", "--runtime", "rt"]).ok();
    assert_eq!(sandbox.run("shout", &["a"]).ok(), "A");
    let statuses: Vec<_> = report(&sandbox, &["shout"]).iter().map(|group| group["status"].clone()).collect();
    assert_eq!(statuses, ["linked", "embedded"]);

    sandbox.prt(&["build", "hello.pl", "--runtime", "rt", "--without", "io"]).ok();
    sandbox.run("hello", &[]).fails("left out of this program");
}

#[test]
fn a_wrong_runtime_is_refused() {
    let sandbox = with_runtime("");
    sandbox.prt(&["build", "shout.pl"]).ok();
    sandbox.write("foreign", with_another_fingerprint(sandbox.read("rt")));
    for (runtime, cause) in [
        ("shout.pl", "not one that 'prt runtime' made"),
        ("shout", "already holds a program"),
        ("foreign", "another build"),
    ] {
        sandbox.prt(&["build", "hello.pl", "--runtime", runtime]).fails(cause);
    }
    sandbox.prt(&["build", "hello.pl", "--runtime", "rt", "-o", "rt"]).fails("would overwrite rt");
}

#[test]
fn a_static_program_needs_no_other_file() {
    let sandbox = built(HELLO, &["--static"]);
    sandbox.prt(&["runtime", "--groups", "io", "--static", "-o", "rt"]).ok();
    sandbox.write("shout.pl", "print uc shift");
    sandbox.prt(&["build", "shout.pl", "--runtime", "rt"]).fails("a static runtime cannot load string");
    assert_eq!(sandbox.run("app", &["you"]).ok(), "Hello, you!\n");
    let headers = Outcome::of(sandbox.command("readelf").args(["--program-headers", "--dynamic", "app"]), "").ok();
    assert!(!headers.contains("INTERP") && !headers.contains("NEEDED"), "{headers}");
}
