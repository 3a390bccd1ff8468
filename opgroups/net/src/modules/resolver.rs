//! `Socket`'s `getaddrinfo` and `getnameinfo`.

use core::{iter, ptr, slice};
use libc::addrinfo;
use libprt::{Args, Hash, Interp, NativeSub, Number, Res, Str, Value, die, value::Dual};
use prt_os::{CText, OsInterp, Plain, c_bytes};

pub const SUBS: &[NativeSub] =
    &[NativeSub::new("Socket::getaddrinfo", getaddrinfo), NativeSub::new("Socket::getnameinfo", getnameinfo)];

/// The code, which as a string is its message, or empty for success.
fn error_value(code: i32) -> Value {
    // SAFETY: there is a C string for any code.
    let message = if code == 0 { Str::EMPTY } else { unsafe { c_bytes(libc::gai_strerror(code)) }.describe() };
    Dual::pair(Number::Int(code.into()), message)
}

fn optional_text(ip: &mut Interp, args: Args, index: usize) -> Res<Option<CText>> {
    let text = if ip.arg(args, index).is_undef() { Str::EMPTY } else { ip.arg_str(args, index)? };
    Ok((!text.is_empty()).then(|| CText::new(text.bytes())))
}

fn hints_of(ip: &mut Interp, given: &Value) -> Res<addrinfo> {
    let mut hints = addrinfo::zeroed();
    if given.is_undef() {
        return Ok(hints);
    }
    let Some(given) = given.as_hash() else { die!(ip, "hints is not a HASH reference") };
    let addrinfo { ai_flags, ai_family, ai_socktype, ai_protocol, .. } = &mut hints;
    for (name, field) in
        [("flags", ai_flags), ("family", ai_family), ("socktype", ai_socktype), ("protocol", ai_protocol)]
    {
        let value = ip.hash_get(given, &name.into())?;
        *field = if value.is_undef() { 0 } else { ip.int(&value)? as i32 };
    }
    Ok(hints)
}

fn getaddrinfo(ip: &mut Interp, args: Args) -> Res<Value> {
    let (host, service) = (optional_text(ip, args, 0)?, optional_text(ip, args, 1)?);
    let hints = hints_of(ip, &ip.arg(args, 2))?;
    let pointer = |text: &Option<CText>| text.as_ref().map_or(ptr::null(), CText::as_ptr);
    let mut list = ptr::null_mut();
    // SAFETY: the names are null or C strings. The list is the C library's, which is read as it describes and freed once.
    unsafe {
        let code = libc::getaddrinfo(pointer(&host), pointer(&service), &hints, &mut list);
        ip.push(error_value(code));
        if code != 0 {
            return Ok(Value::PUSHED);
        }
        for entry in iter::successors(list.as_ref(), |entry| entry.ai_next.as_ref()) {
            let fields = [
                ("family", entry.ai_family.into()),
                ("socktype", entry.ai_socktype.into()),
                ("protocol", entry.ai_protocol.into()),
                ("addr", slice::from_raw_parts(entry.ai_addr.cast::<u8>(), entry.ai_addrlen as usize).into()),
                ("canonname", c_bytes(entry.ai_canonname)),
            ];
            let result = Hash::new();
            fields.into_iter().for_each(|(name, value)| result.insert(&Str::from(name).into(), value));
            ip.push(result.into_reference());
        }
        libc::freeaddrinfo(list);
    }
    Ok(Value::PUSHED)
}

fn getnameinfo(ip: &mut Interp, args: Args) -> Res<Value> {
    let address = ip.arg_bytes(args, 0, "getnameinfo")?;
    let mut optional = |index| if ip.arg(args, index).is_undef() { Ok(0) } else { ip.arg_c_int(args, index) };
    let (flags, unwanted) = (optional(1)?, optional(2)?);
    let (storage, len) =
        (libc::sockaddr_storage::from_bytes(address.bytes()), address.len().min(size_of::<libc::sockaddr_storage>()));
    let mut buffers = [[0; libc::NI_MAXHOST as usize]; 2];
    let [host, service] = buffers.each_mut().map(|buffer| buffer.as_mut_ptr());
    let [(host, host_size), (service, service_size)] = [(host, 1), (service, 2)]
        .map(|(buffer, bit)| if unwanted & bit == 0 { (buffer, libc::NI_MAXHOST) } else { (ptr::null_mut(), 0) });
    // SAFETY: each pointer comes with its size, and each buffer is null or ends in a NUL.
    unsafe {
        let code =
            libc::getnameinfo((&raw const storage).cast(), len as u32, host, host_size, service, service_size, flags);
        Ok(ip.push_all([error_value(code), c_bytes(host), c_bytes(service)].into_iter().take(if code == 0 {
            3
        } else {
            1
        })))
    }
}
