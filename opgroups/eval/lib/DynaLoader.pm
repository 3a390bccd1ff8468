package DynaLoader;

# The older way to reach a module's native part.

use strict;
require XSLoader;

our $VERSION = '1.57';

sub bootstrap         { XSLoader::load($_[0]) }
sub bootstrap_inherit { XSLoader::load($_[0]) }

1;
