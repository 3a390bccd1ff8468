//! Signals: `%SIG`, sending them, and running their handlers between ops.
//!
//! The C handler only posts to the interpreter's mailbox. Calls are not restarted, so an op that blocks notices at once.

use alloc::{format, rc::Rc, string::String};
use core::{
    ptr,
    sync::atomic::{AtomicPtr, Ordering::Relaxed},
};
use libprt::{Args, ContainerMagic, Glob, Hash, Interp, Mailbox, Res, Sigil, Str, Value, Warning, die};
use prt_os::{Constants, Os, OsInterp, Plain, check, constants};

mod c {
    unsafe extern "C" {
        pub safe fn alarm(seconds: u32) -> u32;
        pub safe fn kill(process: i32, signal: i32) -> i32;
        pub safe fn sigaddset(set: &mut libc::sigset_t, signal: i32) -> i32;
        pub safe fn sigismember(set: &libc::sigset_t, signal: i32) -> i32;
        pub safe fn sigprocmask(how: i32, new: &libc::sigset_t, old: &mut libc::sigset_t) -> i32;
    }
}

/// The first name of each number is the one that its handler is given.
pub const SIGNALS: Constants = constants! {
    SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE SIGALRM SIGTERM
    SIGSTKFLT SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH SIGIO
    SIGPWR SIGSYS SIGRTMIN = 34 SIGRTMAX = 64 SIGIOT SIGCLD = 17 SIGPOLL SIGUNUSED = 31
};
const LAST_SIGNAL: i32 = 64;

fn number_of(name: &[u8]) -> Option<i32> {
    let numbered = || {
        str::from_utf8(name.strip_prefix(b"NUM")?)
            .ok()?
            .parse()
            .ok()
            .filter(|number| (32..LAST_SIGNAL).contains(number))
    };
    SIGNALS.value_of(&[b"SIG", name].concat()).or_else(numbered)
}

pub fn name_of(number: i32) -> String {
    SIGNALS
        .iter()
        .find(|&(_, known)| known == number)
        .map_or_else(|| format!("NUM{number}"), |(name, _)| name[3..].into())
}

/// Signals belong to the process, so they go to the interpreter that last set a handler.
static RECIPIENT: AtomicPtr<Mailbox> = AtomicPtr::new(ptr::null_mut());

extern "C" fn post(signal: i32) {
    // SAFETY: a mailbox is never freed, and posting a signal touches only its atomics.
    if let Some(mailbox) = unsafe { RECIPIENT.load(Relaxed).as_ref() } {
        mailbox.post_signal(signal as u32);
    }
}

/// What the process does when a signal arrives.
#[derive(Clone, Copy)]
struct Action(libc::sigaction);

impl Action {
    fn new(handler: libc::sighandler_t, flags: i32) -> Self {
        let mut action = libc::sigaction::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler, flags);
        Self(action)
    }

    /// Gives the signal's action, after which it has `new`.
    fn swap(signal: i32, new: Option<Self>) -> Self {
        let mut old = libc::sigaction::zeroed();
        // SAFETY: an action holds `post`, a default, or a handler that the process already had.
        unsafe { libc::sigaction(signal, new.as_ref().map_or(ptr::null(), |new| &new.0), &mut old) };
        Self(old)
    }
}

/// `sigprocmask`, on masks whose bit 0 is signal 1. Gives the old mask.
pub fn change_mask(how: i32, mask: u64) -> Os<u64> {
    let (mut new, mut old) = (libc::sigset_t::zeroed(), libc::sigset_t::zeroed());
    for signal in members(mask) {
        c::sigaddset(&mut new, signal);
    }
    check(c::sigprocmask(how, &new, &mut old))?;
    Ok(members(u64::MAX).filter(|&signal| c::sigismember(&old, signal) == 1).map(bit).sum())
}

fn bit(signal: i32) -> u64 {
    1 << (signal - 1)
}

fn members(mask: u64) -> impl Iterator<Item = i32> {
    (1..=LAST_SIGNAL).filter(move |&signal| mask & bit(signal) != 0)
}

/// While `system` waits, the keyboard's signals are for the child, and no `CHLD` handler may take its status.
pub struct Waiting {
    actions: [(i32, Action); 2],
    mask: Os<u64>,
}

