//! Turns Perl source into an op tree.
//!
//! Invariant: this crate knows no interpreter. It asks a [`World`] about names and pragmas.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod attribute;
mod builtin;
mod class;
mod control;
mod cursor;
mod declaration;
mod diagnostics;
mod escape;
mod expression;
pub mod fold;
mod format;
mod heredoc;
mod interpolate;
pub mod kept;
mod keyword;
mod lexical_sub;
mod lint;
mod list_op;
mod literal_overload;
mod lvalue;
mod modules;
mod names;
pub mod nodes;
mod number;
mod operator;
mod parser;
mod pattern;
pub mod precedence;
pub mod print;
mod prototype;
mod quote;
mod scope;
mod special_form;
mod statement;
mod subs;
mod subscript;
mod switch;
mod term;
mod text;
pub mod tree;
mod variable;
mod word;
mod world;

pub use parser::{MAX_CHAIN, MAX_NESTING, parse};
pub use world::{Error, SubInfo, World};

/// Source to parse, and where it stands.
pub struct Source<'a> {
    pub text: &'a [u8],
    /// The text is characters in UTF-8, as that of an `eval` string can be, with or without `use utf8`.
    pub is_utf8: bool,
    pub file: &'a [u8],
    pub package: &'a str,
    pub kind: SourceKind,
    /// What an `eval` string can see. Its lexicals have depth 0 and the ids from 0 up.
    pub outer: &'a [tree::Visible],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// The main program, where `__END__` opens `main::DATA` too.
    Program,
    /// A file loaded by `require` or `do`.
    File,
    /// An `eval` string.
    Eval,
}
