//! Clone: a deep copy that keeps sharing, blessing, ties and weakness. Subs, globs, handles and patterns are shared.

use crate::contents;
use alloc::vec::Vec;
use hashbrown::HashMap;
use libprt::{Args, Array, Hash, Interp, NativeSub, Res, Scalar, Value, die};

pub const SUBS: &[NativeSub] = &[NativeSub::new("Clone::clone", clone).prototype("$;$")];

#[derive(Default)]
struct Copier {
    /// By an original's address, itself and its copy.
    copies: HashMap<usize, (Value, Value)>,
    /// The originals whose copies are still empty, and how many more levels are to be copied.
    unfilled: Vec<(Value, Value, i64)>,
    weak: Vec<Scalar>,
}

fn clone(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.is_empty() {
        die!(ip, "Usage: Clone::clone(self, depth=-1)");
    }
    let depth = if args.len() > 1 { ip.arg_int(args, 1)? } else { -1 };
    let mut copier = Copier::default();
    let original = ip.arg(args, 0);
    let copy = copier.copy(ip, &original, depth);
    while let Some((original, copy, depth)) = copier.unfilled.pop() {
        copier.fill(ip, &original, &copy, depth)?;
    }
    copier.weak.iter().for_each(|cell| cell.set_weak(true));
    Ok(copy)
}

impl Copier {
    /// The copy of a value, or of the cell that an element is. Its content comes later, so no depth needs recursion.
    fn copy(&mut self, ip: &mut Interp, original: &Value, depth: i64) -> Value {
        let Some(header) = original.header().filter(|_| depth != 0) else { return original.clone() };
        let thing = original.clone().into_thing();
        let copy = match self.copies.get(&header.address()) {
            Some((_, copy)) => copy.clone(),
            None => {
                let copy = match thing.type_name() {
                    _ if thing.as_cell().is_some() => Scalar::new(Value::UNDEF).into_thing(),
                    Some("ARRAY") => Array::new().into_thing(),
                    Some("HASH") => Hash::new().into_thing(),
                    _ => return original.clone(),
                };
                header.class().inspect(|class| ip.bless(&copy.clone().into_reference(), class));
                self.copies.insert(header.address(), (thing.clone(), copy.clone()));
                self.unfilled.push((thing, copy.clone(), depth));
                copy
            }
        };
        if original.is_reference() { copy.into_reference() } else { copy }
    }

    fn fill(&mut self, ip: &mut Interp, original: &Value, copy: &Value, depth: i64) -> Res<()> {
        let below = depth.saturating_sub(1);
        if let Some(object) = contents::tied_object(original) {
            let object = self.copy(ip, &object, -1);
            contents::tie(ip, copy, object)?;
        } else if let (Some(from), Some(to)) = (original.as_array(), copy.as_array()) {
            for index in 0..ip.array_len(from)? {
                let element = contents::element(ip, from, index)?;
                to.push_stored(self.copy(ip, &element, below));
            }
        } else if let (Some(from), Some(to)) = (original.as_hash(), copy.as_hash()) {
            for (key, value) in contents::entries(ip, from)? {
                to.insert(&key.describe().into(), self.copy(ip, &value, below));
            }
        } else if let (Some(from), Some(to)) = (original.as_cell(), copy.as_cell()) {
            let value = ip.get(from)?;
            let value = self.copy(ip, &value, depth);
            ip.set(to, value)?;
            self.weak.extend(from.is_weak().then(|| to.clone()));
        }
        Ok(())
    }
}
