//! Lowers expressions in list context, which push their items onto the list stack.

use crate::{
    arguments,
    draft::{Arg, Loc},
    effects::{self, bare, flatten, is_single, sigil_of},
    expr::Cx,
    function::{Function, emit},
};
use prt_bytecode::{BinaryOp, HashPart, MARKED, Missing, Op, Opcode, Sigil, SliceAction, flag};
use prt_syntax::tree::Expr;

/// How a list's items are pushed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Values,
    /// A variable is pushed as itself. So is an element, if the operand `aliases` is true at run time.
    Places {
        aliases: Loc,
        missing: Missing,
    },
}

/// Whether it may give a variable, which a later change would show in.
fn may_be_place(expr: &Expr) -> bool {
    use Expr::*;
    match bare(expr) {
        Conditional(_, then, otherwise) => may_be_place(then) || may_be_place(otherwise),
        Step { postfix, .. } => !postfix,
        Global(sigil, _) | Deref(sigil, _) => *sigil != Sigil::Glob,
        other => matches!(
            other,
            Lexical(_)
                | Declare(_)
                | Args
                | Capture(_)
                | Element { .. }
                | Slice { .. }
                | Assign { .. }
                | Modify { .. }
                | LogicalAssign { .. }
                | Local(_)
        ),
    }
}

/// Whether pushing it as an alias costs more than pushing its value.
pub fn may_alias_elements(expr: &Expr) -> bool {
    use Expr::*;
    match bare(expr) {
        Conditional(_, then, otherwise) => may_alias_elements(then) || may_alias_elements(otherwise),
        List(items) | Builtin(Op::Reverse, items) | Sort { list: items, .. } => items.iter().any(may_alias_elements),
        Logical(_, _, right) | ListSlice { list: right, .. } => may_alias_elements(right),
        other => {
            effects::is_container(other)
                || matches!(
                    other,
                    Element { .. }
                        | Slice { .. }
                        | Each { kind: prt_syntax::tree::EachKind::Grep, .. }
                        | Builtin(Op::Values | Op::Substr, _)
                )
        }
    }
}

