# A sliding window over a stream, in a ring buffer: a PMC under prt, and a tied array under perl.
use strict;
use warnings;
use FindBin;
use lib "$FindBin::Bin/../../examples/pmc", "$FindBin::Bin/tied";
use pmc 'RingBuffer';

my $scale = shift // 1;
my ($window, $checksum) = (RingBuffer->new(64), 0);
for my $n (1 .. 400_000 * $scale) {
    push @$window, $n;
    $checksum += $window->[0] + ($window->[ $n & 31 ] // 0);
    $checksum -= shift @$window if $n % 3 == 0;
}
print scalar(@$window), " $checksum\n";
