//! `prt compile`, and running what it writes.

use crate::HELLO;
use prt_tests::{Outcome, Sandbox, prt, repository};
use std::fs;

#[test]
fn compile_time_is_replayed_at_each_start() {
    let sandbox = Sandbox::with(&[
        ("app.pl", "use Banner; use constant WHO => $ENV{WHO}; BEGIN { chdir '/' } print WHO; END { print '.' }"),
        ("lib/Banner.pm", "package Banner; print shift(@ARGV) // 'nothing', ' '; 1"),
    ]);
    assert_eq!(
        Outcome::of(sandbox.command(prt()).args(["compile", "-Ilib", "app.pl"]).env("WHO", "builder"), "").ok(),
        ""
    );
    fs::remove_dir_all(sandbox.path("lib")).unwrap();
    assert_eq!(Outcome::of(sandbox.command(prt()).args(["app.pbc", "hi"]).env("WHO", "user"), "").ok(), "hi user.");
}

#[test]
fn modules_that_load_at_run_time_are_carried() {
    let sandbox = Sandbox::with(&[
        (
            "app.pl",
            "use lib 'own'; print 'start'; require Named; require \"$_.pm\" for @ARGV; require Broken if 0 > @ARGV",
        ),
        ("own/Step/One.pm", "print ' one'"),
        ("lib/Named.pm", "print ' named'; require Deeper"),
        ("lib/Deeper.pm", "print ' deeper'"),
        ("lib/Asked/For.pm", "print ' asked'"),
        ("lib/Unseen.pm", "1"),
        ("lib/Broken.pm", "1 1"),
    ]);
    let compiled = sandbox.prt(&["compile", "-I", "lib", "--module", "Asked::For", "app.pl"]);
    assert!(compiled.stderr.contains("Broken.pm is carried as source"), "{compiled:?}");
    compiled.ok();
    ["lib", "own"].iter().for_each(|folder| fs::remove_dir_all(sandbox.path(folder)).unwrap());
    assert_eq!(sandbox.prt(&["app.pbc", "Step/One", "Asked/For"]).ok(), "start named deeper one asked");
    sandbox.prt(&["app.pbc", "Unseen"]).fails("Can't locate Unseen.pm");
}

#[test]
fn a_file_compiled_ahead_starts_in_the_package_that_loads_it() {
    let sandbox = Sandbox::with(&[("app.pl", "package Here; require './part.pl'"), ("part.pl", "print __PACKAGE__")]);
    sandbox.prt(&["compile", "app.pl"]).ok();
    fs::remove_file(sandbox.path("part.pl")).unwrap();
    assert_eq!(sandbox.prt(&["app.pbc"]).ok(), "Here");
}

#[test]
fn a_damaged_image_is_refused() {
    let sandbox = Sandbox::with(&[("app.pl", HELLO)]);
    sandbox.prt(&["compile", "app.pl"]).ok();
    let image = sandbox.read("app.pbc");
    let changed = |at: usize| [&image[..at], &[image[at] ^ 2], &image[at + 1..]].concat();
    for (bytes, cause) in [
        (image[..10].to_vec(), "truncated or damaged"),
        (image[..image.len() - 1].to_vec(), "truncated or damaged"),
        (changed(image.len() / 2), "truncated or damaged"),
        (changed(9), "format version"),
    ] {
        sandbox.write("bad.pbc", bytes);
        assert_eq!(sandbox.prt(&["bad.pbc"]).fails(cause), "");
        sandbox.prt(&["groups", "bad.pbc"]).fails(cause);
    }
}

#[test]
fn a_failure_leaves_the_earlier_output() {
    for subcommand in ["compile", "build"] {
        for (source, option, cause) in [
            ("print 1;\nprint 2 2;", "-I.", "syntax error at app.pl line 2"),
            ("use Absent::Module;", "-I.", "Can't locate Absent/Module.pm in @INC"),
            ("BEGIN { exit 0 }", "-I.", "exited before it was fully compiled"),
            ("BEGIN { kill KILL => $$ }", "-I.", "was ended while it was being compiled"),
            ("use opgroup 'nets';", "-I.", "net"),
            ("1", "--with=nets", "there are io, net"),
            ("1", "--module=Absent", "Can't locate Absent.pm"),
        ] {
            let sandbox = Sandbox::with(&[("app.pl", source), ("out", "earlier")]);
            sandbox.prt(&[subcommand, "app.pl", "-o", "out", option]).fails(cause);
            assert_eq!(sandbox.read("out"), b"earlier");
            assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
        }
    }
}

#[test]
fn the_script_is_never_overwritten() {
    let sandbox = Sandbox::with(&[("tool", HELLO)]);
    std::os::unix::fs::symlink("tool", sandbox.path("link")).unwrap();
    for args in [&["build", "tool"][..], &["compile", "tool", "-o", "./tool"], &["build", "tool", "-o", "link"]] {
        sandbox.prt(args).fails("would overwrite tool");
        assert_eq!(sandbox.read("tool"), HELLO.as_bytes());
    }
}

#[test]
fn the_images_of_every_release_still_run() {
    let (sandbox, folder) = (Sandbox::default(), repository().join("tests/images"));
    sandbox.prt(&["compile", folder.join("tour.pl").to_str().unwrap()]).ok();
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let kept = files.filter(|file| file.extension().is_some_and(|extension| extension == "pbc"));
    for image in kept.chain([sandbox.path("tour.pbc")]) {
        let output = sandbox.prt(&[image.to_str().unwrap()]).ok();
        assert_eq!(output, fs::read_to_string(folder.join("tour.out")).unwrap(), "{}", image.display());
    }
}

/// The checksum is mended after each change, so that the decoder and the verifier are what must notice.
#[test]
fn no_damage_to_an_image_crashes_its_readers() {
    let sandbox = Sandbox::default();
    sandbox.prt(&["compile", repository().join("tests/images/tour.pl").to_str().unwrap()]).ok();
    let (image, mut random) = (sandbox.read("tour.pbc"), fastrand::Rng::with_seed(1));
    for round in 0..150 {
        let mut bytes = image.clone();
        for _ in 0..random.usize(1..4) {
            bytes[random.usize(20..image.len())] = if random.bool() { random.u8(..) } else { random.u8(250..) };
        }
        let checksum = xxhash_rust::xxh64::xxh64(&bytes[20..], 0);
        bytes[12..20].copy_from_slice(&checksum.to_le_bytes());
        sandbox.write("bad.pbc", bytes);
        // A changed jump may loop for ever, until the limit on CPU time kills it, which is no crash.
        for args in [&["bad.pbc"][..], &["dump", "--bytecode", "--all", "bad.pbc"]] {
            let limited = r#"ulimit -t 1; ulimit -v 2000000; exec "$@" >/dev/null"#;
            let outcome = Outcome::of(sandbox.command("sh").args(["-c", limited, "sh"]).arg(prt()).args(args), "");
            let signal = std::os::unix::process::ExitStatusExt::signal(&outcome.status);
            assert!(
                matches!(signal, None | Some(9 | 24)) && !outcome.stderr.contains("panicked"),
                "round {round}: {outcome:?}"
            );
        }
    }
}
