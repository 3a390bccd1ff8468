//! The PMC compiler: reads classes in a small typed dialect of NQP, checks them, and makes Perl's op tree of them.
//!
//! Invariant: like the Perl parser, this crate knows no interpreter, and declares subs through a [`World`].

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod ast;
mod calls;
mod class;
mod expressions;
mod inline;
mod lexer;
mod operators;
mod parser;
mod statements;
mod types;

use alloc::{format, string::String};
use prt_syntax::{Error, Source, World, tree::Sub};

/// A syntax or type error, and the byte at which it starts.
struct Problem {
    at: usize,
    message: String,
}

/// Why compiling stopped.
enum Failure {
    Problem(Problem),
    World(Error),
}

type Checked<T> = Result<T, Failure>;

fn fail<T>(at: usize, message: impl Into<String>) -> Checked<T> {
    Err(Failure::Problem(Problem { at, message: message.into() }))
}

/// Defines the subs of the classes in `source`, and gives the file's own code, which declares the classes.
pub fn compile(source: &Source, world: &mut dyn World) -> Result<Sub, Error> {
    let text = source.text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(source.text);
    let classes = str::from_utf8(text)
        .or_else(|error| fail(error.valid_up_to(), "NQP source must be in UTF-8"))
        .and_then(parser::parse);
    classes.and_then(|classes| class::lower_file(&classes, text, source.file, world)).map_err(|failure| match failure {
        Failure::Problem(problem) => Error::Message(problem.describe(text, source.file).into()),
        Failure::World(error) => error,
    })
}

impl Problem {
    /// The message with its place, and then the line with a mark under that place.
    fn describe(&self, text: &[u8], file: &[u8]) -> String {
        let (before, after) = text.split_at(self.at.min(text.len()));
        let line = before.split(|&byte| byte == b'\n').count();
        let left = String::from_utf8_lossy(before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
        let right = String::from_utf8_lossy(after.split(|&byte| byte == b'\n').next().unwrap_or_default());
        let indent: String = left.chars().map(|letter| if letter == '\t' { letter } else { ' ' }).collect();
        let (message, file, column) = (&self.message, String::from_utf8_lossy(file), indent.len() + 1);
        format!("{message} at {file} line {line}, column {column}:\n{left}{}\n{indent}^\n", right.trim_end())
    }
}
