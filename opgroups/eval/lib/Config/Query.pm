package Config::Query;

# Config's config_vars and config_re.

use strict;
require Config;

sub matching {
    my ($pattern) = @_;
    return map { Config::_assignment($_) } sort grep {/\A(?:$pattern)\z/} keys %Config::Config;
}

sub print_values {
    print "$_;\n" for map { /\W/ ? matching($_) : Config::_assignment($_) } @_;
}

1;
