package overloading;

use strict;

our $VERSION = '0.03';

my $NO_OVERLOADING = 0x0100_0000;

sub import   { _refuse_list(@_); $^H &= ~$NO_OVERLOADING }
sub unimport { _refuse_list(@_); $^H |= $NO_OVERLOADING }

sub _refuse_list {
    return if @_ < 2;
    require Carp;
    Carp::croak('Switching overloading for single operators is not supported yet');
}

1;
