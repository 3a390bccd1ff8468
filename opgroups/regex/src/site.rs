//! What one pattern op remembers between its runs, and how it finds its pattern.

use crate::{
    program::{Cache, Program, Request, engine_flags},
    properties::Expansion,
    search::Workspace,
    source::{Source, apply_qr_overload, is_plain_regexp},
};
use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::cell::{Cell, OnceCell, RefCell};
use libprt::{
    Args, Class, Flags, Group, Hash, Interp, Locals, Native, Res, Scalar, Str, Value,
    bytecode::{HintBits, PatternFlags},
    value::Mutable,
};

use prt_regex::Regex;

/// Whether an `m??` has matched since the last `reset`.
type SpentFlag = Rc<Cell<bool>>;

/// What all the sites of an interpreter share.
#[derive(Default)]
pub struct Shared {
    pub cache: Cache,
    /// Absent while a search has it. One that starts meanwhile, in a replacement or a signal handler, makes its own.
    pub workspace: Cell<Option<Box<Workspace>>>,
    /// Each `m??` that has matched, with its package.
    pub spent: RefCell<Vec<(&'static Class, SpentFlag)>>,
    pub properties: RefCell<Vec<Expansion>>,
    pub standard_properties: Hash,
    /// What the code block that is now returning has made `local`.
    pub locals: Cell<Locals>,
}

impl Shared {
    pub fn of(ip: &mut Interp) -> Rc<Self> {
        let state = ip.group_state(Group::Regex);
        state.as_native().cloned().unwrap_or_else(|| {
            let shared = Rc::new(Self::default());
            *state = Native::wrap(shared.clone());
            shared
        })
    }
}

pub struct Site {
    pub flags: PatternFlags,
    pub shared: Rc<Shared>,
    pub is_spent: Option<SpentFlag>,
    uses_bytes: bool,
    /// The pattern, if it cannot change.
    fixed: OnceCell<Program>,
    /// Otherwise, the last one that was built from text.
    recent: Mutable<Option<Program>>,
    /// The fixed pattern, if matching it asks nothing of the interpreter or of the site.
    simple: OnceCell<Rc<Regex>>,
    /// A bit for each of its last four matches, set if that failed.
    misses: Cell<u8>,
}

impl Site {
    /// Runs `body` with the site of the running op, and the pattern that `parts` make.
    #[inline(always)]
    pub fn run(
        ip: &mut Interp,
        parts: Args,
        body: impl FnOnce(&mut Interp, &Self, &Program) -> Res<Value>,
    ) -> Res<Value> {
        let mut cached = parts.cache().get();
        let site = loop {
            match cached.as_native::<Self>() {
                Some(site) => break site,
                None => cached = Self::create(ip, parts),
            }
        };
        let built;
        let program = match site.fixed.get() {
            Some(program) => program,
            None => {
                built = site.build(ip, parts)?;
                &built
            }
        };
        body(ip, site, program)
    }

    #[cold]
    fn create(ip: &mut Interp, args: Args) -> Value {
        let flags = PatternFlags::from_bits_retain(args.flags());
        let site = Native::wrap(Self {
            flags,
            shared: Shared::of(ip),
            is_spent: flags.contains(PatternFlags::MATCH_ONCE).then(Rc::default),
            uses_bytes: ip.context().pragmas.hints.bits.contains(HintBits::BYTES),
            fixed: OnceCell::new(),
            recent: Mutable::default(),
            simple: OnceCell::new(),
            misses: Cell::new(0),
        });
        args.cache().set(site.clone());
        site
    }

    #[inline(always)]
    pub fn has(&self, flag: PatternFlags) -> bool {
        self.flags.intersects(flag)
    }

    /// Whether a glance shows that the pattern is nowhere in `subject`. Where all matches succeed, it takes none.
    #[inline(always)]
    pub fn rules_out(&self, subject: &Str) -> bool {
        let is_ruled_out = self.misses.get() != 0
            && self.simple.get().is_some_and(|regex| regex.rules_out_all(subject.bytes(), subject.is_utf8()));
        self.misses.set(self.misses.get() | u8::from(is_ruled_out));
        is_ruled_out
    }

