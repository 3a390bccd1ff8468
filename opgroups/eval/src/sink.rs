//! Takes the subs that the compiler makes, and its notes on what they need.

use crate::{
    compilation::Compilation,
    eval_text::{self, Mention},
};
use alloc::{boxed::Box, format};
use libprt::{
    Group, Sigil,
    bytecode::{Hints, Step, SubDef},
};
use prt_compiler::Sink;
use prt_syntax::tree::{ContextId, GlobId, Site};

impl Sink for Compilation<'_> {
    fn add_sub(&mut self, sub: SubDef, id: u32) -> u32 {
        self.keep(|kept| kept.sub_ids.push(id));
        self.step_quietly(Step::Sub(Box::new(sub)));
        self.sub_count += 1;
        self.sub_count - 1
    }

    fn hints(&self, context: ContextId) -> Hints {
        self.contexts.get(context.0 as usize).map(|context| context.pragmas.hints).unwrap_or_default()
    }

    fn glob_name(&self, glob: GlobId) -> &str {
        self.glob_names.get(glob.0 as usize).map_or("", |name| name)
    }

    fn native_origin(&mut self, glob: GlobId) -> Option<GlobId> {
        let code = self.unit.glob(glob.0)?.code().filter(|code| code.is_native())?;
        Some(self.bind(&code.name().to_text(), Sigil::Code))
    }

    fn special(&mut self, name: &str) -> GlobId {
        self.bind(&["main::", name].concat(), Sigil::Scalar)
    }

    fn need(&mut self, group: Group, cause: &str, site: Site) {
        if let Some(mut transcript) = self.transcript.take() {
            transcript.need(group, cause, self.file_of(site), site.line);
            self.transcript = Some(transcript);
        }
    }

    fn loads_file(&mut self, name: &[u8], site: Site) {
        if let Some(transcript) = &mut self.transcript {
            let package = self.contexts.get(site.context.0 as usize).map(|context| context.package.name().to_text());
            transcript.names_file(name, package.as_deref().unwrap_or("main"));
        }
    }

    fn evaluates(&mut self, text: &[u8], site: Site) {
        if self.transcript.is_some() {
            eval_text::scan(text, &mut |mention| match mention {
                Mention::Op(group, word) => self.need(group, &format!("{word} in an eval string"), site),
                Mention::Module(name) => self.loads_file(format!("{}.pm", name.replace("::", "/")).as_bytes(), site),
            });
        }
    }
}
