//! The native half of Devel::Peek: it takes reference counts before any Perl code can add to them.

use libprt::{Args, Hash, Interp, Key, NativeSub, Res, Str, Value, die};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Devel::Peek::Dump", dump).prototype("+;$").aliasing(),
    // The argument is one reference, and its copy here another.
    NativeSub::new("Devel::Peek::SvREFCNT", |ip, args| {
        Ok(ip.arg(args, 0).header().map(|header| header.count() - 2).into())
    })
    .prototype("\\[$@%&*]"),
];

/// How many elements are shown, and how many levels, unless the caller says.
const DEFAULT_LIMIT: i64 = 4;

fn dump(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.is_empty() {
        die!(ip, "Not enough arguments for Devel::Peek::Dump");
    }
    let limit = if args.len() > 1 { ip.arg_int(args, 1)?.clamp(0, 100) } else { DEFAULT_LIMIT };
    let (subject, counts) = (ip.take_arg(args, 0), Hash::new());
    note_counts(ip, &subject, limit as usize, limit as usize + 1, &counts)?;
    let subject = subject.as_cell().cloned().unwrap_or_else(|| libprt::Scalar::new(subject.clone()));
    let Some(print) = ip.glob("Devel::Peek::_print").code() else { die!(ip, "Devel::Peek is not loaded") };
    ip.call(&print, &[subject.into_reference(), limit.into(), counts.into_reference()]).map(|_| Value::PUSHED)
}

/// Enters the count of what `value` holds by its address, and of what is inside that. `value` itself does not count.
fn note_counts(ip: &mut Interp, value: &Value, limit: usize, depth: usize, counts: &Hash) -> Res<()> {
    let (Some(header), Some(below)) = (value.header(), depth.checked_sub(1)) else { return Ok(()) };
    let address = Str::from(format_args!("{}", header.address())).into();
    if counts.stored(&address).is_some() {
        return Ok(());
    }
    counts.insert(&address, (header.count() - 1).max(1).into());
    if let Some(array) = value.as_array() {
        for element in (0..limit).filter_map(|index| array.stored(index)) {
            note_counts(ip, &element, limit, below, counts)?;
        }
    } else if let Some(hash) = value.as_hash().filter(|hash| hash.magic().is_none()) {
        for key in ip.hash_keys(hash)?.iter().take(limit).filter_map(Key::view) {
            note_counts(ip, &hash.stored(key).unwrap_or_default(), limit, below, counts)?;
        }
    } else if let Some(cell) = value.as_either().filter(|cell: &&libprt::Scalar| cell.magic().is_none()) {
        let content = ip.get(cell)?;
        note_counts(ip, &content, limit, depth, counts)?;
    }
    Ok(())
}
