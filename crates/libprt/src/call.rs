//! Calling subs: finding the callee, starting it, and calling into Perl from Rust.
//!
//! Perl calling Perl only pushes a frame. Each call from Rust runs a dispatch loop of its own, so those check the depth.

use crate::{
    Code, Interp, NativeSub, OpSite, Res, Sigil, Str, Value, Want, die,
    frame::{Delivery, FrameKind, Request},
    link, methods,
    value::Implementation,
    vm,
};
use alloc::{rc::Rc, vec::Vec};

impl Interp {
    /// Calls `code` in scalar context.
    #[inline]
    pub fn call(&mut self, code: &Code, args: &[Value]) -> Res<Value> {
        let base = self.height();
        self.stack.extend_from_slice(args);
        self.call_pushed(code, base, Want::Scalar)
    }

    /// Starts `code` on the arguments above `base`. Gives `None` if it has pushed a frame, which is yet to run.
    #[inline(always)]
    pub(crate) fn invoke(&mut self, code: Code, base: usize, request: Request) -> Res<Option<Value>> {
        match code.idle_frames().first() {
            Some(ready) => {
                self.cursor = self.enter(code, ready, base.min(self.stack.len()), request);
                Ok(None)
            }
            None => invoke_other(self, code, base, request),
        }
    }

    /// Turns the values above `base` into plain ones.
    #[inline(never)]
    pub(crate) fn settle(&mut self, base: usize) -> Res<()> {
        self.settle_in_line(base)
    }

