package POSIX;
use strict;
use opgroup 'sys';
use Exporter 'import';
use Errno ':POSIX';
use Fcntl qw(:DEFAULT :mode :seek);
require XSLoader;
XSLoader::load('POSIX');

our $VERSION = '2.23';
our %EXPORT_TAGS;
my %more = (
    errno_h    => [ @Errno::EXPORT_OK, 'errno' ],
    fcntl_h    => [ @Fcntl::EXPORT, @{ $Fcntl::EXPORT_TAGS{mode} }, qw(SEEK_CUR SEEK_END SEEK_SET creat) ],
    float_h    => delete $EXPORT_TAGS{float_limits},
    limits_h   => delete $EXPORT_TAGS{wide_limits},
    locale_h   => [qw(localeconv setlocale)],
    math_h     => [qw(acos asin atan ceil cosh fabs floor fmod frexp ldexp log10 modf pow sinh tan tanh)],
    signal_h   => [ @{ delete $EXPORT_TAGS{signals} }, qw(raise sigaction sigprocmask) ],
    stdio_h    => [qw(SEEK_CUR SEEK_END SEEK_SET remove)],
    stdlib_h   => [qw(abort getenv strtod strtol strtoul)],
    string_h   => [qw(strerror strstr)],
    sys_stat_h => [ @{ $Fcntl::EXPORT_TAGS{mode} }, 'mkfifo' ],
    sys_utsname_h => ['uname'],
    sys_wait_h    => [qw(WEXITSTATUS WIFEXITED WIFSIGNALED WIFSTOPPED WSTOPSIG WTERMSIG)],
    time_h        => [qw(asctime clock ctime difftime mktime strftime tzname tzset)],
    unistd_h      => [
        qw(SEEK_CUR SEEK_END SEEK_SET _exit access dup dup2 getcwd getegid geteuid getgid getpid getuid isatty lseek pathconf
            pause setgid setpgid setsid setuid sysconf tcgetpgrp tcsetpgrp ttyname)
    ],
);
push @{ $EXPORT_TAGS{$_} }, @{ $more{$_} } for keys %more;
our @EXPORT = map @$_, values %EXPORT_TAGS;
$EXPORT_TAGS{math_h_c99} = [
    @{ $EXPORT_TAGS{math_h} },
    qw(acosh asinh atanh cbrt copysign erf erfc expm1 fdim fmax fmin hypot isfinite isinf isnan isnormal lgamma log1p log2
        logb lrint lround nan nearbyint nextafter remainder rint round signbit tgamma trunc)
];
our @EXPORT_OK = (@{ $EXPORT_TAGS{math_h_c99} }, qw(close open pipe read times write));

# A tag may come without its colon.
sub import {
    my ($class, @wanted) = @_;
    Exporter::export($class, scalar caller, map { $EXPORT_TAGS{$_} ? ":$_" : $_ } @wanted);
}

sub WEXITSTATUS { $_[0] >> 8 & 255 }
sub WIFEXITED   { $_[0] & 127 ? 0 : 1 }
sub WIFSIGNALED { $_[0] & 127 && ($_[0] & 127) != 127 ? 1 : 0 }
sub WIFSTOPPED  { ($_[0] & 255) == 127 ? 1 : 0 }
sub WSTOPSIG    { $_[0] >> 8 & 255 }
sub WTERMSIG    { $_[0] & 127 }

sub clock      { my ($user, $system) = CORE::times; int(1e6 * ($user + $system)) }
sub creat      { POSIX::open($_[0], O_WRONLY | O_CREAT | O_TRUNC, $_[1]) }
sub ctime      { localtime($_[0]) . "\n" }
sub difftime   { $_[0] - $_[1] }
sub errno      { 0 + $! }
sub getcwd     { require Cwd; Cwd::getcwd() }
sub getegid    { 0 + $) }
sub getenv     { $ENV{ $_[0] } }
sub geteuid    { $> }
sub getgid     { 0 + $( }
sub getpid     { $$ }
sub getuid     { $< }
sub isatty     { -t $_[0] }
sub localeconv { +{ decimal_point => '.' } }
sub nan        { NAN() }
sub pause      { sleep; undef }
sub raise      { kill $_[0], $$ }
sub remove     { -d $_[0] ? rmdir $_[0] : unlink $_[0] }
sub strerror   { local $! = $_[0]; "$!" }
sub strstr     { index $_[0], $_[1] }

sub sigprocmask {
    my ($how, $new, $old) = @_;
    my $mask = ($new ? _change_mask($how, $$new) : _change_mask(SIG_BLOCK(), 0)) // return undef;
    $$old = $mask if $old;
    return '0 but true';
}

# Handlers run between ops, as those in %SIG do, so an action's mask and flags have no effect.
sub sigaction {
    my ($signal, $new, $old) = @_;
    my $name = _signal_name($signal);
    %$old = %{ POSIX::SigAction->new($SIG{$name} || 'DEFAULT', POSIX::SigSet->new, 0) } if $old;
    $SIG{$name} = $new->{HANDLER} if $new;
    return '0 but true';
}

sub POSIX::SigAction::new     { bless { HANDLER => $_[1], MASK => $_[2], FLAGS => $_[3] || 0, SAFE => 0 }, $_[0] }
sub POSIX::SigAction::handler { $_[0]{HANDLER} = $_[1] if @_ > 1; $_[0]{HANDLER} }
sub POSIX::SigAction::mask    { $_[0]{MASK}    = $_[1] if @_ > 1; $_[0]{MASK} }
sub POSIX::SigAction::flags   { $_[0]{FLAGS}   = $_[1] if @_ > 1; $_[0]{FLAGS} }
sub POSIX::SigAction::safe    { $_[0]{SAFE}    = $_[1] if @_ > 1; $_[0]{SAFE} }

sub POSIX::SigSet::new      { my ($class, @signals) = @_; my $set = bless \(my $mask = 0), $class; $set->addset($_) for @signals; $set }
sub POSIX::SigSet::addset   { ${ $_[0] } |= 1 << $_[1] - 1;    '0 but true' }
sub POSIX::SigSet::delset   { ${ $_[0] } &= ~(1 << $_[1] - 1); '0 but true' }
sub POSIX::SigSet::emptyset { ${ $_[0] } = 0;  '0 but true' }
sub POSIX::SigSet::fillset  { ${ $_[0] } = ~0; '0 but true' }
sub POSIX::SigSet::ismember { ${ $_[0] } >> $_[1] - 1 & 1 }

1;
