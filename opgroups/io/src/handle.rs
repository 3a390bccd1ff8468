//! A handle: what lasts from one `open` to the next, and the stream operations that need the interpreter.
//!
//! Invariant: the stream is never borrowed across a call that takes the interpreter.

use crate::{
    directory::Directory,
    in_place::Edit,
    layer_stack::{self, PerlLayer},
    state::State,
    stream::{Buffering, Device, Stream},
};
use alloc::{
    boxed::Box,
    rc::{Rc, Weak},
    vec::Vec,
};
use core::cell::{Cell, OnceCell, RefCell, RefMut};
use libprt::{Flags, Interp, Res, Scalar, Str, Warning};
use prt_os::{Errno, Os, OsInterp};

#[derive(Default)]
pub struct Handle {
    stream: RefCell<Stream>,
    /// The standard handle whose stream it uses instead, after it was opened on `-`.
    pub lender: Cell<Option<&'static Self>>,
    pub directory: RefCell<Option<Directory>>,
    /// `$.`
    pub records: Cell<i64>,
    /// `$|`
    pub autoflush: Cell<bool>,
    /// `<>` is part of the way through `@ARGV`.
    pub is_within_argv: Cell<bool>,
    /// Set once the state knows of it.
    pub state: OnceCell<Weak<State>>,
    /// It writes the replacement of a file that `$^I` is rewriting.
    pub edit: Cell<Option<Box<Edit>>>,
}

/// Given the next bytes of input, says how many of them end what is being read, or `None` to take all and go on.
pub type Measure<'a> = &'a mut dyn FnMut(&[u8]) -> Option<usize>;

