//! Values from Rust's own types, and from literals.

use super::{Dual, Str, Value, tag};

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        Self::immediate(tag::BOOL, truth.into())
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(number: f64) -> Self {
        Self::immediate(tag::FLOAT, number.to_bits())
    }
}

impl From<u64> for Value {
    #[inline(always)]
    fn from(number: u64) -> Self {
        Self::immediate(tag::INT + (number >> 63) as u8, number)
    }
}

impl From<usize> for Value {
    #[inline(always)]
    fn from(number: usize) -> Self {
        (number as u64).into()
    }
}

macro_rules! from_signed {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from(number: $type) -> Self {
                Self::immediate(tag::INT, i64::from(number) as u64)
            }
        }
    )*};
}

from_signed!(i64, i32, u32);

impl From<&str> for Value {
    #[inline]
    fn from(text: &str) -> Self {
        Str::from(text).into()
    }
}

impl From<&[u8]> for Value {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        Str::new(bytes, false).into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::UNDEF, Into::into)
    }
}

impl From<&prt_bytecode::Constant> for Value {
    fn from(constant: &prt_bytecode::Constant) -> Self {
        use prt_bytecode::{Constant, Text};
        let text = |text: &Text| Str::new(&text.bytes, text.utf8);
        match constant {
            Constant::Undef => Self::UNDEF,
            Constant::Bool(truth) => (*truth).into(),
            Constant::Int(number) => (*number).into(),
            Constant::Uint(number) => (*number).into(),
            Constant::Float(number) => (*number).into(),
            Constant::Str(string) => text(string).into(),
            Constant::VString { value, literal } => Dual::version_string(text(value), text(literal)),
        }
    }
}
