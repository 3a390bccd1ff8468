//! `Socket`'s conversions between text, packed addresses and `sockaddr` structures.

use crate::lookups;
use alloc::string::ToString;
use core::net::{Ipv4Addr, Ipv6Addr};
use libprt::{Args, Interp, NativeSub, Res, Value, die};
use prt_os::{CText, OsInterp, give_entry};

pub const SUBS: &[NativeSub] = &[
    NativeSub::new("Socket::inet_aton", |ip, args| {
        Ok(lookups::address_of(&CText::new(ip.arg_str(args, 0)?.bytes())).into())
    }),
    NativeSub::new("Socket::inet_ntoa", |ip, args| {
        Ok(Ipv4Addr::from(sized(ip, args, 0, "inet_ntoa")?).to_string().as_str().into())
    }),
    NativeSub::new("Socket::inet_ntop", inet_ntop),
    NativeSub::new("Socket::inet_pton", inet_pton),
    NativeSub::new("Socket::pack_sockaddr_in", pack_in),
    NativeSub::new("Socket::pack_sockaddr_in6", pack_in6),
    NativeSub::new("Socket::pack_sockaddr_un", pack_un),
    NativeSub::new("Socket::sockaddr_family", family),
    NativeSub::new("Socket::unpack_sockaddr_in", unpack_in),
    NativeSub::new("Socket::unpack_sockaddr_in6", unpack_in6),
    NativeSub::new("Socket::unpack_sockaddr_un", unpack_un),
];

const IN_SIZE: usize = size_of::<libc::sockaddr_in>();
const IN6_SIZE: usize = size_of::<libc::sockaddr_in6>();
const UN_SIZE: usize = size_of::<libc::sockaddr_un>();

/// An argument that must have exactly `N` bytes.
fn sized<const N: usize>(ip: &mut Interp, args: Args, index: usize, user: &str) -> Res<[u8; N]> {
    if ip.arg(args, index).is_undef() {
        die!(ip, "Undefined address for Socket::{user}");
    }
    let text = ip.arg_bytes(args, index, user)?;
    let Ok(bytes) = text.bytes().try_into() else {
        die!(ip, "Bad arg length for Socket::{user}, length is {}, should be {N}", text.len());
    };
    Ok(bytes)
}

fn family_bytes(family: i32) -> [u8; 2] {
    (family as u16).to_ne_bytes()
}

/// The first argument, which must be a `sockaddr` of this family.
fn structure<const N: usize>(ip: &mut Interp, args: Args, family: i32, user: &str) -> Res<[u8; N]> {
    let bytes = sized::<N>(ip, args, 0, user)?;
    let found = u16::from_ne_bytes([bytes[0], bytes[1]]);
    if i32::from(found) != family {
        die!(ip, "Bad address family for Socket::{user}, got {found}, should be {family}");
    }
    Ok(bytes)
}

/// A number that may be undef or left out.
fn optional(ip: &mut Interp, args: Args, index: usize) -> Res<u32> {
    if ip.arg(args, index).is_undef() { Ok(0) } else { Ok(ip.arg_c_int(args, index)? as u32) }
}

fn port_of(structure: &[u8]) -> Value {
    u32::from(u16::from_be_bytes([structure[2], structure[3]])).into()
}

fn is_ipv6(ip: &mut Interp, args: Args, user: &str) -> Res<bool> {
    match ip.arg_c_int(args, 0)? {
        libc::AF_INET => Ok(false),
        libc::AF_INET6 => Ok(true),
        other => die!(ip, "Bad address family for Socket::{user}, got {other}, should be either AF_INET or AF_INET6"),
    }
}

fn inet_ntop(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = if is_ipv6(ip, args, "inet_ntop")? {
        Ipv6Addr::from(sized::<16>(ip, args, 1, "inet_ntop")?).to_string()
    } else {
        Ipv4Addr::from(sized(ip, args, 1, "inet_ntop")?).to_string()
    };
    Ok(text.as_str().into())
}

