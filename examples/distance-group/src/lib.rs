//! An op group from outside prt: the native half of `Text::Distance`. docs/writing-a-group.md walks through it.
#![no_std]

extern crate alloc;

use alloc::vec::Vec;
use libprt::{Args, Interp, NativeModule, NativeSub, OpGroup, Res, Value, die};

pub static GROUP: OpGroup = OpGroup::outside(&[NativeModule {
    name: "Text::Distance",
    subs: &[NativeSub::new("Text::Distance::distance", distance).prototype("$$")],
    boot: |_| Ok(()),
}]);

/// How many characters must be inserted, deleted or replaced to turn one string into the other.
fn distance(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.len() != 2 {
        die!(ip, "Usage: Text::Distance::distance(from, to)");
    }
    // Reading an argument can run Perl, such as an overloaded `""`, which can die.
    let (from, to) = (ip.arg_str(args, 0)?, ip.arg_str(args, 1)?);
    let to: Vec<char> = to.to_text().chars().collect();
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for (done, ours) in from.to_text().chars().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], done + 1);
        for (at, &theirs) in to.iter().enumerate() {
            let cost = (diagonal + usize::from(ours != theirs)).min(row[at].min(row[at + 1]) + 1);
            diagonal = core::mem::replace(&mut row[at + 1], cost);
        }
    }
    Ok(row[to.len()].into())
}
