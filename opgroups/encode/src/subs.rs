//! Encode's subs, and the methods of its encoding objects.

use crate::{
    catalog::{Codec, ENCODINGS},
    faults::{Check, Policy},
    multi_byte::Pairs,
    single_byte::Table,
    unicode::{self, Order, Units},
};
use alloc::vec::Vec;
use core::cell::OnceCell;
use libprt::{Args, Group, Hash, Interp, Native, NativeSub, Res, Scalar, Str, Value, Want, die};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new(
        "Encode::_native_names",
        |ip, _| Ok(ip.push_all(ENCODINGS.iter().map(|encoding| encoding.0.into()))),
    ),
    NativeSub::new("Encode::encode", |ip, args| by_name(ip, args, Direction::Encode)).prototype("$$;$").aliasing(),
    NativeSub::new("Encode::decode", |ip, args| by_name(ip, args, Direction::Decode)).prototype("$$;$").aliasing(),
    NativeSub::new("Encode::XS::encode", |ip, args| by_object(ip, args, Direction::Encode)).aliasing(),
    NativeSub::new("Encode::XS::decode", |ip, args| by_object(ip, args, Direction::Decode)).aliasing(),
    NativeSub::new("Encode::encode_utf8", encode_utf8).prototype("$"),
    NativeSub::new("Encode::decode_utf8", |ip, args| run(ip, 0, None, args, Direction::Decode))
        .prototype("$;$")
        .aliasing(),
    NativeSub::new("Encode::is_utf8", is_utf8).prototype("$;$"),
    NativeSub::new("Encode::_utf8_on", |ip, args| set_flag(ip, args, true)).prototype("$").aliasing(),
    NativeSub::new("Encode::_utf8_off", |ip, args| set_flag(ip, args, false)).prototype("$").aliasing(),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Encode,
    Decode,
}

struct State {
    /// By position in the catalog.
    tables: Vec<OnceCell<Table>>,
    pairs: Vec<OnceCell<Pairs>>,
    /// `%Encode::_found`, which has the object for each name that has been looked up.
    found: Hash,
}

fn state(ip: &mut Interp) -> Value {
    if ip.group_state(Group::Encode).is_undef() {
        let (tables, found) = (ENCODINGS.iter().map(|_| OnceCell::new()).collect(), ip.glob("Encode::_found").hash());
        *ip.group_state(Group::Encode) =
            Native::wrap(State { tables, pairs: ENCODINGS.iter().map(|_| OnceCell::new()).collect(), found });
    }
    ip.group_state(Group::Encode).clone()
}

fn index_of(object: &Value) -> Option<usize> {
    let index = object.as_hash()?.stored(&"_index".into())?.as_int()?;
    usize::try_from(index).ok().filter(|&index| index < ENCODINGS.len())
}

fn by_name(ip: &mut Interp, args: Args, direction: Direction) -> Res<Value> {
    let name = ip.load(&ip.arg(args, 0))?;
    let known = state(ip)
        .as_native::<State>()
        .zip(name.as_str())
        .and_then(|(state, name)| state.found.stored(&name.clone().into()));
    let object = match known {
        Some(object) => ip.load(&object)?,
        None => ip.call_method("_require_encoding", &["Encode".into(), name], Want::Scalar)?.pop().unwrap_or_default(),
    };
    if let Some(index) = index_of(&object) {
        return run(ip, index, object.as_hash(), args.skip(1), direction);
    }
    let (source, check) = (ip.arg_cell(args, 1), ip.load(&ip.arg(args, 2))?);
    let copy = Scalar::new(ip.get(&source)?);
    if ip.get(&copy)?.is_undef() {
        return Ok(Value::UNDEF);
    }
    let (method, consumes) =
        (if direction == Direction::Encode { "encode" } else { "decode" }, consumes(check_of(ip, &check)?));
    let check = if check.is_undef() { 0.into() } else { check };
    let result = ip.call_method(method, &[object, copy.clone().into_thing(), check], Want::Scalar)?.pop();
    if consumes {
        let rest = ip.get(&copy)?;
        leave(ip, &source, rest)?;
    }
    Ok(result.unwrap_or_default())
}

fn by_object(ip: &mut Interp, args: Args, direction: Direction) -> Res<Value> {
    let object = ip.load(&ip.arg(args, 0))?;
    let Some(index) = index_of(&object) else { die!(ip, "Not an XS version of Encode") };
    run(ip, index, object.as_hash(), args.skip(1), direction)
}

fn check_of(ip: &mut Interp, check: &Value) -> Res<Check> {
    Ok(match check.as_code() {
        Some(_) => Check::PERL_ESCAPE | Check::LEAVE_SOURCE,
        None if ip.is_true(check)? => Check::from_bits_retain(ip.int(check)? as u32),
        None => Check::empty(),
    })
}

/// Whether the source is to keep only what was not converted.
fn consumes(check: Check) -> bool {
    !check.is_empty() && !check.contains(Check::LEAVE_SOURCE)
}

fn leave(ip: &mut Interp, source: &Scalar, rest: Value) -> Res<()> {
    if source.has(libprt::Flags::READ_ONLY) { Ok(()) } else { ip.set(source, rest) }
}

