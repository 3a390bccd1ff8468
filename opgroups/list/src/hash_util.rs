//! The part of Hash::Util that must see inside a hash.

use libprt::{Args, Hash, Interp, Key, NativeSub, Res, Str, Value, die};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Hash::Util::hidden_ref_keys", hidden_keys).prototype("$"),
    NativeSub::new("Hash::Util::hv_store", store_alias).prototype("\\%$$").aliasing(),
    NativeSub::new("Hash::Util::num_buckets", num_buckets).prototype("\\%"),
];

fn hash_arg(ip: &mut Interp, args: Args, user: &str) -> Res<Hash> {
    match ip.load(&ip.arg(args, 0))?.as_hash() {
        Some(hash) => Ok(hash.clone()),
        None => die!(ip, "Hash::Util::{user}: hash is not a HASH reference"),
    }
}

fn hidden_keys(ip: &mut Interp, args: Args) -> Res<Value> {
    let hash = hash_arg(ip, args, "hidden_ref_keys")?;
    let keys = ip.hash_keys(&hash.placeholders())?;
    Ok(ip.push_all(keys.into_iter().filter(|key| hash.stored(&Key::from(key.describe())).is_none())))
}

fn store_alias(ip: &mut Interp, args: Args) -> Res<Value> {
    let hash = hash_arg(ip, args, "hv_store")?;
    let key: Str = ip.arg_str(args, 1)?;
    // This applies the hash's restrictions.
    ip.hash_get(&hash, key.as_value())?;
    hash.insert(&key.into(), ip.arg_cell(args, 2).into_thing());
    Ok(Value::TRUE)
}

fn num_buckets(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(hash_arg(ip, args, "num_buckets")?.capacity().max(8).next_power_of_two().into())
}
