//! MD5 and the SHA family, over their crates' block functions. Digest::SHA takes input bit by bit, and both modules
//! can save a state and resume it, which the crates' own hashers do not offer.

use alloc::{format, vec::Vec};

/// The algorithm that is not SHA. The others have Digest::SHA's numbers.
pub const MD5: u32 = 5;
pub const SHA_ALGORITHMS: [u32; 7] = [1, 224, 256, 384, 512, 512_224, 512_256];

const SHA_1_START: [u64; 8] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476, 0xC3D2_E1F0, 0, 0, 0];
#[rustfmt::skip]
const SHA_384_START: [u64; 8] = [
    0xCBBB_9D5D_C105_9ED8, 0x629A_292A_367C_D507, 0x9159_015A_3070_DD17, 0x152F_ECD8_F70E_5939,
    0x6733_2667_FFC0_0B31, 0x8EB4_4A87_6858_1511, 0xDB0C_2E0D_64F9_8FA7, 0x47B5_481D_BEFA_4FA4,
];
#[rustfmt::skip]
const SHA_512_START: [u64; 8] = [
    0x6A09_E667_F3BC_C908, 0xBB67_AE85_84CA_A73B, 0x3C6E_F372_FE94_F82B, 0xA54F_F53A_5F1D_36F1,
    0x510E_527F_ADE6_82D1, 0x9B05_688C_2B3E_6C1F, 0x1F83_D9AB_FB41_BD6B, 0x5BE0_CD19_137E_2179,
];

#[derive(Clone)]
pub struct Hasher {
    pub algorithm: u32,
    pub words: [u64; 8],
    /// The input since the last whole block.
    pub block: [u8; 128],
    pub bits: u128,
}

impl Hasher {
    pub fn new(algorithm: u32) -> Self {
        let words = match algorithm {
            MD5 | 1 => SHA_1_START,
            224 => SHA_384_START.map(|word| word & 0xFFFF_FFFF),
            256 => SHA_512_START.map(|word| word >> 32),
            384 => SHA_384_START,
            512 => SHA_512_START,
            _ => {
                // FIPS 180-4, 5.3.6
                let mut generator =
                    Self { words: SHA_512_START.map(|word| word ^ 0xA5A5_A5A5_A5A5_A5A5), ..Self::new(512) };
                generator.add(format!("SHA-512/{}", algorithm % 1000).as_bytes());
                generator.pad();
                generator.words
            }
        };
        Self { algorithm, words, block: [0; 128], bits: 0 }
    }

    pub fn block_len(&self) -> usize {
        if self.algorithm > 256 { 128 } else { 64 }
    }

    pub fn digest_len(&self) -> usize {
        match self.algorithm {
            MD5 => 16,
            1 => 20,
            algorithm => algorithm as usize % 1000 / 8,
        }
    }

    fn pending_len(&self) -> usize {
        (self.bits / 8) as usize & (self.block_len() - 1)
    }

    fn compress(&mut self, blocks: &[u8]) {
        fn narrow<const N: usize>(words: &mut [u64; 8], blocks: &[u8], compress: fn(&mut [u32; N], &[[u8; 64]])) {
            let mut state = core::array::from_fn(|index| words[index] as u32);
            compress(&mut state, blocks.as_chunks().0);
            words[..N].copy_from_slice(&state.map(u64::from));
        }
        match self.algorithm {
            MD5 => narrow(&mut self.words, blocks, md5::block_api::compress),
            1 => narrow(&mut self.words, blocks, sha1::block_api::compress),
            224 | 256 => narrow(&mut self.words, blocks, sha2::block_api::compress256),
            _ => sha2::block_api::compress512(&mut self.words, blocks.as_chunks().0),
        }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        if !self.bits.is_multiple_of(8) {
            return self.add_bits(bytes, bytes.len() * 8);
        }
        let (pending, block_len) = (self.pending_len(), self.block_len());
        self.bits = self.bits.wrapping_add(bytes.len() as u128 * 8);
        let (head, rest) = bytes.split_at(bytes.len().min((block_len - pending) & (block_len - 1)));
        self.block[pending..pending + head.len()].copy_from_slice(head);
        if pending + head.len() == block_len {
            self.compress(&{ self.block }[..block_len]);
        }
        let (whole, tail) = rest.split_at(rest.len() & !(block_len - 1));
        if !whole.is_empty() {
            self.compress(whole);
        }
        self.block[..tail.len()].copy_from_slice(tail);
    }

    /// Adds the first `count` bits, the highest of each byte first.
    pub fn add_bits(&mut self, bytes: &[u8], count: usize) {
        for bit in bytes.iter().flat_map(|byte| (0..8).rev().map(move |shift| byte >> shift & 1)).take(count) {
            let (at, used) = (self.pending_len(), self.bits as u8 % 8);
            self.block[at] = self.block[at] & !(0xFF >> used) | bit << (7 - used);
            self.bits = self.bits.wrapping_add(1);
            if used == 7 && self.pending_len() == 0 {
                self.compress(&{ self.block }[..self.block_len()]);
            }
        }
    }

    fn pad(&mut self) {
        let (bits, block_len) = (self.bits, self.block_len());
        if bits.is_multiple_of(8) {
            self.add(&[0x80])
        } else {
            self.add_bits(&[0x80], 8 - bits as usize % 8)
        }
        self.add(&[0; 128][..(2 * block_len - block_len / 8 - self.pending_len()) & (block_len - 1)]);
        match self.algorithm {
            MD5 => self.add(&bits.to_le_bytes()[..8]),
            _ => self.add(&bits.to_be_bytes()[16 - block_len / 8..]),
        }
    }

    /// Gives the digest, and starts afresh.
    pub fn finish(&mut self) -> Vec<u8> {
        self.pad();
        let mut digest = Vec::with_capacity(64);
        for word in self.words {
            match self.algorithm {
                MD5 => digest.extend(&word.to_le_bytes()[..4]),
                _ => digest.extend(&word.to_be_bytes()[8 - self.block_len() / 16..]),
            }
        }
        digest.truncate(self.digest_len());
        *self = Self::new(self.algorithm);
        digest
    }
}
