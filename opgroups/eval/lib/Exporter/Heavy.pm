package Exporter::Heavy;

# The part of Exporter that needs the regex group, loaded only for an import list with a /pattern/ in it.

use strict;
require Exporter;

our $VERSION = '5.79';

sub matching {
    my ($spec, @names) = @_;
    my ($pattern) = $spec =~ m{\A/(.*)/\z}s or return $spec;
    return grep {/$pattern/} @names;
}

1;
