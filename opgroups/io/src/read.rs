//! Buffered input: `readline` in each mode of `$/`, `read`, `getc` and `eof`.

use crate::{
    argv::{self, Names},
    ffi,
    handle::{Handle, Measure, pad},
    layers::{self, Layers},
    state::State,
    target::{Target, delegate_if_tied, ordinary_io},
};
use alloc::{rc::Rc, vec, vec::Vec};
use libprt::{Args, Interp, Res, Scalar, Str, Value, Want, Warning, die};

/// What ends a record, by `$/`.
enum Separator {
    Text(Str),
    BlankLines,
    Count(usize),
    EndOfFile,
}

impl Separator {
    #[inline]
    fn current(ip: &mut Interp, state: &State) -> Res<Self> {
        match Str::try_from(ip.get(&state.record_separator.scalar())?) {
            Ok(text) if text.is_empty() => Ok(Self::BlankLines),
            Ok(text) => Ok(Self::Text(text)),
            Err(other) => Self::of_other(ip, &other),
        }
    }

    #[inline(never)]
    fn of_other(ip: &mut Interp, value: &Value) -> Res<Self> {
        if value.is_undef() {
            return Ok(Self::EndOfFile);
        }
        if !value.is_reference() {
            let text = ip.string(value)?;
            return Ok(if text.is_empty() { Self::BlankLines } else { Self::Text(text) });
        }
        let Some(cell) = value.as_ref().filter(|_| value.type_name() == Some("SCALAR")) else {
            let kind = value.type_name().unwrap_or_default();
            die!(
                ip,
                "Setting $/ to a{} {kind} reference is forbidden",
                if kind == "ARRAY" || kind == "IO" { "n" } else { "" }
            );
        };
        match ip.int(&Scalar::clone(cell).into_thing())? {
            0 => die!(ip, "Setting $/ to a reference to zero is forbidden"),
            ..0 => die!(ip, "Setting $/ to a reference to a negative integer is forbidden"),
            count => Ok(Self::Count(count as usize)),
        }
    }
}

/// The shortcut for `readline`: a line in the buffer of the handle that was read last, which needs no translation.
pub fn buffered_line(operands: &[&Value]) -> Option<Value> {
    let io = ordinary_io(operands.first()?.as_glob()?)?;
    let content = io.state().get();
    let handle = content.as_native::<Rc<Handle>>()?;
    let state = handle.state.get()?.upgrade()?;
    if !state.last_read.is(&io) {
        return None;
    }
    let is_line = state.record_separator.holds(Str::NEWLINE.as_value());
    let mut stream = handle.stream();
    let layers = stream.layers();
    let mut line = stream.try_take(
        #[inline(always)]
        |bytes| {
            let len = if is_line { memchr::memchr(b'\n', bytes)? + 1 } else { len_by_separator(&state, bytes)? };
            if layers.is_raw() || layers.needs_only_flag(bytes.get(..len)?) { Some(len) } else { None }
        },
    )?;
    if layers.utf8 {
        line.set_utf8(true);
    }
    stream.has_given_record = true;
    handle.records.set(handle.records.get().wrapping_add(1));
    Some(line.into())
}

/// The length of the first record in `bytes`, if `$/` is text that is the same in every encoding.
#[inline(never)]
fn len_by_separator(state: &State, bytes: &[u8]) -> Option<usize> {
    let ending =
        state.record_separator.scalar().edit_text(|text| text.clone()).filter(|text| text.bytes().is_ascii())?;
    record_len(bytes, ending.bytes(), 0)
}

/// The next `count` characters of an ordinary handle, if they are at hand and need no translation.
#[inline(never)]
fn buffered_chars(ip: &mut Interp, args: Args, count: usize) -> Option<Str> {
    let content = ordinary_io(ip.args(args).first()?.as_glob()?)?.state().get();
    let mut stream = content.as_native::<Rc<Handle>>()?.stream();
    let layers = stream.layers();
    let mut text =
        stream.try_take(|bytes| (!bytes.is_empty() && layers.leaves_alone(bytes.get(..count)?)).then_some(count))?;
    text.set_utf8(layers.utf8);
    Some(text)
}

/// Checks a value that is about to become `$/`, and gives it back.
pub fn check_separator(ip: &mut Interp, args: Args) -> Res<Value> {
    let value = ip.arg(args, 0);
    if value.is_reference() {
        Separator::of_other(ip, &value)?;
    }
    Ok(value)
}

