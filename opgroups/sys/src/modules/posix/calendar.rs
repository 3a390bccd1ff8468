//! `POSIX`'s dates and locales.

use crate::clock::{self, adopt_time_zone};
use alloc::vec;
use core::{ffi::c_char, ptr};
use libc::tm;
use libprt::{Args, Interp, NativeSub, Res, Str, Value, die};
use prt_os::{CText, Errno, OsInterp, Plain, c_bytes};

unsafe extern "C" {
    safe fn mktime(fields: &mut tm) -> i64;
    safe fn timegm(fields: &mut tm) -> i64;
    safe fn tzset();
    static mut tzname: [*const c_char; 2];
}

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("POSIX::asctime", asctime),
    NativeSub::new("POSIX::mktime", to_seconds),
    NativeSub::new("POSIX::setlocale", setlocale),
    NativeSub::new("POSIX::strftime", strftime),
    NativeSub::new("POSIX::tzname", zone_names),
    NativeSub::new("POSIX::tzset", |ip, _| adopt_time_zone(ip).map(|()| Value::PUSHED)),
];

/// The fields in the order that `localtime` gives them, of which the last three may be left out.
fn fields_of(ip: &mut Interp, args: Args, usage: &str) -> Res<tm> {
    if !(6..=9).contains(&args.len()) {
        die!(ip, "Usage: POSIX::{usage}sec, min, hour, mday, mon, year, wday = -1, yday = -1, isdst = -1)");
    }
    let mut fields = tm::zeroed();
    fields.tm_isdst = -1;
    let tm { tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst, .. } = &mut fields;
    let places = [tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst];
    for (index, place) in places.into_iter().take(args.len()).enumerate() {
        *place = ip.arg_c_int(args, index)?;
    }
    Ok(fields)
}

fn asctime(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut text = clock::describe(&fields_of(ip, args, "asctime(")?);
    text.push_bytes(b"\n");
    Ok(text.into())
}

fn to_seconds(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut fields = fields_of(ip, args, "mktime(")?;
    adopt_time_zone(ip)?;
    let seconds = mktime(&mut fields);
    Ok(ip.or_undef_with_true_zero(if seconds == -1 { Err(Errno(libc::EOVERFLOW)) } else { Ok(seconds) }))
}

fn strftime(ip: &mut Interp, args: Args) -> Res<Value> {
    let (mut fields, format) = (fields_of(ip, args.skip(1), "strftime(fmt, ")?, ip.arg_str(args, 0)?);
    adopt_time_zone(ip)?;
    // The fields are brought into range without regard to the zone, which only adds its name and offset.
    let (mut local, is_leap_second) = (fields, fields.tm_sec == 60);
    fields.tm_sec -= i32::from(is_leap_second);
    timegm(&mut fields);
    mktime(&mut local);
    fields.tm_sec += i32::from(is_leap_second);
    (fields.tm_isdst, fields.tm_gmtoff, fields.tm_zone) = (local.tm_isdst, local.tm_gmtoff, local.tm_zone);
    // With a byte in front, an empty result can only mean that the buffer was too small.
    let (pattern, mut size) = (CText::joined(&[b" ", format.bytes()]), 4 * format.len() + 64);
    while size < format.len() * 100 + (1 << 20) {
        let mut buffer = vec![0u8; size];
        // SAFETY: the pattern is a C string, the zone's name is the C library's, and at most `size` bytes are written.
        let len = unsafe { libc::strftime(buffer.as_mut_ptr().cast(), size, pattern.as_ptr(), &fields) };
        if let Some(text) = buffer.get(1..len) {
            return Ok(Str::new(text, format.is_utf8() && str::from_utf8(text).is_ok()).into());
        }
        size *= 4;
    }
    Ok(Value::UNDEF)
}

fn zone_names(ip: &mut Interp, _: Args) -> Res<Value> {
    adopt_time_zone(ip)?;
    tzset();
    // SAFETY: after `tzset` both are C strings, which only this thread changes.
    Ok(ip.push_all(unsafe { tzname.map(|name| c_bytes(name)) }))
}

fn setlocale(ip: &mut Interp, args: Args) -> Res<Value> {
    let category = ip.arg_c_int(args, 0)?;
    let name = if ip.arg(args, 1).is_undef() { None } else { Some(CText::new(ip.arg_str(args, 1)?.bytes())) };
    // SAFETY: the names and the result are null or C strings.
    unsafe {
        let result = c_bytes(libc::setlocale(category, name.as_ref().map_or(ptr::null(), CText::as_ptr)));
        // The interpreter reads and writes its numbers through the C library, always with a point.
        libc::setlocale(libc::LC_NUMERIC, c"C".as_ptr());
        Ok(result)
    }
}
