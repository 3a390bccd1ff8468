//! Finds variables rather than values: containers, elements, aliases and `local`.

use crate::{
    draft::Loc,
    effects::{self, bare, sigil_of},
    expr::Cx,
    function::{Function, emit},
    lists::Mode,
};
use alloc::vec;
use prt_bytecode::{Constant, Group, Missing, Op, Opcode, Sigil, SliceAction, Unary, Vivify, flag};
use prt_syntax::tree::{Expr, GlobId, UnaryOp};

/// An element whose container and key are evaluated.
#[derive(Clone, Copy)]
pub struct Element {
    pub container: Loc,
    pub key: Loc,
    /// [`flag::HASH`], or nothing.
    pub flags: u8,
}

impl Element {
    /// The same, for an instruction that must leave the container and key for another.
    pub fn held(self) -> Self {
        Self { container: self.container.held(), key: self.key.held(), ..self }
    }

    pub fn by_kind(self, of_array: Opcode, of_hash: Opcode) -> Opcode {
        if self.flags & flag::HASH != 0 { of_hash } else { of_array }
    }
}

impl Function<'_> {
    /// The glob as an operand, for its variable with this sigil. Some special variables need a group.
    pub fn global(&mut self, sigil: Sigil, glob: GlobId) -> Loc {
        let name = self.sink.glob_name(glob).strip_prefix("main::").unwrap_or_default();
        let need = match (sigil, name) {
            (Sigil::Scalar, "$") => Some((Group::Sys, "$$")),
            (Sigil::Scalar, "<" | ">" | "(" | ")") => Some((Group::Sys, "a user or group id variable")),
            (Sigil::Scalar, "\x14") => Some((Group::Sys, "$^T")),
            (Sigil::Hash, "SIG") => Some((Group::Sys, "%SIG")),
            (Sigil::Scalar, "~" | "^" | "%" | "=" | "-" | ":" | "\x0c") => {
                Some((Group::Format, "a variable of formats"))
            }
            (Sigil::Scalar, "|") => Some((Group::Io, "$|")),
            _ => None,
        };
        let module: Option<&[u8]> = match (sigil, name) {
            (Sigil::Hash, "!") => Some(b"Errno.pm"),
            (Sigil::Scalar, "\x16") => Some(b"version.pm"),
            _ => None,
        };
        need.inspect(|(group, cause)| self.need(*group, cause));
        module.inspect(|module| self.sink.loads_file(module, self.site));
        self.glob(glob)
    }

    /// The array, hash, sub or glob itself. `flags` may have `LVALUE`, which vivifies, or `PROBE`.
    pub fn thing(&mut self, expr: &Expr, flags: u8) -> Loc {
        let mark = self.next_temp;
        match bare(expr) {
            Expr::Lexical(variable) | Expr::Declare(variable) => self.variable(variable),
            Expr::Args => self.compute(None, Opcode::ArgArray, 0, 0, |_| vec![]),
            Expr::Global(Sigil::Glob, glob) if flags & flag::LVALUE != 0 => self.glob(*glob),
            Expr::Global(sigil, glob) => self.compute(None, Opcode::GlobalSlot, flags, *sigil as u16, |this| {
                vec![this.global(*sigil, *glob).into()]
            }),
            Expr::Deref(sigil, reference) => {
                let vivify = if flags & flag::LVALUE != 0 { Vivify::from_id(*sigil as u8 + 1) } else { Vivify::No };
                let (reference, out) = (self.fetch(reference, vivify, None), self.result(mark, None));
                emit!(self, Deref[if vivify == Vivify::No && *sigil != Sigil::Glob { flags & !flag::LVALUE } else { flags }, *sigil], out, reference);
                out
            }
            Expr::Local(inner) => self.localize(inner, false),
            Expr::Assign { target, value } if effects::is_container(target) => {
                self.list_assign(target, value, Cx::Void);
                self.thing(target, flags)
            }
            other => self.scalar(other),
        }
    }

    /// A container operand and its flags. With `vivify`, an undefined reference gets a new container.
    pub fn container(&mut self, expr: &Expr, vivify: bool) -> (Loc, u8) {
        let is_hash = sigil_of(expr) == Some(Sigil::Hash);
        let flags = if is_hash { flag::HASH } else { 0 } | if vivify { flag::LVALUE } else { 0 };
        let loc = match bare(expr) {
            Expr::Deref(_, reference) if vivify => {
                self.fetch(reference, if is_hash { Vivify::Hash } else { Vivify::Array }, None)
            }
            Expr::Deref(_, reference) => self.scalar(reference),
            other => self.thing(other, 0),
        };
        (loc, flags)
    }

    pub fn element(&mut self, container: &Expr, key: &Expr) -> Element {
        let is_hook = matches!(bare(key), Expr::Const(Constant::Str(name)) if name.bytes.starts_with(b"__"));
        let (container, flags) = match *container {
            // `$SIG{__DIE__}` and `$SIG{__WARN__}` are the core's.
            Expr::Global(Sigil::Hash, glob) if is_hook => (
                self.compute(None, Opcode::GlobalSlot, 0, Sigil::Hash as u16, |this| vec![this.glob(glob).into()]),
                flag::HASH,
            ),
            _ => self.container(container, true),
        };
        Element { container, key: self.scalar(key), flags: flags & flag::HASH }
    }

    /// A scalar's value, or the variable itself if an instruction can vivify it there.
    pub fn fetch(&mut self, expr: &Expr, vivify: Vivify, out: Option<Loc>) -> Loc {
        let mark = self.next_temp;
        match bare(expr) {
            Expr::Global(Sigil::Scalar, glob) => self
                .compute(out, Opcode::Global, vivify as u8, 0, |this| vec![this.global(Sigil::Scalar, *glob).into()]),
            Expr::Element { container, key } if matches!(**container, Expr::Args) => {
                self.compute(out, Opcode::ArgGet, vivify as u8, 0, |this| vec![this.scalar(key).into()])
            }
            Expr::Element { container, key } => {
                let (element, out) = (self.element(container, key), self.result(mark, out));
                self.get_element(element, vivify, out);
                out
            }
            Expr::Deref(Sigil::Scalar, _)
            | Expr::Call { .. }
            | Expr::MethodCall { .. }
            | Expr::Conditional(..)
            | Expr::List(_)
                if vivify != Vivify::No =>
            {
                self.lvalue(expr, Missing::Create)
            }
            other => self.scalar_at(other, out),
        }
    }

    pub fn get_element(&mut self, element: Element, vivify: Vivify, out: Loc) {
        let opcode = element.by_kind(Opcode::ArrayGet, Opcode::HashGet);
        self.emit(opcode, element.flags | vivify as u8, 0, &[out.into(), element.container.into(), element.key.into()]);
    }

    /// A scalar variable: its own operand, or a temporary that aliases it. Anything else gives its value.
    pub fn lvalue(&mut self, expr: &Expr, missing: Missing) -> Loc {
        let (expr, mark) = (bare(expr), self.next_temp);
        match expr {
            Expr::Global(Sigil::Scalar, _) | Expr::Deref(Sigil::Scalar, _) => {
                self.thing(expr, if missing == Missing::Ignore { 0 } else { flag::LVALUE })
            }
            Expr::Capture(number) => {
                let glob = self.sink.special(&if *number == 0 { "&".into() } else { alloc::format!("{number}") });
                self.thing(&Expr::Global(Sigil::Scalar, glob), 0)
            }
            Expr::Element { container, key } => {
                let (element, out) = (self.element(container, key), self.result(mark, None));
                emit!(self, ElementAlias[element.flags, missing], out, element.container, element.key);
                out
            }
            Expr::Local(inner) if effects::is_single(inner) => self.localize(inner, false),
            Expr::LastIndex(array) => self
                .compute(None, Opcode::LastIndex, flag::LVALUE, 0, |this| vec![this.container(array, true).0.into()]),
            Expr::Unary(UnaryOp::Scalar, inner) => self.lvalue(inner, missing),
            Expr::List(items) if let Some((last, others)) = items.split_last() => {
                others.iter().for_each(|item| self.expr(item, Cx::Void));
                self.lvalue(last, missing)
            }
            Expr::Conditional(condition, then, otherwise) if effects::is_single(expr) => {
                let (out, other, end) = (self.temp(), self.label(), self.label());
                self.branch(condition, false, other);
                for (arm, next) in [(then, other), (otherwise, end)] {
                    let variable = self.lvalue(arm, missing);
                    emit!(self, Alias, out, variable);
                    emit!(self, Jump, end);
                    self.place_label(next);
                    self.next_temp = mark + 1;
                }
                out
            }
            Expr::Assign { target, .. }
            | Expr::Modify { target, .. }
            | Expr::LogicalAssign { target, .. }
            | Expr::Step { target, postfix: false, .. }
                if !effects::is_list_target(target) || !matches!(expr, Expr::Assign { .. }) =>
            {
                self.update_alias(expr)
            }
            Expr::Builtin(Op::Substr, args) if args.len() < 4 => self.alias_op(Op::SubstrAlias, args),
            Expr::Builtin(Op::Vec, args) => self.alias_op(Op::VecAlias, args),
            Expr::Builtin(op @ (Op::Shift | Op::Pop), args) if missing == Missing::Create => {
                let opcode = if *op == Op::Shift { Opcode::Shift } else { Opcode::Pop };
                self.compute(None, opcode, flag::LVALUE, 0, |this| vec![this.container(&args[0], true).0.into()])
            }
            Expr::Builtin(Op::Pos, args) => self.alias_op(Op::PosAlias, args),
            Expr::Call { .. } | Expr::MethodCall { .. } => {
                let out = self.temp();
                self.call(expr, Cx::Scalar(out), flag::LVALUE);
                self.next_temp = mark + 1;
                out
            }
            _ => self.scalar(expr),
        }
    }

    fn alias_op(&mut self, op: Op, args: &[Expr]) -> Loc {
        let (out, kept) = (self.temp(), self.next_temp);
        self.builtin(op, args, Cx::Scalar(out));
        self.next_temp = kept;
        out
    }

    /// `local` on one variable or element. Gives the new one.
    pub fn localize(&mut self, target: &Expr, is_assigned: bool) -> Loc {
        let (target, mark) = (bare(target), self.next_temp);
        let flags = if is_assigned { flag::ASSIGN } else { 0 };
        let out = match target {
            Expr::Args => self.compute(None, Opcode::ArgArray, flag::LVALUE, 0, |_| vec![]),
            Expr::Global(sigil, glob) => {
                self.compute(None, Opcode::Local, flags, *sigil as u16, |this| vec![this.global(*sigil, *glob).into()])
            }
            Expr::Deref(sigil, name) => self.compute(None, Opcode::Local, flags, *sigil as u16, |this| {
                vec![
                    this.compute(
                        None,
                        Opcode::Deref,
                        flag::LVALUE | if *sigil == Sigil::Glob { 0 } else { flag::LOCALIZE },
                        Sigil::Glob as u16,
                        |this| vec![this.scalar(name).into()],
                    )
                    .into(),
                ]
            }),
            Expr::Element { container, key } => {
                let (element, out) = (self.element(container, key), self.result(mark, None));
                emit!(self, LocalElement[element.flags | flags], out, element.container, element.key);
                out
            }
            // Captures are saved with the scope anyway, and `undef` holds a place in a list.
            Expr::Capture(_) | Expr::Const(_) => return self.lvalue(target, Missing::Create),
            Expr::Lexical(variable) => {
                return self.fail(alloc::format!(
                    "Can't localize lexical variable {}{}",
                    variable.sigil.symbol(),
                    variable.name
                ));
            }
            Expr::Conditional(condition, then, otherwise) => {
                let out = self.temp();
                self.either(condition, [then, otherwise], |this, arm| {
                    let fresh = this.localize(arm, is_assigned);
                    emit!(this, Alias, out, fresh);
                });
                return out;
            }
            // As in perl, `local` does nothing to what is not a variable of its own.
            _ => return self.lvalue(target, Missing::Create),
        };
        self.note_save();
        out
    }

    /// `local` on anything, with no use for the result.
    pub fn localize_all(&mut self, targets: &Expr) {
        for target in effects::flatten([targets]) {
            let mark = self.next_temp;
            let result = if let Expr::Slice { container, keys, .. } = target {
                self.marked(|this| this.slice(container, keys, SliceAction::Localize, Mode::Values, 0));
                self.compute(None, Opcode::EndList, 0, 0, |_| vec![])
            } else {
                self.localize(target, false)
            };
            self.discard(result);
            self.next_temp = mark;
        }
    }

    pub fn exists(&mut self, operand: &Expr, out: Option<Loc>) -> Loc {
        let mark = self.next_temp;
        if let Expr::Element { container, key } = bare(operand) {
            let (element, out) = (self.element(container, key), self.result(mark, out));
            emit!(self, Exists[element.flags], out, element.container, element.key);
            return out;
        }
        // A sub that is only declared is still something to take a reference to.
        let code = self.thing(operand, flag::PROBE);
        let (is_missing, out) = (self.temp(), self.result(mark, out));
        emit!(self, Unary[0, Unary::Not], is_missing, code);
        emit!(self, Unary[0, Unary::Not], out, is_missing);
        out
    }

    pub fn delete(&mut self, operand: &Expr, out: Option<Loc>) -> Loc {
        let (target, is_local) =
            if let Expr::Local(inner) = bare(operand) { (bare(inner), true) } else { (bare(operand), false) };
        let Expr::Element { container, key } = target else {
            return self.fail("delete argument is not a HASH or ARRAY element or slice".into());
        };
        let mark = self.next_temp;
        let old = is_local.then(|| self.temp());
        let element = self.element(container, key);
        if let Some(old) = old {
            let scratch = self.temp();
            self.get_element(element.held(), Vivify::No, old);
            emit!(
                self,
                LocalElement[element.flags | flag::ASSIGN],
                scratch,
                element.container.held(),
                element.key.held()
            );
            self.note_save();
            emit!(self, Delete[element.flags], scratch, element.container, element.key);
            self.next_temp = mark + 1;
            return old;
        }
        let out = self.result(mark, out);
        emit!(self, Delete[element.flags], out, element.container, element.key);
        out
    }

    pub fn undefine(&mut self, target: &Expr) -> Loc {
        let (mark, undef) = (self.next_temp, self.undef());
        if matches!(sigil_of(target), None | Some(Sigil::Scalar)) {
            let place = self.place(target);
            self.store(place, undef);
        } else {
            let thing = self.thing(target, flag::LVALUE);
            emit!(self, Undefine, thing);
        }
        self.next_temp = mark;
        undef
    }
}
