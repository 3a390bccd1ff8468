//! Two bytes of flags, a pattern, a tab and a subject: compiled and matched, with and without the optimisations.

use prt_regex::{Captures, Flags, Host, Input, Interrupted, Options, Regex, Scratch};

/// Gives up after so many polls.
struct Patience(usize);

impl Host for Patience {
    fn poll(&mut self) -> Result<(), Interrupted> {
        self.0.checked_sub(1).map(|left| self.0 = left).ok_or(Interrupted::Host)
    }
}

pub fn run(input: &[u8]) {
    let Some((&bits, text)) = input.split_first_chunk() else { return };
    let (bits, mut parts) = (u16::from_le_bytes(bits), text.splitn(2, |&byte| byte == b'\t'));
    let (pattern, subject) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let [is_pattern_utf8, is_subject_utf8] = [15, 14].map(|bit| bits >> bit & 1 == 1);
    let search = |optimize| {
        let options = Options { optimize, ..Options::default() };
        let regex = Regex::with_options(pattern, is_pattern_utf8, Flags::from_bits_truncate(bits), options).ok()?;
        let (input, mut captures) = (Input::new(subject, is_subject_utf8), Captures::default());
        let found = regex.search(&mut Scratch::default(), &input, &mut captures, &mut Patience(5)).ok()?;
        // A verb acts on the paths that are tried, and optimising skips some, as in perl.
        (!regex.has_verbs()).then_some(found.then(|| captures.get(0)))
    };
    let is_well_formed = |text, is_utf8: bool| !is_utf8 || str::from_utf8(text).is_ok();
    if let (Some(fast), Some(plain)) = (search(true), search(false))
        && is_well_formed(subject, is_subject_utf8)
    {
        assert_eq!(fast, plain);
    }
}

/// The engine's own cases.
pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |(number, line): (usize, &str)| {
        Some([&[0, (number as u8 % 4) << 6], line.rsplit_once('\t')?.0.as_bytes()].concat())
    };
    crate::read("crates/prt-regex/tests/corpus.tsv").lines().enumerate().filter_map(seed).collect()
}
