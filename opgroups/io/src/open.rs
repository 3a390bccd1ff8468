//! `open` in all its forms, `sysopen` and `pipe`.

use crate::{
    ffi::{self, Control},
    handle::{Handle, memory_content},
    layer_stack,
    state::State,
    stream::{Access, Buffering, Device, Stream},
    target::{Target, delegate_if_tied},
};
use alloc::{rc::Rc, vec::Vec};
use libprt::{Args, Flags, Group, Interp, Res, Scalar, Str, Value, Warning, die};
use prt_os::{Compact, Errno, Fd, Os, OsInterp};

/// Gives what an [`Os`] result holds, or returns its error from a function that gives `Res<Os<_>>`.
macro_rules! or_fail {
    ($outcome:expr) => {
        match $outcome {
            Ok(result) => result,
            Err(errno) => return Ok(Err(errno)),
        }
    };
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    File,
    Command,
    /// `&`: a copy of a descriptor.
    Duplicate,
    /// `&=`: the descriptor itself.
    Alias,
}

#[derive(Clone, Copy)]
struct Mode {
    source: Source,
    access: Access,
    /// Those for `open(2)` that the access does not imply.
    flags: i32,
}

impl Mode {
    const READ: Self = Self { source: Source::File, access: Access::READ, flags: 0 };
    const FROM_COMMAND: Self = Self { source: Source::Command, ..Self::READ };
    const TO_COMMAND: Self = Self { access: Access::WRITE, ..Self::FROM_COMMAND };

    /// The mode such as `+>>&` that `text` starts with, and the rest.
    fn parse(text: &[u8]) -> Option<(Self, &[u8])> {
        let (is_update, text) = text.strip_prefix(b"+").map_or((false, text), |rest| (true, rest));
        let (mut access, flags, rest) = match text {
            [b'<', rest @ ..] => (Access::READ, 0, rest),
            [b'>', b'>', rest @ ..] => {
                (Access { appends: true, ..Access::WRITE }, libc::O_CREAT | libc::O_APPEND, rest)
            }
            [b'>', rest @ ..] => (Access::WRITE, libc::O_CREAT | libc::O_TRUNC, rest),
            _ => return None,
        };
        access.reads |= is_update;
        access.writes |= is_update;
        let (source, rest) = match rest {
            [b'&', b'=', rest @ ..] => (Source::Alias, rest),
            [b'&', rest @ ..] => (Source::Duplicate, rest),
            _ => (Source::File, rest),
        };
        Some((Self { source, access, flags }, rest.trim_ascii_start()))
    }

    fn open_flags(self) -> i32 {
        self.flags
            | match (self.access.reads, self.access.writes) {
                (true, true) => libc::O_RDWR,
                (false, _) => libc::O_WRONLY,
                (true, false) => libc::O_RDONLY,
            }
    }
}

pub fn open(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = Target::to_open(ip, args, 0)?;
    delegate_if_tied!(ip, target, "OPEN", args);
    let spec = match &target.glob {
        Some(glob) if args.len() == 1 => ip.to_str(&glob.scalar().into_thing())?,
        _ => ip.operand_str(args, 1)?,
    };
    let operands = ip.take_args(args.skip(2));
    if operands.is_empty() {
        open_by_spec(ip, &target, spec.bytes())
    } else {
        open_with_mode(ip, &target, spec.bytes(), &operands)
    }
}

/// The two-argument form, in which one string holds the mode and what to open.
pub fn open_by_spec(ip: &mut Interp, target: &Target, spec: &[u8]) -> Res<Value> {
    let (mode, mut name) = match spec.trim_ascii() {
        b"-|" => (Mode::FROM_COMMAND, &b"-"[..]),
        [b'|', command @ .., b'|'] => {
            ip.warn(Warning::Pipe, format_args!("Can't open bidirectional pipe"))?;
            (Mode::TO_COMMAND, command)
        }
        [b'|', command @ ..] => (Mode::TO_COMMAND, command),
        trimmed => Mode::parse(trimmed).unwrap_or(match trimmed {
            [command @ .., b'|'] => (Mode::FROM_COMMAND, command),
            _ => (Mode::READ, trimmed),
        }),
    };
    name = name.trim_ascii();
    if mode.source == Source::File && name == b"-" {
        let standard = &State::of(ip).standard[usize::from(!mode.access.reads)];
        if !Rc::ptr_eq(standard, &target.handle) {
            prepare(ip, target)?;
            target.handle.lender.set(Some(standard));
        }
        return Ok(1.into());
    }
    let operand = [Value::from(name)];
    if matches!(mode.source, Source::Duplicate | Source::Alias)
        && !name.first().is_some_and(u8::is_ascii_digit)
        && Target::of_value(ip, &operand[0])?.io.is_none()
    {
        ip.errno = libc::EINVAL;
        return Ok(Value::UNDEF);
    }
    let only_forks = mode.source == Source::Command && name == b"-";
    let opened = open_as(ip, target, mode, b"", if only_forks { &[] } else { &operand })?;
    if opened.is_undef() && mode.access == Access::READ && spec.ends_with(b"\n") {
        ip.warn(Warning::Newline, format_args!("Unsuccessful open on filename containing newline"))?;
    }
    Ok(opened)
}

