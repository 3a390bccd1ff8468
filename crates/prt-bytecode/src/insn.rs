//! Register instructions.
//!
//! Three rules hold for all of them:
//! - Reading a [`Class::Temporary`] uses it up, so no register keeps an object alive.
//! - Writing a temporary replaces it, while writing any other operand assigns through the cell that it may hold.
//! - A *container* operand is an array or a hash, or a reference to one.
//!
//! Lists are built on the list stack. A *count* is how many values on top of it form the list, or [`MARKED`].

use serde::{Deserialize, Serialize};

/// The count of a list that starts at the newest mark, which is then dropped.
pub const MARKED: u32 = u32::MAX;

/// Where an [`Operand`] lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A register that outlasts its reads.
    Variable,
    /// A register that is read once.
    Temporary,
    Constant,
    /// A variable of an enclosing sub.
    Capture,
}

/// A class and an index. The index is stored as a byte offset, so that finding the value takes one addition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand(pub u32);

impl Operand {
    /// One more than the highest index.
    pub const LIMIT: u32 = 1 << 27;

    pub const fn new(class: Class, index: u32) -> Self {
        Self(index << 4 | class as u32)
    }

    #[inline]
    pub const fn class(self) -> Class {
        match self.0 & 3 {
            0 => Class::Variable,
            1 => Class::Temporary,
            2 => Class::Constant,
            _ => Class::Capture,
        }
    }

    #[inline]
    pub const fn index(self) -> u32 {
        self.0 >> 4
    }
}

/// What one of an instruction's three fields holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Unused,
    /// An operand that is written.
    Out,
    /// An operand that is read.
    In,
    /// The first of as many registers as the next field says.
    Run,
    /// The first of the two registers that hold a loop's state.
    Pair,
    /// A distance in instructions, from the one after this.
    Jump,
    Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C)]
pub struct Insn {
    pub opcode: Opcode,
    /// Bits from [`flag`].
    pub flags: u8,
    /// A small extra number: an operator, an op, or a cache's index.
    pub x: u16,
    pub a: u32,
    pub b: u32,
    pub c: u32,
}

