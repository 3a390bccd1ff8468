//! The state of one sub while it is lowered: its drafts, registers, constants and captures.

use crate::{
    Error, Sink, arguments,
    draft::{self, Arg, Draft, DraftInsn, Label, Layout, Loc, ScopeNeeds},
    expr::Cx,
    goto::Landing,
    loops::{FinishedLoop, OpenLoop},
    scopes::{OpenScope, ScopeKind},
    statements::ReturnTarget,
};
use alloc::{boxed::Box, string::String, vec::Vec};
use core::hash::BuildHasher;
use hashbrown::HashMap;
use prt_bytecode::{
    Body, Capture, CaptureSource, Chunk, Constant, Group, HintBits, Loop, Opcode, PoolEntry, Sigil, SubDef, SubFlags,
    flag,
};
use prt_syntax::tree::{Expr, GlobId, Site, Statement, StatementKind, Sub, Var};

/// Drafts an instruction: `emit!(self, Opcode[flags, x], a, b, c)`, where the brackets and fields are optional.
macro_rules! emit {
    ($self:ident, $opcode:ident $([$flags:expr $(, $x:expr)?])? $(, $arg:expr)*) => {{
        let args = [$($crate::draft::Arg::from($arg)),*];
        let flags: &[u8] = &[$($flags)?];
        let x: &[u16] = &[$($($x as u16)?)?];
        $self.emit(prt_bytecode::Opcode::$opcode, flags.first().copied().unwrap_or(0), x.first().copied().unwrap_or(0), &args)
    }};
}
pub(crate) use emit;

/// The kind of a constant, and its bits or the hash of its text.
#[derive(PartialEq, Eq, Hash)]
struct PoolKey(u8, u64);

/// A variable that lives in the closure, not in a frame.
pub struct Captured {
    /// `None` for one that the compiler made up.
    pub variable: Option<Var>,
    pub weak: bool,
}

pub struct Function<'a> {
    pub sink: &'a mut dyn Sink,
    pub depth: u32,
    pub is_lvalue: bool,
    pub site: Site,
    pub drafts: Vec<Draft>,
    pub chunk: Chunk,
    pool: HashMap<PoolKey, u32>,
    labels: u32,
    /// The next free temporary. Callers put it back once an instruction has used theirs up.
    pub next_temp: u32,
    pub layout: Layout,
    pub next_variable: u32,
    pub locations: HashMap<u32, Loc>,
    /// The statements whose variables were declared when their block was entered.
    pub hoisted: hashbrown::HashSet<*const Expr>,
    pub captures: Vec<Captured>,
    constant_subs: Vec<u32>,
    pub scopes: Vec<ScopeNeeds>,
    pub open_scopes: Vec<OpenScope>,
    /// For each depth of nesting, its register for a scope's heights, once one needs it.
    pub height_registers: Vec<Option<u32>>,
    pub open_loops: Vec<OpenLoop>,
    pub loops: Vec<FinishedLoop>,
    pub landings: Vec<Landing>,
    /// What `return` leaves, when that is not the sub.
    pub return_target: Option<ReturnTarget>,
    /// The `given` blocks and loops that a `when` here could belong to, and the `when` blocks that are open.
    pub switches: crate::switch::Switches,
    /// A `sort` block is open, which no jump may leave.
    pub is_in_sort: bool,
    /// The keyword of the `defer` or `finally` block that is open, which no jump may leave.
    pub deferred: Option<&'static str>,
    /// How many lists, marks and `try`s are open at this point of the code.
    pub nesting: Nesting,
    /// The statement so far may have left temporary objects behind.
    pub needs_sweep: bool,
    /// Some instruction may choose between numbers and strings by its operands.
    has_bitwise: bool,
    /// How many drafts there are up to the last that has to do with the arguments.
    argument_drafts: usize,
    pub error: Option<Error>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Nesting {
    pub lists: u32,
    pub marks: u32,
    pub tries: u32,
}

pub fn lower_outermost(sub: &Sub, sink: &mut dyn Sink) -> Result<u32, Error> {
    let (mut definition, captures) = lower(sub, sink)?;
    for (capture, captured) in definition.captures.iter_mut().zip(captures) {
        if let Some(variable) = captured.variable.filter(|variable| variable.depth < sub.depth) {
            variable.is_static.set(true);
            capture.source = CaptureSource::Static(variable.id);
        }
    }
    Ok(sink.add_sub(definition, sub.id))
}

