//! Literal values, as source spells them and images store them.

use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// A Perl string: Latin-1 characters, or with `utf8` set, characters in Perl's extension of UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Text {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    pub utf8: bool,
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self { bytes: text.into(), utf8: !text.is_ascii() }
    }
}

/// A literal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    Undef,
    Bool(bool),
    Int(i64),
    /// An integer above `i64::MAX`.
    Uint(u64),
    Float(f64),
    Str(Text),
    /// `v1.2.3`: the string of those characters, and how the source spelled it.
    VString {
        value: Text,
        literal: Text,
    },
}

/// The first character of a variable's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Sigil {
    Scalar,
    Array,
    Hash,
    Code,
    Glob,
}

impl Sigil {
    pub const ALL: [Self; 5] = [Self::Scalar, Self::Array, Self::Hash, Self::Code, Self::Glob];

    /// An id that is out of range reads as `Scalar`.
    #[inline]
    pub fn from_id(id: u16) -> Self {
        Self::ALL.get(usize::from(id)).copied().unwrap_or(Self::Scalar)
    }

    pub const fn symbol(self) -> char {
        b"$@%&*"[self as usize] as char
    }
}

/// When a special block runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Begin,
    UnitCheck,
    Check,
    Init,
    End,
}

impl Phase {
    pub const ALL: [Self; 5] = [Self::Begin, Self::UnitCheck, Self::Check, Self::Init, Self::End];

    pub const fn name(self) -> &'static str {
        ["BEGIN", "UNITCHECK", "CHECK", "INIT", "END"][self as usize]
    }
}
