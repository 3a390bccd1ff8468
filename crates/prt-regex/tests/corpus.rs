//! Checks the engine, with and without its optimisations, against what perl did with each case in `corpus.tsv`.

use prt_regex::{Captures, Flags, Input, NoHost, Options, Regex, Scratch};

/// The subject's bytes and UTF-8 flag.
fn subject(text: &str) -> (Vec<u8>, bool) {
    let mut pieces = text.trim_start_matches("%U").split("%{");
    let mut codes: Vec<u32> = pieces.next().unwrap().bytes().map(u32::from).collect();
    for (hex, rest) in pieces.map(|piece| piece.split_once('}').unwrap()) {
        codes.push(u32::from_str_radix(hex, 16).unwrap());
        codes.extend(rest.bytes().map(u32::from));
    }
    let utf8 = text.starts_with("%U") || codes.iter().any(|&code| code > 0xFF);
    let mut bytes = Vec::new();
    for code in codes {
        // By hand, since `char` holds neither surrogates nor what lies beyond Unicode.
        let tail = [0x80, 0x800, 0x1_0000].iter().filter(|&&limit| utf8 && code >= limit).count();
        bytes.push([0, 0xC0, 0xE0, 0xF0][tail] | (code >> (6 * tail)) as u8);
        bytes.extend((0..tail).rev().map(|index| 0x80 | (code >> (6 * index)) as u8 & 0x3F));
    }
    (bytes, utf8)
}

fn outcome(pattern: &str, text: &str, optimize: bool) -> String {
    let options = Options { optimize, ..Options::default() };
    let regex = match Regex::with_options(pattern.as_bytes(), false, Flags::empty(), options) {
        Ok(regex) => regex,
        Err(error) => return format!("error: {error}"),
    };
    let (bytes, utf8) = subject(text);
    let characters = |offset: usize| bytes[..offset].iter().filter(|&&byte| !utf8 || byte & 0xC0 != 0x80).count();
    let (mut scratch, mut captures, mut input) = (Scratch::default(), Captures::default(), Input::new(&bytes, utf8));
    let mut matches = Vec::new();
    while regex.search(&mut scratch, &input, &mut captures, &mut NoHost).unwrap() {
        let show = |group| match captures.get(group) {
            Some(span) => format!("{}-{}", characters(span.start), characters(span.end)),
            None => "-".into(),
        };
        matches.push((0..=regex.group_count()).map(show).collect::<Vec<_>>().join(" "));
        let whole = captures.get(0).unwrap();
        input = Input { start: whole.end, gpos: whole.end, not_empty_at_start: whole.is_empty(), ..input };
    }
    if matches.is_empty() { "none".into() } else { matches.join("; ") }
}

#[test]
fn agrees_with_perl() {
    let mut faults = Vec::new();
    for line in include_str!("corpus.tsv").lines().filter(|line| !line.starts_with('#')) {
        let [pattern, text, expected] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("bad case: {line}") };
        for optimize in [true, false] {
            let found = outcome(pattern, text, optimize);
            if found != expected {
                faults.push(format!("{line}\n  optimize={optimize} gave {found}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