/// The sub's definition, and the variable behind each capture. The caller says where those of enclosing code are.
fn lower(sub: &Sub, sink: &mut dyn Sink) -> Result<(SubDef, Vec<Captured>), Error> {
    let is_lvalue = sub.attributes.iter().any(|attribute| attribute == "lvalue");
    let mut function = Function {
        sink,
        depth: sub.depth,
        is_lvalue,
        site: sub.site,
        drafts: Vec::with_capacity(16 + 16 * sub.body.statements.len()),
        chunk: Chunk::default(),
        pool: HashMap::with_capacity(14),
        labels: 0,
        next_temp: 0,
        layout: Layout { variables: 0, temps: 0 },
        next_variable: 0,
        locations: HashMap::new(),
        hoisted: Default::default(),
        captures: Vec::new(),
        constant_subs: Vec::new(),
        scopes: Vec::new(),
        open_scopes: Vec::new(),
        height_registers: Vec::new(),
        open_loops: Vec::new(),
        loops: Vec::new(),
        landings: Vec::new(),
        return_target: None,
        switches: Default::default(),
        deferred: None,
        is_in_sort: false,
        nesting: Nesting::default(),
        needs_sweep: false,
        has_bitwise: false,
        argument_drafts: 0,
        error: None,
    };
    function.set_site(sub.site);
    function.open_scope(ScopeKind::Block);
    if let Some(head) = &sub.method {
        function.method_start(head, &sub.name);
    }
    if let Some(parameters) = &sub.signature {
        function.signature(parameters);
    }
    function.statements(&sub.body, Cx::Return);
    function.abandon_scope();
    if !draft::has_returned(&function.drafts) {
        function.nothing(Cx::Return);
    }
    if let Some(error) = function.error {
        return Err(error);
    }
    let mut flags = SubFlags::empty();
    flags.set(SubFlags::COPIES_ARGUMENTS, arguments::only_copies(&function.drafts, function.argument_drafts));
    flags.set(SubFlags::VIVIFIES_ARGUMENTS, arguments::vivifies(&function.drafts[..function.argument_drafts]));
    flags.set(SubFlags::LVALUE, is_lvalue);
    flags.set(SubFlags::STUB, sub.is_stub);
    flags.set(SubFlags::METHOD, sub.attributes.iter().any(|attribute| attribute == "method"));
    flags.set(SubFlags::CONSTANT, is_constant(sub));
    let capture = |captured: &Captured| {
        let is_static = |variable: &&Var| variable.is_static.get();
        Capture {
            source: captured
                .variable
                .as_ref()
                .filter(is_static)
                .map_or(CaptureSource::Fresh, |variable| CaptureSource::Static(variable.id)),
            sigil: captured.variable.as_ref().map_or(Sigil::Scalar, |variable| variable.sigil),
            weak: captured.weak,
        }
    };
    let captured = core::mem::take(&mut function.captures);
    let definition = SubDef {
        name: sub.name.clone(),
        prototype: sub.prototype.clone(),

        flags,
        site: stored_site(sub.site),
        captures: captured.iter().map(capture).collect(),
        constant_subs: core::mem::take(&mut function.constant_subs),
        body: Body::Ready(Box::new(function.finish())),
    };
    Ok((definition, captured))
}

fn is_constant(sub: &Sub) -> bool {
    let is_literal = matches!(sub.body.statements[..], [Statement { kind: StatementKind::Expr(Expr::Const(_)), .. }]);
    is_literal && sub.prototype.as_deref() == Some("") && sub.attributes.is_empty()
}

fn stored_site(site: Site) -> prt_bytecode::Site {
    prt_bytecode::Site { line: site.line, context: site.context.0 }
}

