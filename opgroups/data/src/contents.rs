//! What a container holds, with each element that has an identity of its own still a cell.

use alloc::vec::Vec;
use libprt::{Array, Code, Flags, Hash, Interp, NativeSub, Op, OpSite, Res, Value, Want, die};

pub fn element(ip: &mut Interp, array: &Array, index: usize) -> Res<Value> {
    if array.has(Flags::MAGIC) {
        ip.array_get(array, index as i64)
    } else {
        Ok(array.stored(index).unwrap_or_default())
    }
}

pub fn entries(ip: &mut Interp, hash: &Hash) -> Res<Vec<(Value, Value)>> {
    if !hash.has(Flags::MAGIC) {
        return Ok(hash.stored_entries());
    }
    ip.hash_keys(hash)?.into_iter().map(|key| ip.hash_get(hash, &key).map(|value| (key, value))).collect()
}

pub fn sort_by_key(entries: &mut [(Value, Value)]) {
    entries.sort_unstable_by(|(left, _), (right, _)| match (left.as_str(), right.as_str()) {
        (Some(left), Some(right)) => left.cmp(right),
        _ => left.describe().cmp(&right.describe()),
    });
}

/// Calls a sub that a module's Perl half defines, in scalar context.
pub fn call_named(ip: &mut Interp, name: &str, args: &[Value]) -> Res<Value> {
    let Some(code) = ip.glob(name).code() else { die!(ip, "Undefined subroutine &{name} called") };
    ip.call(&code, args)
}

pub fn call_for_list(ip: &mut Interp, code: &Code, args: &[Value]) -> Res<Vec<Value>> {
    let base = ip.height();
    ip.push_all(args.iter().cloned());
    ip.call_pushed(code, base, Want::List)?;
    let results: Vec<Value> = ip.pushed_since(base).iter_mut().map(Value::take).collect();
    ip.truncate(base);
    results.iter().map(|result| ip.load(result)).collect()
}

/// The object behind a tied variable.
pub fn tied_object(thing: &Value) -> Option<Value> {
    if !thing.header()?.has(Flags::MAGIC) {
        return None;
    }
    let of_container = || thing.as_array().map_or_else(|| thing.as_hash()?.magic(), Array::magic)?.tied_object();
    thing.as_cell().map_or_else(of_container, |cell| cell.magic()?.tied_object())
}

/// Ties the variable to an object that already exists.
pub fn tie(ip: &mut Interp, thing: &Value, object: Value) -> Res<()> {
    static GIVE_OBJECT: NativeSub = NativeSub::new("Internals::Retie::TIE", |ip, args| Ok(ip.take_arg(args, 1)));
    let class = ip.class(&"Internals::Retie".into());
    for constructor in ["TIESCALAR", "TIEARRAY", "TIEHASH"] {
        let glob = class.glob(ip, constructor);
        if glob.code().is_none() {
            glob.set_code(Some(Code::native(&GIVE_OBJECT, Value::UNDEF)));
        }
    }
    let base = ip.height();
    ip.push_all([thing.clone(), class.name().clone().into(), object]);
    ip.call_op(Op::Tie, &OpSite::default(), base, Want::Scalar).map(drop)
}
