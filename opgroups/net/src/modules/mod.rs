//! The Rust half of `Socket`: its constants here, and its functions in the modules below.

mod addresses;
mod multicast;
mod resolver;

use libprt::{Interp, NativeModule, Res};
use prt_os::{Constants, constants};

pub const MODULES: &[NativeModule] = &[NativeModule { name: "Socket", subs: addresses::SUBS, boot }];

const TAGS: [(&str, Constants); 3] = [
    (
        "DEFAULT",
        constants! {
            AF_INET AF_INET6 AF_LOCAL AF_UNIX AF_UNSPEC PF_INET PF_INET6 PF_UNIX PF_UNSPEC SOCK_DGRAM SOCK_RAW SOCK_RDM
            SOCK_SEQPACKET SOCK_STREAM SOL_SOCKET SOMAXCONN SHUT_RD SHUT_RDWR SHUT_WR SO_ACCEPTCONN SO_BINDTODEVICE
            SO_BROADCAST SO_DEBUG SO_DOMAIN SO_DONTROUTE SO_ERROR SO_KEEPALIVE SO_LINGER SO_MARK SO_OOBINLINE SO_PASSCRED
            SO_PEERCRED SO_PRIORITY SO_PROTOCOL SO_RCVBUF SO_RCVLOWAT SO_RCVTIMEO SO_REUSEADDR SO_REUSEPORT SO_SNDBUF
            SO_SNDLOWAT SO_SNDTIMEO SO_TIMESTAMP SO_TYPE MSG_CTRUNC MSG_DONTROUTE MSG_DONTWAIT MSG_EOR MSG_ERRQUEUE
            MSG_FASTOPEN MSG_NOSIGNAL MSG_OOB MSG_PEEK MSG_TRUNC MSG_WAITALL IP_HDRINCL IP_OPTIONS IP_RECVOPTS IP_TOS IP_TTL
            SCM_CREDENTIALS SCM_RIGHTS
        },
    ),
    (
        "extra",
        constants! {
            SOCK_CLOEXEC SOCK_NONBLOCK IPPROTO_ICMP IPPROTO_ICMPV6 IPPROTO_IGMP IPPROTO_IP IPPROTO_IPV6 IPPROTO_RAW
            IPPROTO_SCTP IPPROTO_TCP IPPROTO_UDP IP_ADD_MEMBERSHIP IP_DROP_MEMBERSHIP IP_FREEBIND IP_MTU IP_MTU_DISCOVER
            IP_MULTICAST_IF IP_MULTICAST_LOOP IP_MULTICAST_TTL IP_RECVERR IP_TRANSPARENT IPV6_ADD_MEMBERSHIP
            IPV6_DROP_MEMBERSHIP IPV6_MULTICAST_HOPS IPV6_MULTICAST_IF IPV6_MULTICAST_LOOP IPV6_UNICAST_HOPS IPV6_V6ONLY
            TCP_CONGESTION TCP_CORK TCP_DEFER_ACCEPT TCP_FASTOPEN TCP_INFO TCP_KEEPCNT TCP_KEEPIDLE TCP_KEEPINTVL TCP_MAXSEG
            TCP_NODELAY TCP_QUICKACK TCP_USER_TIMEOUT
        },
    ),
    (
        "addrinfo",
        constants! {
            AI_ADDRCONFIG AI_ALL AI_CANONNAME AI_NUMERICHOST AI_NUMERICSERV AI_PASSIVE AI_V4MAPPED EAI_ADDRFAMILY = -9
            EAI_AGAIN EAI_BADFLAGS EAI_FAIL EAI_FAMILY EAI_NODATA EAI_NONAME EAI_SERVICE EAI_SOCKTYPE EAI_SYSTEM NI_DGRAM
            NI_NAMEREQD NI_NOFQDN NI_NUMERICHOST NI_NUMERICSERV NIx_NOHOST = 1 NIx_NOSERV = 2
        },
    ),
];

fn boot(ip: &mut Interp) -> Res<()> {
    ip.define_natives(multicast::SUBS);
    ip.define_natives(resolver::SUBS);
    let addresses: [(&str, &[u8]); 6] = [
        ("INADDR_ANY", &[0; 4]),
        ("INADDR_BROADCAST", &[255; 4]),
        ("INADDR_LOOPBACK", &[127, 0, 0, 1]),
        ("INADDR_NONE", &[255; 4]),
        ("IN6ADDR_ANY", &[0; 16]),
        ("IN6ADDR_LOOPBACK", &1u128.to_be_bytes()),
    ];
    for (name, address) in addresses {
        Constants::define_one(ip, "Socket", name, address.into());
    }
    TAGS.iter().try_for_each(|(tag, constants)| constants.define(ip, "Socket", tag))
}