impl Function<'_> {
    /// Marks a list and lowers its items. The instruction that follows must drop the mark.
    pub fn marked(&mut self, push: impl FnOnce(&mut Self)) {
        emit!(self, Mark);
        self.within_marked(push);
    }

    /// Lowers code that runs while a marked list is open.
    pub fn within_marked(&mut self, lower: impl FnOnce(&mut Self)) {
        self.nesting.marks += 1;
        self.within_list(lower);
        self.nesting.marks -= 1;
    }

    pub fn within_list(&mut self, lower: impl FnOnce(&mut Self)) {
        self.nesting.lists += 1;
        lower(self);
        self.nesting.lists -= 1;
    }

    /// Lowers a list of `leading` items and then `items`, all pushed by `push`, and gives its count.
    pub fn list_of(&mut self, leading: usize, items: &[&Expr], push: impl FnOnce(&mut Self, u32)) -> u32 {
        if items.iter().all(|item| is_single(item)) {
            let count = (leading + items.len()) as u32;
            self.within_list(|this| push(this, count));
            return count;
        }
        self.marked(|this| push(this, MARKED));
        MARKED
    }

    pub fn counted(&mut self, items: &[Expr], mode: Mode) -> u32 {
        let items = flatten(items);
        self.list_of(0, &items, |this, count| this.push_settled(&items, mode, count))
    }

    /// Pushes the items of a list that has a mark of its own.
    pub fn push_whole<'e>(&mut self, items: impl IntoIterator<Item = &'e Expr>, mode: Mode) {
        let items = flatten(items);
        if mode == Mode::Values && items.len() > 1 {
            self.push_settled(&items, mode, MARKED);
        } else {
            self.push_items(&items, mode);
        }
    }

    /// Pushes items, of which a variable is read only when the whole list, which has `count`, is there.
    pub fn push_settled(&mut self, items: &[&Expr], mode: Mode, count: u32) {
        let first_place = items.iter().position(|item| may_be_place(item)).filter(|_| mode == Mode::Values);
        let changes = |at: &usize| {
            effects::may_assign(items[*at])
                || (items[..*at].iter().rev().take(8).any(|item| matches!(item, Expr::Capture(_)))
                    && effects::may_act(items[*at]))
        };
        let Some(last_change) = first_place.and_then(|first| (first + 1..items.len()).rfind(changes)) else {
            return self.push_items(items, mode);
        };
        let late = Mode::Places { aliases: self.boolean(true), missing: Missing::Ignore };
        for run in items[..last_change].chunk_by(|a, b| may_be_place(a) == may_be_place(b)) {
            self.push_items(run, if may_be_place(run[0]) { late } else { mode });
        }
        self.push_items(&items[last_change..], mode);
        emit!(self, Settle, count);
    }

    /// Pushes up to three scalars with each instruction.
    pub fn push_items(&mut self, items: &[&Expr], mode: Mode) {
        let (mark, mut batch, mut len) = (self.next_temp, [Arg::Number(0); 3], 0);
        let opcode = if mode == Mode::Values { Opcode::Push } else { Opcode::PushPlace };
        for (at, item) in items.iter().enumerate() {
            match self.operand_for(item, mode) {
                Some(operand) => (batch[len], len) = (operand.into(), len + 1),
                None => self.push(item, mode),
            }
            if len > 0 && (len == 3 || items.get(at + 1).is_none_or(|next| !self.is_operand(next, mode))) {
                self.emit(opcode, 0, len as u16, &batch[..len]);
                len = 0;
                self.next_temp = mark;
            }
        }
    }

    /// Whether one operand can stand for the item.
    fn is_operand(&self, item: &Expr, mode: Mode) -> bool {
        let has_own_instruction = || {
            let item = bare(item);
            matches!(
                item,
                Expr::Element { .. } | Expr::Conditional(..) | Expr::Logical(..) | Expr::Builtin(Op::Substr, _)
            ) || arguments::is_shift(item)
        };
        is_single(item) && (mode == Mode::Values || !has_own_instruction())
    }

    fn operand_for(&mut self, item: &Expr, mode: Mode) -> Option<Loc> {
        self.is_operand(item, mode).then(|| match mode {
            Mode::Places { missing, .. } if may_be_place(item) || missing == Missing::Create => {
                self.lvalue(item, missing)
            }
            _ => self.scalar(item),
        })
    }

    pub fn aliases_of(&mut self, mode: Mode) -> (Loc, Missing) {
        match mode {
            Mode::Values => (self.boolean(false), Missing::Ignore),
            Mode::Places { aliases, missing } => (aliases, missing),
        }
    }

    pub fn push(&mut self, expr: &Expr, mode: Mode) {
        let (expr, mark) = (bare(expr), self.next_temp);
        if self.is_operand(expr, mode) {
            return self.push_items(&[expr], mode);
        }
        let (aliases, missing) = self.aliases_of(mode);
        // Tells `only_copies` that the arguments are passed on as aliases.
        let escapes = mode != Mode::Values;
        match expr {
            Expr::List(items) => self.push_items(&flatten(items), mode),
            Expr::Args => emit!(self, PushArgs[0, escapes], aliases, 0),
            Expr::Local(inner) if !effects::is_container(inner) => {
                self.localize_all(inner);
                self.push(inner, mode);
            }
            _ if effects::is_container(expr) => {
                self.push_container(expr, HashPart::Pairs, mode, missing != Missing::Ignore)
            }
            Expr::Builtin(op @ (Op::Keys | Op::Values), args) => match (sigil_of(&args[0]), op) {
                (Some(Sigil::Hash), Op::Keys) => self.push_container(&args[0], HashPart::Keys, Mode::Values, true),
                (Some(Sigil::Hash), _) => self.push_container(&args[0], HashPart::Values, mode, true),
                (_, Op::Values) if mode != Mode::Values => self.push(&args[0], mode),
                _ => self.builtin(*op, args, Cx::List(mode)),
            },
            _ if arguments::is_shift(expr) => {
                let scratch = self.temp();
                emit!(self, PushArgs[flag::FIXED, escapes], aliases, 0);
                emit!(self, ArgShift, scratch);
                self.discard(scratch);
            }
            Expr::Element { container, key } => match arguments::fixed_index(expr) {
                Some(index) => emit!(self, PushArgs[flag::FIXED, escapes], aliases, index),
                None => {
                    let element = self.element(container, key);
                    emit!(self, PushElement[element.flags, missing], element.container, element.key, aliases);
                }
            },
            Expr::Builtin(Op::Substr, args) => {
                let (as_value, end) = (self.label(), self.label());
                // Only a callee that can write to it needs a window onto the string.
                if args.len() < 4 && may_be_place(&args[0]) && missing != Missing::Ignore {
                    emit!(self, JumpIf[flag::UNLESS], aliases, as_value);
                    emit!(self, PushPlace[0, 1], self.lvalue(expr, missing));
                    emit!(self, Jump, end);
                }
                self.place_label(as_value);
                self.push(expr, Mode::Values);
                self.place_label(end);
            }
            Expr::Slice { container, keys, pairs } => {
                self.slice(container, keys, if *pairs { SliceAction::FetchPairs } else { SliceAction::Fetch }, mode, 0)
            }
            Expr::Delete(slice) => match bare(slice) {
                Expr::Slice { container, keys, pairs } => {
                    self.slice(
                        container,
                        keys,
                        if *pairs { SliceAction::DeletePairs } else { SliceAction::Delete },
                        Mode::Values,
                        0,
                    );
                }
                Expr::Local(inner) if let Expr::Slice { container, keys, .. } = bare(inner) => {
                    self.delete_local_slice(container, keys)
                }
                _ => drop(self.fail("delete argument is not a HASH or ARRAY element or slice".into())),
            },
            Expr::ListSlice { list, indices } => {
                self.marked(|this| {
                    this.push_whole([&**indices], Mode::Values);
                    this.marked(|this| this.push_whole([&**list], mode));
                });
                emit!(self, ListSlice);
            }
            Expr::Range { from, to, .. } => {
                let bounds = self.operands(&[from, to]);
                emit!(self, PushRange, bounds[0], bounds[1]);
            }
            Expr::Binary(BinaryOp::Repeat, items, count) => {
                let mut times = aliases;
                self.marked(|this| {
                    this.push_whole([&**items], mode);
                    if mode != Mode::Values && missing == Missing::Create {
                        emit!(this, Cells, MARKED);
                    }
                    times = this.scalar(count);
                });
                emit!(self, Repeat, times);
            }
            Expr::Reference(operand) => self.push_references(operand),
            Expr::Assign { target, value } => self.list_assign(target, value, Cx::List(mode)),
            Expr::Modify { target, .. } => {
                self.update(expr, false);
                self.push(target, mode);
            }
            Expr::Each { kind, body, list } => self.each(*kind, body, list, Cx::List(mode)),
            Expr::Call { .. } | Expr::MethodCall { .. } if missing != Missing::Ignore => {
                self.call(expr, Cx::List(mode), flag::LVALUE)
            }
            _ => self.expr(expr, Cx::List(mode)),
        }
        self.next_temp = mark;
    }

    /// Pushes a scalar variable itself or its value, as `mode` says at run time.
    pub fn push_either(&mut self, variable: &Expr, mode: Mode) {
        emit!(self, PushEither, self.lvalue(variable, Missing::Create), self.aliases_of(mode).0);
    }

    fn push_container(&mut self, expr: &Expr, part: HashPart, mode: Mode, vivify: bool) {
        let ((container, flags), (aliases, _)) = (self.container(expr, vivify), self.aliases_of(mode));
        self.needs_sweep |= mode != Mode::Values;
        let opcode = if flags & flag::HASH != 0 { Opcode::PushHash } else { Opcode::PushArray };
        self.emit(opcode, flags, part as u16, &[container.into(), aliases.into()]);
    }

    pub fn slice(&mut self, container: &Expr, keys: &Expr, action: SliceAction, mode: Mode, flags: u8) {
        let ((aliases, missing), mark, mut found) = (self.aliases_of(mode), self.next_temp, None);
        self.marked(|this| {
            this.push_whole([keys], Mode::Values);
            found = Some(this.container(container, true));
        });
        if let Some((container, kind)) = found {
            emit!(self, Slice[flags | kind | if missing == Missing::Ignore { 0 } else { flag::CREATE }, action], container, aliases);
        }
        if action == SliceAction::Localize {
            self.note_save();
        }
        self.next_temp = mark;
    }

    /// Pushes the old values of `delete local @h{...}`.
    fn delete_local_slice(&mut self, container: &Expr, keys: &Expr) {
        let ((container, kind), values) = (self.container(container, true), self.boolean(false));
        let (saved_keys, scratch) = (self.temp(), self.temp());
        self.marked(|this| this.push_whole([keys], Mode::Values));
        emit!(self, AnonArray, saved_keys, MARKED);
        for action in [SliceAction::Fetch, SliceAction::Localize, SliceAction::Delete] {
            if action == SliceAction::Localize {
                emit!(self, Mark);
            }
            self.marked(|this| emit!(this, PushArray, saved_keys.held(), values));
            emit!(self, Slice[kind | flag::ASSIGN, action], container.held(), values);
        }
        emit!(self, EndList, scratch);
        self.note_save();
        [container, saved_keys].into_iter().for_each(|temporary| self.discard(temporary));
    }

    /// `\(...)`. An array in parentheses of its own gives a reference to each element; among others, one to itself.
    fn push_references(&mut self, operand: &Expr) {
        let items = if let Expr::List(items) = operand { &items[..] } else { core::slice::from_ref(operand) };
        let mode = Mode::Places { aliases: self.boolean(true), missing: Missing::Create };
        for item in items {
            let mark = self.next_temp;
            if let Expr::Local(inner) = item
                && matches!(**inner, Expr::List(_))
            {
                self.localize_all(inner);
                self.push_references(inner);
            } else if matches!(item, Expr::List(_)) {
                self.push_references(item);
            } else if sigil_of(item)
                .is_some_and(|sigil| items.len() > 1 || !matches!(sigil, Sigil::Array | Sigil::Hash))
            {
                emit!(self, Push[0, 1], self.reference(item, None));
            } else {
                self.marked(|this| this.push(item, mode));
                emit!(self, References);
            }
            self.next_temp = mark;
        }
    }
}
