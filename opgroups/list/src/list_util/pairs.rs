//! The functions that see a list as keys and values.

use super::{block_arg, call, load_arg};
use crate::operand_pair::OperandPair;
use alloc::vec;
use core::{iter::StepBy, ops::Range};
use libprt::{Args, Array, Interp, Res, Value, Want, Warning, die};

/// The index of each key.
fn key_indices(ip: &mut Interp, list: Args, function: &str) -> Res<StepBy<Range<usize>>> {
    if list.len() % 2 == 1 {
        ip.warn(Warning::Misc, format_args!("Odd number of elements in {function}"))?;
    }
    Ok((0..list.len()).step_by(2))
}

pub fn pairs(ip: &mut Interp, args: Args) -> Res<Value> {
    let class = ip.class(&"List::Util::_Pair".into());
    for index in key_indices(ip, args, "pairs")? {
        let pair = Array::from(vec![ip.take_arg(args, index), ip.take_arg(args, index + 1)]).into_reference();
        ip.bless(&pair, class);
        ip.push(pair);
    }
    Ok(Value::PUSHED)
}

pub fn unpairs(ip: &mut Interp, args: Args) -> Res<Value> {
    for index in 0..args.len() {
        let value = ip.take_arg(args, index);
        let Some(pair) = value.as_array() else {
            let wanted = if value.is_reference() { "an ARRAY" } else { "a" };
            die!(ip, "Not {wanted} reference at List::Util::unpairs() argument {index}")
        };
        for position in 0..2 {
            let element = ip.array_get(pair, position)?;
            ip.push(element);
        }
    }
    Ok(Value::PUSHED)
}

pub fn keys(ip: &mut Interp, args: Args) -> Res<Value> {
    halves(ip, args, 0, "pairkeys")
}

pub fn values(ip: &mut Interp, args: Args) -> Res<Value> {
    halves(ip, args, 1, "pairvalues")
}

fn halves(ip: &mut Interp, args: Args, half: usize, function: &str) -> Res<Value> {
    for index in key_indices(ip, args, function)? {
        let value = ip.take_arg(args, index + half);
        ip.push(value);
    }
    Ok(Value::PUSHED)
}

pub fn grep(ip: &mut Interp, args: Args) -> Res<Value> {
    let count = filter(ip, args, usize::MAX, "pairgrep")?;
    Ok(if args.want == Want::List { Value::PUSHED } else { count })
}

pub fn first(ip: &mut Interp, args: Args) -> Res<Value> {
    let count = filter(ip, args, 1, "pairfirst")?;
    Ok(if args.want == Want::List { Value::PUSHED } else { (count.as_int() == Some(1)).into() })
}

/// Pushes up to `limit` pairs that the block accepts, and gives their number.
fn filter(ip: &mut Interp, args: Args, limit: usize, function: &str) -> Res<Value> {
    let (block, list) = (block_arg(ip, args, function)?, args.skip(1));
    OperandPair::localized(ip, args, &mut |ip, pair| {
        let mut count = 0;
        for index in key_indices(ip, list, function)? {
            if count == limit {
                break;
            }
            pair.bind(&ip.arg(list, index), &ip.arg(list, index + 1));
            let verdict = call(ip, &block, Want::Scalar)?;
            if ip.is_true(&verdict)? {
                let (key, value) = (load_arg(ip, list, index)?, load_arg(ip, list, index + 1)?);
                ip.push(key);
                ip.push(value);
                count += 1;
            }
        }
        Ok(count.into())
    })
}

pub fn map(ip: &mut Interp, args: Args) -> Res<Value> {
    let (block, list, base) = (block_arg(ip, args, "pairmap")?, args.skip(1), ip.height());
    OperandPair::localized(ip, args, &mut |ip, pair| {
        for index in key_indices(ip, list, "pairmap")? {
            pair.bind(&ip.arg(list, index), &ip.arg(list, index + 1));
            call(ip, &block, Want::List)?;
        }
        Ok(super::pushed_or_count(ip, args, base))
    })
}
