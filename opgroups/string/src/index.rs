//! `index` and `rindex`.

use crate::operand::{apply_bytes, take_str};
use libprt::{Args, Interp, Res, Str, Value};
use memchr::{arch::all::is_prefix, memchr, memmem, memrchr};

/// The arguments, with the needle in the haystack's encoding.
struct Search {
    haystack: Str,
    needle: Str,
    /// In bytes.
    from: usize,
    /// The position was negative, which leaves `rindex` nothing to search.
    is_before_start: bool,
}

impl Search {
    /// `None` if the needle has a character that the haystack cannot hold.
    fn from_args(ip: &mut Interp, args: Args, default_from: usize) -> Res<Option<Self>> {
        let from = if args.len() > 2 { Some(ip.arg_int(args, 2)?) } else { None };
        let (mut haystack, mut needle) = (take_str(ip, args, 0)?, take_str(ip, args, 1)?);
        apply_bytes(ip, args, &mut haystack);
        apply_bytes(ip, args, &mut needle);
        if haystack.is_utf8() {
            needle.upgrade();
        } else if needle.is_utf8() && !needle.downgrade() {
            return Ok(None);
        }
        let is_before_start = from.is_some_and(i64::is_negative);
        let from = from.map_or(default_from.min(haystack.len()), |from| haystack.byte_offset(from.max(0) as usize));
        Ok(Some(Self { haystack, needle, from, is_before_start }))
    }

    #[inline(always)]
    fn answer(&self, found: Option<usize>) -> Value {
        match found {
            Some(offset) if self.haystack.is_utf8() => self.haystack.char_index(offset).into(),
            Some(offset) => offset.into(),
            None => (-1).into(),
        }
    }
}

pub fn index(ip: &mut Interp, args: Args) -> Res<Value> {
    if let [haystack, needle, from @ ..] = ip.args(args)
        && let (Some(haystack), Some(needle)) = (haystack.as_str(), needle.as_str())
        && let Some(from) = from.first().map_or(Some(0), Value::as_int)
        && let Some(rest) = haystack.bytes().get(from as usize..)
        && !(haystack.is_utf8() || needle.is_utf8())
    {
        return Ok(find(rest, needle.bytes()).map_or(-1, |offset| from + offset as i64).into());
    }
    let Some(search) = Search::from_args(ip, args, 0)? else { return Ok((-1).into()) };
    let found = find(&search.haystack.bytes()[search.from..], search.needle.bytes());
    Ok(search.answer(found.map(|offset| search.from + offset)))
}

/// How many places a search tries by the needle's first byte, before it is worth preparing a real searcher.
const CHEAP_TRIES: usize = 4;

pub fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let Some(&first) = needle.first() else { return Some(0) };
    if needle.len() > 1 && (7..SHORT_HAYSTACK).contains(&haystack.len().wrapping_sub(needle.len())) {
        return find_in_short(haystack, needle);
    }
    let mut at = 0;
    for _ in 0..CHEAP_TRIES {
        at += memchr(first, &haystack[at..])?;
        if is_prefix(&haystack[at..], needle) {
            return Some(at);
        }
        at += 1;
    }
    Some(at + memmem::find(&haystack[at..], needle)?)
}

/// In a line of text, a search by words is done before one by vectors has begun.
const SHORT_HAYSTACK: usize = 100;

/// Tries eight places at a time, by the needle's first and last byte. There must be at least eight.
#[inline(always)]
fn find_in_short(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xFF;
    let (first, last, ends) =
        (ONES * u64::from(*needle.first()?), ONES * u64::from(*needle.last()?), haystack.get(needle.len() - 1..)?);
    let (mut at, last_at) = (0, ends.len().checked_sub(8)?);
    loop {
        let differences = (u64::from_le_bytes(*haystack.get(at..)?.first_chunk()?) ^ first)
            | (u64::from_le_bytes(*ends.get(at..)?.first_chunk()?) ^ last);
        let mut candidates = differences.wrapping_sub(ONES) & !differences & ONES << 7;
        while candidates != 0 {
            let start = at + candidates.trailing_zeros() as usize / 8;
            if is_prefix(&haystack[start..], needle) {
                return Some(start);
            }
            candidates &= candidates - 1;
        }
        if at == last_at {
            return None;
        }
        at = last_at.min(at + 8);
    }
}

pub fn find_last(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let Some(&first) = needle.first() else { return Some(haystack.len()) };
    let (mut at, mut tries) = ((haystack.len() + 1).checked_sub(needle.len())?, 0);
    // The real searcher is slow backwards, so tries go on for as long as each skips more than it costs.
    while tries < CHEAP_TRIES + (haystack.len() - at) / needle.len().max(16) {
        at = memrchr(first, &haystack[..at])?;
        if is_prefix(&haystack[at..], needle) {
            return Some(at);
        }
        tries += 1;
    }
    memmem::rfind(&haystack[..at + needle.len() - 1], needle)
}

pub fn rindex(ip: &mut Interp, args: Args) -> Res<Value> {
    let Some(search) = Search::from_args(ip, args, usize::MAX)? else { return Ok((-1).into()) };
    let end = if search.is_before_start { 0 } else { search.from + search.needle.len() };
    let front = &search.haystack.bytes()[..end.min(search.haystack.len())];
    Ok(search.answer(find_last(front, search.needle.bytes())))
}
