//! `print`, `say`, `printf`, and `select` of the handle that they use by default.

use crate::{
    handle::Handle,
    state::State,
    target::{Target, delegate_if_tied, ordinary_io},
};
use alloc::rc::Rc;
use libprt::{Args, Flags, Glob, Interp, Io, Op, OpSite, Res, Scalar, Value, Want};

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

/// The `Io` to print to, if it is ordinary and neither `$,` nor `$\` is set.
#[inline(always)]
fn simple_destination(ip: &mut Interp, args: Args) -> Option<Io> {
    let state = State::peek(ip)?;
    let variables = [state.field_separator.scalar(), state.record_terminator.scalar()];
    let io = if args.flags() & 1 == 0 {
        ordinary_io(&state.selected.get())
    } else {
        ordinary_io(ip.args(args).first()?.as_glob()?)
    };
    io.filter(|_| {
        variables
            .iter()
            .all(|variable| !variable.has(Flags::MAGIC) && ip.get(variable).is_ok_and(|value| value.is_undef()))
    })
}

/// Buffers the strings and integers that need no closer look, and leaves the rest to [`print_list`].
#[inline(never)]
fn print_quickly(ip: &mut Interp, args: Args, is_say: bool) -> Res<Value> {
    let content = simple_destination(ip, args).map_or(Value::UNDEF, |io| io.state().get());
    let Some(handle) = content.as_native::<Rc<Handle>>() else { return print_list(ip, args, 0, is_say) };
    let (items, mut stream) = (ip.args(args.skip(1)), handle.stream());
    let done = items
        .iter()
        .take_while(|item| match (item.as_str(), item.as_int()) {
            (Some(text), _) => stream.try_write(text.bytes(), text.is_utf8()),
            (_, Some(number)) => stream.try_write(itoa::Buffer::new().format(number).as_bytes(), false),
            _ => false,
        })
        .count();
    // Writing nothing still shows that the stream is open for output.
    let is_finished = done == items.len() && stream.try_write(if is_say { b"\n" } else { b"" }, false);
    drop(stream);
    if !is_finished {
        return print_list(ip, args, done, is_say);
    }
    Ok(if handle.end_output(ip)? { 1.into() } else { Value::UNDEF })
}

/// Prints all but the first `done` items.
#[inline(never)]
fn print_list(ip: &mut Interp, args: Args, done: usize, is_say: bool) -> Res<Value> {
    let state = State::of(ip);
    let target = destination(ip, &state, args)?;
    if target.is_tied() {
        return print_tied(ip, &state, &target, args, is_say);
    }
    let user = if is_say { "say" } else { "print" };
    if !target.check_writable(ip, user)? {
        return Ok(Value::UNDEF);
    }
    let items = args.skip(1 + done);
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
    if let Some(text) = value.as_str() {
        return handle.write(ip, text, user);
    }
    if value
        .as_int()
        .is_some_and(|number| handle.stream().try_write(itoa::Buffer::new().format(number).as_bytes(), false))
    {
        return Ok(true);
    }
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
    let state = State::of(ip);
    let target = destination(ip, &state, args)?;
    delegate_if_tied!(ip, target, "PRINTF", args);
    if !target.check_writable(ip, "printf")? {
        return Ok(Value::UNDEF);
    }
    let base = ip.height();
    for index in 1..args.len() {
        let item = ip.take_arg(args, index);
        ip.push(item);
    }
    let text = ip.call_op(Op::Sprintf, &OpSite { flags: 1, ..OpSite::default() }, base, Want::Scalar)?;
    let written = write_value(ip, &target.handle, &text, "printf")?;
    Ok(if target.handle.end_output(ip)? && written { 1.into() } else { Value::UNDEF })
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
