//! Comparing strings, as characters, whatever their encodings.

use super::Str;
use core::cmp::Ordering;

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

impl Str {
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
