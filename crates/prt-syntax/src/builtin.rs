//! Reads the arguments of named ops by their signatures in the op table, and fills in their defaults (perlfunc).

use crate::expression::HandlePlaces;
use crate::lvalue::describe;
use crate::nodes::{sigil_of, unparenthesized};
use crate::parser::{Parsed, Parser};
use crate::precedence::Level;
use crate::tree::{Expr, LogicalOp};
use alloc::{boxed::Box, format, vec, vec::Vec};
use prt_bytecode::{Op, Param, Sigil};

fn handle_places(op: Op) -> HandlePlaces {
    let is_handle = |param| matches!(param, Param::Handle | Param::NewHandle | Param::File);
    let mask = op.signature().params().zip(0..).map(|(param, index)| u32::from(is_handle(param)) << index).sum::<u32>();
    // `open $copy, '>&', STDOUT`
    HandlePlaces { mask: mask | u32::from(op == Op::Open) << 2, as_string: false }
}

impl Parser<'_> {
    /// The arguments of `op`, whose keyword was just read.
    pub fn builtin(&mut self, op: Op) -> Parsed<Expr> {
        let signature = op.signature();
        let args = match op {
            Op::Print | Op::Say | Op::Printf | Op::System | Op::Exec => return self.with_indirect_object(op),
            Op::Sort => return self.sort(),
            Op::Split => return self.split(),
            Op::Eof if self.eat_empty_parentheses() => return Ok(Expr::Builtin(Op::EofAll, Vec::new())),
            _ if self.src.eat("(") => self.items_until(")", handle_places(op)),
            _ if signature.is_unary() && op != Op::Select => {
                use Op::{Getc, Pop, Pos, Readline, Readlink, Shift, Umask};
                let stops = matches!(op, Shift | Pop | Pos | Getc | Readline | Readlink | Umask | Op::Backtick);
                self.unary_arguments(handle_places(op), stops)
            }
            _ if signature.params().next().is_none() => Ok(Vec::new()),
            _ => self.more_items(Vec::new(), handle_places(op)),
        }?;
        if op == Op::Lock {
            return self.lock(args);
        }
        self.complete(op, args)
    }

    pub fn eat_empty_parentheses(&mut self) -> bool {
        let mut ahead = self.src;
        let found = ahead.eat("(") && ahead.eat(")");
        if found {
            self.src = ahead;
        }
        found
    }

    /// The argument of a named unary operator, or those in its parentheses. With `stops_at_slashes`, a `//` after the
    /// operator is defined-or and not a pattern.
    pub fn unary_arguments(&mut self, handles: HandlePlaces, stops_at_slashes: bool) -> Parsed<Vec<Expr>> {
        if self.src.eat("(") {
            return self.items_until(")", handles);
        } else if !self.starts_term() || (stops_at_slashes && (self.src.looking_at("//") || self.src.looking_at("~~")))
        {
            return Ok(Vec::new());
        }
        self.item(handles, 0, Level::Shift).map(|operand| vec![operand])
    }

    /// Checks `args` against the signature of `op`, and adds those that have defaults.
    #[inline(never)]
    fn complete(&mut self, op: Op, mut args: Vec<Expr>) -> Parsed<Expr> {
        let op = if op == Op::Select && args.len() > 1 { Op::SelectReady } else { op };
        // `pipe my ($reader, $writer)`
        if let [Expr::List(items)] = &mut args[..]
            && matches!(items[..], [Expr::Declare(_), _, ..])
            && op.signature().required() > 1
        {
            args = core::mem::take(items);
        }
        let signature = op.signature();
        if args.len() < signature.required() {
            self.complain_near(&format!("Not enough arguments for {}", op.description()))?;
        }
        let mut limit = 0;
        for (index, param) in signature.params().enumerate() {
            limit = if matches!(param, Param::List | Param::Variables) { usize::MAX } else { index + 1 };
            if index == args.len() {
                args.extend(self.default_argument(op, param));
            } else if let Some(argument) = args.get_mut(index) {
                self.check_argument(op, index, param, argument)?;
            }
        }
        if args.len() > limit {
            self.complain_near(&format!("Too many arguments for {}", op.description()))?;
        }
        Ok(Expr::Builtin(op, args))
    }

    fn default_argument(&mut self, op: Op, param: Param) -> Option<Expr> {
        Some(match (op, param) {
            (Op::Shift | Op::Pop, _) if self.state.in_sub => Expr::Args,
            (Op::Shift | Op::Pop, _) => self.global(Sigil::Array, "ARGV"),
            (Op::Readline, _) => self.global(Sigil::Glob, "ARGV"),
            (Op::FtTerminal, _) => self.global(Sigil::Glob, "STDIN"),
            (Op::Unlink | Op::Chomp | Op::Chop, _) | (_, Param::Topic | Param::TopicVariable | Param::File) => {
                self.topic()
            }
            _ => return None,
        })
    }

    fn check_argument(&mut self, op: Op, index: usize, param: Param, argument: &mut Expr) -> Parsed<()> {
        if param == Param::Variables && !matches!(op, Op::Syscall | Op::Formline | Op::Tie) {
            return self.check_assignable(argument, op.description());
        } else if matches!(param, Param::Scalar | Param::Topic | Param::List | Param::Variables) {
            return Ok(());
        }
        *argument = unparenthesized(core::mem::replace(argument, crate::nodes::UNDEF));
        let wanted = match (param, sigil_of(argument)) {
            (Param::Array | Param::Container, Some(Sigil::Array)) | (Param::Container, Some(Sigil::Hash)) => {
                return Ok(());
            }
            (Param::Array, _) => "array",
            (Param::Container, _) => "hash or array",
            _ => return Ok(()),
        };
        if !matches!(argument, Expr::Const(constant) if *constant != prt_bytecode::Constant::Undef)
            && sigil_of(argument) != Some(Sigil::Hash)
        {
            self.complain(&format!("Experimental {} on scalar is now forbidden", op.description()))?;
        }
        let (number, name, found) = (index + 1, op.description(), describe(argument));
        self.complain_near(&format!("Type of arg {number} to {name} must be {wanted} (not {found})"))
    }

    /// Without threads, `lock` only gives its operand, or a reference to one that is not a scalar.
    fn lock(&mut self, args: Vec<Expr>) -> Parsed<Expr> {
        let operand = crate::nodes::uncalled(unparenthesized(crate::nodes::one_or_list(args)));
        Ok(if sigil_of(&operand).is_some_and(|sigil| sigil != Sigil::Scalar) {
            crate::nodes::reference(operand)
        } else {
            operand
        })
    }

    /// The file test here. Stacked tests apply from the right: `-f -d $x` is `-d $x && -f _`.
    pub fn file_test(&mut self, op: Op) -> Parsed<Expr> {
        self.src.pos += 2;
        self.src.next();
        if let Some(inner) = self.peek_file_test() {
            let first = Box::new(self.deeper(|parser| parser.file_test(inner))?);
            let second = Box::new(Expr::Builtin(op, vec![self.global(Sigil::Glob, "_")]));
            return Ok(Expr::Logical(LogicalOp::And, first, second));
        }
        let args = self.file_test_arguments(handle_places(op))?;
        self.complete(op, args)
    }

    /// Unlike a function, a file test reads on past its parentheses: `-f($name) . ".bak"` tests the backup.
    fn file_test_arguments(&mut self, handles: HandlePlaces) -> Parsed<Vec<Expr>> {
        let start = self.src.pos;
        let has_operand = self.src.take("(") && self.bareword_handle().is_none() && self.starts_term();
        self.src.pos = start;
        if has_operand { Ok(vec![self.operators(Level::Shift)?]) } else { self.unary_arguments(handles, true) }
    }
}
