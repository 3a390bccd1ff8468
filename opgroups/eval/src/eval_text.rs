//! Guesses what an `eval` string will need, from the parts of it that are literal.
//!
//! The parts need not parse, so this goes by words alone, and errs toward naming too much.

use alloc::string::String;
use libprt::{Group, Op};

pub enum Mention<'a> {
    /// A word or an operator that needs this group.
    Op(Group, &'a str),
    /// What follows `use`, `no` or `require`.
    Module(&'a str),
}

pub fn scan(text: &[u8], report: &mut dyn FnMut(Mention)) {
    let text = String::from_utf8_lossy(text);
    for operator in ["=~", "!~"].into_iter().filter(|operator| text.contains(operator)) {
        report(Mention::Op(Group::Regex, operator));
    }
    let escapes = [(Group::Unicode, "\\p"), (Group::Unicode, "\\P"), (Group::Charnames, "\\N{")];
    for (group, escape) in escapes.into_iter().filter(|(_, escape)| text.contains(escape)) {
        report(Mention::Op(group, escape));
    }
    let is_in_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | ':');
    let (mut rest, mut previous) = (&*text, "");
    while let Some(start) = rest.find(is_in_word) {
        let (gap, tail) = rest.split_at(start);
        let (word, after) = tail.split_at(tail.find(|character| !is_in_word(character)).unwrap_or(tail.len()));
        let is_name = gap.ends_with(['$', '@', '%']) || gap.ends_with("->") || after.trim_start().starts_with("=>");
        if matches!(previous, "use" | "no" | "require") && gap.trim().is_empty() {
            report(Mention::Module(word));
        } else if let Some(group) = group_of(word, after).filter(|_| !is_name && previous != "sub") {
            report(Mention::Op(group, word));
        }
        (rest, previous) = (after, word);
    }
}

fn group_of(word: &str, after: &str) -> Option<Group> {
    match word.strip_prefix("CORE::").unwrap_or(word) {
        "m" | "s" | "qr" if after.starts_with(['/', '{', '(', '!', '|']) => Some(Group::Regex),
        "tr" | "y" if after.starts_with(['/', '{']) => Some(Group::String),
        "qx" => Some(Group::Sys),
        "STDIN" => Some(Group::Io),
        keyword => Op::from_keyword(keyword).map(Op::group),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::{format, vec::Vec};

    #[test]
    fn finds_ops_and_modules_but_not_names() {
        for (text, expected) in [
            ("print CORE::time; $x =~ $y", "regex:=~ io:print sys:CORE::time"),
            ("use Foo::Bar; require Baz; require $module", "Foo::Bar Baz"),
            ("sub send { $socket->connect(bind => @sort) }", ""),
            ("s/a/b/; tr/a/b/; $h{s}", "regex:s string:tr"),
        ] {
            let mut found = Vec::new();
            scan(text.as_bytes(), &mut |mention| match mention {
                Mention::Op(group, word) => found.push(format!("{}:{word}", group.name())),
                Mention::Module(name) => found.push(name.into()),
            });
            assert_eq!(found.join(" "), expected, "{text}");
        }
    }
}
