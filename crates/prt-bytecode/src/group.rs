//! The op groups, and sets of them.

use serde::{Deserialize, Serialize};

macro_rules! groups {
    ($($group:ident $flag:ident = $id:literal, $name:literal, $summary:literal;)*) => {
        /// A family of ops that is linked, loaded or left out as one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[repr(u8)]
        pub enum Group { $(#[doc = $summary] $group = $id),* }

        impl Group {
            /// Every group, the core first.
            pub const ALL: &[Self] = &[$(Self::$group),*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$group => $name),* }
            }

            pub const fn summary(self) -> &'static str {
                match self { $(Self::$group => $summary),* }
            }
        }

        bitflags::bitflags! {
            /// A set of op groups.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct GroupSet: u32 { $(const $flag = 1 << $id;)* }
        }
    };
}

groups! { // Images store these ids: append, never renumber.
    Core   CORE   = 0, "core",   "variables, scope, calls and arithmetic; always present";
    Io     IO     = 1, "io",     "handles, files and directories";
    Net    NET    = 2, "net",    "sockets and host names";
    Sys    SYS    = 3, "sys",    "processes, signals, users and time";
    String STRING = 4, "string", "substrings, case, sprintf, pack and tr";
    Regex  REGEX  = 5, "regex",  "matching, substitution and split";
    List   LIST   = 6, "list",   "sort, splice and List::Util";
    Eval   EVAL   = 7, "eval",   "the compiler: string eval, and loading source at run time";
    Format FORMAT = 8, "format", "write, formline and their variables";
    Lang   LANG   = 9, "lang",   "classes, smartmatch and aliasing by reference";
    Encode ENCODE = 10, "encode", "Encode and its character sets";
    Codec  CODEC  = 11, "codec",  "Base64, digests and compression";
    Inspect INSPECT = 12, "inspect", "B, which shows values and subs from the inside";
    Data   DATA   = 13, "data",   "Data::Dumper, Storable and Clone";
    Unicode UNICODE = 14, "unicode", "properties, boundaries and normalization";
    Pmc    PMC    = 15, "pmc",    "kinds of value that are written in NQP";
    Charnames CHARNAMES = 16, "charnames", "the names of characters";
}

impl Group {
    /// The group that `use opgroup` or a command line means by `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "network" => Some(Self::Net),
            "system" => Some(Self::Sys),
            _ => Self::optional().find(|group| group.name() == name),
        }
    }

    /// Whether code that analysis cannot see is likely to need it. The network is only ever carried on request.
    pub fn is_general(self) -> bool {
        self != Self::Net && self != Self::Eval && crate::Op::ALL.iter().any(|op| op.group() == self)
    }

    /// The groups that a runtime can do without.
    pub fn optional() -> impl Iterator<Item = Self> {
        Self::ALL[1..].iter().copied()
    }
}

impl From<Group> for GroupSet {
    fn from(group: Group) -> Self {
        Self::from_bits_retain(1 << group as u8)
    }
}

impl FromIterator<Group> for GroupSet {
    fn from_iter<I: IntoIterator<Item = Group>>(groups: I) -> Self {
        groups.into_iter().map(Self::from).collect()
    }
}

impl GroupSet {
    pub fn has(self, group: Group) -> bool {
        self.contains(group.into())
    }

    pub fn groups(self) -> impl Iterator<Item = Group> {
        Group::ALL.iter().copied().filter(move |&group| self.has(group))
    }
}
