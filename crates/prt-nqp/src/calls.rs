//! Checks and lowers calls: of methods, and of the runtime's functions through `Parrot::` or `C::`.

use crate::{
    Checked,
    ast::{self, ExprKind},
    class::sub_name,
    expressions::element,
    fail,
    operators::{is_null, on_integers},
    statements::Lowering,
    types::{BOOL, INT, NUM, PMC, STR, Type, Typed, integer, letter},
};
use alloc::{boxed::Box, format, vec, vec::Vec};
use prt_bytecode::{BinaryOp, Op, Param, Sigil, pmc};
use prt_syntax::{
    nodes::{call, deref, method_call, unary},
    tree::{Expr, UnaryOp},
};

/// What `sizeof_` says of every type, and so what `mem_sys_allocate` divides by.
const ELEMENT_BYTES: i64 = 8;

/// The type of what a Perl op gives in scalar context.
fn result_of(op: Op) -> Type {
    use Op::*;
    match op {
        Index | Rindex | Ord | Time => INT,
        Abs | Int | Sqrt | Sin | Cos | Exp | Log | Atan2 | Rand | Hex | Oct | Vec => NUM,
        Chr | Lc | Uc | Fc | Lcfirst | Ucfirst | Quotemeta | Sprintf | Join | Pack | Ref => STR,
        Die | Warn => Type::Nothing,
        _ => PMC,
    }
}

impl<'a> Lowering<'a> {
    /// A call on `$this` is bound now. Any other object is asked at run time, as Perl would.
    pub fn method_call(
        &mut self,
        at: usize,
        object: &'a ast::Expr,
        name: &str,
        arguments: &'a [ast::Expr],
    ) -> Checked<Typed> {
        if !matches!(*object.kind, ExprKind::Variable("$this")) {
            let (object, arguments) = (self.expect(object, PMC)?, self.scalars(arguments)?);
            return Ok(Typed(unary(UnaryOp::Scalar, method_call(object, name, arguments)), PMC));
        }
        let Some(member) = self.class.members.iter().find(|member| member.name == name) else {
            return fail(at, format!("{} has no attribute or method called '{name}'", self.class.name));
        };
        if member.parameters.len() != arguments.len() {
            return fail(at, format!("Type error: '{name}' takes {} argument(s)", member.parameters.len()));
        }
        let mut all = vec![self.attributes()];
        for (argument, parameter) in arguments.iter().zip(&member.parameters) {
            all.push(self.expect(argument, parameter.declared_type())?);
        }
        if self.can_inline(member) {
            return Ok(Typed(self.inline(at, member, all.split_off(1))?, Type::Nothing));
        }
        let callee = Expr::Global(Sigil::Code, self.world.bind_glob(&sub_name(self.class, name), Sigil::Code));
        Ok(Typed(unary(UnaryOp::Scalar, call(callee, all)), member.result.map_or(Type::Nothing, Type::Scalar)))
    }

    fn scalars(&mut self, arguments: &'a [ast::Expr]) -> Checked<Vec<Expr>> {
        arguments.iter().map(|argument| self.expect(argument, PMC)).collect()
    }

    fn array(&mut self, argument: &'a ast::Expr) -> Checked<Expr> {
        match self.expr(argument, None)? {
            Typed(array, Type::Array(_)) => Ok(array),
            Typed(_, other) => fail(argument.at, format!("Type error: expected an array but found {other}")),
        }
    }

    fn hash(&mut self, argument: &'a ast::Expr) -> Checked<Expr> {
        match self.expr(argument, None)? {
            Typed(hash, Type::Hash(_)) => Ok(hash),
            Typed(_, other) => fail(argument.at, format!("Type error: expected a hash but found {other}")),
        }
    }

    pub fn function_call(
        &mut self,
        at: usize,
        name: &str,
        arguments: &'a [ast::Expr],
        wanted: Option<Type>,
    ) -> Checked<Typed> {
        // Every function gets the interpreter anyway.
        let skipped =
            usize::from(arguments.first().is_some_and(|first| matches!(*first.kind, ExprKind::Variable("$INTERP"))));
        let effect = |expr| Typed(expr, Type::Nothing);
        Ok(match (name, &arguments[skipped..]) {
            ("sizeof_pmc_ptr" | "sizeof_int" | "sizeof_num" | "sizeof_str" | "sizeof_bool", []) => {
                Typed(integer(ELEMENT_BYTES), INT)
            }
            ("mem_sys_allocate", [bytes]) => {
                let element = if let Some(Type::Array(element)) = wanted { element } else { pmc::Type::Pmc };
                let count = on_integers(BinaryOp::Divide, self.expect(bytes, INT)?, integer(ELEMENT_BYTES));
                Typed(Expr::Builtin(Op::NewBuffer, vec![letter(element), count]), Type::Array(element))
            }
            ("mem_sys_free", [array]) => effect(Expr::Builtin(Op::BufferFree, vec![self.array(array)?])),
            ("resize", [array, len]) => {
                effect(Expr::Builtin(Op::BufferResize, vec![self.array(array)?, self.expect(len, INT)?]))
            }
            ("PMC_IS_NULL", [value]) => Typed(is_null(self.expect(value, PMC)?), BOOL),
            // Counting references keeps alive whatever an attribute holds, so marking has nothing to add.
            ("Parrot_gc_mark_PObj_alive", [value]) => effect(self.expect(value, PMC)?),
            ("exists", [hash, key]) => {
                Typed(Expr::Exists(Box::new(element(Sigil::Hash, self.hash(hash)?, self.expect(key, STR)?))), BOOL)
            }
            ("delete", [hash, key]) => {
                effect(Expr::Delete(Box::new(element(Sigil::Hash, self.hash(hash)?, self.expect(key, STR)?))))
            }
            ("clear", [hash]) => effect(Expr::Undefine(Box::new(deref(Sigil::Hash, self.hash(hash)?)))),
            ("length", [text]) => Typed(Expr::Builtin(Op::Length, vec![self.expect(text, STR)?]), INT),
            ("substr", rest @ ([_, _] | [_, _, _])) => {
                Typed(Expr::Interpolate(vec![Expr::Builtin(Op::Substr, self.scalars(rest)?)]), STR)
            }
            (_, rest) => {
                let takes_values = |op: &Op| {
                    op.signature().params().all(|param| matches!(param, Param::Scalar | Param::Topic | Param::List))
                };
                let fits = |op: &Op| {
                    let params: Vec<_> = op.signature().params().collect();
                    let needed =
                        op.signature().required() + params.iter().filter(|&&param| param == Param::Topic).count();
                    rest.len() >= needed
                        && (rest.len() <= params.len() || params.contains(&Param::List))
                        && !matches!(op, Op::Sort | Op::Split | Op::Substr)
                };
                let Some(op) = Op::from_keyword(name).filter(takes_values).filter(fits) else {
                    return fail(
                        at,
                        format!("The runtime has no function '{name}' that takes {} argument(s)", rest.len()),
                    );
                };
                Typed(unary(UnaryOp::Scalar, Expr::Builtin(op, self.scalars(rest)?)), result_of(op))
            }
        })
    }
}
