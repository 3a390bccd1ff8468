//! The core's accessors as plain calls. The core has them inlined for speed, which an op that goes on to make a system
//! call does not need, and each copy adds to the size of every built program.

use libprt::{Args, Interp, Res, Scalar, Str, Value};

macro_rules! compact {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $result:ty = $original:ident;)*) => {
        pub trait Compact {
            $(
                #[doc = concat!("[`Interp::", stringify!($original), "`]")]
                fn $name(&mut self, $($arg: $type),*) -> $result;
            )*
        }

        impl Compact for Interp {
            $(
                #[inline(never)]
                fn $name(&mut self, $($arg: $type),*) -> $result {
                    self.$original($($arg),*)
                }
            )*
        }
    };
}

compact! {
    fn operand(args: Args, index: usize) -> Value = arg;
    fn operand_cell(args: Args, index: usize) -> Scalar = arg_cell;
    fn operand_int(args: Args, index: usize) -> Res<i64> = arg_int;
    fn operand_str(args: Args, index: usize) -> Res<Str> = arg_str;
    fn fetch(cell: &Scalar) -> Res<Value> = get;
    fn store(cell: &Scalar, value: Value) -> Res<()> = set;
    fn to_int(value: &Value) -> Res<i64> = int;
    fn to_str(value: &Value) -> Res<Str> = string;
}
