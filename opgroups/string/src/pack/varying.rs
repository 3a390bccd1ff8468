//! The encodings in `pack` whose length depends on the data: BER integers and uuencoded text.

use alloc::vec::Vec;
use libprt::{Str, Value};

/// Rewrites a number's digits, highest first, from one base to another.
fn rebase(digits: impl Iterator<Item = u8>, from: u32, to: u32) -> Vec<u8> {
    let mut lowest_first = alloc::vec![0_u8];
    for digit in digits {
        let mut carry = u32::from(digit);
        for place in &mut lowest_first {
            carry += u32::from(*place) * from;
            *place = (carry % to) as u8;
            carry /= to;
        }
        while carry > 0 {
            lowest_first.push((carry % to) as u8);
            carry /= to;
        }
    }
    lowest_first.reverse();
    lowest_first
}

/// Seven bits to a byte, with the high bit set on all but the last.
pub fn ber_from_decimal(digits: &[u8]) -> Vec<u8> {
    mark_continuations(rebase(digits.iter().map(|digit| digit - b'0'), 10, 128))
}

/// The same for `mantissa * 2**exponent`.
pub fn ber_from_binary(mantissa: u64, exponent: usize) -> Vec<u8> {
    let shifted = u128::from(mantissa) << (exponent % 7);
    let mut bytes: Vec<u8> =
        (0..=(shifted | 1).ilog2() / 7).rev().map(|group| (shifted >> (7 * group)) as u8).collect();
    bytes.resize(bytes.len() + exponent / 7, 0);
    mark_continuations(bytes)
}

fn mark_continuations(mut bytes: Vec<u8>) -> Vec<u8> {
    let last = bytes.len() - 1;
    bytes.iter_mut().enumerate().for_each(|(at, byte)| *byte = *byte & 0x7F | u8::from(at < last) << 7);
    bytes
}

/// An integer, or its decimal digits if 64 bits cannot hold it.
pub fn ber_value(bytes: &[u8]) -> Value {
    let groups = bytes.iter().map(|byte| byte & 0x7F);
    match groups.clone().try_fold(0_u64, |sum, group| Some(sum.checked_mul(128)? | u64::from(group))) {
        Some(number) => number.into(),
        None => rebase(groups, 128, 10).iter().map(|digit| digit + b'0').collect::<Vec<u8>>().as_slice().into(),
    }
}

pub fn uuencode(bytes: &[u8], per_line: usize) -> Vec<u8> {
    let encode = |six_bits: u32| if six_bits & 63 == 0 { b'`' } else { b' ' + (six_bits & 63) as u8 };
    let mut text = Vec::new();
    for line in bytes.chunks(per_line) {
        text.push(encode(line.len() as u32));
        for three in line.chunks(3) {
            let bits = three.iter().fold(0, |bits, &byte| bits << 8 | u32::from(byte)) << (8 * (3 - three.len()));
            text.extend([18, 12, 6, 0].map(|shift| encode(bits >> shift)));
        }
        text.push(b'\n');
    }
    text
}

/// Decodes the lines at the start of `text`, and moves it past them.
pub fn uudecode(text: &mut &[u8]) -> Str {
    fn six_bits(text: &mut &[u8]) -> u32 {
        let Some((byte @ b' '..=b'`', rest)) = text.split_first() else { return 0 };
        *text = rest;
        u32::from(byte - b' ') & 63
    }
    let mut bytes = Str::EMPTY;
    while matches!(text.first(), Some(b'!'..=b'`')) {
        let mut left = six_bits(text) as usize;
        while left > 0 && !text.is_empty() {
            let bits = (0..4).fold(0, |bits, _| bits << 6 | six_bits(text));
            bytes.push_bytes(&bits.to_be_bytes()[1..=left.min(3)]);
            left = left.saturating_sub(3);
        }
        // A line may end in a check character.
        if let [b'\n', rest @ ..] | [_, b'\n', rest @ ..] = *text {
            *text = rest;
        }
    }
    bytes
}
