# The edges of the cases that instructions handle without a general routine.
use strict;
use warnings;
use feature 'say';
use Hash::Util 'lock_keys';
$SIG{__WARN__} = sub { print "warning: $_[0]" };
sub show { say join ' ', map { $_ // 'undef' } @_ }

my ($least, $most, $half) = (-9223372036854775807 - 1, 18446744073709551615, 0.5);
show(-$least, -$half, ~5, ~$half, !$half, !0.0, $most - 1, $most - $most, 1 - $most, $half + 1, 1 + $half, 3 <=> $half);
for my ($left, $right) (-7, 3, 7, -3, -7, -3, 7, 3) {
    show($left % $right, do { use integer; $left % $right }, $left < $right, $left != $right);
}
{ use integer; show(-$half, ~5, $half + $half, 2.5 < 2.9) }

my @queue = (1 .. 5);
shift @queue for 1, 2;
show(@queue[ 0, 2, 3, -1, -3, -4 ], $queue[-4], $queue[70000], $#queue);
eval { $queue[-4] = 1 } or print $@;
my @holes;
$holes[2] = 'two';
show($holes[0], $holes[2], exists $holes[0] ? 'there' : 'hole', scalar @holes);
say $holes[1] + 1;

my %table = (1 => 'one', 100000000 => 'large', -1 => 'negative', 0.5 => 'half', "caf\xe9" => 'latin', unset => undef);
my $wide = "caf\xe9";
utf8::upgrade($wide);
show(map({ $table{$_} } 1, 100000000, -1, 0.5, 1.0, $wide, 'unset', 'missing', 2), scalar keys %table);
my $nothing;
show($table{$nothing});
lock_keys(%table);
my $key = 'missing';
eval { my $value = $table{$key} }; print $@;
eval { my $value = $table{missing} }; print $@;

show(map { my $hash = $_; join ',', map {"$_=$hash->{$_}"} sort keys %$hash } { a => 1, b => 2, a => 3 }, {}, { map { $_ => $_ } 1 .. 9 });

sub grow { $_[0] = 'grown' }
sub look { $_[0] }
my (%sparse, @sparse);
look($sparse{a}), look($sparse[1]), grow($sparse{b}), grow($sparse[0]);
show(%sparse, @sparse);

package Ordered {
    use overload '<=>' => sub { print "<=> $_[2]; "; ($_[2] ? -1 : 1) * ($_[0][0] <=> (ref $_[1] ? $_[1][0] : $_[1])) },
        '+' => sub { print '+ ', $_[2] // 'assigns', '; '; bless [ $_[0][0] + $_[1] ] };
}
package Greater { use overload '<' => sub { print "< $_[2]; "; 'own' } }
my ($one, $two, $rival) = (bless([1], 'Ordered'), bless([2], 'Ordered'), bless [], 'Greater');
for (1, 2) {
    show($one < $two, $one < 0, 0 < $one, $one < $rival, ($one + 1)->[0]);
    $two += 1;
    show($two->[0]);
}
overload::OVERLOAD('Ordered', '+=' => sub { print '+=; '; $_[0] }, '=' => sub { $_[0] }, '<' => sub { 'direct' });
$two += 1;
show($one < $two);

my $outer = 0;
for my $given (undef, 0, 'set') {
    my $defined = $given // 'default';
    my $true    = $given || $outer || 'default';
    my $outer   = $given || "hid $outer";
    show($defined, $true, $outer);
}
