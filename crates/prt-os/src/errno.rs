//! Failures of system calls, and how they reach `$!`.

use crate::{CText, c_bytes};
use core::fmt;
use libprt::{Args, Interp, Res, Str, Value, Warning};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub i32);

/// The outcome of a system call.
pub type Os<T> = Result<T, Errno>;

impl Errno {
    pub const BAD_HANDLE: Self = Self(libc::EBADF);
    pub const INTERRUPTED: Self = Self(libc::EINTR);
    pub const INVALID: Self = Self(libc::EINVAL);
    pub const NOT_FOUND: Self = Self(libc::ENOENT);

    /// What the C library last reported.
    pub fn last() -> Self {
        // SAFETY: each thread has a valid `errno`.
        Self(unsafe { *libc::__errno_location() })
    }

    /// Forgets that, ahead of a call whose result alone cannot show a failure.
    pub fn clear() {
        // SAFETY: as for `last`.
        unsafe { *libc::__errno_location() = 0 }
    }
}

impl fmt::Display for Errno {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: `strerror` gives a C string for any number.
        unsafe { c_bytes(libc::strerror(self.0)) }.describe().fmt(f)
    }
}

/// The result of a call that is negative when it fails.
#[inline]
pub fn check<T: Default + PartialOrd>(result: T) -> Os<T> {
    if result < T::default() { Err(Errno::last()) } else { Ok(result) }
}

/// The interpreter, as an op that makes system calls needs it.
pub trait OsInterp {
    /// The result, or `None` after setting `$!`.
    fn settle<T>(&mut self, outcome: Os<T>) -> Option<T>;

    /// Whether it worked, as a value. A failure sets `$!`.
    fn succeeded<T>(&mut self, outcome: Os<T>) -> Value {
        self.settle(outcome).is_some().into()
    }

    /// The result, or undef after setting `$!`.
    fn or_undef<T: Into<Value>>(&mut self, outcome: Os<T>) -> Value {
        self.settle(outcome).into()
    }

    /// The same, with a zero that is true.
    fn or_undef_with_true_zero(&mut self, outcome: Os<i64>) -> Value {
        self.or_undef(outcome.map(|result| if result == 0 { "0 but true".into() } else { Value::from(result) }))
    }

    /// Repeats `call` until no signal interrupts it, running the handlers in between.
    fn restarting<T>(&mut self, call: impl FnMut() -> Os<T>) -> Res<Os<T>>;

    /// An argument for a C `int`, which wraps as it does in C.
    fn arg_c_int(&mut self, args: Args, index: usize) -> Res<i32>;

    /// An argument that must be bytes. `user` dies of a wide character.
    fn arg_bytes(&mut self, args: Args, index: usize, user: &str) -> Res<Str>;

    /// A file name for `user`. One that holds a NUL warns, and names no file.
    fn path(&mut self, name: &Value, user: &str) -> Res<Os<CText>>;

    fn arg_path(&mut self, args: Args, index: usize, user: &str) -> Res<Os<CText>>;

    /// The value of a global scalar.
    fn global(&mut self, name: &str) -> Res<Value>;

    fn set_global(&mut self, name: &str, value: Value) -> Res<()>;

    /// Sets `$?` and `${^CHILD_ERROR_NATIVE}`.
    fn set_child_status(&mut self, status: i32) -> Res<()>;

    /// What `%ENV` holds under `name`.
    fn environment_variable(&mut self, name: &str) -> Res<Option<Str>>;

    /// What the running statement's `%^H` holds under `name`.
    fn hint(&mut self, name: &str) -> Option<Str>;
}

impl OsInterp for Interp {
    #[inline]
    fn settle<T>(&mut self, outcome: Os<T>) -> Option<T> {
        outcome.inspect_err(|errno| self.errno = errno.0).ok()
    }

    fn restarting<T>(&mut self, mut call: impl FnMut() -> Os<T>) -> Res<Os<T>> {
        loop {
            match call() {
                Err(Errno::INTERRUPTED) => self.poll()?,
                outcome => return Ok(outcome),
            }
        }
    }

    #[inline(never)]
    fn arg_c_int(&mut self, args: Args, index: usize) -> Res<i32> {
        Ok(self.arg_number(args, index)?.to_int() as i32)
    }

    fn arg_bytes(&mut self, args: Args, index: usize, user: &str) -> Res<Str> {
        let mut text = self.arg_str(args, index)?;
        if !text.downgrade() {
            libprt::die!(self, "Wide character in {user}");
        }
        Ok(text)
    }

    fn path(&mut self, name: &Value, user: &str) -> Res<Os<CText>> {
        let name = self.string(name)?;
        let bytes = name.bytes().strip_suffix(b"\0").unwrap_or(name.bytes());
        if let Some(at) = bytes.iter().position(|&byte| byte == 0) {
            let (before, after) = (name.slice(0..at), name.slice(at + 1..bytes.len()));
            self.warn(
                Warning::Syscalls,
                format_args!("Invalid \\0 character in pathname for {user}: {before}\\0{after}"),
            )?;
            return Ok(Err(Errno::NOT_FOUND));
        }
        Ok(Ok(CText::new(bytes)))
    }

    #[inline(never)]
    fn arg_path(&mut self, args: Args, index: usize, user: &str) -> Res<Os<CText>> {
        self.path(&self.arg(args, index), user)
    }

    #[inline(never)]
    fn global(&mut self, name: &str) -> Res<Value> {
        let cell = self.glob(name).scalar();
        self.get(&cell)
    }

    #[inline(never)]
    fn set_global(&mut self, name: &str, value: Value) -> Res<()> {
        let cell = self.glob(name).scalar();
        self.set(&cell, value)
    }

    fn set_child_status(&mut self, status: i32) -> Res<()> {
        self.set_global("\x03HILD_ERROR_NATIVE", status.into())?;
        self.set_global("?", status.into())
    }

    fn environment_variable(&mut self, name: &str) -> Res<Option<Str>> {
        let variables = self.glob("ENV").hash();
        let value = self.hash_get(&variables, &name.into())?;
        if value.is_undef() { Ok(None) } else { self.string(&value).map(Some) }
    }

    fn hint(&mut self, name: &str) -> Option<Str> {
        let hints = self.context().pragmas.hash.clone()?;
        let value = self.hash_get(&hints, &name.into()).ok()?;
        value.as_str().cloned()
    }
}
