//! The core's ops on strings and references.

use crate::{
    Args, Array, Hash, Interp, Res, Scalar, ScalarMagic, Str, Value, Warning, die, overload, symbols, value::Header,
    value::Position,
};
use core::ops::Deref;
use prt_bytecode::HintBits;

pub(super) fn length(ip: &mut Interp, args: Args) -> Res<Value> {
    let value = ip.arg(args, 0);
    if value.is_undef() {
        return Ok(value);
    }
    let text = ip.string(&value)?;
    Ok(if args.flags() & HintBits::BYTES.bits() != 0 { text.len() } else { text.char_len() }.into())
}

pub(super) fn join(ip: &mut Interp, args: Args) -> Res<Value> {
    let items = args.skip(1);
    let separator = if items.len() > 1 || ip.arg(args, 0).is_undef() { ip.arg_str(args, 0)? } else { Str::EMPTY };
    let mut space = crate::value::Space::default();
    let mut scratch = crate::value::Scratch::new(&mut space);
    if items.len() <= 32
        && scratch.join(&separator, ip.args(items))
        && let Some((bytes, is_utf8)) = scratch.text()
    {
        return Ok(Str::new(bytes, is_utf8).into());
    }
    let known_len: usize = ip.args(items).iter().map(|item| item.as_str().map_or(4, Str::len)).sum();
    let len = known_len + separator.len() * items.len().saturating_sub(1);
    // With room for a whole short string past its end, each append is two stores.
    let mut joined = Str::with_capacity(if len <= 15 { 0 } else { len + 16 }, false);
    for index in 0..items.len() {
        if index > 0 {
            joined.push_str(&separator);
        }
        if !ip.args(items).get(index).is_some_and(|item| joined.push_simple(item)) {
            joined.push_str(&ip.arg_str(items, index)?);
        }
    }
    Ok(joined.into())
}

impl Str {
    /// Appends a value that was made as a string or a number, and says whether it was.
    #[inline]
    pub fn push_simple(&mut self, value: &Value) -> bool {
        match value.as_str() {
            Some(text) => self.push_str(text),
            None => return value.as_number().map(|number| self.push_number(number)).is_some(),
        }
        true
    }
}

/// `ref`
#[inline]
pub(crate) fn reference_type(value: &Value) -> Value {
    match value.referent().map(|header| header.class()) {
        Some(Some(class)) => class.name().clone().into(),
        Some(None) => value.type_name().map(str::as_bytes).into(),
        None => Str::EMPTY.into(),
    }
}

/// `bless` of an array or a hash into a class that is in use. Either operand may be a cell.
#[inline]
pub(crate) fn bless_simply(ip: &Interp, reference: &Value, name: &Value) -> Option<Value> {
    let (reference, name) = (reference.peek(), name.peek());
    let class = crate::class::interned(ip, crate::Key::view(name)?)?;
    let header: &Header = match reference.as_ref() {
        Some(hash) => Hash::deref(hash),
        None => Array::deref(reference.as_ref()?),
    };
    if !class.takes_objects_simply() || name.is_identical(Str::EMPTY.as_value()) {
        return None;
    }
    header.set_class(class);
    Some(reference.clone())
}

pub(super) fn bless(ip: &mut Interp, args: Args) -> Res<Value> {
    let (reference, name) = (ip.take_arg(args, 0), ip.take_arg(args, 1));
    if name.is_reference() && !overload::is_overloaded(ip, &name)? {
        die!(ip, "Attempt to bless into a reference");
    }
    let class = if args.len() < 2 {
        ip.context().package
    } else {
        let name = ip.string(&name)?;
        if name.is_empty() {
            ip.warn(Warning::Misc, format_args!("Explicit blessing to '' (assuming package main)"))?;
        }
        crate::class::named(ip, &name)
    };
    match reference.referent() {
        None => die!(ip, "Can't bless non-reference value"),
        _ if class.refuses_blessing.get() => die!(ip, "Attempt to bless into a class"),
        _ if reference.instance_fields().is_some() => die!(ip, "Can't bless an object reference"),
        Some(header)
            if header.has(crate::Flags::READ_ONLY)
                && reference.as_ref().is_some_and(|cell: &Scalar| cell.count() > 1) =>
        {
            return crate::magic::read_only(ip);
        }
        Some(_) => {}
    }
    crate::class::stash(ip, class, true);
    ip.bless(&reference, class);
    Ok(reference)
}

/// `pos($subject)` as a variable.
struct PositionOf(Scalar);

impl ScalarMagic for PositionOf {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        let Some(Position { offset, .. }) = self.0.position() else { return Ok(Value::UNDEF) };
        Ok(ip.get(&self.0)?.as_str().map_or(offset, |text| text.char_index(offset)).into())
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let mut position = None;
        if !value.is_undef() {
            let (index, text) = (ip.int(&value)?, ip.get(&self.0)?.describe());
            let index = if index < 0 { index + text.char_len() as i64 } else { index };
            position = Some(Position { offset: text.byte_offset(index.max(0) as usize), after_empty_match: false });
        }
        self.0.set_position(position);
        Ok(())
    }

    fn type_name(&self) -> &'static str {
        "LVALUE"
    }
}

impl Interp {
    /// The variable that has the `pos` of `cell`: itself, unless it stands in for an element that exists by now.
    #[inline]
    pub fn position_holder(&mut self, cell: Scalar) -> Res<Scalar> {
        let Some(magic) = cell.magic() else { return Ok(cell) };
        Ok(if magic.stands_for_element(self)? { magic.realize(self)?.unwrap_or(cell) } else { cell })
    }
}

pub(super) fn pos(ip: &mut Interp, args: Args) -> Res<Value> {
    PositionOf(ip.position_holder(ip.arg_cell(args, 0))?).get(ip)
}

pub(super) fn pos_alias(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(Scalar::magical(PositionOf(ip.position_holder(ip.arg_cell(args, 0))?)).into_thing())
}

pub(super) fn prototype(ip: &mut Interp, args: Args) -> Res<Value> {
    let named = ip.arg(args, 0);
    if named.header().is_some() {
        return Ok(crate::deref::find(ip, &named, crate::Sigil::Code, false)?
            .as_code()
            .and_then(|code| code.prototype())
            .into());
    }
    let name = ip.string(&named)?;
    match name.to_text().strip_prefix("CORE::") {
        Some(keyword) if !keyword.contains(':') => super::keywords::prototype(ip, keyword),
        _ => Ok(symbols::lookup_here(ip, &name.to_text(), false).and_then(|glob| glob.code()?.prototype()).into()),
    }
}
