//! The databases of hosts, networks, protocols and services.

use alloc::{vec, vec::Vec};
use core::{ffi::c_char, slice};
use libc::{hostent, protoent, servent};
use libprt::{Args, Interp, Res, Value};
use prt_os::{CText, OsInterp, TextPointer, c_bytes, c_list, give_entry};

/// `struct netent`
#[repr(C)]
pub struct Network {
    name: *mut c_char,
    aliases: *mut *mut c_char,
    family: i32,
    number: u32,
}

mod c {
    use super::{Network, TextPointer, hostent, protoent, servent};

    // Each entry lasts until the next call, and is copied before that.
    unsafe extern "C" {
        pub fn gethostbyaddr(address: *const u8, len: u32, family: i32) -> Option<&'static hostent>;
        pub safe fn gethostbyname(name: TextPointer) -> Option<&'static hostent>;
        pub safe fn gethostent() -> Option<&'static hostent>;
        pub safe fn getnetbyaddr(number: u32, family: i32) -> Option<&'static Network>;
        pub safe fn getnetbyname(name: TextPointer) -> Option<&'static Network>;
        pub safe fn getnetent() -> Option<&'static Network>;
        pub safe fn getprotobyname(name: TextPointer) -> Option<&'static protoent>;
        pub safe fn getprotobynumber(number: i32) -> Option<&'static protoent>;
        pub safe fn getprotoent() -> Option<&'static protoent>;
        pub safe fn getservbyname(name: TextPointer, protocol: TextPointer) -> Option<&'static servent>;
        pub safe fn getservbyport(port: i32, protocol: TextPointer) -> Option<&'static servent>;
        pub safe fn getservent() -> Option<&'static servent>;
    }
}

/// Where the fields are that scalar context gives.
const NAME: usize = 0;
const NUMBER: usize = 2;
const NETWORK_NUMBER: usize = 3;
const FIRST_ADDRESS: usize = 4;

fn host_fields(host: &hostent) -> Vec<Value> {
    // SAFETY: the C library fills in a C string, a list of them, and a list of addresses that ends in a null.
    unsafe {
        let mut fields =
            vec![c_bytes(host.h_name), c_list(host.h_aliases), host.h_addrtype.into(), host.h_length.into()];
        let addresses =
            (0..).map(|index| host.h_addr_list.add(index).read_unaligned()).take_while(|address| !address.is_null());
        fields.extend(
            addresses.map(|address| slice::from_raw_parts(address.cast::<u8>(), host.h_length as usize).into()),
        );
        fields
    }
}

fn network_fields(network: &Network) -> [Value; 4] {
    // SAFETY: the C library fills in a C string and a list of them.
    unsafe { [c_bytes(network.name), c_list(network.aliases), network.family.into(), network.number.into()] }
}

fn protocol_fields(protocol: &protoent) -> [Value; 3] {
    // SAFETY: the C library fills in a C string and a list of them.
    unsafe { [c_bytes(protocol.p_name), c_list(protocol.p_aliases), protocol.p_proto.into()] }
}

fn service_fields(service: &servent) -> [Value; 4] {
    let port = i32::from(u16::from_be(service.s_port as u16));
    // SAFETY: the C library fills in C strings and a list of them.
    unsafe { [c_bytes(service.s_name), c_list(service.s_aliases), port.into(), c_bytes(service.s_proto)] }
}

fn text(ip: &mut Interp, args: Args, index: usize) -> Res<CText> {
    Ok(CText::new(ip.arg_str(args, index)?.bytes()))
}

/// The first IPv4 address of a host.
pub fn address_of(name: &CText) -> Option<Value> {
    c::gethostbyname(name.pointer()).and_then(|host| host_fields(host).into_iter().nth(FIRST_ADDRESS))
}

pub fn gethostbyname(ip: &mut Interp, args: Args) -> Res<Value> {
    let host = c::gethostbyname(text(ip, args, 0)?.pointer());
    Ok(give_entry(ip, args, host.map(host_fields), FIRST_ADDRESS))
}

pub fn gethostbyaddr(ip: &mut Interp, args: Args) -> Res<Value> {
    let (address, family) = (ip.arg_bytes(args, 0, "gethostbyaddr")?, ip.arg_c_int(args, 1)?);
    // SAFETY: the pointer and the length are those of a slice.
    let host = unsafe { c::gethostbyaddr(address.bytes().as_ptr(), address.len() as u32, family) };
    Ok(give_entry(ip, args, host.map(host_fields), NAME))
}

pub fn getnetbyname(ip: &mut Interp, args: Args) -> Res<Value> {
    let network = c::getnetbyname(text(ip, args, 0)?.pointer());
    Ok(give_entry(ip, args, network.map(network_fields), NETWORK_NUMBER))
}

pub fn getnetbyaddr(ip: &mut Interp, args: Args) -> Res<Value> {
    let network = c::getnetbyaddr(ip.arg_c_int(args, 0)? as u32, ip.arg_c_int(args, 1)?);
    Ok(give_entry(ip, args, network.map(network_fields), NAME))
}

pub fn getprotobyname(ip: &mut Interp, args: Args) -> Res<Value> {
    let protocol = c::getprotobyname(text(ip, args, 0)?.pointer());
    Ok(give_entry(ip, args, protocol.map(protocol_fields), NUMBER))
}

pub fn getprotobynumber(ip: &mut Interp, args: Args) -> Res<Value> {
    let protocol = c::getprotobynumber(ip.arg_c_int(args, 0)?);
    Ok(give_entry(ip, args, protocol.map(protocol_fields), NAME))
}

/// An empty name stands for any protocol.
fn protocol_filter(name: &CText) -> TextPointer<'_> {
    if name.bytes().is_empty() { TextPointer::NULL } else { name.pointer() }
}

pub fn getservbyname(ip: &mut Interp, args: Args) -> Res<Value> {
    let (name, protocol) = (text(ip, args, 0)?, text(ip, args, 1)?);
    Ok(give_entry(ip, args, c::getservbyname(name.pointer(), protocol_filter(&protocol)).map(service_fields), NUMBER))
}

pub fn getservbyport(ip: &mut Interp, args: Args) -> Res<Value> {
    let (port, protocol) = ((ip.arg_c_int(args, 0)? as u16).to_be(), text(ip, args, 1)?);
    Ok(give_entry(ip, args, c::getservbyport(port.into(), protocol_filter(&protocol)).map(service_fields), NAME))
}

/// The ops that walk through a database: the next entry, rewinding, and closing.
macro_rules! walks {
    ($($next:ident $rewind:ident $close:ident $fields:ident;)*) => {
        mod cursor {
            unsafe extern "C" {$(
                pub safe fn $rewind(stay_open: i32);
                pub safe fn $close();
            )*}
        }
        $(
            pub fn $next(ip: &mut Interp, args: Args) -> Res<Value> {
                Ok(give_entry(ip, args, c::$next().map($fields), NAME))
            }

            pub fn $rewind(ip: &mut Interp, args: Args) -> Res<Value> {
                cursor::$rewind(ip.arg_c_int(args, 0)?);
                Ok(Value::TRUE)
            }

            pub fn $close(_: &mut Interp, _: Args) -> Res<Value> {
                cursor::$close();
                Ok(Value::TRUE)
            }
        )*
    };
}

walks! {
    gethostent sethostent endhostent host_fields;
    getnetent setnetent endnetent network_fields;
    getprotoent setprotoent endprotoent protocol_fields;
    getservent setservent endservent service_fields;
}
