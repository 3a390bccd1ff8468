# Code that is valid but suspicious gets perl's warnings.
use warnings;
$SIG{__WARN__} = sub { print $_[0] =~ s/ at .*//sr, "\n" };
my ($x, @a, %h) = (1);
for my $code (
    '5; 1', '"abc"; 1', '$x + 1; 1', '$x == 2; 1', '$a[0]; 1', '$h{k}; 1', '@a; 1', 'sort @a; 1', '"<$x>"; 1',
    '$x or 7; 1', 'length $x; 1', '$x =~ s/a/b/r; 1', '1; 0; our $y; my $z; 5', 'no warnings "void"; 5; 1',
    'if ($x = 1) { }', 'my @w = qw(a, b)', 'my @w = qw(a #b)', 'sub { return $x or 2 }',
) {
    print "-- $code\n";
    eval "$code; 1" or print $@ unless $code =~ /our/ and eval $code;
}
