//! Groups that a program loads from disk as it starts.

use crate::{HELLO, built, with_another_fingerprint};
use prt_tests::{Outcome, Sandbox};
use std::fs;

fn with_path(sandbox: &Sandbox, program: &str, path: &str) -> Outcome {
    Outcome::of(sandbox.command(sandbox.path(program)).arg("you").env("PRT_GROUP_PATH", path), "")
}

/// `app`, which needs `io`, and that group's library in `groups`.
fn exported() -> Sandbox {
    let sandbox = built(HELLO, &["--groups", "dynamic"]);
    assert_eq!(sandbox.prt(&["groups", "--export", "groups", "app"]).ok(), "groups/libprt_io.so\n");
    sandbox
}

#[test]
fn groups_are_found_on_the_path_or_beside_the_program() {
    let sandbox = exported();
    assert_eq!(
        with_path(&sandbox, "app", &format!("/absent:{}", sandbox.path("groups").display())).ok(),
        "Hello, you!\n"
    );
    fs::rename(sandbox.path("app"), sandbox.path("groups/app")).unwrap();
    assert_eq!(with_path(&sandbox, "groups/app", "").ok(), "Hello, you!\n");
}

#[test]
fn groups_are_not_looked_for_in_the_current_folder() {
    let sandbox = exported();
    fs::rename(sandbox.path("groups/libprt_io.so"), sandbox.path("libprt_io.so")).unwrap();
    fs::rename(sandbox.path("app"), sandbox.path("groups/app")).unwrap();
    with_path(&sandbox, "groups/app", ":").fails("cannot load the op group 'io': libprt_io.so is neither in");
}

#[test]
fn a_wrong_library_is_refused_by_name() {
    let sandbox = exported();
    let library = sandbox.read("groups/libprt_io.so");
    sandbox.write("other.pl", "exit uc shift");
    sandbox.prt(&["groups", "--export", "groups", "other.pl"]).ok();
    for (bytes, cause) in [
        (library[..library.len() / 2].to_vec(), "is truncated"),
        (b"not a library".to_vec(), "is not a shared library"),
        (replaced(&library, b"prt_fingerprint", b"prt_fingerprinx"), "is not an op group"),
        (sandbox.read("groups/libprt_string.so"), "holds another group"),
    ] {
        sandbox.write("libprt_io.so", bytes);
        assert_eq!(sandbox.run("app", &[]).fails(cause), "");
    }

    sandbox.write("libprt_io.so", library);
    sandbox.write("app", with_another_fingerprint(sandbox.read("app")));
    sandbox.run("app", &[]).fails("libprt_io.so comes from another build of prt");
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}
