//! The core's ops on arrays, hashes and lists.

use crate::{Args, Interp, Op, Res, Str, Value, Want, arrays, die, hashes};
use prt_bytecode::{HashPart, utf8};

#[inline(never)]
pub(super) fn edit_array(ip: &mut Interp, args: Args, op: Op) -> Res<Value> {
    let target = ip.arg(args, 0);
    let Some(array) = target.as_array() else { die!(ip, "Not an ARRAY reference") };
    arrays::edit(ip, array, op, args.base + 1..args.base + args.len)
}

pub(super) fn reverse(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.want == Want::List {
        for index in (0..args.len()).rev() {
            let item = ip.take_arg(args, index);
            ip.push(item);
        }
        return Ok(Value::PUSHED);
    }
    let mut text = if args.is_empty() { ip.string(&ip.topic.scalar().into_thing())? } else { ip.arg_str(args, 0)? };
    for index in 1..args.len() {
        text.push_str(&ip.arg_str(args, index)?);
    }
    if text.is_utf8() {
        // Reversing each character's bytes first leaves them in order after the whole is reversed.
        text.bytes_mut().chunk_by_mut(|_, &next| utf8::is_continuation(next)).for_each(<[u8]>::reverse);
    }
    let mut middle = text.bytes_mut();
    while let Some((front, rest)) =
        middle.len().checked_sub(16).and_then(|_| core::mem::take(&mut middle).split_first_chunk_mut())
        && let Some((rest, back)) = rest.split_last_chunk_mut()
    {
        (*front, *back, middle) =
            (u64::from_le_bytes(*back).to_be_bytes(), u64::from_le_bytes(*front).to_be_bytes(), rest);
    }
    middle.reverse();
    Ok(Str::into(text))
}

#[inline(never)]
pub(super) fn keys_or_values(ip: &mut Interp, args: Args, op: Op) -> Res<Value> {
    let container = ip.arg(args, 0);
    match (container.as_hash(), container.as_array(), args.want) {
        (Some(hash), _, Want::List) => {
            hashes::push_entries(ip, hash, if op == Op::Keys { HashPart::Keys } else { HashPart::Values }, false)?;
        }
        (Some(hash), _, Want::Scalar) if hash.magic().is_some() => return Ok(hashes::keys(ip, hash)?.len().into()),
        (Some(hash), ..) => {
            hashes::rewind(hash);
            return Ok(hash.table().len().into());
        }
        (_, Some(array), want) => {
            array.elements().cursor = 0;
            let len = arrays::len(ip, array)?;
            match (want, op) {
                (Want::List, Op::Keys) => ip.stack.extend((0..len).map(Value::from)),
                (Want::List, _) => arrays::push_elements(ip, array, false)?,
                _ => return Ok(len.into()),
            }
        }
        _ => die!(ip, "Not a HASH reference"),
    }
    Ok(Value::PUSHED)
}

pub(super) fn each(ip: &mut Interp, args: Args) -> Res<Value> {
    let container = ip.arg(args, 0);
    let next = if let Some(array) = container.as_array() {
        let (len, at) = (arrays::len(ip, array)?, core::mem::take(&mut array.elements().cursor));
        ((at as usize) < len).then(|| {
            array.elements().cursor = at + 1;
            (at.into(), None)
        })
    } else {
        container.as_hash().map_or(Ok(None), |hash| hashes::next(ip, hash))?
    };
    let Some((key, stored)) = next else { return Ok(Value::PUSHED) };
    if args.want != Want::List {
        return Ok(key);
    }
    let value = match stored {
        Some(stored) => ip.load(&stored)?,
        None => crate::ScalarMagic::get(&crate::tie::Element::new(&container, &key), ip)?,
    };
    Ok(ip.push_all([key, value]))
}
