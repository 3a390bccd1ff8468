//! Lowers loops, `map` and `grep`, and `next`, `last` and `redo`. Each loop tests at its bottom, with one jump a pass.

use crate::{
    draft::{Label, Loc},
    effects::{self, bare, flatten, sigil_of},
    expr::Cx,
    function::{Function, Nesting, emit},
    lists::Mode,
    scopes::ScopeKind,
};
use alloc::{string::String, vec::Vec};
use core::mem;
use prt_bytecode::{Constant, LoopJump, Missing, Sigil, flag};
use prt_syntax::tree::{Block, EachKind, Expr, LoopControl, StatementKind, Var};

#[derive(Clone)]
pub struct OpenLoop {
    pub labels: Vec<String>,
    /// By [`LoopJump`].
    pub targets: [Label; 3],
    /// How many scopes are open at those targets.
    depth: usize,
    pub heights_scope: usize,
    pub nesting: Nesting,
}

pub struct FinishedLoop {
    pub open: OpenLoop,
    pub end: Label,
    pub first_variable: u32,
}

/// Where a `foreach` puts each item.
enum Binding<'e> {
    /// In a register. A variable declared outside the loop has its own place again afterwards.
    Register(Loc, Option<(&'e Var, Loc)>),
    Global(Loc),
    /// `for \my %h`: in a register, whose referent the variable then aliases.
    Referent(Loc, &'e Expr),
}

impl Function<'_> {
    /// Opens the scope that notes the heights at the start of a loop's body, and gives its id.
    fn open_loop_heights(&mut self) -> usize {
        self.open_scope(ScopeKind::LoopHeights);
        if self.nesting.lists > 0 {
            self.note_heights(self.open_scopes.len() - 1);
        }
        self.scopes.len() - 1
    }

    /// Lowers a loop's body and `continue` block, and gives the label for `last`, which is yet to be placed.
    fn loop_body(
        &mut self,
        labels: &[String],
        heights_scope: usize,
        continuation: Option<&Block>,
        body: impl FnOnce(&mut Self),
    ) -> Label {
        let (targets, end) = ([self.label(), self.label(), self.label()], self.label());
        let open = OpenLoop {
            labels: labels.into(),
            targets,
            depth: self.open_scopes.len(),
            heights_scope,
            nesting: self.nesting,
        };
        let first_variable = self.next_variable;
        self.open_loops.push(open.clone());
        self.place_label(targets[LoopJump::Redo as usize]);
        body(self);
        self.place_label(targets[LoopJump::Next as usize]);
        continuation.inspect(|block| self.block(block, ScopeKind::Iteration, Cx::Void));
        self.place_label(end);
        self.open_loops.pop();
        self.loops.push(FinishedLoop { open, end, first_variable });
        targets[LoopJump::Last as usize]
    }

    pub fn bare_block(&mut self, labels: &[String], body: &Block, continuation: Option<&Block>, cx: Cx) {
        // `last` leaves no value, so a scalar result is undef until the body gives one.
        if let Cx::Scalar(_) = cx {
            self.nothing(cx);
        }
        let heights = self.open_loop_heights();
        let last = self.loop_body(labels, heights, continuation, |this| this.block(body, ScopeKind::Block, cx));
        self.place_label(last);
        self.close_scope();
        if cx == Cx::Return {
            self.nothing(cx);
        }
    }

    /// A loop that is not left by `last` has the value of the test that ended it, which is taken to be plain false.
    pub fn note_completion(&mut self, outcome: Option<Loc>) {
        outcome.inspect(|&outcome| emit!(self, Move, outcome, self.boolean(false)));
    }

    /// Gives `cx` the value of a loop, if it has one.
    pub fn give_outcome(&mut self, outcome: Option<Loc>, cx: Cx) {
        let Some(outcome) = outcome else { return self.nothing(cx) };
        let (left_early, end) = (self.label(), self.label());
        emit!(self, JumpDefined[flag::UNLESS], outcome.held(), left_early);
        self.give(outcome, cx);
        self.jump_unless_returned(cx, end);
        self.place_label(left_early);
        self.nothing(cx);
        self.place_label(end);
    }

    fn full_expression(&mut self, expr: &Expr) {
        self.declare_all(expr);
        self.expr(expr, Cx::Void);
    }

    pub fn while_loop(
        &mut self,
        labels: &[String],
        [init, condition, step]: [Option<&Expr>; 3],
        body: &Block,
        continuation: Option<&Block>,
        outcome: Option<Loc>,
    ) {
        let (site, top, test) = (self.site, self.label(), self.label());
        self.open_scope(ScopeKind::Block);
        init.inspect(|init| self.full_expression(init));
        let heights = self.open_loop_heights();
        emit!(self, Jump, test);

        // The condition declares variables for the body, so it is lowered first, and then moved to the bottom.
        let before = mem::take(&mut self.drafts);
        self.place_label(test);
        self.set_site(site);
        self.open_scope(ScopeKind::Iteration);
        match condition {
            Some(condition) => {
                self.declare_all(condition);
                self.branch(condition, true, top);
            }
            None => emit!(self, Jump, top),
        }
        let bottom = mem::replace(&mut self.drafts, before);
        let (names, bottom): (Vec<_>, Vec<_>) =
            bottom.into_iter().partition(|draft| matches!(draft, crate::draft::Draft::Name(..)));
        self.drafts.extend(names);

        self.place_label(top);
        let needs_sweep = self.needs_sweep;
        self.sweep();
        let last =
            self.loop_body(labels, heights, continuation, |this| this.block(body, ScopeKind::Iteration, Cx::Void));
        self.set_site(site);
        step.inspect(|step| self.full_expression(step));
        self.sweep();
        self.exit_scopes_to(self.open_scopes.len() - 1);
        self.drafts.extend(bottom);
        match (outcome, condition.map(bare)) {
            (Some(outcome), Some(Expr::Const(constant))) => emit!(self, Move, outcome, self.constant(constant)),
            _ => self.note_completion(outcome),
        }
        self.place_label(last);
        (0..3).for_each(|_| self.close_scope());
        self.needs_sweep |= needs_sweep;
    }

    /// `EXPR while COND`
    pub fn repeat_loop(&mut self, body: &Expr, condition: &Expr, body_first: bool) {
        let (site, top, test) = (self.site, self.label(), self.label());
        self.declare_all(condition);
        self.declare_all(body);
        if !body_first {
            emit!(self, Jump, test);
        }
        self.place_label(top);
        self.expr(body, Cx::Void);
        self.needs_sweep |= effects::may_act(condition);
        self.sweep();
        self.place_label(test);
        self.set_site(site);
        self.branch(condition, true, top);
    }

    /// Evaluates a loop's list, opens its scope, and starts it. Gives the first of its two registers.
    /// With `array_flags`, a lone array is walked in place.
    fn start_loop(&mut self, items: &[&Expr], array_flags: Option<u8>, mode: Mode) -> Loc {
        let mark = self.next_temp;
        let open = |this: &mut Self| {
            this.open_scope(ScopeKind::WithinStatement);
            [this.new_register(), this.new_register()][0]
        };
        let state = match (items, array_flags) {
            ([Expr::Range { from, to, .. }], _) => {
                let (bounds, state) = (self.operands(&[from, to]), open(self));
                emit!(self, LoopRange, state, bounds[0], bounds[1]);
                state
            }
            ([array], Some(flags)) if sigil_of(array) == Some(Sigil::Array) => {
                let ((array, _), state) = (self.container(array, true), open(self));
                emit!(self, LoopArray[flags], state, array);
                state
            }
            _ => {
                self.marked(|this| this.push_items(items, mode));
                let state = open(self);
                emit!(self, LoopList, state);
                state
            }
        };
        self.next_temp = mark;
        state
    }

    fn binding<'e>(&mut self, variable: &'e Expr) -> Binding<'e> {
        match bare(variable) {
            Expr::Global(_, glob) => self.bind_global(*glob),
            Expr::Reference(target) => {
                self.declare_all(target);
                if matches!(**target, Expr::Global(..)) {
                    let saved = self.localize(target, true);
                    self.discard(saved);
                }
                Binding::Referent(self.new_register(), target)
            }
            Expr::Lexical(lexical) | Expr::Declare(lexical) => {
                let outer = matches!(variable, Expr::Lexical(_)).then(|| (lexical, self.variable(lexical)));
                let register = self.new_register();
                self.bind(lexical, register);
                if !matches!(outer, Some((_, Loc::Capture(_)))) {
                    self.adopt(lexical, register);
                }
                Binding::Register(register, outer)
            }
            Expr::Deref(_, name) => {
                let (glob, mark) = (self.new_register(), self.next_temp);
                emit!(self, Deref[flag::LVALUE, Sigil::Glob], glob, self.scalar(name));
                self.next_temp = mark;
                emit!(self, LocalLoop, glob);
                self.note_save();
                Binding::Global(glob)
            }
            _ => Binding::Register(self.fail("Missing $ on loop variable".into()), None),
        }
    }

    fn bind_global<'e>(&mut self, glob: prt_syntax::tree::GlobId) -> Binding<'e> {
        let glob = self.glob(glob);
        emit!(self, LocalLoop, glob);
        self.note_save();
        Binding::Global(glob)
    }

    fn advance(&mut self, state: Loc, binding: &Binding, target: Label) {
        match *binding {
            Binding::Register(register, _) | Binding::Referent(register, _) => {
                emit!(self, Next, state, register, target)
            }
            Binding::Global(glob) => emit!(self, NextGlobal, state, glob, target),
        }
    }

    pub fn foreach(
        &mut self,
        labels: &[String],
        variables: &[Expr],
        list: &Expr,
        body: &Block,
        continuation: Option<&Block>,
        outcome: Option<Loc>,
    ) {
        let (site, top, test) = (self.site, self.label(), self.label());
        self.declare_all(list);
        let mode = Mode::Places { aliases: self.boolean(true), missing: Missing::Create };
        let state = self.start_loop(&flatten([list]), Some(0), mode);
        let needs_sweep = mem::take(&mut self.needs_sweep);
        let bindings: Vec<_> = variables.iter().map(|variable| self.binding(variable)).collect();
        let heights = self.open_loop_heights();
        emit!(self, Jump, test);
        self.place_label(top);
        for binding in bindings.iter().skip(1) {
            let bound = self.label();
            self.advance(state, binding, bound);
            if let Binding::Register(register, _) = *binding {
                emit!(self, Alias, register, self.undef());
            }
            self.place_label(bound);
        }
        for binding in &bindings {
            if let Binding::Referent(register, target) = *binding {
                self.alias_to_referent(target, register);
            }
        }
        let sets_topic = matches!(variables, [Expr::Global(_, glob)] if self.sink.glob_name(*glob) == "main::_");
        self.switches.topicalizers.extend(sets_topic.then_some(None));
        let last =
            self.loop_body(labels, heights, continuation, |this| this.block(body, ScopeKind::Iteration, Cx::Void));
        self.switches.topicalizers.pop_if(|_| sets_topic);
        self.place_label(test);
        self.set_site(site);
        bindings.first().inspect(|first| self.advance(state, first, top));
        self.note_completion(outcome);
        self.place_label(last);
        (0..2).for_each(|_| self.close_scope());
        for binding in bindings {
            if let Binding::Register(_, Some((variable, outer))) = binding {
                self.bind(variable, outer);
                self.adopt(variable, outer);
            }
        }
        self.needs_sweep |= needs_sweep;
    }

    /// `map`, `grep`, `any` or `all`, in void, scalar or list context.
    pub fn each(&mut self, kind: EachKind, body: &Expr, list: &[Expr], cx: Cx) {
        if let (EachKind::Map, Cx::Scalar(out)) = (kind, cx) {
            self.marked(|this| this.each(kind, body, list, Cx::List(Mode::Values)));
            return emit!(self, EndList, out);
        }
        let (mark, top, test, end) = (self.next_temp, self.label(), self.label(), self.label());
        let tally = self.temp();
        let initial = match kind {
            EachKind::Grep => self.integer(0),
            EachKind::First => self.undef(),
            _ => self.boolean(kind == EachKind::All),
        };
        if matches!(cx, Cx::Scalar(_)) {
            emit!(self, Move, tally, initial);
        }
        // Aliases matter if the body can change an item or take its address, or if `grep` is to pass them on.
        let passes_aliases = kind == EachKind::Grep && matches!(cx, Cx::List(Mode::Places { .. }));
        let mode = match cx {
            _ if effects::may_act(body) || may_take_reference(body) => {
                Mode::Places { aliases: self.boolean(true), missing: Missing::Create }
            }
            Cx::List(mode) if passes_aliases => mode,
            _ => Mode::Values,
        };
        let items = flatten(list);
        let has_element = items.iter().any(|item| matches!(item, Expr::Element { .. }));
        let mode =
            if has_element { Mode::Places { aliases: self.boolean(true), missing: Missing::Create } } else { mode };
        let state = self.start_loop(&items, (!effects::may_shorten_array(body)).then_some(flag::FIXED), mode);
        let (needs_sweep, topic) = (mem::take(&mut self.needs_sweep), self.sink.special("_"));
        let binding = self.bind_global(topic);
        emit!(self, Jump, test);
        self.place_label(top);
        self.nesting.lists += 1;
        match (kind, cx) {
            (EachKind::Map, Cx::Void) => {
                self.marked(|this| this.each_body(body, Cx::List(Mode::Values)));
                emit!(self, EndList, tally);
            }
            (EachKind::Map, _) => self.each_body(body, Cx::List(Mode::Values)),
            _ => {
                let verdict = self.temp();
                match simple_body(body) {
                    Some(condition) => self.branch(condition, kind == EachKind::All, test),
                    None => {
                        self.each_body(body, Cx::Scalar(verdict));
                        emit!(self, JumpIf[if kind == EachKind::All { 0 } else { flag::UNLESS }], verdict, test);
                    }
                }
                match (kind, cx) {
                    (EachKind::Grep, Cx::List(mode)) => {
                        let item = Expr::Global(Sigil::Scalar, topic);
                        if passes_aliases { self.push_either(&item, mode) } else { self.push(&item, mode) }
                    }
                    (EachKind::Grep, Cx::Scalar(_)) => emit!(self, Increment[0, 1], tally.held()),
                    (EachKind::Grep, _) => {}
                    (EachKind::First, _) => {
                        self.scalar_into(&Expr::Global(Sigil::Scalar, topic), tally);
                        emit!(self, Jump, end);
                    }

                    _ => {
                        emit!(self, Move, tally, self.boolean(kind == EachKind::Any));
                        emit!(self, Jump, end);
                    }
                }
            }
        }
        self.nesting.lists -= 1;
        self.place_label(test);
        self.sweep();
        self.advance(state, &binding, top);
        self.place_label(end);
        self.close_scope();
        self.needs_sweep |= needs_sweep || passes_aliases;
        if let Cx::Scalar(_) = cx {
            self.give(tally, cx);
        }
        self.next_temp = mark;
    }

    fn each_body(&mut self, body: &Expr, cx: Cx) {
        if let Expr::Do(block) = body {
            return self.block(block, ScopeKind::Iteration, cx);
        }
        self.open_scope(ScopeKind::Iteration);
        self.declare_all(body);
        self.expr(body, cx);
        self.close_scope();
    }

    pub fn loop_control(&mut self, control: LoopControl, label: Option<&Expr>) {
        let (jump, word) = match control {
            LoopControl::Next => (LoopJump::Next, "next"),
            LoopControl::Last => (LoopJump::Last, "last"),
            LoopControl::Redo => (LoopJump::Redo, "redo"),
            LoopControl::Break => return self.leave_given(),
            LoopControl::Continue => return self.leave_when(),
        };
        let found = self.open_loops.iter().rfind(|open| match label.map(bare) {
            None => true,
            Some(Expr::Const(Constant::Str(name))) => open.labels.iter().any(|own| own.as_bytes() == name.bytes),
            Some(_) => false,
        });
        let (is_far, found) = (
            found.is_none(),
            found.filter(|open| open.nesting == self.nesting).map(|open| (open.depth, open.targets[jump as usize])),
        );
        if is_far && self.is_in_sort {
            return self.die(&alloc::format!("Can't \"{word}\" outside a loop block"));
        } else if is_far {
            self.refuse_leaving_deferred(word);
        }
        match found {
            Some((depth, target)) => {
                let needs_sweep = self.needs_sweep;
                self.sweep();
                self.needs_sweep = needs_sweep;
                self.exit_scopes_to(depth);
                emit!(self, Jump, target);
            }
            None => {
                emit!(self, LoopExit[0, jump], label.map(|label| self.scalar(label)).unwrap_or_else(|| self.undef()))
            }
        }
    }
}

/// The one expression that is the whole body, if it needs no scope of its own.
fn simple_body(body: &Expr) -> Option<&Expr> {
    fn needs_scope(expr: &Expr) -> bool {
        matches!(expr, Expr::Declare(_) | Expr::Local(_)) || effects::any_operand(expr, &mut needs_scope)
    }
    let only = match body {
        Expr::Do(block) => match &block.statements[..] {
            [statement] => {
                if let StatementKind::Expr(expr) = &statement.kind {
                    expr
                } else {
                    return None;
                }
            }
            _ => return None,
        },
        other => other,
    };
    Some(only).filter(|only| !needs_scope(only))
}

fn may_take_reference(expr: &Expr) -> bool {
    match expr {
        Expr::Do(_) => simple_body(expr).is_none_or(may_take_reference),
        _ => matches!(expr, Expr::Reference(_)) || effects::any_operand(expr, &mut may_take_reference),
    }
}
