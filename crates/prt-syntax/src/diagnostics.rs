//! Words errors and warnings as perl does (perldiag).
//!
//! A *complaint* lets the parse go on, so that one run reports several. Other errors stop it, and carry the
//! complaints made before them.

use crate::cursor::{is_space, is_word_byte};
use crate::parser::{Parsed, Parser};
use crate::{Error, SourceKind};
use alloc::{boxed::Box, format, vec::Vec};

const MAX_COMPLAINTS: usize = 10;
const MAX_EXCERPT: usize = 200;

impl Parser<'_> {
    /// `MESSAGE at FILE line N`, then `ending`.
    pub fn located(&mut self, message: &str, pos: usize, ending: &[u8]) -> Vec<u8> {
        // The end of the text belongs to its last line.
        let line = self.src.line_at(pos.min(self.src.text.len().saturating_sub(1)));
        [message.as_bytes(), b" at ", self.src.file, format!(" line {line}").as_bytes(), ending].concat()
    }

    /// Locates `message` at the token at `pos`, and quotes that token and the one before.
    fn located_near(&mut self, message: &str, pos: usize) -> Vec<u8> {
        let text = self.src.text;
        let ending = if pos < text.len() {
            let end = token_end(text, pos).min(pos + MAX_EXCERPT);
            let start = token_start(text, pos).max(pos.saturating_sub(MAX_EXCERPT));
            [b", near \"", &text[start..end], b"\"\n"].concat()
        } else if self.host.is_some() {
            b", within string\n".into()
        } else {
            b", at EOF\n".into()
        };
        self.located(message, pos, &ending)
    }

    fn stop(&mut self, last: &[u8]) -> Box<Error> {
        let mut message = self.state.complaints.concat();
        message.extend_from_slice(last);
        Box::new(Error::Message(message))
    }

    fn abort(&mut self) -> Box<Error> {
        self.stop(&[b"Execution of ", self.src.file, b" aborted due to compilation errors.\n"].concat())
    }

    #[cold]
    pub fn fatal(&mut self, message: &str) -> Box<Error> {
        self.fatal_at(message, self.src.pos)
    }

    #[cold]
    pub fn fatal_at(&mut self, message: &str, pos: usize) -> Box<Error> {
        let message = self.located(message, pos, b".\n");
        self.stop(&message)
    }

    #[cold]
    pub fn unsupported(&mut self, what: &str) -> Box<Error> {
        self.fatal(&format!("{what} is not supported yet"))
    }

    /// What comes next cannot stand here.
    #[cold]
    pub fn syntax_error(&mut self) -> Box<Error> {
        let is_unknown =
            matches!(self.src.next(), 1..=0x1F | 0x7F..) && !self.src.word_starts(0) && !self.at_end_of_code();
        if is_unknown { self.unrecognized_character() } else { self.fatal_near("syntax error") }
    }

    /// The character here can start nothing.
    #[cold]
    fn unrecognized_character(&mut self) -> Box<Error> {
        let (pos, is_utf8) = (self.src.pos, self.src.utf8);
        let line = &self.src.text[memchr::memrchr(b'\n', &self.src.text[..pos]).map_or(0, |newline| newline + 1)..pos];
        let before: Vec<_> =
            prt_bytecode::utf8::chars(line, is_utf8).filter_map(|code| char::from_u32(code.try_into().ok()?)).collect();
        let (shown, column) =
            (alloc::string::String::from_iter(&before[before.len().saturating_sub(MAX_EXCERPT)..]), before.len() + 1);
        let code = self.source_character();
        let escape = if is_utf8 && code > 0x7F { format!("\\x{{{code:x}}}") } else { format!("\\x{code:02X}") };
        self.fatal_at(
            &format!("Unrecognized character {escape}; marked by <-- HERE after {shown}<-- HERE near column {column}"),
            pos,
        )
    }

    /// Stops, quoting what comes next.
    #[cold]
    pub fn fatal_near(&mut self, message: &str) -> Box<Error> {
        self.src.next();
        let message = self.located_near(message, self.src.pos);
        self.state.complaints.push(message);
        self.abort()
    }

    /// A syntax error that comes of a bracket without its partner.
    #[cold]
    pub fn unbalanced(&mut self, message: &str) -> Box<Error> {
        let message = self.located(message, self.src.pos, b", at end of line\n");
        self.state.complaints.push(message);
        self.syntax_error()
    }

    /// Steps over the `}` or `]` that must come next.
    pub fn close(&mut self, bracket: &str) -> Parsed<()> {
        self.src.next_term();
        if self.src.take(bracket) {
            Ok(())
        } else if self.at_end_of_code() {
            Err(self.unbalanced("Missing right curly or square bracket"))
        } else {
            Err(self.syntax_error())
        }
    }

    fn queue(&mut self, message: Vec<u8>) -> Parsed<()> {
        self.state.complaints.push(message);
        if self.state.complaints.len() < MAX_COMPLAINTS {
            return Ok(());
        }
        Err(self.stop(&[self.src.file, b" has too many errors.\n"].concat()))
    }

    #[cold]
    pub fn complain(&mut self, message: &str) -> Parsed<()> {
        let read = self.src.text.get(..self.src.pos).unwrap_or(self.src.text).trim_ascii_end().len();
        let message = self.located(message, read.saturating_sub(1), b".\n");
        self.queue(message)
    }

    /// Complains about a literal.
    #[cold]
    pub fn complain_in_line(&mut self, message: &str) -> Parsed<()> {
        let message = self.located(message, self.src.pos, b", at end of line\n");
        self.queue(message)
    }

    /// Complains about part of a "string" or a "pattern".
    #[cold]
    pub fn complain_within(&mut self, message: &str, place: &str) -> Parsed<()> {
        let message = self.located(message, self.src.pos, format!(", within {place}\n").as_bytes());
        self.queue(message)
    }

    /// Complains about what was just read, quoting its end.
    #[cold]
    pub fn complain_near(&mut self, message: &str) -> Parsed<()> {
        let closed = self.src.pos.checked_sub(1).filter(|&last| self.src.text.get(last) == Some(&b')'));
        let mut ahead = self.src;
        ahead.next();
        let message = self.located_near(message, closed.unwrap_or(ahead.pos));
        self.queue(message)
    }

    /// Fails if there was any complaint. Only the main program gets a closing line.
    pub fn check_complaints(&mut self) -> Parsed<()> {
        match self.state.kind {
            _ if self.state.complaints.is_empty() => Ok(()),
            SourceKind::Program => Err(self.abort()),
            _ => Err(self.stop(b"")),
        }
    }

    /// Warns of the `construct` that belongs to an experimental `feature`.
    pub fn warn_experimental(&mut self, feature: &str, construct: &str) -> Parsed<()> {
        self.warn(&format!("experimental::{feature}"), &format!("{construct} is experimental"))
    }

    #[cold]
    pub fn warn(&mut self, category: &str, message: &str) -> Parsed<()> {
        let message = self.located(message, self.src.pos, b".\n");
        Ok(self.world.warn(category, &message)?)
    }
}

