//! What the group keeps for each interpreter.

use crate::{recording::SharedRecording, stack::CompilerStack};
use alloc::rc::Rc;
use core::cell::{Cell, OnceCell};
use libprt::{Group, Interp, Native};

#[derive(Default)]
pub struct State {
    pub recording: OnceCell<SharedRecording>,
    /// Taken while a compilation is running on it.
    pub stack: Cell<Option<CompilerStack>>,
    pub is_compiling: Cell<bool>,
}

impl State {
    pub fn of(ip: &mut Interp) -> Rc<Self> {
        let slot = ip.group_state(Group::Eval);
        slot.as_native::<Rc<Self>>().cloned().unwrap_or_else(|| {
            let state = Rc::<Self>::default();
            *slot = Native::wrap(state.clone());
            state
        })
    }
}
