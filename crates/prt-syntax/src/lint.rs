//! Warnings about code that is valid, and probably not what its author meant.

use crate::SourceKind;
use crate::names::is_always_global;
use crate::nodes::sigil_of;
use crate::parser::{Parsed, Parser};
use crate::tree::{Expr, GlobId, LogicalOp, StatementKind, UnaryOp};
use alloc::{borrow::Cow, format, string::String, vec::Vec};
use hashbrown::HashMap;
use prt_bytecode::{Constant, Op, PatternFlags, Sigil, TransFlags};

/// The package variables that the program has named, each with its warning for as long as it was named only once.
#[derive(Default)]
pub struct Mentions {
    positions: HashMap<String, usize>,
    suspects: Vec<Option<(GlobId, Vec<u8>)>>,
}

impl Mentions {
    /// Counts a mention of `name`.
    pub fn add(&mut self, name: &str) {
        match self.positions.get(name) {
            Some(&at) => self.suspects[at] = None,
            None => {
                self.positions.insert(name.into(), self.suspects.len());
                self.suspects.push(None);
            }
        }
    }
}

/// What messages call an expression that has no effect but its value.
fn useless(expr: &Expr) -> Option<Cow<'static, str>> {
    use Op::*;
    let by_container = |container, array, hash| if sigil_of(container) == Some(Sigil::Hash) { hash } else { array };
    Some(Cow::Borrowed(match expr {
        Expr::Const(Constant::Int(number @ 2..)) => return Some(format!("a constant ({number})").into()),
        Expr::Const(Constant::Str(text)) if text.bytes.len() < 32 && text.bytes.iter().all(is_shown_as_is) => {
            return Some(format!("a constant (\"{}\")", String::from_utf8_lossy(&text.bytes)).into());
        }
        Expr::Logical(_, first, _) if matches!(**first, Expr::Const(_) | Expr::ConstantCall(_)) => return None,
        Expr::Logical(_, _, last) => return useless(last),
        Expr::List(items) => return items.iter().find_map(useless),
        Expr::Lexical(variable) => match variable.sigil {
            Sigil::Array => "private array",
            Sigil::Hash => "private hash",
            _ => "private variable",
        },
        Expr::Global(Sigil::Scalar | Sigil::Array | Sigil::Hash, _) => "a variable",
        Expr::Element { container, .. } => by_container(container, "array element", "hash element"),
        Expr::Slice { container, pairs: false, .. } => by_container(container, "array slice", "hash slice"),
        Expr::AnonSub(_) => "anonymous subroutine",
        Expr::Interpolate(_) => "string",
        Expr::Reference(_) => "single ref constructor",
        Expr::AnonArray(_) => "anonymous array ([])",
        Expr::Defined(_) => "defined operator",
        Expr::Sort { .. } => "sort",
        Expr::Unary(UnaryOp::Negate, _) => "negation (-)",
        Expr::Binary(op, left, right) if !matches!((&**left, &**right), (Expr::Const(_), Expr::Const(_))) => {
            op.description()
        }
        Expr::Substitute { pattern, .. } if pattern.flags.contains(PatternFlags::RETURN_COPY) => {
            "non-destructive substitution (s///r)"
        }
        Expr::Transliterate { flags, .. } if flags.contains(TransFlags::RETURN_COPY) => {
            "non-destructive transliteration (tr///r)"
        }
        Expr::Builtin(Ref, _) => "reference-type operator",
        Expr::Builtin(
            op @ (Length | Hex | Oct | Index | Rindex | Sprintf | Join | Pack | Unpack | Reverse | Caller | Uc | Lc
            | Ucfirst | Lcfirst | Chr | Ord | Abs | Int | Sqrt),
            _,
        ) => op.description(),
        _ => return None,
    }))
}

fn is_read_by_perl(name: &str) -> bool {
    matches!(name, "" | "a" | "b" | "args" | "ISA" | "VERSION") || name.starts_with("EXPORT")
}

fn is_shown_as_is(byte: &u8) -> bool {
    matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')
}

impl Parser<'_> {
    /// The warning that the statement which began at `start` earns, unless it turns out to give its block's value.
    pub fn void_warning(&mut self, statement: &StatementKind, start: usize) -> Option<Vec<u8>> {
        let StatementKind::Expr(expr) = statement else { return None };
        let (what, mut ahead) = (useless(expr)?, self.src);
        ahead.pos = start;
        let is_declaration = matches!(ahead.word(), "my" | "our" | "state" | "local" | "CORE");
        (!is_declaration && self.world.warns("void"))
            .then(|| self.located(&format!("Useless use of {what} in void context"), start, b".\n"))
    }

    pub fn check_condition(&mut self, condition: &Expr) -> Parsed<()> {
        match condition {
            Expr::Assign { target, value }
                if matches!(**value, Expr::Const(Constant::Int(_) | Constant::Str(_)))
                    && matches!(**target, Expr::Lexical(_) | Expr::Global(..) | Expr::Element { .. })
                    && matches!(sigil_of(target), None | Some(Sigil::Scalar)) =>
            {
                self.warn("syntax", "Found = in conditional, should be ==")
            }
            _ => Ok(()),
        }
    }

    /// `return $a or $b` returns before the `or`.
    pub fn check_logical(&mut self, op: LogicalOp, left: &Expr) -> Parsed<()> {
        match left {
            Expr::Return(Some(_)) => {
                self.warn("syntax", "Possible precedence issue with control flow operator (return)")
            }
            _ if op == LogicalOp::DefinedOr => Ok(()),
            _ => self.check_condition(left),
        }
    }

    pub fn check_word_list(&mut self, text: &[u8]) -> Parsed<()> {
        if text.contains(&b',') {
            self.warn("qw", "Possible attempt to separate words with commas")?;
        }
        if text.contains(&b'#') {
            self.warn("qw", "Possible attempt to put comments in qw() list")?;
        }
        Ok(())
    }

    /// A package variable that the source spells out, and that no `our` declares.
    pub fn undeclared_global(&mut self, sigil: Sigil, name: &str) -> Expr {
        let known = self.state.mentions.suspects.len();
        let global = self.global(sigil, name);
        if let Expr::Global(Sigil::Scalar | Sigil::Array | Sigil::Hash, glob) = global
            && self.state.mentions.suspects.len() > known
            && !is_read_by_perl(prt_bytecode::name::leaf(&self.state.scratch))
            && !is_always_global(self.state.scratch.strip_prefix("main::").unwrap_or(name))
            && self.world.warns("once")
        {
            let message = format!("Name \"{}\" used only once: possible typo", self.state.scratch);
            self.state.mentions.suspects[known] = Some((glob, self.located(&message, self.src.pos, b".\n")));
        }
        global
    }

    pub fn count_mention(&mut self) {
        if self.state.kind == SourceKind::Program {
            self.state.mentions.add(&self.state.scratch);
        }
    }

    pub fn report_single_mentions(&mut self) -> Parsed<()> {
        for (glob, message) in core::mem::take(&mut self.state.mentions.suspects).into_iter().flatten() {
            if self.world.is_unknown_elsewhere(glob) {
                self.world.warn("once", &message)?;
            }
        }
        Ok(())
    }
}
