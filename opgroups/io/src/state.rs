//! What the group keeps for each interpreter.

use crate::{ffi, handle::Handle, stat::LastStat, target::Target};
use alloc::{
    boxed::Box,
    rc::{Rc, Weak},
    vec::Vec,
};
use core::cell::{Cell, RefCell};
use libprt::{Glob, Group, Interp, Io, Native, Res, Scalar, Str, Value, value::Mutable};
use prt_os::{Compact, Fd};

pub struct State {
    /// Where `print` writes by default.
    pub selected: Mutable<Glob>,
    /// `*,`
    pub field_separator: Glob,
    /// `*\`
    pub record_terminator: Glob,
    /// `*/`
    pub record_separator: Glob,
    pub stderr: Glob,
    /// The handles on descriptors 0 to 2, which stay open even if their globs are emptied.
    pub standard: &'static [Rc<Handle>; 3],
    pub last_stat: RefCell<LastStat>,
    pub last_read: LastRead,

    /// When the program began, in seconds.
    pub started: i64,
    /// Every handle that has been opened, so that all can be flushed.
    opened: RefCell<Vec<Weak<Handle>>>,
}

impl State {
    fn new(ip: &mut Interp) -> Self {
        Self {
            selected: Mutable::new(ip.glob("STDOUT")),
            field_separator: ip.glob(","),
            record_terminator: ip.glob("\\"),
            record_separator: ip.glob("/"),
            stderr: ip.glob("STDERR"),
            standard: Box::leak(Box::new(["STDIN", "STDOUT", "STDERR"].map(|name| Target::named(ip, name).handle))),
            last_stat: RefCell::default(),
            last_read: LastRead::new(),

            started: ffi::time(None),
            opened: RefCell::default(),
        }
    }

    #[inline(never)]
    pub fn of(ip: &mut Interp) -> Rc<Self> {
        ip.group_state(Group::Io).as_native::<Rc<Self>>().cloned().unwrap_or_else(|| Self::create(ip))
    }

    /// Borrows it, which saves the fast paths a count.
    #[inline(always)]
    pub fn peek(ip: &mut Interp) -> Option<&Self> {
        ip.group_state(Group::Io).as_native::<Rc<Self>>().map(|state| &**state)
    }

    #[cold]
    fn create(ip: &mut Interp) -> Rc<Self> {
        let state = Rc::new(Self::new(ip));
        *ip.group_state(Group::Io) = Native::wrap(state.clone());
        state
    }

    pub fn register(self: &Rc<Self>, handle: &Rc<Handle>) {
        if handle.state.set(Rc::downgrade(self)).is_err() {
            return;
        }
        let mut opened = self.opened.borrow_mut();
        if opened.len() == opened.capacity() {
            opened.retain(|handle| handle.strong_count() > 0);
            let alive = opened.len();
            opened.reserve(alive);
        }
        opened.push(Rc::downgrade(handle));
    }

    pub fn handles(&self) -> Vec<Rc<Handle>> {
        self.opened.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// Writes out what it can when memory has run out, which may be in the middle of a change to any of this.
    pub fn flush_without_memory(&self) {
        let Ok(opened) = self.opened.try_borrow() else { return };
        opened.iter().filter_map(Weak::upgrade).for_each(|handle| handle.flush_if_idle());
    }

    /// The descriptor of this number, if a handle owns it. Handles that share one close it with the last of them.
    pub fn shared_descriptor(&self, number: i32) -> Option<Rc<Fd>> {
        self.handles()
            .iter()
            .find_map(|handle| handle.stream().descriptor().filter(|fd| fd.number() == number).cloned())
    }
}

/// The handle that `$.`, `eof` and `tell` speak of. Being that handle does not keep it open.
pub struct LastRead {
    /// Weak references, to its `Io` and its glob.
    io: Scalar,
    glob: Scalar,
    /// The address of the `Io`, which the weak reference keeps from being used again.
    address: Cell<usize>,
    name: Mutable<Str>,
}

impl LastRead {
    fn new() -> Self {
        let [io, glob] = [Value::UNDEF; 2].map(Scalar::new);
        Self { io, glob, address: Cell::new(0), name: Mutable::default() }
    }

    #[inline(always)]
    pub fn is(&self, io: &Io) -> bool {
        io.address() == self.address.get()
    }

    #[inline]
    pub fn note(&self, ip: &mut Interp, target: &Target) -> Res<()> {
        match &target.io {
            Some(io) if !self.is(io) => self.replace(ip, Some(io.clone()), target.glob.clone()),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    pub fn replace(&self, ip: &mut Interp, io: Option<Io>, glob: Option<Glob>) -> Res<()> {
        self.address.set(io.as_ref().map_or(0, |io| io.address()));
        self.name.set(glob.as_ref().map_or(Str::EMPTY, |glob| glob.name().clone()));
        for (cell, object) in [(&self.io, io.map(Io::into_reference)), (&self.glob, glob.map(Glob::into_reference))] {
            ip.store(cell, object.into())?;
            cell.set_weak(true);
        }
        Ok(())
    }

    pub fn name(&self) -> Str {
        self.name.get()
    }

    /// `$.`
    pub fn records(&self, ip: &mut Interp) -> Option<i64> {
        let content = ip.fetch(&self.io).ok()?.as_io()?.state().get();
        Some(content.as_native::<Rc<Handle>>().map_or(0, |handle| handle.records.get()))
    }

    pub fn target(&self, ip: &mut Interp) -> Option<Target> {
        let io = ip.fetch(&self.io).ok()?.as_io().cloned()?;
        Some(Target::new(ip.fetch(&self.glob).ok()?.as_glob().cloned(), Some(io)))
    }
}
