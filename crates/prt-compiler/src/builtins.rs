//! Lowers named ops: their arguments by the op table's signatures, and the hottest to instructions of their own.

use crate::{
    draft::Loc,
    effects::{bare, flatten, sigil_of},
    expr::Cx,
    function::{Function, emit},
    lists::Mode,
    scalars::concat_parts,
};
use alloc::{format, string::String, vec::Vec};
use prt_bytecode::{Constant, Group, HintBits, Missing, Op, Opcode, Param, Sigil, Yields, flag};
use prt_syntax::tree::Expr;

impl Function<'_> {
    pub fn call_op(&mut self, op: Op, flags: u32, count: u32, cx: Cx) {
        self.need(op.group(), op.description());
        self.needs_sweep |= matches!(op, Op::Bless | Op::Splice | Op::Tie | Op::Require | Op::DoFile);
        self.chunk.op_sites.push(flags);
        let (site, (out, want)) = (self.chunk.op_sites.len() as u32 - 1, self.call_target(cx));
        emit!(self, CallOp[want, op], out, site, count);
    }

    pub fn builtin(&mut self, op: Op, args: &[Expr], cx: Cx) {
        let op = if op == Op::Substr && args.len() == 4 { Op::SubstrReplace } else { op };
        self.note_reach(op, args);
        if self.shortcut(op, args, cx).is_some() {
            return;
        }
        let has_object = matches!(op, Op::Print | Op::Say | Op::Printf | Op::System | Op::Exec)
            && !matches!(args.first(), Some(Expr::Const(Constant::Undef)));
        let flags = if op == Op::Smartmatch {
            self.integer_flag().into()
        } else if op == Op::Length || op.may_have_shortcut() {
            HintBits::BYTES.bits() * u32::from(self.has_hint(HintBits::BYTES))
        } else if op == Op::Printf {
            u32::from(has_object) | Op::PRINTF_FLAG
        } else {
            has_object.into()
        };
        let is_list = |param: &Param| matches!(param, Param::List | Param::Variables);
        let fixed: Vec<_> = op.signature().params().take_while(|param| !is_list(param)).zip(args).collect();
        let items = flatten(&args[fixed.len()..]);
        let takes_variables = op.signature().params().any(|param| param == Param::Variables) || stores_count(op, args);
        let mark = self.next_temp;
        let count = self.list_of(fixed.len(), &items, |this, count| {
            this.push_fixed(op, &fixed);
            match cx {
                _ if takes_variables && matches!(items[..], [item] if sigil_of(item) == Some(Sigil::Scalar)) => {
                    this.push_variable(op, items[0]);
                }
                _ if takes_variables => {
                    let missing = if op.group() == Group::Format { Missing::Ignore } else { Missing::Create };
                    let mode = Mode::Places { aliases: this.boolean(true), missing };
                    this.push_items(&items, mode);
                    emit!(this, Cells, count);
                }
                Cx::List(mode @ Mode::Places { .. }) if op == Op::Reverse => this.push_items(&items, mode),
                // Settling the whole list would read the variables that the op is to change.
                _ if fixed.iter().any(|(param, _)| !matches!(param, Param::Scalar | Param::Handle | Param::Array)) => {
                    this.push_items(&items, Mode::Values)
                }
                _ => this.push_settled(&items, Mode::Values, count),
            }
        });
        self.next_temp = mark;
        self.call_op(op, flags, count, cx);
    }

    /// Pushes a scalar variable that `op` is to change.
    pub fn push_variable(&mut self, op: Op, variable: &Expr) {
        let place = self.lvalue(variable, Missing::Create);
        if edits_in_place(op) && crate::assign::is_register(variable) {
            emit!(self, PushPlace[0, 1], place);
        } else {
            emit!(self, PushEither, place, self.boolean(true));
        }
    }

    /// Pushes the arguments that come before any list.
    fn push_fixed(&mut self, op: Op, fixed: &[(Param, &Expr)]) {
        let is_value = |&(param, arg): &(Param, &Expr)| match param {
            Param::Scalar | Param::Topic => true,
            Param::Handle | Param::File => sigil_of(arg) != Some(Sigil::Glob),
            _ => false,
        };
        for run in fixed.chunk_by(|a, b| is_value(a) && is_value(b)) {
            let (mark, (param, arg)) = (self.next_temp, run[0]);
            if is_value(&run[0]) {
                let values = self.operands(&run.iter().map(|(_, arg)| *arg).collect::<Vec<_>>());
                values.chunks(3).for_each(|three| {
                    self.emit(
                        Opcode::Push,
                        0,
                        three.len() as u16,
                        &three.iter().map(|&value| value.into()).collect::<Vec<_>>(),
                    )
                });
            } else if param == Param::Variable && edits_in_place(op) && sigil_of(arg) == Some(Sigil::Scalar) {
                self.push_variable(op, arg);
            } else if matches!(sigil_of(arg), Some(Sigil::Array | Sigil::Hash | Sigil::Glob)) {
                emit!(self, Push[0, 1], self.thing(arg, flag::LVALUE));
            } else {
                let (variable, aliases) = (
                    self.lvalue(arg, if op == Op::Tied { Missing::Ignore } else { Missing::Create }),
                    self.boolean(true),
                );
                if param == Param::NewHandle {
                    let (name, cell) = (self.text(&handle_name(self.sink, arg)), self.temp());
                    emit!(self, NewHandle, cell, variable, name);
                    emit!(self, PushPlace[0, 1], cell);
                } else {
                    emit!(self, PushEither, variable, aliases);
                }
            }
            self.next_temp = mark;
        }
    }

    /// Lowers the op to an instruction of its own, if it has one for these arguments.
    fn shortcut(&mut self, op: Op, args: &[Expr], cx: Cx) -> Option<()> {
        let (mark, wanted) = (self.next_temp, if let Cx::Scalar(out) = cx { Some(out) } else { None });
        let is_function = op.yields() == Yields::Value && op.signature().params().eq([Param::Topic]);
        let result = match (op, args) {
            (Op::Shift, [Expr::Args]) => {
                let out = self.result(mark, wanted);
                emit!(self, ArgShift, out);
                out
            }
            (Op::Shift | Op::Pop, [array]) => {
                let ((array, _), out) = (self.container(array, true), self.result(mark, wanted));
                self.emit(if op == Op::Shift { Opcode::Shift } else { Opcode::Pop }, 0, 0, &[out.into(), array.into()]);
                out
            }
            (Op::Push, [array, item]) if cx == Cx::Void && crate::effects::is_single(item) => {
                let (array, _) = self.container(array, true);
                emit!(self, Append, array, self.scalar(item));
                return Some(());
            }
            (_, [operand]) if is_function && !self.has_hint(HintBits::BYTES) => {
                self.need(op.group(), op.description());
                let (operand, out) = (self.scalar(operand), self.result(mark, wanted));
                emit!(self, Function[0, op], out, operand);
                out
            }
            _ => return None,
        };
        self.give(result, cx);
        Some(())
    }

    /// Records what the op can reach beyond its own group.
    fn note_reach(&mut self, op: Op, args: &[Expr]) {
        match (op, args) {
            (Op::Dbmopen, _) => ["AnyDBM_File.pm", "SDBM_File.pm"]
                .iter()
                .for_each(|name| self.sink.loads_file(name.as_bytes(), self.site)),
            (Op::Write, _) => self.need(Group::Io, "write"),
            (Op::Printf, _) => self.need(Group::String, "printf"),
            (Op::Require | Op::DoFile, [file]) => match bare(file) {
                Expr::Const(Constant::Str(name)) => self.sink.loads_file(&name.bytes, self.site),
                Expr::Const(_) => {}
                _ => self.need(Group::Eval, op.description()),
            },
            (Op::Open, [_, mode, ..]) => {
                let parts =
                    if let Expr::Interpolate(parts) = bare(mode) { parts.iter().collect() } else { concat_parts(mode) };
                let text = |part: &&Expr| {
                    if let Expr::Const(Constant::Str(text)) = part { Some(text.bytes.clone()) } else { None }
                };
                let is_file_mode = parts
                    .first()
                    .and_then(text)
                    .is_some_and(|first| matches!(first.trim_ascii_start(), [b'<' | b'>' | b'+', ..]));
                let is_plain_name = parts.iter().all(|part| text(part).is_some_and(|text| !text.contains(&b'|')));
                if !is_file_mode && !is_plain_name {
                    self.need(Group::Sys, "open, whose mode may be a pipe");
                }
            }
            _ => {}
        }
    }

    /// Pushes a block for an op to run in this frame. `body` lowers its value.
    pub fn push_block(&mut self, body: impl FnOnce(&mut Self, Loc)) {
        let (start, over, mark) = (self.label(), self.label(), self.next_temp);
        emit!(self, PushBlock, start);
        emit!(self, Jump, over);
        self.place_label(start);
        let out = self.temp();
        body(self, out);
        emit!(self, EndBlock, out);
        self.place_label(over);
        self.next_temp = mark;
    }
}

