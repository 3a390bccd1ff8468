package Digest::base;

# The methods that a digest gets from its `new`, `add` and `digest`.

use strict;

our $VERSION = '1.20';

sub _croak { require Carp; Carp::croak(@_) }

sub reset { $_[0]->new }

sub addfile {
    my ($self, $handle) = @_;
    $handle = caller() . "::$handle" if ref \$handle eq 'SCALAR' && index($handle, '::') < 0 && $handle ne 'STDIN';
    no strict 'refs';
    tied *$handle or defined fileno $handle or _croak('No filehandle passed');
    while (read($handle, my $bytes, 1 << 16) // _croak("Reading from filehandle failed: $!")) {
        $self->add($bytes);
    }
    return $self;
}

sub add_bits {
    my ($self, $bytes, $count) = @_;
    ($bytes, $count) = (pack('B*', $bytes), length $bytes) if @_ == 2;
    $count % 8 == 0 or _croak('Number of bits must be multiple of 8 for this algorithm');
    return $self->add(substr $bytes, 0, $count / 8);
}

sub hexdigest            { unpack 'H*', shift->digest(@_) }
sub b64digest            { shift->base64_padded_digest(@_) =~ tr/=//dr }
sub base64_padded_digest { require MIME::Base64; MIME::Base64::encode(shift->digest(@_), '') }

1;
