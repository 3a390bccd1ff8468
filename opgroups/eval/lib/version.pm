package version;

# $^V is one of these, so it uses only the core's ops.

use strict qw(vars subs);
use overload
    '""'     => \&stringify,
    '0+'     => \&numify,
    'cmp'    => \&vcmp,
    '<=>'    => \&vcmp,
    bool     => \&boolean,
    fallback => 1,
    map { $_ => sub { _croak('operation not supported with version object') } } qw(+ - * / abs);

our $VERSION = '0.9934';
our $CLASS   = 'version';
our $STRICT  = '(?:v(?:0|[1-9][0-9]*)(?:\.[0-9]{1,3}){2,}|(?:0|[1-9][0-9]*)(?:\.[0-9]+)?)';
our $LAX     = '(?:undef|v[0-9]+(?:(?:\.[0-9]+)+(?:_[0-9]+)?)?|[0-9]*(?:\.[0-9]+){2,}(?:_[0-9]+)?'
    . '|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:_[0-9]+)?)';

sub import {
    my ($class, @names) = @_;
    my $package = caller;
    for my $name (@names ? @names : 'qv') {
        next if defined &{"${package}::$name"};
        *{"${package}::$name"} = sub { $class->declare(shift) } if $name eq 'qv';
        *{"${package}::$name"} = \&$name if grep { $name eq $_ } qw(declare is_lax is_strict);
    }
}

sub new {
    my ($class, $value) = @_;
    $class = ref $class || $class;
    $value = "v$_[2]" if @_ > 2;
    return bless { %$value, version => [ @{ $value->{version} } ] }, $class if ref $value && UNIVERSAL::isa($value, 'version');
    my $parsed = _parse(_text($value));
    return bless ref $parsed ? $parsed : _croak("Invalid version format ($parsed)"), $class;
}

sub parse { &new }

sub declare {
    my $text  = _text($_[-1]);
    my $class = @_ > 1 ? $_[0] : 'version';
    my $dots  = (() = Internals::split_on('.', $text)) - 1;
    my $self  = new($class, $dots > 1 || $text ge 'v' ? $text : "v$text");
    $self->{original} = $text if !$dots;
    return $self;
}

sub qv { &declare }

sub _text {
    my ($value) = @_;
    return '0' if !defined $value || $value eq 'undef';
    if (builtin::created_as_number($value) && $value > 0 && $value < 0.0001) {    # which would print with an exponent
        my $billionths = int($value * 1e9 + 0.5);
        return join '', '0.', '0' x (9 - length $billionths), $billionths;
    }
    return builtin::trim("$value") if ref \$value ne 'VSTRING';
    return 'v' . join '.', map { Internals::code_point($_) } Internals::split_on('', $value);
}

# The object's fields, or what is wrong with the text.
sub _parse {
    my ($text) = @_;
    my @characters = Internals::split_on('', $text) or return 'version required';
    return 'negative version number' if $characters[0] eq '-';
    my $has_v = $characters[0] eq 'v' && shift @characters;
    return 'dotted-decimal versions require at least three parts' if $has_v && !_is_digit($characters[0] // '');
    my (undef, $fraction) = Internals::split_on('.', $text);
    return 'fractional part required' if !$has_v && length $fraction && !_is_digit((Internals::split_on('', $fraction))[0]);
    return 'non-numeric data' if grep { !_is_digit($_) && $_ ne '.' && $_ ne '_' } @characters;
    my ($release, @alpha) = Internals::split_on('_', join '', @characters);
    return 'multiple underscores'       if @alpha > 1;
    return 'underscores before decimal' if @alpha && (() = Internals::split_on('.', $alpha[0])) > 1;
    my @parts = Internals::split_on('.', join '', $release, @alpha);
    return 'alpha without decimal' if @alpha && @parts == 1;
    return 'misplaced underscore'  if @alpha && $alpha[0] eq '';
    my $is_dotted = $has_v || @parts > 2;
    return 'trailing decimal' if $is_dotted && $parts[-1] eq '';

    if ($is_dotted) {
        push @parts, 0 while @parts < 3;
    }
    elsif (@parts == 2) {
        my @digits = Internals::split_on('', pop @parts);
        do { push @parts, join '', map { shift(@digits) // 0 } 1 .. 3 } while @digits;
    }
    return { original => $text, version => [ map { 0 + ($_ || 0) } @parts ], (qv => 1) x !!$is_dotted, (alpha => 1) x @alpha };
}

sub _is_digit { $_[0] ge '0' && $_[0] le '9' }

sub _parts { ref $_[0] && $_[0]{version} ? @{ $_[0]{version} } : _croak('Invalid version object') }

sub numify {
    my ($whole, @rest) = _parts($_[0]);
    return join '', "$whole.", map { '0' x (length($_) > 3 ? 0 : 3 - length $_) . $_ } @rest ? @rest : 0;
}

sub normal {
    my @parts = _parts($_[0]);
    push @parts, 0 while @parts < 3;
    return 'v' . join '.', @parts;
}

sub stringify { $_[0]{original} // ($_[0]{qv} ? $_[0]->normal : $_[0]->numify) }

sub vcmp {
    my ($self, $other, $is_swapped) = @_;
    my @left  = _parts($self);
    my @right = _parts(ref $other && UNIVERSAL::isa($other, 'version') ? $other : new('version', $other));
    while (@left || @right) {
        my $order = (shift(@left) // 0) <=> (shift(@right) // 0) or next;
        return $is_swapped ? -$order : $order;
    }
    return 0;
}

sub boolean           { !!grep {$_} _parts($_[0]) }
sub is_alpha          { !!$_[0]{alpha} }
sub is_qv             { !!$_[0]{qv} }
sub tuple             { _parts($_[0]) }
sub from_tuple        { my $class = shift; $class->new(normal({ version => [@_] })) }
sub to_decimal        { ref($_[0])->new($_[0]->numify) }
sub to_dotted_decimal { ref($_[0])->new($_[0]->normal) }

sub is_lax { defined $_[0] && ($_[0] eq 'undef' || ref _parse($_[0]) && $_[0] ne '.') ? 1 : '' }

sub is_strict {
    my ($text) = @_;
    my $parsed = _parse($text // '');
    return '' if !ref $parsed || $parsed->{alpha};
    my ($first, @rest) = Internals::split_on('.', $text);
    return '' if $first ne ($parsed->{qv} ? 'v' : '') . $parsed->{version}[0] || grep { !length } @rest;
    return !$parsed->{qv} || @rest >= 2 && !grep { length($_) > 3 } @rest;
}

sub _croak { require Carp; Carp::croak(@_) }

1;
