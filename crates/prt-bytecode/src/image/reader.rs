//! Decodes bincode's standard format for serde, in a third of the code of bincode's own decoder. Every built program
//! carries this.
//!
//! The saving comes from errors: they hold no message, and reading past the end gives zeros and is reported once, at
//! the end, so the derived code has almost nothing to check.

use super::ImageError;
use alloc::vec::Vec;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ImageError> {
    let mut reader = Reader { rest: bytes, is_damaged: false };
    T::deserialize(&mut reader).ok().filter(|_| !reader.is_damaged).ok_or(ImageError::Damaged)
}

#[derive(Debug)]
struct Damaged;

impl core::fmt::Display for Damaged {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        ImageError::Damaged.fmt(f)
    }
}

impl core::error::Error for Damaged {}

impl de::Error for Damaged {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    is_damaged: bool,
}

impl<'a> Reader<'a> {
    #[inline(never)]
    fn take(&mut self, len: usize) -> &'a [u8] {
        let parts = self.rest.split_at_checked(len);
        self.is_damaged |= parts.is_none();
        let taken;
        (taken, self.rest) = parts.unwrap_or_default();
        taken
    }

    #[inline(never)]
    fn byte(&mut self) -> u8 {
        let Some((&byte, rest)) = self.rest.split_first() else { return self.little_endian(1) as u8 };
        self.rest = rest;
        byte
    }

    #[inline(never)]
    fn little_endian(&mut self, len: usize) -> u64 {
        self.take(len).iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    /// One byte, or a byte from 251 up that announces two, four or eight.
    #[inline(never)]
    fn number(&mut self) -> u64 {
        let Some((&first, rest)) = self.rest.split_first() else { return self.little_endian(1) };
        self.rest = rest;
        if first < 251 { first.into() } else { self.little_endian(2 << (first - 251)) }
    }

    fn signed(&mut self) -> i64 {
        let zigzag = self.number();
        (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
    }

    /// Each item takes a byte or more, so a damaged length cannot ask for much time or memory.
    #[inline(never)]
    fn length(&mut self) -> usize {
        let len = self.number() as usize;
        if len > self.rest.len() { self.take(len).len() } else { len }
    }

    #[inline(never)]
    fn bytes(&mut self) -> Vec<u8> {
        let len = self.length();
        self.take(len).into()
    }

    #[inline(never)]
    fn text(&mut self) -> alloc::string::String {
        let text = self.bytes().try_into();
        self.is_damaged |= text.is_err();
        text.unwrap_or_default()
    }
}

macro_rules! read {
    ($($method:ident($($unused:ty),*) => |$reader:ident, $visitor:ident| $result:expr;)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* $visitor: V) -> Result<V::Value, Damaged> {
            let $reader = self;
            $result
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Damaged;

    read! {
        deserialize_bool() => |reader, visitor| visitor.visit_bool(reader.byte() != 0);
        deserialize_u8() => |reader, visitor| visitor.visit_u8(reader.byte());
        deserialize_u16() => |reader, visitor| visitor.visit_u16(reader.number() as u16);
        deserialize_u32() => |reader, visitor| visitor.visit_u32(reader.number() as u32);
        deserialize_u64() => |reader, visitor| visitor.visit_u64(reader.number());
        deserialize_i32() => |reader, visitor| visitor.visit_i32(reader.signed() as i32);
        deserialize_i64() => |reader, visitor| visitor.visit_i64(reader.signed());
        deserialize_f64() => |reader, visitor| visitor.visit_f64(f64::from_bits(reader.little_endian(8)));
        deserialize_string() => |reader, visitor| visitor.visit_string(reader.text());
        deserialize_byte_buf() => |reader, visitor| visitor.visit_byte_buf(reader.bytes());
        deserialize_option() => |reader, visitor| if reader.byte() == 0 { visitor.visit_none() } else { visitor.visit_some(reader) };
        deserialize_seq() => |reader, visitor| visitor.visit_seq(Items { left: reader.length(), reader });
        deserialize_tuple(usize) => |reader, visitor| visitor.visit_seq(reader);
        deserialize_tuple_struct(&'static str, usize) => |reader, visitor| visitor.visit_seq(reader);
        deserialize_struct(&'static str, Names) => |reader, visitor| visitor.visit_seq(reader);
        deserialize_newtype_struct(&'static str) => |reader, visitor| visitor.visit_newtype_struct(reader);
        deserialize_enum(&'static str, Names) => |reader, visitor| visitor.visit_enum(reader);
        deserialize_any() => |_reader, _visitor| Err(Damaged);
    }

    // No type of an image has these.
    serde::forward_to_deserialize_any! { i8 i16 f32 char str bytes unit unit_struct map identifier ignored_any }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The fields of a struct or a tuple, whose type knows how many there are.
impl<'de> de::SeqAccess<'de> for Reader<'de> {
    type Error = Damaged;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Damaged> {
        seed.deserialize(self).map(Some)
    }
}

struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Damaged;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Damaged> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.reader.next_element_seed(seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Reader<'de> {
    type Error = Damaged;
    type Variant = Self;

    #[inline(always)]
    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), Damaged> {
        Ok((seed.deserialize(self.number().into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'de> {
    type Error = Damaged;

    fn unit_variant(self) -> Result<(), Damaged> {
        Ok(())
    }

    #[inline(always)]
    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Damaged> {
        seed.deserialize(self)
    }

    read! {
        tuple_variant(usize) => |reader, visitor| visitor.visit_seq(reader);
        struct_variant(Names) => |reader, visitor| visitor.visit_seq(reader);
    }
}
