package Config::Query;

# Config's config_sh, config_vars and config_re.

use strict;
use Config;

sub _quoted { "'" . (exists $Config{ $_[0] } ? $Config{ $_[0] } // 'undef' : 'UNKNOWN') . "'" }

sub _names { sort grep {/\A(?:$_[0])\z/} keys %Config }

sub matching { map { "$_=" . _quoted($_) } _names($_[0]) }

sub everything { join '', map {"$_\n"} matching('.*') }

# A colon before a name leaves the name out, and one after it the line's end.
sub print_values {
    for (@_) {
        my ($is_bare, $query, $runs_on) = /\A(:?)(.*?)(:?)\z/s;
        my @names = $query =~ /\W/ ? _names($query) : $query;
        my $end   = $runs_on ? ' ' : ";\n";
        print $is_bare ? '' : "$_=", _quoted($_), $end for @names;
        print "$query: not found$end" if !@names;
    }
}

1;
