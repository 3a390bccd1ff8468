//! Lexical warnings: their categories, and how one is given.

use crate::{Interp, Res, Str, Value, error, vm};
use core::fmt;

macro_rules! categories {
    ($($category:ident $name:literal $parent:ident $($on_by_default:ident)?,)*) => {
        /// A category of `use warnings`. Programs see its position in `${^WARNING_BITS}`, so the order is perl's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Warning { $($category),* }

        /// One string, since a table of names would need a relocation for each.
        const NAMES: &str = concat!($($name, " "),*);
        const NAME_LENGTHS: &[u8] = &[$($name.len() as u8),*];
const PARENTS: &[Warning] = &[$(Warning::$parent),*];
        const ON_BY_DEFAULT: u128 = 0 $($(| categories!(@bit $category $on_by_default))?)*;
    };
    (@bit $category:ident default) => { 1 << Warning::$category as u32 };
}

categories! {
    All "all" All, Closure "closure" All, Deprecated "deprecated" All default, Exiting "exiting" All,
    Glob "glob" All default, Io "io" All, Closed "closed" Io, Exec "exec" Io, Layer "layer" Io, Newline "newline" Io,
    Pipe "pipe" Io, Unopened "unopened" Io, Misc "misc" All, Numeric "numeric" All, Once "once" All,
    Overflow "overflow" All, Pack "pack" All, Portable "portable" All, Recursion "recursion" All,
    Redefine "redefine" All, Regexp "regexp" All, Severe "severe" All, Debugging "debugging" Severe default,
    Inplace "inplace" Severe default, Internal "internal" Severe, Malloc "malloc" Severe default, Signal "signal" All,
    Substr "substr" All, Syntax "syntax" All, Ambiguous "ambiguous" Syntax, Bareword "bareword" Syntax,
    Digit "digit" Syntax, Parenthesis "parenthesis" Syntax, Precedence "precedence" Syntax, Printf "printf" Syntax,
    Prototype "prototype" Syntax, Qw "qw" Syntax, Reserved "reserved" Syntax, Semicolon "semicolon" Syntax,
    Taint "taint" All, Threads "threads" All, Uninitialized "uninitialized" All, Unpack "unpack" All,
    Untie "untie" All, Utf8 "utf8" All, Void "void" All, Imprecision "imprecision" All,
    IllegalProto "illegalproto" Syntax, UnicodePropertyName "deprecated::unicode_property_name" Deprecated default,
    NonUnicode "non_unicode" Utf8, Nonchar "nonchar" Utf8, Surrogate "surrogate" Utf8,
    Experimental "experimental" All, RegexSets "experimental::regex_sets" Experimental, Syscalls "syscalls" Io,
    ReStrict "experimental::re_strict" Experimental default,
    Refaliasing "experimental::refaliasing" Experimental default, Locale "locale" All default, Missing "missing" All,
    Redundant "redundant" All, DeclaredRefs "experimental::declared_refs" Experimental default,
    DotInInc "deprecated::dot_in_inc" Deprecated default, Shadow "shadow" All,
    PrivateUse "experimental::private_use" Experimental default,
    UnipropWildcards "experimental::uniprop_wildcards" Experimental default,
    Vlb "experimental::vlb" Experimental default, Try "experimental::try" Experimental default,
    ArgsWithSignatures "experimental::args_array_with_signatures" Experimental default,
    Builtin "experimental::builtin" Experimental default, Defer "experimental::defer" Experimental default,
    PairedDelimiters "experimental::extra_paired_delimiters" Experimental default, Scalar "scalar" All,
    VersionDowngrade "deprecated::version_downgrade" Deprecated default,
    DelimiterWillBePaired "deprecated::delimiter_will_be_paired" Deprecated default,
    Class "experimental::class" Experimental default,
    SubsequentUseVersion "deprecated::subsequent_use_version" Deprecated default,
    KeywordAll "experimental::keyword_all" Experimental default,
    KeywordAny "experimental::keyword_any" Experimental default,
    EnhancedXx "experimental::enhanced_xx" Experimental default,
    NamedParameters "experimental::signature_named_parameters" Experimental default,
    MissingImport "missing_import" All default,
}

/// Categories that programs still switch off, though they no longer warn.
const RETIRED: &str = "alpha_assertions bitwise signatures postderef goto_construct script_run const_attr smartmatch \
    missing_import_called_with_args for_list isa lexical_subs apostrophe_as_package_separator";

/// The bits of the category called `name` and of those within it. Packages registered as categories follow ours.
pub(crate) fn category_mask(ip: &mut Interp, name: &Str) -> Option<u128> {
    let text = name.to_text();
    let mut rest = NAMES.as_bytes();
    let is_next =
        |&len: &u8| rest.split_off(..=usize::from(len)).is_some_and(|known| known[..len.into()] == *name.bytes());
    match NAME_LENGTHS.iter().position(is_next) {
        Some(0) => Some(u128::MAX),
        Some(id) => {
            let members = PARENTS.iter().enumerate().filter(|&(_, &parent)| parent as usize == id);
            Some(members.fold(1 << id, |mask, (member, _)| mask | 1 << member))
        }
        None => {
            let suffix = text.strip_prefix("experimental::").or_else(|| text.strip_prefix("deprecated::"));
            if RETIRED.split_ascii_whitespace().any(|retired| Some(retired) == suffix) {
                return Some(0);
            }
            let offset = ip.glob("warnings::Offsets").hash().stored(&name.clone().into())?.peek().as_int()?;
            Some(1 << (offset / 2).clamp(0, 127))
        }
    }
}

