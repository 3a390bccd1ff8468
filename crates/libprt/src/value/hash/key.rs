//! The keys of hashes, and their seeded hash function.

use crate::{
    Str, Value, clib,
    value::{number, tag},
};
use core::{cell::Cell, ptr};

/// A string that is inline if it fits, and flagged as UTF-8 only if it is not ASCII. A key keeps the form that it was
/// first stored in, since that decides what `uc` and `\w` make of it, so equal keys may still have two forms.
#[derive(Clone)]
#[repr(transparent)]
pub struct Key(pub(super) Value);

impl Key {
    /// `value` as a key, if it is already in that form.
    #[inline(always)]
    pub fn view(value: &Value) -> Option<&Self> {
        let is_canonical = value.is_short_bytes()
            || (value.tag() == tag::STRING && value.as_str().is_some_and(|text| text.len() > 15));
        // SAFETY: `Key` is a transparent wrapper.
        is_canonical.then(|| unsafe { &*ptr::from_ref(value).cast() })
    }

    #[inline(always)]
    pub(super) fn is_utf8(&self) -> bool {
        self.0.tag() & tag::UTF8 != 0
    }

    /// The same characters as UTF-8 if these are Latin-1, or the other way round.
    pub(super) fn other_form(&self) -> Option<Self> {
        let mut text = self.0.as_str().filter(|text| !text.bytes().is_ascii())?.clone();
        match self.is_utf8() {
            true => text.downgrade().then_some(())?,
            false => text.upgrade(),
        }
        Some(text.into())
    }

    /// Which of `hints` is for this key.
    #[inline(always)]
    pub(crate) fn pick<'h, const N: usize>(&self, hints: &'h [Cell<u8>; N]) -> &'h Cell<u8> {
        &hints[(self.0.head.get().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize % N]
    }

    /// The key that `value` stands for, if it is a number.
    #[inline(always)]
    pub(crate) fn of_number(value: &Value) -> Option<Self> {
        Some(match value.as_int() {
            Some(small @ 0..number::SMALL_LIMIT) => Self(Str::of_small_number(small as u32).into()),
            _ => Str::from(value.as_number()?).into(),
        })
    }

    #[inline(always)]
    pub fn as_value(&self) -> &Value {
        &self.0
    }
}

impl From<Str> for Key {
    fn from(mut text: Str) -> Self {
        if Self::view(text.as_value()).is_some() {
            return Self(text.into());
        }
        if text.bytes().is_ascii() {
            text.set_utf8(false);
        }
        Self(if text.len() <= 15 { text.slice(0..15) } else { text }.into())
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        Str::from(text).into()
    }
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
pub(super) fn hash_of(key: &Value) -> u32 {
    let seed = clib::hash_seed();
    let absorb = move |state: u64, low: u64, high: u64| mix(low ^ state, high ^ seed.rotate_left(29));
    let finish = |state: u64| (state.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
    if !key.is_counted() {
        return finish(absorb(seed, key.head.get(), key.body));
    }
    let of_bytes = move |bytes: &[u8]| {
        let blocks =
            bytes.as_chunks::<16>().0.iter().chain(bytes.last_chunk()).map(|block| u128::from_le_bytes(*block));
        finish(blocks.fold(seed ^ bytes.len() as u64, |state, block| absorb(state, block as u64, (block >> 64) as u64)))
    };
    key.as_str().and_then(|text| text.cached_hash(of_bytes)).unwrap_or(0)
}
