//! What the PMC compiler and the `pmc` group agree on: the types, and the names of vtable entries.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    Num,
    Str,
    Bool,
    Pmc,
}

impl Type {
    pub const ALL: [Self; 5] = [Self::Int, Self::Num, Self::Str, Self::Bool, Self::Pmc];

    /// As a declaration spells it.
    pub const fn name(self) -> &'static str {
        ["int", "num", "str", "bool", "pmc"][self as usize]
    }

    /// As an entry's name spells it.
    pub const fn noun(self) -> &'static str {
        ["integer", "number", "string", "bool", "pmc"][self as usize]
    }

    /// As bytecode spells it.
    pub const fn letter(self) -> u8 {
        self.name().as_bytes()[0]
    }

    pub fn from_letter(letter: u8) -> Self {
        Self::ALL.into_iter().find(|known| known.letter() == letter).unwrap_or(Self::Pmc)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Get,
    Set,
    Push,
    Pop,
    Shift,
    Unshift,
    Exists,
    Delete,
    Elements,
    Clear,
    FirstKey,
    NextKey,
    Init,
    Destroy,
    Mark,
}

impl Action {
    pub const ALL: [Self; 15] = {
        use Action::*;
        [Get, Set, Push, Pop, Shift, Unshift, Exists, Delete, Elements, Clear, FirstKey, NextKey, Init, Destroy, Mark]
    };

    pub const fn name(self) -> &'static str {
        [
            "get",
            "set",
            "push",
            "pop",
            "shift",
            "unshift",
            "exists",
            "delete",
            "elements",
            "clear",
            "first_key",
            "next_key",
            "init",
            "destroy",
            "mark",
        ][self as usize]
    }

    /// Whether it takes a value to keep.
    pub const fn stores(self) -> bool {
        matches!(self, Self::Set | Self::Push | Self::Unshift)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    None,
    Int,
    Str,
}

impl Key {
    pub const ALL: [Self; 3] = [Self::None, Self::Int, Self::Str];

    pub const fn suffix(self) -> &'static str {
        ["", "_keyed_int", "_keyed_str"][self as usize]
    }
}

/// The parts of an entry's name, as in `get` `_integer` `_keyed_int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub action: Action,
    pub value: Option<Type>,
    pub key: Key,
}

impl Entry {
    pub fn from_name(name: &str) -> Option<Self> {
        let (action, rest) =
            Action::ALL.into_iter().find_map(|action| Some((action, name.strip_prefix(action.name())?)))?;
        let typed =
            Type::ALL.into_iter().find_map(|value| Some((value, rest.strip_prefix('_')?.strip_prefix(value.noun())?)));
        let (value, rest) = typed.map_or((None, rest), |(value, rest)| (Some(value), rest));
        let key = Key::ALL.into_iter().find(|key| key.suffix() == rest || (rest == "_native" && *key == Key::None))?;
        let is_known = match action {
            Action::Get | Action::Set => value.is_some(),
            Action::Push | Action::Pop | Action::Shift | Action::Unshift => rest.is_empty(),
            Action::Exists | Action::Delete => value.is_none() && rest != "_native",
            _ => value.is_none() && rest.is_empty(),
        };
        is_known.then_some(Self { action, value, key })
    }

    /// How many parameters it takes. `init` may take any number.
    pub fn parameters(self) -> Option<usize> {
        let is_keyed =
            self.key != Key::None || matches!(self.action, Action::Exists | Action::Delete | Action::NextKey);
        (self.action != Action::Init).then_some(usize::from(is_keyed) + usize::from(self.action.stores()))
    }

    /// Whether it must have a result.
    pub fn yields(self) -> bool {
        use Action::*;
        matches!(self.action, Get | Pop | Shift | Exists | Elements | FirstKey | NextKey)
    }
}
