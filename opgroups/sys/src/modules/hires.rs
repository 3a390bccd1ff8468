//! `Time::HiRes`: clocks, sleeps and timers with fractions of a second.

use crate::clock::{self, from_seconds, to_seconds};
use libc::{itimerval, timespec, timeval};
use libprt::{Args, Interp, NativeSub, Op, OpSite, Res, Value, Want, die};
use prt_os::{Constants, Os, OsInterp, Plain, check, constants};

unsafe extern "C" {
    safe fn clock_getres(clock: i32, resolution: &mut timespec) -> i32;
    safe fn getitimer(timer: i32, current: &mut itimerval) -> i32;
    safe fn setitimer(timer: i32, new: &itimerval, old: &mut itimerval) -> i32;
}

const CONSTANTS: Constants = constants! {
    CLOCK_REALTIME CLOCK_REALTIME_COARSE CLOCK_MONOTONIC CLOCK_MONOTONIC_COARSE CLOCK_MONOTONIC_RAW CLOCK_BOOTTIME
    CLOCK_PROCESS_CPUTIME_ID CLOCK_THREAD_CPUTIME_ID CLOCKS_PER_SEC = 1_000_000 TIMER_ABSTIME ITIMER_REAL ITIMER_VIRTUAL ITIMER_PROF
    d_usleep = 1 d_ualarm = 1 d_gettimeofday = 1 d_getitimer = 1 d_setitimer = 1 d_nanosleep = 1 d_clock_gettime = 1
    d_clock_getres = 1 d_clock = 1 d_clock_nanosleep = 1 d_futimens = 1 d_utimensat = 1 d_hires_stat = 1 d_hires_utime = 1
};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Time::HiRes::time", |_, _| Ok(time_of_day().1.into())).prototype(""),
    NativeSub::new("Time::HiRes::gettimeofday", gettimeofday).prototype(""),
    NativeSub::new("Time::HiRes::sleep", |ip, args| sleep(ip, args, "sleep", 1.0)).prototype(";@"),
    NativeSub::new("Time::HiRes::usleep", |ip, args| sleep(ip, args, "usleep", 1e6)).prototype("$"),
    NativeSub::new("Time::HiRes::nanosleep", |ip, args| sleep(ip, args, "nanosleep", 1e9)).prototype("$"),
    NativeSub::new("Time::HiRes::alarm", |ip, args| alarm(ip, args, "alarm", 1.0)).prototype("$;$"),
    NativeSub::new("Time::HiRes::ualarm", |ip, args| alarm(ip, args, "ualarm", 1e6)).prototype("$;$"),
    NativeSub::new("Time::HiRes::setitimer", set_timer).prototype("$$;$"),
    NativeSub::new("Time::HiRes::getitimer", get_timer).prototype("$"),
    NativeSub::new("Time::HiRes::clock_gettime", |ip, args| read_clock(ip, args, clock::now)).prototype(";$"),
    NativeSub::new("Time::HiRes::clock_getres", |ip, args| read_clock(ip, args, resolution)).prototype(";$"),
    NativeSub::new("Time::HiRes::clock", |ip, args| {
        read_clock(ip, args, |_| clock::now(libc::CLOCK_PROCESS_CPUTIME_ID))
    })
    .prototype(""),
    NativeSub::new("Time::HiRes::stat", |ip, args| with_fractions(ip, args, Op::Stat)).prototype("_"),
    NativeSub::new("Time::HiRes::lstat", |ip, args| with_fractions(ip, args, Op::Lstat)).prototype("_"),
    NativeSub::new("Time::HiRes::utime", |ip, args| with_fractions(ip, args, Op::Utime)).prototype("$$@"),
];

pub fn boot(ip: &mut Interp) -> Res<()> {
    CONSTANTS.define(ip, "Time::HiRes", "constants")
}

