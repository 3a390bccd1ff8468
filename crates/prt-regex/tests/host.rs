//! The engine's dealings with its caller: code blocks, the resolver, limits, and what `split` asks.

use std::rc::Rc;

use prt_regex::{
    Captures, CodeCall, CodeResult, Flags, Host, Input, Interrupted, Options, Postponed, Regex, Resolver, Scratch,
};

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern.as_bytes(), false, Flags::empty()).unwrap()
}

/// Logs where code runs, answers `(??{ })` with `inner`, and interrupts when it has no polls left.
#[derive(Default)]
struct Probe {
    positions: Vec<usize>,
    inner: Option<Rc<Regex>>,
    polls_left: usize,
}

impl Host for Probe {
    fn poll(&mut self) -> Result<(), Interrupted> {
        self.polls_left = self.polls_left.checked_sub(1).ok_or(Interrupted::Host)?;
        Ok(())
    }

    fn run_code(&mut self, call: &CodeCall) -> Result<CodeResult, Interrupted> {
        self.positions.push(call.offsets[1]);
        Ok(CodeResult { truth: call.offsets[1] == 2, token: 0 })
    }

    fn run_postponed(&mut self, _: &CodeCall) -> Result<Postponed, Interrupted> {
        Ok(Postponed { regex: self.inner.clone().unwrap(), id: 1 })
    }
}

impl Probe {
    fn find(&mut self, regex: &Regex, subject: &str) -> Result<Option<Vec<usize>>, Interrupted> {
        let (input, mut captures) = (Input::new(subject.as_bytes(), true), Captures::default());
        Ok(regex.search(&mut Scratch::default(), &input, &mut captures, self)?.then_some(captures.offsets))
    }
}

#[test]
fn code_runs_on_every_path() {
    let mut probe = Probe::default();
    assert_eq!(probe.find(&regex("^a+(?(?{ {1} })|(*F))"), "aaaa"), Ok(Some(vec![0, 2])));
    assert_eq!(probe.positions, [4, 3, 2]);
}

#[test]
fn postponed_patterns_backtrack_and_nest_to_a_limit() {
    let mut probe = Probe { inner: Some(regex("(a+)").into()), ..Probe::default() };
    assert_eq!(probe.find(&regex("(??{x})(ab)"), "aaab"), Ok(Some(vec![0, 4, 2, 4])));
    probe.inner = Some(regex("(??{x})").into());
    assert_eq!(probe.find(&regex("(??{x})"), "a"), Err(Interrupted::TooDeep));
}

#[test]
fn nested_repeats_take_little_work() {
    for pattern in [r"^(a+)+$", r"^(a|aa)*$", r"^(?:a*)*$", r"^(?:a{1,9}){1,30}$", r"(?=(a|a)*$)\w", r"a*a*a*a*a*a*\d"]
    {
        let mut probe = Probe { polls_left: 2000, ..Probe::default() };
        assert_eq!(probe.find(&regex(pattern), &("a".repeat(100) + "!")), Ok(None), "{pattern}");
    }
}

#[test]
fn recursion_and_verbs_take_little_work() {
    let subject = ("(".to_owned() + &"a".repeat(40)).repeat(2) + ")";
    for pattern in [r"^(\((?:[^()]+|(?1))*\))$", r"^\((?:a|aa)+\)(*PRUNE)"] {
        let mut probe = Probe { polls_left: 2000, ..Probe::default() };
        assert_eq!(probe.find(&regex(pattern), &subject), Ok(None), "{pattern}");
    }
}

#[test]
fn long_runs_are_not_rescanned() {
    for (pattern, unit) in [(r"^x|\s+$", " "), (r".*=.*=.*[;:]", "="), (r"<[^>]*[>\0]", "<a "), (r"<.*?[>\0]", "<a")] {
        let mut probe = Probe { polls_left: 2000, ..Probe::default() };
        assert_eq!(probe.find(&regex(pattern), &(unit.repeat(50_000) + "!")), Ok(None), "{pattern}");
    }
}

#[test]
fn limits_are_errors() {
    assert_eq!(Probe::default().find(&regex(r"^(a+)+\1$"), &("a".repeat(60) + "!")), Err(Interrupted::Host));
    assert_eq!(Probe::default().find(&regex("(?R)"), "a"), Err(Interrupted::InfiniteRecursion));
    for opener in ["(", "(?(?=", "(?<="] {
        let error = Regex::new(opener.repeat(100_000).as_bytes(), false, Flags::empty()).err().unwrap();
        assert!(error.message().starts_with(b"Too many nested open parens"));
    }
}

#[test]
fn long_subjects_and_deep_patterns_fit_the_stack() {
    let found = Probe::default().find(&regex("^(?:a|ab)*$"), &"a".repeat(1_000_000));
    assert_eq!(found, Ok(Some(vec![0, 1_000_000])));
    let deep = regex(&("(?:b|".repeat(499) + "a" + &")+".repeat(499)));
    assert_eq!(Probe::default().find(&deep, "a"), Ok(Some(vec![0, 1])));
}

#[test]
fn the_resolver_supplies_properties_and_names() {
    struct Greek;
    impl Resolver for Greek {
        fn property(&self, name: &str, _: bool) -> Option<Vec<(u32, u32)>> {
            (name == "Greek").then(|| vec![(0x3B1, 0x3C9), (0x391, 0x3A9)])
        }

        fn character(&self, name: &str) -> Option<Vec<u32>> {
            (name == "COMMA").then(|| vec![0x2C])
        }
    }
    let pattern = br"\p{Greek}+\N{COMMA}";
    let options = Options { resolver: &Greek, ..Options::default() };
    let greek = Regex::with_options(pattern, false, Flags::empty(), options).unwrap();
    assert_eq!(Probe::default().find(&greek, "aΑω,"), Ok(Some(vec![1, 6])));
    let error = Regex::new(pattern, false, Flags::empty()).err().unwrap();
    assert!(error.to_string().starts_with("Can't find Unicode property definition \"Greek\""));
}

#[test]
fn describes_itself() {
    assert_eq!(regex(r"\.\xe9").as_literal(true), Some(".é".as_bytes()));
    assert_eq!(regex("(,)").as_literal(false), None);
    assert!(regex("^").is_caret() && !regex(r"\A").is_caret());
    assert!(regex("(?:)").is_empty() && regex(r"a|\G").uses_gpos());
    assert_eq!(regex("(?<a>.)(.)(?<a>.)").groups_named("a"), [1, 3]);
}
