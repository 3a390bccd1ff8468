//! The run-time half of `\$x = \$y` (perlref, "Assigning to References"). The compiler rebinds named variables itself.

use alloc::vec::Vec;
use libprt::{Args, Interp, Res, Scalar, ScalarMagic, Sigil, Value, die};

fn check(ip: &mut Interp, value: &Value, sigil: Sigil) -> Res<()> {
    let (fits, wanted) = match sigil {
        _ if !value.is_reference() => (false, "a"),
        Sigil::Array => (value.as_array().is_some(), "an ARRAY"),
        Sigil::Hash => (value.as_hash().is_some(), "a HASH"),
        Sigil::Code => (value.as_code().is_some(), "a CODE"),
        _ => (!matches!(value.type_name(), Some("ARRAY" | "HASH" | "CODE" | "IO" | "FORMAT" | "OBJECT")), "a SCALAR"),
    };
    if !fits {
        die!(ip, "Assigned value is not {wanted} reference");
    }
    Ok(())
}

/// Gives its argument, which must refer to a variable with the sigil in the flags.
pub fn check_referent(ip: &mut Interp, args: Args) -> Res<Value> {
    let value = ip.take_arg(args, 0);
    check(ip, &value, Sigil::from_id(args.flags() as u16)).map(|()| value)
}

fn scalar_behind(ip: &mut Interp, reference: &Value) -> Res<Value> {
    check(ip, reference, Sigil::Scalar)?;
    ip.dereference(reference, Sigil::Scalar)
}

/// `\$h{key}` as the target of an assignment.
struct ElementTarget {
    container: Value,
    key: Value,
}

impl ScalarMagic for ElementTarget {
    fn get(&self, ip: &mut Interp) -> Res<Value> {
        ip.alias_element(&self.container, &self.key, libprt::bytecode::Missing::Create).map(Value::into_reference)
    }

    fn set(&self, ip: &mut Interp, value: Value) -> Res<()> {
        let variable = scalar_behind(ip, &value)?;
        ip.exchange_element(&self.container, &self.key, variable).map(drop)
    }
}

/// Pushes a target for each key of the container.
pub fn element_targets(ip: &mut Interp, args: Args) -> Res<Value> {
    let container = ip.arg(args, 0);
    for index in 1..args.len() {
        let target = ElementTarget { container: container.clone(), key: ip.take_arg(args, index) };
        ip.push(Scalar::magical(target).into_thing());
    }
    Ok(Value::PUSHED)
}

/// `\(@array) = LIST`
pub fn alias_elements(ip: &mut Interp, args: Args) -> Res<Value> {
    let (target, references) = (ip.arg(args, 0), ip.take_args(args.skip(1)));
    let variables = references.iter().map(|reference| scalar_behind(ip, reference)).collect::<Res<Vec<_>>>()?;
    ip.fill(&target, 0..0)?;
    for (at, variable) in variables.into_iter().enumerate() {
        ip.exchange_element(&target, &at.into(), variable)?;
    }
    Ok(Value::UNDEF)
}
