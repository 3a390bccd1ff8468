//! NQP's arrays. Numbers and truths are packed, eight bytes each, and every access is checked.

use alloc::vec::Vec;
use core::cell::RefCell;
use libprt::{Args, Array, Interp, Native, Res, Str, Value, bytecode::pmc::Type, die};

pub struct Buffer {
    element: Type,
    /// It came from `mem_sys_allocate`, and never grows.
    is_fixed: bool,
    items: RefCell<Items>,
}

enum Items {
    Packed(Vec<u64>),
    Values(Vec<Value>),
    Freed,
}

impl Buffer {
    pub fn empty(element: Type, is_fixed: bool) -> Value {
        let items = if matches!(element, Type::Str | Type::Pmc) {
            Items::Values(Vec::new())
        } else {
            Items::Packed(Vec::new())
        };
        Native::wrap(Self { element, is_fixed, items: RefCell::new(items) })
    }

    fn len(&self) -> Option<usize> {
        match &*self.items.borrow() {
            Items::Packed(words) => Some(words.len()),
            Items::Values(values) => Some(values.len()),
            Items::Freed => None,
        }
    }

    fn resize(&self, ip: &mut Interp, len: i64) -> Res<()> {
        /// Growth by an eighth keeps storing linear, and wastes little.
        fn fill<T: Clone>(items: &mut Vec<T>, len: usize, filler: T) -> bool {
            let has_room = len <= items.capacity()
                || items.try_reserve_exact((len - items.len()).max(items.len() / 8 + 4)).is_ok();
            has_room.then(|| items.resize(len, filler)).is_some()
        }
        let fits = usize::try_from(len).ok().filter(|&len| len < Array::MAX_LEN).is_some_and(|len| {
            match &mut *self.items.borrow_mut() {
                Items::Packed(words) => fill(words, len, 0),
                Items::Values(values) => {
                    fill(values, len, if self.element == Type::Str { Str::EMPTY.into() } else { Value::UNDEF })
                }
                Items::Freed => false,
            }
        });
        if !fits {
            die!(ip, "Cannot make an array of {len} elements");
        }
        Ok(())
    }
}

#[inline(always)]
fn locate<'a>(operands: &[&'a Value]) -> Option<(&'a Buffer, usize)> {
    Some((operands.first()?.as_native()?, operands.get(1)?.as_int()? as usize))
}

pub fn get_within(operands: &[&Value]) -> Option<Value> {
    let (buffer, at) = locate(operands)?;
    Some(match (&*buffer.items.borrow(), buffer.element) {
        (Items::Packed(words), Type::Int) => (*words.get(at)? as i64).into(),
        (Items::Packed(words), Type::Num) => f64::from_bits(*words.get(at)?).into(),
        (Items::Packed(words), _) => (*words.get(at)? != 0).into(),
        (Items::Values(values), _) => values.get(at)?.clone(),
        (Items::Freed, _) => return None,
    })
}

pub fn set_within(operands: &[&Value]) -> Option<Value> {
    let ((buffer, at), value) = (locate(operands)?, *operands.get(2).filter(|value| value.is_plain())?);
    match (&mut *buffer.items.borrow_mut(), buffer.element) {
        (Items::Packed(words), Type::Int) => *words.get_mut(at)? = value.as_number()?.to_int() as u64,
        (Items::Packed(words), Type::Num) => *words.get_mut(at)? = value.as_number()?.to_float().to_bits(),
        (Items::Packed(words), _) => *words.get_mut(at)? = value.truth()?.into(),
        (Items::Values(values), _) => *values.get_mut(at)? = value.clone(),
        (Items::Freed, _) => return None,
    }
    Some(value.clone())
}

/// The array in `value`, and its length.
fn usable<'a>(ip: &mut Interp, value: &'a Value) -> Res<(&'a Buffer, usize)> {
    let Some(buffer) = value.as_native::<Buffer>() else { die!(ip, "Use of a null array") };
    buffer.len().map(|len| (buffer, len)).ok_or_else(|| ip.die(format_args!("Use of an array after it was freed")))
}

/// The arguments are the type of the elements and, for one that never grows, their number.
pub fn new(ip: &mut Interp, args: Args) -> Res<Value> {
    let element = Type::from_letter(ip.arg_str(args, 0)?.bytes().first().copied().unwrap_or(0));
    let array = Buffer::empty(element, args.len() > 1);
    if args.len() > 1 {
        let len = ip.arg_int(args, 1)?;
        usable(ip, &array)?.0.resize(ip, len)?;
    }
    Ok(array)
}

pub fn get(ip: &mut Interp, args: Args) -> Res<Value> {
    let (array, index) = (ip.arg(args, 0), ip.arg_int(args, 1)?);
    let (_, len) = usable(ip, &array)?;
    get_within(&[&array, &index.into()])
        .ok_or_else(|| ip.die(format_args!("Index {index} is outside an array of {len} elements")))
}

pub fn set(ip: &mut Interp, args: Args) -> Res<Value> {
    let (array, index, value) = (ip.arg(args, 0), ip.arg_int(args, 1)?, ip.arg(args, 2));
    let (buffer, len) = usable(ip, &array)?;
    if !buffer.is_fixed && index >= len as i64 {
        buffer.resize(ip, index.saturating_add(1))?;
    }
    let kind = if buffer.is_fixed { "a buffer" } else { "an array" };
    set_within(&[&array, &index.into(), &value])
        .ok_or_else(|| ip.die(format_args!("Index {index} is outside {kind} of {len} elements")))
}

pub fn length(ip: &mut Interp, args: Args) -> Res<Value> {
    usable(ip, &ip.arg(args, 0)).map(|(_, len)| len.into())
}

pub fn resize(ip: &mut Interp, args: Args) -> Res<Value> {
    let (array, len) = (ip.arg(args, 0), ip.arg_int(args, 1)?);
    usable(ip, &array)?.0.resize(ip, len).map(|()| Value::UNDEF)
}

pub fn free(ip: &mut Interp, args: Args) -> Res<Value> {
    usable(ip, &ip.arg(args, 0))?.0.items.replace(Items::Freed);
    Ok(Value::UNDEF)
}
