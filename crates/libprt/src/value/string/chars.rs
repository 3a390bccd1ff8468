//! A string as characters: its two encodings, and finding a character by its index in UTF-8.

use super::Str;
use alloc::{borrow::Cow, string::String, vec::Vec};
use prt_bytecode::utf8;

impl Str {
    /// Stores the same characters as UTF-8.
    pub fn upgrade(&mut self) {
        if !self.is_utf8() && !self.bytes().is_ascii() {
            let mut encoded = Vec::new();
            utf8::upgrade(self.bytes(), &mut encoded);
            *self = Self::new(&encoded, true);
        }
        self.set_utf8(true);
    }

    /// Stores the same characters as Latin-1, or returns false if one is above 255.
    pub fn downgrade(&mut self) -> bool {
        if self.is_utf8() && !self.bytes().is_ascii() {
            let Some(latin1) = utf8::downgrade(self.bytes()) else { return false };
            *self = Self::new(&latin1, false);
        }
        self.set_utf8(false);
        true
    }

    pub fn chars(&self) -> impl Iterator<Item = u64> + Clone {
        utf8::chars(self.bytes(), self.is_utf8())
    }

    /// The length in characters.
    #[inline]
    pub fn char_len(&self) -> usize {
        if self.is_utf8() { self.count_chars() } else { self.len() }
    }

    fn count_chars(&self) -> usize {
        let Some(buffer) = self.buffer() else { return utf8::count(self.bytes()) };
        if buffer.chars.get() != 0 {
            return buffer.chars.get() as usize;
        }
        // Appending keeps the cursor, so a string that grows is counted only from where it last ended.
        let chars = self.char_index(self.len());
        buffer.chars.set(chars.try_into().unwrap_or(0));
        chars
    }

    pub(super) fn cursor(&self) -> (usize, usize) {
        let (index, offset) = self.buffer().map_or((0, 0), |buffer| buffer.cursor.get());
        (index as usize, offset as usize)
    }

    pub(super) fn set_cursor(&self, index: usize, offset: usize) {
        if let (Some(buffer), Ok(offset)) = (self.buffer(), offset.try_into()) {
            buffer.cursor.set((index as u32, offset));
        }
    }

    /// How many characters lie before byte `offset`.
    pub fn char_index(&self, offset: usize) -> usize {
        let (bytes, offset) = (self.bytes(), offset.min(self.len()));
        if !self.is_utf8() {
            return offset;
        }
        let index = match self.cursor() {
            (index, known) if known <= offset => index + utf8::count(&bytes[known..offset]),
            (index, known) if known - offset < offset => index - utf8::count(&bytes[offset..known]),
            _ => utf8::count(&bytes[..offset]),
        };
        self.set_cursor(index, offset);
        index
    }

    /// Where character `index` starts, or the length in bytes if there is none.
    #[inline]
    pub fn byte_offset(&self, index: usize) -> usize {
        if self.is_utf8() { self.seek(index) } else { index.min(self.len()) }
    }

    fn seek(&self, index: usize) -> usize {
        let bytes = self.bytes();
        let counted = self.buffer().map_or(0, |buffer| buffer.chars.get() as usize);
        if counted == bytes.len() {
            return index.min(counted);
        }
        let end = if counted == 0 { (0, 0) } else { (counted, bytes.len()) };
        let nearer =
            |a: (usize, usize), b: (usize, usize)| if a.0.abs_diff(index) <= b.0.abs_diff(index) { a } else { b };
        let (mut at, mut offset) = nearer(nearer((0, 0), end), self.cursor());
        while at > index && offset > 0 {
            offset -= 1;
            at -= usize::from(!utf8::is_continuation(bytes[offset]));
        }
        while let Some(word) = bytes[offset..].first_chunk::<8>()
            && at + utf8::count(word) <= index
        {
            at += utf8::count(word);
            offset += 8;
        }
        while offset < bytes.len() && (at < index || utf8::is_continuation(bytes[offset])) {
            at += usize::from(!utf8::is_continuation(bytes[offset]));
            offset += 1;
        }
        self.set_cursor(at, offset);
        offset
    }

    /// The characters as Rust text. One that Unicode lacks becomes U+FFFD.
    pub fn to_text(&self) -> Cow<'_, str> {
        if self.bytes().is_ascii() {
            // SAFETY: ASCII is UTF-8. Names are short, and checking for this is much quicker than validating them.
            return unsafe { str::from_utf8_unchecked(self.bytes()) }.into();
        }
        match str::from_utf8(self.bytes()) {
            Ok(text) if self.is_utf8() => text.into(),
            _ => self.chars().map(|code| char::from_u32(code as u32).unwrap_or('\u{FFFD}')).collect::<String>().into(),
        }
    }
}
