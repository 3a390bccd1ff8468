# index and rindex, in both encodings.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }

for my $text ("abcabc\xe9", "\x{100}bcabc\xe9", "ab" x 50 . "bc\xe9") {
    for my $needle ("", "b", "bc", "\xe9", "\x{100}", "none") {
        show index($text, $needle), rindex($text, $needle),
            map { index($text, $needle, $_), rindex($text, $needle, $_) } -1, 2, 4, 200;
    }
}
{ use bytes; show index "\x{100}b", "b" }
