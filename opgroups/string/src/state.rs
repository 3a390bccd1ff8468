//! What the group keeps for each interpreter. It is made when first needed.

use alloc::{collections::VecDeque, rc::Rc};
use core::cell::RefCell;
use libprt::{Group, Interp, Native, Str, Value};

#[derive(Default)]
pub struct State {
    /// The formats that were parsed last, newest first, for the sites that see several and for `printf`.
    pub formats: RefCell<VecDeque<Value>>,
    /// The strings that `pack` has made pointers to, newest first.
    pub pinned: RefCell<VecDeque<Str>>,
    pub cases: crate::case::Mappings,
}

impl State {
    pub fn of(ip: &mut Interp) -> Rc<Self> {
        let slot = ip.group_state(Group::String);
        slot.as_native().cloned().unwrap_or_else(|| {
            let state = Rc::new(Self::default());
            *slot = Native::wrap(state.clone());
            state
        })
    }
}
