//! What warnings say of the running instruction: the op's name, and which variable was undefined.

use super::{
    access::{is_constant, is_temporary},
    scalars,
};
use crate::{Glob, Interp, Op, Sigil, Str, Value, link::Linked};
use alloc::vec::Vec;
use prt_bytecode::{Field, Insn, Opcode, VariableName, flag};

/// The running sub's instructions, and the position of the running one.
fn running(ip: &Interp) -> Option<(&[Insn], usize)> {
    let linked = ip.frames.last()?.linked();
    Some((&linked.chunk.insns, ip.cursor.index_in(linked).checked_sub(1)?))
}

pub(crate) fn running_op(ip: &Interp) -> &'static str {
    use Opcode::*;
    let Some(insn) = running(ip).and_then(|(insns, at)| insns.get(at)) else { return "unknown op" };
    let by_container = |array, hash| if insn.flags & flag::HASH != 0 { hash } else { array };
    match insn.opcode {
        Add | Subtract | Multiply | Divide | Modulo | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | Binary
        | JumpLt | JumpGt | JumpLe | JumpGe | JumpEq | JumpNe | JumpCompare | ElementModify => {
            scalars::operator(insn).description()
        }
        CallOp | Function => Op::from_id(insn.x).map_or("unknown op", Op::description),
        Unary => match prt_bytecode::Unary::from_id(insn.x) {
            prt_bytecode::Unary::Negate => "negation (-)",
            prt_bytecode::Unary::Stringify => "string",
            _ => "1's complement (~)",
        },
        Concat => "concatenation (.) or string",
        Increment | PostIncrement => {
            if insn.x == 1 {
                "preincrement (++)"
            } else {
                "predecrement (--)"
            }
        }
        ArrayGet | ArrayGetAt | HashGet | ArrayStore | HashStore | ElementIncrement | ElementAlias | PushElement
        | LocalElement | ArgGet => by_container("array element", "hash element"),
        Slice | StoreSlice => by_container("array slice", "hash slice"),
        Exists => "exists",
        Delete => "delete",
        ListSlice => "list slice",
        PushRange => "range (or flop)",
        LoopRange => "foreach loop entry",
        Repeat => "repeat (x)",
        AnonHash => "anonymous hash ({})",
        Fill | AssignList => "list assignment",
        Deref => "scalar dereference",
        PushArray | PushHash | Count => by_container("array dereference", "hash dereference"),
        CallMethod => "method lookup",
        EvalString => "eval \"string\"",
        _ => "subroutine entry",
    }
}

/// Finds the names of undefined operands, by looking back at the instructions that fetched them.
struct Suspects<'a> {
    ip: &'a Interp,
    linked: &'a Linked,
    /// Each with whether it is an element that does not exist.
    names: Vec<(Str, bool)>,
    /// How many operands are not constants.
    candidates: usize,
}

