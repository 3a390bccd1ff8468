//! Starting other processes and waiting for them.

use crate::{command::Command, signals::Waiting};
use alloc::vec::Vec;
use libprt::{Args, Flags, Glob, Interp, Op, OpSite, Res, Scalar, Str, Value, Want, die};
use prt_os::{Errno, Fd, Os, OsInterp, check};

/// Output that is still buffered would otherwise appear late, or twice.
fn flush_output(ip: &mut Interp) -> Res<()> {
    ip.services.io.map_or(Ok(()), |io| (io.flush_all)(ip))
}

fn fork_process(ip: &mut Interp) -> Res<Os<i32>> {
    // A signal that has already arrived is the parent's alone.
    ip.poll()?;
    flush_output(ip)?;
    // SAFETY: an interpreter has one thread, so the child finds no lock held.
    Ok(check(unsafe { libc::fork() }))
}

pub fn fork(ip: &mut Interp, _: Args) -> Res<Value> {
    let child = fork_process(ip)?;
    Ok(ip.or_undef(child))
}

/// Waits and sets `$?`. Gives the id of the child, and its status.
fn reap(ip: &mut Interp, child: i32, flags: i32) -> Res<(i32, i32)> {
    let waited = ip.restarting(|| prt_os::wait_for(child, flags))?;
    let (child, status) = ip.settle(waited).unwrap_or((-1, -1));
    ip.set_child_status(if child > 0 { status } else { -1 })?;
    Ok((child, status))
}

pub fn wait(ip: &mut Interp, _: Args) -> Res<Value> {
    Ok(reap(ip, -1, 0)?.0.into())
}

pub fn waitpid(ip: &mut Interp, args: Args) -> Res<Value> {
    let (child, flags) = (ip.arg_c_int(args, 0)?, ip.arg_c_int(args, 1)?);
    Ok(reap(ip, child, flags)?.0.into())
}

fn command_of(ip: &mut Interp, args: Args) -> Res<Command> {
    let program = if args.flags() & 1 == 0 { None } else { Some(ip.arg_str(args, 0)?) };
    let words = (1..args.len()).map(|index| ip.arg_str(args, index)).collect::<Res<Vec<_>>>()?;
    flush_output(ip)?;
    Command::new(ip, program, &words)
}

pub fn system(ip: &mut Interp, args: Args) -> Res<Value> {
    let Some(child) = command_of(ip, args)?.spawn(ip, None)? else {
        return ip.set_child_status(-1).map(|()| (-1).into());
    };
    let _waiting = Waiting::begin();
    Ok(reap(ip, child, 0)?.1.into())
}

pub fn exec(ip: &mut Interp, args: Args) -> Res<Value> {
    command_of(ip, args)?.exec(ip).map(|()| 0.into())
}

/// See [`libprt::SysService::open_pipe`].
pub fn open_pipe(ip: &mut Interp, words: &[Str], writes: bool) -> Res<Option<(i32, i32)>> {
    let Some((read_end, write_end)) = ip.settle(Fd::pipe()) else { return Ok(None) };
    let (ours, theirs, number) =
        if writes { (write_end, read_end, libc::STDIN_FILENO) } else { (read_end, write_end, libc::STDOUT_FILENO) };
    let child = if words.is_empty() {
        let child = fork_process(ip)?;
        ip.settle(child)
    } else {
        flush_output(ip)?;
        Command::new(ip, None, words)?.spawn(ip, Some((&theirs, number)))?
    };
    if child != Some(0) {
        return Ok(child.map(|child| (child, ours.release())));
    }
    drop(ours);
    let redirected = ip.settle(theirs.copy_to(number));
    if theirs.number() == number {
        theirs.release();
    }
    Ok(redirected.map(|()| (0, number)))
}

/// `bytes` as they read under the layers that `use open` asks for.
fn through_layers(ip: &mut Interp, bytes: Str) -> Res<Str> {
    if ip.hint("open<").is_none() {
        return Ok(bytes);
    }
    let (handle, text) =
        (Glob::new(ip.context().package, "$pipe".into()).into_reference(), Scalar::new(Str::EMPTY.into()));
    let (base, site) = (ip.height(), OpSite::default());
    ip.push_all([handle.clone(), "<".into(), Scalar::new(bytes.into()).into_reference()]);
    ip.call_op(Op::Open, &site, base, Want::Void)?;
    ip.push_all([handle, text.clone().into_thing(), i64::MAX.into()]);
    ip.call_op(Op::Read, &site, base, Want::Void)?;
    Ok(ip.get(&text)?.describe())
}

pub fn backtick(ip: &mut Interp, args: Args) -> Res<Value> {
    let line = ip.arg_str(args, 0)?;
    let Some((child, fd)) = open_pipe(ip, &[line], false)? else {
        return ip.set_child_status(-1).map(|()| Value::PUSHED);
    };
    let (pipe, mut output) = (Fd::adopt(fd), Vec::new());
    while matches!(ip.restarting(|| prt_os::read(fd, &mut output, 64 << 10))?, Ok(1..)) {}
    drop(pipe);
    reap(ip, child, 0)?;
    let text = through_layers(ip, Str::new(&output, false))?;
    let (output, utf8) = (text.bytes(), text.is_utf8());
    let separator = ip.global("/")?;
    if args.want != Want::List {
        return Ok(text.into());
    }
    let size =
        if separator.is_reference() { Some(ip.int(&separator.clone().into_thing())?.max(1) as usize) } else { None };
    let (ending, mut rest) = (separator.describe(), output);
    let is_paragraphs = ending.is_empty() && !separator.is_undef();
    let ending = if is_paragraphs { b"\n\n" } else { ending.bytes() };
    loop {
        while is_paragraphs && let Some(later) = rest.strip_prefix(b"\n") {
            rest = later;
        }
        if rest.is_empty() {
            return Ok(Value::PUSHED);
        }
        let end = size
            .or_else(|| memchr::memmem::find(rest, ending).filter(|_| !ending.is_empty()).map(|at| at + ending.len()));
        let (record, later) = rest.split_at(end.unwrap_or(usize::MAX).min(rest.len()));
        ip.push(Str::new(record, utf8 && size.is_none()).into());
        rest = later;
    }
}

pub fn syscall(ip: &mut Interp, args: Args) -> Res<Value> {
    let (number, mut words) = (ip.arg_int(args, 0)?, [0i64; 6]);
    let mut buffers = Vec::new();
    for index in 1..args.len() {
        let variable = ip.arg_cell(args, index);
        let value = ip.get(&variable)?;
        let Some(word) = words.get_mut(index - 1) else { die!(ip, "Too many args to syscall") };
        if value.is_numeric() || value.is_undef() {
            *word = ip.number(&value)?.to_int();
        } else {
            let mut buffer = [ip.string(&value)?.bytes(), b"\0"].concat();
            *word = buffer.as_mut_ptr().expose_provenance() as i64;
            buffers.push((variable, buffer));
        }
    }
    let [a, b, c, d, e, f] = words;
    // SAFETY: as under perl, the program answers for the call suiting its arguments. The buffers outlive it.
    let result = unsafe { libc::syscall(number, a, b, c, d, e, f) };
    if result == -1 {
        ip.errno = Errno::last().0;
    }
    for (variable, buffer) in buffers.into_iter().filter(|(variable, _)| !variable.has(Flags::READ_ONLY)) {
        ip.set(&variable, buffer[..buffer.len() - 1].into())?;
    }
    Ok(result.into())
}
