//! `die`, `exit` and non-local loop exits: why the stack unwinds, and where it stops.
//!
//! Invariant: an [`Unwind`] exists exactly while the interpreter holds a [`Pending`] cause.

use crate::{Interp, Sigil, Str, Value, Want, frame, vm::Cursor};
use core::{fmt, mem};
use prt_bytecode::{Loop, LoopJump};

/// Proof that the interpreter is unwinding. It takes no space, so a `Res<Value>` is returned in two registers.
#[derive(Debug)]
pub struct Unwind(());

pub type Res<T> = Result<T, Unwind>;

/// Returns from the function with a Perl exception, formatted as by `format!`.
#[macro_export]
macro_rules! die {
    ($ip:expr, $($format:tt)*) => {
        return Err($ip.die(format_args!($($format)*)))
    };
}

pub(crate) enum Pending {
    Nothing,
    Die(Value),
    Exit(i32),
    /// To a loop of the last of the first `frames` frames.
    Loop {
        frames: usize,
        index: usize,
        jump: LoopJump,
    },
}

/// The heights of the interpreter's stacks.
#[derive(Clone, Copy)]
pub(crate) struct Heights {
    pub frames: usize,
    pub stack: usize,
    pub marks: usize,
    pub saves: usize,
    pub tries: usize,
}

/// An `eval` or a `try` that is running.
pub(crate) struct Try {
    pub heights: Heights,
    pub temporaries_floor: usize,
    /// Just after its `EnterTry`; nowhere for one that Rust code made.
    pub entered_at: Cursor,
}

impl Interp {
    /// Ends the program with `status`, past any `eval`.
    pub fn exit(&mut self, status: i32) -> Unwind {
        self.unwind_for(Pending::Exit(status))
    }

    pub(crate) fn unwind_for(&mut self, cause: Pending) -> Unwind {
        self.pending = cause;
        Unwind(())
    }

    pub(crate) fn heights(&self) -> Heights {
        let (stack, marks, saves) = (self.stack.len(), self.marks.len(), self.saves.len());
        Heights { frames: self.frames.len(), stack, marks, saves, tries: self.tries.len() }
    }

    #[inline(always)]
    pub(crate) fn enter_try(&mut self, entered_at: Cursor) {
        let temporaries_floor = mem::replace(&mut self.temporaries_floor, self.temporaries.len());
        self.tries.push(Try { heights: self.heights(), temporaries_floor, entered_at });
    }

    pub(crate) fn leave_try(&mut self) -> Option<Heights> {
        let left = self.tries.pop()?;
        self.temporaries_floor = left.temporaries_floor;
        Some(left.heights)
    }

    /// Sets `$@`.
    pub fn set_error(&mut self, error: Value) -> Res<()> {
        let cell = self.error.slots().scalar.view();
        if !cell.has(crate::Flags::GUARDED) {
            cell.content().set(error);
            return Ok(());
        }
        if cell.has(crate::Flags::READ_ONLY) {
            self.error.replace_scalar(crate::Scalar::new(Value::UNDEF));
        }
        self.set_slow(&self.error.scalar(), error)
    }
}

pub(crate) fn place(ip: &mut Interp) -> Str {
    let Some((context, line)) = frame::position(ip) else { return ".\n".into() };
    let input = ip.services.io.and_then(|io| (io.input_position)(ip)).unwrap_or_default();
    let phase = if ip.schedule.phase == "DESTRUCT" { " during global destruction" } else { "" };
    format_args!(" at {} line {line}{input}{phase}.\n", context.file).into()
}

/// The message with the current place added, unless it ends in a newline.
pub(crate) fn located(ip: &mut Interp, mut message: Str) -> Value {
    if !message.bytes().ends_with(b"\n") {
        message.push_str(&place(ip));
    }
    message.into()
}

#[cold]
pub(crate) fn die(ip: &mut Interp, message: fmt::Arguments) -> Unwind {
    let message = located(ip, message.into());
    throw(ip, message)
}

