//! `s///`.
//!
//! A replacement that is not fixed is ordinary code in a loop, so that `return` and `next` can leave it: `subst` gives a
//! [`Substitution`] at the first match, and `substcont` takes each value of the replacement until it can give the result.

use crate::{
    matching::start_in,
    program::Program,
    search::{Start, stand_in},
    site::Site,
};
use alloc::rc::Rc;
use core::{cell::RefCell, ops::Range};
use libprt::{
    Args, Flags, Interp, LastMatch, Native, Res, Scalar, Str, Value, bytecode::PatternFlags, die, value::Position,
};

/// The result so far.
#[derive(Default)]
struct Output {
    text: Str,
    /// How much of the subject it stands for.
    done: usize,
    count: usize,
}

impl Output {
    #[inline(always)]
    fn replace(&mut self, subject: &Str, range: &Range<usize>, replacement: &Str) {
        self.text.push_chars(&subject.bytes()[self.done..range.start.max(self.done)], subject.is_utf8());
        self.text.push_str(replacement);
        (self.done, self.count) = (range.end.max(self.done), self.count + 1);
    }

    /// Stores it, and gives the op's value.
    fn finish(mut self, ip: &mut Interp, site: &Site, subject: &Str, variable: Option<&Scalar>) -> Res<Value> {
        self.text.push_chars(&subject.bytes()[self.done..], subject.is_utf8());
        match variable {
            _ if site.has(PatternFlags::RETURN_COPY) => return Ok(self.text.into()),
            Some(cell) => ip.set(cell, self.text.into())?,
            None => {}
        }
        Ok(self.count.into())
    }
}

/// One that waits for its replacement.
struct Substitution {
    /// That of the `subst` op.
    site: Value,
    program: Program,
    subject: Str,
    variable: Option<Scalar>,
    output: Output,
    /// The match to replace, and its record, which outlasts what the replacement itself matches.
    range: Range<usize>,
    record: Option<Rc<LastMatch>>,
}

pub fn subst(ip: &mut Interp, args: Args) -> Res<Value> {
    Site::run(ip, args.skip(2), |ip, site, program| {
        let (target, returns_copy) = (Site::target(ip, args)?, site.has(PatternFlags::RETURN_COPY));
        let (variable, is_looped) = (target.as_cell(), site.has(PatternFlags::REPLACE_IN_LOOP));
        if !returns_copy && variable.is_some_and(|cell| cell.has(Flags::READ_ONLY)) {
            die!(ip, "Modification of a read-only value attempted");
        }
        let subject = site.subject(ip, &target)?;
        let start = start_in(&subject, variable, false);
        let failure = || {
            Ok(match (returns_copy, is_looped) {
                // The loop takes undef for "not done", and any other value as it is.
                (true, true) if target.is_undef() => subject.clone().into(),
                (true, _) if target.is_plain() => target.clone(),
                (true, _) => subject.clone().into(),
                (false, true) => Value::UNDEF,
                (false, false) => Value::FALSE,
            })
        };
        if program.rules_out(&subject, start) {
            return failure();
        }
        let substitute = stand_in(ip, args.skip(2), program);
        let program = substitute.as_ref().unwrap_or(program);
        site.search(program, &subject, variable, |search| {
            let Some(mut range) = search.find(ip, start)? else { return failure() };
            let mut output = Output::default();
            if is_looped {
                search.record(ip);
                show_position(variable, range.start);
                output.text = Str::with_capacity(subject.len(), subject.is_utf8());
                let (site, record) = (args.cache().get(), ip.last_match.clone());
                let (program, subject, variable) = (program.clone(), subject.clone(), variable.cloned());
                return Ok(Native::wrap(RefCell::new(Substitution {
                    site,
                    program,
                    subject,
                    variable,
                    output,
                    range,
                    record,
                })));
            }
            let replacement = site.subject(ip, &ip.arg(args, 1))?;
            output.text = Str::with_capacity(subject.len() - range.len() + replacement.len(), subject.is_utf8());
            output.replace(&subject, &range, &replacement);
            while site.has(PatternFlags::GLOBAL)
                && let Some(next) = search.find(ip, Start::after(range.clone()))?
            {
                range = next;
                output.replace(&subject, &range, &replacement);
            }
            search.record(ip);
            output.finish(ip, site, &subject, variable)
        })
    })
}

/// In the replacement, `pos` is the start of the match.
#[inline(always)]
fn show_position(variable: Option<&Scalar>, offset: usize) {
    variable.inspect(|cell| cell.set_position(Some(Position { offset, after_empty_match: false })));
}

/// Takes what `subst` gave and, but for a first look at that, the replacement. Gives undef while it needs another.
pub fn resume(ip: &mut Interp, args: Args) -> Res<Value> {
    let (state, value) = (ip.take_arg(args, 0), ip.take_arg(args, 1));
    let Some(Ok(mut pending)) = state.as_native::<RefCell<Substitution>>().map(RefCell::try_borrow_mut) else {
        return Ok(state.clone());
    };
    let Substitution { site, program, subject, variable, output, range, record } = &mut *pending;
    let Some(site) = site.as_native::<Site>().filter(|_| args.len() > 1) else { return Ok(Value::UNDEF) };
    output.replace(subject, range, &site.subject(ip, &value)?);
    let has_next = site.has(PatternFlags::GLOBAL)
        && site.search(program, subject, variable.as_ref(), |search| {
            let Some(next) = search.find(ip, Start::after(range.clone()))? else { return Ok(false) };
            (*range, *record) = (next, None);
            search.record(ip);
            Ok(true)
        })?;
    if has_next {
        record.clone_from(&ip.last_match);
        show_position(variable.as_ref(), range.start);
        return Ok(Value::UNDEF);
    }
    ip.last_match = record.take();
    core::mem::take(output).finish(ip, site, subject, variable.as_ref())
}
