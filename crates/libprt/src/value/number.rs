//! Numbers, and their conversion to and from text (perlnumber).

use super::{Str, Value};
use crate::clib;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    /// Only for integers above `i64::MAX`.
    Uint(u64),
    Float(f64),
}

/// What [`Number::parse`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numeral {
    pub number: Number,
    /// The text was a number and nothing else, as `looks_like_number` has it.
    pub is_clean: bool,
}

const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

impl Number {
    #[inline(always)]
    pub fn to_float(self) -> f64 {
        match self {
            Self::Int(number) => number as f64,
            Self::Uint(number) => number as f64,
            Self::Float(number) => number,
        }
    }

    /// As perl makes a signed integer of it: a fraction is dropped, and unsigned values wrap.
    #[inline(always)]
    pub fn to_int(self) -> i64 {
        self.to_uint() as i64
    }

    /// As perl makes an unsigned integer of it: negative values wrap, and floats saturate.
    #[inline(always)]
    pub fn to_uint(self) -> u64 {
        match self {
            Self::Int(number) => number as u64,
            Self::Uint(number) => number,
            Self::Float(number) if number < 0.0 => number as i64 as u64,
            Self::Float(number) => number as u64,
        }
    }

    /// The nearest `i64`, for counts and indices.
    #[inline(always)]
    pub fn to_clamped(self) -> i64 {
        match self {
            Self::Int(number) => number,
            Self::Uint(_) => i64::MAX,
            Self::Float(number) => number as i64,
        }
    }

    /// Its value, if integer arithmetic applies: it is an integer, or a float that holds one exactly.
    #[inline]
    pub fn to_exact(self) -> Option<i128> {
        match self {
            Self::Int(number) => Some(number.into()),
            Self::Uint(number) => Some(number.into()),
            Self::Float(number) => (number.abs() < 9_007_199_254_740_992.0 && number as i64 as f64 == number)
                .then(|| (number as i64).into()),
        }
    }

    /// The integer, if 64 bits can hold it.
    #[inline]
    pub fn from_exact(number: i128) -> Option<Self> {
        number.try_into().map(Self::Int).or_else(|_| number.try_into().map(Self::Uint)).ok()
    }

    /// The digits of `%.Nf` for `size`, which is not negative, if they fit in 64 bits. The arithmetic is exact.
    #[inline]
    pub fn rounded_digits(size: f64, places: u32) -> Option<u64> {
        // The number is `mantissa / 2**shift`. The smallest ones, for which that is wrong, round to zero either way.
        let (mantissa, exponent) = (size.to_bits() & ((1 << 52) - 1) | 1 << 52, size.to_bits() >> 52);
        let shift = 1075_u64.checked_sub(exponent).filter(|&shift| shift > 0)?.min(127);
        let scaled = u128::from(mantissa) * u128::from(10_u64.checked_pow(places)?);
        let to_even = scaled >> shift & 1;
        u64::try_from((scaled + (1 << (shift - 1)) - 1 + to_even) >> shift).ok()
    }

    /// Reads the number at the start of `text`; without one, it is 0.
    #[inline]
    pub fn parse(text: &[u8]) -> Numeral {
        Self::parse_plain(text).map_or_else(|| Self::parse_any(text), |number| Numeral { number, is_clean: true })
    }

    /// Up to 15 characters that are digits, but for one point among them.
    #[inline]
    pub(crate) fn parse_plain(text: &[u8]) -> Option<Self> {
        let (mut digits, mut decimals) = (0, None);
        if !(1..=15).contains(&text.len()) {
            return None;
        }
        for (at, &byte) in text.iter().enumerate() {
            match byte {
                b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
                b'.' if at > 0 && decimals.is_none() => decimals = Some(text.len() - at - 1),
                _ => return None,
            }
        }
        Some(decimals.map_or(Self::Int(digits), |decimals| Self::Float(digits as f64 / POWERS_OF_TEN[decimals])))
    }

