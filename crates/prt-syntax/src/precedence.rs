//! How tightly operators bind (perlop, "Operator Precedence and Associativity"), for the parser and the deparser.

use crate::tree::BinaryOp;

macro_rules! levels {
    ($($level:ident)*) => {
        /// Loosest first.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Level { $($level),* }

        const LEVELS: &[Level] = &[$(Level::$level),*];
    };
}

levels! {
    LowOr LowAnd ListOperator Comma Assign Conditional Range Or And BitOr BitAnd Equality
    Relation Isa NamedUnary Shift Sum Product Bind Prefix Power Step Term
}

impl Level {
    /// The next level up, which the right operand of a left-associative operator is read at.
    pub fn tighter(self) -> Self {
        LEVELS.get(self as usize + 1).copied().unwrap_or(self)
    }

    /// For `Xor`, that of the word: `^^` binds as `||` does.
    #[inline]
    pub fn of(op: BinaryOp) -> Self {
        use BinaryOp::*;
        match op {
            Power => Level::Power,
            Multiply | Divide | Modulo | Repeat => Level::Product,
            Add | Subtract | Concat => Level::Sum,
            ShiftLeft | ShiftRight => Level::Shift,
            Isa => Level::Isa,
            Lt | Gt | Le | Ge | StrLt | StrGt | StrLe | StrGe => Level::Relation,
            Eq | Ne | Compare | StrEq | StrNe | StrCompare => Level::Equality,
            BitAnd | NumericAnd | StringAnd => Level::BitAnd,
            BitOr | BitXor | NumericOr | NumericXor | StringOr | StringXor => Level::BitOr,
            Xor => Level::LowOr,
        }
    }
}
