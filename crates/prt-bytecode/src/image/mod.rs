//! The `.pbc` format: a whole program as bytes. The only module that knows bincode.
//!
//! An image is [`MAGIC`], a little-endian `u32` format version, a `u64` checksum of the rest, and an encoded [`Image`].

mod reader;

use crate::{Body, Chunk, Group, GroupSet, Step};
use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;
use reader::decode;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// No Perl source starts like this, and a transfer that changes line ends damages it.
pub const MAGIC: &[u8; 8] = b"\x89PBC\r\n\x1a\n";
const VERSION: u32 = 1;

/// A program and the modules that it loads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// Why each group is needed, in the order in which the compiler met the reasons.
    pub needs: Vec<Need>,
    /// The groups that were left out on purpose.
    pub excluded: Vec<Group>,
    pub program: Unit,
    pub modules: Vec<Unit>,
}

/// One reason why a program needs a group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Need {
    pub group: Group,
    /// An op's name, a variable, or the hint that asked.
    pub cause: String,
    pub file: String,
    pub line: u32,
}

/// One compiled file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// What `require` asks for.
    pub name: Vec<u8>,
    /// What messages and `%INC` call it.
    pub path: Vec<u8>,
    /// Encoded, so that a module which is never loaded costs no time.
    steps: Bytes,
}

/// Why bytes are not a usable image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageError {
    NotAnImage,
    Version(u32),
    Damaged,
}

impl fmt::Display for ImageError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAnImage => f.write_str("not a prt image"),
            Self::Version(found) => write!(f, "the image has format version {found}, and this prt reads {VERSION}"),
            Self::Damaged => f.write_str("the image is truncated or damaged"),
        }
    }
}

impl core::error::Error for ImageError {}

impl Image {
    /// The groups that must be present when it starts.
    pub fn groups(&self) -> GroupSet {
        self.needs.iter().map(|need| need.group).filter(|group| !self.excluded.contains(group)).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let body = encode(self);
        [MAGIC.as_slice(), &VERSION.to_le_bytes(), &checksum(&body).to_le_bytes(), &body].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ImageError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(ImageError::NotAnImage)?;
        let (version, rest) = rest.split_first_chunk().ok_or(ImageError::Damaged)?;
        let (sum, body) = rest.split_first_chunk().ok_or(ImageError::Damaged)?;
        match u32::from_le_bytes(*version) {
            VERSION if u64::from_le_bytes(*sum) == checksum(body) => decode(body),
            VERSION => Err(ImageError::Damaged),
            other => Err(ImageError::Version(other)),
        }
    }
}

impl Unit {
    pub fn new(name: Vec<u8>, path: Vec<u8>, steps: &[Step]) -> Self {
        Self { name, path, steps: Bytes(encode(&steps)) }
    }

    pub fn steps(&self) -> Result<Vec<Step>, ImageError> {
        decode(&self.steps.0)
    }

    /// How many bytes its code takes in the image.
    pub fn size(&self) -> usize {
        self.steps.0.len()
    }
}

impl Body {
    pub fn into_chunk(self) -> Result<Box<Chunk>, ImageError> {
        match self {
            Self::Ready(chunk) => Ok(chunk),
            Self::Encoded(bytes) => decode(&bytes),
        }
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Ready(chunk) => serializer.serialize_bytes(&encode(chunk)),
            Self::Encoded(bytes) => serializer.serialize_bytes(bytes),
        }
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Bytes::deserialize(deserializer).map(|bytes| Self::Encoded(bytes.0))
    }
}

/// Bytes that are copied as one block, where serde would visit each element of a `Vec`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Bytes(#[serde(with = "serde_bytes")] Vec<u8>);

fn encode(value: &impl Serialize) -> Vec<u8> {
    // Encoding fails only for sequences of unknown length, and these types have none.
    bincode::serde::encode_to_vec(value, bincode::config::standard()).unwrap_or_default()
}

fn checksum(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes, 0)
}
