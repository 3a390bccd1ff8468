package POSIX;
use strict;
use opgroup 'sys';
use Errno ':POSIX';
use Fcntl qw(:DEFAULT :mode :seek);
require Exporter;
require XSLoader;
XSLoader::load('POSIX');

our $VERSION = '2.26';
our (%EXPORT_TAGS, @EXPORT, @EXPORT_OK, %SIGRT);

# Perl has its own way to do what these do, so they can be imported but not called.
my %only_in_c = (
    setjmp_h => [qw(longjmp setjmp siglongjmp sigsetjmp)],
    stddef_h => ['offsetof'],
    stdio_h  => [
        qw(clearerr fclose fdopen feof ferror fflush fgetc fgetpos fgets fopen fprintf fputc fputs fread freopen fscanf fseek
            fsetpos ftell fwrite putc putchar  puts scanf setbuf setvbuf sscanf tmpfile tmpnam ungetc vfprintf vprintf vsprintf)
    ],
    stdlib_h => [qw(atexit atof atoi atol bsearch calloc div free labs ldiv malloc mbstowcs qsort realloc wcstombs)],
    string_h => [
        qw(memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strcspn strlen strncat strncmp strncpy strpbrk strrchr
            strspn strtok)
    ],
    unistd_h => [qw(execl execle execlp execv execve execvp fsync)],
);

# Linux has no fixed value for these.
my @unset = qw(ARG_MAX CHILD_MAX LINK_MAX OPEN_MAX STREAM_MAX TZNAME_MAX);
my @modes = @{ $Fcntl::EXPORT_TAGS{mode} };
my %more  = (
    assert_h      => ['assert'],
    errno_h       => [ @{ $Errno::EXPORT_TAGS{POSIX} }, 'errno' ],
    fcntl_h       => [ @Fcntl::EXPORT, @modes, qw(SEEK_CUR SEEK_END SEEK_SET creat) ],
    fenv_h        => [qw(fegetround fesetround)],
    float_h       => delete $EXPORT_TAGS{float_limits},
    limits_h      => [ @{ delete $EXPORT_TAGS{wide_limits} }, @unset ],
    locale_h      => [qw(NULL localeconv setlocale)],
    math_h        => [ @{ delete $EXPORT_TAGS{maths} }, qw(acos asin atan ceil cosh fabs floor fmod frexp ldexp log10 modf pow sinh tan tanh) ],
    signal_h      => [ @{ delete $EXPORT_TAGS{signals} }, qw(%SIGRT raise sigaction sigpending sigprocmask sigsuspend) ],
    stddef_h      => ['NULL'],
    stdio_h       => [qw(NULL SEEK_CUR SEEK_END SEEK_SET getchar gets perror remove rewind)],
    stdlib_h      => [qw(MB_CUR_MAX NULL abort getenv mblen mbtowc strtod strtol strtoul wctomb)],
    string_h      => [qw(NULL strcoll strerror strstr strxfrm)],
    sys_stat_h    => [ @modes, qw(fstat mkfifo) ],
    sys_utsname_h => ['uname'],
    sys_wait_h    => [qw(WEXITSTATUS WIFEXITED WIFSIGNALED WIFSTOPPED WSTOPSIG WTERMSIG)],
    termios_h     => [qw(tcdrain tcflow tcflush tcsendbreak)],
    time_h        => [qw(CLK_TCK NULL asctime clock ctime difftime mktime strftime tzname tzset)],
    unistd_h      => [
        qw(NULL SEEK_CUR SEEK_END SEEK_SET _exit access ctermid cuserid dup dup2 fpathconf getcwd getegid geteuid getgid getgroups
            getpid getuid isatty lseek pathconf pause setgid setpgid setsid setuid sysconf tcgetpgrp tcsetpgrp ttyname)
    ],
    map { $_ => [] } qw(ctype_h dirent_h grp_h pwd_h stdarg_h sys_times_h sys_types_h utime_h),
);
for my $lists (\%more, \%only_in_c) {
    push @{ $EXPORT_TAGS{$_} }, @{ $lists->{$_} } for keys %$lists;
}
my %on_request = map { $_ => delete $EXPORT_TAGS{$_} } qw(fenv_h netdb_h signal_h_si_code sys_resource_h sys_socket_h);
@EXPORT = map @$_, values %EXPORT_TAGS;
$on_request{stdlib_h_c99} = [ @{ $EXPORT_TAGS{stdlib_h} }, 'strtold' ];
$on_request{nan_payload}  = [qw(getpayload setpayload setpayloadsig issignaling)];
$on_request{math_h_c99}   = [
    @{ $EXPORT_TAGS{math_h} },
    qw(Inf NaN acosh asinh atanh cbrt copysign erf erfc exp2 expm1 fdim fma fmax fmin fpclassify hypot ilogb isfinite isgreater
        isgreaterequal isinf isless islessequal islessgreater isnan isnormal isunordered j0 j1 jn lgamma log1p log2 logb lrint
        lround nan nearbyint nextafter nexttoward remainder remquo rint round scalbn signbit tgamma trunc y0 y1 yn)
];
%EXPORT_TAGS = (%EXPORT_TAGS, %on_request);
@EXPORT_OK   = (
    map(@$_, values %on_request),
    qw(abs alarm atan2 chdir chmod chown close closedir cos exit exp fcntl fileno fork getc getgrgid getgrnam getlogin getpgrp getppid
        getpwnam getpwuid gmtime kill lchown link localtime log mkdir nice open opendir pipe printf rand read readdir rename rewinddir
        rmdir sin sleep sprintf sqrt srand stat system time times umask unlink utime wait waitpid write)
);

