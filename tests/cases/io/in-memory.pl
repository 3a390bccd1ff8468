use strict;
use warnings;
open my $fh, '+>', \my $buffer or die $!;
print $fh 'hello';
print "$buffer\n";
printf $fh ' %s', 'world';
seek $fh, 0, 0;
print $fh 'J';
seek $fh, 13, 0;
print $fh '!';
print $buffer =~ tr/\0/./r, ' ', tell($fh), ' ', fileno($fh), "\n";
open $fh, '>>', \$buffer or die $!;
$buffer = 'reset';
print $fh ' more';
print "$buffer\n";
open $fh, '<', \$buffer or die $!;
read $fh, my $word, 3;
$buffer = "RESET\nagain\n";
print $word, <$fh>;
print eval { open $fh, '>', \'constant' } ? "opened\n" : "refused\n";
{
    local *STDOUT;
    open STDOUT, '>', \$buffer or die $!;
    print 'redirected';
}
print "$buffer\n";
