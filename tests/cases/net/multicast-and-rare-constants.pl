use strict; use warnings;
use Socket qw(inet_aton pack_ip_mreq unpack_ip_mreq pack_ip_mreq_source unpack_ip_mreq_source pack_ipv6_mreq unpack_ipv6_mreq IOV_MAX SO_XSE);
use Fcntl qw(F_SETSIG O_EXLOCK :Fcompat);
my @addresses = map { inet_aton("224.0.0.$_") } 1 .. 3;
my @requests = (pack_ip_mreq($addresses[0]), pack_ip_mreq_source(@addresses), pack_ipv6_mreq('x' x 16, 7));
print join(' ', map { unpack 'H*' } @requests, unpack_ip_mreq($requests[0]), unpack_ip_mreq_source($requests[1]), unpack_ipv6_mreq($requests[2])), "\n";
print eval { $_->() } // $@ =~ s/ at .*//sr, "\n" for sub {IOV_MAX}, sub {SO_XSE}, sub {F_SETSIG}, sub {FAPPEND}, sub {O_EXLOCK};
