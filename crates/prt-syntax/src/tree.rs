//! The op tree: Perl with its names resolved and its defaults filled in.
//!
//! Sugar is gone by this point. `unless` and `until` negate their condition, `use` is a `BEGIN` block, `our`
//! variables are globals, `$r->[0]` is an element of `@$r`, and an omitted `$_` is written out.

use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::cell::Cell;
use prt_bytecode::{Constant, Op, PatternFlags, Sigil, Text, TransFlags};

/// A glob that [`crate::World::bind_glob`] has bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobId(pub u32);

/// A file name, a package and the pragmas in force, as [`crate::World::context`] numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextId(pub u32);

/// Where a statement stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub line: u32,
    pub context: ContextId,
}

/// One declaration of a lexical variable or lexical sub.
#[derive(Debug)]
pub struct Variable {
    /// Unique within the file or `eval` string.
    pub id: u32,
    pub sigil: Sigil,
    /// Without the sigil.
    pub name: String,
    /// How many subs enclose the declaration. The file itself is at depth 1, and depth 0 is outside an `eval` string.
    pub depth: u32,
    pub is_state: bool,
    /// Set by the compiler once a named sub or special block refers to it, so that it must exist at compile time.
    pub is_static: Cell<bool>,
}

impl Variable {
    /// The depth of a `field`, which only stands for the copy that each method declares.
    pub const FIELD_DEPTH: u32 = u32::MAX;
}

pub type Var = Rc<Variable>;

/// A declaration that a string `eval` can see.
#[derive(Clone, Debug)]
pub enum Visible {
    Lexical(Var),
    Our { sigil: Sigil, name: String, package: String },
}

/// A sub, a special block, or a whole file.
#[derive(Debug)]
pub struct Sub {
    /// Unique within the file or `eval` string.
    pub id: u32,
    /// The [`Variable::depth`] of the variables that it declares.
    pub depth: u32,
    /// With its package, as `caller` reports it: `main::f`, `main::__ANON__`, `main::BEGIN`. Empty for a file.
    pub name: String,
    pub site: Site,
    pub prototype: Option<String>,
    pub signature: Option<Vec<Parameter>>,
    /// `lvalue` and `method`. The others have become calls of the `attributes` module.
    pub attributes: Vec<String>,
    /// Present for a `method`, an `ADJUST` block and a field's initialiser.
    pub method: Option<MethodHead>,
    /// It is a lexical sub that is declared without a body.
    pub is_stub: bool,
    pub body: Block,
}

/// What a method binds before its signature.
#[derive(Debug)]
pub struct MethodHead {
    pub class: String,
    /// `$self`
    pub invocant: Var,
    /// The fields that it uses, each with its number within the class.
    pub fields: Vec<(Var, u32)>,
}

/// One parameter of a signature.
#[derive(Debug)]
pub struct Parameter {
    pub sigil: Sigil,
    /// `None` for a placeholder such as `$` or `@`.
    pub variable: Option<Var>,
    pub default: Option<(DefaultWhen, Expr)>,
}

/// When a parameter takes its default: `=`, `//=` or `||=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultWhen {
    Missing,
    Undefined,
    False,
}

/// Statements that share a lexical scope.
#[derive(Debug, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// Empty unless trees are kept. Each is how many statements come before a declaration, and its position in
    /// [`crate::kept::Kept::declarations`].
    pub declarations: Box<[(u32, u32)]>,
}

impl From<Vec<Statement>> for Block {
    fn from(statements: Vec<Statement>) -> Self {
        Self { statements, declarations: Box::default() }
    }
}

#[derive(Debug)]
pub struct Statement {
    pub site: Site,
    pub labels: Vec<String>,
    pub kind: StatementKind,
}

