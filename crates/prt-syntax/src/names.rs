//! Resolves names to lexicals and globs, and checks `strict 'vars'`.

use crate::SubInfo;
use crate::cursor::is_word_start;
use crate::parser::{Parsed, Parser};
use crate::subs::Enclosing;
use crate::tree::{Expr, Variable, Visible};
use alloc::{borrow::Cow, format, string::String};
use prt_bytecode::{HintBits, Sigil};

/// The most bytes in a variable's name.
const MAX_NAME: usize = 1019;

pub fn is_qualified(name: &str) -> bool {
    name.len() > 1 && name.bytes().any(|byte| byte == b':' || byte == b'\'')
}

/// Whether the name is in `main`, whatever the current package (perlvar).
pub fn is_always_global(name: &str) -> bool {
    matches!(name, "_" | "ENV" | "INC" | "ARGV" | "ARGVOUT" | "SIG" | "STDIN" | "STDOUT" | "STDERR")
        || !name.bytes().next().is_some_and(|first| is_word_start(first) || first > 127)
}

/// The name with `::` for each old-style `'`.
pub fn modernized(name: &str) -> Cow<'_, str> {
    if name.len() > 1 && name.contains('\'') { name.replace('\'', "::").into() } else { name.into() }
}

/// Writes `name` with its package, as the [`crate::World`] takes it.
fn qualify(package: &str, name: &str, out: &mut String) {
    out.clear();
    if !is_qualified(name) {
        out.extend([if is_always_global(name) { "main" } else { package }, "::", name]);
        return;
    }
    let name = modernized(name);
    match name.as_bytes().windows(2).position(|pair| pair == b"::") {
        Some(0) if name.len() == 2 => out.push_str("main::main::"),
        Some(0) => out.push_str("main"),
        Some(at) if at + 2 == name.len() => out.push_str("main::"),
        _ => {}
    }
    if name != "::" {
        out.push_str(&name);
    }
}

impl Parser<'_> {
    pub fn qualified(&self, name: &str) -> String {
        let mut qualified = String::new();
        qualify(&self.state.package, name, &mut qualified);
        qualified
    }

    /// The package variable that `name` means here, whatever lexicals there are.
    pub fn global(&mut self, sigil: Sigil, name: &str) -> Expr {
        qualify(&self.state.package, name, &mut self.state.scratch);
        if sigil == Sigil::Array && self.state.scratch == "main::_" {
            return Expr::Args;
        }
        self.count_mention();
        Expr::Global(sigil, self.world.bind_glob(&self.state.scratch, sigil))
    }

    /// `$_`
    pub fn topic(&mut self) -> Expr {
        Expr::Global(Sigil::Scalar, self.world.bind_glob("main::_", Sigil::Scalar))
    }

    /// The variable or sub that `name` means here.
    pub fn resolve(&mut self, sigil: Sigil, name: &str) -> Parsed<Expr> {
        match self.state.scopes.find(sigil, name).map(|entry| &entry.visible) {
            Some(Visible::Lexical(field)) if field.depth == Variable::FIELD_DEPTH => {
                let field = field.clone();
                return Err(self.inaccessible_field(&field));
            }
            Some(Visible::Lexical(variable)) => {
                let variable = variable.clone();
                if (2..self.state.depth).contains(&variable.depth) && !variable.is_state {
                    self.check_shared(&variable)?;
                }
                return Ok(Expr::Lexical(variable));
            }
            Some(Visible::Our { package, .. }) => {
                qualify(package, name, &mut self.state.scratch);
                return Ok(Expr::Global(sigil, self.world.bind_glob(&self.state.scratch, sigil)));
            }
            None => {}
        }
        match (sigil, name.as_bytes()) {
            (Sigil::Scalar, b"&") => return Ok(Expr::Capture(0)),
            (Sigil::Scalar, [b'1'..=b'9', ..]) => return Ok(Expr::Capture(name.parse().unwrap_or(u32::MAX))),
            (_, [b'0', b'0'..=b'9', ..]) => {
                return Err(self.fatal("Numeric variables with more than one digit may not start with '0'"));
            }
            _ if name.len() > MAX_NAME => return Err(self.fatal("Identifier too long")),
            (Sigil::Scalar, b"#" | b"*") => {
                return Err(self.fatal(&format!("${name} is no longer supported as of Perl 5.30")));
            }
            (Sigil::Code | Sigil::Glob, _) | (Sigil::Scalar, b"a" | b"b") => {}
            _ if self.hint(HintBits::STRICT_VARS) => self.check_declared(sigil, name)?,
            _ => {}
        }
        Ok(self.undeclared_global(sigil, name))
    }

    /// Warns if a named sub captures a variable that an enclosing sub makes anew at each call.
    fn check_shared(&mut self, variable: &Variable) -> Parsed<()> {
        let problem = match &self.state.enclosing[variable.depth as usize - 2..] {
            [_, inner @ ..] if !inner.contains(&Enclosing::Named) || variable.is_static.get() => return Ok(()),
            [Enclosing::Named, ..] => "will not stay shared",
            [Enclosing::Closure, ..] => "is not available",
            _ => return Ok(()),
        };
        let noun = if variable.sigil == Sigil::Code { "Subroutine" } else { "Variable" };
        self.warn("closure", &format!("{noun} \"{}{}\" {problem}", variable.sigil.symbol(), variable.name))
    }

    fn check_declared(&mut self, sigil: Sigil, name: &str) -> Parsed<()> {
        if is_always_global(name) || is_qualified(name) || self.state.scopes.is_pending_our(sigil, name) {
            return Ok(());
        }
        qualify(&self.state.package, name, &mut self.state.scratch);
        if self.world.is_imported(&self.state.scratch, sigil) {
            return Ok(());
        }
        let variable = format!("{}{name}", sigil.symbol());
        self.complain(&format!(
            "Global symbol \"{variable}\" requires explicit package name (did you forget to declare \"my {variable}\"?)"
        ))
    }

    pub fn is_class(&mut self, name: &str) -> bool {
        name.ends_with("::") || self.state.required.contains(name) || self.world.is_package(name)
    }

    /// The sub that `name` means here, if it is declared.
    pub fn find_sub(&mut self, name: &str) -> Option<SubInfo> {
        self.find_callee(name, false)
    }

    /// The same for a name that is called, which with parentheses matters only for its prototype.
    pub fn find_callee(&mut self, name: &str, has_parentheses: bool) -> Option<SubInfo> {
        let entry = self.state.scopes.find(Sigil::Code, name);
        let package = match entry.map(|entry| (&entry.visible, &entry.prototype)) {
            Some((Visible::Lexical(_), prototype)) => {
                return Some(SubInfo { prototype: prototype.clone(), is_constant: false });
            }
            Some((Visible::Our { package, .. }, _)) => package.as_str(),
            None => &self.state.package,
        };
        qualify(package, name, &mut self.state.scratch);
        let name = &self.state.scratch;
        if has_parentheses { self.world.prototyped_sub_info(name) } else { self.world.sub_info(name) }
    }

    /// The name of the sub that stands in for the builtin `keyword` (perlsub, "Overriding Built-in Functions").
    pub fn find_override(&mut self, keyword: &str) -> Option<String> {
        let name = &mut self.state.scratch;
        for package in [&*self.state.package, "CORE::GLOBAL"] {
            name.clear();
            name.extend([package, "::", keyword]);
            // `lock` came late to Perl, so it yields to any sub of that name.
            if (keyword == "lock" || self.world.is_imported(name, Sigil::Code)) && self.world.sub_info(name).is_some() {
                return Some(name.clone());
            }
        }
        None
    }
}
