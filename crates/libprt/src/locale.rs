//! What `use locale` asks of the C library. A locale's characters are either UTF-8 or, as in the C locale, ASCII.

use crate::Interp;
use core::ffi::CStr;

impl Interp {
    /// Takes the locale from the environment, unless that is done. Programs that never ask are spared the cost.
    pub fn adopt_locale(&mut self) {
        if !core::mem::replace(&mut self.has_locale, true) {
            // SAFETY: the names are C strings. Numbers go through the C library, and must keep their point.
            unsafe {
                libc::setlocale(libc::LC_ALL, c"".as_ptr());
                libc::setlocale(libc::LC_NUMERIC, c"C".as_ptr());
            }
        }
    }

    pub fn is_locale_utf8(&mut self) -> bool {
        self.adopt_locale();
        // SAFETY: the result is a C string, which lasts until the locale changes.
        unsafe { CStr::from_ptr(libc::nl_langinfo(libc::CODESET)) == c"UTF-8" }
    }
}
