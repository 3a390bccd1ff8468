//! Lowers tests to jumps: comparisons, the logical operators and the flip-flop.

use crate::{
    draft::{Label, Loc},
    effects::{bare, sigil_of},
    expr::Cx,
    function::{Function, emit},
    lists::Mode,
};
use prt_bytecode::{BinaryOp, Constant, Missing, Opcode, Sigil, flag};
use prt_syntax::tree::{Expr, LogicalOp, UnaryOp};

fn sense(when: bool) -> u8 {
    if when { 0 } else { flag::UNLESS }
}

fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Lt | Gt | Le | Ge | Eq | Ne | StrLt | StrGt | StrLe | StrGe | StrEq | StrNe)
}

impl Function<'_> {
    /// Jumps to `target` if the truth of `condition` is `when`.
    pub fn branch(&mut self, condition: &Expr, when: bool, target: Label) {
        let mark = self.next_temp;
        match bare(condition) {
            Expr::Const(Constant::Int(number)) if (*number != 0) == when => emit!(self, Jump, target),
            Expr::Const(Constant::Int(_)) => {}
            Expr::Unary(UnaryOp::Not, operand) => self.branch(operand, !when, target),
            Expr::Logical(op @ (LogicalOp::And | LogicalOp::Or), left, right) => {
                let (decides, skip) = (*op == LogicalOp::Or, self.label());
                self.branch(left, decides, if decides == when { target } else { skip });
                self.branch(right, when, target);
                self.place_label(skip);
            }
            Expr::Binary(op, left, right) if is_comparison(*op) => {
                let operands = self.operands(&[left, right]);
                self.compare(*op, operands[0], operands[1], when, target);
            }
            Expr::Defined(operand) if !crate::effects::is_probed(operand) => {
                let value = self.scalar(operand);
                emit!(self, JumpDefined[sense(when)], value, target);
            }
            other => {
                let value = self.scalar(other);
                emit!(self, JumpIf[sense(when)], value, target);
            }
        }
        self.next_temp = mark;
    }

    /// `condition ? then : otherwise`, where `lower` lowers either arm.
    pub fn either<'e>(
        &mut self,
        condition: &Expr,
        [then, otherwise]: [&'e Expr; 2],
        mut lower: impl FnMut(&mut Self, &'e Expr),
    ) {
        let (other, end, mark) = (self.label(), self.label(), self.next_temp);
        self.branch(condition, false, other);
        lower(self, then);
        emit!(self, Jump, end);
        self.place_label(other);
        self.next_temp = mark;
        lower(self, otherwise);
        self.place_label(end);
        self.next_temp = mark;
    }

    pub fn compare(&mut self, op: BinaryOp, left: Loc, right: Loc, when: bool, target: Label) {
        let flags = sense(when) | self.integer_flag();
        let opcode = match op {
            BinaryOp::Lt => Opcode::JumpLt,
            BinaryOp::Gt => Opcode::JumpGt,
            BinaryOp::Le => Opcode::JumpLe,
            BinaryOp::Ge => Opcode::JumpGe,
            BinaryOp::Eq => Opcode::JumpEq,
            BinaryOp::Ne => Opcode::JumpNe,
            _ => Opcode::JumpCompare,
        };
        let [left, right] = self.string_operands(op, [left, right]);
        self.emit(opcode, flags, op as u16, &[left.into(), right.into(), target.into()]);
    }

    /// Jumps to `target` if whether `value` alone decides the operator is `when`. The value stays.
    pub fn branch_on_left(&mut self, op: LogicalOp, value: Loc, when: bool, target: Label) {
        match op {
            LogicalOp::And => emit!(self, JumpIf[sense(!when)], value.held(), target),
            LogicalOp::Or => emit!(self, JumpIf[sense(when)], value.held(), target),
            LogicalOp::DefinedOr => emit!(self, JumpDefined[sense(when)], value.held(), target),
        }
    }

    /// `left op right`, where `right` lowers the right side for a context.
    pub fn logical(&mut self, op: LogicalOp, left: &Expr, cx: Cx, right: impl FnOnce(&mut Self, Cx)) {
        let (end, mark) = (self.label(), self.next_temp);
        match (op, cx) {
            (LogicalOp::And | LogicalOp::Or, Cx::Void) => self.branch(left, op == LogicalOp::Or, end),
            (_, Cx::Scalar(out @ Loc::Temp(_))) => {
                self.scalar_into(left, out);
                self.branch_on_left(op, out, true, end);
            }
            (_, Cx::Return | Cx::List(Mode::Places { .. }))
                if (self.is_lvalue || cx != Cx::Return) && sigil_of(left) == Some(Sigil::Scalar) =>
            {
                let (variable, undecided) = (self.lvalue(left, Missing::Ignore), self.label());
                self.branch_on_left(op, variable, false, undecided);
                if cx == Cx::Return {
                    self.give(variable, cx)
                } else {
                    emit!(self, PushPlace[0, 1], variable)
                }
                self.jump_unless_returned(cx, end);
                self.place_label(undecided);
                self.discard(variable);
            }
            _ => {
                let (value, undecided) = (self.scalar(left), self.label());
                let value = self.snapshot(value);
                self.branch_on_left(op, value, false, undecided);
                self.give(value, cx);
                self.jump_unless_returned(cx, end);
                self.place_label(undecided);
                // A false or undefined value is no object, so it can wait to be overwritten.
                if op == LogicalOp::And {
                    self.discard(value);
                }
            }
        }
        self.next_temp = mark;
        right(self, cx);
        self.place_label(end);
    }

    /// `a < b <= c`
    pub fn chain(&mut self, first: &Expr, rest: &[(BinaryOp, Expr)]) -> Loc {
        let (out, left, right, end) = (self.temp(), self.temp(), self.temp(), self.label());
        self.scalar_into(first, left);
        for (op, operand) in rest {
            self.scalar_into(operand, right);
            self.operate(*op, 0, out, left, right.held());
            emit!(self, Move, left, right);
            self.branch_on_left(LogicalOp::And, out, true, end);
        }
        self.place_label(end);
        self.discard(left);
        out
    }

    /// Tests one side of a flip-flop, where a constant stands for that line of the input.
    fn branch_unless_reached(&mut self, side: &Expr, target: Label) {
        if !matches!(bare(side), Expr::Const(_) | Expr::ConstantCall(_)) {
            return self.branch(side, false, target);
        }
        let (mark, line) = (self.next_temp, Expr::Global(Sigil::Scalar, self.sink.special(".")));
        let operands = self.operands(&[side, &line]);
        self.compare(BinaryOp::Eq, operands[0], operands[1], false, target);
        self.next_temp = mark;
    }

    /// `..` in scalar context. Its state counts the passes since it became true.
    pub fn flip_flop(&mut self, from: &Expr, to: &Expr, exclusive: bool) -> Loc {
        let (out, passes, running, end) = (self.temp(), self.new_state(), self.label(), self.label());
        let (empty, one, last_mark) = (self.text(""), self.integer(1), self.text("E0"));
        emit!(self, JumpIf, passes, running);
        emit!(self, Move, out, empty);
        self.branch_unless_reached(from, end);
        if exclusive {
            emit!(self, Move, passes, one);
            emit!(self, Move, out, one);
            emit!(self, Jump, end);
        }
        self.place_label(running);
        emit!(self, Increment[0, 1], passes);
        emit!(self, Move, out, passes);
        self.branch_unless_reached(to, end);
        self.emit_concat(0, out, &[out, last_mark]);
        emit!(self, Move, passes, empty);
        self.place_label(end);
        out
    }
}
