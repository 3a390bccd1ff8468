//! Depth, size and long loops: each works or gives an error that can be caught, and none ends in a signal.

use prt_tests::{Outcome, Sandbox, prt};

/// Runs `code` after the shell's `ulimit` commands in `limits`.
fn limited(sandbox: &Sandbox, limits: &str, code: &str) -> Outcome {
    let script = format!("{limits} && exec \"$0\" -e \"$1\"");
    Outcome::of(sandbox.command("sh").args(["-c", &script]).arg(prt()).arg(code), "")
}

/// Each line of `cases` takes the place of `CASE` in `frame`, and must print "ok".
fn each_is_ok(limits: &str, frame: &str, cases: &str) {
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let outcome = limited(&Sandbox::default(), limits, &frame.replace("CASE", case));
        assert_eq!(
            (outcome.status.code(), &*String::from_utf8_lossy(&outcome.stdout)),
            (Some(0), "ok"),
            "{case}\n{}",
            outcome.stderr
        );
    }
}

#[test]
fn endless_recursion_through_a_callback_dies() {
    let frame = r#"eval { CASE }; print $@ =~ /^Deep recursion limit exceeded/ ? "ok" : substr $@, 0, 200"#;
    let cases = r#"
        sub f { my @x = sort { f() } 1, 2 } f()
        use List::Util 'reduce'; sub f { reduce { f() } 1, 2 } f()
        use overload '""' => sub { "$_[0]" }; "" . bless []
        use overload '0+' => sub { bless [] }, fallback => 1; $x = 1 + bless []
        sub TIEHASH { bless [] } sub FETCH { $h{a} } tie %h, 'main'; $x = $h{a}
        sub TIEHANDLE { bless [] } sub PRINT { print F 1 } tie *F, 'main'; print F 1
        sub f { "a" =~ /a(?{ f() })/ } f()
        sub f { eval 'f(); 1' or die $@ } f()
        $s = '{' x 900 . 'BEGIN { eval $::s or die $@ }' . '}' x 900; eval $s or die $@
        sub f { my @x = sort { eval { f() }; my $p = '(a|' x 490 . ')' x 490 . $n; "b" =~ $p if $n++ < 9; die $@ } 1, 2 } f()
        use Storable 'thaw'; thaw "\5\13" . "\4" x 500_000
        $r = \substr $$r, 0, 1 for 1 .. 200_000; $x = $$r
    "#;
    ["ulimit -s 8192", "ulimit -s 2048"].iter().for_each(|limit| each_is_ok(limit, frame, cases));
}

#[test]
fn source_compiles_up_to_its_limits_on_a_small_stack() {
    let frame = r#"
        ($open, $close, $within) = (CASE);
        sub compiles { eval 'use v5.40; my $x; sub { ' . $open x $_[0] . '$x' . $close x $_[0] . '}' }
        print compiles($within) && !compiles(30_000) && $@ =~ /the limit is/ ? "ok" : substr $@, 0, 200
    "#;
    let cases = r#"
        '', '->a', 9990
        '', '->()', 9990
        '', '->{a}', 9990
        '', ' && $x', 9990
        '', ' =~ /a/', 9990
        '(', ')', 490
        '[', ']', 490
        'sub {', '}', 320
        'try {', '} catch ($e) { }', 490
        '$x ? 1 : ', '', 900
    "#;
    each_is_ok("ulimit -s 1024", frame, cases);
}

#[test]
fn long_chains_of_every_kind_are_freed() {
    let frame = r#"
        sub Tail::DESTROY { print "ok" } sub AUTOLOAD { bless [$_[1]] } sub DESTROY { }
        my $chain = \bless [], 'Tail';
        $chain = sub { my $x = shift; CASE }->($chain) for 1 .. 30_000;
        undef $chain; close STDOUT
    "#;
    let cases = r#"
        [$x]
        bless { next => $x }
        sub { $x }
        my $glob = \do { local *G }; *$glob = [$x]; $glob
        my $glob = \do { local *G }; tie *$glob, 'main', $x; *$glob{IO}
        tie my $scalar, 'main', $x; \$scalar
        tie my @array, 'main', $x; \@array
        tie my %hash, 'main', $x; \%hash
        my @array = $x; \$#array
        \pos $x
        qr/(?{ $x })/
        open my $file, '<', \$x; $file
    "#;
    each_is_ok("ulimit -s 1024", frame, cases);
}

#[test]
fn a_ladder_of_diamonds_is_searched_at_once() {
    let case = r#"@{"A${_}::ISA"} = @{"B${_}::ISA"} = ("A" . ($_ + 1), "B" . ($_ + 1)) for 1 .. 60"#;
    each_is_ok("ulimit -t 20", "CASE; print 'ok' if A1->isa('B61')", case);
}

#[test]
fn repeated_changes_take_linear_time() {
    let cases = r#"
        @h{1 .. 1e6} = (); for (1 .. 1e6) { local $h{key} = 1 }
        $s = "\x{100}" x 2e6; chop $s while length $s
        $s = "x" x 1e7; substr $s, 0, 10, "" while length $s
        @queue = 1 .. 1e6; unshift @queue, pop @queue for 1 .. 1e6
    "#;
    each_is_ok("ulimit -t 20", "CASE; print 'ok'", cases);
}

#[test]
fn absurd_sizes_are_refused_and_output_is_kept() {
    let cases = r#"
        $x = "ab" x $n
        @x = ("ab") x $n
        $#x = $n
        @x = 1 .. $n
        vec($x, $n, 64) = 1
        $x = sprintf "%*s", $n, 1
        $x = pack "x$n"
        open $file, "<", \"a"; read $file, $x, 1, $n
        open $file, ">", \$x; seek $file, $n, 0; print $file 1 or die; close $file or die
        $x = "x"; $x .= $x while 1
        sub f { f(); 1 } f()
    "#;
    let sandbox = Sandbox::default();
    for (case, size) in cases.trim().lines().flat_map(|case| ["2**33", "2**62"].map(|size| (case, size))) {
        let code = format!("open LOG, '>', 'log'; print LOG 'kept'; print 'before'; $n = {size}; {case}");
        let outcome = limited(&sandbox, "ulimit -v 300000", &code);
        assert!(outcome.status.code().is_some_and(|status| status != 0), "{case}\n{outcome:?}");
        assert_eq!((outcome.stdout, sandbox.read("log")), (b"before".into(), b"kept".into()), "{case}");
    }
}

#[test]
fn memory_stays_steady_in_long_loops() {
    let frame = r#"
        sub kb { open my $status, '<', '/proc/self/status' or die; /^VmRSS:\s*(\d+)/ and return $1 while <$status> }
        sub work { my $i = shift; CASE }
        work($_) for 1 .. 6000;
        my $before = kb;
        work($_) for 6001 .. 16_000;
        print kb() - $before < 500 ? "ok" : kb() - $before
    "#;
    let cases = r#"
        sub { $i }->()
        eval { my @partial = ("a$i" x 9, sort { die [$i] } 1, 2) }
        local $h{$i} = 1; local *G = sub { $i }; local $SIG{INT} = sub { $i }
        eval "use strict; sub { \$i + $i }->()"; eval "[$i, "
        eval "sub f$i { $i } 1" or die; delete $::{"f$i"}
        "a$i" =~ /(?<name>a)$i(?{ $i })/
        "text $i"->isa('Some::Class'); "text $i"->can('method')
        open my $file, '<:encoding(latin1)', \"line $i"; <$file>
        push @queue, [$i]; shift @queue; $h{$i} = 1; delete $h{$i - 9}
    "#;
    each_is_ok("true", frame, cases);
}
