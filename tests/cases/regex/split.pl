# split's separators, limits and special cases.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }

my $space = " ";
for my $text ("", ",", " a  b\n", "a,b,,c,,", ",a", "x\ny\n", "\x{100},\x{2003}b\xa0c", "a field of more than 16 bytes,b") {
    for my $limit (0, -1, 2) {
        show map { join("/", map { $_ // "undef" } @$_) . "#" . @$_ } [split /,/, $text, $limit],
            [split " ", $text, $limit], [split $space, $text, $limit], [split / /, $text, $limit],
            [split //, $text, $limit], [split /^/, $text, $limit], [split /(,)|(b)/, $text, $limit],
            [split /,*/, $text, $limit], [split /\s+/, $text, $limit];
    }
}
$_ = " default topic ";
my $count = split;
show $count, split;
my ($first, $rest) = split /:/, "a:b:c";
show $first, $rest, split "ab", "1ab2ab";
