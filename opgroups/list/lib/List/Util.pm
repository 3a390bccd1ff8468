package List::Util;

use strict;
use opgroup 'list';
require Exporter;
require XSLoader;

our $VERSION   = '1.70';
our @ISA       = ('Exporter');
our @EXPORT_OK = qw(
    reduce reductions first any all none notall
    min max minstr maxstr sum sum0 product
    pairs unpairs pairkeys pairvalues pairgrep pairfirst pairmap
    shuffle sample uniq uniqint uniqnum uniqstr head tail
    zip zip_longest zip_shortest mesh mesh_longest mesh_shortest
);

# A sub to call in place of rand, for shuffle and sample.
our $RAND;

XSLoader::load('List::Util');

sub List::Util::_Pair::key     { $_[0][0] }
sub List::Util::_Pair::value   { $_[0][1] }
sub List::Util::_Pair::TO_JSON { [ @{ $_[0] } ] }

1;
