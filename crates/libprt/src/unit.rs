//! A compiled file at run time, and the steps that build it.
//!
//! The compiler changes the interpreter only through [`run_step`], and loading an image replays the same steps.

use crate::{
    Class, Code, Flags, Glob, Hash, Interp, Res, Str, Value, Want, die,
    link::Linked,
    symbols,
    value::{Implementation, Mutable},
    warnings::{self, Warnings},
};
use alloc::{rc::Rc, vec::Vec};
use core::cell::OnceCell;
use prt_bytecode::{Body, Capture, CaptureSource, Fact, HintBits, Hints, Phase, Site, Step, SubDef, SubFlags};

/// All that pragmas have set for a lexical scope.
#[derive(Clone, Default)]
pub struct Pragmas {
    pub hints: Hints,
    pub warnings: Warnings,
    /// `%^H`, unless it is empty. In `Interp::compiling` it is always `None`, since the glob has the live one.
    pub hash: Option<Hash>,
}

/// Where a statement stands, but for its line.
pub struct Context {
    pub file: Str,
    pub package: &'static Class,
    pub pragmas: Pragmas,
}

pub(crate) struct Sub {
    pub name: Str,
    pub prototype: Option<Str>,

    pub flags: SubFlags,
    pub site: Site,
    pub captures: Vec<Capture>,
    /// For each constant sub that it uses, what its glob held when this sub was compiled.
    pub constant_subs: Vec<Value>,
    /// Taken by linking, at the first call.
    pub body: Mutable<Option<Body>>,
    pub linked: OnceCell<Linked>,
}

/// The tables that a file's or an `eval` string's code refers to.
pub struct Unit {
    path: Str,
    pub(crate) globs: Mutable<Vec<Glob>>,
    contexts: Mutable<Vec<Rc<Context>>>,
    pub(crate) subs: Mutable<Vec<Rc<Sub>>>,
    /// By id, the variables that exist at compile time, until the code that declares them takes them over.
    pub(crate) statics: Mutable<Vec<Value>>,
    outer_count: usize,
    saved_pragmas: Mutable<Vec<Pragmas>>,
    unit_checks: Mutable<Vec<Code>>,
    /// Undef, or the op trees that the `eval` group has kept for the `inspect` group.
    pub trees: Mutable<Value>,
}

impl Unit {
    /// `outer` holds, by id, the variables that an `eval` string can see, with undef for any that is gone.
    pub fn new(path: Str, outer: Vec<Value>) -> Rc<Self> {
        let (globs, contexts, subs, saved_pragmas, unit_checks) = Default::default();
        let outer_count = outer.len();
        Rc::new(Self {
            path,
            globs,
            contexts,
            subs,
            statics: Mutable::new(outer),
            outer_count,
            saved_pragmas,
            unit_checks,
            trees: Mutable::default(),
        })
    }

    pub fn context(&self, index: u32) -> Option<Rc<Context>> {
        self.contexts.view().get(index as usize).cloned()
    }

    /// The glob that the `Step::Glob` at this position bound.
    pub fn glob(&self, index: u32) -> Option<Glob> {
        self.globs.view().get(index as usize).cloned()
    }

    /// Has that position hold `stand_in`, so that the unit no longer keeps its glob alive.
    pub fn release_glob(&self, index: u32, stand_in: &Glob) {
        if let Some(glob) = self.globs.edit().get_mut(index as usize) {
            *glob = stand_in.clone();
        }
    }

    /// Lets go of the variables that the unit's own code, the sub at `main`, has captured or has no use for. A lexical
    /// sub among them would otherwise keep the unit alive.
    fn release_statics(&self, main: u32) {
        let statics = self.statics.edit();
        statics.iter_mut().take(self.outer_count).for_each(Value::clear);
        for capture in self.subs.view().get(main as usize).into_iter().flat_map(|main| &main.captures) {
            if let CaptureSource::Static(id) = capture.source
                && let Some(variable) = statics.get_mut(id as usize)
            {
                variable.clear();
            }
        }
    }

