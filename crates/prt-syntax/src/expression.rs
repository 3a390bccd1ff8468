//! Joins terms with infix operators and commas, by precedence climbing (perlop).

use crate::nodes::{UNDEF, assign, is_list_target, one_or_list, unary, unparenthesized};
use crate::operator::{Infix, Operator};
use crate::parser::{Parsed, Parser};
use crate::precedence::Level;
use crate::tree::{BinaryOp, Expr, LogicalOp, UnaryOp};
use alloc::{boxed::Box, vec, vec::Vec};
use core::mem;
use prt_bytecode::{Constant, PatternFlags, Sigil};

/// The places in an argument list where a bareword names a handle, as a bit for each.
#[derive(Clone, Copy, Default)]
pub struct HandlePlaces {
    pub mask: u32,
    /// The bareword becomes a string, as for a sub's `*`, and not a glob.
    pub as_string: bool,
}

impl HandlePlaces {
    fn has(self, index: usize) -> bool {
        index < u32::BITS as usize && self.mask >> index & 1 == 1
    }
}

fn chains(op: BinaryOp) -> bool {
    !matches!(op, BinaryOp::Compare | BinaryOp::StrCompare | BinaryOp::Isa)
}

impl Parser<'_> {
    /// A whole expression, commas and low-precedence operators included.
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.own_chain(|parser| {
            let first = parser.comma_expression()?;
            parser.low_operators(first, Level::LowOr)
        })
    }

    /// One operand of `and`, `or` or `not`.
    pub fn comma_expression(&mut self) -> Parsed<Expr> {
        let first = self.operators(Level::Assign)?;
        if !self.eat_commas() {
            return Ok(first);
        }
        self.more_items(vec![first], HandlePlaces::default()).map(Expr::List)
    }

    fn low_operators(&mut self, mut left: Expr, loosest: Level) -> Parsed<Expr> {
        while let Some(Operator { infix, level, length }) = self.peek_operator()
            && (loosest..=Level::LowAnd).contains(&level)
        {
            self.src.pos += length;
            let right = self.own_chain(|parser| {
                let right = parser.comma_expression()?;
                parser.low_operators(right, level.tighter())
            })?;
            left = match infix {
                Infix::Logical(op) => self.logical(op, left, right)?,
                _ => Expr::Binary(BinaryOp::Xor, Box::new(left), Box::new(right)),
            };
            self.lengthen_chain()?;
        }
        Ok(left)
    }

    /// Steps over the commas that come next, if any do.
    pub fn eat_commas(&mut self) -> bool {
        let mut found = false;
        while self.src.eat(",") || self.src.take("=>") {
            found = true;
        }
        found
    }

    /// A comma list, which may be empty.
    pub fn optional_items(&mut self) -> Parsed<Vec<Expr>> {
        self.more_items(Vec::new(), HandlePlaces::default())
    }

    pub fn more_items(&mut self, mut items: Vec<Expr>, handles: HandlePlaces) -> Parsed<Vec<Expr>> {
        while self.starts_term() {
            items.push(self.item(handles, items.len(), Level::Assign)?);
            if !self.eat_commas() {
                break;
            }
        }
        Ok(items)
    }

    /// The argument at `index`.
    pub fn item(&mut self, handles: HandlePlaces, index: usize, loosest: Level) -> Parsed<Expr> {
        match handles.has(index).then(|| self.bareword_handle()).flatten() {
            Some(name) if handles.as_string => Ok(crate::word::class_name(name)),
            Some(name) => self.handle(name),
            None => self.operators(loosest),
        }
    }

    /// What stands between brackets, as a list of items, and then `close`.
    pub fn items_until(&mut self, close: &str, handles: HandlePlaces) -> Parsed<Vec<Expr>> {
        self.own_chain(|parser| {
            let mut items = parser.more_items(Vec::new(), handles)?;
            if !parser.src.take(close) {
                items = parser.finish_items(items, close)?;
            }
            Ok(items)
        })
    }

    /// Reads any `and` or `or` after bracketed items, and then `close`.
    #[inline(never)]
    pub fn finish_items(&mut self, mut items: Vec<Expr>, close: &str) -> Parsed<Vec<Expr>> {
        if !items.is_empty() && self.peek_operator().is_some() {
            items = vec![self.low_operators(one_or_list(items), Level::LowOr)?];
        }
        self.src.next_term();
        if close == ")" { self.expect(close) } else { self.close(close) }.map(|()| items)
    }

    /// A term, and the operators after it that bind at least as tightly as `loosest`.
    pub fn operators(&mut self, loosest: Level) -> Parsed<Expr> {
        self.deeper(|parser| {
            let mut left = parser.term()?;
            while let Some(operator) = parser.peek_operator()
                && operator.level >= loosest
            {
                parser.src.pos += operator.length;
                parser.infix(&mut left, operator)?;
                parser.lengthen_chain()?;
            }
            Ok(left)
        })
    }

    /// Reads the right side of `operator`, and replaces `left` with the whole.
    #[inline(never)]
    fn infix(&mut self, left: &mut Expr, Operator { infix, level, .. }: Operator) -> Parsed<()> {
        let right = match infix {
            Infix::Conditional => return self.conditional(left),
            Infix::Bind { negated } => return self.bind(left, negated),

            Infix::Binary(BinaryOp::Isa) => self.item(HandlePlaces { mask: 1, as_string: true }, 0, level.tighter())?,
            _ if matches!(level, Level::Assign | Level::Power) => self.operators(level)?,
            _ => self.operators(level.tighter())?,
        };
        *left = self.combine(mem::replace(left, UNDEF), infix, level, right)?;
        Ok(())
    }

    #[inline(never)]
    fn combine(&mut self, left: Expr, infix: Infix, level: Level, right: Expr) -> Parsed<Expr> {
        let is_isa = |expr: &Expr| matches!(expr, Expr::Binary(BinaryOp::Isa, ..));
        if level == Level::Relation && (is_isa(&left) || is_isa(&right)) {
            return Err(self.syntax_error());
        }
        if matches!(level, Level::Equality | Level::Relation | Level::Isa | Level::Range)
            && self.peek_operator().is_some_and(|next| next.level == level)
        {
            return self.comparison_chain(left, infix, level, right);
        }
        let (target, value) = match infix {
            Infix::Binary(op) => return self.binary(op, left, right),
            Infix::Logical(op) => return self.logical(op, left, right),
            Infix::Smartmatch => return Ok(crate::switch::smartmatch(left, right)),
            Infix::Range { exclusive } => {
                return Ok(Expr::Range { from: Box::new(left), to: Box::new(right), exclusive });
            }
            // The arms decide what kind of assignment it is, whatever parentheses are around them.
            _ if matches!(&left, Expr::List(items) if matches!(items[..], [Expr::Conditional(..)])) => {
                (unparenthesized(left), right)
            }
            _ => (left, right),
        };
        Ok(match infix {
            Infix::Modify(op) => {
                self.check_modifiable(&target, op.description())?;
                Expr::Modify { op, target: Box::new(target), value: Box::new(value) }
            }
            Infix::LogicalAssign(op) => {
                self.check_modifiable(&target, crate::lvalue::logical_assignment_name(op))?;
                Expr::LogicalAssign { op, target: Box::new(target), value: Box::new(value) }
            }
            _ => {
                let kind = if is_list_target(&target) { "list assignment" } else { "scalar assignment" };
                self.check_assignable(&target, kind)?;
                if matches!(&target, Expr::List(items) if items.iter().any(declares_state)) {
                    self.complain_near("Initialization of state variables in list currently forbidden")?;
                }
                assign(target, value)
            }
        })
    }

    pub fn logical(&mut self, op: LogicalOp, left: Expr, right: Expr) -> Parsed<Expr> {
        fn declares(expr: &Expr) -> bool {
            match expr {
                Expr::Declare(variable) => !variable.is_state,
                Expr::List(items) => !items.is_empty() && items.iter().all(declares),
                _ => false,
            }
        }
        if op == LogicalOp::And && matches!(left, Expr::Const(Constant::Int(0))) && declares(&right) {
            return Err(self.fatal("This use of my() in false conditional is no longer allowed"));
        }
        self.check_logical(op, &left)?;
        Ok(Expr::Logical(op, Box::new(left), Box::new(right)))
    }

    /// `a < b <= c`, after `b`. The other operators without associativity may not repeat.
    fn comparison_chain(&mut self, first: Expr, infix: Infix, level: Level, second: Expr) -> Parsed<Expr> {
        let mut links = match infix {
            Infix::Binary(op) if chains(op) => vec![(op, second)],
            _ => return Err(self.syntax_error()),
        };
        while let Some(next) = self.peek_operator().filter(|next| next.level == level) {
            let Infix::Binary(op) = next.infix else { return Err(self.syntax_error()) };
            if !chains(op) {
                return Err(self.syntax_error());
            }
            self.src.pos += next.length;
            let operand = self.operators(level.tighter())?;
            if level == Level::Relation && matches!(operand, Expr::Binary(BinaryOp::Isa, ..)) {
                return Err(self.syntax_error());
            }
            links.push((op, operand));
        }
        Ok(Expr::Chain(Box::new(first), links))
    }

    /// Reads `a ? b : c ? d : e` in a loop, since such tables grow long.
    #[inline(never)]
    fn conditional(&mut self, left: &mut Expr) -> Parsed<()> {
        let mut arms = Vec::new();
        loop {
            let value = Box::new(self.operators(Level::Assign)?);
            self.expect(":")?;
            let rest = self.operators(Level::Range)?;
            arms.push((Box::new(mem::replace(left, rest)), value));
            if !self.src.eat("?") {
                break;
            }
        }
        for (condition, value) in arms.into_iter().rev() {
            self.lengthen_chain()?;
            *left = Expr::Conditional(condition, value, Box::new(mem::replace(left, UNDEF)));
        }
        Ok(())
    }

    /// The right side of `=~` or `!~`.
    #[inline(never)]
    fn bind(&mut self, left: &mut Expr, negated: bool) -> Parsed<()> {
        let mut right = unparenthesized(self.operators(Level::Power)?);
        let topic = self.topic();
        let is_unbound =
            |target: &Expr| matches!((target, &topic), (Expr::Global(Sigil::Scalar, a), Expr::Global(_, b)) if a == b);
        let subject = mem::replace(left, UNDEF);
        self.check_bound_target(&subject, &right, negated)?;
        match &mut right {
            Expr::Match { target, .. } | Expr::Substitute { target, .. } | Expr::Transliterate { target, .. }
                if is_unbound(target) =>
            {
                **target = subject;
            }
            _ => {
                let pattern = self.expression_pattern(right, PatternFlags::empty())?;
                right = Expr::Match { target: Box::new(subject), pattern };
            }
        }
        *left = if negated { unary(UnaryOp::Not, right) } else { right };
        Ok(())
    }
}

fn declares_state(target: &Expr) -> bool {
    match target {
        Expr::Declare(variable) => variable.is_state,
        Expr::List(items) => items.iter().any(declares_state),
        _ => false,
    }
}

impl Parser<'_> {
    /// Perl works out an operator on literals as it compiles, which shows if they are overloaded and their class has
    /// settings.
    fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Parsed<Expr> {
        let is_overloaded = |operand: &Expr| matches!(operand, Expr::Lexical(variable) if variable.name == "(literal)");
        let is_foldable = is_overloaded(&left) && is_overloaded(&right);
        let operation = |left, right| Expr::Binary(op, Box::new(left), Box::new(right));
        let (true, Expr::Lexical(a), Expr::Lexical(b)) = (is_foldable, &left, &right) else {
            return Ok(operation(left, right));
        };
        let result = self.state.scopes.new_variable(prt_bytecode::Sigil::Scalar, "(literal)", 0, false);
        let value = operation(Expr::Lexical(a.clone()), Expr::Lexical(b.clone()));
        self.begin(|_| Ok(vec![crate::nodes::assign(Expr::Lexical(result.clone()), value)]))?;
        Ok(Expr::Lexical(result))
    }
}
