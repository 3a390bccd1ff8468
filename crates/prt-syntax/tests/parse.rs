//! Checks the parser against the cases in `cases.txt`, against damaged copies of them, and at its limits.
//!
//! A case is `=== title`, Perl source, `---`, and the transcript. `UPDATE_SNAPSHOTS=1` rewrites the transcripts:
//! read the difference before keeping it.

mod mock;

use mock::transcript;
use prt_syntax::{MAX_CHAIN, MAX_NESTING};

const CASES: &str = include_str!("cases.txt");

/// The stack that a main thread gets on Linux.
const STACK: usize = 8 << 20;

/// Each case's title, source and transcript.
fn cases() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    CASES.strip_prefix("=== ").expect("a first case").split("\n=== ").map(|case| {
        let (title, rest) = case.split_once('\n').expect("a title line");
        let (source, expected) = rest.split_once("\n---\n").expect("a line of dashes");
        (title, &rest[..=source.len()], expected.trim_end())
    })
}

#[test]
fn snapshots() {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        let updated =
            cases().map(|(title, source, _)| format!("=== {title}\n{source}---\n{}\n", transcript(source.as_bytes())));
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases.txt");
        return std::fs::write(path, updated.collect::<Vec<_>>().join("\n")).expect("a writable file");
    }
    for (title, source, expected) in cases() {
        let actual = transcript(source.as_bytes());
        assert!(actual == expected, "{title}:\n{source}--- expected\n{expected}\n--- actual\n{actual}");
    }
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    for (title, source, expected) in cases().filter(|(.., expected)| !expected.contains("::DATA of")) {
        let saved = format!("\u{FEFF}{}", source.replace('\n', "\r\n"));
        assert_eq!(transcript(saved.as_bytes()), expected, "{title}");
    }
}

#[test]
fn other_encodings_are_named() {
    let wide: Vec<u8> = "\u{FEFF}print 1;".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(transcript(&wide).contains("UTF-16"));
    assert!(transcript(b"use utf8; print 'caf\xE9';").starts_with("Malformed UTF-8"));
    assert_eq!(transcript(b"'caf\xE9'"), r#"1: "caf\x{e9}""#);
}

#[test]
fn damaged_source_never_panics() {
    let mut seed = 0x9E37_79B9_7F4A_7C15_u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    for (_, source, _) in cases() {
        let source = source.as_bytes();
        for end in 0..source.len() {
            transcript(&source[..end]);
        }
        for _ in 0..500 {
            let mut damaged = source.to_vec();
            for _ in 0..=below(3) {
                let (at, borrowed) = (below(damaged.len() + 1), below(CASES.len() - 8));
                let patch =
                    if below(4) == 0 { &[below(256) as u8][..] } else { &CASES.as_bytes()[borrowed..][..below(8)] };
                damaged.splice(at..(at + below(3)).min(damaged.len()), patch.iter().copied());
            }
            transcript(&damaged);
        }
    }
}

fn on_main_sized_stack(source: String) -> String {
    let thread = std::thread::Builder::new().stack_size(STACK).spawn(move || transcript(source.as_bytes()));
    thread.expect("a thread").join().expect("no panic")
}

#[test]
fn deep_nesting_is_read_or_refused() {
    let shapes = [
        ("(", ")"),
        ("[", "]"),
        ("{;", "}"),
        ("f(", ")"),
        ("do {", "}"),
        ("sub {", "}"),
        ("if (1) {", "}"),
        ("for my $i (1) {", "}"),
        ("@{", "}"),
        ("$h{", "}"),
        ("$x->m(", ")"),
        ("qq{@{[", "]}}"),
        ("s{a}{", "}e"),
        ("map {;", "} 1"),
        ("print ", ""),
        ("!", ""),
        ("$", ""),
        ("-e ", ""),
        ("$x = ", ""),
    ];
    for (open, close) in shapes {
        let nested = |depth: usize| on_main_sized_stack(format!("{}$x{}", open.repeat(depth), close.repeat(depth)));
        assert!(nested(200).starts_with("1: "), "{open}");
        assert!(nested(2 * MAX_NESTING as usize).starts_with("Code is nested too deeply"), "{open}");
    }
}

#[test]
fn long_chains_are_read_or_refused() {
    for link in [" + $x", " . $x", " or $x", " ? 1 : $x", "->[0]", "->m"] {
        let chain = |length: u32| on_main_sized_stack(format!("$x{}", link.repeat(length as usize)));
        assert!(chain(MAX_CHAIN - 1).starts_with("1: "), "{link}");
        assert!(chain(5 * MAX_CHAIN).starts_with("Expression is too long"), "{link}");
    }
    assert!(transcript(format!("qq({})", "$x->[0] ".repeat(2 * MAX_CHAIN as usize)).as_bytes()).starts_with("1: "));
    let half = " + 1".repeat(MAX_CHAIN as usize * 2 / 3);
    assert!(on_main_sized_stack(format!("(1{half}){half}")).starts_with("Expression is too long"));
    assert!(on_main_sized_stack(format!("1{half}, 1{half}; 1{half}")).starts_with("1: "));
}