/// Converts the first of `args` under the `CHECK` that follows it.
fn run(ip: &mut Interp, index: usize, object: Option<&Hash>, args: Args, direction: Direction) -> Res<Value> {
    let (source, check) = (ip.arg_cell(args, 0), ip.load(&ip.arg(args, 1))?);
    let value = ip.get(&source)?;
    if value.is_undef() {
        return Ok(value);
    }
    let (mut input, (name, codec)) = (ip.string(&value)?, ENCODINGS[index]);
    let policy = Policy {
        name: if let Codec::Utf8 { is_strict } = codec { ["utf8", "UTF-8"][usize::from(is_strict)] } else { name },
        // As in perl, half a character at the end of one of these is dropped.
        drops_partial: matches!(codec, Codec::MultiByte(_)),
        check: check_of(ip, &check)?,
        fallback: check.as_code().cloned(),
        substitute: if let Codec::Utf8 { .. } | Codec::Units(_) = codec { char::REPLACEMENT_CHARACTER } else { '?' },
    };
    let is_decoding = direction == Direction::Decode;
    if !is_decoding {
        input.upgrade();
    } else if !input.downgrade() {
        die!(ip, "Wide character");
    }
    let (output, used) = match codec {
        Codec::Utf8 { is_strict }
            if !(is_strict || is_decoding) || unicode::valid_utf8_len(input.bytes(), is_strict) == input.len() =>
        {
            let mut same = input.clone();
            same.set_utf8(is_decoding);
            (same, input.len())
        }
        Codec::Units(units) => convert_units(ip, units, object, &policy, input.bytes(), is_decoding)?,
        _ => {
            let state = state(ip);
            let pairs = || Some(state.as_native::<State>()?.pairs[index].get_or_init(Pairs::default));
            let table = |source| Some(state.as_native::<State>()?.tables[index].get_or_init(|| Table::new(source)));
            policy.convert(ip, input.bytes(), Str::with_capacity(input.len(), is_decoding), &mut |bytes, out| {
                match codec {
                    Codec::Utf8 { is_strict } if is_decoding => unicode::decode_utf8(bytes, out, is_strict),
                    Codec::SingleByte(source) if is_decoding => {
                        table(source).map_or((0, None), |table| table.decode(bytes, out))
                    }
                    Codec::SingleByte(source) => table(source).map_or((0, None), |table| table.encode(bytes, out)),
                    Codec::MultiByte(set) if is_decoding => {
                        pairs().map_or((0, None), |pairs| set.decode(pairs, bytes, out))
                    }
                    Codec::MultiByte(set) => pairs().map_or((0, None), |pairs| set.encode(pairs, bytes, out)),
                    Codec::Utf8 { .. } | Codec::Units(_) => unicode::encode_strict_utf8(bytes, out),
                }
            })?
        }
    };
    if consumes(policy.check) {
        leave(ip, &source, input.slice(used..input.len()).into())?;
    }
    Ok(output.into())
}

/// An object from `renew` serves one stream, so it reads or writes a byte-order mark only once.
fn convert_units(
    ip: &mut Interp,
    mut units: Units,
    object: Option<&Hash>,
    policy: &Policy,
    input: &[u8],
    is_decoding: bool,
) -> Res<(Str, usize)> {
    let (mut out, mut start) = (Str::with_capacity(input.len(), is_decoding), 0);
    let stream = object.filter(|object| object.stored(&"renewed".into()).is_some());
    let settled = stream.and_then(|stream| stream.stored(&"_is_little".into())?.as_bool());
    if let Some(is_little) = settled {
        units.order = if is_little { Order::Little } else { Order::Big };
    } else if units.order == Order::Marked && (!is_decoding || input.len() >= units.width) {
        let marked = units.marked_order(input).filter(|_| is_decoding);
        (units.order, start) = (marked.unwrap_or(Order::Big), marked.map_or(0, |_| units.width));
        if !is_decoding {
            units.write_mark(&mut out);
        }
        stream.inspect(|stream| stream.insert(&"_is_little".into(), (units.order == Order::Little).into()));
    }
    let convert = if is_decoding { Units::decode } else { Units::encode };
    policy
        .convert(ip, &input[start..], out, &mut |bytes, out| convert(units, bytes, out))
        .map(|(out, used)| (out, start + used))
}

fn encode_utf8(ip: &mut Interp, args: Args) -> Res<Value> {
    if ip.arg(args, 0).is_undef() {
        return Ok(Value::UNDEF);
    }
    let mut text = ip.arg_str(args, 0)?;
    text.upgrade();
    text.set_utf8(false);
    Ok(text.into())
}

fn is_utf8(ip: &mut Interp, args: Args) -> Res<Value> {
    let (text, checks) = (ip.arg(args, 0).describe(), ip.is_true(&ip.arg(args, 1))?);
    Ok((text.is_utf8() && !(checks && unicode::valid_utf8_len(text.bytes(), false) < text.len())).into())
}

fn set_flag(ip: &mut Interp, args: Args, on: bool) -> Res<Value> {
    let cell = ip.arg_cell(args, 0);
    if ip.get(&cell)?.as_str().is_none() {
        return Ok(Value::UNDEF);
    }
    ip.edit_string(&cell, |text| {
        let was_on = text.is_utf8();
        text.set_utf8(on);
        was_on.into()
    })
}
