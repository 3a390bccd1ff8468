//! The core of prt: values, scope, calls, the dispatch loop and the group table.
//!
//! Invariants:
//! - No `std`, no I/O and no parser. Whatever else a program needs comes from an [`OpGroup`].
//! - A loaded group carries its own copy of the inline helpers here, so no shared type depends on a static, a `TypeId`
//!   or the address of a function, and the big paths are reached through the table in `entries`.
//! - Perl code runs only inside a call that takes `&mut Interp`, so no borrow of a container lives across one.
#![no_std]

extern crate alloc;

mod arrays;
mod builtins;
mod call;
mod class;
mod clib;
mod convert;
mod deref;
mod entries;
mod error;
mod format;
mod frame;
mod group;
mod hashes;
mod interp;
mod lifecycle;
mod link;
mod list_stack;
mod load;
mod locale;
mod magic;
mod mailbox;
mod methods;
mod operators;
mod overload;

mod scope;
mod services;
mod specials;
mod symbols;
mod tie;
mod unit;
pub mod value;
mod vm;
mod warnings;

pub use class::Class;
pub use error::{Res, Unwind};
pub use group::{Args, NativeModule, NativeSub, OpFn, OpGroup, OpSite, Shortcut, SleepingGroup};
pub use interp::{Host, Interp, LastMatch};
pub use magic::{Access, ContainerMagic, Delegates, Delegation, ScalarMagic};
pub use mailbox::Mailbox;
pub use prt_bytecode as bytecode;
pub use prt_bytecode::{Group, Op, Sigil, Want};
pub use scope::Locals;
pub use services::{
    CharnamesService, CompilerService, EvalRequest, IoService, PatternReport, RegexService, Services, SysService,
    UnicodeProperty, UnicodeService,
};
pub use unit::{Context, Pragmas, Unit};
pub use value::{Array, Code, Flags, Glob, Hash, Io, Key, Native, Number, Scalar, Str, Value};
pub use vm::DispatchLoop;
pub use warnings::Warning;
