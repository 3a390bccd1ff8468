//! What one pattern op remembers between its runs, and how it finds its pattern.

use crate::{
    program::{Cache, Program},
    search::Workspace,
};
use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::cell::{Cell, OnceCell, RefCell};
use libprt::{
    Args, Class, Group, Interp, Native, Res, Str, Value,
    bytecode::{HintBits, PatternFlags},
    die,
    value::Mutable,
};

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
        });
        args.cache().set(site.clone());
        site
    }

    #[inline(always)]
    pub fn has(&self, flag: PatternFlags) -> bool {
        self.flags.intersects(flag)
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
        let program = self.assemble(ip, parts)?;
        if self.has(PatternFlags::CONSTANT | PatternFlags::COMPILE_ONCE) {
            self.fixed.get_or_init(|| program.clone());
        }
        Ok(program)
    }

    fn assemble(&self, ip: &mut Interp, parts: Args) -> Res<Program> {
        let recent = self.recent.get();
        if let Some(recent) = recent.as_ref().filter(|recent| spells(ip.args(parts), &recent.compiled.source)) {
            return Ok(recent.clone());
        }
        let mut source = Str::EMPTY;
        for index in 0..parts.len() {
            let part = pattern_part(ip, ip.arg(parts, index))?;
            if parts.len() == 1
                && let Some(program) = part.as_pattern().and_then(|pattern| Program::from_value(pattern.program()))
            {
                return Ok(program);
            }
            source.push_str(&self.subject(ip, &part)?);
        }
        let program = if self.has(PatternFlags::CONSTANT) {
            Program::compile(ip, source, self.flags)?
        } else {
            self.shared.cache.get(ip, source, self.flags)?
        };
        self.recent.set(Some(program.clone()));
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

fn is_plain_regexp(class: Option<&Class>) -> bool {
    class.is_none_or(|class| class.name().bytes() == b"Regexp")
}

/// An interpolated value, or the pattern that its `qr` overload gives.
fn pattern_part(ip: &mut Interp, part: Value) -> Res<Value> {
    if is_plain_regexp(part.referent().and_then(|object| object.class())) {
        return Ok(part);
    }
    match ip.overloaded(&part, "qr", Value::UNDEF)? {
        Some(pattern) if pattern.as_pattern().is_none() => die!(ip, "Overloaded qr did not return a REGEXP"),
        overloaded => Ok(overloaded.unwrap_or(part)),
    }
}