pub fn open_with_mode(ip: &mut Interp, target: &Target, spec: &[u8], operands: &[Value]) -> Res<Value> {
    let parsed = match spec.trim_ascii() {
        [b'-', b'|', rest @ ..] => Some((Mode::FROM_COMMAND, rest.trim_ascii_start())),
        [b'|', b'-', rest @ ..] => Some((Mode::TO_COMMAND, rest.trim_ascii_start())),
        trimmed => Mode::parse(trimmed),
    };
    match parsed {
        Some((mode, _)) if mode.source != Source::Command && operands.len() > 1 => {
            die!(ip, "More than one argument to open(,':perlio')")
        }
        Some((mode, layers @ ([] | [b':' | b'a'..=b'z', ..]))) => open_as(ip, target, mode, layers, operands),
        _ => {
            parsed.map(|(_, layers)| layer_stack::check(ip, layers)).transpose()?;
            die!(ip, "Unknown open() mode '{}'", Str::new(spec, false))
        }
    }
}

fn open_as(ip: &mut Interp, target: &Target, mode: Mode, layers: &[u8], operands: &[Value]) -> Res<Value> {
    prepare(ip, target)?;
    let mut layers = if layers.is_empty() && matches!(mode.source, Source::File | Source::Command) {
        layer_stack::lexical(ip, mode.access.reads)
    } else {
        Str::new(layers, false)
    };
    let stream = new_stream(ip, target, mode, &mut layers, operands)?;
    let Some(stream) = ip.settle(stream) else { return Ok(Value::UNDEF) };
    match stream.child.filter(|_| mode.source == Source::Command) {
        Some(0) => Ok(0.into()),
        child => Ok(attach(ip, target, stream, &layers)?.then(|| child.unwrap_or(1)).into()),
    }
}

/// Closes what the handle was open on. A standard descriptor stays, for [`attach`] to put the new file in its place.
fn prepare(ip: &mut Interp, target: &Target) -> Res<()> {
    let handle = &target.handle;
    if handle.directory.borrow().is_some() {
        die!(ip, "Cannot open {} as a filehandle: it is already open as a dirhandle", target.name());
    }
    handle.lender.set(None);
    while layer_stack::pop(ip, handle)? {}
    if is_standard(ip, target) {
        handle.flush(ip)?;
    } else {
        // Dropping it reports any output that is lost.
        let closed = Stream::new(Device::Closed, Access::default());
        drop(core::mem::replace(&mut *handle.stream(), closed));
    }
    Ok(())
}

/// Whether it is on one of the descriptors up to `$^F`, which programs that are run inherit.
fn is_standard(ip: &mut Interp, target: &Target) -> bool {
    target.handle.fd().is_ok_and(|fd| fd <= last_standard_descriptor(ip))
}

fn last_standard_descriptor(ip: &mut Interp) -> i32 {
    let value = ip.find_glob("\x06").and_then(|glob| ip.to_int(&glob.scalar().into_thing()).ok());
    value.map_or(libc::STDERR_FILENO, |last| last as i32)
}

