//! Perl's binary operators.

macro_rules! binary_ops {
    ($($op:ident $symbol:literal $description:literal;)*) => {
        /// An operator that evaluates both of its operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum BinaryOp { $(#[doc = $description] $op),* }

        impl BinaryOp {
            pub const ALL: &[Self] = &[$(Self::$op),*];

            /// As source and `use overload` spell it.
            pub const fn symbol(self) -> &'static str {
                match self { $(Self::$op => $symbol),* }
            }

            /// What messages call it.
            pub const fn description(self) -> &'static str {
                match self { $(Self::$op => $description),* }
            }
        }
    };
}

binary_ops! {
    Add "+" "addition (+)";
    Subtract "-" "subtraction (-)";
    Multiply "*" "multiplication (*)";
    Divide "/" "division (/)";
    Modulo "%" "modulus (%)";
    Power "**" "exponentiation (**)";
    Concat "." "concatenation (.) or string";
    Repeat "x" "repeat (x)";
    ShiftLeft "<<" "left bitshift (<<)";
    ShiftRight ">>" "right bitshift (>>)";
    BitAnd "&" "bitwise and (&)";
    BitOr "|" "bitwise or (|)";
    BitXor "^" "bitwise xor (^)";
    NumericAnd "&" "numeric bitwise and (&)";
    NumericOr "|" "numeric bitwise or (|)";
    NumericXor "^" "numeric bitwise xor (^)";
    StringAnd "&." "string bitwise and (&.)";
    StringOr "|." "string bitwise or (|.)";
    StringXor "^." "string bitwise xor (^.)";
    Lt "<" "numeric lt (<)";
    Gt ">" "numeric gt (>)";
    Le "<=" "numeric le (<=)";
    Ge ">=" "numeric ge (>=)";
    Eq "==" "numeric eq (==)";
    Ne "!=" "numeric ne (!=)";
    Compare "<=>" "numeric comparison (<=>)";
    StrLt "lt" "string lt";
    StrGt "gt" "string gt";
    StrLe "le" "string le";
    StrGe "ge" "string ge";
    StrEq "eq" "string eq";
    StrNe "ne" "string ne";
    StrCompare "cmp" "string comparison (cmp)";
    Xor "xor" "logical xor";
    Isa "isa" "derived class test (isa)";
}

impl BinaryOp {
    #[inline]
    pub fn from_id(id: u8) -> Option<Self> {
        Self::ALL.get(usize::from(id)).copied()
    }
}
