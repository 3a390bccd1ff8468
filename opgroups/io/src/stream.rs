//! One open file and its buffers, as raw bytes.
//!
//! Invariants:
//! - Nothing here runs Perl code, and a call that a signal interrupts can be repeated without losing a byte.
//! - A file that can seek never has both unread input and unwritten output.

use crate::{ffi, layer_stack::PerlLayer, layers::Layers};
use alloc::{format, rc::Rc, vec::Vec};
use core::ptr;
use libprt::{Scalar, Str};
use prt_os::{Errno, Fd, Os, check};

/// Buffers start at perl's size, so that output to pipes and terminals appears when it would under perl.
const SMALL_BUFFER: usize = 8 << 10;
/// A buffer grows to this while a regular file is read or written from end to end.
const LARGE_BUFFER: usize = 64 << 10;

#[derive(Default)]
pub enum Device {
    #[default]
    Unopened,
    Closed,
    Descriptor(Rc<Fd>),
    Memory {
        variable: Scalar,
        position: usize,
    },
    Layer(Rc<PerlLayer>),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
    pub appends: bool,
}

impl Access {
    pub const READ: Self = Self { reads: true, writes: false, appends: false };
    pub const WRITE: Self = Self { reads: false, writes: true, appends: false };
    pub const BOTH: Self = Self { reads: true, writes: true, appends: false };
}

/// When output is written, apart from when the buffer is full.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Buffering {
    /// To be decided at the first write, by whether this is a terminal.
    #[default]
    Undecided,
    Full,
    Lines,
    None,
}

#[derive(Default)]
pub struct Stream {
    pub device: Device,
    pub access: Access,
    pub buffering: Buffering,
    /// The first failure since the last `clearerr`.
    pub error: Option<Errno>,
    /// The process at the other end of a piped `open`.
    pub child: Option<i32>,
    /// What messages call it.
    pub name: Str,
    /// Whether `readline` has given anything since it was opened.
    pub has_given_record: bool,
    layers: Layers,
    input: Vec<u8>,
    consumed: usize,
    /// The file's position after `input`, once `tell` has asked for it.
    input_end: Option<i64>,
    output: Vec<u8>,
    /// How long `output` may get without a closer look. Zero unless bytes go in as they are.
    output_limit: usize,
    /// How often the buffers have doubled.
    growth: u8,
    is_regular: Option<bool>,
}

impl Stream {
    pub fn new(device: Device, access: Access) -> Self {
        let mut stream = Self::default();
        if matches!(device, Device::Memory { .. }) {
            stream.buffering = Buffering::None;
        }
        (stream.device, stream.access) = (device, access);
        stream
    }

    pub fn is_open(&self) -> bool {
        !matches!(self.device, Device::Unopened | Device::Closed)
    }

    pub fn descriptor(&self) -> Option<&Rc<Fd>> {
        if let Device::Descriptor(fd) = &self.device { Some(fd) } else { None }
    }

    pub fn fd(&self) -> Os<i32> {
        self.descriptor().map(|fd| fd.number()).ok_or(Errno::BAD_HANDLE)
    }

    /// The variable of an in-memory file, and the position in it.
    #[inline]
    pub fn memory(&self) -> Option<(Scalar, usize)> {
        if let Device::Memory { variable, position } = &self.device {
            Some((variable.clone(), *position))
        } else {
            None
        }
    }

    #[inline]
    pub fn set_memory_position(&mut self, new: usize) {
        if let Device::Memory { position, .. } = &mut self.device {
            *position = new;
        }
    }

    #[inline]
    pub fn layers(&self) -> Layers {
        self.layers
    }

    pub fn set_layers(&mut self, layers: Layers) {
        (self.layers, self.output_limit) = (layers, 0);
    }

    fn buffer_size(&self) -> usize {
        SMALL_BUFFER << self.growth
    }

    fn grow_buffers(&mut self) {
        let fd = self.fd();
        let is_regular = || fd.and_then(ffi::fstat).is_ok_and(|status| ffi::is_kind(&status, libc::S_IFREG));
        if self.buffer_size() < LARGE_BUFFER && *self.is_regular.get_or_insert_with(is_regular) {
            self.growth += 1;
        }
    }

