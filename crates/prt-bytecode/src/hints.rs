//! What pragmas switch on: `$^H`, features and warning categories.

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// `$^H`. Programs read and set these bits, so they have the values that perlvar and the pragmas document.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct HintBits: u32 {
        const INTEGER = 0x1;
        const STRICT_REFS = 0x2;
        const LOCALE = 0x4;
        const BYTES = 0x8;
        const EXPLICIT_STRICT_REFS = 0x20;
        const EXPLICIT_STRICT_SUBS = 0x40;
        const EXPLICIT_STRICT_VARS = 0x80;
        const BLOCK_SCOPE = 0x100;
        const STRICT_SUBS = 0x200;
        const STRICT_VARS = 0x400;
        const OVERLOAD_INTEGER = 0x1000;
        const OVERLOAD_FLOAT = 0x2000;
        const OVERLOAD_BINARY = 0x4000;
        const OVERLOAD_STRING = 0x8000;
        const OVERLOAD_PATTERN = 0x1_0000;
        const HINT_HASH = 0x2_0000;
        const RE_EVAL = 0x20_0000;
        const UTF8 = 0x80_0000;
        const NO_OVERLOADING = 0x100_0000;
        const _ = !0;
    }
}

macro_rules! features {
    ($($flag:ident = $bit:literal, $name:literal, $bundles:expr;)*) => {
        bitflags::bitflags! {
            /// What `use feature` switches on.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
            pub struct Features: u32 { $(const $flag = 1 << $bit;)* }
        }

        impl Features {
            /// Each feature, its name, and the minor versions of Perl 5 whose bundle holds it.
            const TABLE: &[(Self, &str, core::ops::Range<u8>)] = &[$((Self::$flag, $name, $bundles)),*];
        }
    };
}

features! {
    SAY = 0, "say", 10..255;
    STATE = 1, "state", 10..255;
    SWITCH = 2, "switch", 10..36;
    UNICODE_STRINGS = 3, "unicode_strings", 12..255;
    UNICODE_EVAL = 4, "unicode_eval", 16..255;
    EVALBYTES = 5, "evalbytes", 16..255;
    CURRENT_SUB = 6, "current_sub", 16..255;
    FC = 7, "fc", 16..255;
    POSTDEREF_QQ = 8, "postderef_qq", 24..255;
    BITWISE = 9, "bitwise", 28..255;
    ISA = 10, "isa", 36..255;
    SIGNATURES = 11, "signatures", 36..255;
    MODULE_TRUE = 12, "module_true", 38..255;
    TRY = 13, "try", 40..255;
    INDIRECT = 14, "indirect", 0..36;
    MULTIDIMENSIONAL = 15, "multidimensional", 0..36;
    BAREWORD_FILEHANDLES = 16, "bareword_filehandles", 0..38;
    APOSTROPHE_AS_PACKAGE_SEPARATOR = 17, "apostrophe_as_package_separator", 0..42;
    SMARTMATCH = 18, "smartmatch", 0..42;
    REFALIASING = 19, "refaliasing", 0..0;
    DECLARED_REFS = 20, "declared_refs", 0..0;
    DEFER = 21, "defer", 0..0;
    EXTRA_PAIRED_DELIMITERS = 22, "extra_paired_delimiters", 0..0;
    CLASS = 23, "class", 0..0;
    KEYWORD_ANY = 24, "keyword_any", 0..0;
    KEYWORD_ALL = 25, "keyword_all", 0..0;
}

impl Features {
    /// The features that `use v5.MINOR` selects.
    pub fn bundle(minor: u8) -> Self {
        Self::TABLE.iter().filter(|(_, _, bundles)| bundles.contains(&minor)).map(|(flag, ..)| *flag).collect()
    }

    /// The feature that `use feature` calls `name`. Some names are accepted but switch nothing any more.
    pub fn named(name: &[u8]) -> Option<Self> {
        if matches!(name, b"postderef" | b"lexical_subs") {
            return Some(Self::empty());
        }
        Self::TABLE.iter().find(|(_, known, _)| known.as_bytes() == name).map(|(flag, ..)| *flag)
    }
}

impl Default for Features {
    fn default() -> Self {
        Self::bundle(0)
    }
}

/// The part of the compile-time state that decides what source means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hints {
    pub bits: HintBits,
    pub features: Features,
}
