//! Shows a unit as text: its steps in order, and each sub's instructions with their lines and groups.
//!
//! An operand is a variable's name or `rN`, a temporary `tN`, a capture `cN`, a literal or a glob. `>N` is a jump.

use crate::{
    BinaryOp, Chunk, Class, Constant, Field, HashPart, Insn, LoopJump, MARKED, Missing, Op, Opcode, Operand, PoolEntry,
    Sigil, SliceAction, Step, SubDef, Unary, Vivify, Want, flag, image::Unit,
};
use alloc::{format, string::String, vec::Vec};
use core::fmt::{self, Formatter};

/// The text of a unit, by way of `Display`.
pub struct Listing<'a>(pub &'a Unit, pub Option<crate::image::Unpacker>);

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "unit {}", String::from_utf8_lossy(&self.0.path))?;
        if self.0.is_source {
            return writeln!(f, "  carried as source");
        }
        match self.0.steps(self.1) {
            Ok(steps) => steps.iter().try_fold(Tables::default(), |tables, step| tables.show(step, f)).map(drop),
            Err(error) => writeln!(f, "  {error}"),
        }
    }
}

/// What the steps so far have appended to the unit's tables.
#[derive(Default)]
struct Tables<'a> {
    globs: Vec<&'a str>,
    subs: usize,
}

impl<'a> Tables<'a> {
    fn show(mut self, step: &'a Step, f: &mut Formatter) -> Result<Self, fmt::Error> {
        match step {
            Step::Glob { name, .. } => self.globs.push(name),
            Step::Sub(sub) => {
                self.show_sub(sub, f)?;
                self.subs += 1;
            }
            Step::Context { package, .. } => writeln!(f, "  context in package {package}")?,
            Step::Declare { glob, .. } => writeln!(f, "  declare {}", self.glob(*glob))?,
            Step::Format { glob, sub } => writeln!(f, "  define format {} as sub {sub}", self.glob(*glob))?,
            Step::Define { glob, sub } => writeln!(f, "  define {} as sub {sub}", self.glob(*glob))?,
            Step::Block { phase, sub, .. } => writeln!(f, "  {} sub {sub}", phase.name())?,
            Step::Data { glob, text } => writeln!(f, "  open {} on {} bytes", self.glob(*glob), text.len())?,
            Step::Warn { message, .. } => writeln!(f, "  warn \"{}\"", message.escape_ascii())?,
            Step::Main { sub } => writeln!(f, "  run sub {sub}")?,
            Step::SaveHints => writeln!(f, "  save hints")?,
            Step::RestoreHints => writeln!(f, "  restore hints")?,
            Step::Assume { name, fact, .. } => writeln!(f, "  assume {fact:?} of {name}")?,
        }
        Ok(self)
    }

    fn glob(&self, index: u32) -> String {
        format!("*{}", self.globs.get(index as usize).unwrap_or(&"?").escape_debug())
    }

    fn show_sub(&self, sub: &SubDef, f: &mut Formatter) -> fmt::Result {
        let name = if sub.name.is_empty() { "(file)" } else { &sub.name };
        write!(f, "\n  sub {} {name}, line {}", self.subs, sub.site.line)?;
        let chunk = match sub.body.clone().into_chunk() {
            Ok(chunk) => chunk,
            Err(error) => return writeln!(f, ": {error}"),
        };
        write!(f, ", {} registers", chunk.registers)?;
        sub.flags.iter_names().try_for_each(|(name, _)| write!(f, ", {}", name.to_lowercase()))?;
        writeln!(f)?;
        for (index, capture) in sub.captures.iter().enumerate() {
            let strength = if capture.weak { " weakly" } else { "" };
            writeln!(f, "    c{index} captures {}{:?}{strength}", capture.sigil.symbol(), capture.source)?;
        }
        let mut sites = chunk.sites.iter().peekable();
        for (at, insn) in chunk.insns.iter().enumerate() {
            let site = core::iter::from_fn(|| sites.next_if(|site| site.0 as usize <= at)).last();
            let line = site.map_or(String::new(), |site| format!("line {}", site.1.line));
            let fields = insn.opcode.fields().into_iter().zip([insn.a, insn.b, insn.c]).take(fields_used(insn));
            let fields: Vec<_> = fields.filter_map(|(field, value)| self.field(&chunk, at, field, value)).collect();
            let (opcode, notes) = (format!("{:?}", insn.opcode), notes(insn).join(" "));
            let separator = if notes.is_empty() { "" } else { ";" };
            let text = format!("    {line:<10}{at:>4}  {opcode:<16} {:<32} {separator} {notes}", fields.join(", "));
            writeln!(f, "{}", text.trim_end())?;
        }
        Ok(())
    }

