package Carp;

# Nearly every program loads this, so it uses only the core's ops.

use strict qw(vars subs);

our $VERSION = '1.54';
our ($Verbose, $CarpLevel, $MaxEvalLen, $MaxArgLen, $MaxArgNums, $RefArgFormatter) = ($Verbose // 0, 0, 0, 64, 8);
our (%Internal, %CarpInternal);
$CarpInternal{$_}++ for qw(Carp warnings);
$Internal{$_}++     for qw(Exporter Exporter::Heavy);

require Exporter;
our @ISA         = ('Exporter');
our @EXPORT      = qw(confess croak carp);
our @EXPORT_OK   = qw(cluck verbose longmess shortmess);
our @EXPORT_FAIL = ('verbose');

sub export_fail { shift; grep { $_ ne 'verbose' or !($Verbose = 1) } @_ }

sub croak   { die shortmess(@_) }
sub confess { die longmess(@_) }
sub carp    { warn shortmess(@_) }
sub cluck   { warn longmess(@_) }

sub longmess {
    return $_[0] if ref $_[0];

    # Called directly, it starts with the call of the sub that called it.
    local $CarpLevel = $CarpLevel + !($CarpInternal{ caller() } || $Internal{ caller() });
    local $! = $!;
    return longmess_heavy(@_);
}

sub shortmess {
    return $_[0] if ref $_[0];
    local @Carp::CARP_NOT = scalar caller;
    local $! = $!;
    return shortmess_heavy(@_);
}

sub longmess_heavy { ref $_[0] ? $_[0] : ret_backtrace(long_error_loc(), @_) }

sub shortmess_heavy {
    my $level = !$Verbose && !ref $_[0] && short_error_loc();
    return $level ? ret_summary($level, @_) : longmess_heavy(@_);
}

# The level, as its caller counts, of the first call from outside the packages that are marked internal.
sub long_error_loc {
    my ($level, $to_skip) = (0, $CarpLevel);
    while (defined(my $package = caller ++$level)) {
        return $level - 1 if !$CarpInternal{$package} && $to_skip-- <= 0 && !$Internal{$package};
    }
    return $level - 2 if !%Internal;
    local %Internal;
    return long_error_loc() - 1;
}

# The same for the first call between packages of which neither trusts the other. Zero if there is none.
sub short_error_loc {
    my ($level, $to_skip) = (1, $CarpLevel);
    while (defined(my $caller = caller ++$level)) {
        my $called = caller $level - 1;
        next if $Internal{$caller} || $CarpInternal{$caller} || $CarpInternal{$called} || $to_skip-- > 0;
        return $level - 1 if !trusts($called, $caller) && !trusts($caller, $called);
    }
    return 0;
}

sub trusts {
    my ($package, $other) = @_;
    my (@trusted, %seen) = $package;
    while (defined(my $next = shift @trusted)) {
        return 1 if $next eq $other;
        push @trusted, trusts_directly($next) if !$seen{$next}++;
    }
    return 0;
}

sub trusts_directly {
    my ($package) = @_;
    return @{"${package}::CARP_NOT"} if exists ${"${package}::"}{CARP_NOT} && @{"${package}::CARP_NOT"};
    return exists ${"${package}::"}{ISA} ? @{"${package}::ISA"} : ();
}

sub ret_summary {
    my ($level, @message) = @_;
    my (undef, $file, $line) = caller $level + 1;
    return join '', map({ $_ // '' } @message), " at $file line $line.\n";
}

sub ret_backtrace {
    my ($level, @message) = @_;
    my (undef, $file, $line) = caller ++$level;
    my $trace = join '', map({ $_ // '' } @message), " at $file line $line", Internals::input_position(), ".\n";
    while (my %call = caller_info(++$level)) {
        $trace .= "\t$call{sub_name} called at $call{file} line $call{line}\n";
    }
    return $trace;
}

sub caller_info {
    my ($level) = @_;
    my %call;
    @call{qw(pack file line sub has_args wantarray evaltext is_require)} = do { package DB; caller $level + 1 };
    return if !defined $call{file};
    $call{sub_name} = get_subname(\%call);
    if ($call{has_args}) {
        my @args    = @DB::args;
        my $is_long = $MaxArgNums && @args > $MaxArgNums;
        $#args = $MaxArgNums - 1 if $is_long;
        $call{sub_name} .= '(' . join(', ', map({ format_arg($_) } @args), ('...') x $is_long) . ')';
    }
    return wantarray ? %call : \%call;
}

sub get_subname {
    my ($call) = @_;
    my $text = $call->{evaltext};
    return $call->{sub} eq '(eval)' ? 'eval {...}' : $call->{sub} if !defined $text;
    return "require $text"                                        if $call->{is_require};
    my $escaped = join '', map { $_ eq '\\' || $_ eq "'" ? "\\$_" : $_ } Internals::split_on('', $text);
    return "eval '" . str_len_trim($escaped, $MaxEvalLen) . "'";
}

sub str_len_trim {
    my ($text, $limit) = @_;
    return $text if !$limit || $limit < 3 || length $text <= $limit;
    return join '', (Internals::split_on('', $text))[ 0 .. $limit - 4 ], '...';
}

our $is_formatting;

sub format_arg {
    my ($arg) = @_;
    return 'undef' if !defined $arg;
    if (ref $arg) {
        my $formatter = !$is_formatting && (UNIVERSAL::can($arg, 'CARP_TRACE') || $RefArgFormatter);
        local $is_formatting = 1;
        return $formatter ? $formatter->($arg) : overload::StrVal($arg);
    }
    my @characters = Internals::split_on('', $arg);
    return $arg if _is_numeral(@characters);
    my $is_long = $MaxArgLen > 2 && @characters > $MaxArgLen;
    $#characters = $MaxArgLen - 4 if $is_long;
    return join '', '"', map({ _escaped($_) } @characters), '"', $is_long ? '...' : ();
}

sub Regexp::CARP_TRACE {
    my ($head, @rest) = Internals::split_on(':', "$_[0]");
    my $flags = join '', grep { $_ ge 'a' } Internals::split_on('', $head);
    return 'qr(' . join(':', @rest) . $flags;
}

# Compares the text's shape, in which each run of digits is one 0, with those that a decimal number can have.
sub _is_numeral {
    my ($shape, $previous) = ('', '');
    for my $character (@_) {
        my $kind = $character ge '0' && $character le '9' ? '0' : $character eq 'E' ? 'e' : $character;
        $shape .= $kind if $kind ne '0' || $previous ne '0';
        return 0 if length $shape > 7;
        $previous = $kind;
    }
    return grep { $shape eq $_ || $shape eq "-$_" } map { ($_, "${_}e0", "${_}e+0", "${_}e-0") } '0', '0.', '0.0';
}

sub _escaped {
    my ($character) = @_;
    return "\\$character" if grep { $character eq $_ } qw(" \\ $ @);
    return $character     if $character ge ' ' && $character le '~';
    my ($code, $hex) = (Internals::code_point($character), '');
    do { $hex = (0 .. 9, 'a' .. 'f')[ $code & 15 ] . $hex } while $code >>= 4;
    return "\\x{$hex}";
}

1;
