//! Digest::MD5 and Digest::SHA.

use crate::{
    arguments,
    hasher::{Hasher, MD5, SHA_ALGORITHMS},
};
use alloc::{format, vec::Vec};
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use libprt::{Args, Code, Interp, NativeSub, Res, Str, Value};

macro_rules! methods {
    ($class:literal) => {
        &[
            NativeSub::new(concat!($class, "::_start"), start),
            NativeSub::new(concat!($class, "::_state"), state),
            NativeSub::new(concat!($class, "::_resume"), resume),
            NativeSub::new(concat!($class, "::_add_bits"), add_bits),
            NativeSub::new(concat!($class, "::add"), add),
            NativeSub::new(concat!($class, "::clone"), clone),
            NativeSub::new(concat!($class, "::digest"), |ip, args| finish(ip, args, Form::Bytes)),
            NativeSub::new(concat!($class, "::hexdigest"), |ip, args| finish(ip, args, Form::Hex)),
            NativeSub::new(concat!($class, "::b64digest"), |ip, args| finish(ip, args, Form::Base64)),
        ]
    };
}

pub const MD5_SUBS: &[NativeSub] = methods!("Digest::MD5");
pub const SHA_SUBS: &[NativeSub] = methods!("Digest::SHA");

#[derive(Clone, Copy)]
enum Form {
    Bytes,
    Hex,
    Base64,
}

impl Form {
    fn show(self, digest: &[u8]) -> Value {
        match self {
            Self::Bytes => digest.into(),
            Self::Hex => {
                let mut digits = [[0; 2]; 64];
                digits.iter_mut().zip(digest).for_each(|(pair, &byte)| {
                    *pair = [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)])
                });
                digits[..digest.len()].as_flattened().into()
            }
            Self::Base64 => STANDARD_NO_PAD.encode(digest).as_str().into(),
        }
    }
}

/// Each function is named by a prefix, its algorithm and a suffix, and finds the algorithm in its cache.
static FUNCTIONS: [NativeSub; 6] = [
    NativeSub::new("{}", |ip, args| digest(ip, args, Form::Bytes)),
    NativeSub::new("{}_hex", |ip, args| digest(ip, args, Form::Hex)),
    NativeSub::new("{}_base64", |ip, args| digest(ip, args, Form::Base64)),
    NativeSub::new("hmac_{}", |ip, args| hmac(ip, args, Form::Bytes)),
    NativeSub::new("hmac_{}_hex", |ip, args| hmac(ip, args, Form::Hex)),
    NativeSub::new("hmac_{}_base64", |ip, args| hmac(ip, args, Form::Base64)),
];

fn define(ip: &mut Interp, package: &str, stem: &str, algorithm: u32, functions: &'static [NativeSub]) {
    let exports = ip.glob(&format!("{package}::EXPORT_OK")).array();
    for function in functions {
        let short = function.name.replace("{}", stem);
        let (name, code) = (format!("{package}::{short}"), Code::native(function, algorithm.into()));
        code.relabel(name.as_str().into(), None);
        ip.glob(&name).set_code(Some(code));
        exports.push_stored(short.as_str().into());
    }
}

pub fn boot_md5(ip: &mut Interp) -> Res<()> {
    define(ip, "Digest::MD5", "md5", MD5, &FUNCTIONS[..3]);
    Ok(())
}

pub fn boot_sha(ip: &mut Interp) -> Res<()> {
    SHA_ALGORITHMS
        .into_iter()
        .for_each(|algorithm| define(ip, "Digest::SHA", &format!("sha{algorithm}"), algorithm, &FUNCTIONS));
    Ok(())
}

fn hasher_for(args: Args) -> Hasher {
    Hasher::new(args.cache().get().as_int().map_or(MD5, |algorithm| algorithm as u32))
}

fn digest(ip: &mut Interp, args: Args, form: Form) -> Res<Value> {
    let mut hasher = hasher_for(args);
    for index in 0..args.len() {
        hasher.add(arguments::bytes(ip, args, index)?.bytes());
    }
    Ok(form.show(&hasher.finish()))
}

