package parent;

use strict qw(vars subs);

our $VERSION = '0.244';

sub import {
    my (undef, @parents) = @_;
    my $child = caller;
    if (@parents && $parents[0] eq '-norequire') {
        shift @parents;
    }
    else {
        builtin::load_module(join '::', Internals::split_on("'", $_)) for @parents;
    }
    push @{"${child}::ISA"}, @parents;
}

1;
