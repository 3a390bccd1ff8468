//! Words a pattern's errors and warnings as perl does (perldiag).

use alloc::vec::Vec;

use super::{Parsed, Parser};
use crate::{Category, Error, Warning, utf8};

/// A message without a mark shows no more of the pattern than this many bytes.
const LONGEST_SHOWN: usize = 127;
/// Each warning holds the whole pattern, so their number is limited.
const MAX_WARNINGS: usize = 100;

impl Parser<'_> {
    pub(super) fn fail<T>(&self, message: &str) -> Parsed<T> {
        self.fail_at(self.pos, &[message])
    }

    pub(super) fn fail_at<T>(&self, pos: usize, message: &[&str]) -> Parsed<T> {
        Err(self.marked_error(pos, message))
    }

    #[cold]
    pub(super) fn marked_error(&self, pos: usize, message: &[&str]) -> Error {
        Error::new(&[&self.marked(pos, message)], self.utf8)
    }

    pub(super) fn fail_unmarked<T>(&self, message: &str) -> Parsed<T> {
        Err(Error::new(&[&self.unmarked(message)], self.utf8))
    }

    /// Refuses what perl would accept.
    pub(super) fn unsupported<T>(&self, message: &str) -> Parsed<T> {
        let mut error = self.marked_error(self.pos, &[message]);
        error.is_unsupported = true;
        Err(error)
    }

    pub(super) fn warn(&mut self, message: &[&str]) {
        self.warn_at(Category::Regexp, self.pos, message);
    }

    #[cold]
    pub(super) fn warn_at(&mut self, category: Category, pos: usize, message: &[&str]) {
        if self.pattern.warnings.len() < MAX_WARNINGS {
            self.pattern.warnings.push(Warning { category, message: self.marked(pos, message) });
        }
    }

    #[cold]
    pub(super) fn warn_unmarked(&mut self, message: &str) {
        self.pattern.warnings.push(Warning { category: Category::Regexp, message: self.unmarked(message) });
    }

    fn marked(&self, pos: usize, message: &[&str]) -> Vec<u8> {
        let codes: Vec<u32> = message.iter().flat_map(|part| part.chars()).map(u32::from).collect();
        let message = utf8::encode(&codes, self.utf8).unwrap_or_default();
        let (before, after) = self.source.split_at(pos.min(self.source.len()));
        [&message[..], b" in regex; marked by <-- HERE in m/", before, b" <-- HERE ", after, b"/"].concat()
    }

    #[cold]
    fn unmarked(&self, message: &str) -> Vec<u8> {
        let cut =
            utf8::previous(self.source, LONGEST_SHOWN - 9, self.utf8).filter(|_| self.source.len() > LONGEST_SHOWN);
        let (shown, end): (_, &[u8]) = cut.map_or((self.source, b"/"), |cut| (&self.source[..cut], b".../"));
        [message.as_bytes(), b" in regex m/", shown, end].concat()
    }
}
