//! Readies a sub's code at its first call: decodes it, verifies it, makes its constants, and lays out its frames.

mod layout;
mod preview;
mod specialize;

use layout::Layout;
use preview::{Getter, Prologue};

use crate::{
    Context, Interp, OpSite, Res, Value,
    methods::MethodCache,
    unit::{Sub, Unit, damaged},
    vm::Cursor,
};
use alloc::{boxed::Box, rc::Rc};
use prt_bytecode::{Chunk, PoolEntry};

/// Invariant: `chunk` has passed the verifier, the operands of its instructions are relocated by `layout`, and `constants`
/// matches its pool. Each `Return` counts the registers to clear. None of them changes afterwards.
pub(crate) struct Linked {
    pub chunk: Chunk,
    pub constants: Box<[Value]>,
    pub method_caches: Box<[MethodCache]>,
    pub op_sites: Box<[OpSite]>,
    /// The context of all its statements, if they share one.
    pub only_context: Option<Rc<Context>>,
    pub layout: Layout,
    pub entrance: Entrance,
    pub after_prologue: Cursor,
    pub getter: Option<Getter>,
}

/// What a call needs to know of a sub.
#[derive(Clone, Copy)]
pub(crate) struct Entrance {
    pub prologue: Prologue,
    pub has_getter: bool,
}

#[inline]
pub(crate) fn linked<'a>(ip: &mut Interp, sub: &'a Sub, unit: &Unit) -> Res<&'a Linked> {
    sub.linked.get().map_or_else(|| link(ip, sub, unit), Ok)
}

#[cold]
fn link<'a>(ip: &mut Interp, sub: &'a Sub, unit: &Unit) -> Res<&'a Linked> {
    let Some(Ok(mut chunk)) = sub.body.replace(None).map(|body| body.into_chunk()) else {
        return damaged(ip, unit, "a sub cannot be decoded");
    };
    if let Err(fault) = chunk.verify(sub.captures.len()) {
        return damaged(ip, unit, fault);
    }
    let constant = |entry: &PoolEntry| match entry {
        PoolEntry::Literal(literal) => literal.into(),
        PoolEntry::Glob(index) => unit.glob(*index).map_or(Value::UNDEF, |glob| glob.into_thing()),
        PoolEntry::ConstantSub(index) => sub.constant_subs.get(*index as usize).cloned().unwrap_or_default(),
    };
    let mut constants: Box<[Value]> = chunk.constants.iter().map(constant).collect();
    // A field that is unused names the first register.
    chunk.registers = chunk.registers.max(1);
    if !sub.constant_subs.is_empty() {
        specialize::fold_constant_subs(&mut chunk, &mut constants);
    }
    let Some(layout) = Layout::of(&chunk, sub.captures.len()) else { return damaged(ip, unit, "a sub is too large") };
    let ((prologue, skipped), getter) = (Prologue::of(&chunk.insns), Getter::of(&chunk.insns, &constants));
    layout.relocate_all(&mut chunk.insns);
    specialize::relocated(&mut chunk, &constants);
    let Some(after_prologue) = Cursor::at(&chunk, skipped) else { return damaged(ip, unit, "code runs off its end") };
    Ok(sub.linked.get_or_init(|| Linked {
        entrance: Entrance { prologue, has_getter: getter.is_some() },
        after_prologue,
        layout,
        getter,
        constants,
        method_caches: (0..chunk.method_caches).map(|_| MethodCache::default()).collect(),
        op_sites: chunk.op_sites.iter().map(|&flags| OpSite { flags, ..OpSite::default() }).collect(),
        only_context: chunk
            .sites
            .first()
            .filter(|first| chunk.sites.iter().all(|site| site.1.context == first.1.context))
            .and_then(|first| unit.context(first.1.context)),
        chunk: *chunk,
    }))
}
