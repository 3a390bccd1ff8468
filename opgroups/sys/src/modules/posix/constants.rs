//! `POSIX`'s constants, under the tags of their headers.

use crate::signals::SIGNALS;
use alloc::vec::Vec;
use core::f64::consts;
use libprt::{Array, Interp, Res, Value};
use prt_os::{Constants, constants};

#[rustfmt::skip]
const TAGS: &[(&str, Constants)] = &[
    ("fenv_h", constants!(FE_TONEAREST = 0 FE_DOWNWARD = 0x400 FE_UPWARD = 0x800 FE_TOWARDZERO = 0xC00)),
    ("float_h", constants! {
        DBL_DIG = 15 DBL_MANT_DIG = 53 DBL_MAX_10_EXP = 308 DBL_MAX_EXP = 1024 DBL_MIN_10_EXP = -307 DBL_MIN_EXP = -1021
        FLT_DIG = 6 FLT_MANT_DIG = 24 FLT_MAX_10_EXP = 38 FLT_MAX_EXP = 128 FLT_MIN_10_EXP = -37 FLT_MIN_EXP = -125
        FLT_RADIX = 2 FLT_ROUNDS = 1 LDBL_DIG = 18 LDBL_MANT_DIG = 64 LDBL_MAX_10_EXP = 4932 LDBL_MAX_EXP = 16384
        LDBL_MIN_10_EXP = -4931 LDBL_MIN_EXP = -16381
    }),
    ("limits_h", constants! {
        CHAR_BIT = 8 CHAR_MAX = 127 CHAR_MIN = -128 INT_MAX = 2_147_483_647 INT_MIN = -2_147_483_648 MAX_CANON = 255
        MAX_INPUT = 255 MB_LEN_MAX = 16 NAME_MAX = 255 NGROUPS_MAX = 65536 PATH_MAX PIPE_BUF SCHAR_MAX = 127 SCHAR_MIN = -128
        SHRT_MAX = 32767 SHRT_MIN = -32768 UCHAR_MAX = 255 USHRT_MAX = 65535 _POSIX_ARG_MAX = 4096 _POSIX_CHILD_MAX = 25
        _POSIX_LINK_MAX = 8 _POSIX_MAX_CANON = 255 _POSIX_MAX_INPUT = 255 _POSIX_NAME_MAX = 14 _POSIX_NGROUPS_MAX = 8
        _POSIX_OPEN_MAX = 20 _POSIX_PATH_MAX = 256 _POSIX_PIPE_BUF = 512 _POSIX_SSIZE_MAX = 32767 _POSIX_STREAM_MAX = 8
        _POSIX_TZNAME_MAX = 6
    }),
    ("locale_h", constants! {
        LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_MONETARY LC_NUMERIC LC_TIME LC_PAPER = 7 LC_NAME = 8 LC_ADDRESS = 9
        LC_TELEPHONE = 10 LC_MEASUREMENT = 11 LC_IDENTIFICATION = 12
    }),
    ("math_h", constants! {
        FP_NAN = 0 FP_INFINITE = 1 FP_ZERO = 2 FP_SUBNORMAL = 3 FP_NORMAL = 4 FP_ILOGB0 = -2_147_483_648
        FP_ILOGBNAN = -2_147_483_648
    }),
    ("netdb_h", constants! {
        EAI_AGAIN EAI_BADFLAGS EAI_FAIL EAI_FAMILY EAI_MEMORY EAI_NONAME EAI_OVERFLOW EAI_SERVICE EAI_SOCKTYPE EAI_SYSTEM
    }),
    ("signal_h", constants! {
        SA_NOCLDSTOP SA_NOCLDWAIT SA_NODEFER SA_ONSTACK SA_RESETHAND SA_RESTART SA_SIGINFO SIG_BLOCK SIG_SETMASK SIG_UNBLOCK
        SIG_DFL = 0 SIG_IGN = 1 SIG_ERR = -1
    }),
    ("signal_h_si_code", constants! {
        ILL_ILLOPC = 1 ILL_ILLOPN = 2 ILL_ILLADR = 3 ILL_ILLTRP = 4 ILL_PRVOPC = 5 ILL_PRVREG = 6 ILL_COPROC = 7 ILL_BADSTK = 8
        FPE_INTDIV = 1 FPE_INTOVF = 2 FPE_FLTDIV = 3 FPE_FLTOVF = 4 FPE_FLTUND = 5 FPE_FLTRES = 6 FPE_FLTINV = 7 FPE_FLTSUB = 8
        SEGV_MAPERR = 1 SEGV_ACCERR = 2 BUS_ADRALN BUS_ADRERR BUS_OBJERR TRAP_BRKPT TRAP_TRACE CLD_EXITED CLD_KILLED CLD_DUMPED
        CLD_TRAPPED CLD_STOPPED CLD_CONTINUED POLL_IN = 1 POLL_OUT = 2 POLL_MSG = 3 POLL_ERR = 4 POLL_PRI = 5 POLL_HUP = 6
        SI_USER SI_QUEUE SI_TIMER SI_ASYNCIO SI_MESGQ
    }),
    ("stdio_h", constants!(BUFSIZ EOF FILENAME_MAX L_ctermid = 9 L_cuserid = 9 TMP_MAX)),
    ("stdlib_h", constants!(EXIT_FAILURE EXIT_SUCCESS RAND_MAX)),
    ("sys_resource_h", constants!(PRIO_PROCESS PRIO_PGRP PRIO_USER)),
    ("sys_socket_h", constants!(MSG_CTRUNC MSG_DONTROUTE MSG_EOR MSG_OOB MSG_PEEK MSG_TRUNC MSG_WAITALL)),
    ("sys_wait_h", constants!(WNOHANG WUNTRACED)),
    ("termios_h", constants! {
        B0 B50 B75 B110 B134 B150 B200 B300 B600 B1200 B1800 B2400 B4800 B9600 B19200 B38400 BRKINT CLOCAL CREAD CS5 CS6 CS7 CS8
        CSIZE CSTOPB ECHO ECHOE ECHOK ECHONL HUPCL ICANON ICRNL IEXTEN IGNBRK IGNCR IGNPAR INLCR INPCK ISIG ISTRIP IXOFF IXON NCCS
        NOFLSH OPOST PARENB PARMRK PARODD TCIFLUSH TCIOFF TCIOFLUSH TCION TCOFLUSH TCOOFF TCOON TCSADRAIN TCSAFLUSH TCSANOW TOSTOP
        VEOF VEOL VERASE VINTR VKILL VMIN VQUIT VSTART VSTOP VSUSP VTIME
    }),
    ("time_h", constants!(CLOCKS_PER_SEC = 1_000_000)),
    ("unistd_h", constants! {
        F_OK R_OK W_OK X_OK STDERR_FILENO STDIN_FILENO STDOUT_FILENO _SC_ARG_MAX _SC_CHILD_MAX _SC_CLK_TCK _SC_JOB_CONTROL
        _SC_NGROUPS_MAX _SC_NPROCESSORS_ONLN _SC_OPEN_MAX _SC_PAGESIZE _SC_SAVED_IDS _SC_STREAM_MAX _SC_TZNAME_MAX _SC_VERSION
        _PC_CHOWN_RESTRICTED _PC_LINK_MAX _PC_MAX_CANON _PC_MAX_INPUT _PC_NAME_MAX _PC_NO_TRUNC _PC_PATH_MAX _PC_PIPE_BUF
        _PC_VDISABLE _POSIX_CHOWN_RESTRICTED = 1 _POSIX_JOB_CONTROL = 1 _POSIX_NO_TRUNC = 1 _POSIX_SAVED_IDS = 1
        _POSIX_VDISABLE = 1 _POSIX_VERSION = 200_809
    }),
    ("signals", SIGNALS),
];

