# A hash in sdbm's files, through enough pairs to split its pages many times.
use strict;
use Fcntl;
use SDBM_File;

tie my %stored, 'SDBM_File', 'pairs', O_RDWR | O_CREAT, 0644 or die $!;
$stored{"key\xe9$_"} = 'v' x ($_ % 90) for 1 .. 600;
delete $stored{"key\xe9$_"} for grep { $_ % 3 == 0 } 1 .. 600;
print eval { $stored{big} = 'x' x 2000; 1 } ? "stored\n" : "refused\n";
untie %stored;

tie %stored, 'SDBM_File', 'pairs', O_RDONLY, 0 or die $!;
print scalar(keys %stored), ' ', length join('', values %stored), ' ', $stored{"key\xe95"}, ' ', exists $stored{"key\xe96"} ? 'kept' : 'gone', "\n";
print -s 'pairs.pag', ' ', -s 'pairs.dir', "\n";
print tie(%stored, 'SDBM_File', 'absent', O_RDONLY, 0) ? "opened\n" : "$!\n";
