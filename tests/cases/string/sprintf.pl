# sprintf's conversions, flags and argument orders.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

for my $flags ("", "5", "-5", "05", "+", " ", "#", ".0", ".3", "+08.3", "#06") {
    show map { my $value = $_; map { sprintf "%$flags$_", $value } qw(d u o x X b e f g s) } 0, 42, -1.5;
}
show map { sprintf "%.0f %.1f %.2f %.17f", ($_) x 4 } 0.5, 1.5, 2.5, 0.125, 1.005, -0.001, 1e-300, 99.995, 1e15, 1e22;
show map { sprintf "%d %5s %+g %f", ($_) x 4 } 9**9**9, -9**9**9, -sin 9**9**9;
show sprintf('%2$s %1$s %s', "a", "b"), sprintf('%*d|%-*d|%.*f|%*3$d', 4, 1, 4, 2, 1, 3, 4);
show sprintf("%vd %*vx %v03b %v3d", "1.22", ":", "abc", "\1\2", "\1\x{100}");
show sprintf("%hd %hhu %ld %lld %a %%", 70000, 300, 2**40, -2**40, 0.75);
show sprintf("%c%c|%3s|%.1s|\xe9", 233, 0x100, "\x{100}", "\x{101}x");
show length sprintf "%.400f %600s", 1e300, "x";
show sprintf $_, 1 for "%z", "%", "%d %d", "none", "%vs";
fails sub { sprintf "%c", 9**9**9 };
fails sub { sprintf "%99999999999999999999d", 1 };