const fn is_sigil(byte: u8) -> bool {
    matches!(byte, b'$' | b'@' | b'%')
}

const fn is_operator(byte: u8) -> bool {
    matches!(byte, b'=' | b'+' | b'-' | b'<' | b'>' | b'&' | b'|' | b'*' | b'.' | b'~' | b'!')
}

const fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) || byte > 127
}

/// Roughly where the token at `pos` ends.
fn token_end(text: &[u8], pos: usize) -> usize {
    let (first, rest) = (text[pos], &text[pos + 1..]);
    let run = |wanted: fn(u8) -> bool| rest.iter().take_while(|&&byte| wanted(byte)).count();
    pos + 1
        + match first {
            b'"' | b'\'' => memchr::memchr(first, rest).map_or(0, |offset| offset + 1),
            _ if is_sigil(first) || is_name_byte(first) => run(is_name_byte),
            _ if is_operator(first) => run(is_operator),
            _ => 0,
        }
}

/// Roughly where the token before `pos` starts, if it is on the same line.
fn token_start(text: &[u8], pos: usize) -> usize {
    let run = |end: usize, wanted: fn(u8) -> bool| text[..end].iter().rev().take_while(|&&byte| wanted(byte)).count();
    let end = pos - run(pos, |byte| is_space(byte) && byte != b'\n');
    match text[..end].last() {
        None | Some(b'\n') => pos,
        Some(&quote @ (b'"' | b'\'')) => memchr::memrchr(quote, &text[..end - 1]).unwrap_or(end - 1),
        Some(&last) if is_name_byte(last) => {
            let start = end - run(end, is_name_byte);
            start - run(start, is_sigil)
        }
        Some(&last) if is_operator(last) => end - run(end, is_operator),
        Some(_) => end - 1,
    }
}
