//! The ops on NQP's arrays. The core reads and writes an element that is there, and comes here for all else.

use crate::vtable::converted;
use libprt::{
    Args, Array, Interp, Res, Value,
    bytecode::pmc::Type,
    die,
    value::{Buffer, Growth},
};

/// The array in `value`.
fn usable<'a>(ip: &mut Interp, value: &'a Value) -> Res<&'a Buffer> {
    match value.as_thing() {
        None => die!(ip, "Use of a null array"),
        Some(buffer) if Buffer::growth(buffer) == Growth::Freed => die!(ip, "Use of an array after it was freed"),
        Some(buffer) => Ok(buffer),
    }
}

fn set_size(ip: &mut Interp, buffer: &Buffer, len: i64) -> Res<()> {
    if !usize::try_from(len).is_ok_and(|len| len < Array::MAX_LEN && buffer.resize(len)) {
        die!(ip, "Cannot make an array of {len} elements");
    }
    Ok(())
}

/// The arguments are the type of the elements and, for one that never grows, their number.
pub fn new(ip: &mut Interp, args: Args) -> Res<Value> {
    let element = Type::from_letter(ip.arg_str(args, 0)?.bytes().first().copied().unwrap_or(0));
    let buffer = Buffer::empty(element, if args.len() > 1 { Growth::Never } else { Growth::OnStore });
    if args.len() > 1 {
        let len = ip.arg_int(args, 1)?;
        set_size(ip, &buffer, len)?;
    }
    Ok(buffer.into_thing())
}

/// The array is the last argument of this and the next, so that one in an attribute is read just before its use.
pub fn get(ip: &mut Interp, args: Args) -> Res<Value> {
    let (index, array) = (ip.arg_int(args, 0)?, ip.arg(args, 1));
    let buffer = usable(ip, &array)?;
    let len = buffer.size();
    buffer.get(index).ok_or_else(|| ip.die(format_args!("Index {index} is outside an array of {len} elements")))
}

pub fn set(ip: &mut Interp, args: Args) -> Res<Value> {
    let (index, value, array) = (ip.arg_int(args, 0)?, ip.arg(args, 1), ip.arg(args, 2));
    let buffer = usable(ip, &array)?;
    let stored = match buffer.element() {
        Type::Num => ip.number(&value)?.to_float().into(),
        element => converted(ip, &value, element)?,
    };
    let (len, grows) = (buffer.size(), buffer.growth() == Growth::OnStore);
    if grows && index >= len as i64 {
        set_size(ip, buffer, index.saturating_add(1))?;
    }
    if buffer.set(index, &stored).is_none() {
        die!(ip, "Index {index} is outside {} of {len} elements", if grows { "an array" } else { "a buffer" });
    }
    Ok(value)
}

pub fn length(ip: &mut Interp, args: Args) -> Res<Value> {
    usable(ip, &ip.arg(args, 0)).map(|buffer| buffer.size().into())
}

pub fn resize(ip: &mut Interp, args: Args) -> Res<Value> {
    let (array, len) = (ip.arg(args, 0), ip.arg_int(args, 1)?);
    let buffer = usable(ip, &array)?;
    set_size(ip, buffer, len).map(|()| Value::UNDEF)
}

pub fn free(ip: &mut Interp, args: Args) -> Res<Value> {
    usable(ip, &ip.arg(args, 0))?.free();
    Ok(Value::UNDEF)
}
