package re;

# The functions are the regex group's, and exist without this module.

use strict;

our $VERSION   = '0.48';
our @EXPORT_OK = qw(is_regexp regexp_pattern regname regnames regnames_count);

my %hint_of = (taint => 0x0010_0000, eval => 0x0020_0000, strict => 0);

sub import {
    my (undef, @names) = @_;
    for my $name (@names) {
        if (exists $hint_of{$name}) {
            $^H |= $hint_of{$name};
        }
        elsif (grep { $_ eq $name } @EXPORT_OK) {
            require Exporter;
            Exporter::export('re', scalar caller, $name);
        }
        else {
            require Carp;
            Carp::croak(qq{use re "$name" is not supported});
        }
    }
}

sub unimport {
    my (undef, @names) = @_;
    $^H &= ~($hint_of{$_} // 0) for @names;
}

1;
