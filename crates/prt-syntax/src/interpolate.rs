//! The inside of a double-quoted string or a pattern: literal text, variables, and `\U` and its kin.

use crate::cursor::{is_space, is_word_byte};
use crate::nodes::sigil_of;
use crate::parser::{Parsed, Parser};
use crate::subscript::Place;
use crate::text::{TextExt, source_text};
use crate::tree::{Expr, PatternPart, StatementKind};
use alloc::{format, vec, vec::Vec};
use core::mem;
use prt_bytecode::{Constant, Op, Sigil, Text, utf8};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    String,
    /// The right side of `s///`, where `\1` means `$1`.
    Replacement,
    /// Backslashes stay for the regex engine. With `extended`, `#` starts a comment.
    Pattern {
        extended: bool,
        interpolates: bool,
    },
}

/// How many `\U`, `\Q` and the like may be open at once.
const MAX_OPEN_CASES: usize = 100;

/// The parts read so far.
#[derive(Default)]
struct Parts {
    done: Vec<PatternPart>,
    literal: Text,
    /// Each case change that is open, and where in `done` it starts.
    cases: Vec<(Op, usize)>,
}

impl Parts {
    fn flush(&mut self) {
        if !self.literal.bytes.is_empty() {
            self.done.push(PatternPart::Literal(mem::take(&mut self.literal)));
        }
    }

    fn push(&mut self, part: PatternPart) {
        self.flush();
        self.done.push(part);
    }

    fn open_case(&mut self, op: Op) {
        let is_whole_case = |op| matches!(op, Op::Lc | Op::Uc | Op::Fc);
        while is_whole_case(op) && self.cases.iter().any(|&(open, _)| is_whole_case(open)) {
            self.close_case();
        }
        self.flush();
        self.cases.push((op, self.done.len()));
    }

    fn close_case(&mut self) -> Option<Op> {
        let (op, start) = self.cases.pop()?;
        self.flush();
        let operand = joined(self.done.split_off(start));
        self.done.push(PatternPart::Interpolated(Expr::Builtin(op, vec![operand])));
        Some(op)
    }

    /// `\E` ends the innermost change that needs ending, and any `\u` or `\l` within it.
    fn end_case(&mut self) {
        while matches!(self.close_case(), Some(Op::Lcfirst | Op::Ucfirst)) {}
    }

    fn finish(mut self) -> Vec<PatternPart> {
        while self.close_case().is_some() {}
        self.flush();
        self.done
    }
}

/// The string that `parts` make.
fn joined(parts: Vec<PatternPart>) -> Expr {
    let as_expr = |part| match part {
        PatternPart::Literal(text) | PatternPart::Code(text, _) => Expr::Const(Constant::Str(text)),
        PatternPart::Interpolated(expr) => expr,
    };
    match <[PatternPart; 1]>::try_from(parts) {
        Ok([only @ PatternPart::Literal(_)]) => as_expr(only),
        Ok([only]) => Expr::Interpolate(vec![as_expr(only)]),
        Err(parts) if parts.is_empty() => Expr::Const(Constant::Str(Text::default())),
        Err(parts) => Expr::Interpolate(parts.into_iter().map(as_expr).collect()),
    }
}

fn case_op(letter: u8) -> Option<Op> {
    Some(match letter {
        b'L' => Op::Lc,
        b'U' => Op::Uc,
        b'F' => Op::Fc,
        b'Q' => Op::Quotemeta,
        b'l' => Op::Lcfirst,
        b'u' => Op::Ucfirst,
        _ => return None,
    })
}

