//! Blocks, statements and declarations.

use super::{Deparser, join};
use alloc::{borrow::ToOwned, format, string::String};
use libprt::bytecode::{Constant, Features, Op, Phase};
use prt_syntax::{
    kept::Declaration,
    precedence::Level,
    tree::{Block, DefaultWhen, Expr, LogicalOp, Method, Site, Statement, StatementKind, Sub},
};

/// Whole lines as an indented block.
pub fn braced(lines: &str) -> String {
    let indented: String = lines.lines().flat_map(|line| ["    ", line, "\n"]).collect();
    format!("{{\n{indented}}}")
}

/// Whether it is what is left of `our $x;`, once the declaration is printed.
fn only_declares(statement: &Statement) -> bool {
    let is_global = |expr: &Expr| matches!(expr, Expr::Global(..));
    statement.labels.is_empty()
        && matches!(&statement.kind, StatementKind::Expr(expr) if is_global(expr) || matches!(expr, Expr::List(items) if items.iter().all(is_global)))
}

impl Deparser<'_> {
    pub fn block(&mut self, block: &Block) -> String {
        let outer = (self.package.clone(), self.hints);
        let text = self.statements(block);
        (self.package, self.hints) = outer;
        braced(&text)
    }

    /// A block inside an expression: on one line if it is one statement.
    pub fn inline_block(&mut self, block: &Block) -> String {
        let text = self.block(block);
        match text.lines().collect::<alloc::vec::Vec<_>>()[..] {
            [_, only, _] => format!("{{ {} }}", only.trim_start()),
            _ => text,
        }
    }

    pub fn statements(&mut self, block: &Block) -> String {
        let (mut text, mut declarations) = (String::new(), block.declarations.iter().peekable());
        for position in 0..=block.statements.len() {
            while let Some(&(_, index)) = declarations.next_if(|&&(before, _)| before as usize <= position) {
                text += &self
                    .trees
                    .kept
                    .declarations
                    .get(index as usize)
                    .map(|made| self.declaration(made))
                    .unwrap_or_default();
            }
            text += &block
                .statements
                .get(position)
                .filter(|statement| position + 1 == block.statements.len() || !only_declares(statement))
                .map(|statement| self.statement(statement))
                .unwrap_or_default();
        }
        text
    }

    pub fn enter_package(&mut self, package: &str) -> String {
        let is_new = core::mem::replace(&mut self.package, package.into()) != package;
        if is_new { format!("package {package};\n") } else { String::new() }
    }

    /// Takes on the package and the pragmas of `site`. The `use` statements that set those are printed in their places.
    fn enter(&mut self, site: Site) -> String {
        let Some(context) = self.trees.context(site) else { return String::new() };
        self.hints = context.pragmas.hints;
        self.enter_package(&context.package.name().to_text())
    }

    fn declaration(&mut self, declaration: &Declaration) -> String {
        let package = match declaration {
            Declaration::Sub(sub) | Declaration::Block(_, sub) | Declaration::Format(sub) => self.enter(sub.site),
            Declaration::Forward { site, .. } => self.enter(*site),
            Declaration::Our { package, .. } => self.enter_package(package),
        };
        let text = match declaration {
            Declaration::Sub(sub) => format!("sub {} {}", self.sub_name(&sub.name), self.definition(sub)),
            Declaration::Block(Phase::Begin, sub) if let Some(text) = self.use_statement(&sub.body) => {
                // That is what asked for this text.
                if text.starts_with("use O ") {
                    return package;
                }
                text
            }
            Declaration::Block(phase, sub) => format!("{} {}", phase.name(), self.definition(sub)),
            Declaration::Format(_) => self.give_up("a format"),
            Declaration::Our { name, .. } => {
                self.lexicals.insert(name.clone());
                format!("our {name};")
            }
            Declaration::Forward { name, prototype, .. } => {
                format!("sub {} {}", self.sub_name(name), self.prototype(prototype)).trim_end().to_owned() + ";"
            }
        };
        format!("{package}{text}\n")
    }

    /// The `use` or `no` that a `BEGIN` block is, if it has that shape.
    fn use_statement(&mut self, body: &Block) -> Option<String> {
        let expression = |statement| {
            if let &Statement { kind: StatementKind::Expr(ref expr), .. } = statement { Some(expr) } else { None }
        };
        let steps = body.statements.iter().map(expression).collect::<Option<alloc::vec::Vec<_>>>()?;
        let (module, calls) = match steps.split_first()? {
            (Expr::Builtin(Op::UseVersion, args), []) => {
                let keyword = if matches!(args.get(1), Some(Expr::Const(Constant::Bool(true)))) { "use" } else { "no" };
                return Some(format!("{keyword} {};", self.expression(args.first()?, Level::Term)));
            }
            (Expr::Builtin(Op::Require, args), calls) => (super::builtins::module_name(args.first()?)?, calls),
            _ => return None,
        };
        let (mut keyword, mut version, mut imports) = ("use", String::new(), None);
        for call in calls {
            let Expr::MethodCall { invocant, method: Method::Named(method), args } = call else { return None };
            if imports.is_some()
                || !matches!(&**invocant, Expr::Const(Constant::Str(name)) if name.bytes == module.as_bytes())
            {
                return None;
            }
            match (method.as_str(), &args[..]) {
                ("VERSION", [wanted @ Expr::Const(_)]) => {
                    version = format!(" {}", self.expression(wanted, Level::Term).trim_matches('\''))
                }
                ("import", _) => imports = Some(args),
                ("unimport", _) => (keyword, imports) = ("no", Some(args)),
                _ => return None,
            }
        }
        let imports = match imports.map(|args| &args[..]) {
            None => " ()".into(),
            Some([]) => String::new(),
            Some([Expr::List(items)]) => format!(" ({})", self.items(items)),
            Some(items) => format!(" ({})", self.items(items)),
        };
        Some(format!("{keyword} {module}{version}{imports};"))
    }

    fn prototype(&self, prototype: &Option<String>) -> String {
        let label = if self.hints.features.contains(Features::SIGNATURES) { ":prototype" } else { "" };
        prototype.as_ref().map(|text| format!("{label}({text}) ")).unwrap_or_default()
    }

    /// A sub's prototype, attributes and signature, each with a space after it.
    pub fn head(&mut self, sub: &Sub) -> String {
        if sub.method.is_some() {
            return self.give_up("a method of a class");
        }
        self.hints = self.trees.context(sub.site).map_or(self.hints, |context| context.pragmas.hints);
        let mut text = self.prototype(&sub.prototype);
        text.extend(sub.attributes.iter().map(|attribute| format!(":{attribute} ")));
        let Some(signature) = &sub.signature else { return text };
        let parameters = signature.iter().map(|parameter| {
            let name =
                parameter.variable.as_ref().map_or(parameter.sigil.symbol().into(), |variable| self.lexical(variable));
            let Some((when, default)) = &parameter.default else { return name };
            let operator = match when {
                DefaultWhen::Missing => "=",
                DefaultWhen::Undefined => "//=",
                DefaultWhen::False => "||=",
            };
            format!("{name} {operator} {}", self.expression(default, Level::Assign))
        });
        format!("{text}({}) ", join(parameters))
    }

    fn statement(&mut self, statement: &Statement) -> String {
        let mut text = self.enter(statement.site);
        text.extend(statement.labels.iter().map(|label| format!("{label}: ")));
        text + &self.statement_of_kind(&statement.kind) + "\n"
    }

    fn statement_of_kind(&mut self, kind: &StatementKind) -> String {
        match kind {
            StatementKind::Empty => ";".into(),
            StatementKind::Expr(Expr::Logical(op @ (LogicalOp::And | LogicalOp::Or), condition, body)) => {
                let modifier = if *op == LogicalOp::And { "if" } else { "unless" };
                let condition = self.expression(condition, Level::LowOr);
                format!("{} {modifier} {condition};", self.leading(body))
            }
            StatementKind::Expr(expr) => self.leading(expr) + ";",
            StatementKind::If { branches, otherwise } => {
                let mut text = String::new();
                for (index, branch) in branches.iter().enumerate() {
                    let keyword = if index > 0 {
                        "\nelsif"
                    } else if branch.negated {
                        "unless"
                    } else {
                        "if"
                    };
                    text += &format!(
                        "{keyword} ({}) {}",
                        self.expression(&branch.condition, Level::LowOr),
                        self.block(&branch.body)
                    );
                }
                text + &self.clause("else", otherwise)
            }
            StatementKind::Block { body, continuation } => {
                let text = self.block(body);
                // Perl would take some blocks for hashes.
                let text = if super::builtins::may_be_hash(&text) { text.replacen('{', "{;", 1) } else { text };
                text + &self.clause("continue", continuation)
            }
            StatementKind::While { init: None, condition, step: None, body, continuation } => {
                format!(
                    "while ({}) {}{}",
                    self.optional(condition),
                    self.block(body),
                    self.clause("continue", continuation)
                )
            }
            StatementKind::While { init, condition, step, body, .. } => {
                format!(
                    "for ({}; {}; {}) {}",
                    self.optional(init),
                    self.optional(condition),
                    self.optional(step),
                    self.block(body)
                )
            }
            StatementKind::Repeat { body, condition, .. } => {
                format!("{} while {};", self.leading(body), self.expression(condition, Level::LowOr))
            }
            StatementKind::Foreach { variables, list, body, continuation } => {
                let names = self.items(variables);
                let names = if variables.len() > 1 { format!("my ({})", names.replace("my ", "")) } else { names };
                format!(
                    "foreach {names} ({}) {}{}",
                    self.contents(list),
                    self.block(body),
                    self.clause("continue", continuation)
                )
            }
            StatementKind::Try { body, catch, finally } => {
                let mut text = format!("{} {}", self.keyword("try", Features::TRY), self.block(body));
                text.extend(
                    catch
                        .iter()
                        .map(|(error, handler)| format!("\ncatch ({}) {}", self.lexical(error), self.block(handler))),
                );
                text + &self.clause("finally", finally)
            }
            StatementKind::Defer(body) => format!("defer {}", self.block(body)),
            StatementKind::Given { topic, body } => format!("given ({}) {}", self.contents(topic), self.block(body)),
            StatementKind::When { condition: None, body } => format!("default {}", self.block(body)),
            StatementKind::When { condition, body } => {
                format!("when ({}) {}", self.optional(condition), self.block(body))
            }
            StatementKind::LexicalSub(variable, sub) => {
                let is_declared = !self.lexicals.insert(format!("sub {}", variable.id));
                let declarator = if is_declared {
                    ""
                } else if variable.is_state {
                    "state "
                } else {
                    "my "
                };
                self.lexical(variable);
                let rest = if sub.is_stub { self.head(sub) + ";" } else { self.definition(sub) };
                format!("{declarator}sub {} {rest}", variable.name)
            }
        }
    }

    /// An expression that starts a statement.
    fn leading(&mut self, expr: &Expr) -> String {
        super::builtins::unbraced(self.expression(expr, Level::LowOr))
    }

    fn optional(&mut self, expr: &Option<Expr>) -> String {
        expr.as_ref().map(|expr| self.expression(expr, Level::LowOr)).unwrap_or_default()
    }

    fn clause(&mut self, keyword: &str, block: &Option<Block>) -> String {
        block.as_ref().map(|block| format!("\n{keyword} {}", self.block(block))).unwrap_or_default()
    }
}
