//! How an op group plugs in, and how its ops and subs are called.
//!
//! An op finds its arguments on the list stack, as its signature in the op table describes them: a plain value for
//! `$`, `@` and `*`, a cell for `L`, `M` and `H` (whose glob is already made), and the array, hash or variable itself
//! for `A`, `%` and `V`. A bareword handle is its glob. The ops with syntax of their own get:
//!
//! | Op | Arguments | [`Args::flags`] |
//! |---|---|---|
//! | `print`, `say`, `printf`, `system`, `exec` | the indirect object or undef, then the list | 1 if it was written |
//! | `match` | the target, then the pattern's parts | `PatternFlags` |
//! | `subst` | the target, the replacement, then the pattern's parts | `PatternFlags` |
//! | `substcont` | what `subst` gave, then the replacement for one match | |
//! | `qr` | the pattern's parts | `PatternFlags` |
//! | `regcode` | the source of a code block, and its sub | |
//! | `split` | the subject, the limit (0 if omitted), then the pattern's parts | `PatternFlags` |
//! | `trans` | the target, then both lists, as inclusive ranges of little-endian `u64` | `TransFlags` |
//! | `sort` | the block, the sub or undef, then the items, which may be cells | `SortFlags` |
//! | `substr_alias`, `vec_alias` | as `substr` and `vec`; they return a cell that writes through | |
//!
//! A target is a cell if the op may change it or its `pos`, and otherwise may be a plain value.

use crate::{Glob, Group, Interp, Number, Op, Res, Scalar, Str, Value, Want, die, value::Mutable};
use alloc::vec::Vec;
use prt_bytecode::GroupSet;

/// An op or a native sub. It returns one value, or pushes any number and returns [`Value::PUSHED`]; outside list
/// context the last of those counts. It may overwrite or take its own arguments.
pub type OpFn = fn(&mut Interp, Args) -> Res<Value>;

/// The common case of an op, which reads its operands where they are and runs no Perl. It declines with `None`, and then
/// the op runs as usual. An operand may be anything that a variable can hold, so it must match on exact kinds.
pub type Shortcut = fn(&[&Value]) -> Option<Value>;

/// A group without ops that a built program carries compressed, and adds only if it comes to use it.
#[derive(Clone, Copy)]
pub struct SleepingGroup {
    pub group: Group,
    /// The names of its native modules, with spaces between them.
    pub modules: &'static [u8],
    pub wake: &'static dyn Fn(&mut Interp, Group) -> Res<()>,
}

/// All that the core knows of a group. Each group's crate exports one, as `pub static GROUP`.
pub struct OpGroup {
    pub group: Group,
    pub ops: &'static [(Op, OpFn)],
    pub modules: &'static [NativeModule],
    /// Runs when the group is added: sets its [`crate::Services`] and its state.
    pub install: fn(&mut Interp) -> Res<()>,
    /// Runs when a glob in `main` is first made whose name is punctuation, a control-character name or in capitals,
    /// so that special variables cost nothing until a program names them.
    pub special: fn(&mut Interp, &str, &Glob),
}

impl OpGroup {
    /// A group from outside prt. The op table is closed, so what it adds are subs, in native modules.
    pub const fn outside(modules: &'static [NativeModule]) -> Self {
        Self { group: Group::Core, ops: &[], modules, install: |_| Ok(()), special: |_, _, _| {} }
    }
}

/// The part of a module that is written in Rust. `XSLoader::load(NAME)` defines its subs and runs `boot`.
pub struct NativeModule {
    pub name: &'static str,
    pub subs: &'static [NativeSub],
    pub boot: fn(&mut Interp) -> Res<()>,
}

pub struct NativeSub {
    /// With its package.
    pub name: &'static str,
    pub prototype: Option<&'static str>,
    /// Its arguments arrive as cells, and otherwise as plain values.
    pub takes_aliases: bool,
    pub run: OpFn,
}