impl Handle {
    #[inline]
    pub fn stream(&self) -> RefMut<'_, Stream> {
        self.lender.get().unwrap_or(self).stream.borrow_mut()
    }

    #[inline(never)]
    pub fn is_open(&self) -> bool {
        self.stream().is_open()
    }

    #[inline(never)]
    pub fn fd(&self) -> Os<i32> {
        self.layer().map_or_else(|| self.stream().fd(), |layer| layer.below.fd())
    }

    /// The layer on top, if that is written in Perl.
    #[inline(never)]
    pub fn layer(&self) -> Option<Rc<PerlLayer>> {
        if let Device::Layer(layer) = &self.stream().device { Some(layer.clone()) } else { None }
    }

    /// Appends raw input to `text` until `measure` or the input ends. Gives false after a failure, which sets `$!`.
    pub fn take(&self, ip: &mut Interp, text: &mut Str, measure: Measure) -> Res<bool> {
        let mut take_from = |bytes: &[u8]| {
            let end = if bytes.is_empty() { None } else { measure(bytes) };
            let bytes = &bytes[..end.unwrap_or(bytes.len())];
            if end.is_some() && text.is_empty() {
                *text = Str::new(bytes, false)
            } else {
                text.push_bytes(bytes)
            }
            (bytes.len(), end.is_some())
        };
        loop {
            let memory = {
                let mut stream = self.stream();
                let (count, is_complete) = take_from(stream.unread());
                stream.consume(count);
                if is_complete {
                    return Ok(true);
                }
                stream.memory()
            };
            if let Some((variable, position)) = memory {
                let content = memory_content(ip, &variable)?;
                let Some(content) = ip.settle(content) else { return Ok(false) };
                let (count, _) = take_from(content.bytes().get(position..).unwrap_or_default());
                self.stream().set_memory_position(position + count);
                return Ok(true);
            }
            match self.fill(ip)? {
                Some(true) => {}
                outcome => return Ok(outcome.is_some()),
            }
        }
    }

    #[inline(never)]
    fn fill(&self, ip: &mut Interp) -> Res<Option<bool>> {
        if let Some(layer) = self.layer() {
            let more = layer.call(ip, "_fill", &[])?;
            self.stream().push_back(more.describe().bytes());
            return Ok(Some(!more.is_undef()));
        }
        if self.fd() == Ok(libc::STDIN_FILENO) {
            // A prompt must show before the program waits for its answer.
            let stdout = &State::of(ip).standard[1];
            if stdout.stream().buffering == Buffering::Lines {
                stdout.flush(ip)?;
            }
        }
        let filled = ip.restarting(|| self.stream().fill())?;
        Ok(ip.settle(filled))
    }

    /// The next byte of input, which stays unread.
    pub fn peek(&self, ip: &mut Interp) -> Res<Option<u8>> {
        let (mut next, mut nothing) = (None, Str::EMPTY);
        self.take(ip, &mut nothing, &mut |bytes| {
            next = bytes.first().copied();
            Some(0)
        })?;
        Ok(next)
    }

    pub fn is_at_end(&self, ip: &mut Interp) -> Res<bool> {
        let (reads, errno) = (self.stream().access.reads, ip.errno);
        let is_at_end = !reads || self.peek(ip)?.is_none();
        ip.errno = errno;
        Ok(is_at_end)
    }

    /// Buffers `text` for the op `user`. Call [`Self::end_output`] after the last.
    #[inline]
    pub fn write(&self, ip: &mut Interp, text: &Str, user: &str) -> Res<bool> {
        if self.stream().try_write(text) { Ok(true) } else { self.encode_and_write(ip, text, user) }
    }

    #[inline(never)]
    fn encode_and_write(&self, ip: &mut Interp, text: &Str, user: &str) -> Res<bool> {
        let layers = self.stream().layers();
        let encoded = layers.encode(ip, text, user)?;
        let mut rest = encoded.bytes();
        while !rest.is_empty() {
            // A warning's or a signal's handler may have closed it meanwhile.
            let written = ip.restarting(|| {
                let mut stream = self.stream();
                if stream.access.writes { stream.write(rest) } else { Err(Errno::BAD_HANDLE) }
            })?;
            let Some(count) = ip.settle(written) else { return Ok(false) };
            rest = &rest[count..];
            if !rest.is_empty() {
                // A signal may have cut the write short, and the next one could block.
                ip.poll()?;
            }
        }
        Ok(true)
    }

    /// Flushes if `$|` or the kind of file calls for it. Gives whether all output so far has succeeded.
    #[inline]
    pub fn end_output(&self, ip: &mut Interp) -> Res<bool> {
        let (is_due, has_failed) = {
            let stream = self.stream();
            let is_due = match stream.buffering {
                Buffering::None => true,
                Buffering::Lines => memchr::memrchr(b'\n', stream.unwritten()).is_some(),
                Buffering::Full | Buffering::Undecided => false,
            };
            (is_due || self.autoflush.get(), stream.error.is_some())
        };
        Ok((!is_due || self.pass_on(ip, self.autoflush.get())?) && !has_failed)
    }

    /// Gives false after a failure, which sets `$!`.
    pub fn flush(&self, ip: &mut Interp) -> Res<bool> {
        self.pass_on(ip, true)
    }

    /// Writes the buffer to its descriptor, unless the stream is in use.
    pub fn flush_if_idle(&self) {
        if let Ok(mut stream) = self.stream.try_borrow_mut() {
            while stream.flush() == Err(Errno::INTERRUPTED) {}
        }
    }

    /// Empties the buffer. With `is_complete`, so do those below a layer.
    #[inline(never)]
    fn pass_on(&self, ip: &mut Interp, is_complete: bool) -> Res<bool> {
        if let Some(layer) = self.layer() {
            let mut output = Vec::new();
            self.stream().swap_output(&mut output);
            let raw = layer.call(ip, "_write", &[output.as_slice().into(), is_complete.into()])?;
            let is_written = !raw.is_undef() && layer.below.write(ip, &raw.describe(), "print")?;
            return Ok(is_written && if is_complete { layer.below.flush(ip)? } else { layer.below.end_output(ip)? });
        }
        let memory = self.stream().memory();
        let flushed = match memory {
            Some((variable, position)) => self.flush_to_memory(ip, &variable, position)?,
            None => ip.restarting(|| self.stream().flush())?,
        };
        Ok(ip.settle(flushed).is_some())
    }

    fn flush_to_memory(&self, ip: &mut Interp, variable: &Scalar, position: usize) -> Res<Os<()>> {
        let mut output = Vec::new();
        let appends = {
            let mut stream = self.stream();
            if stream.unwritten().is_empty() {
                return Ok(Ok(()));
            }
            stream.swap_output(&mut output);
            stream.access.appends
        };
        if !variable.has(Flags::MAGIC) && ip.get(variable)?.is_undef() {
            ip.set(variable, Str::EMPTY.into())?;
        }
        let end = ip.edit_string(variable, |content| {
            if (content.is_utf8() && !content.downgrade()) || position > Str::MAX_LEN {
                return Err(Errno::INVALID);
            }
            let start = if appends { content.len() } else { position };
            overwrite(content, start, &output);
            Ok(start + output.len())
        })?;
        if end.is_err() {
            refuse_wide(ip)?;
        }
        let mut stream = self.stream();
        if stream.unwritten().is_empty() {
            output.clear();
            stream.swap_output(&mut output);
        }
        Ok(stream.noting(end).map(|end| stream.set_memory_position(end)))
    }

    /// Closes it and waits for any child, whose status goes to `$?`. Gives false after setting `$!`.
    pub fn close(&self, ip: &mut Interp) -> Res<bool> {
        if !self.is_open() {
            ip.errno = libc::EBADF;
            return Ok(false);
        }
        self.flush(ip)?;
        if self.lender.take().is_some() {
            return Ok(true);
        }
        while layer_stack::pop(ip, self)? {}
        let (closed, child) = {
            let mut stream = self.stream();
            (stream.close(), stream.child.take())
        };
        if let Some(child) = child {
            let waited = ip.restarting(|| prt_os::wait_for(child, 0))?;
            let status = ip.settle(waited.map(|(_, status)| status));
            ip.set_child_status(status.unwrap_or(-1))?;
            if status.is_some() {
                ip.errno = 0;
            }
            return Ok(ip.settle(closed).is_some() && status == Some(0));
        }
        Ok(ip.settle(closed).is_some())
    }
}