# A tag may come without its colon.
sub import {
    my ($class, @wanted) = @_;
    Exporter::export($class, scalar caller, map { $EXPORT_TAGS{$_} ? ":$_" : $_ } @wanted);
}

sub _croak { require Carp; Carp::croak(@_) }

# Few programs call the rest, so it is compiled only for those that do.
sub AUTOLOAD {
    my $name = (Internals::split_on('::', our $AUTOLOAD))[-1];
    _croak("Unimplemented: POSIX::$name(): C-specific") if grep { $_ eq $name } map @$_, values %only_in_c;
    _croak("Your vendor has not defined POSIX macro $name, used") if grep { $_ eq $name } @unset;
    require POSIX::Seldom;
    my $code = POSIX::Seldom->can($name) // _croak("$name is not a valid POSIX macro");
    no strict 'refs';
    *$name = $code;
    goto &$code;
}

# Declared, a name can be a bareword, and `can` finds it.
() = \&$_ for grep { $_ ne '%SIGRT' } @EXPORT, @EXPORT_OK;

sub NULL ()     {0}
sub WEXITSTATUS { $_[0] >> 8 & 255 }
sub WIFEXITED   { $_[0] & 127 ? 0 : 1 }
sub WIFSIGNALED { $_[0] & 127 && ($_[0] & 127) != 127 ? 1 : 0 }
sub WIFSTOPPED  { ($_[0] & 255) == 127 ? 1 : 0 }
sub WSTOPSIG    { $_[0] >> 8 & 255 }
sub WTERMSIG    { $_[0] & 127 }

sub sigprocmask {
    my ($how, $new, $old) = @_;
    my $mask = ($new ? _change_mask($how, $$new) : _change_mask(SIG_BLOCK(), 0)) // return undef;
    $$old = $mask if $old;
    return '0 but true';
}

sub sigpending { ${ $_[0] } = _pending_signals(); '0 but true' }
sub sigsuspend { _await_signal(${ $_[0] }) }

# By signal, the last action that was set, with the handler that it put in %SIG.
my %actions;

