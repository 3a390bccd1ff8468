# The variables that describe the last match.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

for my $text ("say hello world", "\x{100}\x{101} hello w\x{102}") {
    $text =~ /(?<word>(h)\w+)(?<mark>!)? (?<word>w)(x)?/p;
    show $`, $&, $', $+, $^N, ${^PREMATCH}, ${^MATCH}, ${^POSTMATCH};
    show @-, "and", @+, "and", @{^CAPTURE}, $#-, $#+, $-[-1];
    show map({ ($_, $+{$_}) } sort keys %+), exists $+{mark}, exists $-{mark}, map { ($_, @{ $-{$_} }) } sort keys %-;
    show re::regname("word"), sort(re::regnames(1)), re::regnames_count();
}
"ab" =~ /((a)b)/;
show $+, $^N;
fails sub { $` = 1 };
fails sub { $+{name} = 1 };
fails sub { $-[0] = 1 };
