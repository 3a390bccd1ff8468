//! Recognises infix operators, and ranks them (perlop, "Operator Precedence and Associativity").

use crate::cursor::is_word_byte;
use crate::parser::Parser;
use crate::tree::{BinaryOp, LogicalOp};
use prt_bytecode::Features;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    LowOr,
    LowAnd,
    Assign,
    Conditional,
    Range,
    Or,
    And,
    BitOr,
    BitAnd,
    Equality,
    Relation,
    Isa,
    /// Also the loosest that the operand of a named unary operator takes in.
    Shift,
    Sum,
    Product,
    Bind,
    Power,
    Step,
}

impl Level {
    /// The next level up, which the right operand of a left-associative operator is read at.
    pub fn tighter(self) -> Self {
        use Level::*;
        const NEXT: [Level; Step as usize + 1] = [
            LowAnd,
            Assign,
            Conditional,
            Range,
            Or,
            And,
            BitOr,
            BitAnd,
            Equality,
            Relation,
            Isa,
            Shift,
            Sum,
            Product,
            Bind,
            Power,
            Step,
            Step,
        ];
        NEXT[self as usize]
    }
}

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

impl Parser<'_> {
    /// The infix operator that comes next, other than a comma. The cursor stays before it.
    pub fn peek_operator(&mut self) -> Option<Operator> {
        use BinaryOp::*;
        let first = self.src.next();
        let (infix, level, length) = match (first, self.src.at(1)) {
            (b'=', b'=') => (Infix::Binary(Eq), Level::Equality, 2),
            (b'=', b'~') => (Infix::Bind { negated: false }, Level::Bind, 2),
            (b'=', b'>') => return None,
            (b'=', _) => (Infix::Assign, Level::Assign, 1),
            (b'!', b'=') => (Infix::Binary(Ne), Level::Equality, 2),
            (b'!', b'~') => (Infix::Bind { negated: true }, Level::Bind, 2),
            (b'~', b'~') if self.feature(Features::SMARTMATCH) => (Infix::Smartmatch, Level::Equality, 2),
            (b'<', b'=') if self.src.at(2) == b'>' => (Infix::Binary(Compare), Level::Equality, 3),
            (b'<', b'=') => (Infix::Binary(Le), Level::Relation, 2),
            (b'<', b'<') => return self.assignable(Infix::Binary(ShiftLeft), Level::Shift, 2),
            (b'<', _) => (Infix::Binary(Lt), Level::Relation, 1),
            (b'>', b'=') => (Infix::Binary(Ge), Level::Relation, 2),
            (b'>', b'>') => return self.assignable(Infix::Binary(ShiftRight), Level::Shift, 2),
            (b'>', _) => (Infix::Binary(Gt), Level::Relation, 1),
            (b'?', _) => (Infix::Conditional, Level::Conditional, 1),
            (b'.', b'.') if self.src.at(2) == b'.' => (Infix::Range { exclusive: true }, Level::Range, 3),
            (b'.', b'.') => (Infix::Range { exclusive: false }, Level::Range, 2),
            (b'.', _) => return self.assignable(Infix::Binary(Concat), Level::Sum, 1),
            (b'+', _) => return self.assignable(Infix::Binary(Add), Level::Sum, 1),
            (b'-', _) => return self.assignable(Infix::Binary(Subtract), Level::Sum, 1),
            (b'*', b'*') => return self.assignable(Infix::Binary(Power), Level::Power, 2),
            (b'*', _) => return self.assignable(Infix::Binary(Multiply), Level::Product, 1),
            (b'/', b'/') => return self.assignable(Infix::Logical(LogicalOp::DefinedOr), Level::Or, 2),
            (b'/', _) => return self.assignable(Infix::Binary(Divide), Level::Product, 1),
            (b'%', _) => return self.assignable(Infix::Binary(Modulo), Level::Product, 1),
            (b'&', b'&') => return self.assignable(Infix::Logical(LogicalOp::And), Level::And, 2),
            (b'|', b'|') => return self.assignable(Infix::Logical(LogicalOp::Or), Level::Or, 2),
            (b'^', b'^') => return self.assignable(Infix::Binary(Xor), Level::Or, 2),
            (b'&', _) => return self.bitwise([BitAnd, NumericAnd, StringAnd], Level::BitAnd),
            (b'|', _) => return self.bitwise([BitOr, NumericOr, StringOr], Level::BitOr),
            (b'^', _) => return self.bitwise([BitXor, NumericXor, StringXor], Level::BitOr),
            (b'x', second) if second.is_ascii_digit() || !is_word_byte(second) => {
                return self.assignable(Infix::Binary(Repeat), Level::Product, 1);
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

    fn bitwise(&self, [either, numeric, string]: [BinaryOp; 3], level: Level) -> Option<Operator> {
        let (op, length) = match (self.feature(Features::BITWISE), self.src.at(1)) {
            (false, _) => (either, 1),
            (true, b'.') => (string, 2),
            (true, _) => (numeric, 1),
        };
        self.assignable(Infix::Binary(op), level, length)
    }

    fn word_operator(&self) -> Option<Operator> {
        let mut ahead = self.src;
        ahead.take("CORE::");
        let (infix, level) = match ahead.take_while(is_word_byte) {
            b"or" => (Infix::Logical(LogicalOp::Or), Level::LowOr),
            b"xor" => (Infix::Binary(BinaryOp::Xor), Level::LowOr),
            b"and" => (Infix::Logical(LogicalOp::And), Level::LowAnd),
            b"eq" => (Infix::Binary(BinaryOp::StrEq), Level::Equality),
            b"ne" => (Infix::Binary(BinaryOp::StrNe), Level::Equality),
            b"cmp" => (Infix::Binary(BinaryOp::StrCompare), Level::Equality),
            b"lt" => (Infix::Binary(BinaryOp::StrLt), Level::Relation),
            b"gt" => (Infix::Binary(BinaryOp::StrGt), Level::Relation),
            b"le" => (Infix::Binary(BinaryOp::StrLe), Level::Relation),
            b"ge" => (Infix::Binary(BinaryOp::StrGe), Level::Relation),
            b"isa" if self.feature(Features::ISA) => (Infix::Binary(BinaryOp::Isa), Level::Isa),
            _ => return None,
        };
        Some(Operator { infix, level, length: ahead.pos - self.src.pos })
    }
}
