# A cache that about half of the requests hit: a PMC under prt, and a tied hash under perl.
use strict;
use warnings;
use FindBin;
use lib "$FindBin::Bin/../../examples/pmc", "$FindBin::Bin/tied";
use pmc 'LruHash';

my $scale = shift // 1;
my ($cache, $seed, $checksum) = (LruHash->new(1000), 7, 0);
my @keys = map {"key$_"} 1 .. 2000;
for my $n (1 .. 300_000 * $scale) {
    $seed = $seed * 48271 % 2147483647;
    my $key   = $keys[ $seed % 2000 ];
    my $value = $cache->{$key};
    if (defined $value) { $checksum += $value }
    else                { $cache->{$key} = $n }
}
print scalar(%$cache), " $checksum\n";
