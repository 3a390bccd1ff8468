//! What is wrong or doubtful in a pattern, and why a search did not finish.

use alloc::vec::Vec;
use core::fmt;

/// A faulty pattern, in perl's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: Vec<u8>,
    utf8: bool,
    /// Perl accepts the pattern, but this engine cannot.
    pub is_unsupported: bool,
}

impl Error {
    pub(crate) fn new(parts: &[&[u8]], utf8: bool) -> Self {
        Self { message: parts.concat(), utf8, is_unsupported: false }
    }

    /// The message, in the pattern's encoding and without the ` at FILE line N.` that `die` adds.
    pub fn message(&self) -> &[u8] {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&crate::utf8::to_string(&self.message, self.utf8))
    }
}

impl core::error::Error for Error {}

/// Something doubtful in a pattern that compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub category: Category,
    /// As [`Error::message`].
    pub message: Vec<u8>,
}

/// The category of `use warnings` that a [`Warning`] is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Regexp,
    Digit,
    Syntax,
    VariableLookbehind,
}

/// A search that ended with neither a match nor a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupted {
    /// The host asked to stop, and keeps the reason.
    Host,
    InfiniteRecursion,
    /// `(??{ })` patterns nested past the limit.
    TooDeep,
    /// The pattern needs a service that the host lacks.
    Unsupported,
}

impl Interrupted {
    pub fn message(self) -> &'static str {
        match self {
            Self::Host => "Pattern match interrupted",
            Self::InfiniteRecursion => "Infinite recursion in regex",
            Self::TooDeep => "EVAL without pos change exceeded limit in regex",
            Self::Unsupported => "Code blocks, script runs and \\b{} in a regex are not supported here",
        }
    }
}