impl NativeSub {
    pub const fn new(name: &'static str, run: OpFn) -> Self {
        Self { name, prototype: None, takes_aliases: false, run }
    }

    pub const fn prototype(self, prototype: &'static str) -> Self {
        Self { prototype: Some(prototype), ..self }
    }

    pub const fn aliasing(self) -> Self {
        Self { takes_aliases: true, ..self }
    }
}

/// What belongs to one place in the program where an op is called.
#[derive(Default)]
pub struct OpSite {
    pub flags: u32,
    pub cache: Mutable<Value>,
}

/// Where an op's arguments are on the list stack.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub(crate) base: usize,
    pub(crate) len: usize,
    pub(crate) site: &'a OpSite,
    /// Never [`Want::Inherit`].
    pub want: Want,
}

impl<'a> Args<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The arguments after the first `count`.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        let count = count.min(self.len);
        Self { base: self.base + count, len: self.len - count, ..self }
    }

    #[inline(always)]
    pub fn flags(self) -> u32 {
        self.site.flags
    }

    /// For an op that passes its work on to another.
    #[inline(always)]
    pub fn site(self) -> &'a OpSite {
        self.site
    }

    /// A value that lasts from one run of this call site to the next, such as a compiled pattern. It starts as undef,
    /// and an op with a single scalar parameter must not rely on it.
    #[inline(always)]
    pub fn cache(self) -> &'a Mutable<Value> {
        &self.site.cache
    }
}

impl Interp {
    /// Fills the slots of the group's ops.
    pub fn add_group(&mut self, group: &'static OpGroup) -> Res<()> {
        for &(op, handler) in group.ops {
            self.ops[op as usize] = Some(handler);
        }
        self.groups.push(group);
        (group.install)(self)
    }

    /// Has calls of `op` in scalar or void context, with no flags, try `shortcut` first. A group's `install` calls this.
    pub fn add_shortcut(&mut self, op: Op, shortcut: Shortcut) {
        self.shortcuts[op as usize] = Some(shortcut);
    }

