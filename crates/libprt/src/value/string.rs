//! Strings: up to 15 bytes inside the value, and longer ones in a counted buffer that is copied on write.
//!
//! Invariant: a buffer changes only while its count is 1, and each change forgets the caches that it outdates.

use super::{Number, Value, tag};
use alloc::{alloc as heap, borrow::Cow, string::String, vec::Vec};
use core::{alloc::Layout, cell::Cell, cmp::Ordering, fmt, ptr, slice};
use prt_bytecode::utf8;

const INLINE_CAPACITY: usize = 15;

/// The bytes follow this header.
#[repr(C)]
struct Buffer {
    count: Cell<u32>,
    /// Zero until a hash needs it.
    hash: Cell<u32>,
    len: usize,
    capacity: usize,
    /// How many bytes were cut from the front.
    start: u32,
    /// How many characters UTF-8 text has; zero until counted.
    chars: Cell<u32>,
    /// A character index and its byte offset, so that walking UTF-8 text by index stays linear.
    cursor: Cell<(u32, u32)>,
}

impl Buffer {
    fn layout(capacity: usize) -> Layout {
        Layout::from_size_align(size_of::<Self>().saturating_add(capacity), 8)
            .unwrap_or_else(|_| heap::handle_alloc_error(Layout::new::<Self>()))
    }
}

/// # Safety
/// `address` must be that of a buffer whose last count the caller gives up.
#[inline]
pub(super) unsafe fn release(address: u64) {
    let buffer: *mut Buffer = ptr::with_exposed_provenance_mut(address as usize);
    // SAFETY: the buffer was allocated with the layout for its capacity.
    unsafe { heap::dealloc(buffer.cast(), Buffer::layout((*buffer).capacity)) }
}

/// Up to 15 bytes as one little-endian number, read without a loop or a call.
#[inline(always)]
fn pack(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(u64::from_le_bytes(*first)) | u128::from(u64::from_le_bytes(*last)) << (8 * (len - 8))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << (8 * (len - 4))).into()
    } else if len > 0 {
        let (middle, last) = (len / 2, len - 1);
        (u32::from(bytes[0]) | u32::from(bytes[middle]) << (8 * middle) | u32::from(bytes[last]) << (8 * last)).into()
    } else {
        0
    }
}

/// A value that is a string: Latin-1 characters, or UTF-8 if its flag is set. It is also the way to build one.
#[derive(Clone)]
#[repr(transparent)]
pub struct Str(Value);

impl Str {
    pub const EMPTY: Self = Self(Value::immediate(tag::INLINE, 0));
    /// The longest string that an op may make from a count, as `x` does.
    pub const MAX_LEN: usize = 1 << 36;
    pub const NEWLINE: Self = Self(Value::from_words((b'\n' as u64) << 8 | (tag::INLINE as u64 + 1), 0));

    #[inline]
    pub fn new(bytes: &[u8], utf8: bool) -> Self {
        if bytes.len() <= INLINE_CAPACITY {
            Self::inline(pack(bytes) << 8 | u128::from(tag::INLINE + bytes.len() as u8 + tag::UTF8 * u8::from(utf8)))
        } else {
            Self::allocate(bytes, bytes.len(), utf8)
        }
    }

    /// A string of at most 15 bytes, for a constant.
    pub(crate) const fn short(bytes: &[u8]) -> Self {
        let mut whole = [0; 16];
        whole[0] = tag::INLINE + bytes.len() as u8;
        whole.split_at_mut(1).1.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        let bits = u128::from_le_bytes(whole);
        Self(Value::from_words(bits as u64, (bits >> 64) as u64))
    }

    /// The digits of a number that has at most eight, worked out side by side in one word and never stored singly.
    #[inline(always)]
    pub(super) fn of_small_number(number: u32) -> Self {
        let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
        let hundreds = (fours * 10_486) >> 20 & 0x7F_0000_007F;
        let twos = (fours - 100 * hundreds) << 16 | hundreds;
        let tens = (twos * 103) >> 10 & 0x000F_000F_000F_000F;
        let digits = (twos - 10 * tens) << 8 | tens;
        let zeros = (digits | 1 << 56).trailing_zeros() / 8;
        Self::inline(
            u128::from((digits | 0x3030_3030_3030_3030) >> (8 * zeros)) << 8
                | u128::from(tag::INLINE + 8 - zeros as u8),
        )
    }

    /// An empty string with room for `capacity` bytes.
    #[inline]
    pub fn with_capacity(capacity: usize, utf8: bool) -> Self {
        if capacity <= INLINE_CAPACITY { Self::new(&[], utf8) } else { Self::allocate(&[], capacity, utf8) }
    }

    #[inline(always)]
    fn inline(bits: u128) -> Self {
        Self(Value::from_words(bits as u64, (bits >> 64) as u64))
    }

