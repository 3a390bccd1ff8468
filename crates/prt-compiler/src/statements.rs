//! Lowers blocks and statements, and the ways out of them: `return`, `goto`, `eval` and `try`.

use crate::{
    draft::{Label, Loc},
    effects::bare,
    expr::Cx,
    function::{Function, emit},
    scopes::ScopeKind,
};
use alloc::vec::Vec;
use prt_bytecode::flag;
use prt_syntax::tree::{Block, Branch, Expr, LogicalOp, Statement, StatementKind, Var};

/// An `eval` or `sort` block, which `return` leaves instead of the sub.
#[derive(Clone, Copy)]
pub struct ReturnTarget {
    pub cx: Cx,
    pub end: Label,
    /// How many scopes and `try`s are open at `end`.
    pub depth: usize,
    pub tries: u32,
}

fn is_list(cx: Cx) -> bool {
    matches!(cx, Cx::List(_) | Cx::Dynamic)
}

/// Whether it is a loop whose last test gives a value that is false but defined.
fn ends_with_false(statement: &StatementKind) -> bool {
    match statement {
        StatementKind::While { condition: Some(condition), .. } | StatementKind::Repeat { condition, .. } => !matches!(
            bare(condition),
            Expr::Assign { .. } | Expr::Lexical(_) | Expr::Call { .. } | Expr::MethodCall { .. }
        ),
        other => matches!(other, StatementKind::Foreach { .. }),
    }
}

