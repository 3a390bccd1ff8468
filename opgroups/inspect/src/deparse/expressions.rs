//! Operators and calls, with the parentheses that precedence calls for.

use super::{Deparser, join, quoting};
use alloc::{format, string::String};
use libprt::{
    Sigil,
    bytecode::{Constant, Features},
};
use prt_syntax::{
    fold::folded,
    precedence::Level,
    tree::{BinaryOp, Expr, LogicalOp, LoopControl, Method, UnaryOp},
};

/// An operator's level, and what its left and right operands must have.
fn levels(op: BinaryOp) -> (Level, Level, Level) {
    match Level::of(op) {
        Level::Power => (Level::Power, Level::Step, Level::Prefix),
        Level::Isa => (Level::Isa, Level::Shift, Level::Shift),
        level @ (Level::Equality | Level::Relation) => (level, level.tighter(), level.tighter()),
        level => (level, level, level.tighter()),
    }
}

fn logical_symbol(op: LogicalOp) -> &'static str {
    ["&&", "||", "//"][op as usize]
}

impl Deparser<'_> {
    /// `expr`, for a place that takes nothing looser than `wanted`.
    pub fn expression(&mut self, expr: &Expr, wanted: Level) -> String {
        if self.ip.is_stack_exhausted() {
            return self.give_up("code that is nested so deeply");
        }
        match self.spelling(expr, wanted) {
            (text, level) if level < wanted => format!("({text})"),
            (text, _) => text,
        }
    }

    pub fn items(&mut self, items: &[Expr]) -> String {
        join(items.iter().map(|item| self.expression(item, Level::Assign)))
    }

    /// What goes between brackets that the caller supplies.
    pub fn contents(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::List(items) if items.len() == 1 => self.contents(&items[0]),
            Expr::List(items) => self.items(items),
            _ => self.expression(expr, Level::Assign),
        }
    }

    fn infix(&mut self, left: &Expr, symbol: &str, right: &Expr, levels: (Level, Level, Level)) -> (String, Level) {
        (format!("{} {symbol} {}", self.expression(left, levels.1), self.expression(right, levels.2)), levels.0)
    }

    fn assignment(&mut self, target: &Expr, symbol: &str, value: &Expr) -> (String, Level) {
        self.infix(target, &format!("{symbol}="), value, (Level::Assign, Level::Conditional, Level::Assign))
    }

    fn spelling(&mut self, expr: &Expr, wanted: Level) -> (String, Level) {
        let term = match expr {
            _ if let Some(constant) = folded(expr) => return quoting::constant(&constant),
            Expr::Const(constant) => return quoting::constant(constant),
            Expr::Interpolate(parts) => self.string(parts),
            Expr::Lexical(_) | Expr::Global(..) | Expr::Args | Expr::Capture(_) | Expr::Deref(..) => {
                self.variable(expr)
            }
            Expr::Declare(variable) => {
                return (format!("{} {}", self.declarator(variable), self.lexical(variable)), Level::Step);
            }
            Expr::Element { container, key } => self.element(container, key),
            Expr::Slice { container, keys, pairs } => self.subscripted(if *pairs { "%" } else { "@" }, container, keys),
            Expr::ListSlice { list, indices } => format!("({})[{}]", self.contents(list), self.contents(indices)),
            Expr::LastIndex(array) => format!("$#{}", &self.variable(array)[1..]),
            Expr::GlobSlot { glob, slot } => format!("{}{{{}}}", self.expression(glob, Level::Term), self.key(slot)),
            Expr::List(items) => self.list(items),
            Expr::Local(inner) => return (format!("local {}", self.expression(inner, Level::Step)), Level::Step),
            Expr::Reference(inner) => return (format!("\\{}", self.expression(inner, Level::Prefix)), Level::Prefix),
            Expr::AnonArray(items) => format!("[{}]", self.items(items)),
            Expr::AnonHash(items) => format!("{{{}}}", self.items(items)),
            Expr::AnonSub(sub) => format!("sub {}", self.definition(sub)),
            Expr::Unary(op, operand) => return self.unary(*op, operand),
            Expr::Binary(op, left, right) => return self.infix(left, op.symbol(), right, levels(*op)),
            Expr::Chain(first, links) => {
                let (level, operands, _) = levels(links.first().map_or(BinaryOp::Lt, |link| link.0));
                let mut text = self.expression(first, operands);
                text.extend(
                    links.iter().map(|(op, next)| format!(" {} {}", op.symbol(), self.expression(next, operands))),
                );
                return (text, level);
            }
            Expr::Logical(op, left, right) => {
                let (symbol, levels) = match op {
                    LogicalOp::And if wanted <= Level::LowAnd => {
                        ("and", (Level::LowAnd, Level::LowAnd, Level::ListOperator))
                    }
                    LogicalOp::Or if wanted == Level::LowOr => ("or", levels(BinaryOp::Xor)),
                    LogicalOp::And => ("&&", (Level::And, Level::And, Level::BitOr)),
                    _ => (logical_symbol(*op), (Level::Or, Level::Or, Level::And)),
                };
                return self.infix(left, symbol, right, levels);
            }
            Expr::Conditional(condition, then, otherwise) => {
                let (condition, then) =
                    (self.expression(condition, Level::Range), self.expression(then, Level::Assign));
                return (
                    format!("{condition} ? {then} : {}", self.expression(otherwise, Level::Conditional)),
                    Level::Conditional,
                );
            }
            Expr::Range { from, to, exclusive } => {
                return self.infix(
                    from,
                    if *exclusive { "..." } else { ".." },
                    to,
                    (Level::Range, Level::Or, Level::Or),
                );
            }
            Expr::Assign { target, value } => return self.assignment(target, "", value),
            Expr::Modify { op: BinaryOp::Xor, target, value } => return self.assignment(target, "^^", value),
            Expr::Modify { op, target, value } => return self.assignment(target, op.symbol(), value),
            Expr::LogicalAssign { op, target, value } => return self.assignment(target, logical_symbol(*op), value),
            Expr::Step { target, up, postfix } => {
                let declares = matches!(**target, Expr::Declare(_) | Expr::Local(_));
                let (target, symbol) = (
                    self.expression(target, if declares { Level::Step } else { Level::Term }),
                    if *up { "++" } else { "--" },
                );
                return (if *postfix { target + symbol } else { format!("{symbol}{target}") }, Level::Step);
            }
            Expr::Call { callee, args: None } => self.variable(callee),
            Expr::Call { callee, args: Some(args) } => self.call(callee, args),
            Expr::ConstantCall(glob) => format!("{}()", self.sub_name(self.trees.glob_name(*glob))),
            Expr::MethodCall { invocant, method, args } => {
                let invocant = self.expression(invocant, Level::Term);
                let method = match method {
                    Method::Named(name) => name.clone(),
                    Method::Computed(name) => self.as_scalar_variable(name),
                };
                format!(
                    "{invocant}->{method}{}",
                    if args.is_empty() { String::new() } else { format!("({})", self.items(args)) }
                )
            }
            Expr::Builtin(op, args) => return self.builtin(*op, args, wanted),
            Expr::Defined(operand) => format!("defined({})", self.contents(operand)),
            Expr::Exists(operand) => format!("exists({})", self.contents(operand)),
            Expr::Delete(operand) => format!("delete({})", self.contents(operand)),
            Expr::Undefine(operand) => format!("undef({})", self.contents(operand)),
            Expr::Each { kind, body, list } => self.each(*kind, body, list),
            Expr::Sort { order, list } => self.sort(order, list),
            Expr::Match { target, pattern } => return self.bound(target, |this| this.pattern("m", pattern)),
            Expr::Substitute { target, pattern, replacement } => {
                return self.bound(target, |this| this.substitution(pattern, replacement));
            }
            Expr::Transliterate { target, search, replacement, flags } => {
                return self.bound(target, |_| quoting::transliteration(search, replacement, *flags));
            }
            Expr::QuotePattern(pattern) => self.pattern("qr", pattern),
            Expr::Split { pattern, subject, limit } => self.split(pattern, subject, limit.as_deref()),
            Expr::Do(block) => format!("do {}", self.inline_block(block)),
            Expr::EvalBlock(block) => format!("eval {}", self.inline_block(block)),
            Expr::EvalString { source, bytes, .. } => {
                format!(
                    "{}({})",
                    if *bytes { self.keyword("evalbytes", Features::EVALBYTES) } else { "eval".into() },
                    self.contents(source)
                )
            }
            Expr::Return(None) => return ("return".into(), Level::ListOperator),
            Expr::Return(Some(value)) => {
                return (format!("return {}", self.expression(value, Level::Comma)), Level::ListOperator);
            }
            Expr::LoopControl(control, label) => {
                let keyword = match control {
                    LoopControl::Next => "next",
                    LoopControl::Last => "last",
                    LoopControl::Redo => "redo",
                    LoopControl::Break => "break",
                    LoopControl::Continue => "continue",
                };
                return (label.as_ref().map_or(keyword.into(), |label| self.jump(keyword, label)), Level::ListOperator);
            }
            Expr::Goto(target) => return (self.jump("goto", target), Level::ListOperator),
        };
        (term, Level::Term)
    }

    fn list(&mut self, items: &[Expr]) -> String {
        let declared = items.iter().map(|item| if let Expr::Declare(variable) = item { Some(variable) } else { None });
        match (items, declared.collect::<Option<alloc::vec::Vec<_>>>()) {
            ([Expr::Declare(first), ..], Some(variables))
                if variables.iter().all(|other| other.is_state == first.is_state) =>
            {
                format!("{}({})", self.declarator(first), join(variables.iter().map(|variable| self.lexical(variable))))
            }
            // These may be the very parentheses that precedence would add.
            ([only], _) if !self.ip.is_stack_exhausted() => format!("({})", self.spelling(only, Level::Assign).0),
            _ => format!("({})", self.items(items)),
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: &Expr) -> (String, Level) {
        let symbol = match op {
            UnaryOp::Scalar => return (format!("scalar({})", self.contents(operand)), Level::Term),
            UnaryOp::Integer => return (self.give_up("the code of a PMC"), Level::Term),
            UnaryOp::Not => "!",
            UnaryOp::Negate => "-",
            UnaryOp::Complement | UnaryOp::NumericComplement => "~",
            UnaryOp::StringComplement => "~.",
        };
        let text = self.expression(operand, Level::Prefix);
        // `--`, `-f` and `~~` are other operators.
        let would_fuse =
            text.starts_with(|first: char| symbol != "!" && (symbol.starts_with(first) || first.is_alphabetic()));
        (if would_fuse { format!("{symbol}({text})") } else { format!("{symbol}{text}") }, Level::Prefix)
    }

    fn call(&mut self, callee: &Expr, args: &[Expr]) -> String {
        let name = match callee {
            Expr::Global(_, glob) if !self.has_prototype(*glob) => self.sub_name(self.trees.glob_name(*glob)),
            Expr::Deref(Sigil::Code, code) if super::variables::takes_arrow(code) => {
                self.expression(code, Level::Term) + "->"
            }
            _ => self.variable(callee),
        };
        // The ampersand bypasses the prototype, which the tree has applied already.
        let plain = |arg| match arg {
            &Expr::Unary(UnaryOp::Scalar, ref inner)
                if matches!(**inner, Expr::Const(_)) || prt_syntax::nodes::sigil_of(inner) == Some(Sigil::Scalar) =>
            {
                &**inner
            }
            _ => arg,
        };
        format!("{name}({})", join(args.iter().map(|arg| self.expression(plain(arg), Level::Assign))))
    }

    /// An operator that works on `$_` unless it is bound to `target`.
    fn bound(&mut self, target: &Expr, operator: impl FnOnce(&mut Self) -> String) -> (String, Level) {
        match (self.expression(target, Level::Prefix), operator(self)) {
            (target, operator) if target == "$_" => (operator, Level::Term),
            (target, operator) => (format!("{target} =~ {operator}"), Level::Bind),
        }
    }

    fn jump(&mut self, keyword: &str, target: &Expr) -> String {
        match target {
            Expr::Const(Constant::Str(label))
                if let Some(label) = str::from_utf8(&label.bytes).ok().filter(|label| quoting::is_word(label)) =>
            {
                format!("{keyword} {label}")
            }
            Expr::Reference(code) if prt_syntax::nodes::sigil_of(code) == Some(Sigil::Code) => {
                format!("{keyword} {}", self.variable(code))
            }
            _ => format!("{keyword} {}", self.expression(target, Level::Assign)),
        }
    }
}
