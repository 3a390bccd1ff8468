//! The character sets that extend ASCII with one byte for each character.

use crate::faults::{self, Fault};
use alloc::vec::Vec;
use encoding_rs::Encoding;
use libprt::Str;

/// Where the upper half of a set comes from.
#[derive(Clone, Copy)]
pub enum Source {
    Ascii,
    /// The C1 controls, whatever the web has in their place, and then as in this encoding.
    Iso(&'static Encoding),
    /// This encoding, without the C1 controls that the web fills its gaps with, and with these bytes changed.
    Vendor(&'static Encoding, &'static [(u8, u16)]),
    Dos(&'static [char; 128]),
    SparseDos(&'static [Option<char>; 128]),
}

impl Source {
    /// The character for a byte above ASCII, or zero.
    fn character(self, byte: u8) -> u16 {
        let from_web = |encoding: &'static Encoding| {
            let mut unit = [0; 2];
            let _ = encoding.new_decoder_without_bom_handling().decode_to_utf16_without_replacement(
                &[byte],
                &mut unit,
                true,
            );
            unit[0]
        };
        let printable = |code: u16| if code < 0xA0 { 0 } else { code };
        match self {
            Self::Ascii => 0,
            Self::Iso(_) if byte < 0xA0 => byte.into(),
            Self::Iso(encoding) => from_web(encoding),
            Self::Vendor(encoding, changes) => changes
                .iter()
                .find(|change| change.0 == byte)
                .map_or_else(|| printable(from_web(encoding)), |change| change.1),
            Self::Dos(table) => printable(table[usize::from(byte - 0x80)] as u16),
            Self::SparseDos(table) => {
                printable(table[usize::from(byte - 0x80)].map_or(0, |character| character as u16))
            }
        }
    }
}

pub struct Table {
    characters: [u16; 128],
    /// Sorted by character.
    bytes: Vec<(u16, u8)>,
}

impl Table {
    pub fn new(source: Source) -> Self {
        let characters = core::array::from_fn(|index| source.character(0x80 + index as u8));
        let mut bytes: Vec<_> = characters.into_iter().zip(0x80..=0xFF).collect();
        bytes.sort_unstable();
        Self { characters, bytes }
    }

    pub fn decode(&self, bytes: &[u8], out: &mut Str) -> (usize, Option<Fault>) {
        let mut at = 0;
        loop {
            at += faults::copy_ascii(&bytes[at..], out);
            match bytes.get(at).map(|byte| self.characters[usize::from(byte & 0x7F)]) {
                None => return (at, None),
                Some(0) => return (at, Some(Fault::Malformed(1))),
                Some(code) => out.push_char(code.into()),
            }
            at += 1;
        }
    }

    pub fn encode(&self, text: &[u8], out: &mut Str) -> (usize, Option<Fault>) {
        faults::encode_each(text, out, |code, out| {
            let found = self.bytes.binary_search_by_key(&code, |pair| pair.0.into());
            found.map(|at| out.push_bytes(&[self.bytes[at].1])).is_ok()
        })
    }
}
