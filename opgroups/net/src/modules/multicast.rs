//! `Socket`'s requests to join a multicast group, as `setsockopt` takes them.

use libprt::{Args, Interp, NativeSub, Res, Str, Value, die};
use prt_os::OsInterp;

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Socket::pack_ip_mreq", |ip, args| pack(ip, args, &[0, 1])),
    NativeSub::new("Socket::unpack_ip_mreq", |ip, args| unpack(ip, args, &[0, 1])),
    // The structure has the interface before the source, and the subs have it last.
    NativeSub::new("Socket::pack_ip_mreq_source", |ip, args| pack(ip, args, &[0, 2, 1])),
    NativeSub::new("Socket::unpack_ip_mreq_source", |ip, args| unpack(ip, args, &[0, 2, 1])),
    NativeSub::new("Socket::pack_ipv6_mreq", |ip, args| {
        let mut request = sized(ip, args, 0, 16)?;
        request.push_bytes(&ip.arg_c_int(args, 1)?.to_ne_bytes());
        Ok(request.into())
    }),
    NativeSub::new("Socket::unpack_ipv6_mreq", |ip, args| {
        let request = sized(ip, args, 0, 20)?;
        let interface = request.bytes().last_chunk().map(|bytes| u32::from_ne_bytes(*bytes));
        Ok(ip.push_all([request.slice(0..16).into(), interface.into()]))
    }),
];

fn sized(ip: &mut Interp, args: Args, index: usize, len: usize) -> Res<Str> {
    let bytes = ip.arg_bytes(args, index, "a multicast request")?;
    if bytes.len() != len {
        die!(ip, "Bad arg length for a multicast request, length is {}, should be {len}", bytes.len());
    }
    Ok(bytes)
}

/// Joins the IPv4 addresses that are at these positions. The last, the interface, may be left out.
fn pack(ip: &mut Interp, args: Args, order: &[usize]) -> Res<Value> {
    let mut request = Str::EMPTY;
    for &index in order {
        let is_any = index + 1 == order.len() && ip.arg(args, index).is_undef();
        request.push_str(&if is_any { Str::new(&[0; 4], false) } else { sized(ip, args, index, 4)? });
    }
    Ok(request.into())
}

fn unpack(ip: &mut Interp, args: Args, order: &[usize]) -> Res<Value> {
    let request = sized(ip, args, 0, 4 * order.len())?;
    Ok(ip.push_all(order.iter().map(|index| request.slice(4 * index..4 * index + 4).into())))
}
