# Ten million integers, pushed one by one: a PMC under prt, and a tied array over a string under perl.
use strict;
use warnings;
use FindBin;
use lib "$FindBin::Bin/../../examples/pmc", "$FindBin::Bin/tied";
use pmc 'IntArray';

my $scale = shift // 1;
my ($numbers, $checksum) = (IntArray->new, 0);
push @$numbers, $_ * 3 for 1 .. 10_000_000 * $scale;
$checksum += $numbers->[ $_ * 1000 ] for 0 .. $#$numbers / 1000;
print scalar(@$numbers), " $checksum\n";
