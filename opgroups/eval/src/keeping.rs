//! Keeps op trees once they are lowered, for B and its kin. A program that does not ask for them keeps none.

use crate::compilation::Compilation;
use core::cell::RefCell;
use libprt::{Interp, Native, Unit, Value};
use memchr::memmem;
use prt_syntax::{
    Source, SourceKind,
    kept::{Declaration, Kept},
};

/// A script with one of these in it may ask for the tree of a sub that was compiled before it loaded a module for that.
const SIGNS: [&str; 7] = ["Deparse", "Concise", "main_root", "main_start", "->ROOT", "->START", "PADLIST"];

/// Gives `unit` a place for its trees, if they are wanted. Says whether it is this source that wants them.
pub fn start(ip: &mut Interp, source: &Source, unit: &alloc::rc::Rc<Unit>) -> bool {
    let is_program = source.kind == SourceKind::Program;
    let asks = is_program && SIGNS.iter().any(|sign| memmem::find(source.text, sign.as_bytes()).is_some());
    ip.keeps_trees |= asks;
    if ip.keeps_trees {
        unit.trees.set(Native::wrap(RefCell::new(Kept::default())));
    }
    if asks {
        ip.inspected_program = Some(unit.clone());
    }
    asks
}

impl Compilation<'_> {
    pub fn keep_declaration(&mut self, declaration: impl FnOnce() -> Declaration) {
        let position = self.keep(|kept| {
            kept.declarations.push(declaration());
            Some(kept.declarations.len() as u32 - 1)
        });
        self.unplaced.extend(position);
    }

    /// Lets `change` at the kept trees, if there are any.
    pub fn keep<T: Default>(&self, change: impl FnOnce(&mut Kept) -> T) -> T {
        let trees: Value = self.unit.trees.get();
        let Some(mut kept) = trees.as_native::<RefCell<Kept>>().map(RefCell::borrow_mut) else { return T::default() };
        let known = kept.glob_names.len();
        kept.glob_names.extend_from_slice(&self.glob_names[known..]);
        change(&mut kept)
    }
}
