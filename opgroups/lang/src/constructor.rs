//! The `new` that every class gets: it fills the fields, and then runs the `ADJUST` blocks.

use crate::class::{Definition, Fallback, Field};
use alloc::{rc::Rc, string::String, vec::Vec};
use libprt::{Args, Interp, NativeSub, Res, Sigil, Str, Value, Want, die};

pub static NEW: NativeSub = NativeSub::new("new", new);

/// The constructor's arguments that no field has taken yet.
struct Parameters(Vec<(Str, Value)>);

impl Parameters {
    /// Of several with one name, the last counts.
    fn take(&mut self, name: &Str) -> Option<Value> {
        self.0.extract_if(.., |(given, _)| given == name).last().map(|(_, value)| value)
    }
}

fn new(ip: &mut Interp, args: Args) -> Res<Value> {
    let Some(definition) = args.cache().get().as_native::<Rc<Definition>>().cloned() else { die!(ip, "Not a class") };
    let (name, lineage) = (definition.class.name(), definition.lineage());
    if let Some(open) = lineage.iter().find(|class| !class.is_sealed.get()) {
        die!(ip, "Cannot create an object of incomplete class \"{}\"", open.class.name());
    }
    if args.len().is_multiple_of(2) && !args.is_empty() {
        let place = ip.place();
        ip.warn_with(
            Str::from(format_args!("Odd number of arguments passed to \"{name}\" constructor{place}")).into(),
        )?;
    }
    let pairs = (1..args.len()).step_by(2).map(|at| Ok((ip.arg_str(args, at)?, ip.take_arg(args, at + 1))));
    let mut parameters = Parameters(pairs.collect::<Res<_>>()?);

    let fields: Vec<Rc<Field>> = lineage.iter().flat_map(|class| class.fields.borrow().clone()).collect();
    let variables: Vec<_> = fields.iter().map(|field| Value::new_variable(field.sigil)).collect();
    let object = Value::new_instance(variables.clone());
    ip.bless(&object, definition.class);
    for (field, variable) in fields.iter().zip(&variables) {
        let given = field.parameter.as_ref().and_then(|name| parameters.take(name));
        if let (Some(missing), None, None) = (&field.parameter, &given, &field.default) {
            die!(ip, "Required parameter '{missing}' is missing for \"{name}\" constructor");
        }
        initialize(ip, &object, field, variable, given)?;
    }
    drop(variables);
    for block in lineage.iter().flat_map(|class| class.adjusts.borrow().clone()) {
        let base = ip.height();
        ip.push(object.clone());
        ip.call_pushed(&block, base, Want::Void)?;
    }
    if !parameters.0.is_empty() {
        let mut names: Vec<String> = parameters.0.iter().map(|(name, _)| name.to_text().into()).collect();
        names.sort_unstable();
        names.dedup();
        die!(ip, "Unrecognized parameters for \"{name}\" constructor: {}", names.join(", "));
    }
    Ok(object)
}

fn initialize(ip: &mut Interp, object: &Value, field: &Field, variable: &Value, given: Option<Value>) -> Res<()> {
    let given = match (given, &field.default) {
        (Some(value), Some((_, Fallback::Undefined))) if value.is_undef() => None,
        (Some(value), Some((_, Fallback::False))) => ip.is_true(&value)?.then_some(value),
        (given, _) => given,
    };
    let base = ip.height();
    match (given, &field.default) {
        (Some(value), _) => ip.push(value),
        (None, Some((default, _))) => match default.as_code() {
            Some(method) => {
                ip.push(object.clone());
                let want = if field.sigil == Sigil::Scalar { Want::Scalar } else { Want::List };
                let result = ip.call_pushed(method, base, want)?;
                ip.push_all((want == Want::Scalar).then_some(result));
            }
            None => ip.push(default.clone()),
        },
        (None, None) => return Ok(()),
    }
    match variable.as_cell() {
        Some(cell) => {
            let value = ip.pushed_since(base).first_mut().map(Value::take).unwrap_or_default();
            ip.set(cell, value)?;
        }
        None => ip.fill(variable, base..ip.height())?,
    }
    ip.truncate(base);
    Ok(())
}
