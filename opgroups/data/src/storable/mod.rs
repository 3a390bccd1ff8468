//! Storable: perl's own binary format, version 2.12.
//!
//! After a header, an image is one item. Each item starts with a byte from [`item`], and takes the next number, by which
//! a later item can refer back to it.

mod read;
mod write;

use libprt::{Args, EvalRequest, Group, Interp, NativeSub, Res, Str, Value};

const MAJOR: u8 = 2;
const MINOR: u8 = 12;
/// What perl 5.44 puts in the header, even if the image has the booleans that came with 2.12.
const WRITTEN_MINOR: u8 = 11;
/// The byte order, and the sizes of C's `int`, `long`, pointer and `double`, in an image that is not in network order.
const NATIVE_LAYOUT: &[u8] = b"\x0812345678\x04\x08\x08\x08";

mod item {
    pub const BACK_REFERENCE: u8 = 0;
    pub const LONG_BYTES: u8 = 1;
    pub const ARRAY: u8 = 2;
    pub const HASH: u8 = 3;
    pub const REFERENCE: u8 = 4;
    pub const UNDEF: u8 = 5;
    pub const INTEGER: u8 = 6;
    pub const DOUBLE: u8 = 7;
    pub const BYTE: u8 = 8;
    pub const NETWORK_INTEGER: u8 = 9;
    pub const BYTES: u8 = 10;
    pub const TIED_ARRAY: u8 = 11;
    pub const TIED_HASH: u8 = 12;
    pub const TIED_SCALAR: u8 = 13;
    /// In an array, an element that does not exist.
    pub const HOLE: u8 = 14;
    pub const YES: u8 = 15;
    pub const NO: u8 = 16;
    pub const BLESS: u8 = 17;
    pub const BLESS_AGAIN: u8 = 18;
    pub const HOOK: u8 = 19;
    pub const OVERLOADED_REFERENCE: u8 = 20;
    pub const TEXT: u8 = 23;
    pub const LONG_TEXT: u8 = 24;
    pub const FLAGGED_HASH: u8 = 25;
    pub const CODE: u8 = 26;
    pub const WEAK_REFERENCE: u8 = 27;
    pub const WEAK_OVERLOADED_REFERENCE: u8 = 28;
    pub const VERSION: u8 = 29;
    pub const LONG_VERSION: u8 = 30;
    pub const UNDEF_ELEMENT: u8 = 31;
    pub const PATTERN: u8 = 32;
    pub const TRUE: u8 = 34;
    pub const FALSE: u8 = 35;
}

/// The flags of a key in a flagged hash.
mod key {
    pub const UTF8: u8 = 1;
    /// It is written as Latin-1.
    pub const WAS_UTF8: u8 = 2;
    pub const LOCKED: u8 = 4;
    pub const IS_ITEM: u8 = 8;
    pub const PLACEHOLDER: u8 = 16;
}

/// The flags of an object that its class's `STORABLE_freeze` has written. The low two bits give its kind.
mod hook {
    pub const SCALAR: u8 = 0;
    pub const ARRAY: u8 = 1;
    pub const HASH: u8 = 2;
    /// Another byte says which kind is tied: 4 more than the above.
    pub const TIED: u8 = 3;
    pub const LONG_CLASS: u8 = 4;
    pub const LONG_TEXT: u8 = 8;
    pub const LONG_LIST: u8 = 0x10;
    pub const KNOWN_CLASS: u8 = 0x20;
    pub const ITEM_FOLLOWS: u8 = 0x40;
    pub const HAS_LIST: u8 = 0x80;
}

const MAY_BLESS: i64 = 2;
const MAY_TIE: i64 = 4;

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Storable::_write", freeze),
    NativeSub::new("Storable::_read", thaw),
    NativeSub::new("Storable::_evaluate", evaluate),
];

/// `_write(REFERENCE, IN_NETWORK_ORDER, IS_CLONING)`
fn freeze(ip: &mut Interp, args: Args) -> Res<Value> {
    let (in_network_order, is_cloning) = (ip.is_true(&ip.arg(args, 1))?, ip.is_true(&ip.arg(args, 2))?);
    let root = ip.arg(args, 0).into_thing();
    write::image(ip, &root, in_network_order, is_cloning).map(|image| Str::new(&image, false).into())
}

/// `_read(IMAGE, FLAGS, IS_CLONING, MORE)`. `MORE`, if given, is a sub that reads that many further bytes. It gives the
/// reference, which is undef if the image ends too soon, and whether it was in network order.
fn thaw(ip: &mut Interp, args: Args) -> Res<Value> {
    let mut image = ip.arg_str(args, 0)?;
    if !image.downgrade() {
        libprt::die!(ip, "Frozen string corrupt - contains characters outside 0-255");
    }
    let (permits, is_cloning) = (ip.arg_int(args, 1)?, ip.is_true(&ip.arg(args, 2))?);
    let mut reader = read::Reader::new(image, ip.arg(args, 3).as_code().cloned(), permits, is_cloning);
    let root = match reader.image(ip) {
        Ok(root) => root.into_reference(),
        Err(read::Stop::Truncated) => Value::UNDEF,
        Err(read::Stop::Died(unwind)) => return Err(unwind),
    };
    Ok(ip.push_all([root, reader.in_network_order.into()]))
}

/// Compiles the source of a sub. A string `eval` in the Perl half would put the compiler into every program that uses it.
fn evaluate(ip: &mut Interp, args: Args) -> Res<Value> {
    let Some(compiler) = ip.services.compiler else { return Err(ip.missing_group(Group::Eval, "$Storable::Eval")) };
    let request = EvalRequest {
        source: ip.arg_str(args, 0)?,
        file: "(stored sub)".into(),
        context: ip.context(),
        visible: Default::default(),
    };
    let code = (compiler.compile_eval)(ip, request)?;
    ip.call(&code, &[])
}

fn setting(ip: &mut Interp, name: &str) -> Res<bool> {
    let variable = ip.glob(name).scalar().into_thing();
    ip.is_true(&variable)
}

/// What a hook is told.
fn cloning_flag(is_cloning: bool) -> Value {
    Value::from(if is_cloning { 4 } else { 0 })
}
