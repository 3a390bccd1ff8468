//! Writes down the steps of each file that is compiled, and what it needs, to make an image.
//!
//! Invariant: a module's absolute path says where the build machine keeps it, so the image has its `require` name instead.

use crate::source;
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::cell::RefCell;
use libprt::{
    Code, Group, Interp, Native, Pragmas, Res, Sigil, Str, Value,
    bytecode::{
        Body, Constant, Fact, Hints, PoolEntry, Step,
        image::{self, Image, Need},
    },
};
use prt_syntax::{Source, SourceKind};

/// Subs that a program can call without loading any module that would ask for their group, by how their names start.
const SUBS_OF_GROUPS: &[(&str, Group)] = &[
    ("re::reg", Group::Regex),
    ("re::is_regexp", Group::Regex),
    ("PerlIO::get_layers", Group::Io),
    ("bytes::ord", Group::String),
    ("bytes::substr", Group::String),
    ("bytes::index", Group::String),
    ("bytes::rindex", Group::String),
];

#[derive(Default)]
struct Recording {
    image: Image,
    /// The files that compiled code names, in order.
    named: Vec<Vec<u8>>,
    /// Those that [`compile_ahead`] was asked for.
    attempted: Vec<Vec<u8>>,
    /// The name, the entry for `%INC` and the code of each that it compiled, until something loads it.
    waiting: Vec<(Vec<u8>, Value, Code)>,
    /// Set by the first `compile_ahead`: from then on, files are compiled in an order that is only a guess.
    is_ahead: bool,
}

type SharedRecording = Rc<RefCell<Recording>>;

fn current(ip: &mut Interp) -> Option<SharedRecording> {
    ip.group_state(Group::Eval).as_native::<SharedRecording>().cloned()
}

/// Records every file that is compiled from now on.
pub fn start_recording(ip: &mut Interp) {
    *ip.group_state(Group::Eval) = Native::wrap(SharedRecording::default());
}

/// Stops recording, and gives the program with all the modules that compiled.
pub fn finish_recording(ip: &mut Interp) -> Image {
    let image = current(ip).map(|recording| recording.take().image);
    *ip.group_state(Group::Eval) = Value::UNDEF;
    image.unwrap_or_default()
}

/// The files that recorded code would load as it runs, and that are neither recorded nor tried by [`compile_ahead`].
pub fn unloaded_files(ip: &mut Interp) -> Vec<Vec<u8>> {
    let Some(recording) = current(ip) else { return Vec::new() };
    let recording = recording.borrow();
    recording.named.iter().filter(|name| !recording.has(name) && !recording.attempted.contains(name)).cloned().collect()
}

/// How [`compile_ahead`] went.
pub enum Ahead {
    /// It is in the recording, or the core provides it.
    Compiled,
    NotFound,
    Failed {
        error: Str,
        source: Vec<u8>,
    },
}

/// Compiles what `require` knows as `name` into the recording. Its `BEGIN` blocks run, but not its top level, unless a
/// file that is compiled later uses it. Fails only if one of them exits.
pub fn compile_ahead(ip: &mut Interp, name: &[u8]) -> Res<Ahead> {
    let Some(recording) = current(ip) else { libprt::die!(ip, "No image is being recorded") };
    recording.borrow_mut().attempted.push(name.into());
    recording.borrow_mut().is_ahead = true;
    if recording.borrow().has(name) {
        return Ok(Ahead::Compiled);
    }
    let (key, loaded, mut code) = (Str::new(name, false), ip.glob("INC").hash(), None);
    let outer = ip.replace_pragmas(Pragmas::default());
    let error = ip.catch(&mut |ip| crate::compile_file(ip, &key, Some(key.as_value())).map(|compiled| code = compiled));
    ip.replace_pragmas(outer);
    let (error, origin) = (error?, ip.hash_delete(&loaded, key.as_value())?);
    if let Some(error) = error {
        let source =
            source::find(ip, &key, Some(key.as_value()))?.map(|found| found.text.into_owned()).unwrap_or_default();
        return Ok(Ahead::Failed { error: error.describe(), source });
    }
    let Some(code) = code else { return Ok(Ahead::NotFound) };
    recording.borrow_mut().waiting.push((name.into(), origin, code));
    Ok(Ahead::Compiled)
}

/// The entry for `%INC` and the code of a file that was compiled ahead, which must not be compiled a second time.
pub fn take_compiled_ahead(ip: &mut Interp, name: &[u8]) -> Option<(Value, Code)> {
    let recording = current(ip)?;
    let waiting = &mut recording.borrow_mut().waiting;
    let (_, origin, code) = waiting.remove(waiting.iter().position(|file| file.0 == name)?);
    Some((origin, code))
}

impl Recording {
    fn has(&self, name: &[u8]) -> bool {
        Interp::has_built_in_module(name) || self.image.modules.iter().any(|module| module.name == name)
    }
}

