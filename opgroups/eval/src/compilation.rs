//! One file or `eval` string while it is compiled: its tables, and the steps that fill them.
//!
//! The parser's side of it is in `world`, and the compiler's in `sink`.

use crate::{recording::Transcript, retained, stack};
use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};
use hashbrown::{HashMap, HashSet};
use libprt::{
    Code, Context, Interp, Res, Sigil, Str, Unit, Unwind, Value,
    bytecode::{Fact, Step},
};
use prt_syntax::{
    Error, Source, World,
    tree::{GlobId, Sub},
};

pub struct Compilation<'a> {
    pub ip: &'a mut Interp,
    pub source: &'a Source<'a>,
    pub unit: Rc<Unit>,
    /// Present while an image is being recorded.
    pub transcript: Option<Box<Transcript>>,
    /// Set once a step has died or exited. No step runs after that.
    unwind: Option<Unwind>,

    /// By `GlobId`.
    pub glob_names: Vec<String>,
    /// By the glob's address, which is unique since the unit keeps the glob alive.
    glob_ids: HashMap<(usize, Sigil), GlobId>,
    /// What has been looked up since Perl code last ran.
    pub names: HashMap<String, Known>,
    /// By `ContextId`.
    pub contexts: Vec<Rc<Context>>,
    /// The package of the last context, unless the pragmas may have changed since it was made.
    pub package: Option<String>,
    /// The functions that `use builtin` has brought into scope, between spaces.
    pub builtins: Option<Str>,
    /// What `use re '/flags'` has set.
    pub default_modifiers: Option<Str>,
    /// For each open scope, whether it has saved the pragmas.
    pub scopes: Vec<bool>,
    pub sub_count: u32,
    /// The globs that are bound only to be given a sub.
    pub only_defined: HashSet<u32>,
    /// The kept declarations that the parser has yet to place in a block.
    pub unplaced: Vec<u32>,
    /// What the last `BEGIN` block left to rewrite the rest of the source.
    pub filter: Option<Code>,
}

/// What is known of one qualified name. The arrays go by sigil.
#[derive(Default)]
pub struct Known {
    pub globs: [Option<GlobId>; Sigil::ALL.len()],
    pub imported: [Option<bool>; Sigil::ALL.len()],
    /// The transcript has all that replay needs in order to vouch for the sub of this name.
    pub is_sub_assumed: bool,
    /// The same for its prototype alone.
    pub is_prototype_assumed: bool,
}

impl<'a> Compilation<'a> {
    /// Compiles `source`, which `require` knows as `name`. `outer` holds the variables of `source.outer`, by id.
    pub fn run(ip: &'a mut Interp, name: &[u8], source: &'a Source<'a>, outer: Vec<Value>) -> Res<Code> {
        stack::on_compiler_stack(ip, |ip| Compilation::run_here(ip, name, source, outer))
    }

    fn run_here(ip: &'a mut Interp, name: &[u8], source: &'a Source<'a>, outer: Vec<Value>) -> Res<Code> {
        let mut compilation = Self {
            transcript: Transcript::start(ip, name, source),
            ip,
            source,
            unit: Unit::new(Str::new(source.file, false), outer),
            unwind: None,
            glob_names: Vec::new(),
            glob_ids: HashMap::new(),
            names: HashMap::new(),
            contexts: Vec::new(),
            package: None,
            builtins: None,
            default_modifiers: None,
            scopes: Vec::new(),
            sub_count: 0,
            only_defined: HashSet::new(),
            unplaced: Vec::new(),
            filter: None,
        };
        // An image has no trees, so a script that looks at its own is carried as source.
        if let (true, Some(transcript)) =
            (crate::keeping::start(compilation.ip, source, &compilation.unit), &mut compilation.transcript)
        {
            transcript.keep_as_source(source.text);
        }
        let outcome = compilation.whole_text();
        let Self { ip, transcript, unwind, sub_count, .. } = compilation;
        retained::keep_lines(ip, source, sub_count > u32::from(outcome.is_ok()), outcome.is_err())?;
        match (unwind, outcome) {
            (Some(unwind), _) => Err(unwind),
            (None, Ok(Some(code))) => {
                transcript.into_iter().for_each(|transcript| transcript.finish());
                Ok(code)
            }
            (None, Err(Error::Message(message))) => {
                let is_utf8 = source.is_utf8 && str::from_utf8(&message).is_ok_and(|text| !text.is_ascii());
                Err(ip.throw(Str::new(&message, is_utf8).into()))
            }
            (None, _) => Err(ip.die(format_args!("Compilation stopped without a cause"))),
        }
    }

