package if;

use strict;

our $VERSION = '0.0610';

sub import   { shift; unshift @_, 'import',   'use'; goto &_apply }
sub unimport { shift; unshift @_, 'unimport', 'no';  goto &_apply }

sub _apply {
    my ($method, $keyword) = (shift, shift);
    die "Too few arguments to '$keyword if' (some code returning an empty list in list context?)" if @_ < 2;
    return if !shift;
    my $handler = builtin::load_module($_[0])->can($method) or return;
    goto &$handler;
}

1;
