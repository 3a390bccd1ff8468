//! The state of one interpreter.

use crate::{
    Array, Class, Glob, Group, Hash, Mailbox, Op, OpFn, OpGroup, Pragmas, Services, Str, Value, builtins,
    entries::{ENTRIES, Entries},
    error::{Pending, Try},
    frame::CallStack,
    lifecycle::Schedule,
    scope::Save,
    vm::Cursor,
};
use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::cell::Cell;
use prt_bytecode::{GroupSet, image};

/// What the program that embeds an interpreter provides.
#[derive(Clone, Copy)]
pub struct Host {
    pub dispatch: crate::DispatchLoop,
    /// Where errors go when the `io` group is absent.
    pub write_error: fn(&[u8]),
    /// How much of the thread's stack, from the call of [`Interp::new`], may be used before deep recursion dies.
    pub stack_bytes: usize,
}

/// The last successful match in the dynamic scope, which `$1` and its kin read.
#[derive(Clone, Default)]
pub struct LastMatch {
    pub subject: Str,
    /// The start and end in bytes of the match and then of each group; `usize::MAX` for a group that took no part.
    pub offsets: Vec<usize>,
    /// The group that closed last, for `$^N`.
    pub last_closed: usize,
    /// The `regex` group's compiled pattern.
    pub pattern: Value,
}

impl LastMatch {
    #[inline]
    pub fn group(&self, number: usize) -> Value {
        match self.offsets.get(2 * number..2 * number + 2) {
            Some(&[start, end]) if start != usize::MAX && end != usize::MAX => self.subject.slice(start..end).into(),
            _ => Value::UNDEF,
        }
    }
}

/// A Perl interpreter. It belongs to one thread, and shares nothing with any other.
// In this order, the fields that instructions use take the shortest machine code to reach.
#[repr(C)]
pub struct Interp {
    pub(crate) frames: CallStack,
    /// The instruction after the running one. The dispatch loop updates it before each slow path.
    pub(crate) cursor: Cursor,
    pub(crate) mailbox: &'static Mailbox,
    pub(crate) entries: &'static Entries,
    /// Whether any class overloads dereferencing, so that blessed containers need a closer look.
    pub(crate) overloads_deref: bool,
    pub(crate) stack: Vec<Value>,
    pub(crate) marks: Vec<usize>,

    /// What lives until its statement ends. Those below the floor belong to enclosing statements.
    pub(crate) temporaries: Vec<Value>,
    pub(crate) temporaries_floor: usize,
    pub(crate) saves: Vec<Save>,
    pub(crate) tries: Vec<Try>,
    /// The result of a call from Rust, on its way out of the dispatch loop.
    pub(crate) returned: Value,
    /// Why the stack is unwinding.
    pub(crate) pending: Pending,
    /// Whether a stash may have two names, so that classes with different names may be one.
    pub(crate) has_aliased_stashes: bool,
    /// Whether any code is under `no overloading`.
    pub(crate) suspends_overloading: bool,
    pub last_match: Option<Rc<LastMatch>>,
    /// `$^W`
    pub warn_everywhere: bool,
    /// `-W` or `-X`, which outweigh every pragma.
    pub forced_warnings: Option<bool>,
    pub(crate) has_locale: bool,
    /// `$!`
    pub errno: i32,
    /// The pragmas of the scope that is being compiled.
    pub compiling: Pragmas,
    /// While the compiler reports something with this many frames running, the place that it speaks of.
    pub(crate) compiling_at: Option<(usize, Rc<crate::Context>, u32)>,
    /// The last string that was used as a number was not wholly one.
    pub(crate) met_non_numeric: bool,
    pub services: Services,

    pub(crate) host: Host,
    pub(crate) stack_limit: usize,
    pub(crate) ops: [Option<OpFn>; Op::ALL.len()],
    pub(crate) shortcuts: [Option<crate::Shortcut>; Op::ALL.len()],
    /// By an instruction's address, where its hash key was found last time.
    pub(crate) key_hints: [Cell<u8>; 1024],
    pub(crate) groups: Vec<&'static OpGroup>,
    pub(crate) group_states: [Value; Group::ALL.len()],
    pub(crate) excluded: GroupSet,

