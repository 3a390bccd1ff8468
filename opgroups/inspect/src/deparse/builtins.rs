//! Named ops, and the list operators with syntax of their own.

use super::{Deparser, join, quoting::is_word};
use alloc::{format, string::String, vec::Vec};
use libprt::{
    Op, Sigil,
    bytecode::{Constant, Features, Param, PatternFlags},
};
use prt_syntax::precedence::Level;
use prt_syntax::tree::{EachKind, Expr, Order, Pattern, PatternPart};

/// `Foo::Bar`, if `file` is the literal `"Foo/Bar.pm"`.
pub fn module_name(file: &Expr) -> Option<String> {
    let Expr::Const(Constant::Str(file)) = file else { return None };
    let stem = str::from_utf8(&file.bytes).ok()?.strip_suffix(".pm")?;
    stem.split('/').all(is_word).then(|| stem.replace('/', "::"))
}

/// Keeps an anonymous hash at the start of `text` from being read as a block.
pub fn unbraced(text: String) -> String {
    if text.starts_with('{') { format!("+{text}") } else { text }
}

/// Whether perl, guessing from its first item, could take this block for an anonymous hash.
pub fn may_be_hash(block: &str) -> bool {
    block[1..].trim_start().starts_with(|first: char| matches!(first, '}' | '"' | '\'' | 'q' | '0'..='9'))
}

impl Deparser<'_> {
    pub fn builtin(&mut self, op: Op, args: &[Expr], wanted: Level) -> (String, Level) {
        let text = match (op, args) {
            (Op::Require, [file]) if let Some(module) = module_name(file) => {
                return (format!("require {module}"), Level::NamedUnary);
            }
            (Op::Require, [file]) => format!("require({})", self.contents(file)),
            (Op::DoFile, [file]) => format!("do({})", self.contents(file)),
            (Op::KeepLocals, [value]) => return (self.expression(value, wanted), Level::Term),
            (Op::Smartmatch, [left, right]) => {
                let [left, right] = [left, right].map(|side| self.expression(side, Level::Relation));
                return (format!("{left} ~~ {right}"), Level::Equality);
            }
            (Op::Eof, []) => return ("eof".into(), Level::NamedUnary),
            (Op::EofAll, _) => "eof()".into(),
            (Op::ReadNamedFiles, _) => "<<>>".into(),
            (Op::CurrentSub, _) => self.keyword("__SUB__", Features::CURRENT_SUB),
            (Op::SelectReady, _) => format!("select({})", self.items(args)),
            (Op::Shift | Op::Pop, [Expr::Args]) => format!("{}()", self.op_name(op)),
            (_, [file]) if op.keyword().starts_with('-') => {
                let file = self.handle(file).unwrap_or_else(|| self.expression(file, Level::Shift));
                return (format!("{} {file}", op.keyword()), Level::NamedUnary);
            }
            (Op::Print | Op::Say | Op::Printf | Op::System | Op::Exec, [object, items @ ..]) => {
                let object = match object {
                    Expr::Const(Constant::Undef) => String::new(),
                    _ => {
                        self.handle(object).unwrap_or_else(|| format!("{{{}}}", self.expression(object, Level::Assign)))
                            + " "
                    }
                };
                let items = unbraced(self.items(items));
                return self.list_operator(op, object + &items, wanted);
            }
            _ if op.keyword().is_empty() => self.give_up("a class, a format, aliasing by reference or the switch -0"),
            _ => {
                let mut params = op.signature().params();
                let args = join(args.iter().map(|arg| {
                    let takes_handle = matches!(params.next(), Some(Param::Handle | Param::NewHandle | Param::File));
                    self.handle(arg).filter(|_| takes_handle).unwrap_or_else(|| self.expression(arg, Level::Assign))
                }));
                return self.list_operator(op, args, wanted);
            }
        };
        (text, Level::Term)
    }

    /// At the top of a statement it goes without parentheses, as people write it.
    fn list_operator(&mut self, op: Op, args: String, wanted: Level) -> (String, Level) {
        let (name, takes_list) = (self.op_name(op), op.signature().params().any(|param| param == Param::List));
        if wanted <= Level::ListOperator && takes_list && !args.is_empty() && !args.starts_with('(') {
            (format!("{name} {args}"), Level::ListOperator)
        } else {
            (format!("{name}({args})"), Level::Term)
        }
    }

    fn op_name(&mut self, op: Op) -> String {
        let word = op.keyword();
        let owners = [self.package.as_str(), "CORE::GLOBAL"];
        let is_overridden = owners
            .iter()
            .any(|owner| self.ip.find_glob(&format!("{owner}::{word}")).is_some_and(|glob| glob.code().is_some()));
        match op {
            _ if is_overridden => format!("CORE::{word}"),
            Op::Say => self.keyword(word, Features::SAY),
            Op::Fc => self.keyword(word, Features::FC),
            _ => word.into(),
        }
    }

    /// The bareword for one of the handles that always have one.
    fn handle(&self, expr: &Expr) -> Option<String> {
        let Expr::Global(Sigil::Glob, glob) = expr else { return None };
        let name = self.trees.glob_name(*glob).strip_prefix("main::")?;
        ["_", "ARGV", "STDIN", "STDOUT", "STDERR"].contains(&name).then(|| name.into())
    }

    pub fn each(&mut self, kind: EachKind, body: &Expr, list: &[Expr]) -> String {
        let keyword = ["map", "grep", "any", "all"][kind as usize];
        let body = match body {
            Expr::Do(block) => {
                let text = self.inline_block(block);
                if may_be_hash(&text) { text.replacen('{', "{;", 1) } else { text }
            }
            _ => unbraced(self.expression(body, Level::Assign)) + ",",
        };
        format!("{keyword}({body} {})", self.items(list))
    }

    pub fn sort(&mut self, order: &Order, list: &[Expr]) -> String {
        let order = match order {
            // A call there would be the name of the sub to compare with.
            Order::Default if matches!(list.first(), Some(Expr::Call { .. } | Expr::ConstantCall(_))) => "+".into(),
            Order::Default => String::new(),
            Order::Block(block) => self.inline_block(block) + " ",
            Order::Sub(compare) => match &**compare {
                Expr::Reference(code) => format!("{} ", &self.variable(code)[1..]),
                scalar => self.as_scalar_variable(scalar) + " ",
            },
        };
        format!("sort({order}{})", self.items(list))
    }

    pub fn split(&mut self, pattern: &Pattern, subject: &Expr, limit: Option<&Expr>) -> String {
        let separator = match &pattern.parts[..] {
            _ if !pattern.flags.contains(PatternFlags::SPLIT_EXPRESSION) => self.pattern("m", pattern),
            [PatternPart::Literal(text)] => super::quoting::constant(&Constant::Str(text.clone())).0,
            [PatternPart::Interpolated(expr)] => self.expression(expr, Level::Assign),
            _ => self.pattern("m", pattern),
        };
        let rest: Vec<_> = [subject].into_iter().chain(limit).map(|arg| self.expression(arg, Level::Assign)).collect();
        format!("split({separator}, {})", rest.join(", "))
    }
}
