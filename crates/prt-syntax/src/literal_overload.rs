//! Literals under `overload::constant`.
//!
//! The handler runs in a `BEGIN` block, so that an image repeats the call, and its result waits in a hidden variable.

use crate::nodes::{UNDEF, assign, call, deref, string};
use crate::parser::{Parsed, Parser};
use crate::text::source_text;
use crate::tree::{Expr, PatternPart};
use alloc::{boxed::Box, vec, vec::Vec};
use prt_bytecode::{Constant, HintBits, Sigil};

impl Parser<'_> {
    /// The number that starts here.
    pub fn numeric_literal(&mut self) -> Parsed<Expr> {
        let start = self.src.pos;
        let (number, spelling) = (self.number()?, &self.src.text[start..self.src.pos]);
        if !self.hint(HintBits::OVERLOAD_INTEGER)
            && !self.hint(HintBits::OVERLOAD_FLOAT)
            && !self.hint(HintBits::OVERLOAD_BINARY)
        {
            return Ok(Expr::Const(number));
        }
        let (hint, kind) = match (spelling, &number) {
            (_, Constant::VString { .. }) => return Ok(Expr::Const(number)),
            ([b'0', b'x' | b'X' | b'b' | b'B' | b'o' | b'O' | b'0'..=b'9' | b'_', ..], _) => {
                (HintBits::OVERLOAD_BINARY, "binary")
            }
            _ if spelling.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => (HintBits::OVERLOAD_FLOAT, "float"),
            _ => (HintBits::OVERLOAD_INTEGER, "integer"),
        };
        let spelling: Vec<u8> = spelling.iter().copied().filter(|&byte| byte != b'_').collect();
        self.overloaded_literal(hint, kind, &spelling, Expr::Const(number), None)
    }

    /// `value`, or if `hint` is set, what the handler for this `kind` of literal makes of it.
    pub fn overloaded_literal(
        &mut self,
        hint: HintBits,
        kind: &str,
        spelling: &[u8],
        value: Expr,
        quoting: Option<&str>,
    ) -> Parsed<Expr> {
        if !self.hint(hint) {
            return Ok(value);
        }
        let (result, spelling) = (
            self.state.scopes.new_variable(Sigil::Scalar, "(literal)", 0, false),
            source_text(spelling, self.src.utf8),
        );
        self.begin(|parser| {
            let handler =
                Expr::Element { container: Box::new(parser.global(Sigil::Hash, "\x08")), key: Box::new(string(kind)) };
            let args = vec![Expr::Const(Constant::Str(spelling)), value, quoting.map_or(UNDEF, string)];
            Ok(vec![assign(Expr::Lexical(result.clone()), call(deref(Sigil::Code, handler), args))])
        })?;
        Ok(Expr::Lexical(result))
    }

    /// Passes each literal part of a pattern through the handler for patterns.
    pub fn overloaded_pattern(&mut self, parts: Vec<PatternPart>, quoting: &str) -> Parsed<Vec<PatternPart>> {
        let overloaded = |part| match part {
            PatternPart::Literal(text) => {
                let value = Expr::Const(Constant::Str(text.clone()));
                self.overloaded_literal(HintBits::OVERLOAD_PATTERN, "qr", &text.bytes, value, Some(quoting))
                    .map(PatternPart::Interpolated)
            }
            other => Ok(other),
        };
        parts.into_iter().map(overloaded).collect()
    }

    /// A quoted string, each literal part of which goes through any handler for strings.
    pub fn string_literal(&mut self, spelling: &[u8], value: Expr, quoting: &str) -> Parsed<Expr> {
        match value {
            _ if !self.hint(HintBits::OVERLOAD_STRING) => Ok(value),
            Expr::Const(_) => self.overloaded_literal(HintBits::OVERLOAD_STRING, "q", spelling, value, Some(quoting)),
            Expr::Interpolate(parts) => {
                let overloaded = |part| match &part {
                    Expr::Const(Constant::Str(text)) => self.string_literal(&text.bytes.clone(), part, quoting),
                    _ => Ok(part),
                };
                parts.into_iter().map(overloaded).collect::<Parsed<_>>().map(Expr::Interpolate)
            }
            other => Ok(other),
        }
    }
}
