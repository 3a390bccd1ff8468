//! Format declarations (perlform). Each becomes a sub that hands its picture lines to the `format` group.

use crate::Error;
use crate::nodes::{UNDEF, block_value, statement};
use crate::parser::{Parsed, Parser};
use crate::tree::{Expr, Statement, StatementKind};
use alloc::{boxed::Box, vec, vec::Vec};
use prt_bytecode::{Constant, Op};

fn is_terminator(line: &[u8]) -> bool {
    line.trim_ascii_end() == b"."
}

impl<'a> Parser<'a> {
    pub fn format_follows(&self) -> bool {
        let mut ahead = self.src;
        ahead.next();
        ahead.name();
        ahead.eat("=") && matches!(ahead.text[ahead.pos..ahead.line_end()].trim_ascii(), [] | [b'#', ..])
    }

    /// What follows `format`.
    #[inline(never)]
    pub fn format(&mut self) -> Parsed<()> {
        self.src.next();
        let name = Some(self.src.name()).filter(|name| !name.is_empty()).unwrap_or("STDOUT");
        self.expect("=")?;
        let format = self.nested_sub(self.qualified(name), true, |parser, format| {
            // It sees the variables of whichever call writes it, so nothing can fail to stay shared.
            parser.state.enclosing.pop();
            parser.state.enclosing.push(crate::subs::Enclosing::SpecialBlock);
            format.body.statements = parser.deeper(Self::format_lines)?;
            Ok(())
        })?;
        if self.state.complaints.is_empty() {
            self.world.define_format(*format)?;
        }
        Ok(())
    }

    /// Moves to the start of the next line, past any here-documents, and gives that line without its ending.
    fn next_format_line(&mut self) -> Parsed<&'a [u8]> {
        let end = self.src.line_end();
        self.src.pos = if end == self.src.gap.newline { self.src.gap.resume } else { end + 1 };
        if self.src.at_end() {
            self.src.pos = self.src.text.len();
            self.complain_in_line("Format not terminated")?;
            return Err(self.unbalanced("Missing right curly or square bracket"));
        }
        let line = &self.src.text[self.src.pos..self.src.line_end()];
        Ok(line.strip_suffix(b"\r").unwrap_or(line))
    }

    fn format_lines(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        loop {
            let (line, mut site) = (self.next_format_line()?, self.site());
            if is_terminator(line) {
                self.src.pos = self.src.line_end();
                // This tells `write` that the format did not `return` early.
                statements.push(statement(site, Expr::Const(Constant::Bool(true))));
                return Ok(statements);
            } else if line.starts_with(b"#") {
                continue;
            }
            self.check_encoding(line)?;
            let mut args = vec![self.plain_string(&[line, b"\n"].concat())];
            if line.iter().any(|byte| matches!(byte, b'@' | b'^')) {
                let picture = self.src;
                if is_terminator(self.next_format_line()?) {
                    self.src = picture;
                } else {
                    site = self.site();
                    args.push(self.format_arguments()?);
                }
            }
            // A line with `~~` asks to be run again, arguments and all.
            let kind = StatementKind::Repeat {
                body: UNDEF,
                condition: Expr::Builtin(Op::PictureLine, args),
                body_first: false,
            };
            statements.push(Statement { site, labels: Vec::new(), kind });
            self.state.scopes.introduce();
        }
    }

    /// The values for a picture line: a block, or else one line of code, or as many as its quotes and brackets span.
    fn format_arguments(&mut self) -> Parsed<Expr> {
        self.src.take_while(|byte| matches!(byte, b' ' | b'\t'));
        if self.src.peek() == b'{' {
            return self.block().map(block_value);
        }
        let (start, complaints) = (self.src, self.state.complaints.len());
        let (mut last_line, mut first_error) = (start, None::<Box<Error>>);
        loop {
            self.src.text = &start.text[..(last_line.line_end() + 1).min(start.text.len())];
            let block = self
                .statements(false)
                .and_then(|block| if self.src.at_end() { Ok(block) } else { Err(self.syntax_error()) });
            self.src = start;
            let error = match block {
                Ok(block) => {
                    self.src.pos = last_line.pos;
                    return Ok(block_value(block));
                }
                Err(error) => first_error.take().filter(|_| *error != Error::Aborted).unwrap_or(error),
            };
            last_line.pos = last_line.line_end() + 1;
            if *error == Error::Aborted
                || last_line.at_end()
                || is_terminator(&start.text[last_line.pos..last_line.line_end()])
            {
                return Err(error);
            }
            self.state.complaints.truncate(complaints);
            first_error = Some(error);
        }
    }
}
