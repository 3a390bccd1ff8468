//! The ops of expressions.

use super::{Builder, Want};
use alloc::{vec, vec::Vec};
use libprt::{
    Group, Op, Sigil, Str, Value,
    bytecode::{Constant, Param},
};
use prt_syntax::{
    fold::folded,
    nodes::{is_list_target, sigil_of},
    tree::{BinaryOp, EachKind, Expr, GlobId, Method, Order, Pattern, PatternPart, UnaryOp},
};

/// The bits of `flags` and of `private` that say how an op's operand is used.
const MODIFIES: usize = 0x20;
const STACKED: usize = 0x40;
const INTRODUCES: usize = 0x80;

/// In the order of [`BinaryOp::ALL`].
const OPERATORS: &str = "add subtract multiply divide modulo pow concat repeat left_shift right_shift bit_and bit_or \
    bit_xor nbit_and nbit_or nbit_xor sbit_and sbit_or sbit_xor lt gt le ge eq ne ncmp slt sgt sle sge seq sne scmp xor isa";

fn operator(op: BinaryOp) -> &'static str {
    OPERATORS.split(' ').nth(op as usize).unwrap_or_default()
}

/// The op for a lexical with this sigil, and the one that dereferences to it.
fn accessors(sigil: Sigil) -> (&'static str, &'static str) {
    match sigil {
        Sigil::Scalar => ("padsv", "rv2sv"),
        Sigil::Array => ("padav", "rv2av"),
        Sigil::Hash => ("padhv", "rv2hv"),
        Sigil::Code => ("padcv", "rv2cv"),
        _ => ("padany", "rv2gv"),
    }
}

impl<'a> Builder<'a> {
    pub fn glob(&mut self, name: &'static str, glob: GlobId, want: Want) -> usize {
        let node = self.add(name, "SVOP", want, Vec::new());
        self.with(node, "sv", self.trees.unit.glob(glob.0).map(|glob| glob.into_reference()))
    }

    fn literal(&mut self, name: &'static str, value: Value, want: Want) -> usize {
        let node = self.add(name, "SVOP", want, Vec::new());
        self.with(node, "sv", libprt::Scalar::read_only(value).into_reference())
    }

    /// A `pushmark`, and then the items.
    pub fn marked(&mut self, items: impl IntoIterator<Item = &'a Expr>) -> Vec<usize> {
        let mut kids = vec![self.leaf("pushmark", Want::Scalar)];
        items.into_iter().for_each(|item| self.splice(item, &mut kids));
        kids
    }

    fn splice(&mut self, item: &'a Expr, kids: &mut Vec<usize>) {
        match item {
            Expr::List(items) => items.iter().for_each(|item| self.splice(item, kids)),
            _ => kids.push(self.expression(item, Want::List)),
        }
    }

    fn group_of(&mut self, items: impl IntoIterator<Item = &'a Expr>) -> usize {
        let kids = self.marked(items);
        self.add("null", "UNOP", Want::List, kids)
    }

    /// An op on scalars, whose class says how many it has.
    fn on(&mut self, name: &'static str, want: Want, operands: impl IntoIterator<Item = &'a Expr>) -> usize {
        let kids: Vec<_> = operands.into_iter().map(|operand| self.expression(operand, Want::Scalar)).collect();
        self.add(name, ["OP", "UNOP", "BINOP"].get(kids.len()).unwrap_or(&"LISTOP"), want, kids)
    }

    fn on_list(&mut self, name: &'static str, want: Want, items: impl IntoIterator<Item = &'a Expr>) -> usize {
        let kids = self.marked(items);
        self.add(name, "LISTOP", want, kids)
    }

    /// Marks kid `position` of `node` as the one that it changes.
    fn changing(&mut self, node: usize, position: usize) -> usize {
        self.with(self.nodes[node].kids[position], "flags", MODIFIES);
        node
    }

    fn in_group(&mut self, node: usize, group: Group) -> usize {
        self.with(node, "group", group.name())
    }

