//! The variables that describe the last match, other than `$&` and `$1`, which the core reads itself, and the hashes.

use crate::{
    matching::regexp_object,
    named_capture::{Names, NamesHash},
    program::{Compiled, Program},
};
use alloc::rc::Rc;
use libprt::{ContainerMagic, Glob, Interp, LastMatch, Res, ScalarMagic, Value, die};
use prt_regex::UNSET;

/// Gives the glob called `name` its magic, if it is one of ours. A control character stands for `^` and its letter.
pub fn attach(ip: &mut Interp, name: &str, glob: &Glob) {
    let scalar = match name {
        "`" => Some(Part::Before),
        "'" => Some(Part::After),
        "\x10REMATCH" => Some(Part::Kept(&Part::Before)),
        "\x0DATCH" => Some(Part::Kept(&Part::Whole)),
        "\x10OSTMATCH" => Some(Part::Kept(&Part::After)),
        "+" => Some(Part::HighestGroup),
        "\x0E" | "\x0CAST_SUBMATCH_RESULT" => Some(Part::LastClosed),
        "\x0CAST_SUCCESSFUL_PATTERN" => Some(Part::Pattern),
        _ => None,
    };
    let (array, hash) = match name {
        "-" => (Some(Groups::Starts), Some(Names::All)),
        "+" => (Some(Groups::Ends), Some(Names::Matched)),
        "\x03APTURE" => (Some(Groups::Texts), Some(Names::Matched)),
        "\x03APTURE_ALL" => (None, Some(Names::All)),
        _ => (None, None),
    };
    if let Some(part) = scalar {
        glob.scalar().set_magic(Some(Rc::new(part)));
    }
    if let Some(groups) = array {
        glob.array().set_magic(Some(Rc::new(groups)));
    }
    if let Some(names) = hash {
        glob.hash().set_magic(Some(Rc::new(NamesHash { names, object: names.object(ip) })));
    }
}

pub fn has_matched(found: &LastMatch, group: usize) -> bool {
    found.offsets.get(2 * group + 1).is_some_and(|&end| end != UNSET)
}

fn highest_group(found: &LastMatch) -> usize {
    (0..found.offsets.len() / 2).rfind(|&group| has_matched(found, group)).unwrap_or(0)
}

enum Part {
    Before,
    Whole,
    After,
    HighestGroup,
    LastClosed,
    Pattern,
    /// The same, but only under `/p`.
    Kept(&'static Part),
}

impl ScalarMagic for Part {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        let Some(found) = ip.last_match.clone() else { return Ok(Value::UNDEF) };
        let &[start, end, ..] = &found.offsets[..] else { return Ok(Value::UNDEF) };
        let numbered = |group| if group == 0 { Value::UNDEF } else { found.group(group) };
        Ok(match self {
            Self::Before => found.subject.slice(0..start).into(),
            Self::Whole => found.group(0),
            Self::Kept(part) if Compiled::inside(&found.pattern).is_some_and(|compiled| compiled.keeps_copy()) => {
                part.get(ip)?
            }
            Self::Kept(_) => Value::UNDEF,
            Self::After => found.subject.slice(end..found.subject.len()).into(),
            Self::HighestGroup => numbered(highest_group(&found)),
            Self::LastClosed => numbered(found.last_closed),
            Self::Pattern => Program::from_value(&found.pattern).map(|program| regexp_object(ip, &program)).into(),
        })
    }

    fn set(&self, ip: &mut Interp, _: Value) -> Res<()> {
        die!(ip, "Modification of a read-only value attempted")
    }

    fn restore(&self, _: &mut Interp, _: Value) -> Res<()> {
        Ok(())
    }
}

/// `@-`, `@+` or `@{^CAPTURE}`.
enum Groups {
    Starts,
    Ends,
    Texts,
}

impl Groups {
    fn len(&self, ip: &Interp) -> usize {
        ip.last_match.as_ref().map_or(0, |found| match self {
            Self::Starts => highest_group(found) + 1,
            Self::Ends => found.offsets.len() / 2,
            Self::Texts => highest_group(found),
        })
    }

    fn index(&self, ip: &Interp, key: &Value) -> Option<usize> {
        usize::try_from(key.as_int()?).ok().filter(|&index| index < self.len(ip))
    }
}

impl ContainerMagic for Groups {
    fn fetch(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        let (Some(index), Some(found)) = (self.index(ip, key), &ip.last_match) else { return Ok(Value::UNDEF) };
        let offset =
            |side: usize| has_matched(found, index).then(|| found.subject.char_index(found.offsets[2 * index + side]));
        Ok(match self {
            Self::Starts => offset(0).into(),
            Self::Ends => offset(1).into(),
            Self::Texts => found.group(index + 1),
        })
    }

    fn exists(&self, ip: &mut Interp, key: &Value) -> Res<bool> {
        Ok(self.index(ip, key).is_some())
    }

    fn size(&self, ip: &mut Interp) -> Res<Value> {
        Ok(self.len(ip).into())
    }
}
