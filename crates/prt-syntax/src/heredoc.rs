//! Here-documents (perlop, `<<EOF`).
//!
//! The body is read when its marker is, and leaves a [`Gap`] that the cursor jumps at the end of the marker's line.

use crate::cursor::{Cursor, Gap, is_word_byte};
use crate::parser::{Parsed, Parser};
use crate::quote::{unescaped, with_plain_newlines};
use crate::tree::Expr;
use alloc::{borrow::Cow, format, vec::Vec};
use prt_bytecode::Op;

struct Body<'a> {
    text: &'a [u8],
    line: u32,
    /// The white space before the terminator.
    indent: &'a [u8],
}

fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

impl<'a> Cursor<'a> {
    /// Takes the lines before `terminator` that follow this line and its earlier here-documents.
    fn take_body(&mut self, terminator: &[u8], indented: bool) -> Option<Body<'a>> {
        let newline = self.line_end();
        let start = if self.gap.newline == newline { self.gap.resume } else { newline + 1 };
        let mut end = start;
        for line in self.text.get(start..)?.split_inclusive(|&byte| byte == b'\n') {
            let content = line.strip_suffix(b"\n").unwrap_or(line);
            if let Some(indent) = content.strip_suffix(b"\r").unwrap_or(content).strip_suffix(terminator)
                && (indent.is_empty() || (indented && indent.iter().copied().all(is_blank)))
            {
                self.gap = Gap { newline, resume: end + line.len() };
                return Some(Body { text: &self.text[start..end], line: self.line_at(start), indent });
            }
            end += line.len();
        }
        None
    }
}

impl Parser<'_> {
    /// The here-document whose `<<` is here.
    #[inline(never)]
    pub fn heredoc(&mut self) -> Parsed<Expr> {
        self.src.pos += "<<".len();
        let indented = self.src.take("~");
        let (terminator, quote) = if self.src.take("\\") {
            (self.src.take_while(is_word_byte).into(), b'\'')
        } else if self.src.word_starts(0) {
            (self.src.word().as_bytes().into(), b'"')
        } else if is_word_byte(self.src.peek()) {
            (self.src.take_while(is_word_byte).into(), b'"')
        } else {
            self.src.take_while(is_blank);
            if !matches!(self.src.peek(), b'"' | b'\'' | b'`') {
                return Err(self.fatal("Use of bare << to mean <<\"\" is forbidden"));
            }
            let quoted = self.quoted(Some("Unterminated delimiter for here document"))?;
            (unescaped(quoted.text, |byte| byte == quoted.open), quoted.open)
        };
        let is_last_line = self.src.line_end() == self.src.text.len();
        let source = self.host.as_mut().filter(|_| is_last_line).unwrap_or(&mut self.src);
        let Some(body) = source.take_body(&terminator, indented) else {
            return Err(self.missing_terminator(&terminator));
        };
        self.check_encoding(body.text)?;
        let text = self.unindented(with_plain_newlines(body.text.into()), body.indent)?;
        let value = if quote == b'\'' { self.plain_string(&text) } else { self.interpolated(&text, body.line)? };
        Ok(if quote == b'`' { self.overridable(Op::Backtick, "readpipe", value) } else { value })
    }

    fn unindented<'t>(&mut self, text: Cow<'t, [u8]>, indent: &[u8]) -> Parsed<Cow<'t, [u8]>> {
        if indent.is_empty() {
            return Ok(text);
        }
        let mut out = Vec::with_capacity(text.len());
        for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            let Some(rest) = line.strip_prefix(indent).or((line == b"\n").then_some(line)) else {
                return Err(self.fatal(&format!("Indentation on line {number} of here-doc doesn't match delimiter")));
            };
            out.extend_from_slice(rest);
        }
        Ok(out.into())
    }
}
