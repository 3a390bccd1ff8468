//! `Errno` and `%!`: the names of error numbers.

use libprt::{ContainerMagic, Interp, Res, Value};
use prt_os::{Constants, constants};

const ERRORS: Constants = constants! {
    EPERM ENOENT ESRCH EINTR EIO ENXIO E2BIG ENOEXEC EBADF ECHILD EAGAIN EWOULDBLOCK ENOMEM EACCES EFAULT ENOTBLK EBUSY
    EEXIST EXDEV ENODEV ENOTDIR EISDIR EINVAL ENFILE EMFILE ENOTTY ETXTBSY EFBIG ENOSPC ESPIPE EROFS EMLINK EPIPE EDOM
    ERANGE EDEADLK EDEADLOCK ENAMETOOLONG ENOLCK ENOSYS ENOTEMPTY ELOOP ENOMSG EIDRM ECHRNG EL2NSYNC EL3HLT EL3RST
    ELNRNG EUNATCH ENOCSI EL2HLT EBADE EBADR EXFULL ENOANO EBADRQC EBADSLT EBFONT ENOSTR ENODATA ETIME ENOSR ENONET
    ENOPKG EREMOTE ENOLINK EADV ESRMNT ECOMM EPROTO EMULTIHOP EDOTDOT EBADMSG EOVERFLOW ENOTUNIQ EBADFD EREMCHG ELIBACC
    ELIBBAD ELIBSCN ELIBMAX ELIBEXEC EILSEQ ERESTART ESTRPIPE EUSERS ENOTSOCK EDESTADDRREQ EMSGSIZE EPROTOTYPE
    ENOPROTOOPT EPROTONOSUPPORT ESOCKTNOSUPPORT ENOTSUP EOPNOTSUPP EPFNOSUPPORT EAFNOSUPPORT EADDRINUSE EADDRNOTAVAIL
    ENETDOWN ENETUNREACH ENETRESET ECONNABORTED ECONNRESET ENOBUFS EISCONN ENOTCONN ESHUTDOWN ETOOMANYREFS ETIMEDOUT
    ECONNREFUSED EHOSTDOWN EHOSTUNREACH EALREADY EINPROGRESS ESTALE EUCLEAN ENOTNAM ENAVAIL EISNAM EREMOTEIO EDQUOT
    ENOMEDIUM EMEDIUMTYPE ECANCELED ENOKEY EKEYEXPIRED EKEYREVOKED EKEYREJECTED EOWNERDEAD ENOTRECOVERABLE ERFKILL
    EHWPOISON
};

pub fn boot(ip: &mut Interp) -> Res<()> {
    ERRORS.define(ip, "Errno", "POSIX")
}

/// `%!`, in which only the name of the current error is true.
pub struct ErrorNames;

impl ContainerMagic for ErrorNames {
    fn fetch(&self, ip: &mut Interp, key: &Value) -> Res<Value> {
        let number = ERRORS.value_of(key.describe().bytes());
        Ok(number.map_or(Value::FALSE, |number| if number == ip.errno { number } else { 0 }.into()))
    }

    fn exists(&self, _: &mut Interp, key: &Value) -> Res<bool> {
        Ok(ERRORS.value_of(key.describe().bytes()).is_some())
    }

    fn size(&self, _: &mut Interp) -> Res<Value> {
        Ok(ERRORS.values.len().into())
    }

    fn next_key(&self, _: &mut Interp, previous: Option<&Value>) -> Res<Value> {
        let mut names = ERRORS.iter().map(|(name, _)| name);
        if let Some(previous) = previous.map(Value::describe) {
            names.find(|name| name.as_bytes() == previous.bytes());
        }
        Ok(names.next().into())
    }
}
