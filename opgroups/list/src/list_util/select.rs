//! The functions that pick some of a list's items: at random, by position, or by being new.

use super::pushed_or_count;
use libprt::{Args, Hash, Interp, Key, Number, Op, OpSite, Res, Str, Value, Want, die};

/// Gives random indices, from `$List::Util::RAND` if it holds a sub and otherwise from `rand`.
struct Dice(Value, OpSite);

impl Dice {
    fn new(ip: &mut Interp) -> Res<Self> {
        let variable = ip.glob("List::Util::RAND").scalar();
        Ok(Self(ip.get(&variable)?, OpSite::default()))
    }

    fn below(&self, ip: &mut Interp, limit: usize) -> Res<usize> {
        let thrown = match self.0.as_code() {
            Some(code) => ip.call(code, &[])?,
            None => ip.call_op(Op::Rand, &self.1, ip.height(), Want::Scalar)?,
        };
        let number = ip.number(&thrown)?.to_float();
        Ok((((number - number as i64 as f64) * limit as f64) as usize).min(limit - 1))
    }
}

pub fn shuffle(ip: &mut Interp, args: Args) -> Res<Value> {
    let (dice, mut items) = (Dice::new(ip)?, ip.take_args(args));
    for last in (1..items.len()).rev() {
        items.swap(last, dice.below(ip, last + 1)?);
    }
    Ok(ip.push_all(items))
}

pub fn sample(ip: &mut Interp, args: Args) -> Res<Value> {
    let count = count_arg(ip, args, "sample")? as usize;
    let (dice, mut items) = (Dice::new(ip)?, ip.take_args(args));
    // Dropping the count this way makes a seeded sample the same as perl's.
    items.swap_remove(0);
    for next in 0..count.min(items.len()) {
        let chosen = next + dice.below(ip, items.len() - next)?;
        items.swap(next, chosen);
    }
    items.truncate(count);
    Ok(ip.push_all(items))
}

fn count_arg(ip: &mut Interp, args: Args, function: &str) -> Res<i64> {
    if args.is_empty() {
        die!(ip, "Usage: List::Util::{function}(size, ...)");
    }
    ip.arg_int(args, 0)
}

pub fn head(ip: &mut Interp, args: Args) -> Res<Value> {
    for index in 1..=end_len(ip, args, "head")? {
        let item = ip.take_arg(args, index);
        ip.push(item);
    }
    Ok(Value::PUSHED)
}

pub fn tail(ip: &mut Interp, args: Args) -> Res<Value> {
    let count = end_len(ip, args, "tail")?;
    let items = ip.take_args(args.skip(args.len() - count));
    Ok(ip.push_all(items))
}

/// How many items to keep. A negative count is how many to leave out.
fn end_len(ip: &mut Interp, args: Args, function: &str) -> Res<usize> {
    let (count, len) = (count_arg(ip, args, function)?, args.len() - 1);
    Ok(if count < 0 { len.saturating_add_signed(count as isize) } else { len.min(count as usize) })
}

/// Keeps the first item of each identity. `identify` may also change the item; undef alone has no identity.
fn distinct(ip: &mut Interp, args: Args, identify: fn(&mut Interp, &mut Value) -> Res<Option<Str>>) -> Res<Value> {
    let (seen, mut has_seen_undef, base) = (Hash::new(), false, ip.height());
    for index in 0..args.len() {
        let mut item = ip.take_arg(args, index);
        let is_repeat = match identify(ip, &mut item)?.map(Key::from) {
            Some(key) if seen.stored(&key).is_some() => true,
            Some(key) => {
                seen.insert(&key, Value::TRUE);
                false
            }
            None => core::mem::replace(&mut has_seen_undef, true),
        };
        if !is_repeat {
            ip.push(item);
        }
    }
    Ok(pushed_or_count(ip, args, base))
}

pub fn uniq(ip: &mut Interp, args: Args) -> Res<Value> {
    distinct(ip, args, |ip, item| if item.is_undef() { Ok(None) } else { ip.string(item).map(Some) })
}

pub fn uniqstr(ip: &mut Interp, args: Args) -> Res<Value> {
    distinct(ip, args, |ip, item| {
        let text = ip.string(item)?;
        if item.is_undef() {
            *item = Str::EMPTY.into();
        }
        Ok(Some(text))
    })
}

pub fn uniqnum(ip: &mut Interp, args: Args) -> Res<Value> {
    distinct(ip, args, |ip, item| {
        let number = ip.number(item)?;
        if item.is_undef() {
            *item = 0.into();
        }
        Ok(Some(numeric_identity(number)))
    })
}

pub fn uniqint(ip: &mut Interp, args: Args) -> Res<Value> {
    distinct(ip, args, |ip, item| {
        let base = ip.height();
        ip.push(item.take());
        *item = ip.call_op(Op::Int, &OpSite::default(), base, Want::Scalar)?;
        Ok(Some(if let Some(number) = item.as_number() { numeric_identity(number) } else { ip.string(item)? }))
    })
}

/// Bytes that are the same for equal numbers, however they are stored, and for all NaNs.
fn numeric_identity(number: Number) -> Str {
    let (float, bits) = (number.to_float(), number.to_uint());
    let as_integer = if float < 0.0 { bits as i64 as f64 } else { bits as f64 };
    let (kind, bits) = match number {
        Number::Float(_) if float.is_nan() => (b'n', 0),
        Number::Float(_) if as_integer != float || bits == u64::MAX && float > 0.0 => (b'f', float.to_bits()),
        _ => (if float < 0.0 { b'-' } else { b'+' }, bits),
    };
    let mut identity = Str::new(&bits.to_le_bytes(), false);
    identity.push_bytes(&[kind]);
    identity
}
