//! The trees of one file or `eval` string, kept for a program that wants to look at them.

use crate::tree::{Site, Sub};
use alloc::{string::String, vec::Vec};
use prt_bytecode::Phase;

/// What a statement declared as it was compiled, and so left nothing in the tree to run.
pub enum Declaration {
    Sub(Sub),
    Block(Phase, Sub),
    Format(Sub),
    /// `our`, with the variable's sigil. Only code that is compiled later can tell that it was there.
    Our {
        name: String,
        package: String,
    },
    Forward {
        name: String,
        prototype: Option<String>,
        site: Site,
    },
}

#[derive(Default)]
pub struct Kept {
    /// [`crate::tree::Block::declarations`] refers to these by position.
    pub declarations: Vec<Declaration>,
    /// The file's own code, once that is compiled.
    pub main: Option<Sub>,
    /// The [`Sub::id`] of each of the unit's subs.
    pub sub_ids: Vec<u32>,
    /// By `GlobId`.
    pub glob_names: Vec<String>,
    /// The name of the `DATA` handle, and its text.
    pub data: Option<(String, Vec<u8>)>,
}

impl Kept {
    /// The sub with this id, or the outermost one that it is inside. Subs are numbered as they begin.
    pub fn candidates(&self, id: u32) -> impl Iterator<Item = &Sub> {
        let declared = self.declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Sub(sub) | Declaration::Block(_, sub) | Declaration::Format(sub) => Some(sub),
            Declaration::Forward { .. } | Declaration::Our { .. } => None,
        });
        declared.rev().chain(&self.main).filter(move |sub| sub.id <= id)
    }
}
