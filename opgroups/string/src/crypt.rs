//! `crypt`, by way of the system's library, which is loaded only when a program calls it.

use crate::operand::take_str;
use core::ffi::{CStr, c_char, c_void};
use libprt::{Args, Interp, Res, Value, die};

type Crypt = unsafe extern "C" fn(*const c_char, *const c_char) -> *const c_char;

pub fn crypt(ip: &mut Interp, args: Args) -> Res<Value> {
    let (mut phrase, mut salt) = (take_str(ip, args, 0)?, take_str(ip, args, 1)?);
    if !phrase.downgrade() {
        die!(ip, "Wide character in crypt");
    }
    phrase.push_bytes(b"\0");
    salt.push_bytes(b"\0");
    // SAFETY: both names are C strings, and the library's `crypt` has this type. A null address is `None`.
    let function = unsafe {
        let library = libc::dlopen(c"libcrypt.so.1".as_ptr(), libc::RTLD_NOW);
        let address = if library.is_null() { library } else { libc::dlsym(library, c"crypt".as_ptr()) };
        core::mem::transmute::<*mut c_void, Option<Crypt>>(address)
    };
    let Some(function) = function else { die!(ip, "The crypt function needs libcrypt.so.1, which this system lacks") };
    // SAFETY: both end in a NUL, and the result is null or a C string, which is copied at once.
    Ok(unsafe {
        function(phrase.bytes().as_ptr().cast(), salt.bytes().as_ptr().cast())
            .as_ref()
            .map(|hash| CStr::from_ptr(hash).to_bytes())
    }
    .into())
}
