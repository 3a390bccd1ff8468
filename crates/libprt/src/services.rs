//! What one group does for the core or for another group. Groups never depend on each other's crates.

use crate::{Code, Context, Glob, Hash, Interp, Res, Str, Value};
use alloc::{rc::Rc, vec::Vec};
use prt_bytecode::{EvalName, GroupSet, PatternFlags};

/// Each is `None` until its group is added.
#[derive(Clone, Copy, Default)]
pub struct Services {
    pub io: Option<&'static IoService>,
    pub sys: Option<&'static SysService>,
    pub compiler: Option<&'static CompilerService>,
    /// For the compressed parts of an image.
    pub unpack: Option<prt_bytecode::image::Unpacker>,
    pub regex: Option<&'static RegexService>,
    pub unicode: Option<&'static UnicodeService>,
    pub charnames: Option<&'static CharnamesService>,
}

pub struct IoService {
    /// Prints a warning or an error to the `STDERR` handle.
    pub write_error: fn(&mut Interp, &Str) -> Res<()>,
    /// What messages say of the handle that was read last, as in `, <$fh> line 3`.
    pub input_position: fn(&mut Interp) -> Option<Str>,
    /// Opens the glob's handle on the text after `__DATA__` in the file at this path.
    pub open_data: fn(&mut Interp, &Glob, &[u8], &Str) -> Res<()>,
    /// Writes out every buffer, before `fork` and `exec`.
    pub flush_all: fn(&mut Interp) -> Res<()>,
    /// Gives what writes out the buffers when memory has run out: it allocates nothing and needs no interpreter.
    pub last_flush: fn(&mut Interp) -> &'static dyn Fn(),
    /// The same as the program ends. False if standard output could not be written.
    pub finish: fn(&mut Interp) -> bool,
    /// Opens the glob's handle on a descriptor, which it then owns, for reading and writing.
    pub adopt_socket: fn(&mut Interp, &Glob, i32) -> Res<()>,
    /// The handle that `print` and `write` use by default.
    pub selected: fn(&mut Interp) -> Glob,
    /// Prints text for `write`, and says whether that worked.
    pub write_formatted: fn(&mut Interp, &Glob, &Str) -> Res<bool>,
    /// Whether a handle deals in characters.
    pub is_utf8: fn(&mut Interp, &Value) -> Res<bool>,
    /// The descriptor of a handle, if it is open on one.
    pub descriptor: fn(&mut Interp, &Value) -> Res<Option<i32>>,
}

/// A child's id (0 in the child), and our end of the pipe to it.
type ChildPipe = (i32, i32);

pub struct SysService {
    /// Runs the `%SIG` handlers of the signals in the mask, whose bit 0 is signal 1.
    pub deliver_signals: fn(&mut Interp, u64) -> Res<()>,
    /// Starts a command for a piped `open`, reading from it or, if the flag is set, writing to it. With no words it
    /// only forks. Gives `None` after setting `$!`.
    pub open_pipe: fn(&mut Interp, &[Str], bool) -> Res<Option<ChildPipe>>,
}

pub struct CompilerService {
    /// Finds what `require` or `do` names, enters it in `%INC` and compiles it. Gives its code, or `None` after setting
    /// `$!`. `do` adds its operand, which hooks get as it is. For `require`, a missing file is an error.
    pub compile_file: fn(&mut Interp, &Str, Option<&Value>) -> Res<Option<Code>>,
    pub compile_eval: fn(&mut Interp, EvalRequest) -> Res<Code>,
    /// Compiles the text of the file at a path: the main program if the flag is set, and otherwise a module.
    pub compile_source: fn(&mut Interp, &[u8], &[u8], bool) -> Res<Code>,
}

/// A string to compile, and the scope in which it was found.
pub struct EvalRequest {
    pub source: Str,
    /// What messages call it: `(eval 7)`.
    pub file: Str,
    pub context: Rc<Context>,
    /// Each lexical comes with its variable, or with undef if that is gone.
    pub visible: Vec<(EvalName, Value)>,
}

pub struct RegexService {
    /// Reads a literal pattern as its file is compiled.
    pub check: fn(&mut Interp, Str, PatternFlags) -> Res<PatternReport>,
}

/// What [`RegexService::check`] found. The messages lack their place.
#[derive(Default)]
pub struct PatternReport {
    pub error: Option<Str>,
    /// Each with the name of its category.
    pub warnings: Vec<(&'static str, Str)>,
    /// The groups that compiling and matching it will need.
    pub needs: GroupSet,
}

pub struct UnicodeService {
    /// The code points of `\p{name}`, with or without `/i`.
    pub property: fn(&str, bool) -> UnicodeProperty,

    /// Whether `\b{kind}` matches at a byte offset, where the kind is `gcb`, `wb`, `sb` or `lb`.
    pub is_boundary: fn(&mut Interp, &str, &Str, usize) -> bool,
    pub is_script_run: fn(&Str) -> bool,
}

pub struct CharnamesService {
    /// The text of `\N{name}`, under the `%^H` that `use charnames` has set.
    pub character: fn(&mut Interp, &Str, Option<&Hash>) -> Res<Option<Str>>,
}

#[derive(Clone)]
pub enum UnicodeProperty {
    /// Inclusive, and in any order.
    Ranges(Vec<(u32, u32)>),
    Unknown,
    /// Perl has it, but its data is not here.
    Unsupported,
}
