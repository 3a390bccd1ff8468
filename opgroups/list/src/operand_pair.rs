//! `$a` and `$b`, through which `sort`, `reduce` and the pair functions hand two items to a block.

use libprt::{Args, Glob, Interp, Native, Res, Value};

#[derive(Clone)]
pub struct OperandPair {
    a: Glob,
    b: Glob,
}

impl OperandPair {
    /// Those of the running statement's package. The site remembers the last ones.
    fn current(ip: &mut Interp, args: Args) -> Self {
        let package = ip.context().package;
        let known = args.cache().get().as_native::<Self>().cloned();
        known.filter(|pair| core::ptr::eq(pair.a.package(), package)).unwrap_or_else(|| {
            let pair = Self { a: package.glob(ip, "a"), b: package.glob(ip, "b") };
            args.cache().set(Native::wrap(pair.clone()));
            pair
        })
    }

    /// Runs `body` with `$a` and `$b` set aside.
    pub fn localized(
        ip: &mut Interp,
        args: Args,
        body: &mut dyn FnMut(&mut Interp, &Self) -> Res<Value>,
    ) -> Res<Value> {
        let pair = Self::current(ip, args);
        ip.scoped(|ip| {
            ip.save_scalar(&pair.a);
            ip.save_scalar(&pair.b);
            body(ip, &pair)
        })
    }

    #[inline(always)]
    pub fn bind_first(&self, a: &Value) {
        self.a.bind_scalar(a);
    }

    #[inline(always)]
    pub fn bind(&self, a: &Value, b: &Value) {
        self.a.bind_scalar(a);
        self.b.bind_scalar(b);
    }
}
