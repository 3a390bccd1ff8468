//! Lowers assignment to references: `\$x = \$y` and its kin (perlref, "Assigning to References").

use crate::{
    draft::Loc,
    effects::{bare, flatten, sigil_of},
    expr::Cx,
    function::{Function, emit},
    lists::Mode,
};
use alloc::vec::Vec;
use prt_bytecode::{MARKED, Op, Sigil, flag};
use prt_syntax::tree::Expr;

/// A named variable in a list of targets. The list assignment fills a stand-in, from which it is aliased afterwards.
pub struct Postponed<'e> {
    variable: &'e Expr,
    is_local: bool,
    /// A scalar, or for `\(@array)`, an array.
    stand_in: Loc,
    takes_all: bool,
    /// True at run time if it was among the targets, which a conditional decides.
    was_chosen: Loc,
}

impl Function<'_> {
    /// `\variable = reference`
    pub fn alias_to_referent(&mut self, variable: &Expr, reference: Loc) {
        self.alias_variable(variable, false, reference);
    }

    fn alias_variable(&mut self, variable: &Expr, is_local: bool, reference: Loc) {
        let (variable, mark) = (bare(variable), self.next_temp);
        match variable {
            Expr::Local(inner) => self.alias_variable(inner, true, reference),
            Expr::Conditional(condition, then, otherwise) => {
                self.either(condition, [then, otherwise], |this, arm| this.alias_variable(arm, is_local, reference));
            }
            Expr::Element { .. } => {
                let target = self.temp();
                self.marked(|this| this.push_element_targets(variable, is_local));
                emit!(self, Unpack[flag::FINISH | 1], target);
                emit!(self, Move, target.held(), reference);
                self.discard(target);
            }
            _ => {
                let (checked, sigil) = (self.temp(), sigil_of(variable).unwrap_or(Sigil::Scalar));
                emit!(self, Push[0, 1], reference);
                self.call_op(Op::CheckReferent, sigil as u32, 1, Cx::Scalar(checked));
                if is_local {
                    let fresh = self.localize(variable, true);
                    self.discard(fresh);
                }
                self.rebind(variable, checked);
            }
        }
        self.next_temp = mark;
    }

    fn rebind(&mut self, variable: &Expr, reference: Loc) {
        match variable {
            Expr::Lexical(lexical) | Expr::Declare(lexical) if lexical.sigil == Sigil::Code => {
                emit!(self, Move, self.variable(lexical), reference)
            }
            Expr::Lexical(lexical) | Expr::Declare(lexical) => {
                emit!(self, Deref[0, lexical.sigil], reference, reference);
                emit!(self, Alias, self.variable(lexical), reference);
            }
            Expr::Global(_, glob) => emit!(self, GlobStore, self.glob(*glob), reference),
            _ => {
                let topic = self.sink.special("_");
                emit!(self, GlobStore, self.glob(topic), reference);
            }
        }
    }

    /// Pushes, for an element or each one of a slice, a variable that aliases it to what it is assigned.
    fn push_element_targets(&mut self, part: &Expr, is_local: bool) {
        let (Expr::Element { container, key: keys } | Expr::Slice { container, keys, .. }) = part else { return };
        if is_local {
            self.localize_all(part);
        }
        let mark = self.next_temp;
        self.marked(|this| {
            emit!(this, Push[0, 1], this.thing(container, flag::LVALUE));
            match part {
                Expr::Element { .. } => emit!(this, Push[0, 1], this.scalar(keys)),
                _ => this.push_items(&flatten([&**keys]), Mode::Values),
            }
        });
        self.next_temp = mark;
        self.call_op(Op::ElementTargets, 0, MARKED, Cx::List(Mode::Values));
    }

    /// Pushes the targets for `\operand` in a list assignment.
    pub fn push_alias_targets<'e>(&mut self, operand: &'e Expr, is_local: bool, postponed: &mut Vec<Postponed<'e>>) {
        let (variable, takes_all) = match operand {
            Expr::Local(inner) => return self.push_alias_targets(inner, true, postponed),
            Expr::List(items) => match &items[..] {
                [array] if sigil_of(array) == Some(Sigil::Array) && !matches!(array, Expr::List(_)) => (array, true),
                _ => return items.iter().for_each(|item| self.push_alias_targets(item, is_local, postponed)),
            },
            Expr::Conditional(condition, then, otherwise) => {
                return self.either(condition, [then, otherwise], |this, arm| {
                    this.push_alias_targets(arm, is_local, postponed)
                });
            }
            Expr::Element { .. } | Expr::Slice { .. } => return self.push_element_targets(operand, is_local),
            variable => (variable, false),
        };
        let (stand_in, was_chosen, yes) = (self.new_register(), self.new_register(), self.boolean(true));
        emit!(self, Move, was_chosen, yes);
        if takes_all {
            emit!(self, NewVariable[0, Sigil::Array], stand_in);
        }
        emit!(self, PushEither, stand_in, yes);
        postponed.push(Postponed { variable, is_local, stand_in, takes_all, was_chosen });
    }

    pub fn alias_postponed(&mut self, postponed: Vec<Postponed>) {
        for Postponed { variable, is_local, stand_in, takes_all, was_chosen } in postponed {
            let (done, mark) = (self.label(), self.next_temp);
            emit!(self, JumpIf[flag::UNLESS], was_chosen, done);
            if takes_all {
                self.marked(|this| {
                    emit!(this, Push[0, 1], this.thing(variable, flag::LVALUE));
                    emit!(this, PushArray, stand_in, this.boolean(false));
                });
                self.call_op(Op::AliasElements, 0, MARKED, Cx::Void);
            } else {
                self.alias_variable(variable, is_local, stand_in);
            }
            emit!(self, Clear, stand_in, 2);
            self.place_label(done);
            self.next_temp = mark;
        }
    }
}
