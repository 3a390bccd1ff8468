//! System V message queues, semaphores and shared memory.

use alloc::{vec, vec::Vec};
use libprt::{Args, Interp, NativeSub, Res, Value, die};
use prt_os::{Compact, Constants, Errno, Os, OsInterp, check, constants};

mod c {
    unsafe extern "C" {
        pub safe fn ftok(path: prt_os::TextPointer, project: i32) -> i32;
        pub safe fn msgget(key: i32, flags: i32) -> i32;
        pub safe fn semget(key: i32, count: i32, flags: i32) -> i32;
        pub safe fn shmget(key: i32, size: usize, flags: i32) -> i32;
    }
}

const CONSTANTS: Constants = constants! {
    IPC_PRIVATE IPC_CREAT IPC_EXCL IPC_NOWAIT IPC_RMID IPC_SET IPC_STAT MSG_NOERROR MSG_EXCEPT GETPID GETVAL GETALL GETNCNT GETZCNT
    SETVAL SETALL SEM_UNDO SHM_RDONLY SHM_RND SHM_R SHM_W SHM_LOCK SHM_UNLOCK S_IRUSR S_IWUSR S_IXUSR S_IRWXU S_IRGRP S_IWGRP
    S_IXGRP S_IRWXG S_IROTH S_IWOTH S_IXOTH S_IRWXO ENOSPC ENOSYS ENOMEM EACCES
};

pub const SUBS: &[NativeSub] = &[NativeSub::new("IPC::SysV::ftok", ftok)];

pub fn boot(ip: &mut Interp) -> Res<()> {
    CONSTANTS.define(ip, "IPC::SysV", "all")
}

fn ftok(ip: &mut Interp, args: Args) -> Res<Value> {
    let (path, project) = (ip.arg_path(args, 0, "ftok")?, ip.operand(args, 1));
    let project = match project.as_str() {
        Some(text) => text.bytes().first().map_or(0, |&letter| letter.into()),
        None if project.is_undef() => 1,
        None => ip.arg_c_int(args, 1)?,
    };
    Ok(ip.or_undef(
        path.and_then(|path| Some(c::ftok(path.pointer(), project)).filter(|&key| key != -1).ok_or_else(Errno::last)),
    ))
}

pub fn msgget(ip: &mut Interp, args: Args) -> Res<Value> {
    let id = c::msgget(ip.arg_c_int(args, 0)?, ip.arg_c_int(args, 1)?);
    Ok(ip.or_undef(check(id)))
}

pub fn semget(ip: &mut Interp, args: Args) -> Res<Value> {
    let id = c::semget(ip.arg_c_int(args, 0)?, ip.arg_c_int(args, 1)?, ip.arg_c_int(args, 2)?);
    Ok(ip.or_undef(check(id)))
}

pub fn shmget(ip: &mut Interp, args: Args) -> Res<Value> {
    let id = c::shmget(ip.arg_c_int(args, 0)?, ip.operand_int(args, 1)? as usize, ip.arg_c_int(args, 2)?);
    Ok(ip.or_undef(check(id)))
}

/// One kind of object, and so one of the three control calls.
#[derive(Clone, Copy)]
enum Kind {
    Queue,
    Semaphore(i32),
    Memory,
}

impl Kind {
    fn status_size(self) -> usize {
        match self {
            Self::Queue => size_of::<libc::msqid_ds>(),
            Self::Semaphore(_) => size_of::<libc::semid_ds>(),
            Self::Memory => size_of::<libc::shmid_ds>(),
        }
    }

    /// # Safety
    /// If the command takes a pointer, `argument` must be one to as many bytes as it reads or writes, or null.
    unsafe fn control(self, id: i32, command: i32, argument: *mut u8) -> Os<i32> {
        // SAFETY: the caller's promise.
        check(unsafe {
            match self {
                Self::Queue => libc::msgctl(id, command, argument.cast()),
                Self::Semaphore(number) => libc::semctl(id, number, command, argument),
                Self::Memory => libc::shmctl(id, command, argument.cast()),
            }
        })
    }

    /// The `usize` at `offset` in the object's status.
    fn status_field(self, id: i32, offset: usize) -> Os<usize> {
        let mut status = vec![0; self.status_size()];
        // SAFETY: the buffer has the size of the status.
        unsafe { self.control(id, libc::IPC_STAT, status.as_mut_ptr()) }?;
        Ok(status[offset..].first_chunk().map_or(0, |bytes| usize::from_ne_bytes(*bytes)))
    }
}

pub fn msgctl(ip: &mut Interp, args: Args) -> Res<Value> {
    control(ip, args, Kind::Queue, "msgctl")
}

pub fn semctl(ip: &mut Interp, args: Args) -> Res<Value> {
    let number = ip.arg_c_int(args, 1)?;
    control(ip, args, Kind::Semaphore(number), "semctl")
}

pub fn shmctl(ip: &mut Interp, args: Args) -> Res<Value> {
    control(ip, args, Kind::Memory, "shmctl")
}

