//! Names, dereferences and subscripts.

use super::{Deparser, builtins::unbraced, quoting::is_word};
use alloc::{format, string::String};
use libprt::{
    Op, Sigil,
    bytecode::{Features, HintBits},
};
use prt_syntax::{
    nodes::sigil_of,
    precedence::Level,
    tree::{Expr, GlobId, Variable},
};

/// Words that mean `main`'s in every package.
const ALWAYS_IN_MAIN: [&str; 9] = ["_", "ARGV", "ARGVOUT", "ENV", "INC", "SIG", "STDERR", "STDIN", "STDOUT"];
/// Words with syntax of their own, beside the ops, which a sub of the same name must not be taken for.
const RESERVED: &str = "all and any catch class cmp continue default defer defined delete do else elsif eq eval exists \
    field for foreach format ge given goto grep gt if isa last le local lt m map method my ne next no not or our package \
    q qq qr qw qx redo require return s scalar state sub tr try undef unless until use when while x xor y";

fn is_plain_scalar(expr: &Expr) -> bool {
    matches!(expr, Expr::Lexical(_) | Expr::Global(..) | Expr::Deref(..) | Expr::Capture(_))
        && sigil_of(expr) == Some(Sigil::Scalar)
}

/// Whether `->` can follow it as it is.
pub fn takes_arrow(expr: &Expr) -> bool {
    is_plain_scalar(expr)
        || matches!(expr, Expr::Element { .. } | Expr::Call { args: Some(_), .. } | Expr::MethodCall { .. })
}

impl Deparser<'_> {
    pub fn declarator(&self, variable: &Variable) -> String {
        if variable.is_state { self.keyword("state", Features::STATE) } else { "my".into() }
    }

    pub fn lexical(&mut self, variable: &Variable) -> String {
        let name = format!("{}{}", variable.sigil.symbol(), variable.name);
        self.lexicals.insert(name.clone());
        name
    }

    /// A word that needs a feature, or else `CORE::`.
    pub fn keyword(&self, word: &str, feature: Features) -> String {
        if self.hints.features.contains(feature) { word.into() } else { format!("CORE::{word}") }
    }

    /// The name without its package, if that is the current one.
    fn own<'n>(&self, name: &'n str) -> Option<&'n str> {
        name.strip_prefix(self.package.as_str())?.strip_prefix("::").filter(|short| is_word(short))
    }

    pub fn sub_name(&self, name: &str) -> String {
        let is_taken = |short: &&str| {
            Op::from_keyword(short).is_some()
                || RESERVED.split(' ').any(|word| word == *short)
                || self.lexicals.contains(&format!("&{short}"))
        };
        self.own(name).filter(|short| !is_taken(short)).unwrap_or(name).into()
    }

    pub fn has_prototype(&self, glob: GlobId) -> bool {
        self.trees.unit.glob(glob.0).and_then(|glob| glob.code()?.prototype()).is_some()
    }

    fn global_name(&self, sigil: Sigil, name: &str) -> String {
        let special = name.strip_prefix("main::").filter(|short| {
            ALWAYS_IN_MAIN.contains(short)
                || !(short.starts_with(|first: char| first.is_alphabetic() || first == '_') || short.is_empty())
        });
        match (special.map(str::as_bytes), self.own(name)) {
            (Some([control @ 0..32, rest @ ..]), _) => {
                let name = format!("^{}{}", char::from(control + b'@'), String::from_utf8_lossy(rest));
                if rest.is_empty() { name } else { format!("{{{name}}}") }
            }
            (Some(_), _) => special.unwrap_or(name).into(),
            _ if sigil == Sigil::Code => self.sub_name(name),
            (None, Some(short)) if !self.lexicals.contains(&format!("{}{short}", sigil.symbol())) => {
                let is_exempt = sigil == Sigil::Glob || (sigil == Sigil::Scalar && matches!(short, "a" | "b"));
                if is_exempt || !self.hints.bits.contains(HintBits::STRICT_VARS) { short } else { name }.into()
            }
            _ => name.into(),
        }
    }

    /// A variable, a sub or a glob, from its sigil on.
    pub fn variable(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Lexical(variable) if variable.name == "(literal)" => self.give_up("an overloaded literal"),
            Expr::Lexical(variable) => self.lexical(variable),
            Expr::Global(sigil, glob) => {
                format!("{}{}", sigil.symbol(), self.global_name(*sigil, self.trees.glob_name(*glob)))
            }
            Expr::Args => "@_".into(),
            Expr::Capture(0) => "$&".into(),
            Expr::Capture(number) => format!("${number}"),
            Expr::Deref(sigil, reference) => {
                let text = self.expression(reference, Level::Assign);
                let is_bare = is_plain_scalar(reference)
                    && text.trim_start_matches('$').starts_with(|first: char| first.is_alphabetic() || first == '_');
                if is_bare {
                    format!("{}{text}", sigil.symbol())
                } else {
                    format!("{}{{{}}}", sigil.symbol(), unbraced(text))
                }
            }
            // A declaration, or a `local`, as a container.
            _ => format!(
                "{}{{\\{}}}",
                sigil_of(expr).unwrap_or(Sigil::Array).symbol(),
                self.expression(expr, Level::Prefix)
            ),
        }
    }

    /// Anything as text that starts with `$`, for a string or a method's name.
    pub fn as_scalar_variable(&mut self, expr: &Expr) -> String {
        if is_plain_scalar(expr) {
            return self.variable(expr);
        }
        let value = if let Expr::Unary(prt_syntax::tree::UnaryOp::Scalar, inner) = expr { inner } else { expr };
        format!("${{\\scalar({})}}", self.contents(value))
    }

    pub fn element(&mut self, container: &Expr, key: &Expr) -> String {
        match container {
            Expr::Deref(_, reference) if takes_arrow(reference) => {
                let arrow = if matches!(**reference, Expr::Element { .. }) { "" } else { "->" };
                format!("{}{arrow}{}", self.expression(reference, Level::Term), self.subscript(container, key))
            }
            _ => self.subscripted("$", container, key),
        }
    }

    pub fn subscripted(&mut self, sigil: &str, container: &Expr, keys: &Expr) -> String {
        format!("{sigil}{}{}", &self.variable(container)[1..], self.subscript(container, keys))
    }

    fn subscript(&mut self, container: &Expr, keys: &Expr) -> String {
        if sigil_of(container) == Some(Sigil::Hash) {
            format!("{{{}}}", self.key(keys))
        } else {
            format!("[{}]", self.contents(keys))
        }
    }

    /// A lone word between braces would be a string.
    pub fn key(&mut self, key: &Expr) -> String {
        let text = self.contents(key);
        if is_word(&text) { format!("+{text}") } else { text }
    }
}