/// The time to the microsecond, in parts and as one number.
fn time_of_day() -> ([i64; 2], f64) {
    let parts = clock::now(libc::CLOCK_REALTIME).map_or([0; 2], |now| [now.tv_sec, now.tv_nsec / 1000]);
    (parts, parts[0] as f64 + parts[1] as f64 / 1e6)
}

fn gettimeofday(ip: &mut Interp, args: Args) -> Res<Value> {
    let (parts, seconds) = time_of_day();
    Ok(if args.want == Want::List { ip.push_all(parts.map(Value::from)) } else { seconds.into() })
}

/// A length of time, which is 0 if it is left out.
fn duration(ip: &mut Interp, args: Args, index: usize, user: &str) -> Res<f64> {
    let amount = if index < args.len() { ip.arg_number(args, index)?.to_float() } else { 0.0 };
    if amount < 0.0 {
        die!(ip, "Time::HiRes::{user}({}): negative time not invented yet", Value::from(amount).describe());
    }
    Ok(amount)
}

fn sleep(ip: &mut Interp, args: Args, user: &str, per_second: f64) -> Res<Value> {
    let amount = if args.is_empty() { f64::MAX } else { duration(ip, args, 0, user)? };
    Ok((clock::pause(ip, amount / per_second)? * per_second).into())
}

/// What is left of a timer, and its interval.
fn timer_seconds(timer: itimerval) -> [f64; 2] {
    [timer.it_value, timer.it_interval].map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
}

fn start_timer(timer: i32, first: f64, interval: f64) -> Os<[f64; 2]> {
    let [it_value, it_interval] =
        [first, interval].map(from_seconds).map(|time| timeval { tv_sec: time.tv_sec, tv_usec: time.tv_nsec / 1000 });
    let mut old = itimerval::zeroed();
    check(setitimer(timer, &itimerval { it_value, it_interval }, &mut old)).map(|_| timer_seconds(old))
}

fn alarm(ip: &mut Interp, args: Args, user: &str, per_second: f64) -> Res<Value> {
    let (first, interval) = (duration(ip, args, 0, user)?, duration(ip, args, 1, user)?);
    Ok(ip.or_undef(
        start_timer(libc::ITIMER_REAL, first / per_second, interval / per_second).map(|[left, _]| left * per_second),
    ))
}

fn give_timer(ip: &mut Interp, args: Args, timer: Os<[f64; 2]>) -> Value {
    let fields = ip.settle(timer).map(|seconds| seconds.map(Value::from));
    prt_os::give_entry(ip, args, fields, 0)
}

fn set_timer(ip: &mut Interp, args: Args) -> Res<Value> {
    let timer =
        start_timer(ip.arg_c_int(args, 0)?, duration(ip, args, 1, "setitimer")?, duration(ip, args, 2, "setitimer")?);
    Ok(give_timer(ip, args, timer))
}

fn get_timer(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut current = itimerval::zeroed();
    let timer = check(getitimer(ip.arg_c_int(args, 0)?, &mut current)).map(|_| timer_seconds(current));
    Ok(give_timer(ip, args, timer))
}

fn resolution(clock: i32) -> Os<timespec> {
    let mut resolution = timespec::zeroed();
    check(clock_getres(clock, &mut resolution)).map(|_| resolution)
}

fn read_clock(ip: &mut Interp, args: Args, read: fn(i32) -> Os<timespec>) -> Res<Value> {
    let clock = if args.is_empty() { libc::CLOCK_REALTIME } else { ip.arg_c_int(args, 0)? };
    Ok(ip.settle(read(clock)).map_or(-1.0, to_seconds).into())
}

/// Runs one of the `io` group's ops, whose flag 1 keeps the fractions of file times.
fn with_fractions(ip: &mut Interp, args: Args, op: Op) -> Res<Value> {
    let (values, base) = (ip.take_args(args), ip.height());
    ip.push_all(values);
    if args.is_empty() {
        let topic = ip.global("_")?;
        ip.push(topic);
    }
    ip.call_op(op, &OpSite { flags: 1, ..OpSite::default() }, base, args.want)
}