    #[inline(always)]
    fn bits(&self) -> u128 {
        u128::from(self.0.head.get()) | u128::from(self.0.body) << 64
    }

    #[inline(never)]
    fn allocate(bytes: &[u8], capacity: usize, utf8: bool) -> Self {
        let capacity = capacity.max(bytes.len()).saturating_add(7) & !7;
        let layout = Buffer::layout(capacity);
        // SAFETY: the layout is not empty, and holds the header and at least `bytes`.
        unsafe {
            let buffer = heap::alloc(layout).cast::<Buffer>();
            if buffer.is_null() {
                heap::handle_alloc_error(layout);
            }
            let (hash, chars, cursor) = Default::default();
            buffer.write(Buffer { count: 1.into(), hash, len: bytes.len(), capacity, start: 0, chars, cursor });
            buffer.add(1).cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Self(Value::immediate(tag::STRING + tag::UTF8 * u8::from(utf8), buffer.expose_provenance() as u64))
        }
    }

    #[inline(always)]
    pub(super) fn view(value: &Value) -> Option<&Self> {
        let is_string = value.tag() & 0xE0 == tag::INLINE || value.tag() & !tag::UTF8 == tag::STRING;
        // SAFETY: `Str` is a transparent wrapper for values with these tags.
        is_string.then(|| unsafe { &*ptr::from_ref(value).cast() })
    }

    /// Borrows `value` to change it in place, if it is a string.
    #[inline(always)]
    pub(crate) fn view_mut(value: &mut Value) -> Option<&mut Self> {
        // SAFETY: as for `view`.
        value.as_str().is_some().then(|| unsafe { &mut *ptr::from_mut(value).cast() })
    }

    #[inline(always)]
    fn buffer(&self) -> Option<&Buffer> {
        // SAFETY: a counted string's body is the address of its buffer.
        self.0.is_counted().then(|| unsafe { &*self.0.address() })
    }

    /// The buffer, if it is this string's alone.
    #[inline(always)]
    fn own_buffer(&mut self) -> Option<&mut Buffer> {
        // SAFETY: with a count of 1, the borrow of `self` is the only way to the buffer.
        self.buffer().is_some_and(|buffer| buffer.count.get() == 1).then(|| unsafe { &mut *self.0.address() })
    }

    #[inline(always)]
    fn heap_bytes(&self, buffer: &Buffer) -> *mut u8 {
        self.0.address::<u8>().wrapping_add(size_of::<Buffer>() + buffer.start as usize)
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        let (start, len) = match self.buffer() {
            Some(buffer) => (self.heap_bytes(buffer).cast_const(), buffer.len),
            None => (ptr::from_ref(self).cast::<u8>().wrapping_add(1), usize::from(self.0.tag() & 15)),
        };
        // SAFETY: those bytes are initialised, and stay as they are while `self` is borrowed.
        unsafe { slice::from_raw_parts(start, len) }
    }

    /// The bytes of a short string and then zeros, which can be copied without a call.
    #[inline(always)]
    pub fn padded(&self) -> Option<[u8; 16]> {
        if self.0.is_counted() { None } else { Some((self.bits() >> 8).to_le_bytes()) }
    }

    /// A string of up to 15 ASCII characters, with the case of the first `count` changed. `count` is from 1 to 15.
    #[inline(always)]
    pub fn map_short_ascii(&self, to_upper: bool, count: usize) -> Option<Self> {
        const ONES: u128 = u128::MAX / 0xFF;
        let text = self.bits() >> 8;
        if self.0.is_counted() || text & (ONES * 0x80) != 0 {
            return None;
        }
        // Each byte's top bit comes to say whether it has reached the first letter, and whether it is past the last.
        let first = u128::from(if to_upper { b'a' } else { b'A' });
        let is_letter = (text + ONES * (0x80 - first)) & !(text + ONES * (0x80 - 26 - first)) & (ONES * 0x80);
        Some(Self::inline(self.bits() ^ (is_letter >> 2 & u128::MAX >> (128 - 8 * count)) << 8))
    }

