//! A sub's own arguments: signatures, and whether copies of the arguments would serve as well as aliases.

use crate::{
    draft::{Arg, Draft, Loc},
    effects::bare,
    expr::Cx,
    function::{Function, emit},
    lists::Mode,
};
use alloc::vec::Vec;
use prt_bytecode::{BinaryOp, Constant, Field, Op, Opcode, Sigil, Text, Yields, flag};
use prt_syntax::tree::{DefaultWhen, Expr, LogicalOp, MethodHead, Parameter};

/// The index of `$_[0]` and its like.
pub fn fixed_index(expr: &Expr) -> Option<u32> {
    let Expr::Element { container, key } = bare(expr) else { return None };
    let (Expr::Args, Expr::Const(Constant::Int(index))) = (&**container, bare(key)) else { return None };
    u32::try_from(*index).ok()
}

/// Whether it is `shift @_`.
pub fn is_shift(expr: &Expr) -> bool {
    matches!(expr, Expr::Builtin(Op::Shift, args) if matches!(args[..], [Expr::Args]))
}

#[inline(always)]
pub fn reads(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::ArgShift | Opcode::ArgGet | Opcode::ArgUnpack | Opcode::PushArgs)
}

/// Whether the instruction lets other code reach the arguments themselves.
#[inline(always)]
pub fn escapes(opcode: Opcode, flags: u8, x: u16) -> bool {
    match opcode {
        Opcode::PushArgs => x != 0,
        Opcode::Call => flags & flag::SHARE_ARGS != 0,
        _ => matches!(opcode, Opcode::ArgArray | Opcode::TailCall | Opcode::EvalString),
    }
}

/// Whether the code only reads its arguments, and only before anything that could change a caller's variable.
/// None but the first `concerned` drafts [`reads`] them or [`escapes`].
pub fn only_copies(drafts: &[Draft], concerned: usize) -> bool {
    use Opcode::*;
    // A read may run again after a later change if a jump leads back to a label before it.
    let (mut has_changed, mut labels_before_reads, mut labels) = (false, 0, Vec::new());
    for (at, draft) in drafts.iter().enumerate() {
        if at >= concerned && labels_before_reads == 0 {
            break;
        }
        let insn = match draft {
            Draft::Label(label) => {
                labels.push(*label);
                continue;
            }
            Draft::Insn(insn) => insn,
            _ => continue,
        };
        let (reads, escapes) = (reads(insn.opcode), escapes(insn.opcode, insn.flags, insn.x));
        let loops_back = || {
            labels_before_reads > 0
                && insn
                    .args
                    .iter()
                    .any(|arg| matches!(arg, Arg::Label(label) if labels[..labels_before_reads].contains(label)))
        };
        if escapes || (has_changed && (reads || loops_back())) {
            return false;
        }
        if has_changed {
            continue;
        }
        if reads {
            labels_before_reads = labels.len();
        }
        let writes_shared = |(field, arg): (Field, &Arg)| {
            field == Field::Out && matches!(arg, Arg::Loc(Loc::Capture(_) | Loc::Held(_)))
        };
        has_changed |= insn.opcode.fields().into_iter().zip(&insn.args).any(writes_shared)
            || (insn.opcode == CallOp
                && Op::from_id(insn.x).is_none_or(|op| op.yields() != Yields::Value && op != Op::MethodStart))
            || matches!(
                insn.opcode,
                Call | CallMethod
                    | GlobalStore
                    | ArrayStore
                    | HashStore
                    | ElementModify
                    | ElementIncrement
                    | StoreSlice
                    | AssignList
                    | Alias
                    | Next
            );
    }
    true
}

pub fn vivifies(drafts: &[Draft]) -> bool {
    drafts.iter().any(
        |draft| matches!(draft, Draft::Insn(insn) if insn.opcode == Opcode::ArgGet && insn.flags & flag::VIVIFY != 0),
    )
}

impl Function<'_> {
    /// Binds a method's invocant, and those of its fields that the method uses.
    pub fn method_start(&mut self, head: &MethodHead, name: &str) {
        let (invocant, mut numbers) = (self.declare(&head.invocant), Vec::new());
        emit!(self, ArgShift, invocant);
        head.fields.iter().for_each(|&(_, number)| prt_bytecode::utf8::encode(number.into(), &mut numbers));
        let (class, name) = (self.text(&head.class), self.text(prt_bytecode::name::leaf(name)));
        let numbers = self.constant(&Constant::Str(Text { bytes: numbers, utf8: true }));
        let mark = self.next_temp;
        if !head.fields.is_empty() {
            emit!(self, Mark);
        }
        emit!(self, Push[0, 3], class, invocant, name);
        emit!(self, Push[0, 1], numbers);
        self.call_op(Op::MethodStart, 0, 4, if head.fields.is_empty() { Cx::Void } else { Cx::List(Mode::Values) });
        self.next_temp = mark;
        // A register that is given a cell or a container becomes another name for it.
        let mut at = 0;
        for three in head.fields.chunks(3) {
            let register = |(variable, _): &(_, u32)| {
                let register = self.new_register();
                self.bind(variable, register);
                Arg::from(register)
            };
            let registers: Vec<_> = three.iter().map(register).collect();
            let finish = if at + three.len() == head.fields.len() { flag::FINISH } else { 0 };
            self.emit(Opcode::Unpack, finish | three.len() as u8, at as u16, &registers);
            at += three.len();
        }
    }

    pub fn signature(&mut self, parameters: &[Parameter]) {
        let slurpy = parameters.last().filter(|last| last.sigil != Sigil::Scalar);
        let scalars = &parameters[..parameters.len() - usize::from(slurpy.is_some())];
        let required = scalars.iter().take_while(|parameter| parameter.default.is_none()).count() as u32;
        let pairs = if slurpy.is_some_and(|slurpy| slurpy.sigil == Sigil::Hash) { flag::HASH } else { 0 };
        let count = scalars.len() as u32;
        emit!(self, CheckArity[pairs], required, if slurpy.is_some() { u32::MAX } else { count }, count);
        let declare = |parameter: &Parameter| match &parameter.variable {
            Some(variable) => self.declare(variable),
            None => self.new_register(),
        };
        let registers: Vec<_> = scalars.iter().map(declare).collect();
        let rest = slurpy.and_then(|slurpy| slurpy.variable.as_ref()).map(|variable| self.declare(variable));
        self.unpack_arguments(&registers, rest.map(|rest| move |_: &mut Self| (rest, pairs)));
        for (at, (parameter, register)) in scalars.iter().zip(registers).enumerate() {
            let Some((when, default)) = &parameter.default else { continue };
            let given = self.label();
            match when {
                DefaultWhen::Undefined => self.branch_on_left(LogicalOp::DefinedOr, register, true, given),
                DefaultWhen::False => self.branch_on_left(LogicalOp::Or, register, true, given),
                DefaultWhen::Missing => {
                    let (passed, position) = (self.temp(), self.integer(at as i64));
                    emit!(self, ArgCount, passed);
                    self.compare(BinaryOp::Gt, passed, position, true, given);
                    self.next_temp = 0;
                }
            }
            self.declare_all(default);
            self.scalar_into(default, register);
            self.place_label(given);
        }
    }
}
