//! Matches a pattern that needs the interpreter: for code blocks, the variables of verbs, or Unicode's algorithms.

use crate::{
    program::{Program, Request},
    site::Shared,
    source::{Source, apply_qr_overload},
};
use alloc::{rc::Rc, vec::Vec};
use core::ops::Range;
use libprt::{
    Args, Group, Interp, LastMatch, Locals, Res, Scalar, Str, UnicodeService, Unwind, Value, die, value::Position,
};
use prt_regex::{Captures, CodeCall, CodeResult, Host, Input, Interrupted, Postponed, Scratch, Segment};

/// `$^R`
const RESULT: &str = "\x12";

struct FullHost<'a> {
    ip: &'a mut Interp,
    error: Option<Unwind>,
    subject: &'a Str,
    /// `$_` in a code block.
    topic: Scalar,
    /// The pattern, and then those that `(??{ })` has given, by [`Postponed::id`].
    programs: Vec<Program>,
    /// What there was before any block, and then by token: `$^R`, and the mark above the `local`s so far.
    states: Vec<(Value, usize)>,
}

/// Like [`prt_regex::Regex::search`]. `variable` is the one that holds the subject, if it is known.
#[cold]
pub fn search(
    ip: &mut Interp,
    program: &Program,
    (subject, variable): (&Str, Option<&Scalar>),
    input: &Input,
    scratch: &mut Scratch,
    captures: &mut Captures,
) -> Res<bool> {
    let program = program.completed(ip)?;
    let (regex, result) = (&program.compiled.regex, ip.glob(RESULT));
    let topic = variable.cloned().unwrap_or_else(|| Scalar::new(subject.clone().into()));
    let (last_match, position, mut last_result) = (ip.last_match.clone(), topic.position(), ip.get(&result.scalar())?);
    scratch.clear_last_mark();
    let found = ip.scoped(|ip| {
        if !program.compiled.closures.is_empty() {
            let glob = ip.topic().clone();
            ip.save_scalar(&glob);
            glob.replace_scalar(topic.clone());
        }
        let states = [(last_result.clone(), ip.attach_locals(Locals::default()))].into();
        let mut host =
            FullHost { ip, error: None, subject, topic: topic.clone(), programs: [program.clone()].into(), states };
        let found = match (regex.search(scratch, input, captures, &mut host), host.error) {
            (Ok(found), _) => found,
            (Err(_), Some(error)) => return Err(error),
            (Err(reason), None) => die!(ip, "{}", reason.message()),
        };
        if let Some(token) = scratch.code_result().filter(|&token| found && token < host.states.len()) {
            last_result = host.states.swap_remove(token).0;
        }
        Ok(found)
    });
    ip.last_match = last_match;
    topic.set_position(position);
    let found = found?;
    ip.set(&result.scalar(), last_result)?;
    if regex.has_verbs() {
        let (mark, error) = match found {
            true => (regex.mark(scratch).map_or(Value::FALSE, Value::from), Value::FALSE),
            false => (Value::FALSE, regex.last_mark(scratch).map_or(Value::TRUE, Value::from)),
        };
        set_verb_variable(ip, "REGMARK", mark)?;
        set_verb_variable(ip, "REGERROR", error)?;
    }
    Ok(found)
}

fn set_verb_variable(ip: &mut Interp, name: &str, value: Value) -> Res<()> {
    let variable = ip.context().package.glob(ip, name).scalar();
    ip.set(&variable, value)
}

/// The op that ends a code block which has used `local`. It gives back its argument.
pub fn keep_locals(ip: &mut Interp, args: Args) -> Res<Value> {
    Shared::of(ip).locals.set(ip.detach_locals());
    Ok(ip.take_arg(args, 0))
}