impl Parser<'_> {
    /// The value of a double-quoted `text` that starts on `line`.
    pub fn interpolated(&mut self, text: &[u8], line: u32) -> Parsed<Expr> {
        self.interpolated_as(Quoting::String, text, line)
    }

    pub fn interpolated_as(&mut self, quoting: Quoting, text: &[u8], line: u32) -> Parsed<Expr> {
        if memchr::memchr3(b'$', b'@', b'\\', text).is_none() {
            return Ok(self.plain_string(text));
        }
        self.inside(text, line, |parser| parser.parts(quoting)).map(joined)
    }

    /// Reads all of this parser's text.
    pub fn parts(&mut self, quoting: Quoting) -> Parsed<Vec<PatternPart>> {
        let mut parts = Parts::default();
        let (place, extended, interpolates) = match quoting {
            Quoting::Pattern { extended, interpolates } => (Place::Pattern, extended, interpolates),
            _ => (Place::String, false, true),
        };
        let mut in_class = false;
        while !self.src.at_end() {
            let start = self.src.pos;
            match self.src.peek() {
                b'\\' if interpolates && self.backslash(quoting, &mut parts)? => continue,
                b'\\' if interpolates && self.character_name_starts() => {
                    self.push_numbered_name(&mut parts.literal)?;
                    continue;
                }
                b'\\' => self.skip_pattern_escape(),
                b'$' | b'@' if interpolates && self.variable_starts(place)? => {
                    parts.push(PatternPart::Interpolated(self.interpolated_variable(place)?));
                    continue;
                }
                b'(' if place == Place::Pattern && !in_class && parts.cases.is_empty() && self.code_starts() => {
                    parts.push(self.pattern_code()?);
                    continue;
                }
                b'(' if place == Place::Pattern && !in_class && self.src.looking_at("(?#") => {
                    self.src.take_while(|byte| byte != b')');
                }
                b'#' if extended && !in_class => self.src.pos = self.src.line_end(),
                first => {
                    in_class = first == b'[' || (in_class && first != b']');
                    self.src.pos += 1;
                    self.src.take_while(|byte| !matches!(byte, b'\\' | b'$' | b'@' | b'(' | b'#' | b'[' | b']'));
                }
            }
            parts.literal.push_source(&self.src.text[start..self.src.pos], self.src.utf8);
        }
        Ok(parts.finish())
    }

    /// Steps over an escape that the regex engine reads.
    fn skip_pattern_escape(&mut self) {
        self.src.pos += match self.src.rest() {
            [_, b'c', b'@' | b'[' | b']', ..] => 3,
            [_, 0..=127, ..] => 2,
            _ => 1,
        };
    }

    /// Whether `\N{name}` is here, and not a number or a quantified `\N`.
    fn character_name_starts(&self) -> bool {
        let Some(rest) = self.src.rest().strip_prefix(b"\\N{") else { return false };
        let name = rest.split(|&byte| byte == b'}').next().unwrap_or(rest).trim_ascii();
        let is_quantifier =
            name.iter().any(u8::is_ascii_digit) && name.iter().all(|byte| b"0123456789, \t".contains(byte));
        !is_quantifier && !name.starts_with(b"U+")
    }

    /// Names are lexical, so a pattern holds the numbers that they have here.
    #[cold]
    fn push_numbered_name(&mut self, literal: &mut Text) -> Parsed<()> {
        let text = self.named_characters("pattern")?;
        let numbers: Vec<_> = utf8::chars(&text.bytes, text.utf8).map(|code| format!("{code:02X}")).collect();
        literal.push_source(
            format!("\\N{{U+{}}}", if numbers.is_empty() { "_".into() } else { numbers.join(".") }).as_bytes(),
            false,
        );
        Ok(())
    }

    /// Reads the escape here, unless it is one to keep for the regex engine.
    #[inline(never)]
    fn backslash(&mut self, quoting: Quoting, parts: &mut Parts) -> Parsed<bool> {
        let letter = self.src.at(1);
        if let Some(op) = case_op(letter) {
            self.src.pos += 2;
            // `\L\u` means `\u\L`.
            if op == Op::Lc && self.src.take("\\u") {
                parts.open_case(Op::Ucfirst);
            } else if op == Op::Uc && self.src.take("\\l") {
                parts.open_case(Op::Lcfirst);
            }
            parts.open_case(op);
            if parts.cases.len() > MAX_OPEN_CASES {
                return Err(self.fatal("Too many case changes are open at once"));
            }
        } else if self.src.take("\\E") {
            parts.end_case();
        } else if matches!(quoting, Quoting::Pattern { .. }) {
            return Ok(false);
        } else if quoting == Quoting::Replacement && matches!(letter, b'1'..=b'9') && !self.src.at(2).is_ascii_digit() {
            self.warn("syntax", &format!("\\{0} better written as ${0}", char::from(letter)))?;
            self.src.pos += 2;
            parts.push(PatternPart::Interpolated(Expr::Capture((letter - b'0').into())));
        } else {
            self.push_escape(&mut parts.literal)?;
        }
        Ok(true)
    }

    /// Whether the `$` or `@` here starts a variable.
    fn variable_starts(&mut self, place: Place) -> Parsed<bool> {
        let (second, is_last) = (self.src.at(1), self.src.rest().len() == 1);
        Ok(match (self.src.peek(), place) {
            (b'@', _) => {
                let is_match_offsets = matches!(second, b'+' | b'-') && place == Place::String;
                let is_named = is_word_byte(second) || self.src.word_starts(1);
                is_named || matches!(second, b'{' | b'$' | b':' | b'\'') || is_match_offsets
            }
            (_, Place::Pattern) if is_last || is_space(second) || matches!(second, b'(' | b')' | b'|') => false,
            _ if is_last => return Err(self.fatal("Final $ should be \\$ or $name")),
            _ if is_space(second) => {
                self.src.rest()[1..].trim_ascii_start().first().is_some_and(|&byte| is_word_byte(byte) || byte == b'{')
            }
            _ => second.is_ascii_graphic() || self.src.word_starts(1),
        })
    }

    #[inline(never)]
    fn interpolated_variable(&mut self, place: Place) -> Parsed<Expr> {
        let mut variable = self.own_chain(|parser| parser.variable(place))?;
        if matches!(variable, Expr::Slice { .. }) || sigil_of(&variable) == Some(Sigil::Array) {
            variable = Expr::Builtin(Op::Join, vec![self.global(Sigil::Scalar, "\""), variable]);
        }
        Ok(variable)
    }

    fn code_starts(&self) -> bool {
        ["(?{", "(??{", "(*{"].into_iter().any(|opener| self.src.looking_at(opener))
    }

    #[inline(never)]
    fn pattern_code(&mut self) -> Parsed<PatternPart> {
        let start = self.src.pos;
        self.src.take_while(|byte| byte != b'{');
        let mut code = self.block_sub()?;
        // What the block has made `local` outlasts it.
        if memchr::memmem::find(&self.src.text[start..self.src.pos], b"local").is_some()
            && let Some(StatementKind::Expr(value)) = code.body.statements.last_mut().map(|last| &mut last.kind)
        {
            *value = Expr::Builtin(Op::KeepLocals, vec![mem::replace(value, crate::nodes::UNDEF)]);
        }
        if !self.src.take(")") {
            return Err(self.fatal("Sequence (?{...}) not terminated with ')'"));
        }
        Ok(PatternPart::Code(source_text(&self.src.text[start..self.src.pos], self.src.utf8), code))
    }
}
