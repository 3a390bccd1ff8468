//! `sprintf`: matches a format's directives with its arguments. Each site keeps its last format, parsed.

mod field;
mod format;

use crate::{
    codes::character,
    operand::{check_len, into_str, is_same_text, likely_len, take_str, uses_bytes},
    state::State,
};
use core::fmt::Write;
use field::Field;
use format::{Amount, Directive, Format, Joiner, Source};
use libprt::{Args, Interp, Native, Number, Res, Str, Value, Warning, die};

pub fn sprintf(ip: &mut Interp, args: Args) -> Res<Value> {
    let source = take_str(ip, args, 0)?;
    loop {
        let cached = args.cache().get();
        if let Some(format) = cached.as_native::<Format>().filter(|format| is_same_text(&format.source, &source)) {
            let out = Str::with_capacity(likely_len(format.last_len.get()), source.is_utf8());
            return Printer { ip, args: args.skip(1), next: 0, format, out }.print();
        }
        args.cache().set(parsed(ip, &source, user(args))?);
    }
}

/// `printf` calls this op with a flag.
fn user(args: Args) -> &'static str {
    if args.flags() & libprt::Op::PRINTF_FLAG != 0 { "printf" } else { "sprintf" }
}

/// The [`Format`] of `source`, which is parsed unless that was done lately.
#[inline(never)]
fn parsed(ip: &mut Interp, source: &Str, user: &str) -> Res<Value> {
    const KEPT: usize = 16;
    let state = State::of(ip);
    let is_wanted =
        |known: &&Value| known.as_native::<Format>().is_some_and(|known| is_same_text(&known.source, source));
    if let Some(known) = state.formats.borrow().iter().find(is_wanted) {
        return Ok(known.clone());
    }
    let Some(format) = Format::parse(source.clone()).map(Native::wrap) else {
        die!(ip, "Integer overflow in format string for {user}")
    };
    let mut formats = state.formats.borrow_mut();
    formats.truncate(KEPT - 1);
    formats.push_front(format.clone());
    Ok(format)
}

struct Printer<'a> {
    ip: &'a mut Interp,
    args: Args<'a>,
    /// The argument that [`Source::Next`] means.
    next: usize,
    format: &'a Format,
    out: Str,
}

