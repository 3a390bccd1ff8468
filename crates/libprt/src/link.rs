//! Readies a sub's code at its first call: decodes it, verifies it, and makes its constants.

use crate::{
    Code, Context, Interp, OpSite, Res, Value,
    methods::MethodCache,
    preview::{Getter, Prologue},
    unit::{Sub, Unit, damaged},
    value::Implementation,
};
use alloc::{boxed::Box, rc::Rc};
use prt_bytecode::{Chunk, Class, Insn, Opcode, Operand, PoolEntry, Want, flag};

/// Invariant: `chunk` has passed the verifier, and `constants` matches its pool. Neither changes afterwards.
pub(crate) struct Linked {
    pub chunk: Chunk,
    pub constants: Box<[Value]>,
    pub method_caches: Box<[MethodCache]>,
    pub op_sites: Box<[OpSite]>,
    /// The context of all its statements, if they share one.
    pub only_context: Option<Rc<Context>>,
    pub prologue: Prologue,
    pub getter: Option<Getter>,
}

#[cold]
pub(crate) fn link(ip: &mut Interp, sub: &Sub, unit: &Unit) -> Res<()> {
    if sub.linked.get().is_some() {
        return Ok(());
    }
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
    // No two frames may start at one address.
    chunk.registers = chunk.registers.max(1);
    if !sub.constant_subs.is_empty() {
        fold_constant_subs(&mut chunk, &mut constants);
    }
    sub.linked.get_or_init(|| Linked {
        prologue: Prologue::of(&chunk.insns),
        getter: Getter::of(&chunk.insns, &constants),
        constants,
        method_caches: (0..chunk.method_caches).map(|_| MethodCache::default()).collect(),
        op_sites: chunk.op_sites.iter().map(|&flags| OpSite { flags, ..OpSite::default() }).collect(),
        only_context: chunk
            .sites
            .first()
            .filter(|first| chunk.sites.iter().all(|site| site.1.context == first.1.context))
            .and_then(|first| unit.context(first.1.context)),
        chunk: *chunk,
    });
    Ok(())
}

/// Turns each call of a sub that gives one fixed value into a copy of that value. Its operands stay valid.
fn fold_constant_subs(chunk: &mut Chunk, constants: &mut [Value]) {
    let value_of = |callee: &Value| match Code::implementation(callee.as_thing()?) {
        Implementation::Constant(value) => Some(value.clone()),
        _ => None,
    };
    for insn in
        chunk.insns.iter_mut().filter(|insn| insn.opcode == Opcode::Call && Operand(insn.b).class() == Class::Constant)
    {
        if value_of(&constants[Operand(insn.b).index() as usize]).is_some() {
            *insn = match Want::from_id(insn.flags & flag::WANT) {
                Want::Void | Want::Scalar => Insn { opcode: Opcode::Move, ..*insn },
                Want::List | Want::Inherit => Insn { opcode: Opcode::Push, x: 1, a: insn.b, c: insn.b, ..*insn },
            };
        }
    }
    for at in 1..chunk.insns.len() {
        if let [before, Insn { opcode: Opcode::Move | Opcode::Push, .. }] = &mut chunk.insns[at - 1..=at]
            && before.opcode == Opcode::PushForCall
        {
            before.opcode = Opcode::PushPlace;
        }
    }
    for constant in constants {
        value_of(constant).into_iter().for_each(|value| *constant = value);
    }
}