    pub fn expression(&mut self, expr: &'a Expr, want: Want) -> usize {
        self.is_too_deep |= self.ip.is_stack_exhausted();
        let value = if want == Want::Void { want } else { Want::Scalar };
        match expr {
            _ if self.is_too_deep => self.leaf("null", want),
            _ if let Some(constant) = folded(expr) => self.literal("const", (&constant).into(), value),
            Expr::Const(Constant::Undef) => self.leaf("undef", value),
            Expr::Const(constant) => self.literal("const", constant.into(), value),
            Expr::Interpolate(parts) => {
                let mut parts: Vec<_> = parts.iter().map(|part| self.expression(part, Want::Scalar)).collect();
                let rest = parts.split_off(parts.len().min(1));
                let whole = rest.into_iter().fold(parts, |left, right| {
                    vec![self.add("concat", "BINOP", Want::Scalar, [left, vec![right]].concat())]
                });
                self.add("stringify", "UNOP", value, whole)
            }
            Expr::Lexical(variable) | Expr::Declare(variable) => {
                let (node, targ) = (
                    self.leaf(accessors(variable.sigil).0, if variable.sigil == Sigil::Scalar { value } else { want }),
                    self.targ(variable),
                );
                self.with(node, "private", if matches!(expr, Expr::Declare(_)) { INTRODUCES } else { 0 });
                self.with(node, "targ", targ)
            }
            Expr::Global(Sigil::Scalar, glob) => self.glob("gvsv", *glob, value),
            Expr::Global(Sigil::Code | Sigil::Glob, glob) => self.glob("gv", *glob, value),
            Expr::Global(sigil, glob) => {
                let glob = self.glob("gv", *glob, Want::Scalar);
                self.add(accessors(*sigil).1, "UNOP", want, vec![glob])
            }
            Expr::Args => {
                let glob = self.special("gv", "_");
                self.add("rv2av", "UNOP", want, vec![glob])
            }
            Expr::Capture(0) => self.special("gvsv", "&"),
            Expr::Capture(number) => self.special("gvsv", &Str::from(format_args!("{number}")).to_text()),
            Expr::Deref(sigil, reference) => self.on(accessors(*sigil).1, want, [&**reference]),
            Expr::Element { container, key } => self.on(
                if sigil_of(container) == Some(Sigil::Hash) { "helem" } else { "aelem" },
                value,
                [&**container, key],
            ),
            Expr::Slice { container, keys, pairs } => {
                let names = if *pairs { ["kvaslice", "kvhslice"] } else { ["aslice", "hslice"] };
                self.on_list(names[usize::from(sigil_of(container) == Some(Sigil::Hash))], want, [&**keys, container])
            }
            Expr::ListSlice { list, indices } => {
                let kids = vec![self.group_of([&**indices]), self.group_of([&**list])];
                self.add("lslice", "BINOP", want, kids)
            }
            Expr::LastIndex(array) => self.on("av2arylen", value, [&**array]),
            Expr::GlobSlot { glob, slot } => self.on("gelem", value, [&**glob, slot]),
            Expr::List(items) if items.is_empty() => self.leaf("stub", want),
            Expr::List(items) if items.len() == 1 => self.expression(&items[0], want),
            Expr::List(items) => self.on_list("list", want, items),
            Expr::Local(inner) => {
                let node = self.expression(inner, want);
                self.with(node, "private", INTRODUCES)
            }
            Expr::Reference(inner) if matches!(**inner, Expr::List(_)) => self.on_list("refgen", want, [&**inner]),
            Expr::Reference(inner) => self.on("srefgen", value, [&**inner]),
            Expr::AnonArray(items) => self.on_list("anonlist", value, items),
            Expr::AnonHash(items) => self.on_list("anonhash", value, items),
            Expr::AnonSub(sub) => {
                self.meet(sub);
                self.leaf("anoncode", value)
            }
            Expr::Unary(UnaryOp::Scalar | UnaryOp::Integer, operand) => self.expression(operand, Want::Scalar),
            Expr::Unary(op, operand) => self.on(
                ["not", "negate", "complement", "ncomplement", "scomplement"][*op as usize],
                value,
                [&**operand],
            ),
            Expr::Binary(op, left, right) => self.on(operator(*op), value, [&**left, right]),
            Expr::Chain(first, links) => {
                let first = self.expression(first, Want::Scalar);
                links.iter().fold(first, |left, (op, right)| {
                    let kids = vec![left, self.expression(right, Want::Scalar)];
                    let comparison = self.add(operator(*op), "BINOP", Want::Scalar, kids);
                    self.add("cmpchain_and", "UNOP", value, vec![comparison])
                })
            }
            Expr::Logical(op, left, right) => {
                let kids = vec![self.expression(left, Want::Scalar), self.expression(right, want)];
                self.choice(["and", "or", "dor"][*op as usize], want, kids)
            }
            Expr::Conditional(test, then, otherwise) => {
                let kids = vec![
                    self.expression(test, Want::Scalar),
                    self.expression(then, want),
                    self.expression(otherwise, want),
                ];
                self.choice("cond_expr", want, kids)
            }
            Expr::Range { from, to, .. } => {
                self.on(if want == Want::Scalar { "flip" } else { "range" }, want, [&**from, to])
            }
            Expr::Assign { target, value: source } if is_list_target(target) => {
                let kids = vec![self.group_of([&**source]), self.group_of([&**target])];
                self.add("aassign", "BINOP", want, kids)
            }
            Expr::Assign { target, value: source } => {
                let node = self.on("sassign", value, [&**source, target]);
                self.changing(node, 1)
            }
            Expr::Modify { op, target, value: source } => {
                let node = self.on(operator(*op), value, [&**target, source]);
                self.with(node, "flags", STACKED);
                self.changing(node, 0)
            }
            Expr::LogicalAssign { op, target, value: source } => {
                let kids = vec![self.expression(target, Want::Scalar), self.on("sassign", Want::Scalar, [&**source])];
                self.choice(["andassign", "orassign", "dorassign"][*op as usize], value, kids)
            }
            Expr::Step { target, up, postfix } => {
                let node = self.on(
                    [["predec", "preinc"], ["postdec", "postinc"]][usize::from(*postfix)][usize::from(*up)],
                    value,
                    [&**target],
                );
                self.changing(node, 0)
            }
            Expr::Call { callee, args } => {
                let mut kids = self.marked(args.iter().flatten());
                kids.push(self.expression(callee, Want::Scalar));
                self.add("entersub", "UNOP", want, kids)
            }
            Expr::ConstantCall(glob) => {
                let kids = vec![self.leaf("pushmark", Want::Scalar), self.glob("gv", *glob, Want::Scalar)];
                self.add("entersub", "UNOP", want, kids)
            }
            Expr::MethodCall { invocant, method, args } => {
                let mut kids = self.marked([&**invocant].into_iter().chain(args));
                kids.push(match method {
                    Method::Named(name) => self.literal("method_named", name.as_str().into(), Want::Unknown),
                    Method::Computed(name) => self.on("method", Want::Unknown, [&**name]),
                });
                self.add("entersub", "UNOP", want, kids)
            }
            Expr::Builtin(op, args) => self.builtin(*op, args, want),
            Expr::Defined(operand) => self.on("defined", value, [&**operand]),
            Expr::Exists(operand) => self.on("exists", value, [&**operand]),
            Expr::Delete(operand) => self.on("delete", want, [&**operand]),
            Expr::Undefine(operand) => self.on("undef", value, [&**operand]),
            Expr::Each { kind, body, list } => {
                let ([start, again], body_want) = match kind {
                    EachKind::Map => (["mapstart", "mapwhile"], Want::List),
                    EachKind::Grep => (["grepstart", "grepwhile"], Want::Scalar),
                    EachKind::Any | EachKind::All | EachKind::First => (["anystart", "anywhile"], Want::Scalar),
                };
                let kids = vec![self.on_list(start, Want::List, list), self.expression(body, body_want)];
                self.add(again, "LOGOP", want, kids)
            }
            Expr::Sort { order, list } => {
                let mut kids = self.marked(list);
                match order {
                    Order::Default => {}
                    Order::Block(block) => kids.insert(1, self.scope(block, Want::Scalar)),
                    Order::Sub(compare) => kids.insert(1, self.expression(compare, Want::Scalar)),
                }
                let node = self.add("sort", "LISTOP", want, kids);
                self.in_group(node, Group::List)
            }
            Expr::Match { target, pattern } => self.pattern("match", want, pattern, &[target]),
            Expr::Substitute { target, pattern, replacement } => {
                self.pattern("subst", want, pattern, &[target, replacement])
            }
            Expr::QuotePattern(pattern) => self.pattern("qr", value, pattern, &[]),
            Expr::Split { pattern, subject, limit } => self.pattern(
                "split",
                want,
                pattern,
                &[&**subject].into_iter().chain(limit.as_deref()).collect::<Vec<_>>(),
            ),
            Expr::Transliterate { target, .. } => {
                let node = self.on("trans", value, [&**target]);
                self.in_group(node, Group::String)
            }
            Expr::Do(block) => self.scope(block, want),
            Expr::EvalBlock(block) => self.trapping(block, want),
            Expr::EvalString { source, .. } => {
                let node = self.on("entereval", want, [&**source]);
                self.in_group(node, Group::Eval)
            }
            Expr::Return(values) => self.on_list("return", Want::Unknown, values.as_deref()),
            Expr::LoopControl(control, label) => {
                self.on(["next", "last", "redo", "break", "continue"][*control as usize], value, label.as_deref())
            }
            Expr::Goto(target) => self.on("goto", value, [&**target]),
        }
    }

