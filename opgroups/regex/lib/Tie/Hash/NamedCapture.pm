package Tie::Hash::NamedCapture;

use strict;
use opgroup 'regex';

our $VERSION = '0.14';

sub TIEHASH {
    my ($class, %options) = @_;
    return bless \(my $all = $options{all} ? 1 : 0), $class;
}

sub FETCH    { re::regname($_[1], ${ $_[0] }) }
sub EXISTS   { defined re::regname($_[1], ${ $_[0] }) }
sub FIRSTKEY { (re::regnames(${ $_[0] }))[0] }
sub SCALAR   { scalar(() = re::regnames(${ $_[0] })) }

sub NEXTKEY {
    my ($all, $previous) = @_;
    my @names = re::regnames($$all);
    while (@names) {
        return $names[0] if shift(@names) eq $previous;
    }
    return undef;
}

sub STORE {
    require Carp;
    Carp::croak('Modification of a read-only value attempted');
}

*DELETE = *CLEAR = \&STORE;

1;
