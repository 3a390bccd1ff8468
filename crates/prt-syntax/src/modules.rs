//! `package`, `use`, `no` and `require` (perlmod, perlfunc).

use crate::names::modernized;
use crate::nodes::{assign, method_call, statement, string};
use crate::parser::{Parsed, Parser};
use crate::tree::{Expr, StatementKind};
use alloc::{format, string::String, vec, vec::Vec};
use prt_bytecode::{Constant, Group, Op, Phase, Sigil};

/// `"Foo/Bar.pm"` for `Foo::Bar`.
pub fn module_file(module: &str) -> Expr {
    string(&format!("{}.pm", modernized(module).replace("::", "/")))
}

impl Parser<'_> {
    /// Runs the expressions that `read` gives as a `BEGIN` block.
    pub fn begin(&mut self, read: impl FnOnce(&mut Self) -> Parsed<Vec<Expr>>) -> Parsed<()> {
        let sub = self.nested_sub(self.qualified("BEGIN"), false, |parser, sub| {
            sub.body.statements = read(parser)?.into_iter().map(|expr| statement(sub.site, expr)).collect();
            Ok(())
        })?;
        self.submit_special_block(Phase::Begin, *sub)
    }

    fn version_follows(&mut self) -> bool {
        let first = self.src.next();
        let mut ahead = self.src;
        ahead.take("v");
        let digits = ahead.take_while(|byte| byte.is_ascii_digit() || byte == b'.' || byte == b'_');
        digits.first().is_some_and(u8::is_ascii_digit)
            && (first != b'v' || !(ahead.name_starts() || ahead.peek() == b':'))
    }

    /// A module's version, if one comes next. A decimal one stays as spelled, so that `1.10` keeps its zero.
    fn module_version(&mut self) -> Parsed<Option<Expr>> {
        if !self.version_follows() {
            return Ok(None);
        }
        let start = self.src.pos;
        let version = match self.number()? {
            version @ Constant::VString { .. } => Expr::Const(version),
            _ => string(&self.src.since(start).replace('_', "")),
        };
        if self.src.followed_by(",") || self.src.followed_by("=>") {
            self.src.pos = start;
            return Ok(None);
        }
        Ok(Some(version))
    }

    pub fn package_statement(&mut self) -> Parsed<StatementKind> {
        self.src.next();
        let name = modernized(self.src.name());
        if name.is_empty() {
            return Err(self.syntax_error());
        }
        let name = name.strip_prefix("::").unwrap_or(&name);
        // The package exists from here on, even if it stays empty.
        self.world.context(self.src.file, name);
        self.package_version(name)?;
        self.package_body(name)
    }

    /// Reads any version after the name of a package, and sets its `$VERSION`.
    pub fn package_version(&mut self, name: &str) -> Parsed<()> {
        let mut ahead = self.src;
        ahead.next();
        let spelling = ahead.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-'));
        if let Some(problem) = strict_version_problem(spelling).filter(|_| !spelling.is_empty()) {
            return Err(self.fatal_near(&format!("Invalid version format ({problem})")));
        }
        let version = match self.module_version()? {
            Some(dotted @ Expr::Const(Constant::VString { .. })) => method_call(string("version"), "new", vec![dotted]),
            Some(version) => version,
            None => return Ok(()),
        };
        self.begin(|parser| Ok(vec![assign(parser.global(Sigil::Scalar, &format!("{name}::VERSION")), version)]))
    }

    /// The block of a package, or the `;` after which it is the current one.
    pub fn package_body(&mut self, name: &str) -> Parsed<StatementKind> {
        if self.src.next() != b'{' {
            self.state.package = name.into();
            return self.end_statement().map(|()| StatementKind::Empty);
        }
        let body = self.scoped(|parser| {
            parser.state.package = name.into();
            parser.braced_statements(false)
        })?;
        Ok(StatementKind::Block { body, continuation: None })
    }

    /// What follows `use`, or `no` if `is_use` is false.
    pub fn use_statement(&mut self, is_use: bool) -> Parsed<()> {
        if self.src.eat_word("opgroup") {
            return self.use_opgroup(is_use);
        } else if is_use && self.src.eat_word("pmc") {
            return self.use_pmc();
        }
        self.begin(|parser| {
            let steps = if parser.version_follows() {
                let args = vec![Expr::Const(parser.number()?), Expr::Const(Constant::Bool(is_use))];
                vec![Expr::Builtin(Op::UseVersion, args)]
            } else {
                parser.use_module(if is_use { "import" } else { "unimport" })?
            };
            parser.end_statement()?;
            Ok(steps)
        })
    }

    fn use_module(&mut self, method: &str) -> Parsed<Vec<Expr>> {
        if !self.src.name_starts() {
            return Err(self.syntax_error());
        }
        let module = modernized(self.src.name());
        let mut steps = vec![self.overridable(Op::Require, "require", module_file(&module))];
        if let Some(version) = self.module_version()? {
            steps.push(method_call(string(&module), "VERSION", vec![version]));
        }
        let args = self.optional_items()?;
        if !matches!(&args[..], [Expr::List(items)] if items.is_empty()) {
            steps.push(method_call(string(&module), method, args));
        }
        Ok(steps)
    }

    /// `use pmc 'Name'` requires `Name.nqp`. The names are literal, so that a build can find the files.
    fn use_pmc(&mut self) -> Parsed<()> {
        self.begin(|parser| {
            let (mut names, mut loads) = (parser.optional_items()?, Vec::new());
            while let Some(name) = names.pop() {
                match name {
                    Expr::List(items) => names.extend(items),
                    Expr::Const(Constant::Str(name))
                        if name.bytes.iter().all(|&byte| crate::cursor::is_word_byte(byte) || byte == b':') =>
                    {
                        let file = format!("{}.nqp", String::from_utf8_lossy(&name.bytes).replace("::", "/"));
                        loads.insert(0, Expr::Builtin(Op::Require, vec![string(&file)]));
                    }
                    _ => return Err(parser.fatal("The names of PMC types must be literal class names")),
                }
            }
            parser.end_statement().map(|()| loads)
        })
    }

    fn use_opgroup(&mut self, wanted: bool) -> Parsed<()> {
        let line = self.src.line();
        let names = Expr::List(self.optional_items()?);
        self.request_groups(&names, wanted, line)?;
        self.end_statement()
    }

    fn request_groups(&mut self, names: &Expr, wanted: bool, line: u32) -> Parsed<()> {
        let name = match names {
            Expr::List(items) => return items.iter().try_for_each(|item| self.request_groups(item, wanted, line)),
            Expr::Const(Constant::Str(name)) => String::from_utf8_lossy(&name.bytes),
            _ => return Err(self.fatal("The names of op groups must be literal strings")),
        };
        let Some(group) = Group::from_name(&name) else {
            if self.world.request_outside_group(&name, wanted, line)? {
                return Ok(());
            }
            let known = Group::optional().map(Group::name).collect::<Vec<_>>().join(", ");
            return Err(self.fatal(&format!("Unknown op group \"{name}\" (the groups are {known})")));
        };
        self.world.request_group(group, wanted, line);
        Ok(())
    }

    /// The operand of `require`.
    pub fn required_file(&mut self) -> Parsed<Expr> {
        let start = self.src.pos;
        let parenthesized = self.src.eat("(");
        if !self.version_follows() && self.src.name_starts() {
            let name = self.bare_name();
            let is_call = self.src.next() == b'(' || self.src.looking_at("->");
            if !is_call && self.keyword(name).is_none() && (!parenthesized || self.src.eat(")")) {
                if name.starts_with("::") {
                    return Err(
                        self.fatal(&format!("Bareword in require must not start with a double-colon: \"{name}\""))
                    );
                }
                self.state.required.insert(name.into());
                return Ok(module_file(name));
            }
        }
        self.src.pos = start;
        self.operand_or_topic("require")
    }
}

