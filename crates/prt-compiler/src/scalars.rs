//! Lowers expressions in scalar context.

use crate::{
    draft::{Arg, Loc},
    effects::{self, bare, sigil_of},
    expr::Cx,
    function::{Function, emit},
    lists::Mode,
};
use alloc::{vec, vec::Vec};
use prt_bytecode::{BinaryOp, Constant, HintBits, Missing, Opcode, Sigil, Unary, Vivify, flag};
use prt_syntax::tree::{Expr, UnaryOp};

/// The operands of a chain of `.`, interpolated strings included.
pub fn concat_parts(expr: &Expr) -> Vec<&Expr> {
    let (mut parts, mut rest) = (Vec::new(), bare(expr));
    while let Expr::Binary(BinaryOp::Concat, left, right) = rest {
        parts.push(bare(right));
        rest = bare(left);
    }
    match rest {
        Expr::Interpolate(inner) if inner.len() > 1 => parts.extend(inner.iter().rev()),
        _ => parts.push(rest),
    }
    parts.reverse();
    parts
}

pub fn negated_literal(operand: &Expr) -> Option<Constant> {
    match *bare(operand) {
        Expr::Const(Constant::Int(number)) => number.checked_neg().map(Constant::Int),
        Expr::Const(Constant::Float(number)) => Some(Constant::Float(-number)),
        _ => None,
    }
}

