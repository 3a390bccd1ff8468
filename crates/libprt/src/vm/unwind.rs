//! Instructions that open and close scopes, and what the dispatch loop does when the stack unwinds.

use super::{Cursor, Run};
use crate::{
    Interp, Res, Str, Unwind, Value, Warning, die,
    error::{self, Heights, Pending},
    frame::{Delivery, FrameKind},
    scope::{Save, pack_heights, unpack_heights},
};
use alloc::{string::String, vec::Vec};
use core::mem;
use prt_bytecode::{Class, Insn, LoopJump, MARKED, Opcode, Operand, flag};

#[inline(never)]
pub(super) fn enter_scope(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let heights = pack_heights(ip.saves.len(), ip.height());
    if insn.flags & flag::SAVE_MATCH != 0 {
        ip.saves.push(Save::Match(ip.last_match.clone()));
    }
    if insn.flags & flag::KEEP_TEMPORARIES != 0 && ip.temporaries.len() > ip.temporaries_floor {
        ip.saves.push(Save::TemporariesFloor(mem::replace(&mut ip.temporaries_floor, ip.temporaries.len())));
    }
    ip.write(insn.a, heights.into())
}

#[inline(never)]
pub(super) fn leave_scope(ip: &mut Interp, insn: &Insn) -> Res<()> {
    match ip.slot(insn.a).value().as_int().map(|heights| unpack_heights(heights).0) {
        // Never below the frame's own saves, whose registers and blocks belong to its callers.
        Some(saves) if saves < ip.saves.len() => {
            let floor = ip.frame().saves as usize;
            ip.restore_to(saves.max(floor))
        }
        _ => Ok(()),
    }
}

/// `SaveRegisters` and `Defer`.
#[inline(never)]
pub(super) fn save(ip: &mut Interp, insn: &Insn) {
    let save = match insn.opcode {
        Opcode::Defer => Save::Defer(ip.cursor.jumped(insn.a).index_in(ip.frame().linked())),
        _ => Save::Registers(Run(ip.slot(insn.a), insn.b)),
    };
    ip.saves.push(save);
}

#[inline(never)]
pub(super) fn enter_try(ip: &mut Interp, insn: &Insn) -> Res<()> {
    ip.enter_try(ip.cursor);
    clear_error(ip, insn)
}

#[inline(never)]
pub(super) fn leave_try(ip: &mut Interp, insn: &Insn) -> Res<()> {
    let results = if insn.flags & flag::LIST != 0 { ip.list_start(MARKED) } else { ip.height() };
    if let Some(heights) = ip.leave_try().filter(|_| insn.flags & flag::RETURNING == 0) {
        if heights.stack < results {
            ip.drop_range(heights.stack, results);
        }
        ip.marks.truncate(heights.marks);
    }
    clear_error(ip, insn)
}

fn clear_error(ip: &mut Interp, insn: &Insn) -> Res<()> {
    if insn.flags & flag::ASSIGN != 0 {
        ip.set_error(Str::EMPTY.into())?;
    }
    ip.poll_if_needed()
}

#[cold]
pub(super) fn exit_loop(ip: &mut Interp, insn: &Insn) -> Res<Unwind> {
    ip.fetch(insn.a).and_then(|label| jump_far(ip, Some(LoopJump::from_id(insn.x)), &label))
}