/// Makes `stream` that of the handle, under `layers`. Gives false after setting `$!`.
pub fn attach(ip: &mut Interp, target: &Target, mut stream: Stream, layers: &Str) -> Res<bool> {
    target.handle.lender.set(None);
    let old = target.handle.stream().descriptor().cloned();
    if let Some(standard) = old.filter(|_| is_standard(ip, target)) {
        target.handle.flush(ip)?;
        let moved = stream.descriptor().ok_or(Errno::BAD_HANDLE).and_then(|fd| fd.copy_to(standard.number()));
        if ip.settle(moved).is_none() {
            return Ok(false);
        }
        stream.device = Device::Descriptor(standard);
        target.handle.stream().drop_input();
    } else if let Some(fd) = stream.descriptor().filter(|fd| fd.number() <= last_standard_descriptor(ip)) {
        fd.set_inherited(true);
    }
    let state = State::of(ip);
    if stream.fd() == Ok(libc::STDERR_FILENO) && Rc::ptr_eq(&target.handle, &state.standard[2]) {
        stream.buffering = Buffering::None;
    }
    stream.name = target.name();
    state.register(&target.handle);
    drop(core::mem::replace(&mut *target.handle.stream(), stream));
    let is_layered = layer_stack::apply(ip, &target.handle, layers.bytes());
    if !matches!(is_layered, Ok(true)) {
        *target.handle.stream() = Stream::default();
    }
    is_layered
}

/// Opens the handle on a descriptor, with the layers that `use open` asks for.
pub fn attach_descriptor(ip: &mut Interp, target: &Target, fd: Fd, access: Access) -> Res<bool> {
    let layers = layer_stack::lexical(ip, access.reads);
    attach(ip, target, Stream::new(Device::Descriptor(Rc::new(fd)), access), &layers)
}

/// A copy of a handle adds that handle's layers to `layers`.
fn new_stream(ip: &mut Interp, target: &Target, mode: Mode, layers: &mut Str, operands: &[Value]) -> Res<Os<Stream>> {
    or_fail!(layer_stack::check(ip, layers.bytes())?);
    let (operand, mut child) = (operands.first().cloned().unwrap_or_default(), None);
    let device = match mode.source {
        Source::Command => {
            let (pid, fd) = or_fail!(start_command(ip, operands, mode.access.writes)?);
            child = Some(pid);
            fd.map_or(Device::Closed, |fd| Device::Descriptor(Rc::new(fd)))
        }
        Source::Duplicate | Source::Alias => {
            let (device, original) = or_fail!(duplicate(ip, &operand, mode.source)?);
            if let Some(original) = original {
                for name in layer_stack::names(&original).iter().rev() {
                    *layers = format_args!(":{name}{layers}").into();
                }
                // The pipe lives on under the standard descriptor, so closing the original must not wait for its child.
                if mode.source == Source::Alias && is_standard(ip, target) {
                    child = original.stream().child.take();
                }
            }
            device
        }
        Source::File => match operand.as_ref().filter(|variable: &&Scalar| variable.class().is_none()) {
            Some(variable) => or_fail!(open_memory(ip, variable, mode)?),
            None => Device::Descriptor(Rc::new(or_fail!(open_file(ip, &operand, mode)?))),
        },
    };
    let mut stream = Stream::new(device, mode.access);
    stream.child = child;
    Ok(Ok(stream))
}

fn open_file(ip: &mut Interp, name: &Value, mode: Mode) -> Res<Os<Fd>> {
    if name.is_undef() && mode.access.reads && mode.access.writes {
        let directory = ip.environment_variable("TMPDIR")?.filter(|directory| !directory.is_empty());
        let created = directory.and_then(|directory| ffi::create_unique(&[directory.bytes(), b"/"].concat()).ok());
        let (fd, path) = or_fail!(created.map_or_else(|| ffi::create_unique(b"/tmp/"), Ok));
        ffi::unlink(path.pointer());
        return Ok(ffi::control(fd.number(), Control::SetFlags, mode.flags & libc::O_APPEND).map(|_| fd));
    }
    let path = or_fail!(ip.path(name, "open")?);
    let fd = crate::assets::open(ip, &path, mode.open_flags(), 0o666)?;
    if let (Ok(fd), true) = (&fd, mode.access.appends) {
        ffi::lseek(fd.number(), 0, libc::SEEK_END);
    }
    Ok(fd)
}

