//! What the compiler and the interpreter agree on: the op table, instructions, units and the image format.
//!
//! Invariant: nothing here holds a pointer or knows about run-time values.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod binary;
mod constant;
mod group;
mod hints;
mod op;
pub mod utf8;

pub use binary::BinaryOp;
pub use constant::{Constant, Phase, Sigil, Text};
pub use group::{Group, GroupSet};
pub use hints::{Features, HintBits, Hints};
pub use op::{Op, Param, PatternFlags, Signature, SortFlags, TransFlags, Yields};
