# Printing needs io and nothing else.
use strict;
use warnings;
print "Hello, world!\n";