pub fn readline(ip: &mut Interp, args: Args) -> Res<Value> {
    let target = match ip.args(args).first() {
        Some(handle) if handle.header().is_some_and(|header| header.class().is_none()) => Target::first(ip, args)?,
        Some(handle) if handle.is_undef() => ip.warn_undefined().map(|()| Target::new(None, None))?,
        Some(handle) => match ip.overloaded(&handle.clone(), "<>", Value::UNDEF)? {
            Some(record) => return Ok(record),
            None => Target::first(ip, args)?,
        },
        None => Target::named(ip, "ARGV"),
    };
    read_records(ip, target, args.want, Names::OpenSpecs)
}

/// `<<>>`
pub fn read_named_files(ip: &mut Interp, args: Args) -> Res<Value> {
    let argv = Target::named(ip, "ARGV");
    read_records(ip, argv, args.want, Names::Files)
}

#[inline]
fn read_records(ip: &mut Interp, mut target: Target, want: Want, names: Names) -> Res<Value> {
    if target.io.is_none()
        && target.is_named(b"ARGV")
        && let Some(glob) = &target.glob
    {
        target = Target::vivified(ip, glob);
    }
    let state = State::of(ip);
    state.last_read.note(ip, &target)?;
    if target.is_tied() {
        return target.call(ip, "READLINE", Vec::new(), if want == Want::List { want } else { Want::Scalar });
    }
    let handle = &*target.handle;
    let reads = handle.stream().access.reads;
    let mut has_input = reads
        || if target.is_named(b"ARGV") {
            argv::advance(ip, &target, names)?
        } else {
            target.check_readable(ip, "readline")?
        };
    let separator = Separator::current(ip, &state)?;
    while has_input {
        let record = read_record(ip, handle, &separator)?;
        let is_first = !core::mem::replace(&mut handle.stream().has_given_record, true);
        // Slurping an empty file gives an empty string, once.
        let is_slurp = matches!(separator, Separator::EndOfFile) && want != Want::List;
        if !record.is_empty() || (is_slurp && is_first && handle.stream().error.is_none()) {
            handle.records.set(handle.records.get().wrapping_add(1));
            if record.is_utf8() && handle.stream().layers().encoding.is_none() {
                check_utf8(ip, &record)?;
            }
            if want != Want::List {
                return Ok(record.into());
            }
            ip.push(record.into());
        } else {
            has_input = target.is_named(b"ARGV") && argv::advance(ip, &target, names)?;
        }
    }
    Ok(Value::PUSHED)
}

/// `:utf8` lets any bytes through, but with a warning.
fn check_utf8(ip: &mut Interp, record: &Str) -> Res<()> {
    let stray = str::from_utf8(record.bytes()).err().map(|error| &record.bytes()[error.valid_up_to()..]);
    match stray {
        // Surrogates and code points past Unicode are fine in Perl.
        None | Some([0xED | 0xF4.., 0x80..0xC0, 0x80..0xC0, ..]) => Ok(()),
        Some(rest) if ip.is_warning_on(Warning::Utf8) => {
            ip.warn(Warning::Utf8, format_args!("utf8 \"\\x{:02X}\" does not map to Unicode", rest[0]))
        }
        Some(_) => Ok(()),
    }
}

/// The next record, which is empty at the end of the file.
#[inline]
fn read_record(ip: &mut Interp, handle: &Handle, separator: &Separator) -> Res<Str> {
    let mut stream = handle.stream();
    let layers = stream.layers();
    if let Separator::Text(text) = separator
        && !layers.crlf
        && text.bytes().is_ascii()
        && let Some(len) = record_len(stream.unread(), text.bytes(), 0)
    {
        let line = Str::new(&stream.unread()[..len], false);
        stream.consume(len);
        drop(stream);
        return layers.decode(ip, line);
    }
    drop(stream);
    gather_record(ip, handle, layers, separator)
}

