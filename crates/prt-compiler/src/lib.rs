//! Lowers the op tree to register bytecode, and notes which op groups that code needs.
//!
//! Invariant: this crate knows no interpreter. What it makes depends only on the tree and on what a [`Sink`] tells it.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod arguments;
mod assign;
mod builtins;
mod calls;
mod conditions;
mod draft;
mod effects;
mod expr;
mod function;
mod goto;
mod list_assign;
mod lists;
mod loops;
mod numify;
mod patterns;
mod places;
mod refalias;
mod scalars;
mod scopes;
mod searches;
mod sort;
mod statements;
mod switch;

use alloc::string::String;
use prt_bytecode::{Group, Hints, SubDef};
use prt_syntax::tree::{ContextId, GlobId, Site, Sub};

/// The unit that is being compiled. A `GlobId` or `ContextId` is a position in that unit's tables.
pub trait Sink {
    /// Appends to the unit's subs what the tree with this [`Sub::id`] has become, and gives its position.
    fn add_sub(&mut self, sub: SubDef, id: u32) -> u32;

    fn hints(&self, context: ContextId) -> Hints;

    /// The name by which the glob was bound, with its package.
    fn glob_name(&self, glob: GlobId) -> &str;

    /// The glob under which the native sub that this glob now holds was defined.
    fn native_origin(&mut self, glob: GlobId) -> Option<GlobId>;

    /// The glob of a special variable in `main`, such as `_`.
    fn special(&mut self, name: &str) -> GlobId;

    /// The code at `site` needs `group`, because of the op or variable `cause`.
    fn need(&mut self, group: Group, cause: &str, site: Site);

    /// The code at `site` has a `require` or `do` of this literal file name.
    fn loads_file(&mut self, name: &[u8], site: Site);

    /// The code at `site` has a string `eval` with this literal text in it.
    fn evaluates(&mut self, text: &[u8], site: Site);
}

/// A construct that cannot be compiled. The message lacks its place.
#[derive(Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub site: Site,
}

/// Lowers a named sub, a special block or a file's own code, after the anonymous subs inside it, and gives its
/// position. The variables that it shares with enclosing code are those that exist at compile time.
pub fn lower(sub: &Sub, sink: &mut dyn Sink) -> Result<u32, Error> {
    function::lower_outermost(sub, sink)
}
