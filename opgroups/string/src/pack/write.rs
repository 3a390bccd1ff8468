//! `pack`: writes values as a template describes them.

use super::{
    pointers,
    template::{Count, Item, Layout, Number, Template, padding_to_align},
    varying,
};
use crate::{
    codes::character,
    operand::{build, check_len, into_str, likely_len, pad},
};
use alloc::vec::Vec;
use libprt::{Args, Interp, Res, Str, Value, Warning, bytecode::utf8, die};

pub fn pack(ip: &mut Interp, args: Args, template: &Template) -> Res<Value> {
    let out = Str::with_capacity(likely_len(template.last_len.get()), template.starts_in_utf8);
    let mut writer = Writer { ip, args, count: None, out, is_raw: template.starts_in_utf8 };
    writer.items(&template.items, &Group { start: 0, outer: None })?;
    if writer.out.is_utf8() && !utf8::is_well_formed(writer.out.bytes()) {
        let mut rest = writer.out.bytes();
        while !rest.is_empty() {
            rest = &rest[super::malformed::decode_or_warn(writer.ip, rest, "pack")?.1..];
        }
        die!(writer.ip, "Malformed UTF-8 character (fatal)");
    }
    template.last_len.set(writer.out.len());
    Ok(writer.out.into())
}

/// A group that is being written.
struct Group<'a> {
    /// In characters, which an upgrade of the string leaves alone.
    start: usize,
    outer: Option<&'a Self>,
}

struct Writer<'a> {
    ip: &'a mut Interp,
    /// Those that are left.
    args: Args<'a>,
    /// The value for an item that a `/` follows.
    count: Option<usize>,
    out: Str,
    /// `U0` is in effect. The string is then UTF-8.
    is_raw: bool,
}

