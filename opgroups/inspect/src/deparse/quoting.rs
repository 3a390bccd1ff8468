//! Literals, strings with interpolation, and patterns.

use super::{Deparser, LITERAL_NEWLINE};
use alloc::{format, string::String, vec::Vec};
use libprt::{
    Op, Sigil,
    bytecode::{Constant, Features, PatternFlags, Text, TransFlags, utf8},
};
use prt_syntax::{
    nodes::sigil_of,
    precedence::Level,
    tree::{Expr, Pattern, PatternPart},
};

const MODIFIERS: [(PatternFlags, char); 15] = [
    (PatternFlags::MULTILINE, 'm'),
    (PatternFlags::DOT_ALL, 's'),
    (PatternFlags::IGNORE_CASE, 'i'),
    (PatternFlags::EXTENDED, 'x'),
    (PatternFlags::EXTENDED_MORE, 'x'),
    (PatternFlags::NO_CAPTURE, 'n'),
    (PatternFlags::ASCII, 'a'),
    (PatternFlags::ASCII_STRICT, 'a'),
    (PatternFlags::UNICODE, 'u'),
    (PatternFlags::LOCALE, 'l'),
    (PatternFlags::GLOBAL, 'g'),
    (PatternFlags::KEEP_POS, 'c'),
    (PatternFlags::COMPILE_ONCE, 'o'),
    (PatternFlags::KEEP_COPY, 'p'),
    (PatternFlags::RETURN_COPY, 'r'),
];

pub fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

pub fn constant(constant: &Constant) -> (String, Level) {
    let text = match constant {
        Constant::Undef => return ("undef".into(), Level::NamedUnary),
        Constant::Bool(truth) => return (format!("!{}", u8::from(!truth)), Level::Prefix),
        Constant::Int(number) => format!("{number}"),
        Constant::Uint(number) => format!("{number}"),
        Constant::Float(number) if number.is_infinite() => if *number < 0.0 { "-1e999" } else { "1e999" }.into(),
        Constant::Float(number) => format!("{number:?}"),
        Constant::VString { literal, .. } => String::from_utf8_lossy(&literal.bytes).into(),
        Constant::Str(text) if text.bytes.iter().all(|byte| matches!(byte, b' '..=b'~')) => {
            format!("'{}'", String::from_utf8_lossy(&text.bytes).replace('\\', "\\\\").replace('\'', "\\'"))
        }
        Constant::Str(text) => format!("\"{}\"", escaped(text)),
    };
    let level = if text.starts_with('-') { Level::Prefix } else { Level::Term };
    (text, level)
}

/// A character that cannot stand for itself.
fn code_point(code: u64, is_utf8: bool) -> String {
    match code {
        9 => "\\t".into(),
        10 => "\\n".into(),
        13 => "\\r".into(),
        0x80..0x100 if is_utf8 => format!("\\N{{U+{code:x}}}"),
        _ => format!("\\x{{{code:x}}}"),
    }
}

