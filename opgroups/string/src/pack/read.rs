//! `unpack`: reads values as a template describes them, and pushes them.

use super::{
    malformed, pointers,
    template::{Count, Item, Layout, Number, Template, padding_to_align},
    varying,
};
use crate::operand::{build, check_len, take_str, uses_bytes};
use alloc::{borrow::Cow, vec::Vec};
use libprt::{Args, Interp, Res, Str, Value, Want, Warning, bytecode::utf8, die};

const DIGITS: &[u8; 16] = b"0123456789abcdef";

pub fn unpack(ip: &mut Interp, args: Args, template: &Template) -> Res<Value> {
    let mut text = take_str(ip, args, 0)?;
    if args.want == Want::List && !text.is_utf8() && template.record_size.is_some_and(|size| size <= text.len()) {
        return Ok(record(ip, text.bytes(), &template.items));
    }
    let was_utf8 = text.is_utf8() && !uses_bytes(ip);
    text.set_utf8(was_utf8);
    if template.needs_utf8 {
        text.upgrade();
    }
    let (base, is_wide) = (ip.height(), text.is_utf8() && !template.starts_in_utf8);
    let wants_one = args.want != Want::List;
    let mut reader =
        Reader { ip, text: &text, data: text.bytes(), at: 0, is_wide, was_utf8, base, wants_one, sum: None };
    reader.items(&template.items, &Group { start: 0, outer: None })?;
    if wants_one {
        ip.truncate(base + 1);
    }
    Ok(Value::PUSHED)
}

/// Reads a template that has a `record_size`, from at least that many bytes.
fn record(ip: &mut Interp, mut bytes: &[u8], items: &[Item]) -> Value {
    for item in items {
        let size = item.layout.map_or(item.count.or_all(0), |layout| layout.size);
        let field = bytes.split_off(..size).unwrap_or_default();
        ip.push(match item.layout {
            Some(layout) => layout.value(field),
            None if item.code == b'A' => trim_padding(field, false).into(),
            None => field.into(),
        });
    }
    Value::PUSHED
}

/// A group that is being read.
struct Group<'a> {
    /// In bytes.
    start: usize,
    outer: Option<&'a Self>,
}

/// What `%` has added up so far.
#[derive(Clone, Copy, Default)]
struct Checksum {
    bits: usize,
    integer: u64,
    /// Takes over for floats, and for more than 64 bits.
    float: Option<f64>,
}

impl Checksum {
    #[inline]
    fn add(&mut self, number: libprt::Number) {
        match number {
            libprt::Number::Int(_) | libprt::Number::Uint(_) if self.bits <= 64 => {
                self.integer = self.integer.wrapping_add(number.to_uint());
            }
            _ => *self.float.get_or_insert(0.0) += number.to_float(),
        }
    }

    fn total(self) -> Value {
        let Some(sum) = self.float else { return (self.integer & (u64::MAX >> (64 - self.bits.min(64)))).into() };
        let modulus = f64::from_bits((1023 + self.bits.min(1024) as u64) << 52);
        let remainder = sum % modulus;
        (if remainder < 0.0 { (remainder + modulus) % modulus } else { remainder }).into()
    }
}

struct Reader<'a> {
    ip: &'a mut Interp,
    text: &'a Str,
    data: &'a [u8],
    /// In bytes.
    at: usize,
    /// The units are UTF-8 characters, not bytes.
    is_wide: bool,
    /// The string was UTF-8 before the template asked for that.
    was_utf8: bool,
    /// The height of the stack below the results.
    base: usize,
    wants_one: bool,
    sum: Option<Checksum>,
}

impl Layout {
    /// The bits of the number at the start of `bytes`, with the sign extended.
    #[inline(always)]
    fn bits(self, bytes: &[u8]) -> u64 {
        let raw = match *bytes {
            [a] => a.into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes.first_chunk().map_or(0, |&eight| u64::from_le_bytes(eight)),
        };
        let unused = 64 - 8 * bytes.len();
        let at_top = if self.is_big_endian { raw.swap_bytes() } else { raw << unused };
        if self.number == Number::Signed { (at_top as i64 >> unused) as u64 } else { at_top >> unused }
    }

    #[inline(always)]
    fn value(self, bytes: &[u8]) -> Value {
        let bits = self.bits(bytes);
        match self.number {
            Number::Signed => (bits as i64).into(),
            Number::Unsigned => bits.into(),
            Number::Float if self.size == 4 => f64::from(f32::from_bits(bits as u32)).into(),
            Number::Float => f64::from_bits(bits).into(),
        }
    }

