# Assigning to references.
use feature qw(say refaliasing declared_refs);
no warnings;

my ($x, $y, @a, %h) = (1, 2);
our ($g, @g);
\$a[1] = \$x; \$h{k} = \$x; \@h{qw(p q)} = (\$x, \$y);
$x = 5;
say "$a[1] $h{k} $h{p} $h{q}";
\(@a) = \($x, $y);
$_++ for @a;
say "$x $y";
(my \@list, \my %table, my $plain, \$g) = ([ 1, 2 ], { a => 3 }, 4, \$y);
say "@list $table{a} $plain $g";
{ \local @g = \@list; push @g, 9 }
say "@list [@g]";
($x ? \$g : \$y) = \7;
say $g;
for my \%row ({ n => 1 }, { n => 2 }) { print $row{n} }
say '';
for my $bad (3, []) { eval { \$g = $bad }; say $@ =~ s/ at .*//sr }
