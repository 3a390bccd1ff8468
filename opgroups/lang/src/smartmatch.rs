//! `~~`, by the table in perlop. The right operand's kind decides first.

use alloc::vec::Vec;
use libprt::{Args, Array, Code, Hash, Interp, Op, OpSite, Res, Value, Want, bytecode::BinaryOp, die};

enum Kind {
    Undef,
    Array(Array),
    Hash(Hash),
    Code(Code),
    Pattern,
    Object,
    Other,
}

fn kind_of(value: &Value) -> Kind {
    if value.as_pattern().is_some() {
        Kind::Pattern
    } else if value.referent().is_some_and(|header| header.class().is_some()) {
        Kind::Object
    } else if let Some(array) = value.as_array() {
        Kind::Array(array.clone())
    } else if let Some(hash) = value.as_hash() {
        Kind::Hash(hash.clone())
    } else if let Some(code) = value.as_code() {
        Kind::Code(code.clone())
    } else if value.is_undef() {
        Kind::Undef
    } else {
        Kind::Other
    }
}

pub fn smartmatch(ip: &mut Interp, args: Args) -> Res<Value> {
    let (left, right) = (ip.take_arg(args, 0), ip.take_arg(args, 1));
    let mut matcher = Matcher { is_integer: args.flags() != 0, open_arrays: Vec::new() };
    match (by_overload(ip, &right, &left, true)?, kind_of(&right), kind_of(&left)) {
        (Some(result), ..) => Ok(result),
        // The sub's own result counts, not only its truth.
        (_, Kind::Code(code), Kind::Undef | Kind::Code(_) | Kind::Pattern | Kind::Object | Kind::Other) => {
            ip.call(&code, &[left])
        }
        _ => matcher.by_kinds(ip, &left, &right).map(Value::from),
    }
}

fn by_overload(ip: &mut Interp, object: &Value, other: &Value, is_swapped: bool) -> Res<Option<Value>> {
    let Some(class) = object.referent().and_then(|header| header.class()) else { return Ok(None) };
    let handler = ip.find_method(class, &"(~~".into())?;
    handler.map(|code| ip.call(&code, &[object.clone(), other.clone(), is_swapped.into()])).transpose()
}

/// Whether `test` gives `wanted` for any of `items`.
fn finds(
    ip: &mut Interp,
    items: Vec<Value>,
    wanted: bool,
    test: &mut dyn FnMut(&mut Interp, &Value) -> Res<bool>,
) -> Res<bool> {
    for item in &items {
        if test(ip, item)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A hash's keys, an array's elements, or else the value itself.
fn members(ip: &mut Interp, value: &Value) -> Res<Vec<Value>> {
    match kind_of(value) {
        Kind::Hash(hash) => ip.hash_keys(&hash),
        Kind::Array(array) => ip.array_values(&array),
        _ => Ok([value.clone()].into()),
    }
}

fn any_matches(ip: &mut Interp, subjects: &Value, pattern: &Value) -> Res<bool> {
    let (subjects, site) = (members(ip, subjects)?, OpSite::default());
    finds(ip, subjects, true, &mut |ip, subject| {
        let base = ip.height();
        ip.push_all([subject.clone(), pattern.clone()]);
        ip.call_op(Op::Match, &site, base, Want::Scalar).and_then(|result| ip.is_true(&result))
    })
}

fn any_exists(ip: &mut Interp, keys: &Value, hash: &Hash) -> Res<bool> {
    members(ip, keys).and_then(|keys| finds(ip, keys, true, &mut |ip, key| ip.hash_exists(hash, key)))
}

struct Matcher {
    is_integer: bool,
    /// The arrays that are being compared, so that a cycle ends.
    open_arrays: Vec<Array>,
}

impl Matcher {
    fn matches(&mut self, ip: &mut Interp, left: &Value, right: &Value) -> Res<bool> {
        ip.check_depth()?;
        match by_overload(ip, right, left, true)? {
            Some(result) => ip.is_true(&result),
            None => self.by_kinds(ip, left, right),
        }
    }

    fn by_kinds(&mut self, ip: &mut Interp, left: &Value, right: &Value) -> Res<bool> {
        match (kind_of(left), kind_of(right)) {
            (_, Kind::Undef) => Ok(left.is_undef()),
            (_, Kind::Object) => die!(ip, "Smart matching a non-overloaded object breaks encapsulation"),
            (_, Kind::Code(code)) => {
                let items = members(ip, left)?;
                let mut test = |ip: &mut Interp, item: &Value| {
                    ip.call(&code, core::slice::from_ref(item)).and_then(|result| ip.is_true(&result))
                };
                finds(ip, items, false, &mut test).map(|has_failed| !has_failed)
            }
            (Kind::Hash(own), Kind::Hash(other)) => {
                let keys = ip.hash_keys(&own)?;
                Ok(keys.len() == ip.hash_keys(&other)?.len()
                    && !finds(ip, keys, false, &mut |ip, key| ip.hash_exists(&other, key))?)
            }
            (Kind::Pattern, Kind::Hash(_) | Kind::Array(_)) => any_matches(ip, right, left),
            (Kind::Undef, Kind::Hash(_)) => Ok(false),
            (_, Kind::Hash(hash)) => any_exists(ip, left, &hash),
            (Kind::Hash(hash), Kind::Array(_)) => any_exists(ip, right, &hash),
            (Kind::Array(own), Kind::Array(other)) => self.in_pairs(ip, own, other),
            (Kind::Undef, Kind::Array(array)) => Ok(ip.array_values(&array)?.iter().any(Value::is_undef)),
            (_, Kind::Array(array)) => {
                let items = ip.array_values(&array)?;
                finds(ip, items, true, &mut |ip, item| self.matches(ip, left, item))
            }
            (_, Kind::Pattern) => any_matches(ip, left, right),
            (Kind::Undef, Kind::Other) => Ok(false),
            _ => self.scalars(ip, left, right),
        }
    }

    fn in_pairs(&mut self, ip: &mut Interp, left: Array, right: Array) -> Res<bool> {
        let (own, other, depth) = (ip.array_values(&left)?, ip.array_values(&right)?, self.open_arrays.len());
        self.open_arrays.extend([left, right]);
        let mut are_alike = own.len() == other.len();
        for (left, right) in own.iter().zip(&other) {
            let is_open =
                |item: &Value| item.as_array().is_some_and(|array| self.open_arrays.iter().any(|open| open.is(array)));
            are_alike = are_alike
                && if is_open(left) || is_open(right) {
                    left.is_identical(right)
                } else {
                    self.matches(ip, left, right)?
                };
        }
        self.open_arrays.truncate(depth);
        Ok(are_alike)
    }

    fn scalars(&self, ip: &mut Interp, left: &Value, right: &Value) -> Res<bool> {
        let result = match by_overload(ip, left, right, false)? {
            Some(result) => result,
            None if !(right.is_numeric() || (left.is_numeric() && right.looks_like_number())) => {
                ip.binary(BinaryOp::StrEq, left, right)?
            }
            None if self.is_integer => (ip.int(left)? == ip.int(right)?).into(),
            None => ip.binary(BinaryOp::Eq, left, right)?,
        };
        ip.is_true(&result)
    }
}
