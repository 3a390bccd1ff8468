//! A set of what can come next in a subject: any of the 256 bytes, or its end.

use core::ops::BitOr;

/// Stands for the end of the subject wherever a byte is expected.
pub const END: usize = 256;

/// The byte at `pos`, or [`END`].
#[inline]
pub fn next_byte(subject: &[u8], pos: usize) -> usize {
    subject.get(pos).map_or(END, |&byte| byte.into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ByteSet([u64; 5]);

impl ByteSet {
    pub const EMPTY: Self = Self([0; 5]);
    pub const ANYTHING: Self = Self([!0, !0, !0, !0, 1]);
    pub const NON_ASCII: Self = Self([0, 0, !0, !0, 0]);

    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        for member in members {
            set.0[member / 64] |= 1 << (member % 64);
        }
        set
    }

    /// The bytes for which `test` holds.
    pub fn from_fn(test: impl Fn(usize) -> bool) -> Self {
        let mut set = Self::EMPTY;
        for (index, word) in set.0[..4].iter_mut().enumerate() {
            // The product gathers the low bit of each of eight bytes.
            let eight = |first: usize| {
                u64::from_le_bytes(core::array::from_fn(|bit| test(first + bit).into()))
                    .wrapping_mul(0x0102_0408_1020_4080)
                    >> 56
            };
            *word = (0..8).fold(0, |word, at| word | eight(64 * index + 8 * at) << (8 * at));
        }
        set
    }

    pub fn either_case(byte: u8) -> Self {
        Self::of([byte.to_ascii_lowercase().into(), byte.to_ascii_uppercase().into()])
    }

    #[inline]
    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 != 0
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(mine, theirs)| mine & theirs != 0)
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, mut word)| {
            core::iter::from_fn(move || {
                let bit = core::num::NonZero::new(word)?.trailing_zeros();
                word &= word - 1;
                Some(64 * index + bit as usize)
            })
        })
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

impl BitOr for ByteSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(core::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}
