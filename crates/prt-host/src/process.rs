//! The running process, as an interpreter sees it: arguments, environment, stack and standard error.

use alloc::{boxed::Box, vec::Vec};
use core::ffi::{CStr, c_char};
use libprt::{Host, Interp, Scalar};

/// A list of C strings that ends in a null pointer.
pub type Words = *const *const c_char;

/// The stack that is not the interpreter's to count on: the deepest op, and what lies above `main`.
const STACK_RESERVE: usize = 2 << 20;
/// What an unlimited stack is taken to hold.
const STACK_CEILING: usize = 1 << 30;

/// What the process was started with.
pub struct Process {
    pub name: &'static [u8],
    pub args: Vec<&'static [u8]>,
    /// Each is `NAME=value`.
    pub environment: Vec<&'static [u8]>,
}

impl Process {
    /// # Safety
    /// The lists must be those that C's `main` was given.
    pub unsafe fn new(args: Words, environment: Words) -> Self {
        // SAFETY: the caller vouches for both lists.
        let (mut args, environment) = unsafe { (words(args), words(environment).collect()) };
        Self { name: args.next().unwrap_or_default(), args: args.collect(), environment }
    }

    pub fn variable(&self, name: &str) -> Option<&'static [u8]> {
        self.environment.iter().find_map(|entry| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"="))
    }

    /// An interpreter for this thread, with no groups yet, whose `$^X`, `$0` and `@ARGV` are as given.
    pub fn interpreter(&self, perl: &[u8], script: &[u8], args: &[&[u8]]) -> Box<Interp> {
        let mut ip = Interp::new(Host { write_error, stack_bytes: stack_budget(main_stack_bytes()) });
        ip.set_invocation(script, args, &self.environment);
        ip.glob("\x18").replace_scalar(Scalar::new(perl.into()));
        ip
    }
}

/// # Safety
/// `list` and its strings must last as long as the process.
unsafe fn words(list: Words) -> impl Iterator<Item = &'static [u8]> {
    // SAFETY: the walk stops at the null pointer, and each entry before it is a C string.
    (0..).map_while(move |at| unsafe { list.add(at).read().as_ref().map(|word| CStr::from_ptr(word).to_bytes()) })
}

/// How much of a stack of `total` bytes an interpreter may use.
pub fn stack_budget(total: usize) -> usize {
    let total = total.min(STACK_CEILING);
    total.saturating_sub(STACK_RESERVE).max(total / 4)
}

fn main_stack_bytes() -> usize {
    let mut limit = libc::rlimit { rlim_cur: 8 << 20, rlim_max: 0 };
    // SAFETY: `limit` is writable, and keeps the usual size if the call fails.
    unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) };
    limit.rlim_cur as usize
}

/// The path of the running executable, where `/proc` is mounted.
pub fn executable() -> Option<Vec<u8>> {
    let mut path = [0u8; libc::PATH_MAX as usize];
    // SAFETY: at most the buffer's length is written.
    let len = unsafe { libc::readlink(c"/proc/self/exe".as_ptr(), path.as_mut_ptr().cast(), path.len()) };
    path.get(..usize::try_from(len).ok()?).map(Vec::from)
}

pub fn write_error(message: &[u8]) {
    // There is nowhere left to report a failure.
    let _ = prt_os::write_all(libc::STDERR_FILENO, message);
}

/// Ends a bare runtime after a bug in prt.
#[cold]
pub fn abort() -> ! {
    write_error(b"panic: an internal error in the prt runtime. Run the program's source with prt to see where.\n");
    // SAFETY: `abort` has no preconditions.
    unsafe { libc::abort() }
}
