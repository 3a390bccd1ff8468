//! One converted value: its digits, its sign or prefix, and its padding.

use super::format::Style;
use crate::operand::pad;
use alloc::vec;
use libprt::{Number, Str};

/// A directive whose `*`s have been filled in.
#[derive(Clone, Copy)]
pub struct Field {
    pub style: Style,
    pub width: usize,
    pub precision: Option<usize>,
    pub conversion: u8,
}

impl Field {
    /// Writes text, cut to the precision.
    #[inline(never)]
    pub fn string(&self, text: &Str, out: &mut Str) {
        let end = self.precision.map_or(text.len(), |chars| text.byte_offset(chars));
        // No character takes more than 13 bytes.
        let gap = if self.width <= end / 13 { 0 } else { self.width.saturating_sub(text.char_index(end)) };
        if !self.style.left {
            pad(out, if self.style.zero { b'0' } else { b' ' }, gap);
        }
        out.push_chars(&text.bytes()[..end], text.is_utf8());
        if self.style.left {
            pad(out, b' ', gap);
        }
    }

    /// Writes a prefix, `zeros` zeros and the digits, padded to the width.
    fn number(&self, prefix: &[u8], zeros: usize, digits: &[u8], out: &mut Str) {
        let gap = self.width.saturating_sub(prefix.len() + zeros + digits.len());
        if gap + prefix.len() + zeros == 0 {
            return out.push_bytes(digits);
        }
        let (before, within, after) = match self.style {
            Style { left: true, .. } => (0, 0, gap),
            Style { zero: true, .. } => (0, gap, 0),
            _ => (gap, 0, 0),
        };
        pad(out, b' ', before);
        if !prefix.is_empty() {
            out.push_bytes(prefix);
        }
        pad(out, b'0', zeros + within);
        out.push_bytes(digits);
        pad(out, b' ', after);
    }

    fn sign(&self, is_negative: bool) -> &[u8] {
        if is_negative { b"-" } else { self.style.plus.as_slice() }
    }

