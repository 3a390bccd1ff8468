//! The numeric functions of perlfunc.

use crate::{Args, Interp, Number, Op, Res, Str, Value, clib, overload};

/// The function `op` of a number, unless it is undefined there or `op` is no such function.
#[inline(always)]
pub(crate) fn quick(op: Op, number: Number) -> Option<Value> {
    let x = number.to_float();
    Some(match (op, number) {
        (Op::Abs, Number::Int(integer)) => integer.unsigned_abs().into(),
        (Op::Abs, Number::Float(_)) => x.abs().into(),
        (Op::Int, Number::Float(_)) if x.abs() < i64::MAX as f64 => (x as i64).into(),
        (Op::Int, Number::Float(_)) if (0.0..u64::MAX as f64).contains(&x) => (x as u64).into(),
        (Op::Abs | Op::Int, _) => number.into(),
        (Op::Sqrt, _) if x >= 0.0 || x.is_nan() => clib::sqrt(x).into(),
        (Op::Log, _) if x > 0.0 || x.is_nan() => clib::log(x).into(),
        (Op::Sin, _) => clib::sin(x).into(),
        (Op::Cos, _) => clib::cos(x).into(),
        (Op::Exp, _) => clib::exp(x).into(),
        _ => return None,
    })
}

#[inline(never)]
pub(super) fn function(ip: &mut Interp, args: Args, op: Op) -> Res<Value> {
    let operand = ip.arg(args, 0);
    if let Some(result) = overload::unary(ip, op.name(), &operand)? {
        return Ok(result);
    }
    let number = ip.number(&operand)?;
    quick(op, number).ok_or_else(|| ip.die(format_args!("Can't take {} of {}", op.name(), Str::from(number))))
}

pub(super) fn atan2(ip: &mut Interp, args: Args) -> Res<Value> {
    if let Some(result) = ip.overloaded(&ip.arg(args, 0), "atan2", ip.arg(args, 1))? {
        return Ok(result);
    }
    Ok(clib::atan2(ip.arg_number(args, 0)?.to_float(), ip.arg_number(args, 1)?.to_float()).into())
}

/// The state of POSIX's `drand48` after seeding. Programs rely on that generator's sequence for a given seed.
fn seeded(seed: u64) -> u64 {
    u64::from(seed as u32) << 16 | 0x330E
}

/// A seed that differs between processes, forked ones included, and between calls.
fn fresh_seed(ip: &Interp) -> u64 {
    let mixed = clib::hash_seed() ^ clib::process_id() ^ ip.random_state.unwrap_or(0);
    mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32
}

impl Interp {
    /// The next number of `rand`'s sequence, from 0 up to 1.
    pub fn random(&mut self) -> f64 {
        let state = self.random_state.unwrap_or_else(|| seeded(fresh_seed(self)));
        let next = state.wrapping_mul(0x5_DEEC_E66D).wrapping_add(0xB) & ((1 << 48) - 1);
        self.random_state = Some(next);
        next as f64 / (1u64 << 48) as f64
    }
}

pub(super) fn rand(ip: &mut Interp, args: Args) -> Res<Value> {
    let limit = if args.is_empty() { 0.0 } else { ip.arg_number(args, 0)?.to_float() };
    Ok((ip.random() * if limit == 0.0 { 1.0 } else { limit }).into())
}

pub(super) fn srand(ip: &mut Interp, args: Args) -> Res<Value> {
    let given = Some(ip.arg(args, 0)).filter(|seed| !seed.is_undef()).map(|seed| ip.number(&seed)).transpose()?;
    if given.is_some_and(|seed| seed.to_float().abs() > u64::MAX as f64) {
        ip.warn(crate::Warning::Overflow, format_args!("Integer overflow in srand"))?;
    }
    let seed = given.map_or_else(
        || fresh_seed(ip),
        |seed| if seed.to_float() < 0.0 { seed.to_int().unsigned_abs() } else { seed.to_uint() },
    );
    ip.random_state = Some(seeded(seed));
    Ok(if seed == 0 { "0 but true".into() } else { seed.into() })
}
