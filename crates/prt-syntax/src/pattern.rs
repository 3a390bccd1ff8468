//! `m//`, `qr//`, `s///` and `tr///` (perlop, "Regexp Quote-Like Operators").

use crate::interpolate::Quoting;
use crate::parser::{Parsed, Parser};
use crate::quote::{Quoted, closer};
use crate::tree::{Expr, Pattern, PatternPart};
use alloc::{boxed::Box, format, string::String, vec, vec::Vec};
use prt_bytecode::{Constant, Features, HintBits, PatternFlags, Text, TransFlags};

const CHARSETS: &[u8] = b"adlu";

/// The flag for a modifier that any pattern takes, after those in `earlier`.
fn modifier(letter: u8, earlier: PatternFlags) -> Option<PatternFlags> {
    Some(match letter {
        b'm' => PatternFlags::MULTILINE,
        b's' => PatternFlags::DOT_ALL,
        b'i' => PatternFlags::IGNORE_CASE,
        b'x' if earlier.contains(PatternFlags::EXTENDED) => PatternFlags::EXTENDED_MORE,
        b'x' => PatternFlags::EXTENDED,
        b'n' => PatternFlags::NO_CAPTURE,
        b'a' if earlier.contains(PatternFlags::ASCII) => PatternFlags::ASCII_STRICT,
        b'a' => PatternFlags::ASCII,
        b'u' => PatternFlags::UNICODE,
        b'l' => PatternFlags::LOCALE,
        b'o' => PatternFlags::COMPILE_ONCE,
        b'p' => PatternFlags::KEEP_COPY,
        b'd' => PatternFlags::empty(),
        _ => return None,
    })
}

/// Only the code blocks of a `qr//` show as subs.
fn with_inline_blocks(mut pattern: Pattern) -> Pattern {
    for part in &mut pattern.parts {
        if let PatternPart::Code(_, sub) = part {
            sub.name = prt_bytecode::PATTERN_BLOCK.into();
        }
    }
    pattern
}

impl<'a> Parser<'a> {
    fn default_flags(&self, has_charset: bool) -> PatternFlags {
        let letters = self.world.default_modifiers();
        let wanted = letters.iter().filter(|letter| !has_charset || !CHARSETS.contains(letter));
        let flags = wanted.fold(PatternFlags::empty(), |flags, &letter| {
            flags | if letter == b'!' { PatternFlags::STRICT } else { modifier(letter, flags).unwrap_or(flags) }
        });
        let has_charset = has_charset || letters.iter().any(|letter| CHARSETS.contains(letter));
        match has_charset {
            false if self.hint(HintBits::LOCALE) => flags | PatternFlags::LOCALE,
            false if self.feature(Features::UNICODE_STRINGS) && !self.hint(HintBits::BYTES) => {
                flags | PatternFlags::UNICODE
            }
            _ => flags,
        }
    }

    /// The pattern that the value of `expr` is.
    pub fn expression_pattern(&mut self, expr: Expr, flags: PatternFlags) -> Parsed<Pattern> {
        let part = match expr {
            Expr::Const(Constant::Str(text)) => PatternPart::Literal(text),
            _ if crate::nodes::is_list_target(&expr) => {
                PatternPart::Interpolated(crate::nodes::unary(crate::tree::UnaryOp::Scalar, expr))
            }
            _ => PatternPart::Interpolated(expr),
        };
        let line = self.src.line();
        self.checked_pattern(vec![part], flags | self.default_flags(false), line)
    }

    fn checked_pattern(&mut self, parts: Vec<PatternPart>, flags: PatternFlags, line: u32) -> Parsed<Pattern> {
        let has_opener = |text: &Text| text.bytes.windows(2).any(|pair| matches!(pair, b"?{" | b"*{"));
        let may_gain_code = parts.iter().any(|part| !matches!(part, PatternPart::Literal(text) if !has_opener(text)));
        let evaluator = (may_gain_code && self.hint(HintBits::RE_EVAL))
            .then(|| self.inside(b"{ CORE::eval $_[0] }", line, |parser| parser.block_sub()))
            .transpose()?;
        if let ([PatternPart::Literal(source)], None) = (&parts[..], &evaluator)
            && self.state.complaints.is_empty()
        {
            self.world.check_pattern(source, flags, self.src.file, line)?;
        }
        Ok(Pattern { parts, evaluator, flags })
    }

