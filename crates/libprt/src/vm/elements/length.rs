//! Instructions that read or change how many elements there are.

use super::{array_delegation, container, is_hash, plain_array};
use crate::vm::Cursor;
use crate::vm::{access::is_temporary, delegation, variables::referent};
use crate::{Access, Array, Flags, Interp, Op, Res, Scalar, ScalarMagic, Sigil, Value, arrays, hashes};
use prt_bytecode::{Insn, Opcode, flag};

#[inline(always)]
pub(in crate::vm) fn count(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[inline(never)]
    fn in_general(ip: &mut Interp, insn: &Insn) -> Res<Value> {
        let container = container(ip, insn, insn.b)?;
        match (container.as_array(), container.as_hash()) {
            (Some(array), _) => arrays::len(ip, array).map(Value::from),
            (_, hash) => hash.map_or(Ok(Value::UNDEF), |hash| hashes::size(ip, hash)),
        }
    }
    let count =
        match plain_array(ip, ip.slot(insn.b).value()).filter(|array| !is_hash(insn) && !array.has(Flags::MAGIC)) {
            Some(array) => {
                let len = array.elements().len() as i64;
                ip.release(insn.b);
                len.into()
            }
            None => in_general(ip, insn)?,
        };
    ip.write(insn.a, count)
}

/// `$#array` as a variable.
struct LastIndex(Array);

impl ScalarMagic for LastIndex {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        arrays::len(ip, &self.0).map(|len| (len as i64 - 1).into())
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let last = ip.int(&value)?;
        arrays::resize(ip, &self.0, last.saturating_add(1).max(0) as usize)
    }
}

#[inline(always)]
fn array_in(ip: &mut Interp, operand: u32) -> Res<Array> {
    if !is_temporary(operand)
        && let Some(array) = plain_array(ip, ip.slot(operand).value())
    {
        return Ok(array.clone());
    }
    Ok(referent(ip, operand, Sigil::Array, true)?.as_array().cloned().unwrap_or_default())
}

#[inline(never)]
pub(in crate::vm) fn last_index(ip: &mut Interp, insn: &Insn) -> Res<()> {
    if let Some(array) = plain_array(ip, ip.slot(insn.b).value())
        && !array.has(Flags::MAGIC)
        && insn.flags & flag::LVALUE == 0
    {
        let last = array.elements().len() as i64 - 1;
        ip.release(insn.b);
        return ip.write(insn.a, last.into());
    }
    let variable = LastIndex(array_in(ip, insn.b)?);
    let result =
        if insn.flags & flag::LVALUE != 0 { Scalar::magical(variable).into_thing() } else { variable.get(ip)? };
    ip.write(insn.a, result)
}

#[inline(always)]
pub(in crate::vm) fn append(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
    let value = ip.read(insn.b)?;
    let Some(array) = plain_array(ip, ip.slot(insn.a).value()).filter(|array| !array.has(Flags::GUARDED)) else {
        return append_in_general(ip, insn, value);
    };
    array.elements().push(value);
    ip.release(insn.a);
    Ok(Cursor::after(insn))
}

#[inline(never)]
fn append_in_general(ip: &mut Interp, insn: &Insn, value: Value) -> Res<Cursor> {
    #[inline(never)]
    fn by_array(ip: &mut Interp, insn: &Insn, value: Value) -> Res<()> {
        let (array, base) = (array_in(ip, insn.a)?, ip.height());
        if let Some(magic) = arrays::for_change(ip, &array)? {
            return magic.append(ip, value);
        }
        ip.push(value);
        arrays::edit(ip, &array, Op::Push, base..base + 1)?;
        ip.truncate(base);
        Ok(())
    }
    if let Some(subs) = array_delegation(ip, insn.a)
        && let Some(start) = delegation::start(ip, subs, Access::Append, [&value], [insn.a; 2])
    {
        return Ok(start);
    }
    by_array(ip, insn, value).map(|()| Cursor::after(insn))
}

/// `shift` and `pop`. With `LVALUE`, an element that is an alias stays one.
#[inline(never)]
pub(in crate::vm) fn remove_end(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
    let is_shift = insn.opcode == Opcode::Shift;
    let access = if is_shift { Access::Shift } else { Access::Pop };
    if let Some(subs) = array_delegation(ip, insn.b)
        && let Some(start) = delegation::start(ip, subs, access, [], [insn.b; 2])
    {
        return Ok(start);
    }
    let array = array_in(ip, insn.b)?;
    let value = if array.has(Flags::GUARDED) {
        arrays::edit(ip, &array, if is_shift { Op::Shift } else { Op::Pop }, 0..0)?
    } else {
        let removed = if is_shift { array.elements().shift() } else { array.elements().pop() }.unwrap_or_default();
        let stays = removed.is_plain() || (insn.flags & flag::LVALUE != 0 && !removed.is_absent());
        if stays { removed } else { ip.load(&removed)? }
    };
    ip.write(insn.a, value)?;
    Ok(Cursor::after(insn))
}
