//! Finds the kept trees of a sub or of the program.

use alloc::{rc::Rc, string::String};
use core::cell::RefCell;
use libprt::{Context, Interp, NativeSub, Res, Unit, Value, die};
use prt_syntax::{
    kept::Kept,
    tree::{GlobId, Site},
};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("B::_tree_identity", |ip, args| Ok(identity(&ip.arg(args, 0)))),
    NativeSub::new("B::_keep_trees", |ip, _| keep(ip).map(|()| Value::UNDEF)),
    NativeSub::new("B::_stop", |ip, _| Err(ip.stop_after_compiling())),
];

/// Has whatever is compiled from now on keep its trees.
pub fn keep(ip: &mut Interp) -> Res<()> {
    ip.keeps_trees = true;
    Ok(())
}

/// The trees of one unit, with the tables that they refer to.
#[derive(Clone, Copy)]
pub struct Trees<'a> {
    pub kept: &'a Kept,
    pub unit: &'a Unit,
}

impl<'a> Trees<'a> {
    pub fn glob_name(self, glob: GlobId) -> &'a str {
        self.kept.glob_names.get(glob.0 as usize).map_or("", String::as_str)
    }

    pub fn context(self, site: Site) -> Option<Rc<Context>> {
        self.unit.context(site.context.0)
    }
}

/// Calls `show` with the trees around `code` and its id among them, or for undef, with the program's.
pub fn with_trees<T>(
    ip: &mut Interp,
    code: &Value,
    show: impl FnOnce(&mut Interp, Trees, Option<u32>) -> Res<T>,
) -> Res<T> {
    let (unit, position, name) = match code.as_code() {
        None if code.is_undef() => (ip.inspected_program.clone(), None, "The main program".into()),
        None => die!(ip, "Not a CODE reference"),
        Some(code) => match code.place_in_unit() {
            Some((unit, position)) => (Some(unit), Some(position), code.name()),
            None if code.is_defined() => die!(ip, "{} has no op tree, since it is native or a constant", code.name()),
            None => die!(ip, "{} has no op tree, since it is not defined", code.name()),
        },
    };
    let trees = unit.as_ref().map(|unit| unit.trees.get()).unwrap_or_default();
    let (Some(unit), Some(kept)) = (unit, trees.as_native::<RefCell<Kept>>().map(RefCell::borrow)) else {
        die!(ip, "{name} has no op tree, since it comes from an image or was compiled before \"use B::Deparse\"")
    };
    if position.is_none() && kept.main.is_none() {
        die!(ip, "The main program has no op tree until it is compiled: ask in a CHECK block or later");
    }
    let id = position.and_then(|position| kept.sub_ids.get(position).copied());
    show(ip, Trees { kept: &kept, unit: &unit }, id)
}

/// What tells one kept tree from another, or undef if `code` has none. Closures of one sub share theirs.
fn identity(code: &Value) -> Value {
    let place = code.as_code().and_then(|code| code.place_in_unit()).filter(|(unit, _)| !unit.trees.get().is_undef());
    place.map(|(unit, position)| libprt::Str::from(format_args!("{} {position}", Rc::as_ptr(&unit).addr()))).into()
}