    /// The wrapping sum of the integers in `bytes`.
    fn sum(self, bytes: &[u8]) -> u64 {
        fn of_size<const SIZE: usize>(layout: Layout, bytes: &[u8]) -> u64 {
            bytes.as_chunks::<SIZE>().0.iter().fold(0, |sum, number| sum.wrapping_add(layout.bits(number)))
        }
        [of_size::<1>, of_size::<2>, of_size::<4>, of_size::<8>][self.size.ilog2() as usize](self, bytes)
    }
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.data[self.at..]
    }

    /// How many units lie before byte `offset`.
    fn unit_index(&self, offset: usize) -> usize {
        if self.is_wide { self.text.char_index(offset) } else { offset }
    }

    /// Takes up to `count` units, as they are stored.
    #[inline]
    fn take(&mut self, count: usize) -> &'a [u8] {
        let rest = self.rest();
        let len = if self.is_wide { width_of_chars(rest, count) } else { count.min(rest.len()) };
        self.at += len;
        &rest[..len]
    }

    /// Takes up to `count` units, each cut down to a byte.
    #[inline]
    fn take_bytes(&mut self, count: usize, code: u8) -> Res<Cow<'a, [u8]>> {
        let stored = self.take(count);
        if self.is_wide { self.narrow(stored, code).map(Cow::Owned) } else { Ok(stored.into()) }
    }

    #[inline(never)]
    fn narrow(&mut self, stored: &[u8], code: u8) -> Res<Vec<u8>> {
        if utf8::chars(stored, true).any(|unit| unit > 0xFF) {
            let plural = if code.eq_ignore_ascii_case(&b'c') || b"bBhHw".contains(&code) { "" } else { "(s)" };
            let message = format_args!("Character{plural} in '{}' format wrapped in unpack", char::from(code));
            self.ip.warn(Warning::Unpack, message)?;
        }
        Ok(utf8::chars(stored, true).map(|unit| unit as u8).collect())
    }

    #[inline(always)]
    fn give(&mut self, value: Value) {
        match (&mut self.sum, value.as_number()) {
            (Some(sum), Some(number)) => sum.add(number),
            _ => self.ip.push(value),
        }
    }

    fn items(&mut self, items: &[Item], group: &Group) -> Res<()> {
        let mut given_count = None;
        for item in items {
            let (height, count) = (self.ip.height(), given_count.take().unwrap_or(item.count));
            if self.wants_one && height > self.base && group.outer.is_none() && self.sum.is_none() {
                break;
            }
            if item.code == b'%' {
                let bits = if let Count::Exactly(bits) = count { bits } else { 16 };
                self.sum = (bits > 0).then_some(Checksum { bits, ..Checksum::default() });
                continue;
            }
            if count == Count::Absent && self.read_one_number(item) {
                continue;
            }
            self.item(item, count, group)?;
            if let Some(sum) = self.sum.take() {
                self.ip.push(sum.total());
            }
            if item.counts_next {
                let Some(count) = self.pop_count(height)? else {
                    if group.outer.is_some() {
                        die!(self.ip, "length/code after end of string in unpack");
                    }
                    break;
                };
                given_count = Some(Count::Exactly(count));
            }
        }
        Ok(())
    }

    /// The most common item, read with the least ado. False if it is some other kind.
    #[inline(always)]
    fn read_one_number(&mut self, item: &Item) -> bool {
        let is_simple = !(self.is_wide || item.counts_next || self.sum.is_some() || matches!(item.code, b'p' | b'P'));
        let Some(layout) = item.layout.filter(|_| is_simple) else { return false };
        let Some(bytes) = self.data.get(self.at..self.at + layout.size) else { return false };
        self.ip.push(layout.value(bytes));
        self.at += layout.size;
        true
    }

    /// Takes back the value that was pushed above `height`, as the count of the next item. The data may have ended first.
    fn pop_count(&mut self, height: usize) -> Res<Option<usize>> {
        let Some(value) = self.ip.pushed_since(height).last_mut().map(Value::take) else { return Ok(None) };
        self.ip.truncate(self.ip.height() - 1);
        let Ok(count) = self.ip.int(&value)?.try_into() else { die!(self.ip, "Negative '/' count in unpack") };
        Ok(Some(count))
    }

    #[inline(never)]
    fn item(&mut self, item: &Item, count: Count, group: &Group) -> Res<()> {
        let (code, limit) = (item.code, count.or_all(usize::MAX));
        match (code, item.layout) {
            (b'C' | b'U', _) if item.count == Count::Exactly(0) => self.is_wide = code == b'C' && self.text.is_utf8(),
            (b'p' | b'P', Some(layout)) => self.pointers(code, layout, count)?,
            (_, Some(layout)) => self.fixed(code, layout, limit)?,
            (b'a' | b'A' | b'Z', _) if self.sum.is_none() => self.string(code, count),
            (b'a' | b'A' | b'Z' | b'W', _) => {
                utf8::chars(self.take(limit), self.is_wide).for_each(|unit| self.give(unit.into()));
            }
            (b'b' | b'B' | b'h' | b'H', _) => self.digits(code, limit)?,
            (b'U' | b'w', _) => {
                for _ in 0..limit {
                    if self.rest().is_empty() {
                        break;
                    }
                    let value = if code == b'w' { self.ber()? } else { self.utf8_character()? };
                    self.give(value);
                }
            }
            (b'u', _) => {
                let mut rest = self.rest();
                let decoded = (!rest.is_empty()).then(|| varying::uudecode(&mut rest));
                if self.sum.is_none() {
                    self.ip.push(decoded.into());
                }
                self.at = self.data.len() - rest.len();
            }
            (b'(', _) => self.group(item, count, group)?,
            (b'.', _) => self.position(item, count, group),
            _ => self.reposition(item, count, group)?,
        }
        Ok(())
    }

    fn group(&mut self, item: &Item, count: Count, outer: &Group) -> Res<()> {
        let (was_wide, sum) = (self.is_wide, self.sum.take());
        check_len(self.ip, count.or_all(0), "unpack")?;
        for _ in 0..count.or_all(self.data.len()) {
            if count == Count::Star && self.rest().is_empty() {
                break;
            }
            let before = (self.at, self.ip.height());
            self.items(&item.group, &Group { start: self.at, outer: Some(outer) })?;
            self.is_wide = was_wide;
            // A round that reads and gives nothing would do the same again, however large a count the data named.
            if before == (self.at, self.ip.height()) {
                break;
            }
        }
        self.sum = sum;
        Ok(())
    }

    #[inline]
    fn fixed(&mut self, code: u8, layout: Layout, limit: usize) -> Res<()> {
        let left = if self.is_wide { self.text.char_len() - self.unit_index(self.at) } else { self.rest().len() };
        let bytes = self.take_bytes(limit.min(left >> layout.size.ilog2()) * layout.size, code)?;
        match &mut self.sum {
            Some(sum) if sum.bits <= 64 && layout.number != Number::Float => sum.integer = layout.sum(&bytes),
            _ => {
                let mut rest = &*bytes;
                while let Some((number, after)) = rest.split_at_checked(layout.size) {
                    self.give(layout.value(number));
                    rest = after;
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn pointers(&mut self, code: u8, layout: Layout, count: Count) -> Res<()> {
        if code == b'P' && count == Count::Star {
            die!(self.ip, "'P' must have an explicit size in unpack");
        }
        for _ in 0..if code == b'P' { 1 } else { count.or_all(usize::MAX) } {
            let bytes = self.take_bytes(layout.size, code)?;
            if bytes.len() < layout.size {
                break;
            }
            let address = layout.bits(&bytes) as usize;
            let target = pointers::follow(self.ip, address);
            if address != 0 && target.is_none() {
                die!(self.ip, "'{}' in unpack follows only a pointer that pack made recently", char::from(code));
            }
            let until_nul = |text: &Str| text.bytes().iter().take_while(|&&byte| byte != 0).count();
            let len = |text: &Str| if code == b'P' { count.or_all(0) } else { until_nul(text) };
            self.ip.push(target.map(|text| text.slice(0..len(&text))).into());
        }
        Ok(())
    }

    fn string(&mut self, code: u8, count: Count) {
        let start = self.at;
        let mut bytes = self.take(count.or_all(usize::MAX));
        if code == b'Z'
            && let Some(nul) = memchr::memchr(0, bytes)
        {
            bytes = &bytes[..nul];
            if count == Count::Star {
                self.at = start + nul + 1;
            }
        } else if code == b'A' {
            bytes = trim_padding(bytes, self.is_wide && self.was_utf8);
        }
        let mut text = Str::new(bytes, self.is_wide);
        if self.is_wide && !self.was_utf8 {
            text.downgrade();
        }
        self.ip.push(text.into());
    }

    /// A string of bits or of hexadecimal digits.
    fn digits(&mut self, code: u8, limit: usize) -> Res<()> {
        let bits = if code.eq_ignore_ascii_case(&b'b') { 1 } else { 4 };
        let per_byte = 8 / bits;
        let bytes = self.take_bytes(limit.div_ceil(per_byte), code)?;
        let len = limit.min(bytes.len() * per_byte);
        let is_low_first = code.is_ascii_lowercase();
        let digit = |at: usize| {
            let bit = at * bits;
            bytes[bit / 8] >> (if is_low_first { bit % 8 } else { 8 - bits - bit % 8 }) & ((1 << bits) - 1)
        };
        if self.sum.is_none() {
            let text = build(len, false, |out| {
                if code == b'H' {
                    let show = |byte: u8| [DIGITS[usize::from(byte >> 4)], DIGITS[usize::from(byte & 15)]];
                    out.as_chunks_mut().0.iter_mut().zip(&*bytes).for_each(|(pair, &byte)| *pair = show(byte));
                }
                if bits == 1 {
                    // Each byte of the word keeps one bit of the byte, and the sum carries that bit to its top.
                    let masks: u64 = if is_low_first { 0x8040_2010_0804_0201 } else { 0x0102_0408_1020_4080 };
                    const ONES: u64 = u64::MAX / 0xFF;
                    let show = |byte: u8| {
                        ((((u64::from(byte) * ONES) & masks) + ONES * 0x7F) >> 7) & ONES | (ONES * u64::from(b'0'))
                    };
                    out.as_chunks_mut()
                        .0
                        .iter_mut()
                        .zip(&*bytes)
                        .for_each(|(eight, &byte)| *eight = show(byte).to_le_bytes());
                }
                let done = if code == b'h' { 0 } else { len - len % per_byte };
                (done..len).for_each(|at| out[at] = DIGITS[usize::from(digit(at) & 15)]);
                len
            });
            self.ip.push(text.into());
        } else if bits == 1 {
            let in_whole_bytes: u64 = bytes[..len / 8].iter().map(|byte| u64::from(byte.count_ones())).sum();
            self.give((len & !7..len).fold(in_whole_bytes, |sum, at| sum + u64::from(digit(at))).into());
        }
        Ok(())
    }

    fn utf8_character(&mut self) -> Res<Value> {
        if !self.is_wide {
            let (code, len) = malformed::decode_or_warn(self.ip, &self.data[self.at..], "unpack")?;
            self.at += len;
            return Ok(code.into());
        }
        let lead = utf8::decode(self.rest()).map_or(0, |(unit, _)| unit as u8);
        let bytes = self.take_bytes(if lead == 0xFF { 13 } else { lead.leading_ones().max(1) as usize }, b'U')?;
        match utf8::decode(&bytes) {
            Some((code, len)) if len > 1 || code < 0x80 => Ok(code.into()),
            _ => die!(self.ip, "Malformed UTF-8 string in unpack"),
        }
    }

    fn ber(&mut self) -> Res<Value> {
        let Some(last) = utf8::chars(self.rest(), self.is_wide).position(|unit| unit & 0x80 == 0) else {
            die!(self.ip, "Unterminated compressed integer in unpack")
        };
        Ok(varying::ber_value(&self.take_bytes(last + 1, b'w')?))
    }

    /// `.`: the distance from the start of a group.
    fn position(&mut self, item: &Item, count: Count, group: &Group) {
        let origin = count.or_all(usize::MAX).checked_sub(1).map_or(self.at, |levels_up| {
            core::iter::successors(Some(group), |group| group.outer).nth(levels_up).map_or(0, |group| group.start)
        });
        let index = |offset| if item.is_native { offset } else { self.unit_index(offset) } as i64;
        self.ip.push((index(self.at) - index(origin)).into());
    }

    /// `x`, `X` or `@`.
    fn reposition(&mut self, item: &Item, count: Count, group: &Group) -> Res<()> {
        let in_chars = self.is_wide && !(item.code == b'@' && item.is_native);
        let index = |offset| if in_chars { self.text.char_index(offset) } else { offset };
        let (here, end) = (index(self.at), if in_chars { self.text.char_len() } else { self.data.len() });
        let count = count.or_all(if item.code == b'X' { 0 } else { end - here });
        let target = match item.code {
            b'x' => here.checked_add(if item.is_native { padding_to_align(here, count) } else { count }),
            b'X' => here.checked_sub(if item.is_native { here.checked_rem(count).unwrap_or(0) } else { count }),
            _ => index(group.start).checked_add(count),
        };
        let Some(target) = target.filter(|&target| target <= end) else {
            die!(self.ip, "'{}' outside of string in unpack", char::from(item.code))
        };
        self.at = if in_chars { self.text.byte_offset(target) } else { target };
        Ok(())
    }
}

/// How many bytes the first `count` characters of UTF-8 take.
fn width_of_chars(bytes: &[u8], count: usize) -> usize {
    let mut starts = bytes.iter().enumerate().filter(|&(at, &byte)| at == 0 || !utf8::is_continuation(byte));
    starts.nth(count).map_or(bytes.len(), |(at, _)| at)
}

/// Drops the NULs and the white space at the end.
#[inline]
fn trim_padding(mut bytes: &[u8], is_unicode: bool) -> &[u8] {
    loop {
        while let [front @ .., 0 | b' ' | b'\t'..=b'\r'] = bytes {
            bytes = front;
        }
        let start = if is_unicode { bytes.iter().rposition(|&byte| !utf8::is_continuation(byte)) } else { None };
        match start.and_then(|start| Some((start, char::from_u32(utf8::decode(&bytes[start..])?.0 as u32)?))) {
            Some((start, last)) if last.is_whitespace() => bytes = &bytes[..start],
            _ => return bytes,
        }
    }
}