/// Why `package` refuses this version (`perldoc version::Internals`, on strict versions).
fn strict_version_problem(text: &[u8]) -> Option<&'static str> {
    let parts: Vec<_> = text.strip_prefix(b"v").unwrap_or(text).split(|&byte| byte == b'.').collect();
    let (is_dotted, first) = (text.starts_with(b"v"), parts[0]);
    let starts_with_digit = first.first().is_some_and(u8::is_ascii_digit);
    Some(match parts[..] {
        _ if text.starts_with(b"-") => "negative version number",
        _ if is_dotted && !starts_with_digit => "dotted-decimal versions require at least three parts",
        [[], ..] => "0 before decimal required",
        _ if !starts_with_digit => "non-numeric data",
        [[b'0', b'0'..=b'9', ..], ..] => "no leading zeros",
        _ if text.contains(&b'_') => "no underscores",
        [_, [] | [b'a'..=b'z', ..], ..] if !is_dotted => "fractional part required",
        [_, _, _, ..] if !is_dotted => "dotted-decimal versions must begin with 'v'",
        [_, ref rest @ ..] if is_dotted && rest.iter().any(|part| part.len() > 3) => {
            "maximum 3 digits between decimals"
        }
        [_, _, .., []] => "trailing decimal",
        [_] | [_, _] if is_dotted => "dotted-decimal versions require at least three parts",
        _ if !parts.iter().all(|part| part.iter().all(u8::is_ascii_digit)) => "non-numeric data",
        _ => return None,
    })
}