    /// The compile-time variable with this id, made if this is its first use.
    pub(crate) fn static_variable(&self, id: u32, capture: &Capture) -> Value {
        let statics = self.statics.edit();
        let id = id.min(prt_bytecode::Operand::LIMIT) as usize;
        if statics.len() <= id {
            statics.resize(id + 1, Value::UNDEF);
        }
        if statics[id].is_undef() {
            statics[id] = Value::new_variable(capture.sigil);
        }
        statics[id].clone()
    }
}

impl Interp {
    /// Makes `pragmas` those of the scope that is being compiled, `%^H` included, and gives the ones that were.
    pub fn replace_pragmas(&mut self, mut pragmas: Pragmas) -> Pragmas {
        let hash = pragmas.hash.take();
        let live = if hash.is_some() { Some(self.glob("\x08")) } else { self.find_glob("\x08") };
        let hash = live.and_then(|glob| glob.replace_hash(hash));
        Pragmas { hash, ..core::mem::replace(&mut self.compiling, pragmas) }
    }

    /// The pragmas of the scope that is being compiled, with a copy of `%^H`.
    pub fn current_pragmas(&mut self) -> Pragmas {
        let hash = self.find_glob("\x08").and_then(|glob| glob.slots().hash.get());
        Pragmas {
            hash: hash.filter(|hash| hash.table().len() > 0).map(|hash| hash.snapshot()),
            ..self.compiling.clone()
        }
    }
}

pub(crate) fn damaged<T>(ip: &mut Interp, unit: &Unit, fault: &str) -> Res<T> {
    die!(ip, "The compiled code of {} is damaged: {fault}\n", unit.path)
}

/// A closure of the unit's sub at `index`. `operand` finds a variable of the sub that makes it.
#[inline]
pub(crate) fn instantiate(unit: &Rc<Unit>, index: u32, mut operand: impl FnMut(u32) -> Option<Value>) -> Option<Code> {
    let sub = unit.subs.view().get(index as usize)?.clone();
    let capture = |capture: &Capture| {
        let variable = match capture.source {
            CaptureSource::Operand(source) => operand(source).unwrap_or_default(),
            CaptureSource::Static(id) => unit.static_variable(id, capture),
            CaptureSource::Fresh => Value::new_variable(capture.sigil),
        };
        if capture.weak { variable.downgrade() } else { variable }
    };
    let captures = sub.captures.iter().map(capture).collect();
    let (flags, code) = (sub.flags, Code::new(Implementation::Perl { sub, unit: unit.clone(), captures }));
    if flags.intersects(SubFlags::LVALUE | SubFlags::METHOD | SubFlags::STUB) {
        apply_flags(&code, flags);
    }
    Some(code)
}

#[cold]
fn apply_flags(code: &Code, flags: SubFlags) {
    if flags.contains(SubFlags::STUB) {
        let prototype = code.prototype();
        code.undefine();
        code.relabel(code.name(), prototype);
    }
    code.set_flag(Flags::LVALUE, flags.contains(SubFlags::LVALUE));
    code.set_flag(Flags::METHOD, flags.contains(SubFlags::METHOD));
}

