//! List::Util.

mod blocks;
mod pairs;
mod select;
mod totals;
mod zip;

use libprt::{Args, Code, Interp, NativeSub, OpFn, Res, Value, Want, die};

const fn sub(name: &'static str, prototype: &'static str, run: OpFn) -> NativeSub {
    NativeSub::new(name, run).prototype(prototype)
}

pub const SUBS: &[NativeSub] = &[
    sub("List::Util::reduce", "&@", blocks::reduce),
    sub("List::Util::reductions", "&@", blocks::reductions),
    sub("List::Util::first", "&@", blocks::first).aliasing(),
    sub("List::Util::any", "&@", blocks::any).aliasing(),
    sub("List::Util::all", "&@", blocks::all).aliasing(),
    sub("List::Util::none", "&@", blocks::none).aliasing(),
    sub("List::Util::notall", "&@", blocks::notall).aliasing(),
    sub("List::Util::min", "@", totals::min),
    sub("List::Util::max", "@", totals::max),
    sub("List::Util::minstr", "@", totals::minstr),
    sub("List::Util::maxstr", "@", totals::maxstr),
    sub("List::Util::sum", "@", totals::sum),
    sub("List::Util::sum0", "@", totals::sum0),
    sub("List::Util::product", "@", totals::product),
    sub("List::Util::pairs", "@", pairs::pairs),
    sub("List::Util::unpairs", "@", pairs::unpairs),
    sub("List::Util::pairkeys", "@", pairs::keys),
    sub("List::Util::pairvalues", "@", pairs::values),
    sub("List::Util::pairgrep", "&@", pairs::grep).aliasing(),
    sub("List::Util::pairfirst", "&@", pairs::first).aliasing(),
    sub("List::Util::pairmap", "&@", pairs::map).aliasing(),
    sub("List::Util::shuffle", "@", select::shuffle),
    sub("List::Util::sample", "$@", select::sample),
    sub("List::Util::uniq", "@", select::uniq),
    sub("List::Util::uniqint", "@", select::uniqint),
    sub("List::Util::uniqnum", "@", select::uniqnum),
    sub("List::Util::uniqstr", "@", select::uniqstr),
    sub("List::Util::head", "$@", select::head),
    sub("List::Util::tail", "$@", select::tail),
    NativeSub::new("List::Util::zip", zip::zip),
    NativeSub::new("List::Util::zip_longest", zip::zip),
    NativeSub::new("List::Util::zip_shortest", zip::zip_shortest),
    NativeSub::new("List::Util::mesh", zip::mesh),
    NativeSub::new("List::Util::mesh_longest", zip::mesh),
    NativeSub::new("List::Util::mesh_shortest", zip::mesh_shortest),
];

struct Block {
    code: Code,
    /// As in perl, a block sees the `@_` of the sub around it. Only one that looks pays for that.
    shares_arguments: bool,
}

/// The sub that is the first argument of `function`.
fn block_arg(ip: &mut Interp, args: Args, function: &str) -> Res<Block> {
    let value = ip.load(&ip.arg(args, 0))?;
    let code = match value.as_code() {
        Some(code) => Some(code.clone()),
        None if value.referent().is_some_and(|header| header.class().is_some()) => {
            ip.dereference(&value, libprt::Sigil::Code)?.as_code().cloned()
        }
        None => value.as_glob().and_then(|glob| glob.code()),
    };
    match code {
        Some(code) if code.is_defined() => Ok(Block { shares_arguments: ip.uses_arguments(&code)?, code }),
        Some(_) => die!(ip, "Undefined subroutine in {function}"),
        None => die!(ip, "Not a subroutine reference"),
    }
}

/// Calls a block without arguments.
#[inline(always)]
fn call(ip: &mut Interp, block: &Block, want: Want) -> Res<Value> {
    if block.shares_arguments {
        ip.call_sharing_arguments(&block.code, want)
    } else {
        ip.call_pushed(&block.code, ip.height(), want)
    }
}

/// The plain value of an argument that may be an alias.
fn load_arg(ip: &mut Interp, args: Args, index: usize) -> Res<Value> {
    ip.load(&ip.arg(args, index))
}

/// What to return for the values that were pushed above `base`: outside list context, how many there are.
fn pushed_or_count(ip: &Interp, args: Args, base: usize) -> Value {
    if args.want == Want::List { Value::PUSHED } else { (ip.height() - base).into() }
}
