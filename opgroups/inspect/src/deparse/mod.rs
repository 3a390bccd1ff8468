//! Turns an op tree back into Perl.
//!
//! Invariant: the text parses to a tree that means the same and that prints as the same text. Parentheses are part of the
//! tree, so the only ones added are those that precedence calls for.

mod builtins;
mod expressions;
mod quoting;
mod statements;
mod variables;

use crate::trees::{Trees, with_trees};
use alloc::{collections::BTreeSet, format, string::String};
use libprt::{
    Args, Interp, NativeSub, Res, Str, Value,
    bytecode::{Features, HintBits, Hints},
    die,
};
use prt_syntax::tree::Sub;

pub const SUBS: &[NativeSub] = &[NativeSub::new("B::Deparse::_text", text)];

/// Stands for a newline inside a pattern, which indenting must leave alone.
const LITERAL_NEWLINE: &str = "\u{10FFFF}";

struct Deparser<'a> {
    ip: &'a mut Interp,
    trees: Trees<'a>,
    /// Those of the statement that is being printed.
    package: String,
    hints: Hints,
    /// Each lexical seen so far, with its sigil. A global of the same name needs its package.
    lexicals: BTreeSet<String>,
    /// The id of the sub that is asked for, and its text once it has come up.
    wanted: Option<u32>,
    found: Option<String>,
    /// The first construct that has no spelling here.
    obstacle: Option<&'static str>,
}

/// The text of a sub, from its prototype on, or for undef, of the whole program.
fn text(ip: &mut Interp, args: Args) -> Res<Value> {
    with_trees(ip, &ip.arg(args, 0), |ip, trees, wanted| {
        let (package, hints, lexicals, found, obstacle) =
            ("main".into(), Hints::default(), BTreeSet::new(), None, None);
        let mut deparser = Deparser { ip, trees, package, hints, lexicals, wanted, found, obstacle };
        let text = match wanted {
            None => Some(deparser.program()),
            Some(id) => trees.kept.candidates(id).find_map(|outer| {
                deparser.obstacle = None;
                deparser.definition(outer);
                deparser.found.take()
            }),
        };
        match (text, deparser.obstacle) {
            (Some(text), None) => Ok(Str::from(text.replace(LITERAL_NEWLINE, "\n").as_str()).into()),
            (_, obstacle) => {
                die!(ip, "B::Deparse cannot show {}", obstacle.unwrap_or("a sub that is still being compiled"))
            }
        }
    })
}

impl Deparser<'_> {
    fn program(&mut self) -> String {
        let mut text = self.trees.kept.main.as_ref().map(|main| self.statements(&main.body)).unwrap_or_default();
        if let Some((handle, data)) = &self.trees.kept.data {
            let package = handle.strip_suffix("::DATA").unwrap_or("main");
            text += &format!("{}__DATA__\n", self.enter_package(package));
            text += &String::from_utf8_lossy(data);
        }
        text
    }

    /// What follows a sub's name. The sub that is asked for also states the pragmas that it was compiled under.
    fn definition(&mut self, sub: &Sub) -> String {
        if self.wanted != Some(sub.id) {
            return self.head(sub) + &self.block(&sub.body);
        }
        self.obstacle = None;
        let head = self.head(sub);
        self.package = "main".into();
        let body = self.pragmas(sub) + &self.statements(&sub.body);
        self.found = Some(head + &statements::braced(&body));
        String::new()
    }

    fn pragmas(&mut self, sub: &Sub) -> String {
        let Some(context) = self.trees.context(sub.site) else { return String::new() };
        let (Hints { bits, features }, warnings) = (context.pragmas.hints, context.pragmas.warnings);
        let mut text = self.enter_package(&context.package.name().to_text());
        if !warnings.is_default {
            text += if warnings.on == 0 { "no warnings;\n" } else { "use warnings;\n" };
        }
        let strictures =
            [(HintBits::STRICT_REFS, "'refs'"), (HintBits::STRICT_SUBS, "'subs'"), (HintBits::STRICT_VARS, "'vars'")];
        let strictures =
            join(strictures.iter().filter(|(bit, _)| bits.contains(*bit)).map(|(_, name)| String::from(*name)));
        match strictures.matches('\'').count() {
            0 => {}
            6 => text += "use strict;\n",
            _ => text += &format!("use strict {strictures};\n"),
        }
        for (bit, pragma) in [
            (HintBits::INTEGER, "use integer"),
            (HintBits::BYTES, "use bytes"),
            (HintBits::NO_OVERLOADING, "no overloading"),
        ] {
            text += &if bits.contains(bit) { format!("{pragma};\n") } else { String::new() };
        }
        let added =
            join((features - Features::default()).iter_names().map(|(name, _)| format!("'{}'", name.to_lowercase())));
        if added.is_empty() { text } else { format!("{text}use feature {added};\n") }
    }

    fn give_up(&mut self, construct: &'static str) -> String {
        if self.found.is_none() {
            self.obstacle.get_or_insert(construct);
        }
        String::new()
    }
}

/// The items, with commas between them.
fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<alloc::vec::Vec<_>>().join(", ")
}
