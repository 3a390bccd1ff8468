# Each function of List::Util.
use strict;
use warnings;
$SIG{__WARN__} = sub { print "warning: ", $_[0] =~ s/ at \S+ line \d+.*//sr, "\n" };

sub show { print join("|", map { defined ? s/([^ -~])/sprintf "\\x{%x}", ord $1/ger : "undef" } my @values = @_), "\n" }
sub fails { eval { $_[0]->(); 1 } and return print "lived\n"; print "error: ", $@ =~ s/ at \S+ line \d+.*//sr, "\n" }

use List::Util qw(reduce reductions first any all none notall min max minstr maxstr sum sum0 product pairs unpairs
    pairkeys pairvalues pairgrep pairfirst pairmap shuffle sample uniq uniqint uniqnum uniqstr head tail zip
    zip_shortest mesh mesh_shortest);

for my $list ([], [3], [3, 10, 2.5, "7"]) {
    show +(reduce {"($a $b)"} @$list), (reductions { $a + $b } @$list), first { $_ > 3 } @$list;
    show +(any { $_ > 3 } @$list), (all { $_ > 2.5 } @$list), (none { $_ > 3 } @$list), notall { $_ > 2.5 } @$list;
    show min(@$list), max(@$list), minstr(@$list), maxstr(@$list), sum(@$list), sum0(@$list), product(@$list);
}
show sum(1 << 62, 1), product(1 << 40, 1 << 40);
package Sum { use overload '+' => sub { bless ["$_[0][0]+" . (ref $_[1] ? $_[1][0] : $_[1])] } }
show sum(bless([1], 'Sum'), 2, bless [3], 'Sum')->[0];

my @list = (a => 1, b => 2, c => 3);
show map({ $_->key . $_->value } pairs @list), unpairs([1, 2], [3]), pairkeys(@list), pairvalues(1, 2, 3);
show +(pairgrep { $b > 1 } @list), scalar(pairgrep { $b > 1 } @list), pairfirst { $b > 1 } @list;
show +(pairmap { $b++; ($a) x 2 } @list), @list;

show uniq(1, "1", undef, "", undef, "1.0"), uniqnum(1, "1.0", 2, -0.0, 0, ~0, ~0 - 1), uniqint(1, 1.5, -2.5, "2");
show scalar uniqstr(qw(a b a)), head(2, 1 .. 4), head(-3, 1 .. 4), tail(1, 1 .. 4), tail(-9, 1 .. 4), tail(9, 1, 2);
show map({ scalar @$_ } zip [1, 2], [3]), map({@$_} zip_shortest [1, 2], [3]), mesh([1, 2], [3]), mesh_shortest [1], [];
{
    local $List::Util::RAND = sub {0.4};
    show shuffle(1 .. 6), "and", sample 3, 1 .. 6;
}
show sort { $a <=> $b } shuffle 1 .. 9;
fails sub { &first(1, 2) };
fails sub { zip 1 };
