# qr//: how it stringifies and interpolates.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

my $word = qr/(\w+)/i;
show ref $word, "$word", map {"$_"} qr/a/msix, qr/a/aa, qr/a/u, qr/\x{100}/, qr/a#b/x, qr/$word/x, qr/<$word>/, qr//;
{ use feature 'unicode_strings'; show map {"$_"} qr/a/, qr/a/a }
show "A b" =~ $word, "A b" =~ /$word $word/, "b" =~ qr//;
show re::is_regexp($word), re::is_regexp("$word"), re::regexp_pattern($word), scalar re::regexp_pattern($word);
show "x" =~ bless qr/(x)/, "Other";

package Digits { use overload qr => sub {qr/(\d+)/} }
package Broken { use overload qr => sub {"text"} }
my $digits = bless [], 'Digits';
show "a12" =~ $digits, "a12" =~ /a$digits/;
fails sub { "a" =~ bless [], 'Broken' };
