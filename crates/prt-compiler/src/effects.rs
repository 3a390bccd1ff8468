//! Questions about an expression that decide how it is lowered: how many values it gives, and what it may change.

use alloc::vec::Vec;
use prt_bytecode::{BinaryOp, Op, Param, Sigil, TransFlags, Yields};
use prt_syntax::tree::{Block, EachKind, Expr, Method, Order, PatternPart, StatementKind, UnaryOp};

/// The expression inside any parentheses that hold only it, and inside any `scalar` that changes nothing.
pub fn bare(mut expr: &Expr) -> &Expr {
    loop {
        match expr {
            Expr::List(items) if items.len() == 1 => expr = &items[0],
            Expr::Unary(UnaryOp::Scalar, inner) if is_single(inner) => expr = inner,
            _ => return expr,
        }
    }
}

/// The items of nested comma lists, in order.
pub fn flatten<'e>(items: impl IntoIterator<Item = &'e Expr>) -> Vec<&'e Expr> {
    fn gather<'e>(item: &'e Expr, all: &mut Vec<&'e Expr>) {
        match item {
            Expr::List(inner) => inner.iter().for_each(|item| gather(item, all)),
            _ => all.push(item),
        }
    }
    let items = items.into_iter();
    let mut all = Vec::with_capacity(items.size_hint().0);
    items.for_each(|item| gather(item, &mut all));
    all
}

/// The sigil of an expression that is a whole variable, sub or glob.
pub fn sigil_of(expr: &Expr) -> Option<Sigil> {
    match bare(expr) {
        Expr::Lexical(variable) | Expr::Declare(variable) => Some(variable.sigil),
        Expr::Global(sigil, _) | Expr::Deref(sigil, _) => Some(*sigil),
        Expr::Args => Some(Sigil::Array),
        Expr::Local(inner) => sigil_of(inner),
        _ => None,
    }
}

/// Whether `defined` must look for it without making it.
pub fn is_probed(expr: &Expr) -> bool {
    sigil_of(expr) == Some(Sigil::Code) || matches!(bare(expr), Expr::Deref(Sigil::Scalar | Sigil::Glob, _))
}

pub fn is_container(expr: &Expr) -> bool {
    matches!(sigil_of(expr), Some(Sigil::Array | Sigil::Hash))
}

/// Whether assigning to it is a list assignment.
pub fn is_list_target(target: &Expr) -> bool {
    match target {
        Expr::List(_) | Expr::Slice { .. } => true,
        Expr::Local(inner) => is_list_target(inner),
        Expr::Reference(inner) => is_list_reference(inner),
        Expr::Conditional(_, then, _) => is_list_target(then),
        _ => is_container(target),
    }
}

/// Whether `\` before it makes a list of references.
fn is_list_reference(operand: &Expr) -> bool {
    match operand {
        Expr::Local(inner) => is_list_reference(inner),
        _ => matches!(operand, Expr::List(_) | Expr::Slice { .. }),
    }
}

/// Whether it gives the same one value in list context as in scalar context.
pub fn is_single(expr: &Expr) -> bool {
    use Expr::*;
    match expr {
        Lexical(_) | Declare(_) | Global(..) | Args | Deref(..) => !is_container(expr),
        List(items) => matches!(&items[..], [only] if is_single(only)),
        Local(inner) | Delete(inner) => is_single(inner),
        Reference(inner) => !is_list_reference(inner) && (sigil_of(inner).is_some() || is_single(inner)),
        Binary(BinaryOp::Repeat, left, _) => !matches!(**left, List(_)),
        Logical(_, _, right) => is_single(right),
        Conditional(_, then, otherwise) => is_single(then) && is_single(otherwise),
        Assign { target, .. } => !is_list_target(target),
        Modify { target, .. } => !is_container(target),
        Builtin(op, _) => op.yields() != Yields::List,
        Each { kind, .. } => matches!(kind, EachKind::Any | EachKind::All),
        Slice { .. }
        | ListSlice { .. }
        | Range { .. }
        | Call { .. }
        | ConstantCall(_)
        | MethodCall { .. }
        | Sort { .. }
        | Match { .. }
        | Split { .. }
        | Do(_)
        | EvalBlock(_)
        | EvalString { .. } => false,
        _ => true,
    }
}