    /// Whether it has no width, precision or sign, so that a value goes in as it would be printed.
    #[inline(always)]
    pub fn is_bare(&self) -> bool {
        self.width == 0 && self.precision.is_none() && self.style.plus.is_none()
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.conversion, b'd' | b'i' | b'D')
    }

    #[inline(never)]
    pub fn integer(mut self, is_negative: bool, magnitude: u64, out: &mut Str) {
        let mut buffer = [0; 64];
        let decimal;
        let mut digits = match self.conversion {
            b'x' | b'p' => digits_in_base(magnitude, 4, b"0123456789abcdef", &mut buffer),
            b'X' => digits_in_base(magnitude, 4, b"0123456789ABCDEF", &mut buffer),
            b'o' | b'O' => digits_in_base(magnitude, 3, b"01234567", &mut buffer),
            b'b' | b'B' => digits_in_base(magnitude, 1, b"01", &mut buffer),
            _ => {
                decimal = Str::from(i64::try_from(magnitude).map_or(Number::Uint(magnitude), Number::Int));
                decimal.bytes()
            }
        };
        if magnitude == 0 && self.precision == Some(0) {
            digits = b"";
        }
        let mut zeros = self.precision.unwrap_or(0).saturating_sub(digits.len());
        self.style.zero &= self.precision.is_none();
        let marker = [b'0', self.conversion];
        let prefix: &[u8] = match self.conversion {
            _ if self.is_signed() => self.sign(is_negative),
            b'x' | b'X' | b'b' | b'B' if self.style.alternate && magnitude != 0 => &marker,
            b'o' | b'O' if self.style.alternate && digits != b"0" => {
                zeros = zeros.max(1);
                b""
            }
            _ => b"",
        };
        self.number(prefix, zeros, digits, out);
    }

    /// Writes an infinity or a NaN, which no conversion changes.
    #[cold]
    pub fn non_finite(self, number: f64, out: &mut Str) {
        let word = match self.style.plus {
            _ if number.is_nan() => "NaN",
            _ if number < 0.0 => "-Inf",
            Some(_) => "+Inf",
            None => "Inf",
        };
        Self { precision: None, ..self }.string(&word.into(), out);
    }

    /// Writes a finite number. Its precision must fit in an `i32`.
    pub fn float(&self, number: f64, out: &mut Str) {
        let mut buffer = [0; 48];
        if matches!(self.conversion, b'f' | b'F')
            && !self.style.alternate
            && let Some(digits) = fixed_point(number.abs(), self.precision.unwrap_or(6), &mut buffer)
        {
            return self.number(self.sign(number.is_sign_negative()), 0, digits, out);
        }
        if matches!(self.conversion, b'a' | b'A') && number.is_subnormal() {
            return self.subnormal(number, out);
        }
        let len = self.c_format(number.abs(), &mut buffer);
        let mut large = vec![];
        if len >= buffer.len() {
            large.resize(len + 1, 0);
            self.c_format(number.abs(), &mut large);
        }
        let text = buffer.get(..=len).unwrap_or(&large);
        let (marker, digits) =
            text[..len].split_at(if matches!(self.conversion, b'a' | b'A') { len.min(2) } else { 0 });
        let mut prefix = Str::new(self.sign(number.is_sign_negative()), false);
        prefix.push_bytes(marker);
        self.number(prefix.bytes(), 0, digits, out);
    }

    /// `%a` of a number too small for a leading 1, which perl shows with one all the same.
    #[cold]
    fn subnormal(&self, number: f64, out: &mut Str) {
        const SHIFT: u32 = 60;
        let mut text = Str::EMPTY;
        Self { width: 0, style: Style { plus: None, ..self.style }, ..*self }
            .float(number.abs() * (1_u64 << SHIFT) as f64, &mut text);
        let text = text.to_text();
        let (mantissa, exponent) = text.rsplit_once('-').unwrap_or_default();
        let shifted = alloc::format!("{mantissa}-{}", exponent.parse().unwrap_or(0) + SHIFT);
        let (marker, digits) = shifted.as_bytes().split_at(2);
        self.number(&[self.sign(number < 0.0), marker].concat(), 0, digits, out);
    }

    /// Has the C library write as much of the number as fits, and gives the whole length.
    fn c_format(&self, number: f64, buffer: &mut [u8]) -> usize {
        // Without a width, `-` changes nothing.
        let format = [b'%', if self.style.alternate { b'#' } else { b'-' }, b'.', b'*', self.conversion, 0];
        let precision = self.precision.map_or(-1, |digits| digits as i32);
        // SAFETY: the format ends in a NUL and takes an int and a double, since only a float conversion gets here.
        // At most the buffer's length is written.
        let len = unsafe {
            libc::snprintf(buffer.as_mut_ptr().cast(), buffer.len(), format.as_ptr().cast(), precision, number)
        };
        len.try_into().unwrap_or(0)
    }
}

fn digits_in_base<'a>(mut number: u64, bits: u32, alphabet: &[u8], buffer: &'a mut [u8; 64]) -> &'a [u8] {
    let len = (number | 1).ilog2() / bits + 1;
    let digits = &mut buffer[..len as usize];
    for digit in digits.iter_mut().rev() {
        *digit = alphabet[number as usize & (alphabet.len() - 1)];
        number >>= bits;
    }
    digits
}

/// `%.Nf` in exact integer arithmetic, if the digits fit in 64 bits. `number` is not negative.
fn fixed_point(number: f64, decimals: usize, buffer: &mut [u8; 48]) -> Option<&[u8]> {
    let mut rounded = Number::rounded_digits(number, decimals.try_into().ok()?)?;
    let mut start = buffer.len();
    for written in 0.. {
        if written == decimals && decimals > 0 {
            start -= 1;
            buffer[start] = b'.';
        }
        start -= 1;
        buffer[start] = b'0' + (rounded % 10) as u8;
        rounded /= 10;
        if rounded == 0 && written >= decimals {
            break;
        }
    }
    Some(&buffer[start..])
}