    /// What the `unicode` group offers, if the program has that group.
    pub fn unicode(&mut self) -> Res<Option<&'static crate::UnicodeService>> {
        self.wake(&|sleeping| sleeping.group == Group::Unicode)?;
        Ok(self.services.unicode)
    }

    /// The same for the `charnames` group.
    pub fn charnames(&mut self) -> Res<Option<&'static crate::CharnamesService>> {
        self.wake(&|sleeping| sleeping.group == Group::Charnames)?;
        Ok(self.services.charnames)
    }

    pub(crate) fn wake(&mut self, is_wanted: &dyn Fn(&SleepingGroup) -> bool) -> Res<()> {
        let Some(at) = self.sleeping_groups.iter().position(is_wanted) else { return Ok(()) };
        let sleeping = self.sleeping_groups.swap_remove(at);
        (sleeping.wake)(self, sleeping.group)
    }

    /// The groups that are present.
    pub fn group_set(&self) -> GroupSet {
        self.groups.iter().map(|group| group.group).collect()
    }

    /// A value in which a group keeps its per-interpreter state, by way of [`crate::Native`].
    #[inline(always)]
    pub fn group_state(&mut self, group: Group) -> &mut Value {
        &mut self.group_states[group as usize]
    }

    /// Borrows the arguments, for reading that runs no Perl.
    #[inline(always)]
    pub fn args(&self, args: Args) -> &[Value] {
        self.stack.get(args.base..args.base + args.len).unwrap_or_default()
    }

    /// A copy of argument `index`, or undef if there is none.
    #[inline(always)]
    pub fn arg(&self, args: Args, index: usize) -> Value {
        self.args(args).get(index).cloned().unwrap_or_default()
    }

    /// Moves argument `index` out, leaving undef.
    #[inline(always)]
    pub fn take_arg(&mut self, args: Args, index: usize) -> Value {
        self.stack.get_mut(args.base + index).filter(|_| index < args.len).map_or(Value::UNDEF, Value::take)
    }

    /// Moves all the arguments out.
    pub fn take_args(&mut self, args: Args) -> Vec<Value> {
        let values = self.stack.get_mut(args.base..args.base + args.len).unwrap_or_default();
        values.iter_mut().map(Value::take).collect()
    }

    #[inline(always)]
    pub fn arg_str(&mut self, args: Args, index: usize) -> Res<Str> {
        Str::try_from(self.arg(args, index)).or_else(|other| self.string_slow(&other))
    }

    #[inline(always)]
    pub fn arg_number(&mut self, args: Args, index: usize) -> Res<Number> {
        self.args(args)
            .get(index)
            .and_then(Value::as_number)
            .map_or_else(|| self.number_slow(&self.arg(args, index)), Ok)
    }

    /// Argument `index` as a count or an index: clamped, not wrapped.
    #[inline(always)]
    pub fn arg_int(&mut self, args: Args, index: usize) -> Res<i64> {
        self.arg_number(args, index).map(Number::to_clamped)
    }

    /// The variable that argument `index` is. A plain value gets a cell of its own.
    #[inline]
    pub fn arg_cell(&self, args: Args, index: usize) -> Scalar {
        self.arg(args, index).place_cell()
    }

    /// The value of the variable that argument `index` is, if changing it there is all that assigning takes.
    #[inline(always)]
    pub fn arg_place(&mut self, args: Args, index: usize) -> Option<&mut Value> {
        self.args(args).get(index)?.writable_place()
    }

    /// The string in [`Self::arg_place`].
    #[inline(always)]
    pub fn arg_text_place(&mut self, args: Args, index: usize) -> Option<&mut Str> {
        Str::view_mut(self.arg_place(args, index)?)
    }

    /// Runs `handler` on the values above `base`. In list context its results replace them, and it gives `PUSHED`.
    #[inline(always)]
    pub(crate) fn run_native(&mut self, handler: OpFn, site: &OpSite, base: usize, want: Want) -> Res<Value> {
        let end = self.stack.len();
        let result = handler(self, Args { base, len: end.saturating_sub(base), site, want })?;
        if result.is_absent() || want == Want::List {
            return Ok(self.gather_results(result, base..end.max(base), want));
        }
        self.truncate_inline(base);
        Ok(result)
    }

    #[inline(never)]
    fn gather_results(&mut self, result: Value, args: core::ops::Range<usize>, want: Want) -> Value {
        if want != Want::List {
            let last = self.pushed_since(args.end).last_mut().map_or(Value::UNDEF, Value::take);
            self.truncate(args.start);
            return last;
        }
        if result.is_absent() {
            self.drop_range(args.start, args.end);
        } else {
            self.truncate(args.start);
            self.push(result);
        }
        Value::PUSHED
    }
}

#[inline(never)]
pub(crate) fn call_op(ip: &mut Interp, op: Op, site: &OpSite, base: usize, want: Want) -> Res<Value> {
    match ip.ops[op as usize] {
        Some(handler) => ip.run_native(handler, site, base, want),
        None if ip.group_set().has(op.group()) => die!(ip, "The {} function is not supported yet", op.description()),
        None => Err(missing_group(ip, op.group(), op.description())),
    }
}

pub(crate) fn missing_group(ip: &mut Interp, group: Group, user: &str) -> crate::Unwind {
    let name = group.name();
    if ip.excluded.has(group) {
        return ip.die(format_args!("{user} needs the op group '{name}', which was left out of this program"));
    }
    // Nobody foresaw this, so an `eval` must not be able to turn it into a silently wrong result.
    let place = ip.place();
    let advice = format_args!("Add \"use opgroup '{name}';\" to the program and build it again.");
    ip.write_error(
        &format_args!("{user} needs the op group '{name}', which this program lacks{place}{advice}\n").into(),
    );
    ip.exit(255)
}
