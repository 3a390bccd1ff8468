//! Seeded random patterns: the optimisations change no result, and no input causes a panic.

use prt_regex::{Captures, Flags, Host, Input, Interrupted, Options, Regex, Scratch};

const ATOMS: &str = r"a a b b ab ba c s \xe9 \x{17f} \n . . [ab] [^a] \w \W \s \b \B ^ $ \z \G \R (?:) \1 (?1) (?1) (*F) (*PRUNE) (*SKIP) (*THEN) (*COMMIT) (*ACCEPT) (?:ab|a|abc|b|aa) (?i:ab|ba|bcc) (?iu:as|ass|s|ssa|sb) (?i:a|ab|ac+|b|abb)";
const OPENERS: &str = "( ( ( (?: (?: (?> (?= (?! (?<= (?<! (?i: (?s: (?m: (?| (?(1) (?(?=a)";
const QUANTIFIERS: &str = "* + ? *? +? ?? *+ ++ {2} {0,2} {1,3}? {2,}";

const FRAGMENTS: &str =
    r"(?[ ]) [ ] [: :] alpha ! & - + ( ) (?^u: \N{U+ \x{ \o{ \b{ \p{ } . _ 41 8 0 é a z \ \c \x (* sr: F: { , # \G";

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        words.split(' ').nth(self.below(words.split(' ').count())).unwrap()
    }

    fn pattern(&mut self, depth: usize) -> String {
        let mut pattern = String::new();
        for _ in 0..=self.below(4) {
            if depth > 0 && self.below(3) == 0 {
                pattern += &format!("{}{})", self.word(OPENERS), self.pattern(depth - 1));
            } else {
                pattern += self.word(ATOMS);
            }
            if self.below(5) < 2 {
                pattern += self.word(QUANTIFIERS);
            }
            if self.below(6) == 0 {
                pattern += "|";
            }
        }
        pattern
    }

    fn bytes(&mut self, alphabet: &[u8], longest: usize) -> Vec<u8> {
        (0..self.below(longest)).map(|_| alphabet[self.below(alphabet.len())]).collect()
    }
}

/// Gives up after so many polls, since a search without the memo can take exponential time.
struct Patience(usize);

impl Host for Patience {
    fn poll(&mut self) -> Result<(), Interrupted> {
        self.0 = self.0.checked_sub(1).ok_or(Interrupted::Host)?;
        Ok(())
    }
}

fn search(regex: &Regex, scratch: &mut Scratch, input: &Input) -> Result<Option<Captures>, Interrupted> {
    let mut captures = Captures::default();
    Ok(regex.search(scratch, input, &mut captures, &mut Patience(200))?.then_some(captures))
}

#[test]
fn optimisations_change_no_result() {
    let (mut random, mut reused, mut matched) = (Random(1), Scratch::default(), 0);
    for _ in 0..20_000 {
        let pattern = random.pattern(2);
        let compile = |optimize, patience| {
            Regex::with_options(
                pattern.as_bytes(),
                false,
                Flags::empty(),
                Options { optimize, patience, ..Options::default() },
            )
        };
        let (Ok(fast), Ok(memoizing), Ok(plain)) = (compile(true, 8), compile(true, 0), compile(false, 8)) else {
            continue;
        };
        for round in 0..8 {
            let (latin1, utf8) = (random.bytes(b"aaaabbbcAsS \n\xe9\xdf", 12), round % 2 == 0);
            let text: String = latin1.iter().map(|&byte| if byte == b'S' { 'ſ' } else { byte.into() }).collect();
            let subject = if utf8 { text.as_bytes() } else { &latin1 };
            let start = usize::from(round > 3 && subject.first().is_some_and(u8::is_ascii));
            let input = Input { subject, utf8, start, gpos: start, not_empty_at_start: round > 5 };
            // Endless recursion, or too much work, can lie on a path that the optimisations skip.
            let Ok(expected) = search(&plain, &mut Scratch::default(), &input) else { continue };
            matched += usize::from(expected.is_some());
            for regex in [&fast, &memoizing] {
                assert_eq!(
                    search(regex, &mut reused, &input).as_ref(),
                    Ok(&expected),
                    "/{pattern}/ on {text:?}, round {round}"
                );
            }
        }
    }
    assert!(matched > 20_000, "only {matched} searches matched");
}

#[test]
fn garbage_causes_no_panic() {
    let (mut random, mut compiled) = (Random(2), 0);
    for round in 0..100_000 {
        let pattern = match round % 4 {
            0 => random.pattern(2).into_bytes(),
            1 => (0..random.below(9)).flat_map(|_| random.word(FRAGMENTS).bytes()).collect(),
            _ => random.bytes(br"((()))??[]{}\\\*+|^$<>=!:-,&'#.01aigkxpNRPXK", 10),
        };
        let Ok(regex) = Regex::new(&pattern, round % 3 == 0, Flags::from_bits_truncate(random.below(1 << 13) as u16))
        else {
            continue;
        };
        compiled += 1;
        let subject = random.bytes(b"ab\n\x80\xbf\xc3\xe2\xf0\xff", 8);
        let input = Input { start: random.below(4), gpos: random.below(9), ..Input::new(&subject, true) };
        if let Ok(Some(captures)) = search(&regex, &mut Scratch::default(), &input) {
            assert!(subject.get(captures.get(0).unwrap()).is_some());
        }
    }
    assert!(compiled > 10_000, "only {compiled} patterns compiled");
}
