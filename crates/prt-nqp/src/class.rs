//! Turns classes into subs, one for each vtable entry and method, and into the op that declares them.
//!
//! A sub's first argument is the array of its object's attributes. Element 0 of that is a weak reference to the object.

use crate::{
    Checked, Failure,
    ast::{Class, Member},
    fail,
    statements::{Lowering, always_returns},
    types::{PMC, Type},
};
use alloc::{format, string::String, vec, vec::Vec};
use prt_bytecode::{Constant, Op, Sigil, pmc::Entry};
use prt_syntax::{
    World,
    nodes::{assign, reference, statement, string},
    tree::{Block, Expr, Site, Sub},
};

/// The name of the sub that holds a member's code.
pub fn sub_name(class: &Class, member: &str) -> String {
    format!("{}::NQP::{member}", class.name)
}

fn sub(name: String, depth: u32, site: Site, body: Block) -> Sub {
    let (prototype, signature, attributes, method) = Default::default();
    Sub { id: 0, depth, name, site, prototype, signature, attributes, method, is_stub: false, body }
}

pub fn lower_file(classes: &[Class], text: &[u8], file: &[u8], world: &mut dyn World) -> Checked<Sub> {
    let newlines: Vec<usize> = (0..text.len()).filter(|&at| text[at] == b'\n').collect();
    let (mut statements, start) = (Vec::new(), Site { line: 1, context: world.context(file, "main") });
    for class in classes {
        check_names(class)?;
        let context = world.context(file, class.name);
        let mut lowering = Lowering::new(class, world, context, &newlines);
        let attributes: String = class
            .attributes
            .iter()
            .flat_map(|it| [it.name.as_bytes()[0], letter_of(it.declared_type())])
            .map(char::from)
            .collect();
        let mut args = vec![string(class.name), string(&class.provides), string(&attributes)];
        for member in &class.members {
            let (name, body) = (sub_name(class, member.name), lower_member(&mut lowering, member)?);
            let code = Expr::Global(Sigil::Code, lowering.world.bind_glob(&name, Sigil::Code));
            lowering.world.define_sub(sub(name, 2, lowering.site(member.at), body)).map_err(Failure::World)?;
            let parameters: String =
                member.parameters.iter().map(|it| char::from(letter_of(it.declared_type()))).collect();
            args.extend([
                string(member.name),
                Expr::Const(Constant::Bool(member.is_vtable)),
                string(&parameters),
                reference(code),
            ]);
        }
        statements.push(statement(lowering.site(class.at), Expr::Builtin(Op::DeclarePmc, args)));
    }
    Ok(sub(String::new(), 1, start, Block::from(statements)))
}

fn letter_of(declared: Type) -> u8 {
    match declared {
        Type::Scalar(element) | Type::Array(element) | Type::Hash(element) => element.letter(),
        Type::Null | Type::Nothing => b'p',
    }
}

fn check_names(class: &Class) -> Checked<()> {
    for (index, attribute) in class.attributes.iter().enumerate() {
        if !attribute.name[1..].starts_with('.') {
            return fail(attribute.at, "An attribute has a dot after its sigil");
        } else if class.attributes[..index].iter().any(|earlier| earlier.bare_name() == attribute.bare_name()) {
            return fail(attribute.at, format!("{} has an attribute of this name already", class.name));
        }
    }
    for (index, member) in class.members.iter().enumerate() {
        let (at, name) = (member.at, member.name);
        if class.members[..index].iter().any(|earlier| earlier.name == name)
            || matches!(name, "new" | "DESTROY")
            || name.contains(':')
        {
            return fail(at, format!("The name '{name}' is taken in {}", class.name));
        }
        match Entry::from_name(name).map(|entry| (entry.parameters(), entry.yields())) {
            _ if !member.is_vtable => {}
            None => return fail(at, format!("There is no vtable entry called '{name}'")),
            Some((Some(count), _)) if count != member.parameters.len() => {
                return fail(at, format!("Type error: '{name}' takes {count} parameter(s)"));
            }
            Some((_, true)) if member.result.is_none() => {
                return fail(at, format!("Type error: '{name}' needs a result type"));
            }
            Some(_) => {}
        }
    }
    Ok(())
}

fn lower_member<'a>(lowering: &mut Lowering<'a>, member: &'a Member) -> Checked<Block> {
    lowering.start_member(member.result.map_or(Type::Nothing, Type::Scalar));
    let mut parameters = vec![Expr::Declare(lowering.declare("$this", PMC))];
    for parameter in &member.parameters {
        if !parameter.name.starts_with('$') {
            return fail(parameter.at, "Type error: a parameter must be a scalar");
        }
        parameters.push(Expr::Declare(lowering.declare_checked(parameter, parameter.declared_type())?));
    }
    let site = lowering.site(member.at);
    let mut body = lowering.block(&member.body)?;
    body.statements.insert(0, statement(site, assign(Expr::List(parameters), Expr::Args)));
    match member.result {
        Some(result) if !always_returns(&member.body) => {
            fail(member.at, format!("Type error: '{}' may end without returning {}", member.name, result.name()))
        }
        Some(_) => Ok(body),
        None => {
            body.statements.push(statement(site, prt_syntax::nodes::UNDEF));
            Ok(body)
        }
    }
}
