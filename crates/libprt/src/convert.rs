//! Reading and writing variables, and seeing a value as a string, a number or a truth.

use crate::{Flags, Interp, Number, Res, Scalar, ScalarMagic, Str, Value, Warning, magic::read_only, overload, vm};
use core::fmt::Write;

impl Interp {
    /// The plain value of anything: a cell is read, by way of its magic if it has any.
    #[inline(always)]
    pub fn load(&mut self, value: &Value) -> Res<Value> {
        let seen = value.peek();
        if seen.is_plain() { Ok(seen.clone()) } else { self.load_slow(value) }
    }

    #[inline(always)]
    pub fn get(&mut self, cell: &Scalar) -> Res<Value> {
        if cell.stored().is_plain() { Ok(cell.stored().clone()) } else { self.load_slow(&cell.clone().into_thing()) }
    }

    /// Assigns a plain value.
    #[inline(always)]
    pub fn set(&mut self, cell: &Scalar, value: Value) -> Res<()> {
        if cell.has(Flags::GUARDED) {
            return self.set_slow(cell, value);
        }
        cell.content().set(value);
        Ok(())
    }

    /// Changes the variable's string, in place if it is an ordinary variable that holds one.
    #[inline]
    pub fn edit_string<T>(&mut self, cell: &Scalar, edit: impl FnOnce(&mut Str) -> T) -> Res<T> {
        // The string leaves the cell meanwhile, so that it is unshared and `edit` cannot find it there.
        let mut text = if !cell.has(Flags::GUARDED) && cell.stored().as_str().is_some() {
            Str::try_from(cell.content().replace(Value::UNDEF)).unwrap_or_default()
        } else {
            self.string_slow(&cell.clone().into_thing())?
        };
        let result = edit(&mut text);
        self.set(cell, text.into())?;
        Ok(result)
    }

    /// Any value as a string. Undef warns.
    #[inline(always)]
    pub fn string(&mut self, value: &Value) -> Res<Str> {
        value.as_str().map_or_else(|| self.string_slow(value), |text| Ok(text.clone()))
    }

    /// Any value as a number. Undef and text that is no number warn.
    #[inline(always)]
    pub fn number(&mut self, value: &Value) -> Res<Number> {
        value.as_number().map_or_else(|| self.number_slow(value), Ok)
    }

    /// Any value as a count or an index: clamped, not wrapped.
    #[inline(always)]
    pub fn int(&mut self, value: &Value) -> Res<i64> {
        self.number(value).map(Number::to_clamped)
    }

    #[inline(always)]
    pub fn is_true(&mut self, value: &Value) -> Res<bool> {
        value.truth().map_or_else(|| self.truth_slow(value), Ok)
    }
}

pub(crate) fn load(ip: &mut Interp, value: &Value) -> Res<Value> {
    let seen = value.peek_place();
    if seen.is_plain() {
        return Ok(seen.clone());
    }
    if let Some(strong) = seen.upgrade() {
        return Ok(strong);
    }
    let Some(cell) = value.place().as_cell() else { return Ok(Value::UNDEF) };
    match cell.element() {
        Some(element) if element.is_missing() => Ok(Value::UNDEF),
        Some(element) => element.clone().get(ip),
        None => cell.magic().map_or(Ok(Value::UNDEF), |magic| magic.get(ip)),
    }
}

pub(crate) fn set(ip: &mut Interp, cell: &Scalar, value: Value) -> Res<()> {
    if cell.has(Flags::READ_ONLY) {
        return read_only(ip);
    }
    if cell.has(Flags::WATCHED) {
        ip.mailbox.invalidate_methods();
    }
    cell.set_position(None);
    match cell.magic() {
        Some(magic) => magic.set(ip, value),
        None => {
            cell.content().set(value);
            Ok(())
        }
    }
}

pub(crate) fn string(ip: &mut Interp, value: &Value) -> Res<Str> {
    if let Some(number) = value.as_number() {
        return Ok(number.into());
    }
    let value = load(ip, value)?;
    let value = overload::convert(ip, value, overload::Conversion::String)?;
    if value.is_undef() {
        ip.warn_undefined()?;
    }
    Ok(Str::try_from(value).unwrap_or_else(|other| other.describe()))
}