fn control(ip: &mut Interp, args: Args, kind: Kind, user: &str) -> Res<Value> {
    let last = args.len().saturating_sub(1);
    let (id, command) = (ip.arg_c_int(args, 0)?, ip.arg_c_int(args, last.saturating_sub(1))?);
    let size = match (command, kind) {
        (libc::IPC_STAT | libc::IPC_SET, _) => Ok(kind.status_size()),
        (libc::GETALL | libc::SETALL, Kind::Semaphore(_)) => kind
            .status_field(id, core::mem::offset_of!(libc::semid_ds, sem_nsems))
            .map(|count| count * size_of::<u16>()),
        _ => {
            let is_value = command == libc::SETVAL && matches!(kind, Kind::Semaphore(_));
            let value = if is_value { ip.arg_c_int(args, last)? } else { 0 };
            // SAFETY: `SETVAL` takes a number, and the others get null.
            let result = unsafe { kind.control(id, command, core::ptr::without_provenance_mut(value as usize)) };
            return Ok(ip.or_undef_with_true_zero(result.map(i64::from)));
        }
    };
    let Some(size) = ip.settle(size) else { return Ok(Value::UNDEF) };
    let is_query = matches!(command, libc::IPC_STAT | libc::GETALL);
    let mut buffer = if is_query { vec![0; size] } else { ip.arg_bytes(args, last, user)?.bytes().to_vec() };
    if buffer.len() != size {
        die!(ip, "Bad arg length for {user}, is {}, should be {size}", buffer.len());
    }
    // SAFETY: the buffer has the size that the command needs.
    let result = unsafe { kind.control(id, command, buffer.as_mut_ptr()) };
    if is_query && result.is_ok() {
        store(ip, args, last, &buffer)?;
    }
    Ok(ip.or_undef_with_true_zero(result.map(i64::from)))
}

fn store(ip: &mut Interp, args: Args, index: usize, bytes: &[u8]) -> Res<()> {
    let variable = ip.operand_cell(args, index);
    ip.store(&variable, bytes.into())
}

/// A message starts with its type.
const TYPE_SIZE: usize = size_of::<libc::c_long>();

pub fn msgsnd(ip: &mut Interp, args: Args) -> Res<Value> {
    let (id, message, flags) = (ip.arg_c_int(args, 0)?, ip.arg_bytes(args, 1, "msgsnd")?, ip.arg_c_int(args, 2)?);
    let Some(size) = message.len().checked_sub(TYPE_SIZE) else { die!(ip, "Arg too short for msgsnd") };
    // SAFETY: the message has its type and `size` more bytes.
    let sent = check(unsafe { libc::msgsnd(id, message.bytes().as_ptr().cast(), size, flags) });
    Ok(ip.succeeded(sent))
}

pub fn msgrcv(ip: &mut Interp, args: Args) -> Res<Value> {
    let (id, size, wanted, flags) =
        (ip.arg_c_int(args, 0)?, ip.operand_int(args, 2)?, ip.operand_int(args, 3)?, ip.arg_c_int(args, 4)?);
    let mut buffer = Vec::<u8>::new();
    let received = usize::try_from(size).or(Err(Errno::INVALID)).and_then(|size| {
        buffer.try_reserve(TYPE_SIZE + size).or(Err(Errno(libc::ENOMEM)))?;
        // SAFETY: the buffer has room for the type and `size` bytes, of which the call fills as many as it says.
        unsafe {
            let count = check(libc::msgrcv(id, buffer.as_mut_ptr().cast(), size, wanted, flags))?;
            buffer.set_len(TYPE_SIZE + count as usize);
        }
        Ok(())
    });
    if received.is_ok() {
        store(ip, args, 1, &buffer)?;
    }
    Ok(ip.succeeded(received))
}

pub fn semop(ip: &mut Interp, args: Args) -> Res<Value> {
    let (id, mut operations) = (ip.arg_c_int(args, 0)?, ip.arg_bytes(args, 1, "semop")?);
    let is_whole = operations.len().is_multiple_of(size_of::<libc::sembuf>());
    let count = if is_whole { operations.len() / size_of::<libc::sembuf>() } else { 0 };
    // SAFETY: the string holds that many operations, and only the kernel reads them. It refuses a count of zero.
    let done = check(unsafe { libc::semop(id, operations.bytes_mut().as_mut_ptr().cast(), count) });
    Ok(ip.succeeded(done))
}

/// Runs `action` on the part of a segment that the op's id, position and size name.
fn with_segment<T>(ip: &mut Interp, args: Args, flags: i32, action: impl FnOnce(*mut u8, usize) -> T) -> Res<Os<T>> {
    let (id, start, size) =
        (ip.arg_c_int(args, 0)?, ip.operand_int(args, 2)? as usize, ip.operand_int(args, 3)? as usize);
    Ok(Kind::Memory.status_field(id, core::mem::offset_of!(libc::shmid_ds, shm_segsz)).and_then(|total| {
        start.checked_add(size).filter(|&end| end <= total).ok_or(Errno(libc::EFAULT))?;
        // SAFETY: the kernel chooses the address, the part lies within the segment, and it is detached after its last use.
        unsafe {
            let segment = libc::shmat(id, core::ptr::null(), flags);
            check(segment.addr() as isize)?;
            let result = action(segment.cast::<u8>().add(start), size);
            libc::shmdt(segment);
            Ok(result)
        }
    }))
}

pub fn shmread(ip: &mut Interp, args: Args) -> Res<Value> {
    let bytes = with_segment(ip, args, libc::SHM_RDONLY, |part, size| {
        // SAFETY: `with_segment` gives that many readable bytes.
        unsafe { core::slice::from_raw_parts(part, size) }.to_vec()
    })?;
    if let Ok(bytes) = &bytes {
        store(ip, args, 1, bytes)?;
    }
    Ok(ip.succeeded(bytes))
}

pub fn shmwrite(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = ip.arg_bytes(args, 1, "shmwrite")?;
    // SAFETY: `with_segment` gives that many writable bytes.
    let written = with_segment(ip, args, 0, |part, size| unsafe {
        part.write_bytes(0, size);
        part.copy_from(text.bytes().as_ptr(), text.len().min(size));
    })?;
    Ok(ip.succeeded(written))
}