# Handlers run between ops, as those in %SIG do. Of an action's flags, SA_SIGINFO and SA_RESETHAND take effect.
sub sigaction {
    my ($signal, $new, $old) = @_;
    _croak('Negative signals are not allowed') if $signal < 0;
    _croak('action is not of type POSIX::SigAction') if $new && !UNIVERSAL::isa($new, 'POSIX::SigAction');
    if ($signal > SIGRTMAX() || $new && ($signal == SIGKILL() || $signal == SIGSTOP())) {
        $! = EINVAL;
        return undef;
    }
    my $name = _signal_name($signal);
    if ($old) {
        my ($action, $installed) = @{ $actions{$signal} // [] };
        undef $action if $action && $installed ne ($SIG{$name} // '');
        %$old = %{ $action // POSIX::SigAction->new($SIG{$name} || 'DEFAULT', POSIX::SigSet->new, 0) };
    }
    if ($new) {
        exists $new->{HANDLER} or _croak("Can't supply an action without a HANDLER");
        $SIG{$name} = $new->{HANDLER};
        $SIG{$name} = _guarded($signal, $SIG{$name}, $new) if $SIG{$name} && $SIG{$name} ne 'DEFAULT' && $SIG{$name} ne 'IGNORE';
        $actions{$signal} = [ { %$new, MASK => $new->{MASK} // POSIX::SigSet->new }, $SIG{$name} // '' ];
    }
    return '0 but true';
}

sub _guarded {
    my ($signal, $handler, $action) = @_;
    my ($mask, $flags) = ($action->{MASK} ? ${ $action->{MASK} } : 0, ($action->{FLAGS} // 0) & (SA_SIGINFO() | SA_RESETHAND()));
    return $handler if !$mask && !$flags;
    return sub {
        use feature 'defer';
        no warnings;
        $SIG{ $_[0] } = 'DEFAULT' if $flags & SA_RESETHAND();
        my $before = _change_mask(SIG_BLOCK(), $mask);
        defer { _change_mask(SIG_SETMASK(), $before) }
        (\&$handler)->(@_, $flags & SA_SIGINFO() ? { signo => $signal } : ());
    };
}

sub POSIX::SigAction::new     { bless { HANDLER => $_[1], MASK => $_[2], FLAGS => $_[3] || 0, SAFE => 0 }, $_[0] }
sub POSIX::SigAction::handler { $_[0]{HANDLER} = $_[1] if @_ > 1; $_[0]{HANDLER} }
sub POSIX::SigAction::mask    { $_[0]{MASK}    = $_[1] if @_ > 1; $_[0]{MASK} }
sub POSIX::SigAction::flags   { $_[0]{FLAGS}   = $_[1] if @_ > 1; $_[0]{FLAGS} }
sub POSIX::SigAction::safe    { $_[0]{SAFE}    = $_[1] if @_ > 1; $_[0]{SAFE} }

sub _bit { $_[0] < 0 ? _croak("Tried to use a negative signal $_[0]") : 1 << $_[0] - 1 }

sub POSIX::SigSet::new      { my ($class, @signals) = @_; my $set = bless \(my $mask = 0), $class; $set->addset($_) for @signals; $set }
sub POSIX::SigSet::addset   { ${ $_[0] } |= _bit($_[1]);  '0 but true' }
sub POSIX::SigSet::delset   { ${ $_[0] } &= ~_bit($_[1]); '0 but true' }
sub POSIX::SigSet::emptyset { ${ $_[0] } = 0;  '0 but true' }
sub POSIX::SigSet::fillset  { ${ $_[0] } = ~0; '0 but true' }
sub POSIX::SigSet::ismember { ${ $_[0] } & _bit($_[1]) ? 1 : 0 }

sub POSIX::Termios::new { bless \(my $settings = ''), $_[0] }

sub _real_time {
    my ($index) = map { (Internals::split_on('+', $_))[-1] } $_[0];
    return _signal_name($index eq 'SIGRTMIN' ? SIGRTMIN() : $index eq 'SIGRTMAX' ? SIGRTMAX() : $index < SIGRTMIN() ? $index + SIGRTMIN() : $index);
}

sub POSIX::SigRt::TIEHASH { bless [], $_[0] }
sub POSIX::SigRt::FETCH   { $SIG{ _real_time($_[1]) } }
sub POSIX::SigRt::STORE   { $SIG{ _real_time($_[1]) } = $_[2] }
sub POSIX::SigRt::DELETE  { delete $SIG{ _real_time($_[1]) } }
sub POSIX::SigRt::EXISTS  { exists $SIG{ _real_time($_[1]) } }
sub POSIX::SigRt::SCALAR  { SIGRTMAX() - SIGRTMIN() + 1 }
tie %SIGRT, 'POSIX::SigRt';

1;
