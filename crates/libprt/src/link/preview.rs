//! What a call can do on its callee's behalf, found by reading the callee's first instructions when it is linked.

use crate::{Key, Value, operators};
use core::cell::Cell;
use prt_bytecode::{BinaryOp, Class, Insn, Opcode, Operand, flag};

/// The instructions with which a sub checks and copies its arguments, which the call runs as one.
#[derive(Clone, Copy)]
pub(crate) struct Prologue {
    /// How many arguments they need, which covers those that they copy, and how many more they accept.
    pub fewest: u32,
    pub optional: u32,
    /// They copy this many to the first registers.
    pub copied: u32,
    /// And they shift this many.
    pub shifted: u32,
}

impl Prologue {
    /// With how many instructions they are.
    pub fn of(insns: &[Insn]) -> (Self, usize) {
        let (mut found, mut len) = (Self { fewest: 0, optional: u32::MAX, copied: 0, shifted: 0 }, 0);
        for insn in insns {
            let is_next = insn.a == Operand::new(Class::Variable, found.copied).0 && found.copied == found.shifted;
            match insn.opcode {
                Opcode::CheckArity if len == 0 && insn.flags == 0 && insn.a <= insn.b => {
                    (found.fewest, found.optional) = (insn.a, insn.b - insn.a)
                }
                Opcode::ArgShift if is_next => (found.copied, found.shifted) = (found.copied + 1, found.shifted + 1),
                Opcode::ArgUnpack if is_next => found.copied += insn.b,
                _ => break,
            }
            len += 1;
        }
        match found.optional.checked_sub(found.copied.saturating_sub(found.fewest)) {
            Some(optional) => (Self { fewest: found.fewest.max(found.copied), optional, ..found }, len),
            None => Self::of(&[]),
        }
    }
}

/// All that a sub does with one argument, if it is so little that the call needs no frame.
pub(crate) enum Getter {
    Literal(Value),
    /// It returns this element of the hash that its argument refers to, provided that the element is defined.
    Field(Key, Cell<u8>),
}

/// What a register holds while `Getter::of` follows the code.
#[derive(Clone, Copy, Default)]
enum Known<'a> {
    #[default]
    Unknown,
    Invocant,
    Int(i64),
    Literal(&'a Value),
    Field(&'a Key),
}

impl Getter {
    const MAX_STEPS: usize = 12;

    pub fn of(insns: &[Insn], constants: &[Value]) -> Option<Self> {
        use Opcode::*;
        let (mut registers, mut at, mut unshifted, mut field) = ([Known::Unknown; 8], 0usize, 1, None::<&Key>);
        for _ in 0..Self::MAX_STEPS {
            let insn = insns.get(at)?;
            at += 1;
            let register = |operand| {
                Some(Operand(operand))
                    .filter(|it| matches!(it.class(), Class::Variable | Class::Temporary))
                    .map(|it| it.index() as usize)
            };
            let literal = |operand| {
                constants.get(Operand(operand).index() as usize).filter(|_| Operand(operand).class() == Class::Constant)
            };
            let read = |operand| {
                literal(operand)
                    .map_or_else(|| registers.get(register(operand)?).copied(), |value| Some(Known::Literal(value)))
            };
            let integer = |operand| match read(operand)? {
                Known::Int(number) => Some(number),
                Known::Literal(value) => value.as_int(),
                _ => None,
            };
            let mut branch = |holds: bool, distance: u32| {
                at = at.wrapping_add_signed(if holds != (insn.flags & flag::UNLESS != 0) {
                    distance as i32 as isize
                } else {
                    0
                });
            };
            let result = match insn.opcode {
                ArgShift if unshifted == 1 => {
                    unshifted = 0;
                    Some(Known::Invocant)
                }
                ArgUnpack if unshifted == 1 => Some(Known::Invocant),
                ArgGet if unshifted == 1 && integer(insn.b)? == 0 => Some(Known::Invocant),
                ArgCount => Some(Known::Int(unshifted)),
                Move => Some(read(insn.b)?),
                HashGet | Exists if insn.flags & flag::HASH != 0 && matches!(read(insn.b)?, Known::Invocant) => {
                    let key = Key::view(literal(insn.c)?)?;
                    field
                        .replace(key)
                        .is_none_or(|earlier| earlier.as_value().is_identical(key.as_value()))
                        .then_some(())?;
                    Some(if insn.opcode == Exists { Known::Int(1) } else { Known::Field(key) })
                }
                JumpIf => integer(insn.a).map(|number| branch(number != 0, insn.b)).map(|()| None)?,
                JumpDefined if matches!(read(insn.a)?, Known::Field(_)) => {
                    branch(true, insn.b);
                    None
                }
                JumpLt | JumpGt | JumpLe | JumpGe | JumpEq | JumpNe => {
                    branch(
                        operators::holds(
                            BinaryOp::from_id(insn.x as u8)?,
                            Some(integer(insn.a)?.cmp(&integer(insn.b)?)),
                        ),
                        insn.c,
                    );
                    None
                }
                Jump => {
                    at = at.wrapping_add_signed(insn.a as i32 as isize);
                    None
                }
                CheckArity if insn.flags == 0 && (insn.a.into()..=insn.b.into()).contains(&unshifted) => None,
                Return if insn.flags == 0 => {
                    return match read(insn.a)? {
                        Known::Field(key) => Some(Self::Field(key.clone(), Cell::new(0))),
                        Known::Literal(value) if field.is_none() => Some(Self::Literal(value.clone())),
                        _ => None,
                    };
                }
                _ => return None,
            };
            if let Some(result) = result {
                *registers.get_mut(register(insn.a)?)? = result;
            }
        }
        None
    }

    /// The sub's result for this argument, unless it takes running the sub.
    #[inline(always)]
    pub fn get<'a>(&'a self, argument: &'a Value, overloads_deref: bool) -> Option<&'a Value> {
        match self {
            Self::Literal(value) => argument.plain().and(Some(value)),
            Self::Field(key, hint) => {
                let hash = argument.peek_as(Value::as_hash)?;
                if overloads_deref && hash.may_overload() {
                    return None;
                }
                hash.table().get_hinted(key.as_value(), hint)?.peek_as(Value::as_defined)
            }
        }
    }
}