impl Function<'_> {
    pub fn block(&mut self, block: &Block, kind: ScopeKind, cx: Cx) {
        let (site, needs_sweep) = (self.site, self.needs_sweep);
        self.open_scope(kind);
        self.statements(block, cx);
        if cx == Cx::Return {
            self.abandon_scope()
        } else {
            self.close_scope()
        }
        self.needs_sweep |= needs_sweep;
        self.set_site(site);
    }

    /// The last statement gives the block's value.
    pub fn statements(&mut self, block: &Block, cx: Cx) {
        let mut labels = Vec::new();
        for statement in block.statements.iter().filter(|statement| !statement.labels.is_empty()) {
            labels.extend(statement.labels.iter().map(|name| (name.clone(), self.label())));
        }
        self.open_scopes.last_mut().into_iter().for_each(|scope| scope.labels.clone_from(&labels));
        self.open_inner_labels(block);
        self.make_lexical_subs(block);
        let (mut labels, start) = (labels.into_iter(), self.open_landings(block));
        for (at, statement) in block.statements.iter().enumerate() {
            labels.by_ref().take(statement.labels.len()).for_each(|(name, label)| self.place_named_label(&name, label));
            self.statement(statement, if at + 1 == block.statements.len() { cx } else { Cx::Void });
        }
        if block.statements.is_empty() {
            self.nothing(cx);
        }
        start.inspect(|&start| self.close_landings(start));
    }

    /// Makes the block's lexical subs as it is entered, and before them, the variables that they can capture.
    fn make_lexical_subs(&mut self, block: &Block) {
        let is_sub = |statement: &Statement| matches!(statement.kind, StatementKind::LexicalSub(..));
        for statement in &block.statements[..block.statements.iter().rposition(is_sub).map_or(0, |last| last + 1)] {
            match &statement.kind {
                StatementKind::Expr(expr) => {
                    self.declare_all(expr);
                    self.hoisted.insert(core::ptr::from_ref(expr));
                }
                StatementKind::LexicalSub(variable, sub) => {
                    let (cell, done) = (self.variable(variable), self.label());
                    if variable.is_state && variable.depth == self.depth {
                        let has_run = self.new_state();
                        emit!(self, JumpIf, has_run, done);
                        emit!(self, Increment[0, 1], has_run);
                    }
                    self.closure(sub, cell);
                    self.place_label(done);
                }
                _ => {}
            }
        }
    }

    fn statement(&mut self, statement: &Statement, cx: Cx) {
        self.set_site(statement.site);
        let (labels, mark) = (&statement.labels, self.next_temp);
        let outcome = (cx != Cx::Void && ends_with_false(&statement.kind)).then(|| self.temp());
        outcome.inspect(|&outcome| emit!(self, Move, outcome, self.undef()));
        match &statement.kind {
            StatementKind::Expr(expr) => {
                if !self.hoisted.remove(&core::ptr::from_ref(expr)) {
                    self.declare_all(expr);
                }
                self.expr(expr, cx);
                if cx == Cx::Void {
                    self.sweep();
                }
                return;
            }
            StatementKind::If { branches, otherwise } => {
                self.open_scope(ScopeKind::Variables);
                let needs_sweep = self.branches(branches, otherwise.as_ref(), cx);
                self.close_scope();
                self.needs_sweep |= needs_sweep;
                return if cx == Cx::Void {
                    self.sweep()
                };
            }
            StatementKind::Block { body, continuation } => {
                return self.bare_block(labels, body, continuation.as_ref(), cx);
            }
            StatementKind::Given { topic, body } => return self.given(topic, body, cx),
            StatementKind::When { condition, body } => return self.when(condition.as_ref(), body, cx),
            StatementKind::Try { body, catch, finally } => {
                return self.try_statement(body, catch.as_ref(), finally.as_ref(), cx);
            }
            StatementKind::While { init, condition, step, body, continuation } => {
                self.while_loop(
                    labels,
                    [init, condition, step].map(Option::as_ref),
                    body,
                    continuation.as_ref(),
                    outcome,
                );
            }
            StatementKind::Repeat { body, condition, body_first } => {
                self.repeat_loop(body, condition, *body_first);
                self.note_completion(outcome);
            }
            StatementKind::Foreach { variables, list, body, continuation } => {
                self.foreach(labels, variables, list, body, continuation.as_ref(), outcome)
            }
            StatementKind::Defer(block) => self.defer("defer", block),
            StatementKind::LexicalSub(..) | StatementKind::Empty => {}
        }
        self.sweep();
        self.give_outcome(outcome, cx);
        self.next_temp = mark;
    }

    /// Says whether a condition may have left temporaries.
    fn branches(&mut self, branches: &[Branch], otherwise: Option<&Block>, cx: Cx) -> bool {
        let (end, mut needs_sweep) = (self.label(), false);
        for (at, Branch { site, condition, negated, body }) in branches.iter().enumerate() {
            self.set_site(*site);
            self.declare_all(condition);
            if at + 1 == branches.len() && otherwise.is_none() {
                // With no `else`, a false condition is itself the statement's value.
                self.logical(if *negated { LogicalOp::Or } else { LogicalOp::And }, condition, cx, |this, cx| {
                    needs_sweep |= this.needs_sweep;
                    this.block(body, ScopeKind::Block, cx);
                });
            } else {
                let next = self.label();
                self.branch(condition, *negated, next);
                needs_sweep |= self.needs_sweep;
                self.block(body, ScopeKind::Block, cx);
                self.jump_unless_returned(cx, end);
                self.place_label(next);
            }
        }
        otherwise.inspect(|block| self.block(block, ScopeKind::Block, cx));
        self.place_label(end);
        needs_sweep
    }

    /// `return`
    pub fn leave(&mut self, value: Option<&Expr>) {
        let cx = self.return_target.map_or(Cx::Return, |target| target.cx);
        let lower = |this: &mut Self| match value {
            Some(value) => this.expr(value, cx),
            None => this.nothing(cx),
        };
        let needs_sweep = self.needs_sweep;
        if is_list(cx) {
            self.marked(lower)
        } else {
            lower(self)
        }
        match self.return_target {
            Some(target) => self.jump_to_target(target),
            None => {
                self.refuse_leaving_deferred("return");
                self.needs_sweep = needs_sweep;
            }
        }
    }

    /// A target whose label is yet to be placed, in the scope that is open now.
    pub fn target_here(&mut self, cx: Cx) -> ReturnTarget {
        ReturnTarget { cx, end: self.label(), depth: self.open_scopes.len(), tries: self.nesting.tries }
    }

    pub fn jump_to_target(&mut self, target: ReturnTarget) {
        (target.tries..self.nesting.tries).for_each(|_| emit!(self, LeaveTry[flag::RETURNING]));
        self.exit_scopes_to(target.depth);
        emit!(self, Jump, target.end);
    }

    pub fn refuse_leaving_deferred(&mut self, jump: &str) {
        if let Some(keyword) = self.deferred {
            self.fail(alloc::format!("Can't \"{jump}\" out of a \"{keyword}\" block"));
        }
    }

    /// Lowers `body` so that a `die` in it runs `catch` with the error. `flags` are for `EnterTry` and `LeaveTry`.
    fn guarded(&mut self, flags: u8, cx: Cx, body: impl FnOnce(&mut Self, Label), catch: impl FnOnce(&mut Self, Loc)) {
        let (mark, first_variable) = (self.next_temp, self.next_variable);
        let (error, leave, caught, end) = (self.temp(), self.label(), self.label(), self.label());
        emit!(self, EnterTry[flags], error, caught);
        self.nesting.tries += 1;
        if is_list(cx) {
            self.marked(|this| body(this, leave))
        } else {
            body(self, leave)
        }
        self.nesting.tries -= 1;
        self.place_label(leave);
        emit!(self, LeaveTry[flags | if is_list(cx) { flag::LIST } else { 0 }]);
        emit!(self, Jump, end);
        self.place_label(caught);
        for (first, count) in [
            (Loc::Temp(mark + 1), self.layout.temps - mark - 1),
            (Loc::Variable(first_variable), self.layout.variables - first_variable),
        ] {
            if count > 0 {
                emit!(self, Clear, first, count);
            }
        }
        catch(self, error);
        self.place_label(end);
        self.next_temp = mark;
    }

    pub fn eval_block(&mut self, block: &Block, cx: Cx) {
        // The block may assign to the destination, or die after its last statement has.
        let inner = if matches!(cx, Cx::Scalar(out) if !out.is_temp()) { Cx::Scalar(self.temp()) } else { cx };
        let body = |this: &mut Self, end| {
            let outer = this.return_target.replace(ReturnTarget {
                cx: inner,
                end,
                depth: this.open_scopes.len(),
                tries: this.nesting.tries,
            });
            this.block(block, ScopeKind::Block, inner);
            this.return_target = outer;
        };
        self.guarded(flag::ASSIGN, inner, body, |this, error| {
            emit!(
                this,
                GlobalStore,
                {
                    let glob = this.sink.special("@");
                    this.glob(glob)
                },
                error
            );
            this.nothing(inner);
        });
        if let Cx::Scalar(value) = inner {
            self.give(value, cx);
        }
    }

    fn try_statement(&mut self, body: &Block, catch: Option<&(Var, Block)>, finally: Option<&Block>, cx: Cx) {
        self.open_scope(ScopeKind::Block);
        finally.inspect(|block| self.defer("finally", block));
        match catch {
            Some((variable, handler)) => self.guarded(
                0,
                cx,
                |this, _| this.block(body, ScopeKind::Block, cx),
                |this, error| {
                    emit!(this, Move, this.declare(variable), error);
                    this.block(handler, ScopeKind::Block, cx);
                },
            ),
            None => self.block(body, ScopeKind::Block, cx),
        }
        self.close_scope();
    }

    fn defer(&mut self, keyword: &'static str, block: &Block) {
        let (start, over) = (self.label(), self.label());
        emit!(self, Defer, start);
        self.note_save();
        emit!(self, Jump, over);
        self.place_label(start);
        // By the time it runs, the registers of later statements are cleared or no longer needed.
        let outer = (core::mem::take(&mut self.open_loops), self.return_target.take(), self.deferred.replace(keyword));
        // As inside a list, no `goto` can reach a label outside.
        self.within_list(|this| this.block(block, ScopeKind::Block, Cx::Void));
        (self.open_loops, self.return_target, self.deferred) = outer;
        emit!(self, EndBlock, self.undef());
        self.place_label(over);
    }
}
