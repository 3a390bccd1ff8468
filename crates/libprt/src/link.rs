//! Readies a sub's code at its first call: decodes it, verifies it, and makes its constants.

use crate::{
    Interp, OpSite, Res, Value,
    methods::MethodCache,
    unit::{Sub, Unit, damaged},
};
use alloc::boxed::Box;
use prt_bytecode::{Chunk, PoolEntry};

/// Invariant: `chunk` has passed the verifier, and `constants` matches its pool. Neither changes afterwards.
pub(crate) struct Linked {
    pub chunk: Chunk,
    pub constants: Box<[Value]>,
    pub method_caches: Box<[MethodCache]>,
    pub op_sites: Box<[OpSite]>,
}

#[cold]
pub(crate) fn link(ip: &mut Interp, sub: &Sub, unit: &Unit) -> Res<()> {
    if sub.linked.get().is_some() {
        return Ok(());
    }
    let Some(Ok(chunk)) = sub.body.replace(None).map(|body| body.into_chunk()) else {
        return damaged(ip, unit, "a sub cannot be decoded");
    };
    if let Err(fault) = chunk.verify(sub.captures.len()) {
        return damaged(ip, unit, fault);
    }
    let constant = |entry: &PoolEntry| match entry {
        PoolEntry::Literal(literal) => literal.into(),
        PoolEntry::Glob(index) => unit.glob(*index).map_or(Value::UNDEF, |glob| glob.into_thing()),
    };
    sub.linked.get_or_init(|| Linked {
        constants: chunk.constants.iter().map(constant).collect(),
        method_caches: (0..chunk.method_caches).map(|_| MethodCache::default()).collect(),
        op_sites: chunk.op_sites.iter().map(|&flags| OpSite { flags, ..OpSite::default() }).collect(),
        chunk: *chunk,
    });
    Ok(())
}
