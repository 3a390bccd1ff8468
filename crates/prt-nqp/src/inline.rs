//! Writes the body of a short method in place of a call of it on `$this`.

use crate::{
    Checked,
    ast::{Member, Statement, StatementKind as Kind},
    statements::Lowering,
};
use alloc::{vec, vec::Vec};
use core::mem;
use prt_syntax::{
    nodes::{assign, statement},
    tree::{Block, Expr},
};

const MOST_STATEMENTS: usize = 16;

/// How many statements it has, if it always runs to its end.
fn size(statement: &Statement) -> Option<usize> {
    match &statement.kind {
        Kind::Expr(_) | Kind::My(..) => Some(1),
        Kind::Block(statements) => statements.iter().map(size).sum(),
        Kind::If(_, then, otherwise) => Some(1 + size(then)? + otherwise.as_deref().map_or(Some(0), size)?),
        Kind::Loop { .. } | Kind::Return(_) | Kind::Last | Kind::Next => None,
    }
}

impl<'a> Lowering<'a> {
    /// Calls in a body that is itself being inlined stay calls, so that recursion ends and code grows only linearly.
    pub fn can_inline(&self, member: &Member) -> bool {
        let takes_scalars = member.parameters.iter().all(|parameter| parameter.name.starts_with('$'));
        !self.is_inlining
            && member.result.is_none()
            && takes_scalars
            && size(&member.body).is_some_and(|size| size <= MOST_STATEMENTS)
    }

    /// `arguments` are already of the parameters' types.
    pub fn inline(&mut self, at: usize, member: &'a Member, arguments: Vec<Expr>) -> Checked<Expr> {
        let this = self.variables[0].clone();
        let outer = mem::replace(&mut self.variables, vec![this]);
        let mut statements = Vec::new();
        for (parameter, argument) in member.parameters.iter().zip(arguments) {
            let variable = self.declare_checked(parameter, parameter.declared_type())?;
            statements.push(statement(self.site(at), assign(Expr::Declare(variable), argument)));
        }
        self.is_inlining = true;
        statements.extend(self.block(&member.body)?.statements);
        (self.is_inlining, self.variables) = (false, outer);
        Ok(Expr::Do(Block::from(statements)))
    }
}
