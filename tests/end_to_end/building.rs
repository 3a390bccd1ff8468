//! `prt build`, and the executables that it writes.

use crate::{HELLO, built};
use prt_tests::{Outcome, Sandbox, prt, repository};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

#[test]
fn the_core_alone_runs_a_program() {
    let sandbox = built("use strict; my $n = 40; my $next = sub { ++$n }; $next->(); exit $next->()", &[]);
    sandbox.run("app", &[]).exits(42);
    assert!(sandbox.read("app").len() <= 400 << 10);
    built("die 'no luck'", &[]).run("app", &[]).fails("no luck at app.pl line 1.\n");
}

#[test]
fn hello_is_small_and_an_ordinary_executable() {
    let sandbox = built(HELLO, &[]);
    assert_eq!(sandbox.run("app", &["world"]).ok(), "Hello, world!\n");
    assert!(sandbox.read("app").len() <= 512 << 10);

    Outcome::of(sandbox.command("strip").args(["-o", "stripped", "app"]), "").ok();
    assert_eq!(sandbox.run("stripped", &["again"]).ok(), "Hello, again!\n");

    let dynamic = Outcome::of(sandbox.command("readelf").args(["--dynamic", "app"]), "").ok();
    let needed: Vec<_> = dynamic.lines().filter(|line| line.contains("NEEDED")).collect();
    let is_libc = |line: &&str| ["[libc.so", "[libm.so", "[ld-linux"].iter().any(|name| line.contains(name));
    assert!(!needed.is_empty() && needed.iter().all(is_libc), "{needed:?}");
}

#[test]
fn a_build_holds_nothing_of_its_place() {
    let files = [
        ("app.pl", "use FindBin; use lib \"$FindBin::Bin/lib\"; use M; print uc M::f(), __FILE__"),
        ("lib/M.pm", "sub M::f { __FILE__ } 1"),
    ];
    let [first, second] = [(); 2].map(|()| {
        let sandbox = Sandbox::with(&files);
        Outcome::of(sandbox.command(prt()).arg("build").arg(sandbox.path("app.pl")), "").ok();
        assert_eq!(sandbox.run("app", &[]).ok(), "M.PMapp.pl");
        sandbox.read("app")
    });
    assert!(first == second, "two builds differ");
    let text = String::from_utf8_lossy(&first);
    assert!(!text.contains(repository().to_str().unwrap()) && !text.contains("/.cargo/"));
}

#[test]
fn a_program_starts_with_no_descriptor_of_the_runtime_open() {
    let source = "open my $file, '<', $0 or die $!; print uc fileno $file, ' ', $^X";
    let sandbox = built(source, &[]);
    let from_source = sandbox.prt(&["app.pl"]).ok();
    assert_eq!(sandbox.run("app", &[]).ok(), format!("{} prt", from_source.split(' ').next().unwrap()));
}

#[test]
fn a_loaded_net_talks_over_loopback() {
    let client = r#"
        use Socket;
        socket my $peer, AF_INET, SOCK_STREAM, 0 or die $!;
        connect $peer, pack_sockaddr_in(shift, inet_aton('127.0.0.1')) or die $!;
        syswrite $peer, "ping\n";
        print scalar <$peer>;"#;
    let sandbox = built(client, &[]);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let line = BufReader::new(&stream).lines().next().unwrap().unwrap();
        writeln!(stream, "got {line}").unwrap();
    });
    assert_eq!(sandbox.run("app", &[&port]).ok(), "got ping\n");
}

/// Makes a socket with an op whose name analysis cannot see.
const HIDDEN_SOCKET: &str = r#"my $op = reverse 'tekcos'; print eval "$op(my \$s, 1, 1, 0)" ? 'made' : "caught $@";"#;

#[test]
fn a_hint_brings_a_group_that_analysis_cannot_see() {
    assert_eq!(built(&format!("use opgroup 'network'; {HIDDEN_SOCKET}"), &[]).run("app", &[]).ok(), "made");
    assert_eq!(built(HIDDEN_SOCKET, &["--with", "net"]).run("app", &[]).ok(), "made");
}

#[test]
fn an_unforeseen_group_ends_the_program_past_any_eval() {
    let outcome = built(HIDDEN_SOCKET, &[]).run("app", &[]);
    assert!(outcome.stderr.contains("use opgroup 'net';"), "{outcome:?}");
    assert_eq!(outcome.exits(255), "");
}

#[test]
fn a_group_left_out_on_purpose_dies_catchably() {
    let sandbox = built(HIDDEN_SOCKET, &["--without", "net"]);
    let expected = "caught socket needs the op group 'net', which was left out";
    assert!(sandbox.run("app", &[]).ok().starts_with(expected));
    sandbox.prt(&["compile", "app.pl", "--without", "net"]).ok();
    assert!(sandbox.prt(&["app.pbc"]).ok().starts_with(expected));
}

#[test]
fn each_example_prints_the_same_when_built() {
    let examples = fs::read_dir(repository().join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let examples: Vec<_> = examples.filter(|path| path.is_file()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let sandbox = built(&fs::read_to_string(&example).unwrap(), &[]);
        let output = sandbox.run("app", &[]).ok();
        assert!(!output.is_empty() && output == sandbox.prt(&["app.pl"]).ok(), "{}", example.display());
    }
}

#[test]
fn no_route_reaches_a_group_that_is_left_out() {
    let routes = [
        "socket my $s, 1, 1, 0",
        "CORE::socket(my $s, 1, 1, 0)",
        "&CORE::socket(my $s, 1, 1, 0)",
        "require Socket; Socket::inet_aton('127.0.0.1')",
        "require XSLoader; XSLoader::load('POSIX')",
        "use opgroup 'sys'; 1",
        "&{\\&CORE::fork}()",
        "system 'true'",
        "exec 'true'",
        "`true`",
        "open my $pipe, 'true |' or die",
        "open my $pipe, '|-', 'true' or die",
    ];
    let source = "print eval(qq{$_; 1}) ? qq{reached by $_\\n} : '.' for @ARGV";
    let sandbox = built(source, &["--without", "net,sys"]);
    // The libraries lie where a program that wanted them would find them.
    sandbox.write("all.pl", "use opgroup qw(net sys)");
    sandbox.prt(&["groups", "--export", ".", "all.pl"]).ok();
    sandbox.prt(&["compile", "app.pl", "--without", "net,sys"]).ok();
    for words in [vec![sandbox.path("app")], vec![prt().into(), "app.pbc".into()]] {
        let mut command = sandbox.command(&words[0]);
        let outcome = Outcome::of(command.args(&words[1..]).args(routes).env("PRT_GROUP_PATH", sandbox.path("")), "");
        assert_eq!(outcome.ok(), ".".repeat(routes.len()));
    }
}
