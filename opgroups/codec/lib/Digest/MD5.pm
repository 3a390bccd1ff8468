package Digest::MD5;

use strict;
use opgroup 'codec';
use Exporter 'import';
require Digest::base;
require XSLoader;
XSLoader::load('Digest::MD5');

our $VERSION = '2.59';
our @ISA     = 'Digest::base';

sub new {
    my ($self) = @_;
    return bless _start(5), $self if !ref $self;
    $self->digest;
    return $self;
}

sub context {
    my ($self, $blocks, $words, $pending) = @_;
    return _resume($self, $blocks * 512, '', unpack 'V4', $words)->add($pending // ()) if @_ > 2;
    my (undef, undef, $bits, $block, @words) = _state($self);
    return wantarray ? ($bits >> 9, pack('V4', @words), $bits & 511 ? substr $block, 0, ($bits & 511) >> 3 : ()) : ();
}

1;
