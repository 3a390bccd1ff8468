//! A block of bytes in an image, which may be compressed.

use super::ImageError;
use alloc::{borrow::Cow, vec, vec::Vec};
use serde::{Deserialize, Serialize};

/// No zlib stream unpacks to more than this many times its size.
const LARGEST_RATIO: usize = 1032;

/// Fills a buffer exactly from a zlib stream, and says whether it could. The `codec` group has the function, so that
/// small programs need not carry it.
pub type Unpacker = fn(&[u8], &mut [u8]) -> bool;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blob {
    /// The length after unpacking, or 0 if `bytes` are not packed.
    unpacked_len: usize,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self { unpacked_len: 0, bytes }
    }
}

impl Blob {
    /// The same content, as `pack` compresses it, if that is smaller.
    pub fn packed(&self, pack: fn(&[u8]) -> Vec<u8>) -> Option<Self> {
        let packed = Self { unpacked_len: self.bytes.len(), bytes: pack(&self.bytes) };
        (self.unpacked_len == 0 && packed.bytes.len() < self.bytes.len()).then_some(packed)
    }

    #[inline(never)]
    pub fn content(&self, unpack: Option<Unpacker>) -> Result<Cow<'_, [u8]>, ImageError> {
        if self.unpacked_len == 0 {
            return Ok(Cow::Borrowed(&self.bytes));
        }
        let mut content = vec![0; self.unpacked_len.min(self.bytes.len() * LARGEST_RATIO)];
        unpack
            .is_some_and(|unpack| unpack(&self.bytes, &mut content))
            .then_some(content.into())
            .ok_or(ImageError::Damaged)
    }

    pub fn is_packed(&self) -> bool {
        self.unpacked_len > 0
    }

    pub fn content_len(&self) -> usize {
        self.unpacked_len.max(self.bytes.len())
    }

    /// How many bytes it takes in the image.
    pub fn stored_len(&self) -> usize {
        self.bytes.len()
    }
}
