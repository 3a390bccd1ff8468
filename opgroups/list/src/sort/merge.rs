//! A stable merge sort for comparisons that run Perl: they are costly, may die, and need not be consistent.
//!
//! Whatever the comparison answers, the result holds each position once.

use super::Order;
use libprt::Res;

/// Whether the item at the first position belongs after the one at the second.
type IsAfter<'a> = &'a mut dyn FnMut(u32, u32) -> Res<bool>;

/// Sorts `len` items, of which there are at least two. Those that are in order or in reverse take `len` comparisons.
pub fn order(len: usize, is_after: IsAfter) -> Res<Order> {
    let mut order: Order = (0..len as u32).collect();
    let (is_falling, mut run) = (is_after(0, 1)?, 2);
    while run < len && is_after(run as u32 - 1, run as u32)? == is_falling {
        run += 1;
    }
    if is_falling {
        order[..run].reverse();
    }
    sort(&mut order, run, &mut Order::new(), is_after)?;
    Ok(order)
}

/// The first `sorted` positions are already in order.
fn sort(positions: &mut [u32], sorted: usize, spare: &mut Order, is_after: IsAfter) -> Res<()> {
    if positions.len() <= sorted.max(1) {
        return Ok(());
    }
    let middle = sorted.max(positions.len() / 2);
    sort(&mut positions[..middle], sorted, spare, is_after)?;
    sort(&mut positions[middle..], 0, spare, is_after)?;
    spare.clear();
    spare.extend_from_slice(&positions[..middle]);
    let (mut left, mut right) = (0, middle);
    while let (Some(&first), Some(&second)) = (spare.get(left), positions.get(right)) {
        let takes_second = is_after(first, second)?;
        positions[left + right - middle] = if takes_second { second } else { first };
        left += usize::from(!takes_second);
        right += usize::from(takes_second);
    }
    positions[left + right - middle..right].copy_from_slice(&spare[left..]);
    Ok(())
}