/// RFC 2104. The key is the last argument.
fn hmac(ip: &mut Interp, args: Args, form: Form) -> Res<Value> {
    let (mut hasher, data_count) = (hasher_for(args), args.len().saturating_sub(1));
    let mut key = if args.is_empty() { Vec::new() } else { arguments::bytes(ip, args, data_count)?.bytes().into() };
    if key.len() > hasher.block_len() {
        hasher.add(&key);
        key = hasher.finish();
    }
    key.resize(hasher.block_len(), 0);
    let masked = |mask: u8| key.iter().map(|byte| byte ^ mask).collect::<Vec<_>>();
    hasher.add(&masked(0x36));
    for index in 0..data_count {
        hasher.add(arguments::bytes(ip, args, index)?.bytes());
    }
    let inner = hasher.finish();
    hasher.add(&[masked(0x5C), inner].concat());
    Ok(form.show(&hasher.finish()))
}

fn with_hasher<R>(ip: &mut Interp, args: Args, work: impl FnOnce(&mut Hasher) -> R) -> Res<R> {
    arguments::with_content(ip, args, "Digest", work)
}

/// `_start(ALGORITHM)`: an unblessed object, or undef if there is no such algorithm.
fn start(ip: &mut Interp, args: Args) -> Res<Value> {
    let algorithm =
        u32::try_from(ip.arg_int(args, 0)?).ok().filter(|number| *number == MD5 || SHA_ALGORITHMS.contains(number));
    Ok(algorithm.map(|algorithm| arguments::wrap(Hasher::new(algorithm))).into())
}

fn clone(ip: &mut Interp, args: Args) -> Res<Value> {
    let copy = arguments::wrap(with_hasher(ip, args, |hasher| hasher.clone())?);
    ip.arg(args, 0).header().and_then(|header| header.class()).inspect(|class| ip.bless(&copy, class));
    Ok(copy)
}

fn add(ip: &mut Interp, args: Args) -> Res<Value> {
    for index in 1..args.len() {
        let bytes = arguments::bytes(ip, args, index)?;
        with_hasher(ip, args, |hasher| hasher.add(bytes.bytes()))?;
    }
    Ok(ip.take_arg(args, 0))
}

fn add_bits(ip: &mut Interp, args: Args) -> Res<Value> {
    let (bytes, count) = (arguments::bytes(ip, args, 1)?, ip.arg_int(args, 2)?.max(0) as usize);
    with_hasher(ip, args, |hasher| hasher.add_bits(bytes.bytes(), count))?;
    Ok(ip.take_arg(args, 0))
}

fn finish(ip: &mut Interp, args: Args, form: Form) -> Res<Value> {
    with_hasher(ip, args, |hasher| form.show(&hasher.finish()))
}

/// The algorithm, the digest's length, the number of bits so far, the unfinished block, and the eight words.
fn state(ip: &mut Interp, args: Args) -> Res<Value> {
    let hasher = with_hasher(ip, args, |hasher| hasher.clone())?;
    let block = Str::new(&hasher.block[..hasher.block_len()], false);
    ip.push_all([hasher.algorithm.into(), hasher.digest_len().into(), (hasher.bits as u64).into(), block.into()]);
    Ok(ip.push_all(hasher.words.map(Value::from)))
}

/// `_resume(OBJECT, BITS, BLOCK, WORDS...)`
fn resume(ip: &mut Interp, args: Args) -> Res<Value> {
    let (bits, block, mut words) = (ip.arg_number(args, 1)?.to_uint(), arguments::bytes(ip, args, 2)?, [0; 8]);
    for (index, word) in words.iter_mut().enumerate().take(args.skip(3).len()) {
        *word = ip.arg_number(args, 3 + index)?.to_uint();
    }
    let block = core::array::from_fn(|index| block.bytes().get(index).copied().unwrap_or(0));
    with_hasher(ip, args, |hasher| *hasher = Hasher { algorithm: hasher.algorithm, words, block, bits: bits.into() })?;
    Ok(ip.take_arg(args, 0))
}
