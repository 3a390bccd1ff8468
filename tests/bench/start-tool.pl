# A command-line tool on standard modules: they are bundled as bytecode.
use strict;
use warnings;
use File::Basename qw(basename);
use Getopt::Long qw(GetOptionsFromArray);
use JSON::PP;
use List::Util qw(sum);
use Text::Wrap qw(wrap);
GetOptionsFromArray([qw(--size 3 --size 4 --name a/b.txt)], 'size=i' => \my @sizes, 'name=s' => \my $name);
print wrap('', '', JSON::PP->new->canonical->encode({ name => basename($name), total => sum(@sizes) })), "\n";
