//! Lowers list assignment. The common shapes store straight into their targets, with no aliases.

use crate::{
    assign::{Place, is_register},
    draft::{Arg, Loc},
    effects::{self, bare, flatten, is_container, sigil_of},
    expr::Cx,
    function::{Function, emit},
    lists::Mode,
    refalias::Postponed,
};
use alloc::vec::Vec;
use prt_bytecode::{Constant, Missing, Opcode, Sigil, SliceAction, flag};
use prt_syntax::tree::Expr;

fn is_skipped(target: &Expr) -> bool {
    matches!(target, Expr::Const(Constant::Undef))
}

/// A `my` variable that nothing else can know yet.
fn is_fresh(target: &Expr) -> bool {
    matches!(target, Expr::Declare(variable) if !variable.is_state && !variable.is_static.get())
}

impl Function<'_> {
    pub fn list_assign(&mut self, target: &Expr, value: &Expr, cx: Cx) {
        let (targets, done, mark) = (flatten([target]), self.label(), self.next_temp);
        self.skip_if_initialized(target, done);
        let (scalars, rest) = match targets.split_last() {
            Some((last, scalars)) if is_container(last) => (scalars, Some(*last)),
            _ => (&targets[..], None),
        };
        let is_simple = |target: &&Expr| {
            is_register(target)
                || is_skipped(target)
                || matches!(target, Expr::Global(Sigil::Scalar, _) | Expr::Element { .. })
        };
        let values = flatten([value]);
        if cx == Cx::Void
            && matches!(bare(value), Expr::Args)
            && targets.iter().all(|target| is_fresh(target))
            && scalars.iter().all(|target| is_register(target))
        {
            let registers: Vec<_> = scalars.iter().map(|target| self.scalar(target)).collect();
            self.unpack_arguments(&registers, rest.map(|rest| |this: &mut Self| this.container(rest, true)));
        } else if cx == Cx::Void
            && targets.len() == values.len()
            && targets.iter().all(|target| is_register(target))
            && values.iter().all(|value| effects::is_single(value))
        {
            self.assign_in_parallel(&targets, &values);
        } else {
            self.marked(|this| match bare(value) {
                // Perl splits off only as many fields as there are variables.
                Expr::Split { pattern, subject, limit: None }
                    if !targets.is_empty() && targets.iter().all(|target| effects::is_single(target)) =>
                {
                    this.split(pattern, subject, None, targets.len() as i64 + 1, Cx::List(Mode::Values));
                }
                _ => this.push_whole(values, Mode::Values),
            });
            self.within_marked(|this| match (&targets[..], cx) {
                ([Expr::Slice { container, keys, .. }], Cx::Void | Cx::Scalar(_)) => {
                    this.marked(|this| this.push_whole([&**keys], Mode::Values));
                    let (container, flags) = this.container(container, true);
                    emit!(this, StoreSlice[flags | finish(cx)], container);
                    this.count_list(cx);
                }
                (_, Cx::Void | Cx::Scalar(_)) if scalars.len() < 1000 && scalars.iter().all(is_simple) => {
                    this.unpack(scalars, rest, cx)
                }
                _ => this.assign_to_aliases(&targets, cx),
            });
        }
        self.place_label(done);
        self.next_temp = mark;
    }

    fn count_list(&mut self, cx: Cx) {
        if let Cx::Scalar(out) = cx {
            emit!(self, EndList, out);
        }
    }

    /// `($x, $y) = ($y, $x + $y)`
    fn assign_in_parallel(&mut self, targets: &[&Expr], values: &[&Expr]) {
        let variables: Vec<_> = targets.iter().map(|target| self.scalar(target)).collect();
        if targets.iter().all(|target| is_fresh(target)) && !values.iter().skip(1).any(|value| effects::may_act(value))
        {
            return variables.into_iter().zip(values).for_each(|(variable, value)| self.scalar_into(value, variable));
        }
        let values = self.operands(values);
        let copies: Vec<_> = values
            .into_iter()
            .enumerate()
            .map(|(at, value)| if at == 0 { value } else { self.snapshot(value) })
            .collect();
        variables.into_iter().zip(copies).for_each(|(variable, copy)| emit!(self, Move, variable, copy));
    }

    /// Takes the marked list apart into `scalars`, and puts what is left in `rest`.
    fn unpack(&mut self, scalars: &[&Expr], rest: Option<&Expr>, cx: Cx) {
        let prepare = |target: &&Expr| match (!is_skipped(target)).then(|| self.place(target)) {
            Some(Place::Element(element)) => {
                Some(Place::Element(crate::places::Element { key: self.snapshot(element.key), ..element }))
            }
            place => place,
        };
        let places: Vec<_> = scalars.iter().map(prepare).collect();
        let rest = rest.map(|rest| self.container(rest, true));
        let (mut at, mut is_open) = (0, true);
        while at < places.len() {
            let register = |place: &Option<Place>| {
                if let Some(Place::Variable(variable)) = place { Some(Arg::from(*variable)) } else { None }
            };
            let registers: Vec<_> = places[at..].iter().take(3).map_while(register).collect();
            let count = registers.len().max(1);
            let flags = if at + count == places.len() && rest.is_none() { finish(cx) } else { 0 };
            if !registers.is_empty() {
                self.emit(Opcode::Unpack, flags | count as u8, at as u16, &registers);
                is_open = flags == 0;
            } else if let Some(place) = places[at] {
                let value = self.temp();
                emit!(self, Unpack[flags | 1, at], value);
                self.store(place, value);
                is_open = flags == 0;
            }
            at += count;
        }
        match rest {
            Some((container, flags)) => emit!(self, Fill[flags | finish(cx)], container, places.len() as u32),
            None if is_open && cx == Cx::Void => emit!(self, EndList, self.temp()),
            None => {}
        }
        self.count_list(cx);
    }

    fn assign_to_aliases(&mut self, targets: &[&Expr], cx: Cx) {
        let mut postponed = Vec::new();
        self.marked(|this| targets.iter().for_each(|target| this.push_target(target, false, &mut postponed)));
        let out = if let Cx::Scalar(out) = cx { out } else { self.temp() };
        self.needs_sweep = true;
        match cx {
            Cx::List(mode) => {
                emit!(self, AssignList[flag::LIST | if mode == Mode::Values { 0 } else { flag::LVALUE }], out);
            }
            _ => emit!(self, AssignList, out),
        }
        self.alias_postponed(postponed);
    }

    pub fn push_target<'e>(&mut self, target: &'e Expr, is_local: bool, postponed: &mut Vec<Postponed<'e>>) {
        let (mark, aliases) = (self.next_temp, self.boolean(true));
        let mode = Mode::Places { aliases, missing: Missing::Create };
        let whole = match target {
            Expr::List(items) => return items.iter().for_each(|item| self.push_target(item, is_local, postponed)),
            Expr::Local(inner) => return self.push_target(inner, true, postponed),
            Expr::Slice { container, keys, .. } if is_local => {
                return self.slice(container, keys, SliceAction::Localize, mode, flag::ASSIGN);
            }
            Expr::Conditional(condition, then, otherwise) => {
                return self
                    .either(condition, [then, otherwise], |this, arm| this.push_target(arm, is_local, postponed));
            }
            Expr::Reference(operand) => return self.push_alias_targets(operand, is_local, postponed),
            _ if is_skipped(target) => self.undef(),
            _ if is_local => self.localize(target, true),
            _ if matches!(sigil_of(target), Some(Sigil::Array | Sigil::Hash | Sigil::Glob)) => {
                self.thing(target, flag::LVALUE)
            }

            Expr::Binary(prt_bytecode::BinaryOp::Repeat, items, count) => {
                let mut times = aliases;
                self.marked(|this| {
                    this.push_target(items, is_local, postponed);
                    times = this.scalar(count);
                });
                emit!(self, Repeat, times);
                self.next_temp = mark;
                return;
            }
            Expr::Call { .. } | Expr::MethodCall { .. } => {
                self.call(target, Cx::List(mode), flag::LVALUE | flag::ASSIGNED);
                self.next_temp = mark;
                return;
            }
            _ => return self.push(target, mode),
        };
        self.emit(if whole.is_temp() { Opcode::PushPlace } else { Opcode::Push }, 0, 1, &[whole.into()]);
        self.next_temp = mark;
    }

    /// Copies the first arguments to consecutive registers, and the others to the container that `rest` gives.
    pub fn unpack_arguments(&mut self, registers: &[Loc], rest: Option<impl FnOnce(&mut Self) -> (Loc, u8)>) {
        let count = registers.len() as u32;
        if let Some(&first) = registers.first() {
            emit!(self, ArgUnpack, first, count);
        }
        if let Some(rest) = rest {
            self.marked(|this| emit!(this, PushArgs, this.boolean(false), count));
            let (container, flags) = rest(self);
            emit!(self, Fill[flags | flag::FINISH], container, 0);
        }
    }
}

/// In void context the last store drops the list; otherwise it is yet to be counted.
fn finish(cx: Cx) -> u8 {
    if cx == Cx::Void { flag::FINISH } else { 0 }
}
