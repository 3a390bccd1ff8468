# String eval brings the compiler along, but not the network.
use strict;
use warnings;
my $formula = join ' + ', 1 .. 5;
print eval($formula), "\n";
