//! Shows an op tree as S-expressions, one statement to a line.
//!
//! A lexical is its name and id, as in `$x#0`; a global has its package; a statement starts with its line.

use crate::tree::{
    Block, DefaultWhen, Expr, GlobId, LogicalOp, Method, Order, Parameter, Pattern, PatternPart, StatementKind, Sub,
    UnaryOp, Var, Visible,
};
use alloc::{format, string::String, vec::Vec};
use bitflags::Flags;
use prt_bytecode::{Constant, Text, utf8};

/// The tree of `sub`. `glob_name` gives the name that a glob was bound by.
pub fn dump(sub: &Sub, glob_name: &dyn Fn(GlobId) -> String) -> String {
    let mut printer = Printer { out: String::new(), indent: 0, glob_name };
    if sub.name.is_empty() {
        printer.statements(&sub.body);
    } else {
        printer.sub(sub);
    }
    printer.out.trim_start().into()
}

struct Printer<'a> {
    out: String,
    indent: usize,
    glob_name: &'a dyn Fn(GlobId) -> String,
}

fn quoted(text: &Text) -> String {
    let mut out = String::from(if text.utf8 { "u\"" } else { "\"" });
    for code in utf8::chars(&text.bytes, text.utf8) {
        match u8::try_from(code) {
            Ok(byte @ (b'"' | b'\\')) => out.extend(['\\', byte.into()]),
            Ok(b'\n') => out.push_str("\\n"),
            Ok(byte @ b' '..=b'~') => out.push(byte.into()),
            _ => out.push_str(&format!("\\x{{{code:x}}}")),
        }
    }
    out + "\""
}

fn constant(constant: &Constant) -> String {
    match constant {
        Constant::Undef => "undef".into(),
        Constant::Bool(value) => format!("{value}"),
        Constant::Int(value) => format!("{value}"),
        Constant::Uint(value) => format!("{value}"),
        Constant::Float(value) => format!("{value:?}"),
        Constant::Str(text) => quoted(text),
        Constant::VString { value, .. } => format!("v{}", quoted(value)),
    }
}

fn variable(variable: &Var) -> String {
    format!("{}{}#{}", variable.sigil.symbol(), variable.name, variable.id)
}

fn logical(op: LogicalOp) -> &'static str {
    match op {
        LogicalOp::And => "&&",
        LogicalOp::Or => "||",
        LogicalOp::DefinedOr => "//",
    }
}

fn unary(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Not => "!",
        UnaryOp::Negate => "neg",
        UnaryOp::Complement => "~",
        UnaryOp::NumericComplement => "numeric~",
        UnaryOp::StringComplement => "~.",
        UnaryOp::Scalar => "scalar",
        UnaryOp::Integer => "integer",
    }
}