impl Suspects<'_> {
    /// The instruction before `at` that wrote a temporary, and its position.
    fn producer(&self, operand: u32, at: usize) -> Option<(&Insn, usize)> {
        let earlier = self.linked.chunk.insns.get(..at).filter(|_| is_temporary(operand))?;
        let at = earlier.iter().rposition(|insn| insn.a == operand && insn.opcode.fields()[0] == Field::Out)?;
        Some((&earlier[at], at))
    }

    /// The value and the name, without its sigil, of the variable that the operand is or was fetched from.
    fn variable(&self, operand: u32, at: usize, sigil: Sigil) -> Option<(Value, Str)> {
        if let Some((insn, _)) = self.producer(operand, at) {
            let fetch = if sigil == Sigil::Scalar { Opcode::Global } else { Opcode::GlobalSlot };
            let glob: &Glob = (insn.opcode == fetch).then(|| self.ip.peek(insn.b))?.as_thing()?;
            let name = if core::ptr::eq(glob.package(), self.ip.main) { glob.name().clone() } else { glob.full_name() };
            return Some((glob.slot(sigil)?.peek().clone(), name));
        }
        let is_it = |name: &&VariableName| {
            self.linked.layout.relocate(name.operand) == Some(operand) && name.start as usize <= at
        };
        let known = self.linked.chunk.names.iter().rfind(is_it)?;
        let name = known.name.strip_prefix(sigil.symbol())?;
        Some((self.ip.peek(operand).clone(), name.into()))
    }

    fn scalar(&mut self, operand: u32, at: usize) -> Option<()> {
        let key = |operand, at| match is_temporary(operand) {
            true => Some(self.variable(operand, at, Sigil::Scalar)?.0),
            false => Some(self.ip.peek(operand).clone()),
        };
        let (value, name): (Option<Value>, Str) = match self.producer(operand, at) {
            Some((insn, at)) if matches!(insn.opcode, Opcode::ArrayGet | Opcode::ArrayGetAt) => {
                let ((array, name), index) = (self.variable(insn.b, at, Sigil::Array)?, key(insn.c, at)?.as_int()?);
                (array.as_array()?.elements().at(index).cloned(), format_args!("{name}[{index}]").into())
            }
            Some((insn, at)) if insn.opcode == Opcode::HashGet => {
                let ((hash, name), key) = (self.variable(insn.b, at, Sigil::Hash)?, key(insn.c, at)?.describe());
                (hash.as_hash()?.stored(&key.clone().into()), format_args!("{name}{{\"{key}\"}}").into())
            }
            Some((insn, at)) if insn.opcode == Opcode::ArgGet => {
                let (frame, index) = (self.ip.frames.last()?, key(insn.b, at)?.as_int()?);
                let stacked = self.ip.stack.get(frame.next_arg as usize..frame.end_arg as usize)?;
                let value = match &frame.args {
                    Some(args) => args.elements().at(index).cloned(),
                    None => stacked.get(usize::try_from(index).ok()?).cloned(),
                };
                (value, format_args!("_[{index}]").into())
            }
            Some((insn, _)) if insn.opcode == Opcode::Capture && insn.b > 0 => {
                (self.ip.last_match.as_ref().map(|last| last.group(insn.b as usize)), Value::from(insn.b).describe())
            }
            _ => self.variable(operand, at, Sigil::Scalar).map(|(value, name)| (Some(value), name))?,
        };
        let is_missing = value.is_none();
        value.is_none_or(|value| value.peek_place().is_undef()).then(|| self.names.push((name, is_missing)))
    }

    fn elements(&mut self, operand: u32, at: usize) -> Option<()> {
        let (array, name) = self.variable(operand, at, Sigil::Array)?;
        // Each warning searches afresh, so a long array goes without names.
        let elements = Some(array.as_array()?.elements().as_slice()).filter(|all| all.len() <= 256)?.iter().enumerate();
        let undefined = elements.filter(|(_, element)| element.peek().is_undef() || element.is_absent());

        self.names.extend(undefined.map(|(index, _)| (Str::from(format_args!("{name}[{index}]")), false)));
        Some(())
    }
}

/// A space and the name of an undefined variable that the running instruction reads, if it has one.
pub(crate) fn undefined_operand(ip: &mut Interp) -> Str {
    use Opcode::*;
    let (Some((insns, at)), Some(frame)) = (running(ip), ip.frames.last()) else { return Str::EMPTY };
    let gathers = |insn: &&Insn| {
        matches!(
            insn.opcode,
            Push | PushForOp
                | PushEither
                | PushArray
                | Global
                | GlobalSlot
                | ArrayGet
                | ArrayGetAt
                | HashGet
                | ArgGet
                | Capture
        )
    };
    let range = match insns.get(at).map(|insn| (insn.opcode, insn.b)) {
        Some((Concat, count)) => at + 1..at + 1 + count.div_ceil(3) as usize,
        Some((CallOp, _)) => at - insns[..at].iter().rev().take_while(gathers).count()..at,
        _ => at..at + 1,
    };
    let mut suspects = Suspects { ip, linked: frame.linked(), names: Vec::new(), candidates: 0 };
    for (position, insn) in range.clone().zip(insns.get(range).unwrap_or_default()) {
        let used = match insn.opcode {
            Push | PushForOp | Operands => insn.x.into(),
            PushEither if position != at => suspects.scalar(insn.a, position).map_or(0, |()| 0),
            PushArray if position != at => suspects.elements(insn.a, position).map_or(0, |()| 0),
            _ => 3 * usize::from(position == at),
        };
        for (field, operand) in insn.opcode.fields().into_iter().zip([insn.a, insn.b, insn.c]).take(used) {
            if field == Field::In && !is_constant(operand) {
                suspects.candidates += 1;
                suspects.scalar(operand, position);
            }
        }
    }
    // Among several operands, perl can tell only those that exist.
    let names: Vec<_> =
        suspects.names.iter().filter(|(_, is_missing)| !is_missing || suspects.candidates < 2).collect();
    let next = ip.undefined_warnings + 1;
    let name = names.get(ip.undefined_warnings).or(names.first());
    ip.undefined_warnings = if next < names.len() { next } else { 0 };
    name.map_or(Str::EMPTY, |(name, _)| format_args!(" ${name}").into())
}
