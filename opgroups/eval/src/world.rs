//! Answers the parser's questions from the interpreter, and turns its declarations into steps.

use crate::compilation::Compilation;
use alloc::string::String;
use libprt::{
    Code, Group, Scalar, Sigil, Str,
    bytecode::{Fact, HintBits, Hints, PatternFlags, Phase, Step, Text},
};
use prt_syntax::{
    Error, SubInfo, World,
    kept::Declaration,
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
        let owner = libprt::bytecode::name::split(name).map_or("", |(package, _)| package);
        if !transcript.can_assume(owner, self.package.as_deref().unwrap_or_default()) {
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

    /// Exchanges the sub in `${^SOURCE_FILTER}`, by which Filter::Util::Call offers to rewrite the rest of the file.
    fn swap_filter(&mut self, new: Option<Code>) -> Option<Code> {
        let glob = self.ip.find_glob("\x13OURCE_FILTER")?;
        let old = self.ip.get(&glob.replace_scalar(Scalar::new(new.map(Code::into_reference).into()))).ok()?;
        old.as_code().cloned()
    }

    /// Binds the glob of a sub that this unit declares. Replay repeats that, so nothing need be assumed about it.
    fn bind_own_sub(&mut self, name: &str) -> u32 {
        let first_new = self.glob_names.len() as u32;
        let glob = self.bind_unused(name, Sigil::Code);
        if glob.0 >= first_new && self.source.kind == prt_syntax::SourceKind::Eval {
            self.only_defined.insert(glob.0);
        }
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

    fn non_lvalue_sub(&mut self, glob: GlobId) -> Option<String> {
        let code = self.unit.glob(glob.0)?.code().filter(|code| code.is_defined() && !code.is_lvalue())?;
        Some(code.name().to_text().into())
    }

    fn default_modifiers(&self) -> &[u8] {
        self.default_modifiers.as_ref().map_or(b"", |letters| letters.bytes())
    }

    fn check_pattern(&mut self, source: &Text, flags: PatternFlags, file: &[u8], line: u32) -> Result<(), Error> {
        let Some(regex) = self.ip.services.regex else { return Ok(()) };
        let report = self.guarded(|ip| (regex.check)(ip, Str::new(&source.bytes, source.utf8), flags))?;
        let located = |mut message: Str| {
            message.push_str(&format_args!(" at {} line {line}.\n", Str::new(file, false)).into());
            message
        };
        if let Some(error) = report.error {
            return self.guarded(|ip| Err(ip.throw(located(error).into())));
        }
        if let Some(transcript) = &mut self.transcript {
            report.needs.groups().for_each(|group| transcript.need(group, "a pattern", file, line));
        }
        report.warnings.into_iter().try_for_each(|(category, message)| self.warn(category, located(message).bytes()))
    }

    fn named_characters(&mut self, name: &Text) -> Result<Option<Text>, Error> {
        let found = self.guarded(|ip| {
            let Some(names) = ip.charnames()? else {
                return Err(ip.missing_group(Group::Charnames, "\\N{name}"));
            };
            let hints = ip.find_glob("\x08").map(|glob| glob.hash());
            (names.character)(ip, &Str::new(&name.bytes, name.utf8), hints.as_ref())
        })?;
        Ok(found.map(|text| Text { bytes: text.bytes().into(), utf8: text.is_utf8() }))
    }

    fn is_imported(&mut self, name: &str, sigil: Sigil) -> bool {
        if let Some(is_imported) = self.names.get(name).and_then(|known| known.imported[sigil as usize]) {
            return is_imported;
        }
        let is_imported = self.ip.find_glob(name).is_some_and(|glob| glob.is_imported(sigil));
        self.names.entry_ref(name).or_default().imported[sigil as usize] = Some(is_imported);
        let owner = || libprt::bytecode::name::split(name).unwrap_or_default().0;
        let current = self.package.as_deref().unwrap_or_default();
        if self.transcript.as_ref().is_some_and(|transcript| transcript.can_assume(owner(), current)) {
            self.assume(name, Fact::Imported(sigil, is_imported));
        }
        is_imported
    }

    fn warns(&mut self, category: &str) -> bool {
        self.ip.compiles_with_warning(category)
    }

    fn is_unknown_elsewhere(&mut self, glob: GlobId) -> bool {
        let Some(glob) = self.unit.glob(glob.0) else { return false };
        // Its stash, this unit and `glob` hold it. A native module may read its variables without ever binding them.
        let module = glob.package().name().to_text().replace("::", "/") + ".pm";
        glob.count() == 3
            && (glob.code().is_none() && glob.io().is_none())
            && ![Sigil::Scalar, Sigil::Array, Sigil::Hash].into_iter().any(|sigil| glob.is_imported(sigil))
            && self.ip.glob("main::INC").hash().stored(&module.as_str().into()).is_none()
    }

    fn is_package(&mut self, name: &str) -> bool {
        self.ip.find_glob(&[name, "::"].concat()).is_some()
    }

    fn declare_sub(&mut self, name: &str, prototype: Option<&str>, site: prt_syntax::tree::Site) -> Result<(), Error> {
        let glob = self.bind_own_sub(name);
        self.keep_declaration(|| Declaration::Forward {
            name: name.into(),
            prototype: prototype.map(String::from),
            site,
        });
        let site = libprt::bytecode::Site { line: site.line, context: site.context.0 };
        self.step(Step::Declare { glob, prototype: prototype.map(String::from), site }).map(drop)
    }

    fn define_sub(&mut self, sub: Sub) -> Result<(), Error> {
        let (index, glob) = (self.lower(&sub)?, self.bind_own_sub(&sub.name));
        self.keep_declaration(|| Declaration::Sub(sub));
        self.step(Step::Define { glob, sub: index }).map(drop)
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
        self.keep_declaration(|| Declaration::Format(format));
        self.step(Step::Format { glob, sub }).map(drop)
    }

    fn special_block(&mut self, phase: Phase, sub: Sub, end_line: u32) -> Result<(), Error> {
        // As in perl, the name stays in the stash, so a package that has only `use` statements is not empty.
        self.bind(&sub.name, Sigil::Code);
        let (sub, tree) = (self.lower(&sub)?, sub);
        self.keep_declaration(|| Declaration::Block(phase, tree));
        if phase != Phase::Begin {
            return self.step(Step::Block { phase, sub, end_line, hints: Hints::default() }).map(drop);
        }
        if self.scopes.last_mut().is_some_and(|has_saved| !core::mem::replace(has_saved, true)) {
            self.step(Step::SaveHints)?;
        }
        let outer_filter = self.swap_filter(None);
        self.step(Step::Block { phase, sub, end_line, hints: Hints { bits: HintBits::all(), ..Hints::default() } })?;
        self.filter = self.swap_filter(outer_filter);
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
            // A built program is loading a module that its build did not see.
            None if self.ip.sleeping_groups.iter().any(|sleeping| sleeping.group == group) => {}
            None if wanted && !self.ip.group_set().has(group) => {
                let user = String::from_utf8_lossy(self.source.file);
                let _ = self.guarded::<()>(|ip| Err(ip.missing_group(group, &user)));
            }
            None => {}
        }
    }

    fn request_outside_group(&mut self, name: &str, wanted: bool, line: u32) -> Result<bool, Error> {
        if let Some(transcript) = &mut self.transcript {
            transcript.request_outside_group(name, wanted, line);
        }
        if self.ip.outside_groups.iter().any(|present| present.bytes() == name.as_bytes()) {
            return Ok(true);
        }
        self.guarded(|ip| (ip.load_outside_group)(ip, name))
    }

    fn refiltered(&mut self, text: &[u8], start: usize) -> Result<Option<&'static [u8]>, Error> {
        let (Some(filter), Some((read, unread))) = (self.filter.take(), text.split_at_checked(start.min(text.len())))
        else {
            return Ok(None);
        };
        if let Some(transcript) = &mut self.transcript {
            transcript.keep_as_source(self.source.text);
        }
        let filtered = self.guarded(|ip| ip.call(&filter, &[unread.into()]))?.describe();
        self.forget();
        // The parser's tree and cursors borrow from every version of the text.
        Ok(Some([read, filtered.bytes()].concat().leak()))
    }

    fn note_our(&mut self, sigil: Sigil, name: &str, package: &str) {
        self.keep_declaration(|| Declaration::Our {
            name: alloc::format!("{}{name}", sigil.symbol()),
            package: package.into(),
        });
    }

    fn unplaced_declarations(&mut self) -> Option<&mut alloc::vec::Vec<u32>> {
        self.keep(|_| true).then_some(&mut self.unplaced)
    }

    fn data_section(&mut self, name: &str, data: &[u8], line: u32) -> Result<(), Error> {
        self.keep(|kept| kept.data = Some((name.into(), data.into())));
        if let Some(transcript) = &mut self.transcript {
            transcript.need(Group::Io, "__DATA__", self.source.file, line);
        }
        let glob = self.bind(name, Sigil::Glob).0;
        self.step(Step::Data { glob, text: data.into() }).map(drop)
    }

    fn warn(&mut self, category: &str, message: &[u8]) -> Result<(), Error> {
        self.step(Step::Warn { category: category.into(), message: message.into() }).map(drop)
    }
}
