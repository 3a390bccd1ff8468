//! `$a` and `$b`, through which `sort`, `reduce` and the pair functions hand two items to a block.

use libprt::{Glob, Interp, Res, Value};

pub struct OperandPair {
    a: Glob,
    b: Glob,
}

impl OperandPair {
    /// Runs `body` with the running statement's `$a` and `$b` set aside.
    pub fn localized(ip: &mut Interp, body: &mut dyn FnMut(&mut Interp, &Self) -> Res<Value>) -> Res<Value> {
        let package = ip.context().package;
        let pair = Self { a: package.glob(ip, "a"), b: package.glob(ip, "b") };
        ip.scoped(|ip| {
            ip.save_scalar(&pair.a);
            ip.save_scalar(&pair.b);
            body(ip, &pair)
        })
    }

    #[inline(always)]
    pub fn bind(&self, a: &Value, b: &Value) {
        self.a.bind_scalar(a);
        self.b.bind_scalar(b);
    }
}
