//! Data::Dumper: reads a dumper object's settings, and writes one statement for each of its values.

mod literal;
mod walk;

use alloc::{format, vec::Vec};
use libprt::{Args, Array, Hash, Interp, NativeSub, Res, Str, Value, Want, die};
use walk::{Dumper, Seen};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Data::Dumper::_dump_all", dump_all),
    NativeSub::new("Data::Dumper::qquote", |ip, args| {
        let mut out = Str::EMPTY;
        literal::double_quoted(&mut out, &ip.arg_str(args, 0)?, true);
        Ok(out.into())
    }),
];

struct Style {
    indent: i64,
    pad: Str,
    /// One level of indentation.
    step: Str,
    line_end: Str,
    pair: Str,
    bless: Str,
    freezer: Str,
    toaster: Str,
    sort_keys: Value,
    max_depth: i64,
    max_recursion: i64,
    purity: bool,
    terse: bool,
    deep_copy: bool,
    quote_keys: bool,
    double_quotes: bool,
    /// Digits need no quotes even if they are a string, as with `Useqq` and `Useperl`.
    bare_digits: bool,
    trailing_comma: bool,
    deparse: bool,
}

impl Style {
    fn of(ip: &mut Interp, object: &Hash) -> Res<Self> {
        let field = |ip: &mut Interp, name: &str| ip.hash_get(object, &name.into());
        let text = |ip: &mut Interp, name| field(ip, name).map(|value| value.describe());
        let flag = |ip: &mut Interp, name| field(ip, name).and_then(|value| ip.is_true(&value));
        let number =
            |ip: &mut Interp, name| text(ip, name).map(|text| libprt::Number::parse(text.bytes()).number.to_clamped());
        let indent = number(ip, "indent")?;
        Ok(Self {
            indent,
            pad: text(ip, "pad")?,
            step: text(ip, "xpad")?,
            line_end: text(ip, "sep")?,
            pair: text(ip, "pair")?,
            bless: text(ip, "bless")?,
            freezer: text(ip, "freezer")?,
            toaster: text(ip, "toaster")?,
            sort_keys: field(ip, "sortkeys")?,
            max_depth: number(ip, "maxdepth")?,
            max_recursion: number(ip, "maxrecurse")?,
            purity: flag(ip, "purity")?,
            terse: flag(ip, "terse")?,
            deep_copy: flag(ip, "deepcopy")?,
            quote_keys: flag(ip, "quotekeys")?,
            double_quotes: flag(ip, "useqq")?,
            bare_digits: flag(ip, "useqq")? || flag(ip, "useperl")?,
            trailing_comma: flag(ip, "trailingcomma")? && indent > 0,
            deparse: flag(ip, "deparse")?,
        })
    }
}

/// `_dump_all(OBJECT, REMEMBERS)`. If the flag is set, the object's `seen` table learns the names that were given out.
fn dump_all(ip: &mut Interp, args: Args) -> Res<Value> {
    let Some(object) = ip.arg(args, 0).as_hash().cloned() else {
        die!(ip, "Call to new() returned error before dumping")
    };
    let mut list =
        |name: &str| ip.hash_get(&object, &name.into()).map(|list| list.as_array().cloned().unwrap_or_default());
    let (values, names) = (list("todump")?, list("names")?);
    let (prefix, seen) = (ip.hash_get(&object, &"varname".into())?.describe(), ip.hash_get(&object, &"seen".into())?);
    let seen = seen.as_hash().cloned().unwrap_or_default();

    let mut dumper = Dumper::new(Style::of(ip, &object)?);
    for (_, entry) in seen.stored_entries() {
        let entry = ip.load(&entry)?.as_array().cloned().unwrap_or_default();
        dumper.remember(ip.array_get(&entry, 1)?, ip.array_get(&entry, 0)?.describe());
    }
    let mut statements = Vec::new();
    for index in 0..ip.array_len(&values)? {
        let value = ip.array_get(&values, index as i64)?;
        let given = ip.array_get(&names, index as i64)?;
        let given = if given.is_undef() { Str::EMPTY } else { ip.string(&given)? };
        let name = variable_name(&given, &value).unwrap_or_else(|| format!("${prefix}{}", index + 1).as_str().into());
        statements.push(dumper.statement(ip, &value, &name)?);
    }
    if ip.is_true(&ip.arg(args, 1))? {
        for (address, Seen { name, reference }) in dumper.seen {
            ip.hash_set(&seen, &address.into(), Array::from(alloc::vec![name.into(), reference]).into_reference())?;
        }
    }
    if args.want == Want::List {
        return Ok(ip.push_all(statements.into_iter().map(Value::from)));
    }
    Ok(statements.into_iter().reduce(|all, next| joined(all, &[&next])).unwrap_or_default().into())
}

/// The variable that a name given by the user means: a `*` stands for the sigil that suits the value.
fn variable_name(given: &Str, value: &Value) -> Option<Str> {
    let sigil = match (given.bytes().first()?, value.type_name()) {
        (b'$', _) => return Some(given.clone()),
        (b'*', Some("ARRAY")) => "@",
        (b'*', Some("HASH")) => "%",
        (b'*', Some("CODE")) => "*",
        _ => "$",
    };
    Some(joined(sigil.into(), &[&given.slice(usize::from(given.bytes()[0] == b'*')..given.len())]))
}

fn joined(mut first: Str, rest: &[&Str]) -> Str {
    rest.iter().for_each(|part| first.push_str(part));
    first
}
