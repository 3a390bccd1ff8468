//! Lowers `goto`, and the landings by which one in another sub or an `eval` string reaches a label.

use crate::{
    draft::{Draft, Label},
    effects::bare,
    function::{Function, emit},
    scopes::OpenScope,
};
use alloc::{string::String, vec::Vec};
use prt_bytecode::{BinaryOp, Constant, flag};
use prt_syntax::tree::{Block, Expr, StatementKind};

/// A `goto name` that comes from a call between `start` and `end` goes on at `entry`.
pub struct Landing {
    pub name: String,
    pub start: Label,
    pub end: Label,
    pub entry: Label,
    pub tries: u32,
}

/// A label in a scope that is open.
struct Destination {
    name: String,
    label: Label,
    /// How many scopes and `try`s are open there.
    depth: usize,
    tries: u32,
}

/// Adds the labels inside the statement's blocks. That of a loop is there for `next` and `last`.
fn inner_names(statement: &StatementKind, names: &mut Vec<String>) {
    let mut search = |block: &Block| {
        for statement in &block.statements {
            if !statement.labels.is_empty()
                && !matches!(statement.kind, StatementKind::While { .. } | StatementKind::Foreach { .. })
            {
                names.extend(statement.labels.iter().cloned());
            }
            inner_names(&statement.kind, names);
        }
    };
    match statement {
        StatementKind::If { branches, otherwise } => {
            branches.iter().map(|branch| &branch.body).chain(otherwise).for_each(search)
        }
        StatementKind::Block { body, .. } => search(body),
        _ => {}
    }
}

impl Function<'_> {
    /// The labels that a jump from here can reach and that are `wanted` in their scope, innermost first.
    fn destinations(&self, wanted: impl Fn(&OpenScope, &str) -> bool) -> Vec<Destination> {
        let scopes = self.open_scopes.iter().enumerate().rev();
        let mut destinations = Vec::new();
        for (depth, scope) in scopes.filter(|(_, scope)| scope.nesting.lists == self.nesting.lists) {
            let labels = scope.labels.iter().filter(|(name, _)| wanted(scope, name));
            destinations.extend(labels.map(|(name, label)| Destination {
                name: name.clone(),
                label: *label,
                depth: depth + 1,
                tries: scope.nesting.tries,
            }));
        }
        destinations
    }

    fn jump_to(&mut self, destination: &Destination) {
        (destination.tries..self.nesting.tries).for_each(|_| emit!(self, LeaveTry[flag::RETURNING]));
        self.exit_scopes_to(destination.depth);
        emit!(self, Jump, destination.label);
    }

    pub fn goto(&mut self, target: &Expr) {
        let (value, is_sub) = (self.scalar(target), matches!(bare(target), Expr::Reference(_)));
        let written = if let Expr::Const(Constant::Str(name)) = bare(target) { Some(&name.bytes[..]) } else { None };
        let destinations =
            self.destinations(|_, name| !is_sub && written.is_none_or(|written| written == name.as_bytes()));
        for destination in &destinations {
            let other = self.label();
            if written.is_none() {
                let name = self.text(&destination.name);
                self.compare(BinaryOp::StrEq, value.held(), name, false, other);
            }
            self.jump_to(destination);
            self.place_label(other);
        }
        if written.is_none() || destinations.is_empty() {
            self.refuse_leaving_deferred("goto");
        }
        if self.is_in_sort {
            return self.die(if is_sub {
                "Can't goto subroutine outside a subroutine"
            } else {
                "Can't \"goto\" out of a pseudo block"
            });
        }
        emit!(self, TailCall, value);
    }

    /// Lets a `goto` anywhere in `block` reach the labels inside its branches and bare blocks.
    pub fn open_inner_labels(&mut self, block: &Block) {
        let mut names = Vec::new();
        block.statements.iter().for_each(|statement| inner_names(&statement.kind, &mut names));
        if names.is_empty() {
            return;
        }
        let labels: Vec<_> = names.into_iter().map(|name| (name, self.label())).collect();
        if let Some(scope) = self.open_scopes.last_mut() {
            scope.labels.extend(labels.iter().cloned());
            scope.inner_labels = labels;
        }
    }

    /// Places a statement's label, and before it, a way in from each outer block, which enters the scopes between.
    pub fn place_named_label(&mut self, name: &str, label: Label) {
        for depth in 0..self.open_scopes.len() {
            let waiting = &mut self.open_scopes[depth].inner_labels;
            let Some(at) = waiting.iter().position(|(inner, _)| inner == name) else { continue };
            let (_, way_in) = waiting.remove(at);
            emit!(self, Jump, label);
            self.place_label(way_in);
            self.drafts.extend(self.open_scopes[depth + 1..].iter().map(|scope| Draft::Enter(scope.id)));
        }
        self.place_label(label);
    }

    /// Starts the innermost scope's statements, and marks the spot if they need landings.
    ///
    /// The label of a loop is there for `next` and `last`, and is too common to pay for landings.
    pub fn open_landings(&mut self, block: &Block) -> Option<Label> {
        let statements = block.statements.iter();
        let named =
            statements.filter(|it| !matches!(it.kind, StatementKind::While { .. } | StatementKind::Foreach { .. }));
        let scope = self.open_scopes.last_mut()?;
        scope.far_labels.clear();
        if !scope.labels.is_empty() {
            scope.far_labels.extend(named.flat_map(|statement| statement.labels.clone()));
        }
        if self.nesting.lists > 0 || self.open_scopes.iter().all(|scope| scope.far_labels.is_empty()) {
            return None;
        }
        let start = self.label();
        self.place_label(start);
        Some(start)
    }

    pub fn close_landings(&mut self, start: Label) {
        let (end, over) = (self.label(), self.label());
        self.place_label(end);
        emit!(self, Jump, over);
        for destination in self.destinations(|scope, name| scope.far_labels.contains(name)) {
            let entry = self.label();
            self.place_label(entry);
            self.jump_to(&destination);
            self.landings.push(Landing { name: destination.name, start, end, entry, tries: self.nesting.tries });
        }
        self.place_label(over);
    }
}
