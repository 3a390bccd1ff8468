//! The `.pbc` format: a whole program as bytes. The only module that knows bincode.
//!
//! An image is [`MAGIC`], a little-endian `u32` format version, a `u64` checksum of the rest, and an encoded [`Image`].

mod blob;
mod reader;

pub use blob::{Blob, Unpacker};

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
    pub outside_groups: Vec<OutsideGroup>,
    pub program: Unit,
    pub modules: Vec<Unit>,
    /// Sorted by name.
    pub assets: Vec<Asset>,
}

/// A request for an op group that is not one of prt's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutsideGroup {
    pub name: String,
    pub file: String,
    pub line: u32,
}

/// A file that the program can read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asset {
    /// Its path from the script's folder.
    #[serde(with = "serde_bytes")]
    pub name: Vec<u8>,
    /// That path also leads to it from the current folder.
    pub follows_current_folder: bool,
    pub content: Blob,
}

impl Asset {
    /// Where the modules of a program with assets believe that its script is.
    pub const HOME: &str = "/prt/bundle/app";
    /// The folder under that which stands for all the library folders that the script's modules came from.
    pub const LIBRARY: &str = ".library";
    /// The name of the script's own source.
    pub const SCRIPT: &str = ".script";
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
    #[serde(with = "serde_bytes")]
    pub name: Vec<u8>,
    /// What messages and `%INC` call it.
    #[serde(with = "serde_bytes")]
    pub path: Vec<u8>,
    /// It is compiled each time that it is loaded, by the `eval` group.
    pub is_source: bool,
    /// The source, or the steps, which stay encoded so that a module that is never loaded costs no time.
    pub content: Blob,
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

    /// The names of the outside groups that must be present, each once.
    pub fn outside_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for group in &self.outside_groups {
            if !names.contains(&group.name.as_str()) {
                names.push(&group.name);
            }
        }
        names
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
        Self { name, path, is_source: false, content: encode(&steps).into() }
    }

    pub fn steps(&self, unpack: Option<Unpacker>) -> Result<Vec<Step>, ImageError> {
        decode(&self.content.content(unpack)?)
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
        serde_bytes::deserialize(deserializer).map(Self::Encoded)
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    // Encoding fails only for sequences of unknown length, and these types have none.
    bincode::serde::encode_to_vec(value, bincode::config::standard()).unwrap_or_default()
}

fn checksum(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes, 0)
}
