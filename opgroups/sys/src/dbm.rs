//! `dbmopen` and `dbmclose`, which tie a hash to whatever `AnyDBM_File` finds.

use libprt::{Args, Interp, Op, OpSite, Res, Value, Want, die};

pub fn dbmopen(ip: &mut Interp, args: Args) -> Res<Value> {
    let class = ip.class(&"AnyDBM_File".into());
    ip.catch(&mut |ip| ip.require(&"AnyDBM_File.pm".into()).map(drop))?;
    if ip.find_method(class, &"TIEHASH".into())?.is_none() {
        die!(ip, "No dbm on this machine");
    }
    let creation = if ip.arg(args, 2).is_undef() { 0 } else { libc::O_CREAT };
    let permissions = ip.arg_int(args, 2)?;
    for flags in [libc::O_RDWR | creation, libc::O_RDONLY] {
        let base = ip.height();
        ip.push_all([ip.arg(args, 0), class.name().clone().into(), ip.arg(args, 1), flags.into(), permissions.into()]);
        let object = ip.call_op(Op::Tie, &OpSite::default(), base, Want::Scalar)?;
        if object.is_reference() {
            return Ok(object);
        }
    }
    dbmclose(ip, args).map(|_| Value::UNDEF)
}

pub fn dbmclose(ip: &mut Interp, args: Args) -> Res<Value> {
    let base = ip.height();
    ip.push(ip.arg(args, 0));
    ip.call_op(Op::Untie, &OpSite::default(), base, Want::Scalar)
}
