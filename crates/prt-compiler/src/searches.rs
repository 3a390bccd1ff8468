//! Lowers List::Util's `first`, `any`, `all` and `none` to loops, where the block is a plain test.
//!
//! The call is still there, and runs in place of the loop if its name has come to mean another sub.

use crate::{
    effects::{any_operand, bare},
    expr::Cx,
    function::{Function, emit},
};
use alloc::boxed::Box;
use prt_bytecode::{Op, Sigil, Unary, flag};
use prt_syntax::tree::{BinaryOp, EachKind, Expr, GlobId, StatementKind};

pub struct Search<'e> {
    called: GlobId,
    original: GlobId,
    kind: EachKind,
    is_negated: bool,
    test: &'e Expr,
    list: &'e [Expr],
}

impl Search<'_> {
    /// Whether the loop does for a call with these flags. `first` gives the item itself, and the loop only a copy.
    pub fn serves(&self, flags: u8) -> bool {
        flags == 0 || (flags == flag::LVALUE && self.kind != EachKind::First)
    }
}

/// Whether it could tell which sub it is part of, or cannot be lowered twice.
fn is_rooted(expr: &Expr) -> bool {
    use Expr::*;
    let is_own = match expr {
        Builtin(op, _) => matches!(op, Op::Caller | Op::WantArray | Op::CurrentSub),
        Match { pattern, .. } => {
            pattern.parts.iter().any(|part| matches!(part, prt_syntax::tree::PatternPart::Code(..)))
        }
        Declare(_) | Local(_) | Return(_) | LoopControl(..) | Goto(_) | Do(_) | EvalBlock(_) | AnonSub(_) => true,
        EvalString { .. } | Sort { .. } | Substitute { .. } | Call { args: None, .. } => true,
        _ => false,
    };
    is_own || any_operand(expr, &mut is_rooted)
}

/// The same inside the block, where `@_` and the state of a flip-flop are the block's own.
fn is_rooted_in_block(expr: &Expr) -> bool {
    matches!(expr, Expr::Args | Expr::Range { .. }) || any_operand(expr, &mut is_rooted_in_block)
}

impl Function<'_> {
    pub fn as_search<'e>(&mut self, callee: &Expr, args: &'e [Expr]) -> Option<Search<'e>> {
        let (&Expr::Global(_, called), [Expr::AnonSub(block), list @ ..]) = (bare(callee), args) else { return None };
        let [statement] = &block.body.statements[..] else { return None };
        let StatementKind::Expr(test) = &statement.kind else { return None };
        let original = self.sink.native_origin(called)?;
        let (kind, is_negated) = match self.sink.glob_name(original).strip_prefix("List::Util::")? {
            "first" => (EachKind::First, false),
            "any" => (EachKind::Any, false),
            "none" => (EachKind::Any, true),
            "all" => (EachKind::All, false),
            _ => return None,
        };
        let is_plain = block.signature.is_none() && statement.site.context == self.site.context;
        (is_plain && !is_rooted(test) && !is_rooted_in_block(test) && !list.iter().any(is_rooted)).then_some(Search {
            called,
            original,
            kind,
            is_negated,
            test,
            list,
        })
    }

    pub fn search(&mut self, search: &Search, cx: Cx, call: impl FnOnce(&mut Self)) {
        let (mark, replaced, end) = (self.next_temp, self.label(), self.label());
        let sub = |glob| Box::new(Expr::Reference(Box::new(Expr::Global(Sigil::Code, glob))));
        self.branch(&Expr::Binary(BinaryOp::Eq, sub(search.called), sub(search.original)), false, replaced);
        let found = self.temp();
        self.each(search.kind, search.test, search.list, Cx::Scalar(found));
        if search.is_negated {
            emit!(self, Unary[0, Unary::Not], found, found);
        }
        self.give(found, cx);
        self.next_temp = mark;
        emit!(self, Jump, end);
        self.place_label(replaced);
        call(self);
        self.place_label(end);
    }
}
