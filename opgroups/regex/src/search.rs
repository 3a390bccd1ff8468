//! Runs a compiled pattern over a Perl string, and records a success as the interpreter's last match.

use crate::{host, program::Program, site::Site};
use alloc::{boxed::Box, rc::Rc};
use core::ops::Range;
use libprt::{Args, Interp, LastMatch, Res, Scalar, Str, Unwind, Value, die};
use prt_regex::{Captures, Host, Input, Interrupted, Scratch};

/// The memory that searches reuse.
#[derive(Default)]
pub struct Workspace {
    scratch: Scratch,
    captures: Captures,
    /// Recent records. Enclosing scopes hold on to some; any other can be written over.
    records: [Rc<LastMatch>; 4],
}

/// Searches of one subject with one pattern.
pub struct Search<'a> {
    pub program: &'a Program,
    pub subject: &'a Str,
    /// The one that holds the subject, if it is known.
    pub variable: Option<&'a Scalar>,
    work: &'a mut Workspace,
}

/// Where a search starts.
#[derive(Clone, Copy, Default)]
pub struct Start {
    pub offset: usize,
    /// Where `\G` matches.
    pub anchor: usize,
    /// The match must end after `offset`.
    pub must_advance: bool,
}

impl Start {
    #[inline(always)]
    fn input(self, subject: &Str) -> Input<'_> {
        Input {
            subject: subject.bytes(),
            utf8: subject.is_utf8(),
            start: self.offset,
            gpos: self.anchor,
            not_empty_at_start: self.must_advance,
        }
    }

    /// Where the search after a match of `range` starts.
    #[inline(always)]
    pub fn after(range: Range<usize>) -> Self {
        Self { offset: range.end, anchor: range.end, must_advance: range.is_empty() }
    }
}

impl Program {
    /// Whether a glance shows that there is no match.
    #[inline(always)]
    pub fn rules_out(&self, subject: &Str, start: Start) -> bool {
        self.compiled.is_self_contained && self.compiled.regex.rules_out(&start.input(subject))
    }
}

impl Site {
    #[inline(always)]
    pub fn search<T>(
        &self,
        program: &Program,
        subject: &Str,
        variable: Option<&Scalar>,
        body: impl FnOnce(&mut Search) -> T,
    ) -> T {
        let mut work = self.shared.workspace.take().unwrap_or_else(new_workspace);
        let result = body(&mut Search { program, subject, variable, work: &mut work });
        self.shared.workspace.set(Some(work));
        result
    }
}

#[cold]
fn new_workspace() -> Box<Workspace> {
    Box::default()
}

/// What an empty pattern stands for in `m//` and `s///`: the last one that matched. An empty `qr//` is just itself.
#[inline(always)]
pub fn stand_in(ip: &Interp, parts: Args, program: &Program) -> Option<Program> {
    if !program.compiled.source.is_empty() || ip.args(parts).iter().any(|part| part.as_pattern().is_some()) {
        return None;
    }
    Program::from_value(&ip.last_match.as_ref()?.pattern)
}

impl Search<'_> {
    /// The bytes of the next match. After a failure, the groups are still those of the last success.
    #[inline(always)]
    pub fn find(&mut self, ip: &mut Interp, start: Start) -> Res<Option<Range<usize>>> {
        let input = start.input(self.subject);
        let Workspace { scratch, captures, .. } = &mut *self.work;
        if !self.program.compiled.is_self_contained {
            let found = host::search(ip, self.program, (self.subject, self.variable), &input, scratch, captures)?;
            return Ok(captures.get(0).filter(|_| found));
        }
        let mut signals = Signals { ip, error: None };
        match self.program.compiled.regex.search(scratch, &input, captures, &mut signals) {
            Ok(true) => Ok(captures.get(0)),
            Ok(false) => Ok(None),
            Err(reason) => signals.into_error(reason),
        }
    }

    /// Pushes the text of each group of the last success, and gives how many there are.
    #[inline]
    pub fn push_groups(&self, ip: &mut Interp) -> usize {
        let count = self.program.compiled.regex.group_count();
        (1..=count)
            .for_each(|group| ip.push(self.work.captures.get(group).map(|range| self.subject.slice(range)).into()));
        count
    }

    /// Makes the last success the one that `$1` and its kin describe.
    #[inline]
    pub fn record(&mut self, ip: &mut Interp) {
        let Workspace { captures, records, .. } = &mut *self.work;
        ip.last_match = None;
        let free = records.iter().position(|record| Rc::strong_count(record) == 1).unwrap_or_else(|| {
            records.rotate_right(1);
            records[0] = Rc::default();
            0
        });
        if let Some(record) = Rc::get_mut(&mut records[free]) {
            reassign(&mut record.pattern, &self.program.value);
            record.subject = self.subject.clone();
            record.last_closed = captures.last_closed;
            core::mem::swap(&mut record.offsets, &mut captures.offsets);
        }
        ip.last_match = Some(records[free].clone());
    }
}

#[inline(always)]
fn reassign(slot: &mut Value, value: &Value) {
    if !slot.is_identical(value) {
        *slot = value.clone();
    }
}

/// Lets a signal handler run, and die, during a long match.
struct Signals<'a> {
    ip: &'a mut Interp,
    error: Option<Unwind>,
}

impl Signals<'_> {
    #[cold]
    fn into_error<T>(self, reason: Interrupted) -> Res<T> {
        match self.error {
            Some(error) => Err(error),
            None => die!(self.ip, "{}", reason.message()),
        }
    }
}

impl Host for Signals<'_> {
    fn poll(&mut self) -> Result<(), Interrupted> {
        self.ip.poll().map_err(|error| {
            self.error = Some(error);
            Interrupted::Host
        })
    }
}
