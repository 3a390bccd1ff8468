//! Builds the value of a literal, which turns to UTF-8 only when it has to.

use prt_bytecode::{Text, utf8};

pub trait TextExt {
    fn upgrade(&mut self);
    fn push_char(&mut self, code: u64);
    /// Appends source, which is in UTF-8 if `is_utf8` and otherwise in Latin-1.
    fn push_source(&mut self, bytes: &[u8], is_utf8: bool);
}

impl TextExt for Text {
    fn upgrade(&mut self) {
        if !self.utf8 && !self.bytes.is_ascii() {
            utf8::upgrade(&core::mem::take(&mut self.bytes), &mut self.bytes);
        }
        self.utf8 = true;
    }

    fn push_char(&mut self, code: u64) {
        match u8::try_from(code) {
            Ok(byte) if !self.utf8 => self.bytes.push(byte),
            _ => {
                self.upgrade();
                utf8::encode(code, &mut self.bytes);
            }
        }
    }

    fn push_source(&mut self, bytes: &[u8], is_utf8: bool) {
        if is_utf8 && !bytes.is_ascii() {
            self.upgrade();
        }
        if self.utf8 && !is_utf8 {
            utf8::upgrade(bytes, &mut self.bytes);
        } else {
            self.bytes.extend_from_slice(bytes);
        }
    }
}

pub fn source_text(bytes: &[u8], is_utf8: bool) -> Text {
    Text { bytes: bytes.into(), utf8: is_utf8 && !bytes.is_ascii() }
}

/// Source as Rust text: UTF-8 if `is_utf8`, and otherwise Latin-1.
pub fn characters(bytes: &[u8], is_utf8: bool) -> alloc::string::String {
    utf8::chars(bytes, is_utf8).map(|code| char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
