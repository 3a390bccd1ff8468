//! The `net` op group: sockets, and the databases of hosts, networks, protocols and services.
//!
//! A socket's handle belongs to the `io` group, which this one reaches through `IoService`.
#![no_std]

extern crate alloc;

mod lookups;
mod modules;
mod sockets;

use libprt::{Group, Op, OpGroup};

pub static GROUP: OpGroup = OpGroup {
    group: Group::Net,
    ops: &[
        (Op::Socket, sockets::socket),
        (Op::Socketpair, sockets::socketpair),
        (Op::Bind, sockets::bind),
        (Op::Connect, sockets::connect),
        (Op::Listen, sockets::listen),
        (Op::Accept, sockets::accept),
        (Op::Shutdown, sockets::shutdown),
        (Op::Send, sockets::send),
        (Op::Recv, sockets::recv),
        (Op::Getsockopt, sockets::getsockopt),
        (Op::Setsockopt, sockets::setsockopt),
        (Op::Getsockname, sockets::getsockname),
        (Op::Getpeername, sockets::getpeername),
        (Op::Gethostbyname, lookups::gethostbyname),
        (Op::Gethostbyaddr, lookups::gethostbyaddr),
        (Op::Gethostent, lookups::gethostent),
        (Op::Sethostent, lookups::sethostent),
        (Op::Endhostent, lookups::endhostent),
        (Op::Getnetbyname, lookups::getnetbyname),
        (Op::Getnetbyaddr, lookups::getnetbyaddr),
        (Op::Getnetent, lookups::getnetent),
        (Op::Setnetent, lookups::setnetent),
        (Op::Endnetent, lookups::endnetent),
        (Op::Getprotobyname, lookups::getprotobyname),
        (Op::Getprotobynumber, lookups::getprotobynumber),
        (Op::Getprotoent, lookups::getprotoent),
        (Op::Setprotoent, lookups::setprotoent),
        (Op::Endprotoent, lookups::endprotoent),
        (Op::Getservbyname, lookups::getservbyname),
        (Op::Getservbyport, lookups::getservbyport),
        (Op::Getservent, lookups::getservent),
        (Op::Setservent, lookups::setservent),
        (Op::Endservent, lookups::endservent),
    ],
    modules: modules::MODULES,
    install: |_| Ok(()),
    special: |_, _, _| {},
};
