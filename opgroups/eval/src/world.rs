//! Answers the parser's questions from the interpreter, and turns its declarations into steps.

use crate::compilation::Compilation;
use alloc::string::String;
use libprt::{
    Group, Sigil, Str,
    bytecode::{Fact, HintBits, Hints, PatternFlags, Phase, Step, Text},
};
use prt_syntax::{
    Error, SubInfo, World,
    tree::{ContextId, GlobId, Sub},
};

impl Compilation<'_> {
    /// The function that `use builtin` lets `name` stand for here, unless the package has a sub of its own by that name.
    fn lexical_builtin(&mut self, name: &str) -> Option<String> {
        let builtins = self.builtins.as_ref()?;
        let leaf = name.strip_prefix(self.package.as_deref()?)?.strip_prefix("::")?;
        let is_imported = builtins.bytes().split(|&byte| byte == b' ').any(|builtin| builtin == leaf.as_bytes());
        (is_imported && self.ip.fact(name, &Fact::NoSub) == Fact::NoSub).then(|| ["builtin::", leaf].concat())
    }

    /// Notes that the parse depends on how `name` is declared, if an image is being made.
    fn assume_sub(&mut self, name: &str, has_parentheses: bool) {
        let Some(transcript) = &self.transcript else { return };
        let owner = name.rsplit_once("::").map(|(package, _)| package);
        let is_foreign = owner != self.package.as_deref() && owner != Some("CORE::GLOBAL");
        if is_foreign && !transcript.follows_load_order() {
            return;
        }
        let known = self.names.entry_ref(name).or_default();
        let is_assumed = known.is_sub_assumed || (has_parentheses && known.is_prototype_assumed);
        *(if has_parentheses { &mut known.is_prototype_assumed } else { &mut known.is_sub_assumed }) = true;
        if !is_assumed {
            let fact = self.ip.fact(name, if has_parentheses { &Fact::NoPrototype } else { &Fact::NoSub });
            self.assume(name, fact);
        }
    }

    fn describe_sub(&mut self, name: &str, has_parentheses: bool) -> Option<SubInfo> {
        let builtin = self.lexical_builtin(name);
        let name = builtin.as_deref().unwrap_or(name);
        self.assume_sub(name, has_parentheses);
        let code = self.ip.find_glob(name)?.code()?;
        let prototype = code.prototype().map(|prototype| prototype.to_text().into_owned());
        Some(SubInfo { prototype, is_constant: code.is_constant() })
    }

    /// Binds the glob of a sub that this unit declares. Replay repeats that, so nothing need be assumed about it.
    fn bind_own_sub(&mut self, name: &str) -> u32 {
        let glob = self.bind(name, Sigil::Code);
        self.names.entry_ref(name).or_default().is_sub_assumed = true;
        glob.0
    }
}

