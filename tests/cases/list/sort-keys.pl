# Blocks whose keys are computed once must sort, warn and die as any other block does.
use strict;
use warnings;
$SIG{__WARN__} = sub { $::warned = 1 };

my @rows = map { { id => $_, name => (qw(bob Ann cy ann Bob))[$_ % 5], size => $_ * 7 % 4, tags => [$_ % 3] } } 0 .. 11;
my %rank = map { $_->{id} => $_->{size} . '.0' } @rows;
sub ids { print join(' ', map { ref ? $_->{id} : $_ } @_), $::warned ? ' warned' : '', "\n"; $::warned = 0 }

ids sort { $a->{size} <=> $b->{size} } @rows;
ids sort { $b->{size} <=> $a->{size} or lc $a->{name} cmp lc $b->{name} or $b->{id} <=> $a->{id} } @rows;
ids sort { $a->{tags}[0] <=> $b->{tags}[0] || length $b->{name} <=> length $a->{name} } @rows;
ids sort { $rank{$a} <=> $rank{$b} or $a cmp $b } keys %rank;
ids sort { $a % 3 <=> $b % 3 or $b <=> $a } 1 .. 9;
ids sort { $a->{size} <=> $b->{id} } @rows[0, 1];
ids sort { $a->{none} <=> $b->{none} or $b->{id} <=> $a->{id} } @rows;
ids sort { $a->{name} <=> $b->{name} } @rows[0 .. 3];
ids sort { $a->{id} <=> $b->{id} or $a->{none}{deeper} cmp $b->{none}{deeper} } reverse @rows;
print scalar(grep { exists $_->{none} } @rows), " vivified\n";
my @numbers = (3, 1, 2);
$_ *= 10 for sort { -$a <=> -$b } @numbers;
ids @numbers;
print eval { ids sort { $a->[0] <=> $b->[0] } [1], 'x' } // $@ =~ s/ at .*//sr, "\n";

package Backwards { use overload '<=>' => sub { $_[1]{n} <=> $_[0]{n} } }
ids sort { $a->{key} <=> $b->{key} } map { { id => $_, key => bless { n => $_ }, 'Backwards' } } 2, 1, 3;
