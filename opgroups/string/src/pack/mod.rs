//! `pack` and `unpack` (perlfunc, perlpacktut). Each site keeps its last template, parsed.
//!
//! Both work on *units*. A unit is a character of the string; after `U0` it is a byte of the string's UTF-8 instead.

mod malformed;
mod pointers;
mod read;
mod template;
mod varying;
mod write;

use crate::operand::{is_same_text, take_str};
use libprt::{Args, Interp, Native, Res, Value};
use template::Template;

pub fn pack(ip: &mut Interp, args: Args) -> Res<Value> {
    with_template(ip, args, "pack", write::pack)
}

pub fn unpack(ip: &mut Interp, args: Args) -> Res<Value> {
    with_template(ip, args, "unpack", read::unpack)
}

#[inline(always)]
fn with_template(
    ip: &mut Interp,
    args: Args,
    op: &str,
    run: fn(&mut Interp, Args, &Template) -> Res<Value>,
) -> Res<Value> {
    let source = take_str(ip, args, 0)?;
    loop {
        match args.cache().get().as_native::<Template>().filter(|template| is_same_text(&template.source, &source)) {
            Some(template) => return run(ip, args.skip(1), template),
            None => args.cache().set(Native::wrap(Template::parse(ip, source.clone(), op)?)),
        }
    }
}
