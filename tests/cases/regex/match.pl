# m// in each context, with /g, /c and \G.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

show "abc" =~ /b/, "abc" =~ /(a)(x)?(c)?/, "abc" =~ /x/, scalar("abc" =~ /x/);
for my $original ("a1 b22 c", "\x{100}1 b22 \x{101}") {
    my $text = $original;
    show $text =~ /(\w)(\d*)/g, $text =~ /\d*/g;
    show $&, 0 + pos($text) while $text =~ /\d*/g;
    $text =~ /\d/g;
    show scalar($text =~ /x/gc), 0 + pos($text), $text =~ /\G(.)/, 0 + pos($text), $text =~ /\d/gc, 0 + pos($text);
    show scalar($text =~ /x/g), pos $text;
    pos($text) = 3;
    show $text =~ /\G(\w)/g, pos $text;
}
"outer" =~ /(ou)/;
{ "inner" =~ /(in)/; show $1 }
"other" =~ /(none)/;
show $1, "you" =~ //, scalar("me" =~ //);

sub inner { my $level = shift; "level $level" =~ /(\d+)/; $1 }
show inner(9), "$1";

for my $round (1, 2) {
    show map { scalar m?a? } qw(b a a);
    reset;
}
show map { scalar("b" =~ /$_/o) } qw(a b);
show scalar grep { "item 1500" =~ /^item $_$/ } 1 .. 3000;
fails sub { my $open = "("; "" =~ /a$open/ };
