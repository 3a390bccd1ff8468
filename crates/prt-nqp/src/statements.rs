//! Checks statements and lowers them, and keeps track of the variables in sight.

use crate::{
    Checked,
    ast::{self, Class, Declaration, ExprKind, StatementKind as Kind},
    fail,
    types::Type,
};
use alloc::{boxed::Box, format, rc::Rc, vec, vec::Vec};
use core::cell::Cell;
use prt_bytecode::Sigil;
use prt_syntax::{
    World,
    nodes::{UNDEF, assign},
    tree::{Block, Branch, ContextId, Expr, LoopControl, Site, Statement, StatementKind, Var, Variable},
};

pub struct Lowering<'a> {
    pub class: &'a Class<'a>,
    pub world: &'a mut dyn World,
    context: ContextId,
    newlines: &'a [usize],
    /// The variables in sight, with their sigils, innermost last. The first is `$this`.
    pub variables: Vec<(&'a str, Var, Type)>,
    declared: u32,
    result: Type,
    open_loops: usize,
    pub is_inlining: bool,
}

/// Whether control cannot pass the end of the statement.
pub fn always_returns(statement: &ast::Statement) -> bool {
    match &statement.kind {
        Kind::Return(_) => true,
        Kind::Expr(expr) => matches!(*expr.kind, ExprKind::Call("die", _)),
        Kind::Block(statements) => statements.iter().any(always_returns),
        Kind::If(_, then, otherwise) => always_returns(then) && otherwise.as_deref().is_some_and(always_returns),
        Kind::Loop { condition, body, .. } => {
            condition.as_ref().is_none_or(|test| matches!(*test.kind, ExprKind::Bool(true))) && !may_leave_loop(body)
        }
        Kind::My(..) | Kind::Last | Kind::Next => false,
    }
}

fn may_leave_loop(statement: &ast::Statement) -> bool {
    match &statement.kind {
        Kind::Block(statements) => statements.iter().any(may_leave_loop),
        Kind::If(_, then, otherwise) => may_leave_loop(then) || otherwise.as_deref().is_some_and(may_leave_loop),
        kind => matches!(kind, Kind::Last),
    }
}

impl<'a> Lowering<'a> {
    pub fn new(class: &'a Class, world: &'a mut dyn World, context: ContextId, newlines: &'a [usize]) -> Self {
        Self {
            class,
            world,
            context,
            newlines,
            variables: Vec::new(),
            declared: 0,
            result: Type::Nothing,
            open_loops: 0,
            is_inlining: false,
        }
    }

    pub fn start_member(&mut self, result: Type) {
        (self.variables, self.result) = (Vec::new(), result);
    }

    pub fn site(&self, at: usize) -> Site {
        Site { line: self.newlines.partition_point(|&newline| newline < at) as u32 + 1, context: self.context }
    }

    pub fn declare(&mut self, name: &'a str, own: Type) -> Var {
        self.declared += 1;
        let (id, is_static) = (self.declared, Cell::new(false));
        let variable = Rc::new(Variable {
            id,
            sigil: Sigil::Scalar,
            name: name[1..].into(),
            depth: 2,
            is_state: false,
            is_static,
        });
        self.variables.push((name, variable.clone(), own));
        variable
    }

    pub fn declare_checked(&mut self, declaration: &'a Declaration, own: Type) -> Checked<Var> {
        if matches!(declaration.name, "$this" | "$INTERP") || declaration.name.contains('.') {
            return fail(declaration.at, format!("{} cannot be the name of a variable", declaration.name));
        }
        Ok(self.declare(declaration.name, own))
    }

    /// The statement or block, in a scope of its own.
    pub fn block(&mut self, body: &'a ast::Statement) -> Checked<Block> {
        let statements =
            if let Kind::Block(statements) = &body.kind { &statements[..] } else { core::slice::from_ref(body) };
        let in_sight = self.variables.len();
        let mut lowered = Vec::new();
        for statement in statements {
            match (self.statement(statement)?, &statement.kind) {
                // An inlined method needs no scope of its own, which would take an instruction to end.
                (Statement { kind: StatementKind::Expr(Expr::Do(inlined)), .. }, Kind::Expr(_)) => {
                    lowered.extend(inlined.statements)
                }
                (other, _) => lowered.push(other),
            }
        }
        self.variables.truncate(in_sight);
        Ok(Block::from(lowered))
    }

    fn statement(&mut self, statement: &'a ast::Statement) -> Checked<Statement> {
        let (at, site) = (statement.at, self.site(statement.at));
        let branch = |condition, body| vec![Branch { site, condition, negated: false, body }];
        let kind = match &statement.kind {
            // Perl's bare block is a loop, which would catch `last` and `next`.
            Kind::Block(_) => StatementKind::Expr(Expr::Do(self.block(statement)?)),
            Kind::If(condition, then, otherwise) => StatementKind::If {
                branches: branch(self.condition(condition)?, self.block(then)?),
                otherwise: otherwise.as_ref().map(|otherwise| self.block(otherwise)).transpose()?,
            },
            Kind::Loop { start, condition, step, body } => {
                let in_sight = self.variables.len();
                let init = start.as_ref().map(|start| self.simple(start)).transpose()?;
                let condition = condition.as_ref().map(|condition| self.condition(condition)).transpose()?;
                let step = step.as_ref().map(|step| self.effect(step)).transpose()?;
                self.open_loops += 1;
                let body = self.block(body)?;
                self.open_loops -= 1;
                self.variables.truncate(in_sight);
                StatementKind::While { init, condition, step, body, continuation: None }
            }
            Kind::Return(None) if self.result != Type::Nothing => {
                return fail(at, format!("Type error: this must return {}", self.result));
            }
            Kind::Return(Some(_)) if self.result == Type::Nothing => {
                return fail(at, "Type error: this returns a value, but no result type is declared");
            }
            Kind::Return(value) => {
                let value = value.as_ref().map_or(Ok(UNDEF), |value| self.expect(value, self.result))?;
                StatementKind::Expr(Expr::Return(Some(Box::new(value))))
            }
            Kind::Last | Kind::Next if self.open_loops == 0 => return fail(at, "This is not inside a loop"),
            Kind::Last => StatementKind::Expr(Expr::LoopControl(LoopControl::Last, None)),
            Kind::Next => StatementKind::Expr(Expr::LoopControl(LoopControl::Next, None)),
            Kind::Expr(_) | Kind::My(..) => StatementKind::Expr(self.simple(statement)?),
        };
        Ok(Statement { site, labels: Vec::new(), kind })
    }

    /// A declaration or an expression, which can also start a `for`.
    fn simple(&mut self, statement: &'a ast::Statement) -> Checked<Expr> {
        let (declaration, value) = match &statement.kind {
            Kind::My(declaration, value) => (declaration, value),
            Kind::Expr(expr) => return self.effect(expr),
            Kind::Block(statements) if statements.is_empty() => return Ok(UNDEF),
            _ => return fail(statement.at, "Syntax error: expected a declaration or an expression"),
        };
        let declared = declaration.declared_type();
        let (value, own) = match value {
            None => (declared.initial(), declared),
            Some(value) => {
                let typed = self.expr(value, Some(declared))?;
                let found = typed.1;
                let is_inferred = declaration.element.is_none()
                    && core::mem::discriminant(&found) == core::mem::discriminant(&declared);
                let own = if is_inferred { found } else { declared };
                (typed.into(own, value.at)?, own)
            }
        };
        Ok(assign(Expr::Declare(self.declare_checked(declaration, own)?), value))
    }
}