    fn special(&mut self, name: &'static str, glob: &str) -> usize {
        let (node, glob) = (self.add(name, "SVOP", Want::Scalar, Vec::new()), self.ip.glob(glob));
        self.with(node, "sv", glob.into_reference())
    }

    fn builtin(&mut self, op: Op, args: &'a [Expr], want: Want) -> usize {
        let has_object = matches!(op, Op::Print | Op::Say | Op::Printf | Op::System | Op::Exec);
        let fixed =
            op.signature().params().take_while(|param| !matches!(param, Param::List | Param::Variables)).count();
        let node = if op.signature().is_unary() || args.is_empty() {
            self.on(op.name(), want, args)
        } else {
            let (fixed, items) = args.split_at(fixed.min(args.len()));
            let fixed = if has_object && matches!(fixed, [Expr::Const(Constant::Undef)]) { &[] } else { fixed };
            let mut kids = vec![self.leaf("pushmark", Want::Scalar)];
            kids.extend(fixed.iter().map(|arg| self.expression(arg, Want::Scalar)));
            items.iter().for_each(|item| self.splice(item, &mut kids));
            let node = self.add(op.name(), "LISTOP", want, kids);
            self.with(node, "flags", if has_object && !fixed.is_empty() { STACKED } else { 0 })
        };
        self.in_group(node, op.group())
    }

    fn pattern(&mut self, name: &'static str, want: Want, pattern: &'a Pattern, operands: &[&'a Expr]) -> usize {
        let mut kids: Vec<_> = operands.iter().map(|operand| self.expression(operand, Want::Scalar)).collect();
        let literal = |text: &libprt::bytecode::Text| Value::from(Str::new(&text.bytes, text.utf8));
        let source = if let [PatternPart::Literal(text)] = &pattern.parts[..] { Some(literal(text)) } else { None };
        if source.is_none() {
            let parts = pattern.parts.iter().map(|part| match part {
                PatternPart::Literal(text) | PatternPart::Code(text, _) => {
                    self.literal("const", literal(text), Want::Scalar)
                }
                PatternPart::Interpolated(expr) => self.expression(expr, Want::Scalar),
            });
            let parts = parts.collect();
            kids.push(self.add("regcomp", "LISTOP", Want::Scalar, parts));
        }
        let node = self.add(name, "PMOP", want, kids);
        self.with(node, "precomp", source);
        self.in_group(node, Group::Regex)
    }
}
