# tr with each modifier, on bytes and on wide characters.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

for my $text ("", "hello,  world", "caf\xe9  \xe9\xe9", "\x{100}\x{101}\x{101} aab\xe9") {
    my @copies = ($text) x 10;
    show $copies[0] =~ tr/a-y/b-z/, $copies[1] =~ tr/a-z//, $copies[2] =~ tr/a-z//cd, $copies[3] =~ tr/a-z //s,
        $copies[4] =~ tr/a-m/X/s, $copies[5] =~ tr/a-e/12/d, $copies[6] =~ tr/\xe9l/\x{200}L/,
        $copies[7] =~ tr/\x{100}-\x{1ff}/a-b/s, $copies[8] =~ tr/\0-\x7f/?/c, $copies[9] =~ tr/aab/123/;
    show @copies, $text =~ tr/a-z/A-Z/r;
}
show "constant" =~ tr/n//, ("x" x 1000) =~ tr/a-z//;
fails sub { tr/a/b/ for "constant" };