#[derive(Debug)]
pub enum StatementKind {
    /// Only there to carry labels.
    Empty,
    /// `A if B` is `B and A` here, and `A unless B` is `B or A`.
    Expr(Expr),
    If {
        branches: Vec<Branch>,
        otherwise: Option<Block>,
    },
    /// A bare block, which is a loop that runs once. `package NAME { ... }` is one too.
    Block {
        body: Block,
        continuation: Option<Block>,
    },
    /// `while`, `until` and C-style `for`. An implicit `defined($_ = ...)` is already in the condition.
    While {
        init: Option<Expr>,
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Block,
        continuation: Option<Block>,
    },
    /// `EXPR while COND`, which `next` and `last` pass through. `do BLOCK while COND` runs its body first.
    Repeat {
        body: Expr,
        condition: Expr,
        body_first: bool,
    },
    /// `foreach`, and `EXPR for LIST`. Each variable is a `Declare`, a `Lexical`, a `Global`, or a `Reference` to one.
    Foreach {
        variables: Vec<Expr>,
        list: Expr,
        body: Block,
        continuation: Option<Block>,
    },
    Try {
        body: Block,
        catch: Option<(Var, Block)>,
        finally: Option<Block>,
    },
    Defer(Block),
    Given {
        topic: Expr,
        body: Block,
    },
    /// `when`, whose condition has any implicit smartmatch written out, or without a condition, `default`.
    When {
        condition: Option<Expr>,
        body: Block,
    },
    /// `my sub` or `state sub`, where it is declared or defined. It takes effect when its block is entered.
    LexicalSub(Var, Box<Sub>),
}

/// One `if`, `unless` or `elsif` arm.
#[derive(Debug)]
pub struct Branch {
    pub site: Site,
    pub condition: Expr,
    /// `unless`. It is not a `Not` around the condition, since a sub may return the condition's own value.
    pub negated: bool,
    pub body: Block,
}

