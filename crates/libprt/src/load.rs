//! `require`, `do FILE` and string `eval`: getting code from the running image or from the compiler, and running it.

use crate::{
    Code, EvalRequest, Group, Interp, Number, Pragmas, Res, Str, Unit, Value, Want, builtins, call, die,
    frame::FrameKind, unit,
};
use alloc::vec::Vec;
use prt_bytecode::{EvalName, Features, image};

impl Interp {
    /// For a compiler that has moved to another stack: deep recursion dies at this address. Gives the one that held.
    pub fn replace_stack_limit(&mut self, lowest: usize) -> usize {
        core::mem::replace(&mut self.stack_limit, lowest)
    }
}

/// Runs `compile` with `pragmas` as those of the scope being compiled.
fn under_pragmas<T>(ip: &mut Interp, pragmas: Pragmas, compile: impl FnOnce(&mut Interp) -> Res<T>) -> Res<T> {
    let outer = ip.replace_pragmas(pragmas);
    let result = compile(ip);
    ip.replace_pragmas(outer);
    result
}

/// Repeats the steps by which a file was compiled, and gives its code.
pub(crate) fn replay(ip: &mut Interp, stored: &image::Unit, is_program: bool) -> Res<Code> {
    let unit = Unit::new(Str::new(&stored.path, false), Vec::new());
    if stored.is_source
        && let Ok(text) = stored.content.content(ip.services.unpack)
    {
        let Some(compiler) = ip.services.compiler else { return Err(ip.missing_group(Group::Eval, "Loading source")) };
        return (compiler.compile_source)(ip, &stored.path, &text, is_program);
    }
    for step in stored.steps(ip.services.unpack).unwrap_or_default() {
        if let Some(code) = ip.run_step(&unit, step)? {
            return Ok(code);
        }
    }
    unit::damaged(ip, &unit, "its steps cannot be decoded")
}

/// The code of the file that `require` or `do` names, from the image if it is there.
fn compile(ip: &mut Interp, name: &Str, done: Option<&Value>) -> Res<Option<Code>> {
    ip.check_depth()?;
    under_pragmas(ip, Pragmas::default(), |ip| {
        if let Some(stored) = ip.bundled.iter().find(|stored| stored.name == name.bytes()).cloned() {
            let path = Str::new(&stored.path, false);
            note_loading(ip, name, &path)?;
            return replay(ip, &stored, false).map(Some);
        }
        ip.errno = libc::ENOENT;
        ip.services.compiler.map_or(Ok(None), |compiler| (compiler.compile_file)(ip, name, done))
    })
}

/// Enters a file in `%INC`. Whoever finds a file does this before compiling it, so that a cycle of `use`s ends.
fn note_loading(ip: &mut Interp, name: &Str, path: &Str) -> Res<()> {
    let loaded = ip.glob("INC").hash();
    ip.hash_set(&loaded, name.as_value(), path.clone().into())
}

pub(crate) fn require(ip: &mut Interp, name: &Str) -> Res<Value> {
    let glob = crate::symbols::member(ip, ip.main, "INC".into(), true);
    let (loaded, key) = (glob.map(|glob| glob.hash()).unwrap_or_default(), name.as_value());
    if crate::Key::view(key).and_then(|key| loaded.table().get(key)).is_some_and(|path| path.is_defined_and_plain()) {
        return Ok(Value::TRUE);
    }
    if ip.hash_exists(&loaded, key)? {
        if ip.hash_get(&loaded, key)?.is_undef() {
            die!(ip, "Attempt to reload {name} aborted.\nCompilation failed in require");
        }
        return Ok(Value::TRUE);
    }
    if builtins::provide_module(ip, name.bytes())? {
        return note_loading(ip, name, name).map(|()| 1.into());
    }
    let mut result = None;
    let error = ip.catch(&mut |ip| {
        let Some(code) = compile(ip, name, None)? else { return Ok(()) };
        code.relabel(name.clone(), None);
        let value = call::run_file(ip, &code, FrameKind::File, Want::Scalar)?;
        result = Some(if is_module_true(&code) { Value::TRUE } else { value });
        Ok(())
    })?;
    if let Some(error) = error {
        if !ip.hash_exists(&loaded, key)? {
            // It was never found.
            return Err(ip.unwind_for(crate::error::Pending::Die(error)));
        }
        ip.hash_set(&loaded, key, Value::UNDEF)?;
        return Err(match error.as_str() {
            Some(message) => ip.die(format_args!("{message}Compilation failed in require")),
            None => ip.throw(error),
        });
    }
    let Some(result) = result else {
        die!(ip, "Can't locate {name} in @INC (this program was built without it, and cannot compile source)")
    };
    if !ip.is_true(&result)? {
        ip.hash_delete(&loaded, key)?;
        die!(ip, "{name} did not return a true value");
    }
    Ok(result)
}

