//! Writes down the steps of each file that is compiled, and what it needs, for `prt-build` to make an image of.

use crate::source;
use crate::state::State;
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::{cell::RefCell, mem};
use libprt::{
    Code, Group, Interp, Pragmas, Res, Sigil, Str, Value,
    bytecode::{
        Fact, Hints, Step,
        image::{Need, OutsideGroup},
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

/// Subs whose module loads a file for them only when they are called, so that other programs are spared its groups.
const SUBS_OF_FILES: &[(&str, &str)] =
    &[("::config_sh", "Config/Query.pm"), ("::config_vars", "Config/Query.pm"), ("::config_re", "Config/Query.pm")];

/// A file that code would load as it runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub file: Vec<u8>,
    /// That of the code, in which the file starts.
    pub package: String,
}

impl From<Vec<u8>> for Named {
    fn from(file: Vec<u8>) -> Self {
        Self { file, package: "main".into() }
    }
}

/// What compiling one file or `eval` string did, and what its code needs.
#[derive(Default)]
pub struct Record {
    pub is_program: bool,
    /// What `require` asks for. An `eval` string has none.
    pub name: Option<Vec<u8>>,
    pub path: Vec<u8>,
    pub steps: Vec<Step>,
    /// The text, if replaying the steps cannot stand in for compiling it.
    pub source: Option<Vec<u8>>,
    pub needs: Vec<Need>,
    pub excluded: Vec<Group>,
    pub outside_groups: Vec<OutsideGroup>,
    pub excluded_outside_groups: Vec<String>,
    pub named: Vec<Named>,
}

#[derive(Default)]
pub struct Recording {
    records: Vec<Record>,
    /// The name, the entry for `%INC` and the code of each file that was compiled ahead, until something loads it.
    waiting: Vec<(Vec<u8>, Value, Code)>,
    /// Set by the first `compile_ahead`: from then on, files are compiled in an order that is only a guess.
    is_ahead: bool,
    /// Where the file that is about to be compiled ahead starts.
    package: Option<String>,
}

pub type SharedRecording = Rc<RefCell<Recording>>;

fn current(ip: &mut Interp) -> Option<SharedRecording> {
    State::of(ip).recording.get().cloned()
}

/// Records everything that is compiled from now on.
pub fn start_recording(ip: &mut Interp) {
    State::of(ip).recording.get_or_init(SharedRecording::default);
}

/// What has been compiled since the last call, in the order in which it was finished.
pub fn take_records(ip: &mut Interp) -> Vec<Record> {
    current(ip).map(|recording| mem::take(&mut recording.borrow_mut().records)).unwrap_or_default()
}

/// How [`compile_ahead`] went.
pub enum Ahead {
    Compiled,
    NotFound,
    /// The record has the file's source, and what its words suggest that it needs.
    Failed {
        error: Str,
        record: Box<Record>,
    },
}

/// Compiles a file by its `require` name. Its `BEGIN` blocks run, but not its top level, unless a file that is
/// compiled later uses it. Fails only if one of them exits.
pub fn compile_ahead(ip: &mut Interp, Named { file: name, package }: &Named) -> Res<Ahead> {
    let Some(recording) = current(ip) else { libprt::die!(ip, "No image is being recorded") };
    recording.borrow_mut().is_ahead = true;
    recording.borrow_mut().package = Some(package.clone());
    let (key, loaded, mut code) = (Str::new(name, false), ip.glob("INC").hash(), None);
    let outer = ip.replace_pragmas(Pragmas::default());
    let error = ip.catch(&mut |ip| crate::compile_file(ip, &key, Some(key.as_value())).map(|compiled| code = compiled));
    ip.replace_pragmas(outer);
    recording.borrow_mut().package = None;
    let (error, origin) = (error?, ip.hash_delete(&loaded, key.as_value())?);
    if let Some(error) = error {
        let mut found = None;
        ip.catch(&mut |ip| source::find(ip, &key, Some(key.as_value())).map(|source| found = source))?;
        let Some(found) = found else { return Ok(Ahead::NotFound) };
        let record = Box::new(Record::of_source(name, found.path, found.text.into_owned()));
        return Ok(Ahead::Failed { error: error.describe(), record });
    }
    let Some(code) = code else { return Ok(Ahead::NotFound) };
    recording.borrow_mut().waiting.push((name.clone(), origin, code));
    Ok(Ahead::Compiled)
}

/// The entry for `%INC` and the code of a file that was compiled ahead, which must not be compiled a second time.
pub fn take_compiled_ahead(ip: &mut Interp, name: &[u8]) -> Option<(Value, Code)> {
    let recording = current(ip)?;
    let waiting = &mut recording.borrow_mut().waiting;
    let (_, origin, code) = waiting.remove(waiting.iter().position(|file| file.0 == name)?);
    Some((origin, code))
}

/// The package in which the file that is compiled next starts, if it is compiled ahead.
pub fn take_starting_package(ip: &mut Interp) -> Option<String> {
    current(ip)?.borrow_mut().package.take()
}

impl Record {
    fn of_source(name: &[u8], path: Vec<u8>, text: Vec<u8>) -> Self {
        let mut record = Self { name: Some(name.into()), path, ..Self::default() };
        let statements = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
        for line in statements.filter(|line| line.starts_with(b"use ") || line.starts_with(b"require ")) {
            crate::eval_text::scan(line, &mut |mention| {
                if let crate::eval_text::Mention::Module(name) = mention {
                    record.named.push([name.replace("::", "/").as_bytes(), b".pm"].concat().into());
                }
            });
        }
        Self { source: Some(text), ..record }
    }
}

/// One compilation's [`Record`] while it is made. It counts only if the compilation succeeds.
pub struct Transcript {
    recording: SharedRecording,
    record: Record,
    /// Where the last `BEGIN` block ended. What is assumed can have changed no later than that.
    line: u32,
}

impl Transcript {
    /// `None` unless an image is being recorded.
    pub fn start(ip: &mut Interp, name: &[u8], source: &Source) -> Option<Box<Self>> {
        let recording = current(ip)?;
        let (is_program, name) =
            (source.kind == SourceKind::Program, (source.kind != SourceKind::Eval).then(|| name.into()));
        let record = Record { is_program, name, path: source.file.into(), ..Record::default() };
        Some(Box::new(Self { recording, record, line: 1 }))
    }

    pub fn add(&mut self, step: Step) {
        if let Step::Glob { name, sigil: Sigil::Code } = &step {
            let provider = SUBS_OF_GROUPS.iter().find(|(prefix, _)| name.starts_with(prefix));
            provider.inspect(|(_, group)| self.need(*group, name, &self.record.path.clone(), self.line));
            for (_, file) in SUBS_OF_FILES.iter().filter(|(sub, _)| name.ends_with(sub)) {
                if self.record.name.as_deref() != Some(b"Config.pm") {
                    self.names_file(file.as_bytes(), "main");
                }
            }
        }
        self.record.steps.push(step);
    }

    /// Has the image carry `text`, the file as it was read, to be compiled each time that it is loaded.
    pub fn keep_as_source(&mut self, text: &[u8]) {
        self.record.source.get_or_insert_with(|| text.into());
    }

    /// Whether the parse can count on what `package` holds now being there at replay, given that it is in `current`.
    ///
    /// Files that are compiled ahead may be loaded in any order. What their own `use` statements do not load then may
    /// or may not be there, as under perl, and either parse has to serve.
    pub fn can_assume(&self, package: &str, current: &str) -> bool {
        let is_own = |name: &Vec<u8>| name.strip_suffix(b".pm") == Some(package.replace("::", "/").as_bytes());
        !self.recording.borrow().is_ahead
            || package == "CORE::GLOBAL"
            || (package == current && self.record.name.as_ref().is_some_and(is_own))
    }

    pub fn assume(&mut self, name: &str, fact: Fact) {
        self.record.steps.push(Step::Assume { name: name.into(), fact, line: self.line });
    }

    /// Notes what the `BEGIN` block that has just run left in force.
    pub fn expect_hints(&mut self, left: Hints, end_line: u32) {
        self.line = end_line;
        if let Some(Step::Block { hints, .. }) = self.record.steps.last_mut() {
            *hints = left;
        }
    }

    pub fn need(&mut self, group: Group, cause: &str, file: &[u8], line: u32) {
        // An `eval` string's `#line` may well name a path on this machine.
        let file = String::from_utf8_lossy(if self.record.name.is_none() { b"(eval)" } else { file });
        // A socket is a handle, which `io` makes.
        let implied = (group == Group::Net).then_some(Group::Io);
        for group in [group].into_iter().chain(implied).filter(|&group| group != Group::Core) {
            // One place is reason enough, but each that loads or compiles code is a place where analysis is blind.
            let is_known =
                |need: &Need| need.group == group && need.cause == cause && (group != Group::Eval || need.line == line);
            if !self.record.needs.iter().any(is_known) {
                self.record.needs.push(Need { group, cause: cause.into(), file: file.clone().into(), line });
            }
        }
    }

    pub fn exclude(&mut self, group: Group) {
        self.record.excluded.push(group);
    }

    /// `use opgroup`, or `no opgroup` if `wanted` is false, of a group that is not one of prt's own.
    pub fn request_outside_group(&mut self, name: &str, wanted: bool, line: u32) {
        let file = String::from_utf8_lossy(&self.record.path).into();
        if wanted {
            self.record.outside_groups.push(OutsideGroup { name: name.into(), file, line });
        } else {
            self.record.excluded_outside_groups.push(name.into());
        }
    }

    pub fn names_file(&mut self, file: &[u8], package: &str) {
        self.record.named.push(Named { file: file.into(), package: package.into() });
    }

    pub fn finish(self) {
        self.recording.borrow_mut().records.push(self.record);
    }
}