#[rustfmt::skip]
const FLOAT_LIMITS: [(&str, f64); 9] = [
    ("DBL_EPSILON", f64::EPSILON), ("DBL_MAX", f64::MAX), ("DBL_MIN", f64::MIN_POSITIVE),
    ("FLT_EPSILON", f32::EPSILON as f64), ("FLT_MAX", f32::MAX as f64), ("FLT_MIN", f32::MIN_POSITIVE as f64),
    ("LDBL_EPSILON", f64::EPSILON / 2048.0), ("LDBL_MAX", f64::INFINITY), ("LDBL_MIN", 0.0),
];

#[rustfmt::skip]
const MATHS: [(&str, f64); 16] = [
    ("HUGE_VAL", f64::INFINITY), ("INFINITY", f64::INFINITY), ("NAN", f64::NAN), ("M_E", consts::E), ("M_LN10", consts::LN_10),
    ("M_LN2", consts::LN_2), ("M_LOG10E", consts::LOG10_E), ("M_LOG2E", consts::LOG2_E), ("M_PI", consts::PI),
    ("M_PI_2", consts::FRAC_PI_2), ("M_PI_4", consts::FRAC_PI_4), ("M_1_PI", consts::FRAC_1_PI), ("M_2_PI", consts::FRAC_2_PI),
    ("M_2_SQRTPI", consts::FRAC_2_SQRT_PI), ("M_SQRT1_2", consts::FRAC_1_SQRT_2), ("M_SQRT2", consts::SQRT_2),
];

/// Those that are no C `int` get tags of their own, which `POSIX.pm` merges with their headers'.
pub fn define(ip: &mut Interp) -> Res<()> {
    TAGS.iter().try_for_each(|(tag, constants)| constants.define(ip, "POSIX", tag))?;
    let mut define = |tag: &str, constants: &[(&str, Value)]| {
        constants.iter().for_each(|(name, value)| Constants::define_one(ip, "POSIX", name, value.clone()));
        let names = Array::from(constants.iter().map(|&(name, _)| name.into()).collect::<Vec<_>>());
        let tags = ip.glob("POSIX::EXPORT_TAGS").hash();
        ip.hash_set(&tags, &tag.into(), names.into_reference())
    };
    let signed = [("LONG_MAX", i64::MAX.into()), ("LONG_MIN", i64::MIN.into()), ("SSIZE_MAX", i64::MAX.into())];
    define("wide_limits", &[&signed[..], &[("UINT_MAX", u32::MAX.into()), ("ULONG_MAX", u64::MAX.into())]].concat())?;
    define("float_limits", &FLOAT_LIMITS.map(|(name, value)| (name, value.into())))?;
    define("maths", &MATHS.map(|(name, value)| (name, value.into())))
}
