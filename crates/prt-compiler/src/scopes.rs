//! Lexical scopes, and where each variable lives.
//!
//! A variable's register is undef whenever its scope is not running, so `my $x` needs no code: leaving clears it.

use crate::{
    draft::{Draft, Label, Loc, ScopeNeeds},
    effects,
    function::{Captured, Function, Nesting, emit},
};
use alloc::{collections::BTreeSet, string::String, vec::Vec};
use prt_bytecode::{Sigil, flag};
use prt_syntax::tree::{Expr, Var};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Block,
    /// A block or loop in the middle of a statement, whose temporaries must outlive the statements inside.
    WithinStatement,
    /// One pass of a loop: as in perl, the last match is restored only when the whole loop ends.
    Iteration,
    /// Only variables end with it.
    Variables,
    /// Nothing ends with it. It notes the heights that a `next` or `last` from afar goes back to.
    LoopHeights,
}

pub struct OpenScope {
    pub id: usize,
    kind: ScopeKind,
    pub nesting: Nesting,
    /// Those of its statements, for `goto`.
    pub labels: Vec<(String, Label)>,
    /// The names among those that a `goto` in another sub or an `eval` string can reach.
    pub far_labels: BTreeSet<String>,
    /// Those among them that lie deeper, in the blocks of its statements, and are yet to be placed.
    pub inner_labels: Vec<(String, Label)>,
}

impl Function<'_> {
    pub fn open_scope(&mut self, kind: ScopeKind) {
        let id = self.scopes.len();
        self.scopes.push(ScopeNeeds { variables: self.next_variable..self.next_variable, ..ScopeNeeds::default() });
        self.open_scopes.push(OpenScope {
            id,
            kind,
            nesting: self.nesting,
            labels: Vec::new(),
            far_labels: BTreeSet::new(),
            inner_labels: Vec::new(),
        });
        self.drafts.push(Draft::Enter(id));
    }

    pub fn close_scope(&mut self) {
        self.exit_scopes_to(self.open_scopes.len() - 1);
        self.abandon_scope();
    }

    /// Ends the innermost scope, whose exits are all drafted already.
    pub fn abandon_scope(&mut self) {
        if let Some(scope) = self.open_scopes.pop() {
            let variables = &mut self.scopes[scope.id].variables;
            variables.end = core::mem::replace(&mut self.next_variable, variables.start);
        }
    }

    /// Drafts the exits of all but the outer `depth` scopes, for a jump out of them.
    pub fn exit_scopes_to(&mut self, depth: usize) {
        let left = self.open_scopes[depth..].iter().rev().filter(|scope| scope.kind != ScopeKind::LoopHeights);
        self.drafts.extend(left.map(|scope| Draft::Exit(scope.id)));
    }

    /// Has the innermost scope that `fits` note its heights, with these `EnterScope` flags.
    fn require_heights(&mut self, flags: u8, fits: fn(ScopeKind) -> bool) -> Option<usize> {
        let depth = self.open_scopes.iter().rposition(|scope| fits(scope.kind))?;
        self.scopes[self.open_scopes[depth].id].flags |= flags;
        for at in 0..=depth {
            if at == depth || self.open_scopes[at].kind == ScopeKind::LoopHeights {
                self.note_heights(at);
            }
        }
        Some(self.open_scopes[depth].id)
    }

    pub fn note_heights(&mut self, depth: usize) {
        self.height_registers.resize(self.height_registers.len().max(depth + 1), None);
        let unused = self.height_registers.iter().flatten().count() as u32;
        self.scopes[self.open_scopes[depth].id].heights = Some(*self.height_registers[depth].get_or_insert(unused));
    }

    /// The last instruction has put something on the save stack.
    pub fn note_save(&mut self) {
        if let Some(scope) =
            self.require_heights(0, |kind| !matches!(kind, ScopeKind::Variables | ScopeKind::LoopHeights))
        {
            self.drafts.push(Draft::Saved { scope, next_variable: self.next_variable });
        }
    }

    pub fn note_match(&mut self) {
        self.require_heights(flag::SAVE_MATCH, |kind| matches!(kind, ScopeKind::Block | ScopeKind::WithinStatement));
    }

    /// Ends a statement.
    pub fn sweep(&mut self) {
        if core::mem::take(&mut self.needs_sweep) {
            self.require_heights(flag::KEEP_TEMPORARIES, |kind| kind == ScopeKind::WithinStatement);
            emit!(self, Sweep);
        }
    }

    /// A register that lasts until the innermost scope ends.
    pub fn new_register(&mut self) -> Loc {
        self.next_variable += 1;
        self.layout.variables = self.layout.variables.max(self.next_variable);
        Loc::Variable(self.next_variable - 1)
    }

    /// A scalar that lasts as long as the closure does.
    pub fn new_state(&mut self) -> Loc {
        self.captures.push(Captured { variable: None, weak: false });
        Loc::Capture(self.captures.len() as u32 - 1)
    }

    pub fn bind(&mut self, variable: &Var, loc: Loc) -> Option<Loc> {
        let mut name = String::with_capacity(1 + variable.name.len());
        name.push(variable.sigil.symbol());
        name.push_str(&variable.name);
        self.drafts.push(Draft::Name(loc, name));
        self.locations.insert(variable.id, loc)
    }

    pub fn declare(&mut self, variable: &Var) -> Loc {
        if variable.is_state {
            return self.variable(variable);
        }
        let register = self.new_register();
        self.bind(variable, register);
        if matches!(variable.sigil, Sigil::Array | Sigil::Hash) {
            emit!(self, NewVariable[0, variable.sigil], register);
        }
        self.adopt(variable, register);
        register
    }

    /// Has the register take over the variable that existed at compile time. A format finds the register by this.
    pub fn adopt(&mut self, variable: &Var, register: Loc) {
        if variable.is_static.get() && matches!(register, Loc::Variable(_)) {
            emit!(self, Adopt, register, variable.id);
        }
    }

    /// Declares the variables of a full expression up front, so that they exist even if their part of it never runs.
    pub fn declare_all(&mut self, expr: &Expr) {
        match expr {
            Expr::Declare(variable) => drop(self.declare(variable)),
            // The body of a `map` or `grep` declares afresh for each item.
            Expr::Each { list, .. } => list.iter().for_each(|item| self.declare_all(item)),
            _ => drop(effects::any_operand(expr, &mut |operand| {
                self.declare_all(operand);
                false
            })),
        }
    }

    pub fn variable(&mut self, variable: &Var) -> Loc {
        self.locate(variable, false)
    }

    /// Where the variable is. One of enclosing code is captured: weakly, as long as every use says `weak`.
    pub fn locate(&mut self, variable: &Var, weak: bool) -> Loc {
        let is_own = variable.depth >= self.depth;
        match self.locations.get(&variable.id) {
            Some(&Loc::Capture(index)) => {
                self.captures[index as usize].weak &= weak;
                Loc::Capture(index)
            }
            Some(&loc) => loc,
            None if is_own && !variable.is_state => self.declare(variable),
            None => {
                self.captures.push(Captured { variable: Some(variable.clone()), weak: weak && !is_own });
                let loc = Loc::Capture(self.captures.len() as u32 - 1);
                self.bind(variable, loc);
                loc
            }
        }
    }
}
