# A literal pattern is checked when it is compiled, and a built one when it is first used.
use strict;
use warnings;
no warnings 'experimental::re_strict';

sub report { print $_[0] =~ s/ at (?:\(eval \d+\)|\S+) line \d+\.$//r }
$SIG{__WARN__} = \&report;

for my $pattern ('a{2,1}', '\b*', '[a-\d]', '[:alpha:]', '\q', 'x{', '\d{', '\xAG', '(?g)', '(?<=a*)', '(?[ [a] [b] ])', '(*sr)', '\b{x}') {
    eval "sub { /$pattern/ }" or report $@;
}
eval q{ use re 'strict'; sub { /[\xABC]/ } } or report $@;

my $built = '\y';
'a' =~ /$built/ for 1, 2;

my ($missing, $subject);
'a' =~ /x$missing/;
$subject =~ s/a/b/;
