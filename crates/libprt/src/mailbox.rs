//! What happens behind the interpreter's back: objects that die inside `Drop`, and signals.
//!
//! Both are posted here, outside the interpreter, and dealt with when the dispatch loop next polls.

use crate::{Flags, Interp, Res, Value, Want, Warning, call, class, value::Mutable};
use alloc::{boxed::Box, vec::Vec};
use core::{
    cell::Cell,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

/// One interpreter's mail. Objects can outlive their interpreter, so it is never freed.
#[derive(Default)]
pub struct Mailbox {
    has_mail: AtomicBool,
    signals: AtomicU64,
    dying: Mutable<Vec<Value>>,
    /// Counts the changes that could alter what a method call resolves to.
    generation: Cell<u64>,
    /// Counts those among them that could also alter which stash a package has.
    stash_generation: Cell<u64>,
    /// How many calls of `DESTROY` are under way, one inside the other.
    depth: Cell<u32>,
}

impl Mailbox {
    /// Beyond this, an object waits until the `DESTROY` that released it has returned.
    const MAX_DEPTH: u32 = 1000;

    pub(crate) fn leak() -> &'static Self {
        Box::leak(Box::new(Self { generation: Cell::new(1), ..Self::default() }))
    }

    #[inline(always)]
    pub fn has_mail(&self) -> bool {
        self.has_mail.load(Relaxed)
    }

    /// Notes that signal `number` arrived. Safe to call from a signal handler.
    pub fn post_signal(&self, number: u32) {
        self.signals.fetch_or(1 << (number.wrapping_sub(1) % 64), Relaxed);
        self.has_mail.store(true, Relaxed);
    }

    pub(crate) fn post_dying(&self, object: Value) {
        self.dying.edit().push(object);
        self.has_mail.store(true, Relaxed);
    }

    #[inline(always)]
    pub(crate) fn generation(&self) -> u64 {
        self.generation.get()
    }

    pub(crate) fn stash_generation(&self) -> u64 {
        self.stash_generation.get()
    }

    pub fn invalidate_methods(&self) {
        self.stash_generation.update(|generation| generation + 1);
        self.invalidate_subs();
    }

    /// [`Self::invalidate_methods`], for a change that leaves every stash where it is.
    pub(crate) fn invalidate_subs(&self) {
        self.generation.update(|generation| generation + 1);
    }
}

pub(crate) fn poll(ip: &mut Interp) -> Res<()> {
    let mailbox = ip.mailbox;
    mailbox.has_mail.store(false, Relaxed);
    if mailbox.depth.get() < Mailbox::MAX_DEPTH {
        mailbox.depth.update(|depth| depth + 1);
        let outcome = destroy_all(ip);
        mailbox.depth.update(|depth| depth - 1);
        outcome?;
    }
    match (mailbox.signals.load(Relaxed), ip.services.sys) {
        (1.., Some(sys)) => (sys.deliver_signals)(ip, mailbox.signals.swap(0, Relaxed)),
        _ => Ok(()),
    }
}

fn destroy_all(ip: &mut Interp) -> Res<()> {
    let dying = &ip.mailbox.dying;
    // One at a time is usual, and needs no queue.
    while dying.view().len() == 1
        && let Some(object) = dying.edit().pop()
    {
        destroy(ip, object)?;
    }
    if dying.view().is_empty() {
        return Ok(());
    }
    destroy_in_turn(ip)
}

#[inline(never)]
fn destroy_in_turn(ip: &mut Interp) -> Res<()> {
    let dying = &ip.mailbox.dying;
    // A stack, so that what an object owns dies before the object's next sibling does.
    let mut doomed = dying.replace(Vec::new());
    doomed.reverse();
    while let Some(object) = doomed.pop() {
        destroy(ip, object)?;
        doomed.extend(dying.edit().drain(..).rev());
    }
    dying.set(doomed);
    Ok(())
}

/// Calls the object's `DESTROY`, and then lets go of it.
pub(crate) fn destroy(ip: &mut Interp, object: Value) -> Res<()> {
    let Some(header) = object.header() else { return Ok(()) };
    let (Some(class), owners) = (header.class(), header.count()) else { return Ok(()) };
    header.set_flag(Flags::DESTROYED, true);

    let error = crate::error::catching(ip, |ip| {
        let Some(destructor) = class::destructor(ip, class)? else { return Ok(()) };
        let argument = object.clone().into_reference();
        ip.with_literal(argument, |ip, base| call::call_pushed(ip, &destructor, base, Want::Void).map(drop))
    })?;

    if header.count() > owners {
        // `DESTROY` stored a reference, so the object lives on and will die again.
        header.set_flag(Flags::DESTROYED, false);
    }
    match error {
        Some(error) => {
            let text = ip.string(&error)?;
            ip.catch(&mut |ip| ip.warn(Warning::Misc, format_args!("\t(in cleanup) {text}"))).map(drop)
        }
        None => Ok(()),
    }
}
