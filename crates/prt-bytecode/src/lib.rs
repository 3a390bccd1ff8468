//! What the compiler and the interpreter agree on: the op table, instructions, units and the image format.
//!
//! Invariant: nothing here holds a pointer or knows about run-time values.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod binary;
mod constant;
pub mod disassemble;
mod group;
mod hints;
pub mod image;
mod insn;
pub mod name;
mod op;
pub mod pmc;
mod unit;
pub mod utf8;
mod verify;
mod words;

pub use binary::BinaryOp;
pub use constant::{Constant, Phase, Sigil, Text};
pub use group::{Group, GroupSet};
pub use hints::{Features, HintBits, Hints};
pub use insn::{
    Class, Field, HashPart, Insn, LoopJump, MARKED, Missing, Opcode, Operand, SliceAction, Unary, Vivify, Want, flag,
};
pub use op::{Op, Param, PatternFlags, Signature, SortFlags, TransFlags, Yields};
pub use unit::{
    Body, Capture, CaptureSource, Chunk, EvalBinding, EvalName, Fact, Loop, PoolEntry, Site, Step, SubDef, SubFlags,
    VariableName,
};

/// The name of the sub that a code block in `m//` or `s///` is compiled to.
pub const PATTERN_BLOCK: &str = "(?{})";