    fn field(&self, chunk: &Chunk, at: usize, field: Field, value: u32) -> Option<String> {
        Some(match field {
            Field::Unused => return None,
            Field::Number if value == MARKED => "marked".into(),
            Field::Number => format!("{value}"),
            Field::Jump => format!(">{}", at as i64 + 1 + i64::from(value as i32)),
            Field::In | Field::Out | Field::Run | Field::Pair => self.operand(chunk, at, Operand(value)),
        })
    }

    fn operand(&self, chunk: &Chunk, at: usize, operand: Operand) -> String {
        let index = operand.index();
        let named = chunk.names.iter().rfind(|name| name.operand == operand.0 && name.start as usize <= at);
        let name = named.map_or("", |named| &named.name);
        match operand.class() {
            Class::Variable => format!("r{index}{name}"),
            Class::Temporary => format!("t{index}"),
            Class::Capture => format!("c{index}{name}"),
            Class::Constant => match chunk.constants.get(index as usize) {
                Some(PoolEntry::Literal(constant)) => literal(constant),
                Some(PoolEntry::Glob(glob)) => self.glob(*glob),
                Some(PoolEntry::ConstantSub(index)) => format!("constant sub {index}"),
                None => "?".into(),
            },
        }
    }
}

fn literal(constant: &Constant) -> String {
    match constant {
        Constant::Undef => "undef".into(),
        Constant::Bool(truth) => format!("{truth}"),
        Constant::Int(number) => format!("#{number}"),
        Constant::Uint(number) => format!("#{number}"),
        Constant::Float(number) => format!("#{number:?}"),
        Constant::Str(text) => format!("{}\"{}\"", if text.utf8 { "u" } else { "" }, text.bytes.escape_ascii()),
        Constant::VString { literal, .. } => format!("{}", literal.bytes.escape_ascii()),
    }
}

fn fields_used(insn: &Insn) -> usize {
    match insn.opcode {
        Opcode::Push | Opcode::PushPlace => insn.x.into(),
        Opcode::Unpack => (insn.flags & 3).into(),
        _ => 3,
    }
}

/// What `x` and the flags mean to this instruction.
fn notes(insn: &Insn) -> Vec<String> {
    let mut notes: Vec<String> = extra(insn).into_iter().collect();
    let low = insn.flags & 3;
    match insn.opcode {
        Opcode::Call | Opcode::CallMethod | Opcode::CallOp | Opcode::EvalString => {
            notes.push(format!("{:?}", Want::from_id(low)).to_lowercase());
        }
        _ if low == 0 => {}
        Opcode::Unpack => {}
        Opcode::EnterScope => {
            notes.push(["", "save-match", "keep-temporaries", "save-match keep-temporaries"][usize::from(low)].into())
        }
        opcode if opcode.fields().contains(&Field::Jump) => notes.push("unless".into()),
        _ => notes.push(format!("vivify-{:?}", Vivify::from_id(low)).to_lowercase()),
    }
    let seventh = match insn.opcode {
        Opcode::Call => "share-args",
        Opcode::Deref | Opcode::GlobalSlot => "probe",
        Opcode::LoopArray => "fixed",
        Opcode::LeaveTry | Opcode::AssignList => "list",
        Opcode::EvalString => "bytes",
        _ => "finish",
    };
    let named = [
        (flag::ASSIGN, "assign"),
        (flag::INTEGER, "integer"),
        (flag::HASH, "hash"),
        (flag::LVALUE, "lvalue"),
        (flag::FINISH, seventh),
    ];
    notes.extend(named.into_iter().filter(|(bit, _)| insn.flags & bit != 0).map(|(_, name)| name.into()));
    notes
}

fn extra(&Insn { opcode, x, .. }: &Insn) -> Option<String> {
    use Opcode::*;
    Some(match opcode {
        CallOp | Function => Op::from_id(x).map(|op| format!("{} [{}]", op.name(), op.group().name()))?,
        Binary | JumpCompare | ElementModify => BinaryOp::from_id(x as u8)?.symbol().into(),
        NewVariable | GlobalSlot | Deref | Local => Sigil::from_id(x).symbol().into(),
        Increment | PostIncrement | ElementIncrement => if x == u16::MAX { "--" } else { "++" }.into(),
        Unary => format!("{:?}", self::Unary::from_id(x)),
        ElementAlias | PushElement => format!("{:?}", Missing::from_id(x)),
        PushHash => format!("{:?}", HashPart::from_id(x)),
        Slice => format!("{:?}", SliceAction::from_id(x)),
        LoopExit => format!("{:?}", LoopJump::from_id(x)),
        Unpack if x != 0 => format!("from {x}"),
        _ => return None,
    })
}
