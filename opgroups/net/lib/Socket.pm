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
$EXPORT_TAGS{all} = [ @EXPORT, @EXPORT_OK ];

sub CR ()   { "\r" }
sub LF ()   { "\n" }
sub CRLF () { "\r\n" }
our ($CR, $LF, $CRLF) = (CR, LF, CRLF);

sub sockaddr_in  { @_ == 1   ? unpack_sockaddr_in(@_)  : pack_sockaddr_in(@_) }
sub sockaddr_in6 { @_ == 1   ? unpack_sockaddr_in6(@_) : pack_sockaddr_in6(@_) }
sub sockaddr_un  { wantarray ? unpack_sockaddr_un(@_)  : pack_sockaddr_un(@_) }

1;
