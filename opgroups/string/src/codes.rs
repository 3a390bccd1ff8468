//! Between characters or digits and numbers: `chr`, `ord`, `hex` and `oct`.

use crate::operand::{take_str, uses_bytes};
use libprt::{Args, Interp, Number, Res, Str, Value, Warning, die};

pub fn chr(ip: &mut Interp, args: Args) -> Res<Value> {
    let number = ip.arg_number(args, 0)?;
    if let Number::Int(code @ 0..=0xFF) = number {
        return Ok(Str::new(&[code as u8], false).into());
    }
    if !number.to_float().is_finite() {
        die!(ip, "Cannot chr {}", Str::from(number));
    }
    let mut code = number.to_uint();
    if uses_bytes(ip) {
        code &= 0xFF;
    } else if number.to_float() < 0.0 {
        if ip.is_warning_on(Warning::Utf8) {
            ip.warn(Warning::Utf8, format_args!("Invalid negative number ({}) in chr", Str::from(number)))?;
        }
        code = char::REPLACEMENT_CHARACTER.into();
    }
    Ok(character(ip, code)?.into())
}

/// The string of one character.
pub fn character(ip: &mut Interp, code: u64) -> Res<Str> {
    if code > i64::MAX as u64 {
        die!(ip, "Use of code point 0x{code:X} is not allowed; the permissible max is 0x{:X}", i64::MAX);
    }
    let mut text = Str::EMPTY;
    text.push_char(code);
    Ok(text)
}

pub fn ord(ip: &mut Interp, args: Args) -> Res<Value> {
    if let Some(&[first @ ..0x80, ..]) = ip.args(args).first().and_then(Value::as_str).map(Str::bytes) {
        return Ok(u32::from(first).into());
    }
    let text = take_str(ip, args, 0)?;
    let first = text.bytes().first().copied().unwrap_or(0);
    Ok(if first.is_ascii() || !text.is_utf8() || uses_bytes(ip) { Some(first.into()) } else { text.chars().next() }
        .into())
}

struct Base {
    /// For each digit.
    bits: u32,
    /// What may follow the optional `0` at the start.
    letter: u8,
    name: &'static str,
    /// How the warning about a number above 32 bits starts.
    too_wide: &'static str,
}

const BINARY: Base =
    Base { bits: 1, letter: b'b', name: "binary", too_wide: "Binary number > 0b11111111111111111111111111111111" };
const OCTAL: Base = Base { bits: 3, letter: b'o', name: "octal", too_wide: "Octal number > 037777777777" };
const HEXADECIMAL: Base =
    Base { bits: 4, letter: b'x', name: "hexadecimal", too_wide: "Hexadecimal number > 0xffffffff" };

pub fn hex(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = narrow_arg(ip, args, "hex")?;
    HEXADECIMAL.parse(ip, HEXADECIMAL.strip_prefix(text.bytes()).unwrap_or(text.bytes()))
}

pub fn oct(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = narrow_arg(ip, args, "oct")?;
    let bytes = text.bytes().trim_ascii_start();
    let prefixed = [&HEXADECIMAL, &BINARY, &OCTAL].into_iter().find_map(|base| Some((base, base.strip_prefix(bytes)?)));
    let (base, digits) = prefixed.unwrap_or((&OCTAL, bytes));
    base.parse(ip, digits)
}

fn narrow_arg(ip: &mut Interp, args: Args, op: &str) -> Res<Str> {
    let mut text = take_str(ip, args, 0)?;
    if !text.downgrade() {
        die!(ip, "Wide character in {op}");
    }
    Ok(text)
}

impl Base {
    fn strip_prefix<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let (letter, digits) = text.strip_prefix(b"0").unwrap_or(text).split_first()?;
        (letter.to_ascii_lowercase() == self.letter).then_some(digits)
    }

    fn parse(&self, ip: &mut Interp, mut digits: &[u8]) -> Res<Value> {
        let (radix, name) = (1 << self.bits, self.name);
        let (mut exact, mut overflowed) = (0_u64, None);
        while let [b'_', byte, rest @ ..] | [byte, rest @ ..] = digits
            && let Some(digit) = char::from(*byte).to_digit(radix)
        {
            if overflowed.is_none() && exact.leading_zeros() < self.bits {
                ip.warn(Warning::Overflow, format_args!("Integer overflow in {name} number"))?;
                overflowed = Some(exact as f64);
            }
            overflowed = overflowed.map(|rough| rough * f64::from(radix) + f64::from(digit));
            exact = exact << self.bits | u64::from(digit);
            digits = rest;
        }
        // Any character but a digit may end an octal number.
        if let Some(&stray) = digits.first().filter(|&&byte| byte != 0 && (radix != 8 || byte.is_ascii_digit())) {
            ip.warn(Warning::Digit, format_args!("Illegal {name} digit '{}' ignored", char::from(stray)))?;
        }
        if overflowed.is_some() || exact > u32::MAX.into() {
            ip.warn(Warning::Portable, format_args!("{} non-portable", self.too_wide))?;
        }
        Ok(overflowed.map_or(exact.into(), Value::from))
    }
}
