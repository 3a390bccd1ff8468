//! The stack on which source is compiled.
//!
//! The parser and the compiler recurse as deep as the parser's limits allow, which takes more than a thread usually has.

use crate::state::State;
use core::{num::NonZeroUsize, ptr};
use corosensei::stack::{Stack, StackPointer};
use libprt::Interp;

/// Pages that are never touched cost nothing.
const SIZE: usize = 32 << 20;
/// How much of that `BEGIN` blocks may use, with what they load. The rest is for the innermost compilation.
const FOR_PERL: usize = 12 << 20;
const GUARD: usize = 64 << 10;

/// Holds the lowest address of its mapping.
pub struct CompilerStack(NonZeroUsize);

/// Runs `compile` on the interpreter's compiler stack. Under a memory cap with no room for that, it stays on this one.
pub fn on_compiler_stack<T>(ip: &mut Interp, compile: impl FnOnce(&mut Interp) -> T) -> T {
    let state = State::of(ip);
    let available = (!state.is_compiling.get()).then(|| state.stack.take().or_else(CompilerStack::map));
    let Some(mut stack) = available.flatten() else { return compile(ip) };
    let outer_limit = ip.replace_stack_limit(stack.base().get() - FOR_PERL);
    state.is_compiling.set(true);
    let result = corosensei::on_stack(&mut stack, || compile(ip));
    state.is_compiling.set(false);
    state.stack.set(Some(stack));
    ip.replace_stack_limit(outer_limit);
    result
}

impl CompilerStack {
    fn map() -> Option<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_STACK | libc::MAP_NORESERVE;
        // SAFETY: the kernel chooses the address, and the guard is the start of that new mapping.
        let start = unsafe {
            let start = libc::mmap(ptr::null_mut(), SIZE, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
            (start != libc::MAP_FAILED && libc::mprotect(start, GUARD, libc::PROT_NONE) == 0).then_some(start)?
        };
        NonZeroUsize::new(start.expose_provenance()).map(Self)
    }
}

// SAFETY: the mapping is aligned to a page, and writable down to its guard.
unsafe impl Stack for CompilerStack {
    fn base(&self) -> StackPointer {
        self.0.saturating_add(SIZE)
    }

    fn limit(&self) -> StackPointer {
        self.0
    }
}

impl Drop for CompilerStack {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `map` made, and whatever runs on it borrows `self`.
        unsafe { libc::munmap(ptr::with_exposed_provenance_mut(self.0.get()), SIZE) };
    }
}