macro_rules! opcodes {
    ($($(#[doc = $doc:literal])* $name:ident($($field:ident),*);)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(try_from = "u8", into = "u8")]
        #[repr(u8)]
        pub enum Opcode { $($(#[doc = $doc])* $name),* }

        impl Opcode {
            const ALL: &[Self] = &[$(Self::$name),*];

            /// What the fields `a`, `b` and `c` hold.
            pub fn fields(self) -> [Field; 3] {
                const fn padded(fields: &[Field]) -> [Field; 3] {
                    let mut all = [Field::Unused; 3];
                    all.split_at_mut(fields.len()).0.copy_from_slice(fields);
                    all
                }
                const FIELDS: &[[Field; 3]] = &[$(padded(&[$(Field::$field),*])),*];
                FIELDS[self as usize]
            }
        }
    };
}

impl From<Opcode> for u8 {
    fn from(opcode: Opcode) -> Self {
        opcode as Self
    }
}

impl TryFrom<u8> for Opcode {
    type Error = &'static str;

    fn try_from(id: u8) -> Result<Self, Self::Error> {
        Self::ALL.get(usize::from(id)).copied().ok_or("unknown opcode")
    }
}

opcodes! { // Images store an opcode's position here: once a format is released, only append.
    /// `a = b`
    Move(Out, In);
    /// Makes `a` another name for `b`.
    Alias(Out, In);
    /// Ends the lives of `b` registers. With `SWEEP`, it first does what `Sweep` does.
    Clear(Run, Number);
    /// Ends a statement: frees its temporary objects.
    Sweep();
    /// `a` = a new array or hash, by `x`'s sigil.
    NewVariable(Out);
    /// `a` = the variable with id `b` that was made at compile time, if no earlier run has taken it.
    Adopt(Out, Number);
    /// `a` = the value of glob `b`'s scalar.
    Global(Out, In);
    /// Glob `a`'s scalar = `b`.
    GlobalStore(In, In);
    /// `a` = the variable in glob `b`'s slot for `x`'s sigil.
    GlobalSlot(Out, In);
    /// `a` = the variable with `x`'s sigil that `b` refers to or names.
    Deref(Out, In);
    /// `a = \b`
    Reference(Out, In);
    /// Replaces each variable in the marked list with a reference to it.
    References();
    /// `a = *b{c}`
    GlobThing(Out, In, In);
    /// `*a = b`
    GlobStore(In, In);
    /// `undef a`
    Undefine(In);
    /// `a` = the handle in variable `b`, which if undefined gets a new glob named `c`.
    NewHandle(Out, In, In);
    /// `a` = capture group `b` of the last match.
    Capture(Out, Number);

    /// `a = b + c`. This and the other operators have their `BinaryOp` in `x`.
    Add(Out, In, In);
    Subtract(Out, In, In);
    Multiply(Out, In, In);
    Divide(Out, In, In);
    Modulo(Out, In, In);
    BitAnd(Out, In, In);
    BitOr(Out, In, In);
    BitXor(Out, In, In);
    ShiftLeft(Out, In, In);
    ShiftRight(Out, In, In);
    /// Any binary operator.
    Binary(Out, In, In);
    /// `a = x b`, where `x` is a `Unary`.
    Unary(Out, In);
    /// `++a`, or `--a` if `x` is -1.
    Increment(Out);
    /// `a = b++`, or `a = b--` if `x` is -1.
    PostIncrement(Out, Out);
    /// `a` = the `b` operands in the `Operands` that follow, concatenated. With `ASSIGN`, appends them to `a`.
    Concat(Out, Number);
    /// Never run: it only carries operands for the instruction before.
    Operands(In, In, In);

    Jump(Jump);
    /// Jumps if `a` is true; each conditional jump does the opposite with `UNLESS`.
    JumpIf(In, Jump);
    JumpDefined(In, Jump);
    /// Jumps if the running sub was called in list context.
    JumpWantList(Jump);
    /// Jumps if the running sub was called as the target of an assignment.
    JumpAssigned(Jump);
    JumpLt(In, In, Jump);
    JumpGt(In, In, Jump);
    JumpLe(In, In, Jump);
    JumpGe(In, In, Jump);
    JumpEq(In, In, Jump);
    JumpNe(In, In, Jump);
    /// Jumps on any comparison.
    JumpCompare(In, In, Jump);

    /// `a = b[c]`
    ArrayGet(Out, In, In);
    /// The same where `c` is the literal `x`, and `b` is no temporary. Linking makes these.
    ArrayGetAt(Out, In, In);
    /// The same for the array of the `PushForGet` or `PushForSet` that follows, whose work it does if it can.
    ArrayGetBuffer(Out, In, In);
    /// `a = b{c}`
    HashGet(Out, In, In);
    /// `a[b] = c`
    ArrayStore(In, In, In);
    /// `a{b} = c`
    HashStore(In, In, In);
    /// `a[b] x= c` or `a{b} x= c`
    ElementModify(In, In, In);
    /// `a = b[c]++` or `a = b{c}++`, or `--` if `x` is -1. With `UNUSED`, `a` is left alone.
    ElementIncrement(Out, In, In);
    /// Makes `a` another name for element `c` of `b`. `x` says what to do if it is `Missing`.
    ElementAlias(Out, In, In);
    /// `a = exists b{c}`
    Exists(Out, In, In);
    /// `a = delete b{c}`
    Delete(Out, In, In);
    /// `a` = how many elements `b` has.
    Count(Out, In);
    /// `a = $#b`; with `LVALUE`, a variable that resizes `b`.
    LastIndex(Out, In);
    /// `push a, b`
    Append(In, In);
    /// `a = shift b`
    Shift(Out, In);
    /// `a = pop b`
    Pop(Out, In);

    /// Marks the start of a list.
    Mark();
    /// Pushes the values of the first `x` operands.
    Push(In, In, In);
    /// The same for the `CallOp` that follows, unless the op's shortcut can do the work of both.
    PushForOp(In, In, In);
    /// The same before `BufferGet` in scalar context, which it does itself if the element is there.
    PushForGet(In, In, In);
    /// The same before `BufferSet` in void context.
    PushForSet(In, In, In);
    /// Pushes the first `x` operands themselves, to be read or aliased later.
    PushPlace(In, In, In);
    /// The same, and then runs the `Call` or `CallMethod` that follows.
    PushForCall(In, In, In);
    /// Pushes `a` itself if `b` is true, and otherwise its value. With `LVALUE`, `a` is a glob that stands for its scalar.
    PushEither(In, In);
    /// Pushes element `b` of `a`: itself if `c` is true. `x` says what to do if it is `Missing`.
    PushElement(In, In, In);
    /// Pushes the elements of array `a`: themselves if `b` is true.
    PushArray(In, In);
    /// Pushes the keys and values of hash `a`: the values themselves if `b` is true. `x` is a `HashPart`.
    PushHash(In, In);
    /// Pushes `a .. b`.
    PushRange(In, In);
    /// Pushes a handle on the block that starts at `a`, for an op to run.
    PushBlock(Jump);
    /// Replaces the marked keys with those elements of `a`: themselves if `b` is true. `x` is a `SliceAction`.
    Slice(In, In);
    /// Picks from the newest marked list by the indices in the one before.
    ListSlice();
    /// Repeats the marked list `a` times.
    Repeat(In);
    /// Replaces the places in a list of count `a` with their values. The mark stays.
    Settle(Number);
    /// Replaces the registers and literals in a list of count `a` with cells, which an op can hold. The mark stays.
    Cells(Number);
    /// Drops the newest mark, so that its list becomes part of the enclosing one.
    Unmark();
    /// Drops the marked list, and `a` = its last value.
    LastOfList(Out);
    /// Drops the marked list, and `a` = its length.
    EndList(Out);
    /// The first `flags & 3` operands = the marked list's values from position `x`.
    Unpack(Out, Out, Out);
    /// Container `a` = the marked list's values from position `b`.
    Fill(In, Number);
    /// Stores the next-to-newest marked list in `a` under the keys in the newest, which is dropped.
    StoreSlice(In);
    /// Assigns the next-to-newest marked list to the variables in the newest. `a` = how many values there were.
    AssignList(Out);
    /// `a = [list of count b]`
    AnonArray(Out, Number);
    /// `a = {list of count b}`
    AnonHash(Out, Number);

    /// Starts loop `a` over array `b`; with `FIXED`, over those elements that it has now.
    LoopArray(Pair, In);
    /// Starts loop `a` over the marked list.
    LoopList(Pair);
    /// Starts loop `a` over `b .. c`.
    LoopRange(Pair, In, In);
    /// If loop `a` has another item, makes variable `b` a name for it and jumps.
    Next(Pair, Out, Jump);
    /// The same for the scalar of glob `b`.
    NextGlobal(Pair, In, Jump);
    /// `next`, `last` or `redo` by `x`, to label `a` or the innermost loop, in this sub or a caller.
    LoopExit(In);

    /// `a` = a closure of the unit's sub number `b`.
    Closure(Out, Number);
    /// `a` = whether sub `b` may need aliases of its arguments: undef if only of those that are undefined.
    PeekCall(Out, In);
    /// The same for method `b` of the first item in the unfinished list of count `c`. `x` is a method cache.
    PeekMethod(Out, In, Number);
    /// Dies unless sub `a`, or with `METHOD`, that method of the first in the list of count `b`, can be assigned to.
    CheckLvalue(In, Number);
    /// `a = b->(list of count c)`. In list context the results are pushed instead.
    Call(Out, In, Number);
    /// The same for method `b` of the list's first item. `x` is a method cache.
    CallMethod(Out, In, Number);
    /// The same for the named op `x`. `b` is its op site.
    CallOp(Out, Number, Number);
    /// `a` = the named op `x` of the one value `b`.
    Function(Out, In);
    /// `a = eval b`, which sees the variables in eval scope `c`.
    EvalString(Out, In, Number);
    /// `goto &a`, or `goto a` for a label that is found at run time.
    TailCall(In);
    /// Returns `a`. Once that is read, the last `b` registers hold no object.
    Return(In, Number);
    /// Returns the marked list.
    ReturnList();
    /// Ends a block that an op or a scope is running, with the value `a`.
    EndBlock(In);
    /// `a = shift`
    ArgShift(Out);
    /// `a = $_[b]`
    ArgGet(Out, In);
    /// `a = @_`
    ArgCount(Out);
    /// `b` registers = the first arguments.
    ArgUnpack(Run, Number);
    /// Pushes the arguments from position `b`: themselves if `a` is true.
    PushArgs(In, Number);
    /// `a` = `@_` as a real array; with `LVALUE`, a new one until the scope ends.
    ArgArray(Out);
    /// Dies unless there are from `a` to `b` arguments, and with `HASH`, an even number after the first `c`.
    CheckArity(Number, Number, Number);

    /// `a` = the heights of the save stack and the list stack.
    EnterScope(Out);
    /// Undoes what was saved since `a` was set.
    LeaveScope(In);
    /// Has the scope's end clear `b` registers before it undoes what is saved so far.
    SaveRegisters(Run, Number);
    /// `a` = a new variable in glob `b`'s slot for `x`'s sigil, until the scope ends.
    Local(Out, In);
    /// The same for element `c` of `b`.
    LocalElement(Out, In, In);
    /// Frees glob `a`'s scalar to be a loop's variable until the scope ends.
    LocalLoop(In);
    /// Has the scope's end run the block at `a`.
    Defer(Jump);
    /// Until `LeaveTry`, a `die` jumps to `b` with the error in `a`. `ASSIGN` marks an `eval`, which clears `$@`.
    EnterTry(Out, Jump);
    /// With `LIST`, the marked list is kept as the result. With `ASSIGN`, clears `$@`.
    LeaveTry();
}

/// The bits of [`Insn::flags`]. Each opcode reads only those that make sense for it.
pub mod flag {
    /// Calls: the low two bits are a [`super::Want`].
    pub const WANT: u8 = 3;
    /// Reads: the low two bits are a [`super::Vivify`].
    pub const VIVIFY: u8 = 3;
    /// Conditional jumps: jump when the test fails.
    pub const UNLESS: u8 = 1;
    /// Operators: the `+=` form.
    pub const ASSIGN: u8 = 4;
    /// Calls with [`super::Want::Inherit`]: only a list is pushed. `Return`: in list context, it returns that list.
    pub const TAIL: u8 = 4;
    /// Reads: the next instruction takes an element of the result, and nothing else uses that.
    pub const CHAINED: u8 = 128;
    /// Reads, once they are linked: it is not `CHAINED`, and has no temporary to use up.
    pub const DIRECT: u8 = 64;
    /// `ElementIncrement`: nothing reads the result.
    pub const UNUSED: u8 = 64;
    /// `Clear`: a statement ends first.
    pub const SWEEP: u8 = 1;
    /// Operators: under `use integer`.
    pub const INTEGER: u8 = 8;
    /// Numeric operators: a variable that holds a string is to remember that it was used as a number.
    pub const NUMIFY: u8 = 64;
    /// `Deref`: the glob is for `local`, which no reference to a variable can serve.
    pub const LOCALIZE: u8 = 4;
    /// The container is a hash.
    pub const HASH: u8 = 16;
    /// The result is going to be changed or aliased.
    pub const LVALUE: u8 = 32;
    /// Calls: the result is the target of an assignment.
    pub const ASSIGNED: u8 = 16;
    /// `CheckLvalue`: the callee is a method.
    pub const METHOD: u8 = 1;
    /// `Unpack`, `Fill`, `StoreSlice`: drop the marked list afterwards.
    pub const FINISH: u8 = 64;
    /// `Call`: `&f;`, which shares the caller's `@_`.
    pub const SHARE_ARGS: u8 = 64;
    /// `Deref`, `GlobalSlot`: only look, and give undef for a sub that is not there.
    pub const PROBE: u8 = 64;
    /// `Slice`: aliasing makes the elements that are missing.
    pub const CREATE: u8 = 64;
    /// `LoopArray`: elements added later are not visited. `PushArgs`: only the one argument.
    pub const FIXED: u8 = 64;
    /// `LeaveTry`, `AssignList`: leave a list as the result.
    pub const LIST: u8 = 64;
    /// `LeaveTry`: leave the lists as they are, for the jump that follows to deal with.
    pub const RETURNING: u8 = 16;
    /// `EvalString`: `evalbytes`.
    pub const BYTES: u8 = 64;
    /// `EnterScope`: restore the last match at the scope's end.
    pub const SAVE_MATCH: u8 = 1;
    /// `EnterScope`: the enclosing statement's temporaries outlive the statements inside.
    pub const KEEP_TEMPORARIES: u8 = 2;
}

macro_rules! small_enums {
    ($($(#[doc = $doc:literal])* $name:ident { $($(#[doc = $each:literal])* $variant:ident),* $(,)? })*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum $name { $($(#[doc = $each])* $variant),* }

        impl $name {
            /// An id that is out of range reads as the first variant.
            #[inline]
            pub fn from_id(id: impl Into<u16>) -> Self {
                const ALL: &[$name] = &[$($name::$variant),*];
                ALL.get(usize::from(id.into())).copied().unwrap_or(ALL[0])
            }
        }
    )*};
}

small_enums! {
    /// The context of a call.
    Want {
        Void,
        Scalar,
        List,
        /// In instructions only: that of the running sub. Even a scalar result is then pushed.
        Inherit,
    }

    /// What an undefined value becomes when it is read in order to be dereferenced.
    Vivify { No, Scalar, Array, Hash }

    /// What aliasing does about an element that does not exist.
    Missing {
        Create,
        /// Create it if the alias is written.
        Defer,
        /// Give undef.
        Ignore,
    }

    HashPart { Pairs, Keys, Values }

    SliceAction { Fetch, FetchPairs, Delete, DeletePairs, Localize }

    Unary { Not, Negate, Complement, NumericComplement, StringComplement, Defined, Stringify, Bytes }

    /// `next`, `last` or `redo`.
    LoopJump { Next, Last, Redo }
}
