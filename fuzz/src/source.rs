//! Perl source: parsed, lowered, verified and run.

use crate::sealed;
use prt_tests::Case;

/// Most seeds are pieces of a program, and would stop early without these.
const PRELUDE: &str = "use feature ':all'; use warnings; no warnings 'experimental'; sub show { print @_ }\n";

pub fn run(input: &[u8]) {
    sealed::run_program(|ip| prt_eval::compile_program(ip, b"fuzz.pl", input));
}

/// The paragraphs of the Perl cases, cut further where they are long, and the parser's own cases.
pub fn seeds() -> Vec<Vec<u8>> {
    let files = Case::all().into_iter().map(|case| case.script).chain(["crates/prt-syntax/tests/cases.txt".into()]);
    let mut pieces = Vec::new();
    for text in files.map(crate::read) {
        let mut piece = String::new();
        for line in text.split_inclusive('\n') {
            piece += line;
            let ends_statement = !line.starts_with(' ') && line.trim_end().ends_with([';', '}']);
            if line == "\n" || ends_statement && piece.len() > 300 {
                pieces.push([PRELUDE, &std::mem::take(&mut piece)].concat().into_bytes());
            }
        }
    }
    pieces
}