/// Makes `name` a category, as `use warnings::register` does. Past the 128th, they share a bit.
pub(crate) fn register_category(ip: &mut Interp, name: Str) {
    if category_mask(ip, &name).is_none() {
        let offsets = ip.glob("warnings::Offsets").hash();
        offsets.insert(&name.into(), (2 * (PARENTS.len() + offsets.table().len())).into());
    }
}

/// The length of `${^WARNING_BITS}`.
pub(crate) const BYTES: usize = 32;

/// Which categories are on, one bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Warnings {
    pub on: u128,
    pub fatal: u128,
    /// No pragma has spoken, so `$^W` decides.
    pub is_default: bool,
}

impl Default for Warnings {
    fn default() -> Self {
        Self { on: ON_BY_DEFAULT, fatal: 0, is_default: true }
    }
}

impl Warnings {
    /// As `${^WARNING_BITS}` and `caller` show them: two bits for each category.
    pub(crate) fn to_value(self) -> Value {
        let mut bytes = [0; BYTES];
        for id in 0..128 {
            bytes[id / 4] |= ((self.on >> id & 1) as u8 | ((self.fatal >> id & 1) as u8 * 2)) << (id % 4 * 2);
        }
        if self.is_default { Value::UNDEF } else { bytes.as_slice().into() }
    }

    pub(crate) fn from_value(value: &Value) -> Self {
        let Some(text) = value.as_str() else { return Self::default() };
        // Categories past the end of the text follow `all`.
        let pair = |id: usize| text.bytes().get(id / 4).map(|byte| byte >> (id % 4 * 2));
        let gather = |bit: u8| {
            (0..128).fold(0u128, |all, id| all | u128::from(pair(id).or(pair(0)).unwrap_or(0) >> bit & 1) << id)
        };
        Self { on: gather(0), fatal: gather(1), is_default: false }
    }

    /// Whether any category in `mask` is on, `$^W` considered.
    pub(crate) fn covers(self, ip: &Interp, mask: u128) -> bool {
        ip.forced_warnings.unwrap_or(self.on & mask != 0 || (self.is_default && ip.warn_everywhere))
    }
}

impl Interp {
    /// Whether the code that is being compiled has this category on.
    pub fn compiles_with_warning(&mut self, category: &str) -> bool {
        let mask = category_mask(self, &category.into()).unwrap_or(0);
        self.compiling.warnings.covers(self, mask & mask.wrapping_neg())
    }

    /// Whether the running statement has this category on.
    pub fn is_warning_on(&mut self, category: Warning) -> bool {
        self.context().pragmas.warnings.covers(self, 1 << category as u32)
    }
}

pub(crate) fn warn(ip: &mut Interp, category: Warning, message: fmt::Arguments) -> Res<()> {
    // Perl gives "Wide character" unless it is switched off, though `utf8` is not on by default.
    if category == Warning::Utf8 || ip.is_warning_on(category) {
        warn_by_default(ip, category, message)
    } else {
        Ok(())
    }
}

/// Gives the warning unless a pragma has switched its category off.
pub(crate) fn warn_by_default(ip: &mut Interp, category: Warning, message: fmt::Arguments) -> Res<()> {
    let warnings = ip.context().pragmas.warnings;
    if !(warnings.is_default || warnings.covers(ip, 1 << category as u32)) {
        return Ok(());
    }
    let message = error::located(ip, message.into());
    give(ip, message, warnings.fatal >> category as u32 & 1 != 0)
}

pub(crate) fn give(ip: &mut Interp, message: Value, is_fatal: bool) -> Res<()> {
    if is_fatal { Err(ip.throw(message)) } else { warn_with(ip, message) }
}

pub(crate) fn warn_with(ip: &mut Interp, message: Value) -> Res<()> {
    if !error::run_hook(ip, "__WARN__", &message)? {
        let text = ip.string(&message)?;
        let text = if message.is_reference() { error::located(ip, text).describe() } else { text };
        ip.write_error(&text);
    }
    Ok(())
}

pub(crate) fn warn_undefined(ip: &mut Interp) -> Res<()> {
    warn_undefined_in(ip, vm::running_op(ip))
}

pub(crate) fn warn_undefined_in(ip: &mut Interp, op: &str) -> Res<()> {
    if !ip.is_warning_on(Warning::Uninitialized) {
        return Ok(());
    }
    let name = vm::undefined_operand(ip);
    ip.warn(Warning::Uninitialized, format_args!("Use of uninitialized value{name} in {op}"))
}
