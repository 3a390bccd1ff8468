package POSIX::Seldom;

# The functions of POSIX that Perl's own ops can do. POSIX::AUTOLOAD finds them here.

use strict;
no warnings;

sub abs       { CORE::abs $_[0] }
sub alarm     { CORE::alarm $_[0] }
sub atan2     { CORE::atan2 $_[0], $_[1] }
sub chdir     { CORE::chdir $_[0] }
sub chmod     { CORE::chmod $_[0], $_[1] }
sub chown     { CORE::chown $_[0], $_[1], $_[2] }
sub closedir  { CORE::closedir $_[0] }
sub cos       { CORE::cos $_[0] }
sub exit      { CORE::exit $_[0] }
sub exp       { CORE::exp $_[0] }
sub fcntl     { CORE::fcntl $_[0], $_[1], $_[2] }
sub fileno    { CORE::fileno $_[0] }
sub fork      { CORE::fork }
sub getc      { CORE::getc $_[0] }
sub getgrgid  { CORE::getgrgid $_[0] }
sub getgrnam  { CORE::getgrnam $_[0] }
sub getlogin  { CORE::getlogin }
sub getpgrp   { CORE::getpgrp }
sub getppid   { CORE::getppid }
sub getpwnam  { CORE::getpwnam $_[0] }
sub getpwuid  { CORE::getpwuid $_[0] }
sub gmtime    { CORE::gmtime $_[0] }
sub kill      { CORE::kill $_[1], $_[0] }
sub link      { CORE::link $_[0], $_[1] }
sub localtime { CORE::localtime $_[0] }
sub log       { CORE::log $_[0] }
sub mkdir     { CORE::mkdir $_[0], $_[1] }
sub opendir   { my $handle; CORE::opendir($handle, $_[0]) ? $handle : undef }
sub printf    { CORE::printf STDOUT @_ }
sub readdir   { CORE::readdir $_[0] }
sub rename    { CORE::rename $_[0], $_[1] }
sub rewinddir { CORE::rewinddir $_[0] }
sub rmdir     { CORE::rmdir $_[0] }
sub sin       { CORE::sin $_[0] }
sub sleep     { $_[0] - CORE::sleep $_[0] }
sub sprintf   { CORE::sprintf shift, @_ }
sub sqrt      { CORE::sqrt $_[0] }
sub stat      { CORE::stat $_[0] }
sub system    { CORE::system $_[0] }
sub time      { CORE::time }
sub umask     { CORE::umask $_[0] }
sub unlink    { CORE::unlink $_[0] }
sub utime     { CORE::utime $_[1], $_[2], $_[0] }
sub wait      { CORE::wait }
sub waitpid   { CORE::waitpid $_[0], $_[1] }

sub assert    { $_[0] or POSIX::_croak('Assertion failed'); return }
sub clock     { my ($user, $system) = times; int(1e6 * ($user + $system)) }
sub creat     { POSIX::open($_[0], POSIX::O_WRONLY() | POSIX::O_CREAT() | POSIX::O_TRUNC(), $_[1]) }
sub ctermid   {'/dev/tty'}
sub ctime     { CORE::localtime($_[0]) . "\n" }
sub cuserid   { scalar CORE::getpwuid $> }
sub difftime  { $_[0] - $_[1] }
sub errno     { 0 + $! }
sub fstat     { my $handle; open($handle, '<&', $_[0]) ? CORE::stat $handle : () }
sub getchar   { CORE::getc STDIN }
sub getcwd    { require Cwd; Cwd::getcwd() }
sub getegid   { 0 + $) }
sub getenv    { $ENV{ $_[0] } }
sub geteuid   {$>}
sub getgid    { 0 + $( }
sub getgroups { my %seen; grep { !$seen{$_}++ } Internals::split_on(' ', $)) }
sub getpid    {$$}
sub gets      { scalar readline STDIN }
sub getuid    {$<}
sub isatty    { -t $_[0] }
sub pause     { CORE::sleep; undef }
sub perror    { print STDERR @_ ? "@_: " : (), "$!\n" }
sub raise     { CORE::kill $_[0], $$ }
sub remove    { -d $_[0] ? CORE::rmdir $_[0] : CORE::unlink $_[0] }
sub rewind    { seek $_[0], 0, 0 }
sub strerror  { my ($number) = @_; local $! = $number; "$!" }
sub strstr    { index $_[0], $_[1] }
sub strtold   { POSIX::strtod($_[0]) }

sub CLK_TCK { POSIX::sysconf(POSIX::_SC_CLK_TCK()) }
sub Inf     { POSIX::INFINITY() }
sub NaN     { POSIX::NAN() }

sub isgreater      { 0 + ($_[0] > $_[1]) }
sub isgreaterequal { 0 + ($_[0] >= $_[1]) }
sub isless         { 0 + ($_[0] < $_[1]) }
sub islessequal    { 0 + ($_[0] <= $_[1]) }
sub islessgreater  { 0 + ($_[0] < $_[1] || $_[0] > $_[1]) }
sub isunordered    { 0 + !defined($_[0] <=> $_[1]) }
sub nexttoward     { POSIX::nextafter(@_) }
sub scalbn         { POSIX::ldexp(@_) }

my $payload_bits = (1 << 51) - 1;

sub _bits         { unpack 'Q', pack 'd', $_[0] }
sub nan           { unpack 'd', pack 'Q', 0xFFF << 51 | $_[0] & $payload_bits }
sub getpayload    { _bits($_[0]) & $payload_bits }
sub setpayload    { $_[0] = nan($_[1]); return }
sub setpayloadsig { $_[0] = unpack 'd', pack 'Q', 0x7FF << 52 | ($_[1] & $payload_bits || 1); return }
sub issignaling   { 0 + ($_[0] != $_[0] && !(_bits($_[0]) >> 51 & 1)) }

# The multibyte functions know the two kinds of locale that are in use: UTF-8, and one byte for each character.
sub MB_CUR_MAX { require I18N::Langinfo; I18N::Langinfo::langinfo(I18N::Langinfo::CODESET()) eq 'UTF-8' ? 6 : 1 }
sub mblen      { mbtowc(my $code, @_) }

sub mbtowc {
    my (undef, $bytes, $most) = @_;
    return 0 if !defined $bytes;
    utf8::downgrade($bytes, 1) or return -1;
    for my $length (grep { $_ <= ($most // length $bytes) } 1 .. MB_CUR_MAX()) {
        utf8::decode(my $character = substr $bytes, 0, $length) or next;
        return ($_[0] = ord $character) && $length;
    }
    return -1;
}

sub wctomb {
    return 0  if !defined $_[0];
    return -1 if $_[1] > 127 && MB_CUR_MAX() == 1;
    utf8::encode($_[0] = chr $_[1]);
    return length $_[0];
}

1;
