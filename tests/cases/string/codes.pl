# chr, ord, hex and oct.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

show map { chr } 0, 65.9, 255, 256, 0x110000, -1;
show map { ord } "", "a", "\xe9", "\x{20ac}x";
{ use bytes; show chr 300, ord "\x{100}" }
fails sub { chr 9**9**9 };
show hex for "", "ff", "0xF_F", "X1", "1__2", "fg", "1ffffffff", "1" . "0" x 16;
show oct for "755", " 0x1f", "0b101", "b1", "0o17", "789", "7z", "0b12";
fails sub { hex "\x{100}" };