/// Puts `bytes` at `start`, growing `content` with NULs if it is too short.
#[inline]
fn overwrite(content: &mut Str, start: usize, bytes: &[u8]) {
    if start >= content.len() {
        pad(content, start);
        return content.push_bytes(bytes);
    }
    let (within, beyond) = bytes.split_at(bytes.len().min(content.len() - start));
    content.bytes_mut()[start..start + within.len()].copy_from_slice(within);
    content.push_bytes(beyond);
}

/// Appends NULs until `text` has `len` bytes.
#[inline(never)]
pub fn pad(text: &mut Str, len: usize) {
    text.push_repeated(0, len.saturating_sub(text.len()));
}

/// The bytes of an in-memory file.
pub fn memory_content(ip: &mut Interp, variable: &Scalar) -> Res<Os<Str>> {
    let value = ip.get(variable)?;
    let mut content = if value.is_undef() { Str::EMPTY } else { ip.string(&value)? };
    if content.is_utf8() {
        if !content.downgrade() {
            refuse_wide(ip)?;
            return Ok(Err(Errno::INVALID));
        }
        if value.as_str().is_some() && !variable.has(Flags::READ_ONLY | Flags::MAGIC) {
            ip.set(variable, content.clone().into())?;
        }
    }
    Ok(Ok(content))
}

#[cold]
fn refuse_wide(ip: &mut Interp) -> Res<()> {
    if !ip.is_warning_on(Warning::Utf8) {
        return Ok(());
    }
    ip.warn_with("Strings with code points over 0xFF may not be mapped into in-memory file handles\n".into())
}
