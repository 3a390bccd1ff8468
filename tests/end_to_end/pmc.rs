//! PMC types: the examples, the dialect and its errors, from source and built.

use crate::group_names;
use prt_tests::{Sandbox, repository};

/// Asserts what `app.pl` prints, from source and built, with the examples on `@INC`.
fn assert_prints(sandbox: &Sandbox, expected: &str) {
    let examples = format!("-I{}", repository().join("examples/pmc").display());
    assert_eq!(sandbox.prt(&["-I.", &examples, "app.pl"]).ok(), expected);
    sandbox.prt(&["build", "-I.", &examples, "app.pl", "-o", "app"]).ok();
    assert_eq!(sandbox.run("app", &[]).ok(), expected);
}

#[test]
fn the_demo_ships_as_bytecode_without_the_compiler() {
    let (sandbox, demo) = (Sandbox::default(), repository().join("examples/pmc/demo.pl").display().to_string());
    let expected = "empty\na 2: 3\n26 17 10 5 2 = 60\n3 of c d e, last e, first c\nx=2, z=3\n";
    assert_eq!(sandbox.prt(&[&demo]).ok(), expected);
    sandbox.prt(&["build", &demo, "-o", "app"]).ok();
    assert_eq!(sandbox.run("app", &[]).ok(), expected);
    let groups = group_names(&sandbox, &["app"]);
    assert!(groups.contains(&"pmc".into()) && !groups.contains(&"eval".into()), "{groups:?}");
    assert!(sandbox.prt(&["dump", "--bytecode", "--all", &demo]).ok().contains("RingBuffer::NQP::push"));
}

