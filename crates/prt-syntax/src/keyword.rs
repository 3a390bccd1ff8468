//! Tells Perl's keywords from other words.

use crate::declaration::Declarator;
use crate::parser::Parser;
use crate::tree::{EachKind, LoopControl};
use prt_bytecode::{Features, Op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    If,
    Unless,
    While,
    Until,
    For,
    Try,
    Defer,
    Package,
    Use,
    No,
    /// An infix operator or a later clause of a statement: it starts nothing.
    Connective,
    Sub,
    Declare(Declarator),
    Local,
    Not,
    Do,
    Eval,
    EvalBytes,
    Require,
    Return,
    Loop(LoopControl),
    Goto,
    Defined,
    Exists,
    Delete,
    Undef,
    Scalar,
    Each(EachKind),
    Quote,
    File,
    Line,
    CurrentPackage,
    Op(Op),
    Given,
    When,
    Default,
    Class,
    Field,
    Method,
    Adjust,
    CurrentClass,
    Dump,
}

impl Keyword {
    /// Whether an imported sub may take its place. `do` and `require` see to that themselves.
    pub fn is_overridable(self) -> bool {
        use Op::{Pos, Print, Printf, Prototype, Say, Sort, Split, Study};
        matches!(self, Self::Op(op) if !matches!(op, Pos | Print | Printf | Prototype | Say | Sort | Split | Study))
    }

    pub fn starts_term(self) -> bool {
        !matches!(self, Self::If | Self::Unless | Self::While | Self::Until | Self::For | Self::When | Self::Connective)
    }
}

pub fn is_quote_word(word: &str) -> bool {
    matches!(word, "q" | "qq" | "qw" | "qx" | "qr" | "m" | "s" | "tr" | "y")
}

/// The keyword, and the features that it needs.
fn lookup(word: &str) -> Option<(Keyword, Features)> {
    let keyword = match word {
        "if" => Keyword::If,
        "unless" => Keyword::Unless,
        "while" => Keyword::While,
        "until" => Keyword::Until,
        "for" | "foreach" => Keyword::For,
        "package" => Keyword::Package,
        "use" => Keyword::Use,
        "no" => Keyword::No,
        "and" | "or" | "xor" | "lt" | "gt" | "le" | "ge" | "eq" | "ne" | "cmp" => Keyword::Connective,
        "else" | "elsif" | "__END__" | "__DATA__" => Keyword::Connective,
        "sub" => Keyword::Sub,
        "my" => Keyword::Declare(Declarator::My),
        "our" => Keyword::Declare(Declarator::Our),
        "local" => Keyword::Local,
        "not" => Keyword::Not,
        "do" => Keyword::Do,
        "eval" => Keyword::Eval,
        "require" => Keyword::Require,
        "return" => Keyword::Return,
        "next" => Keyword::Loop(LoopControl::Next),
        "last" => Keyword::Loop(LoopControl::Last),
        "redo" => Keyword::Loop(LoopControl::Redo),
        "goto" => Keyword::Goto,
        "defined" => Keyword::Defined,
        "exists" => Keyword::Exists,
        "delete" => Keyword::Delete,
        "undef" => Keyword::Undef,
        "scalar" => Keyword::Scalar,
        "map" => Keyword::Each(EachKind::Map),
        "grep" => Keyword::Each(EachKind::Grep),
        "__FILE__" => Keyword::File,
        "__LINE__" => Keyword::Line,
        "__PACKAGE__" => Keyword::CurrentPackage,
        "state" => return Some((Keyword::Declare(Declarator::State), Features::STATE)),
        "isa" => return Some((Keyword::Connective, Features::ISA)),
        "try" => return Some((Keyword::Try, Features::TRY)),
        "defer" => return Some((Keyword::Defer, Features::DEFER)),
        "evalbytes" => return Some((Keyword::EvalBytes, Features::EVALBYTES)),
        "any" => return Some((Keyword::Each(EachKind::Any), Features::KEYWORD_ANY)),
        "all" => return Some((Keyword::Each(EachKind::All), Features::KEYWORD_ALL)),
        "say" => return Some((Keyword::Op(Op::Say), Features::SAY)),
        "fc" => return Some((Keyword::Op(Op::Fc), Features::FC)),
        "__SUB__" => return Some((Keyword::Op(Op::CurrentSub), Features::CURRENT_SUB)),
        "given" => return Some((Keyword::Given, Features::SWITCH)),
        "when" => return Some((Keyword::When, Features::SWITCH)),
        "default" => return Some((Keyword::Default, Features::SWITCH)),
        "break" => return Some((Keyword::Loop(LoopControl::Break), Features::SWITCH)),
        "continue" => Keyword::Loop(LoopControl::Continue),
        "class" => return Some((Keyword::Class, Features::CLASS)),
        "field" => return Some((Keyword::Field, Features::CLASS)),
        "method" => return Some((Keyword::Method, Features::CLASS)),
        "ADJUST" => return Some((Keyword::Adjust, Features::CLASS)),
        "__CLASS__" => return Some((Keyword::CurrentClass, Features::CLASS)),
        _ if is_quote_word(word) => Keyword::Quote,
        _ => Keyword::Op(Op::from_keyword(word)?),
    };
    Some((keyword, Features::empty()))
}

impl<'a> Parser<'a> {
    /// The keyword that `word` is here. `CORE::` before it lifts the need for a feature.
    pub fn keyword(&self, word: &str) -> Option<Keyword> {
        match word.strip_prefix("CORE::") {
            Some("dump") => Some(Keyword::Dump),
            Some(word) => lookup(word).map(|(keyword, _)| keyword),
            None if word.is_empty() => None,
            None => lookup(word).filter(|&(_, features)| self.feature(features)).map(|(keyword, _)| keyword),
        }
    }

    /// Reads a keyword, or else a name with its package. In `print'x'` the `'` is a quote.
    pub fn bare_name(&mut self) -> &'a str {
        let start = self.src.pos;
        let word = self.src.word();
        match self.src.peek() {
            b':' if self.src.at(1) == b':' && !is_quote_word(word) => {}
            b'\'' if !word.is_empty() && self.keyword(word).is_none() => {}
            _ => return word,
        }
        self.src.pos = start;
        self.src.name()
    }
}