fn open_memory(ip: &mut Interp, variable: &Scalar, mode: Mode) -> Res<Os<Device>> {
    let is_constant = variable.has(Flags::READ_ONLY);
    if is_constant && mode.access.writes {
        ip.warn(Warning::Layer, format_args!("Modification of a read-only value attempted"))?;
        return Ok(Err(Errno(libc::EACCES)));
    }
    let content = if mode.flags & libc::O_TRUNC == 0 {
        or_fail!(memory_content(ip, variable)?)
    } else {
        if !ip.fetch(variable)?.is_undef() || variable.has(Flags::MAGIC) {
            ip.store(variable, Str::EMPTY.into())?;
        }
        Str::EMPTY
    };
    let position = if mode.access.appends { content.len() } else { 0 };
    // A constant is converted to bytes once, not at each read.
    Ok(Ok(Device::Memory {
        variable: if is_constant { Scalar::new(content.into()) } else { variable.clone() },
        position,
    }))
}

/// The child's id and our end of its pipe. The child of a plain fork gets 0 and no pipe.
fn start_command(ip: &mut Interp, operands: &[Value], writes: bool) -> Res<Os<(i32, Option<Fd>)>> {
    let Some(sys) = ip.services.sys else { return Err(ip.missing_group(Group::Sys, "A piped open")) };
    let words = operands.iter().map(|word| ip.to_str(word)).collect::<Res<Vec<_>>>()?;
    if matches!(words.as_slice(), [command] if command.is_empty()) {
        ip.warn(Warning::Pipe, format_args!("Missing command in piped open"))?;
        return Ok(Err(Errno(libc::EPIPE)));
    }
    let started = (sys.open_pipe)(ip, &words, writes)?;
    Ok(started.map(|(child, fd)| (child, (child != 0).then(|| Fd::adopt(fd).ok()).flatten())).ok_or(Errno(ip.errno)))
}

/// The file that a handle or a descriptor's number is open on, and that handle.
fn duplicate(ip: &mut Interp, original: &Value, source: Source) -> Res<Os<(Device, Option<Rc<Handle>>)>> {
    let text = original.describe();
    let (number, handle) = if !text.is_empty() && text.bytes().iter().all(u8::is_ascii_digit) {
        (or_fail!(i32::try_from(ip.to_int(original)?).or(Err(Errno::BAD_HANDLE))), None)
    } else {
        let target = Target::of_value(ip, original)?;
        if target.io.is_none() {
            die!(ip, "Bad filehandle: {}", if target.glob.is_some() { target.name() } else { text });
        }
        let handle = target.handle;
        handle.flush(ip)?;
        handle.stream().give_back_input();
        let memory = handle.stream().memory();
        if let Some((variable, position)) = memory {
            return Ok(Ok((Device::Memory { variable, position }, Some(handle))));
        }
        (or_fail!(handle.fd()), Some(handle))
    };
    let fd = match State::of(ip).shared_descriptor(number) {
        _ if source == Source::Duplicate => {
            ffi::control(number, Control::Duplicate, 0).and_then(Fd::adopt).map(Rc::new)
        }
        Some(shared) => Ok(shared),
        None => ffi::control(number, Control::GetFlags, 0).and_then(|_| Fd::adopt(number)).map(Rc::new),
    };
    Ok(fd.map(|fd| (Device::Descriptor(fd), handle)))
}

pub fn sysopen(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = Target::to_open(ip, args, 0)?;
    let (path, flags) = (ip.arg_path(args, 1, "sysopen")?, ip.arg_c_int(args, 2)?);
    let permissions = if args.len() > 3 { ip.arg_c_int(args, 3)? as u32 } else { 0o666 };
    prepare(ip, &target)?;
    let fd = path.map_or_else(|errno| Ok(Err(errno)), |path| crate::assets::open(ip, &path, flags, permissions))?;
    let Some(fd) = ip.settle(fd) else { return Ok(Value::UNDEF) };
    let (direction, appends) = (flags & libc::O_ACCMODE, flags & libc::O_APPEND != 0);
    let access = Access { reads: direction != libc::O_WRONLY, writes: direction != libc::O_RDONLY, appends };
    Ok(attach_descriptor(ip, &target, fd, access)?.then_some(1).into())
}

pub fn pipe(ip: &mut Interp, args: Args) -> Res<Value> {
    let (reader, writer) = (Target::to_open(ip, args, 0)?, Target::to_open(ip, args, 1)?);
    let Some((read_end, write_end)) = ip.settle(Fd::pipe()) else { return Ok(Value::UNDEF) };
    let attached = attach_descriptor(ip, &reader, read_end, Access::READ)?;
    Ok((attached && attach_descriptor(ip, &writer, write_end, Access::WRITE)?).then_some(1).into())
}
