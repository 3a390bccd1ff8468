//! Strings: up to 15 bytes inside the value, and longer ones in a counted buffer that is copied on write.
//!
//! Invariant: a buffer changes only while its count is 1, and each change forgets the caches that it outdates.

mod chars;
mod edit;
mod order;

use super::{Number, Value, tag};
use alloc::alloc as heap;
use core::{alloc::Layout, cell::Cell, fmt, ptr, slice};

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

    /// A copy of those bytes of the range that exist, with the same flag.
    #[inline]
    pub fn slice(&self, range: core::ops::Range<usize>) -> Self {
        let end = range.end.min(self.len());
        Self::new(&self.bytes()[range.start.min(end)..end], self.is_utf8())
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
}

impl Default for Str {
    fn default() -> Self {
        Self::EMPTY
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
