//! The socket ops. As under perl, one that a signal interrupts fails with `EINTR`, and the handler then runs.

use alloc::{vec, vec::Vec};
use libc::{sockaddr, socklen_t};
use libprt::{Args, Group, Interp, IoService, Res, Str, Value, Warning, die};
use prt_os::{Errno, Fd, Os, OsInterp, check};

mod c {
    unsafe extern "C" {
        pub safe fn listen(fd: i32, backlog: i32) -> i32;
        pub safe fn shutdown(fd: i32, how: i32) -> i32;
        pub safe fn socket(domain: i32, kind: i32, protocol: i32) -> i32;
        pub safe fn socketpair(domain: i32, kind: i32, protocol: i32, ends: &mut [i32; 2]) -> i32;
    }
}

fn io(ip: &mut Interp) -> Res<&'static IoService> {
    ip.services.io.ok_or_else(|| ip.missing_group(Group::Io, "A socket"))
}

/// The descriptor of argument `index`, with a warning if it is not open.
fn descriptor(ip: &mut Interp, args: Args, index: usize, user: &str) -> Res<Os<i32>> {
    let handle = ip.arg(args, index);
    let fd = (io(ip)?.descriptor)(ip, &handle)?;
    if fd.is_none() {
        let glob = ip.handle_glob(&handle)?;
        let was_open = glob.as_ref().is_some_and(|glob| glob.io().is_some());
        let (category, state) = if was_open { (Warning::Closed, "closed") } else { (Warning::Unopened, "unopened") };
        let name = glob.map_or(Str::EMPTY, |glob| glob.name().clone());
        ip.warn(category, format_args!("{user}() on {state} socket {name}"))?;
    }
    Ok(fd.ok_or(Errno::BAD_HANDLE))
}

/// Opens argument `index` on a new socket. Gives false after setting `$!`.
fn adopt(ip: &mut Interp, args: Args, index: usize, fd: Os<Fd>) -> Res<bool> {
    let Some(fd) = ip.settle(fd) else { return Ok(false) };
    let Some(glob) = ip.handle_glob(&ip.arg(args, index))? else { die!(ip, "Bad symbol for filehandle") };
    (io(ip)?.adopt_socket)(ip, &glob, fd.release()).map(|()| true)
}

fn true_or_undef(ip: &mut Interp, outcome: Os<i32>) -> Value {
    ip.or_undef(outcome.map(|_| true))
}

/// What a call writes into a buffer whose length it reads and updates: an address or an option.
fn filled(call: impl FnOnce(*mut sockaddr, *mut socklen_t) -> Os<()>) -> Os<Value> {
    let mut buffer = [0u8; 256];
    let mut len = buffer.len() as socklen_t;
    call(buffer.as_mut_ptr().cast(), &mut len)?;
    Ok(buffer[..buffer.len().min(len as usize)].into())
}

pub fn socket(ip: &mut Interp, args: Args) -> Res<Value> {
    let (domain, kind, protocol) = (ip.arg_c_int(args, 1)?, ip.arg_c_int(args, 2)?, ip.arg_c_int(args, 3)?);
    let fd = Fd::adopt(c::socket(domain, kind | libc::SOCK_CLOEXEC, protocol));
    Ok(adopt(ip, args, 0, fd)?.then_some(true).into())
}

pub fn socketpair(ip: &mut Interp, args: Args) -> Res<Value> {
    let (domain, kind, protocol) = (ip.arg_c_int(args, 2)?, ip.arg_c_int(args, 3)?, ip.arg_c_int(args, 4)?);
    let mut ends = [-1; 2];
    let made = check(c::socketpair(domain, kind | libc::SOCK_CLOEXEC, protocol, &mut ends));
    let [first, second] = ends.map(|end| made.and_then(|_| Fd::adopt(end)));
    Ok((adopt(ip, args, 0, first)? && adopt(ip, args, 1, second)?).then_some(true).into())
}

type AddressCall = unsafe extern "C" fn(i32, *const sockaddr, socklen_t) -> i32;

fn with_address(ip: &mut Interp, args: Args, user: &str, call: AddressCall) -> Res<Value> {
    let (fd, address) = (descriptor(ip, args, 0, user)?, ip.arg_bytes(args, 1, user)?);
    // SAFETY: the pointer and the length are those of a slice, which only the kernel reads.
    let outcome =
        fd.and_then(|fd| check(unsafe { call(fd, address.bytes().as_ptr().cast(), address.len() as socklen_t) }));
    Ok(true_or_undef(ip, outcome))
}

pub fn bind(ip: &mut Interp, args: Args) -> Res<Value> {
    with_address(ip, args, "bind", libc::bind)
}

pub fn connect(ip: &mut Interp, args: Args) -> Res<Value> {
    with_address(ip, args, "connect", libc::connect)
}

pub fn listen(ip: &mut Interp, args: Args) -> Res<Value> {
    let (fd, backlog) = (descriptor(ip, args, 0, "listen")?, ip.arg_c_int(args, 1)?);
    Ok(true_or_undef(ip, fd.and_then(|fd| check(c::listen(fd, backlog)))))
}

