package subs;

use strict qw(vars subs);

our $VERSION = '1.04';

sub import {
    my (undef, @names) = @_;
    my $package = caller;
    *{"${package}::$_"} = \&{"${package}::$_"} for @names;
}

1;
