//! Subs as values.

use super::{Flags, Kind, Mutable, Shared, Str, Value, shared::Reaper, tag};
use crate::{
    NativeSub, OpSite,
    frame::IdleFrames,
    unit::{Sub, Unit},
};
use alloc::{boxed::Box, rc::Rc};
use prt_bytecode::SubFlags;

pub type Code = Shared<Body>;

pub struct Body {
    idle_frames: IdleFrames,
    /// Changes only from `Declared`, or back to it while the sub is not running.
    implementation: Mutable<Implementation>,
    /// Overrides what a Perl sub's definition says.
    label: Mutable<Option<Box<Label>>>,
}

#[derive(Clone)]
struct Label {
    name: Str,
    prototype: Option<Str>,
}

pub(crate) enum Implementation {
    /// Named, but without a body so far.
    Declared,
    Perl {
        sub: Rc<Sub>,
        unit: Rc<Unit>,
        captures: Box<[Value]>,
    },
    Native(&'static NativeSub, Rc<OpSite>),
    Constant(Value),
    ConstantList(Rc<[Value]>),
}

impl Kind for Body {
    const TAG: u8 = tag::CODE;

    fn dispose(self, reaper: &mut Reaper) {
        drop(self.idle_frames);
        if let Implementation::Perl { captures, .. } = self.implementation.into_inner() {
            captures.into_iter().for_each(|value| reaper.take(value));
        }
    }
}

impl Code {
    #[inline]
    pub(crate) fn new(implementation: Implementation) -> Self {
        Self::allocate(Body {
            idle_frames: IdleFrames::default(),
            implementation: Mutable::new(implementation),
            label: Mutable::default(),
        })
    }

    pub(crate) fn labelled(implementation: Implementation, name: Str, prototype: Option<Str>) -> Self {
        let code = Self::new(implementation);
        code.relabel(name, prototype);
        code
    }

    /// A sub written in Rust. Each call finds `data` in [`crate::Args::cache`].
    pub fn native(sub: &'static NativeSub, data: Value) -> Self {
        let site = Rc::new(OpSite { flags: 0, cache: Mutable::new(data) });
        Self::labelled(Implementation::Native(sub, site), sub.name.into(), sub.prototype.map(Str::from))
    }

    /// A sub with an empty prototype that returns the plain `value`.
    pub fn constant(name: Str, value: Value) -> Self {
        Self::labelled(Implementation::Constant(value), name, Some(Str::EMPTY))
    }

    #[inline(always)]
    pub(crate) fn implementation(&self) -> &Implementation {
        self.body().implementation.view()
    }

    /// It has some only if it is written in Perl and has been called.
    #[inline(always)]
    pub(crate) fn idle_frames(&self) -> &IdleFrames {
        &self.body().idle_frames
    }

    /// Gives this sub the body of `other`, so that references taken before its definition work.
    pub(crate) fn take_body_of(&self, other: &Self) {
        [self, other].into_iter().for_each(|code| code.idle_frames().clear());
        self.body().implementation.set(other.body().implementation.replace(Implementation::Declared));
        self.body().label.set(other.body().label.get());
        [Flags::LVALUE, Flags::METHOD]
            .into_iter()
            .filter(|&flag| other.has(flag))
            .for_each(|flag| self.set_flag(flag, true));
    }

    /// `undef &f`. The sub must not be running.
    pub(crate) fn undefine(&self) {
        self.relabel(self.name(), None);
        self.set_flag(Flags::LVALUE | Flags::METHOD, false);
        self.idle_frames().clear();
        self.body().implementation.set(Implementation::Declared);
    }

    pub fn is_defined(&self) -> bool {
        !matches!(self.implementation(), Implementation::Declared)
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.implementation(), Implementation::Constant(_) | Implementation::ConstantList(_))
    }

    /// Where a sub that is written in Perl starts, and the line there.
    #[inline]
    pub fn origin(&self) -> Option<(Rc<crate::Context>, u32)> {
        let Implementation::Perl { sub, unit, .. } = self.implementation() else { return None };
        Some((unit.context(sub.site.context)?, sub.site.line))
    }

    /// The unit that it was compiled in, and its position among that unit's subs.
    pub fn place_in_unit(&self) -> Option<(Rc<Unit>, usize)> {
        let Implementation::Perl { sub, unit, .. } = self.implementation() else { return None };
        Some((unit.clone(), unit.subs.view().iter().position(|other| Rc::ptr_eq(other, sub))?))
    }

    pub fn is_lvalue(&self) -> bool {
        self.has(Flags::LVALUE)
    }

    /// The one value that it always returns, if it is such a sub.
    pub fn constant_value(&self) -> Option<&Value> {
        if let Implementation::Constant(value) = self.implementation() { Some(value) } else { None }
    }

    /// True if a call could tell copies of its arguments from aliases, undef if it could only for undefined ones, which
    /// it may vivify, and otherwise false.
    #[inline]
    pub(crate) fn argument_needs(&self) -> Value {
        match self.implementation() {
            Implementation::Perl { sub, .. } if !sub.flags.contains(SubFlags::COPIES_ARGUMENTS) => Value::TRUE,
            Implementation::Perl { sub, .. } if sub.flags.contains(SubFlags::VIVIFIES_ARGUMENTS) => Value::UNDEF,
            Implementation::Native(sub, _) => sub.takes_aliases.into(),
            other => matches!(other, Implementation::Declared).into(),
        }
    }

    pub fn is_native(&self) -> bool {
        matches!(self.implementation(), Implementation::Native(..))
    }

    /// With its package.
    pub fn name(&self) -> Str {
        match (self.body().label.view(), self.implementation()) {
            (Some(label), _) => label.name.clone(),
            (None, Implementation::Perl { sub, .. }) => sub.name.clone(),
            _ => Str::EMPTY,
        }
    }

    pub fn prototype(&self) -> Option<Str> {
        match (self.body().label.view(), self.implementation()) {
            (Some(label), _) => label.prototype.clone(),
            (None, Implementation::Perl { sub, .. }) => sub.prototype.clone(),
            _ => None,
        }
    }

    pub fn relabel(&self, name: Str, prototype: Option<Str>) {
        self.body().label.set(Some(Box::new(Label { name, prototype })));
    }
}
