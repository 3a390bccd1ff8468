//! Lowers scalar assignment, and the operators that read a variable and write it back.

use crate::{
    draft::Loc,
    effects::{self, bare, sigil_of},
    expr::Cx,
    function::{Function, emit},
    places::Element,
    scalars::concat_parts,
};
use prt_bytecode::{BinaryOp, Missing, Op, Opcode, Sigil, Vivify, flag};
use prt_syntax::tree::{Expr, LogicalOp};

/// A scalar that is ready to be assigned to.
#[derive(Clone, Copy)]
pub enum Place {
    /// A variable's own operand, or a temporary that aliases one.
    Variable(Loc),
    Global(Loc),
    Element(Element),
    Glob(Loc),
}

/// A lexical scalar, which an instruction can write directly.
pub fn is_register(target: &Expr) -> bool {
    matches!(bare(target), Expr::Lexical(variable) | Expr::Declare(variable) if variable.sigil == Sigil::Scalar)
}

impl Function<'_> {
    pub fn place(&mut self, target: &Expr) -> Place {
        match bare(target) {
            Expr::Local(inner) if sigil_of(inner) == Some(Sigil::Glob) => Place::Glob(self.localize(inner, true)),
            Expr::Local(inner) => Place::Variable(self.localize(inner, true)),
            _ if sigil_of(target) == Some(Sigil::Glob) => Place::Glob(self.thing(target, flag::LVALUE)),
            Expr::Global(Sigil::Scalar, glob) => Place::Global(self.global(Sigil::Scalar, *glob)),
            Expr::Element { container, key } => Place::Element(self.element(container, key)),
            other => Place::Variable(self.writable(other)),
        }
    }

    /// As `lvalue`, but fit to be an instruction's destination. A literal becomes a read-only variable.
    fn writable(&mut self, target: &Expr) -> Loc {
        if matches!(bare(target), Expr::Call { .. } | Expr::MethodCall { .. }) {
            let (out, kept) = (self.temp(), self.next_temp);
            self.call(bare(target), Cx::Scalar(out), flag::LVALUE | flag::ASSIGNED);
            self.next_temp = kept;
            return out;
        }
        let variable = self.lvalue(target, Missing::Create);
        if !matches!(variable, Loc::Constant(_)) {
            return variable;
        }
        let cell = self.temp();
        emit!(self, Alias, cell, variable);
        cell
    }

    /// Assigns, and uses up the temporaries of both sides.
    pub fn store(&mut self, place: Place, value: Loc) {
        match place {
            Place::Variable(variable) => {
                emit!(self, Move, variable.held(), value);
                self.discard(variable);
            }
            Place::Global(glob) => emit!(self, GlobalStore, glob, value),
            Place::Glob(glob) => emit!(self, GlobStore, glob, value),
            Place::Element(element) => {
                let opcode = element.by_kind(Opcode::ArrayStore, Opcode::HashStore);
                self.emit(opcode, element.flags, 0, &[element.container.into(), element.key.into(), value.into()]);
            }
        }
    }

    /// Lowers `=`, `op=`, `++` or `--` on a scalar. Gives its value if that `is_used`.
    pub fn update(&mut self, expr: &Expr, is_used: bool) -> Loc {
        let mark = self.next_temp;
        match expr {
            Expr::Assign { target, value } if !is_used && let Expr::Reference(variable) = &**target => {
                let done = self.label();
                self.skip_if_initialized(variable, done);
                let value = self.assign(target, value, false);
                self.place_label(done);
                return value;
            }
            Expr::Assign { target, value } if !is_register(target) => return self.assign(bare(target), value, is_used),
            Expr::Modify { op: BinaryOp::Repeat, target, value } if effects::is_container(target) => {
                return self.repeat_array(target, value);
            }
            Expr::Step { target, up, postfix: true } if is_used && !matches!(bare(target), Expr::Element { .. }) => {
                let (old, variable) = (self.temp(), self.writable(target));
                emit!(self, PostIncrement[0, step(*up)], old, variable.held());
                self.discard(variable);
                self.next_temp = mark + 1;
                return old;
            }
            Expr::Modify { target, .. } | Expr::LogicalAssign { target, .. } | Expr::Step { target, .. } => {
                if let Expr::Element { container, key } = bare(target) {
                    let (out, element) = (self.temp(), self.element(container, key));
                    self.update_element(expr, element, out, is_used);
                    self.next_temp = mark + 1;
                    return out;
                }
            }
            _ => {}
        }
        let variable = self.update_alias(expr);
        if is_used {
            return self.load(variable, mark, None);
        }
        self.discard(variable);
        variable
    }

    fn assign(&mut self, target: &Expr, value: &Expr, is_used: bool) -> Loc {
        let value = if self.may_misset_separator(target, value) {
            let out = self.temp();
            self.builtin(Op::RecordSeparator, core::slice::from_ref(value), Cx::Scalar(out));
            out
        } else {
            self.scalar(value)
        };
        self.store_in(target, if is_used { value.held() } else { value });
        value
    }

    fn store_in(&mut self, target: &Expr, source: Loc) {
        let kept = self.next_temp;
        match target {
            Expr::Reference(variable) => self.alias_to_referent(variable, source),
            Expr::Conditional(condition, then, otherwise) if has_reference_arm(target) => {
                self.either(condition, [then, otherwise], |this, arm| this.store_in(bare(arm), source));
            }
            // `keys(%h) = 500` is only advice about size.
            Expr::Builtin(Op::Keys, _) => self.discard(source),
            Expr::Builtin(Op::Substr, args) if args.len() < 4 => self.assign_substr(args, source),
            _ => {
                let place = self.place(target);
                self.store(place, source);
            }
        }
        self.next_temp = kept;
    }

    /// Whether this assigns what may be a reference to `$/`, which refuses most. Magic there would slow down every read.
    fn may_misset_separator(&self, target: &Expr, value: &Expr) -> bool {
        let variable = if let Expr::Local(inner) = target { bare(inner) } else { target };
        matches!(variable, Expr::Global(Sigil::Scalar, glob) if self.sink.glob_name(*glob) == "main::/")
            && !matches!(value, Expr::Const(_))
    }

    fn repeat_array(&mut self, array: &Expr, count: &Expr) -> Loc {
        let ((container, flags), values) = (self.container(array, true), self.boolean(false));
        self.marked(|this| {
            this.marked(|this| emit!(this, PushArray[flags], container.held(), values));
            emit!(this, Repeat, this.scalar(count));
        });
        emit!(self, Fill[flags | flag::FINISH], container, 0);
        self.undef()
    }

    /// Lowers the update, and gives the variable itself.
    pub fn update_alias(&mut self, expr: &Expr) -> Loc {
        let mark = self.next_temp;
        match expr {
            Expr::Assign { target, value } if is_register(target) => {
                let (variable, done) = (self.lvalue(target, Missing::Create), self.label());
                self.skip_if_initialized(target, done);
                match (&**target, bare(value)) {
                    // Nothing can see a new variable yet, so it may hold the left side while that is tested.
                    (Expr::Declare(new), Expr::Logical(op @ (LogicalOp::Or | LogicalOp::DefinedOr), left, right))
                        if !new.is_static.get() && !new.is_state =>
                    {
                        self.scalar_into(left, variable);
                        self.branch_on_left(*op, variable, true, done);
                        self.scalar_into(right, variable);
                    }
                    _ => self.scalar_into(value, variable),
                }
                self.place_label(done);
                variable
            }
            Expr::Assign { target, .. }
                if matches!(sigil_of(target), Some(Sigil::Glob)) || matches!(**target, Expr::Reference(_)) =>
            {
                self.update(expr, true)
            }
            Expr::Assign { target, value } => {
                let (out, value) = (self.temp(), self.scalar(value));
                let variable = if let Expr::Local(inner) = bare(target) {
                    self.localize(inner, true)
                } else {
                    self.writable(target)
                };
                emit!(self, Move, variable.held(), value);
                emit!(self, Alias, out, variable);
                self.next_temp = mark + 1;
                out
            }
            Expr::Modify { op, target, value } => {
                let (variable, kept) = (self.writable(target), self.next_temp);
                if *op == BinaryOp::Concat {
                    let parts = self.operands(&concat_parts(value));
                    self.emit_concat(flag::ASSIGN, variable.held(), &parts);
                } else {
                    let operand = self.scalar(value);
                    self.operate(*op, flag::ASSIGN, variable.held(), variable.held(), operand);
                }
                self.next_temp = kept;
                variable
            }
            Expr::LogicalAssign { op, target, value } => {
                let (variable, done) = (self.writable(target), self.label());
                self.branch_on_left(*op, variable, true, done);
                self.scalar_into(value, variable.held());
                self.place_label(done);
                variable
            }
            Expr::Step { target, up, .. } => {
                let variable = self.writable(target);
                emit!(self, Increment[0, step(*up)], variable.held());
                variable
            }
            other => self.scalar(other),
        }
    }

    /// For the initialisation of a `state` variable: jumps to `done` on every run but the first.
    pub fn skip_if_initialized(&mut self, target: &Expr, done: crate::draft::Label) {
        if matches!(target, Expr::Declare(variable) if variable.is_state) {
            let has_run = self.new_state();
            emit!(self, JumpIf, has_run, done);
            emit!(self, Increment[0, 1], has_run);
        }
    }

    /// Updates an element in place, so that it needs no cell.
    fn update_element(&mut self, expr: &Expr, mut element: Element, out: Loc, is_used: bool) {
        if let Expr::Modify { value, .. } | Expr::LogicalAssign { value, .. } = expr
            && effects::may_assign(value)
        {
            element.key = self.snapshot(element.key);
        }
        let reads_back = is_used && !matches!(expr, Expr::Step { postfix: true, .. });
        let Element { container, key, flags } = if reads_back { element.held() } else { element };
        match expr {
            Expr::LogicalAssign { op, value, .. } => return self.default_element(*op, element, value, out, is_used),
            Expr::Modify { op, value, .. } => {
                emit!(self, ElementModify[flags | flag::ASSIGN | self.integer_flag(), *op], container, key, self.scalar(value));
            }
            _ => {
                let flags = flags | if is_used && !reads_back { 0 } else { flag::UNUSED };
                emit!(self, ElementIncrement[flags,  step(matches!(expr, Expr::Step { up: true, .. }))], out, container, key)
            }
        }
        if reads_back {
            self.get_element(element, Vivify::No, out);
        }
    }

    /// `$h{key} ||= value` and its kin.
    fn default_element(&mut self, op: LogicalOp, element: Element, value: &Expr, out: Loc, is_used: bool) {
        let (decided, end) = (self.label(), self.label());
        // The element is made before the right side runs, which matters if that never stores or could tell.
        let create = |this: &mut Self| {
            emit!(this, ElementAlias[element.flags, Missing::Create], out, element.container.held(), element.key.held());
            this.discard(out);
        };
        if op == LogicalOp::And {
            create(self);
        }
        self.get_element(element.held(), Vivify::No, out);
        self.branch_on_left(op, out, true, decided);
        if effects::may_act(value) {
            create(self);
        }
        self.scalar_into(value, out);
        self.store(Place::Element(element), out.held());
        emit!(self, Jump, end);
        self.place_label(decided);
        self.discard(element.container);
        self.discard(element.key);
        self.place_label(end);
        if !is_used {
            self.discard(out);
        }
    }

    fn assign_substr(&mut self, args: &[Expr], replacement: Loc) {
        let mut operands = alloc::vec![self.lvalue(&args[0], Missing::Create)];
        let (aliases, to_the_end) = (self.boolean(true), self.integer(i64::MAX));
        operands.extend(args[1..].iter().map(|arg| self.scalar(arg)));
        operands.resize(3, to_the_end);
        if is_register(&args[0]) {
            emit!(self, PushPlace[0, 1], operands[0]);
        } else {
            emit!(self, PushEither, operands[0], aliases);
        }
        emit!(self, Push[0, 3], operands[1], operands[2], replacement);
        self.call_op(Op::SubstrReplace, 0, 4, Cx::Void);
    }
}

fn step(is_up: bool) -> u16 {
    if is_up { 1 } else { u16::MAX }
}

fn has_reference_arm(target: &Expr) -> bool {
    match bare(target) {
        Expr::Conditional(_, then, otherwise) => has_reference_arm(then) || has_reference_arm(otherwise),
        other => matches!(other, Expr::Reference(_)),
    }
}
