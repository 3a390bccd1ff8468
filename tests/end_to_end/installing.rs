//! prt as it is installed: away from the checkout, and with no Rust on the machine.

use prt_tests::{Outcome, Sandbox, prt};
use std::fs;

#[test]
fn a_package_builds_programs_without_rust() {
    let sandbox = Sandbox::with(&[("app.pl", "print uc join '', sort split //, shift")]);
    sandbox.prt(&["--write-support", "prefix"]).ok();
    fs::create_dir(sandbox.path("prefix/bin")).unwrap();
    // Copying in this process would leave the file open for writing in any child that another test forks meanwhile.
    Outcome::of(sandbox.command("cp").arg(prt()).arg("prefix/bin/prt"), "").ok();
    let installed = |args: &[&str]| {
        Outcome::of(
            sandbox.command(sandbox.path("prefix/bin/prt")).env_clear().env("PRT_CACHE_DIR", "cache").args(args),
            "",
        )
    };
    installed(&["build", "app.pl"]).ok();
    assert_eq!(sandbox.run("app", &["cab"]).ok(), "ABC");
    assert!(sandbox.read("prefix/lib/prt/runtime").len() < sandbox.read("prefix/lib/prt/runtime-io").len());
    installed(&["build", "app.pl", "--groups", "dynamic"]).ok();
    installed(&["groups", "--export", ".", "app"]).ok();
    assert_eq!(sandbox.run("app", &["cab"]).ok(), "ABC");
    assert!(!sandbox.path("cache").exists());
    installed(&["runtime", "--groups", "net", "-o", "rt"]).fails("prt needs Rust");

    let text = |name: &str| String::from_utf8(sandbox.read(&format!("prefix/share/{name}"))).unwrap();
    assert!(text("man/man1/prt.1").contains("build") && text("man/man1/prt-build.1").contains("asset"));
    assert_eq!(text("bash-completion/completions/prt"), sandbox.prt(&["--completions", "bash"]).ok());
}

#[test]
fn help_has_examples_and_completions_have_options() {
    let sandbox = Sandbox::default();
    assert!(sandbox.prt(&["--version"]).ok().starts_with("prt 0."));
    for command in ["--help", "compile", "build", "groups", "runtime", "dump"] {
        assert!(sandbox.prt(&[command, "--help"]).ok().contains("\nExample"), "{command}");
    }
    assert!(sandbox.prt(&["--completions", "fish"]).ok().contains("-l without"));
    sandbox.prt(&["--completions", "csh"]).fails("bash");
}
