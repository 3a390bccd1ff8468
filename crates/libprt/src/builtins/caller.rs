//! The ops that look at the call stack: `caller`, `wantarray` and `__SUB__`.

use crate::{
    Args, Context, Interp, Res, Value, Want,
    frame::{Frame, FrameKind},
    vm::Cursor,
};
use alloc::{rc::Rc, vec::Vec};

/// One level of the call stack as `caller` counts them: a frame, or an `eval` block.
struct Level<'a> {
    frame: Option<&'a Frame>,
    context: Rc<Context>,
    line: u32,
}

fn level(ip: &Interp, mut wanted: usize) -> Option<Level<'_>> {
    let mut tries = ip.tries.iter().rev().filter(|entered| entered.entered_at.is_in_eval_block()).peekable();
    let mut is_wanted = || {
        wanted = wanted.wrapping_sub(1);
        wanted == usize::MAX
    };
    let mut frames = (0..ip.frames.len()).rev().zip(ip.frames.iter()).peekable();
    while let Some((index, frame)) = frames.next() {
        while let Some(entered) = tries.next_if(|entered| entered.heights.frames > index) {
            if is_wanted() {
                return frame.position(entered.entered_at).map(|(context, line)| Level { frame: None, context, line });
            }
        }
        // A `BEGIN` block is called from where it stands, whatever code asked for its file, and inside an `eval`.
        let (is_begin, is_hidden) =
            (is_begin(frame), frame.request.kind == FrameKind::Program || is_pattern_block(frame));
        let (is_frame, is_eval) = (!is_hidden && is_wanted(), is_begin && is_wanted());
        if is_frame || is_eval {
            let caller = frames.peek().filter(|_| !is_begin).map(|&(_, below)| below);
            let position =
                caller.map_or_else(|| frame.position(Cursor::NOWHERE), |caller| caller.position(frame.caller_cursor));
            return position.map(|(context, line)| Level { frame: is_frame.then_some(frame), context, line });
        }
    }
    None
}

/// A code block in `m//` or `s///` counts as part of the sub that holds it.
fn is_pattern_block(frame: &Frame) -> bool {
    frame.parts().is_some_and(|(sub, ..)| sub.name.bytes() == prt_bytecode::PATTERN_BLOCK.as_bytes())
}

fn is_begin(frame: &Frame) -> bool {
    frame.parts().is_some_and(|(sub, ..)| sub.name.bytes().ends_with(b"::BEGIN"))
}

/// Whether a `BEGIN` block is running, and not by way of a file or an `eval` string that it has had compiled.
pub(crate) fn is_compiling(ip: &Interp) -> bool {
    ip.frames
        .iter()
        .find(|frame| is_begin(frame) || matches!(frame.request.kind, FrameKind::File | FrameKind::Eval))
        .is_some_and(is_begin)
}

/// The context and line from which the sub `depth` levels up was called.
pub(crate) fn site(ip: &Interp, depth: usize) -> Option<(Rc<Context>, u32)> {
    level(ip, depth).map(|level| (level.context, level.line))
}

pub(crate) fn is_in_eval(ip: &Interp) -> bool {
    ip.tries.iter().any(|entered| !entered.entered_at.is_nowhere())
        || ip.frames.iter().any(|frame| frame.request.kind == FrameKind::Eval)
}

fn wants_list(want: Want) -> Value {
    if want == Want::Void { Value::UNDEF } else { (want == Want::List).into() }
}

pub(super) fn caller(ip: &mut Interp, args: Args) -> Res<Value> {
    let depth = if args.is_empty() { 0 } else { ip.arg_int(args, 0)? };
    let Some(Level { frame, context, line }) = usize::try_from(depth).ok().and_then(|depth| level(ip, depth)) else {
        return Ok(Value::PUSHED);
    };
    let mut fields: Vec<Value> =
        [context.package.name().clone().into(), context.file.clone().into(), line.into()].into();
    if args.want != Want::List {
        return Ok(fields.swap_remove(0));
    }
    if args.is_empty() {
        return Ok(ip.push_all(fields));
    }
    let kind = frame.map(|frame| frame.request.kind);
    let (is_sub, pragmas) = (matches!(kind, Some(FrameKind::Sub | FrameKind::SubSharingArgs)), &context.pragmas);
    fields.extend([
        frame.filter(|_| is_sub).map_or("(eval)".into(), |frame| frame.code().name().into()),
        if is_sub { (kind == Some(FrameKind::Sub)).into() } else { 0.into() },
        frame.map_or(Value::UNDEF, |frame| wants_list(frame.request.want)),
        frame.filter(|_| !is_sub).map(|frame| frame.code().name()).into(),
        kind.filter(|_| !is_sub).map(|kind| kind == FrameKind::File).into(),
        pragmas.hints.bits.bits().into(),
        pragmas.warnings.to_value(),
        pragmas.hash.as_ref().map(|hash| hash.snapshot().into_reference()).into(),
    ]);
    let arguments =
        frame.filter(|_| kind == Some(FrameKind::Sub)).map(|frame| frame.base as usize..frame.end_arg as usize);
    if let Some(range) = arguments.filter(|_| ip.context().package.name().bytes() == b"DB") {
        let cells =
            ip.stack.get_mut(range).unwrap_or_default().iter_mut().map(|argument| argument.place_cell().into_thing());
        let cells: Vec<_> = cells.collect();
        if ip.glob("DB::args").array().magic().is_some() {
            crate::die!(ip, "Cannot set tied @DB::args");
        }
        ip.glob("DB::args").replace_array(Some(cells.into()));
    }
    Ok(ip.push_all(fields))
}

pub(super) fn wantarray(ip: &mut Interp, _: Args) -> Res<Value> {
    Ok(ip
        .frames
        .last()
        .filter(|frame| frame.request.want != Want::Void)
        .map(|frame| frame.request.want == Want::List)
        .into())
}

pub(super) fn current_sub(ip: &mut Interp, _: Args) -> Res<Value> {
    let frame = ip
        .frames
        .iter()
        .find(|frame| !is_pattern_block(frame))
        .filter(|frame| matches!(frame.request.kind, FrameKind::Sub | FrameKind::SubSharingArgs));
    Ok(frame.map(|frame| frame.code().clone().into_reference()).into())
}
