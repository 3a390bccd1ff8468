//! A table of short strings in a tenth of the room that a `match` or a slice of them takes.

/// `N` strings, which stand in one text with a space after each.
pub struct Words<const N: usize> {
    text: &'static str,
    ends: [u16; N],
}

impl<const N: usize> Words<N> {
    pub const fn new(text: &'static str) -> Self {
        let (mut ends, mut found, mut at) = ([0; N], 0, 0);
        while at < text.len() {
            if text.as_bytes()[at] == b' ' {
                ends[found] = at as u16;
                found += 1;
            }
            at += 1;
        }
        assert!(found == N && at <= u16::MAX as usize);
        Self { text, ends }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &'static str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before] + 1);
        self.text.get(start.into()..self.ends[index].into()).unwrap_or_default()
    }
}
