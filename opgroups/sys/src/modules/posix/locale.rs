//! What the C library's locale says: collation, money, and the facts behind I18N::Langinfo.

use alloc::vec;
use core::ptr;
use libprt::{Args, Hash, Interp, NativeSub, Res, Str, Value};
use prt_os::{CText, Constants, OsInterp, c_bytes, constants};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("POSIX::localeconv", conventions),
    NativeSub::new("POSIX::strcoll", collate),
    NativeSub::new("POSIX::strxfrm", collation_key),
];

pub const LANGINFO: &[NativeSub] = &[NativeSub::new("I18N::Langinfo::langinfo", langinfo).prototype("_")];

const ITEMS: Constants = constants! {
    ABDAY_1 ABDAY_2 ABDAY_3 ABDAY_4 ABDAY_5 ABDAY_6 ABDAY_7 DAY_1 DAY_2 DAY_3 DAY_4 DAY_5 DAY_6 DAY_7
    ABMON_1 ABMON_2 ABMON_3 ABMON_4 ABMON_5 ABMON_6 ABMON_7 ABMON_8 ABMON_9 ABMON_10 ABMON_11 ABMON_12
    MON_1 MON_2 MON_3 MON_4 MON_5 MON_6 MON_7 MON_8 MON_9 MON_10 MON_11 MON_12 ALT_DIGITS AM_STR PM_STR CODESET CRNCYSTR
    D_FMT D_T_FMT T_FMT T_FMT_AMPM ERA ERA_D_FMT ERA_D_T_FMT ERA_T_FMT NOEXPR NOSTR YESEXPR YESSTR RADIXCHAR THOUSEP
};

pub fn boot_langinfo(ip: &mut Interp) -> Res<()> {
    ip.adopt_locale();
    ITEMS.define(ip, "I18N::Langinfo", "items")
}

fn langinfo(ip: &mut Interp, args: Args) -> Res<Value> {
    let item = ip.arg_c_int(args, 0)?;
    if !ITEMS.values.contains(&item) {
        ip.errno = libc::EINVAL;
        return Ok(Str::EMPTY.into());
    }
    // SAFETY: each of these items is a C string.
    let [text, codeset] = [item, libc::CODESET].map(|item| unsafe { c_bytes(libc::nl_langinfo(item)) }.describe());
    Ok(str::from_utf8(text.bytes())
        .ok()
        .filter(|_| codeset.bytes() == b"UTF-8")
        .map_or_else(|| text.clone(), Str::from)
        .into())
}

fn conventions(_: &mut Interp, _: Args) -> Res<Value> {
    // SAFETY: the result points to a structure that lasts until the next call.
    let (table, all) = (Hash::new(), unsafe { &*libc::localeconv() });
    macro_rules! enter {
        ($($text:ident)*; $($number:ident)*) => {
            for (name, text) in [$((stringify!($text), all.$text)),*] {
                // SAFETY: these fields are C strings.
                table.insert(&name.into(), unsafe { c_bytes(text) });
            }
            for (name, number) in [$((stringify!($number), all.$number as u8)),*] {
                table.insert(&name.into(), if number < 127 { i32::from(number) } else { -1 }.into());
            }
        };
    }
    enter! {
        decimal_point thousands_sep grouping int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep mon_grouping
        positive_sign negative_sign;
        int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn
        int_p_cs_precedes int_p_sep_by_space int_n_cs_precedes int_n_sep_by_space int_p_sign_posn int_n_sign_posn
    }
    Ok(table.into_reference())
}

fn collate(ip: &mut Interp, args: Args) -> Res<Value> {
    let (left, right) = (CText::new(ip.arg_str(args, 0)?.bytes()), CText::new(ip.arg_str(args, 1)?.bytes()));
    // SAFETY: both are C strings.
    Ok(unsafe { libc::strcoll(left.as_ptr(), right.as_ptr()) }.into())
}

fn collation_key(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = CText::new(ip.arg_str(args, 0)?.bytes());
    // SAFETY: the text is a C string, and no more is written than the length that is given.
    let key = unsafe {
        let mut key = vec![0u8; libc::strxfrm(ptr::null_mut(), text.as_ptr(), 0) + 1];
        libc::strxfrm(key.as_mut_ptr().cast(), text.as_ptr(), key.len());
        key
    };
    Ok(key[..key.len() - 1].into())
}
