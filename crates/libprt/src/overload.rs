//! Operator overloading, with the rules for fallback and autogeneration that `perldoc overload` gives.
//!
//! A class's handler for `+` is its method `(+`. The method `((` marks a class that overloads, and the scalar beside
//! the method `()` holds its fallback.

use crate::{Class, Code, Interp, Res, Sigil, Str, Value, class, die, operators};
use prt_bytecode::{BinaryOp, HintBits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fallback {
    /// Only the handlers themselves.
    Never,
    /// Also what can be made from other handlers.
    Generate,
    /// Also the ordinary operator, on the converted operands.
    Always,
}

#[derive(Clone, Copy)]
pub(crate) enum Conversion {
    String,
    Number,
    Truth,
}

/// An operand whose class overloads.
#[derive(Clone, Copy)]
struct Overloaded {
    class: &'static Class,
    fallback: Fallback,
}

#[inline(never)]
fn overloading_of(ip: &mut Interp, value: &Value) -> Res<Option<Overloaded>> {
    match value.referent().and_then(|header| header.class()) {
        Some(class)
            if class.is_fresh()
                && !ip.suspends_overloading
                && let Some(fallback) = class.fallback.get() =>
        {
            Ok(Some(Overloaded { class, fallback }))
        }
        Some(class) if class.may_overload() => inspect(ip, class),
        _ => Ok(None),
    }
}

#[inline(never)]
fn inspect(ip: &mut Interp, class: &'static Class) -> Res<Option<Overloaded>> {
    if ip.suspends_overloading && ip.context().pragmas.hints.bits.contains(HintBits::NO_OVERLOADING) {
        return Ok(None);
    }
    class.refresh();
    if let Some(fallback) = class.fallback.get() {
        return Ok(Some(Overloaded { class, fallback }));
    }
    let classes = class::ancestry(ip, class)?;
    let setting = class::search(ip, &classes, &"()".into())?.map(|glob| glob.scalar().stored().clone());
    if setting.is_none() && class::find_method(ip, class, &"((".into())?.is_none() {
        class.lacks_overloads_at.set(ip.mailbox.generation());
        return Ok(None);
    }
    let fallback = match setting.filter(|setting| !setting.is_undef()) {
        None => Fallback::Generate,
        Some(setting) if setting.truth() == Some(false) => Fallback::Never,
        Some(_) => Fallback::Always,
    };
    class.fallback.set(Some(fallback));
    Ok(Some(Overloaded { class, fallback }))
}

pub(crate) fn is_overloaded(ip: &mut Interp, value: &Value) -> Res<bool> {
    overloading_of(ip, value).map(|found| found.is_some())
}

/// The handler for `operator`, with `suffix` after it.
fn handler(ip: &mut Interp, side: Option<Overloaded>, operator: &str, suffix: &str) -> Res<Option<Code>> {
    let Some(Overloaded { class, .. }) = side else { return Ok(None) };
    let mut name = Str::new(b"(", false);
    name.push_bytes(operator.as_bytes());
    if !suffix.is_empty() {
        name.push_bytes(suffix.as_bytes());
    }
    class::find_method(ip, class, &name)
}

/// The handler for `op` or `op=`, remembered by the class.
fn operator_handler(ip: &mut Interp, side: Option<Overloaded>, op: BinaryOp, is_assignment: bool) -> Res<Option<Code>> {
    let Some(Overloaded { class, .. }) = side else { return Ok(None) };
    let at = op as usize + if is_assignment { BinaryOp::ALL.len() } else { 0 };
    if let Some(known) = class.operators.view().get(at).filter(|known| !known.is_absent()) {
        return Ok(known.as_code().cloned());
    }
    let found = handler(ip, side, op.symbol(), if is_assignment { "=" } else { "" })?;
    class.operators.edit().resize(2 * BinaryOp::ALL.len(), Value::ABSENT);
    class.operators.edit()[at] = found.clone().map(Code::into_thing).into();
    Ok(found)
}

/// The handler that `left op right` or its `op=` calls with the operands in this order, if their classes remember that,
/// and whether it is one for `<=>` or `cmp` that stands in for `op`.
#[inline(always)]
fn known_handler<'a>(
    ip: &Interp,
    [left, right]: [&'a Value; 2],
    op: BinaryOp,
    is_assignment: bool,
) -> Option<(&'a Code, bool)> {
    let class = left.referent()?.class()?;
    let known = class.operators.view();
    let is_outranked = is_assignment && !known.get(op as usize + BinaryOp::ALL.len())?.is_identical(&Value::UNDEF);
    if ip.suspends_overloading || !class.is_fresh() || is_outranked {
        return None;
    }
    let own = known.get(op as usize)?;
    if let Some(code) = own.as_code() {
        return Some((code, false));
    }
    let has_no_rival =
        right.referent().and_then(|header| header.class()).is_none_or(|other| core::ptr::eq(other, class));
    if own.is_absent() || !has_no_rival || class.fallback.get()? == Fallback::Never {
        return None;
    }
    Some((known.get(three_way(op)? as usize)?.as_code()?, true))
}

/// The operator from whose result a comparison can be made.
#[inline(always)]
fn three_way(op: BinaryOp) -> Option<BinaryOp> {
    use BinaryOp::*;
    match op {
        Lt | Gt | Le | Ge | Eq | Ne => Some(Compare),
        StrLt | StrGt | StrLe | StrGe | StrEq | StrNe => Some(StrCompare),
        _ => None,
    }
}

/// The result of `left op right`, or `None` if the ordinary operator applies. `is_assignment` is for `op=`.
pub(crate) fn binary(
    ip: &mut Interp,
    op: BinaryOp,
    left: &Value,
    right: &Value,
    is_assignment: bool,
) -> Res<Option<Value>> {
    let Some((code, is_three_way)) = known_handler(ip, [left, right], op, is_assignment) else {
        return search_and_apply(ip, op, left, right, is_assignment);
    };
    let (code, base) = (code.clone(), ip.height());
    ip.push(left.clone());
    ip.push(right.clone());
    ip.push(if is_assignment { Value::UNDEF } else { Value::FALSE });
    let result = crate::call::call_pushed(ip, &code, base, crate::Want::Scalar)?;
    if is_three_way { compared(ip, op, &result) } else { Ok(Some(result)) }
}

#[inline(always)]
fn compared(ip: &mut Interp, op: BinaryOp, order: &Value) -> Res<Option<Value>> {
    Ok(Some(operators::holds(op, Some(ip.int(order)?.cmp(&0))).into()))
}

/// The side, if it allows autogeneration.
fn generating(side: Option<Overloaded>) -> Option<Overloaded> {
    side.filter(|side| side.fallback != Fallback::Never)
}

/// Tries the left operand's handler for `operator`, and then the right one's with the operands swapped.
fn either(
    ip: &mut Interp,
    sides: [Option<Overloaded>; 2],
    operator: &str,
    args: [&Value; 3],
    name: Option<Value>,
) -> Res<Option<Value>> {
    call_either(ip, args, name, |ip, side| handler(ip, sides[side], operator, ""))
}

#[inline]
fn call_either(
    ip: &mut Interp,
    args: [&Value; 3],
    name: Option<Value>,
    find: impl Fn(&mut Interp, usize) -> Res<Option<Code>>,
) -> Res<Option<Value>> {
    let [left, right, _] = args;
    let (code, args) = match find(ip, 0)? {
        Some(code) => (code, args),
        None => match find(ip, 1)? {
            Some(code) => (code, [right, left, &Value::TRUE]),
            None => return Ok(None),
        },
    };
    let base = ip.height();
    for arg in args {
        ip.push(arg.clone());
    }
    if let Some(name) = name {
        ip.push(name);
    }
    ip.call_pushed(&code, base, crate::Want::Scalar).map(Some)
}

#[inline(never)]
fn search_and_apply(
    ip: &mut Interp,
    op: BinaryOp,
    left: &Value,
    right: &Value,
    is_assignment: bool,
) -> Res<Option<Value>> {
    use BinaryOp::*;
    let sides = [overloading_of(ip, left)?, overloading_of(ip, right)?];
    if sides[0].is_none() && sides[1].is_none() {
        return Ok(None);
    }
    let args = [left, right, if is_assignment { &Value::UNDEF } else { &Value::FALSE }];
    if is_assignment && let Some(code) = operator_handler(ip, sides[0], op, true)? {
        let own = unshared(ip, sides[0], left)?;
        return ip.call(&code, &[own, right.clone(), Value::UNDEF]).map(Some);
    }
    if let Some(result) = call_either(ip, args, None, |ip, side| operator_handler(ip, sides[side], op, false))? {
        return Ok(Some(result));
    }
    if let Some(three_way) = three_way(op)
        && let Some(order) =
            call_either(ip, args, None, |ip, side| operator_handler(ip, generating(sides[side]), three_way, false))?
    {
        return compared(ip, op, &order);
    }
    let symbol: Str = format_args!("{}{}", op.symbol(), if is_assignment { "=" } else { "" }).into();
    if let Some(result) = either(ip, sides, "nomethod", args, Some(symbol.clone().into()))? {
        return Ok(Some(result));
    }
    let converts = |side: &Overloaded| {
        side.fallback == Fallback::Always || (side.fallback == Fallback::Generate && matches!(op, Concat | Repeat))
    };
    if sides.iter().flatten().all(converts) {
        return Ok(None);
    }
    let [left, right] = sides.map(whereabouts);
    die!(ip, "Operation \"{symbol}\": no method found,\n\tleft argument {left},\n\tright argument {right}")
}

fn whereabouts(side: Option<Overloaded>) -> Str {
    side.map_or("has no overloaded magic".into(), |side| {
        format_args!("in overloaded package {}", side.class.name()).into()
    })
}

/// The object for a mutator to change: a copy by its `=` handler if another variable shares it.
fn unshared(ip: &mut Interp, side: Option<Overloaded>, object: &Value) -> Res<Value> {
    // The variable and the operand that was read from it are two owners.
    let is_shared = object.referent().is_some_and(|header| header.count() > 2);
    match handler(ip, side.filter(|_| is_shared), "=", "")? {
        Some(code) => ip.call(&code, &[object.clone(), Value::UNDEF, Value::FALSE]),
        None => Ok(object.clone()),
    }
}

pub(crate) fn call_if_present(ip: &mut Interp, object: &Value, operator: &str, argument: Value) -> Res<Option<Value>> {
    let side = overloading_of(ip, object)?;
    either(ip, [side, None], operator, [object, &argument, &Value::FALSE], None)
}

/// The result of a unary operator or function, or `None` if the ordinary one applies.
pub(crate) fn unary(ip: &mut Interp, operator: &str, operand: &Value) -> Res<Option<Value>> {
    let side @ Some(Overloaded { fallback, .. }) = overloading_of(ip, operand)? else { return Ok(None) };
    if let Some(result) = call_if_present(ip, operand, operator, Value::UNDEF)? {
        return Ok(Some(result));
    }
    let (zero, subtracts) = (Value::from(0), handler(ip, generating(side), "-", "")?.is_some());
    if operator == "neg" && subtracts {
        return binary(ip, BinaryOp::Subtract, &zero, operand, false);
    }
    let compares = handler(ip, side, "<", "")?.is_some() || handler(ip, side, "<=>", "")?.is_some();
    if operator == "abs" && compares && (subtracts || handler(ip, generating(side), "neg", "")?.is_some()) {
        let is_negative = ip.binary(BinaryOp::Lt, operand, &zero).and_then(|answer| ip.is_true(&answer))?;
        return if is_negative { unary(ip, "neg", operand) } else { Ok(Some(operand.clone())) };
    }
    if matches!(operator, "!" | "int") && fallback != Fallback::Never {
        return Ok(None);
    }
    let result = either(ip, [side, None], "nomethod", [operand, &Value::UNDEF, &Value::FALSE], Some(operator.into()))?;
    if result.is_none() && fallback != Fallback::Always {
        die!(ip, "Operation \"{operator}\": no method found, argument {}", whereabouts(side));
    }
    Ok(result)
}

/// The variable's new value after `++` or `--`, or `None` if the ordinary operator applies.
pub(crate) fn step(ip: &mut Interp, operand: &Value, is_up: bool) -> Res<Option<Value>> {
    let side = overloading_of(ip, operand)?;
    if let Some(code) = handler(ip, side, if is_up { "++" } else { "--" }, "")? {
        // The handler may change the object, or assign to `$_[0]`.
        let own = crate::Scalar::new(unshared(ip, side, operand)?);
        ip.call(&code, &[own.clone().into_thing(), Value::UNDEF, Value::FALSE])?;
        return ip.get(&own).map(Some);
    }
    binary(ip, if is_up { BinaryOp::Add } else { BinaryOp::Subtract }, operand, &1.into(), true)
}

/// What the object converts to. Anything else is given back as it is.
#[inline]
pub(crate) fn convert(ip: &mut Interp, value: Value, conversion: Conversion) -> Res<Value> {
    if value.is_reference() { convert_reference(ip, value, conversion) } else { Ok(value) }
}

fn convert_reference(ip: &mut Interp, value: Value, conversion: Conversion) -> Res<Value> {
    let side @ Some(_) = overloading_of(ip, &value)? else { return Ok(value) };
    let operators = match conversion {
        Conversion::String => ["\"\"", "0+", "bool"],
        Conversion::Number => ["0+", "\"\"", "bool"],
        Conversion::Truth => ["bool", "0+", "\"\""],
    };
    let attempts =
        [(side, operators[0]), (generating(side), operators[1]), (generating(side), operators[2]), (side, "nomethod")];
    for (side, operator) in attempts {
        let name = (operator == "nomethod").then(|| operators[0].into());
        if let Some(result) = either(ip, [side, None], operator, [&value, &Value::UNDEF, &Value::FALSE], name)? {
            ip.check_depth()?;
            return if result.is_identical(&value) { Ok(result) } else { convert(ip, result, conversion) };
        }
    }
    Ok(value)
}

/// What `@{}` and its kin give for an object that overloads them, and otherwise the value itself.
pub(crate) fn dereference(ip: &mut Interp, mut value: Value, sigil: Sigil) -> Res<Value> {
    let operator = ["${}", "@{}", "%{}", "&{}", "*{}"][sigil as usize];
    while ip.overloads_deref
        && let Some(result) = call_if_present(ip, &value, operator, Value::UNDEF)?
    {
        if result.header().is_none() {
            die!(ip, "Overloaded dereference did not return a reference");
        }
        if result.is_identical(&value) {
            break;
        }
        value = result;
    }
    Ok(value)
}