impl FullHost<'_> {
    fn attempt<T>(&mut self, body: impl FnOnce(&mut Self) -> Res<T>) -> Result<T, Interrupted> {
        body(self).map_err(|error| {
            self.error = Some(error);
            Interrupted::Host
        })
    }

    /// Runs a block with the variables as they are on this path, and gives its value and the mark above its `local`s.
    fn run_block(&mut self, call: &CodeCall) -> Res<(Value, usize)> {
        let (ip, program) = (&mut *self.ip, &self.programs[call.pattern]);
        self.states.truncate(call.last_result.unwrap_or(0) + 1);
        let (last_result, mark) = self.states.last().cloned().unwrap_or_default();
        ip.undo_locals(mark)?;
        let result = ip.glob(RESULT).scalar();
        ip.set(&result, last_result)?;
        call.mark.map(|name| set_verb_variable(ip, "REGMARK", name.into())).transpose()?;
        let mut offsets = call.offsets.to_vec();
        offsets[0] = offsets[0].min(offsets[1]);
        self.topic.set_position(Some(Position { offset: offsets[1], after_empty_match: false }));
        let (subject, pattern) = (self.subject.clone(), program.value.clone());
        ip.last_match = Some(Rc::new(LastMatch { subject, offsets, last_closed: call.last_closed, pattern }));
        let Some(code) = program.compiled.closures.get(call.block) else {
            die!(ip, "{}", Interrupted::Unsupported.message())
        };
        let value = ip.call(code, &[]).and_then(|value| ip.load(&value))?;
        let locals = Shared::of(ip).locals.take();
        Ok((value, ip.attach_locals(locals)))
    }

    fn postponed(&mut self, call: &CodeCall) -> Res<Postponed> {
        let value = self.run_block(call)?.0;
        let (ip, outer) = (&mut *self.ip, &self.programs[call.pattern].compiled);
        let value = apply_qr_overload(ip, value)?;
        let program = match value.as_pattern().and_then(|pattern| Program::from_value(pattern.program())) {
            Some(program) => program,
            None => {
                let source = Source::join(ip, [value].into(), false)?;
                Shared::of(ip)
                    .cache
                    .get(ip, Request { source, flags: outer.flags, evaluator: outer.evaluator.clone() })?
            }
        }
        .completed(ip)?;
        let regex = program.compiled.regex.clone();
        let is_same = |known: &Program| Rc::ptr_eq(&known.compiled, &program.compiled);
        // Only a pattern with blocks of its own will be asked for again.
        let known =
            if program.compiled.closures.is_empty() { Some(0) } else { self.programs.iter().rposition(is_same) };
        let id = known.unwrap_or_else(|| {
            self.programs.push(program);
            self.programs.len() - 1
        });
        Ok(Postponed { regex, id })
    }

    fn unicode(&mut self, user: &str) -> Result<&'static UnicodeService, Interrupted> {
        self.attempt(|host| host.ip.unicode()?.ok_or_else(|| host.ip.missing_group(Group::Unicode, user)))
    }
}

impl Host for FullHost<'_> {
    fn poll(&mut self) -> Result<(), Interrupted> {
        self.attempt(|host| host.ip.poll())
    }

    fn run_code(&mut self, call: &CodeCall) -> Result<CodeResult, Interrupted> {
        self.attempt(|host| {
            let (value, mark) = host.run_block(call)?;
            let truth = call.is_condition && host.ip.is_true(&value)?;
            host.states.push((value, mark));
            Ok(CodeResult { truth, token: host.states.len() - 1 })
        })
    }

    fn run_postponed(&mut self, call: &CodeCall) -> Result<Postponed, Interrupted> {
        self.attempt(|host| host.postponed(call))
    }

    fn is_boundary(&mut self, segment: Segment, pos: usize) -> Result<bool, Interrupted> {
        let kind = match segment {
            Segment::Grapheme => "gcb",
            Segment::Word => "wb",
            Segment::Sentence => "sb",
            Segment::Line => "lb",
        };
        Ok((self.unicode("\\b{}")?.is_boundary)(self.ip, kind, self.subject, pos))
    }

    fn is_script_run(&mut self, span: Range<usize>) -> Result<bool, Interrupted> {
        Ok((self.unicode("A script run")?.is_script_run)(&self.subject.slice(span)))
    }
}
