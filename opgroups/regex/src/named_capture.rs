//! `%+` and `%-`, and Tie::Hash::NamedCapture, to which they appear to be tied.

use crate::{program::Compiled, variables::has_matched};
use alloc::{string::String, vec::Vec};
use libprt::{Args, Array, ContainerMagic, Interp, LastMatch, NativeSub, Res, Scalar, Value, die};

const CLASS: &str = "Tie::Hash::NamedCapture";

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Tie::Hash::NamedCapture::TIEHASH", tie),
    NativeSub::new("Tie::Hash::NamedCapture::FETCH", |ip, args| {
        method(ip, args, "FETCH($key)", |names, ip, key| names.fetch(ip, &key))
    }),
    NativeSub::new("Tie::Hash::NamedCapture::EXISTS", |ip, args| {
        method(ip, args, "EXISTS($key)", |names, ip, key| Ok((!names.fetch(ip, &key)?.is_undef()).into()))
    }),
    NativeSub::new("Tie::Hash::NamedCapture::FIRSTKEY", |ip, args| {
        method(ip, args, "FIRSTKEY()", |names, ip, _| Ok(names.key_after(ip, None)))
    }),
    NativeSub::new("Tie::Hash::NamedCapture::NEXTKEY", |ip, args| {
        method(ip, args, "NEXTKEY($lastkey)", |names, ip, key| Ok(names.key_after(ip, Some(&key))))
    }),
    NativeSub::new("Tie::Hash::NamedCapture::SCALAR", |ip, args| {
        method(ip, args, "SCALAR()", |names, ip, _| Ok(names.keys(ip).len().into()))
    }),
    NativeSub::new("Tie::Hash::NamedCapture::STORE", |ip, args| refuse(ip, args, "STORE($key, $value)")),
    NativeSub::new("Tie::Hash::NamedCapture::DELETE", |ip, args| refuse(ip, args, "DELETE($key)")),
    NativeSub::new("Tie::Hash::NamedCapture::CLEAR", |ip, args| refuse(ip, args, "CLEAR()")),
];

fn tie(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut names = Names::Matched;
    for index in (1..args.len()).step_by(2) {
        if ip.arg_str(args, index)?.bytes() == b"all" && ip.is_true(&ip.arg(args, index + 1))? {
            names = Names::All;
        }
    }
    let (object, class) = (names.object(ip), ip.arg_str(args, 0)?);
    let class = ip.class(&class);
    ip.bless(&object, class);
    Ok(object)
}

/// Runs `body` with what the object stands for and the next argument, if the call fits `usage`.
fn method(ip: &mut Interp, args: Args, usage: &str, body: fn(Names, &mut Interp, Value) -> Res<Value>) -> Res<Value> {
    if args.len() != 1 + usage.matches('$').count() {
        die!(ip, "Usage: {CLASS}::{usage}");
    }
    let Some(all) = ip.arg(args, 0).as_ref().cloned() else { return Ok(Value::UNDEF) };
    let all = ip.get(&all)?.truth() == Some(true);
    body(if all { Names::All } else { Names::Matched }, ip, ip.arg(args, 1))
}

fn refuse(ip: &mut Interp, args: Args, usage: &str) -> Res<Value> {
    method(ip, args, usage, |_, _, _| Ok(Value::UNDEF))?;
    die!(ip, "Modification of a read-only value attempted")
}

/// `%+` or `%-`.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    /// The names of the groups that matched, each with the leftmost text.
    Matched,
    /// Every name, with an array of the texts of all its groups.
    All,
}

impl Names {
    /// What `tied` gives.
    pub fn object(self, ip: &mut Interp) -> Value {
        if ip.find_glob(SUBS[0].name).is_none() {
            ip.define_natives(SUBS);
        }
        let (object, class) = (Scalar::new((self == Self::All).into()).into_reference(), ip.class(&CLASS.into()));
        ip.bless(&object, class);
        object
    }

    pub fn fetch(self, ip: &mut Interp, key: &Value) -> Res<Value> {
        let key = ip.string(key)?;
        let (wanted, Some(found)) = (key.to_text(), &ip.last_match) else { return Ok(Value::UNDEF) };
        let Some((_, groups)) = self.entries(found).find(|(name, _)| *name == wanted) else { return Ok(Value::UNDEF) };
        let mut texts = groups.iter().map(|&group| found.group(group));
        Ok(match self {
            Self::Matched => texts.find(|text| !text.is_undef()).into(),
            Self::All => Array::from(texts.collect::<Vec<_>>()).into_reference(),
        })
    }

    fn key_after(self, ip: &Interp, previous: Option<&Value>) -> Value {
        let keys = self.keys(ip);
        let after = |previous: &Value| keys.iter().position(|key| key.as_str() == previous.as_str()).map(|at| at + 1);
        previous.map_or(Some(0), after).and_then(|at| keys.get(at)).cloned().into()
    }

    /// The names that it has, each with its groups.
    fn entries(self, found: &LastMatch) -> impl Iterator<Item = &(String, Vec<usize>)> {
        let names = Compiled::inside(&found.pattern).map_or(&[][..], |compiled| compiled.regex.names());
        names
            .iter()
            .filter(move |(_, groups)| self == Self::All || groups.iter().any(|&group| has_matched(found, group)))
    }

    pub fn keys(self, ip: &Interp) -> Vec<Value> {
        ip.last_match.iter().flat_map(|found| self.entries(found)).map(|(name, _)| name.as_str().into()).collect()
    }
}

pub struct NamesHash {
    pub names: Names,
    pub object: Value,
}

impl ContainerMagic for NamesHash {
    fn fetch(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        self.names.fetch(ip, key)
    }

    fn exists(&self, ip: &mut Interp, key: &Value) -> Res<bool> {
        Ok(!self.fetch(ip, key)?.is_undef())
    }

    fn size(&self, ip: &mut Interp) -> Res<Value> {
        Ok(self.names.keys(ip).len().into())
    }

    fn next_key(&self, ip: &mut Interp, previous: Option<&Value>) -> Res<Value> {
        Ok(self.names.key_after(ip, previous))
    }

    fn tied_object(&self) -> Option<Value> {
        Some(self.object.clone())
    }
}