pub(crate) fn throw(ip: &mut Interp, error: Value) -> Unwind {
    run_hook(ip, "__DIE__", &error).err().unwrap_or_else(|| ip.unwind_for(Pending::Die(error)))
}

/// Calls `$SIG{name}` with `argument`, and says whether there was such a hook.
pub(crate) fn run_hook(ip: &mut Interp, name: &str, argument: &Value) -> Res<bool> {
    let Some(signals) = ip.find_glob("SIG") else { return Ok(false) };
    let hook = ip.hash_get(&signals.hash(), &name.into())?;
    let code = match hook.as_str() {
        Some(name) => ip.find_glob(&name.to_text()).and_then(|glob| glob.slot(Sigil::Code)),
        None => hook.as_glob().map_or(Some(hook.clone()), |glob| glob.slot(Sigil::Code)),
    };
    let Some(code) = code.as_ref().and_then(Value::as_code).filter(|code| code.is_defined()) else { return Ok(false) };
    if ip.running_hooks.iter().any(|running| running.is(code)) || ip.is_stack_exhausted() {
        return Ok(false);
    }
    ip.running_hooks.push(code.clone());
    let base = ip.height();
    ip.push(argument.clone());
    let outcome = ip.call_pushed(code, base, Want::Void);
    ip.running_hooks.pop();
    outcome.map(|_| true)
}

pub(crate) fn write_error(ip: &mut Interp, message: &Str) {
    match ip.services.io {
        // There is nowhere left to report a failure to report.
        Some(io) => drop((io.write_error)(ip, message)),
        None => (ip.host.write_error)(message.bytes()),
    }
}

pub(crate) fn catch(ip: &mut Interp, body: &mut dyn FnMut(&mut Interp) -> Res<()>) -> Res<Option<Value>> {
    catching(ip, body)
}

#[inline(always)]
pub(crate) fn catching(ip: &mut Interp, body: impl FnOnce(&mut Interp) -> Res<()>) -> Res<Option<Value>> {
    let heights = ip.heights();
    ip.enter_try(Cursor::NOWHERE);
    let outcome = body(ip);
    ip.tries.truncate(heights.tries + 1);
    ip.leave_try();
    if outcome.is_ok() {
        return Ok(None);
    }
    match unwind_to(ip, heights) {
        Pending::Die(error) => Ok(Some(error)),
        other => Err(ip.unwind_for(other)),
    }
}

/// Leaves frames and scopes down to `heights`, and gives the cause of the unwinding: an error on the way replaces it.
pub(crate) fn unwind_to(ip: &mut Interp, heights: Heights) -> Pending {
    let mut cause = mem::replace(&mut ip.pending, Pending::Nothing);
    while ip.tries.len() > heights.tries {
        ip.leave_try();
    }
    loop {
        let outcome = if ip.frames.len() > heights.frames {
            frame::pop(ip, None).map(drop)
        } else if ip.saves.len() > heights.saves {
            ip.restore_to(heights.saves)
        } else {
            break;
        };
        if outcome.and_then(|()| ip.poll_if_needed()).is_err() {
            cause = mem::replace(&mut ip.pending, Pending::Nothing);
        }
    }
    ip.truncate(heights.stack);
    ip.marks.truncate(heights.marks);
    cause
}

/// What it takes to resume at `target`, a loop of `frame`, which is the last of the first `frames` frames.
pub(crate) fn heights_of_loop(ip: &Interp, frame: &frame::Frame, frames: usize, target: &Loop) -> Heights {
    let outer_tries = ip.tries.iter().filter(|entered| entered.heights.frames < frames).count();
    let (marks, tries) = (frame.marks as usize + target.marks as usize, outer_tries + target.tries as usize);
    let scope = target.scope.and_then(|operand| frame.checked_slot(operand)?.value().as_int());
    // A loop without a scope register saves nothing itself, so only its callees' saves are left to undo.
    let untouched =
        (ip.frames.at_depth(frames + 1).map_or(ip.saves.len(), |callee| callee.saves as usize), frame.end_arg as usize);
    let (saves, stack) = scope.map_or(untouched, crate::scope::unpack_heights);
    Heights { frames, stack, marks, saves, tries }
}
