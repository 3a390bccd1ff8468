//! Instructions that find, make, alias or refer to whole variables.

use super::Cursor;
use super::access::{is_constant, is_temporary};
use crate::{Flags, Glob, Interp, Res, Scalar, Sigil, Value, arrays, deref, die, hashes, scope, value::Slots};
use prt_bytecode::{Insn, MARKED, Vivify, flag};

#[inline(always)]
pub(super) fn vivify_of(insn: &Insn) -> Vivify {
    Vivify::from_id(insn.flags & flag::VIVIFY)
}

/// A reference to a new variable of the kind that is about to be dereferenced.
fn new_referent(vivify: Vivify) -> Value {
    Value::new_variable(Sigil::from_id((vivify as u16).saturating_sub(1))).into_reference()
}

/// The value of `cell`, which first gets something to refer to if it is undefined.
#[inline(never)]
pub(super) fn vivified(ip: &mut Interp, cell: &Scalar, vivify: Vivify) -> Res<Value> {
    let value = ip.get(cell)?;
    if !value.is_undef() || vivify == Vivify::No {
        return Ok(value);
    }
    ip.set(cell, new_referent(vivify))?;
    ip.get(cell)
}

/// The same for a register or an element that has no magic and is undefined.
#[inline(never)]
pub(super) fn vivify_place(place: &mut Value, vivify: Vivify) -> Value {
    *place = new_referent(vivify);
    place.clone()
}

/// The variable that `operand` is, refers to or names. With `vivify`, an undefined operand gets a new one.
#[inline(never)]
pub(super) fn referent(ip: &mut Interp, operand: u32, sigil: Sigil, vivify: bool) -> Res<Value> {
    let seen = ip.peek(operand);
    let is_direct = if sigil == Sigil::Hash {
        seen.as_hash().is_some()
    } else {
        sigil == Sigil::Array && seen.as_array().is_some()
    };
    if is_direct && (!ip.overloads_deref || !seen.is_reference()) {
        let thing = seen.clone().into_thing();
        ip.release(operand);
        return Ok(thing);
    }
    let vivify = Vivify::from_id(if vivify && !is_constant(operand) { sigil as u8 + 1 } else { 0 });
    let value = match ip.slot(operand).value().as_cell().cloned() {
        Some(cell) => vivified(ip, &cell, vivify)?,
        None if seen.is_undef() && vivify != Vivify::No && !is_temporary(operand) => {
            vivify_place(ip.slot(operand).edit(), vivify)
        }
        None => seen.clone(),
    };
    ip.release(operand);
    deref::dereference(ip, &value, sigil)
}

/// The glob that the compiler put in `operand`.
#[inline(always)]
pub(super) fn glob_in<'a>(ip: &mut Interp, operand: u32) -> Res<&'a Glob> {
    #[cold]
    fn missing(ip: &mut Interp) -> crate::Unwind {
        ip.die(format_args!("Not a GLOB reference"))
    }
    match ip.slot(operand).value().as_thing() {
        Some(glob) => Ok(glob),
        None => Err(missing(ip)),
    }
}

/// The defined value that `Global` reads, if that runs nothing.
#[inline(always)]
pub(super) fn seen_global<'a>(ip: &Interp, insn: &Insn) -> Option<&'a Value> {
    Glob::slots(ip.slot(insn.b).value().as_thing()?).scalar.view().stored().as_defined()
}

#[inline(never)]
pub(super) fn global_in_general(ip: &mut Interp, insn: &Insn) -> Res<Cursor> {
    let cell = glob_in(ip, insn.b)?.scalar();
    let value = vivified(ip, &cell, vivify_of(insn))?;
    ip.assign(insn.a, value).map(|()| Cursor::after(insn))
}

#[inline(always)]
pub(super) fn global_store(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (value, cell) = (ip.read(insn.b)?, glob_in(ip, insn.a)?.slots().scalar.view());
    if cell.has(Flags::GUARDED) {
        ip.set_slow(&cell.clone(), value)?
    } else {
        cell.content().set(value)
    }
    ip.poll_if_needed()
}

/// A glob that is read as a value is copied, so that a later `local` or glob assignment does not change the value.
fn as_requested(thing: Value, insn: &Insn) -> Value {
    let copy = thing.as_thing().filter(|_| insn.flags & flag::LVALUE == 0).map(Glob::copy);
    copy.map_or(thing, Glob::into_thing)
}

#[inline(always)]
pub(super) fn global_slot(ip: &mut Interp, insn: &Insn) -> Res<()> {
    #[inline(never)]
    fn other_than_scalar(ip: &mut Interp, insn: &Insn, glob: &Glob) -> Value {
        as_requested(deref::slot(ip, glob, Sigil::from_id(insn.x), insn.flags & flag::PROBE == 0), insn)
    }
    let glob = glob_in(ip, insn.b)?;
    let thing =
        if insn.x == Sigil::Scalar as u16 { glob.scalar().into_thing() } else { other_than_scalar(ip, insn, glob) };
    ip.write(insn.a, thing)
}

