//! Compiled subs, and the steps by which compiling a file changes the interpreter.
//!
//! Invariant: a step holds nothing that a `BEGIN` block computed. Steps run in order, whether they come straight
//! from the compiler or from an image, and those that append to a table are referred to by their position in it.

use crate::{Constant, Hints, Insn, Phase, Sigil};
use alloc::{boxed::Box, string::String, vec::Vec};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// Appends the glob that `name` denotes now to the unit's globs.
    Glob {
        name: String,
        sigil: Sigil,
    },
    /// Appends this place and the pragmas in force to the unit's contexts. `None` is the unit's own file.
    Context {
        file: Option<Vec<u8>>,
        package: String,
    },
    /// Appends to the unit's subs.
    Sub(Box<SubDef>),
    Declare {
        glob: u32,
        prototype: Option<String>,
        site: Site,
    },
    Define {
        glob: u32,
        sub: u32,
    },
    /// Makes the sub the glob's format.
    Format {
        glob: u32,
        sub: u32,
    },
    /// Runs a `BEGIN` block, which must leave `hints` in force, or queues another special block.
    Block {
        phase: Phase,
        sub: u32,
        end_line: u32,
        hints: Hints,
    },
    /// Remembers the pragmas in force, before the first `BEGIN` of a scope.
    SaveHints,
    /// Brings them back at the scope's end.
    RestoreHints,
    /// The parse went as it did because of `fact`.
    Assume {
        name: String,
        fact: Fact,
        line: u32,
    },
    /// Opens the glob's handle on this text.
    Data {
        glob: u32,
        #[serde(with = "serde_bytes")]
        text: Vec<u8>,
    },
    Warn {
        category: String,
        message: Vec<u8>,
    },
    /// The last step: this sub is the file's own code.
    Main {
        sub: u32,
    },
}

/// Something about a name that decides how source parses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fact {
    NoSub,
    Sub {
        prototype: Option<String>,
    },
    Imported(Sigil, bool),
    /// There is no such sub, or it has no prototype: a call with parentheses parses alike.
    NoPrototype,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct SubFlags: u8 {
        /// It only reads its arguments, before any side effect, so copies serve as well as aliases.
        const COPIES_ARGUMENTS = 1;
        const LVALUE = 1 << 1;
        /// It has an empty prototype and returns a literal.
        const CONSTANT = 1 << 2;
        const METHOD = 1 << 3;
/// It is a lexical sub that is only declared.
const STUB = 1 << 4;
/// It dereferences an argument in place, which gives an undefined one a value.
const VIVIFIES_ARGUMENTS = 1 << 5;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubDef {
    /// With its package; empty for a file's own code.
    pub name: String,
    pub prototype: Option<String>,

    pub flags: SubFlags,
    pub site: Site,
    pub captures: Vec<Capture>,
    /// The globs of the constant subs that it uses. Their values are taken when this step runs.
    pub constant_subs: Vec<u32>,
    pub body: Body,
}

/// Where a new closure finds one of its captured variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capture {
    pub source: CaptureSource,
    pub sigil: Sigil,
    /// Only a string `eval` could want it, so the closure must not keep it alive.
    pub weak: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CaptureSource {
    /// An [`crate::Operand`] of the sub that makes the closure.
    Operand(u32),
    /// The variable with this id as it is at compile time.
    Static(u32),
    /// A new `state` variable.
    Fresh,
}

/// A sub's code. In an image it stays encoded until the sub is first called.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Ready(Box<Chunk>),
    Encoded(Vec<u8>),
}

/// A line, and a position in the unit's contexts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub line: u32,
    pub context: u32,
}

/// Instructions and their side tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    pub insns: Vec<Insn>,
    pub constants: Vec<PoolEntry>,
    pub registers: u32,
    pub method_caches: u32,
    /// The flags of each `CallOp`.
    pub op_sites: Vec<u32>,
    /// The first instruction of each statement, in order.
    pub sites: Vec<(u32, Site)>,
    /// Inner loops come before the loops around them.
    pub loops: Vec<Loop>,
    /// In order of declaration.
    pub names: Vec<VariableName>,
    pub eval_scopes: Vec<Vec<EvalName>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PoolEntry {
    Literal(Constant),
    Glob(u32),
    /// A position in [`SubDef::constant_subs`]. A call of it may become a copy of its value.
    ConstantSub(u32),
}

/// What a `next`, `last` or `redo` needs in order to reach a loop from anywhere inside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loop {
    pub labels: Vec<String>,
    /// It is no loop, but a block from inside which a `goto` can reach its one label.
    pub is_for_goto: bool,
    /// The instructions inside it.
    pub start: u32,
    pub end: u32,
    /// Where each [`crate::LoopJump`] goes.
    pub targets: [u32; 3],
    /// The operand that `EnterScope` set just outside the body, if anything inside needs undoing.
    pub scope: Option<u32>,
    /// The registers of the body's variables.
    pub variables: (u32, u32),
    /// How many marks and `try`s of its sub are open around it.
    pub marks: u32,
    pub tries: u32,
}

/// From instruction `start` on, `operand` is the variable `name`, sigil included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VariableName {
    pub start: u32,
    pub operand: u32,
    pub name: String,
}

/// A declaration that a string `eval` can see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EvalName {
    pub sigil: Sigil,
    pub name: String,
    pub binding: EvalBinding,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EvalBinding {
    Operand(u32),
    Our { package: String },
}
