//! Which crate may depend on which, and that each source file says its job.

use prt_tests::repository;
use std::{fs, path::PathBuf};
use walkdir::WalkDir;

/// Each crate that can be part of a bare runtime, and the only crates of ours that it may use.
const BARE: &[(&str, &[&str])] = &[
    ("crates/prt-alloc", &[]),
    ("crates/prt-bytecode", &[]),
    ("crates/prt-regex", &[]),
    ("crates/libprt", &["prt-bytecode"]),
    ("crates/prt-syntax", &["prt-bytecode"]),
    ("crates/prt-compiler", &["prt-bytecode", "prt-syntax"]),
    ("crates/prt-nqp", &["prt-bytecode", "prt-syntax"]),
    ("crates/prt-os", &["libprt"]),
    ("crates/prt-host", &["libprt", "prt-alloc", "prt-os"]),
    ("opgroups/codec", &["libprt"]),
    ("opgroups/data", &["libprt"]),
    ("opgroups/encode", &["libprt"]),
    ("opgroups/eval", &["libprt", "prt-compiler", "prt-nqp", "prt-os", "prt-syntax"]),
    ("opgroups/format", &["libprt", "prt-os"]),
    ("opgroups/inspect", &["libprt", "prt-syntax"]),
    ("opgroups/io", &["libprt", "prt-os"]),
    ("opgroups/lang", &["libprt"]),
    ("opgroups/list", &["libprt"]),
    ("opgroups/pmc", &["libprt"]),
    ("opgroups/net", &["libprt", "prt-os"]),
    ("opgroups/regex", &["libprt", "prt-regex"]),
    ("opgroups/string", &["libprt"]),
    ("opgroups/sys", &["libprt", "prt-os"]),
    ("opgroups/unicode", &["libprt"]),
    ("opgroups/charnames", &["libprt"]),
    ("bin/prt-runtime", &["libprt", "prt-host"]),
];

#[test]
fn bare_crates_depend_only_on_what_they_may() {
    for (folder, allowed) in BARE {
        let manifest: toml::Table =
            fs::read_to_string(repository().join(folder).join("Cargo.toml")).unwrap().parse().unwrap();
        for (name, details) in manifest["dependencies"].as_table().unwrap() {
            let is_chosen_group = *folder == "bin/prt-runtime" && details.get("optional").is_some();
            assert!(
                !name.contains("prt") || is_chosen_group || allowed.contains(&name.as_str()),
                "{folder} uses {name}"
            );
        }
        let root = fs::read_to_string(repository().join(folder).join("src/lib.rs")).unwrap();
        assert!(root.lines().any(|line| line == "#![no_std]"), "{folder} links std");
    }
}

#[test]
fn every_library_has_a_rule() {
    for parent in ["crates", "opgroups"] {
        for entry in fs::read_dir(repository().join(parent)).unwrap() {
            let folder = format!("{parent}/{}", entry.as_ref().unwrap().file_name().display());
            assert!(
                ["crates/prt-build", "crates/prt-embed"].contains(&&*folder)
                    || BARE.iter().any(|rule| rule.0 == folder),
                "{folder} is not in BARE"
            );
        }
    }
}

#[test]
fn every_source_file_starts_with_its_job() {
    let folders = ["bin", "crates", "fuzz/src", "fuzz/targets", "opgroups", "tests", "xtask"]
        .map(|folder| WalkDir::new(repository().join(folder)));
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().into_path());
    let sources = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs"));
    let silent: Vec<PathBuf> = sources.filter(|file| !fs::read(file).unwrap().starts_with(b"//! ")).collect();
    assert!(silent.is_empty(), "these have no //! header: {silent:#?}");
}
