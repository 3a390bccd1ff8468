# Something of each kind that an image holds: steps, constants, closures, classes, ops of several groups, and data.
use strict;
use warnings;
use constant LIMIT => 3;

package Counter {
    use overload '""' => sub { "count $_[0]{n}" };
    sub new { bless { n => 0 }, shift }
    sub add { my ($self, $step) = @_; $self->{n} += $step // 1; $self }
}

BEGIN { print "begin\n" }
END   { print "end\n" }

my @adders = map { my $n = $_; sub { $n + shift } } 1 .. LIMIT;
print join(',', map { $_->(0.5) } @adders), "\n";
print Counter->new->add->add(18446744073709551615 - 18446744073709551613), "\n";

my %seen;
LINE: while (my $line = <DATA>) {
    next LINE unless $line =~ /^(\w+):\s*(.*)/;
    $seen{ uc $1 } = $2 =~ s/(\d+)/$1 * 2/ger;
}
printf "%-5s %s\n", $_, $seen{$_} for sort { $b cmp $a } keys %seen;
eval { local $_ = "\x{263A}"; die { width => length } };
print "caught $@->{width} ", sprintf('%vd', v1.22), "\n";
__DATA__
tea: 2 cups
not a record
buns: 6