impl Printer<'_> {
    fn print(mut self) -> Res<Value> {
        let format = self.format;
        let (bytes, is_utf8) = (format.source.bytes(), format.source.is_utf8());
        for directive in &format.directives {
            if !directive.literal.is_empty() {
                self.out.push_chars(&bytes[directive.literal.clone()], is_utf8);
            }
            if !self.convert_simply(directive) {
                self.convert(directive)?;
            }
        }
        if format.tail < bytes.len() {
            self.out.push_chars(&bytes[format.tail..], is_utf8);
        }
        if self.next < self.args.len() && format.uses_args_in_order {
            self.ip.warn(Warning::Redundant, format_args!("Redundant argument in {}", user(self.args)))?;
        }
        format.last_len.set(self.out.len());
        Ok(self.out.into())
    }

    /// A missing argument counts as false: empty, or zero.
    #[inline(always)]
    fn argument(&mut self, source: Source) -> Res<Value> {
        let index = if let Source::Numbered(index) = source { index } else { self.next };
        self.next += usize::from(source == Source::Next);
        match self.ip.args(self.args).get(index) {
            Some(value) => Ok(value.clone()),
            None => self
                .ip
                .warn(Warning::Missing, format_args!("Missing argument in {}", user(self.args)))
                .map(|()| Value::FALSE),
        }
    }

    #[inline(always)]
    fn text(&mut self, value: Value) -> Res<Str> {
        let mut text = into_str(self.ip, value)?;
        if text.is_utf8() && !text.bytes().is_ascii() && uses_bytes(self.ip) {
            text.set_utf8(false);
        }
        Ok(text)
    }

    /// The size of a width or a precision, and whether it is negative.
    #[inline(always)]
    fn amount(&mut self, amount: Amount) -> Res<Option<(usize, bool)>> {
        Ok(match amount {
            Amount::Absent => None,
            Amount::Written(size) => Some((size, false)),
            Amount::Argument(source) => Some(self.amount_from_argument(source)?),
        })
    }

    #[inline(never)]
    fn amount_from_argument(&mut self, source: Source) -> Res<(usize, bool)> {
        let value = self.argument(source)?;
        let amount = self.ip.int(&value)?;
        if amount.unsigned_abs() > u64::MAX / 4 {
            die!(self.ip, "Integer overflow in format string for sprintf");
        }
        Ok((amount.unsigned_abs() as usize, amount < 0))
    }

    /// The usual case: the next argument already has the right type. False if there is more to do.
    #[inline(always)]
    fn convert_simply(&mut self, directive: &Directive) -> bool {
        let (Some(field), Some(value)) = (&directive.fixed, self.ip.args(self.args).get(self.next)) else {
            return false;
        };
        match (field.conversion, value.as_str(), value.as_number()) {
            (b's', Some(text), _) if field.is_bare() && !text.is_utf8() => self.out.push_str(text),
            (b's' | b'd', _, Some(number @ Number::Int(_))) if field.is_bare() => self.out.push_number(number),
            (b'x' | b'X' | b'u' | b'o' | b'b', _, Some(Number::Int(number))) => {
                field.integer(false, number as u64, &mut self.out)
            }
            (b'f', _, Some(number @ Number::Int(_))) => field.float(number.to_float(), &mut self.out),
            (b's', Some(text), _) if !text.is_utf8() => field.string(text, &mut self.out),
            (b'd', _, Some(Number::Int(number))) => field.integer(number < 0, number.unsigned_abs(), &mut self.out),
            (b'f', _, Some(Number::Float(number))) if number.is_finite() => field.float(number, &mut self.out),
            _ => return false,
        }
        self.next += 1;
        true
    }

    #[inline(never)]
    fn convert(&mut self, directive: &Directive) -> Res<()> {
        let Some(conversion) = directive.conversion else { return self.invalid(directive) };
        let joiner = match directive.vector {
            Some(Joiner::Argument(source)) => Some(self.argument(source)?),
            Some(Joiner::Dot) => Some(".".into()),
            None => None,
        };
        let (width, is_left) = self.amount(directive.width)?.unwrap_or((0, false));
        let precision =
            self.amount(directive.precision)?.and_then(|(size, is_negative)| (!is_negative).then_some(size));
        let mut field = Field { style: directive.style, width, precision, conversion };
        field.style.left |= is_left;
        let is_float = b"eEfFgGaA".contains(&conversion);
        if is_float && width.max(precision.unwrap_or(0)) > i32::MAX as usize / 2 {
            die!(self.ip, "Numeric format result too large");
        }
        check_len(self.ip, width.max(if conversion == b's' { 0 } else { precision.unwrap_or(0) }), "sprintf")?;
        match conversion {
            b'%' => {
                field.string(&"%".into(), &mut self.out);
                return Ok(());
            }
            b'n' if directive.value == Source::Next && self.next >= self.args.len() => {
                die!(self.ip, "Missing argument for %n in sprintf")
            }
            b'n' => {
                let variable = self.argument(directive.value)?;
                // The compiler passes variables only where it sees `%n` in a literal, so a format from outside cannot assign.
                let Some(cell) = variable.as_cell() else {
                    die!(self.ip, "Use of \"%n\" in a format that is not a literal is not supported")
                };
                return self.ip.set(cell, self.out.char_len().into());
            }
            _ => {}
        }
        let value = self.argument(directive.value)?;
        if let Some(joiner) = joiner {
            return self.vector(field, value, joiner);
        }
        match conversion {
            b's' => field.string(&self.text(value)?, &mut self.out),
            b'p' => field.integer(false, value.header().map_or(0, |header| header.address() as u64), &mut self.out),
            _ => {
                let number = self.ip.number(&value)?;
                self.number(field, number, directive.dropped_bits)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, field: Field, number: Number, dropped_bits: u32) -> Res<()> {
        match (field.conversion, number) {
            (b'c', _) => field.string(&self.character(number)?, &mut self.out),
            (_, Number::Float(float)) if !float.is_finite() => field.non_finite(float, &mut self.out),
            (b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'a' | b'A', _) => {
                field.float(number.to_float(), &mut self.out);
            }
            _ if field.is_signed() => {
                let signed = number.to_int() << dropped_bits >> dropped_bits;
                field.integer(signed < 0, signed.unsigned_abs(), &mut self.out);
            }
            _ => field.integer(false, number.to_uint() << dropped_bits >> dropped_bits, &mut self.out),
        }
        Ok(())
    }

    #[inline(never)]
    fn character(&mut self, number: Number) -> Res<Str> {
        if !number.to_float().is_finite() {
            die!(self.ip, "Cannot printf {} with 'c'", Str::from(number));
        }
        let code = number.to_uint();
        let code = if code > 0xFF && uses_bytes(self.ip) { code & 0xFF } else { code };
        character(self.ip, code)
    }

    /// `%vd`: the code of each character, or the parts of a version object.
    #[inline(never)]
    fn vector(&mut self, mut field: Field, value: Value, joiner: Value) -> Res<()> {
        let class = value.referent().and_then(|object| object.class());
        let is_version = class.map_or(Ok(false), |class| self.ip.inherits(class, &"version".into()))?;
        let (mut text, joiner) = (self.text(value)?, self.text(joiner)?);
        if is_version {
            let version = core::mem::take(&mut text);
            for part in version.bytes().split(|&byte| byte == b'.') {
                let digits = part.iter().filter(|byte| byte.is_ascii_digit());
                text.push_char(
                    digits
                        .fold(0_u32, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()))
                        .into(),
                );
            }
        }
        for (position, code) in text.chars().enumerate() {
            if position > 0 {
                self.out.push_str(&joiner);
                field.style.plus = None;
            }
            if field.is_bare()
                && field.is_signed()
                && let Ok(code) = code.try_into()
            {
                self.out.push_number(Number::Int(code));
            } else {
                field.integer(false, code, &mut self.out);
            }
        }
        Ok(())
    }

    /// Warns, and keeps the `%`. What follows it is the next literal text.
    #[cold]
    fn invalid(&mut self, directive: &Directive) -> Res<()> {
        self.out.push_bytes(b"%");
        let mut shown = Str::from("\"");
        for &byte in &self.format.source.bytes()[directive.literal.end..directive.end] {
            // Writing to a `Str` cannot fail.
            let _ =
                if matches!(byte, b' '..=b'~') { shown.write_char(byte.into()) } else { write!(shown, "\\{byte:03o}") };
        }
        shown.push_bytes(b"\"");
        let shown = if directive.end == directive.literal.end + 1 { "end of string".into() } else { shown };
        self.ip.warn(Warning::Printf, format_args!("Invalid conversion in {}: {shown}", user(self.args)))
    }
}