fn inet_pton(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = ip.arg_str(args, 1)?;
    let packed = if is_ipv6(ip, args, "inet_pton")? {
        text.to_text().parse().map(|address: Ipv6Addr| Value::from(&address.octets()[..]))
    } else {
        text.to_text().parse().map(|address: Ipv4Addr| Value::from(&address.octets()[..]))
    };
    Ok(packed.ok().into())
}

fn family(ip: &mut Interp, args: Args) -> Res<Value> {
    let text = ip.arg_bytes(args, 0, "sockaddr_family")?;
    let Some(&family) = text.bytes().first_chunk() else {
        die!(ip, "Bad arg length for Socket::sockaddr_family, length is {}, should be at least 2", text.len());
    };
    Ok(u32::from(u16::from_ne_bytes(family)).into())
}

fn pack_in(ip: &mut Interp, args: Args) -> Res<Value> {
    let (port, address) = (optional(ip, args, 0)? as u16, sized::<4>(ip, args, 1, "pack_sockaddr_in")?);
    Ok([&family_bytes(libc::AF_INET)[..], &port.to_be_bytes(), &address, &[0; 8]].concat().as_slice().into())
}

fn unpack_in(ip: &mut Interp, args: Args) -> Res<Value> {
    let bytes = structure::<IN_SIZE>(ip, args, libc::AF_INET, "unpack_sockaddr_in")?;
    Ok(give_entry(ip, args, Some([port_of(&bytes), bytes[4..8].into()]), 1))
}

fn pack_in6(ip: &mut Interp, args: Args) -> Res<Value> {
    let (port, address) = (optional(ip, args, 0)? as u16, sized::<16>(ip, args, 1, "pack_sockaddr_in6")?);
    let (scope, flow) = (optional(ip, args, 2)?.to_ne_bytes(), optional(ip, args, 3)?.to_be_bytes());
    Ok([&family_bytes(libc::AF_INET6)[..], &port.to_be_bytes(), &flow, &address, &scope].concat().as_slice().into())
}

fn unpack_in6(ip: &mut Interp, args: Args) -> Res<Value> {
    let bytes = structure::<IN6_SIZE>(ip, args, libc::AF_INET6, "unpack_sockaddr_in6")?;
    let word = |at: usize| [bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]];
    let (flow, scope) = (u32::from_be_bytes(word(4)), u32::from_ne_bytes(word(24)));
    Ok(give_entry(ip, args, Some([port_of(&bytes), bytes[8..24].into(), scope.into(), flow.into()]), 1))
}

fn pack_un(ip: &mut Interp, args: Args) -> Res<Value> {
    let (path, room) = (ip.arg_bytes(args, 0, "pack_sockaddr_un")?, UN_SIZE - 2);
    if path.len() > room {
        let (len, place) = (path.len(), ip.place());
        let problem = format_args!(
            "Path length ({len}) is longer than maximum supported length ({room}) and will be truncated{place}"
        );
        ip.warn_with(libprt::Str::from(problem).into())?;
    }
    let mut bytes = [&family_bytes(libc::AF_UNIX), path.bytes()].concat();
    bytes.resize(UN_SIZE, 0);
    Ok(bytes.as_slice().into())
}

fn unpack_un(ip: &mut Interp, args: Args) -> Res<Value> {
    // The kernel gives only as much of the structure as the path needs.
    let text = ip.arg_bytes(args, 0, "unpack_sockaddr_un")?;
    let Some(path) = text.bytes().strip_prefix(&family_bytes(libc::AF_UNIX)) else {
        die!(ip, "Bad address family for Socket::unpack_sockaddr_un, should be {}", libc::AF_UNIX);
    };
    let is_abstract = path.first() == Some(&0);
    Ok(if is_abstract { path } else { path.split(|&byte| byte == 0).next().unwrap_or(path) }.into())
}
