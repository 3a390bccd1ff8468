//! `POSIX`: its constants. Its functions are in the modules below, and those that only rename an op are in Perl.

mod calendar;
mod numbers;
mod system;

use crate::signals::SIGNALS;
use libprt::{Array, Interp, Res, Value};
use prt_os::{Constants, constants};

pub use system::HOSTNAME;

const TAGS: [(&str, Constants); 9] = [
    (
        "float_h",
        constants! {
            DBL_DIG = 15 DBL_MANT_DIG = 53 DBL_MAX_10_EXP = 308 DBL_MAX_EXP = 1024 DBL_MIN_10_EXP = -307 DBL_MIN_EXP = -1021
            FLT_DIG = 6 FLT_MANT_DIG = 24 FLT_RADIX = 2
        },
    ),
    (
        "limits_h",
        constants! {
            CHAR_BIT = 8 CHAR_MAX = 127 CHAR_MIN = -128 INT_MAX = 2_147_483_647 INT_MIN = -2_147_483_648 NAME_MAX = 255 PATH_MAX PIPE_BUF SCHAR_MAX = 127
            SCHAR_MIN = -128 SHRT_MAX = 32767 SHRT_MIN = -32768 UCHAR_MAX = 255 USHRT_MAX = 65535
        },
    ),
    ("locale_h", constants!(LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC LC_TIME)),
    (
        "signal_h",
        constants!(SA_NOCLDSTOP SA_NODEFER SA_RESETHAND SA_RESTART SA_SIGINFO SIG_BLOCK SIG_SETMASK SIG_UNBLOCK),
    ),
    ("stdio_h", constants!(BUFSIZ EOF FILENAME_MAX)),
    ("stdlib_h", constants!(EXIT_FAILURE EXIT_SUCCESS RAND_MAX)),
    ("sys_wait_h", constants!(WNOHANG WUNTRACED)),
    ("time_h", constants!(CLOCKS_PER_SEC = 1_000_000)),
    (
        "unistd_h",
        constants! {
            F_OK R_OK W_OK X_OK STDERR_FILENO STDIN_FILENO STDOUT_FILENO _SC_ARG_MAX _SC_CHILD_MAX _SC_CLK_TCK
            _SC_NGROUPS_MAX _SC_NPROCESSORS_ONLN _SC_OPEN_MAX _SC_PAGESIZE _PC_NAME_MAX _PC_PATH_MAX _PC_PIPE_BUF
            _PC_CHOWN_RESTRICTED
        },
    ),
];

pub fn boot(ip: &mut Interp) -> Res<()> {
    ip.adopt_locale();
    for subs in [calendar::SUBS, numbers::SUBS, system::SUBS] {
        ip.define_natives(subs);
    }
    TAGS.iter().try_for_each(|(tag, constants)| constants.define(ip, "POSIX", tag))?;
    SIGNALS.define(ip, "POSIX", "signals")?;
    define_wide_constants(ip)
}

/// Those that are no C `int`, which `POSIX.pm` files under their headers' tags.
fn define_wide_constants(ip: &mut Interp) -> Res<()> {
    use core::f64::consts;
    let mut define = |tag: &str, constants: &[(&str, Value)]| {
        constants.iter().for_each(|(name, value)| Constants::define_one(ip, "POSIX", name, value.clone()));
        let names = Array::from(constants.iter().map(|&(name, _)| name.into()).collect::<alloc::vec::Vec<_>>());
        let tags = ip.glob("POSIX::EXPORT_TAGS").hash();
        ip.hash_set(&tags, &tag.into(), names.into_reference())
    };
    let integers = [("LONG_MAX", i64::MAX.into()), ("LONG_MIN", i64::MIN.into()), ("SSIZE_MAX", i64::MAX.into())];
    define("wide_limits", &[&integers[..], &[("UINT_MAX", u32::MAX.into()), ("ULONG_MAX", u64::MAX.into())]].concat())?;
    let floats = [
        ("DBL_EPSILON", f64::EPSILON),
        ("DBL_MAX", f64::MAX),
        ("DBL_MIN", f64::MIN_POSITIVE),
        ("FLT_EPSILON", f32::EPSILON.into()),
        ("FLT_MAX", f32::MAX.into()),
        ("FLT_MIN", f32::MIN_POSITIVE.into()),
    ];
    define("float_limits", &floats.map(|(name, value)| (name, value.into())))?;
    let maths = [
        ("HUGE_VAL", f64::INFINITY),
        ("INFINITY", f64::INFINITY),
        ("NAN", f64::NAN),
        ("M_E", consts::E),
        ("M_LN10", consts::LN_10),
        ("M_LN2", consts::LN_2),
        ("M_LOG10E", consts::LOG10_E),
        ("M_LOG2E", consts::LOG2_E),
        ("M_PI", consts::PI),
        ("M_PI_2", consts::FRAC_PI_2),
        ("M_PI_4", consts::FRAC_PI_4),
        ("M_SQRT1_2", consts::FRAC_1_SQRT_2),
        ("M_SQRT2", consts::SQRT_2),
    ];
    define("math_h", &maths.map(|(name, value)| (name, value.into())))
}
