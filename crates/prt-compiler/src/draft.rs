//! Instructions before their jumps, temporaries and scopes are resolved, and the pass that resolves them.
//!
//! Whether a scope needs any code is known only at its end, so its entry and exits are drafted as placeholders.

use alloc::{string::String, vec, vec::Vec};
use prt_bytecode::{Chunk, Class, Field, Insn, Op, Opcode, Operand, Site, VariableName, Want, flag};

/// An operand. Temporaries follow the variables in a frame, so their registers are not known until the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loc {
    Variable(u32),
    Temp(u32),
    /// A temporary used as a variable: reading does not use it up, and writing goes through its cell.
    Held(u32),
    Constant(u32),
    Capture(u32),
}

impl Loc {
    pub fn held(self) -> Self {
        if let Self::Temp(index) = self { Self::Held(index) } else { self }
    }

    pub fn is_temp(self) -> bool {
        matches!(self, Self::Temp(_))
    }

    /// `variables` is how many registers the variables take.
    #[inline(always)]
    pub fn encode(self, variables: u32) -> u32 {
        // Taken apart, these become a load and two tables, where one `match` is a jump that is hard to predict.
        let (Self::Variable(index)
        | Self::Temp(index)
        | Self::Held(index)
        | Self::Constant(index)
        | Self::Capture(index)) = self;
        let class = match self {
            Self::Variable(_) | Self::Held(_) => Class::Variable,
            Self::Temp(_) => Class::Temporary,
            Self::Constant(_) => Class::Constant,
            Self::Capture(_) => Class::Capture,
        };
        Operand::new(class, index + variables * u32::from(matches!(self, Self::Temp(_) | Self::Held(_)))).0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arg {
    Loc(Loc),
    Label(Label),
    Number(u32),
}

impl From<Loc> for Arg {
    fn from(loc: Loc) -> Self {
        Self::Loc(loc)
    }
}

impl From<Label> for Arg {
    fn from(label: Label) -> Self {
        Self::Label(label)
    }
}

impl From<u32> for Arg {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

#[derive(Clone, Copy)]
pub struct DraftInsn {
    pub opcode: Opcode,
    pub flags: u8,
    pub x: u16,
    pub args: [Arg; 3],
}

impl DraftInsn {
    #[inline(always)]
    pub fn new(opcode: Opcode, flags: u8, x: u16, given: &[Arg]) -> Self {
        let first = given.first().copied().unwrap_or(Arg::Number(0));
        // An operand that goes unused must still be valid, so it repeats the first.
        let arg = |at: usize| match given.get(at) {
            Some(&arg) => arg,
            None if matches!(opcode.fields()[at], Field::In | Field::Out) => first,
            None => Arg::Number(0),
        };
        Self { opcode, flags, x, args: [first, arg(1), arg(2)] }
    }
}

pub enum Draft {
    Insn(DraftInsn),
    Label(Label),
    Site(Site),
    Name(Loc, String),
    Enter(usize),
    Exit(usize),
    /// Something was saved while the scope's variables ended here.
    Saved {
        scope: usize,
        next_variable: u32,
    },
}

/// What a scope turned out to need.
#[derive(Default)]
pub struct ScopeNeeds {
    pub variables: core::ops::Range<u32>,
    /// Which of the registers after the temporaries holds its heights, if it needs them.
    pub heights: Option<u32>,
    /// For `EnterScope`.
    pub flags: u8,
}

/// How a frame's registers are divided.
#[derive(Clone, Copy)]
pub struct Layout {
    pub variables: u32,
    pub temps: u32,
}

impl Layout {
    pub fn heights_of(self, scope: &ScopeNeeds) -> Option<Loc> {
        scope.heights.map(|index| Loc::Held(self.temps + index))
    }
}

/// Fills in the chunk's instructions, sites and names, and gives the position of each label.
pub fn resolve(
    drafts: Vec<Draft>,
    scopes: &[ScopeNeeds],
    layout: Layout,
    label_count: u32,
    chunk: &mut Chunk,
) -> Vec<u32> {
    let (mut insns, mut positions) = (Vec::<DraftInsn>::with_capacity(drafts.len()), vec![0; label_count as usize]);
    let run = |opcode, from: u32, scope: &ScopeNeeds| {
        let count = scope.variables.end.saturating_sub(from);
        (count > 0).then(|| DraftInsn::new(opcode, 0, 0, &[Loc::Variable(from).into(), count.into()]))
    };
    let on_heights =
        |opcode, scope: &ScopeNeeds| Some(DraftInsn::new(opcode, scope.flags, 0, &[layout.heights_of(scope)?.into()]));
    let mut last_label = 0;
    for draft in drafts {
        let here = insns.len() as u32;
        match draft {
            // Reading the arguments comes first, since a call can then do that itself.
            Draft::Insn(insn) if last_label == 0 && follows_first_scope(&insns, &insn) => {
                insns.insert(insns.len() - 1, insn)
            }
            Draft::Insn(insn) => {
                let previous = insns.last_mut().filter(|_| here > last_label);
                if !previous.is_some_and(|previous| fuse(previous, &insn, &chunk.op_sites)) {
                    insns.push(insn);
                }
            }
            Draft::Label(label) => {
                if last_label + 2 <= here && invert_branch_over_jump(&mut insns, label) {
                    let latest = chunk.sites.last().filter(|site| site.0 >= here - 1).map(|site| site.1);
                    while chunk.sites.pop_if(|site| site.0 >= here - 1).is_some() {}
                    chunk.sites.extend(latest.map(|site| (here - 1, site)));
                }
                last_label = insns.len() as u32;
                positions[label.0 as usize] = last_label;
            }
            Draft::Site(site) => {
                chunk.sites.pop_if(|last| last.0 == here);
                if chunk.sites.last().is_none_or(|last| last.1 != site) {
                    chunk.sites.push((here, site));
                }
            }
            Draft::Name(loc, name) => {
                let start = if let Loc::Capture(_) = loc { 0 } else { here };
                chunk.names.push(VariableName { start, operand: loc.encode(layout.variables), name })
            }
            Draft::Enter(scope) => insns.extend(on_heights(Opcode::EnterScope, &scopes[scope])),
            Draft::Exit(scope) => {
                insns.extend(on_heights(Opcode::LeaveScope, &scopes[scope]));
                if let Some(clear) = run(Opcode::Clear, scopes[scope].variables.start, &scopes[scope]) {
                    let follows_sweep = insns.len() as u32 > last_label
                        && chunk.sites.last().is_none_or(|site| (site.0 as usize) < insns.len());
                    let sweep = insns.pop_if(|last| follows_sweep && last.opcode == Opcode::Sweep);
                    insns.push(DraftInsn { flags: sweep.map_or(0, |_| flag::SWEEP), ..clear });
                }
            }
            Draft::Saved { scope, next_variable } => {
                insns.extend(run(Opcode::SaveRegisters, next_variable, &scopes[scope]))
            }
        }
    }
    return_instead_of_jumping(&mut insns, &positions);
    let encode = |(at, insn): (usize, &DraftInsn)| {
        let field = |arg| match arg {
            Arg::Loc(loc) => loc.encode(layout.variables),
            Arg::Label(label) => positions[label.0 as usize].wrapping_sub(at as u32 + 1),
            Arg::Number(number) => number,
        };
        let [a, b, c] = [field(insn.args[0]), field(insn.args[1]), field(insn.args[2])];
        Insn { opcode: insn.opcode, flags: insn.flags, x: insn.x, a, b, c }
    };
    chunk.insns = insns.iter().enumerate().map(encode).collect();
    positions
}

/// Replaces each jump to a `Return` with a copy of that.
fn return_instead_of_jumping(insns: &mut [DraftInsn], positions: &[u32]) {
    for at in 0..insns.len() {
        if let DraftInsn { opcode: Opcode::Jump, args: [Arg::Label(label), ..], .. } = insns[at]
            && let Some(&target @ DraftInsn { opcode: Opcode::Return, .. }) =
                insns.get(positions[label.0 as usize] as usize)
        {
            insns[at] = target;
        }
    }
}

/// Whether `next` reads the arguments, as all of `insns` do but for a last one that enters a scope.
fn follows_first_scope(insns: &[DraftInsn], next: &DraftInsn) -> bool {
    let reads = |insn: &DraftInsn| matches!(insn.opcode, Opcode::ArgShift | Opcode::ArgUnpack | Opcode::CheckArity);
    reads(next)
        && insns
            .split_last()
            .is_some_and(|(last, earlier)| last.opcode == Opcode::EnterScope && earlier.iter().all(reads))
}

/// Whether no path leads on from the last draft.
pub fn has_returned(drafts: &[Draft]) -> bool {
    let last = drafts.iter().rfind(|draft| !matches!(draft, Draft::Site(_) | Draft::Name(..)));
    matches!(last, Some(Draft::Insn(insn)) if matches!(insn.opcode, Opcode::Return | Opcode::ReturnList))
}

/// Makes one branch of a branch to `next` over a jump, as `last if ...` gives, and says whether it has.
fn invert_branch_over_jump(insns: &mut Vec<DraftInsn>, next: Label) -> bool {
    use Opcode::*;
    let [.., branch, jump] = &mut insns[..] else { return false };
    let target = match branch.opcode {
        JumpIf | JumpDefined => &mut branch.args[1],
        JumpLt | JumpGt | JumpLe | JumpGe | JumpEq | JumpNe | JumpCompare => &mut branch.args[2],
        _ => return false,
    };
    if jump.opcode != Jump || *target != Arg::Label(next) {
        return false;
    }
    (*target, branch.flags) = (jump.args[0], branch.flags ^ flag::UNLESS);
    insns.pop().is_some()
}

/// Joins two instructions that always run in turn, and says whether `previous` now does the work of both.
fn fuse(previous: &mut DraftInsn, next: &DraftInsn, op_sites: &[u32]) -> bool {
    use Opcode::*;
    let is_temp = |arg: Arg| matches!(arg, Arg::Loc(Loc::Temp(_)));
    let feeds = |field: usize| is_temp(previous.args[0]) && previous.args[0] == next.args[field];
    match (previous.opcode, next.opcode) {
        (ArrayGet | HashGet | Global | ArgGet, ArrayGet | HashGet) if feeds(1) && !is_temp(next.args[2]) => {
            previous.flags |= flag::CHAINED
        }
        (GlobalSlot, PushEither) if feeds(0) && previous.x == prt_bytecode::Sigil::Scalar as u16 => {
            *previous = DraftInsn::new(PushEither, flag::LVALUE, 0, &[previous.args[1], next.args[1]]);
            return true;
        }
        (Push, CallOp) if let [_, Arg::Number(site), Arg::Number(count)] = next.args => {
            let is_plain_call =
                count == previous.x.into() && op_sites[site as usize] == 0 && next.flags <= Want::Scalar as u8;
            previous.opcode = match (Op::from_id(next.x).filter(|_| is_plain_call), Want::from_id(next.flags)) {
                (Some(Op::BufferGet), Want::Scalar) => PushForGet,
                (Some(Op::BufferSet), Want::Void) => PushForSet,
                (Some(op), _) if op.may_have_shortcut() => PushForOp,
                _ => Push,
            };
        }
        (PushPlace, Call | CallMethod) => previous.opcode = PushForCall,
        (Push, Push) | (PushPlace, PushPlace) if previous.x + next.x <= 3 => {
            previous.args[previous.x.into()..][..next.x.into()].copy_from_slice(&next.args[..next.x.into()]);
            previous.x += next.x;
            return true;
        }
        _ => {}
    }
    false
}
