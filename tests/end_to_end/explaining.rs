//! `prt groups` and `prt dump`.

use crate::{built, group_names, report};
use prt_tests::Sandbox;
use serde_json::json;

const SHOUT: &str = "BEGIN { print 'noise' }\nmy $word = uc shift;\n";

#[test]
fn only_the_groups_in_use_are_needed() {
    let table: &[(&str, &[&str])] = &[
        ("use strict; use warnings; my %h = (a => [1]); exit keys %h", &[]),
        ("print 1", &["io"]),
        ("STDOUT->autoflush(1)", &["io", "sys", "string"]),
        ("exit($0 =~ /x/)", &["regex"]),
        ("exit fork", &["sys"]),
        ("my @sorted = sort @ARGV", &["list"]),
        ("eval '1 + 1'; eval \"require $_\"", &["eval"]),
        ("use opgroup 'network';", &["io", "net"]),
        ("no opgroup 'system'; exit fork", &[]),
    ];
    for (source, expected) in table {
        assert_eq!(group_names(&Sandbox::with(&[("app.pl", source)]), &["app.pl"]), *expected, "{source}");
    }
}

#[test]
fn a_script_its_image_and_its_executable_give_the_same_reasons() {
    let sandbox = built(SHOUT, &[]);
    sandbox.prt(&["compile", "app.pl"]).ok();
    for (file, status) in [("app.pl", "needed"), ("app.pbc", "needed"), ("app", "embedded")] {
        let string = &report(&sandbox, &[file])[1];
        assert_eq!((&string["name"], &string["status"]), (&json!("string"), &json!(status)));
        assert_eq!(string["needs"], json!([{ "cause": "uc", "file": "app.pl", "line": 2 }]));
        assert!(string["size"].as_u64().unwrap() > 0);
        assert!(sandbox.prt(&["groups", file]).ok().contains("    uc at app.pl line 2\n"));
    }
}

#[test]
fn options_add_and_remove_groups() {
    let sandbox = Sandbox::with(&[("app.pl", SHOUT)]);
    assert_eq!(group_names(&sandbox, &["app.pl", "--with", "system", "--without", "string"]), ["io", "sys"]);
    sandbox.prt(&["groups", "app.pl", "--with", "io", "--without", "io"]).fails("both --with and --without");
}

#[test]
fn the_list_has_each_group_with_its_ops() {
    let groups = report(&Sandbox::default(), &["--list"]);
    let net = groups.iter().find(|group| group["name"] == "net").unwrap();
    assert!(net["ops"].as_array().unwrap().contains(&json!("listen")));
    assert!(Sandbox::default().prt(&["groups", "--list"]).ok().contains("\nnet: sockets"));
}

#[test]
fn a_foreign_executable_is_refused() {
    Sandbox::default().prt(&["groups", "/bin/sh"]).fails("that prt did not build");
}

#[test]
fn a_dump_has_lines_and_groups() {
    let dump = Sandbox::with(&[("app.pl", SHOUT)]).prt(&["dump", "--bytecode", "app.pl"]).ok();
    assert!(dump.starts_with("groups core io string\n"), "{dump}");
    ["BEGIN sub 0", "\"noise\"", "line 2", "uc [string]"]
        .iter()
        .for_each(|part| assert!(dump.contains(part), "{dump}"));
}
