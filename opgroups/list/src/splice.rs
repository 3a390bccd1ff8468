//! `splice`.

use libprt::{Args, Interp, Op, Res, Value, Want, Warning, die};

pub fn splice(ip: &mut Interp, args: Args) -> Res<Value> {
    let Some(array) = ip.arg(args, 0).as_array().cloned() else { die!(ip, "Not an ARRAY reference") };
    if let Some(magic) = array.magic() {
        let arguments = ip.take_args(args.skip(1));
        let results = magic.edit(ip, Op::Splice, arguments, args.want)?;
        return Ok(ip.push_all(results));
    }
    let offset = if args.len() > 1 { ip.arg_int(args, 1)? } else { 0 };
    let wanted = if args.len() > 2 { ip.arg_int(args, 2)? } else { i64::MAX };
    let len = ip.array_len(&array)?;
    let from_end = |amount: i64, len: usize| {
        if amount < 0 { len.checked_add_signed(amount as isize) } else { Some(amount as usize) }
    };
    let Some(at) = from_end(offset, len) else {
        die!(ip, "Modification of non-creatable array value attempted, subscript {offset}")
    };
    if at > len && args.len() > 2 {
        ip.warn(Warning::Misc, format_args!("splice() offset past end of array"))?;
    }
    let at = at.min(len);
    let count = from_end(wanted, len - at).unwrap_or(0).min(len - at);
    let inserted = ip.take_args(args.skip(3));
    let mut removed = ip.array_splice(&array, at, count, inserted)?;
    if args.want != Want::List {
        return removed.pop().map_or(Ok(Value::UNDEF), |last| ip.load(&last));
    }
    for value in removed {
        let value = if value.is_plain() { value } else { ip.load(&value)? };
        ip.push(value);
    }
    Ok(Value::PUSHED)
}