/// Whether `test` holds of any direct operand. Blocks and subs are not operands.
pub fn any_operand(expr: &Expr, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
    use Expr::*;
    let in_pattern = |parts: &[PatternPart], test: &mut dyn FnMut(&Expr) -> bool| {
        parts.iter().any(|part| matches!(part, PatternPart::Interpolated(inner) if test(inner)))
    };
    match expr {
        Const(_) | Lexical(_) | Declare(_) | Global(..) | Args | Capture(_) | AnonSub(_) | ConstantCall(_) | Do(_)
        | EvalBlock(_) => false,
        Interpolate(items) | List(items) | AnonArray(items) | AnonHash(items) | Builtin(_, items) => {
            items.iter().any(test)
        }
        Deref(_, a)
        | LastIndex(a)
        | Local(a)
        | Reference(a)
        | Unary(_, a)
        | Defined(a)
        | Exists(a)
        | Delete(a)
        | Undefine(a)
        | Goto(a)
        | Step { target: a, .. }
        | Transliterate { target: a, .. }
        | EvalString { source: a, .. } => test(a),
        Element { container: a, key: b }
        | Slice { container: a, keys: b, .. }
        | ListSlice { list: a, indices: b }
        | GlobSlot { glob: a, slot: b }
        | Binary(_, a, b)
        | Logical(_, a, b)
        | Range { from: a, to: b, .. }
        | Assign { target: a, value: b }
        | Modify { target: a, value: b, .. }
        | LogicalAssign { target: a, value: b, .. } => test(a) || test(b),
        Conditional(a, b, c) => test(a) || test(b) || test(c),
        Chain(first, rest) => test(first) || rest.iter().any(|(_, next)| test(next)),
        Call { callee, args } => test(callee) || args.iter().flatten().any(test),
        MethodCall { invocant, method, args } => {
            test(invocant) || matches!(method, Method::Computed(name) if test(name)) || args.iter().any(test)
        }
        Each { body, list, .. } => list.iter().any(&mut *test) || test(body),
        Sort { order, list } => matches!(order, Order::Sub(compare) if test(compare)) || list.iter().any(test),
        Match { target, pattern } => test(target) || in_pattern(&pattern.parts, test),
        Substitute { target, pattern, replacement } => {
            test(target) || in_pattern(&pattern.parts, test) || test(replacement)
        }
        QuotePattern(pattern) => in_pattern(&pattern.parts, test),
        Split { pattern, subject, limit } => {
            in_pattern(&pattern.parts, test) || test(subject) || limit.as_deref().is_some_and(test)
        }
        Return(value) | LoopControl(_, value) => value.as_deref().is_some_and(test),
    }
}

/// Whether `test` holds of any expression statement in the block, which has no other kind unless this is true.
fn any_statement(block: &Block, test: fn(&Expr) -> bool) -> bool {
    block.statements.iter().any(|statement| !matches!(&statement.kind, StatementKind::Expr(expr) if !test(expr)))
}

/// Whether it may change the value of a scalar that already exists. Adding or removing elements does not.
pub fn may_assign(expr: &Expr) -> bool {
    use Expr::*;
    let assigns = match expr {
        Assign { target, .. } => {
            !flatten([&**target]).into_iter().all(|target| matches!(target, Declare(_) | Const(_)))
        }
        Modify { .. }
        | LogicalAssign { .. }
        | Step { .. }
        | Undefine(_)
        | Substitute { .. }
        | Call { .. }
        | MethodCall { .. }
        | EvalString { .. }
        | Sort { order: Order::Sub(_), .. } => true,
        Transliterate { search, replacement, flags, .. } => changes_target(search, replacement, *flags),
        Builtin(Op::Substr, args) => args.len() == 4,
        Builtin(Op::Require | Op::DoFile | Op::Tie, _) => true,
        Builtin(op, _) => {
            op.yields() != Yields::Value
                && op
                    .signature()
                    .params()
                    .any(|param| matches!(param, Param::Variable | Param::Variables | Param::NewHandle))
        }
        Do(block) | EvalBlock(block) | Sort { order: Order::Block(block), .. } => any_statement(block, may_assign),
        _ => false,
    };
    assigns || any_operand(expr, &mut may_assign)
}

/// Whether it may change anything at all, special variables and `@_` included.
pub fn may_act(expr: &Expr) -> bool {
    use Expr::*;
    let acts = match expr {
        Assign { .. }
        | Modify { .. }
        | LogicalAssign { .. }
        | Step { .. }
        | Undefine(_)
        | Substitute { .. }
        | Call { .. }
        | MethodCall { .. }
        | EvalString { .. }
        | Sort { .. }
        | Transliterate { .. }
        | Match { .. }
        | Local(_)
        | Delete(_)
        | EvalBlock(_) => true,
        Builtin(op, args) => op.yields() != Yields::Value || args.len() == 4,
        Do(block) => any_statement(block, may_act),
        _ => false,
    };
    acts || any_operand(expr, &mut may_act)
}

/// Whether its own code, leaving aside the subs that it calls, may take elements from some array.
pub fn may_shorten_array(expr: &Expr) -> bool {
    let is_old_array = |target: &Expr| match target {
        Expr::Declare(_) => false,
        _ => matches!(target, Expr::LastIndex(_)) || sigil_of(target) == Some(Sigil::Array),
    };
    let shortens = match expr {
        Expr::Assign { target, .. } | Expr::Undefine(target) => flatten([&**target]).into_iter().any(is_old_array),
        Expr::Builtin(Op::Shift | Op::Pop | Op::Splice, _) => true,
        Expr::Do(block) | Expr::EvalBlock(block) => {
            block.statements.iter().any(|it| matches!(&it.kind, StatementKind::Expr(expr) if may_shorten_array(expr)))
        }
        _ => false,
    };
    shortens || any_operand(expr, &mut may_shorten_array)
}

/// Whether it may add to or take from `@_`.
pub fn may_reshape_args(expr: &Expr) -> bool {
    match expr {
        Expr::Element { container, key } if matches!(**container, Expr::Args) => may_reshape_args(key),
        Expr::Args | Expr::Call { args: None, .. } | Expr::EvalString { .. } => true,
        Expr::Do(block) | Expr::EvalBlock(block) => any_statement(block, may_reshape_args),
        _ => any_operand(expr, &mut may_reshape_args),
    }
}

/// Whether a `tr///` does more than count or copy.
pub fn changes_target(search: &[(u64, u64)], replacement: &[(u64, u64)], flags: TransFlags) -> bool {
    let keeps_characters = replacement.is_empty() || (search == replacement && !flags.contains(TransFlags::COMPLEMENT));
    !flags.contains(TransFlags::RETURN_COPY)
        && (!keeps_characters || flags.intersects(TransFlags::DELETE | TransFlags::SQUEEZE))
}