#[inline(never)]
fn gather_record(ip: &mut Interp, handle: &Handle, layers: Layers, separator: &Separator) -> Res<Str> {
    let mut record = Str::EMPTY;
    match separator {
        Separator::Text(text) => {
            let mut ending = text.clone();
            if layers.is_multibyte() {
                ending.upgrade();
            } else if ending.is_utf8() && !ending.downgrade() {
                die!(ip, "Wide character in $/");
            }
            take_through(ip, handle, layers, &mut record, ending.bytes())?;
        }
        Separator::BlankLines => {
            skip_line_ends(ip, handle, layers)?;
            take_through(ip, handle, layers, &mut record, b"\n\n")?;
            skip_line_ends(ip, handle, layers)?;
        }
        Separator::Count(count) => record = take_chars(ip, handle, layers, *count)?.0,
        Separator::EndOfFile => {
            if let (Ok(status), Ok(position)) = (handle.fd().and_then(ffi::fstat), handle.stream().tell()) {
                record.reserve((status.st_size - position).clamp(0, 1 << 30) as usize);
            }
            take_lines(ip, handle, layers, &mut record, &mut |_| None)?;
        }
    }
    layers.decode(ip, record)
}

/// [`Handle::take`], with line endings translated.
#[inline]
pub fn take_lines(ip: &mut Interp, handle: &Handle, layers: Layers, text: &mut Str, measure: Measure) -> Res<bool> {
    if !layers.crlf {
        return handle.take(ip, text, measure);
    }
    let mut raw = Str::EMPTY;
    let succeeded = handle.take(ip, &mut raw, measure)?;
    if raw.bytes().ends_with(b"\r") && handle.peek(ip)? == Some(b'\n') {
        handle.take(ip, &mut raw, &mut |_| Some(1))?;
    }
    text.push_bytes(layers::replace(&raw, b"\r\n", b"\n").bytes());
    Ok(succeeded)
}

/// How many of `bytes` reach through the first `ending`. Within `unsure` bytes of the start, its last byte is enough.
#[inline(never)]
fn record_len(bytes: &[u8], ending: &[u8], unsure: usize) -> Option<usize> {
    let mut len = 0;
    loop {
        len += memchr::memchr(*ending.last()?, &bytes[len..])? + 1;
        if ending.len() == 1 || len < unsure || bytes[..len].ends_with(ending) {
            return Some(len);
        }
    }
}

fn take_through(ip: &mut Interp, handle: &Handle, layers: Layers, record: &mut Str, ending: &[u8]) -> Res<()> {
    // An ending may have begun in the bytes before, and translation changes what it looks like.
    let unsure = if layers.crlf { usize::MAX } else { ending.len() };
    loop {
        let mut found = false;
        take_lines(ip, handle, layers, record, &mut |bytes| {
            record_len(bytes, ending, unsure).inspect(|_| found = true)
        })?;
        if !found || ending.len() == 1 || record.bytes().ends_with(ending) {
            return Ok(());
        }
    }
}

fn skip_line_ends(ip: &mut Interp, handle: &Handle, layers: Layers) -> Res<()> {
    let mut skipped = Str::EMPTY;
    let is_content = |&byte: &u8| byte != b'\n' && !(layers.crlf && byte == b'\r');
    handle.take(ip, &mut skipped, &mut |bytes| bytes.iter().position(is_content)).map(drop)
}

/// The bytes of up to `count` characters, and whether they were read without a failure.
fn take_chars(ip: &mut Interp, handle: &Handle, layers: Layers, count: usize) -> Res<(Str, bool)> {
    let (mut text, mut missing) = (Str::EMPTY, count);
    while missing > 0 {
        // `owed` counts the bytes that the current character still lacks.
        let (before, mut owed) = (text.len(), 0);
        let succeeded = take_lines(ip, handle, layers, &mut text, &mut |bytes| {
            if !layers.is_multibyte() {
                let taken = missing.min(bytes.len());
                missing -= taken;
                return (missing == 0).then_some(taken);
            }
            let last = bytes.iter().position(|byte| {
                owed = if owed > 0 { owed - 1 } else { byte.leading_ones().saturating_sub(1) };
                missing -= usize::from(owed == 0);
                missing == 0
            });
            last.map(|at| at + 1)
        })?;
        if !layers.crlf || missing > 0 || text.len() == before {
            return Ok((text, succeeded));
        }
        // Each pair that became one line feed leaves room for another character.
        let taken = if layers.is_multibyte() { libprt::bytecode::utf8::count(text.bytes()) } else { text.len() };
        missing = count.saturating_sub(taken);
    }
    Ok((text, true))
}

/// The arguments after the handle of `read` and `sysread`.
pub struct ReadRequest {
    buffer: Scalar,
    pub length: usize,
    /// In characters.
    offset: usize,
}

