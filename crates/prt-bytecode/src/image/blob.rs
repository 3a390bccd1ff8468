//! A block of bytes in an image, which may be compressed.

use super::ImageError;
use alloc::{borrow::Cow, vec, vec::Vec};
use serde::{Deserialize, Serialize};

/// No LZ4 block unpacks to more than this many times its size.
const LARGEST_RATIO: usize = 255;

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
    /// Compresses it, if that makes it smaller.
    pub fn pack(&mut self) {
        let packed = lz4_flex::block::compress(&self.bytes);
        if self.unpacked_len == 0 && packed.len() < self.bytes.len() {
            *self = Self { unpacked_len: self.bytes.len(), bytes: packed };
        }
    }

    #[inline(never)]
    pub fn content(&self) -> Result<Cow<'_, [u8]>, ImageError> {
        if self.unpacked_len == 0 {
            return Ok(Cow::Borrowed(&self.bytes));
        }
        let mut content = vec![0; self.unpacked_len.min(self.bytes.len() * LARGEST_RATIO)];
        match lz4_flex::block::decompress_into(&self.bytes, &mut content) {
            Ok(len) if len == self.unpacked_len => Ok(Cow::Owned(content)),
            _ => Err(ImageError::Damaged),
        }
    }

    pub fn content_len(&self) -> usize {
        self.unpacked_len.max(self.bytes.len())
    }

    /// How many bytes it takes in the image.
    pub fn stored_len(&self) -> usize {
        self.bytes.len()
    }
}
