sub try_code { eval $_[0]; print $@ ? $@ =~ s/ at \(eval.*//sr : "ok", "\n" }
try_code $_ for 'use strict "nope"', 'use strict; no strict "vars"; $x = 1', 'use strict "refs"; @{"a"}', 'use v5.12; $y',
    'no strict; use v5.12; $y', 'use v5.50', 'use 5.6', 'use 5.100', 'no v5.8', 'require 5.006_001', 'require 6',
    'use feature "nope"', 'use feature ":5.99"', 'use feature ":5.10"; say "said"', 'use 5.035; sub f ($x) { }',
    'use warnings "nope"', 'use warnings FATAL => "uninitialized"; my $u; my $v = $u + 1',
    'use warnings "FATAL"; no warnings "numeric"; my $t = "a"; my $v = $t + 1', 'use if 1, "strict"; $z', 'use if 0, "No::Such"',
    'use vars qw($v @v); use strict; $v = @v', 'use vars "plain"', 'use subs "later"; later 1; sub later { print "later\n" }',
    'use experimental "signatures"; sub g ($x) { }';
require bytes;
print bytes::length("\x{100}a"), ' ', bytes::ord("\x{100}"), "\n";