#[test]
fn they_work_where_arrays_and_hashes_do() {
    let script = r#"
        use v5.36;
        use Data::Dumper;
        use pmc qw(IntArray LruHash FixedPMCArray);
        sub error :prototype(&) ($code) { eval { $code->(); 1 } ? 'no error' : $@ =~ s/ at .*//sr }
        ($Data::Dumper::Terse, $Data::Dumper::Indent, $Data::Dumper::Sortkeys) = (1, 0, 1);
        my ($ints, $lru, $fixed) = (IntArray->new, LruHash->new(3), FixedPMCArray->new);
        @$ints = (3, '4', 5.9);
        say "@$ints[0, -1] $#$ints ", pop @$ints, ' ', join(',', splice @$ints, 0, 1, 7, 8), " @$ints ", exists $ints->[9] ? 1 : 0;
        %$lru = (a => 1, b => [2]);
        say Dumper($ints, $lru), ' ', delete $lru->{a}, ' ', scalar %$lru, ' ', keys %$lru;
        $fixed->[1] = 'x';
        say for error { $ints->[50] + 0 }, error { shift @$ints }, error { @$fixed = () }, error { IntArray::sum($lru) },
            error { LruHash->new };
    "#;
    let expected = "3 5 2 5 3 7 8 4 0\n\
        bless( [7,8,4], 'IntArray' )bless( {'a' => 1,'b' => [2]}, 'LruHash' ) 1 1 b\n\
        Index 50 is outside an array of 3 elements\n\
        IntArray has no vtable entry shift_pmc\n\
        The set_integer_native of FixedPMCArray did not change its size to 0\n\
        Cannot invoke method \"sum\" except on an instance of IntArray\n\
        init takes 1 argument(s), not 0\n";
    assert_prints(&Sandbox::with(&[("app.pl", script)]), expected);
}

#[test]
fn the_dialect_is_typed_and_its_memory_is_checked() {
    let class = r#"
        class Gauge :provides('scalar') {
            has $.level as num; has $.note as str; has $.next as pmc;
            vtable get_number() as num { return $.level }
            vtable set_number_native($level as num) { $.level = $level; $.note ~= 'n' }
            vtable set_string_native($text as str) { $.level = +$text; $.note ~= 's' }
            vtable destroy() { if $.note ne '' C::warn("gone\n"); }
            method link($next as pmc) as pmc { $.next = $next; return $this; }
            method sums() as str {
                my $wrapped = 0x7fffffffffffffff + 1;
                my $i = 0;
                while true { if $i++ < 3 next; else last; }
                return $.note ~ ' ' ~ $wrapped ~ ' ' ~ -7 / 2 ~ ' ' ~ 7 / 2.0 ~ ' ' ~ $i ~ ' ' ~ C::uc(C::substr('abc', 1));
            }
            method misuse($how as int) {
                my @buffer as int = C::mem_sys_allocate(2 * C::sizeof_int());
                if $how == 0 @buffer[2] = 1;
                elsif $how == 1 @buffer[-1];
                elsif $how == 2 C::mem_sys_free(@buffer);
                else @buffer = null;
                @buffer[0];
            }
        }"#;
    let script = r#"
        use pmc 'Gauge';
        $SIG{__WARN__} = sub { print @_ };
        { my $gauge = Gauge->new; $$gauge = 1.5; $$gauge .= '5'; print $gauge + 1, ' ', $gauge->sums, "\n" }
        eval { Gauge->new->misuse($_) }, print $@ =~ s/ at .*line/:/r for 0 .. 3;
        my $chain;
        $chain = Gauge->new->link($chain) for 1 .. 100_000;
        undef $chain;
    "#;
    let expected = "2.55 ns -9223372036854775808 -3 3.5 4 BC\ngone\n\
        Index 2 is outside a buffer of 2 elements: 17.\nIndex -1 is outside an array of 2 elements: 18.\n\
        Use of an array after it was freed: 21.\nUse of a null array: 21.\n";
    assert_prints(&Sandbox::with(&[("Gauge.nqp", class), ("app.pl", script)]), expected);
}

#[test]
fn accesses_and_methods_that_run_in_line_act_as_calls_do() {
    let class = r#"
        class Log :provides('array') {
            has @.lines as str; has $.depth as int;
            method note($line as str) { @.lines[+@.lines] = $line; $line = 'changed'; }
            method nest($count as int) { if $count > 0 { $this.note('in'); $this.nest($count - 1); $.depth++; } }
            vtable elements() as int { return +@.lines; }
            vtable push($line as str) { $this.note($line); $this.note($line ~ '!'); }
            vtable get_string_keyed_int($i as int) as str { return @.lines[$i]; }
            vtable set_integer_keyed_int($i as int, $count as int) { $this.nest($count); @.lines[$i] = ~$.depth; }
        }"#;
    let script = r#"
        use pmc qw(Log RingBuffer);
        sub Noisy::DESTROY { print 'gone ' }
        my ($log, $ring) = (Log->new, RingBuffer->new(1));
        for (1, 2) { push @$log, 'a'; push @$log, 7; $log->[0] = 2; $log->[1] = '1.5' }
        print "@$log\n";
        for my $index (99, 99) { eval { my $line = $log->[$index] }; print $@ =~ s/ at .*line/:/r }
        for (1 .. 3) { push @$ring, bless [], 'Noisy'; print 'pushed ' }
        print ref shift @$ring, "\n";
    "#;
    let expected = "5 6 7 7! in in in a a! 7 7! in in in\n\
        Index 99 is outside an array of 14 elements: 8.\nIndex 99 is outside an array of 14 elements: 8.\n\
        pushed gone pushed gone pushed Noisy\ngone ";
    assert_prints(&Sandbox::with(&[("Log.nqp", class), ("app.pl", script)]), expected);
}

#[test]
fn errors_name_the_place_and_show_the_line() {
    for (member, message, column) in [
        ("method f() as int { return 'a'; }", "Type error: expected int but found str; convert it with +", 28),
        ("method f() { my $x = 1 $x; }", "Syntax error: expected ';'", 24),
        ("method f() { $y = 1; }", "The variable $y is not declared", 14),
        ("method f() as int { if true return 1; }", "Type error: 'f' may end without returning int", 8),
        ("vtable fetch() {}", "There is no vtable entry called 'fetch'", 8),
        ("method f() { C::open(1); }", "The runtime has no function 'open' that takes 1 argument(s)", 14),
        ("method f() { $this.g(); }", "Bad has no attribute or method called 'g'", 19),
    ] {
        let sandbox = Sandbox::with(&[("Bad.nqp", &format!("class Bad {{\n{member}\n}}\n"))]);
        let shown = format!("{message} at Bad.nqp line 2, column {column}:\n{member}\n{:>column$}\n", "^");
        sandbox.prt(&["-I.", "-e", "use pmc 'Bad'"]).fails(&shown);
    }
}
