//! Gathers the parts of a short string on the machine stack, where adding one is little more than two stores.

use super::{Number, Str, Value, number::SMALL_LIMIT, tag};
use core::mem::MaybeUninit;

const CAPACITY: usize = 256;

/// The memory of a [`Scratch`], with room for a whole value past its end. It stands apart so that the rest can stay in
/// registers.
pub struct Space(MaybeUninit<[u8; CAPACITY + 16]>);

impl Default for Space {
    #[inline(always)]
    fn default() -> Self {
        Self(MaybeUninit::uninit())
    }
}

/// Invariant: `len` is at most `CAPACITY`, and that many bytes of the space are initialised.
pub struct Scratch<'a> {
    space: &'a mut Space,
    len: usize,
    /// The tags of all the strings.
    tags: u8,
    /// Has a high bit if some part may be Latin-1 beyond ASCII, which cannot be mixed with UTF-8 as it is.
    latin1: u64,
}

impl<'a> Scratch<'a> {
    #[inline(always)]
    pub fn new(space: &'a mut Space) -> Self {
        Self { space, len: 0, tags: 0, latin1: 0 }
    }

    /// Adds a string or a number. After false, for anything else or for lack of room, the scratch is of no more use.
    #[inline(always)]
    pub fn push(&mut self, part: &Value) -> bool {
        if part.tag() & 0xE0 == tag::INLINE {
            return self.push_inline(part);
        }
        match (part.as_str(), part.as_int()) {
            (Some(text), _) => self.push_bytes(text),
            (_, Some(small @ 0..SMALL_LIMIT)) => self.push_inline(Str::of_small_number(small as u32).as_value()),
            _ => part.as_number().is_some_and(|number| self.push_bytes(&digits(number))),
        }
    }

    #[inline(always)]
    fn end(&mut self) -> *mut u8 {
        self.space.0.as_mut_ptr().cast::<u8>().wrapping_add(self.len)
    }

    #[inline(always)]
    fn push_inline(&mut self, text: &Value) -> bool {
        let (head, len) = (text.head.get(), self.len + usize::from(text.tag() & 15));
        // SAFETY: the space has 16 bytes past any length.
        unsafe {
            self.end().cast::<u64>().write_unaligned(head >> 8);
            self.end().add(7).cast::<u64>().write_unaligned(text.body);
        }
        self.tags |= text.tag();
        self.latin1 |= if text.tag() & tag::UTF8 == 0 { head | text.body } else { 0 };
        len <= CAPACITY && {
            self.len = len;
            true
        }
    }

    #[inline(always)]
    fn push_bytes(&mut self, text: &Str) -> bool {
        let bytes = text.bytes();
        if bytes.len() > CAPACITY - self.len {
            return false;
        }
        // SAFETY: there is room, and the space is this scratch's alone.
        unsafe { self.end().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        self.len += bytes.len();
        self.tags |= text.as_value().tag();
        self.latin1 |= if text.is_utf8() { 0 } else { 0x80 };
        true
    }

    /// The bytes and whether they are UTF-8, unless the parts cannot be joined as they are.
    #[inline(always)]
    pub fn text(&self) -> Option<(&[u8], bool)> {
        let is_utf8 = self.tags & tag::UTF8 != 0;
        // SAFETY: the type's invariant.
        let bytes = unsafe { core::slice::from_raw_parts(self.space.0.as_ptr().cast(), self.len) };
        (!is_utf8 || self.latin1 & 0x8080_8080_8080_8080 == 0).then_some((bytes, is_utf8))
    }

    /// Adds the items with `separator` between them.
    #[inline(always)]
    pub fn join(&mut self, separator: &Str, items: &[Value]) -> bool {
        let is_separated = !separator.is_empty();
        for (at, item) in items.iter().enumerate() {
            if (is_separated && at > 0 && !self.push_str(separator)) || !self.push(item) {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    pub fn push_str(&mut self, text: &Str) -> bool {
        if text.as_value().is_counted() { self.push_bytes(text) } else { self.push_inline(text.as_value()) }
    }
}

#[inline(never)]
fn digits(number: Number) -> Str {
    number.into()
}
