//! Lowers `sort`, and finds the keys that a comparison block looks at, so that each is computed once and not per comparison.

use crate::{
    effects::{bare, flatten},
    expr::Cx,
    function::{Function, emit},
    lists::Mode,
    scopes::ScopeKind,
    statements::ReturnTarget,
};
use alloc::vec::Vec;
use prt_bytecode::{BinaryOp, HintBits, Op, Sigil, SortFlags};
use prt_syntax::tree::{Block, Expr, LogicalOp, Order, Statement, StatementKind};

/// One `<=>` or `cmp` of a block.
struct Key<'e> {
    /// The side that has `$a`.
    value: &'e Expr,
    /// `NUMERIC` and `DESCENDING`.
    order: SortFlags,
}

impl Function<'_> {
    pub fn sort(&mut self, order: &Order, list: &[Expr], cx: Cx) {
        let (items, mark) = (flatten(list), self.next_temp);
        let mut keys = if let Order::Block(block) = order { self.keys(block).unwrap_or_default() } else { Vec::new() };
        let flags = match (order, &keys[..]) {
            (Order::Default, _) => SortFlags::empty(),
            (Order::Sub(_), _) => SortFlags::SUB,
            (_, &[Key { value: Expr::Global(..), order }]) => {
                keys.clear();
                order
            }
            _ => SortFlags::with_keys(keys.iter().map(|key| key.order)),
        };
        let count = self.list_of(1 + keys.len(), &items, |this, count| {
            match order {
                Order::Sub(compare) => emit!(this, Push[0, 1], this.scalar(compare)),
                Order::Block(block) if flags.contains(SortFlags::BLOCK) => this.push_block(|this, out| {
                    let (end, depth) = (this.label(), this.open_scopes.len());
                    let outer = this.return_target.replace(ReturnTarget {
                        cx: Cx::Scalar(out),
                        end,
                        depth,
                        tries: this.nesting.tries,
                    });
                    let (loops, was_in_sort) =
                        (core::mem::take(&mut this.open_loops), core::mem::replace(&mut this.is_in_sort, true));
                    this.block(block, ScopeKind::Block, Cx::Scalar(out));
                    (this.return_target, this.open_loops, this.is_in_sort) = (outer, loops, was_in_sort);
                    this.place_label(end);
                }),
                _ => emit!(this, Push[0, 1], this.undef()),
            }
            for key in &keys {
                this.push_block(|this, out| this.expr(key.value, Cx::Scalar(out)));
            }
            match cx {
                Cx::List(mode @ Mode::Places { .. }) => {
                    this.push_items(&items, mode);
                    emit!(this, Cells, count);
                }
                _ => this.push_items(&items, Mode::Values),
            }
        });
        self.next_temp = mark;
        self.call_op(Op::Sort, flags.bits(), count, cx);
    }

    /// The keys of a block that is only comparisons joined by `or`, each of the same thing about `$a` and about `$b`.
    fn keys<'e>(&self, block: &'e Block) -> Option<Vec<Key<'e>>> {
        let [Statement { kind: StatementKind::Expr(expr), site, .. }] = &block.statements[..] else { return None };
        let (mut keys, mut pending) = (Vec::new(), alloc::vec![expr]);
        while let Some(expr) = pending.pop() {
            match bare(expr) {
                Expr::Logical(LogicalOp::Or, first, second) => pending.extend([&**second, first]),
                Expr::Binary(op @ (BinaryOp::Compare | BinaryOp::StrCompare), left, right) => {
                    let mut is_descending = None;
                    let is_descending = self.mirrors(left, right, &mut is_descending).then_some(is_descending)??;
                    let mut order = SortFlags::empty();
                    order.set(SortFlags::NUMERIC, *op == BinaryOp::Compare);
                    order.set(SortFlags::DESCENDING, is_descending);
                    keys.push(Key { value: bare(if is_descending { right } else { left }), order });
                }
                _ => return None,
            }
        }
        let is_ordinary =
            !self.sink.hints(site.context).bits.intersects(HintBits::INTEGER | HintBits::BYTES | HintBits::LOCALE);
        (is_ordinary && keys.len() <= SortFlags::MAX_KEYS).then_some(keys)
    }

    /// Whether both sides only read, and are the same but that one has `$a` wherever the other has `$b`.
    fn mirrors(&self, left: &Expr, right: &Expr, is_b_left: &mut Option<bool>) -> bool {
        use Expr::*;
        match (bare(left), bare(right)) {
            (Global(sigil, one), Global(other_sigil, other)) if sigil == other_sigil => {
                let name = |glob| {
                    Some(prt_bytecode::name::leaf(self.sink.glob_name(glob))).filter(|_| *sigil == Sigil::Scalar)
                };
                match (name(*one), name(*other)) {
                    (Some("a"), Some("b")) => !*is_b_left.get_or_insert(false),
                    (Some("b"), Some("a")) => *is_b_left.get_or_insert(true),
                    (name, _) => one == other && !matches!(name, Some("a" | "b")),
                }
            }
            (Const(one), Const(other)) => one == other,
            (ConstantCall(one), ConstantCall(other)) => one == other,
            (Lexical(one), Lexical(other)) => one.id == other.id,
            (Deref(sigil, one), Deref(other_sigil, other)) => {
                sigil == other_sigil && self.mirrors(one, other, is_b_left)
            }
            (Unary(op, one), Unary(other_op, other)) => op == other_op && self.mirrors(one, other, is_b_left),
            (Element { container: a, key: b }, Element { container: c, key: d }) => {
                self.mirrors(a, c, is_b_left) && self.mirrors(b, d, is_b_left)
            }
            (Binary(op, a, b), Binary(other_op, c, d)) => {
                op == other_op && self.mirrors(a, c, is_b_left) && self.mirrors(b, d, is_b_left)
            }
            (Logical(op, a, b), Logical(other_op, c, d)) => {
                op == other_op && self.mirrors(a, c, is_b_left) && self.mirrors(b, d, is_b_left)
            }
            (
                Builtin(
                    op @ (Op::Lc | Op::Uc | Op::Fc | Op::Length | Op::Abs | Op::Int | Op::Ord | Op::Hex | Op::Substr),
                    ones,
                ),
                Builtin(other_op, others),
            ) => {
                op == other_op
                    && ones.len() == others.len()
                    && ones.len() < 4
                    && ones.iter().zip(others).all(|(one, other)| self.mirrors(one, other, is_b_left))
            }
            _ => false,
        }
    }
}