impl Waiting {
    pub fn begin() -> Self {
        let ignore = |signal| (signal, Action::swap(signal, Some(Action::new(libc::SIG_IGN, 0))));
        Self {
            actions: [libc::SIGINT, libc::SIGQUIT].map(ignore),
            mask: change_mask(libc::SIG_BLOCK, bit(libc::SIGCHLD)),
        }
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        for (signal, action) in self.actions {
            Action::swap(signal, Some(action));
        }
        let _ = self.mask.and_then(|mask| change_mask(libc::SIG_SETMASK, mask));
    }
}

/// `%SIG`. Each signal always exists in it, and a hook such as `__DIE__` does while it is set.
struct Handlers(Hash);

pub fn set_up(ip: &mut Interp, glob: &Glob) {
    let handlers = Hash::new();
    *ip.group_state(libprt::Group::Sys) = handlers.clone().into_reference();
    glob.hash().set_magic(Some(Rc::new(Handlers(handlers))));
}

/// The one key under which all the names of a signal keep their handler, and its number.
fn canonical(key: &Value) -> (Value, Option<i32>) {
    let name = key.describe();
    let signal = if name.bytes().starts_with(b"_") { None } else { number_of(name.bytes()) };
    (signal.map_or(name.into(), |signal| name_of(signal).as_str().into()), signal)
}

impl ContainerMagic for Handlers {
    fn fetch(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        let (key, signal) = canonical(key);
        let handler = ip.hash_get(&self.0, &key)?;
        let is_ignored = |signal| Action::swap(signal, None).0.sa_sigaction == libc::SIG_IGN;
        Ok(if handler.is_undef() && signal.is_some_and(is_ignored) { "IGNORE".into() } else { handler })
    }

    fn exists(&self, ip: &mut Interp, key: &Value) -> Res<bool> {
        let (key, signal) = canonical(key);
        Ok(signal.is_some() || ip.hash_exists(&self.0, &key)?)
    }

    fn size(&self, _: &mut Interp) -> Res<Value> {
        Ok(SIGNALS.values.len().into())
    }

    fn next_key(&self, ip: &mut Interp, previous: Option<&Value>) -> Res<Value> {
        let others = ip.hash_keys(&self.0)?.into_iter().filter(|key| canonical(key).1.is_none());
        let mut keys = SIGNALS.iter().map(|(name, _)| Value::from(&name[3..])).chain(others);
        if let Some(previous) = previous.map(Value::describe) {
            keys.find(|key| key.describe() == previous);
        }
        Ok(keys.next().into())
    }

    fn store(&self, ip: &mut Interp, key: &Value, mut handler: Value) -> Res<()> {
        let (key, signal) = canonical(key);
        let word = if handler.header().is_some() { None } else { Some(handler.describe()) };
        let action = match word.as_ref().map(Str::bytes) {
            Some(b"" | b"DEFAULT") => libc::SIG_DFL,
            Some(b"IGNORE") => libc::SIG_IGN,
            name => {
                if let Some(name) = name.filter(|name| {
                    (signal.is_some() || key.describe().bytes().starts_with(b"_"))
                        && !name.contains(&b':')
                        && !name.contains(&b'\'')
                }) {
                    handler = [b"main::", name].concat().as_slice().into();
                }
                post as extern "C" fn(i32) as libc::sighandler_t
            }
        };
        match (signal, key.describe()) {
            (Some(signal), _) => {
                RECIPIENT.store(ptr::from_ref(ip.mailbox()).cast_mut(), Relaxed);
                // Returning from a real fault repeats it, and the second must end the process.
                let is_fault = matches!(signal, libc::SIGSEGV | libc::SIGBUS | libc::SIGILL);
                Action::swap(signal, Some(Action::new(action, if is_fault { libc::SA_RESETHAND } else { 0 })));
            }
            (None, name) if matches!(name.bytes(), b"__WARN__" | b"__DIE__") => {}
            (None, name) if name.bytes().starts_with(b"_") => {
                die!(ip, "No such hook: {}", name.to_text().replace('\0', "\\0"))
            }
            (None, name) => {
                ip.warn(Warning::Signal, format_args!("No such signal: SIG{}", name.to_text().replace('\0', "\\0")))?
            }
        }
        ip.hash_set(&self.0, &key, handler)
    }

