//! Perl's scalars as plain Rust data.

use libprt::{Interp, Res, Value};

/// A scalar that belongs to no interpreter, and so can cross threads. A reference becomes the text that it prints as.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Undef,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Characters. A string of bytes has one for each byte, as in Perl.
    Text(String),
}

impl Datum {
    pub(crate) fn of(ip: &mut Interp, value: &Value) -> Res<Self> {
        let value = ip.load(value)?;
        let plain =
            value.as_bool().map(Self::Bool).or(value.as_int().map(Self::Int)).or(value.as_float().map(Self::Float));
        match plain {
            Some(datum) => Ok(datum),
            None if value.is_undef() => Ok(Self::Undef),
            None => Ok(Self::Text(ip.string(&value)?.to_text().into())),
        }
    }
}

impl From<&Datum> for Value {
    fn from(datum: &Datum) -> Self {
        match *datum {
            Datum::Undef => Self::UNDEF,
            Datum::Bool(truth) => truth.into(),
            Datum::Int(number) => number.into(),
            Datum::Float(number) => number.into(),
            Datum::Text(ref text) => text.as_str().into(),
        }
    }
}

impl From<i64> for Datum {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<f64> for Datum {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<&str> for Datum {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
