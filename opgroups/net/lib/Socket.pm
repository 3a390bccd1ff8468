package Socket;
use strict;
use opgroup 'net';
use Exporter 'import';
require XSLoader;
XSLoader::load('Socket');

our $VERSION = '2.038';
our %EXPORT_TAGS;
our @EXPORT = (
    @{ delete $EXPORT_TAGS{DEFAULT} },
    qw(INADDR_ANY INADDR_BROADCAST INADDR_LOOPBACK INADDR_NONE inet_aton inet_ntoa sockaddr_family),
    map { ("pack_sockaddr_$_", "unpack_sockaddr_$_", "sockaddr_$_") } qw(in in6 un)
);
push @{ $EXPORT_TAGS{addrinfo} }, qw(getaddrinfo getnameinfo);
$EXPORT_TAGS{crlf} = [qw(CR LF CRLF $CR $LF $CRLF)];
our @EXPORT_OK = ((map @$_, values %EXPORT_TAGS), qw(IN6ADDR_ANY IN6ADDR_LOOPBACK inet_ntop inet_pton));
push @EXPORT_OK, map { ("pack_$_", "unpack_$_") } qw(ip_mreq ip_mreq_source ipv6_mreq);

# Few programs want these, so they get no sub until it is called.
my %rare = (
    AF_APPLETALK => 5, AF_DECnet => 12, AF_KEY => 15, AF_MAX => 41, AF_ROUTE => 16, AF_SNA => 22, AF_X25 => 9,
    AI_CANONIDN => 128, AI_IDN => 64, IOV_MAX => 1024, IPPROTO_AH => 51, IPPROTO_ESP => 50, IPPROTO_GRE => 47,
    IPV6_JOIN_GROUP => 20, IPV6_LEAVE_GROUP => 21, IPV6_MTU => 24, IPV6_MTU_DISCOVER => 23, IPV6_RECVERR => 25,
    IPV6_ROUTER_ALERT => 22, IPV6_TCLASS => 67, IP_ADD_SOURCE_MEMBERSHIP => 39, IP_BIND_ADDRESS_NO_PORT => 24,
    IP_DROP_SOURCE_MEMBERSHIP => 40, IP_MULTICAST_ALL => 49, IP_NODEFRAG => 22, IP_PMTUDISC_DO => 2,
    IP_PMTUDISC_DONT => 0, IP_PMTUDISC_PROBE => 3, IP_PMTUDISC_WANT => 1, IP_RECVRETOPTS => 7, IP_RETOPTS => 7,
    MSG_FIN => 512, MSG_PROXY => 16, MSG_RST => 4096, MSG_SYN => 1024, NI_IDN => 32, PF_APPLETALK => 5, PF_DECnet => 12,
    PF_KEY => 15, PF_MAX => 41, PF_ROUTE => 16, PF_SNA => 22, PF_X25 => 9, SCM_TIMESTAMP => 29, SO_ATTACH_FILTER => 26,
    SO_DETACH_FILTER => 27, SO_LOCK_FILTER => 44, SO_RCVBUFFORCE => 33, SO_SECURITY_AUTHENTICATION => 22,
    SO_SECURITY_ENCRYPTION_NETWORK => 24, SO_SECURITY_ENCRYPTION_TRANSPORT => 23, SO_SNDBUFFORCE => 32,
    TCP_LINGER2 => 8, TCP_MD5SIG => 14, TCP_SYNCNT => 7, TCP_TIMESTAMP => 24, TCP_WINDOW_CLAMP => 10,
    UIO_MAXIOV => 1024,
);

# Only other systems have these. Portable code imports them, and then tries them under eval.
my @foreign = qw(
    AF_802 AF_AAL AF_CCITT AF_CHAOS AF_CTF AF_DATAKIT AF_DLI AF_ECMA AF_GOSIP AF_HYLINK AF_IMPLINK AF_ISO AF_LAST
    AF_LAT AF_LINK AF_NBS AF_NIT AF_NS AF_OSI AF_OSINET AF_PUP AF_USER AF_WAN AI_IDN_ALLOW_UNASSIGNED
    AI_IDN_USE_STD3_ASCII_RULES EAI_BADHINTS EAI_PROTOCOL IPTOS_LOWDELAY IPTOS_MINCOST IPTOS_RELIABILITY
    IPTOS_THROUGHPUT IPV6_ADDRFROM MSG_BCAST MSG_BTAG MSG_CTLFLAGS MSG_CTLIGNORE MSG_EOF MSG_ETAG MSG_MAXIOVLEN
    MSG_MCAST MSG_URG MSG_WIRE NI_IDN_ALLOW_UNASSIGNED NI_IDN_USE_STD3_ASCII_RULES PF_802 PF_AAL PF_CCITT PF_CHAOS
    PF_CTF PF_DATAKIT PF_DLI PF_ECMA PF_GOSIP PF_HYLINK PF_IMPLINK PF_ISO PF_LAST PF_LAT PF_LINK PF_NBS PF_NIT PF_NS
    PF_OSI PF_OSINET PF_PUP PF_USER PF_WAN SCM_CONNECT SCM_CREDS SO_BACKLOG SO_CHAMELEON SO_DGRAM_ERRIND SO_DONTLINGER
    SO_FAMILY SO_INCOMING_CPU SO_INCOMING_NAPI_ID SO_PASSIFNAME SO_PROTOTYPE SO_STATE SO_USELOOPBACK SO_XOPEN SO_XSE
    TCP_CC_INFO TCP_CONNECTIONTIMEOUT TCP_FASTOPEN_CONNECT TCP_FASTOPEN_KEY TCP_FASTOPEN_NO_COOKIE TCP_INIT_CWND
    TCP_KEEPALIVE TCP_MAXRT TCP_MD5SIG_EXT TCP_NOOPT TCP_NOPUSH TCP_NOTSENT_LOWAT TCP_SACK_ENABLE TCP_STDURG
    TCP_TX_DELAY
);
push @EXPORT_OK, keys %rare, @foreign;
() = \&$_ for keys %rare;

sub AUTOLOAD {
    my $name = (Internals::split_on('::', our $AUTOLOAD))[-1];
    return $rare{$name} // do {
        my (undef, $file, $line) = caller;
        die grep({ $_ eq $name } @foreign)
            ? "Your vendor has not defined Socket macro $name, used at $file line $line\n"
            : "$name is not a valid Socket macro at $file line $line\n";
    };
}

$EXPORT_TAGS{all} = [ @EXPORT, @EXPORT_OK ];

sub CR ()   { "\r" }
sub LF ()   { "\n" }
sub CRLF () { "\r\n" }
our ($CR, $LF, $CRLF) = (CR, LF, CRLF);

sub sockaddr_in  { @_ == 1   ? unpack_sockaddr_in(@_)  : pack_sockaddr_in(@_) }
sub sockaddr_in6 { @_ == 1   ? unpack_sockaddr_in6(@_) : pack_sockaddr_in6(@_) }
sub sockaddr_un  { wantarray ? unpack_sockaddr_un(@_)  : pack_sockaddr_un(@_) }

1;