/// Finds what a `next`, `last`, `redo` or else `goto` means, in this frame or a caller's, and starts unwinding to it.
#[cold]
pub(super) fn jump_far(ip: &mut Interp, jump: Option<LoopJump>, label: &Value) -> Res<Unwind> {
    let (is_goto, jump) = (jump.is_none(), jump.unwrap_or(LoopJump::Next));
    let label = (!label.is_undef()).then(|| label.describe());
    let word = ["next", "last", "redo"][jump as usize];
    if is_goto && label.as_ref().is_none_or(Str::is_empty) {
        die!(ip, "goto must have label");
    }
    let is_named =
        |labels: &[String]| label.as_ref().is_none_or(|label| labels.iter().any(|own| *own == label.to_text()));
    let (mut cursor, mut exited, mut found) = (ip.cursor, Vec::new(), None);
    for frame in ip.frames.iter() {
        let at = cursor.index_in(frame.linked()).saturating_sub(1) as u32;
        found = frame.linked().chunk.loops.iter().position(|candidate| {
            (candidate.start..candidate.end).contains(&at)
                && candidate.is_for_goto == is_goto
                && is_named(&candidate.labels)
        });
        exited.push(match frame.request.kind {
            _ if found.is_some() => break,
            // Rust called this sub, as `sort`, a tie or a hook does, and no jump may pass that.
            FrameKind::Sub if frame.request.delivery.contains(Delivery::TO_RUST) => break,
            FrameKind::Sub | FrameKind::SubSharingArgs => "subroutine",
            FrameKind::Eval => "eval",
            FrameKind::File | FrameKind::Program => break,
        });
        cursor = frame.caller_cursor;
    }
    for place in exited.iter().filter(|_| !is_goto) {
        ip.warn(Warning::Exiting, format_args!("Exiting {place} via {word}"))?;
    }
    match (found, label) {
        (Some(index), _) => Ok(ip.unwind_for(Pending::Loop { frames: ip.frames.len() - exited.len(), index, jump })),
        (_, Some(label)) if is_goto => die!(ip, "Can't find label {label}"),
        (_, Some(label)) => die!(ip, "Label not found for \"{word} {label}\""),
        _ => die!(ip, "Can't \"{word}\" outside a loop block"),
    }
}

/// Unwinds to where this dispatch loop can go on, or if there is no such place above `floor`, to `floor`.
#[cold]
#[inline(never)]
pub(super) fn recover(ip: &mut Interp, floor: Heights, block: Option<Cursor>) -> Res<()> {
    loop {
        let resumed = match ip.pending {
            Pending::Die(_) if ip.tries.len() > floor.tries => resume_after_try(ip),
            Pending::Loop { frames, index, jump }
                if frames > floor.frames || (frames == floor.frames && is_inside(ip, frames, index, block)) =>
            {
                resume_loop(ip, frames, index, jump)
            }
            _ => {
                let cause = error::unwind_to(ip, floor);
                return Err(ip.unwind_for(cause));
            }
        };
        if resumed.is_ok() {
            return Ok(());
        }
    }
}

/// Whether the loop lies within the block that this dispatch loop is running.
fn is_inside(ip: &Interp, frames: usize, index: usize, block: Option<Cursor>) -> bool {
    let linked = ip.frames.at_depth(frames).map(|frame| frame.linked());
    block.zip(linked).is_some_and(|(block, linked)| linked.chunk.loops[index].start as usize >= block.index_in(linked))
}

fn resume_after_try(ip: &mut Interp) -> Res<()> {
    let Some((heights, entered_at)) = ip.tries.last().map(|entered| (entered.heights, entered.entered_at)) else {
        return Ok(());
    };
    // The destructors on the way can see the error.
    if let (Pending::Die(error), true) =
        (&ip.pending, entered_at.is_in_eval_block() && !ip.error.scalar().has(crate::Flags::GUARDED))
    {
        ip.error.scalar().content().set(error.clone());
    }
    let error = match error::unwind_to(ip, heights) {
        Pending::Die(error) if !entered_at.is_nowhere() => error,
        other => return Err(ip.unwind_for(other)),
    };
    let enter = entered_at.previous();
    ip.cursor = entered_at;
    ip.assign(enter.a, error)?;
    ip.cursor = entered_at.jumped(enter.b);
    Ok(())
}

fn resume_loop(ip: &mut Interp, frames: usize, index: usize, jump: LoopJump) -> Res<()> {
    let Some(frame) = ip.frames.at_depth(frames) else { die!(ip, "Can't find the loop to resume") };
    let target = &frame.linked().chunk.loops[index];
    match error::unwind_to(ip, error::heights_of_loop(ip, frame, frames, target)) {
        Pending::Loop { .. } => {}
        other => return Err(ip.unwind_for(other)),
    }
    let frame = ip.frame();
    for register in (target.variables.0..target.variables.1.min(Operand::LIMIT)).rev() {
        frame.checked_slot(Operand::new(Class::Variable, register).0).inspect(|slot| *slot.edit() = Value::UNDEF);
    }
    let Some(cursor) = Cursor::at(&frame.linked().chunk, target.targets[jump as usize] as usize) else {
        die!(ip, "The compiled code is damaged: a loop lies outside it")
    };
    ip.poll_if_needed()?;
    ip.cursor = cursor;
    Ok(())
}
