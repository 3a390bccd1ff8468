# Which undefined elements a warning names.
use warnings;
$SIG{__WARN__} = sub { print $_[0] };
my ($x, $y, %h, @a) = (undef, 1, there => undef);
$x = "a$h{missing}";
$x = "$y $h{missing}";
$x = "$y $h{there}";
$x = $y + $h{missing};
$x = 1 + $h{missing};
$x = "$y $a[3]";
$x = $h{one} . $h{two}{three};