    pub(crate) main: &'static Class,
    /// `%main::`
    pub(crate) main_stash: Hash,
    /// Maps a class's name to its position in `classes`.
    pub(crate) class_names: Hash,
    pub(crate) classes: Vec<&'static Class>,
    /// `*_`
    pub(crate) topic: Glob,
    /// `*@`
    pub(crate) error: Glob,
    /// `@_` outside any sub.
    pub(crate) outer_args: Array,
    /// The `__WARN__` and `__DIE__` hooks that are running, which must not be entered again.
    pub(crate) running_hooks: Vec<crate::Code>,
    pub(crate) schedule: Schedule,
    /// The modules of the image that is running.
    pub(crate) bundled: Vec<image::Unit>,
    /// The files that it carries, and the absolute paths by which the program is known, from which they are found.
    pub assets: Vec<image::Asset>,
    pub program_paths: Vec<Vec<u8>>,
    /// The names of the groups that are present and are not prt's own.
    pub outside_groups: Vec<Str>,
    pub sleeping_groups: Vec<crate::SleepingGroup>,
    /// Whether what is compiled from now on keeps its op trees, and the main program if it has.
    pub keeps_trees: bool,
    pub inspected_program: Option<Rc<crate::Unit>>,
    /// Adds the outside group of this name, and says whether there is one. Built programs load none after they start.
    pub load_outside_group: fn(&mut Interp, &str) -> crate::Res<bool>,
    pub(crate) evals_compiled: usize,
    /// Counts the warnings about undef, so that two in one op name different operands.
    pub(crate) undefined_warnings: usize,
    pub(crate) random_state: Option<u64>,
}

impl Interp {
    /// An interpreter with the core's ops only. Add groups before running anything.
    pub fn new(host: Host) -> Box<Self> {
        let mailbox = Mailbox::leak();
        let main = Class::leak("main".into(), mailbox);
        let mut ip = Box::new(Self {
            frames: CallStack::EMPTY,
            cursor: Cursor::NOWHERE,
            mailbox,
            stack: Vec::with_capacity(256),
            marks: Vec::new(),

            saves: Vec::new(),
            tries: Vec::new(),
            temporaries: Vec::new(),
            temporaries_floor: 0,
            returned: Value::UNDEF,
            pending: Pending::Nothing,
            overloads_deref: false,
            suspends_overloading: false,
            has_aliased_stashes: false,
            key_hints: [const { Cell::new(0) }; 1024],
            last_match: None,
            warn_everywhere: false,
            forced_warnings: None,
            has_locale: false,
            errno: 0,
            compiling: Pragmas::default(),
            compiling_at: None,
            met_non_numeric: false,
            services: Services::default(),
            entries: &ENTRIES,
            host,
            stack_limit: stack_position().saturating_sub(host.stack_bytes),
            ops: [None; Op::ALL.len()],
            shortcuts: [None; Op::ALL.len()],
            groups: Vec::new(),
            group_states: Default::default(),
            excluded: GroupSet::empty(),
            main,
            main_stash: Hash::new(),
            class_names: Hash::new(),
            classes: Vec::new(),
            topic: Glob::new(main, "_".into()),
            error: Glob::new(main, "@".into()),
            outer_args: Array::new(),
            running_hooks: Vec::new(),
            schedule: Schedule::default(),
            bundled: Vec::new(),
            assets: Vec::new(),
            program_paths: Vec::new(),
            outside_groups: Vec::new(),
            sleeping_groups: Vec::new(),
            keeps_trees: false,
            inspected_program: None,
            load_outside_group: |_, _| Ok(false),
            evals_compiled: 0,
            undefined_warnings: 0,
            random_state: None,
        });
        crate::symbols::plant_main(&mut ip);
        // The core's own `install` cannot fail.
        let _ = ip.add_group(&builtins::GROUP);
        ip
    }

    /// `*_`
    #[inline]
    pub fn topic(&self) -> &Glob {
        &self.topic
    }

    pub fn mailbox(&self) -> &'static Mailbox {
        self.mailbox
    }

    /// Dies if the Rust stack is nearly used up. Whatever recurses on a program's behalf calls this.
    #[inline]
    pub fn check_depth(&mut self) -> crate::Res<()> {
        if self.is_stack_exhausted() {
            crate::die!(self, "Deep recursion limit exceeded: too many nested callbacks");
        }
        Ok(())
    }

    #[inline]
    pub fn is_stack_exhausted(&self) -> bool {
        stack_position() < self.stack_limit
    }

    #[inline(always)]
    pub(crate) fn poll_if_needed(&mut self) -> crate::Res<()> {
        if self.mailbox.has_mail() { crate::mailbox::poll(self) } else { Ok(()) }
    }
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}
