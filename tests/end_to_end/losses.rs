//! No output is lost in silence or written twice, and no edit harms its original.

use prt_tests::{Outcome, Sandbox, prt};

/// Runs a shell's command line, in which `prt` is a function.
fn shell(sandbox: &Sandbox, line: &str) -> Outcome {
    let script = format!("prt() {{ \"$0\" \"$@\"; }}; {line}");
    Outcome::of(sandbox.command("sh").args(["-c", &script]).arg(prt()), "")
}

#[test]
fn write_errors_reach_the_program_and_the_exit_status() {
    let sandbox = Sandbox::default();
    for code in [
        "print 1",
        "print 'x' x 1e5 or die $!",
        "print 1; close STDOUT or die $!",
        "$| = 1; printf 1 or die $!",
        "syswrite STDOUT, 1 or die $!",
        "binmode STDOUT, ':encoding(UTF-16)'; print 1",
        "print 1; system 'true'; close STDOUT or die $!",
    ] {
        sandbox.write("app.pl", code);
        shell(&sandbox, "prt app.pl >/dev/full").fails("No space left on device");
    }
    let blocked = "use Fcntl; pipe R, W; open STDOUT, '>&W'; fcntl STDOUT, F_SETFL, O_NONBLOCK;
        1 while syswrite STDOUT, 'x' x 4096; print 'lost'";
    sandbox.prt(&["-e", blocked]).fails("Unable to flush stdout: Resource temporarily unavailable");
}

#[test]
fn output_to_a_closed_standard_output_is_reported_and_reaches_no_file() {
    let sandbox = Sandbox::with(&[("app.pl", "open F, '>', 'log' or die; print 'lost'; print F fileno F")]);
    let outcome = Outcome::of(sandbox.command("sh").args(["-c", r#""$0" app.pl >&-"#]).arg(prt()), "");
    assert_eq!((outcome.status.code(), &*outcome.stderr), (Some(1), "Unable to flush stdout: Bad file descriptor\n"));
    assert_eq!(sandbox.read("log"), b"3");
}

#[test]
fn buffers_are_flushed_once() {
    let layer = "package PerlIO::via::Late { sub PUSHED { bless [] } sub WRITE { $_[0][0] .= $_[1]; length $_[1] }
        sub FLUSH { print { $_[1] } delete $_[0][0]; $_[1]->flush; 0 } }";
    for layers in ["", ":encoding(UTF-8):crlf", ":via(Late)"] {
        for ending in ["fork or exit; wait", "exec 'true'", "system 'true'; POSIX::_exit(0)", "`true`; exit"] {
            let sandbox = Sandbox::default();
            let code =
                format!("use POSIX; {layer} open F, '>{layers}', 'log' or die; print F 'a'; print 'b'; {ending}");
            assert_eq!((sandbox.prt(&["-e", &code]).ok(), sandbox.read("log")), ("b".into(), b"a".into()), "{code}");
        }
    }
}

#[test]
fn a_signal_interrupts_a_write_that_blocks() {
    for write in [
        "print W 'x' x 1e6",
        "syswrite W, 'x' x 61_440; print W 'x' x 8000; close W",
        "syswrite W, 'x' x 65_536; print W 1; fork",
    ] {
        let code = format!(
            "use POSIX; use Time::HiRes 'ualarm'; pipe R, W;
             $SIG{{ALRM}} = sub {{ POSIX::_exit(7) }}; ualarm 100_000; {write}"
        );
        Sandbox::default().prt(&["-e", &code]).exits(7);
    }
}

#[test]
fn an_edit_that_fails_keeps_the_original() {
    let text = "line\n".repeat(5000);
    for line in [
        "prt -i -pe 's/l/L/; die if $. == 4000' text",
        "prt -i -pe 's/l/L/; kill KILL => $$ if $. == 4000' text",
        "prt -i'absent/*' -pe 's/l/L/' text",
        "trap '' XFSZ; ulimit -f 8; prt -i -ne 'print uc' text",
    ] {
        let sandbox = Sandbox::with(&[("text", &text)]);
        assert!(!shell(&sandbox, line).status.success(), "{line}");
        assert!(sandbox.read("text") == text.as_bytes(), "{line}");
    }
}

#[test]
fn a_backup_does_not_follow_the_current_folder() {
    let sandbox = Sandbox::with(&[("text", "old"), ("other/text.bak", "precious")]);
    sandbox.prt(&["-i*.bak", "-pe", "chdir 'other'; s/old/new/", "text"]).ok();
    assert_eq!(
        ["text", "text.bak", "other/text.bak"].map(|name| sandbox.read(name)),
        ["new", "old", "precious"].map(Vec::from)
    );
}
