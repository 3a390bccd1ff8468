use strict;
use warnings;
use FindBin;
use lib "$FindBin::Bin/lib";
use Text::Distance 'distance';

print distance('kitten', 'sitting'), "\n";
