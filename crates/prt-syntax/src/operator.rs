//! Recognises infix operators.

use crate::cursor::is_word_byte;
use crate::parser::Parser;
use crate::precedence::Level;
use crate::tree::{BinaryOp, LogicalOp};
use prt_bytecode::Features;

#[derive(Clone, Copy)]
pub enum Infix {
    Binary(BinaryOp),
    Logical(LogicalOp),
    Assign,
    Modify(BinaryOp),
    LogicalAssign(LogicalOp),
    Conditional,
    Range { exclusive: bool },
    Bind { negated: bool },
    Smartmatch,
}

#[derive(Clone, Copy)]
pub struct Operator {
    pub infix: Infix,
    pub level: Level,
    pub length: usize,
}

impl Operator {
    fn binary(op: BinaryOp, length: usize) -> Self {
        Self { infix: Infix::Binary(op), level: Level::of(op), length }
    }
}

impl Parser<'_> {
    /// The infix operator that comes next, other than a comma. The cursor stays before it.
    pub fn peek_operator(&mut self) -> Option<Operator> {
        use BinaryOp::*;
        let first = self.src.next();
        let (infix, level, length) = match (first, self.src.at(1)) {
            (b'=', b'=') => return Some(Operator::binary(Eq, 2)),
            (b'=', b'~') => (Infix::Bind { negated: false }, Level::Bind, 2),
            (b'=', b'>') => return None,
            (b'=', _) => (Infix::Assign, Level::Assign, 1),
            (b'!', b'=') => return Some(Operator::binary(Ne, 2)),
            (b'!', b'~') => (Infix::Bind { negated: true }, Level::Bind, 2),
            (b'~', b'~') if self.feature(Features::SMARTMATCH) => (Infix::Smartmatch, Level::Equality, 2),
            (b'<', b'=') if self.src.at(2) == b'>' => return Some(Operator::binary(Compare, 3)),
            (b'<', b'=') => return Some(Operator::binary(Le, 2)),
            (b'<', b'<') => return self.assignable_binary(ShiftLeft, 2),
            (b'<', _) => return Some(Operator::binary(Lt, 1)),
            (b'>', b'=') => return Some(Operator::binary(Ge, 2)),
            (b'>', b'>') => return self.assignable_binary(ShiftRight, 2),
            (b'>', _) => return Some(Operator::binary(Gt, 1)),
            (b'?', _) => (Infix::Conditional, Level::Conditional, 1),
            (b'.', b'.') if self.src.at(2) == b'.' => (Infix::Range { exclusive: true }, Level::Range, 3),
            (b'.', b'.') => (Infix::Range { exclusive: false }, Level::Range, 2),
            (b'.', _) => return self.assignable_binary(Concat, 1),
            (b'+', _) => return self.assignable_binary(Add, 1),
            (b'-', _) => return self.assignable_binary(Subtract, 1),
            (b'*', b'*') => return self.assignable_binary(Power, 2),
            (b'*', _) => return self.assignable_binary(Multiply, 1),
            (b'/', b'/') => return self.assignable(Infix::Logical(LogicalOp::DefinedOr), Level::Or, 2),
            (b'/', _) => return self.assignable_binary(Divide, 1),
            (b'%', _) => return self.assignable_binary(Modulo, 1),
            (b'&', b'&') => return self.assignable(Infix::Logical(LogicalOp::And), Level::And, 2),
            (b'|', b'|') => return self.assignable(Infix::Logical(LogicalOp::Or), Level::Or, 2),
            (b'^', b'^') => return self.assignable_binary(Xor, 2),
            (b'&', _) => return self.bitwise([BitAnd, NumericAnd, StringAnd]),
            (b'|', _) => return self.bitwise([BitOr, NumericOr, StringOr]),
            (b'^', _) => return self.bitwise([BitXor, NumericXor, StringXor]),
            (b'x', second) if second.is_ascii_digit() || !is_word_byte(second) => {
                return self.assignable_binary(Repeat, 1);
            }
            (b'a'..=b'x' | b'C', _) => return self.word_operator(),
            _ => return None,
        };
        Some(Operator { infix, level, length })
    }

    /// The operator, or its assigning form if `=` follows it.
    fn assignable(&self, infix: Infix, level: Level, length: usize) -> Option<Operator> {
        let infix = match (infix, self.src.at(length)) {
            (Infix::Binary(op), b'=') => Infix::Modify(op),
            (Infix::Logical(op), b'=') => Infix::LogicalAssign(op),
            _ => return Some(Operator { infix, level, length }),
        };
        Some(Operator { infix, level: Level::Assign, length: length + 1 })
    }

    fn assignable_binary(&self, op: BinaryOp, length: usize) -> Option<Operator> {
        self.assignable(Infix::Binary(op), Level::of(op), length)
    }

    fn bitwise(&self, [either, numeric, string]: [BinaryOp; 3]) -> Option<Operator> {
        let (op, length) = match (self.feature(Features::BITWISE), self.src.at(1)) {
            (false, _) => (either, 1),
            (true, b'.') => (string, 2),
            (true, _) => (numeric, 1),
        };
        self.assignable_binary(op, length)
    }

    fn word_operator(&self) -> Option<Operator> {
        let mut ahead = self.src;
        ahead.take("CORE::");
        let binary = |op: BinaryOp| (Infix::Binary(op), Level::of(op));
        let (infix, level) = match ahead.take_while(is_word_byte) {
            b"or" => (Infix::Logical(LogicalOp::Or), Level::LowOr),
            b"xor" => binary(BinaryOp::Xor),
            b"and" => (Infix::Logical(LogicalOp::And), Level::LowAnd),
            b"eq" => binary(BinaryOp::StrEq),
            b"ne" => binary(BinaryOp::StrNe),
            b"cmp" => binary(BinaryOp::StrCompare),
            b"lt" => binary(BinaryOp::StrLt),
            b"gt" => binary(BinaryOp::StrGt),
            b"le" => binary(BinaryOp::StrLe),
            b"ge" => binary(BinaryOp::StrGe),
            b"isa" if self.feature(Features::ISA) => binary(BinaryOp::Isa),
            _ => return None,
        };
        Some(Operator { infix, level, length: ahead.pos - self.src.pos })
    }
}
