//! `POSIX`'s maths, and its parsing of numbers.

use core::ptr;
use libprt::{Args, Interp, NativeSub, Res, Value, die};
use prt_os::{CText, Errno, OsInterp, give_entry};

fn float(ip: &mut Interp, args: Args, index: usize) -> Res<f64> {
    if index >= args.len() {
        die!(ip, "Not enough arguments for a POSIX maths function");
    }
    Ok(ip.arg_number(args, index)?.to_float())
}

macro_rules! subs {
    (unary: $($unary:ident)*; binary: $($binary:ident)*; $($name:literal => $run:expr,)*) => {
        #[link(name = "m")]
        unsafe extern "C" {
            $(safe fn $unary(x: f64) -> f64;)*
            $(safe fn $binary(x: f64, y: f64) -> f64;)*
            safe fn fegetround() -> i32;
            safe fn fesetround(mode: i32) -> i32;
            safe fn fma(x: f64, y: f64, z: f64) -> f64;
            safe fn ilogb(x: f64) -> i32;
            safe fn jn(order: i32, x: f64) -> f64;
            safe fn yn(order: i32, x: f64) -> f64;
            safe fn remquo(x: f64, y: f64, quotient: &mut i32) -> f64;
            safe fn frexp(x: f64, exponent: &mut i32) -> f64;
            safe fn ldexp(x: f64, exponent: i32) -> f64;
            safe fn modf(x: f64, whole: &mut f64) -> f64;
        }

        pub const SUBS: &[NativeSub] = &[
            $(NativeSub::new(concat!("POSIX::", stringify!($unary)), |ip, args| Ok($unary(float(ip, args, 0)?).into())),)*
            $(NativeSub::new(concat!("POSIX::", stringify!($binary)), |ip, args| {
                Ok($binary(float(ip, args, 0)?, float(ip, args, 1)?).into())
            }),)*
            $(NativeSub::new(concat!("POSIX::", $name), $run),)*
        ];
    };
}

subs! {
    unary: acos acosh asin asinh atan atanh cbrt ceil cosh erf erfc exp2 expm1 j0 j1 y0 y1 fabs floor lgamma log10 log1p log2 logb nearbyint
        rint round sinh tan tanh tgamma trunc;
    binary: copysign fdim fmax fmin fmod hypot nextafter pow remainder;
    "isfinite" => |ip, args| Ok(i32::from(float(ip, args, 0)?.is_finite()).into()),
    "isinf" => |ip, args| Ok(i32::from(float(ip, args, 0)?.is_infinite()).into()),
    "isnan" => |ip, args| Ok(i32::from(float(ip, args, 0)?.is_nan()).into()),
    "isnormal" => |ip, args| Ok(i32::from(float(ip, args, 0)?.is_normal()).into()),
    "signbit" => |ip, args| Ok(i32::from(float(ip, args, 0)?.is_sign_negative()).into()),
    "lrint" => |ip, args| Ok((rint(float(ip, args, 0)?) as i64).into()),
    "lround" => |ip, args| Ok((round(float(ip, args, 0)?) as i64).into()),
    "ldexp" => |ip, args| Ok(ldexp(float(ip, args, 0)?, ip.arg_c_int(args, 1)?).into()),
    "fegetround" => |_, _| Ok(fegetround().into()),
    "fesetround" => |ip, args| Ok(fesetround(ip.arg_c_int(args, 0)?).into()),
    "fma" => |ip, args| Ok(fma(float(ip, args, 0)?, float(ip, args, 1)?, float(ip, args, 2)?).into()),
    // Rust lists the categories in the order of C's numbers.
    "fpclassify" => |ip, args| Ok((float(ip, args, 0)?.classify() as i32).into()),
    "ilogb" => |ip, args| Ok(ilogb(float(ip, args, 0)?).into()),
    "jn" => |ip, args| Ok(jn(ip.arg_c_int(args, 0)?, float(ip, args, 1)?).into()),
    "yn" => |ip, args| Ok(yn(ip.arg_c_int(args, 0)?, float(ip, args, 1)?).into()),
    "remquo" => |ip, args| {
        let mut quotient = 0;
        let rest = remquo(float(ip, args, 0)?, float(ip, args, 1)?, &mut quotient);
        Ok(ip.push_all([rest.into(), quotient.into()]))
    },
    "frexp" => split_exponent,
    "modf" => split_fraction,
    "strtod" => |ip, args| parse(ip, args, Numeral::Float),
    "strtol" => |ip, args| parse(ip, args, Numeral::Signed),
    "strtoul" => |ip, args| parse(ip, args, Numeral::Unsigned),
}

enum Numeral {
    Float,
    Signed,
    Unsigned,
}

fn split_exponent(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut exponent = 0;
    let mantissa = frexp(float(ip, args, 0)?, &mut exponent);
    Ok(ip.push_all([mantissa.into(), exponent.into()]))
}

fn split_fraction(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut whole = 0.0;
    let fraction = modf(float(ip, args, 0)?, &mut whole);
    Ok(ip.push_all([fraction.into(), whole.into()]))
}

/// Gives the number, and in list context how many bytes follow it.
fn parse(ip: &mut Interp, args: Args, kind: Numeral) -> Res<Value> {
    let text = CText::new(ip.arg_str(args, 0)?.bytes());
    let (base, mut end) = (if args.len() > 1 { ip.arg_c_int(args, 1)? } else { 0 }, ptr::null_mut());
    Errno::clear();
    // SAFETY: each takes a C string, and a place for a pointer into it.
    let number: Value = unsafe {
        match kind {
            Numeral::Float => libc::strtod(text.as_ptr(), &mut end).into(),
            Numeral::Signed => libc::strtol(text.as_ptr(), &mut end, base).into(),
            Numeral::Unsigned => libc::strtoul(text.as_ptr(), &mut end, base).into(),
        }
    };
    if Errno::last().0 != 0 {
        ip.errno = Errno::last().0;
    }
    let unparsed = text.bytes().len() - end.addr().saturating_sub(text.as_ptr().addr());
    Ok(give_entry(ip, args, Some([number, unparsed.into()]), 0))
}