#[inline(never)]
pub(super) fn deref(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (sigil, is_lvalue) = (Sigil::from_id(insn.x), insn.flags & flag::LVALUE != 0);
    let seen = ip.peek(insn.b);
    if insn.flags & flag::LOCALIZE != 0
        && seen.is_reference()
        && seen.type_name() != Some("GLOB")
        && !ip.overloads_deref
    {
        die!(ip, "Can't localize through a reference");
    }
    let thing = if insn.flags & flag::PROBE != 0 {
        ip.fetch(insn.b).and_then(|value| deref::find(ip, &value, sigil, false))?
    } else if sigil == Sigil::Code {
        ip.fetch(insn.b).and_then(|value| deref::named_sub(ip, &value))?
    } else {
        as_requested(referent(ip, insn.b, sigil, is_lvalue)?, insn)
    };
    ip.assign(insn.a, thing)
}

#[inline(never)]
pub(super) fn alias(ip: &mut Interp, insn: &Insn) {
    *ip.slot(insn.a).edit() = ip.alias(insn.b);
}

#[inline(never)]
pub(super) fn new_variable(ip: &mut Interp, insn: &Insn) {
    *ip.slot(insn.a).edit() = Value::new_variable(Sigil::from_id(insn.x));
}

#[inline(never)]
pub(super) fn adopt(ip: &mut Interp, insn: &Insn) {
    let waiting = ip.frame().parts().and_then(|(_, unit)| Some(unit.statics.edit().get_mut(insn.b as usize)?.take()));
    if let Some(variable) = waiting.filter(|variable| !variable.is_undef()) {
        *ip.slot(insn.a).edit() = variable;
    }
}

fn reference_to(ip: &mut Interp, mut thing: Value) -> Res<Value> {
    if let Some(cell) = thing.as_cell() {
        let real = cell.magic().map(|magic| magic.realize(ip)).transpose()?.flatten().unwrap_or_else(|| cell.clone());
        real.set_flag(Flags::EXPOSED, true);
        thing = real.into_thing();
    }
    Ok(thing.into_reference())
}

#[inline(never)]
pub(super) fn reference(ip: &mut Interp, insn: &Insn) -> Res<()> {
    // `LVALUE` marks a sub or a glob, which a scalar could otherwise be holding as its value.
    let thing = if insn.flags & flag::LVALUE != 0 { ip.raw(insn.b) } else { ip.alias(insn.b) };
    let reference = reference_to(ip, thing)?;
    ip.assign(insn.a, reference)
}

#[inline(never)]
pub(super) fn references(ip: &mut Interp) -> Res<()> {
    for at in ip.list_start(MARKED)..ip.height() {
        let Some(cell) = ip.stack.get_mut(at).map(Value::place_cell) else { break };
        let reference = reference_to(ip, cell.into_thing())?;
        ip.replace_pushed(at, reference);
    }
    Ok(())
}

#[inline(never)]
pub(super) fn glob_thing(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (glob, which) = (glob_in(ip, insn.b)?.clone(), ip.fetch(insn.c)?.describe());
    ip.release(insn.b);
    let thing = deref::glob_thing(ip, &glob, which.bytes());
    ip.assign(insn.a, thing)
}

#[inline(never)]
pub(super) fn glob_store(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (glob, value) = (glob_in(ip, insn.a)?.clone(), ip.fetch(insn.b)?);
    ip.release(insn.a);
    ip.assign_glob(&glob, &value)?;
    ip.poll_if_needed()
}

#[inline(never)]
pub(super) fn undefine(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let thing = ip.raw(insn.a);
    if let Some(array) = thing.as_array() {
        arrays::assign(ip, array, 0..0)?;
        *array.elements() = Default::default();
    } else if let Some(hash) = thing.as_hash() {
        hashes::assign(ip, hash, 0..0, "")?;
    } else if let Some(glob) = thing.as_glob() {
        glob.replace_slots(Slots::empty());
    } else if let Some(code) = thing.as_code() {
        if ip.frames.iter().any(|frame| frame.code().is(code)) {
            die!(ip, "Can't undef active subroutine");
        }
        code.undefine();
        ip.mailbox.invalidate_methods();
    }
    ip.poll_if_needed()
}

#[inline(never)]
pub(super) fn new_handle(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (cell, name) = (ip.alias(insn.b).make_cell(), ip.fetch(insn.c)?.describe());
    if ip.get(&cell)?.is_undef() {
        let glob = Glob::new(ip.context().package, name);
        ip.set(&cell, glob.into_reference())?;
    }
    ip.assign(insn.a, cell.into_thing())
}

#[inline(never)]
pub(super) fn capture(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let text = ip.last_match.as_ref().map_or(Value::UNDEF, |last| last.group(insn.b as usize));
    ip.write(insn.a, text)
}

#[inline(never)]
pub(super) fn local(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let (glob, sigil) = (glob_in(ip, insn.b)?.clone(), Sigil::from_id(insn.x));
    ip.release(insn.b);
    // A glob that is about to be assigned a reference keeps its other slots.
    let (keeps_slots, args) =
        (insn.flags & flag::ASSIGN != 0, (sigil == Sigil::Glob && glob.is(&ip.topic)).then(|| ip.args_array()));
    let old = (keeps_slots && sigil == Sigil::Glob).then(|| glob.copy());
    if let Some(args) = args {
        super::arguments::localize(ip);
        if keeps_slots {
            ip.frame().args = Some(args);
        }
    }
    let variable = scope::localize(ip, &glob, sigil)?;
    old.inspect(|old| scope::inherit_slots(&glob, old));
    ip.write(insn.a, variable)
}

#[inline(never)]
pub(super) fn local_loop(ip: &mut Interp, insn: &Insn) -> Res<()> {
    glob_in(ip, insn.a).map(|glob| scope::save_scalar(ip, glob))
}