impl Function<'_> {
    /// An operand that has the value. A variable is its own operand, so it is read only when that is used.
    pub fn scalar(&mut self, expr: &Expr) -> Loc {
        self.scalar_at(expr, None)
    }

    pub fn scalar_into(&mut self, expr: &Expr, out: Loc) {
        let mark = self.next_temp;
        let value = self.scalar_at(expr, Some(out));
        self.give(value, Cx::Scalar(out));
        self.next_temp = mark;
    }

    /// The value as it is now, in a temporary unless it is a literal.
    pub fn snapshot(&mut self, value: Loc) -> Loc {
        if matches!(value, Loc::Temp(_) | Loc::Constant(_)) {
            return value;
        }
        let copy = self.temp();
        emit!(self, Move, copy, value);
        copy
    }

    /// Lowers an instruction that makes one value from operands, in `out` if that is given.
    pub fn compute(
        &mut self,
        out: Option<Loc>,
        opcode: Opcode,
        flags: u8,
        x: u16,
        operands: impl FnOnce(&mut Self) -> Vec<Arg>,
    ) -> Loc {
        let mark = self.next_temp;
        let mut args = operands(self);
        let out = self.result(mark, out);
        args.insert(0, out.into());
        self.emit(opcode, flags, x, &args);
        out
    }

    /// Puts the value in `out` if that takes no extra instruction.
    pub fn scalar_at(&mut self, expr: &Expr, out: Option<Loc>) -> Loc {
        let (expr, mark) = (bare(expr), self.next_temp);
        match expr {
            Expr::Const(constant) => self.constant(constant),
            Expr::Args => self.compute(out, Opcode::ArgCount, 0, 0, |_| vec![]),
            Expr::Local(inner) if !effects::is_single(inner) => {
                self.localize_all(inner);
                self.undef()
            }
            _ if effects::is_container(expr) => {
                let (container, flags) = self.container(expr, false);
                let out = self.result(mark, out);
                emit!(self, Count[flags], out, container);
                out
            }
            Expr::Lexical(variable) | Expr::Declare(variable) => self.variable(variable),
            Expr::Global(Sigil::Scalar, _) | Expr::Element { .. } => self.fetch(expr, Vivify::No, out),
            Expr::Global(sigil, _) | Expr::Deref(sigil, _) if *sigil != Sigil::Scalar => {
                let thing = self.thing(expr, 0);
                if *sigil == Sigil::Code { self.reference_to(thing, true, mark, out) } else { thing }
            }
            Expr::Deref(_, reference) => {
                let cell = self
                    .compute(None, Opcode::Deref, 0, Sigil::Scalar as u16, |this| vec![this.scalar(reference).into()]);
                self.load(cell, mark, out)
            }
            Expr::Capture(number) => self.compute(out, Opcode::Capture, 0, 0, |_| vec![(*number).into()]),
            Expr::Local(_) => {
                let cell = self.lvalue(expr, Missing::Create);
                if sigil_of(expr) == Some(Sigil::Glob) {
                    emit!(self, Deref[0, Sigil::Glob], cell, cell);
                }
                self.load(cell, mark, out)
            }
            Expr::Interpolate(parts) => match &parts[..] {
                [Expr::Const(constant @ Constant::Str(_))] => self.constant(constant),
                [only] => self.unary(Unary::Stringify, only, out),
                _ => self.concat(&parts.iter().collect::<Vec<_>>(), out),
            },
            Expr::Binary(BinaryOp::Concat, ..) => self.concat(&concat_parts(expr), out),
            Expr::Binary(..) if let Some(value) = prt_syntax::fold::folded(expr) => {
                self.compute(out, Opcode::Move, 0, 0, |this| vec![this.constant(&value).into()])
            }
            Expr::Binary(..) => self.binary(expr, out),
            Expr::Unary(UnaryOp::Scalar, operand) => self.scalar_at(operand, out),
            Expr::Unary(UnaryOp::Integer, operand) if let Expr::Binary(op, left, right) = &**operand => {
                let (operands, out) = (self.operands(&[left, right]), self.result(mark, out));
                self.operate(*op, flag::INTEGER, out, operands[0], operands[1]);
                out
            }
            Expr::Unary(UnaryOp::Negate, operand) => match negated_literal(operand) {
                Some(literal) => self.constant(&literal),
                None => self.unary(Unary::Negate, operand, out),
            },
            Expr::Unary(op, operand) => {
                let op = match op {
                    UnaryOp::Not => Unary::Not,
                    UnaryOp::NumericComplement => Unary::NumericComplement,
                    UnaryOp::StringComplement => Unary::StringComplement,
                    _ => Unary::Complement,
                };
                self.unary(op, operand, out)
            }
            Expr::Defined(operand) if effects::is_probed(operand) => {
                self.compute(out, Opcode::Unary, 0, Unary::Defined as u16, |this| {
                    vec![this.thing(operand, flag::PROBE).into()]
                })
            }
            Expr::Defined(operand) => self.unary(Unary::Defined, operand, out),
            Expr::LastIndex(array) => {
                self.compute(out, Opcode::LastIndex, 0, 0, |this| vec![this.container(array, true).0.into()])
            }
            Expr::GlobSlot { glob, slot } => self.compute(out, Opcode::GlobThing, 0, 0, |this| {
                vec![this.thing(glob, flag::LVALUE).into(), this.scalar(slot).into()]
            }),
            Expr::Reference(operand) if effects::is_single(expr) => self.reference(operand, out),
            Expr::AnonArray(items) => {
                self.compute(out, Opcode::AnonArray, 0, 0, |this| vec![this.counted(items, Mode::Values).into()])
            }
            Expr::AnonHash(items) => {
                self.compute(out, Opcode::AnonHash, 0, 0, |this| vec![this.counted(items, Mode::Values).into()])
            }
            Expr::AnonSub(sub) => {
                let out = self.result(mark, out);
                self.closure(sub, out);
                out
            }
            Expr::Assign { target, value } if effects::is_list_target(target) => {
                let out = self.result(mark, out);
                self.list_assign(target, value, Cx::Scalar(out));
                out
            }
            Expr::Assign { .. } | Expr::Modify { .. } | Expr::LogicalAssign { .. } | Expr::Step { .. } => {
                self.update(expr, true)
            }
            Expr::Exists(operand) => self.exists(operand, out),
            Expr::Delete(operand) if effects::is_single(operand) => self.delete(operand, out),
            Expr::Undefine(target) => self.undefine(target),
            Expr::Chain(first, rest) => self.chain(first, rest),
            Expr::Range { from, to, exclusive } => self.flip_flop(from, to, *exclusive),
            Expr::Slice { .. } | Expr::ListSlice { .. } | Expr::Delete(_) | Expr::Reference(_) => {
                self.marked(|this| this.push(expr, Mode::Values));
                self.compute(out, Opcode::LastOfList, 0, 0, |_| vec![])
            }
            _ => {
                let out = self.result(mark, out);
                let kept = self.next_temp;
                match expr {
                    Expr::Builtin(op, args) => self.builtin(*op, args, Cx::Scalar(out)),
                    Expr::Each { kind, body, list } => self.each(*kind, body, list, Cx::Scalar(out)),
                    Expr::Substitute { .. } | Expr::Transliterate { .. } | Expr::QuotePattern(_) => {
                        self.pattern_op(expr, out)
                    }
                    _ => self.expr(expr, Cx::Scalar(out)),
                }
                self.next_temp = kept;
                out
            }
        }
    }

    /// The value of the variable that `alias` stands for.
    pub fn load(&mut self, alias: Loc, mark: u32, out: Option<Loc>) -> Loc {
        if !alias.is_temp() {
            return alias;
        }
        let out = self.result(mark, out);
        emit!(self, Move, out, alias);
        out
    }

    fn unary(&mut self, op: Unary, operand: &Expr, out: Option<Loc>) -> Loc {
        let flags = self.integer_flag();
        self.compute(out, Opcode::Unary, flags, op as u16, |this| vec![this.scalar(operand).into()])
    }

    /// Evaluates operands in order, but reads a variable among them only after those that follow it have run.
    pub fn operands(&mut self, exprs: &[&Expr]) -> Vec<Loc> {
        let is_place = |expr: &&Expr| {
            matches!(
                bare(expr),
                Expr::Global(Sigil::Scalar, _)
                    | Expr::Deref(Sigil::Scalar, _)
                    | Expr::Capture(_)
                    | Expr::Element { .. }
            )
        };
        let first_place = exprs.iter().position(is_place).unwrap_or(exprs.len());
        let last_where =
            |test: fn(&Expr) -> bool| (first_place + 1..exprs.len()).rfind(|&at| test(exprs[at])).unwrap_or(0);
        let last_act = last_where(effects::may_act);
        let (last_assign, last_reshape) = if last_act == 0 {
            (0, 0)
        } else {
            (last_where(effects::may_assign), last_where(effects::may_reshape_args))
        };
        let (mut locs, mut postponed, mut aliased) = (Vec::with_capacity(exprs.len()), Vec::new(), Vec::new());
        for (at, expr) in exprs.iter().map(|expr| bare(expr)).enumerate() {
            let is_argument = crate::arguments::fixed_index(expr).is_some();
            let loc = match expr {
                _ if at >= last_act => self.scalar(expr),
                _ if matches!(expr, Expr::Global(Sigil::Scalar, _) | Expr::Capture(_))
                    || (is_argument && at >= last_reshape) =>
                {
                    postponed.push(at);
                    self.temp()
                }
                Expr::Element { .. } | Expr::Deref(Sigil::Scalar, _) if at < last_assign && !is_argument => {
                    aliased.push(at);
                    self.lvalue(expr, Missing::Ignore)
                }
                _ => self.scalar(expr),
            };
            locs.push(loc);
        }
        postponed.into_iter().for_each(|at| self.scalar_into(exprs[at], locs[at]));
        aliased.into_iter().for_each(|at| emit!(self, Move, locs[at], locs[at]));
        locs
    }

    /// Works along the left side of `a + b - c ...` in a loop, since such a chain can be very long.
    fn binary(&mut self, expr: &Expr, out: Option<Loc>) -> Loc {
        let (mut links, mut first, mark) = (Vec::new(), expr, self.next_temp);
        while let Expr::Binary(op, left, right) = bare(first)
            && (*op != BinaryOp::Concat || links.is_empty())
        {
            links.push((*op, &**right));
            first = left;
        }
        let mut so_far = None;
        while let Some((op, right)) = links.pop() {
            let operands = match so_far {
                Some(left) => vec![left, self.scalar(right)],
                None => self.operands(&[first, right]),
            };
            let result = self.result(mark, out.filter(|_| links.is_empty()));
            self.operate(op, 0, result, operands[0], operands[1]);
            so_far = Some(result);
        }
        so_far.unwrap_or_else(|| self.undef())
    }

    pub fn operate(&mut self, op: BinaryOp, flags: u8, out: Loc, left: Loc, right: Loc) {
        use BinaryOp::*;
        let flags = flags | self.integer_flag();
        let opcode = match op {
            Add => Opcode::Add,
            Subtract => Opcode::Subtract,
            Multiply => Opcode::Multiply,
            Modulo => Opcode::Modulo,
            // Only for those four is the dispatch loop's own case the same with and without `use integer`.
            _ if flags & flag::INTEGER != 0 => Opcode::Binary,
            Divide => Opcode::Divide,
            BitAnd | NumericAnd => Opcode::BitAnd,
            BitOr | NumericOr => Opcode::BitOr,
            BitXor | NumericXor => Opcode::BitXor,
            ShiftLeft => Opcode::ShiftLeft,
            ShiftRight => Opcode::ShiftRight,
            _ => Opcode::Binary,
        };
        let [left, right] = self.string_operands(op, [left, right]);
        self.emit(opcode, flags, op as u16, &[out.into(), left.into(), right.into()]);
    }

    pub fn string_operands(&mut self, op: BinaryOp, operands: [Loc; 2]) -> [Loc; 2] {
        use BinaryOp::*;
        let (mark, compares_text) =
            (self.next_temp, matches!(op, StrLt | StrGt | StrLe | StrGe | StrEq | StrNe | StrCompare));
        let operands = if compares_text { operands.map(|operand| self.as_bytes(operand)) } else { operands };
        self.next_temp = mark;
        operands
    }

    fn concat(&mut self, parts: &[&Expr], out: Option<Loc>) -> Loc {
        if parts.is_empty() {
            return self.text("");
        }
        let mark = self.next_temp;
        let parts = self.operands(parts);
        let out = self.result(mark, out);
        self.emit_concat(0, out, &parts);
        out
    }

    /// Under `use bytes`, the bytes that hold the operand's string; otherwise the operand.
    pub fn as_bytes(&mut self, operand: Loc) -> Loc {
        if !self.has_hint(HintBits::BYTES) {
            return operand;
        }
        // The result may have taken the temporary of an operand that is yet to be read.
        self.next_temp = self.layout.temps;
        let bytes = self.temp();
        emit!(self, Unary[0, Unary::Bytes], bytes, operand);
        bytes
    }

    pub fn emit_concat(&mut self, flags: u8, out: Loc, parts: &[Loc]) {
        let mark = self.next_temp;
        let parts: Vec<_> = parts.iter().map(|&part| self.as_bytes(part)).collect();
        self.next_temp = mark;
        emit!(self, Concat[flags], out, parts.len() as u32);
        for three in parts.chunks(3) {
            self.emit(
                Opcode::Operands,
                0,
                three.len() as u16,
                &three.iter().map(|&part| part.into()).collect::<Vec<_>>(),
            );
        }
    }

    pub fn reference(&mut self, operand: &Expr, out: Option<Loc>) -> Loc {
        let (mark, sigil) = (self.next_temp, sigil_of(operand));
        let thing = match (operand, sigil) {
            (Expr::Lexical(variable), Some(Sigil::Code)) => return self.variable(variable),
            (_, None | Some(Sigil::Scalar)) => self.lvalue(operand, Missing::Create),
            _ => self.thing(operand, flag::LVALUE),
        };
        self.reference_to(thing, matches!(sigil, Some(Sigil::Code | Sigil::Glob)), mark, out)
    }

    fn reference_to(&mut self, thing: Loc, is_sub_or_glob: bool, mark: u32, out: Option<Loc>) -> Loc {
        let out = self.result(mark, out);
        emit!(self, Reference[if is_sub_or_glob { flag::LVALUE } else { 0 }], out, thing);
        out
    }
}
