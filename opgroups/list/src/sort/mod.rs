//! `sort`. Every way of sorting is stable, and works out an order of positions; the items then move once.

mod extracted;
mod keyed;
mod merge;

use crate::operand_pair::OperandPair;
use alloc::vec::Vec;
use libprt::{
    Args, Code, Interp, Res, Sigil, Value, Want,
    bytecode::{BinaryOp, SortFlags},
    die,
};

/// The positions of the items, in the order in which they belong.
type Order = Vec<u32>;

pub fn sort(ip: &mut Interp, args: Args) -> Res<Value> {
    if args.want != Want::List {
        return Ok(Value::UNDEF);
    }
    if u32::try_from(args.len()).is_err() {
        die!(ip, "Out of memory in sort: the list is too long");
    }
    let (flags, comparator) = (SortFlags::from_bits_retain(args.flags()), ip.take_arg(args, 0));
    let code = if flags.contains(SortFlags::SUB) { Some(comparison_sub(ip, &comparator)?) } else { None };
    let mut items = ip.take_args(args.skip(1 + flags.keys().count()));
    let order = if items.len() < 2 {
        return Ok(ip.push_all(items));
    } else if flags.intersects(SortFlags::BLOCK | SortFlags::SUB) {
        by_program(ip, args, &items, &comparator, code)?
    } else {
        by_operator(ip, &items, flags)?
    };
    Ok(ip.push_all(order.into_iter().map(|at| items[at as usize].take())))
}

fn comparison_sub(ip: &mut Interp, comparator: &Value) -> Res<Code> {
    let found = match comparator.as_str().map(|_| ip.handle_glob(comparator)).transpose()?.flatten() {
        // A name is allowed here even under `strict refs`.
        Some(glob) => glob.make_slot(Sigil::Code),
        None => ip.dereference(comparator, Sigil::Code)?,
    };
    match found.as_code() {
        Some(code) if code.is_defined() || has_autoload(ip, code) => Ok(code.clone()),
        Some(code) if !code.name().bytes().ends_with(b"__ANON__") => {
            die!(ip, "Undefined sort subroutine \"{}\" called", code.name())
        }
        _ => die!(ip, "Undefined subroutine in sort"),
    }
}

fn has_autoload(ip: &mut Interp, code: &Code) -> bool {
    let name = code.name();
    let autoload = name
        .to_text()
        .rsplit_once("::")
        .and_then(|(package, _)| ip.find_glob(&[package, "::AUTOLOAD"].concat())?.code());
    autoload.is_some_and(|autoload| autoload.is_defined())
}

/// Sorts with the sub if there is one, and otherwise with the block.
fn by_program(ip: &mut Interp, args: Args, items: &[Value], block: &Value, code: Option<Code>) -> Res<Order> {
    let takes_arguments = code.as_ref().and_then(Code::prototype).is_some_and(|prototype| prototype.bytes() == b"$$");
    let mut order = Order::new();
    OperandPair::localized(ip, args, &mut |ip, pair| {
        if let Some(by_keys) = extracted::order(ip, args, pair, items)? {
            order = by_keys;
            return Ok(Value::UNDEF);
        }
        order = merge::order(items.len(), &mut |left, right| {
            let (left, right, base) = (&items[left as usize], &items[right as usize], ip.height());
            if takes_arguments {
                ip.push(left.clone());
                ip.push(right.clone());
            } else {
                pair.bind(left, right);
            }
            let verdict = match &code {
                Some(code) => ip.call_pushed(code, base, Want::Scalar)?,
                None => ip.run_block(block)?,
            };
            Ok(ip.int(&verdict)? > 0)
        })?;
        Ok(Value::UNDEF)
    })?;
    Ok(order)
}

/// Sorts by `<=>` or `cmp`.
fn by_operator(ip: &mut Interp, items: &[Value], flags: SortFlags) -> Res<Order> {
    let (is_numeric, is_descending) = (flags.contains(SortFlags::NUMERIC), flags.contains(SortFlags::DESCENDING));
    let mut loaded = Vec::new();
    if !items.iter().all(Value::is_plain) {
        for item in items {
            loaded.push(ip.load(item)?);
        }
    }
    let values = if loaded.is_empty() { items } else { &loaded };
    if !values.iter().any(|value| value.referent().is_some_and(|object| object.class().is_some())) {
        let order = if is_numeric { keyed::by_number } else { keyed::by_string };
        if let Some(order) = order(ip, values, is_descending)? {
            return Ok(order);
        }
    }
    // An object may overload the comparison, and a NaN has no place in any order.
    let op = if is_numeric { BinaryOp::Compare } else { BinaryOp::StrCompare };
    merge::order(values.len(), &mut |left, right| {
        let (left, right) = if is_descending { (right, left) } else { (left, right) };
        let verdict = ip.binary(op, &values[left as usize], &values[right as usize])?;
        Ok(ip.int(&verdict)? > 0)
    })
}
