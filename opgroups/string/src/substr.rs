//! `substr`: as a value, with a replacement, and as a variable that writes through.

use crate::operand::{apply_bytes, rewrite, site_uses_bytes, take_str};
use core::{cell::Cell, ops::Range};
use libprt::{Args, Interp, Res, Scalar, ScalarMagic, Str, Value, Want, Warning, bytecode::utf8, die};

/// An offset and a length as the program gave them: in characters, and from the end if negative.
#[derive(Clone, Copy)]
struct Span {
    offset: i64,
    len: i64,
}

impl Span {
    const TO_THE_END: i64 = i64::MAX;

    #[inline(always)]
    fn from_args(ip: &mut Interp, args: Args, has_len: bool) -> Res<Self> {
        Ok(Self { offset: ip.arg_int(args, 1)?, len: if has_len { ip.arg_int(args, 2)? } else { Self::TO_THE_END } })
    }

    /// The characters that it covers in a string of `total`, unless it lies wholly outside.
    #[inline(always)]
    fn chars(self, total: usize) -> Option<Range<usize>> {
        let total = total as i64;
        let start = if self.offset < 0 { self.offset + total } else { self.offset };
        let end = match self.len {
            Self::TO_THE_END => total,
            ..0 => total + self.len,
            _ => start.saturating_add(self.len),
        };
        if start > total || (start < 0 && end < 0) {
            return None;
        }
        let start = start.max(0);
        Some(start as usize..end.max(start).min(total) as usize)
    }

    #[inline]
    fn bytes(self, text: &Str) -> Option<Range<usize>> {
        // Counting from the front needs no count of all the characters.
        if let (Ok(offset), Ok(len)) = (usize::try_from(self.offset), usize::try_from(self.len))
            && text.is_utf8()
            && let start = text.byte_offset(offset)
            && start < text.len()
        {
            let end = match len {
                1 => start + utf8::decode(&text.bytes()[start..]).map_or(0, |(_, len)| len),
                _ if len >= text.len() => text.len(),
                _ => text.byte_offset(offset + len),
            };
            return Some(start..end);
        }
        let chars = self.chars(text.char_len())?;
        Some(text.byte_offset(chars.start)..text.byte_offset(chars.end))
    }

    #[inline(never)]
    fn read(self, ip: &mut Interp, text: &Str) -> Res<Value> {
        match self.bytes(text) {
            Some(range) => Ok(text.slice(range).into()),
            None => ip.warn(Warning::Substr, format_args!("substr outside of string")).map(|()| Value::UNDEF),
        }
    }
}

/// See [`libprt::Shortcut`].
pub fn shortcut(operands: &[&Value]) -> Option<Value> {
    let span = Span {
        offset: operands.get(1)?.as_int()?,
        len: operands.get(2).map_or(Some(Span::TO_THE_END), |len| len.as_int())?,
    };
    let Some(bytes) = crate::shortcuts::bytes(operands.first()?) else { return shortcut_for_any(operands[0], span) };
    Some(bytes.get(span.chars(bytes.len())?)?.into())
}

#[inline(never)]
fn shortcut_for_any(text: &Value, span: Span) -> Option<Value> {
    let text = text.as_str().cloned().or_else(|| text.as_number().map(Str::from))?;
    Some(text.slice(span.bytes(&text)?).into())
}

pub fn substr(ip: &mut Interp, args: Args) -> Res<Value> {
    if let [text, offset, len @ ..] = ip.args(args)
        && let (Some(text), Some(offset)) = (text.as_str(), offset.as_int())
        && let Some(len) = len.first().map_or(Some(Span::TO_THE_END), Value::as_int)
        && !text.is_utf8()
        && let Some(range) = (Span { offset, len }).chars(text.len())
    {
        return Ok(text.bytes()[range].into());
    }
    substr_of_any(ip, args)
}

#[inline(never)]
fn substr_of_any(ip: &mut Interp, args: Args) -> Res<Value> {
    let span = Span::from_args(ip, args, args.len() > 2)?;
    let mut text = take_str(ip, args, 0)?;
    apply_bytes(ip, args, &mut text);
    span.read(ip, &text)
}

