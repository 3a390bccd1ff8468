package vars;

use strict qw(vars subs);

our $VERSION = '1.05';

# A variable that another package assigns to its glob counts as imported, which satisfies `strict`.
sub import {
    my (undef, @variables) = @_;
    my $package = caller;
    for my $variable (@variables) {
        my ($sigil, @characters) = Internals::split_on('', $variable);
        _croak("Can't declare individual elements of hash or array")
            if @characters > 1 && ($characters[-1] eq ']' || $characters[-1] eq '}');
        my $name = join '', @characters;
        $name = "${package}::$name" if (() = Internals::split_on('::', $name)) == 1;
        *$name
            = $sigil eq '$' ? \$$name
            : $sigil eq '@' ? \@$name
            : $sigil eq '%' ? \%$name
            : $sigil eq '&' ? \&$name
            : $sigil eq '*' ? \*$name
            :                 _croak("'$variable' is not a valid variable name");
    }
}

sub _croak { require Carp; Carp::croak(@_) }

1;
