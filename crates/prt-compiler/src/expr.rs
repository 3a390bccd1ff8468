//! Lowers an expression for its context, and passes that context on through conditions and blocks.

use crate::{
    draft::Loc,
    effects::{self, bare},
    function::{Function, Nesting, emit},
    lists::Mode,
    scopes::ScopeKind,
};
use alloc::{format, vec::Vec};
use prt_bytecode::{Missing, Op, Sigil, Want, Yields, flag};
use prt_syntax::tree::{EachKind, Expr};

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cx {
    Void,
    /// It is written here, as the last thing that the expression does.
    Scalar(Loc),
    List(Mode),
    /// It is pushed in the context of the running sub: outside list context, as one value.
    Dynamic,
    /// The sub returns it.
    Return,
}

impl Cx {
    pub fn want(self) -> Want {
        match self {
            Self::Void => Want::Void,
            Self::Scalar(_) => Want::Scalar,
            Self::List(_) => Want::List,
            Self::Dynamic | Self::Return => Want::Inherit,
        }
    }

    /// The same for a block, whose variables do not outlive it.
    pub fn by_value(self) -> Self {
        if let Self::List(_) = self { Self::List(Mode::Values) } else { self }
    }
}

/// Whether it is a call of some kind, which gets its context at run time.
fn takes_context(expr: &Expr) -> bool {
    match expr {
        Expr::Builtin(op, _) => op.yields() == Yields::List && !matches!(op, Op::Keys | Op::Values),
        _ => matches!(
            expr,
            Expr::Call { .. }
                | Expr::ConstantCall(_)
                | Expr::MethodCall { .. }
                | Expr::EvalString { .. }
                | Expr::EvalBlock(_)
                | Expr::Match { .. }
                | Expr::Split { .. }
                | Expr::Sort { .. }
        ),
    }
}

