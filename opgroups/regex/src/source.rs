//! Joins the parts of a pattern into its source, keeping track of the code blocks that they bring along.

use crate::program::Compiled;
use alloc::vec::Vec;
use core::ops::Range;
use libprt::{Args, Class, Code, Interp, Native, Res, Str, Value, bytecode::BinaryOp, die, value::Pattern};

/// A code block that is already compiled.
#[derive(Clone)]
pub struct Block {
    /// The characters between its braces.
    pub span: Range<usize>,
    pub code: Code,
}

#[derive(Clone, Default)]
pub struct Source {
    pub text: Str,
    pub blocks: Vec<Block>,
}

impl Source {
    /// `parts` end to end.
    pub fn join(ip: &mut Interp, parts: Vec<Value>, as_bytes: bool) -> Res<Self> {
        let mut source = Self::default();
        // All that is joined so far, once an overloaded `.` has made it.
        let mut object = None;
        let is_alone = parts.len() == 1;
        for part in parts {
            let part = apply_qr_overload(ip, part)?;
            if !is_alone && (object.is_some() || overloads_concatenation(ip, &part)?) {
                let left = object.take().unwrap_or_else(|| core::mem::take(&mut source).text.into());
                // A code block is not an object to the handler, but its text.
                let is_fragment =
                    part.as_pattern().is_some_and(|pattern| Compiled::inside(pattern.program()).is_none());
                let joined =
                    ip.binary(BinaryOp::Concat, &left, &if is_fragment { part.describe().into() } else { part })?;
                if overloads_concatenation(ip, &joined)? {
                    object = Some(joined);
                } else {
                    source.push(ip, joined, as_bytes)?;
                }
            } else {
                source.push(ip, part, as_bytes)?;
            }
        }
        object.map(|object| source.push(ip, object, as_bytes)).transpose()?;
        Ok(source)
    }

    fn push(&mut self, ip: &mut Interp, mut part: Value, as_bytes: bool) -> Res<()> {
        while !is_plain_regexp(class_of(&part))
            && let Some(converted) = ip.overloaded(&part, "\"\"", Value::UNDEF)?
        {
            if converted.is_identical(&part) {
                self.text.push_str(&part.describe());
                return Ok(());
            }
            ip.poll()?;
            part = converted;
        }
        if part.is_undef() {
            return ip.warn_undefined_in("regexp compilation");
        }
        let mut text = ip.string(&part)?;
        if as_bytes {
            text.set_utf8(false);
        }
        if let Some(program) = part.as_pattern().map(|pattern| pattern.program()) {
            match Compiled::inside(program) {
                Some(compiled) => self.adopt(compiled.blocks(), || compiled.opener().len()),
                None => self.adopt(program.as_native::<Vec<Block>>().into_iter().flatten().cloned(), || 0),
            }
        }
        self.text.push_str(&text);
        Ok(())
    }

    /// Notes the blocks of the next part, in which they are counted from `origin`.
    fn adopt(&mut self, blocks: impl Iterator<Item = Block>, origin: impl Fn() -> usize) {
        for Block { span, code } in blocks {
            let shift = self.text.char_len() + origin();
            self.blocks.push(Block { span: span.start + shift..span.end + shift, code });
        }
    }

    /// A part for a longer pattern.
    fn into_part(self) -> Value {
        if self.blocks.is_empty() {
            self.text.into()
        } else {
            Pattern::new(self.text, Native::wrap(self.blocks)).into_reference()
        }
    }
}

fn class_of(value: &Value) -> Option<&'static Class> {
    value.referent()?.class()
}

pub fn is_plain_regexp(class: Option<&Class>) -> bool {
    class.is_none_or(|class| class.name().bytes() == b"Regexp")
}

fn overloads_concatenation(ip: &mut Interp, value: &Value) -> Res<bool> {
    let Some(class) = class_of(value).filter(|&class| !is_plain_regexp(Some(class))) else { return Ok(false) };
    Ok(ip.find_method(class, &"(.".into())?.is_some())
}

/// An interpolated value, or the pattern that its `qr` overload gives.
pub fn apply_qr_overload(ip: &mut Interp, part: Value) -> Res<Value> {
    if is_plain_regexp(class_of(&part)) {
        return Ok(part);
    }
    match ip.overloaded(&part, "qr", Value::UNDEF)? {
        Some(pattern) if pattern.as_pattern().is_none() => die!(ip, "Overloaded qr did not return a REGEXP"),
        overloaded => Ok(overloaded.unwrap_or(part)),
    }
}

/// The op for a literal `(?{ })`, which has its source and its sub.
pub fn code_part(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = ip.arg_str(args, 0)?;
    let span = text.bytes().iter().take_while(|&&byte| byte != b'{').count() + 1..text.char_len().saturating_sub(2);
    let blocks = ip.arg(args, 1).as_code().map(|code| Block { span, code: code.clone() }).into_iter().collect();
    Ok(Source { text, blocks }.into_part())
}

/// The op for an array in a pattern, which has `$"` and the elements.
pub fn array_part(ip: &mut Interp, args: Args) -> Res<Value> {
    let (separator, items) = (ip.arg(args, 0), ip.take_args(args.skip(1)));
    let parts = items.into_iter().flat_map(|item| [separator.clone(), item]).skip(1).collect();
    Source::join(ip, parts, false).map(Source::into_part)
}