/// What messages call a handle that is opened in this variable.
fn handle_name(sink: &dyn crate::Sink, variable: &Expr) -> String {
    match bare(variable) {
        Expr::Lexical(variable) | Expr::Declare(variable) => format!("${}", variable.name),
        Expr::Global(_, glob) => format!("${}", prt_bytecode::name::leaf(sink.glob_name(*glob))),
        Expr::Local(inner) => handle_name(sink, inner),
        Expr::Element { container, .. } => {
            let brackets = if sigil_of(container) == Some(Sigil::Hash) { "{...}" } else { "[...]" };
            handle_name(sink, if let Expr::Deref(_, reference) = bare(container) { reference } else { container })
                + brackets
        }
        _ => "__ANONIO__".into(),
    }
}

/// Whether it is a `sprintf` or a `printf` with `%n`, which assigns to its argument.
fn stores_count(op: Op, args: &[Expr]) -> bool {
    let format = args.get(usize::from(op == Op::Printf)).filter(|_| matches!(op, Op::Sprintf | Op::Printf));
    matches!(format, Some(Expr::Const(Constant::Str(text))) if text.bytes.windows(2).any(|pair| pair == b"%n"))
}

/// Whether the op can change a lexical that has no cell, which spares making one.
fn edits_in_place(op: Op) -> bool {
    matches!(op, Op::Chomp | Op::Chop | Op::SubstrReplace | Op::Read)
}
