//! Op trees, the deparser and value dumps.

use prt_tests::{Sandbox, repository};
use std::fs;

fn shown(args: &[&str]) -> String {
    Sandbox::default().prt(args).ok()
}

#[test]
fn ops_run_in_perls_order() {
    let expected = r#"1  <0> enter v
2  <;> nextstate(main -e:1) v
3  <0> pushmark s
4  <$> const[PV "Hello, world!"] s
5  <@> say vK
6  <@> leave vK
"#;
    assert_eq!(shown(&["-MO=Concise,-exec", "-E", r#"say "Hello, world!"; END { print 'ran' }"#]), expected);
}

#[test]
fn a_tree_has_groups_and_lines() {
    let expected = "main::f:
8  <1> leavesub K ->(end)                                     core    line 2
-     <@> lineseq K ->8                                       core    line 2
1        <;> nextstate(main -e:2) v ->2                       core    line 2
-        <1> null K ->8                                       core    line 2
3           <|> and(other->4) K ->8                           core    line 2
2              <$> gvsv[*x] s ->3                             core    line 2
7              <1> uc K ->8                                   string  line 2
6                 <2> add sK ->7                              core    line 2
4                    <$> const[IV 6] s ->5                    core    line 2
5                    <$> gvsv[*x] s ->6                       core    line 2
";
    assert_eq!(shown(&["dump", "--tree", "--sub", "f", "-e", "sub f {\n uc(2 * 3 + $x) if $x }"]), expected);
}

#[test]
fn a_graph_keeps_text_as_text() {
    let graph = shown(&["dump", "--dot", "-e", r#"print '"]; &'"#]);
    assert!(graph.starts_with("digraph ops {") && graph.contains(r#"const[PV \"\\\"]; &amp;\"] s"#), "{graph}");
    assert!(graph.contains("[color=red"), "{graph}");
}

#[test]
fn deparsing_shows_loops_and_folding() {
    let expected = "LINE: while (defined($_ = readline(ARGV))) {\n    print \"$_ $n\" if $n++ > 3600;\n}\n";
    assert_eq!(shown(&["-MO=Deparse", "-ne", r#"$n++ > 60 * 60 and print "$_ $n""#]), expected);
    let dumped = shown(&["-MData::Dumper", "-e", "$Data::Dumper::Deparse = 1; print Dumper(sub { $_[0]{a}->[1] })"]);
    assert!(dumped.contains("$_[0]{'a'}[1];"), "{dumped}");
}

#[test]
fn each_benchmark_survives_a_round_trip() {
    let files = fs::read_dir(repository().join("tests/bench")).unwrap().map(|entry| entry.unwrap().path());
    // Those on PMCs need other files.
    for path in files.filter(|path| path.is_file() && !path.file_name().unwrap().as_encoded_bytes().starts_with(b"pmc"))
    {
        let sandbox = Sandbox::with(&[("app.pl", &fs::read_to_string(&path).unwrap())]);
        let run = || (sandbox.prt(&["app.pl", "0.002"]).ok(), sandbox.prt(&["dump", "--deparse", "app.pl"]).ok());
        let first = run();
        sandbox.write("app.pl", &first.1);
        assert_eq!(run(), first, "{}", path.display());
    }
}

#[test]
fn what_has_no_tree_is_named() {
    let sandbox = Sandbox::with(&[("app.pl", "1")]);
    sandbox.prt(&["compile", "app.pl"]).ok();
    sandbox.prt(&["dump", "--tree", "app.pbc"]).fails("app.pbc is compiled, and has no op tree");
    sandbox
        .prt(&["dump", "--exec", "--sub", "utf8::encode", "app.pl"])
        .fails("utf8::encode has no op tree, since it is native");
    sandbox
        .prt(&["dump", "--tree", "--sub", "absent", "app.pl"])
        .fails("main::absent has no op tree, since it is not defined");
}

#[test]
fn a_dump_shows_kinds_counts_and_contents() {
    let outcome = Sandbox::default().prt(&["-MDevel::Peek", "-e", "my $list = ['a']; my $other = $list; Dump($list)"]);
    let lines: Vec<_> = outcome.stderr.lines().map(|line| line.split(" 0x").next().unwrap().trim()).collect();
    let expected = "SV = IV at|REFCNT = 1|FLAGS = (ROK)|RV =|SV = PVAV at|REFCNT = 2|FLAGS = ()|FILL = 0|Elt No. 0|\
        SV = PV at|REFCNT = 1|FLAGS = (POK)|PV = \"a\"|CUR = 1";
    assert_eq!(lines.join("|"), expected);
}