impl Function<'_> {
    pub fn expr(&mut self, expr: &Expr, cx: Cx) {
        let (expr, mark) = (bare(expr), self.next_temp);
        match (expr, cx) {
            (Expr::Conditional(condition, then, otherwise), _) => {
                let (other, end) = (self.label(), self.label());
                self.branch(condition, false, other);
                self.expr(then, cx);
                self.jump_unless_returned(cx, end);
                self.place_label(other);
                self.expr(otherwise, cx);
                self.place_label(end);
            }
            (Expr::Logical(op, left, right), _) => self.logical(*op, left, cx, |this, cx| this.expr(right, cx)),
            (Expr::Do(block), _) => {
                let is_whole_statement = matches!(cx, Cx::Void | Cx::Return);
                self.block(
                    block,
                    if is_whole_statement { ScopeKind::Block } else { ScopeKind::WithinStatement },
                    cx.by_value(),
                );
            }
            (Expr::Return(value), _) => self.leave(value.as_deref()),
            (Expr::LoopControl(control, label), _) => self.loop_control(*control, label.as_deref()),
            (Expr::Goto(target), _) => self.goto(target),
            (_, Cx::Return) if self.is_lvalue => self.return_variables(expr),
            (Expr::Call { .. } | Expr::MethodCall { .. }, Cx::Return) if self.nesting == Nesting::default() => {
                self.call(expr, Cx::Dynamic, flag::TAIL);
                emit!(self, Return[flag::TAIL], Loc::Temp(mark), u32::from(mark == 0));
            }
            (_, Cx::Return) if takes_context(expr) => self.return_list(0, |this| this.expr(expr, Cx::Dynamic)),
            (Expr::List(items), _) if items.is_empty() => self.nothing(cx),
            (Expr::List(items), Cx::Void | Cx::Scalar(_)) => self.sequence(items, cx),
            (Expr::EvalBlock(block), _) => self.eval_block(block, cx.by_value()),
            (Expr::Call { .. } | Expr::ConstantCall(_) | Expr::MethodCall { .. }, _) => self.call(expr, cx, 0),
            (Expr::EvalString { source, visible, bytes }, _) => self.eval_string(source, visible, *bytes, cx),
            (Expr::Match { target, pattern }, _) => self.pattern_match(target, pattern, cx),
            (Expr::Split { pattern, subject, limit }, _) => self.split(pattern, subject, limit.as_deref(), 0, cx),
            (Expr::Sort { order, list }, _) => self.sort(order, list, cx),
            (Expr::Builtin(op, args), _) if cx == Cx::Void || takes_context(expr) => self.builtin(*op, args, cx),
            (_, Cx::Void) => self.void(expr),
            (_, Cx::Scalar(out)) => self.scalar_into(expr, out),
            (_, Cx::List(mode)) => self.push(expr, mode),
            (_, Cx::Dynamic | Cx::Return) if effects::is_single(expr) => {
                let value = self.scalar(expr);
                self.give(value, cx);
            }
            (_, Cx::Dynamic) => self.by_want(expr, Mode::Values),
            (_, Cx::Return) => self.return_list(0, |this| this.by_want(expr, Mode::Values)),
        }
        self.next_temp = mark;
    }

    /// The comma operator outside list context.
    fn sequence(&mut self, items: &[Expr], cx: Cx) {
        for (at, item) in items.iter().enumerate() {
            self.expr(item, if at + 1 == items.len() { cx } else { Cx::Void });
        }
    }

    /// Pushes an expression that means one thing in list context and another outside it, as the sub's caller wants.
    fn by_want(&mut self, expr: &Expr, mode: Mode) {
        if effects::is_single(expr) {
            return self.push(expr, mode);
        }
        if matches!(expr, Expr::Call { .. } | Expr::MethodCall { .. }) {
            return self.call(expr, Cx::Dynamic, flag::LVALUE);
        }
        let (as_list, end, mark) = (self.label(), self.label(), self.next_temp);
        if let Expr::Each { kind: EachKind::Map | EachKind::Grep, .. } = expr {
            // Outside list context the same results are only counted, so the block need not be lowered twice.
            self.marked(|this| this.push(expr, Mode::Values));
            emit!(self, JumpWantList, as_list);
            let count = self.temp();
            emit!(self, EndList, count);
            emit!(self, Push[0, 1], count);
            emit!(self, Jump, end);
            self.place_label(as_list);
            emit!(self, Unmark);
        } else {
            emit!(self, JumpWantList, as_list);
            match expr {
                Expr::List(items) => self.sequence(items, Cx::Dynamic),
                _ => {
                    let value = self.scalar(expr);
                    emit!(self, Push[0, 1], value);
                }
            }
            emit!(self, Jump, end);
            self.place_label(as_list);
            self.push_whole([expr], mode);
        }
        self.place_label(end);
        self.next_temp = mark;
    }

    /// Returns from an lvalue sub. An assignment to the call must see an array or a hash itself, not its present elements.
    fn return_variables(&mut self, expr: &Expr) {
        let (is_read, aliases) = (self.label(), self.boolean(true));
        emit!(self, JumpAssigned[flag::UNLESS], is_read);
        self.return_list(flag::LVALUE, |this| match expr {
            Expr::Call { .. } | Expr::MethodCall { .. } => this.call(expr, Cx::Dynamic, flag::LVALUE | flag::ASSIGNED),
            Expr::Slice { container, pairs: true, .. } => {
                let kind = if effects::sigil_of(container) == Some(Sigil::Hash) {
                    "key/value hash"
                } else {
                    "index/value array"
                };
                let as_list = this.label();
                emit!(this, JumpWantList, as_list);
                this.die(&format!("Can't modify {kind} slice in scalar assignment"));
                this.place_label(as_list);
                this.die(&format!("Can't modify {kind} slice in list assignment"));
            }
            // Assigning to `keys` is only advice about size.
            Expr::Builtin(Op::Keys, _) => emit!(this, PushEither, this.scalar(expr), aliases),
            Expr::Reference(_) => this.push(expr, Mode::Values),
            _ => this.push_target(expr, false, &mut Vec::new()),
        });
        self.place_label(is_read);
        let is_window = matches!(expr, Expr::LastIndex(_) | Expr::Builtin(Op::Vec | Op::Pos, _));
        let mode = Mode::Places { aliases, missing: if is_window { Missing::Create } else { Missing::Defer } };
        self.return_list(flag::LVALUE, |this| this.by_want(expr, mode));
    }

    fn return_list(&mut self, flags: u8, push: impl FnOnce(&mut Self)) {
        self.marked(push);
        self.leave_tries();
        emit!(self, ReturnList[flags]);
    }

    fn leave_tries(&mut self) {
        (0..self.nesting.tries).for_each(|_| emit!(self, LeaveTry[flag::RETURNING]));
    }

    pub fn jump_unless_returned(&mut self, cx: Cx, target: crate::draft::Label) {
        if cx != Cx::Return {
            emit!(self, Jump, target);
        }
    }

    /// Makes one value the result.
    pub fn give(&mut self, value: Loc, cx: Cx) {
        match cx {
            Cx::Void => self.discard(value),
            Cx::Scalar(out) if out == value => {}
            Cx::Scalar(out) => emit!(self, Move, out, value),
            Cx::List(_) | Cx::Dynamic => emit!(self, Push[0, 1], value),
            Cx::Return if self.is_lvalue => self.return_list(flag::LVALUE, |this| emit!(this, PushPlace[0, 1], value)),
            Cx::Return => {
                self.leave_tries();
                // `finish` turns this into a count.
                let has_no_other_temps = self.next_temp == u32::from(value == Loc::Temp(0));
                emit!(self, Return, value, u32::from(has_no_other_temps));
            }
        }
    }

    /// Makes the empty list the result.
    pub fn nothing(&mut self, cx: Cx) {
        match cx {
            Cx::Void | Cx::List(_) => {}
            Cx::Scalar(_) => {
                let undef = self.undef();
                self.give(undef, cx);
            }
            Cx::Return if self.is_lvalue => self.return_list(flag::LVALUE, |_| {}),
            Cx::Dynamic | Cx::Return => {
                let (as_list, undef) = (self.label(), self.undef());
                emit!(self, JumpWantList, as_list);
                self.give(undef, cx);
                self.place_label(as_list);
                if cx == Cx::Return {
                    self.return_list(0, |_| {});
                }
            }
        }
    }

    /// The register and flags with which a call instruction gives its result to `cx`.
    pub fn call_target(&mut self, cx: Cx) -> (Loc, u8) {
        let out = if let Cx::Scalar(out) = cx { out } else { self.temp() };
        (out, cx.want() as u8)
    }

    fn void(&mut self, expr: &Expr) {
        match expr {
            // Naming a variable makes a closure keep it alive.
            Expr::Lexical(variable) => _ = self.variable(variable),
            Expr::Const(_) | Expr::Declare(_) | Expr::Global(..) | Expr::Args => {}
            Expr::Assign { target, value } if effects::is_list_target(target) => {
                self.list_assign(target, value, Cx::Void)
            }
            Expr::Assign { .. } | Expr::Modify { .. } | Expr::LogicalAssign { .. } | Expr::Step { .. } => {
                _ = self.update(expr, false)
            }
            Expr::Local(inner) => self.localize_all(inner),
            // Nothing asks a tied container for its size.
            Expr::Deref(Sigil::Array | Sigil::Hash, _) => {
                let container = self.thing(expr, 0);
                self.discard(container);
            }
            Expr::Each { kind, body, list } => self.each(*kind, body, list, Cx::Void),
            _ => {
                let value = self.scalar(expr);
                self.discard(value);
            }
        }
    }
}