    #[inline(always)]
    fn settle_in_line(&mut self, base: usize) -> Res<()> {
        let mut at = base;
        while let Some(item) = self.stack.get_mut(at) {
            if !item.is_plain() {
                match item.place().copy() {
                    Some(value) => *item = value,
                    None => self.settle_by_magic(at)?,
                }
            }
            at += 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn settle_by_magic(&mut self, at: usize) -> Res<()> {
        let value = self.load_slow(self.stack[at].clone().place())?;
        self.replace_pushed(at, value);
        Ok(())
    }
}

#[inline(never)]
pub(crate) fn invoke_other(ip: &mut Interp, code: Code, base: usize, request: Request) -> Res<Option<Value>> {
    let result = match code.implementation() {
        Implementation::Perl { sub, unit, captures } => {
            let idle = code.idle_frames();
            let ready = match idle.first() {
                Some(ready) => ready,
                None => idle.add(&code, link::linked(ip, sub, unit)?, captures),
            };
            ip.cursor = ip.enter(code, ready, base.min(ip.stack.len()), request);
            return Ok(None);
        }
        Implementation::Declared => {
            let code = stand_in(ip, &code.name())?;
            return invoke_other(ip, code, base, request);
        }
        Implementation::Native(sub, site) => run_native_sub(ip, sub, site.clone(), base, request.want)?,
        Implementation::Constant(value) => {
            ip.truncate(base);
            if request.want == Want::List { ip.push_all([value.clone()]) } else { value.clone() }
        }
        Implementation::ConstantList(values) => {
            ip.truncate(base);
            if request.want == Want::List {
                ip.push_all(values.iter().cloned())
            } else {
                Some(values.len()).filter(|&len| len > 0).into()
            }
        }
    };
    Ok(Some(result))
}

#[inline(never)]
pub(crate) fn run_native_sub(
    ip: &mut Interp,
    sub: &'static NativeSub,
    site: Rc<OpSite>,
    base: usize,
    want: Want,
) -> Res<Value> {
    if sub.takes_aliases {
        ip.pushed_since(base).iter_mut().for_each(|argument| *argument = argument.place_cell().into_thing());
    } else {
        ip.settle_in_line(base)?;
    }
    ip.run_native(sub.run, &site, base, want)
}

#[cold]
fn stand_in(ip: &mut Interp, name: &Str) -> Res<Code> {
    match find_stand_in(ip, name)? {
        Some(code) => Ok(code),
        None if name.bytes().ends_with(b"::__ANON__") => die!(ip, "Undefined subroutine called"),
        None => die!(ip, "Undefined subroutine &{name} called"),
    }
}

/// What runs for the undefined sub `name`: a later definition of that name, or its package's `AUTOLOAD`.
pub(crate) fn find_stand_in(ip: &mut Interp, name: &Str) -> Res<Option<Code>> {
    let defined = |ip: &mut Interp, name: &str| ip.find_glob(name)?.code().filter(Code::is_defined);
    let text = name.to_text();
    // A lexical sub has no package, and an anonymous one has no glob.
    let Some((package, _)) = prt_bytecode::name::split(&text).filter(|&(_, own)| own != "__ANON__") else {
        return Ok(None);
    };
    if let Some(code) = defined(ip, &text) {
        return Ok(Some(code));
    }
    defined(ip, &[package, "::AUTOLOAD"].concat())
        .map(|autoload| announce_autoload(ip, autoload, name.clone()))
        .transpose()
}

/// Tells `autoload` which sub it stands in for, by the `$AUTOLOAD` of the package that defined it.
pub(crate) fn announce_autoload(ip: &mut Interp, autoload: Code, wanted: Str) -> Res<Code> {
    let own_name = autoload.name();
    let package = prt_bytecode::name::split(&own_name.to_text()).map(|(package, _)| [package, "::AUTOLOAD"].concat());
    let variable = ip.glob(package.as_deref().unwrap_or("AUTOLOAD")).scalar();
    ip.set(&variable, wanted.into())?;
    Ok(autoload)
}

/// The sub that the plain value `callee` is, refers to or names.
#[cold]
pub(crate) fn resolve(ip: &mut Interp, callee: &Value) -> Res<Code> {
    if let Some(glob) = callee.as_glob().filter(|_| !callee.is_reference()) {
        return glob.code().map_or_else(|| stand_in(ip, &glob.full_name()), Ok);
    }
    let found = ip.dereference(callee, Sigil::Code)?;
    found.as_code().cloned().ok_or_else(|| ip.die(format_args!("Not a CODE reference")))
}

fn from_rust(want: Want, kind: FrameKind) -> Request {
    Request {
        want,
        delivery: Delivery::TO_RUST | if want == Want::List { Delivery::PUSH } else { Delivery::empty() },
        kind,
    }
}

pub(crate) fn call_pushed(ip: &mut Interp, code: &Code, base: usize, want: Want) -> Res<Value> {
    ip.check_depth()?;
    let (floor, outer) = (crate::error::Heights { stack: base, ..ip.heights() }, ip.temporaries.len());
    let result = match ip.invoke(code.clone(), base, from_rust(want, FrameKind::Sub))? {
        Some(result) => result,
        None => vm::run(ip, &floor, None)?,
    };
    // The calling statement may not expect temporaries, so those that the callee leaves end here.
    if ip.temporaries.len() > outer {
        ip.sweep_above(outer)?;
    }
    Ok(result)
}

/// Runs the code of a file or an `eval` string, which shares the current `@_`.
pub(crate) fn run_file(ip: &mut Interp, code: &Code, kind: FrameKind, want: Want) -> Res<Value> {
    ip.check_depth()?;
    let (floor, args) = (ip.heights(), ip.args_array());
    if let Some(result) = invoke_other(ip, code.clone(), floor.stack, from_rust(want, kind))? {
        return Ok(result);
    }
    ip.start_with_args(args);
    vm::run(ip, &floor, None)
}

pub(crate) fn uses_arguments(ip: &mut Interp, code: &Code) -> Res<bool> {
    use prt_bytecode::Opcode::{ArgArray, ArgCount, ArgGet, ArgShift, ArgUnpack, PushArgs};
    let Implementation::Perl { sub, unit, .. } = code.implementation() else { return Ok(false) };
    let mut insns = link::linked(ip, sub, unit)?.chunk.insns.iter();
    Ok(insns.any(|insn| matches!(insn.opcode, ArgArray | ArgCount | ArgGet | ArgShift | ArgUnpack | PushArgs)))
}

pub(crate) fn call_sharing_arguments(ip: &mut Interp, code: &Code, want: Want) -> Res<Value> {
    ip.with_own_temporaries(|ip| run_file(ip, code, FrameKind::Sub, want))
}

pub(crate) fn call_method(ip: &mut Interp, name: &str, args: &[Value], want: Want) -> Res<Vec<Value>> {
    let base = ip.height();
    ip.stack.extend_from_slice(args);
    let code = methods::resolve(ip, base, &name.into())?;
    let result = call_pushed(ip, &code, base, want)?;
    if want != Want::List {
        ip.push(result);
    }
    Ok(ip.stack.split_off(base.min(ip.height())))
}

pub(crate) fn run_block(ip: &mut Interp, block: &Value) -> Res<Value> {
    ip.check_depth()?;
    let start = block.as_int().and_then(|index| vm::Cursor::at(&ip.frames.last()?.linked().chunk, index as usize));
    let Some(start) = start else { die!(ip, "Not a block of the running sub") };
    let resume = core::mem::replace(&mut ip.cursor, start);
    let result = ip.with_own_temporaries(|ip| vm::run(ip, &ip.heights(), Some(start)));
    ip.cursor = resume;
    result
}