impl World for Compilation<'_> {
    fn hints(&self) -> Hints {
        self.ip.compiling.hints
    }

    fn enter_scope(&mut self) {
        self.scopes.push(false);
    }

    fn leave_scope(&mut self) {
        if self.scopes.pop() == Some(true) {
            self.step_quietly(Step::RestoreHints);
            self.forget();
        }
    }

    fn context(&mut self, file: &[u8], package: &str) -> ContextId {
        let is_same_file = self.contexts.last().is_some_and(|last| last.file.bytes() == file);
        if !is_same_file || self.package.as_deref() != Some(package) {
            let file = (file != self.source.file).then(|| file.into());
            self.step_quietly(Step::Context { file, package: package.into() });
            self.package = Some(package.into());
            if let Some(context) = self.unit.context(self.contexts.len() as u32) {
                let mut hint = |key: &str| {
                    Some(self.ip.load(&context.pragmas.hash.as_ref()?.stored(&key.into())?).ok()?.describe())
                };
                (self.builtins, self.default_modifiers) = (hint("builtin"), hint("re/modifiers"));
                self.contexts.push(context);
            }
        }
        ContextId(self.contexts.len().saturating_sub(1) as u32)
    }

    fn bind_glob(&mut self, name: &str, sigil: Sigil) -> GlobId {
        let builtin = if sigil == Sigil::Code { self.lexical_builtin(name) } else { None };
        self.bind(builtin.as_deref().unwrap_or(name), sigil)
    }

    fn sub_info(&mut self, name: &str) -> Option<SubInfo> {
        self.describe_sub(name, false)
    }

    fn prototyped_sub_info(&mut self, name: &str) -> Option<SubInfo> {
        self.describe_sub(name, true)
    }

    fn default_modifiers(&self) -> &[u8] {
        self.default_modifiers.as_ref().map_or(b"", |letters| letters.bytes())
    }

    fn check_pattern(&mut self, source: &Text, flags: PatternFlags, file: &[u8], line: u32) -> Result<(), Error> {
        let Some(regex) = self.ip.services.regex else { return Ok(()) };
        let report = self.attempt(|ip| (regex.check)(ip, Str::new(&source.bytes, source.utf8), flags))?;
        let located = |mut message: Str| {
            message.push_str(&format_args!(" at {} line {line}.\n", Str::new(file, false)).into());
            message
        };
        if let Some(error) = report.error {
            return self.attempt(|ip| Err(ip.throw(located(error).into())));
        }
        if let Some(transcript) = self.transcript.as_mut().filter(|_| report.needs_unicode) {
            transcript.need(Group::Unicode, "a Unicode property or boundary", file, line);
        }
        report.warnings.into_iter().try_for_each(|(category, message)| self.warn(category, located(message).bytes()))
    }

    fn named_characters(&mut self, name: &Text) -> Result<Option<Text>, Error> {
        let found = self.attempt(|ip| {
            let Some(unicode) = ip.services.unicode else { return Err(ip.missing_group(Group::Unicode, "\\N{name}")) };
            let hints = ip.find_glob("\x08").map(|glob| glob.hash());
            (unicode.character)(ip, &Str::new(&name.bytes, name.utf8), hints.as_ref())
        })?;
        Ok(found.map(|text| Text { bytes: text.bytes().into(), utf8: text.is_utf8() }))
    }

    fn is_imported(&mut self, name: &str, sigil: Sigil) -> bool {
        if let Some(is_imported) = self.names.get(name).and_then(|known| known.imported[sigil as usize]) {
            return is_imported;
        }
        let is_imported = self.ip.find_glob(name).is_some_and(|glob| glob.is_imported(sigil));
        self.names.entry_ref(name).or_default().imported[sigil as usize] = Some(is_imported);
        self.assume(name, Fact::Imported(sigil, is_imported));
        is_imported
    }

    fn is_package(&mut self, name: &str) -> bool {
        self.ip.find_glob(&[name, "::"].concat()).is_some()
    }

    fn declare_sub(&mut self, name: &str, prototype: Option<&str>) -> Result<(), Error> {
        let glob = self.bind_own_sub(name);
        self.step(Step::Declare { glob, prototype: prototype.map(String::from) }).map(drop)
    }

    fn define_sub(&mut self, sub: Sub) -> Result<(), Error> {
        let (index, glob) = (self.lower(&sub)?, self.bind_own_sub(&sub.name));
        self.step(Step::Define { glob, sub: index })?;
        if !sub.attributes.is_empty() {
            self.forget();
        }
        Ok(())
    }

    fn define_format(&mut self, format: Sub) -> Result<(), Error> {
        let (sub, glob) = (self.lower(&format)?, self.bind(&format.name, Sigil::Glob).0);
        if let Some(old) = self.unit.glob(glob).filter(|glob| glob.format().is_some()) {
            let line = alloc::format!(" line {}.\n", format.site.line);
            self.warn(
                "redefine",
                &[b"Format ", old.name().bytes(), b" redefined at ", self.file_of(format.site), line.as_bytes()]
                    .concat(),
            )?;
        }
        self.step(Step::Format { glob, sub }).map(drop)
    }

    fn special_block(&mut self, phase: Phase, sub: Sub, end_line: u32) -> Result<(), Error> {
        // As in perl, the name stays in the stash, so a package that has only `use` statements is not empty.
        self.bind(&sub.name, Sigil::Code);
        let sub = self.lower(&sub)?;
        if phase != Phase::Begin {
            return self.step(Step::Block { phase, sub, end_line, hints: Hints::default() }).map(drop);
        }
        if self.scopes.last_mut().is_some_and(|has_saved| !core::mem::replace(has_saved, true)) {
            self.step(Step::SaveHints)?;
        }
        self.step(Step::Block { phase, sub, end_line, hints: Hints { bits: HintBits::all(), ..Hints::default() } })?;
        self.forget();
        if let Some(transcript) = &mut self.transcript {
            transcript.expect_hints(self.ip.compiling.hints, end_line);
        }
        Ok(())
    }

    fn request_group(&mut self, group: Group, wanted: bool, line: u32) {
        match &mut self.transcript {
            Some(transcript) if wanted => transcript.need(group, "use opgroup", self.source.file, line),
            Some(transcript) => transcript.exclude(group),
            None => {}
        }
    }

    fn data_section(&mut self, name: &str, offset: usize) -> Result<(), Error> {
        let (code, data) = self.source.text.split_at_checked(offset).unwrap_or_default();
        if let Some(transcript) = &mut self.transcript {
            transcript.need(Group::Io, "__DATA__", self.source.file, memchr::memchr_iter(b'\n', code).count() as u32);
        }
        let glob = self.bind(name, Sigil::Glob).0;
        self.step(Step::Data { glob, text: data.into() }).map(drop)
    }

    fn warn(&mut self, category: &str, message: &[u8]) -> Result<(), Error> {
        self.step(Step::Warn { category: category.into(), message: message.into() }).map(drop)
    }
}
