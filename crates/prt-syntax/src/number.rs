//! Numeric literals and v-strings (perldata, "Scalar value constructors").

use crate::parser::{Parsed, Parser};
use crate::text::TextExt;
use alloc::{borrow::Cow, format};
use prt_bytecode::{Constant, Text};

fn integer(value: u64) -> Constant {
    i64::try_from(value).map_or(Constant::Uint(value), Constant::Int)
}

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_digit() || byte == b'_'
}

fn without_underscores(literal: &str) -> Cow<'_, str> {
    if literal.contains('_') { literal.replace('_', "").into() } else { literal.into() }
}

/// The values of the digits in `literal`.
fn digits(literal: &[u8]) -> impl Iterator<Item = u32> {
    literal.iter().filter_map(|&byte| char::from(byte).to_digit(16))
}

/// `value` times 2 to the `exponent`.
fn scaled(value: f64, exponent: i64) -> f64 {
    let factor = if exponent < 0 { 0.5 } else { 2.0 };
    (0..exponent.unsigned_abs().min(4096)).fold(value, |value, _| value * factor)
}

impl Parser<'_> {
    /// The number or v-string that starts here.
    pub fn number(&mut self) -> Parsed<Constant> {
        let (radix, prefix) = match (self.src.peek(), self.src.at(1)) {
            (b'v', _) => return Ok(self.version_string()),
            (b'0', b'x' | b'X') => (16, 2),
            (b'0', b'b' | b'B') => (2, 2),
            (b'0', b'o' | b'O') => (8, 2),
            (b'0', b'0'..=b'9' | b'_') => (8, 1),
            _ => return Ok(self.decimal()),
        };
        self.src.pos += prefix;
        self.in_radix(radix)
    }

    fn decimal(&mut self) -> Constant {
        let start = self.src.pos;
        let whole = self.src.take_while(is_digit).len();
        if self.src.peek() == b'.' && self.src.at(1) != b'.' {
            self.src.pos += 1;
            self.src.take_while(is_digit);
            if whole > 0 && self.src.peek() == b'.' && self.src.at(1).is_ascii_digit() {
                self.src.pos = start;
                return self.version_string();
            }
        }
        self.exponent(b'e');
        let literal = without_underscores(self.src.since(start));
        match literal.parse() {
            Ok(value) => integer(value),
            Err(_) => Constant::Float(literal.parse().unwrap_or_default()),
        }
    }

    /// Steps over an exponent that `letter` introduces, and gives its value.
    fn exponent(&mut self, letter: u8) -> Option<i64> {
        let sign = usize::from(matches!(self.src.at(1), b'+' | b'-'));
        if self.src.peek().to_ascii_lowercase() != letter || !self.src.at(1 + sign).is_ascii_digit() {
            return None;
        }
        let start = self.src.pos + 1;
        self.src.pos = start + sign;
        self.src.take_while(is_digit);
        without_underscores(self.src.since(start)).parse::<i32>().ok().map(i64::from)
    }

    fn in_radix(&mut self, radix: u32) -> Parsed<Constant> {
        let belongs = |byte: u8| is_digit(byte) || (radix == 16 && byte.is_ascii_hexdigit());
        let accumulate = |value: f64, digit: u32| value * f64::from(radix) + f64::from(digit);
        let whole = self.src.take_while(belongs);
        if let Some(digit) = digits(whole).find(|&digit| digit >= radix) {
            self.complain_in_line(&format!("Illegal {} digit '{digit}'", if radix == 2 { "binary" } else { "octal" }))?;
        }
        let end = self.src.pos;
        let fraction = if self.src.take(".") { self.src.take_while(belongs) } else { &[] };
        if let Some(exponent) = self.exponent(b'p') {
            let mantissa = digits(whole).chain(digits(fraction)).fold(0.0, accumulate);
            let fraction_bits = digits(fraction).count() as i64 * i64::from(radix.ilog2());
            let value = scaled(mantissa, exponent - fraction_bits);
            let significant: alloc::vec::Vec<u32> =
                digits(whole).chain(digits(fraction)).skip_while(|&digit| digit == 0).collect();
            let bits = significant
                .first()
                .map_or(0, |first| first.ilog2() + 1 + (significant.len() as u32 - 1) * radix.ilog2());
            // The zeros that end the last digit of a fraction are not needed.
            let spare = significant
                .last()
                .filter(|&&last| last != 0 && !fraction.is_empty())
                .map_or(0, |last| last.trailing_zeros());
            if bits - spare > f64::MANTISSA_DIGITS {
                self.warn("overflow", "Hexadecimal float: mantissa overflow")?;
            }
            if !(-1022..=1023).contains(&exponent) {
                self.warn(
                    "overflow",
                    &format!("Hexadecimal float: exponent {}flow", if exponent < 0 { "under" } else { "over" }),
                )?;
            }
            return Ok(Constant::Float(value));
        }
        self.src.pos = end;
        let exact =
            digits(whole).try_fold(0u64, |value, digit| value.checked_mul(radix.into())?.checked_add(digit.into()));
        Ok(exact.map_or_else(|| Constant::Float(digits(whole).fold(0.0, accumulate)), integer))
    }

    fn version_string(&mut self) -> Constant {
        let start = self.src.pos;
        self.src.take("v");
        let mut value = Text::default();
        loop {
            let code = digits(self.src.take_while(is_digit))
                .fold(0u64, |code, digit| code.saturating_mul(10).saturating_add(digit.into()));
            if code > 127 {
                value.upgrade();
            }
            value.push_char(code);
            if !(self.src.at(1).is_ascii_digit() && self.src.take(".")) {
                return Constant::VString { value, literal: self.src.since(start).into() };
            }
        }
    }
}