    /// The modifiers here, and how many of them are `e`. Those in `extra` are allowed beside the ones of `qr`.
    fn modifiers(&mut self, extra: &[u8]) -> Parsed<(PatternFlags, usize)> {
        let letters = self.src.take_while(|byte| byte.is_ascii_alphabetic());
        let mut flags = PatternFlags::empty();
        for &letter in letters {
            let flag = match letter {
                _ if let Some(flag) = modifier(letter, flags) => flag,
                _ if !extra.contains(&letter) => {
                    self.complain_in_line(&format!("Unknown regexp modifier \"/{}\"", char::from(letter)))?;
                    continue;
                }
                b'g' => PatternFlags::GLOBAL,
                b'c' => PatternFlags::KEEP_POS,
                b'r' => PatternFlags::RETURN_COPY,
                _ => continue,
            };
            flags |= flag;
        }
        let mut charsets = letters.iter().filter(|letter| CHARSETS.contains(letter)).map(|&letter| char::from(letter));
        let first = charsets.next();
        if let Some(first) = first
            && let Some(other) = charsets.find(|&other| other != first)
        {
            self.complain_near(&format!("Regexp modifiers \"/{first}\" and \"/{other}\" are mutually exclusive"))?;
        }
        let count = letters.iter().filter(|&&letter| Some(char::from(letter)) == first).count();
        match first {
            Some('a') if count > 2 => self.complain_near("Regexp modifier \"/a\" may appear a maximum of twice")?,
            Some(letter @ ('d' | 'l' | 'u')) if count > 1 => {
                self.complain_near(&format!("Regexp modifier \"/{letter}\" may not appear twice"))?
            }
            _ => {}
        }
        if flags.contains(PatternFlags::KEEP_POS) && extra.contains(&b'e') {
            self.warn("regexp", "Use of /c modifier is meaningless in s///")?;
        } else if flags.contains(PatternFlags::KEEP_POS) && !flags.contains(PatternFlags::GLOBAL) {
            self.warn("regexp", "Use of /c modifier is meaningless without /g")?;
        }
        flags |= self.default_flags(first.is_some());
        Ok((flags, letters.iter().filter(|&&letter| letter == b'e').count()))
    }

    fn pattern(&mut self, quoted: Quoted, flags: PatternFlags) -> Parsed<Pattern> {
        let line = self.src.line_at(quoted.start);
        let quoting =
            Quoting::Pattern { extended: flags.contains(PatternFlags::EXTENDED), interpolates: quoted.open != b'\'' };
        // A bracket keeps its backslash, which makes it a literal to the regex engine too.
        let is_plain = quoted.open == b'\'';
        let text = if closer(quoted.open) == quoted.open { quoted.unprotected() } else { quoted.text };
        let mut parts = self.inside(&text, line, |parser| parser.parts(quoting))?;
        if self.hint(HintBits::OVERLOAD_PATTERN) {
            parts = self.overloaded_pattern(parts, if is_plain { "q" } else { "qq" })?;
        }
        if parts.is_empty() {
            parts.push(PatternPart::Literal("".into()));
        }
        self.checked_pattern(parts, flags, line)
    }

    #[inline(never)]
    pub fn match_or_quote(&mut self, is_quote: bool) -> Parsed<Expr> {
        let quoted = self.quoted(Some("Search pattern not terminated"))?;
        let (mut flags, _) = self.modifiers(if is_quote { b"" } else { b"gc" })?;
        flags.set(PatternFlags::MATCH_ONCE, quoted.open == b'?' && !is_quote);
        let pattern = self.pattern(quoted, flags)?;
        Ok(if is_quote {
            Expr::QuotePattern(pattern)
        } else {
            Expr::Match { target: Box::new(self.topic()), pattern: with_inline_blocks(pattern) }
        })
    }

    /// Both halves of `s///` or `tr///`, which messages call `operation`.
    fn halves(&mut self, operation: &str) -> Parsed<(Quoted<'a>, Quoted<'a>)> {
        let unterminated = |half| [operation, half, "not terminated"].join(" ");
        let width = self.src.delimiter_width();
        let first = self.quoted(Some(&unterminated("pattern")))?;
        if closer(first.open) == first.open {
            self.src.pos -= width;
        } else {
            self.src.skip_to_delimiter();
        }
        Ok((first, self.quoted(Some(&unterminated("replacement")))?))
    }

