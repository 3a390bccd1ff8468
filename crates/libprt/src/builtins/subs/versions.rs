//! Version checks: `use VERSION`, `require VERSION` and `Module->VERSION(WANTED)` (perlfunc, version::Internals).

use super::{
    arguments::{argument, check_usage},
    builtin,
    pragmas::STRICTURES,
    universal,
};
use crate::{Args, Interp, Res, Str, Value, die, symbols, warnings::Warnings};
use alloc::vec::Vec;
use core::{cmp::Ordering, fmt};
use prt_bytecode::Features;

/// The language is Perl 5.`MINOR`.0.
pub const MINOR: u32 = 44;

struct Version {
    parts: Vec<u32>,
    /// As it was written.
    text: Str,
    is_dotted: bool,
}

impl Version {
    /// From a number, a string, a v-string or a `version` object.
    fn of(ip: &mut Interp, value: &Value) -> Res<Self> {
        let literal = value.as_dual().and_then(|dual| dual.version_literal()).cloned();
        let text = literal.map_or_else(|| ip.string(value), Ok)?;
        let digits: Vec<u8> = text.bytes().trim_ascii().iter().copied().filter(|&byte| byte != b'_').collect();
        let is_dotted = digits.starts_with(b"v") || digits.iter().filter(|&&byte| byte == b'.').count() > 1;
        match if is_dotted { dotted(digits.strip_prefix(b"v").unwrap_or(&digits)) } else { decimal(&digits) } {
            Some(parts) => Ok(Self { parts, text, is_dotted }),
            None => die!(ip, "Invalid version format (non-numeric data)"),
        }
    }

    fn part(&self, index: usize) -> u32 {
        self.parts.get(index).copied().unwrap_or(0)
    }

    fn compare(&self, other: &[u32]) -> Ordering {
        let order = |index| self.part(index).cmp(other.get(index).unwrap_or(&0));
        (0..self.parts.len().max(other.len())).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// The normal form, as in `v1.2.0`.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lead = |index| if index == 0 { "v" } else { "." };
        (0..self.parts.len().max(3)).try_for_each(|index| write!(f, "{}{}", lead(index), self.part(index) as usize))
    }
}

fn number(digits: &[u8]) -> Option<u32> {
    let append =
        |number: u32, digit: &u8| Some(number.saturating_mul(10).saturating_add(char::from(*digit).to_digit(10)?));
    digits.iter().try_fold(0, append)
}

pub fn dotted(text: &[u8]) -> Option<Vec<u32>> {
    text.split(|&byte| byte == b'.').map(number).collect()
}

/// Each three decimals are one part.
fn decimal(text: &[u8]) -> Option<Vec<u32>> {
    let mut halves = text.splitn(2, |&byte| byte == b'.');
    let mut parts = alloc::vec![number(halves.next()?)?];
    for group in halves.next().unwrap_or_default().chunks(3) {
        parts.push(number(group)? * 10u32.pow(3 - group.len() as u32));
    }
    Some(parts)
}

/// A development release has the features of the stable one after it.
pub fn features(minor: u32) -> Features {
    Features::bundle(if minor < 9 { 0 } else { minor.next_multiple_of(2) as u8 })
}

pub(in crate::builtins) fn require_version(ip: &mut Interp, wanted: &Value) -> Res<Value> {
    let wanted = Version::of(ip, wanted)?;
    if wanted.compare(&[5, MINOR]).is_le() {
        return Ok(1.into());
    }
    let mut guess = Str::EMPTY;
    if !wanted.is_dotted && wanted.part(0) == 5 && wanted.parts.len() == 2 && wanted.part(1) >= 100 {
        let minor = wanted.part(1) / if wanted.part(1) >= 600 { 100 } else { 10 };
        guess = format_args!(" (did you mean v5.{}.0?)", minor as usize).into();
    }
    die!(ip, "Perl {wanted} required{guess}--this is only v5.44.0, stopped")
}

/// `use VERSION`, or `no VERSION` if the second argument is false.
pub(in crate::builtins) fn use_version(ip: &mut Interp, args: Args) -> Res<Value> {
    let wanted = argument(ip, args, 0);
    let version = Version::of(ip, &wanted)?;
    if argument(ip, args, 1).truth() != Some(true) {
        if version.compare(&[5, MINOR]).is_le() {
            die!(ip, "Perls since {version} too modern--this is v5.44.0, stopped");
        }
        return Ok(Value::UNDEF);
    }
    require_version(ip, &wanted)?;
    let minor = if version.part(0) == 5 { version.part(1) } else { 0 };
    let hints = &mut ip.compiling.hints;
    hints.features = features(minor);
    for (_, stricture, explicit) in STRICTURES {
        if minor >= 35 || !hints.bits.contains(explicit) {
            hints.bits.set(stricture, minor >= 11);
        }
    }
    if minor >= 35 {
        ip.compiling.warnings = Warnings { on: u128::MAX, fatal: 0, is_default: false };
    }
    if minor >= 39 {
        builtin::bring_into_scope(ip, builtin::BUNDLE.as_bytes())?;
    }
    Ok(Value::UNDEF)
}

/// `UNIVERSAL::VERSION`
pub fn module_version(ip: &mut Interp, args: Args) -> Res<Value> {
    check_usage(ip, args, 1, "UNIVERSAL::VERSION(sv, ...)")?;
    let invocant = argument(ip, args, 0);
    let class = universal::class_of(ip, &invocant);
    let variable = class.and_then(|class| symbols::member(ip, class, "VERSION".into(), false));
    let found = variable.map_or(Ok(Value::UNDEF), |glob| ip.get(&glob.scalar()))?;
    if args.len() > 1 {
        let name = class.map_or_else(|| invocant.describe(), |class| class.name().clone());
        if class.is_none() {
            die!(ip, "{name} defines neither package nor VERSION--version check failed");
        } else if found.is_undef() {
            die!(ip, "{name} does not define ${name}::VERSION--version check failed");
        }
        let (found, wanted) = (Version::of(ip, &found)?, Version::of(ip, &argument(ip, args, 1))?);
        if found.compare(&wanted.parts).is_lt() {
            let (wanted, found): (&dyn fmt::Display, &dyn fmt::Display) =
                if wanted.is_dotted { (&wanted, &found) } else { (&wanted.text, &found.text) };
            die!(ip, "{name} version {wanted} required--this is only version {found}");
        }
    }
    if found.is_reference() { ip.string(&found).map(Value::from) } else { Ok(found) }
}
