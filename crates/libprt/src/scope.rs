//! Undoes `local` when a scope ends, and frees temporaries when a statement does.
//!
//! Invariant: saved values are restored newest first, once, whether the scope returns or dies.
//! A restore can run `DESTROY` or a tied `STORE`, so no borrow of the save stack is held across it.

use crate::{
    Array, Flags, Glob, Hash, Interp, LastMatch, Res, Scalar, ScalarMagic, Sigil, Value, arrays, hashes, tie,
    value::Slots, vm::Run,
};
use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::mem;
use prt_bytecode::Missing;

pub(crate) enum Save {
    Scalar(Glob, Scalar),
    Array(Glob, Option<Array>),
    Hash(Glob, Option<Hash>),
    Slots(Glob, Rc<Slots>),
    Magic(Box<(Rc<dyn ScalarMagic>, Value)>),
    Element(Box<SavedElement>),
    Args(Array),
    Match(Option<Rc<LastMatch>>),
    TemporariesFloor(usize),
    /// Variables that were declared after the saves below, and so must die before those are undone.
    Registers(Run),
    /// A block of the running sub, as `run_block` takes it.
    Defer(usize),
}

pub(crate) struct SavedElement {
    container: Value,
    key: Value,
    /// Absent if there was no such element.
    old: Value,
}

/// The heights of the save stack and the list stack, as a scope's register holds them.
#[inline(always)]
pub(crate) fn pack_heights(saves: usize, stack: usize) -> i64 {
    (saves | stack << 32) as i64
}

#[inline(always)]
pub(crate) fn unpack_heights(packed: i64) -> (usize, usize) {
    (packed as u32 as usize, packed as usize >> 32)
}

impl Interp {
    /// Runs `body`, and then undoes what it saved, however it ended.
    #[inline]
    pub fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> Res<T>) -> Res<T> {
        let height = self.saves.len();
        let result = body(self);
        // Restoring may run Perl code that catches errors of its own.
        let cause = mem::replace(&mut self.pending, crate::error::Pending::Nothing);
        self.restore_to(height)?;
        self.pending = cause;
        result
    }

    /// Runs `body` so that its statements leave the current statement's temporaries alone.
    #[inline]
    pub(crate) fn with_own_temporaries<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let floor = mem::replace(&mut self.temporaries_floor, self.temporaries.len());
        let result = body(self);
        self.temporaries_floor = floor;
        result
    }

    /// The same as `sweep`, for the temporaries from `floor` up.
    #[inline(never)]
    pub(crate) fn sweep_above(&mut self, floor: usize) -> Res<()> {
        let outer = mem::replace(&mut self.temporaries_floor, floor);
        let outcome = self.sweep();
        self.temporaries_floor = outer;
        outcome
    }

    /// Ends a statement. An array or hash among the temporaries had its elements aliased, and now sheds their cells.
    #[inline(never)]
    pub(crate) fn sweep(&mut self) -> Res<()> {
        while self.temporaries.len() > self.temporaries_floor {
            let temporary = self.temporaries.pop().unwrap_or_default();
            if let Some(array) = temporary.as_thing() {
                Array::elements(array).as_mut_slice().iter_mut().for_each(Value::shed_cell);
            } else if let Some(hash) = temporary.as_thing() {
                Hash::table(hash).iter().for_each(|entry| entry.value.shed_cell());
            }
        }
        self.poll_if_needed()
    }
}

/// What `local` has saved in a pattern's code block, where it lasts until the match backtracks or ends.
#[derive(Default)]
pub struct Locals(Vec<Save>);

impl Interp {
    /// Keeps the running sub's `local`s from being undone when it returns.
    pub fn detach_locals(&mut self) -> Locals {
        let floor = self.frames.last().map_or(0, |frame| frame.saves as usize).min(self.saves.len());
        let is_local = |save: &mut Save| {
            matches!(
                save,
                Save::Scalar(..)
                    | Save::Array(..)
                    | Save::Hash(..)
                    | Save::Slots(..)
                    | Save::Magic(_)
                    | Save::Element(_)
            )
        };
        Locals(self.saves.extract_if(floor.., is_local).collect())
    }

    /// Makes `locals` the current scope's, and gives the mark from which [`Self::undo_locals`] spares them.
    pub fn attach_locals(&mut self, locals: Locals) -> usize {
        self.saves.extend(locals.0);
        self.saves.len()
    }

    pub fn undo_locals(&mut self, mark: usize) -> Res<()> {
        self.restore_to(mark)
    }
}

pub(crate) fn save_scalar(ip: &mut Interp, glob: &Glob) {
    ip.saves.push(Save::Scalar(glob.clone(), glob.replace_scalar(Scalar::new(Value::UNDEF))));
}

