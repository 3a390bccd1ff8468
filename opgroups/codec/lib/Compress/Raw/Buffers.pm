package Compress::Raw::Buffers;

# How the streams of Compress::Raw::Zlib and Compress::Raw::Bzip2 take input and give output.

use strict;

our @CARP_NOT = map {"Compress::Raw::$_"} qw(Zlib Zlib::deflateStream Zlib::inflateStream Bzip2 Bunzip2);

sub croak { require Carp; Carp::croak(@_) }

# A buffer is a scalar or a reference to one.
sub reference {
    my (undef, $user) = @_;
    my $kind = builtin::reftype($_[0]) // return \$_[0];
    croak("$user: buffer parameter is a reference to a reference") if $kind eq 'REF';
    croak("$user: buffer parameter is not a SCALAR reference")     if $kind ne 'SCALAR' && $kind ne 'LVALUE';
    return $_[0];
}

sub bytes {
    my ($buffer, $user) = @_;
    utf8::downgrade(my $bytes = $$buffer // '', 1) or croak("Wide character in $user input parameter");
    return $bytes;
}

sub deliver {
    my ($stream, $buffer, $bytes, $user) = @_;
    croak("$user: buffer parameter is read-only") if Internals::SvREADONLY($$buffer);
    $stream->{appends} && defined $$buffer ? $$buffer .= $bytes : ($$buffer = $bytes);
}

sub check_consumable {
    my ($stream, $buffer) = @_;
    croak('input parameter cannot be read-only when ConsumeInput is true') if $stream->{consumes} && Internals::SvREADONLY($$buffer);
}

1;