impl Writer<'_> {
    #[inline(never)]
    fn next(&mut self) -> Value {
        if let Some(count) = self.count.take() {
            return count.into();
        }
        if self.args.is_empty() {
            return Value::FALSE;
        }
        let value = self.ip.take_arg(self.args, 0);
        self.args = self.args.skip(1);
        value
    }

    #[inline(never)]
    fn next_str(&mut self) -> Res<Str> {
        let value = self.next();
        into_str(self.ip, value)
    }

    /// The next value as an integer, in two's complement.
    #[inline]
    fn next_integer(&mut self, code: u8) -> Res<u64> {
        let value = self.next();
        match self.ip.number(&value)? {
            number @ libprt::Number::Float(float) if !float.is_finite() => {
                die!(self.ip, "Cannot pack {} with '{}'", Str::from(number), char::from(code))
            }
            number => Ok(number.to_uint()),
        }
    }

    #[cold]
    fn warn(&mut self, before: &str, code: u8, after: &str) -> Res<()> {
        self.ip.warn(Warning::Pack, format_args!("{before} '{}' {after} in pack", char::from(code)))
    }

    #[inline(never)]
    fn units(&mut self, bytes: &[u8]) {
        self.out.push_chars(bytes, self.is_raw);
    }

    #[inline(never)]
    fn fill(&mut self, byte: u8, count: usize) -> Res<()> {
        check_len(self.ip, count, "pack")?;
        pad(&mut self.out, byte, count);
        Ok(())
    }

    fn items(&mut self, items: &[Item], group: &Group) -> Res<()> {
        for (at, item) in items.iter().enumerate() {
            if item.counts_next {
                self.count = Some(self.count_for(&items[at + 1])?);
            }
            self.item(item, group)?;
            self.count = None;
        }
        Ok(())
    }

    /// How many characters or values `item` is about to take.
    fn count_for(&mut self, item: &Item) -> Res<usize> {
        Ok(match (item.code, item.count) {
            (b'a' | b'A' | b'Z', Count::Exactly(count)) => count,
            (b'a' | b'A' | b'Z', _) => {
                let len = if self.args.is_empty() { 0 } else { self.ip.arg_str(self.args, 0)?.char_len() };
                len + usize::from(item.code == b'Z')
            }
            (_, Count::Exactly(count)) => count.min(self.args.len()),
            _ => self.args.len(),
        })
    }

    fn item(&mut self, item: &Item, group: &Group) -> Res<()> {
        let (code, count) = (item.code, item.count.or_all(self.args.len()));
        match code {
            b'a' | b'A' | b'Z' => self.string(item),
            b'b' | b'B' | b'h' | b'H' => self.digits(item),
            b'u' => self.uuencoded(item.count),
            b'x' | b'X' | b'@' | b'.' => self.reposition(item, group),
            b'(' => self.group(item, group),
            b'C' | b'U' if count == 0 => {
                self.is_raw = code == b'U';
                if self.is_raw {
                    self.out.upgrade();
                }
                Ok(())
            }
            _ => {
                check_len(self.ip, count, "pack")?;
                let count = count - self.plain_integers(item, count);
                (0..if code == b'P' { 1 } else { count }).try_for_each(|_| match item.layout {
                    Some(layout) => self.fixed(code, layout),
                    None if code == b'w' => self.ber(),
                    None => self.character(code),
                })
            }
        }
    }

    fn group(&mut self, item: &Item, outer: &Group) -> Res<()> {
        let was_raw = self.is_raw;
        check_len(self.ip, item.count.or_all(0), "pack")?;
        for _ in 0..item.count.or_all(self.args.len()) {
            self.items(&item.group, &Group { start: self.out.char_len(), outer: Some(outer) })?;
            self.is_raw = was_raw;
            if item.count == Count::Star && self.args.is_empty() {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn fixed(&mut self, code: u8, Layout { number, size, is_big_endian }: Layout) -> Res<()> {
        let bits = if number == Number::Float {
            let value = self.next();
            let float = self.ip.number(&value)?.to_float();
            if size == 4 { (float as f32).to_bits().into() } else { float.to_bits() }
        } else if matches!(code, b'p' | b'P') {
            let value = self.next();
            let text = if value.is_undef() { None } else { Some(self.ip.string(&value)?) };
            text.map_or(0, |text| pointers::pin(self.ip, text, code == b'p') as u64)
        } else {
            self.next_integer(code)?
        };
        if size == 1 && bits.wrapping_add(if number == Number::Signed { 0x80 } else { 0 }) > 0xFF {
            self.warn("Character in", code, "format wrapped")?;
        }
        let ordered = if is_big_endian { bits.swap_bytes() >> (64 - 8 * size) } else { bits };
        self.units(&ordered.to_le_bytes()[..size]);
        Ok(())
    }

    /// Writes as many of the next `count` values as are integers that need no closer look, and gives their number.
    #[inline]
    fn plain_integers(&mut self, item: &Item, count: usize) -> usize {
        let is_simple = |layout: &Layout| {
            layout.number != Number::Float
                && !matches!(item.code, b'p' | b'P')
                && self.count.is_none()
                && !self.out.is_utf8()
        };
        let Some(Layout { number, size, is_big_endian }) = item.layout.filter(is_simple) else { return 0 };
        let (bias, mut done) = (if number == Number::Signed { 0x80 } else { 0 }, 0);
        for value in self.ip.args(self.args).iter().take(count) {
            let Some(bits) =
                value.as_int().map(|bits| bits as u64).filter(|bits| size > 1 || bits.wrapping_add(bias) <= 0xFF)
            else {
                break;
            };
            self.out.push_word(if is_big_endian { bits.swap_bytes() >> (64 - 8 * size) } else { bits }, size);
            done += 1;
        }
        self.args = self.args.skip(done);
        done
    }

    /// `W` or `U`.
    fn character(&mut self, code: u8) -> Res<()> {
        let number = self.next_integer(code)?;
        let mut text = character(self.ip, number)?;
        if code == b'U' {
            text.upgrade();
            self.units(text.bytes());
        } else if self.is_raw {
            if number > 0xFF {
                self.warn("Character in", code, "format wrapped")?;
            }
            self.units(&[number as u8]);
        } else {
            self.out.push_str(&text);
        }
        Ok(())
    }

    fn ber(&mut self) -> Res<()> {
        let value = self.next();
        let number = self.ip.number(&value)?;
        let float = number.to_float();
        let bytes = if !float.is_finite() {
            die!(self.ip, "Cannot compress {} in pack", Str::from(number))
        } else if float < 0.0 {
            die!(self.ip, "Cannot compress negative numbers in pack")
        } else if float < u64::MAX as f64 || matches!(number, libprt::Number::Uint(_)) {
            varying::ber_from_binary(number.to_uint(), 0)
        } else if value.is_numeric() {
            varying::ber_from_binary(
                float.to_bits() & ((1 << 52) - 1) | 1 << 52,
                (float.to_bits() >> 52) as usize - 1075,
            )
        } else {
            let text = self.ip.string(&value)?;
            let digits = text.bytes().trim_ascii_start();
            let digits = digits.strip_prefix(b"+").unwrap_or(digits);
            if !digits.iter().all(u8::is_ascii_digit) {
                die!(self.ip, "Can only compress unsigned integers in pack");
            }
            varying::ber_from_decimal(digits)
        };
        self.units(&bytes);
        Ok(())
    }

    /// Cuts each character down to a byte.
    fn narrow(&mut self, text: &mut Str, code: u8) -> Res<()> {
        if !text.downgrade() {
            self.warn("Character(s) in", code, "format wrapped")?;
            *text = Str::new(&text.chars().map(|code| code as u8).collect::<Vec<_>>(), false);
        }
        Ok(())
    }

    fn string(&mut self, item: &Item) -> Res<()> {
        let mut text = self.next_str()?;
        if self.is_raw {
            self.narrow(&mut text, item.code)?;
        }
        let (len, terminator) = (text.char_len(), usize::from(item.code == b'Z'));
        let width = item.count.or_all(len + terminator);
        let used = len.min(width.saturating_sub(terminator));
        self.out.push_chars(&text.bytes()[..text.byte_offset(used)], text.is_utf8() || self.is_raw);
        self.fill(if item.code == b'A' { b' ' } else { 0 }, width - used)
    }

    /// A string of bits or of hexadecimal digits.
    fn digits(&mut self, item: &Item) -> Res<()> {
        let text = self.next_str()?;
        let bits = if item.code.eq_ignore_ascii_case(&b'b') { 1 } else { 4 };
        let (wanted, per_byte) = (item.count.or_all(text.char_len()), 8 / bits);
        let given = wanted.min(text.char_len());
        // Of a wide character, only the low bits count.
        let narrowed: Vec<u8> = if text.is_utf8() {
            text.chars().map(|code| code as u8 | if code < 0x80 { 0 } else { 0x80 }).collect()
        } else {
            Vec::new()
        };
        let source = &(if text.is_utf8() { &narrowed } else { text.bytes() })[..given];
        let value = |digit: u8| {
            digit.wrapping_add(if bits == 4 && digit.is_ascii_alphabetic() { 9 } else { 0 }) & ((1 << bits) - 1)
        };
        let packed = build(given.div_ceil(per_byte), false, |out| {
            let (pairs, _) = source.as_chunks();
            let done = if item.code == b'H' { pairs.len() } else { 0 };
            out[..done].iter_mut().zip(pairs).for_each(|(byte, &[high, low])| *byte = value(high) << 4 | value(low));
            for (byte, digits) in out.iter_mut().zip(source.chunks(per_byte)).skip(done) {
                let shift = |place| bits * if item.code.is_ascii_lowercase() { place } else { per_byte - 1 - place };
                *byte = digits.iter().enumerate().fold(0, |sum, (place, &digit)| sum | value(digit) << shift(place));
            }
            out.len()
        });
        self.units(packed.bytes());
        self.fill(0, wanted.div_ceil(per_byte) - given.div_ceil(per_byte))
    }

    fn uuencoded(&mut self, count: Count) -> Res<()> {
        let per_line = match count.or_all(0) / 3 * 3 {
            0 => 45,
            64.. => self.warn("Field too wide in", b'u', "format").map(|()| 63)?,
            bytes => bytes,
        };
        let mut text = self.next_str()?;
        self.narrow(&mut text, b'u')?;
        self.units(&varying::uuencode(text.bytes(), per_line));
        Ok(())
    }

    /// `x`, `X`, `@` or `.`: fills with NULs or truncates.
    fn reposition(&mut self, item: &Item, group: &Group) -> Res<()> {
        let in_bytes = self.is_raw || (item.is_native && matches!(item.code, b'@' | b'.'));
        let start_of = |out: &Str, group: &Group| if in_bytes { out.byte_offset(group.start) } else { group.start };
        let (here, count) = (if in_bytes { self.out.len() } else { self.out.char_len() }, item.count.or_all(0));
        let target = match item.code {
            b'x' => Some(here.saturating_add(if item.is_native { padding_to_align(here, count) } else { count })),
            b'X' => here.checked_sub(if item.is_native { here.checked_rem(count).unwrap_or(0) } else { count }),
            b'@' => Some(start_of(&self.out, group).saturating_add(count)),
            _ => {
                let origin = match item.count.or_all(usize::MAX).checked_sub(1) {
                    Some(levels_up) => core::iter::successors(Some(group), |group| group.outer)
                        .nth(levels_up)
                        .map_or(0, |group| start_of(&self.out, group)),
                    None => here,
                };
                origin.checked_add_signed(self.next_integer(b'.')? as isize)
            }
        };
        let Some(target) = target else {
            die!(self.ip, "'{}' outside of string in pack", if item.code == b'.' { '.' } else { 'X' })
        };
        if target < here {
            self.out.truncate(if in_bytes { target } else { self.out.byte_offset(target) });
        }
        self.fill(0, target.saturating_sub(here))
    }
}
