//! The part of Time::Piece's `strptime` that reads the text.

use core::ops::RangeInclusive;
use libprt::{Args, Hash, Interp, NativeSub, Number, Res, Str, Value};
use prt_os::Compact;

pub const SUBS: &[NativeSub] = &[NativeSub::new("Time::Piece::Parser::_scan", scan)];

/// Takes the text, the format, a hash for the fields, and the lists of full and short names of days and of months.
/// Gives the text that is left over, or undef if it does not fit the format.
fn scan(ip: &mut Interp, args: Args) -> Res<Value> {
    let (mut text, mut format) = (ip.operand_str(args, 0)?, ip.operand_str(args, 1)?);
    let Some(found) = ip.operand(args, 2).as_hash().cloned() else { return Ok(Value::UNDEF) };
    text.upgrade();
    format.upgrade();
    let mut scanner = Scanner { ip, names: args.skip(3), found, rest: text.bytes() };
    Ok(scanner.follow(format.bytes())?.then(|| Str::new(scanner.rest, !scanner.rest.is_ascii())).into())
}

struct Scanner<'a> {
    ip: &'a mut Interp,
    names: Args<'a>,
    found: Hash,
    rest: &'a [u8],
}

fn composite(letter: u8) -> Option<&'static [u8]> {
    Some(match letter {
        b'D' | b'x' => b"%m/%d/%y",
        b'F' => b"%Y-%m-%d",
        b'R' => b"%H:%M",
        b'T' | b'X' => b"%H:%M:%S",
        b'r' => b"%I:%M:%S %p",
        b'c' | b'+' => b"%a %b %e %H:%M:%S %Y",
        b'n' | b't' => b" ",
        _ => return None,
    })
}

/// The field, how many digits it may have, its range, and what to add.
fn numeric(letter: u8) -> Option<(&'static str, usize, RangeInclusive<i64>, i64)> {
    Some(match letter {
        b'S' => ("sec", 2, 0..=60, 0),
        b'M' => ("min", 2, 0..=59, 0),
        b'H' | b'k' => ("hour", 2, 0..=24, 0),
        b'I' | b'l' => ("hour", 2, 0..=12, 0),
        b'd' | b'e' => ("mday", 2, 0..=31, 0),
        b'm' => ("mon", 2, 1..=12, -1),
        b'Y' => ("year", 4, 0..=9999, -1900),
        b'y' => ("short_year", 2, 0..=99, 0),
        b'C' => ("century", 2, 19..=99, 0),
        b'j' => ("yday", 3, 1..=366, 0),
        b'U' | b'V' | b'W' => ("unused", 2, 0..=53, 0),
        b'u' | b'w' => ("unused", 1, 0..=7, 0),
        b'f' => ("unused", 99, 0..=i64::MAX, 0),
        _ => return None,
    })
}

impl Scanner<'_> {
    /// Whether the text fits the format, for as long as there is text.
    fn follow(&mut self, mut format: &[u8]) -> Res<bool> {
        while !self.rest.is_empty() {
            let (fits, after) = match format {
                [] => break,
                [b'%', b'E' | b'O', letter, after @ ..] | [b'%', letter, after @ ..] => {
                    (self.directive(*letter)?, after)
                }
                [b' ' | b'\t'..=b'\r', after @ ..] => {
                    self.rest = self.rest.trim_ascii_start();
                    (true, after)
                }
                [byte, after @ ..] => (self.take(&[*byte]), after),
            };
            if !fits {
                return Ok(false);
            }
            format = after;
        }
        Ok(true)
    }

    fn directive(&mut self, letter: u8) -> Res<bool> {
        if let Some(format) = composite(letter) {
            return self.follow(format);
        }
        if let Some((field, digits, range, shift)) = numeric(letter) {
            self.take(b" ");
            let number = self.number(1..=digits).filter(|number| range.contains(number));
            return Ok(self.note(field, number.map(|number| number + shift)));
        }
        Ok(match letter {
            b'%' => self.take(b"%"),
            b'a' | b'A' => self.name("day", 0)?,
            b'b' | b'B' | b'h' => self.name("mon", 2)?,
            b'p' | b'P' => {
                let hour = self.ip.to_int(&self.found.stored(&"hour".into()).unwrap_or_default())?;
                let half = [b"am", b"pm"].into_iter().position(|word| self.take_any_case(word)).filter(|_| hour <= 12);
                self.note("hour", half.map(|half| hour % 12 + 12 * half as i64))
            }
            b'z' => {
                let offset = self.offset();
                self.note("offset", offset)
            }
            b'Z' => {
                let zone = self.rest.split_off(..self.rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count());
                if matches!(zone, Some(b"GMT" | b"UTC")) && self.found.stored(&"offset".into()).is_none() {
                    self.note("offset", Some(0));
                }
                true
            }
            b's' => {
                let sign = if self.take(b"-") { -1 } else { 1 };
                let epoch = self.number(1..=usize::MAX).map(|seconds| sign * seconds);
                self.note("epoch", epoch)
            }
            _ => false,
        })
    }

    /// In seconds.
    fn offset(&mut self) -> Option<i64> {
        if self.take(b"Z") {
            return Some(0);
        }
        let sign = if self.take(b"-") { -1 } else { self.take(b"+").then_some(1)? };
        let hours = self.number(2..=2)?;
        self.take(b":");
        Some(sign * 60 * (60 * hours + self.number(2..=2).unwrap_or(0)))
    }

    /// Reads a name from the list at `first` or the one after it.
    fn name(&mut self, field: &str, first: usize) -> Res<bool> {
        for list in first..first + 2 {
            let Some(names) = self.ip.operand(self.names, list).as_array().cloned() else { continue };
            for index in 0..self.ip.array_len(&names)? as i64 {
                let mut name = self.ip.array_get(&names, index)?.describe();
                name.upgrade();
                if self.take_any_case(name.bytes()) {
                    return Ok(self.note(field, Some(index)));
                }
            }
        }
        Ok(false)
    }

    /// Stores the value if there is one, and says whether there is.
    fn note(&self, field: &str, value: Option<i64>) -> bool {
        value.map(|value| self.found.insert(&field.into(), value.into())).is_some()
    }

    fn number(&mut self, digits: RangeInclusive<usize>) -> Option<i64> {
        let len = self.rest.iter().take(*digits.end()).take_while(|byte| byte.is_ascii_digit()).count();
        digits.contains(&len).then(|| self.rest.split_off(..len))?.map(|text| Number::parse(text).number.to_clamped())
    }

    fn take(&mut self, text: &[u8]) -> bool {
        self.rest.starts_with(text) && self.rest.split_off(..text.len()).is_some()
    }

    fn take_any_case(&mut self, text: &[u8]) -> bool {
        self.rest.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text))
            && self.rest.split_off(..text.len()).is_some()
    }
}