impl ReadRequest {
    pub fn of(ip: &mut Interp, args: Args) -> Res<Self> {
        let buffer = ip.arg_cell(args, 1);
        let Ok(length) = usize::try_from(ip.arg_int(args, 2)?) else { die!(ip, "Negative length") };
        if ip.get(&buffer)?.is_undef() {
            ip.set(&buffer, Str::EMPTY.into())?;
        }
        let mut offset = if args.len() > 3 { ip.arg_int(args, 3)? } else { 0 };
        if offset < 0 {
            offset += ip.string(&buffer.clone().into_thing())?.char_len() as i64;
        }
        match usize::try_from(offset) {
            Ok(offset @ ..=Str::MAX_LEN) => Ok(Self { buffer, length, offset }),
            _ => die!(ip, "Offset outside string"),
        }
    }

    /// Stores what was read, and gives its length.
    pub fn fulfil(self, ip: &mut Interp, text: Str) -> Res<Value> {
        let count = text.char_len();
        if self.offset == 0 {
            ip.set(&self.buffer, text.into())?;
        } else {
            ip.edit_string(&self.buffer, |buffer| {
                let missing = self.offset.saturating_sub(buffer.char_len());
                buffer.truncate(buffer.byte_offset(self.offset));
                pad(buffer, buffer.len() + missing);
                buffer.push_str(&text);
            })?;
        }
        Ok(count.into())
    }
}

pub fn read(ip: &mut Interp, args: Args) -> Res<Value> {
    if let [_, _, length] = ip.args(args)
        && let Some(length @ 1..) = length.as_int()
        && ip.arg_place(args, 1).is_some()
        && let Some(text) = buffered_chars(ip, args, length as usize)
        && let Some(buffer) = ip.arg_place(args, 1)
    {
        *buffer = text.into();
        return Ok(length.into());
    }
    let target = Target::first(ip, args)?;
    delegate_if_tied!(ip, target, "READ", args);
    let request = ReadRequest::of(ip, args)?;
    if !target.check_readable(ip, "read")? {
        return Ok(Value::UNDEF);
    }
    let layers = target.handle.stream().layers();
    match take_chars(ip, &target.handle, layers, request.length)? {
        (text, false) if text.is_empty() => Ok(Value::UNDEF),
        (text, _) => layers.decode(ip, text).and_then(|text| request.fulfil(ip, text)),
    }
}

pub fn getc(ip: &mut Interp, args: Args) -> Res<Value> {
    if let Some(text) = buffered_chars(ip, args, 1) {
        return Ok(text.into());
    }
    let target = if args.is_empty() { Target::named(ip, "STDIN") } else { Target::first(ip, args)? };
    delegate_if_tied!(ip, target, "GETC", args);
    if !target.check_readable(ip, "getc")? {
        return Ok(Value::UNDEF);
    }
    let layers = target.handle.stream().layers();
    let (text, _) = take_chars(ip, &target.handle, layers, 1)?;
    if text.is_empty() { Ok(Value::UNDEF) } else { layers.decode(ip, text).map(Value::from) }
}

/// The op's argument, which becomes the handle that was read last; or without one, that handle.
pub fn argument_or_last_read(ip: &mut Interp, args: Args) -> Res<Target> {
    let state = State::of(ip);
    if args.is_empty() {
        return Ok(state.last_read.target(ip).unwrap_or_else(|| Target::new(None, None)));
    }
    let target = Target::first(ip, args)?;
    state.last_read.note(ip, &target).map(|()| target)
}

/// Whether the argument is the handle that was read last, and has input in its buffer.
#[inline(always)]
fn has_buffered_input(ip: &mut Interp, args: Args) -> Option<bool> {
    let io = ordinary_io(ip.args(args).first()?.as_glob()?)?;
    Some(
        State::peek(ip)?.last_read.is(&io) && !io.state().get().as_native::<Rc<Handle>>()?.stream().unread().is_empty(),
    )
}

pub fn eof(ip: &mut Interp, args: Args) -> Res<Value> {
    if has_buffered_input(ip, args) == Some(true) {
        return Ok(Value::FALSE);
    }
    let target = argument_or_last_read(ip, args)?;
    if target.is_tied() {
        return target.call(ip, "EOF", vec![args.len().into()], Want::Scalar);
    }
    if !target.handle.stream().unread().is_empty() {
        return Ok(Value::FALSE);
    }
    target.handle.is_at_end(ip).map(Value::from)
}