    #[inline(always)]
    pub fn note_outcome(&self, is_match: bool) {
        self.misses.set(self.misses.get() << 1 & 15 | u8::from(!is_match));
    }

    /// The op's first argument.
    #[inline(always)]
    pub fn target(ip: &mut Interp, args: Args) -> Res<Value> {
        let target = ip.take_arg(args, 0);
        match target.as_cell().filter(|cell| cell.has(Flags::MAGIC)) {
            Some(cell) => ip.position_holder(cell.clone()).map(Scalar::into_thing),
            None => Ok(target),
        }
    }

    /// The string to search.
    #[inline(always)]
    pub fn subject(&self, ip: &mut Interp, target: &Value) -> Res<Str> {
        let mut text = Str::try_from(ip.load(target)?).or_else(|other| ip.string(&other))?;
        if self.uses_bytes {
            text.set_utf8(false);
        }
        Ok(text)
    }

    #[inline(never)]
    fn build(&self, ip: &mut Interp, parts: Args) -> Res<Program> {
        let mut program = self.assemble(ip, parts)?;
        if self.has(PatternFlags::KEEP_COPY) && !program.compiled.keeps_copy() {
            program = program.keeping_copy();
        }
        if self.has(PatternFlags::CONSTANT | PatternFlags::COMPILE_ONCE) {
            self.fixed.get_or_init(|| program.clone());
            if program.compiled.is_self_contained && !self.uses_bytes && !program.compiled.regex.uses_gpos() {
                self.simple.get_or_init(|| program.compiled.regex.clone());
            }
        }
        Ok(program)
    }

    fn assemble(&self, ip: &mut Interp, mut parts: Args) -> Res<Program> {
        let mut evaluator = None;
        if self.has(PatternFlags::EVALUATES) {
            (evaluator, parts) = (ip.arg(parts, 0).as_code().cloned(), parts.skip(1));
        }
        let recent = self.recent.get();
        if let [only] = ip.args(parts)
            && let Some(pattern) = only.as_pattern().filter(|pattern| is_plain_regexp(pattern.class()))
            && let Some(program) = Program::from_value(pattern.program())
        {
            return Ok(program);
        }
        if let Some(recent) = recent.as_ref().filter(|recent| spells(ip.args(parts), &recent.compiled.source)) {
            return Ok(recent.clone());
        }
        let mut values = ip.args(parts).to_vec();
        if let [only] = &mut values[..] {
            *only = apply_qr_overload(ip, only.take())?;
            if let Some(program) = only.as_pattern().and_then(|pattern| Program::from_value(pattern.program())) {
                return Ok(program);
            }
        }
        let source = Source::join(ip, values, self.uses_bytes)?;
        let is_unchanged = recent.is_some_and(|recent| recent.compiled.source == source.text);
        let program = self.shared.cache.get(ip, Request { source, flags: engine_flags(self.flags), evaluator })?;
        // A constant pattern gave its warnings when it was compiled.
        if !is_unchanged && !self.has(PatternFlags::CONSTANT) {
            program.give_warnings(ip)?;
        }
        // The same text may come with other subs.
        self.recent.set(Some(program.clone()).filter(|program| program.compiled.closures.is_empty()));
        Ok(program)
    }
}

/// Whether `parts` would join into `source`, as far as can be seen without running Perl.
fn spells(parts: &[Value], source: &Str) -> bool {
    let (mut rest, mut is_utf8) = (source.bytes(), false);
    for part in parts {
        let pattern = part.as_pattern().filter(|pattern| parts.len() > 1 && is_plain_regexp(pattern.class()));
        let Some(text) = part.as_str().or(pattern.map(|pattern| pattern.text())) else { return false };
        match rest.strip_prefix(text.bytes()) {
            Some(after) if text.is_utf8() == source.is_utf8() || text.bytes().is_ascii() => rest = after,
            _ => return false,
        }
        is_utf8 |= text.is_utf8();
    }
    rest.is_empty() && is_utf8 == source.is_utf8()
}
