//! The two kinds of argument that this group's subs take: bytes, and objects with a Rust value inside.

use core::cell::RefCell;
use libprt::{Args, Interp, Native, Res, Scalar, Str, Value, die};

pub fn bytes(ip: &mut Interp, args: Args, index: usize) -> Res<Str> {
    let mut text = ip.arg_str(args, index)?;
    if !text.downgrade() {
        die!(ip, "Wide character in subroutine entry");
    }
    Ok(text)
}

/// A reference to a new scalar that holds `content`.
pub fn wrap<T: 'static>(content: T) -> Value {
    Scalar::new(Native::wrap(RefCell::new(content))).into_reference()
}

/// Runs `work` on what [`wrap`] put into the first argument.
pub fn with_content<T: 'static, R>(ip: &mut Interp, args: Args, class: &str, work: impl FnOnce(&mut T) -> R) -> Res<R> {
    let held = ip.arg(args, 0).as_ref().map_or(Ok(Value::UNDEF), |cell| ip.get(cell))?;
    match held.as_native::<RefCell<T>>() {
        Some(content) => Ok(work(&mut content.borrow_mut())),
        None => die!(ip, "Not a reference to a {class} object"),
    }
}
