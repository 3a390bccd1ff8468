//! The interpreter's big paths, as op groups call them.
//!
//! Each method here calls through a table that the host fills. A loaded group that uses one therefore links a single
//! indirect call, not a second interpreter.

use crate::{
    Array, Class, Code, Context, Glob, Group, Hash, Interp, Io, NativeSub, Number, Op, OpSite, Res, Scalar, Sigil, Str,
    Unit, Unwind, Value, Want, Warning, arrays, call, class, convert, deref, error, frame, group, hashes, load,
    mailbox, operators, overload, scope, symbols, unit, warnings,
};
use alloc::{rc::Rc, vec::Vec};
use core::fmt;
use prt_bytecode::{BinaryOp, Fact, Step};

macro_rules! entries {
    ($($(#[$meta:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)? = $function:path;)*) => {
        pub(crate) struct Entries { $($name: fn(&mut Interp, $($type),*) $(-> $result)?,)* }

        pub(crate) const ENTRIES: Entries = Entries { $($name: $function,)* };

        impl Interp {
            $(
                $(#[$meta])*
                #[inline(always)]
                $vis fn $name(&mut self, $($arg: $type),*) $(-> $result)? {
                    (self.entries.$name)(self, $($arg),*)
                }
            )*
        }
    };
}

entries! {
    /// Throws the message, with the current place added unless it ends in a newline. See [`crate::die!`].
    pub fn die(message: fmt::Arguments) -> Unwind = error::die;
    /// Throws `error` as it is, after `$SIG{__DIE__}` has seen it.
    pub fn throw(error: Value) -> Unwind = error::throw;
    /// Runs `body` as `eval` would, but leaves `$@` alone. Gives the error if it died.
    pub fn catch(body: &mut dyn FnMut(&mut Interp) -> Res<()>) -> Res<Option<Value>> = error::catch;
    /// ` at FILE line N.` and a newline.
    pub fn place() -> Str = error::place;
    /// Prints to standard error, by way of its handle if there is one.
    pub fn write_error(message: &Str) = error::write_error;
    /// Gives the warning with the current place, if its category is on. A fatal one dies.
    pub fn warn(category: Warning, message: fmt::Arguments) -> Res<()> = warnings::warn;
    /// Passes `message` as it is to `$SIG{__WARN__}` or standard error.
    pub fn warn_with(message: Value) -> Res<()> = warnings::warn_with;
    /// "Use of uninitialized value" in the running op, if that category is on.
    pub fn warn_undefined() -> Res<()> = warnings::warn_undefined;
    /// The same in a step of the op that has a name of its own.
    pub fn warn_undefined_in(op: &str) -> Res<()> = warnings::warn_undefined_in;
    /// Reports that `user` needs a group which is not present.
    pub fn missing_group(group: Group, user: &str) -> Unwind = group::missing_group;
    /// The package and pragmas of the running statement. It takes a search, so ask only when the answer matters.
    pub fn context() -> Rc<Context> = frame::context;
    /// Runs pending destructors and signal handlers. An op that blocks or loops for long calls this when interrupted.
    pub fn poll() -> Res<()> = mailbox::poll;

    pub(crate) fn load_slow(value: &Value) -> Res<Value> = convert::load;
    pub(crate) fn string_slow(value: &Value) -> Res<Str> = convert::string;
    pub(crate) fn number_slow(value: &Value) -> Res<Number> = convert::number;
    pub(crate) fn truth_slow(value: &Value) -> Res<bool> = convert::truth;
    pub(crate) fn set_slow(cell: &Scalar, value: Value) -> Res<()> = convert::set;
    /// Applies an operator to plain values, overloading included.
    pub fn binary(op: BinaryOp, left: &Value, right: &Value) -> Res<Value> = operators::binary;
    /// Calls the object's overload for `operator` (`<>`, `-X`, `qr`...) with `argument`, if it has one.
    pub fn overloaded(object: &Value, operator: &str, argument: Value) -> Res<Option<Value>> = overload::call_if_present;
    /// The variable, sub or glob that `value` refers to or names, as `@{...}` and its kin find it.
    pub fn dereference(value: &Value, sigil: Sigil) -> Res<Value> = deref::dereference;

    /// Calls `code` with the values above `base`, of which cells are passed as aliases. In list context its results
    /// replace them.
    pub fn call_pushed(code: &Code, base: usize, want: Want) -> Res<Value> = call::call_pushed;
    /// Whether `code` is Perl that uses its `@_`.
    pub fn uses_arguments(code: &Code) -> Res<bool> = call::uses_arguments;
    /// Calls `code` as `&code;` does, with the `@_` of the running sub.
    pub fn call_sharing_arguments(code: &Code, want: Want) -> Res<Value> = call::call_sharing_arguments;
    /// Calls a method of the first of `args`. Outside list context the result is one value.
    pub fn call_method(name: &str, args: &[Value], want: Want) -> Res<Vec<Value>> = call::call_method;
    /// Runs an op of any group on the values above `base`, as `call_pushed` runs a sub.
    pub fn call_op(op: Op, site: &OpSite, base: usize, want: Want) -> Res<Value> = group::call_op;
    /// Runs a block that the running op was given, in its sub's own frame, and gives its value.
    pub fn run_block(block: &Value) -> Res<Value> = call::run_block;
    /// `require`, of a file name such as `IO/File.pm`.
    pub fn require(name: &Str) -> Res<Value> = load::require;

    /// The glob of this name, made if need be. Without a package it is in `main`.
    pub fn glob(name: &str) -> Glob = symbols::glob;
    pub fn find_glob(name: &str) -> Option<Glob> = symbols::find_glob;
    /// The glob that a handle argument means: itself, a reference, or a name in the current package.
    pub fn handle_glob(handle: &Value) -> Res<Option<Glob>> = deref::handle_glob;
    /// The same, but a name that has no glob does not get one.
pub fn find_handle_glob(handle: &Value) -> Res<Option<Glob>> = deref::find_handle_glob;
/// The glob's handle, made if need be.
    pub fn glob_io(glob: &Glob) -> Io = symbols::glob_io;
    /// `*glob = value`
    pub fn assign_glob(glob: &Glob, value: &Value) -> Res<()> = symbols::assign_glob;
    pub fn define_natives(subs: &'static [NativeSub]) = symbols::define_natives;
    /// The class of this name, made if need be.
    pub fn class(name: &Str) -> &'static Class = class::named;
    pub fn find_method(class: &'static Class, name: &Str) -> Res<Option<Code>> = class::find_method;
    /// Whether `class` is or inherits from the class called `ancestor`.
    pub fn inherits(class: &'static Class, ancestor: &Str) -> Res<bool> = class::inherits;
    /// Has the end of [`Self::scoped`] bring back the glob's scalar, which is meanwhile a new variable.
    pub fn save_scalar(glob: &Glob) = scope::save_scalar;
    pub(crate) fn restore_to(height: usize) -> Res<()> = scope::restore_to;

    /// `@array = ` or `%hash = ` the plain values in `range` of the list stack, which are moved out.
    pub fn fill(container: &Value, range: core::ops::Range<usize>) -> Res<()> = crate::vm::fill_from;
    /// An alias of an element of an array or a hash.
    pub fn alias_element(container: &Value, key: &Value, missing: prt_bytecode::Missing) -> Res<Value> = scope::alias_element;
    /// Replaces what a container without magic stores under `key`, cell and all, and gives the old element.
    pub fn exchange_element(container: &Value, key: &Value, stored: Value) -> Res<Value> = scope::exchange;
    pub fn array_len(array: &Array) -> Res<usize> = arrays::len;
    pub fn array_get(array: &Array, index: i64) -> Res<Value> = arrays::get;
    pub fn array_set(array: &Array, index: i64, value: Value) -> Res<()> = arrays::set;
    /// Plain copies of all the elements.
    pub fn array_values(array: &Array) -> Res<Vec<Value>> = arrays::values;
    /// Replaces `count` elements from `at` of an array that has no magic, and gives the old ones, which may be cells.
    pub fn array_splice(array: &Array, at: usize, count: usize, values: Vec<Value>) -> Res<Vec<Value>> = arrays::splice;
    pub fn hash_get(hash: &Hash, key: &Value) -> Res<Value> = hashes::get;
    pub fn hash_set(hash: &Hash, key: &Value, value: Value) -> Res<()> = hashes::set;
    pub fn hash_exists(hash: &Hash, key: &Value) -> Res<bool> = hashes::exists;
    pub fn hash_delete(hash: &Hash, key: &Value) -> Res<Value> = hashes::delete;
    pub fn hash_keys(hash: &Hash) -> Res<Vec<Value>> = hashes::keys;

    /// Makes one change that compiling `unit` calls for. The last step gives the unit's own code.
    pub fn run_step(unit: &Rc<Unit>, step: Step) -> Res<Option<Code>> = unit::run_step;
    /// What holds now of `name`, in the respect that `kind` speaks of.
    pub fn fact(name: &str, kind: &Fact) -> Fact = unit::fact;
}