/// `local` on one slot of a glob. Gives the new variable.
pub(crate) fn localize(ip: &mut Interp, glob: &Glob, sigil: Sigil) -> Res<Value> {
    let save = match sigil {
        Sigil::Array => Save::Array(glob.clone(), glob.replace_array(None)),
        Sigil::Hash => Save::Hash(glob.clone(), glob.replace_hash(None)),
        Sigil::Code | Sigil::Glob => Save::Slots(glob.clone(), glob.replace_slots(Slots::empty())),
        Sigil::Scalar => match glob.scalar().magic().filter(|_| !glob.is(&ip.topic)) {
            Some(magic) => Save::Magic(Box::new((magic.clone(), magic.localize(ip)?))),
            None => Save::Scalar(glob.clone(), glob.replace_scalar(Scalar::new(Value::UNDEF))),
        },
    };
    ip.saves.push(save);
    Ok(glob.make_slot(sigil))
}

/// `local` on an element. Gives the new variable, which with magic is left as it was if it `is_assigned` next.
pub(crate) fn localize_element(ip: &mut Interp, container: &Value, key: &Value, is_assigned: bool) -> Res<Scalar> {
    let is_stash = container.as_hash().is_some_and(|hash| hash.has(Flags::WATCHED));
    if is_stash && let Some(glob) = tie::Element::new(container, key).get(ip)?.as_thing() {
        localize(ip, glob, Sigil::Glob)?;
        return Ok(Scalar::for_element(container, key));
    }
    let key = key.clone();
    let is_magical = container.header().is_some_and(|header| header.has(Flags::MAGIC));
    let old = match tie::Element::new(container, &key) {
        element if !element.exists(ip)? => Value::ABSENT,
        element if is_magical => element.get(ip)?,
        _ => Value::UNDEF,
    };
    let cell = if is_magical { Scalar::for_element(container, &key) } else { Scalar::new(Value::UNDEF) };
    let old = match is_magical {
        true => old,
        false => {
            Some(exchange(ip, container, &key, cell.clone().into_thing())?).filter(|_| !old.is_absent()).unwrap_or(old)
        }
    };
    ip.saves.push(Save::Element(Box::new(SavedElement { container: container.clone(), key, old })));
    if is_magical && !is_assigned {
        ip.set(&cell, Value::UNDEF)?;
    }
    Ok(cell)
}

/// Replaces what a container without magic stores under `key`, cell and all.
pub(crate) fn exchange(ip: &mut Interp, container: &Value, key: &Value, stored: Value) -> Res<Value> {
    match (container.as_array(), container.as_hash()) {
        (Some(array), _) => arrays::exchange(ip, array, key, stored),
        (_, Some(hash)) => hashes::exchange(ip, hash, key, stored),
        _ => Ok(Value::UNDEF),
    }
}

/// An alias of an element of an array or a hash, or undef for one that is missing and to be ignored.
pub(crate) fn alias_element(ip: &mut Interp, container: &Value, key: &Value, missing: Missing) -> Res<Value> {
    match (container.as_array(), container.as_hash()) {
        (Some(array), _) => arrays::alias(ip, array, key, missing),
        (_, Some(hash)) => hashes::alias(ip, hash, key, missing),
        _ => Ok(Value::UNDEF),
    }
}

pub(crate) fn restore_to(ip: &mut Interp, height: usize) -> Res<()> {
    while ip.saves.len() > height {
        let Some(save) = ip.saves.pop() else { break };
        match save {
            Save::Scalar(glob, cell) => drop(glob.replace_scalar(cell)),
            Save::Array(glob, array) => drop(glob.replace_array(array)),
            Save::Hash(glob, hash) => drop(glob.replace_hash(hash)),
            Save::Slots(glob, slots) => drop(glob.replace_slots(slots)),
            Save::Magic(saved) => saved.0.restore(ip, saved.1)?,
            Save::Element(saved) => restore_element(ip, *saved)?,
            Save::Args(args) => ip.replace_args(args),
            Save::Match(last_match) => ip.last_match = last_match,
            Save::TemporariesFloor(floor) => ip.temporaries_floor = floor,
            Save::Registers(run) => run.clear(),
            Save::Defer(block) => drop(ip.run_block(&block.into())?),
        }
        ip.poll_if_needed()?;
    }
    Ok(())
}

fn restore_element(ip: &mut Interp, SavedElement { container, key, old }: SavedElement) -> Res<()> {
    let element = tie::Element::new(&container, &key);
    if old.is_absent() {
        element.delete(ip).map(drop)
    } else if container.header().is_some_and(|header| header.has(Flags::MAGIC)) {
        let old = ip.load(&old)?;
        element.set(ip, old)
    } else {
        exchange(ip, &container, &key, old).map(drop)
    }
}

/// Gives `glob` the variables, sub and handle of `source`, without making it an alias.
pub(crate) fn inherit_slots(glob: &Glob, source: &Glob) {
    let (to, from) = (glob.slots(), source.slots());
    to.scalar.set(from.scalar.get());
    to.array.set(from.array.get());
    to.hash.set(from.hash.get());
    to.code.set(from.code.get());
    to.io.set(from.io.get());
    to.format.set(from.format.get());
}
