# substr as a value, with a replacement, and as a variable.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

for my $text ("abcde", "a\xe9\x{100}d\x{20ac}") {
    no warnings 'substr';
    for my $offset (-7, -5, -2, 0, 3, 5, 6) {
        show my @parts = (substr($text, $offset), map { substr $text, $offset, $_ } -6, -1, 0, 2, 9);
    }
}
show substr("abc", 4);
for my $new ("", "X", "XY", "a much longer piece of text", "\x{100}") {
    for my $offset (0, 2, -1, 20) {
        my $text = "0123456789\xe9bcdefghij";
        my $copy = $text;
        show substr($text, $offset, 2, $new), $text, $copy;
    }
}
my $text = "abcdef";
substr($text, 1, 2) = "-";
substr($text, -1) = "END";
substr($text, 0, 1) .= "+";
substr($text, 2) =~ tr/a-z/A-Z/;
substr($text, 0, 3) =~ s/\+/plus/;
show $text;
for my $span ([1, 2], [-3, 2], [1, -1], [-4, -1]) {
    my $whole = "abcdef";
    my $part  = \substr $whole, $span->[0], $span->[1];
    show ref $part, map { $$part = $_; ($whole, $$part) } "123", "", "xy";
}
fails sub { substr($text, 99, 1) = "x" };
fails sub { substr $_, 0, 1, "x" for "constant" };
{ use bytes; show my $part = substr("\x{100}b", 1, 2) }