/// The four-argument form, and assignment to `substr`.
pub fn replace(ip: &mut Interp, args: Args) -> Res<Value> {
    let span = Span::from_args(ip, args, true)?;
    let mut new = take_str(ip, args, 3)?;
    if let Some(text) = ip.arg_text_place(args, 0).filter(|text| !text.is_utf8() && !new.is_utf8())
        && let Some(range) = span.chars(text.len())
    {
        let old = if args.want == Want::Void { Value::UNDEF } else { text.bytes()[range.clone()].into() };
        splice(text, range, new.bytes());
        return Ok(old);
    }
    let cell = ip.arg_cell(args, 0);
    let mut text = read_target(ip, &cell)?;
    apply_bytes(ip, args, &mut text);
    apply_bytes(ip, args, &mut new);
    store(ip, &cell, text, span, new, args.want != Want::Void)
}

/// The string of a variable that is about to be changed.
#[inline(never)]
fn read_target(ip: &mut Interp, cell: &Scalar) -> Res<Str> {
    Str::try_from(ip.get(cell)?).or_else(|other| {
        if other.is_reference() {
            ip.warn(Warning::Substr, format_args!("Attempt to use reference as lvalue in substr"))?;
        }
        ip.string(&other)
    })
}

/// Puts `new` in the span of `text`, which is the string of `cell`, and gives what was there if that is wanted.
fn store(ip: &mut Interp, cell: &Scalar, mut text: Str, span: Span, mut new: Str, wants_old: bool) -> Res<Value> {
    let Some(mut range) = span.bytes(&text) else { die!(ip, "substr outside of string") };
    let old = if wants_old { text.slice(range.clone()).into() } else { Value::UNDEF };
    if text.is_utf8() != new.is_utf8() {
        text.upgrade();
        new.upgrade();
        range = span.bytes(&text).unwrap_or(range);
    }
    rewrite(ip, cell, text, |text| splice(text, range, new.bytes()))?;
    Ok(old)
}

fn splice(text: &mut Str, Range { start, end }: Range<usize>, new: &[u8]) {
    let (old_len, new_end) = (text.len(), start + new.len());
    if new_end < end && start == 0 {
        text.cut_front(end - new_end);
    } else if new_end != end {
        text.push_bytes(&new[..new_end.saturating_sub(end)]);
        text.bytes_mut().copy_within(end..old_len, new_end);
        text.truncate(new_end + old_len - end);
    }
    if !new.is_empty() {
        text.bytes_mut()[start..new_end].copy_from_slice(new);
    }
}

pub fn alias(ip: &mut Interp, args: Args) -> Res<Value> {
    let span = Cell::new(Span::from_args(ip, args, args.len() > 2)?);
    let part = Part { whole: ip.arg_cell(args, 0), span, uses_bytes: site_uses_bytes(ip, args) };
    Ok(Scalar::magical(part).into_thing())
}

/// A part of another variable's string.
struct Part {
    whole: Scalar,
    span: Cell<Span>,
    uses_bytes: bool,
}

impl Part {
    fn seen(&self, mut text: Str) -> Str {
        text.set_utf8(text.is_utf8() && !self.uses_bytes);
        text
    }
}

impl ScalarMagic for Part {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        ip.check_depth()?;
        let whole = ip.get(&self.whole)?;
        let text = self.seen(ip.string(&whole)?);
        self.span.get().read(ip, &text)
    }

    /// Afterwards the part covers just the new text.
    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        ip.check_depth()?;
        let new = self.seen(ip.string(&value)?);
        let text = self.seen(read_target(ip, &self.whole)?);
        let (span, new_len) = (self.span.get(), new.char_len() as i64);
        let growth = new_len - span.chars(text.char_len()).map_or(0, |chars| chars.len() as i64);
        store(ip, &self.whole, text, span, new, false)?;
        self.span.set(Span {
            offset: if span.offset < 0 { span.offset.saturating_sub(growth) } else { span.offset },
            len: if (0..Span::TO_THE_END).contains(&span.len) { new_len } else { span.len },
        });
        Ok(())
    }

    fn type_name(&self) -> &'static str {
        "LVALUE"
    }
}
