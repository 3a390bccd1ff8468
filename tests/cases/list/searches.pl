# first, any, all and none, whether their blocks are compiled as loops or called.
use strict;
use warnings;
use List::Util qw(first any all none);

sub show { print join('|', map { $_ // 'undef' } @_), "\n" }
sub big  { $_[0] > 2 }
my ($limit, @numbers) = (2, 1 .. 5);
for my $list (\@numbers, [], [9]) {
    my $first = first { $_ > $limit } @$list;
    show $first, (any { big($_) } @$list), (all { $_ > $limit } @$list), (none { $_ == 9 } @$list);
}
sub tail { first { !($_ % 2) } @_ }
sub has  { my $wanted = shift; return any { $_ eq $wanted } @_ }
show scalar(tail(1, 3)), tail(1, 4, 6), has('b', qw(a b)), has('c', qw(a b));

$_ = 'outer';
'abc' =~ /(b)/;
my $found = first {/(\d)/} qw(x y7 z8);
show $found, $1, $_;

my $calls = 0;
show 'stopped', $calls if any { ++$calls && $_++ == 2 } @numbers;
show @numbers;
show scalar first { any { $_ == 4 } @$_ } [ 1, 2 ], [], undef // [ 3, 4 ] ? () : ();
show eval { all { die "no $_\n" } 7 } // $@, $_;

{
    no warnings;
    local *any = sub { 'replaced ' . @_ };
    show any { $_ } 1, 2;
}
show 'caf' . "\u\L@{[ 'AZ@[`{az' ]}", uc 'az{`@[AZ', lc 'ABCDEFGHIJKLMNO', ucfirst '', ucfirst 'zz';
show '3.5' + '2', '10' / '4', '7' % '4', '2'**'3', (1 < 2) + (2 < 1), '10' <=> '9.0', -0, -(-9223372036854775807 - 1);
