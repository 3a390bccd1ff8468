//! Finds the end of a quote, and reads the simple ones (perlop, "Gory details of parsing quoted constructs").

use crate::SourceKind;
use crate::cursor::{Cursor, is_space};
use crate::parser::{Parsed, Parser};
use crate::text::source_text;
use crate::tree::Expr;
use alloc::{borrow::Cow, boxed::Box, format, vec::Vec};
use memchr::{memchr, memchr2, memchr3};
use prt_bytecode::{Constant, Features, Op, Sigil, utf8};

/// What stands between a quote's delimiters.
pub struct Quoted<'a> {
    pub text: Cow<'a, [u8]>,
    pub open: u8,
    /// Where the opening delimiter is.
    pub start: usize,
}

pub const fn closer(open: u8) -> u8 {
    match open {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        _ => open,
    }
}

/// Drops each backslash that stands before a byte which `is_escaped` picks.
pub fn unescaped<'a>(text: Cow<'a, [u8]>, is_escaped: impl Fn(u8) -> bool) -> Cow<'a, [u8]> {
    let (mut out, mut copied, mut pos) = (Vec::new(), 0, 0);
    while let Some(offset) = text.get(pos..).and_then(|rest| memchr(b'\\', rest)) {
        pos += offset + 2;
        if text.get(pos - 1).is_some_and(|&byte| is_escaped(byte)) {
            out.extend_from_slice(&text[copied..pos - 2]);
            copied = pos - 1;
        }
    }
    if copied == 0 {
        return text;
    }
    out.extend_from_slice(&text[copied..]);
    out.into()
}

/// Turns each CRLF into a newline.
pub fn with_plain_newlines(text: Cow<[u8]>) -> Cow<[u8]> {
    if memchr(b'\r', &text).is_none() {
        return text;
    }
    let is_kept = |&(index, &byte): &(usize, &u8)| byte != b'\r' || text.get(index + 1) != Some(&b'\n');
    text.iter().enumerate().filter(is_kept).map(|(_, &byte)| byte).collect()
}

impl<'a> Quoted<'a> {
    /// The text without the backslashes that only protect a delimiter.
    pub fn unprotected(self) -> Cow<'a, [u8]> {
        unescaped(self.text, |byte| byte == self.open || byte == closer(self.open))
    }

    /// The text as single quotes give it.
    pub fn verbatim(self) -> Cow<'a, [u8]> {
        unescaped(self.text, |byte| byte == b'\\' || byte == self.open || byte == closer(self.open))
    }
}

impl<'a> Cursor<'a> {
    /// A `#` right after `q` is its delimiter, but after a space it starts a comment.
    pub fn skip_to_delimiter(&mut self) {
        if is_space(self.peek()) {
            self.next();
        }
    }

    /// How many bytes the character here takes.
    pub fn delimiter_width(&self) -> usize {
        utf8::decode(self.rest()).filter(|_| self.utf8).map_or(1, |(_, width)| width)
    }

    /// Like [`Self::delimited`], for a delimiter of several bytes.
    #[cold]
    fn widely_delimited(&mut self, width: usize) -> Option<Quoted<'a>> {
        let (delimiter, mut rest) = self.rest().split_at(width);
        let mut text = Vec::new();
        while !rest.starts_with(delimiter) {
            let (kept, length) = match rest {
                [b'\\', escaped @ ..] if escaped.starts_with(delimiter) => (delimiter, 1 + width),
                [b'\\', _, ..] => (&rest[..2], 2),
                _ => (rest.get(..1)?, 1),
            };
            text.extend_from_slice(kept);
            rest = &rest[length..];
        }
        let start = core::mem::replace(&mut self.pos, self.text.len() - rest.len() + width);
        // No UTF-8 that a backslash could protect starts with this byte.
        Some(Quoted { text: text.into(), open: 0xC0, start })
    }

    /// Reads from the delimiter here to its partner. Without one, the cursor stays.
    pub fn delimited(&mut self) -> Option<Quoted<'a>> {
        let (start, open) = (self.pos, *self.text.get(self.pos)?);
        let close = closer(open);
        let (mut pos, mut depth, mut gap) = (start + 1, 0usize, None);
        let end = loop {
            let rest = self.text.get(pos..)?;
            let found = if open == close { memchr2(close, b'\\', rest) } else { memchr3(open, close, b'\\', rest) };
            let found = pos + found?;
            if gap.is_none() && (start..found).contains(&self.gap.newline) {
                (gap, pos) = (Some(self.gap), self.gap.resume);
                continue;
            }
            pos = found + 1;
            match self.text[found] {
                byte if byte == close && depth == 0 => break found,
                byte if byte == close => depth -= 1,
                b'\\' => pos += 1,
                _ => depth += 1,
            }
        };
        self.pos = end + 1;
        let text = match gap {
            Some(gap) => [&self.text[start + 1..=gap.newline], &self.text[gap.resume..end]].concat().into(),
            None => self.text[start + 1..end].into(),
        };
        Some(Quoted { text, open, start })
    }
}