    /// Remembers a failure, unless trying again may help.
    pub fn noting<T>(&mut self, outcome: Os<T>) -> Os<T> {
        outcome.inspect_err(|&errno| {
            if !matches!(errno.0, libc::EINTR | libc::EAGAIN) {
                self.error.get_or_insert(errno);
            }
        })
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        self.input.get(self.consumed..).unwrap_or_default()
    }

    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.consumed += count;
    }

    pub fn push_back(&mut self, bytes: &[u8]) {
        self.input = [bytes, self.unread()].concat();
        (self.consumed, self.output_limit, self.input_end) = (0, 0, None);
    }

    /// Reads more input, unless some is still unread. Gives false at the end of the file.
    pub fn fill(&mut self) -> Os<bool> {
        if !self.unread().is_empty() {
            return Ok(true);
        }
        self.stop_writing()?;
        if self.input.len() == self.buffer_size() {
            self.grow_buffers();
        }
        self.drop_input();
        let size = self.buffer_size();
        let count = prt_os::read(self.fd()?, &mut self.input, size);
        self.noting(count).map(|count| count > 0)
    }

    pub fn drop_input(&mut self) {
        self.input.clear();
        (self.consumed, self.input_end) = (0, None);
    }

    /// Moves the file's position back over what was read ahead, where the file allows that.
    pub fn give_back_input(&mut self) {
        let unread = self.unread().len();
        if unread > 0 && self.fd().is_ok_and(|fd| ffi::lseek(fd, -(unread as i64), libc::SEEK_CUR) >= 0) {
            self.drop_input();
        }
    }

    #[inline(always)]
    pub fn takes_output_as_it_is(&self) -> bool {
        self.output_limit > 0
    }

    /// Buffers `text` if that is all there is to do.
    #[inline(never)]
    pub fn try_write(&mut self, text: &Str) -> bool {
        if text.is_utf8() != self.layers.utf8 {
            return self.try_write_converted(text);
        }
        let Some(padded) = text.padded() else { return self.try_append(text.bytes()) };
        let Some(end) = self.room_for(padded.len()) else { return self.try_append(text.bytes()) };
        // SAFETY: there is room for all 16 bytes, of which the string's own become part of the output.
        unsafe {
            end.cast::<[u8; 16]>().write(padded);
            self.output.set_len(self.output.len() + text.len());
        }
        true
    }

    #[inline(never)]
    fn try_write_converted(&mut self, text: &Str) -> bool {
        if text.bytes().is_ascii() {
            return self.try_append(text.bytes());
        }
        let fits = self.layers.utf8 && self.room_for(2 * text.len()).is_some();
        if fits {
            libprt::bytecode::utf8::upgrade(text.bytes(), &mut self.output);
        }
        fits
    }

    #[inline(never)]
    fn try_append(&mut self, bytes: &[u8]) -> bool {
        let Some(end) = self.room_for(bytes.len()) else { return false };
        // SAFETY: there is room for the bytes, which lie outside the vector.
        unsafe {
            self.output.set_len(self.output.len() + bytes.len());
            end.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        true
    }

    /// The end of the output, if `len` more bytes can go there without a closer look.
    #[inline(always)]
    fn room_for(&mut self, len: usize) -> Option<*mut u8> {
        let (start, end) = (self.output.len(), self.output.len() + len);
        if end < self.output_limit && end <= self.output.capacity() {
            Some(self.output.as_mut_ptr().wrapping_add(start))
        } else {
            None
        }
    }

    /// Forgets all but the first `len` bytes of the output.
    pub fn take_back_output(&mut self, len: usize) {
        self.output.truncate(len);
    }

    /// Ends one `print`, if that takes neither a system call nor Perl code.
    #[inline(always)]
    pub fn try_end_output(&mut self, autoflush: bool) -> bool {
        self.error.is_none() && if self.buffering == Buffering::Full { !autoflush } else { self.try_append_to_memory() }
    }

    #[inline(never)]
    fn try_append_to_memory(&mut self) -> bool {
        let Device::Memory { variable, position } = &mut self.device else { return false };
        let output = &mut self.output;
        let append = |content: &mut Str| {
            (content.len() == *position && !content.is_utf8()).then(|| {
                content.push_bytes(output);
                *position += output.len();
                output.clear();
            })
        };
        variable.edit_text(append).flatten().is_some()
    }

    /// Takes what `measure` chooses from the front of the input, if that is at hand. It gives `None` to take nothing.
    #[inline(always)]
    pub fn try_take(&mut self, measure: impl FnOnce(&[u8]) -> Option<usize>) -> Option<Str> {
        let (rest, position) = match &mut self.device {
            Device::Memory { variable, position } if self.input.is_empty() && self.access.reads => {
                let content =
                    variable.edit_text(|content| (!content.is_utf8()).then(|| ptr::from_ref(content.bytes())))??;
                // SAFETY: nothing can change the variable before this returns, since `measure` sees only bytes.
                (unsafe { &*content }.get(*position..)?, position)
            }
            _ => (self.input.get(self.consumed..)?, &mut self.consumed),
        };
        let taken = rest.get(..measure(rest)?)?;
        *position += taken.len();
        Some(Str::new(taken, false))
    }

    /// Buffers as many of the encoded `bytes` as fit, after making room if there is none. Gives their count.
    pub fn write(&mut self, bytes: &[u8]) -> Os<usize> {
        if self.output_limit == 0 {
            self.give_back_input();
        }
        if self.buffering == Buffering::Undecided {
            self.buffering = if ffi::isatty(self.fd()?) == 1 { Buffering::Lines } else { Buffering::Full };
        }
        let is_memory = self.descriptor().is_none();
        if !is_memory && self.output.len() >= self.buffer_size() {
            self.flush()?;
            if self.fd()? > 2 {
                self.grow_buffers();
            }
        }
        let size = self.buffer_size();
        self.output_limit = if self.layers.translates_output() { 0 } else { size };
        if !is_memory && self.output.is_empty() && bytes.len() > size {
            let count = prt_os::write(self.fd()?, &bytes[..bytes.len() - bytes.len() % size]);
            return self.noting(count);
        }
        let count = if is_memory { bytes.len() } else { bytes.len().min(size - self.output.len()) };
        // `try_write` uses only the room that is there.
        self.output.reserve(count + self.output.len().min(size).max(256));
        self.output.extend_from_slice(&bytes[..count]);
        Ok(count)
    }

    #[inline]
    pub fn unwritten(&self) -> &[u8] {
        &self.output
    }

    /// Lends out the output of an in-memory file or a layer, for its handle to write.
    #[inline]
    pub fn swap_output(&mut self, other: &mut Vec<u8>) {
        core::mem::swap(&mut self.output, other);
    }

    /// Writes the output to the descriptor. What can never be written is dropped.
    pub fn flush(&mut self) -> Os<()> {
        if !self.output.is_empty() {
            let count = self.fd().and_then(|fd| prt_os::write(fd, &self.output));
            match self.noting(count) {
                // A signal may have cut the write short, and the next one could block.
                Ok(count) if count < self.output.len() => {
                    self.output.drain(..count);
                    return Err(Errno::INTERRUPTED);
                }
                Ok(_) => self.output.clear(),
                Err(errno @ Errno(libc::EINTR | libc::EAGAIN)) => return Err(errno),
                Err(errno) => {
                    self.output.clear();
                    return Err(errno);
                }
            }
        }
        Ok(())
    }

    fn stop_writing(&mut self) -> Os<()> {
        self.output_limit = 0;
        self.flush().or_else(|errno| if errno.0 == libc::EAGAIN { Ok(()) } else { Err(errno) })
    }

    pub fn tell(&mut self) -> Os<i64> {
        let position = match self.memory() {
            Some((_, position)) => position as i64,
            None if self.access.appends && !self.output.is_empty() => check(ffi::lseek(self.fd()?, 0, libc::SEEK_END))?,
            None => match self.input_end.filter(|_| !self.unread().is_empty()) {
                Some(end) => end,
                None => check(ffi::lseek(self.fd()?, 0, libc::SEEK_CUR))?,
            },
        };
        self.input_end = self.descriptor().and(Some(position)).filter(|_| !self.unread().is_empty());
        Ok(position + self.output.len() as i64 - self.unread().len() as i64)
    }

    /// `size` is that of an in-memory file.
    pub fn seek(&mut self, mut offset: i64, whence: i32, size: usize) -> Os<()> {
        self.stop_writing()?;
        if whence == libc::SEEK_CUR {
            offset = offset.saturating_sub(self.unread().len() as i64);
        }
        if let Some((_, position)) = self.memory() {
            let origin = [0, position, size].get(whence as usize).copied();
            let position = origin.and_then(|origin| usize::try_from(offset.checked_add(origin as i64)?).ok());
            self.set_memory_position(position.ok_or(Errno::INVALID)?);
        } else {
            check(ffi::lseek(self.fd()?, offset, whence))?;
        }
        self.drop_input();
        self.growth = 0;
        Ok(())
    }

    /// Flushes and closes it, leaving any child to the caller. Reports earlier failures too.
    pub fn close(&mut self) -> Os<()> {
        let flushed = loop {
            match self.flush() {
                Err(Errno::INTERRUPTED) => {}
                outcome => break outcome,
            }
        };
        self.give_back_input();
        self.drop_input();
        self.output.clear();
        (self.access, self.output_limit) = Default::default();
        let closed = match core::mem::replace(&mut self.device, Device::Closed) {
            Device::Descriptor(fd) => Rc::into_inner(fd).map_or(Ok(()), Fd::close),
            _ => Ok(()),
        };
        self.error.take().map_or(flushed.and(closed), Err)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.descriptor().is_none() {
            return;
        }
        let writes = self.access.writes;
        if let (Err(errno), true) = (self.close(), writes) {
            // No Perl code can run here, but output must not be lost in silence.
            let message = format!("Warning: unable to close filehandle {} properly: {errno}\n", self.name);
            let _ = prt_os::write(libc::STDERR_FILENO, message.as_bytes());
        }
        while self.child.is_some_and(|child| prt_os::wait_for(child, 0) == Err(Errno::INTERRUPTED)) {}
    }
}
