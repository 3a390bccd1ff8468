//! The Chinese, Japanese and Korean character sets, as parts of the wider ones that the web uses.

use crate::faults::{self, Fault};
use alloc::{boxed::Box, vec};
use core::cell::Cell;
use encoding_rs::{DecoderResult, EUC_JP, EncoderResult, Encoding, GBK, SHIFT_JIS};
use libprt::Str;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subset {
    Whole,
    /// Both bytes are from 0xA1 up.
    Euc,
    /// Without the Hong Kong supplement.
    Big5,
    /// JIS X 0208 as the standard has it, without the vendors' rows.
    Jis,
}

/// The characters that Windows, and so the web, has in place of those of JIS X 0208.
const JIS_VARIANTS: [(char, char); 6] = [('～', '〜'), ('∥', '‖'), ('－', '−'), ('￠', '¢'), ('￡', '£'), ('￢', '¬')];

/// The same for GB 2312.
const GB_VARIANTS: [(char, char); 2] = [('\u{B7}', '\u{30FB}'), ('\u{2014}', '\u{2015}')];

#[derive(Clone, Copy)]
pub struct MultiByte {
    pub encoding: &'static Encoding,
    pub subset: Subset,
}

/// The characters of two bytes that one set has converted so far, since the web's encoders search their tables linearly.
/// Zero stands for one that has not been met.
pub struct Pairs {
    /// By the two bytes, of which the first is above ASCII.
    characters: Box<[Cell<u16>]>,
    /// By character.
    bytes: Box<[Cell<u16>]>,
}

impl Default for Pairs {
    fn default() -> Self {
        Self { characters: vec![Cell::new(0); 1 << 15].into(), bytes: vec![Cell::new(0); 1 << 16].into() }
    }
}

impl MultiByte {
    /// How many bytes the character that starts with `lead` has.
    fn len(self, lead: u8) -> usize {
        match lead {
            0x80 | 0xFF => 1,
            0xA0..=0xDF | 0xFD.. if self.encoding == SHIFT_JIS => 1,
            0x8F if self.encoding == EUC_JP => 3,
            _ => 2,
        }
    }

    fn variants(self) -> &'static [(char, char)] {
        match self.subset {
            Subset::Jis => &JIS_VARIANTS,
            Subset::Euc if self.encoding == GBK => &GB_VARIANTS,
            _ => &[],
        }
    }

    fn includes(self, bytes: &[u8]) -> bool {
        match self.subset {
            Subset::Whole => true,
            Subset::Euc => bytes.iter().all(|&byte| byte >= 0xA1),
            Subset::Big5 => matches!(bytes, [0xA1..=0xF9, _]),
            Subset::Jis if self.encoding == SHIFT_JIS => !matches!(bytes, [0x80 | 0x87 | 0xED.., ..]),
            Subset::Jis => !matches!(bytes, [0xAD | 0xF9.., _]),
        }
    }

    fn character(self, bytes: &[u8]) -> Option<char> {
        let mut units = [0; 4];
        let (outcome, _, len) = self
            .encoding
            .new_decoder_without_bom_handling()
            .decode_to_utf16_without_replacement(bytes, &mut units, true);
        let character = char::decode_utf16(units[..len].iter().copied()).next()?.ok()?;
        let variant = self.variants().iter().find(|pair| pair.0 == character && bytes.len() == 2);
        let is_filler = self.subset == Subset::Euc && ('\u{E000}'..='\u{F8FF}').contains(&character);
        (outcome == DecoderResult::InputEmpty && self.includes(bytes) && !is_filler)
            .then_some(variant.map_or(character, |pair| pair.1))
    }

    fn remembered_character(self, pairs: &Pairs, bytes: &[u8]) -> Option<u32> {
        let &[lead, trail] = bytes else { return self.character(bytes).map(u32::from) };
        let slot = &pairs.characters[usize::from(u16::from_be_bytes([lead & 0x7F, trail]))];
        if slot.get() != 0 {
            return Some(slot.get().into());
        }
        self.character(bytes).map(u32::from).inspect(|&code| slot.set(code.try_into().unwrap_or(0)))
    }

    pub fn decode(self, pairs: &Pairs, bytes: &[u8], out: &mut Str) -> (usize, Option<Fault>) {
        let mut at = 0;
        loop {
            at += faults::copy_ascii(&bytes[at..], out);
            let Some(len) = bytes.get(at).map(|&lead| self.len(lead)) else { return (at, None) };
            match bytes.get(at..at + len).map(|sequence| self.remembered_character(pairs, sequence)) {
                None => return (at, Some(Fault::Partial)),
                Some(None) => return (at, Some(Fault::Malformed(1))),
                Some(Some(character)) => out.push_char(character.into()),
            }
            at += len;
        }
    }

    pub fn encode(self, pairs: &Pairs, text: &[u8], out: &mut Str) -> (usize, Option<Fault>) {
        faults::encode_each(text, out, |code, out| {
            let slot = pairs.bytes.get(code as usize);
            if let Some(pair @ 1..) = slot.map(Cell::get) {
                out.push_word(pair.into(), 2);
                return true;
            }
            let Some(character) = u32::try_from(code).ok().and_then(char::from_u32) else { return false };
            let variant = self.variants().iter().find(|pair| pair.1 == character);
            let (mut utf8, mut bytes) = ([0; 4], [0; 8]);
            let utf8 = variant.map_or(character, |pair| pair.0).encode_utf8(&mut utf8);
            let (outcome, _, len) =
                self.encoding.new_encoder().encode_from_utf8_without_replacement(utf8, &mut bytes, true);
            // The web's encoders settle for some characters that only look alike.
            let is_exact = outcome == EncoderResult::InputEmpty && self.character(&bytes[..len]) == Some(character);
            out.push_bytes(if is_exact { &bytes[..len] } else { &[] });
            slot.filter(|_| is_exact && len == 2).inspect(|slot| slot.set(u16::from_le_bytes([bytes[0], bytes[1]])));
            is_exact
        })
    }
}
