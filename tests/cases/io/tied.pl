use strict;
use warnings;
use feature 'say';
package Logger {
    sub TIEHANDLE { bless {} }
    sub READ { $_[1] = 'filled'; 6 }
    sub READLINE { wantarray ? ('all', 'lines') : 'line' }
    sub DESTROY { }
    sub AUTOLOAD { shift; my $end = $\ // ''; local $\; print STDOUT our $AUTOLOAD, "(@_)", length $end, "\n"; 1 }
}
tie *FH, 'Logger';
print FH 1, 2;
say FH 3;
printf FH '%d', 4;
syswrite FH, 'abc';
open FH, '<', 'name';
my @results = (binmode(FH), eof(FH), seek(FH, 1, 2), tell(FH), fileno(FH), getc(FH), close FH);
read FH, my $buffer, 10;
say join ' ', $buffer, scalar(<FH>), <FH>;
tie *STDERR, 'Logger';
warn "to the object\n";
