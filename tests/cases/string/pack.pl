# pack and unpack: each type, groups, counts, positions and checksums.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

for my $case (
    ["a3 A3 Z3 a* Z*", "a", "b", "cdef", "gh", "i"], ["b5 B* h3 H*", "10110", "101000011", "1af", "beef0"],
    ["c C W U", -1, 200, 300, 400], ["s> S< l> L< q> Q<", -2, 2, -3, 3, -4, ~0], ["n N v V n! V!", 1, 2, 3, 4, -5, -6],
    ["i I j J l!", -1, 1, -2, 2, -3], ["f d f> d>", 0.5, -1e100, 2, 3], ["w*", 0, 127, 128, 2**40, "1" . "0" x 30],
    ["u", "some text" x 7], ["U*", 65, 233, 0x20ac], ["C0 U", 0x20ac], ["a2 U0 a2", "\xe9b", "\xc4\x80"],
    ["(A2 n)*", "a", 1, "b", 2], ["(s l)> s<", 1, 2, 3], ["n/a* A2/Z C/(n)", "hello", "z", 7], ["C/n*", 1, 2, 3],
    ['a x2 a X a @6 a', 1 .. 4], ["C x!4 N x[N] C X!2", 1, 2, 3], ['a (a @2 a)2', 1 .. 5], ["N # why\n n", 1, 2],
    ["A4 A4", "\x{100}b", "c"],
) {
    my ($template, @values) = @$case;
    my $packed = pack $template, @values;
    show $packed, utf8::is_utf8($packed) + 0, eval { unpack $template, $packed };
}
show unpack("%32C*", "\xff" x 300), unpack("%8n*", "abcdef"), unpack("%32b*", "\x07\x81"), unpack("%65N*", "abcdefgh");
show scalar unpack("a2 a2", "abcd"), unpack("a . (a .)", "abc"), unpack("N2", "abcde"), pack("a .", "x", 3);
show unpack("p", pack "p", my $pointed = "pointed at"), pack("C c", 256, 128);
fails sub { pack $_, 1 } for "y", "a!", "s<>", "(a", "X2", "C/", "(s>)<", "a[a*]";
fails sub { unpack $_, "\x80" } for "x2", '@3', "w", "N/a", "/a";
fails sub { pack "w", -1 };
