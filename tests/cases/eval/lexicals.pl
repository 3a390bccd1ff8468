use strict;
my ($x, @list, %map) = (1, 2, 3);
our $global = 'g';
eval '$x += @list; push @list, $global; $map{k} = 4; 1' or die $@;
print "$x @list $map{k}\n";
my $counter = eval 'my $n = $x; sub { $n++ }';
print $counter->(), $counter->(), "\n";
sub first { eval 'shift' }
print first('arg'), "\n";
print eval q{ my $y = 5; eval '$x * $y' }, "\n";
eval 'sub named { $x }';
$x = 9;
print named(), "\n";
print join(',', eval '(1, 2, 3)'), ' ', scalar(eval 'wantarray ? "list" : "scalar"'), "\n";
{ package Other; print eval '__PACKAGE__ . " $global"', "\n" }