pub fn shutdown(ip: &mut Interp, args: Args) -> Res<Value> {
    let (fd, how) = (descriptor(ip, args, 0, "shutdown")?, ip.arg_c_int(args, 1)?);
    Ok(ip.settle(fd).map(|fd| i32::from(ip.settle(check(c::shutdown(fd, how))).is_some())).into())
}

pub fn accept(ip: &mut Interp, args: Args) -> Res<Value> {
    let (listener, mut connection) = (descriptor(ip, args, 1, "accept")?, Err(Errno::BAD_HANDLE));
    let peer = filled(|address, len| {
        // SAFETY: `filled` gives a buffer and its length.
        connection = Fd::adopt(unsafe { libc::accept4(listener?, address, len, libc::SOCK_CLOEXEC) });
        Ok(())
    });
    Ok(if adopt(ip, args, 0, connection)? { ip.or_undef(peer) } else { Value::UNDEF })
}

fn refuse_characters(ip: &mut Interp, args: Args, user: &str) -> Res<()> {
    if let Some(io) = ip.services.io
        && (io.is_utf8)(ip, &ip.arg(args, 0))?
    {
        die!(ip, "{user}() isn't allowed on :utf8 handles");
    }
    Ok(())
}

pub fn send(ip: &mut Interp, args: Args) -> Res<Value> {
    refuse_characters(ip, args, "send")?;
    let (fd, message, flags) =
        (descriptor(ip, args, 0, "send")?, ip.arg_bytes(args, 1, "send")?, ip.arg_c_int(args, 2)?);
    let address = if args.len() > 3 { Some(ip.arg_bytes(args, 3, "send")?) } else { None };
    let (to, to_len) =
        address.as_ref().map_or((core::ptr::null(), 0), |to| (to.bytes().as_ptr(), to.len() as socklen_t));
    let sent = fd.and_then(|fd| {
        // SAFETY: each pointer and length are those of a slice, or null and zero.
        check(unsafe { libc::sendto(fd, message.bytes().as_ptr().cast(), message.len(), flags, to.cast(), to_len) })
    });
    Ok(ip.or_undef(sent.map(|count| count as usize)))
}

pub fn recv(ip: &mut Interp, args: Args) -> Res<Value> {
    refuse_characters(ip, args, "recv")?;
    let (fd, flags) = (descriptor(ip, args, 0, "recv")?, ip.arg_c_int(args, 3)?);
    let Ok(length) = usize::try_from(ip.arg_int(args, 2)?.min(i32::MAX.into())) else { die!(ip, "Negative length") };
    let mut message: Vec<u8> = vec![0; length];
    let sender = filled(|address, len| {
        // SAFETY: the message's pointer and length are those of a slice, and `filled` gives a buffer and its length.
        let count = check(unsafe { libc::recvfrom(fd?, message.as_mut_ptr().cast(), length, flags, address, len) })?;
        message.truncate(count as usize);
        Ok(())
    });
    if sender.is_ok() {
        ip.set(&ip.arg_cell(args, 1), message.as_slice().into())?;
    }
    Ok(ip.or_undef(sender))
}

pub fn getsockopt(ip: &mut Interp, args: Args) -> Res<Value> {
    let (fd, level, name) = (descriptor(ip, args, 0, "getsockopt")?, ip.arg_c_int(args, 1)?, ip.arg_c_int(args, 2)?);
    Ok(ip.or_undef(filled(|buffer, len| {
        // SAFETY: `filled` gives a buffer and its length.
        check(unsafe { libc::getsockopt(fd?, level, name, buffer.cast(), len) }).map(drop)
    })))
}

pub fn setsockopt(ip: &mut Interp, args: Args) -> Res<Value> {
    let (fd, level, name) = (descriptor(ip, args, 0, "setsockopt")?, ip.arg_c_int(args, 1)?, ip.arg_c_int(args, 2)?);
    let is_packed = ip.arg(args, 3).as_str().is_some();
    let value = if is_packed {
        ip.arg_bytes(args, 3, "setsockopt")?
    } else {
        Str::new(&ip.arg_c_int(args, 3)?.to_ne_bytes(), false)
    };
    let outcome = fd.and_then(|fd| {
        // SAFETY: the pointer and the length are those of a slice.
        check(unsafe { libc::setsockopt(fd, level, name, value.bytes().as_ptr().cast(), value.len() as socklen_t) })
    });
    Ok(true_or_undef(ip, outcome))
}

fn name_of(
    ip: &mut Interp,
    args: Args,
    user: &str,
    call: unsafe extern "C" fn(i32, *mut sockaddr, *mut socklen_t) -> i32,
) -> Res<Value> {
    let fd = descriptor(ip, args, 0, user)?;
    // SAFETY: `filled` gives a buffer and its length.
    Ok(ip.or_undef(filled(|address, len| check(unsafe { call(fd?, address, len) }).map(drop))))
}

pub fn getsockname(ip: &mut Interp, args: Args) -> Res<Value> {
    name_of(ip, args, "getsockname", libc::getsockname)
}

pub fn getpeername(ip: &mut Interp, args: Args) -> Res<Value> {
    name_of(ip, args, "getpeername", libc::getpeername)
}
