//! A `sprintf` format, parsed into literal text and directives.

use super::field::Field;
use alloc::vec::Vec;
use core::{cell::Cell, ops::Range};
use libprt::Str;

pub struct Format {
    pub source: Str,
    pub directives: Vec<Directive>,
    /// Where the text after the last directive starts.
    pub tail: usize,
    /// Whether arguments that are left over deserve a warning.
    pub uses_args_in_order: bool,
    /// The length of the last result.
    pub last_len: Cell<usize>,
}

/// Which argument to use.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    #[default]
    Next,
    /// From 0.
    Numbered(usize),
}

/// A width or a precision.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Amount {
    #[default]
    Absent,
    Written(usize),
    Argument(Source),
}

/// What the vector flag joins with.
#[derive(Clone, Copy, PartialEq)]
pub enum Joiner {
    Dot,
    Argument(Source),
}

/// The flags of a directive.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub left: bool,
    pub zero: bool,
    pub alternate: bool,
    /// What goes before a number that is not negative.
    pub plus: Option<u8>,
}

#[derive(Default)]
pub struct Directive {
    /// The text before it.
    pub literal: Range<usize>,
    /// Where its own text ends.
    pub end: usize,
    pub value: Source,
    pub style: Style,
    pub vector: Option<Joiner>,
    pub width: Amount,
    pub precision: Amount,
    /// How many high bits of an integer `h` or `hh` drops.
    pub dropped_bits: u32,
    /// `None` if the directive is invalid.
    pub conversion: Option<u8>,
    /// All of the above, if it takes just the next argument and its sizes are modest.
    pub fixed: Option<Field>,
}

impl Directive {
    fn as_fixed(&self) -> Option<Field> {
        let written = |amount| match amount {
            Amount::Absent => Some(None),
            Amount::Written(size @ ..1024) => Some(Some(size)),
            _ => None,
        };
        let (width, precision) = (written(self.width)?.unwrap_or(0), written(self.precision)?);
        let field = Field { style: self.style, width, precision, conversion: self.conversion? };
        (self.value == Source::Next && self.vector.is_none() && self.dropped_bits == 0).then_some(field)
    }
}

impl Format {
    /// `None` if a number in it is too large.
    pub fn parse(source: Str) -> Option<Self> {
        let mut parser = Parser { text: source.bytes(), at: 0, is_numbered: false, has_overflowed: false };
        let (mut directives, mut tail) = (Vec::new(), 0);
        while let Some(distance) = parser.text[tail..].iter().position(|&byte| byte == b'%') {
            let percent = tail + distance;
            let mut directive = Directive { literal: tail..percent, ..Directive::default() };
            parser.at = percent + 1;
            directive.conversion = parser.directive(&mut directive);
            directive.end = parser.at;
            directive.fixed = directive.as_fixed();
            tail = if directive.conversion.is_some() { parser.at } else { percent + 1 };
            directives.push(directive);
        }
        let uses_args_in_order =
            !parser.is_numbered && directives.iter().all(|directive| directive.conversion.is_some());
        (!parser.has_overflowed).then(|| Self { source, directives, tail, uses_args_in_order, last_len: Cell::new(0) })
    }
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
    is_numbered: bool,
    has_overflowed: bool,
}

impl Parser<'_> {
    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    fn next(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) && self.next().is_some()
    }

    /// A number that does not start with 0.
    fn number(&mut self) -> Option<usize> {
        let mut number = 0_usize;
        while let Some(digit @ b'0'..=b'9') = self.peek().filter(|&byte| byte != b'0' || number > 0) {
            number = number.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
            self.at += 1;
        }
        self.has_overflowed |= number > usize::MAX / 4;
        (number > 0).then_some(number)
    }

    fn numbered(&mut self, number: usize) -> Source {
        self.is_numbered = true;
        Source::Numbered(number - 1)
    }

    /// What follows a `*`.
    fn source(&mut self) -> Option<Source> {
        let Some(number) = self.number() else { return Some(Source::Next) };
        (self.next()? == b'$').then(|| self.numbered(number))
    }

    /// Fills in what follows a `%`, and gives the conversion if all is valid.
    fn directive(&mut self, directive: &mut Directive) -> Option<u8> {
        match self.number() {
            Some(width) if !self.eat(b'$') => directive.width = Amount::Written(width),
            index => {
                directive.value = index.map_or(Source::Next, |number| self.numbered(number));
                self.flags(&mut directive.style);
                self.vector_and_width(directive)?;
            }
        }
        if self.eat(b'.') {
            directive.precision = if self.eat(b'*') {
                Amount::Argument(self.source()?)
            } else {
                while self.eat(b'0') {}
                Amount::Written(self.number().unwrap_or(0))
            };
        }
        let size = self.peek().filter(|byte| b"hlqLVztj".contains(byte)).and_then(|_| self.next());
        let is_doubled = size.is_some_and(|size| matches!(size, b'h' | b'l') && self.eat(size));
        if size == Some(b'h') {
            directive.dropped_bits = if is_doubled { 56 } else { 48 };
        }
        self.next().filter(|conversion| match conversion {
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b' | b'B' => true,
            b'D' | b'U' | b'O' => {
                directive.dropped_bits = 0;
                true
            }
            _ if directive.vector.is_some() => false,
            b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'a' | b'A' => !matches!(size, Some(b'h' | b'z' | b't' | b'j')),
            _ => b"%csnp".contains(conversion),
        })
    }

    fn flags(&mut self, style: &mut Style) {
        loop {
            match self.peek() {
                Some(b'+') => style.plus = Some(b'+'),
                Some(b' ') => style.plus = style.plus.or(Some(b' ')),
                Some(b'-') => style.left = true,
                Some(b'0') => style.zero = true,
                Some(b'#') => style.alternate = true,
                _ => return,
            }
            self.at += 1;
        }
    }

    fn vector_and_width(&mut self, directive: &mut Directive) -> Option<()> {
        loop {
            let starred = if self.eat(b'*') { Some(self.source()?) } else { None };
            if self.eat(b'v') {
                if directive.vector.replace(starred.map_or(Joiner::Dot, Joiner::Argument)).is_some() {
                    return None;
                }
            } else if let Some(source) = starred {
                directive.width = Amount::Argument(source);
                return Some(());
            } else {
                directive.style.zero |= self.eat(b'0');
                directive.width = self.number().map_or(Amount::Absent, Amount::Written);
                return Some(());
            }
        }
    }
}
