//! Readies a sub's code at its first call: decodes it, verifies it, makes its constants, and lays out its frames.

use crate::{
    Code, Context, Interp, OpSite, Res, Value,
    methods::MethodCache,
    preview::{Getter, Prologue},
    unit::{Sub, Unit, damaged},
    value::Implementation,
    vm::Cursor,
};
use alloc::{boxed::Box, rc::Rc};
use prt_bytecode::{Chunk, Class, Field, Insn, Opcode, Operand, PoolEntry, Want, flag};

/// Invariant: `chunk` has passed the verifier, the operands of its instructions are relocated by `layout`, and `constants`
/// matches its pool. None of them changes afterwards.
pub(crate) struct Linked {
    pub chunk: Chunk,
    pub constants: Box<[Value]>,
    pub method_caches: Box<[MethodCache]>,
    pub op_sites: Box<[OpSite]>,
    /// The context of all its statements, if they share one.
    pub only_context: Option<Rc<Context>>,
    pub layout: Layout,
    pub entrance: Entrance,
    pub getter: Option<Getter>,
}

/// What a call needs to know of a sub.
#[derive(Clone, Copy)]
pub(crate) struct Entrance {
    pub prologue: Prologue,
    pub after_prologue: Cursor,
    pub has_getter: bool,
}

/// Where in a frame each class of operand starts, and how many it has, by the class's number.
pub(crate) struct Layout([(u32, u32); 4]);

impl Layout {
    fn of(chunk: &Chunk, captures: usize) -> Option<Self> {
        let (registers, constants) = (chunk.registers, chunk.constants.len());
        (registers as usize + constants + captures < Operand::LIMIT as usize).then(|| {
            let (constants, captures) = (constants as u32, captures as u32);
            Self([(0, registers), (0, registers), (registers, constants), (registers + constants, captures)])
        })
    }

    /// The operand with its index counted from the frame's first register, if its class has that many. In a frame, a
    /// capture is a variable like any other.
    #[inline]
    pub fn relocate(&self, operand: u32) -> Option<u32> {
        let (class, index) = (Operand(operand).class(), Operand(operand).index());
        let (start, count) = self.0[class as usize];
        (index < count)
            .then(|| Operand::new(if class == Class::Capture { Class::Variable } else { class }, start + index).0)
    }

    fn relocate_all(&self, insns: &mut [Insn]) {
        for insn in insns {
            for (field, operand) in insn.opcode.fields().into_iter().zip([&mut insn.a, &mut insn.b, &mut insn.c]) {
                match field {
                    Field::In | Field::Out => *operand = self.relocate(*operand).unwrap_or(0),
                    // As the first register, it is harmless to code that instructions share.
                    Field::Unused => *operand = 0,
                    _ => {}
                }
            }
        }
    }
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
    // Ending a frame takes one test fewer if it always has a register.
    chunk.registers = chunk.registers.max(1);
    if !sub.constant_subs.is_empty() {
        fold_constant_subs(&mut chunk, &mut constants);
    }
    let Some(layout) = Layout::of(&chunk, sub.captures.len()) else { return damaged(ip, unit, "too many operands") };
    let ((prologue, skipped), getter) = (Prologue::of(&chunk.insns), Getter::of(&chunk.insns, &constants));
    layout.relocate_all(&mut chunk.insns);
    chunk.insns.iter_mut().for_each(|insn| specialize_read(insn, &constants, chunk.registers));
    let Some(after_prologue) = Cursor::at(&chunk, skipped) else { return damaged(ip, unit, "code runs off its end") };
    Ok(sub.linked.get_or_init(|| Linked {
        entrance: Entrance { prologue, after_prologue, has_getter: getter.is_some() },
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

/// Notes what a relocated instruction that reads a value can skip. `constants` start after that many `registers`.
fn specialize_read(insn: &mut Insn, constants: &[Value], registers: u32) {
    if !matches!(insn.opcode, Opcode::ArrayGet | Opcode::HashGet | Opcode::Global | Opcode::ArgGet) {
        return;
    }
    let (container, key) = (Operand(insn.b), Operand(insn.c));
    let is_direct =
        insn.flags & flag::CHAINED == 0 && container.class() != Class::Temporary && key.class() != Class::Temporary;
    insn.flags = insn.flags & !flag::DIRECT | if is_direct { flag::DIRECT } else { 0 };
    let literal = constants.get(key.index().wrapping_sub(registers) as usize).and_then(Value::as_int);
    if is_direct
        && insn.opcode == Opcode::ArrayGet
        && let Some(Ok(index)) = literal.map(u16::try_from)
    {
        (insn.opcode, insn.x) = (Opcode::ArrayGetAt, index);
    }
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