    #[inline(never)]
    pub fn substitution(&mut self) -> Parsed<Expr> {
        let (search, replacement) = self.halves("Substitution")?;
        let (flags, evaluations) = self.modifiers(b"gcer")?;
        let pattern = with_inline_blocks(self.pattern(search, flags)?);
        let line = self.src.line_at(replacement.start);
        let mut replacement = if evaluations > 0 {
            let code = replacement.unprotected();
            Expr::Do(self.inside(&code, line, |parser| parser.scoped(Parser::statements_to_end))?)
        } else if replacement.open == b'\'' {
            self.plain_string(&replacement.verbatim())
        } else {
            self.interpolated_as(Quoting::Replacement, &replacement.unprotected(), line)?
        };
        for _ in 1..evaluations {
            self.lengthen_chain()?;
            let visible = self.state.scopes.visible();
            replacement = Expr::EvalString { source: Box::new(replacement), visible, bytes: false };
        }
        Ok(Expr::Substitute { target: Box::new(self.topic()), pattern, replacement: Box::new(replacement) })
    }

    #[inline(never)]
    pub fn transliteration(&mut self) -> Parsed<Expr> {
        let (search, replacement) = self.halves("Transliteration")?;
        let flag = |letter| match letter {
            b'c' => TransFlags::COMPLEMENT,
            b'd' => TransFlags::DELETE,
            b's' => TransFlags::SQUEEZE,
            _ => TransFlags::RETURN_COPY,
        };
        let flags: TransFlags =
            self.src.take_while(|letter| b"cdsr".contains(&letter)).iter().copied().map(flag).collect();
        let (search, replacement) = (self.character_list(search)?, self.character_list(replacement)?);
        let [found, given] = [&search, &replacement]
            .map(|ranges| ranges.iter().map(|&(first, last)| u128::from(last - first) + 1).sum::<u128>());
        match flags {
            _ if flags.contains(TransFlags::COMPLEMENT) => {}
            _ if given > found => self.warn("misc", "Replacement list is longer than search list")?,
            _ if given == found && given > 0 && flags.contains(TransFlags::DELETE) => {
                self.warn("misc", "Useless use of /d modifier in transliteration operator")?
            }
            _ => {}
        }
        Ok(Expr::Transliterate { target: Box::new(self.topic()), search, replacement, flags })
    }

    fn character_list(&mut self, quoted: Quoted) -> Parsed<Vec<(u64, u64)>> {
        let line = self.src.line_at(quoted.start);
        if quoted.open == b'\'' {
            let (text, is_utf8) = (quoted.verbatim(), self.src.utf8);
            return Ok(prt_bytecode::utf8::chars(&text, is_utf8).map(|code| (code, code)).collect());
        }
        self.inside(&quoted.unprotected(), line, |parser| parser.character_ranges())
    }

    fn character_ranges(&mut self) -> Parsed<Vec<(u64, u64)>> {
        let mut ranges = Vec::new();
        while !self.src.at_end() {
            let first = self.listed_character()?;
            let is_range = self.src.rest().len() > 1 && self.src.take("-");
            let last = if is_range { self.listed_character()? } else { first };
            if last < first {
                let (first, last) = (shown(first), shown(last));
                return Err(self.fatal(&format!("Invalid range \"{first}-{last}\" in transliteration operator")));
            } else if is_range && self.src.rest().len() > 1 && self.src.peek() == b'-' {
                return Err(self.fatal("Ambiguous range in transliteration operator"));
            }
            ranges.push((first, last));
        }
        Ok(ranges)
    }

    fn listed_character(&mut self) -> Parsed<u64> {
        if self.src.looking_at("\\N") {
            let (start, text) = (self.src.pos, self.named_characters("string")?);
            let mut codes = prt_bytecode::utf8::chars(&text.bytes, text.utf8);
            return match (codes.next(), codes.next()) {
                (Some(code), None) => Ok(code),
                _ => {
                    let escape = self.src.since(start);
                    Err(self.fatal(&format!("{escape} must not be a named sequence in transliteration operator")))
                }
            };
        }
        if self.src.peek() == b'\\' { self.escape() } else { Ok(self.source_character()) }
    }
}

fn shown(code: u64) -> String {
    match u8::try_from(code) {
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        _ => format!("\\x{{{code:04X}}}"),
    }
}