    /// The bytes, to be changed in place.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.reserve(0);
        let len = self.len();
        let start = match self.buffer() {
            Some(buffer) => {
                Self::forget_caches(buffer);
                self.heap_bytes(buffer)
            }
            None => ptr::from_mut(self).cast::<u8>().wrapping_add(1),
        };
        // SAFETY: after `reserve` the bytes are this string's alone.
        unsafe { slice::from_raw_parts_mut(start, len) }
    }

    fn forget_caches(buffer: &Buffer) {
        buffer.hash.take();
        buffer.chars.take();
        buffer.cursor.take();
    }

    /// The length in bytes.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.bytes().len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn is_utf8(&self) -> bool {
        self.0.tag() & tag::UTF8 != 0
    }

    /// Sets the flag, leaving the bytes as they are.
    #[inline]
    pub fn set_utf8(&mut self, utf8: bool) {
        let head = self.0.head.get() & !u64::from(tag::UTF8) | u64::from(tag::UTF8 * u8::from(utf8));
        self.0.head = head.try_into().unwrap_or(self.0.head);
    }

    #[inline(always)]
    pub fn is_true(&self) -> bool {
        !matches!(self.bytes(), b"" | b"0")
    }

    #[inline(always)]
    pub fn as_value(&self) -> &Value {
        &self.0
    }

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

    /// A copy of those bytes of the range that exist, with the same flag.
    #[inline]
    pub fn slice(&self, range: core::ops::Range<usize>) -> Self {
        let end = range.end.min(self.len());
        Self::new(&self.bytes()[range.start.min(end)..end], self.is_utf8())
    }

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

    fn cursor(&self) -> (usize, usize) {
        let (index, offset) = self.buffer().map_or((0, 0), |buffer| buffer.cursor.get());
        (index as usize, offset as usize)
    }

    fn set_cursor(&self, index: usize, offset: usize) {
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

    /// The hash of a long string's bytes, computed by `hasher` at most once.
    #[inline]
    pub(super) fn cached_hash(&self, hasher: impl FnOnce(&[u8]) -> u32) -> Option<u32> {
        let buffer = self.buffer()?;
        if buffer.hash.get() == 0 {
            buffer.hash.set(hasher(self.bytes()));
        }
        Some(buffer.hash.get())
    }

    #[inline(never)]
    fn equals_mixed(&self, other: &Self) -> bool {
        let (narrow, wide) = if self.is_utf8() { (other.len(), self.len()) } else { (self.len(), other.len()) };
        (narrow..=2 * narrow).contains(&wide) && self.compare_mixed(other).is_eq()
    }

    #[inline(never)]
    fn compare_mixed(&self, other: &Self) -> Ordering {
        // The first difference nearly always comes soon, and with ASCII on one side of it.
        let (left, right) = (self.bytes(), other.bytes());
        let same = left.iter().zip(right).take(32).take_while(|(a, b)| a == b && a.is_ascii()).count();
        let (a, b) = (left.get(same), right.get(same));
        if same < 32 && (a.is_none_or(u8::is_ascii) || b.is_none_or(u8::is_ascii)) {
            return a.cmp(&b);
        }
        let (narrow, wide) = if self.is_utf8() { (other, self) } else { (self, other) };
        // UTF-8 sorts as its characters do, and no more than this much can matter.
        let mut upgraded = if narrow.len() > wide.len() { narrow.slice(0..wide.len() + 1) } else { narrow.clone() };
        upgraded.upgrade();
        let order = upgraded.bytes().cmp(wide.bytes());
        if self.is_utf8() { order.reverse() } else { order }
    }
}

impl Default for Str {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        if self.is_utf8() != other.is_utf8() {
            self.equals_mixed(other)
        } else if self.0.is_counted() || other.0.is_counted() {
            self.bytes() == other.bytes()
        } else {
            self.0.is_identical(&other.0)
        }
    }
}

impl Eq for Str {}

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_utf8() != other.is_utf8() {
            self.compare_mixed(other)
        } else if self.0.is_counted() || other.0.is_counted() {
            self.bytes().cmp(other.bytes())
        } else {
            // The padded text, first byte highest, and then the tag with its length.
            self.bits().rotate_right(8).swap_bytes().cmp(&other.bits().rotate_right(8).swap_bytes())
        }
    }
}

impl From<Str> for Value {
    #[inline(always)]
    fn from(text: Str) -> Self {
        text.0
    }
}

impl TryFrom<Value> for Str {
    type Error = Value;

    #[inline(always)]
    fn try_from(value: Value) -> Result<Self, Value> {
        if value.as_str().is_some() { Ok(Self(value)) } else { Err(value) }
    }
}

impl From<&str> for Str {
    #[inline]
    fn from(text: &str) -> Self {
        Self::new(text.as_bytes(), !text.is_ascii())
    }
}

impl From<Number> for Str {
    #[inline]
    fn from(number: Number) -> Self {
        if let Number::Int(small @ 0..super::number::SMALL_LIMIT) = number {
            return Self::of_small_number(small as u32);
        }
        let mut text = Self::EMPTY;
        text.push_number(number);
        text
    }
}

impl From<fmt::Arguments<'_>> for Str {
    /// The formatted characters, as Latin-1 where that can hold them.
    fn from(arguments: fmt::Arguments) -> Self {
        let mut text = Self::from(alloc::fmt::format(arguments).as_str());
        text.downgrade();
        text
    }
}

impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}

impl fmt::Write for Str {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_chars(text.as_bytes(), !text.is_ascii());
        Ok(())
    }
}