fn is_module_true(code: &Code) -> bool {
    let crate::value::Implementation::Perl { sub, unit, .. } = code.implementation() else { return false };
    let sites = sub.linked.get().map_or(&[][..], |linked| &linked.chunk.sites);
    let last = unit.context(sites.last().map_or(sub.site, |last| last.1).context);
    last.is_some_and(|context| context.pragmas.hints.features.contains(Features::MODULE_TRUE))
}

/// Runs what `compile` gives as `eval` would: `$@` is set, and after an error the result is undef or an empty list.
/// `origin` is the file name or source that `caller` shows.
fn evaluate(
    ip: &mut Interp,
    kind: FrameKind,
    origin: &Str,
    want: Want,
    compile: &mut dyn FnMut(&mut Interp) -> Res<Option<Code>>,
) -> Res<Value> {
    let mut result = if want == Want::List { Value::PUSHED } else { Value::UNDEF };
    ip.set_error(Str::EMPTY.into())?;
    let error = ip.catch(&mut |ip| {
        if let Some(code) = compile(ip)? {
            code.relabel(origin.clone(), None);
            result = call::run_file(ip, &code, kind, want)?;
        }
        Ok(())
    })?;
    ip.poll_if_needed()?;
    ip.set_error(error.unwrap_or_else(|| Str::EMPTY.into()))?;
    Ok(result)
}

pub(crate) fn do_file(ip: &mut Interp, operand: &Value, want: Want) -> Res<Value> {
    let name = &if operand.is_undef() { Str::EMPTY } else { ip.string(operand)? };
    if name.is_empty() {
        die!(ip, "Missing or undefined argument to do FILE");
    }
    if ip.services.compiler.is_none() && !ip.bundled.iter().any(|stored| stored.name == name.bytes()) {
        return Err(ip.missing_group(Group::Eval, "do \"file\""));
    }
    evaluate(ip, FrameKind::File, name, want, &mut |ip| compile(ip, name, Some(operand)))
}

pub(crate) fn eval_string(ip: &mut Interp, source: Str, mut visible: Vec<(EvalName, Value)>, want: Want) -> Res<Value> {
    ip.evals_compiled += 1;
    if let Some(number) = plain_number(source.bytes()) {
        ip.set_error(Str::EMPTY.into())?;
        return Ok(if want == Want::List { ip.push_all([number.into()]) } else { number.into() });
    }
    let Some(compiler) = ip.services.compiler else { return Err(ip.missing_group(Group::Eval, "eval \"string\"")) };
    let (context, file) = (ip.context(), Str::from(format_args!("(eval {})", ip.evals_compiled)));

    evaluate(ip, FrameKind::Eval, &source, want, &mut |ip| {
        let pragmas =
            Pragmas { hash: context.pragmas.hash.as_ref().map(|hash| hash.snapshot()), ..context.pragmas.clone() };
        let visible = core::mem::take(&mut visible);
        let request = EvalRequest { source: source.clone(), file: file.clone(), context: context.clone(), visible };
        under_pragmas(ip, pragmas, |ip| (compiler.compile_eval)(ip, request)).map(Some)
    })
}

/// The value of source that is only a decimal literal, as in `$VERSION = eval $VERSION`.
fn plain_number(source: &[u8]) -> Option<Number> {
    let is_decimal = matches!(source, [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..]) && source.len() < 40;
    let digits: Vec<u8> = is_decimal.then_some(source)?.iter().copied().filter(|&byte| byte != b'_').collect();
    Some(Number::parse(&digits)).filter(|numeral| numeral.is_clean).map(|numeral| numeral.number)
}
