//! The functions that reduce a list by a built-in operator: `sum`, `product`, `min`, `max` and their kin.

use core::cmp::Ordering;
use libprt::{Args, Interp, Number, Res, Value, bytecode::BinaryOp};

fn is_object(value: &Value) -> bool {
    value.referent().is_some_and(|object| object.class().is_some())
}

pub fn sum(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.is_empty() { Ok(Value::UNDEF) } else { sum0(ip, args) }
}

pub fn sum0(ip: &mut Interp, args: Args) -> Res<Value> {
    match ip.args(args).iter().try_fold(0_i64, |total, value| total.checked_add(value.as_int()?)) {
        Some(total) => Ok(total.into()),
        None => accumulate(ip, args, BinaryOp::Add),
    }
}

pub fn product(ip: &mut Interp, args: Args) -> Res<Value> {
    accumulate(ip, args, BinaryOp::Multiply)
}

fn accumulate(ip: &mut Interp, args: Args, op: BinaryOp) -> Res<Value> {
    let adds = op == BinaryOp::Add;
    let mut total = Number::Int((!adds).into());
    for index in 0..args.len() {
        if is_object(&ip.args(args)[index]) {
            // From the first object on, the operator may be overloaded.
            let start = if index == 0 { ip.take_arg(args, 0) } else { total.into() };
            return (index.max(1)..args.len())
                .try_fold(start, |total, index| ip.binary(op, &total, &ip.arg(args, index)));
        }
        let number = ip.arg_number(args, index)?;
        let exact = match (total, number) {
            (Number::Int(a), Number::Int(b)) if adds => a.checked_add(b),
            (Number::Int(a), Number::Int(b)) => a.checked_mul(b),
            _ => None,
        };
        total = exact.map(Number::Int).unwrap_or_else(|| {
            let (a, b) = (total.to_float(), number.to_float());
            Number::Float(if adds { a + b } else { a * b })
        });
    }
    Ok(total.into())
}

pub fn min(ip: &mut Interp, args: Args) -> Res<Value> {
    extreme_number(ip, args, false)
}

pub fn max(ip: &mut Interp, args: Args) -> Res<Value> {
    extreme_number(ip, args, true)
}

/// Among equals, `min` gives the first and `max` the last. Any number beats a NaN.
fn extreme_number(ip: &mut Interp, args: Args, wants_max: bool) -> Res<Value> {
    let pick =
        |best: i64, value: &Value| value.as_int().map(|next| if wants_max { best.max(next) } else { best.min(next) });
    if let [first, others @ ..] = ip.args(args)
        && let Some(best) = first.as_int().and_then(|first| others.iter().try_fold(first, pick))
    {
        return Ok(best.into());
    }
    if ip.args(args).iter().any(is_object) {
        return (1..args.len()).try_fold(ip.arg(args, 0), |best, index| {
            let next = ip.take_arg(args, index);
            let is_greater = ip.binary(BinaryOp::Gt, &best, &next)?;
            Ok(if ip.is_true(&is_greater)? == wants_max { best } else { next })
        });
    }
    let (mut best, mut best_index) = (f64::NAN, 0);
    for index in 0..args.len() {
        let number = ip.arg_number(args, index)?.to_float();
        if best.is_nan() || if wants_max { number >= best } else { number < best } {
            (best, best_index) = (number, index);
        }
    }
    Ok(ip.take_arg(args, best_index))
}

pub fn minstr(ip: &mut Interp, args: Args) -> Res<Value> {
    extreme_string(ip, args, Ordering::Less)
}

pub fn maxstr(ip: &mut Interp, args: Args) -> Res<Value> {
    extreme_string(ip, args, Ordering::Greater)
}

fn extreme_string(ip: &mut Interp, args: Args, better: Ordering) -> Res<Value> {
    let mut best_index = 0;
    if args.len() > 1 {
        let mut best = ip.arg_str(args, 0)?;
        for index in 1..args.len() {
            let text = ip.arg_str(args, index)?;
            if text.cmp(&best) == better {
                (best, best_index) = (text, index);
            }
        }
    }
    Ok(ip.take_arg(args, best_index))
}
