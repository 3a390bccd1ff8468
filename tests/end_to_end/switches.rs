//! `prt` as `perl`. The one-liners' expected output is what perl 5.44 prints.

use prt_tests::{Outcome, Sandbox, prt};
use std::{io::Read, os::unix::process::ExitStatusExt, process::Stdio};

#[test]
fn one_liners() {
    let table: &[(&[&str], &str, &str)] = &[
        (&["-e", "print 1;", "-e", "print __LINE__, qq( $0 @ARGV)", "--", "-a", "b"], "", "12 -e -a b"),
        (&["-E", "say fc 'A'"], "", "a\n"),
        (&["-we", "print $^W"], "", "1"),
        (&["-ne", "print if /b/ # comment"], "a\nb\n", "b\n"),
        (&["-pe", "next LINE if /a/; $_ = uc"], "a\nb\n", "a\nB\n"),
        (&["-lane", "$s += $F[-1] }{ print $s"], "a 1\n b  2\n", "3\n"),
        (&["-F:", "-le", "print $F[1]"], "a:b\nc:d\n", "b\nd\n"),
        (&["-F/[,;]+/", "-e", "print scalar @F"], "a,;b;c", "3"),
        (&["-l072", "-e", "print 1; print 2"], "", "1:2:"),
        (&["-00", "-ne", "print qq(<$_>)"], "a\n\n\nb\n", "<a\n\n><b\n>"),
        (&["-0777", "-ne", "print length"], "a\nb\n", "4"),
        (&["-l", "-0x3A", "-ne", "print"], "a:b", "a\nb\n"),
        (&["-0", "-l012", "-pe", "$_ = reverse"], "ab\0cd\0", "ba\ndc\n"),
        (&["-s", "-e", "print qq($v $name @ARGV)", "--", "-v", "-name=x=y", "z"], "", "1 x=y z"),
        (&["-CS", "-ne", "print length, uc"], "caf\u{e9}", "4CAF\u{c9}"),
        (&["-C34", "-e", "print scalar reverse shift", "\u{3b1}\u{3b2}"], "", "\u{3b2}\u{3b1}"),
        (&["-CD", "-e", "open F, q(>f); print F chr 233; close F; open F, q(f); print -s F, length <F>"], "", "21"),
        (&["-MList::Util=sum,max", "-e", "print sum(1, max(2, 3))"], "", "4"),
        (&["-Mconstant A => 7", "-e", "print A, __LINE__"], "", "71"),
        (&["-Mstrict", "-M-strict", "-e", "$x = 2; print $x"], "", "2"),
        (&["-mCarp", "-e", "print defined &croak ? 'imported' : 'not'"], "", "not"),
        (&[], "print $0", "-"),
        (&["-", "x"], "print @ARGV, <DATA>\n__END__\nrest", "xrest"),
        (&["-x"], "From: a\n#!perl -l\nprint __LINE__\n", "2\n"),
    ];
    for (args, input, expected) in table {
        assert_eq!(Outcome::of(Sandbox::default().command(prt()).args(*args), input).ok(), *expected, "{args:?}");
    }
}

#[test]
fn the_first_line_gives_switches() {
    let script = "#!/usr/bin/perl -wlan -F:\r\nprint \"$^W $F[1] \", __LINE__;\n\n=head1 NAME\n\n=cut\n__END__\n}";
    let sandbox = Sandbox::with(&[("a.pl", script), ("table", "a:b\nc:d\n")]);
    assert_eq!(sandbox.prt(&["a.pl", "table"]).ok(), "1 b 2\n1 d 2\n");
    sandbox.prt(&["compile", "a.pl"]).ok();
    assert_eq!(sandbox.prt(&["a.pbc", "table"]).ok(), "1 b 2\n1 d 2\n");
}

#[test]
fn another_interpreter_gets_its_script() {
    assert_eq!(Sandbox::with(&[("a.sh", "#!/bin/sh\necho \"$0 $1\"\n")]).prt(&["a.sh", "x"]).ok(), "a.sh x\n");
}

#[test]
fn folders_are_searched_in_order() {
    let sandbox = Sandbox::with(&[("a/M.pm", "print 'a'"), ("b/M.pm", "print 'b'")]);
    assert_eq!(sandbox.prt(&["-I", "b", "-Ia", "-MM", "-e0"]).ok(), "b");
    assert_eq!(Outcome::of(sandbox.command(prt()).arg("-e0").env("PERL5OPT", "-Ia -MM"), "").ok(), "a");
}

#[test]
fn files_are_edited_in_place() {
    let sandbox = Sandbox::with(&[("text", "bee\n")]);
    assert_eq!(sandbox.prt(&["-i.$old", "-pe", "s/bee/wasp/", "text"]).ok(), "");
    assert_eq!((sandbox.read("text"), sandbox.read("text.$old")), (b"wasp\n".into(), b"bee\n".into()));
}

#[test]
fn checking_runs_only_compile_time_code() {
    let outcome = Sandbox::default()
        .prt(&["-ce", "BEGIN { print 1 } CHECK { print 2 } INIT { print 3 } END { print 4 } print 5"]);
    assert_eq!(outcome.stderr, "-e syntax OK\n");
    assert_eq!(outcome.ok(), "12");
    Sandbox::default().prt(&["-ce", "1 1"]).fails("syntax error at -e line 1");
}

#[test]
fn what_cannot_be_done_is_refused_before_anything_runs() {
    let sandbox = Sandbox::with(&[("taint.pl", "#!perl -T\nprint 1"), ("late.pl", "#!perl -Mstrict\nprint 1")]);
    let table: &[(&[&str], &str)] = &[
        (&["-T", "-e", "print 1"], "no taint checks"),
        (&["taint.pl"], "no taint checks"),
        (&["late.pl"], "Too late for \"-Mstrict\" option"),
        (&["-d", "-e", "print 1"], "does not support the switch -d"),
        (&["-Z"], "Unrecognized switch: -Z"),
        (&["-e"], "No code specified for -e."),
        (&["-M"], "Missing argument to -M."),
        (&["absent.pl"], "Can't open perl script \"absent.pl\": No such file or directory"),
    ];
    for (args, cause) in table {
        assert_eq!(sandbox.prt(args).fails(cause), "");
    }
}

#[test]
fn a_script_may_have_a_subcommands_name() {
    assert_eq!(Sandbox::with(&[("build", "print 'script'")]).prt(&["./build"]).ok(), "script");
}

#[test]
fn it_says_what_it_is() {
    let sandbox = Sandbox::default();
    assert!(sandbox.prt(&["-v"]).ok().contains("(v5.44.0)"));
    assert!(sandbox.prt(&["--help"]).ok().contains("prt build"));
    assert_eq!(sandbox.prt(&["-e", "system $^X, '-e', 'print 42'"]).ok(), "42");
}

#[test]
fn a_closed_pipe_ends_the_program() {
    let sandbox = Sandbox::default();
    let mut child =
        sandbox.command(prt()).args(["-e", "print 'y' x 100 for 1 .. 1e6"]).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(13));
}

#[test]
fn running_out_of_memory_is_reported() {
    let sandbox = Sandbox::default();
    let limited = "ulimit -v 400000 && exec \"$0\" -e 'push @all, q(x) x 1e6 . $_ for 1 .. 1000'";
    let outcome = Outcome::of(sandbox.command("sh").args(["-c", limited]).arg(prt()), "");
    assert_eq!((outcome.status.code(), outcome.stderr.as_str()), (Some(1), "Out of memory!\n"));
}
