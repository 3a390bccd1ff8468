//! Compresses the modules and files of a large image.

use alloc::{vec, vec::Vec};
use zlib_rs::{DeflateConfig, InflateConfig, ReturnCode};

pub fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut room = vec![0; zlib_rs::compress_bound(bytes.len())];
    zlib_rs::compress_slice(&mut room, bytes, DeflateConfig::default()).0.into()
}

/// Says whether `packed` fills `content` exactly.
pub fn unpack(packed: &[u8], content: &mut [u8]) -> bool {
    let len = content.len();
    let (filled, outcome) = zlib_rs::decompress_slice(content, packed, InflateConfig::default());
    outcome == ReturnCode::Ok && filled.len() == len
}
