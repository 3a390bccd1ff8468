//! The functions that run a block for each item: `reduce`, `first`, `any` and their kin.

use super::{block_arg, call, load_arg};
use crate::operand_pair::OperandPair;
use libprt::{Args, Interp, Res, Value, Want};

pub fn reduce(ip: &mut Interp, args: Args) -> Res<Value> {
    fold(ip, args, false)
}

pub fn reductions(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.len() > 1 {
        let last = fold(ip, args, true)?;
        ip.push(last);
    }
    Ok(Value::PUSHED)
}

fn fold(ip: &mut Interp, args: Args, pushes_steps: bool) -> Res<Value> {
    let block = block_arg(ip, args, if pushes_steps { "reductions" } else { "reduce" })?;
    OperandPair::localized(ip, args, &mut |ip, pair| {
        let mut total = ip.take_arg(args, 1);
        for index in 2..args.len() {
            if pushes_steps {
                ip.push(total.clone());
            }
            // `$a` becomes the only owner, so that the block can append to it in place.
            pair.bind(&total.take(), &ip.take_arg(args, index));
            total = call(ip, &block, Want::Scalar)?;
        }
        Ok(total)
    })
}

/// The index of the first argument for which the block's truth is `wanted`.
fn find(ip: &mut Interp, args: Args, wanted: bool, function: &str) -> Res<Option<usize>> {
    let (block, topic) = (block_arg(ip, args, function)?, ip.topic().clone());
    ip.scoped(|ip| {
        ip.save_scalar(&topic);
        for index in 1..args.len() {
            topic.bind_scalar(&ip.args(args)[index]);
            let verdict = call(ip, &block, Want::Scalar)?;
            if ip.is_true(&verdict)? == wanted {
                return Ok(Some(index));
            }
        }
        Ok(None)
    })
}

pub fn first(ip: &mut Interp, args: Args) -> Res<Value> {
    find(ip, args, true, "first")?.map_or(Ok(Value::UNDEF), |index| load_arg(ip, args, index))
}

pub fn any(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(find(ip, args, true, "any")?.is_some().into())
}

pub fn none(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(find(ip, args, true, "none")?.is_none().into())
}

pub fn all(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(find(ip, args, false, "all")?.is_none().into())
}

pub fn notall(ip: &mut Interp, args: Args) -> Res<Value> {
    Ok(find(ip, args, false, "notall")?.is_some().into())
}