    fn delete(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        let (key, signal) = canonical(key);
        if let Some(signal) = signal {
            Action::swap(signal, Some(Action::new(libc::SIG_DFL, 0)));
        }
        ip.hash_delete(&self.0, &key)
    }

    fn clear(&self, ip: &mut Interp, _: usize) -> Res<()> {
        ip.hash_keys(&self.0)?.iter().try_for_each(|key| self.delete(ip, key).map(drop))
    }
}

/// See [`libprt::SysService::deliver_signals`].
pub fn deliver(ip: &mut Interp, mask: u64) -> Res<()> {
    let Some(signal) = members(mask).next() else { return Ok(()) };
    let errno = ip.errno;
    // A handler is not entered again by its own signal.
    let old_mask = change_mask(libc::SIG_BLOCK, bit(signal));
    let outcome = run_handler(ip, &name_of(signal));
    if old_mask.is_ok_and(|old| old & bit(signal) == 0) {
        let _ = change_mask(libc::SIG_UNBLOCK, bit(signal));
    }
    ip.errno = errno;
    let others = mask & !bit(signal);
    if outcome.is_err() {
        members(others).for_each(|other| ip.mailbox().post_signal(other as u32));
    }
    outcome.and_then(|()| deliver(ip, others))
}

fn run_handler(ip: &mut Interp, name: &str) -> Res<()> {
    let Some(handlers) = ip.group_state(libprt::Group::Sys).as_hash().cloned() else { return Ok(()) };
    let handler = ip.hash_get(&handlers, &name.into())?;
    let code = match handler.as_str() {
        _ if handler.is_undef() => return Ok(()),
        Some(word) if matches!(word.bytes(), b"" | b"DEFAULT" | b"IGNORE") => return Ok(()),
        Some(sub) => ip.find_glob(&sub.to_text()).and_then(|glob| glob.code()),
        None => ip.dereference(&handler, Sigil::Code)?.as_code().cloned(),
    };
    let Some(code) = code.filter(libprt::Code::is_defined) else {
        let sub = handler.describe();
        let sub = sub.to_text();
        let sub = sub.rsplit(':').next().unwrap_or_default();
        return ip.warn(Warning::Signal, format_args!("SIG{name} handler \"{sub}\" not defined"));
    };
    // The interrupted code may be about to look at `$@`, which an `eval` in the handler would clear.
    let error = ip.global("@")?;
    ip.call(&code, &[name.into()])?;
    ip.set_global("@", error)
}

pub fn kill(ip: &mut Interp, args: Args) -> Res<Value> {
    let signal = if ip.arg(args, 0).looks_like_number() {
        ip.arg_c_int(args, 0)?
    } else {
        let word = ip.arg_str(args, 0)?;
        let (sign, name) = word.bytes().strip_prefix(b"-").map_or((1, word.bytes()), |name| (-1, name));
        let name = name.strip_prefix(b"SIG").unwrap_or(name);
        let Some(signal) = number_of(name).or((name == b"ZERO").then_some(0)) else {
            ip.warn(Warning::Signal, format_args!("Unrecognized signal name \"{word}\" in kill"))?;
            ip.errno = libc::EINVAL;
            return Ok(0.into());
        };
        sign * signal
    };
    let mut count = 0;
    for index in 1..args.len() {
        // Anything else would count as 0, which is the whole process group.
        if !ip.arg_str(args, index)?.as_value().looks_like_number() {
            die!(ip, "Can't kill a non-numeric process ID");
        }
        let process = ip.arg_c_int(args, index)?;
        let sent = c::kill(if signal < 0 { process.wrapping_neg() } else { process }, signal.wrapping_abs());
        count += usize::from(ip.settle(check(sent)).is_some());
    }
    ip.poll().map(|()| count.into())
}

pub fn alarm(ip: &mut Interp, args: Args) -> Res<Value> {
    let Ok(seconds) = u32::try_from(ip.arg_int(args, 0)?.min(i32::MAX.into())) else {
        ip.warn(Warning::Misc, format_args!("alarm() with negative argument"))?;
        ip.errno = libc::EINVAL;
        return Ok(Value::UNDEF);
    };
    Ok(c::alarm(seconds).into())
}