/// What one compilation adds to the recording, if it succeeds.
pub struct Transcript {
    recording: SharedRecording,
    kind: SourceKind,
    name: Vec<u8>,
    /// What the file is called now, and what the image calls it.
    path: Vec<u8>,
    stored_path: Vec<u8>,
    steps: Vec<Step>,
    needs: Vec<Need>,
    excluded: Vec<Group>,
    named: Vec<Vec<u8>>,
    /// Where the last `BEGIN` block ended. What is assumed can have changed no later than that.
    line: u32,
}

impl Transcript {
    /// `None` unless an image is being recorded.
    pub fn start(ip: &mut Interp, name: &[u8], source: &Source) -> Option<Box<Self>> {
        let recording = current(ip)?;
        let keeps_path = !source.file.starts_with(b"/") && source.kind == SourceKind::File;
        let (path, stored_path) = (source.file.into(), if keeps_path { source.file } else { name }.into());
        let (steps, needs, excluded, named) = Default::default();
        let (kind, name) = (source.kind, name.into());
        Some(Box::new(Self { recording, kind, name, path, stored_path, steps, needs, excluded, named, line: 1 }))
    }

    pub fn add(&mut self, mut step: Step) {
        match &mut step {
            Step::Glob { name, sigil: Sigil::Code } => {
                let provider = SUBS_OF_GROUPS.iter().find(|(prefix, _)| name.starts_with(prefix));
                provider.inspect(|(_, group)| self.need(*group, name, &self.path.clone(), self.line));
            }
            Step::Warn { message, .. } => self.hide_path(message),
            Step::Sub(sub) => {
                // `__FILE__` has become a literal by now.
                let Body::Ready(chunk) = &mut sub.body else { return self.steps.push(step) };
                for entry in &mut chunk.constants {
                    if let PoolEntry::Literal(Constant::Str(text)) = entry {
                        self.hide_path(&mut text.bytes);
                    }
                }
            }
            _ => {}
        }
        self.steps.push(step);
    }

    fn hide_path(&self, text: &mut Vec<u8>) {
        if let Some(at) = memchr::memmem::find(text, &self.path) {
            text.splice(at..at + self.path.len(), self.stored_path.iter().copied());
        }
    }

    /// Whether other packages will be as they are now when replay reaches this file. If not, what this file's own `use`
    /// statements do not load may or may not be there, as under perl, and either parse has to serve.
    pub fn follows_load_order(&self) -> bool {
        !self.recording.borrow().is_ahead
    }

    pub fn assume(&mut self, name: &str, fact: Fact) {
        self.steps.push(Step::Assume { name: name.into(), fact, line: self.line });
    }

    /// Notes what the `BEGIN` block that has just run left in force.
    pub fn expect_hints(&mut self, left: Hints, end_line: u32) {
        self.line = end_line;
        if let Some(Step::Block { hints, .. }) = self.steps.last_mut() {
            *hints = left;
        }
    }

    pub fn need(&mut self, group: Group, cause: &str, file: &[u8], line: u32) {
        // An `eval` string's `#line` may well name a path on this machine.
        let is_own = file == self.path || self.kind == SourceKind::Eval;
        let file = String::from_utf8_lossy(if is_own { &self.stored_path } else { file }).into_owned();
        // A socket is a handle, which `io` makes.
        let implied = (group == Group::Net).then_some(Group::Io);
        for group in [group].into_iter().chain(implied).filter(|&group| group != Group::Core) {
            add_need(&mut self.needs, Need { group, cause: cause.into(), file: file.clone(), line });
        }
    }

    pub fn exclude(&mut self, group: Group) {
        self.excluded.push(group);
    }

    pub fn names_file(&mut self, name: &[u8]) {
        self.named.push(name.into());
    }

    pub fn finish(self) {
        let recording = &mut *self.recording.borrow_mut();
        self.needs.into_iter().for_each(|need| add_need(&mut recording.image.needs, need));
        add_new(&mut recording.image.excluded, self.excluded);
        add_new(&mut recording.named, self.named);
        let is_new = !recording.image.modules.iter().any(|module| module.name == self.name);
        let unit = || image::Unit::new(self.name, self.stored_path, &self.steps);
        match self.kind {
            SourceKind::Program => recording.image.program = unit(),
            SourceKind::File if is_new => recording.image.modules.push(unit()),
            _ => {}
        }
    }
}

fn add_need(needs: &mut Vec<Need>, need: Need) {
    if !needs.iter().any(|known| (known.group, &known.cause, &known.file) == (need.group, &need.cause, &need.file)) {
        needs.push(need);
    }
}

fn add_new<T: PartialEq>(all: &mut Vec<T>, items: Vec<T>) {
    for item in items {
        if !all.contains(&item) {
            all.push(item);
        }
    }
}
