//! Searches a subject for literal text: one piece of it, or the start of any of a few.

use alloc::boxed::Box;
use core::cell::OnceCell;
use memchr::{memchr, memchr2, memmem};

use crate::ast::Node;
use crate::compile::Target;
use crate::program::Inst;

pub struct Needle {
    text: Box<[u8]>,
    caseless: bool,
    /// The offset of the byte to scan for.
    rarest: usize,
    /// For exact text, in subjects long enough to repay its start-up.
    finder: OnceCell<Box<memmem::Finder<'static>>>,
}

/// A rough rank of how seldom `byte` occurs in text.
fn rarity(byte: u8) -> usize {
    const COMMONEST_FIRST: &[u8] = b" etaoinsrhldcu\n012mfpg.,wybv";
    memchr(byte, COMMONEST_FIRST).unwrap_or(COMMONEST_FIRST.len())
}

impl Needle {
    pub fn new(inst: Inst) -> Option<Self> {
        let (text, caseless): (Box<[u8]>, _) = match inst {
            Inst::Byte(byte) => ([byte].into(), false),
            Inst::Bytes(bytes) => (bytes, false),
            Inst::Caseless(bytes) => (bytes, true),
            _ => return None,
        };
        let rarest = (0..text.len()).max_by_key(|&index| rarity(text[index]))?;
        Some(Self { text, caseless, rarest, finder: OnceCell::new() })
    }

    /// How much a search for it can be expected to skip.
    pub fn worth(&self) -> usize {
        rarity(self.text[self.rarest]) + 8 * self.text.len().min(8)
    }

    #[inline(always)]
    pub fn find(&self, subject: &[u8], from: usize) -> Option<usize> {
        match (self.finder.get(), subject.get(from..)?) {
            (Some(finder), rest) if rest.len() >= 16 + self.text.len() => Some(from + finder.find(rest)?),
            _ => self.find_otherwise(subject, from),
        }
    }

    #[inline(never)]
    fn find_otherwise(&self, subject: &[u8], mut from: usize) -> Option<usize> {
        let rest = subject.get(from..)?;
        let byte = self.text[self.rarest];
        match self.text.len() {
            _ if self.caseless => {}
            1 => return Some(from + memchr(byte, rest)?),
            _ if rest.len() >= 16 + self.text.len() => {
                let finder = self.finder.get_or_init(|| memmem::Finder::new(&self.text).into_owned().into());
                return Some(from + finder.find(rest)?);
            }
            _ => {}
        }
        let other = if self.caseless { byte.to_ascii_uppercase() } else { byte };
        loop {
            from += memchr2(byte, other, subject.get(from + self.rarest..)?)?;
            let found = subject.get(from..from + self.text.len())?;
            let same = |(&a, &b): (&u8, &u8)| a == b || (self.caseless && a.to_ascii_lowercase() == b);
            if found.iter().zip(&self.text).all(same) {
                return Some(from);
            }
            from += 1;
        }
    }
}

/// Finds where one of several words may begin, by their first few bytes. Each word has a lane of bits, which it may
/// share, and a bit moves up its lane for as long as the bytes fit.
pub struct WordStarts {
    /// By byte, the places in each lane where it fits.
    fits: [u64; 256],
    /// How many bytes are looked at.
    length: usize,
}

impl WordStarts {
    const LANE_WIDTH: usize = 4;
    const LANE_STARTS: u64 = 0x1111_1111_1111_1111;
    /// With more words than this, nearly anything fits.
    const MAX_WORDS: usize = 128;

    pub fn new(branches: &[Node], target: Target) -> Option<Box<Self>> {
        if branches.len() > Self::MAX_WORDS {
            return None;
        }
        let mut starts = Box::new(Self { fits: [0; 256], length: Self::LANE_WIDTH });
        for (index, branch) in branches.iter().enumerate() {
            let [Node::Text(codes, fold), ..] = branch.sequence() else { return None };
            let (text, caseless) = match target.text(codes, *fold) {
                Inst::Bytes(text) => (text, false),
                Inst::Caseless(text) if text.len() > 1 => (text, true),
                _ => return None,
            };
            starts.length = starts.length.min(text.len());
            for (place, &byte) in text[..starts.length].iter().enumerate() {
                for byte in [byte, if caseless { byte.to_ascii_uppercase() } else { byte }] {
                    starts.fits[usize::from(byte)] |= 1 << ((index * Self::LANE_WIDTH + place) % 64);
                }
            }
        }
        Some(starts)
    }

    #[inline]
    pub fn find(&self, subject: &[u8], from: usize) -> Option<usize> {
        let (complete, mut lanes) = (Self::LANE_STARTS << (self.length - 1), 0);
        let last = subject.get(from..)?.iter().position(|&byte| {
            // No lane carries into the next, as a bit at the top of one ends the search.
            lanes = (lanes * 2 + Self::LANE_STARTS) & self.fits[usize::from(byte)];
            lanes & complete != 0
        })?;
        Some(from + last + 1 - self.length)
    }
}
