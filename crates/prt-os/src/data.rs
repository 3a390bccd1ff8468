//! Strings and structures in the forms that C takes and gives.

use alloc::vec::Vec;
use core::{
    ffi::{CStr, c_char},
    marker::PhantomData,
    mem, ptr,
};
use libprt::{Args, Interp, Value, Want};

/// Bytes with a NUL after them. C sees them up to their first NUL.
#[derive(Clone)]
pub struct CText(Vec<u8>);

/// A C string, or null, for the parameter of a C function that is declared `safe`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct TextPointer<'a>(*const c_char, PhantomData<&'a CStr>);

impl CText {
    pub fn new(bytes: &[u8]) -> Self {
        Self::joined(&[bytes])
    }

    #[inline(never)]
    pub fn joined(parts: &[&[u8]]) -> Self {
        let mut bytes = Vec::with_capacity(parts.iter().map(|part| part.len()).sum::<usize>() + 1);
        parts.iter().for_each(|part| bytes.extend_from_slice(part));
        bytes.push(0);
        Self(bytes)
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.split_last().map_or(&[], |(_, bytes)| bytes)
    }

    pub fn pointer(&self) -> TextPointer<'_> {
        TextPointer(self.as_ptr(), PhantomData)
    }

    pub fn as_ptr(&self) -> *const c_char {
        self.0.as_ptr().cast()
    }
}

impl TextPointer<'_> {
    pub const NULL: Self = Self(ptr::null(), PhantomData);
}

impl<'a> From<&'a CStr> for TextPointer<'a> {
    fn from(text: &'a CStr) -> Self {
        Self(text.as_ptr(), PhantomData)
    }
}

/// A copy of a C string, or undef for null.
///
/// # Safety
/// `text` must be null or end in a NUL.
pub unsafe fn c_bytes(text: *const c_char) -> Value {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes()).into()
}

/// The strings of a C list, joined by spaces.
///
/// # Safety
/// `list` must point to C strings, and then a null.
pub unsafe fn c_list(list: *mut *mut c_char) -> Value {
    // SAFETY: the caller's promise; the walk stops at the null.
    let words =
        (0..).map_while(|index| unsafe { list.add(index).read_unaligned().as_ref().map(|word| CStr::from_ptr(word)) });
    words.map(CStr::to_bytes).collect::<Vec<_>>().join(&b' ').as_slice().into()
}

/// A C structure that starts out as zeros.
///
/// # Safety
/// Any bytes must make a valid value of the type.
pub unsafe trait Plain: Sized {
    fn zeroed() -> Self {
        // SAFETY: the trait's promise.
        unsafe { mem::zeroed() }
    }

    /// The structure at the start of `bytes`, padded with zeros if they are too few.
    fn from_bytes(bytes: &[u8]) -> Self {
        let mut value = Self::zeroed();
        // SAFETY: the trait's promise, and the count fits both sides.
        unsafe { ptr::copy(bytes.as_ptr(), (&raw mut value).cast(), bytes.len().min(size_of::<Self>())) };
        value
    }
}

macro_rules! plain {
    ($($type:ident)*) => {$(
        // SAFETY: it holds only numbers and raw pointers.
        unsafe impl Plain for libc::$type {}
    )*};
}
plain!(addrinfo sockaddr_storage sigaction sigset_t stat timespec timeval itimerval termios tm tms utsname);

/// What a lookup in a system database gives: all the fields of the entry, or outside list context, field `single`.
pub fn give_entry(
    ip: &mut Interp,
    args: Args,
    fields: Option<impl IntoIterator<Item = Value>>,
    single: usize,
) -> Value {
    let mut fields = fields.into_iter().flatten();
    if args.want == Want::List { ip.push_all(fields) } else { fields.nth(single).into() }
}
