//! Embeds interpreters as a host program would.

use prt_embed::{Datum, Error, Perl};
use prt_tests::Sandbox;
use std::{sync::Barrier, thread};

/// Runs `job` on each of `count` threads at once, and gives the results.
fn on_threads<T: Send>(count: i64, job: impl Fn(Perl, i64) -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let job = &job;
        let start = |index| {
            let run = move || job(Perl::new(&[&prt_eval::GROUP, &prt_io::GROUP]).unwrap(), index);
            scope.spawn(run)
        };
        (0..count).map(start).collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn perl_and_rust_call_each_other() {
    on_threads(1, |mut perl, _| {
        perl.define("first", |args| args.first().cloned().ok_or("no arguments\n".into()));
        assert_eq!(perl.eval("use strict; sub both { return (@_, first(@_)) } 1.5"), Ok(1.5.into()));
        assert_eq!(perl.call_list("both", &["é".into(), Datum::Undef]), Ok(vec!["é".into(), Datum::Undef, "é".into()]));
        assert_eq!(perl.eval("$unstrict = eval { first() } // $@"), Ok("no arguments\n".into()));
    });
}

#[test]
fn an_interpreter_outlives_its_errors() {
    on_threads(1, |mut perl, _| {
        assert_eq!(perl.eval("die 'no'"), Err(Error::Died("no at (embedded) line 1.\n".into())));
        assert!(matches!(perl.eval("1 1"), Err(Error::Died(message)) if message.contains("syntax error")));
        assert!(matches!(perl.call("absent", &[]), Err(Error::Died(message)) if message.contains("&absent")));
        assert!(matches!(perl.eval("use overload '+' => sub { $_[0] + 1 }; (bless []) + 1"), Err(Error::Died(_))));
        assert_eq!(perl.eval("exit 3"), Err(Error::Exited(3)));
        assert_eq!(perl.eval("6 * 7"), Ok(42.into()));
    });
}

#[test]
fn two_threads_share_nothing() {
    let barrier = Barrier::new(2);
    let totals = on_threads(2, |mut perl, index| {
        perl.eval(&format!(
            "$step = {index} + 1; sub run {{ $seen{{$_}} = [$total += $step] for 1 .. 20_000; $total }}"
        ))
        .unwrap();
        barrier.wait();
        perl.call("run", &[])
    });
    assert_eq!(totals, [Ok(20_000.into()), Ok(40_000.into())]);
}

#[test]
fn an_image_runs_with_the_core_alone() {
    let sandbox =
        Sandbox::with(&[("rule.pl", "use constant RATE => 3; sub cost { RATE * shift }"), ("loud.pl", "print 1")]);
    ["rule.pl", "loud.pl"].iter().for_each(|script| drop(sandbox.prt(&["compile", script]).ok()));
    let mut perl = Perl::new(&[]).unwrap();
    perl.run_image(&sandbox.read("rule.pbc")).unwrap();
    assert_eq!(perl.call("cost", &[5.into()]), Ok(15.into()));
    assert_eq!(
        perl.run_image(&sandbox.read("loud.pbc")),
        Err(Error::Refused("the image needs the op group 'io'".into()))
    );
    assert!(matches!((perl.eval("1"), perl.run_image(b"1")), (Err(Error::Refused(_)), Err(Error::Refused(_)))));
}
