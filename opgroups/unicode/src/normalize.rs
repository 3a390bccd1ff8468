//! The native half of Unicode::Normalize: the four forms of UAX #15, and the data behind them.

use crate::to_char;
use alloc::{borrow::Cow, string::String};
use icu_normalizer::{
    ComposingNormalizerBorrowed as Composing, DecomposingNormalizerBorrowed as Decomposing,
    properties::{CanonicalCombiningClassMapBorrowed, CanonicalCompositionBorrowed},
};
use libprt::{Args, Interp, NativeSub, Res, Str, Value};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Unicode::Normalize::NFD", |ip, args| {
        normalize(ip, args, |text| Decomposing::new_nfd().normalize(text))
    })
    .prototype("$"),
    NativeSub::new("Unicode::Normalize::NFKD", |ip, args| {
        normalize(ip, args, |text| Decomposing::new_nfkd().normalize(text))
    })
    .prototype("$"),
    NativeSub::new("Unicode::Normalize::NFC", |ip, args| {
        normalize(ip, args, |text| Composing::new_nfc().normalize(text))
    })
    .prototype("$"),
    NativeSub::new("Unicode::Normalize::NFKC", |ip, args| {
        normalize(ip, args, |text| Composing::new_nfkc().normalize(text))
    })
    .prototype("$"),
    NativeSub::new("Unicode::Normalize::getCombinClass", combining_class).prototype("$"),
    NativeSub::new("Unicode::Normalize::getComposite", composite).prototype("$$"),
];

fn normalize(ip: &mut Interp, args: Args, form: fn(&str) -> Cow<str>) -> Res<Value> {
    let mut text = ip.arg_str(args, 0)?;
    text.upgrade();
    if let Ok(valid) = str::from_utf8(text.bytes()) {
        return Ok(match form(valid) {
            Cow::Owned(changed) => Str::new(changed.as_bytes(), true),
            Cow::Borrowed(_) => text.clone(),
        }
        .into());
    }
    // Surrogates and what lies beyond Unicode stay as they are, and combine with nothing.
    let (mut result, mut run) = (Str::new(b"", true), String::new());
    for code in text.chars() {
        if let Some(character) = to_char(code) {
            run.push(character);
        } else {
            result.push_bytes(form(&core::mem::take(&mut run)).as_bytes());
            result.push_char(code);
        }
    }
    result.push_bytes(form(&run).as_bytes());
    Ok(result.into())
}

fn character(ip: &mut Interp, args: Args, index: usize) -> Res<Option<char>> {
    Ok(to_char(ip.arg_number(args, index)?.to_uint()))
}

fn combining_class(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(u32::from(character(ip, args, 0)?.map_or(0, |mark| CanonicalCombiningClassMapBorrowed::new().get_u8(mark)))
        .into())
}

fn composite(ip: &mut Interp, args: Args) -> Res<Value> {
    let pair = character(ip, args, 0)?.zip(character(ip, args, 1)?);
    Ok(pair.and_then(|(base, mark)| CanonicalCompositionBorrowed::new().compose(base, mark)).map(u32::from).into())
}
