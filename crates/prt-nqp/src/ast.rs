//! NQP as it is written. Each `at` is the byte at which a part starts.

use crate::types::Type;
use alloc::{boxed::Box, string::String, vec::Vec};
use prt_bytecode::pmc;

pub struct Class<'a> {
    pub at: usize,
    pub name: &'a str,
    /// `array`, `hash` or `scalar`.
    pub provides: String,
    pub attributes: Vec<Declaration<'a>>,
    pub members: Vec<Member<'a>>,
}

/// An attribute, a parameter or a variable.
pub struct Declaration<'a> {
    pub at: usize,
    /// With its sigil.
    pub name: &'a str,
    pub element: Option<pmc::Type>,
}

impl Declaration<'_> {
    /// Without `as`, it holds `pmc`s.
    pub fn declared_type(&self) -> Type {
        let element = self.element.unwrap_or(pmc::Type::Pmc);
        match self.name.as_bytes()[0] {
            b'@' => Type::Array(element),
            b'%' => Type::Hash(element),
            _ => Type::Scalar(element),
        }
    }

    pub fn bare_name(&self) -> &str {
        self.name[1..].trim_start_matches('.')
    }
}

pub struct Member<'a> {
    pub at: usize,
    pub is_vtable: bool,
    pub name: &'a str,
    pub parameters: Vec<Declaration<'a>>,
    pub result: Option<pmc::Type>,
    pub body: Statement<'a>,
}

pub struct Statement<'a> {
    pub at: usize,
    pub kind: StatementKind<'a>,
}

pub enum StatementKind<'a> {
    Block(Vec<Statement<'a>>),
    Expr(Expr<'a>),
    My(Declaration<'a>, Option<Expr<'a>>),
    If(Expr<'a>, Box<Statement<'a>>, Option<Box<Statement<'a>>>),
    /// `while`, `for` and `loop`.
    Loop {
        start: Option<Box<Statement<'a>>>,
        condition: Option<Expr<'a>>,
        step: Option<Expr<'a>>,
        body: Box<Statement<'a>>,
    },
    Return(Option<Expr<'a>>),
    Last,
    Next,
}

pub struct Expr<'a> {
    pub at: usize,
    pub kind: Box<ExprKind<'a>>,
}

pub enum ExprKind<'a> {
    Int(i64),
    Num(f64),
    Str(String),
    Bool(bool),
    Null,
    Variable(&'a str),
    /// `object.name`, with any arguments in parentheses.
    Member(Expr<'a>, &'a str, Option<Vec<Expr<'a>>>),
    /// `Parrot::name(...)` or `C::name(...)`, without that prefix.
    Call(&'a str, Vec<Expr<'a>>),
    /// The bracket says whether it is of an array or a hash.
    Element(Expr<'a>, &'static str, Expr<'a>),
    Prefix(&'static str, Expr<'a>),
    Infix(&'a str, Expr<'a>, Expr<'a>),
    /// `test ?? a !! b`
    Conditional(Expr<'a>, Expr<'a>, Expr<'a>),
    /// With an operator, `+=` and its kin.
    Assign(Option<&'a str>, Expr<'a>, Expr<'a>),
    /// `++` or `--` after a variable, as `+` or `-`. Before one, it is an `Assign`.
    Postfix(&'static str, Expr<'a>),
}
