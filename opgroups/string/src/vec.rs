//! `vec`: a string as an array of unsigned integers.

use crate::operand::{into_str, pad, rewrite};
use libprt::{Args, Interp, Res, Scalar, ScalarMagic, Str, Value, Warning, die};

#[derive(Clone, Copy)]
struct Field {
    index: i64,
    /// A power of two, up to 64.
    bits: usize,
}

impl Field {
    #[inline]
    fn from_args(ip: &mut Interp, args: Args) -> Res<Self> {
        let (index, bits) = (ip.arg_int(args, 1)?, ip.arg_int(args, 2)? as usize);
        if !bits.is_power_of_two() || bits > 64 {
            die!(ip, "Illegal number of bits in vec");
        }
        if bits == 64 {
            ip.warn(Warning::Portable, format_args!("Bit vector size > 32 non-portable"))?;
        }
        Ok(Self { index, bits })
    }

    /// Its first byte, and how far up that byte it lies.
    #[inline]
    fn place(self) -> Option<(usize, usize)> {
        let bit = usize::try_from(self.index).ok()?.checked_mul(self.bits)?;
        Some((bit / 8, bit % 8))
    }

    #[inline]
    fn read(self, bytes: &[u8]) -> Option<u64> {
        let (at, shift) = self.place()?;
        if self.bits < 8 {
            return Some(u64::from(*bytes.get(at)?) >> shift & ((1 << self.bits) - 1));
        }
        Some((at..at + self.bits / 8).fold(0, |number, at| number << 8 | u64::from(*bytes.get(at).unwrap_or(&0))))
    }
}

#[inline]
fn octets(ip: &mut Interp, value: Value) -> Res<Str> {
    let mut text = into_str(ip, value)?;
    // The count of characters is kept, so a long string of ASCII is not looked through each time.
    if text.is_utf8() && text.char_len() != text.len() && !text.downgrade() {
        die!(ip, "Use of strings with code points over 0xFF as arguments to vec is forbidden");
    }
    text.set_utf8(false);
    Ok(text)
}

/// See [`libprt::Shortcut`].
pub fn shortcut(operands: &[&Value]) -> Option<Value> {
    let &[text, index, bits] = operands else { return None };
    let bits = bits.as_int().filter(|bits| matches!(bits, 1 | 2 | 4 | 8 | 16 | 32))? as usize;
    Some(Field { index: index.as_int()?, bits }.read(crate::shortcuts::bytes(text)?).unwrap_or(0).into())
}

pub fn vec(ip: &mut Interp, args: Args) -> Res<Value> {
    let field = Field::from_args(ip, args)?;
    let value = ip.take_arg(args, 0);
    Ok(field.read(octets(ip, value)?.bytes()).unwrap_or(0).into())
}

pub fn alias(ip: &mut Interp, args: Args) -> Res<Value> {
    let field = Field::from_args(ip, args)?;
    Ok(Scalar::magical(Element { whole: ip.arg_cell(args, 0), field }).into_thing())
}

/// One integer in another variable's string.
struct Element {
    whole: Scalar,
    field: Field,
}

impl Element {
    fn text(&self, ip: &mut Interp) -> Res<Str> {
        ip.check_depth()?;
        let value = ip.get(&self.whole)?;
        if value.is_undef() { Ok(Str::EMPTY) } else { octets(ip, value) }
    }
}

impl ScalarMagic for Element {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        Ok(self.field.read(self.text(ip)?.bytes()).unwrap_or(0).into())
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let (number, Field { index, bits }) = (ip.number(&value)?.to_uint(), self.field);
        if index < 0 {
            die!(ip, "Negative offset to vec in lvalue context");
        }
        let Some((at, shift)) = self.field.place().filter(|&(at, _)| at < Str::MAX_LEN) else {
            die!(ip, "Out of memory during vec in lvalue context")
        };
        let (text, size) = (self.text(ip)?, bits.div_ceil(8));
        rewrite(ip, &self.whole, text, |text| {
            pad(text, 0, (at + size).saturating_sub(text.len()));
            match &mut text.bytes_mut()[at..at + size] {
                [byte] => {
                    let mask = u8::MAX >> (8 - bits) << shift;
                    *byte = *byte & !mask | (number as u8) << shift & mask;
                }
                bytes => bytes.copy_from_slice(&number.to_be_bytes()[8 - size..]),
            }
        })
    }

    fn type_name(&self) -> &'static str {
        "LVALUE"
    }
}
