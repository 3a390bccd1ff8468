//! Call frames: their registers, their arguments, and where in the source they stand.
//!
//! A frame's arguments stay on the list stack, where its caller pushed them, and are read from there. `@_` becomes a
//! real array only when a sub asks for more than that.

mod lifetime;
mod storage;

pub(crate) use lifetime::pop;
pub(crate) use storage::{CallStack, Frame, IdleFrames, Ready};

use crate::{
    Array, Context, Interp, Str, Value, Want,
    unit::{Sub, Unit},
    value::Implementation,
    vm::{Cursor, Slot},
};
use alloc::{rc::Rc, vec::Vec};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FrameKind {
    Sub,
    /// `&f;`
    SubSharingArgs,
    Eval,
    /// `require` or `do`.
    File,
    Program,
}

bitflags::bitflags! {
    /// Where a call's result goes. With neither `PUSH` nor `TO_RUST`, to the calling instruction's register.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Delivery: u16 {
        const PUSH = 1;
        const TO_RUST = 2;
        /// An lvalue sub's result stays an alias.
        const LVALUE = prt_bytecode::flag::LVALUE as u16;
        /// The result is the target of an assignment.
        const ASSIGNED = prt_bytecode::flag::ASSIGNED as u16;
    }
}

/// What a caller asks of a call.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub(crate) struct Request {
    pub delivery: Delivery,
    pub want: Want,
    pub kind: FrameKind,
}

impl Request {
    /// Whether it asks what most calls do: one value, in the calling instruction's register.
    #[inline(always)]
    pub fn is_for_register(self) -> bool {
        u32::from(self.delivery.bits()) | (self.want as u32) << 16 == (Want::Scalar as u32) << 16
    }
}

/// The part of a frame that each call fills in.
#[repr(C)]
pub(crate) struct Call {
    pub caller_cursor: Cursor,
    /// `@_`, once it is a real array.
    pub args: Option<Array>,
    /// The arguments on the list stack, of which those before `next_arg` have been shifted.
    pub base: u32,
    pub next_arg: u32,
    pub end_arg: u32,
    pub saves: u32,
    pub marks: u32,
    caller_floor: u32,
    pub request: Request,
}

impl Frame {
    /// Its sub, and the unit that it came from.
    #[inline(always)]
    pub fn parts(&self) -> Option<(&Rc<Sub>, &Rc<Unit>)> {
        match self.code().implementation() {
            Implementation::Perl { sub, unit, .. } => Some((sub, unit)),
            _ => None,
        }
    }

    /// The place of an operand that comes from a side table, which is neither verified nor relocated.
    #[inline]
    pub fn checked_slot(&self, operand: u32) -> Option<Slot> {
        Slot::checked(self, self.linked().layout.relocate(operand)?)
    }

    /// The context and line of the instruction before `cursor`.
    pub fn position(&self, cursor: Cursor) -> Option<(Rc<Context>, u32)> {
        let (sub, unit) = self.parts()?;
        let (sites, next) = (&self.linked().chunk.sites, cursor.index_in(self.linked()));
        let site =
            sites[..sites.partition_point(|&(start, _)| (start as usize) < next)].last().map_or(sub.site, |at| at.1);
        Some((unit.context(site.context)?, site.line))
    }
}

impl Interp {
    /// The running sub's arguments that are not yet shifted, while `@_` is not a real array.
    #[inline(always)]
    pub(crate) fn stacked_args(&mut self) -> Option<&mut [Value]> {
        let Call { next_arg, end_arg, args: None, .. } = **self.frame() else { return None };
        self.stack.get_mut(next_arg as usize..end_arg as usize)
    }

    pub(crate) fn replace_args(&mut self, args: Array) {
        if self.frames.is_empty() { self.outer_args = args } else { self.frame().args = Some(args) }
    }

    /// `@_`, as a real array whose elements alias the arguments.
    pub(crate) fn args_array(&mut self) -> Array {
        if self.frames.is_empty() {
            return self.outer_args.clone();
        }
        let alias = |argument: &mut Value| {
            *argument = argument.place_cell().into_thing();
            argument.clone()
        };
        if let Some(stacked) = self.stacked_args() {
            self.frame().args = Some(stacked.iter_mut().map(alias).collect::<Vec<_>>().into());
        }
        self.frame().args.clone().unwrap_or_default()
    }
}

/// The context and line of the running statement.
pub(crate) fn position(ip: &Interp) -> Option<(Rc<Context>, u32)> {
    match &ip.compiling_at {
        Some((frames, context, line)) if *frames == ip.frames.len() => Some((context.clone(), *line)),
        _ => ip.frames.last()?.position(ip.cursor),
    }
}

pub(crate) fn context(ip: &mut Interp) -> Rc<Context> {
    // Most subs stand in one context throughout, which spares the search.
    if let Some(only) = ip.frames.last().and_then(|frame| frame.linked().only_context.clone())
        && ip.compiling_at.is_none()
    {
        return only;
    }
    let outside = || Rc::new(Context { file: Str::EMPTY, package: ip.main, pragmas: ip.compiling.clone() });
    position(ip).map_or_else(outside, |(context, _)| context)
}