pub(crate) fn run_step(ip: &mut Interp, unit: &Rc<Unit>, step: Step) -> Res<Option<Code>> {
    let glob_at = |ip: &mut Interp, index| unit.glob(index).map_or_else(|| damaged(ip, unit, "no such glob"), Ok);
    let code_at = |ip: &mut Interp, index| {
        instantiate(unit, index, |_| None).map_or_else(|| damaged(ip, unit, "no such sub"), Ok)
    };
    match step {
        Step::Glob { name, sigil } => {
            let glob = ip.glob(&name);
            if sigil != crate::Sigil::Code {
                glob.make_slot(sigil);
            }
            unit.globs.edit().push(glob);
        }
        Step::Context { file, package } => {
            let package = ip.class(&package.as_str().into());
            crate::class::stash(ip, package, true);
            let file = file.map_or_else(|| unit.path.clone(), |file| Str::new(&file, false));
            ip.suspends_overloading |= ip.compiling.hints.bits.contains(HintBits::NO_OVERLOADING);
            let pragmas = ip.current_pragmas();
            // An object in `%^H` must die when its scope has been compiled, so the code keeps only its name.
            for entry in pragmas.hash.iter().flat_map(|hash| hash.table().iter()) {
                if entry.value.peek().referent().is_some_and(|header| header.class().is_some()) {
                    entry.value = entry.value.peek().describe().into();
                }
            }
            unit.contexts.edit().push(Rc::new(Context { file, package, pragmas }));
        }
        Step::Sub(definition) => unit.subs.edit().push(load_sub(unit, *definition)),
        Step::Declare { glob, prototype, site } => {
            let (glob, prototype) = (glob_at(ip, glob)?, prototype.as_deref().map(Str::from));
            if let Some(old) = glob.code() {
                at_site(ip, unit, site, |ip| symbols::report_prototype_change(ip, &glob, &old, prototype.clone()))?;
            }
            if let Some(stub) = glob.make_slot(crate::Sigil::Code).as_code().filter(|code| !code.is_defined()) {
                stub.relabel(stub.name(), prototype);
            }
        }
        Step::Define { glob, sub } => {
            let (glob, code) = (glob_at(ip, glob)?, code_at(ip, sub)?);
            define(ip, unit, &glob, code)?;
        }
        Step::Format { glob, sub } => {
            let (glob, code) = (glob_at(ip, glob)?, code_at(ip, sub)?);
            code.set_flag(crate::Flags::FORMAT, true);
            glob.slots().format.set(Some(code));
        }
        Step::Block { phase, sub, end_line, hints } => {
            let code = code_at(ip, sub)?;
            match phase {
                Phase::Begin => begin(ip, unit, &code, end_line, hints)?,
                // Those of the main program run even if it fails to compile.
                Phase::UnitCheck if !ip.frames.is_empty() => unit.unit_checks.edit().push(code),
                _ => ip.schedule.blocks.push((phase, code)),
            }
        }
        Step::SaveHints => {
            let inner = ip.current_pragmas();
            let outer = ip.replace_pragmas(inner);
            unit.saved_pragmas.edit().push(outer);
        }
        Step::RestoreHints => {
            unit.saved_pragmas.edit().pop().map(|outer| ip.replace_pragmas(outer));
            ip.poll_if_needed()?;
        }
        Step::Assume { name, fact: assumed, line } => {
            if fact(ip, &name, &assumed) != assumed {
                return outdated(ip, unit, line, format_args!("{name} is declared or imported differently now"));
            }
        }
        Step::Data { glob, text } => {
            let glob = glob_at(ip, glob)?;
            ip.services.io.map(|io| (io.open_data)(ip, &glob, &text, &unit.path)).transpose()?;
        }
        Step::Warn { category, message } => {
            let (mask, state) =
                (warnings::category_mask(ip, &category.as_str().into()).unwrap_or(0), ip.compiling.warnings);
            let own_bit = mask & mask.wrapping_neg();
            if state.covers(ip, own_bit) {
                let is_utf8 = ip.compiling.hints.bits.contains(HintBits::UTF8)
                    && !message.is_ascii()
                    && prt_bytecode::utf8::is_well_formed(&message);
                warnings::give(ip, Str::new(&message, is_utf8).into(), state.fatal & own_bit != 0)?;
            }
        }
        Step::Main { sub } => {
            let code = code_at(ip, sub)?;
            unit.release_statics(sub);
            while let Some(check) = unit.unit_checks.edit().pop() {
                ip.call_pushed(&check, ip.height(), Want::Void)?;
            }
            if ip.frames.is_empty() {
                ip.run_phase(Phase::UnitCheck)?;
            }
            return Ok(Some(code));
        }
    }
    Ok(None)
}