impl Value {
    /// A plain value as a string, with no overloading and no warning.
    pub fn describe(&self) -> Str {
        if let Some(text) = self.as_str().or_else(|| Some(self.as_dual()?.text())) {
            return text.clone();
        }
        if let Some(number) = self.as_number() {
            return number.into();
        }
        if let Some(pattern) = self.as_pattern() {
            return pattern.text().clone();
        }
        let mut text = Str::EMPTY;
        if let Some(glob) = self.as_glob().filter(|_| !self.is_reference()) {
            text.push_bytes(b"*");
            text.push_str(&glob.shown_name());
        } else if self.header().is_some() {
            return self.describe_reference();
        } else if self.as_bool() == Some(true) {
            text.push_bytes(b"1");
        }
        text
    }

    /// `Class=HASH(0x...)`, as `overload::StrVal` gives it.
    pub fn describe_reference(&self) -> Str {
        let mut text = Str::EMPTY;
        if let (Some(header), Some(kind)) = (self.header(), self.type_name()) {
            if let Some(class) = header.class() {
                text.push_str(class.name());
                text.push_bytes(b"=");
            }
            let (address, mut digits) = (header.address(), [0; 16]);
            for (at, digit) in digits.iter_mut().rev().enumerate() {
                *digit = b"0123456789abcdef"[address >> (4 * at) & 15];
            }
            text.reserve(kind.len() + 20);
            for part in [kind.as_bytes(), b"(0x", &digits[(address | 1).leading_zeros() as usize / 4..], b")"] {
                text.push_bytes(part);
            }
        }
        text
    }

    /// Whether a plain value is a number, or text that is nothing else.
    pub fn looks_like_number(&self) -> bool {
        match self.as_str().or_else(|| Some(self.as_dual()?.text())) {
            Some(text) => Number::parse(text.bytes()).is_clean,
            None => self.is_numeric(),
        }
    }

    /// Whether it has a number of its own, which makes `&` and its kin numeric.
    pub fn is_numeric(&self) -> bool {
        self.as_number().is_some()
            || self.as_bool().is_some()
            || self.as_dual().is_some_and(|dual| dual.number().is_some())
    }
}

pub(crate) fn number(ip: &mut Interp, value: &Value) -> Res<Number> {
    if let Some(text) = value.as_str() {
        let numeral = Number::parse(text.bytes());
        if !numeral.is_clean {
            warn_not_numeric(ip, &text.clone())?;
            ip.met_non_numeric = true;
        }
        return Ok(numeral.number);
    }
    let value = load(ip, value)?;
    let value = overload::convert(ip, value, overload::Conversion::Number)?;
    if let Some(number) = value.as_number().or_else(|| value.as_dual()?.number()) {
        Ok(number)
    } else if let Some(header) = value.referent() {
        Ok(Number::Int(header.address() as i64))
    } else if let Some(truth) = value.as_bool() {
        Ok(Number::Int(truth.into()))
    } else if value.is_undef() {
        ip.warn_undefined().map(|()| Number::Int(0))
    } else {
        number(ip, value.describe().as_value())
    }
}

#[cold]
fn warn_not_numeric(ip: &mut Interp, text: &Str) -> Res<()> {
    if !ip.is_warning_on(Warning::Numeric) {
        return Ok(());
    }
    let mut shown = Str::EMPTY;
    for code in text.chars().take(32) {
        // Writing to a `Str` cannot fail.
        let _ = match code as u8 {
            _ if code > 0xFF => write!(shown, "\\x{{{code:x}}}"),
            0 => write!(shown, "\\0"),
            byte @ (b'\n' | b'\r' | b'\t' | b'\\') => write!(shown, "{}", byte.escape_ascii()),
            byte @ ..b' ' => write!(shown, "^{}", char::from(byte + 64)),
            byte @ 0x80.. => write!(shown, "M-{}", char::from(byte - 0x80)),
            byte => write!(shown, "{}", char::from(byte)),
        };
    }
    let (more, op) = (if text.char_len() > 32 { "..." } else { "" }, vm::running_op(ip));
    ip.warn(Warning::Numeric, format_args!("Argument \"{shown}{more}\" isn't numeric in {op}"))
}

pub(crate) fn truth(ip: &mut Interp, value: &Value) -> Res<bool> {
    let value = load(ip, value)?;
    let value = overload::convert(ip, value, overload::Conversion::Truth)?;
    Ok(value.truth().unwrap_or_else(|| value.as_dual().is_none_or(|dual| dual.text().is_true())))
}
