//! Setting the group up, and what it does for the core and for other groups.

use crate::{
    ffi::{self, Control},
    in_place, layer_stack, modules, open, read,
    state::State,
    stream::{Access, Buffering, Device, Stream},
    target::Target,
};
use alloc::{boxed::Box, format, rc::Rc, vec};
use libprt::{Glob, Interp, IoService, Op, Res, Scalar, Str, Value, Want, bytecode::HintBits};
use prt_os::{CText, Compact, Errno, Fd, OsInterp};

static SERVICE: IoService = IoService {
    write_error,
    input_position,
    open_data,
    flush_all,
    last_flush,
    finish,
    adopt_socket,
    selected,
    write_formatted,
    is_utf8,
    descriptor,
};

pub fn install(ip: &mut Interp) -> Res<()> {
    prt_os::bundled::locate_program(ip);
    let state = State::of(ip);
    for (number, handle) in (0..).zip(state.standard) {
        // One that the program was started without gets a stand-in that refuses writes, so that lost output is reported
        // and the first file that the program opens does not take its number.
        let given = ffi::control(number, Control::GetFlags, 0).and_then(|_| Fd::adopt(number));
        let Ok(fd) = given.or_else(|_| ffi::open(&CText::new(b"/dev/null"), libc::O_RDONLY, 0)) else { continue };
        let access = if number == libc::STDIN_FILENO { Access::READ } else { Access::WRITE };
        let mut stream = Stream::new(Device::Descriptor(Rc::new(fd)), access);
        if number == libc::STDERR_FILENO {
            stream.buffering = Buffering::None;
        }
        *handle.stream() = stream;
        state.register(handle);
    }
    ip.define_natives(modules::BUILT_IN);
    ip.add_shortcut(Op::Readline, read::buffered_line);
    ip.services.io = Some(&SERVICE);
    Ok(())
}

fn write_error(ip: &mut Interp, message: &Str) -> Res<()> {
    let state = State::of(ip);
    let target = Target::of_glob(state.stderr.clone());
    if target.is_tied() {
        return target.call(ip, "PRINT", vec![message.clone().into()], Want::Scalar).map(drop);
    }
    let handle = if target.handle.is_open() { &target.handle } else { &state.standard[2] };
    let (mut message, errno) = (message.clone(), ip.errno);
    let is_utf8 = handle.stream().layers().utf8;
    if !is_utf8 && !message.downgrade() {
        message.set_utf8(false);
        // The warning's own place could be as wide, and then it would never end.
        if ip.place().bytes().is_ascii() && !ip.context().file.is_empty() {
            ip.warn(libprt::Warning::Utf8, format_args!("Wide character in warn"))?;
        }
    }
    handle.write(ip, &message, "warn")?;
    handle.flush(ip)?;
    ip.errno = errno;
    Ok(())
}

fn input_position(ip: &mut Interp) -> Option<Str> {
    let state = State::of(ip);
    let count = state.last_read.records(ip).filter(|&count| count != 0)?;
    let name = Some(state.last_read.name()).filter(|name| name.bytes() != b"ARGV").unwrap_or_default();
    let separator = ip.fetch(&state.record_separator.scalar()).ok()?;
    let unit = if separator.describe().bytes() == b"\n" { "line" } else { "chunk" };
    Some(format_args!(", <{name}> {unit} {count}").into())
}

/// The handle is on the source file itself, as programs that `seek` or `flock` it expect, if that still ends in `text`.
fn open_data(ip: &mut Interp, glob: &Glob, text: &[u8], source: &Str) -> Res<()> {
    let file = ffi::open(&CText::new(source.bytes()), libc::O_NONBLOCK, 0).ok().filter(|fd| {
        let start = ffi::lseek(fd.number(), -(text.len() as i64), libc::SEEK_END);
        start > 0 && ffi::read_at(fd.number(), &mut vec![0; text.len()], start) == Ok(text)
    });
    let device = file.map_or_else(
        || Device::Memory { variable: Scalar::new(text.into()), position: 0 },
        |fd| Device::Descriptor(Rc::new(fd)),
    );
    let (target, layers) =
        (Target::vivified(ip, glob), if ip.compiling.hints.bits.contains(HintBits::UTF8) { "utf8" } else { "" });
    open::attach(ip, &target, Stream::new(device, Access::READ), &layers.into()).map(drop)
}

fn flush_all(ip: &mut Interp) -> Res<()> {
    let errno = ip.errno;
    for handle in State::of(ip).handles() {
        // The stream remembers a failure, for its `close` to report.
        if handle.fd().is_ok() && handle.stream().access.writes {
            handle.flush(ip)?;
        }
        handle.stream().give_back_input();
    }
    ip.errno = errno;
    Ok(())
}

fn last_flush(ip: &mut Interp) -> &'static dyn Fn() {
    let state = State::of(ip);
    Box::leak(Box::new(move || state.flush_without_memory()))
}

fn finish(ip: &mut Interp) -> bool {
    let is_success = ip.global("?").is_ok_and(|status| status.truth() == Some(false));
    let (state, mut edited) = (State::of(ip), true);
    for handle in state.handles() {
        let mut outcome = in_place::finish(ip, &handle, is_success);
        while outcome.is_ok() && handle.layer().is_some() {
            outcome = layer_stack::pop(ip, &handle).map(drop);
        }
        edited &= ip.conclude(outcome).is_none();
    }
    let [_, stdout, stderr] = state.standard;
    let had_output = !stdout.stream().unwritten().is_empty();
    let flushed = flush_all(ip);
    edited &= ip.conclude(flushed).is_none();
    // Output that a descriptor would not take without blocking is lost too.
    let refused = (!stdout.stream().unwritten().is_empty()).then_some(Errno(libc::EAGAIN));
    let error = stdout.stream().error.take().filter(|_| had_output).or(refused);
    if let Some(errno) = error {
        let _ = prt_os::write(libc::STDERR_FILENO, format!("Unable to flush stdout: {errno}\n").as_bytes());
    }
    stderr.stream().error = None;
    // The newest first, since a child may hold the pipe of an older one open. The standard descriptors are the host's.
    for handle in state.handles().iter().rev() {
        let mut stream = handle.stream();
        if stream.child.is_some() || stream.fd().is_ok_and(|fd| fd > libc::STDERR_FILENO) {
            *stream = Stream::default();
        }
    }
    edited && error.is_none()
}

fn adopt_socket(ip: &mut Interp, glob: &Glob, fd: i32) -> Res<()> {
    let (target, Ok(fd)) = (Target::vivified(ip, glob), Fd::adopt(fd)) else { return Ok(()) };
    open::attach_descriptor(ip, &target, fd, Access::BOTH).map(drop)
}

fn descriptor(ip: &mut Interp, handle: &Value) -> Res<Option<i32>> {
    Ok(Target::of_value(ip, handle)?.fd().ok())
}

fn selected(ip: &mut Interp) -> Glob {
    State::of(ip).selected.get()
}

fn write_formatted(ip: &mut Interp, glob: &Glob, text: &Str) -> Res<bool> {
    let target = Target::of_glob(glob.clone());
    Ok(target.check_writable(ip, "write")?
        && target.handle.write(ip, text, "write")?
        && target.handle.end_output(ip)?)
}

fn is_utf8(ip: &mut Interp, handle: &Value) -> Res<bool> {
    Ok(Target::of_value(ip, handle)?.handle.stream().layers().utf8)
}