fn lowercase(value: impl core::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

impl Printer<'_> {
    fn atom(&mut self, text: &str) {
        self.out.extend([" ", text]);
    }

    fn group(&mut self, head: &str, contents: impl FnOnce(&mut Self)) {
        self.out.extend([" (", head]);
        contents(self);
        self.out.push(')');
    }

    fn node<'e>(&mut self, head: &str, operands: impl IntoIterator<Item = &'e Expr>) {
        self.group(head, |printer| printer.all(operands));
    }

    fn all<'e>(&mut self, operands: impl IntoIterator<Item = &'e Expr>) {
        operands.into_iter().for_each(|operand| self.expr(operand));
    }

    fn glob(&mut self, prefix: &str, glob: GlobId) {
        self.atom(&format!("{prefix}{}", (self.glob_name)(glob).escape_debug()));
    }

    fn flags(&mut self, flags: &impl Flags) {
        flags.iter_names().for_each(|(name, _)| self.atom(&format!(":{}", name.to_lowercase())));
    }

    fn sub(&mut self, sub: &Sub) {
        self.group("sub", |printer| {
            printer.atom(&sub.name);
            sub.prototype.iter().for_each(|prototype| printer.atom(&format!(":prototype({prototype})")));
            sub.attributes.iter().for_each(|attribute| printer.atom(&format!(":{attribute}")));
            if let Some(parameters) = &sub.signature {
                printer.group("signature", |printer| parameters.iter().for_each(|each| printer.parameter(each)));
            }
            printer.indented(&sub.body);
        });
    }

    fn parameter(&mut self, parameter: &Parameter) {
        let name = parameter.variable.as_ref().map_or_else(|| parameter.sigil.symbol().into(), variable);
        let Some((when, value)) = &parameter.default else { return self.atom(&name) };
        let operator = match when {
            DefaultWhen::Missing => "=",
            DefaultWhen::Undefined => "//=",
            DefaultWhen::False => "||=",
        };
        self.node(&format!("{operator} {name}"), [value]);
    }

    fn block(&mut self, head: &str, block: &Block) {
        self.group(head, |printer| printer.indented(block));
    }

    fn optional_block(&mut self, head: &str, block: Option<&Block>) {
        block.into_iter().for_each(|block| self.block(head, block));
    }

    fn indented(&mut self, block: &Block) {
        self.indent += 1;
        self.statements(block);
        self.indent -= 1;
    }

    fn statements(&mut self, block: &Block) {
        for statement in &block.statements {
            self.out.push_str(&format!("\n{}{}:", "  ".repeat(self.indent), statement.site.line));
            statement.labels.iter().for_each(|label| self.atom(&format!("{label}:")));
            self.statement(&statement.kind);
        }
    }

    fn statement(&mut self, kind: &StatementKind) {
        match kind {
            StatementKind::Empty => {}
            StatementKind::Expr(expr) => self.expr(expr),
            StatementKind::If { branches, otherwise } => self.group("cond", |printer| {
                for branch in branches {
                    printer.group(if branch.negated { "unless" } else { "if" }, |printer| {
                        printer.expr(&branch.condition);
                        printer.indented(&branch.body);
                    });
                }
                printer.optional_block("else", otherwise.as_ref());
            }),
            StatementKind::Block { body, continuation } => self.group("block", |printer| {
                printer.loop_body(body, continuation.as_ref());
            }),
            StatementKind::While { init, condition, step, body, continuation } => self.group("while", |printer| {
                init.iter().for_each(|init| printer.node("init", [init]));
                printer.all(condition);
                step.iter().for_each(|step| printer.node("step", [step]));
                printer.loop_body(body, continuation.as_ref());
            }),
            StatementKind::Repeat { body, condition, body_first } => {
                self.node(if *body_first { "do-while" } else { "repeat-while" }, [condition, body]);
            }
            StatementKind::Foreach { variables, list, body, continuation } => self.group("foreach", |printer| {
                printer.all(variables);
                printer.node("in", [list]);
                printer.loop_body(body, continuation.as_ref());
            }),
            StatementKind::Try { body, catch, finally } => self.group("try", |printer| {
                printer.indented(body);
                catch.iter().for_each(|(error, body)| printer.block(&format!("catch {}", variable(error)), body));
                printer.optional_block("finally", finally.as_ref());
            }),
            StatementKind::Defer(body) => self.block("defer", body),
            StatementKind::Given { topic, body } => self.group("given", |printer| {
                printer.expr(topic);
                printer.indented(body);
            }),
            StatementKind::When { condition, body } => self.group("when", |printer| {
                condition.iter().for_each(|condition| printer.expr(condition));
                printer.indented(body);
            }),
            StatementKind::LexicalSub(name, sub) => self.group(&format!("define {}", variable(name)), |printer| {
                printer.sub(sub);
            }),
        }
    }

    fn loop_body(&mut self, body: &Block, continuation: Option<&Block>) {
        self.indented(body);
        self.optional_block("continue", continuation);
    }

    fn pattern(&mut self, pattern: &Pattern) {
        self.group("pattern", |printer| {
            for part in &pattern.parts {
                match part {
                    PatternPart::Literal(text) => printer.atom(&quoted(text)),
                    PatternPart::Interpolated(expr) => printer.expr(expr),
                    PatternPart::Code(text, sub) => printer.block(&format!("code {}", quoted(text)), &sub.body),
                }
            }
            printer.flags(&pattern.flags);
        });
    }

    fn ranges(&mut self, ranges: &[(u64, u64)]) {
        let shown =
            |&(first, last): &(u64, u64)| if first == last { format!("{first}") } else { format!("{first}-{last}") };
        self.atom(&format!("[{}]", ranges.iter().map(shown).collect::<Vec<_>>().join(" ")));
    }

    fn visible(&mut self, visible: &Visible) {
        self.atom(&match visible {
            Visible::Lexical(lexical) => variable(lexical),
            Visible::Our { sigil, name, package } => format!("{}{package}::{name}", sigil.symbol()),
        });
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Const(value) => self.atom(&constant(value)),
            Expr::Interpolate(parts) => self.node("interpolate", parts),
            Expr::Lexical(lexical) => self.atom(&variable(lexical)),
            Expr::Declare(lexical) => {
                self.atom(&format!("({} {})", if lexical.is_state { "state" } else { "my" }, variable(lexical)));
            }
            Expr::Global(sigil, glob) => self.glob(&String::from(sigil.symbol()), *glob),
            Expr::Args => self.atom("@_"),
            Expr::Capture(number) => self.atom(&format!("(capture {number})")),
            Expr::Deref(sigil, reference) => self.node(&format!("deref{}", sigil.symbol()), [&**reference]),
            Expr::Element { container, key } => self.node("element", [&**container, key]),
            Expr::Slice { container, keys, pairs } => {
                self.node(if *pairs { "pairs" } else { "slice" }, [&**container, keys]);
            }
            Expr::ListSlice { list, indices } => self.node("list-slice", [&**list, indices]),
            Expr::LastIndex(array) => self.node("last-index", [&**array]),
            Expr::GlobSlot { glob, slot } => self.node("glob-slot", [&**glob, slot]),
            Expr::List(items) => self.node("list", items),
            Expr::Local(operand) => self.node("local", [&**operand]),
            Expr::Reference(operand) => self.node("\\", [&**operand]),
            Expr::AnonArray(items) => self.node("array", items),
            Expr::AnonHash(items) => self.node("hash", items),
            Expr::AnonSub(sub) => self.sub(sub),
            Expr::Unary(op, operand) => self.node(unary(*op), [&**operand]),
            Expr::Binary(op, left, right) => self.node(op.symbol(), [&**left, right]),
            Expr::Chain(first, links) => self.group("chain", |printer| {
                printer.expr(first);
                links.iter().for_each(|(op, operand)| printer.node(op.symbol(), [operand]));
            }),
            Expr::Logical(op, left, right) => self.node(logical(*op), [&**left, right]),
            Expr::Conditional(condition, first, second) => self.node("?:", [&**condition, first, second]),
            Expr::Range { from, to, exclusive } => self.node(if *exclusive { "..." } else { ".." }, [&**from, to]),
            Expr::Assign { target, value } => self.node("=", [&**target, value]),
            Expr::Modify { op, target, value } => self.node(&format!("{}=", op.symbol()), [&**target, value]),
            Expr::LogicalAssign { op, target, value } => self.node(&format!("{}=", logical(*op)), [&**target, value]),
            Expr::Step { target, up, postfix } => {
                let (when, operator) = (if *postfix { "post" } else { "pre" }, if *up { "++" } else { "--" });
                self.node(&format!("{when}{operator}"), [&**target]);
            }
            Expr::Call { callee, args: None } => self.node("call-sharing-args", [&**callee]),
            Expr::Call { callee, args: Some(args) } => self.node("call", [&**callee].into_iter().chain(args)),
            Expr::ConstantCall(glob) => self.group("constant", |printer| printer.glob("&", *glob)),
            Expr::MethodCall { invocant, method, args } => self.group("method", |printer| {
                printer.expr(invocant);
                match method {
                    Method::Named(name) => printer.atom(name),
                    Method::Computed(method) => printer.expr(method),
                }
                printer.all(args);
            }),
            Expr::Builtin(op, args) => self.node(op.name(), args),
            Expr::Defined(operand) => self.node("defined", [&**operand]),
            Expr::Exists(operand) => self.node("exists", [&**operand]),
            Expr::Delete(operand) => self.node("delete", [&**operand]),
            Expr::Undefine(operand) => self.node("undefine", [&**operand]),
            Expr::Each { kind, body, list } => self.node(&lowercase(kind), [&**body].into_iter().chain(list)),
            Expr::Sort { order, list } => self.group("sort", |printer| {
                match order {
                    Order::Default => {}
                    Order::Block(block) => printer.block("by", block),
                    Order::Sub(sub) => printer.node("by", [&**sub]),
                }
                printer.all(list);
            }),
            Expr::Match { target, pattern } => self.with_pattern("match", pattern, [&**target]),
            Expr::Substitute { target, pattern, replacement } => {
                self.with_pattern("subst", pattern, [&**replacement, target]);
            }
            Expr::Transliterate { target, search, replacement, flags } => self.group("trans", |printer| {
                printer.ranges(search);
                printer.ranges(replacement);
                printer.flags(flags);
                printer.expr(target);
            }),
            Expr::QuotePattern(pattern) => self.with_pattern("qr", pattern, []),
            Expr::Split { pattern, subject, limit } => {
                self.with_pattern("split", pattern, [&**subject].into_iter().chain(limit.as_deref()));
            }
            Expr::Do(block) => self.block("do", block),
            Expr::EvalBlock(block) => self.block("eval", block),
            Expr::EvalString { source, visible, bytes } => {
                self.group(if *bytes { "eval-bytes" } else { "eval-string" }, |printer| {
                    printer.expr(source);
                    printer.group("seeing", |printer| visible.iter().for_each(|each| printer.visible(each)));
                });
            }
            Expr::Return(value) => self.node("return", value.as_deref()),
            Expr::LoopControl(control, label) => self.node(&lowercase(control), label.as_deref()),
            Expr::Goto(target) => self.node("goto", [&**target]),
        }
    }

    fn with_pattern<'e>(&mut self, head: &str, pattern: &Pattern, operands: impl IntoIterator<Item = &'e Expr>) {
        self.group(head, |printer| {
            printer.pattern(pattern);
            printer.all(operands);
        });
    }
}
