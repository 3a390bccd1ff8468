package experimental;

# Switches on a feature and silences its warning. The standard module reads tables inside `feature` and `warnings`.

use strict;
use feature ();
use warnings ();

our $VERSION = '0.036';

sub import   { shift; _switch($_, 'import',   'unimport') for @_ }
sub unimport { shift; _switch($_, 'unimport', 'import')   for @_ }

sub _switch {
    my ($name, $for_feature, $for_warning) = @_;
    my @features = ($name, $name eq 'postderef' ? 'postderef_qq' : $name eq 'declared_refs' ? 'refaliasing' : ());
    local $@;
    my $known = grep { eval { feature->$for_feature($_); 1 } } @features;
    $known += grep { eval { warnings->$for_warning("experimental::$_"); 1 } } @features;
    return if $known;
    require Carp;
    Carp::croak("Can not enable unknown feature $name");
}

1;