impl Function<'_> {
    fn finish(mut self) -> Chunk {
        if self.has_bitwise {
            crate::numify::mark(&mut self.drafts, &self.chunk.constants);
        }
        let layout = self.layout;
        let positions = draft::resolve(self.drafts, &self.scopes, layout, self.labels, &mut self.chunk);
        let position = |label: Label| positions[label.0 as usize];
        self.chunk.registers = layout.variables + layout.temps + self.height_registers.iter().flatten().count() as u32;
        for insn in self.chunk.insns.iter_mut().filter(|insn| insn.opcode == Opcode::Return) {
            insn.b *= self.chunk.registers - layout.variables;
        }
        self.chunk.loops.extend(self.loops.into_iter().map(|finished| Loop {
            labels: finished.open.labels,
            is_for_goto: false,
            start: position(finished.open.targets[2]),
            end: position(finished.end),
            targets: finished.open.targets.map(position),
            scope: layout.heights_of(&self.scopes[finished.open.heights_scope]).map(|loc| loc.encode(layout.variables)),
            variables: (finished.first_variable, layout.variables),
            marks: finished.open.nesting.marks,
            tries: finished.open.nesting.tries,
        }));
        self.chunk.loops.extend(self.landings.into_iter().map(|landing| Loop {
            labels: [landing.name].into(),
            is_for_goto: true,
            start: position(landing.start),
            end: position(landing.end),
            targets: [position(landing.entry); 3],
            scope: None,
            variables: (0, 0),
            marks: 0,
            tries: landing.tries,
        }));
        self.chunk
    }

    /// `out = sub { ... }`
    pub fn closure(&mut self, sub: &Sub, out: Loc) {
        let (mut definition, captures) = match lower(sub, self.sink) {
            Ok(lowered) => lowered,
            Err(error) => {
                self.error.get_or_insert(error);
                return;
            }
        };
        for (capture, captured) in definition.captures.iter_mut().zip(captures) {
            if let Some(variable) = captured.variable.filter(|variable| variable.depth < sub.depth) {
                capture.source = CaptureSource::Operand(self.locate(&variable, captured.weak).encode(0));
            }
        }
        let index = self.sink.add_sub(definition, sub.id);
        emit!(self, Closure, out, index);
    }

    #[inline(always)]
    pub fn emit(&mut self, opcode: Opcode, flags: u8, x: u16, args: &[Arg]) {
        use Opcode::*;
        self.needs_sweep |= matches!(opcode, Call | CallMethod | EvalString | Shift | Pop | Delete);
        self.has_bitwise |= matches!(opcode, BitAnd | BitOr | BitXor | Unary);
        self.drafts.push(Draft::Insn(DraftInsn::new(opcode, flags, x, args)));
        if arguments::reads(opcode) || arguments::escapes(opcode, flags, x) {
            self.argument_drafts = self.drafts.len();
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn place_label(&mut self, label: Label) {
        self.drafts.push(Draft::Label(label));
    }

    pub fn set_site(&mut self, site: Site) {
        self.site = site;
        self.drafts.push(Draft::Site(stored_site(site)));
    }

    pub fn temp(&mut self) -> Loc {
        self.next_temp += 1;
        self.layout.temps = self.layout.temps.max(self.next_temp);
        Loc::Temp(self.next_temp - 1)
    }

    /// Frees the temporaries from `mark` up, and gives `wanted` or else a temporary for the result.
    pub fn result(&mut self, mark: u32, wanted: Option<Loc>) -> Loc {
        self.next_temp = mark;
        wanted.unwrap_or_else(|| self.temp())
    }

    /// Drops what a temporary holds, when no instruction is going to use it up.
    pub fn discard(&mut self, loc: Loc) {
        if loc.is_temp() {
            emit!(self, Clear, loc, 1);
        }
    }

    fn pooled(&mut self, key: PoolKey, entry: impl FnOnce() -> PoolEntry) -> Loc {
        let constants = &mut self.chunk.constants;
        Loc::Constant(*self.pool.entry(key).or_insert_with(|| {
            constants.push(entry());
            constants.len() as u32 - 1
        }))
    }

    pub fn constant(&mut self, constant: &Constant) -> Loc {
        let key = match *constant {
            Constant::Undef => PoolKey(0, 0),
            Constant::Bool(truth) => PoolKey(1, truth.into()),
            Constant::Int(number) => PoolKey(2, number as u64),
            Constant::Uint(number) => PoolKey(3, number),
            Constant::Float(number) => PoolKey(4, number.to_bits()),
            Constant::VString { .. } => PoolKey(5, self.chunk.constants.len() as u64),
            Constant::Str(ref text) => {
                let key = PoolKey(8 + u8::from(text.utf8), self.pool.hasher().hash_one(&text.bytes));
                let loc = self.pooled(key, || PoolEntry::Literal(constant.clone()));
                if let Loc::Constant(index) = loc
                    && matches!(&self.chunk.constants[index as usize], PoolEntry::Literal(known) if known == constant)
                {
                    return loc;
                }
                // Another text has the same hash.
                PoolKey(5, self.chunk.constants.len() as u64)
            }
        };
        self.pooled(key, || PoolEntry::Literal(constant.clone()))
    }

    pub fn glob(&mut self, glob: GlobId) -> Loc {
        self.pooled(PoolKey(6, glob.0.into()), || PoolEntry::Glob(glob.0))
    }

    pub fn constant_sub(&mut self, glob: GlobId) -> Loc {
        let (next, pooled) = (self.constant_subs.len() as u32, self.chunk.constants.len());
        let loc = self.pooled(PoolKey(7, glob.0.into()), || PoolEntry::ConstantSub(next));
        self.constant_subs.extend((self.chunk.constants.len() > pooled).then_some(glob.0));
        loc
    }

    pub fn undef(&mut self) -> Loc {
        self.constant(&Constant::Undef)
    }

    pub fn boolean(&mut self, truth: bool) -> Loc {
        self.constant(&Constant::Bool(truth))
    }

    pub fn integer(&mut self, number: i64) -> Loc {
        self.constant(&Constant::Int(number))
    }

    pub fn text(&mut self, text: &str) -> Loc {
        self.constant(&Constant::Str(text.into()))
    }

    pub fn has_hint(&self, hint: HintBits) -> bool {
        self.sink.hints(self.site.context).bits.contains(hint)
    }

    /// The flag that `use integer` puts on operators.
    pub fn integer_flag(&self) -> u8 {
        if self.has_hint(HintBits::INTEGER) { flag::INTEGER } else { 0 }
    }

    pub fn need(&mut self, group: Group, cause: &str) {
        if group != Group::Core {
            self.sink.need(group, cause, self.site);
        }
    }

    /// Notes the first error. Lowering goes on, so it gives an operand to go on with.
    pub fn fail(&mut self, message: String) -> Loc {
        self.error.get_or_insert(Error { message, site: self.site });
        self.temp()
    }
}
