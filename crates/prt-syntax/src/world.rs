//! What the parser asks of its surroundings.
//!
//! Perl runs code while it parses, and that code changes how the rest parses. The parser knows no interpreter, so it
//! reports each declaration here the moment it is complete, and asks here about names and pragmas.

use crate::tree::{ContextId, GlobId, Sub};
use alloc::{string::String, vec::Vec};
use prt_bytecode::{Group, Hints, PatternFlags, Phase, Sigil, Text};

/// Why parsing stopped.
#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    /// Perl's message, with its file, line and final newline.
    Message(Vec<u8>),
    /// Code that the [`World`] ran died or exited, and the world holds the cause.
    Aborted,
}

/// What is known about a declared sub.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SubInfo {
    pub prototype: Option<String>,
    /// It always returns the same values, as those made by `use constant` do.
    pub is_constant: bool,
}

/// Names given to these methods are qualified, as in `main::x` and `main::Foo::` (the glob of a stash).
/// A control-character name such as `${^GLOBAL_PHASE}` starts with that character.
pub trait World {
    /// The pragmas in force. They change only in `special_block` and `leave_scope`.
    fn hints(&self) -> Hints;

    /// Opens a lexical scope: `leave_scope` undoes the pragmas that were set since.
    fn enter_scope(&mut self);

    fn leave_scope(&mut self);

    /// Numbers this file name and package together with the pragmas in force. Cheap when nothing has changed.
    fn context(&mut self, file: &[u8], package: &str) -> ContextId;

    /// The glob that `name` denotes now, made if need be. `sigil` says which of its slots the source names.
    fn bind_glob(&mut self, name: &str, sigil: Sigil) -> GlobId;

    /// The sub called `name`, if it is declared.
    fn sub_info(&mut self, name: &str) -> Option<SubInfo>;

    /// The same for a call with parentheses, where a sub without a prototype is as good as none.
    fn prototyped_sub_info(&mut self, name: &str) -> Option<SubInfo> {
        self.sub_info(name)
    }

    /// The name of the glob's sub, if it is defined and a call of it cannot be assigned to.
    fn non_lvalue_sub(&mut self, _glob: GlobId) -> Option<String> {
        None
    }

    /// The modifiers that `use re '/flags'` gives every pattern here, with `!` for `use re 'strict'`.
    fn default_modifiers(&self) -> &[u8] {
        b""
    }

    /// Reads a pattern that has no interpolation, and reports its faults as at this file and line.
    fn check_pattern(&mut self, _source: &Text, _flags: PatternFlags, _file: &[u8], _line: u32) -> Result<(), Error> {
        Ok(())
    }

    /// What `\N{name}` stands for here.
    fn named_characters(&mut self, _name: &Text) -> Result<Option<Text>, Error> {
        Ok(None)
    }

    /// Whether another package assigned to this slot of the glob, as `use vars` and imports do. That satisfies
    /// `strict 'vars'`, and lets a sub override a builtin.
    fn is_imported(&mut self, name: &str, sigil: Sigil) -> bool;

    /// Whether `name` is a package that holds symbols, for telling `method Class` from `function bareword`.
    fn is_package(&mut self, name: &str) -> bool;

    /// `sub NAME;`
    fn declare_sub(&mut self, name: &str, prototype: Option<&str>, site: crate::tree::Site) -> Result<(), Error>;

    /// `sub NAME { ... }`
    fn define_sub(&mut self, sub: Sub) -> Result<(), Error>;

    /// `format NAME = ...`, as a sub that fills `$^A`.
    fn define_format(&mut self, format: Sub) -> Result<(), Error>;

    /// A `BEGIN` block, which runs now, or a block to run later. `end_line` is where it closes.
    fn special_block(&mut self, phase: Phase, sub: Sub, end_line: u32) -> Result<(), Error>;

    /// `use opgroup`, or `no opgroup` if `wanted` is false.
    fn request_group(&mut self, group: Group, wanted: bool, line: u32);

    /// The same for a name that is none of prt's own groups. Says whether there is such a group.
    fn request_outside_group(&mut self, _name: &str, _wanted: bool, _line: u32) -> Result<bool, Error> {
        Ok(false)
    }

    /// The whole source anew, if the last `BEGIN` block has changed how `text` is filtered from `start` on.
    fn refiltered(&mut self, _text: &[u8], _start: usize) -> Result<Option<&'static [u8]>, Error> {
        Ok(None)
    }

    /// The source ends with `__DATA__` or `__END__` on `line`. The handle `name` is to read `data`.
    fn data_section(&mut self, name: &str, data: &[u8], line: u32) -> Result<(), Error>;

    /// Whether this category of warnings is on here.
    fn warns(&mut self, _category: &str) -> bool {
        false
    }

    /// Whether nothing but one variable in this source has to do with the glob.
    fn is_unknown_elsewhere(&mut self, _glob: GlobId) -> bool {
        false
    }

    /// `our`, for a world that keeps trees.
    fn note_our(&mut self, _sigil: Sigil, _name: &str, _package: &str) {}

    /// The positions of the kept declarations that no block has taken yet. `None` unless trees are kept.
    fn unplaced_declarations(&mut self) -> Option<&mut Vec<u32>> {
        None
    }

    /// A compile-time warning, with its place and newline, to be given if its category is on.
    fn warn(&mut self, category: &str, message: &[u8]) -> Result<(), Error>;
}
