# chomp by each kind of $/, and chop.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

for my $separator ("\n", "", "ab", "\xe9", "\x{100}", undef, \3) {
    my @lines = ("x\n", "x\n\n", "xab", "x\xe9", "\x{100}\xe9", "x\x{100}", "");
    my $count = do { local $/ = $separator; chomp @lines };
    show $count, @lines;
}
my %hash = (key => "value\n");
chomp %hash;
chomp(my $line = "a line that is too long to be inline\n");
my $reference = [];
chomp $reference;
show %hash, $line, ref $reference;
my @words = ("ab", "", "c\x{100}");
show chop(@words), @words;
fails sub { chomp for "constant" };
