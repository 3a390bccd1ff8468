//! The `eval` op group: joins the parser and the compiler to an interpreter, and finds the source that `require` names.
//!
//! To run a program: add [`GROUP`], call [`set_search_path`] and [`compile_program`], and give the code to
//! `Interp::run_program`. To make an image, call [`start_recording`] before compiling, and then [`take_records`], with
//! [`compile_ahead`] for each file that the program may load later.
//!
//! Invariant: compiling changes the interpreter only through `Interp::run_step`, so replaying the steps has the same effect.
#![no_std]

extern crate alloc;

mod compilation;
mod eval_text;
mod hooks;
mod keeping;
mod os;
mod recording;
mod retained;
mod search_path;
mod sink;
mod source;
mod stack;
mod state;
mod world;

pub use recording::{Ahead, Named, Record, compile_ahead, start_recording, take_records};
pub use search_path::set_search_path;
pub use source::{from_utf16, own_modules};

use alloc::{rc::Rc, vec::Vec};
use compilation::Compilation;
use core::cell::Cell;
use libprt::{
    Code, CompilerService, EvalRequest, Group, Interp, OpGroup, Res, Str,
    bytecode::{EvalBinding, Features, HintBits},
};
use prt_syntax::{
    Source, SourceKind,
    tree::{Variable, Visible},
};

pub static GROUP: OpGroup =
    OpGroup { group: Group::Eval, ops: &[], modules: &[], install, special: search_path::on_new_glob };

static SERVICE: CompilerService = CompilerService { compile_file, compile_eval, compile_source };

fn install(ip: &mut Interp) -> Res<()> {
    ip.services.compiler = Some(&SERVICE);
    if let Some(glob) = ip.find_glob("INC") {
        search_path::on_new_glob(ip, "INC", &glob);
    }
    Ok(())
}

/// Compiles the main program under the pragmas in `Interp::compiling`, running its `BEGIN` blocks. `path` is what
/// messages call it.
pub fn compile_program(ip: &mut Interp, path: &[u8], text: &[u8]) -> Res<Code> {
    compile_text(ip, path, path, text, SourceKind::Program)
}

fn compile_source(ip: &mut Interp, path: &[u8], text: &[u8], is_program: bool) -> Res<Code> {
    compile_text(ip, path, path, text, if is_program { SourceKind::Program } else { SourceKind::File })
}

fn compile_file(ip: &mut Interp, name: &Str, done: Option<&libprt::Value>) -> Res<Option<Code>> {
    let loaded = ip.glob("INC").hash();
    if let Some((path, code)) = recording::take_compiled_ahead(ip, name.bytes()) {
        return ip.hash_set(&loaded, name.as_value(), path).map(|()| Some(code));
    }
    let Some(found) = source::find(ip, name, done)? else { return Ok(None) };
    ip.hash_set(&loaded, name.as_value(), found.origin)?;
    ip.errno = 0;
    compile_text(ip, name.bytes(), &found.path, &found.text, SourceKind::File).map(Some)
}

fn compile_text(ip: &mut Interp, name: &[u8], path: &[u8], text: &[u8], kind: SourceKind) -> Res<Code> {
    let transcoded = source::from_utf16(text);
    let (text, is_utf8) = transcoded.as_ref().map_or((text, false), |text| (text.as_bytes(), true));
    // A file starts in the package of the code that loads it.
    let package =
        recording::take_starting_package(ip).map_or_else(|| ip.context().package.name().to_text(), Into::into);
    let source = Source { text, is_utf8, file: path, package: &package, kind, outer: &[] };
    Compilation::run(ip, name, &source, Vec::new())
}

fn compile_eval(ip: &mut Interp, request: EvalRequest) -> Res<Code> {
    let (mut outer, mut variables) = (Vec::with_capacity(request.visible.len()), Vec::new());
    for (declared, variable) in request.visible {
        let (sigil, name) = (declared.sigil, declared.name);
        outer.push(match declared.binding {
            EvalBinding::Our { package } => Visible::Our { sigil, name, package },
            EvalBinding::Operand(_) => {
                let (id, is_static) = (variables.len() as u32, Cell::new(false));
                variables.push(variable);
                Visible::Lexical(Rc::new(Variable { id, sigil, name, depth: 0, is_state: false, is_static }))
            }
        });
    }
    // With this feature the text is characters already, which an enclosing `use utf8` must not decode again.
    let hints = &mut ip.compiling.hints;
    if hints.features.contains(Features::UNICODE_EVAL) {
        hints.bits.remove(HintBits::UTF8);
    }
    let source = Source {
        text: request.source.bytes(),
        is_utf8: request.source.is_utf8(),
        file: request.file.bytes(),
        package: &request.context.package.name().to_text(),
        kind: SourceKind::Eval,
        outer: &outer,
    };
    Compilation::run(ip, b"(eval)", &source, variables)
}
