//! Rejects changes to what cannot be changed, and names expressions for such messages.

use crate::nodes::sigil_of;
use crate::parser::{Parsed, Parser};
use crate::tree::{BinaryOp, EachKind, Expr, LogicalOp, UnaryOp};
use alloc::format;
use prt_bytecode::{Constant, Features, Op, PatternFlags, Sigil, TransFlags};

pub fn logical_assignment_name(op: LogicalOp) -> &'static str {
    match op {
        LogicalOp::And => "logical and assignment (&&=)",
        LogicalOp::Or => "logical or assignment (||=)",
        LogicalOp::DefinedOr => "defined or assignment (//=)",
    }
}

pub fn step_name(up: bool, postfix: bool) -> &'static str {
    match (up, postfix) {
        (true, false) => "preincrement (++)",
        (true, true) => "postincrement (++)",
        (false, false) => "predecrement (--)",
        (false, true) => "postdecrement (--)",
    }
}

/// What perl's messages call the op at the top of `expr`.
pub fn describe(expr: &Expr) -> &'static str {
    match expr {
        Expr::Const(Constant::Undef) | Expr::Undefine(_) => "undef operator",
        Expr::Const(_) | Expr::ConstantCall(_) => "constant item",
        Expr::Interpolate(_) => "string",
        Expr::Lexical(variable) | Expr::Declare(variable) => match variable.sigil {
            Sigil::Array => "private array",
            Sigil::Hash => "private hash",
            _ => "private variable",
        },
        Expr::Element { container, .. } if sigil_of(container) == Some(Sigil::Hash) => "hash element",
        Expr::Element { .. } => "array element",
        Expr::Slice { container, pairs, .. } => match (sigil_of(container), pairs) {
            (Some(Sigil::Hash), false) => "hash slice",
            (Some(Sigil::Hash), true) => "key/value hash slice",
            (_, false) => "array slice",
            (_, true) => "index/value array slice",
        },
        Expr::List(_) => "list",
        Expr::Reference(_) => "single ref constructor",
        Expr::AnonArray(_) => "anonymous array ([])",
        Expr::AnonHash(_) => "anonymous hash ({})",
        Expr::AnonSub(_) => "anonymous subroutine",
        Expr::Unary(UnaryOp::Not, _) => "not",
        Expr::Unary(UnaryOp::Negate, _) => "negation (-)",
        Expr::Unary(UnaryOp::Scalar, _) => "scalar",
        Expr::Unary(..) => "1's complement (~)",
        Expr::Binary(op, ..) | Expr::Modify { op, .. } => op.description(),
        Expr::Chain(..) => "comparison chaining",
        Expr::Logical(LogicalOp::And, ..) => "logical and (&&)",
        Expr::Logical(LogicalOp::Or, ..) => "logical or (||)",
        Expr::Logical(LogicalOp::DefinedOr, ..) => "defined or (//)",
        Expr::Range { .. } => "range (or flop)",
        Expr::Step { up, postfix, .. } => step_name(*up, *postfix),
        Expr::Call { .. } | Expr::MethodCall { .. } => "subroutine entry",
        Expr::Builtin(op, _) => op.description(),
        Expr::Defined(_) => "defined operator",
        Expr::Exists(_) => "exists",
        Expr::Delete(_) => "delete",
        Expr::Each { kind: EachKind::Map, .. } => "map iterator",
        Expr::Each { .. } => "grep iterator",
        Expr::Sort { .. } => "sort",
        Expr::Split { .. } => "split",
        Expr::Match { .. } => Op::Match.description(),
        Expr::Substitute { .. } => Op::Subst.description(),
        Expr::Transliterate { .. } => Op::Trans.description(),
        Expr::QuotePattern(_) => Op::Qr.description(),
        Expr::Do(_) => "do block",
        Expr::EvalBlock(_) => "eval {block} exit",
        Expr::EvalString { .. } => Op::EvalString.description(),
        _ => sigil_of(expr).map_or("expression", dereference_name),
    }
}

pub fn dereference_name(sigil: Sigil) -> &'static str {
    ["scalar dereference", "array dereference", "hash dereference", "subroutine dereference", "ref-to-glob cast"]
        [sigil as usize]
}

/// Whether `expr` itself may be changed. Whether a sub is an lvalue sub shows only when it runs.
fn is_lvalue(expr: &Expr) -> bool {
    match expr {
        Expr::Builtin(op, _) => matches!(op, Op::Substr | Op::Vec | Op::Pos | Op::Keys),
        Expr::Step { postfix, .. } => !postfix,
        Expr::Slice { pairs, .. } => !pairs,
        Expr::Assign { .. } | Expr::Modify { .. } | Expr::LogicalAssign { .. } | Expr::Local(_) => true,
        Expr::Call { .. } | Expr::MethodCall { .. } | Expr::Do(_) | Expr::Logical(..) => true,
        _ => sigil_of(expr).is_some(),
    }
}

