//! How the ops of this group read their operands, edit a variable's string, and size a result.

use libprt::{
    Args, Flags, Interp, Res, Scalar, Str, Value,
    bytecode::{Features, HintBits},
    die,
};

/// Argument `index` as a string, moved off the stack so that a temporary can be changed in place.
#[inline(always)]
pub fn take_str(ip: &mut Interp, args: Args, index: usize) -> Res<Str> {
    let value = ip.take_arg(args, index);
    into_str(ip, value)
}

#[inline(always)]
pub fn into_str(ip: &mut Interp, value: Value) -> Res<Str> {
    #[inline(never)]
    fn convert(ip: &mut Interp, value: Value) -> Res<Str> {
        ip.string(&value)
    }
    Str::try_from(value).or_else(|other| convert(ip, other))
}

/// The string that a variable, or a plain value, holds.
pub fn load_str(ip: &mut Interp, target: &Value) -> Res<Str> {
    let value = ip.load(target)?;
    into_str(ip, value)
}

/// Whether `use bytes` is in effect.
pub fn uses_bytes(ip: &mut Interp) -> bool {
    ip.context().pragmas.hints.bits.contains(HintBits::BYTES)
}

/// The same, for an op that can keep the answer in its site's cache.
#[inline]
pub fn site_uses_bytes(ip: &mut Interp, args: Args) -> bool {
    args.cache().get().as_bool().unwrap_or_else(|| {
        let answer = uses_bytes(ip);
        args.cache().set(answer.into());
        answer
    })
}

/// Drops the UTF-8 flag of `text` if the site is under `use bytes`.
#[inline(always)]
pub fn apply_bytes(ip: &mut Interp, args: Args, text: &mut Str) {
    if text.is_utf8() && site_uses_bytes(ip, args) {
        text.set_utf8(false);
    }
}

/// Whose rules hold for the characters above ASCII.
#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    /// They have no properties.
    Ascii,
    /// `use locale`, where it is not UTF-8: only those above 255 have any.
    Locale,
    Unicode,
}

/// The rules for `text`. Under `use bytes` it loses its UTF-8 flag.
pub fn rules_for(ip: &mut Interp, text: &mut Str) -> Rules {
    let hints = ip.context().pragmas.hints;
    if hints.bits.contains(HintBits::BYTES) {
        text.set_utf8(false);
        Rules::Ascii
    } else if hints.bits.contains(HintBits::LOCALE) {
        if ip.is_locale_utf8() { Rules::Unicode } else { Rules::Locale }
    } else if text.is_utf8() || hints.features.contains(Features::UNICODE_STRINGS) {
        Rules::Unicode
    } else {
        Rules::Ascii
    }
}

/// Edits `text`, which was just read from `cell`, and stores it there. An ordinary variable is edited in place.
#[inline(always)]
pub fn rewrite<T>(ip: &mut Interp, cell: &Scalar, mut text: Str, edit: impl FnOnce(&mut Str) -> T) -> Res<T> {
    if !cell.has(Flags::MAGIC | Flags::READ_ONLY) {
        // The variable lets go of the buffer, so that `text` is its only owner.
        ip.set(cell, Value::UNDEF)?;
    }
    let result = edit(&mut text);
    ip.set(cell, text.into())?;
    Ok(result)
}

/// Refuses a length that no string may have.
#[inline]
pub fn check_len(ip: &mut Interp, len: usize, op: &str) -> Res<()> {
    if len > Str::MAX_LEN {
        die!(ip, "Out of memory in {op}: a string of {len} bytes is too long");
    }
    Ok(())
}

/// Appends `count` copies of `byte`.
#[inline]
pub fn pad(text: &mut Str, byte: u8, count: usize) {
    match count {
        0 => {}
        1..=8 => text.push_word(u64::from_ne_bytes([byte; 8]), count),
        _ => text.push_repeated(byte, count),
    }
}

/// The string that `fill` writes at the start of a buffer of `room` bytes. It gives the length.
#[inline]
pub fn build(room: usize, is_utf8: bool, fill: impl FnOnce(&mut [u8]) -> usize) -> Str {
    let (mut small, mut large) = ([0; 128], Str::EMPTY);
    let is_small = room <= small.len();
    pad(&mut large, 0, if is_small { 0 } else { room });
    let len = fill(if is_small { &mut small[..room] } else { large.bytes_mut() });
    if is_small {
        return Str::new(&small[..len], is_utf8);
    }
    large.truncate(len);
    large.set_utf8(is_utf8);
    large
}

/// The capacity to start a result with, given the length of the site's last one.
pub fn likely_len(previous: usize) -> usize {
    if previous < 16 { 0 } else { previous.min(256) + 16 }
}

/// Whether two strings have the same bytes and flag. A literal is the very same value each time.
#[inline(always)]
pub fn is_same_text(a: &Str, b: &Str) -> bool {
    a.as_value().is_identical(b.as_value()) || (a.is_utf8() == b.is_utf8() && a.bytes() == b.bytes())
}
