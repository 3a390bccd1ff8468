//! An op group that is written outside prt: the one in `examples/distance-group`.

use crate::report;
use prt_tests::{Outcome, Sandbox, prt, repository};
use std::fs;

/// A copy of the example in `group`, and its library in `made`.
fn made() -> Sandbox {
    let sandbox = Sandbox::default();
    for file in ["Cargo.toml", "src/lib.rs", "lib/Text/Distance.pm", "app.pl"] {
        sandbox.write(
            &format!("group/{file}"),
            fs::read(repository().join("examples/distance-group").join(file)).unwrap(),
        );
    }
    assert_eq!(sandbox.prt(&["groups", "--crate", "group", "--export", "made"]).ok(), "made/libprt_distance.so\n");
    sandbox
}

fn with_group(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    Outcome::of(sandbox.command(prt()).args(args).env("PRT_GROUP_PATH", sandbox.path("made")), "")
}

#[test]
fn an_outside_group_is_loaded_embedded_or_linked() {
    let sandbox = made();
    sandbox.prt(&["group/app.pl"]).fails("Unknown op group \"distance\"");
    assert_eq!(with_group(&sandbox, &["group/app.pl"]).ok(), "3\n");
    with_group(&sandbox, &["-Igroup/lib", "-MText::Distance", "-e", "&Text::Distance::distance"]).fails("Usage: ");

    with_group(&sandbox, &["compile", "group/app.pl"]).ok();
    assert_eq!(with_group(&sandbox, &["app.pbc"]).ok(), "3\n");
    sandbox.prt(&["app.pbc"]).fails("cannot load the op group 'distance'");
    with_group(&sandbox, &["build", "app.pbc", "--static"]).fails("a static runtime cannot load distance");

    sandbox.prt(&["runtime", "--groups", "io", "--crate", "group", "-o", "rt"]).ok();
    for (options, status) in
        [(["--groups", "embed"], "embedded"), (["--runtime", "rt"], "linked"), (["--groups", "dynamic"], "dynamic")]
    {
        with_group(&sandbox, &[&["build", "group/app.pl"][..], &options].concat()).ok();
        if status == "dynamic" {
            with_group(&sandbox, &["groups", "--export", ".", "app"]).ok();
        }
        assert_eq!(sandbox.run("app", &[]).ok(), "3\n");
        let group = report(&sandbox, &["app"]).pop().unwrap();
        assert!(group["name"] == "distance" && group["status"] == status, "{group}");
    }
}

#[test]
fn what_is_no_group_is_refused() {
    let uses = "\n[dependencies]\nlibprt = '0.1'";
    for (manifest, cause) in [
        ("[package".into(), "TOML parse error"),
        ("[package]\nname = 'plain'".into(), "it does not use libprt"),
        (format!("[package]\nname = 'prt-net'{uses}"), "prt has a group called 'net' already"),
        (format!("[package]\nname = 'a\"b'{uses}"), "has more than lower-case letters"),
    ] {
        Sandbox::with(&[("group/Cargo.toml", &manifest)])
            .prt(&["groups", "--crate", "group", "--export", "."])
            .fails(cause);
    }
    Sandbox::default().prt(&["runtime", "--crate", "absent", "-o", "rt"]).fails("cannot read its Cargo.toml");
}
