//! The types of NQP expressions, and which of them turn into which unasked.

use crate::{Checked, fail};
use alloc::{boxed::Box, format, vec, vec::Vec};
use core::fmt;
use prt_bytecode::{Constant, Op, Text, pmc};
use prt_syntax::{
    nodes::{UNDEF, string},
    tree::Expr,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Scalar(pmc::Type),
    Array(pmc::Type),
    Hash(pmc::Type),
    Null,
    /// What a call without a result gives.
    Nothing,
}

pub const INT: Type = Type::Scalar(pmc::Type::Int);
pub const NUM: Type = Type::Scalar(pmc::Type::Num);
pub const STR: Type = Type::Scalar(pmc::Type::Str);
pub const BOOL: Type = Type::Scalar(pmc::Type::Bool);
pub const PMC: Type = Type::Scalar(pmc::Type::Pmc);

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(own) => f.write_str(own.name()),
            Self::Array(element) => write!(f, "array of {}", element.name()),
            Self::Hash(element) => write!(f, "hash of {}", element.name()),
            Self::Null => f.write_str("null"),
            Self::Nothing => f.write_str("no value"),
        }
    }
}

pub fn integer(number: i64) -> Expr {
    Expr::Const(Constant::Int(number))
}

/// The type as an op of the `pmc` group takes it.
pub fn letter(element: pmc::Type) -> Expr {
    Expr::Const(Constant::Str(Text { bytes: vec![element.letter()], utf8: false }))
}

impl Type {
    /// The type of a container's elements.
    pub fn element(self) -> Self {
        if let Self::Array(element) | Self::Hash(element) = self { Self::Scalar(element) } else { self }
    }

    /// What a variable of this type holds before it is assigned to.
    pub fn initial(self) -> Expr {
        match self {
            INT | NUM => integer(0),
            STR => string(""),
            BOOL => Expr::Const(Constant::Bool(false)),
            Self::Array(element) => Expr::Builtin(Op::NewBuffer, vec![letter(element)]),
            Self::Hash(_) => Expr::AnonHash(Vec::new()),
            _ => UNDEF,
        }
    }
}

/// Perl's tree for an NQP expression, and its type.
pub struct Typed(pub Expr, pub Type);

impl Typed {
    /// The expression as a `wanted`, if that loses nothing. Any other change takes `+`, `~` or `?`.
    pub fn into(self, wanted: Type, at: usize) -> Checked<Expr> {
        let Self(expr, own) = self;
        match (own, wanted) {
            _ if own == wanted && own != Type::Nothing => Ok(expr),
            (INT, NUM) | (Type::Scalar(_) | Type::Null, PMC) | (Type::Null, Type::Array(_)) => Ok(expr),
            (BOOL, INT | NUM) => Ok(Expr::Conditional(Box::new(expr), Box::new(integer(1)), Box::new(integer(0)))),
            (Type::Scalar(_), INT | NUM) => {
                fail(at, format!("Type error: expected {wanted} but found {own}; convert it with +"))
            }
            (Type::Scalar(_), STR) => fail(at, format!("Type error: expected str but found {own}; convert it with ~")),
            (Type::Scalar(_), BOOL) => {
                fail(at, format!("Type error: expected bool but found {own}; convert it with ?"))
            }
            _ => fail(at, format!("Type error: expected {wanted} but found {own}")),
        }
    }
}
