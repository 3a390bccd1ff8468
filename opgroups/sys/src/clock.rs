//! Time: clocks, sleeping, and the calendar.

use core::ffi::CStr;
use libc::{timespec, tm};
use libprt::{Args, Interp, Res, Str, Value, Want, Warning};
use prt_os::{CText, Errno, Os, OsInterp, Plain, check};

mod c {
    use libc::{timespec, tm};

    unsafe extern "C" {
        pub safe fn clock_gettime(clock: i32, time: &mut timespec) -> i32;
        pub safe fn gmtime_r(time: &i64, fields: &mut tm) -> *mut tm;
        pub safe fn localtime_r(time: &i64, fields: &mut tm) -> *mut tm;
        pub safe fn nanosleep(duration: &timespec, left: Option<&mut timespec>) -> i32;
        pub safe fn sysconf(name: i32) -> i64;
        pub safe fn time(copy: Option<&mut i64>) -> i64;
        pub safe fn times(times: &mut libc::tms) -> i64;
        pub safe fn tzset();
    }
}
pub use c::sysconf;

pub fn now(clock: i32) -> Os<timespec> {
    let mut time = timespec::zeroed();
    check(c::clock_gettime(clock, &mut time)).map(|_| time)
}

pub fn to_seconds(time: timespec) -> f64 {
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

pub fn from_seconds(seconds: f64) -> timespec {
    let seconds = seconds.clamp(0.0, i32::MAX.into());
    timespec { tv_sec: seconds as i64, tv_nsec: ((seconds - seconds as i64 as f64) * 1e9) as i64 }
}

/// Sleeps until the time is up or a signal arrives, and gives the seconds that passed.
pub fn pause(ip: &mut Interp, seconds: f64) -> Res<f64> {
    let elapsed = || now(libc::CLOCK_MONOTONIC).map_or(0.0, to_seconds);
    let start = elapsed();
    ip.settle(check(c::nanosleep(&from_seconds(seconds), None)));
    let slept = elapsed() - start;
    ip.poll().map(|()| slept)
}

pub fn sleep(ip: &mut Interp, args: Args) -> Res<Value> {
    let seconds = if args.is_empty() { i64::MAX } else { ip.arg_int(args, 0)? };
    if seconds < 0 {
        ip.warn(Warning::Misc, format_args!("sleep() with negative argument"))?;
        ip.errno = libc::EINVAL;
    }
    Ok(((pause(ip, seconds as f64)? + 0.5) as i64).into())
}

pub fn time(_: &mut Interp, _: Args) -> Res<Value> {
    Ok(c::time(None).into())
}

/// The ticks since some time in the past, and then the user and system ticks of this process and of its children.
pub fn ticks() -> [i64; 5] {
    let mut used = libc::tms::zeroed();
    [c::times(&mut used), used.tms_utime, used.tms_stime, used.tms_cutime, used.tms_cstime]
}

pub fn times(ip: &mut Interp, args: Args) -> Res<Value> {
    let per_second = sysconf(libc::_SC_CLK_TCK) as f64;
    let count = if args.want == Want::List { 4 } else { 1 };
    Ok(ip.push_all(ticks().into_iter().skip(1).take(count).map(|ticks| (ticks as f64 / per_second).into())))
}

/// Has the C library use the zone in `$ENV{TZ}`.
pub fn adopt_time_zone(ip: &mut Interp) -> Res<()> {
    let wanted = ip.environment_variable("TZ")?.map(|zone| CText::new(zone.bytes()));
    // SAFETY: all are C strings, and an interpreter's one thread is the only user of the environment.
    unsafe {
        let current = libc::getenv(c"TZ".as_ptr()).as_ref().map(|zone| CStr::from_ptr(zone).to_bytes());
        if current != wanted.as_ref().map(CText::bytes) {
            match &wanted {
                Some(zone) => libc::setenv(c"TZ".as_ptr(), zone.as_ptr(), 1),
                None => libc::unsetenv(c"TZ".as_ptr()),
            };
            c::tzset();
        }
    }
    Ok(())
}

pub fn calendar(time: i64, is_local: bool) -> Os<tm> {
    let mut fields = tm::zeroed();
    let result = if is_local { c::localtime_r(&time, &mut fields) } else { c::gmtime_r(&time, &mut fields) };
    if result.is_null() { Err(Errno::last()) } else { Ok(fields) }
}

/// As in `Thu Jan  1 00:00:00 1970`.
pub fn describe(fields: &tm) -> Str {
    let name = |names: &'static str, index: i32| {
        names.get((index as usize).saturating_mul(3)..).and_then(|rest| rest.get(..3)).unwrap_or("???")
    };
    let day = name("SunMonTueWedThuFriSat", fields.tm_wday);
    let month = name("JanFebMarAprMayJunJulAugSepOctNovDec", fields.tm_mon);
    let tm { tm_mday, tm_hour, tm_min, tm_sec, .. } = fields;
    format_args!("{day} {month} {tm_mday:2} {tm_hour:02}:{tm_min:02}:{tm_sec:02} {}", i64::from(fields.tm_year) + 1900)
        .into()
}

/// The last second whose year fits in a C `int` with 1900 added.
const LAST_TIME: i64 = 67_767_976_233_316_800;

fn break_down(ip: &mut Interp, args: Args, is_local: bool) -> Res<Value> {
    let given = if args.is_empty() { time(ip, args)? } else { ip.arg(args, 0) };
    let given = ip.number(&given)?;
    let seconds = given.to_clamped().saturating_sub((given.to_float() < given.to_clamped() as f64).into());
    let fields = if given.to_float().is_nan() || seconds > LAST_TIME {
        Err(Errno(libc::EOVERFLOW))
    } else {
        calendar(seconds, is_local)
    };
    let Some(fields) = ip.settle(fields) else {
        let (user, given) = (
            if is_local { "localtime" } else { "gmtime" },
            if given.to_float().abs() < 9e18 { Value::from(seconds).describe() } else { Str::from(given) },
        );
        ip.warn(
            Warning::Overflow,
            format_args!("{user}({given}) too {}", if seconds < 0 { "small" } else { "large" }),
        )?;
        return ip.warn(Warning::Overflow, format_args!("{user}({given}) failed")).map(|()| Value::PUSHED);
    };
    if args.want != Want::List {
        return Ok(describe(&fields).into());
    }
    let tm { tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst, .. } = fields;
    Ok(ip.push_all([tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst].map(Value::from)))
}

pub fn localtime(ip: &mut Interp, args: Args) -> Res<Value> {
    adopt_time_zone(ip)?;
    break_down(ip, args, true)
}

pub fn gmtime(ip: &mut Interp, args: Args) -> Res<Value> {
    break_down(ip, args, false)
}