impl Parser<'_> {
    fn cannot_modify(&mut self, target: &Expr, operation: &str) -> Parsed<()> {
        self.complain_near(&format!("Can't modify {} in {operation}", describe(target)))
    }

    /// Checks the target of `=` or `local`.
    pub fn check_assignable(&mut self, target: &Expr, operation: &str) -> Parsed<()> {
        let mut target = target;
        while let Expr::Conditional(_, first, second) = target {
            self.check_assignable(first, operation)?;
            target = second;
        }
        match target {
            Expr::List(items) => items.iter().try_for_each(|item| match item {
                Expr::Const(Constant::Undef) => Ok(()),
                _ => self.check_assignable(item, operation),
            }),
            Expr::Binary(BinaryOp::Repeat, repeated, _) if matches!(**repeated, Expr::List(_)) => {
                self.check_assignable(repeated, operation)
            }
            Expr::Reference(inner) => {
                self.check_aliasable(inner, operation)?;
                self.check_refaliasing()
            }
            Expr::Call { callee, .. }
                if let Expr::Global(_, glob) = **callee
                    && let Some(name) = self.world.non_lvalue_sub(glob) =>
            {
                self.complain_near(&format!("Can't modify non-lvalue subroutine call of &{name} in {operation}"))
            }
            _ if is_lvalue(target) => Ok(()),
            _ => self.cannot_modify(target, operation),
        }
    }

    /// Checks the target of an operator that changes one scalar.
    pub fn check_modifiable(&mut self, target: &Expr, operation: &str) -> Parsed<()> {
        if let Expr::List(items) = target
            && let [_, .., last] = &items[..]
        {
            return self.check_assignable(last, operation);
        }
        match sigil_of(target) {
            Some(Sigil::Array) if operation == BinaryOp::Repeat.description() => Ok(()),
            Some(Sigil::Array | Sigil::Hash) => self.cannot_modify(target, operation),
            _ => self.check_assignable(target, operation),
        }
    }

    /// Checks what follows the `\` on the left of an assignment.
    fn check_aliasable(&mut self, target: &Expr, operation: &str) -> Parsed<()> {
        let what = match target {
            Expr::List(items) if items.iter().any(|item| sigil_of(item) == Some(Sigil::Hash)) && items.len() == 1 => {
                "parenthesized hash"
            }
            Expr::List(items) => return items.iter().try_for_each(|item| self.check_aliasable(item, operation)),
            Expr::Local(inner) if matches!(&**inner, Expr::List(items) if items.iter().any(|item| sigil_of(item) == Some(Sigil::Array))) => {
                "localized parenthesized array"
            }
            Expr::Local(inner) => return self.check_aliasable(inner, operation),
            Expr::Conditional(_, then, otherwise) => {
                return [then, otherwise].into_iter().try_for_each(|arm| self.check_aliasable(arm, operation));
            }
            Expr::Lexical(_)
            | Expr::Declare(_)
            | Expr::Args
            | Expr::Element { .. }
            | Expr::Slice { pairs: false, .. } => return Ok(()),
            Expr::Global(sigil, _) if *sigil != Sigil::Glob => return Ok(()),
            Expr::Deref(Sigil::Code, _) => "&$x",
            Expr::Builtin(Op::Pos, _) => "match position",
            other => describe(other),
        };
        self.complain_near(&format!("Can't modify reference to {what} in {operation}"))
    }

    pub fn check_refaliasing(&mut self) -> Parsed<()> {
        if self.feature(Features::REFALIASING) {
            return self.warn_experimental("refaliasing", "Aliasing via reference");
        }
        Err(self.fatal("Experimental aliasing via reference not enabled"))
    }

    /// Checks the left side of `=~` against the `operation` on its right.
    pub fn check_bound_target(&mut self, target: &Expr, operation: &Expr, negated: bool) -> Parsed<()> {
        let name = match target {
            Expr::Lexical(variable) if matches!(variable.sigil, Sigil::Array | Sigil::Hash) => {
                Some(format!("{}{}", variable.sigil.symbol(), variable.name))
            }
            _ => None,
        };
        if let Some(name) = name {
            let operation = match operation {
                Expr::Substitute { .. } => Op::Subst,
                Expr::Transliterate { .. } => Op::Trans,
                _ => Op::Match,
            }
            .description();
            self.warn("misc", &format!("Applying {operation} to {name} will act on scalar({name})"))?;
        }
        let (syntax, copies, changes) = match operation {
            Expr::Substitute { pattern, .. } => ("s", pattern.flags.contains(PatternFlags::RETURN_COPY), true),
            Expr::Transliterate { search, replacement, flags, .. } => {
                let only_counts = (replacement.is_empty() || replacement == search)
                    && !flags.intersects(TransFlags::DELETE | TransFlags::SQUEEZE);
                ("tr", flags.contains(TransFlags::RETURN_COPY), !only_counts)
            }
            _ => return Ok(()),
        };
        match (copies, negated) {
            (true, true) => self.complain_near(&format!("Using !~ with {syntax}///r doesn't make sense")),
            (false, _) if changes => self.check_modifiable(target, describe(operation)),
            _ => Ok(()),
        }
    }
}
