//! Where a handle stands on its page, which `write` moves on and `close` resets.

use core::cell::Cell;
use libprt::{Glob, Str, value::Mutable};

pub struct Page {
    /// `$%`
    pub number: Cell<i64>,
    /// `$=`
    pub length: Cell<i64>,
    /// `$-`
    pub lines_left: Cell<i64>,
    /// What `$~` and `$^` were set to, and the globs that those names meant.
    pub formats: [Mutable<Option<(Str, Glob)>>; 2],
}

impl Default for Page {
    fn default() -> Self {
        Self { number: Cell::new(0), length: Cell::new(60), lines_left: Cell::new(0), formats: Default::default() }
    }
}

impl Page {
    pub fn restart(&self) {
        self.number.set(0);
        self.lines_left.set(self.length.get());
    }
}
