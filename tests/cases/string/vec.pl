# vec, read and written at each width.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

for my $bits (1, 2, 4, 8, 16, 32) {
    my $vector;
    vec($vector, $_, $bits) = 0x12345 * $_ + 1 for 0, 1, 5;
    show unpack("H*", $vector), map { vec $vector, $_, $bits } -1, 0, 1, 5, 99;
}
my $vector = "";
vec($vector, 1, 8)++;
vec($vector, 1, 8) |= 0x40;
show $vector, vec("abc", 1, 16);
fails sub { vec $vector, 0, 3 };
fails sub { vec($vector, -1, 8) = 1 };
fails sub { vec "\x{100}", 0, 8 };
