//! Seeded random programs, which print the same from source and from an image.

use fastrand::Rng;
use prt_tests::Sandbox;

/// Each capital between `<` and `>` is a hole: a Block, an Expression, a List or a Place.
const STATEMENTS: &str = r#"
    <P> = <E>;
    <P> += <E>;
    <P> ||= <E>;
    <P> = substr <P> . <E>, 0, 20;
    (<P>, <P>) = (<L>);
    @a = (<L>)[0 .. 3];
    show(<L>);
    show(<E>, <E>) if <E>;
    if (<E>) { <B> } else { <B> }
    for my $x (<E>, <E>) { next if <E>; <B> }
    for my $y (1 .. 2) { <B> last if <E> }
    { my $x = <E>; local $g = <E>; <B> }
    { use integer; <B> }
    { package Other; use warnings; <B> }
    eval { <B> die <E>, "\n" }; show($@);
    try { <B> die [<E>] if <E> } catch ($error) { show(@$error) }
    { defer { show(<E>) } <B> }
    { state $count = <E>; show($count++) }
    { my sub own ($p, $q = <E>) { <B> $p . $q } show(own(<E>)) }
    BEGIN { $g = <E> }
"#;

const EXPRESSIONS: &str = r#"
    (<E> + <E>)
    (<E> * <E>)
    (<E> . <E>)
    (<E> <=> <E>)
    (<E> lt <E>)
    (<E> & <E>)
    (<E> && <E>)
    (<E> // <E>)
    (<E> ? <E> : <E>)
    (- <E>)
    (! <E>)
    <P>++
    "[$x $a[1] @{[ %h ]}]"
    length(<E>)
    uc(<E>)
    sprintf('%5s|%d', <E>, <E>)
    scalar(<E> =~ /(\d)(?{ $y++ })|é/)
    (<E> =~ s/(\w)/$1$x/gr)
    (<E> =~ tr/0-4/a-e/r)
    join('-', <L>)
    twice(<E>)
    sub { <B> <E> }->()
    do { <B> <E> }
"#;

const LISTS: &str = r#"
    <E>, <E>
    @a
    @h{'k', <E>}
    map({; <E>, $_ } <L>)
    grep({; <E> } <L>)
    sort({ $b cmp $a } <L>)
    reverse(<L>)
    split(//, <E>, 3)
"#;

const PLACES: &str = "$x\n$y\n$g\n$a[1]\n$a[@a / 2]\n$h{k}\n$h{$x}\n$r->{k}[0]";

const TERMS: &str = r#"
    <P>
    <P>
    <P>
    0
    7
    2.5e-3
    18446744073709551615
    v1.22
    'a string of over 15 bytes'
    "\x{100}é\0"
    undef()
    LIMIT
    __LINE__
    __PACKAGE__
"#;

const PRELUDE: &str = r#"
use v5.40; use feature 'defer'; no warnings; use utf8;
our ($x, $y, $g, @a, %h, $r);
BEGIN { binmode STDOUT, ':utf8'; $SIG{__WARN__} = sub { print @_ if ${^GLOBAL_PHASE} eq 'RUN' } }
use constant LIMIT => 3;
sub show { say join ',', map { $_ // 'undef' } @_ }
sub twice ($text) { substr $text x 2, 0, 30 }
BEGIN { (*Other::LIMIT, *Other::show, *Other::twice) = \(&LIMIT, &show, &twice) }
"#;

fn expand(random: &mut Rng, kind: char, depth: u32) -> String {
    let choices = match (kind, depth) {
        ('B', 0) => "show($x, $y);",
        ('B', _) => STATEMENTS,
        ('E', 0) => TERMS,
        ('E', _) => EXPRESSIONS,
        ('L', 0) => "@a",
        ('L', _) => LISTS,
        _ => PLACES,
    };
    let mut rest = random.choice(choices.trim().lines().collect::<Vec<_>>()).unwrap().trim();
    let mut text = String::new();
    while let Some(at) = ["<B>", "<E>", "<L>", "<P>"].iter().filter_map(|hole| rest.find(hole)).min() {
        let inner_depth = random.u32(..depth.max(1));
        text.extend([&rest[..at], &expand(random, rest.as_bytes()[at + 1].into(), inner_depth)]);
        rest = &rest[at + 3..];
    }
    text + rest
}

#[test]
fn source_and_image_agree() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut statement = || format!("eval {{ {} }}; show($@, $x, $y, $g);\n", expand(&mut random, 'B', 5));
        let program = format!("{PRELUDE}{}", (0..50).map(|_| statement()).collect::<String>());
        let sandbox = Sandbox::with(&[("app.pl", &program)]);
        sandbox.prt(&["compile", "app.pl"]).ok();
        let [source, image] = ["app.pl", "app.pbc"].map(|file| sandbox.prt(&[file]).ok());
        assert!(source.lines().count() >= 50, "seed {seed} printed too little");
        assert_eq!(source, image, "seed {seed}:\n{program}");
    }
}
