//! Interpreters that cannot reach outside the process, and stop after a moment.
//!
//! They lack `io`, `sys` and `net`. `require` finds only prt's own modules, and `print` makes strings and drops them.

use libprt::{
    Args, Code, CompilerService, Group, Host, Interp, Mailbox, Op, OpGroup, Res, Str, SysService, Value,
    bytecode::GroupSet,
};
use std::{
    sync::{LazyLock, Mutex, Once, OnceLock},
    thread,
    time::Duration,
};

const GROUPS: [&OpGroup; 13] = [
    &SILENT_OUTPUT,
    &prt_charnames::GROUP,
    &prt_codec::GROUP,
    &prt_data::GROUP,
    &prt_encode::GROUP,
    &prt_eval::GROUP,
    &prt_inspect::GROUP,
    &prt_lang::GROUP,
    &prt_list::GROUP,
    &prt_pmc::GROUP,
    &prt_regex_ops::GROUP,
    &prt_string::GROUP,
    &prt_unicode::GROUP,
];

static SILENT_OUTPUT: OpGroup = OpGroup {
    group: Group::Io,
    ops: &[(Op::Print, discard), (Op::Say, discard), (Op::Printf, discard)],
    ..OpGroup::outside(&[])
};

/// A run is stopped between one and two of these after it starts.
const TICK: Duration = Duration::from_millis(100);

static REAL_COMPILER: OnceLock<&CompilerService> = OnceLock::new();
static COMPILER: LazyLock<CompilerService> =
    LazyLock::new(|| CompilerService { compile_file, ..**REAL_COMPILER.wait() });
static ALARM: SysService = SysService { deliver_signals: |ip, _| Err(ip.exit(0)), open_pipe: |_, _, _| Ok(None) };

/// The run that is under way, and whether a tick has passed since it started.
static RUNNING: Mutex<Option<(Signals, bool)>> = Mutex::new(None);

struct Signals(&'static Mailbox);

// SAFETY: it is used only for `post_signal`, which touches nothing but atomics.
unsafe impl Send for Signals {}

pub fn interpreter() -> Box<Interp> {
    let mut ip = Interp::new(Host { write_error: |_| {}, stack_bytes: 1 << 20 });
    assert!(GROUPS.iter().all(|group| ip.add_group(group).is_ok()));
    ip.exclude_groups(GroupSet::all() - ip.group_set());
    REAL_COMPILER.get_or_init(|| ip.services.compiler.expect("the eval group is present"));
    (ip.services.compiler, ip.services.sys) = (Some(&*COMPILER), Some(&ALARM));
    ip
}

/// Runs the program that `load` gives, in an interpreter of its own, and gives the exit status.
pub fn run_program(load: impl FnOnce(&mut Interp) -> Res<Code>) -> u8 {
    watched(&mut interpreter(), |ip| {
        let outcome = load(ip).and_then(|code| ip.run_program(code));
        ip.finish(outcome)
    })
}

/// An interpreter that keeps a sub of ours from one input to the next.
pub struct Driver(&'static mut Interp, Code);

impl Driver {
    /// `source` is a file whose value is the sub.
    pub fn new(source: &str) -> Self {
        let ip = Box::leak(interpreter());
        let sub =
            (COMPILER.compile_source)(ip, b"driver", source.as_bytes(), false).and_then(|file| ip.call(&file, &[]));
        Self(ip, sub.ok().and_then(|sub| sub.as_code().cloned()).expect("the driver gives a sub"))
    }

    /// The sub's value, unless it died.
    pub fn call<'a>(&mut self, args: impl IntoIterator<Item = &'a [u8]>) -> Option<Value> {
        let (args, mut result) = (args.into_iter().map(Value::from).collect::<Vec<_>>(), None);
        let outcome =
            watched(self.0, |ip| ip.catch(&mut |ip| ip.call(&self.1, &args).map(|value| result = Some(value))));
        self.0.conclude(outcome.map(drop));
        result
    }
}

fn watched<T>(ip: &mut Interp, job: impl FnOnce(&mut Interp) -> T) -> T {
    static WATCHDOG: Once = Once::new();
    WATCHDOG.call_once(|| drop(thread::spawn(watch)));
    *RUNNING.lock().unwrap() = Some((Signals(ip.mailbox()), false));
    let result = job(ip);
    *RUNNING.lock().unwrap() = None;
    result
}

fn watch() {
    loop {
        thread::sleep(TICK);
        if let Some((Signals(mailbox), is_late)) = &mut *RUNNING.lock().unwrap()
            && std::mem::replace(is_late, true)
        {
            mailbox.post_signal(libc::SIGALRM as u32);
        }
    }
}

fn compile_file(ip: &mut Interp, name: &Str, done: Option<&Value>) -> Res<Option<Code>> {
    let is_own = prt_eval::own_modules().any(|(own, _)| own.as_bytes() == name.bytes());
    if is_own { (REAL_COMPILER.wait().compile_file)(ip, name, done) } else { Ok(None) }
}

fn discard(ip: &mut Interp, args: Args) -> Res<Value> {
    (1..args.len()).try_for_each(|index| ip.arg_str(args, index).map(drop))?;
    Ok(Value::TRUE)
}

#[test]
fn nothing_outside_is_in_reach() {
    let module = prt_tests::repository().join("opgroups/eval/lib/subs.pm");
    let attempts = format!("do '{0}'; open my $file, '<', '{0}'; fork; socket my $socket, 1, 1, 0", module.display());
    let mut driver = Driver::new("sub { eval $_[0] ? 'reached' : 'refused' }");
    for attempt in attempts.split(';') {
        assert_eq!(driver.call([attempt.as_bytes()]).unwrap().describe().to_text(), "refused", "{attempt}");
    }
}
