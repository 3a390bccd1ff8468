# Case mapping and quotemeta, by native rules and by Unicode's.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }

use feature 'fc';
my @texts = ("", "hello World", "\xe9t\xc9 \xdf\xff\xb5", "\x{1c6}\x{1c4}", "\x{fb01}n", "\x{3a3}\x{3c2}\x{130}\x{131}",
    "\x{1f80}\x{1e9e}", "\x{1fb7}", "\x{10d0}\x{ab70}", "a.b \x{2028}\x{4e00}_");
show lc, uc, fc, lcfirst, ucfirst, quotemeta for @texts;
{
    use feature 'unicode_strings';
    show lc, uc, fc, lcfirst, ucfirst, quotemeta for "\xe9t\xc9 \xdf\xff\xb5\xd7", "\xdfa";
}
show "\Uab\E\LCD\E\uef\Q*\E", uc "\x{d800}";