    fn whole_text(&mut self) -> Result<Option<Code>, Error> {
        self.enter_scope();
        let is_nqp = self.source.kind == prt_syntax::SourceKind::File && self.source.file.ends_with(b".nqp");
        let tree = if is_nqp { prt_nqp::compile(self.source, self) } else { prt_syntax::parse(self.source, self) }?;
        let sub = self.lower(&tree)?;
        self.keep(|kept| kept.main = Some(tree));
        self.leave_scope();
        // A sub keeps its unit alive, which would keep the sub alive after its name is deleted.
        self.only_defined.iter().for_each(|&glob| self.unit.release_glob(glob, self.ip.topic()));
        self.step(Step::Main { sub })
    }

    /// Runs a step, and records it if an image is being made.
    pub fn step(&mut self, step: Step) -> Result<Option<Code>, Error> {
        if self.unwind.is_some() {
            return Err(Error::Aborted);
        }
        if let Some(transcript) = &mut self.transcript {
            transcript.add(step.clone());
        }
        let unit = self.unit.clone();
        self.guarded(|ip| ip.run_step(&unit, step))
    }

    /// Runs Perl code, whose failure ends the compilation.
    pub fn guarded<T>(&mut self, run: impl FnOnce(&mut Interp) -> Res<T>) -> Result<T, Error> {
        run(self.ip).map_err(|unwind| {
            self.unwind = Some(unwind);
            Error::Aborted
        })
    }

    /// The same where the caller cannot fail. A failure ends the compilation at the next step that can.
    pub fn step_quietly(&mut self, step: Step) {
        let _ = self.step(step);
    }

    pub fn lower(&mut self, sub: &Sub) -> Result<u32, Error> {
        prt_compiler::lower(sub, self).map_err(|error| {
            let line = format!(" line {}.\n", error.site.line);
            Error::Message([error.message.as_bytes(), b" at ", self.file_of(error.site), line.as_bytes()].concat())
        })
    }

    pub fn file_of(&self, site: prt_syntax::tree::Site) -> &[u8] {
        self.contexts.get(site.context.0 as usize).map_or(self.source.file, |context| context.file.bytes())
    }

    /// The position in the unit's globs of the one that `name` denotes now.
    pub fn bind(&mut self, name: &str, sigil: Sigil) -> GlobId {
        let id = self.bind_unused(name, sigil);
        if sigil == Sigil::Code {
            self.only_defined.remove(&id.0);
        }
        id
    }

    /// The same for a glob that no code is to refer to.
    pub fn bind_unused(&mut self, name: &str, sigil: Sigil) -> GlobId {
        if let Some(id) = self.names.get(name).and_then(|known| known.globs[sigil as usize]) {
            return id;
        }
        let bound = self.ip.find_glob(name).and_then(|glob| self.glob_ids.get(&(glob.address(), sigil)).copied());
        let id = bound.unwrap_or_else(|| {
            let id = GlobId(self.glob_names.len() as u32);
            self.step_quietly(Step::Glob { name: name.into(), sigil });
            self.glob_names.push(name.into());
            self.glob_ids.extend(self.unit.glob(id.0).map(|glob| ((glob.address(), sigil), id)));
            id
        });
        self.names.entry_ref(name).or_default().globs[sigil as usize] = Some(id);
        id
    }

    /// Notes that the parse depends on `fact`, if an image is being made.
    pub fn assume(&mut self, name: &str, fact: Fact) {
        if let Some(transcript) = &mut self.transcript {
            transcript.assume(name, fact);
        }
    }

    /// Perl code has run, and may have changed any name or pragma.
    pub fn forget(&mut self) {
        self.names = HashMap::new();
        self.package = None;
    }
}
