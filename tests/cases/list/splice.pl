# splice, on plain and tied arrays.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

for my $offset (-5, -1, 0, 2, 5) {
    for my $count (-9, -1, 0, 2, 9) {
        my @array = 1 .. 5;
        show splice(@array, $offset, $count, "a", "b"), "=>", @array;
    }
}
my @array = 1 .. 6;
show scalar splice(@array, 1, 2), splice(@array, 3), splice(@array, 9, 1), "=>", @array;
show splice(@array), scalar @array;
fails sub { splice @array, -1, 1 };

package Logged { sub TIEARRAY { bless [] } sub SPLICE { shift; "spliced @_" } }
tie my @tied, 'Logged';
show splice @tied, 1, 2, "x";