/// An expression. `Lexical`, `Declare`, `Global` and `Deref` stand for a scalar, array, hash, sub or glob by their
/// sigil. With [`Sigil::Code`] they name the sub without calling it, as in `\&f`, `defined &f` and `goto &f`.
#[derive(Debug)]
pub enum Expr {
    Const(Constant),
    /// A string with interpolation. Arrays in it are already joined by `$"`, and `\U` and its kin are ops.
    Interpolate(Vec<Expr>),
    Lexical(Var),
    /// `my $x` or `state $x`. `my ($x, undef)` is a `List` of these and `Const(Undef)`.
    Declare(Var),
    Global(Sigil, GlobId),
    /// `@_`
    Args,
    /// `$1` and up; 0 is `$&`.
    Capture(u32),
    Deref(Sigil, Box<Expr>),
    /// An element of an array or a hash. A bareword key is a `Const`, and `$h{1, 2}` is already joined by `$;`.
    Element {
        container: Box<Expr>,
        key: Box<Expr>,
    },
    /// `@a[...]` and `@h{...}`; with `pairs`, `%a[...]` and `%h{...}`.
    Slice {
        container: Box<Expr>,
        keys: Box<Expr>,
        pairs: bool,
    },
    ListSlice {
        list: Box<Expr>,
        indices: Box<Expr>,
    },
    /// `$#array`
    LastIndex(Box<Expr>),
    /// `*glob{THING}`
    GlobSlot {
        glob: Box<Expr>,
        slot: Box<Expr>,
    },
    /// A comma list, `qw()`, or anything in parentheses, even one item: `($x) = ...` and `($x) x 3` depend on it.
    List(Vec<Expr>),
    Local(Box<Expr>),
    /// `\EXPR`
    Reference(Box<Expr>),
    AnonArray(Vec<Expr>),
    AnonHash(Vec<Expr>),
    AnonSub(Box<Sub>),

    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a < b <= c`, with two comparisons or more.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    Logical(LogicalOp, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `..`, or with `exclusive`, `...`: a range in list context and a flip-flop in scalar context.
    Range {
        from: Box<Expr>,
        to: Box<Expr>,
        exclusive: bool,
    },
    /// The target decides whether this is a scalar or a list assignment.
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `+=` and its kin.
    Modify {
        op: BinaryOp,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `&&=`, `||=` and `//=`.
    LogicalAssign {
        op: LogicalOp,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `++` and `--`.
    Step {
        target: Box<Expr>,
        up: bool,
        postfix: bool,
    },

    /// A call of a [`Sigil::Code`] expression. `&f;` has no `args`, and shares the caller's `@_`.
    /// A prototype is already applied: `$` wraps its argument in `Unary(Scalar, ..)`, and `\@` in `Reference`.
    Call {
        callee: Box<Expr>,
        args: Option<Vec<Expr>>,
    },
    /// A call of a sub that was a constant when it was parsed, so the call has no side effect.
    ConstantCall(GlobId),
    /// A bareword invocant is a `Const`.
    MethodCall {
        invocant: Box<Expr>,
        method: Method,
        args: Vec<Expr>,
    },
    /// A named op, with arguments that match its signature. A bareword handle is a `Global` with [`Sigil::Glob`].
    /// `print`, `say`, `printf`, `system` and `exec` start with their indirect object, or `Const(Undef)`.
    /// `pop` and `shift` always have their array, `require Foo::Bar` has `"Foo/Bar.pm"`, and `<$fh>` is `readline`.
    Builtin(Op, Vec<Expr>),
    Defined(Box<Expr>),
    Exists(Box<Expr>),
    /// `delete`, whose operand may be a `Local`.
    Delete(Box<Expr>),
    /// `undef EXPR`. Without an operand it is `Const(Undef)`.
    Undefine(Box<Expr>),
    /// `map`, `grep`, `any` and `all`. The block forms have a `Do` as their body.
    Each {
        kind: EachKind,
        body: Box<Expr>,
        list: Vec<Expr>,
    },
    Sort {
        order: Order,
        list: Vec<Expr>,
    },
    /// `!~` is a `Not` around one of the next three. `$x =~ $y` is a `Match` whose pattern has one part.
    Match {
        target: Box<Expr>,
        pattern: Pattern,
    },
    /// With `/e` the replacement is a `Do`, inside an `EvalString` for each further `e`.
    Substitute {
        target: Box<Expr>,
        pattern: Pattern,
        replacement: Box<Expr>,
    },
    /// Both lists are inclusive ranges of code points. The replacement is empty if it was written so.
    Transliterate {
        target: Box<Expr>,
        search: Vec<(u64, u64)>,
        replacement: Vec<(u64, u64)>,
        flags: TransFlags,
    },
    QuotePattern(Pattern),
    Split {
        pattern: Pattern,
        subject: Box<Expr>,
        limit: Option<Box<Expr>>,
    },

    Do(Block),
    EvalBlock(Block),
    /// `visible` holds the innermost declaration of each name. `bytes` is for `evalbytes`.
    EvalString {
        source: Box<Expr>,
        visible: Vec<Visible>,
        bytes: bool,
    },
    Return(Option<Box<Expr>>),
    /// `next`, `last` and `redo`. A label that is written out is a `Const`.
    LoopControl(LoopControl, Option<Box<Expr>>),
    /// A label that is written out is a `Const`, and `goto &f` has a `Reference` to the sub.
    Goto(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Negate,
    /// `~`, on a number or a string.
    Complement,
    /// `~` under the `bitwise` feature.
    NumericComplement,
    /// `~.`
    StringComplement,
    /// `scalar EXPR`
    Scalar,
    /// Its operand is a `Binary` that works as under `use integer`. Only the PMC compiler makes this.
    Integer,
}

pub use prt_bytecode::BinaryOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    And,
    Or,
    DefinedOr,
}

#[derive(Debug)]
pub enum Method {
    /// As written: `new`, `SUPER::new` or `Other::new`.
    Named(String),
    /// `$object->$name`, or `$object->&lexical` with a `Reference` to the sub.
    Computed(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EachKind {
    Map,
    Grep,
    Any,
    All,
    /// List::Util's `first`. Only the compiler makes this.
    First,
}

/// What `sort` compares with.
#[derive(Debug)]
pub enum Order {
    Default,
    Block(Block),
    /// `sort NAME LIST` has a `Reference` to the sub, and `sort $compare LIST` the scalar.
    Sub(Box<Expr>),
}

#[derive(Debug)]
pub struct Pattern {
    pub parts: Vec<PatternPart>,
    /// Under `use re 'eval'`, a sub that evaluates its argument in the pattern's scope.
    pub evaluator: Option<Box<Sub>>,
    pub flags: PatternFlags,
}

#[derive(Debug)]
pub enum PatternPart {
    /// Pattern source, with its backslashes kept.
    Literal(Text),
    Interpolated(Expr),
    /// `(?{ ... })` or `(??{ ... })`: all of its source, and its code.
    Code(Text, Box<Sub>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopControl {
    Next,
    Last,
    Redo,
    /// Leaves a `given`.
    Break,
    /// Leaves a `when`.
    Continue,
}
