//! Changing a string: appending to it, and cutting it.

use super::{Buffer, INLINE_CAPACITY, Str, pack};
use crate::Number;
use alloc::{alloc as heap, vec::Vec};
use core::cell::Cell;
use prt_bytecode::utf8;

impl Str {
    /// Makes the string unshared, with room for `extra` more bytes. Growth at least adds half, so appending is linear.
    #[inline(never)]
    pub fn reserve(&mut self, extra: usize) {
        let needed = self.len().saturating_add(extra);
        let roomy = if extra == 0 { needed } else { needed.max(self.len() + self.len() / 2).max(40) };
        match self.own_buffer() {
            Some(buffer) if needed <= buffer.capacity - buffer.start as usize => {}
            Some(buffer) if buffer.start == 0 => {
                let (old, new) = (Buffer::layout(buffer.capacity), Buffer::layout(roomy.saturating_add(7) & !7));
                // SAFETY: the buffer is this string's alone and has the layout `old`; `self` is repointed at once.
                unsafe {
                    let moved = heap::realloc(self.0.address(), old, new.size()).cast::<Buffer>();
                    if moved.is_null() {
                        heap::handle_alloc_error(new);
                    }
                    (*moved).capacity = new.size() - size_of::<Buffer>();
                    self.0.body = moved.expose_provenance() as u64;
                }
            }
            _ if needed <= INLINE_CAPACITY => *self = Self::new(self.bytes(), self.is_utf8()),
            _ => *self = Self::allocate(self.bytes(), roomy, self.is_utf8()),
        }
    }

    /// Appends bytes as they are, whatever the flag says.
    #[inline]
    pub fn push_bytes(&mut self, bytes: &[u8]) {
        if !(bytes.len() <= INLINE_CAPACITY && self.try_push_short(pack(bytes), bytes.len())) {
            self.push_long(bytes);
        }
    }

    /// Appends `count` copies of `byte`.
    #[inline(never)]
    pub fn push_repeated(&mut self, byte: u8, count: usize) {
        if count <= INLINE_CAPACITY {
            return self.push_bytes(&[byte; INLINE_CAPACITY][..count]);
        }
        self.reserve(count);
        if let Some(end) = self.extend_by(count, count) {
            // SAFETY: those are the bytes that were just added.
            unsafe { end.write_bytes(byte, count) }
        }
    }

    /// Appends the `len` low bytes of `word`, lowest first. `len` is from 1 to 8.
    #[inline]
    pub fn push_word(&mut self, word: u64, len: usize) {
        let word = word & u64::MAX >> (64 - 8 * len);
        if !self.try_push_short(word.into(), len) {
            self.push_long(&word.to_le_bytes()[..len]);
        }
    }

    #[inline(always)]
    fn try_push_short(&mut self, packed: u128, len: usize) -> bool {
        if !self.0.is_counted() {
            let own_len = self.len();
            let fits = own_len + len <= INLINE_CAPACITY;
            if fits {
                *self = Self::inline((self.bits() | packed << 8 << (8 * own_len)) + len as u128);
            }
            return fits;
        }
        // SAFETY: there is room for all 16 bytes, of which the first `len` become part of the string.
        self.extend_by(len, 16).map(|end| unsafe { end.cast::<u128>().write_unaligned(packed) }).is_some()
    }

    /// Adds `len` bytes that the caller must fill, if the buffer is this string's alone and has `room` more.
    #[inline(always)]
    fn extend_by(&mut self, len: usize, room: usize) -> Option<*mut u8> {
        let start = self.0.address::<u8>().wrapping_add(size_of::<Buffer>());
        let buffer = self.own_buffer()?;
        let used = buffer.start as usize + buffer.len;
        (used + room <= buffer.capacity).then(|| {
            (buffer.len, buffer.hash, buffer.chars) = (buffer.len + len, Cell::new(0), Cell::new(0));
            start.wrapping_add(used)
        })
    }

    #[inline(never)]
    fn push_long(&mut self, bytes: &[u8]) {
        loop {
            if let Some(end) = self.extend_by(bytes.len(), bytes.len()) {
                // SAFETY: the buffer is this string's alone, so `bytes` lie elsewhere.
                return unsafe { end.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
            }
            self.reserve(bytes.len());
            if !self.0.is_counted() && self.try_push_short(pack(bytes), bytes.len()) {
                return;
            }
        }
    }

    /// Appends characters, upgrading either side to UTF-8 if the other is.
    #[inline(never)]
    pub fn push_chars(&mut self, bytes: &[u8], utf8: bool) {
        if utf8 == self.is_utf8() { self.push_bytes(bytes) } else { self.push_mixed(bytes, utf8) }
    }

    #[inline(never)]
    fn push_mixed(&mut self, bytes: &[u8], utf8: bool) {
        self.upgrade();
        if utf8 || bytes.is_ascii() {
            self.push_bytes(bytes);
        } else {
            let mut encoded = Vec::new();
            utf8::upgrade(bytes, &mut encoded);
            self.push_bytes(&encoded);
        }
    }

    #[inline(always)]
    pub fn push_str(&mut self, other: &Self) {
        let is_short = !other.0.is_counted() && other.is_utf8() == self.is_utf8();
        if !(is_short && self.try_push_short(other.bits() >> 8, other.len())) {
            self.push_chars(other.bytes(), other.is_utf8());
        }
    }

    /// Appends one character, upgrading the string if it is above 255.
    pub fn push_char(&mut self, code: u64) {
        if code < 0x80 || (code < 0x100 && !self.is_utf8()) {
            return self.push_bytes(&[code as u8]);
        }
        match u32::try_from(code).ok().and_then(char::from_u32) {
            Some(char) => self.push_chars(char.encode_utf8(&mut [0; 4]).as_bytes(), true),
            None => {
                let mut encoded = Vec::new();
                utf8::encode(code, &mut encoded);
                self.push_chars(&encoded, true);
            }
        }
    }

    #[inline]
    pub fn push_number(&mut self, number: Number) {
        number.write_to(self);
    }

    /// Keeps the first `len` bytes.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        // Keeping the cursor spares a string that is chopped from being counted again each time.
        let cursor = (self.is_utf8() && self.cursor().1 != 0).then(|| (self.char_index(len), len.min(self.len())));
        match self.own_buffer() {
            Some(buffer) => {
                buffer.len = buffer.len.min(len);
                Self::forget_caches(buffer);
            }
            None => *self = self.slice(0..len),
        }
        cursor.inspect(|&(index, offset)| self.set_cursor(index, offset));
    }

    /// Drops the first `len` bytes, without moving the rest if the string is unshared.
    pub fn cut_front(&mut self, len: usize) {
        let len = len.min(self.len());
        let cut_chars = self.is_utf8().then(|| utf8::count(&self.bytes()[..len]));
        if let Some(buffer) = self.own_buffer()
            && let Ok(start) = u32::try_from(buffer.start as usize + len)
        {
            let chars = cut_chars.map_or(0, |cut| buffer.chars.get().saturating_sub(cut as u32));
            (buffer.start, buffer.len) = (start, buffer.len - len);
            Self::forget_caches(buffer);
            buffer.chars.set(chars);
        } else {
            *self = self.slice(len..self.len());
        }
    }
}