impl<'a> Parser<'a> {
    /// The quote whose delimiter is here. `unterminated` is the message if it never ends and is not a string.
    pub fn quoted(&mut self, unterminated: Option<&str>) -> Parsed<Quoted<'a>> {
        let width = self.src.delimiter_width();
        if width > 1 && self.feature(Features::EXTRA_PAIRED_DELIMITERS) {
            return Err(self.unsupported("extra_paired_delimiters"));
        }
        let Some(mut quoted) = (if width > 1 { self.src.widely_delimited(width) } else { self.src.delimited() }) else {
            let close: Vec<u8> = self.src.rest().iter().take(width).map(|&byte| closer(byte)).collect();
            return Err(match unterminated {
                Some(message) => self.fatal(message),
                None => self.missing_terminator(&close),
            });
        };
        self.check_encoding(&quoted.text)?;
        if self.state.kind != SourceKind::Eval {
            quoted.text = with_plain_newlines(quoted.text);
        }
        Ok(quoted)
    }

    pub fn check_encoding(&mut self, text: &[u8]) -> Parsed<()> {
        if self.src.utf8 && !text.is_ascii() && !utf8::is_well_formed(text) {
            return Err(self.fatal("Malformed UTF-8 character (fatal)"));
        }
        Ok(())
    }

    #[cold]
    pub fn missing_terminator(&mut self, terminator: &[u8]) -> Box<crate::Error> {
        let mark = if terminator.contains(&b'"') { '\'' } else { '"' };
        let terminator = alloc::string::String::from_utf8_lossy(terminator);
        self.fatal(&format!("Can't find string terminator {mark}{terminator}{mark} anywhere before EOF"))
    }

    pub fn plain_string(&self, text: &[u8]) -> Expr {
        Expr::Const(Constant::Str(source_text(text, self.src.utf8)))
    }

    /// The quote after `word`, which was just read.
    pub fn quote_word(&mut self, word: &str) -> Parsed<Expr> {
        self.src.skip_to_delimiter();
        self.quote_like(word)
    }

    /// The quote whose delimiter is here, of the kind that `word` names.
    #[inline(never)]
    pub fn quote_like(&mut self, word: &str) -> Parsed<Expr> {
        match word {
            "m" | "qr" => return self.match_or_quote(word == "qr"),
            "s" => return self.substitution(),
            "tr" | "y" => return self.transliteration(),
            _ => {}
        }
        let quoted = self.quoted(None)?;
        let text = match (word, quoted.open) {
            ("qw", _) => {
                let text = quoted.verbatim();
                self.check_word_list(&text)?;
                let words = text.split(|&byte| is_space(byte)).filter(|word| !word.is_empty());
                return self.maybe_sliced(Expr::List(words.map(|word| self.plain_string(word)).collect()));
            }
            ("q", _) | ("qx", b'\'') => {
                let text = quoted.verbatim();
                self.string_literal(&text, self.plain_string(&text), "q")?
            }
            _ => {
                let line = self.src.line_at(quoted.start);
                let text = quoted.unprotected();
                let value = self.interpolated(&text, line)?;
                self.string_literal(&text, value, "qq")?
            }
        };
        Ok(if word == "qx" { self.overridable(Op::Backtick, "readpipe", text) } else { text })
    }

    /// `<$handle>`, `<HANDLE>`, `<>`, `<<>>` or `<*.glob>`.
    pub fn angle_brackets(&mut self) -> Parsed<Expr> {
        let mut ahead = self.src;
        ahead.pos += 1;
        let is_scalar = ahead.take("$");
        let name = ahead.name();
        let handle = if self.src.take("<<>>") {
            return Ok(Expr::Builtin(Op::ReadNamedFiles, alloc::vec::Vec::new()));
        } else if self.src.take("<>") {
            self.global(Sigil::Glob, "ARGV")
        } else if !name.is_empty() && ahead.take(">") {
            self.src = ahead;
            if is_scalar { self.resolve(Sigil::Scalar, name) } else { self.handle(name) }?
        } else {
            let (start, line) = (self.src.pos + 1, self.src.line());
            let Some(length) = memchr(b'>', &self.src.text[start..self.src.line_end()]) else {
                return Err(self.fatal("Unterminated <> operator"));
            };
            self.src.pos = start + length + 1;
            let pattern = self.interpolated(&self.src.text[start..start + length], line)?;
            return Ok(self.overridable(Op::Glob, "glob", pattern));
        };
        Ok(self.overridable(Op::Readline, "readline", handle))
    }
}