/// What goes between double quotes.
fn escaped(text: &Text) -> String {
    let spell = |code| match u8::try_from(code) {
        Ok(byte @ (b'\\' | b'"' | b'$' | b'@')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        _ => code_point(code, text.utf8),
    };
    utf8::chars(&text.bytes, text.utf8).map(spell).collect()
}

/// The source of a pattern, whose backslashes are still in it.
fn pattern_source(text: &Text) -> String {
    let spell = |code| match u8::try_from(code) {
        Ok(b'\n') => LITERAL_NEWLINE.into(),
        Ok(byte @ (b'\t' | b' '..=b'~')) => char::from(byte).into(),
        _ => code_point(code, text.utf8),
    };
    utf8::chars(&text.bytes, text.utf8).map(spell).collect()
}

pub fn transliteration(search: &[(u64, u64)], replacement: &[(u64, u64)], flags: TransFlags) -> String {
    let spell = |code| match u8::try_from(code) {
        Ok(byte @ (b'\\' | b'-' | b'/')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        _ => code_point(code, false),
    };
    let range = |&(first, last): &(u64, u64)| {
        if first == last { spell(first) } else { format!("{}-{}", spell(first), spell(last)) }
    };
    let [search, replacement]: [String; 2] = [search, replacement].map(|ranges| ranges.iter().map(range).collect());
    let letters =
        "cdsr".chars().zip([TransFlags::COMPLEMENT, TransFlags::DELETE, TransFlags::SQUEEZE, TransFlags::RETURN_COPY]);
    format!(
        "tr/{search}/{replacement}/{}",
        letters.filter(|(_, flag)| flags.contains(*flag)).map(|(letter, _)| letter).collect::<String>()
    )
}

/// `bodies` between delimiters that none of them holds.
fn delimited(bodies: &[&str]) -> String {
    match "/|!#,~^%`;=".chars().find(|&delimiter| bodies.iter().all(|body| !body.contains(delimiter))) {
        Some(delimiter) => {
            bodies.iter().fold(delimiter.into(), |text: String, body| format!("{text}{body}{delimiter}"))
        }
        None => bodies.iter().map(|body| format!("{{{body}}}")).collect(),
    }
}

/// A piece of a string or a pattern.
enum Piece<'a> {
    Literal(String),
    Value(&'a Expr),
}

impl Deparser<'_> {
    pub fn string(&mut self, parts: &[Expr]) -> String {
        let body = self.string_body(parts);
        let has_quote = body.replace("\\\\", "").replace("\\\"", "").contains('"');
        if has_quote { format!("qq{}", delimited(&[&body])) } else { format!("\"{body}\"") }
    }

    fn string_body(&mut self, parts: &[Expr]) -> String {
        let piece = |part| {
            if let &Expr::Const(Constant::Str(ref text)) = part {
                Piece::Literal(escaped(text))
            } else {
                Piece::Value(part)
            }
        };
        self.interpolation(parts.iter().map(piece).collect(), "\\")
    }

    /// Works from the end, since how a variable is written depends on what follows it. `barrier` keeps a bracket
    /// from being read as a subscript.
    fn interpolation(&mut self, pieces: Vec<Piece>, barrier: &str) -> String {
        pieces.into_iter().rev().fold(String::new(), |after, piece| match piece {
            Piece::Literal(text) => text + &after,
            Piece::Value(expr) => {
                let would_subscript =
                    ["[", "{", "->[", "->{", "->@", "->$"].iter().any(|start| after.starts_with(start));
                // In a pattern, a brace and a digit start a count.
                let is_count = barrier != "\\"
                    && after.strip_prefix('{').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
                let after = if would_subscript && !is_count { format!("{barrier}{after}") } else { after };
                self.interpolated(expr, &after) + &after
            }
        })
    }

    fn interpolated(&mut self, expr: &Expr, after: &str) -> String {
        let would_lengthen = after.starts_with(|next: char| next.is_alphanumeric() || next == '_' || next == '\'')
            || after.starts_with("::");
        let (text, is_subscripted) = match expr {
            Expr::Builtin(Op::Join | Op::PatternJoin, args)
                if let [Expr::Global(Sigil::Scalar, separator), list] = &args[..]
                    && self.trees.glob_name(*separator) == "main::\"" =>
            {
                let (text, is_slice) = (self.expression(list, Level::Assign), matches!(list, Expr::Slice { .. }));
                let is_named = text.starts_with('@') && (is_slice || sigil_of(list) == Some(Sigil::Array));
                if !is_named || (would_lengthen && text.starts_with("@$")) {
                    return format!("@{{[{text}]}}");
                }
                (text, is_slice)
            }
            Expr::Element { .. } | Expr::LastIndex(_) => {
                (self.expression(expr, Level::Term), matches!(expr, Expr::Element { .. }))
            }
            _ => (self.as_scalar_variable(expr), false),
        };
        let (sigil, name) = text.split_at(1);
        let is_name = !is_subscripted && name.split("::").all(|part| is_word(part) || part.parse::<u32>().is_ok());
        let starts_well = name.starts_with(|first: char| first.is_alphanumeric() || "_${#&+".contains(first));
        let ends_well = !would_lengthen || text.ends_with([']', '}']);
        match () {
            () if starts_well && ends_well && text.starts_with(['$', '@']) && !text.contains("()") => text,
            () if starts_well && ends_well && text.starts_with("${") => text,
            () if is_name => format!("{sigil}{{{name}}}"),
            () if sigil == "@" => format!("@{{[{text}]}}"),
            () => format!("${{\\scalar({text})}}"),
        }
    }

    fn pattern_body(&mut self, pattern: &Pattern) -> String {
        let piece = |part| match part {
            &PatternPart::Literal(ref text) | &PatternPart::Code(ref text, _) => Piece::Literal(pattern_source(text)),
            PatternPart::Interpolated(expr) => Piece::Value(expr),
        };
        self.interpolation(pattern.parts.iter().map(piece).collect(), "(?:)")
    }

    fn modifiers(&self, mut flags: PatternFlags) -> String {
        flags.set(
            PatternFlags::UNICODE,
            flags.contains(PatternFlags::UNICODE) && !self.hints.features.contains(Features::UNICODE_STRINGS),
        );
        MODIFIERS.iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, letter)| letter).collect()
    }

    pub fn pattern(&mut self, operator: &str, pattern: &Pattern) -> String {
        let (body, modifiers) = (self.pattern_body(pattern), self.modifiers(pattern.flags));
        let unescaped = body.replace("\\\\", "").replace("\\$", "").replace("\\@", "");
        let names_variable =
            unescaped.as_bytes().windows(2).any(|pair| matches!(pair[0], b'$' | b'@') && pair[1].is_ascii_alphabetic());
        let quoted = match &pattern.parts[..] {
            _ if pattern.flags.contains(PatternFlags::MATCH_ONCE) => format!("?{body}?"),
            [PatternPart::Literal(_)] if names_variable => format!("'{}'", body.replace('\'', "\\'")),
            _ => delimited(&[&body]),
        };
        format!("{}{quoted}{modifiers}", if operator == "m" && quoted.starts_with('/') { "" } else { operator })
    }

    pub fn substitution(&mut self, pattern: &Pattern, mut replacement: &Expr) -> String {
        let (search, mut modifiers) = (self.pattern_body(pattern), self.modifiers(pattern.flags));
        while let Expr::EvalString { source, .. } = replacement {
            (replacement, modifiers) = (source, modifiers + "e");
        }
        let text = match replacement {
            Expr::Do(block) => {
                modifiers += "e";
                let block = self.inline_block(block);
                block[1..block.len() - 1].into()
            }
            Expr::Interpolate(parts) => self.string_body(parts),
            other => self.string_body(core::slice::from_ref(other)),
        };
        format!("s{}{modifiers}", delimited(&[&search, &text]))
    }
}
