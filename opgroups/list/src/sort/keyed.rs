//! Sorting by `<=>` or `cmp` without comparing values.
//!
//! Each item becomes one integer: 96 bits that order it, above its position. No two are equal, so sorting the
//! integers is stable.

use super::Order;
use alloc::{vec, vec::Vec};
use libprt::{Interp, Number, Res, Str, Value};

/// How many bytes of a string a key holds. The byte below them is the length that is left, up to one more.
const CHUNK: usize = 11;

#[inline(always)]
fn entry(key: u128, position: u32, is_descending: bool) -> u128 {
    (if is_descending { !key } else { key }) << 32 | u128::from(position)
}

#[inline(never)]
fn sort_entries(entries: &mut [u128]) {
    entries.sort_unstable();
}

fn positions(entries: Vec<u128>) -> Order {
    entries.iter().map(|&entry| entry as u32).collect()
}

/// `None` if there is a NaN.
pub fn by_number(ip: &mut Interp, values: &[Value], is_descending: bool) -> Res<Option<Order>> {
    let mut entries = Vec::with_capacity(values.len());
    for (position, value) in (0..).zip(values) {
        let Some(key) = number_key(ip.number(value)?) else { return Ok(None) };
        entries.push(entry(key, position, is_descending));
    }
    sort_entries(&mut entries);
    Ok(Some(positions(entries)))
}

/// The nearest float, with bits that order as it does, and then how far an integer is from that float.
#[inline]
fn number_key(number: Number) -> Option<u128> {
    // Adding zero turns -0 into 0.
    let float = number.to_float() + 0.0;
    let error = match number {
        Number::Int(exact) => exact - float as i64 - i64::from(float == i64::MAX as f64),
        Number::Uint(exact) => exact.wrapping_sub(float as u64) as i64 - i64::from(float == u64::MAX as f64),
        Number::Float(_) => 0,
    };
    let ordered = if float < 0.0 { !float.to_bits() } else { float.to_bits() | 1 << 63 };
    (!float.is_nan()).then(|| u128::from(ordered) << 32 | (error + (1 << 31)) as u128)
}

/// Sorts by the first bytes, and then each run of ties by the next ones.
pub fn by_string(ip: &mut Interp, values: &[Value], is_descending: bool) -> Res<Option<Order>> {
    let mut texts = Vec::with_capacity(values.len());
    for value in values {
        texts.push(ip.string(value)?);
    }
    if texts.iter().any(Str::is_utf8) {
        texts.iter_mut().for_each(Str::upgrade);
    }
    let mut entries: Vec<u128> = (0..texts.len() as u128).collect();
    let mut unsorted = vec![(0..entries.len(), 0)];
    while let Some((range, depth)) = unsorted.pop() {
        let (mut start, part) = (range.start, &mut entries[range]);
        let rest_of = |entry: u128| &texts[entry as u32 as usize].bytes()[depth..];
        part.iter_mut().for_each(|slot| *slot = entry(string_key(rest_of(*slot)), *slot as u32, is_descending));
        sort_entries(part);
        for ties in part.chunk_by(|a, b| a >> 32 == b >> 32) {
            if ties.len() > 1 && rest_of(ties[0]).len() > CHUNK {
                unsorted.push((start..start + ties.len(), depth + CHUNK));
            }
            start += ties.len();
        }
    }
    Ok(Some(positions(entries)))
}

#[inline]
fn string_key(bytes: &[u8]) -> u128 {
    let chunk = &bytes[..bytes.len().min(CHUNK)];
    let text = chunk.iter().fold(0, |key, &byte| key << 8 | u128::from(byte)) << (8 * (CHUNK - chunk.len()));
    text << 8 | bytes.len().min(CHUNK + 1) as u128
}
