//! Sorts by the keys that the compiler found in a comparison block, computing each once for an item.
//!
//! A later key is computed only for items that tie on all the earlier ones, as the block itself would.

use super::{Order, keyed};
use crate::operand_pair::OperandPair;
use alloc::{vec, vec::Vec};
use libprt::{
    Args, Interp, Res, Value,
    bytecode::{BinaryOp, SortFlags},
};

/// `None` if the block has no keys, or one of them is such that comparing it would warn or call an overload.
pub fn order(ip: &mut Interp, args: Args, pair: &OperandPair, items: &[Value]) -> Res<Option<Order>> {
    let kinds: Vec<SortFlags> = SortFlags::from_bits_retain(args.flags()).keys().collect();
    if kinds.is_empty() {
        return Ok(None);
    }
    let (mut order, mut keys): (Order, _) = ((0..items.len() as u32).collect(), Vec::new());
    let mut unsorted = vec![(0..items.len(), 0)];
    while let Some((range, level)) = unsorted.pop() {
        let (block, is_numeric) = (ip.arg(args, 1 + level), kinds[level].contains(SortFlags::NUMERIC));
        keys.clear();
        for &position in &order[range.clone()] {
            pair.bind_first(&items[position as usize]);
            let key = ip.run_block(&block)?;
            if !(key.is_numeric() || key.as_str().is_some() && (!is_numeric || key.looks_like_number())) {
                return Ok(None);
            }
            keys.push(key);
        }
        let sort = if is_numeric { keyed::by_number } else { keyed::by_string };
        let Some(ranks) = sort(ip, &keys, kinds[level].contains(SortFlags::DESCENDING))? else { return Ok(None) };
        let sorted: Order = ranks.iter().map(|&rank| order[range.start + rank as usize]).collect();
        order[range.clone()].copy_from_slice(&sorted);
        if level + 1 == kinds.len() {
            continue;
        }
        let (equals, mut start) = (if is_numeric { BinaryOp::Eq } else { BinaryOp::StrEq }, 0);
        for end in 1..=ranks.len() {
            if end == ranks.len()
                || ip.binary(equals, &keys[ranks[start] as usize], &keys[ranks[end] as usize])?.truth() != Some(true)
            {
                unsorted.extend((end - start > 1).then_some((range.start + start..range.start + end, level + 1)));
                start = end;
            }
        }
    }
    Ok(Some(order))
}
