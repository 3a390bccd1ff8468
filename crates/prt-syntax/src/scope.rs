//! Tracks which lexical declarations are in sight.
//!
//! A declaration is *pending* until its statement ends, so that `my $x = $x` reads the outer `$x`.

use crate::tree::{Var, Variable, Visible};
use alloc::{rc::Rc, string::String, vec::Vec};
use core::{cell::Cell, mem};
use hashbrown::HashMap;
use prt_bytecode::Sigil;

pub struct Entry {
    pub visible: Visible,
    /// That of a lexical sub.
    pub prototype: Option<String>,
    /// It is a lexical sub that `sub NAME` has defined.
    pub has_body: bool,
    /// The entry that this one hides.
    hides: Option<u32>,
}

#[derive(Default)]
pub struct Scopes {
    entries: Vec<Entry>,
    /// The innermost entry of each name, by sigil.
    innermost: HashMap<String, [Option<u32>; Sigil::ALL.len()]>,
    pending: Vec<Visible>,
    current: Mark,
    variables: u32,
    /// While false, a word needs no look-up.
    has_subs: bool,
}

/// Where a scope's own declarations start.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    entries: usize,
    pending: usize,
}

fn key(visible: &Visible) -> (Sigil, &str) {
    match visible {
        Visible::Lexical(variable) => (variable.sigil, &variable.name),
        Visible::Our { sigil, name, .. } => (*sigil, name),
    }
}

impl Scopes {
    pub fn new(outer: &[Visible]) -> Self {
        let mut scopes = Self::default();
        for visible in outer {
            if let Visible::Lexical(variable) = visible {
                scopes.variables = scopes.variables.max(variable.id + 1);
            }
            scopes.add(visible.clone(), None);
        }
        scopes.open();
        scopes
    }

    /// Opens a scope, and returns what [`Self::close`] needs.
    pub fn open(&mut self) -> Mark {
        mem::replace(&mut self.current, Mark { entries: self.entries.len(), pending: self.pending.len() })
    }

    pub fn close(&mut self, outer: Mark) {
        self.pending.truncate(self.current.pending);
        for entry in self.entries.drain(self.current.entries..).rev() {
            let (sigil, name) = key(&entry.visible);
            if let Some(slots) = self.innermost.get_mut(name) {
                slots[sigil as usize] = entry.hides;
            }
        }
        self.current = outer;
    }

    pub fn new_variable(&mut self, sigil: Sigil, name: &str, depth: u32, is_state: bool) -> Var {
        let id = self.variables;
        self.variables += 1;
        Rc::new(Variable { id, sigil, name: name.into(), depth, is_state, is_static: Cell::new(false) })
    }

    pub fn declare(&mut self, visible: Visible) {
        self.pending.push(visible);
    }

    /// Brings this scope's pending declarations into sight.
    pub fn introduce(&mut self) {
        if self.pending.len() > self.current.pending {
            let mut pending = mem::take(&mut self.pending);
            pending.drain(self.current.pending..).for_each(|visible| self.add(visible, None));
            self.pending = pending;
        }
    }

    /// Brings a declaration into sight at once.
    pub fn add(&mut self, visible: Visible, prototype: Option<String>) {
        let (sigil, name) = key(&visible);
        self.has_subs |= sigil == Sigil::Code;
        let hides = self.innermost.entry_ref(name).or_default()[sigil as usize].replace(self.entries.len() as u32);
        self.entries.push(Entry { visible, prototype, has_body: false, hides });
    }

    fn index(&self, sigil: Sigil, name: &str) -> Option<usize> {
        if sigil == Sigil::Code && !self.has_subs {
            return None;
        }
        Some(self.innermost.get(name)?[sigil as usize]? as usize)
    }

    pub fn find(&self, sigil: Sigil, name: &str) -> Option<&Entry> {
        self.entries.get(self.index(sigil, name)?)
    }

    pub fn find_mut(&mut self, sigil: Sigil, name: &str) -> Option<&mut Entry> {
        self.index(sigil, name).and_then(|index| self.entries.get_mut(index))
    }

    /// The declaration of this name in the innermost scope itself.
    pub fn find_here(&self, sigil: Sigil, name: &str) -> Option<&Visible> {
        self.index(sigil, name).filter(|&index| index >= self.current.entries).map(|index| &self.entries[index].visible)
    }

    /// Whether an `our` of this name is pending, which is enough for `strict 'vars'`: `our @ISA = (@ISA, 'Base')`.
    pub fn is_pending_our(&self, sigil: Sigil, name: &str) -> bool {
        self.pending.iter().any(|visible| matches!(visible, Visible::Our { .. }) && key(visible) == (sigil, name))
    }

    /// The innermost declaration of each name, oldest first.
    pub fn visible(&self) -> Vec<Visible> {
        let is_innermost = |&(index, entry): &(usize, &Entry)| {
            let (sigil, name) = key(&entry.visible);
            self.index(sigil, name) == Some(index)
                && !matches!(&entry.visible, Visible::Lexical(field) if field.depth == Variable::FIELD_DEPTH)
        };
        self.entries.iter().enumerate().filter(is_innermost).map(|(_, entry)| entry.visible.clone()).collect()
    }
}