fn load_sub(unit: &Unit, definition: SubDef) -> Rc<Sub> {
    let SubDef { name, prototype, flags, site, captures, constant_subs, body } = definition;
    let (name, prototype) = (name.as_str().into(), prototype.as_deref().map(Str::from));
    let callee =
        |index: &u32| unit.glob(*index).map(|glob| glob.code().map_or(glob.into_thing(), Code::into_thing)).into();
    let (constant_subs, body) = (constant_subs.iter().map(callee).collect(), Mutable::new(Some(body)));
    Rc::new(Sub { name, prototype, flags, site, captures, constant_subs, body, linked: OnceCell::new() })
}

fn define(ip: &mut Interp, unit: &Unit, glob: &Glob, mut code: Code) -> Res<()> {
    let Implementation::Perl { sub, .. } = code.implementation() else { return Ok(()) };
    let site = sub.site;
    if sub.flags.contains(SubFlags::CONSTANT) {
        code = Code::constant(code.name(), ip.call(&code, &[])?);
    }
    if let Some(old) = glob.code() {
        at_site(ip, unit, site, |ip| {
            symbols::report_prototype_change(ip, glob, &old, code.prototype())?;
            symbols::report_redefinition(ip, glob.name(), &old, &code)
        })?;
    }
    symbols::define(glob, code);
    Ok(())
}

/// Runs `report` as if the statement at `site` were running, for the place and the pragmas of its warnings.
fn at_site(ip: &mut Interp, unit: &Unit, site: Site, report: impl FnOnce(&mut Interp) -> Res<()>) -> Res<()> {
    let position = unit.context(site.context).map(|context| (ip.frames.len(), context, site.line));
    let outer = core::mem::replace(&mut ip.compiling_at, position);
    let outcome = report(ip);
    ip.compiling_at = outer;
    outcome
}

/// Runs a `BEGIN` block. A compiler that has yet to learn what hints it leaves gives `HintBits::all()` as `expected`.
fn begin(ip: &mut Interp, unit: &Unit, code: &Code, end_line: u32, expected: Hints) -> Res<()> {
    if let Some(error) = ip.catch(&mut |ip| ip.call_pushed(code, ip.height(), Want::Void).and_then(|_| ip.sweep()))? {
        let mut message = ip.string(&error)?;
        let file = unit.contexts.view().last().map_or(unit.path.clone(), |context| context.file.clone());
        message.push_str(&format_args!("BEGIN failed--compilation aborted at {file} line {end_line}.\n").into());
        return Err(ip.throw(message.into()));
    }
    if expected.bits != HintBits::all() && expected != ip.compiling.hints {
        return outdated(ip, unit, end_line, format_args!("its pragmas are set differently now"));
    }
    Ok(())
}

/// Stops past any `eval`, since going on would give the answer that held at build time.
fn outdated<T>(ip: &mut Interp, unit: &Unit, line: u32, cause: core::fmt::Arguments) -> Res<T> {
    let path = &unit.path;
    ip.write_error(
        &format_args!("The compiled program no longer matches its source at {path} line {line}: {cause}.\n").into(),
    );
    Err(ip.exit(255))
}

pub(crate) fn fact(ip: &mut Interp, name: &str, kind: &Fact) -> Fact {
    let glob = ip.find_glob(name);
    let prototype = |code: Code| code.prototype().map(|prototype| prototype.to_text().into_owned());
    match (kind, glob.as_ref().and_then(Glob::code).map(prototype)) {
        (&Fact::Imported(sigil, _), _) => Fact::Imported(sigil, glob.is_some_and(|glob| glob.is_imported(sigil))),
        (Fact::NoPrototype, None | Some(None)) => Fact::NoPrototype,
        (_, sub) => sub.map_or(Fact::NoSub, |prototype| Fact::Sub { prototype }),
    }
}