    #[inline(never)]
    fn parse_any(text: &[u8]) -> Numeral {
        let trimmed = trim_space(text);
        let negative = trimmed.first() == Some(&b'-');
        let body = trimmed.strip_prefix(if negative { b"-" } else { b"+" }).unwrap_or(trimmed);
        let digits_from = |at: usize| body.iter().skip(at).take_while(|byte| byte.is_ascii_digit()).count();
        let whole = digits_from(0);
        let has_point = body.get(whole) == Some(&b'.');
        let fraction = if has_point { digits_from(whole + 1) } else { 0 };
        if whole + fraction == 0 {
            return Self::parse_word(body, negative, false);
        }
        let mantissa_end = whole + usize::from(has_point) + fraction;
        if body.get(mantissa_end) == Some(&b'#') && matches!(&body[..mantissa_end], b"1" | b"1.") {
            // As Windows writes them: `1.#INF`, `1.#IND00`.
            let word = Self::parse_word(&body[mantissa_end + 1..], negative, true);
            if word.number.to_float() != 0.0 {
                return word;
            }
        }
        let mut end = mantissa_end;
        if matches!(body.get(end), Some(b'e' | b'E')) {
            let digits_at = end + 1 + usize::from(matches!(body.get(end + 1), Some(b'+' | b'-')));
            if digits_from(digits_at) > 0 {
                end = digits_at + digits_from(digits_at);
            }
        }
        let mantissa = body[..mantissa_end]
            .iter()
            .filter(|&&byte| byte != b'.')
            .try_fold(0u64, |sum, byte| sum.checked_mul(10)?.checked_add((byte - b'0').into()));
        let signed = |number: f64| Self::Float(if negative { -number } else { number });
        let number = match mantissa {
            Some(0) if negative => Self::Float(-0.0),
            Some(digits) if end == whole => {
                Self::from_exact(if negative { -i128::from(digits) } else { digits.into() })
                    .unwrap_or(signed(digits as f64))
            }
            // Both operands are exact, so the one rounding gives the nearest float.
            Some(digits) if end == mantissa_end && whole + fraction <= 15 => {
                signed(digits as f64 / POWERS_OF_TEN[fraction])
            }
            _ => match clib::parse_float(&body[..end]) {
                // Perl takes such text for an integer, though it does not take such a float for one.
                large @ 1e15..1.8e19 if end > mantissa_end && large as u64 as f64 == large => {
                    let whole = i128::from(large as u64);
                    Self::from_exact(if negative { -whole } else { whole }).unwrap_or(signed(large))
                }
                other => signed(other),
            },
        };
        Numeral { number, is_clean: trim_space(&body[end..]).is_empty() || text == b"0 but true" }
    }

    #[cold]
    fn parse_word(body: &[u8], negative: bool, is_windows: bool) -> Numeral {
        let mut rest = body;
        let mut take = |word: &str| {
            rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
                && rest.split_off(..word.len()).is_some()
        };
        let number = if take("inf") {
            take("inity");
            if negative { f64::NEG_INFINITY } else { f64::INFINITY }
        } else if take("nan") || take("qnan") || take("snan") || (is_windows && take("ind")) {
            let _ = take("q") || take("s");
            f64::NAN
        } else {
            return Numeral { number: Self::Int(0), is_clean: false };
        };
        while is_windows && take("0") {}
        if number.is_nan() && take("(") {
            let is_hexadecimal = take("0x");
            let digits = rest
                .iter()
                .take_while(|byte| byte.is_ascii_digit() || (is_hexadecimal && byte.is_ascii_hexdigit()))
                .count();
            rest = rest[digits..].strip_prefix(b")").unwrap_or(b"(");
        }
        Numeral { number: Self::Float(number), is_clean: trim_space(rest).is_empty() }
    }

    #[inline(never)]
    pub(super) fn write_to(self, out: &mut Str) {
        let (negative, magnitude) = match self {
            Self::Int(small @ 0..SMALL_LIMIT) => return out.push_str(&Str::of_small_number(small as u32)),
            Self::Int(number) => (number < 0, number.unsigned_abs()),
            Self::Uint(number) => (false, number),
            Self::Float(number) => return write_float(number, out),
        };
        if negative {
            out.push_bytes(b"-");
        }
        out.push_bytes(itoa::Buffer::new().format(magnitude).as_bytes());
    }
}

/// The integers below this have at most eight digits.
pub(super) const SMALL_LIMIT: i64 = 100_000_000;

fn trim_space(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count()..]
}

/// Writes what `%.15g` does. Only numbers with an exponent need the C library.
fn write_float(number: f64, out: &mut Str) {
    let size = number.abs();
    let places = match size {
        1.0.. => 14_u32.saturating_sub((size as u64).ilog10()),
        0.1.. => 15,
        0.01.. => 16,
        0.001.. => 17,
        _ => 18,
    };
    if size < 1e15 && number as i64 as f64 == number {
        Number::Int(number as i64).write_to(out);
    } else if (1e-4..1e14).contains(&size)
        && let Some(digits) = Number::rounded_digits(size, places)
    {
        let (unit, mut buffer) = (10_u64.pow(places), itoa::Buffer::new());
        out.push_bytes(if number < 0.0 { b"-" } else { b"" });
        Number::Int((digits / unit) as i64).write_to(out);
        let mut padded = buffer.format(digits % unit + unit).as_bytes();
        while let [shorter @ .., b'0'] = padded {
            padded = shorter;
        }
        if let [_, fraction @ ..] = padded
            && !fraction.is_empty()
        {
            out.push_bytes(b".");
            out.push_bytes(fraction);
        }
    } else if number.is_finite() {
        out.push_bytes(clib::format_float(number, &mut [0; 32]));
    } else {
        out.push_bytes(if number.is_nan() {
            b"NaN"
        } else if number < 0.0 {
            b"-Inf"
        } else {
            b"Inf"
        });
    }
}

impl From<Number> for Value {
    #[inline(always)]
    fn from(number: Number) -> Self {
        match number {
            Number::Int(number) => number.into(),
            Number::Uint(number) => number.into(),
            Number::Float(number) => number.into(),
        }
    }
}
