//! `reset`: lets a package's `m??` match again, or clears its variables by their first letter.

use crate::site::Shared;
use alloc::vec::Vec;
use libprt::{Args, Flags, Glob, Interp, Res, Value};

pub fn reset(ip: &mut Interp, args: Args) -> Res<Value> {
    let package = ip.context().package;
    if args.is_empty() {
        Shared::of(ip).spent.borrow_mut().retain(|(owner, is_spent)| {
            is_spent.set(owner.name() != package.name());
            is_spent.get()
        });
        return Ok(Value::TRUE);
    }
    let letters = ip.arg_str(args, 0)?;
    let stash = ip.glob(&alloc::format!("{}::", package.name())).hash();
    for key in ip.hash_keys(&stash)? {
        let name = ip.string(&key)?;
        if name.bytes().first().is_some_and(|&first| lists(letters.bytes(), first)) && !name.bytes().ends_with(b"::") {
            let glob = package.glob(ip, &name.to_text());
            clear(ip, &glob)?;
        }
    }
    Ok(Value::TRUE)
}

/// Whether `letters`, which may hold ranges such as `a-z`, include `wanted`.
fn lists(letters: &[u8], wanted: u8) -> bool {
    let in_range = |three: &[u8]| three[1] == b'-' && (three[0]..=three[2]).contains(&wanted);
    letters.contains(&wanted) || letters.windows(3).any(in_range)
}

fn clear(ip: &mut Interp, glob: &Glob) -> Res<()> {
    let (scalar, array, hash) = (glob.scalar(), glob.array(), glob.hash());
    if !scalar.has(Flags::READ_ONLY) {
        ip.set(&scalar, Value::UNDEF)?;
    }
    match array.magic() {
        Some(magic) => magic.clear(ip, 0)?,
        None => drop(ip.array_splice(&array, 0, usize::MAX, Vec::new())?),
    }
    ip.hash_keys(&hash)?.iter().try_for_each(|key| ip.hash_delete(&hash, key).map(drop))
}
