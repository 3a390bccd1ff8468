//! `print`, `say`, `printf`, and `select` of the handle that they use by default.

use crate::{
    handle::Handle,
    state::State,
    stream::Stream,
    target::{Target, delegate_if_tied, ordinary_io},
};
use alloc::rc::Rc;
use libprt::{Args, Glob, Interp, Op, Res, Scalar, Str, Value, Want};

#[inline]
fn destination(ip: &mut Interp, state: &State, args: Args) -> Res<Target> {
    if args.flags() & 1 == 0 {
        Ok(Target::of_glob(state.selected.get()))
    } else {
        if ip.args(args).first().is_some_and(Value::is_undef) {
            libprt::die!(ip, "Can't use an undefined value as a symbol reference");
        }
        Target::first(ip, args)
    }
}

pub fn print(ip: &mut Interp, args: Args) -> Res<Value> {
    print_quickly(ip, args, false)
}

pub fn say(ip: &mut Interp, args: Args) -> Res<Value> {
    print_quickly(ip, args, true)
}

/// What the `Io` to print to holds, if it is ordinary.
#[inline(always)]
fn simple_destination(ip: &mut Interp, args: Args) -> Option<Value> {
    let io = if args.flags() & 1 == 0 {
        ordinary_io(&State::peek(ip)?.selected.get())
    } else {
        ordinary_io(ip.args(args).first()?.as_glob()?)
    };
    Some(io?.state().get())
}

/// Buffers a list of strings and numbers if that is all there is to do, and leaves any other to [`print_list`].
#[inline(never)]
fn print_quickly(ip: &mut Interp, args: Args, is_say: bool) -> Res<Value> {
    let content = simple_destination(ip, args).unwrap_or_default();
    let Some(handle) = content.as_native::<Rc<Handle>>() else { return print_list(ip, args, is_say) };
    let mut stream = handle.stream();
    let mark = stream.unwritten().len();
    if try_buffer(ip, &mut stream, args.skip(1), is_say).is_none() {
        stream.take_back_output(mark);
        drop(stream);
        return print_list(ip, args, is_say);
    }
    let is_ended = stream.try_end_output(handle.autoflush.get());
    drop(stream);
    Ok(if is_ended || handle.end_output(ip)? { 1.into() } else { Value::UNDEF })
}

#[inline(always)]
fn try_buffer(ip: &mut Interp, stream: &mut Stream, items: Args, is_say: bool) -> Option<()> {
    let state = State::peek(ip)?;
    let separator = if items.len() > 1 { punctuation(&state.field_separator)? } else { None };
    let terminator = if is_say { Some(Str::NEWLINE) } else { punctuation(&state.record_terminator)? };
    let mut rest = ip.args(items);
    // Only a write finds out whether the handle is open.
    stream.takes_output_as_it_is().then_some(())?;
    while let [item, others @ ..] = rest {
        match item.as_str() {
            Some(text) => try_write(stream, text)?,
            None => try_write_number(stream, item)?,
        }
        rest = others;
        if let (Some(separator), false) = (&separator, rest.is_empty()) {
            try_write(stream, separator)?;
        }
    }
    match &terminator {
        Some(terminator) => try_write(stream, terminator),
        None => Some(()),
    }
}

/// `$,` or `$\` if it is set. Gives `None` if reading it could run Perl.
#[inline(always)]
fn punctuation(glob: &Glob) -> Option<Option<Str>> {
    if glob.holds(&Value::UNDEF) { Some(None) } else { glob.scalar().edit_text(|text| Some(text.clone())) }
}

#[inline(always)]
fn try_write(stream: &mut Stream, text: &Str) -> Option<()> {
    if stream.try_write(text) { Some(()) } else { None }
}

#[inline(never)]
fn try_write_number(stream: &mut Stream, item: &Value) -> Option<()> {
    try_write(stream, &item.as_number()?.into())
}

#[inline(never)]
fn print_list(ip: &mut Interp, args: Args, is_say: bool) -> Res<Value> {
    let state = State::of(ip);
    let target = destination(ip, &state, args)?;
    if target.is_tied() {
        return print_tied(ip, &state, &target, args, is_say);
    }
    let user = if is_say { "say" } else { "print" };
    if !target.check_writable(ip, user)? {
        return Ok(Value::UNDEF);
    }
    let items = args.skip(1);
    let separator = if items.len() > 1 { ip.get(&state.field_separator.scalar())? } else { Value::UNDEF };
    let terminator = if is_say { "\n".into() } else { ip.get(&state.record_terminator.scalar())? };
    let written = write_items(ip, &target.handle, items, [&separator, &terminator], user);
    // What came before an error is output all the same.
    let ended = target.handle.end_output(ip)?;
    Ok(if written? && ended { 1.into() } else { Value::UNDEF })
}

#[inline]
fn write_items(
    ip: &mut Interp,
    handle: &Handle,
    items: Args,

    [separator, terminator]: [&Value; 2],
    user: &str,
) -> Res<bool> {
    let mut written = true;
    for index in 0..items.len() {
        if index > 0 && !separator.is_undef() {
            written &= write_value(ip, handle, separator, user)?;
        }
        let item = ip.take_arg(items, index);
        written &= write_value(ip, handle, &item, user)?;
    }
    Ok((terminator.is_undef() || write_value(ip, handle, terminator, user)?) && written)
}

#[inline(never)]
fn write_value(ip: &mut Interp, handle: &Handle, value: &Value, user: &str) -> Res<bool> {
    let text = ip.string(value)?;
    handle.write(ip, &text, user)
}

#[cold]
fn print_tied(ip: &mut Interp, state: &State, target: &Target, args: Args, is_say: bool) -> Res<Value> {
    ip.scoped(|ip| {
        if is_say {
            ip.save_scalar(&state.record_terminator);
            state.record_terminator.replace_scalar(Scalar::new("\n".into()));
        }
        target.call_with_args(ip, "PRINT", args)
    })
}

pub fn printf(ip: &mut Interp, args: Args) -> Res<Value> {
    let content = simple_destination(ip, args).unwrap_or_default();
    let handle = match content.as_native::<Rc<Handle>>().filter(|handle| handle.stream().access.writes) {
        Some(handle) => handle.clone(),
        None => {
            let state = State::of(ip);
            let target = destination(ip, &state, args)?;
            delegate_if_tied!(ip, target, "PRINTF", args);
            if !target.check_writable(ip, "printf")? {
                return Ok(Value::UNDEF);
            }
            target.handle
        }
    };
    // The format and its values are the top of the stack.
    let base = ip.height() - args.skip(1).len();
    let text = ip.call_op(Op::Sprintf, args.site(), base, Want::Scalar)?;
    let written = write_value(ip, &handle, &text, "printf")?;
    let is_ended = handle.stream().try_end_output(handle.autoflush.get());
    Ok(if (is_ended || handle.end_output(ip)?) && written { 1.into() } else { Value::UNDEF })
}

pub fn select(ip: &mut Interp, args: Args) -> Res<Value> {
    let state = State::of(ip);
    let previous = state.selected.get();
    if !ip.arg(args, 0).is_undef() {
        let target = Target::to_open(ip, args, 0)?;
        target.glob.into_iter().for_each(|glob| state.selected.set(glob));
    }
    // A glob is given by name if that name leads back to its handle.
    let name = previous.full_name();
    let address = |glob: &Glob| glob.io().map(|io| io.address());
    let is_reachable = ip.find_glob(&name.to_text()).is_some_and(|found| address(&found) == address(&previous));
    Ok(if is_reachable { name.into() } else { previous.into_reference() })
}
