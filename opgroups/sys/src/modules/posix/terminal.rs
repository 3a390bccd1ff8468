//! `POSIX::Termios`. An object is a reference to the bytes of a C `termios`.

use libc::termios;
use libprt::{Args, Interp, NativeSub, Res, Scalar, Value, die};
use prt_os::{Os, OsInterp, Plain, check};

unsafe extern "C" {
    safe fn cfgetispeed(settings: &termios) -> u32;
    safe fn cfgetospeed(settings: &termios) -> u32;
    safe fn cfsetispeed(settings: &mut termios, speed: u32) -> i32;
    safe fn cfsetospeed(settings: &mut termios, speed: u32) -> i32;
    safe fn tcgetattr(fd: i32, settings: &mut termios) -> i32;
    safe fn tcsetattr(fd: i32, when: i32, settings: &termios) -> i32;
}

macro_rules! subs {
    ($($field:ident $get:literal $set:literal;)* $($name:literal => $run:expr,)*) => {
        pub const SUBS: &[NativeSub] = &[
            $(NativeSub::new(concat!("POSIX::Termios::", $get), |ip, args| edit(ip, args, |settings, _| Ok(settings.$field.into()))),)*
            $(NativeSub::new(concat!("POSIX::Termios::", $set), |ip, args| {
                edit(ip, args, |settings, [flags, _]| {
                    settings.$field = flags as u32;
                    Ok(Value::UNDEF)
                })
            }),)*
            $(NativeSub::new(concat!("POSIX::Termios::", $name), $run),)*
        ];
    };
}

subs! {
    c_iflag "getiflag" "setiflag"; c_oflag "getoflag" "setoflag"; c_cflag "getcflag" "setcflag"; c_lflag "getlflag" "setlflag";
    "getattr" => |ip, args| edit(ip, args, |settings, [fd, _]| done(tcgetattr(fd, settings))),
    "setattr" => |ip, args| edit(ip, args, |settings, [fd, when]| done(tcsetattr(fd, when, settings))),
    "getispeed" => |ip, args| edit(ip, args, |settings, _| Ok(cfgetispeed(settings).into())),
    "getospeed" => |ip, args| edit(ip, args, |settings, _| Ok(cfgetospeed(settings).into())),
    "setispeed" => |ip, args| edit(ip, args, |settings, [speed, _]| done(cfsetispeed(settings, speed as u32))),
    "setospeed" => |ip, args| edit(ip, args, |settings, [speed, _]| done(cfsetospeed(settings, speed as u32))),
    "getcc" => |ip, args| {
        check_subscript(ip, args, "getcc")?;
        edit(ip, args, |settings, [index, _]| Ok(settings.c_cc.get(index as usize).map(|&code| u32::from(code)).into()))
    },
    "setcc" => |ip, args| {
        check_subscript(ip, args, "setcc")?;
        edit(ip, args, |settings, [index, code]| Ok(settings.c_cc.get_mut(index as usize).map(|place| *place = code as u8).and(None::<u32>).into()))
    },
}

fn done(result: i32) -> Os<Value> {
    check(result).map(|_| "0 but true".into())
}

fn check_subscript(ip: &mut Interp, args: Args, user: &str) -> Res<()> {
    if !(0..libc::NCCS as i64).contains(&ip.arg_int(args, 1)?) {
        die!(ip, "Bad {user} subscript");
    }
    Ok(())
}

/// Runs `work` on the object's settings and the numbers after it, which are 0 if they are left out.
#[inline(never)]
fn edit(ip: &mut Interp, args: Args, work: fn(&mut termios, [i32; 2]) -> Os<Value>) -> Res<Value> {
    let Some::<Scalar>(cell) = ip.arg(args, 0).as_ref().cloned() else {
        die!(ip, "termios_ref is not of type POSIX::Termios")
    };
    let mut number = |index| if index < args.len() { ip.arg_c_int(args, index) } else { Ok(0) };
    let numbers = [number(1)?, number(2)?];
    let mut settings = termios::from_bytes(ip.get(&cell)?.describe().bytes());
    let outcome = work(&mut settings, numbers);
    ip.set(
        &cell,
        // SAFETY: every byte of it, padding included, was set by `from_bytes` or the C library.
        unsafe { core::slice::from_raw_parts((&raw const settings).cast::<u8>(), size_of::<termios>()) }.into(),
    )?;
    Ok(ip.or_undef(outcome))
}
